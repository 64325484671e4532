"""Reads the match cards that the English Chess Federation's League Management System gives as JSON."""

import re
from typing import Any

from ratingbook.formats import grids, layouts
from ratingbook.formats.headers import header_at
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place
from ratingbook.model.report import Report, Table
from ratingbook.model.text_columns import Block, TextColumns
from ratingbook.model.wording import quoted

NAME = "the English league system's JSON"
_COLUMNS = ("home_team", "away_team", "round", "board", "home_colour", "home_player", "away_player", "result")
_BOARD = re.compile(r"\s*([^(]*?)\s*(?:\(\s*(\w*)\s*\))?\s*")  # 1 ( B ), with the home player's colour
_SCORE = re.compile(r"[\d½+=]|-\s*[-/]")  # a board that is still to be played has none
_ROUND = re.compile(r"Round ([0-9]+)\s*$")
_HOME, _AWAY = 2, 4  # in the header


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith(("[", "{", "```", "//")) and '"hname"' in file.head and '"header"' in file.head


def read(file: InputFile) -> list[Report]:
    from ratingbook.formats.crosstables import documents

    rows, places, notes = list[tuple[str, ...]](), list[Place](), list[str]()
    for number, card in enumerate(documents.load(file), 1):
        home, away = _teams(file, card, number)
        found = _ROUND.search(documents.text(card, "title")[-40:])
        for board in documents.objects(card, "data"):
            label = documents.text(board, "board")
            parts = _BOARD.fullmatch(label[:40])
            result = documents.text(board, "result")
            result = result if _SCORE.search(result) else "*"
            players = (documents.text(board, "hname"), documents.text(board, "aname"), result)
            rows.append(
                (home, away, found[1] if found else "", *(parts.groups("") if parts else (label, "")), *players)
            )
            places.append(Place(file.name, number, "card"))
        if len(documents.objects(card, "data")) < len(card["data"]):
            notes.append(
                f"{file.name}: the adjustment to the score of {quoted(home)} v {quoted(away)} is passed over, "
                "as a fixture's score is that of its boards."
            )
    columns = {name: [row[at] for row in rows] for at, name in enumerate(_COLUMNS)}
    if set(columns["round"]) <= {"", "1"}:  # every card of a league says Round 1
        del columns["round"]
    cells = TextColumns([Block(len(rows), columns)], grids.compact)
    layout = layouts.GAMES.under(file.options._replace(columns={}))
    table = Table(file.name, cells, lambda wanted: [places[row] for row in wanted], notes=notes)
    return [Report(**vars(grids.finished(table, header_at(0, list(columns), layout), layout)))]


def _teams(file: InputFile, card: dict[str, Any], number: int) -> tuple[str, str]:
    header = card.get("header")
    teams = header[_HOME : _AWAY + 1 : 2] if isinstance(header, list) else []
    if len(teams) != 2 or not all(isinstance(team, str) for team in teams) or not isinstance(card.get("data"), list):
        file.refuse(f"card {number} lacks its two teams or its boards; export the cards again")
    home, away = (team.encode(errors="replace").decode() for team in teams)
    return home, away

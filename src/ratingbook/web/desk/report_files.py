"""A report's files as input for the book, and the list of their games."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office import reported_games
from ratingbook.office.reported_games import ReportedGame, TooManyGames
from ratingbook.office.uploads import Upload
from ratingbook.web.desk.imports import PASTED, TYPED
from ratingbook.web.inbox import WAITING, Enclosure
from ratingbook.web.reports import Report, Reports


def inputs_of(enclosures: Sequence[Enclosure], sender: str = "") -> list[Any]:
    """With a `sender`, each file's name says whose it is. Two reporters' files of one name are not one file."""
    return [
        pl.read_json(each.content)
        if each.name == TYPED
        else Upload(f"{sender}'s {each.name}" if sender and each.name != PASTED else each.name, each.content)
        for each in enclosures
    ]


def games_if_clear(enclosures: Sequence[Enclosure], most: int | None = None) -> list[ReportedGame]:
    """Return the games, or none if an officer must first say how to read a file."""
    try:
        return reported_games.listed(inputs_of(enclosures), most=most)
    except TooManyGames:
        raise
    except Refused:
        return []


def with_games(reports: Reports, numbers: Sequence[int]) -> list[Report]:
    """Read these reports, and list the games of any that an earlier version stored without them."""
    found = reports.read(numbers)
    unlisted = [each.id for each in found if each.status == WAITING and not each.games]
    for number in unlisted:
        if games := games_if_clear(reports.enclosures(number)):
            reports.list_games(number, games)
    return reports.read(numbers) if unlisted else found

"""Turns the sections of a crosstable file into its report."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath

from ratingbook.formats import grids
from ratingbook.formats.crosstables import limits, teams
from ratingbook.formats.crosstables.meetings import Meetings, ShownGame
from ratingbook.formats.crosstables.section import BYES, Entry, Gap, Kind, Section
from ratingbook.formats.crosstables.totals import check_totals
from ratingbook.model.names import NOBODY_KEYS
from ratingbook.model.problems import MOST_LISTED, Advice, Blank, Choice, Place, Problem, Refused
from ratingbook.model.report import Entrant, Printed, Rating, Report
from ratingbook.model.results import WRITTEN, Result
from ratingbook.model.text_columns import Block, TextColumns
from ratingbook.model.wording import count, quoted, some

_PARTIAL = Choice("Take the games that are shown", {"partial": True})
_NOT_LETTERS = re.compile(r"[\W_]+")
_NO_OPPONENT = Entry(0, "BYE", Place())


def report_of(file_name: str, sections: Sequence[Section], partial: bool) -> Report:
    """Return the report of a file's sections, or raise Refused with the problems of all of them."""
    limits.check(file_name, sections=len(sections))
    problems: list[Problem] = []
    notes: list[str] = []
    games = [_checked(file_name, section, partial, problems, notes) for section in sections]
    if not problems and not any(game.result <= Result.WHITE_WINS for each in games for game in each):
        players = count(sum(len(section.entries) for section in sections), "player")
        message = f"the file has {players} but no results of played games; save it again when results are in"
        problems.append(Problem(message, Place(file_name)))
    if len(problems) > MOST_LISTED:
        problems[MOST_LISTED:] = [Problem("there are more problems than these", Place(file_name))]
    if problems:
        raise Refused(problems)
    _tell_sections_apart(file_name, sections)
    printed = []
    places: list[Place] = []
    for section, found in zip(sections, games, strict=True):
        rows = range(len(places), len(places) + len(found))
        printed.append(Printed(section.event, section.name, rows, list(_entrants(section)), section.label))
        places += [game.white.place for game in found]
    blocks = list(map(_block, sections, games))
    if any(section.seats for section in sections):
        blocks = teams.with_teams(blocks, sections, games)
        places += [Place(file_name) for section in sections for _ in section.unnamed_boards]
    return Report(
        file_name,
        TextColumns(blocks, grids.compact),
        lambda rows: [places[row] for row in rows],
        notes=list(dict.fromkeys(notes)),
        printed=printed,
        cut_names={" ".join(entry.name.split()) for section in sections for entry in section.entries if entry.cut},
    )


def _checked(
    file_name: str, section: Section, partial: bool, problems: list[Problem], notes: list[str]
) -> list[ShownGame]:
    if section.problems:  # a row that could not be read would make its opponents' rows look wrong too
        problems += section.problems
        return []
    _turn_if_by_opponent(section)
    meetings = Meetings(section)
    problems += meetings.problems
    if meetings.problems:
        return []
    gaps = meetings.gaps + check_totals(section)
    if (missing := section.stated_players - len(section.entries)) > 0:
        message = f"the heading says {section.stated_players} players, but the table has {len(section.entries)}"
        if missing == 1:  # whom nobody met, so no game is lost
            section.notes.append(f"{message}.")
        else:
            place = section.entries[-1].place if section.entries else Place(file_name)
            gaps.append(Gap(f"{message}, so the list is cut short", place))
    if not partial:
        problems += [Problem(f"{gap.sign}; mend the file", gap.place, "games-missing", (_PARTIAL,)) for gap in gaps]
    elif gaps:
        section.notes.append(
            f"taken as partial, despite {count(len(gaps), 'sign')} of missing "
            f"games: {some([gap.sign for gap in gaps], 2, '; ')}."
        )
    notes += [f"{file_name}: {note}" for note in section.notes]
    keys = [_NOT_LETTERS.sub("", entry.name.casefold()) for entry in section.entries]
    if len(set(keys)) < len(keys):
        _tell_namesakes_apart(file_name, section, keys, notes)
    games = meetings.games
    seen = {game.white.number for game in games} | {game.black.number for game in games if game.black}
    absent = [entry for entry in section.entries if entry.number not in seen]
    games += [ShownGame(0, 0, entry, None, Result.DOUBLE_FORFEIT, BYES[0]) for entry in absent]
    if dummies := {entry.number for entry, key in zip(section.entries, keys, strict=True) if key in NOBODY_KEYS}:
        return [
            game
            for game in games
            if game.white.number not in dummies or (game.black and game.black.number not in dummies)
        ]
    return games


def _turn_if_by_opponent(section: Section) -> None:
    """Reread the columns as opponents if column n always names player n, which only a round robin's grid can do."""
    named = (cell.opponent == at for entry in section.entries for at, cell in entry.cells if cell.opponent)
    if next(named, False) and next(named, False) and all(named):
        for entry in section.entries:
            entry.cells = [
                (0, cell._replace(opponent=at))
                for at, cell in entry.cells
                if cell.kind != Kind.BYE and (cell.opponent or at != entry.number)
            ]


def _tell_namesakes_apart(file_name: str, section: Section, keys: list[str], notes: list[str]) -> None:
    """Add the number to each name that two rows share, unless ids already say who is who."""
    bearers: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry, key in zip(section.entries, keys, strict=True):
        bearers[key].append(entry)
    for key, entries in bearers.items():
        if len(entries) > 1 and key not in NOBODY_KEYS and not all(entry.id for entry in entries):
            name = entries[0].name
            for entry in entries:
                entry.name += "" if entry.id else f" (no. {entry.number})"
            note = (
                f"{file_name}: {len(entries)} rows are named {quoted(name)}, and are taken as different people: "
                f"{some([quoted(entry.name) for entry in entries])}."
            )
            notes.append(Advice(note, Choice("Say who each is", {"same": {Blank("NAME"): Blank("PLAYER")}})))


def _tell_sections_apart(file_name: str, sections: Sequence[Section]) -> None:
    """Label each untitled section and number each repeated title, so that no two are rated as one event."""
    taken: defaultdict[tuple[str, str, str], int] = defaultdict(int)
    for section in sections:
        is_titled = bool(section.event or section.name)
        title = (section.event.casefold(), section.name.casefold(), section.end if is_titled else "")
        taken[title] += 1
        number = f" ({taken[title]})" if taken[title] > 1 else ""
        if is_titled:
            section.name = (section.name + number).strip()
        else:
            path = PurePath(file_name)
            section.label = ((path.stem if path.suffix else "") + number).strip()


def _entrants(section: Section) -> Iterator[Entrant]:
    kind = Kind.PLAYED
    for entry in section.entries:
        # A player comes in many files, which then share one copy of each text.
        entry.name, entry.id, entry.born = sys.intern(entry.name), sys.intern(entry.id), sys.intern(entry.born)
        played = 0
        for _, cell in entry.cells:
            if cell.kind is kind and cell.opponent:
                played += 1
        yield Entrant(entry.name, entry.id, entry.born, _shared(*entry.ratings), played, entry.grade, entry.club)


@lru_cache(maxsize=4096)
def _shared(*ratings: Rating) -> tuple[Rating, ...]:
    return ratings


def _block(section: Section, games: Sequence[ShownGame]) -> Block:
    rounds, parts, whites, opponents, results, terminations, rated, coloured = (
        zip(*games, strict=True) if games else [()] * 8
    )
    blacks = [each or _NO_OPPONENT for each in opponents]
    has_births = any(entry.born for entry in section.entries)
    has_grades = any(entry.grade for entry in section.entries)
    has_clubs = any(entry.club for entry in section.entries)
    columns: dict[str, Sequence[str] | str] = {
        "white": [each.name for each in whites],
        "black": [each.name for each in blacks],
        "white_id": [each.id for each in whites],
        "black_id": [each.id for each in blacks],
        "white_born": [each.born for each in whites] if has_births else "",
        "black_born": [each.born for each in blacks] if has_births else "",
        "white_grade": [each.grade for each in whites] if has_grades else "",
        "black_grade": [each.grade for each in blacks] if has_grades else "",
        "white_club": [each.club for each in whites] if has_clubs else "",
        "black_club": [each.club for each in blacks] if has_clubs else "",
        "result": [WRITTEN[each] for each in results],
        "round": list(map(_written_round, rounds, parts)),
        "date": [section.round_dates.get(each, "") for each in rounds] if section.round_dates else "",
        "termination": terminations if any(terminations) else "",
        "rated": "" if all(rated) else ["" if each else "no" for each in rated],
        "coloured": ["yes" if each else "no" for each in coloured],
        "event": section.event,
        "section": section.name,
        "label": section.label,
        "event_start": section.start,
        "event_end": section.end,
        "time_control": section.control,
        "kind": "match" * section.match,
        "online": "yes" * section.online,
        "half_k": "yes" * section.half_k,
        "whole_event": "yes" * section.whole,
    }
    return Block(len(games), columns)


@lru_cache(maxsize=4096)
def _written_round(number: int, part: int) -> str:
    return f"{number}.{part}" if number and part else str(number)

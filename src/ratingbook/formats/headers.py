"""Finds the header among rows of cells, and refuses a table whose columns are not clear."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ratingbook.formats import guesses
from ratingbook.formats.game_columns import DELETED, OTHER, is_a_log
from ratingbook.formats.layouts import FIELD, GAMES, Layout, position
from ratingbook.formats.questions import whose_log
from ratingbook.model.problems import Blank, Choice, Place, Problem, Refused
from ratingbook.model.vocabulary import word_key
from ratingbook.model.wording import quoted, some

HEADER_WITHIN = 50  # rows
UNCLEAR, NO_TABLE = "unclear-columns", "no-table"
NumberedRow = tuple[int, Sequence[str]]


class Header(NamedTuple):
    line: int
    """0 in a table that has none, whose `cells` are then blank."""
    cells: Sequence[str]
    positions: dict[str, int]
    lacks: list[str]

    @property
    def ours(self) -> dict[str, int]:
        """The positions without those of the club's own fields."""
        return {name: at for name, at in self.positions.items() if not name.startswith(FIELD)}

    def theirs(self, at: int) -> str | int:
        """Return a column as a mapping names it: by its header if that is enough, and else by its position."""
        cell = self.cells[at].strip() if at < len(self.cells) else ""
        is_enough = cell.isprintable() and [each.strip() for each in self.cells].count(cell) == 1
        return cell if is_enough and 0 < len(cell) <= 60 and not position(cell) else at + 1

    def shown(self, at: int) -> str:
        theirs = self.theirs(at)
        return quoted(theirs) if isinstance(theirs, str) else f"column {theirs}"


class LacksColumns(Refused):
    """Keeps the table's first rows, whose cells may tell its columns if the file is of no other format."""

    header: Header
    top: Sequence[NumberedRow]


def header_at(line: int, cells: Sequence[str], layout: Layout) -> Header:
    positions = layout.positions(cells)
    return Header(line, cells, positions, layout.lacks(positions))


def best_header(rows: Iterable[NumberedRow], layout: Layout) -> Header:
    """The first row with every needed column, or else the row that comes nearest."""
    if any(map(position, layout.options.columns.values())):
        rows = list(islice(rows, HEADER_WITHIN))
        bare = header_at(0, [""] * max((len(cells) for _, cells in rows), default=0), layout)
        if not bare.lacks:
            own = next((row for row in rows if _is_header(row[1], bare.positions, layout)), None)
            return header_at(own[0], [*own[1], *bare.cells[len(own[1]) :]], layout) if own else bare
    best = Header(1, (), {}, list(layout.needed))
    for line, cells in islice(rows, HEADER_WITHIN):
        header = header_at(line, cells, layout)
        if not header.lacks:
            return header
        if len(header.positions) > len(best.positions) or not any(best.cells):
            best = header
    return best


def _is_header(cells: Sequence[str], by_position: Mapping[str, int], layout: Layout) -> bool:
    """Whether a row is a header, in a table that could be read without one. A game's row may say `white` or `draw`."""
    named = {name: at for name, at in layout.named(cells).items() if name not in ("draw", "forfeit")}
    if any(by_position.get(name) == at for name, at in named.items()):
        return True
    by_header = any(not position(layout.options.columns[name]) for name in layout.mapped(cells))
    return by_header or (len(named) > 1 and not _has_figures(cells))


def _has_figures(cells: Sequence[str]) -> bool:
    return any(re.match(r"\s*\d", cell) for cell in cells)


def likely_header(header: Header, top: Sequence[NumberedRow], layout: Layout) -> tuple[Header, list[Sequence[str]]]:
    """Return the row that looks like the header of a table that lacks a column, and the first rows below it."""
    is_frame = header.line == 0 and any(header.cells)

    def below(line: int) -> list[Sequence[str]]:
        return [cells for at, cells in top if at > line and any(cells)]

    is_likely = len(header.positions) > 1 and not _has_figures(header.cells)
    if header.lacks and not is_frame and not is_likely:
        filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
        wide = (row for row, size in zip(top, filled, strict=True) if 2 * size > max(filled))
        line, cells = next(wide, (0, ()))
        if line and not guesses.could_be_header(cells, below(line)):
            return header_at(0, [""] * len(cells), layout), below(line - 1)
        header = header_at(line, cells, layout)
    return header, below(header.line)


def evident_columns(header: Header, top: Sequence[NumberedRow], layout: Layout) -> dict[str, str | int]:
    """Return the mapping of a table of games that lacks a column, if its cells leave no doubt."""
    likely, below = likely_header(header, top, layout)
    if layout.kind != GAMES.kind or layout.options.columns:
        return {}
    return {name: likely.theirs(at) for name, at in guesses.evident(likely.positions, below, any(likely.cells)).items()}


def check_header(
    file_name: str, header: Header, layout: Layout, unit: str = "line", top: Iterable[NumberedRow] = ()
) -> None:
    """Refuse a table whose columns are not clear. `top` are its first rows, from which a mapping is suggested."""
    if header.lacks:
        top = list(top)
        refusal = LacksColumns(lacking(file_name, header, layout, unit, top))
        refusal.header, refusal.top = header, top
        raise refusal
    place = Place(file_name, header.line or None, unit)
    _check_mapping(header, layout, place)
    if "rating" in layout.headers and "rating" not in header.positions:
        _check_ratings(header, layout, place, [cells for line, cells in top if line > header.line])
    keys = [word_key(cell) for cell in header.cells]
    for name, at in header.positions.items():
        is_ours = not name.startswith(OTHER) and name not in layout.options.columns
        if is_ours and keys[at] and keys.count(keys[at]) > 1:
            twice = (at + 1 for at, key in enumerate(keys) if key == keys[header.positions[name]])
            choices = tuple(Choice(f"Read column {each}", {"columns": {name: each}}) for each in twice)
            raise Refused(Problem(f"two columns are headed {quoted(header.cells[at])}", place, UNCLEAR, choices[:5]))


def lacking(file_name: str, header: Header, layout: Layout, unit: str, top: Sequence[NumberedRow]) -> Problem:
    """Return the problem of a table that lacks a needed column, with one mapping to try."""
    likely, below = likely_header(header, top, layout)
    is_bare = not any(likely.cells)
    cells = below[0] if is_bare and below else likely.cells
    found = some([quoted(cell.strip()) for cell in cells if cell.strip()], 12) or "nothing"
    lacks = likely.lacks or header.lacks
    if "winner" in likely.positions and lacks == ["white", "black"]:
        lacks = ["white", "black", "loser"]
    message = f"no {some(lacks[:-1]) + ' or ' if lacks[1:] else ''}{lacks[-1]} column among the headers {found}"
    if is_bare:
        message = f"the {layout.kind} table has no header; its first row is {found}"
    choices: tuple[Choice, ...] = ()
    if "white" in lacks and is_a_log(layout.named(likely.cells)):
        # Any guess would make players of the openings or the countries.
        question = whose_log(Place(file_name, likely.line or None, unit))
        other = Choice("Or say which column names that player", {"columns": {"home_player": Blank("HEADER")}})
        return question._replace(code=UNCLEAR, choices=(*question.choices, other))
    if guess := guesses.mapping(likely.positions, below, layout):
        label = "Take " + ", ".join(f"{likely.shown(at)} as {name}" for name, at in guess.items())
        choices = (Choice(label, {"columns": {name: likely.theirs(at) for name, at in guess.items()}}),)
    elif len(likely.lacks) < len(layout.needed) or layout.kind != "games":
        blanks = dict.fromkeys(lacks[2:] if "loser" in lacks else lacks, Blank("HEADER"))
        choices = (Choice("Say which column it is", {"columns": blanks}),)
    return Problem(message, Place(file_name, likely.line or None, unit), UNCLEAR, choices)


def _check_mapping(header: Header, layout: Layout, place: Place) -> None:
    if not layout.options.columns:
        return
    mapped, named = layout.mapped(header.cells), layout.named(header.cells)
    for ours, theirs in layout.options.columns.items():
        at = mapped.get(ours)
        if theirs != "" and at is None and ours not in named and ours not in header.positions:
            found = some([quoted(cell) for cell in header.cells if cell.strip()], 12) or f"{len(header.cells)} columns"
            message = f"there is no column {theirs!r} to read as {ours}; the table has {found}"
        elif at is not None and list(mapped.values()).count(at) > 1:
            message = f"{header.shown(at)} is to be read as two of our columns"
        elif position(theirs) and at is not None and named.get(ours, at) != at and at in named.values():
            message = f"{ours} is to be column {theirs}, but that is headed {quoted(header.cells[at])}"
        else:
            continue
        choice = Choice("Say which column it is", {"columns": {ours: Blank("HEADER")}})
        raise Refused(Problem(message, place, UNCLEAR, (choice,)))


def _check_ratings(header: Header, layout: Layout, place: Place, below: Sequence[Sequence[str]]) -> None:
    """Ask about a roster in which no header says `rating`, but a column may hold them."""
    if layout.options.columns.get("rating") == "":
        return
    taken = {at for name, at in header.ours.items() if name != "grade"}
    likely = layout.likely_ratings(header.cells, header.ours)
    if likely := likely or [at for at in guesses.rating_columns(below) if at not in taken]:
        choices = [Choice(f"Read {header.shown(at)}", {"columns": {"rating": header.theirs(at)}}) for at in likely[:5]]
        choices.append(Choice("There are no ratings", {"columns": {"rating": ""}}))
        message = f"the ratings could be in {some([header.shown(at) for at in likely], 5, ' or ')}"
        raise Refused(Problem(message, place, UNCLEAR, tuple(choices)))


def unused_columns(file_name: str, header: Header) -> list[str]:
    used = {
        at for name, at in header.positions.items() if name.startswith((FIELD, DELETED)) or not name.startswith(OTHER)
    }
    unused = [quoted(cell.strip()) for at, cell in enumerate(header.cells) if at not in used and cell.strip()]
    return [f"{file_name}: columns not used: {some(unused, 10)}."] if unused else []


def notes_on_mapping(file_name: str, header: Header, layout: Layout) -> list[str]:
    mapped = layout.mapped(header.cells)
    return [
        f"{file_name}: there is no column {theirs!r}, so {header.shown(header.positions[ours])} is read as {ours}."
        for ours, theirs in layout.options.columns.items()
        if ours not in mapped and ours in header.positions and theirs != ""
    ]

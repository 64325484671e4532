"""A table with a header and a row for each player: a column for each round, or in a grid for each opponent."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ratingbook.formats.crosstables import limits, player_cells, uschess
from ratingbook.formats.crosstables.columns import CrosstableHeader, TextRow, key, names_of
from ratingbook.formats.crosstables.notation import Notation, notation_of, plain, read_grid_cell
from ratingbook.formats.crosstables.player_cells import Player
from ratingbook.formats.crosstables.section import Cell, Entry, Kind, Section, read_rating, read_total, whole_number
from ratingbook.model.wording import quoted

_LETTER_AND_OPPONENT = re.compile(r"(?m)^([A-Z]) ?[1-9][0-9]*$")
_SCHOOL_GRADE = re.compile(r"(?i)(?:pre-?|[pjt])?kg?|[0-9]{1,2}(?:st|nd|rd|th)?")
_HIGHEST_GRADE = 13
_LONGEST_CLUB = 200
_ENOUGH_TO_TELL = 500  # distinct cells, to tell what kind of table it is
_IDS = ("fide_id", "uschess_id", "id")
_RATING_BODIES = {"rating": "", "fide_rating": "fide", "national_rating": ""}


def fill(section: Section, header: CrosstableHeader, rows: Sequence[TextRow]) -> bool:
    """Put the rows' players in the section. False if the table is not one of results after all."""
    limits.check(rows[0].place.source, rounds=len(header.results), cells=len(rows) * len(header.results))
    texts = list(zip(*([plain(text[:40]) for text in _column(rows, at)] for at in header.results), strict=True))
    header = _with_grade_settled(header, rows)
    names = _column(rows, header.columns["name"])
    numbered = player_cells.are_numbered(names)
    players = [player_cells.read(name, numbered) for name in names]
    section.entries = _entries(header, rows, players)
    section.totals_in_doubt = "total" not in header.columns
    _mark_cut_names(section.entries)
    filled = sorted(set().union(*texts) - {""})
    filled = filled[:: len(filled) // _ENOUGH_TO_TELL + 1]
    if set(_LETTER_AND_OPPONENT.findall("\n".join(filled))) - {"X", "F"} == {"W", "B"}:
        section.complain(rows[0].place, "this is a wall chart, which we do not read; save the standings instead")
        return True
    as_grid = sum(read_grid_cell(text) is not None for text in filled)
    notation = None if header.opponents else notation_of(filled)
    if notation and sum(notation.read(text) is not None for text in filled) >= as_grid:
        _by_rounds(section, notation, texts)
        _number(section, header, rows, players)
        return True
    if 2 * as_grid < len(filled) or (not filled and "name" not in header.columns):
        return False
    _by_opponents(section, header, texts)
    return True


def _with_grade_settled(header: CrosstableHeader, rows: Sequence[TextRow]) -> CrosstableHeader:
    """Decide by its values whether a column of grades holds school grades, ratings or neither."""
    if "grade" not in header.columns:
        return header
    grades = [text for row in rows if re.search(r"\w", text := row.at(header.columns.get("grade")))]
    has_ratings = any((read_rating(text).before or 0) > _HIGHEST_GRADE for text in grades)
    if not has_ratings and 2 * sum(bool(_SCHOOL_GRADE.fullmatch(text)) for text in grades) >= len(grades):
        return header
    columns = dict(header.columns)
    at = columns.pop("grade")
    if has_ratings:
        columns.setdefault("rating", at)
    return header._replace(columns=columns)


def _column(rows: Sequence[TextRow], at: int | None) -> list[str]:
    if at is None:
        return [""] * len(rows)
    return [row.cells[at] if at < len(row.cells) else "" for row in rows]


def _entries(header: CrosstableHeader, rows: Sequence[TextRow], players: Sequence[Player]) -> list[Entry]:
    def column(meaning: str) -> list[str]:
        return _column(rows, header.columns.get(meaning))

    totals = column("total" if "total" in header.columns else "tie_break")
    entries = [
        Entry(position, player.name, row.place, total=read_total(total), grade=grade, club=_club(club))
        for position, (row, player, total, grade, club) in enumerate(
            zip(rows, players, totals, column("grade"), column("club"), strict=True), 1
        )
    ]
    ratings = [(column(name), body) for name, body in _RATING_BODIES.items() if name in header.columns]
    if not ratings and any(player.rating for player in players):
        ratings = [([player.rating for player in players], "")]
    for texts, body in ratings:
        for entry, text in zip(entries, texts, strict=True):
            entry.ratings.append(read_rating(text, body))
    if any(name in header.columns for name in _IDS):
        for entry, *ids in zip(entries, *map(column, _IDS), strict=True):
            entry.id = _id(*(each.removesuffix(".0") for each in ids))
    return entries


def _club(text: str) -> str:
    return text[:_LONGEST_CLUB] if any(map(str.isalpha, text)) and text.upper() not in ("N/A", "NONE") else ""


def _id(fide: str, member: str, own: str) -> str:
    if re.fullmatch(r"[1-9][0-9]{3,9}", fide):
        return f"fide:{fide}"
    return uschess.member_id(member) or (own if re.search("[1-9]", own) else "")


def _mark_cut_names(entries: Sequence[Entry]) -> None:
    """Mark the names that may have been cut off. Several names of the greatest length show where a program cuts."""
    longest = max((len(entry.name) for entry in entries), default=0)
    if longest >= 18 and sum(len(entry.name) == longest for entry in entries) >= 3:
        for entry in entries:
            entry.cut = len(entry.name) >= longest - 1


def _by_rounds(section: Section, notation: Notation, texts: Sequence[Sequence[str]]) -> None:
    for entry, cells in zip(section.entries, texts, strict=True):
        for round_number, text in enumerate(cells, 1):
            found = notation.read(text)
            if not found:
                section.unreadable(entry, round_number, text, notation.example)
            for cell in found or ():
                entry.cells.append((round_number, cell))


def _number(section: Section, header: CrosstableHeader, rows: Sequence[TextRow], players: Sequence[Player]) -> None:
    """An opponent's number points at the pairing number or, in a table that leads with the rank, at the row.

    Where a table has both and the usual one does not fit, the other is taken if every game then agrees.
    """
    by_row = list(range(1, len(rows) + 1))
    printed = [whole_number(text) or 0 for text in _column(rows, header.columns.get("number"))]
    choices = [numbers for numbers in (printed, [player.number for player in players]) if all(numbers)]
    if "rank" in header.columns:
        leads = header.columns["rank"] < header.columns.get("number", header.columns["name"])
        choices.insert(0 if leads else len(choices), by_row)
    if all(numbers == by_row for numbers in choices):
        return
    fitting = (numbers for numbers in choices if _agree(section.entries, numbers))
    for entry, number in zip(section.entries, next(fitting, choices[0]), strict=True):
        entry.number = number


def _agree(entries: Sequence[Entry], numbers: Sequence[int]) -> bool:
    """Whether, with the players numbered so, each played game is mirrored in the opponent's row."""
    sides = {
        (at, number, cell.opponent, cell.score)
        for entry, number in zip(entries, numbers, strict=True)
        for at, cell in entry.cells
        if cell.opponent and cell.kind == Kind.PLAYED
    }
    return all(number != other and (at, other, number, 2 - score) in sides for at, number, other, score in sides)


def _by_opponents(section: Section, header: CrosstableHeader, texts: Sequence[Sequence[str]]) -> None:
    section.grid = True
    opponents = _opponents(section, header, texts)
    for entry, cells in zip(section.entries, texts, strict=True):
        for column, (opponent, text) in enumerate(zip(opponents, cells, strict=True), 1):
            found = read_grid_cell(text)
            if opponent is None or (opponent == entry.number and not (found and found[0].score)):
                continue
            if found is None:
                section.complain(
                    entry.place,
                    f"{entry}, column {column}: {quoted(text)} is not a result; write 1, ½ or 0, + or - for a "
                    "forfeit, and two games as in '1 ½'",
                )
            else:
                entry.cells += [(0, cell._replace(opponent=opponent)) for cell in found]
    _drop_dashes(section)
    _mirror_a_triangle(section)


def _opponents(section: Section, header: CrosstableHeader, texts: Sequence[Sequence[str]]) -> list[int | None]:
    """Return the number of the player for whom each column stands, or None for a column that is no player's."""
    entries = section.entries
    if not header.opponents:
        return list(range(1, len(header.results) + 1))
    exact = {key(entry.name): entry.number for entry in entries}
    found: list[int | None] = []
    unnamed = []
    for at, label in enumerate(header.opponents):
        in_order = next((number for number in reversed(found) if number), 0)
        if in_order < len(entries) and names_of(label, entries[in_order].name):
            found.append(in_order + 1)
        else:
            near = [entry.number for entry in entries[:200] if names_of(label, entry.name)]
            found.append(exact.get(key(label)) or (near[0] if len(near) == 1 else None))
        column = {cells[at] for cells in texts} - {""}
        if found[-1] is None and column and all(map(read_grid_cell, column)):
            unnamed.append(label)
    if len(set(found) - {None}) < len(entries):
        for label in unnamed:
            section.complain(entries[0].place, f"the column {quoted(label)} has results, but no one row has that name")
    return found


def _drop_dashes(section: Section) -> None:
    """A dash is a forfeit only where the other side has a plus; otherwise the two have not met."""
    wins = {
        (entry.number, cell.opponent)
        for entry in section.entries
        for _, cell in entry.cells
        if cell.score or cell.kind == Kind.PLAYED
    }
    for entry in section.entries:
        entry.cells = [
            (at, cell)
            for at, cell in entry.cells
            if {(entry.number, cell.opponent), (cell.opponent, entry.number)} & wins
        ]


def _mirror_a_triangle(section: Section) -> None:
    """Fill in the other half of a grid that has only one, as clubs often leave it."""
    sides = {entry.number < cell.opponent for entry in section.entries for _, cell in entry.cells}
    if len(sides) != 1:
        return
    replies: defaultdict[int, list[tuple[int, Cell]]] = defaultdict(list)
    for entry in section.entries:
        for _, cell in entry.cells:
            replies[cell.opponent].append((0, Cell(cell.kind, 2 - cell.score, entry.number)))
    for entry in section.entries:
        entry.cells += replies[entry.number]
    section.notes.append("only half of the grid is filled in; each cell is read as the score of its row's player.")

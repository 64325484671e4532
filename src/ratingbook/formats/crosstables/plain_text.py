"""Crosstables laid out with spaces: WinTD's, SwissSys's and Vega's text, and pastes that lost their columns."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from ratingbook.formats.crosstables import boards, columns, limits
from ratingbook.formats.crosstables.columns import TextRow, row_of
from ratingbook.formats.crosstables.page_sections import read_rows
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place

_WIDEST = 2000
_PLAYER = re.compile(r" *[0-9]{1,5}\.? +\S")
_LABEL = re.compile(r"(?i)(?:rd|rnd|round) ?[0-9]+|player name|(?:white|black) player|(?:uscf|fide|loc) id|[^\s|]+")
_US_CELL = re.compile(r"[WLDXFA][0-9]{1,4}|[BHUXF](?:-*0?)|-[A-Z]-|-{2,}")
_WINTD_NAME = re.compile(r"(.*?) ?(?:\([0-9]+(?:,([^()]*?))?\)?)?[ .]*")
_WINTD_WIDTH = 29  # of the name with its bracket


def sections(file: InputFile) -> list[Section]:
    return read_text(file.name, file.text)


def read_text(file_name: str, text: str) -> list[Section]:
    whole = [line.rstrip() for line in limits.lines_of(file_name, text)]
    lines = [line[:_WIDEST].expandtabs()[:_WIDEST].replace("\xa0", " ").replace("\f", "").rstrip() for line in whole]
    if sum(map(len, lines)) > limits.MOST["cells"]:
        limits.check(file_name, cells=sum(len(line.split()) for line in lines if _PLAYER.match(line)))
    found = read_rows(_rows(file_name, lines))
    if not found or any(section.problems for section in found):
        loose = read_rows(_loose_rows(file_name, lines))
        if loose and (not found or not any(section.problems for section in loose)):
            found = loose
    if not found and (sheet := re.search(r"(?:Pairing Sheet|Wall Chart)\b", text)):
        found = [Section()]
        what = "has no results" if sheet[0] == "Pairing Sheet" else "is not a view that we read"
        found[0].complain(Place(file_name), f"this is a {sheet[0].lower()}, which {what}; save the cross table instead")
    for number, line in enumerate(whole if found else (), 1):
        if _PLAYER.match(line) and len(line[: _WIDEST + 1].expandtabs()) > _WIDEST:  # its last rounds were not read
            found[0].complain(Place(file_name, number), f"the row is wider than {_WIDEST:,} letters; save it as CSV")
    for section in found:
        section.if_cut_short = "get the whole list"
        if "Name(Team)" in text or any(".." in entry.name for entry in section.entries):
            _tidy_wintd_names(section)
    return found


def _tidy_wintd_names(section: Section) -> None:
    """Take the pairing number, the team and the dots off. A name with no dots after it may have been cut."""
    for entry in section.entries:
        if parts := _WINTD_NAME.fullmatch(entry.name[:200]):
            entry.cut = len(entry.name) >= _WINTD_WIDTH and not entry.name.endswith(".")
            entry.name, entry.club = parts[1], entry.club or (parts[2] or "").strip() * (")" in entry.name)


def _is_header(line: str) -> bool:
    return bool(_name_columns(_LABEL.findall(line)))


def _name_columns(labels: Sequence[str]) -> Sequence[int]:
    """Return the positions of the names under a header of a crosstable or of pairings, or none for another line."""
    row = TextRow(Place(), labels)
    name = columns.labelled(row).get("name")
    if name is not None and columns.round_columns(row):
        return [name]
    # Only a program's pairings, which begin with the board's number, are aligned well enough.
    header = boards.header_of(row)
    return header.names if header and not header.says_more and min(header.names) else []


def _rows(file_name: str, lines: Sequence[str]) -> Iterator[TextRow]:
    """Yield each header and player's line cut into cells, and any other line as one cell."""
    headers = [at for at, line in enumerate(lines) if not _PLAYER.match(line) and _is_header(line)]
    if not headers:
        return
    yield from (row_of(Place(file_name), [line]) for line in lines[: headers[0]])
    for start, stop in zip(headers, [*headers[1:], len(lines)], strict=True):
        labels = list(_LABEL.finditer(lines[start]))
        yield TextRow(Place(file_name, start + 1), [label[0] for label in labels])
        block = {at: lines[at].replace("|", " ") for at in range(start + 1, stop)}
        players = {at: line for at, line in block.items() if _is_player(line)}
        spans = _spans(list(players.values()), labels)
        for at, line in block.items():
            cells = [line[a:b] for a, b in spans] if at in players else [line.strip("-=_ ")]
            yield row_of(Place(file_name, at + 1), cells)


def _is_player(line: str) -> bool:
    """Return whether the line is a player's row. A title that begins with a year is not."""
    return bool(_PLAYER.match(line)) and "Cross Table" not in line and "  " in line.strip()


def _spans(lines: Sequence[str], labels: Sequence[re.Match[str]]) -> list[tuple[int, int]]:
    """Cut where every line has a space, and give each piece to the label that it is under or nearest to."""
    width = max(map(len, lines), default=0)
    inked = "".join(
        "#" if "".join(column).strip() else " " for column in zip(*(line.ljust(width) for line in lines), strict=True)
    )
    spans = [(0, 0)] * len(labels)
    starts = [label.start() for label in labels]
    names = _name_columns([label[0] for label in labels])
    for piece in re.finditer("#+", inked):
        near = range(
            max(bisect_right(starts, piece.start()) - 1, 0), min(bisect_right(starts, piece.end()) + 1, len(labels))
        )
        overlaps = [min(piece.end(), labels[at].end()) - max(piece.start(), labels[at].start()) for at in near]
        at = near[overlaps.index(max(overlaps))]
        if (
            max(overlaps) <= 0
            and (name := next((each for each in names if each in near), None)) is not None
            and any(char.isalpha() for line in lines for char in line[piece.start() : piece.end()])
        ):
            at = name  # a word of the names that sticks out from under their label
        spans[at] = (spans[at][0] if spans[at][1] else piece.start(), piece.end())
    return spans


def _loose_rows(file_name: str, lines: Sequence[str]) -> Iterator[TextRow]:
    """Yield the rows of a paste that has lost its alignment, finding the number, name and results by their words."""
    read = {at: row for at, line in enumerate(lines) if (row := _loose_row(line))}
    rounds = max((len(row) - 4 for row in read.values()), default=0)
    first = min(read, default=0)
    for at, line in enumerate(lines if len(read) > 1 else ()):
        if at not in read:
            yield row_of(Place(file_name), [] if _is_header(line) else [line.strip("-=_ ")])
            continue
        if at == first or read[at][0] == "1":
            yield TextRow(Place(file_name), ["No.", "Name", "Rating", "Total", *map(str, range(1, rounds + 1))])
        yield TextRow(Place(file_name, at + 1), read[at])


def _loose_row(line: str) -> list[str] | None:
    """Return a player's number, name, rating, total and results, or None if the line is not a player's."""
    if not _PLAYER.match(line):
        return None
    number, *words = line.split()
    total = words.pop() if re.fullmatch(r"[0-9]{1,2}(?:[.,][05]|½)?|½", words[-1]) else ""
    cells: list[str] = []
    while len(words) > 1 and _US_CELL.fullmatch(words[-1]) and (len(words[-1]) > 1 or not words[-2].endswith(",")):
        cells.insert(0, words.pop())
    rating = words.pop() if words and re.fullmatch(r"[0-9]{3,4}(?:[/P][0-9]+)?|nnnn|unr\.?", words[-1]) else ""
    name = re.sub(r"(?<=[.)]) [A-Z]{2}$| [0-9]{8}$", "", " ".join(words))
    return [number.rstrip("."), name, rating, total, *cells] if cells and name else None

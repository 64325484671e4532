"""US Chess's crosstable, as its member services pages print it: two or three lines a player, parted by bars."""

import re

from ratingbook.formats import signs
from ratingbook.formats.crosstables import limits, uschess
from ratingbook.formats.crosstables.captions import span
from ratingbook.formats.crosstables.section import Entry, Section, read_rating, read_total, whole_number
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place

_RATING = re.compile(r"\b(O?[RQB]):([^>]{0,24}?)(?:->(.{0,24}))?$")
_NAME_WIDTH = 31
Rows = list[tuple[Entry, list[str]]]


def sections(file: InputFile) -> list[Section]:
    return read_text(file.name, file.text)


def read_text(file_name: str, text: str, unit: str = "line") -> list[Section]:
    text = text.replace("\xa0", " ").replace("&gt;", ">")
    if not signs.US_CHESS_CROSSTABLE.search(text):
        return []
    limits.check(file_name, cells=text.count("|"))
    parts: list[tuple[list[str], Rows]] = [([], [])]  # each table, with the lines above it
    for number, line in enumerate(limits.lines_of(file_name, text), 1):
        cells = [cell.strip() for cell in line.lstrip("> ").split("|")]
        rows = parts[-1][1]
        if len(cells) < 3:
            if rows and re.match(r"Section [0-9]+\b|Event\b", cells[0]):
                parts.append(([], []))
            parts[-1][0].append(cells[0])
        elif (pair_number := whole_number(cells[0])) is not None:
            if pair_number == 1 and rows:
                parts.append(([], []))
            entry = Entry(pair_number, cells[1], Place(file_name, number, unit), total=read_total(cells[2]))
            entry.cut = len(entry.name) >= _NAME_WIDTH
            parts[-1][1].append((entry, cells[3:] if cells[-1] else cells[3:-1]))
        elif rows and cells[0] not in ("Pair", "Num"):
            _lower_line(*rows[-1], cells)
    limits.check(file_name, sections=sum(bool(rows) for _, rows in parts))
    found, event = [], Section()
    for above, rows in parts:
        heading = " ".join(" ".join(line.split()) + " \n" for line in above if line.strip("- "))
        event = _event(heading) or event
        if rows or "Rounds," in heading:
            found.append(_section(event, heading, rows))
    if found and (stated := re.search(r"\b([0-9]{1,3}) Section\(s\)", text)) and int(stated[1]) > len(found):
        found[0].notes.append(f"the event has {stated[1]} sections, and this page shows {len(found)}.")
    return found


def _lower_line(entry: Entry, results: list[str], cells: list[str]) -> None:
    if member := re.match(r"([0-9]{8}) */", cells[1]):
        entry.id = uschess.member_id(member[1])
        for at, colour in enumerate(cells[3 : 3 + len(results)]):
            if colour in ("W", "B") and results[at][-1:].isdigit():
                results[at] += colour
    if found := _RATING.search(cells[1][:100]):
        before = read_rating(found[2], uschess.BODY, uschess.LISTS[found[1]])
        entry.ratings.append(uschess.with_result(before, read_rating(found[3] or "")))


def _field(pattern: str, heading: str) -> str:
    found = re.search(pattern, heading)
    return found[1].strip() if found else ""


def _event(heading: str) -> Section | None:
    named = re.search(r"(?m)^ ?Event\s+(.{1,200}?)\s+\(([0-9]{4})([0-9]{2})([0-9]{2})[0-9]{4}\)", heading)
    if not named:
        return None
    start, end = span(_field(r"Event Date\(s\)\s+(.*)", heading))
    return Section(event=named[1], start=start, end=end or "-".join(named.groups()[1:]))


def _section(event: Section, heading: str, rows: Rows) -> Section:
    start, end = span(_field(r"Section Date\(s\)\s+(.*)", heading))
    kind = _field(r"Tnmt Type: (\w)", heading)
    section = Section(
        event=event.event,
        name=_field(r"(?m)^ ?Section [0-9]+ - (.*)", heading),
        start=start or event.start,
        end=end or event.end,
        control=_field(r"Time Control:(.*)", heading),
        stated_players=int(_field(r"Rounds?, ([0-9]{1,5}) Players", heading) or 0),
        half_k=_field(r"K Factor: (\w)", heading) == "H",
        match=kind == "M",
    )
    uschess.add_cells(section, rows)
    uschess.settle_lists(section, dual=_field(r"Rating Sys: (\w+)", heading) == "D")
    return section

"""The rating report that US Chess e-mails to a director."""

import re

from ratingbook.formats import signs
from ratingbook.formats.crosstables import limits, uschess
from ratingbook.formats.crosstables.captions import span
from ratingbook.formats.crosstables.section import Entry, Section, read_rating, read_total
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place

_NAME_WIDTH = 17
_START = re.compile(r"([0-9]{8}) +([0-9]{1,4}) (.*)")
_CELLS = re.compile(r"(?<= )[A-Z$#%](?:-{1,3}[0-9]{1,3}|[0-9]{4})(?: |$)")
_RATING = re.compile(r"(?i)(?<!\S)(?:[0-9]{1,4}(?:\*|/ ?[0-9]{1,3})?|unr\S*)(?!\S)")


def sections(file: InputFile) -> list[Section]:
    return read_text(file.name, file.text)


def read_text(file_name: str, text: str, unit: str = "line") -> list[Section]:
    text = text.replace("\xa0", " ")
    if not signs.US_CHESS_REPORT.search(text):
        return []
    parts: list[tuple[dict[str, str], list[tuple[Place, re.Match[str]]]]] = [({}, [])]
    for number, line in enumerate(limits.lines_of(file_name, text), 1):
        line = line.lstrip("> ").rstrip()
        (facts, rows), row, (key, _, value) = parts[-1], _START.match(line), line.partition(":")
        if rows and (key in ("Section", "Event ID") or (row and row[2] == "1")):
            parts.append(({key: value for key, value in facts.items() if key.startswith("Event")}, []))
        if row:
            parts[-1][1].append((Place(file_name, number, unit), row))
        elif value:
            parts[-1][0][key] = value.strip()
    words = (len(row[3].split()) for _, rows in parts for _, row in rows)
    limits.check(file_name, sections=len(parts), cells=sum(words))
    return [_section(facts, rows) for facts, rows in parts if rows or "Section" in facts]


def _section(facts: dict[str, str], rows: list[tuple[Place, re.Match[str]]]) -> Section:
    start, end = span(facts.get("Section Dates") or facts.get("Event Dates", ""))
    stats, system = facts.get("Stats", ""), facts.get("Rating Stats", "").lower()
    players = re.search(r"Rounds?, ([0-9]{1,5}) Players", stats)
    section = Section(
        event=facts.get("Event Name", ""),
        name=re.sub(r"^[0-9]+ +", "", facts.get("Section", "")),
        start=start,
        end=end,
        control=facts.get("Time Control", ""),
        stated_players=int(players[1]) if players else 0,
        half_k="half k" in system,
        match=stats.endswith("Match"),
    )
    dual = "dual" in system or ("regular" in system and "quick" in system)
    speed = next((name for name in ("quick", "blitz") if name in system and not dual), "regular")
    read = [_row(section, place, row, "online-" * ("online" in system) + speed) for place, row in rows]
    uschess.add_cells(section, [row for row in read if row])
    uschess.settle_lists(section, dual)
    return section


def _row(section: Section, place: Place, row: re.Match[str], list_name: str) -> tuple[Entry, list[str]] | None:
    rest = row[3]
    first_cell = _CELLS.search(rest)
    ratings = list(_RATING.finditer(rest[: first_cell.start()]))[-2:] if first_cell else []
    if not first_cell or not ratings:
        section.complain(place, "the row lacks its ratings or results; copy the report again, with its lines unbroken")
        return None
    name = rest[: ratings[0].start()]
    in_columns = name[_NAME_WIDTH : _NAME_WIDTH + 1] == " " and len(name) > _NAME_WIDTH + 3
    name = (name[:_NAME_WIDTH] if in_columns else re.sub(r" [A-Z]{2} +$", "", name)).strip()
    results = rest[first_cell.start() :].split()
    total = read_total(results[-1])
    before, after = ["", *(found[0] for found in ratings)][-2:]
    rating = uschess.with_result(read_rating(before, uschess.BODY, list_name), read_rating(after))
    entry = Entry(int(row[2]), name, place, total=total, id=uschess.member_id(row[1]), ratings=[rating])
    entry.cut = len(name) >= _NAME_WIDTH - 1
    return entry, results if total is None else results[:-1]

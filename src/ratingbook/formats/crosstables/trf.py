"""FIDE's tournament report file: Krause, TRF16, TRF(x), TRF26 and Lichess's dialect."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import product

from ratingbook.formats import signs
from ratingbook.formats.crosstables import limits, trf_teams
from ratingbook.formats.crosstables.captions import plain_control
from ratingbook.formats.crosstables.section import (
    IDLE,
    Cell,
    Entry,
    Kind,
    Section,
    read_rating,
    read_total,
    whole_number,
)
from ratingbook.formats.input_file import InputFile
from ratingbook.model import dates
from ratingbook.model.problems import Place
from ratingbook.model.time_controls import read_time_control
from ratingbook.model.wording import count, quoted, some

FIRST_ROUND, ROUND_WIDTH, NAME_WIDTH = 91, 10, 33
RESULTS = {
    "1": (Kind.PLAYED, 2), "=": (Kind.PLAYED, 1), "½": (Kind.PLAYED, 1), "0": (Kind.PLAYED, 0),
    "W": (Kind.UNRATED, 2), "D": (Kind.UNRATED, 1), "L": (Kind.UNRATED, 0),
    "+": (Kind.FORFEIT, 2), "-": (Kind.FORFEIT, 0),
    "F": (Kind.BYE, 2), "U": (Kind.BYE, 2), "H": (Kind.BYE, 1), "Z": (Kind.BYE, 0),
    "": (Kind.PENDING, 0), "*": (Kind.PENDING, 0),
}  # fmt: skip
NOT_FIDE_RATINGS = "### The ratings in this file are not FIDE ratings."
_LOWEST_FIDE_RATING = 1000
_BLOCK = re.compile(r" *([0-9]{0,4}) *([WB-]?) *(\S?) *")
_BLOCKS = re.compile(f".{{1,{ROUND_WIDTH}}}")
_FIDE_ID = re.compile(r"0*[1-9][0-9]{3,9}")
_SIX_DIGITS = re.compile(r"([0-9]{2})[-./]([0-9]{1,2})[-./]([0-9]{1,2})")


def sections(file: InputFile) -> list[Section]:
    if not signs.TRF.search(file.head):
        return []
    parts: list[tuple[dict[str, str], list[tuple[int, str]]]] = [({}, [])]
    team_lines: defaultdict[int, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))  # by part
    for number, line in enumerate(limits.lines_of(file.name, file.text), 1):
        line = line.lstrip("\ufeff ").replace("\xa0", " ")
        code = line[:3]
        if code == "012" and code in parts[-1][0] and parts[-1][1]:  # one file after another
            parts.append(({}, []))
        if code == "001":
            parts[-1][1].append((number, line.rstrip()))
        elif code in trf_teams.CODES:
            team_lines[len(parts) - 1][code].append(line.rstrip())
        else:
            parts[-1][0].setdefault(code, line)
    rounds = [len(range(FIRST_ROUND - 1, len(line), ROUND_WIDTH)) for _, lines in parts for _, line in lines]
    limits.check(file.name, sections=len(parts), rounds=max(rounds, default=0), cells=sum(rounds))
    found = [_section(file.name, headers, lines) for headers, lines in parts]
    for part, lines_by_code in team_lines.items():
        trf_teams.fill(found[part], lines_by_code)
    return found


def _section(file_name: str, headers: dict[str, str], lines: list[tuple[int, str]]) -> Section:
    def header(code: str) -> str:
        return headers.get(code, "")[4:].strip()

    coded = read_time_control(header("222"), in_seconds=True)
    from_lichess = "lichess" in (header("022") + header("032")).lower()
    section = Section(
        event=header("012"),
        control=str(coded) if coded else plain_control(header("122")),
        stated_players=whole_number(header("062")) or 0,
        totals_in_doubt=any(code in headers for code in ("162", "299", "XXS", "BBW", "BBD", "BBU")),
        match=header("092").lower() == "match",
    )
    section.entries = [entry for number, line in lines if (entry := _entry(section, line, Place(file_name, number)))]
    if not section.totals_in_doubt:
        _fill_blank_byes(section, dict(lines))
    ratings = [entry.ratings[0].before for entry in section.entries]
    # National bodies use the format too, with their own ratings in FIDE's column.
    if (
        from_lichess
        or headers.get("###") == NOT_FIDE_RATINGS
        or any(rating < _LOWEST_FIDE_RATING for rating in ratings if rating)
    ):
        for entry in section.entries:
            entry.ratings = [entry.ratings[0]._replace(body="")]
    _date(section, header("042"), header("052"), headers.get("132", ""))
    return section


def _entry(section: Section, line: str, place: Place) -> Entry | None:
    line = line if line.isascii() else _realigned(line)
    number, rating = whole_number(line[4:8]), line[48:52]
    if not number or (line[47:48] + line[79:80] + line[84:85]).strip() or rating.strip(" 0123456789"):
        section.complain(
            place,
            "the player's line is out of its columns: the number belongs in 5-8, the name in 15-47, the rating in "
            "49-52, the points in 81-84 and the first round in 92-99",
        )
        return None
    name, fide_id = line[14:47].strip(), line[57:68].strip()
    blocks = _BLOCKS.findall(line, FIRST_ROUND - 1)
    cells = [(round_number, cell) for round_number, cell in enumerate(map(_cell, blocks), 1) if cell]
    entry = Entry(
        number, name, place, cells, read_total(line[80:84]), f"fide:{fide_id}" if _FIDE_ID.fullmatch(fide_id) else ""
    )
    entry.born, entry.cut, entry.ratings = (
        line[69:79].strip(),
        len(name) >= NAME_WIDTH - 1,
        [read_rating(rating.strip(), "fide")],
    )
    if len(cells) < len(blocks):
        for round_number, block in enumerate(blocks, 1):
            if not _cell(block):
                section.unreadable(entry, round_number, block.strip(), "'12 w 1' or '0000 - H'")
    return entry


def _fill_blank_byes(section: Section, lines: dict[int, str]) -> None:
    """Enter the byes that only a total shows. TRF counts a blank result as nothing, but some programs mean any bye."""
    lacking = [round(2 * (entry.total or 0)) - sum(cell.score for _, cell in entry.cells) for entry in section.entries]
    if 2 * lacking.count(0) <= len(lacking):
        return  # the totals are on another scale
    filled = []
    for entry, halves in zip(section.entries, lacking, strict=True):
        if halves <= 0:
            continue
        blocks = _BLOCKS.findall(_realigned(lines[entry.place.line or 0]), FIRST_ROUND - 1)
        blank = [at for at, block in enumerate(blocks, 1) if block.split() in (["-"], ["0000", "-"])]
        if halves <= 2 * len(blank):
            scores = {at: halves // len(blank) + (place < halves % len(blank)) for place, at in enumerate(blank)}
            entry.cells = [(at, Cell(Kind.BYE, scores[at]) if scores.get(at) else cell) for at, cell in entry.cells]
            filled.append(entry.name)
    if filled:
        section.notes.append(
            f"the totals of {count(len(filled), 'player')} exceed their results, so their blank rounds are "
            f"entered as byes: {some(filled, 3, '; ')}."
        )


def _realigned(line: str) -> str:
    """Restore the columns of a line whose name was padded by its bytes, which leaves it short for each accent."""
    if re.fullmatch(r"[ 0-9]\d[.,]\d ?", line[80:85]):
        return line
    raw = line.encode(errors="replace")
    name, rest = raw[14:47].decode(errors="ignore"), raw[47:].decode(errors="ignore")
    padded = line[:14] + name.ljust(NAME_WIDTH) + rest
    return padded if re.fullmatch(r"[ 0-9]\d[.,]\d ?", padded[80:85]) else line


@lru_cache(maxsize=16384)
def _cell(block: str) -> Cell | None:
    found = _BLOCK.fullmatch(block.upper())
    if not found:
        return None
    opponent, colour, result = int(found[1] or 0), found[2], found[3]
    if opponent and not result and found.start(2) == 8:  # no colour, so this is the result
        colour, result = "", colour
    if result not in RESULTS:
        return None
    kind, score = RESULTS[result]
    if not opponent:
        return Cell(Kind.PAIRING_BYE if result == "U" else Kind.BYE, score) if score else IDLE
    return Cell(kind, score, opponent, colour.lower().strip("-"))


@lru_cache(maxsize=1024)
def _readings(text: str) -> list[int]:
    """Return the days that a written date could mean, the likeliest first."""
    if six := _SIX_DIGITS.fullmatch(text):
        read = [dates.read_date(f"{six[3]}/{six[2]}/{six[1]}", True), dates.read_date(text, True)]
    else:
        read = [dates.read_date(text[:80], day_first) for day_first in ((True,) if "." in text else (True, False))]
    return list(dict.fromkeys(each.day for each in read if each and each.precision == dates.Precision.DAY))


@lru_cache(maxsize=1024)
def _round_readings(line: str) -> list[dict[int, int]]:
    """Return the rounds' days as read year first, as they should be, and in the other orders that occur."""
    written = {
        max(found.start() - FIRST_ROUND + ROUND_WIDTH // 2, 0) // ROUND_WIDTH + 1: found.groups()
        for found in re.finditer(r"([0-9]{2}|[0-9]{4})[-./]([0-9]{2})[-./]([0-9]{4}(?![-./0-9])|[0-9]{2})", line)
    }
    readings = []
    for year, month, day in ((0, 1, 2), (2, 1, 0), (0, 2, 1)) if written else ():
        read = {at: dates.read_date(f"{each[day]}/{each[month]}/{each[year]}", True) for at, each in written.items()}
        days = {at: dated.day for at, dated in read.items() if dated and dated.precision == dates.Precision.DAY}
        if len(days) == len(written):
            readings.append(days)
    return readings


def _date(section: Section, start: str, end: str, round_line: str) -> None:
    """Date the event and its rounds, using each to settle the other's order of day, month and year."""
    for text in (start, end):
        if text and not _readings(text):
            section.notes.append(f"the date {quoted(text)} is not clear, and was passed over.")
    start, end = (text if _readings(text) else "" for text in (start, end))
    spans = [(a, b) for a, b in product(_readings(start or end), _readings(end or start)) if a <= b]
    for days in _round_readings(round_line[:10_000]):
        first, last = min(days.values()), max(days.values())
        for a, b in spans if start or end else [(first, last)]:
            if (a <= first or not start) and (last <= b or (not end and last < a + 366)):
                section.start, section.end = dates.written(min(a, first)), dates.written(max(b, last))
                section.round_dates = {at: dates.written(day) for at, day in days.items()}
                return
    if len(spans) > 1 and not _SIX_DIGITS.fullmatch(end or start):
        section.start, section.end = start, end or start  # the officer is asked whether the day comes first
    elif spans:
        section.start, section.end = map(dates.written, min(spans, key=lambda span: span[1] - span[0]))
    elif end:
        section.end = dates.written(_readings(end)[0])

"""A rating list in the fixed columns of FIDE's download, which pairing programs import."""

import re
from datetime import date

import polars as pl

from ratingbook.formats import grids, layouts
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.problems import Choice, Place, Problem, Refused
from ratingbook.model.report import Table

NAME = "FIDE's list in text"
NAME_WIDTH = 60
_WIDEST = 1000  # of a line
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_WIDTHS = (15, NAME_WIDTH + 1, 4, 4, 5, 5, 15, 4, 6, 4, 3, 6, 4)
_COMBINED = {"SRtng": "standard", "RRtng": "rapid", "BRtng": "blitz"}


def recognises(file: InputFile) -> bool:
    return bool(re.match(r"ID Number +Name +Fed ", file.head))


def tables(file: InputFile, layout: Layout) -> list[Table]:
    """Return a roster for each rating column. The games column counts only one month's games, so it is not read."""
    if layout.kind != layouts.ROSTER.kind:
        as_roster = Choice("Give it as the roster", {"roster": file.name})
        message = f"this is a rating list, not a {layout.kind} table"
        raise Refused(Problem(message, Place(file.name), "rating-list", (as_roster,)))
    lines = pl.Series("line", file.text.split("\n")).to_frame().slice(1)
    labels = list(re.finditer(r"ID Number|\S+", file.head.partition("\n")[0][:_WIDEST]))
    ends = [*(label.start() for label in labels[1:]), _WIDEST]
    cells = {
        label[0]: pl.col("line").str.slice(label.start(), end - label.start()).str.strip_chars()
        for label, end in zip(labels, ends, strict=True)
    }
    blank = pl.lit("")
    person = {"player": cells["Name"], "id": cells["ID Number"], "title": cells.get("Tit", blank)}
    person["born"] = cells.get("B-day", blank).str.replace("^0+$", "")
    lists = {label: _COMBINED.get(label, "") for label in cells if label in _COMBINED or label[:3] in _MONTHS}
    if not lists:
        file.refuse("the header has no rating column, such as SRtng or JAN26", 1)
    return [
        Table(
            file.name,
            grids.compact(lines.lazy().select(**person, rating=cells[label], list=pl.lit(name))),
            lambda rows: [Place(file.name, row + 2) for row in rows],
        )
        for label, name in lists.items()
    ]


def written(players: list[tuple[str, str, str, int]], day: date) -> bytes:
    """Return the list's file, without birth years. Each player is an id, a name, a FIDE title and a rating.

    Pairing programs count columns in bytes, so the file is in Windows-1252, and the names must fit that.
    """
    month = f"{_MONTHS[day.month - 1]}{day.year % 100:02}"
    rows = [("ID Number", "Name", "Fed", "Sex", "Tit", "WTit", "OTit", "FOA", month, "Gms", "K", "B-day", "Flag")]
    rows += [
        (number, name, "", "", title, "", "", "", str(rating), "0", "0", "0000", "")
        for number, name, title, rating in players
    ]
    return "".join("".join(map(str.ljust, row, _WIDTHS)) + "\r\n" for row in rows).encode("cp1252")

"""Finds the header among rows of cells, and turns the rows below it into a table with our column names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import NamedTuple

import polars as pl

from ratingbook.formats.game_ids import bare_id
from ratingbook.formats.layouts import IN_TWO_COLUMNS, Layout, header_key
from ratingbook.model.dictionaries import NAME_COLUMNS, names_type, text_type
from ratingbook.model.problems import Findings, Place, Problem, Refused
from ratingbook.model.report import Table
from ratingbook.model.wording import quoted, some

HEADER_WITHIN = 50  # rows
NumberedRow = tuple[int, Sequence[str]]


class Header(NamedTuple):
    line: int
    cells: Sequence[str]
    positions: dict[str, int]
    lacks: list[str]


class TableBody(NamedTuple):
    """The rows below a header."""

    cells: pl.DataFrame  # under our column names
    lines: Sequence[int]  # on which each row starts
    too_long: list[int]  # the lines with more cells than the header


def best_header(rows: Iterable[NumberedRow], layout: Layout) -> Header:
    """The first row with every needed column, or else the row that comes nearest."""
    best = Header(1, (), {}, list(layout.needed))
    for line, cells in islice(rows, HEADER_WITHIN):
        positions = layout.positions(cells)
        header = Header(line, cells, positions, layout.lacks(positions))
        if not header.lacks:
            return header
        if len(positions) > len(best.positions) or not any(best.cells):
            best = header
    return best


def check_header(file_name: str, header: Header, layout: Layout, unit: str = "line") -> None:
    place = Place(file_name, header.line or None, unit)
    if header.lacks:
        found = some([quoted(cell) for cell in header.cells if cell.strip()], 12) or "nothing"
        needed = ", ".join(layout.needed)
        raise Refused(Problem(f"no {' or '.join(header.lacks)} column: the {layout.kind} table "
                              f"needs a header in its first {HEADER_WITHIN} rows, "
                              f"with {needed}, and this has {found}", place))  # fmt: skip
    if (
        "rating" in layout.headers
        and "rating" not in header.positions
        and (likely := [quoted(header.cells[at]) for at in layout.likely_ratings(header.cells, header.positions)])
    ):
        raise Refused(Problem(f"the ratings could be in {' or '.join(likely)}; head the right column `rating`", place))
    keys = [header_key(cell) for cell in header.cells]
    twice = [header.cells[at] for at in header.positions.values() if keys.count(keys[at]) > 1]
    if twice:
        raise Refused(Problem(f"two columns are headed {quoted(twice[0])}; rename the one that is not meant", place))


def unused_columns(file_name: str, header: Header) -> list[str]:
    unused = [
        cell.strip() for at, cell in enumerate(header.cells) if at not in header.positions.values() and cell.strip()
    ]
    return [f"{file_name}: columns not used: {some(list(map(quoted, unused)), 10)}."] if unused else []


def table_from_rows(file_name: str, rows: Iterator[NumberedRow], layout: Layout, unit: str = "line") -> Table:
    header = best_header(rows, layout)
    check_header(file_name, header, layout, unit)
    cells, lines, too_long = gathered(rows, header)
    return table(file_name, header, compact(cells.lazy()), lines.__getitem__, too_long, unit)


def gathered(rows: Iterator[NumberedRow], header: Header) -> TableBody:
    width = len(header.cells)
    too_long: list[int] = []
    lines: list[int] = []
    batches: list[pl.DataFrame] = []
    while not batches or len(batches[-1]):
        taken = list(islice(rows, 100_000))
        too_long += [line for line, cells in taken if len(cells) > width and "".join(cells[width:]).strip()]
        lines += [line for line, _ in taken]
        columns = {
            name: [cells[at] if at < len(cells) else "" for _, cells in taken] for name, at in header.positions.items()
        }
        batches.append(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
    return TableBody(pl.concat(batches), lines, too_long)


def table(
    file_name: str,
    header: Header,
    coded: pl.DataFrame,
    line_of: Callable[[int], int],
    too_long: Sequence[int],
    unit: str = "line",
) -> Table:
    findings = Findings()
    findings.at_rows(
        too_long,
        lambda lines: [Place(file_name, line, unit) for line in lines],
        lambda _: f"more cells than the header's {len(header.cells)}; put quotes round a name that holds the separator",
    )

    def locate(rows: Sequence[int]) -> list[Place]:
        return [Place(file_name, line_of(row), unit) for row in rows]

    return Table(file_name, coded, locate, findings.problems, unused_columns(file_name, header))


def named_columns(frame: pl.LazyFrame, positions: Mapping[str, int]) -> pl.LazyFrame:
    return frame.select(pl.nth(at).alias(name) for name, at in positions.items())


def standardised(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Join a name or a result that is given in two columns, and give times and game ids one form each."""
    kinds = frame.collect_schema()
    columns = {name: pl.col(name) for name in kinds}
    if kinds.get("date") == pl.Datetime:
        columns["seconds"] = (pl.col("date").dt.time().cast(pl.Int64) // 10**9).cast(pl.Int32)
    if "time" in kinds:
        columns["time"] = _time_as_text(pl.col("time"), kinds["time"])
    if "game_id" in kinds:
        columns["game_id"] = bare_id(pl.col("game_id").cast(pl.String))
    for whole, parts in IN_TWO_COLUMNS.items():
        halves = [columns.pop(part).cast(pl.String).fill_null("") for part in parts if part in columns]
        if len(halves) == 2 and whole not in columns:
            columns[whole] = pl.concat_str(halves, separator="-" if whole == "result" else " ")
    return frame.select(**columns)


def _time_as_text(time: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind == pl.Duration:
        time = time.dt.total_nanoseconds().cast(pl.Time, strict=False)
    elif kind == pl.Datetime:
        time = time.dt.time()
    # A spreadsheet holds a bare time as a moment of its day zero.
    return time.cast(pl.String).str.strip_prefix("1899-12-31 ")


def compact(frame: pl.LazyFrame) -> pl.DataFrame:
    """Collect the frame with its text held as codes into a dictionary, so that each distinct spelling is read once."""
    frame = standardised(frame)
    columns = []
    for name, kind in frame.collect_schema().items():
        column, is_date = pl.col(name), kind in (pl.Date, pl.Datetime)
        if is_date:
            column = column.dt.date().clip(date.min, date.max)  # a database's "infinity" has no spelling
        elif kind.is_float():
            column = column.fill_nan(None)
        if name in NAME_COLUMNS or not (is_date or kind.is_integer() or kind == pl.Boolean):
            column = column.cast(pl.String).fill_null("").cast(names_type() if name in NAME_COLUMNS else text_type())
        columns.append(column)
    return frame.select(columns).collect(engine="streaming")

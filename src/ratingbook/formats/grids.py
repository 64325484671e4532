"""Turns the rows below a header into a table with our column names."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

import polars as pl

from ratingbook.formats import headers, unplayed_signs, unrated_rows
from ratingbook.formats.date_columns import settle_dates
from ratingbook.formats.game_columns import ADDRESS, DELETED, MOVES, OTHER, VARIANT
from ratingbook.formats.game_ids import bare_id
from ratingbook.formats.headers import HEADER_WITHIN, Header, NumberedRow
from ratingbook.formats.layouts import GAMES, IN_TWO_COLUMNS, Layout
from ratingbook.formats.pairing_column import split_pairings
from ratingbook.model.dictionaries import NAME_COLUMNS, names_type, text_type
from ratingbook.model.problems import Findings, Place
from ratingbook.model.report import Table
from ratingbook.model.results import read_result
from ratingbook.model.text_columns import Block, TextColumns

OTHER_SEPARATOR = r"^[^;]*(?:;[^;]+){2}|^[^|]*(?:\|[^|]+){2}|^[^\t]*(?:\t[^\t]+){2}|^[^,]*(?:,[^, ][^,]+){2}"
"""Matches a cell that is a whole row, with another separator than the table's."""
_BARE_CLOCK = re.compile(r"\d+(?:\+\d+)?|1/\d+|-")
_UNDERLINE = r"^\s*:?[-=_]{3,}:?\s*$"
_BATCH = 100_000  # rows
_FROM_OUTCOMES = frozenset(("away_player", "home_colour", "winner", "white_won", "forfeit", "pairing"))


class TableBody(NamedTuple):
    """The rows below a header."""

    cells: pl.DataFrame | TextColumns  # under our column names
    lines: Sequence[int]  # on which each row starts
    misfits: dict[int, bool]  # the lines that do not fit the header, and whether that is for having more cells


def table_from_rows(file_name: str, rows: Iterator[NumberedRow], layout: Layout, unit: str = "line") -> Table:
    top = list(islice(rows, HEADER_WITHIN))
    header = headers.best_header(top, layout)
    headers.check_header(file_name, header, layout, unit, top)
    return table_below(file_name, header, chain((row for row in top if row[0] > header.line), rows), layout, unit)


def table_below(
    file_name: str, header: Header, rows: Iterator[NumberedRow], layout: Layout, unit: str = "line"
) -> Table:
    cells, lines, misfits = gathered(rows, header)
    coded = compact(cells.lazy()) if isinstance(cells, pl.DataFrame) else cells
    return table(file_name, header, layout, coded, lines.__getitem__, misfits, unit)


def gathered(rows: Iterator[NumberedRow], header: Header) -> TableBody:
    """Return the rows' cells, as a frame if there are many. They are plain text in either case."""
    width, skips_first = len(header.cells), 0 not in header.ours.values()
    misfits: dict[int, bool] = {}
    lines: list[int] = []
    batches: list[pl.DataFrame] = []
    while not batches or len(batches[-1]):
        # The cells past the header's are joined at once, as a row may have a million.
        taken = [
            (line, cells if len(cells) <= width else [*cells[:width], "".join(cells[width:]).strip()])
            for line, cells in islice(rows, _BATCH)
        ]
        misfits |= {line: True for line, cells in taken if len(cells) > width and cells[width]}
        if skips_first:  # no later check would see such a row, which falls wholly into the first column
            lone = ((line, cells[0]) for line, cells in taken if cells and not any(cells[1:]))
            misfits |= {line: False for line, text in lone if re.search(OTHER_SEPARATOR, text[:1000])}
        lines += [line for line, _ in taken]
        columns = {
            name: [cells[at] if at < len(cells) else "" for _, cells in taken] for name, at in header.positions.items()
        }
        if not batches and len(taken) < _BATCH:
            return TableBody(TextColumns([Block(len(taken), columns)], compact), lines, misfits)
        batches.append(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
    return TableBody(pl.concat(batches), lines, misfits)


def table(
    file_name: str,
    header: Header,
    layout: Layout,
    coded: pl.DataFrame | TextColumns,
    line_of: Callable[[int], int],
    misfits: Mapping[int, bool],
    unit: str = "line",
) -> Table:
    findings = Findings()
    too_long = f"more cells than the header's {len(header.cells)}; put quotes round a name that holds the separator"
    findings.at_rows(
        misfits,
        lambda lines: [Place(file_name, line, unit) for line in lines],
        lambda line: too_long if misfits[line] else "the row has another separator than the header; make them alike",
    )

    def locate(rows: Sequence[int]) -> list[Place]:
        return [Place(file_name, line_of(row), unit) for row in rows]

    notes = [*headers.unused_columns(file_name, header), *headers.notes_on_mapping(file_name, header, layout)]
    return finished(Table(file_name, coded, locate, findings.problems, notes), header, layout)


def finished(table: Table, header: Header, layout: Layout) -> Table:
    """Return a table of games with the usual columns, whichever way it gives its dates and results."""
    if layout.kind != GAMES.kind or layout.options.is_typed:
        return table
    if not len(table.cells):
        table.cells = compact(pl.LazyFrame(schema=dict.fromkeys(GAMES.needed, pl.String)))
        return table
    table = _without_underline(table)
    if DELETED in header.positions:
        unrated_rows.leave_out_deleted(table)
    settle_dates(table, layout.options)
    if "pairing" in header.positions:
        split_pairings(table, header.cells[header.positions["pairing"]].strip())
    signs = unplayed_signs.tests(table.cells.columns)
    if (
        header.positions.keys() & _FROM_OUTCOMES
        or not all(map(_is_plain, table.distinct("result")))
        or any(any(map(test, table.distinct(name))) for name, test in signs.items())
    ):
        from ratingbook.formats.outcomes import with_results

        table = with_results(table, header, layout.options)
    has_bare_clock = "time_control" in header.positions and _BARE_CLOCK.fullmatch(table.first_text("time_control"))
    if ADDRESS in header.positions or has_bare_clock:
        from ratingbook.formats import site_tables

        if site_tables.is_from_a_site(table):
            return site_tables.as_on_the_site(table)
        if has_bare_clock:
            table = site_tables.with_clocks_settled(table, layout.options)
    if VARIANT in table.cells.columns:
        unrated_rows.leave_out_variants(table)
    return table


def _without_underline(table: Table) -> Table:
    """Drop a row of dashes that underlines the header."""
    side = next((name for name in ("black", "away_player", "loser") if name in table.cells.columns), None)
    if side is None or not re.match(_UNDERLINE, table.first_text(side)):
        return table
    is_rule = pl.all().cast(pl.String).str.contains(rf"{_UNDERLINE}|^[\s-]*$").fill_null(True)
    return table.only(table.rows.select(~pl.all_horizontal(is_rule)).to_series().arg_true().to_numpy())


def _is_plain(result: str) -> bool:
    """Whether a result means the same under any header. B does not, as it is White in French."""
    return len(result) <= 200 and result.strip().lower() != "b" and read_result(result) is not None


def named_columns(frame: pl.LazyFrame, positions: Mapping[str, int]) -> pl.LazyFrame:
    return frame.select(pl.nth(at).alias(name) for name, at in positions.items())


def standardised(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Join a name or a result that is given in two columns, and give times and game ids one form each."""
    kinds = frame.collect_schema()
    columns = {name: pl.col(name) for name in kinds}
    for name in (name for name in kinds if name.startswith(OTHER)):
        if kinds[name].is_nested() or kinds[name] in (pl.Binary, pl.Object, pl.Duration):
            del columns[name]
        elif name.startswith(MOVES):
            columns[name] = pl.col(name).cast(pl.String).str.slice(0, unplayed_signs.MOVES_READ)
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

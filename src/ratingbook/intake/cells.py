"""Reading a table's columns. Each distinct spelling is read once, and each bad row is reported."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from ratingbook.intake.options import Reading
from ratingbook.model import dates, names
from ratingbook.model.arrays import Flags, Floats, Ints, group, look_up
from ratingbook.model.dates import Dated
from ratingbook.model.dictionaries import dictionary, text_type
from ratingbook.model.problems import Choice, Findings, Locate
from ratingbook.model.record import HIGHEST_RATING, LOWEST_RATING
from ratingbook.model.report import Table
from ratingbook.model.results import read_result
from ratingbook.model.wording import quoted

LONGEST_TEXT = 1000
_ZONE = r"(?:[a-z]{1,4}\s*)?(?:[+-]\d\d:?\d\d)?"
_CLOCK = rf"(?i)^\s*(?:[?:-]*|time|0\.\d+|(?:\S+[t\s])?\d\d?:\d\d(?::\d\d)?[.\d]*\s*(?:[ap]\.?m\.?)?\s*{_ZONE})\s*$"
_DATE_ORDERS = (Choice("Day first", {"day_first": True}), Choice("Month first", {"month_first": True}))
_YES = ("yes", "y", "true", "t", "1", "1.0", "x", "✓", "rated")
_NO = ("no", "n", "false", "f", "0", "0.0", "unrated")
_NO_NUMBER = ("", "-", "–", "—", "?", "n/a", "na", "nan", "none", "null", "new", "unr", "unr.", "unrated", "ur")


class Column:
    """A column as codes into its distinct values."""

    def __init__(self, codes: pl.Series | Ints, values: pl.Series) -> None:
        self._codes, self.values = codes, values

    @cached_property
    def codes(self) -> Ints:
        return self._codes.to_numpy().view(np.int32) if isinstance(self._codes, pl.Series) else self._codes

    def text(self, row: int) -> str:
        return str(self.values[int(self.codes[row])])

    def mapped(self, meanings: NDArray[Any]) -> NDArray[Any]:
        """Each row's meaning, given each value's. Not to be written to."""
        if isinstance(self._codes, pl.Series) and meanings.dtype != np.bool_:
            return pl.Series(meanings).gather(self._codes).to_numpy()
        return look_up(meanings, self.codes)


def coded(series: pl.Series) -> Column:
    if isinstance(series.dtype, pl.Categorical):
        return Column(series.to_physical(), dictionary(series))
    numbers = series.to_physical() if series.dtype != pl.Boolean else series.cast(pl.Int32)
    low, high = (numbers.min(), numbers.max())
    if isinstance(low, int) and isinstance(high, int) and 0 <= low <= high < min(low + 5000, 2**31):
        span = pl.int_range(low, high + 1, eager=True).cast(series.dtype).cast(pl.String)
        codes = numbers.cast(pl.UInt32) - low
        return Column(codes.fill_null(len(span)) if codes.has_nulls() else codes, span.extend_constant("", 1))
    return coded(series.cast(pl.String).fill_null("").cast(text_type()))


def _are_plain_dates(column: pl.Series) -> bool:
    """Whether a column holds dates, not their spellings, with none missing or out of range."""
    if column.dtype != pl.Date or column.is_empty() or column.has_nulls():
        return False
    return all(dates.read_date(str(each), True) for each in (column.min(), column.max()))


def read_number(text: str) -> float | None:
    """NaN if blank, None if it is no number. Reads 1,500 and 1 500 as thousands, and 1500,5 as a fraction."""
    text = re.sub(r"[\s$'’]", "", text.lower().replace("−", "-"))
    if text in _NO_NUMBER:
        return np.nan
    if thousands := re.fullmatch(r"([+-]?[1-9]\d{0,2})[,.](\d{3})([.,]\d{1,2})?", text):
        text = thousands[1] + thousands[2] + (thousands[3] or "")
    text = text.replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d{1,12}\.?\d*|\.\d+)(e[+-]?\d{1,2})?", text) else None


class FileRows(NamedTuple):
    """The rows of a table that came from one file, and what is found in them."""

    source: str
    rows: range
    locate: Locate  # takes the table's rows
    findings: Findings


class Cells:
    def __init__(
        self,
        table: Table,
        reading: Reading,
        findings: Findings,
        date_columns: tuple[str, ...],
        files: Sequence[FileRows] = (),
    ) -> None:
        """A table that joins several `files` is read as each of them would be alone."""
        self.table, self.reading, self.findings = table, reading, findings
        self.size = len(table.rows)
        self.files = files or [FileRows(table.source, range(self.size), table.locate, findings)]
        self.ignored: Flags = np.zeros(self.size, dtype=np.bool_)
        """Rows that are not data, such as empty ones; nothing in them is a problem."""
        self._date_columns = [name for name in date_columns if self.has(name)]
        self._columns: dict[str, Column] = {}
        findings.problems += table.problems
        findings.notes += table.notes

    @cached_property
    def file_of_row(self) -> Ints:
        return np.repeat(np.arange(len(self.files), dtype=np.int32), [len(file.rows) for file in self.files])

    def by_file(self, rows: Ints) -> Iterator[tuple[FileRows, Ints]]:
        """Yield each file that has any of these rising rows, with those that it has."""
        ends = np.searchsorted(rows, [file.rows.stop for file in self.files])
        for at in np.flatnonzero(np.diff(ends, prepend=0)).tolist():
            yield self.files[at], rows[ends[at - 1] if at else 0 : ends[at]]

    def has(self, name: str) -> bool:
        return name in self.table.rows.columns

    def column(self, name: str) -> Column:
        if name not in self._columns:
            blank = Column(np.zeros(self.size, dtype=np.int8), pl.Series([""]))
            column = coded(self.table.rows[name]) if self.has(name) else blank
            if name in self._date_columns and len(column.values) > 20_000:  # times of day make every value distinct
                days = coded(column.values.str.replace(dates.TIME_OF_DAY, "").cast(text_type()))
                column = Column(days.codes[column.codes], days.values)
            self._columns[name] = column
        return self._columns[name]

    def replace(self, name: str, column: Column) -> None:
        self._columns[name] = column

    def complain(
        self, rows: Flags, message: str | Callable[[int], str], *choices: Choice, code: str = "bad-cell"
    ) -> None:
        if rows.any():
            text = message if callable(message) else lambda _: message
            for file, own in self.by_file(np.flatnonzero(rows & ~self.ignored)):
                file.findings.at_rows(own, file.locate, text, *choices, code=code)

    def read(self, name: str, reader: Callable[[str], Any], kind: DTypeLike, advice: str, bad: Any = 0) -> NDArray[Any]:
        """The column as `reader` reads it. Where that gives None the row is a problem, and holds `bad`."""
        column = self.column(name)
        read = [reader(text.strip()) if len(text) <= 200 else None for text in column.values.to_list()]
        if None in read:
            unread = np.array([value is None for value in read])[column.codes]
            self.complain(unread, lambda row: f"{name} {quoted(column.text(row))} {advice}")
        values = np.array([bad if value is None else value for value in read], dtype=kind)
        return column.mapped(values)

    def text(self, name: str) -> pl.Series:
        column = self.checked_text(name)
        return names.tidied(column.values).gather(column.codes).alias(name)

    def checked_text(self, name: str) -> Column:
        column = self.column(name)
        too_long = (column.values.str.len_bytes() > LONGEST_TEXT).to_numpy()
        if too_long.any():
            self.complain(column.mapped(too_long), f"{name} is longer than {LONGEST_TEXT:,} bytes")
        return column

    def is_given(self, name: str) -> Flags:
        column = self.column(name)
        return column.mapped((column.values.str.strip_chars() != "").to_numpy())

    def flag(self, name: str, blank: bool) -> Flags:
        def reader(text: str) -> bool | None:
            return True if text.lower() in _YES else False if text.lower() in _NO else None if text else blank

        return self.read(name, reader, np.bool_, "is neither yes nor no", blank)

    def number(self, name: str, low: float = LOWEST_RATING, high: float = HIGHEST_RATING) -> Floats:
        """NaN where blank."""

        def reader(text: str) -> float | None:
            value = read_number(text)
            return None if value is None or value < low or value > high else value

        return self.read(name, reader, np.float64, f"is not a number from {low:,} to {high:,}", np.nan)

    def ids(self, prefix: str = "") -> tuple[Ints, pl.Series]:
        """Each row's ids, from the columns `id`, `fide_id` and `uschess_id`, parted by |. As codes, and their texts."""
        schemes = {"": f"{prefix}id", "fide": f"{prefix}fide_id", "uschess": f"{prefix}uschess_id"}
        columns = {scheme: self.column(name) for scheme, name in schemes.items() if self.has(name)}
        if not columns:
            return np.zeros(self.size, dtype=np.int8), pl.Series([""])
        found = [Column(column.codes, self._read_ids(column, scheme)) for scheme, column in columns.items()]
        if len(found) == 1:
            return found[0].codes, found[0].values
        codes, first = group(*(column.codes for column in found))
        parts = [column.values.replace("", None).gather(column.codes[first]) for column in found]
        return codes, pl.select(pl.concat_str(parts, separator="|", ignore_nulls=True)).to_series()

    def _read_ids(self, column: Column, scheme: str) -> pl.Series:
        ids = names.read_ids(column.values, scheme)
        if ids.has_nulls():
            self.complain(
                column.mapped(ids.is_null().to_numpy()),
                lambda row: (
                    f"{f'{scheme} id'.strip()} {quoted(column.text(row))} cannot be read; mend it, or leave it blank"
                ),
                code="bad-id",
            )
        return ids.fill_null("")

    def times(self) -> Ints:
        """Return each row's time of day, from a column of its own or else from its date. 0 where there is none."""
        rows, seconds = self.table.rows, np.zeros(self.size, dtype=np.int32)
        if self.has("seconds"):
            seconds = rows["seconds"].fill_null(0).to_numpy()
        elif self.has("date") and rows.schema["date"] != pl.Date:
            column = coded(rows["date"])
            if column.values.str.contains(r":|^\s*\d{5}\.").any():
                seconds = column.mapped(dates.read_times(column.values))
        if not self.has("time"):
            return seconds
        column = self.column("time")
        own, is_clock = column.mapped(dates.read_times(column.values)), column.values.str.contains(_CLOCK).to_numpy()
        if not is_clock.all():  # a column headed Time may hold time controls
            own = own.copy()
            for file, _ in self.by_file(np.flatnonzero(column.mapped(~is_clock))):
                file.findings.notes.append(
                    f"{file.source}: the column of times is not used, as not all are times of day."
                )
                own[file.rows.start : file.rows.stop] = 0
        return np.where(own > 0, own, seconds)

    def days(self, name: str, future_years: int = 1) -> tuple[Ints, Ints]:
        """Day numbers, NO_DAY where blank, and their precision. An unreadable date holds LONG_AGO."""
        if self.has(name) and _are_plain_dates(given := self.table.rows[name]):
            return given.to_physical().to_numpy(), np.zeros(self.size, np.int8)
        column, orders = self.column(name), sorted(set(self._day_first))
        read = [dates.read_date(text[:80], order, future_years) for order in orders for text in column.values.to_list()]
        if len(orders) > 1:  # each spelling has been read month first, and then day first
            codes = column.codes + len(column.values) * np.array(self._day_first, dtype=np.int32)[self.file_of_row]
            column = Column(codes, pl.concat([column.values] * 2))

        def complaint(row: int) -> str:
            text = column.text(row)
            if read_result(text) is not None:
                return f"{name} {quoted(text)} is a result, so the row is a cell short; look for a missing separator"
            return (
                f"{name} {quoted(text)} is not a date from {dates.FIRST_YEAR} "
                f"to {dates.LAST_YEAR}; write it as YYYY-MM-DD"
            )

        if None in read:
            self.complain(np.array([dated is None for dated in read])[column.codes], complaint)
        known = np.array([dated or Dated(dates.LONG_AGO) for dated in read], dtype=np.int32).reshape(-1, 2)
        precision = column.mapped(known[:, 1].astype(np.int8)) if known[:, 1].any() else np.zeros(self.size, np.int8)
        return column.mapped(known[:, 0].copy()), precision

    @cached_property
    def _day_first(self) -> list[bool]:
        """Settled once for each file: by the officer, or else by values that can be read only one way."""
        if self.reading.day_first or self.reading.month_first:
            return [self.reading.day_first] * len(self.files)
        orders = {name: found for name in self._date_columns if (found := _date_orders(self.column(name).values))}
        return [self._order_of(file, orders) for file in self.files]

    def _order_of(self, file: FileRows, orders: dict[str, dict[int, bool | None]]) -> bool:
        only: dict[bool, str] = {}
        doubtful: dict[str, list[int]] = {}
        rows = slice(file.rows.start, file.rows.stop)
        for name, by_code in orders.items():
            column = self.column(name)
            codes = by_code if len(self.files) == 1 else dict.fromkeys(column.codes[rows].tolist())
            for code in filter(by_code.__contains__, codes):
                if (order := by_code[code]) is None:
                    doubtful.setdefault(name, []).append(code)
                elif order not in only:
                    only[order] = column.values[code]
        if len(only) == 1:
            return True in only
        if only:
            file.findings.problem(
                f"dates are written both day first ({quoted(only[True])}) and month first ({quoted(only[False])}); "
                "say which is meant, and the wrong ones will be listed",
                file.locate([rows.start])[0]._replace(line=None),
                *_DATE_ORDERS,
                code="date-order",
            )
        elif doubtful:
            column = self.column(name := next(iter(doubtful)))
            row = rows.start + int(np.isin(column.codes[rows], doubtful[name]).argmax())
            file.findings.problem(
                f"{name} {quoted(column.text(row))} could be day first or month first, and no date in the file "
                "settles it",
                file.locate([row])[0],
                *_DATE_ORDERS,
                code="date-order",
            )
        return True


def _date_orders(values: pl.Series) -> dict[int, bool | None]:
    """For each date whose order matters, by code: whether its day must come first, or None if either may."""
    orders: dict[int, bool | None] = {}
    for code in values.str.contains(r"^\W*(?:[A-Za-z]+\W+)?\d{1,2}\D").arg_true():
        as_day, as_month = (dates.read_date(values[code][:80], day_first) for day_first in (True, False))
        if as_day != as_month:
            orders[code] = None if as_day and as_month else as_month is None
    return orders

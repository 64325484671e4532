"""Dates of games that can be read only with the whole column, or with another column, in view."""

import re
from datetime import date

import polars as pl

from ratingbook.formats import questions
from ratingbook.formats.file_options import FileOptions
from ratingbook.model.dates import NO_DAY, date_of, day_number, lacks_its_year, read_date, today
from ratingbook.model.dictionaries import text_type
from ratingbook.model.problems import Blank, Choice, Problem
from ratingbook.model.report import Table
from ratingbook.model.wording import quoted

# Seconds or milliseconds since 1970, from 2001 to 2033. Later ones could not be told from 2025031719.
_UNIX = r"^1\d{9}(?:\d{3})?(?:\.\d+)?$|^1\.\d+[Ee]\+?(?:0?9|12)$"
_SHORT_YEAR = r"^(\d\d)([-./])(\d\d?)[-./](\d\d)(\s.*)?$"
_SIX_DIGITS = r"^(\d\d)([0-3]\d)(\d\d)$"
_HALF_A_YEAR = 183  # days
_WITH_A_DAY = r"\d{1,4}[-./]\d\d?[-./]\d{2,4}"


def settle_dates(table: Table, options: FileOptions) -> None:
    columns = table.cells.columns
    if "other_date" in columns:
        _fill_blanks(table)
    for name in ("time", "date"):
        first = table.first_text(name) if name in columns else ""
        is_unix = re.match(_UNIX, first)
        if is_unix:
            _write(table, name, _from_unix(_text(table.rows[name])))
        if name == "time" and "date" not in columns and (is_unix or re.match(_WITH_A_DAY, first)):
            table.cells = table.rows.rename({"time": "date"})
            columns = table.cells.columns
        elif name == "date" and re.match(_SIX_DIGITS, first):
            _write(table, name, _text(table.rows[name]).str.replace(_SIX_DIGITS, "$1-$2-$3"))
            _place_short_years(table, options)
        elif name == "date" and re.match(_SHORT_YEAR, first):
            _place_short_years(table, options)
        elif name == "date" and lacks_its_year(first):
            _add_years(table, options)


def _text(column: pl.Series) -> pl.Series:
    return column.cast(pl.String).fill_null("").str.strip_chars()


def _write(table: Table, name: str, text: pl.Series) -> None:
    table.cells = table.rows.with_columns(text.cast(text_type()).alias(name))


def _fill_blanks(table: Table) -> None:
    """Where the end date is blank, take the other date, which may be the day on which play began."""
    end, other = _text(table.rows["date"]), _text(table.rows["other_date"])
    table.cells = table.rows.drop("other_date")
    if (filled := (end == "") & (other != "")).any():
        _write(table, "date", other.zip_with(filled, end))
        table.cells = table.rows.with_columns(may_be_start=filled)


def _from_unix(text: pl.Series) -> pl.Series:
    number = text.cast(pl.Float64, strict=False).set(~text.str.contains(_UNIX), None)
    milliseconds = number.zip_with(number > 1e11, number * 1000).cast(pl.Int64)
    return milliseconds.cast(pl.Datetime("ms")).dt.to_string("%Y-%m-%d %H:%M:%S").fill_null(text)


def _add_years(table: Table, options: FileOptions) -> None:
    """Ask for the year of the first date. Each later date takes the year that puts it nearest to the one above."""
    text = _text(table.rows["date"])
    rows = text.is_in([each for each in text.unique() if lacks_its_year(each)]).arg_true()
    texts, place = text.gather(rows), table.locate([rows[0]])[0]
    year = (options.answers.get(questions.YEAR) or "").strip()
    if not re.fullmatch(r"[12][0-9]{3}", year):
        choice = Choice("Give the year of this date", {"answers": {questions.YEAR: Blank("YEAR")}})
        table.problems.append(Problem(f"date {quoted(texts[0])} has no year", place, "no-year", (choice,)))
        _write(table, "date", text.scatter(rows, ""))
        return
    readings = [years for first in (True, False) if (years := _years(texts, int(year), first)) is not None]
    if len(readings) == 2 and not readings[0].equals(readings[1]):
        # The order of day and month is settled later, and only the right one can tell where a year ends.
        table.problems.append(Problem("the dates may run into another year; write each with its year", place))
    _write(table, "date", text.scatter(rows, texts + " " + (readings[0].cast(pl.String) if readings else year)))


def _years(texts: pl.Series, year: int, day_first: bool) -> pl.Series | None:
    distinct = texts.unique().to_list()
    if not (days := _days([f"{text} 2000" for text in distinct], day_first)):
        return None
    step = texts.replace_strict(distinct, days).diff().fill_null(0)
    return ((step < -_HALF_A_YEAR).cast(pl.Int32) - (step > _HALF_A_YEAR).cast(pl.Int32)).cum_sum() + year


def _place_short_years(table: Table, options: FileOptions) -> None:
    """The year of 25-03-17 is taken to come last, unless the dates make better sense if it comes first."""
    text = _text(table.rows["date"])
    year_first = text.str.replace(_SHORT_YEAR, "20$1-$3-$4$5")
    if options.answers.get(questions.SHORT_YEAR) != "first":
        days = text.filter(text.str.contains(_SHORT_YEAR)).str.slice(0, 8).str.strip_chars().unique().sort()
        if not _may_begin_with_years(days.to_list(), options.year_last):
            return
    row = int(text.str.contains(_SHORT_YEAR).arg_max() or 0)
    message = f"date {quoted(text[row])} could begin or end with its year"
    labels = {"first": "The year comes first", "last": "The year comes last"}
    place = table.locate([row])[0]
    if questions.answer(options, table.problems, questions.SHORT_YEAR, message, place, labels) != "last":
        _write(table, "date", year_first)


def _may_begin_with_years(texts: list[str], is_said_last: bool) -> bool:
    firsts = _days([f"20{text}" for text in texts], True)
    if not firsts or date_of(max(firsts)).year > date_of(today()).year + 1:
        return False
    readings = [days for day_first in (True, False) if (days := _days(texts, day_first))]
    if not readings:
        return not is_said_last
    lasts = min(readings, key=_span)
    is_last_century = min(lasts) < day_number(date(2000, 1, 1))
    if is_said_last and not is_last_century:
        return False
    if len(texts) > 1:
        return _span(firsts) < _span(lasts)
    return min(lasts) < firsts[0] <= today() and (is_last_century or "-" in texts[0])


def _days(texts: list[str], day_first: bool) -> list[int]:
    """Return every text's day, or none if one of them is no date."""
    days = [dated.day for text in texts if (dated := read_date(text, day_first)) and dated.day != NO_DAY]
    return days if len(days) == len(texts) else []


def _span(days: list[int]) -> int:
    return max(days) - min(days)

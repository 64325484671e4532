"""Reading the cells of all reports into one table of rows, with players and events still as they were reported."""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.intake import stray_rows
from ratingbook.intake.batches import Batch, batches
from ratingbook.intake.cells import Cells, Column, FileRows
from ratingbook.intake.headings import dated_by_event, read_headings
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.reported_names import ReportedNames
from ratingbook.model import dates, names, time_controls
from ratingbook.model.arrays import Flags, Ints, group, stable_order
from ratingbook.model.dates import LONG_AGO, NO_DAY, today
from ratingbook.model.grades import read_grades
from ratingbook.model.names import tidied
from ratingbook.model.problems import Advice, Blank, Choice, Findings, Locate, Misused, Place, Refused, unplaced
from ratingbook.model.record import NOBODY
from ratingbook.model.report import Report, Table
from ratingbook.model.results import (
    AS_FORFEIT,
    HALF_POINT_BYE,
    NO_RESULT,
    Result,
    gives_half_a_point,
    means_unplayed,
    read_result,
)
from ratingbook.model.rounds import MOST_ROUNDS, read_round
from ratingbook.model.titles import title_keys
from ratingbook.model.wording import count, quoted

MOST_SPELLINGS = 30_000  # of time controls, and of terminations
GIVE_A_DATE = Choice("Give one date to all such games", {"date": Blank("DATE")})
_PAST_LIMITS = f"is past the limit of 200 characters, or of {MOST_SPELLINGS:,} different ones"
_DATE_COLUMNS = ("date", "event_start", "event_end", "list_month")
_PLAYED = Result.WHITE_WINS.value
_USUAL = {"time": np.int32(0), "site_id": np.int32(0), "moves": np.int32(0), "coloured": True, "rated_stated": False}
Columns = dict[str, NDArray[Any]]


@dataclass
class Rows:
    """The rows of every report, one report after another."""

    games: pl.DataFrame
    """The GAME_COLUMNS. A player is a code of `names`, and a heading is a row of `headings`."""
    names: pl.DataFrame
    """Each name as reported: code, name, key, literal, id, birth_year, grade, and the first `row` that has it."""
    headings: pl.DataFrame
    """The HEADING_COLUMNS, with the `title` and the `report`."""
    ends: Ints
    """By report: the row after its last."""
    locate: Locate
    kept: list[Ints | None]
    """By report: the positions of its rows that are games, unless all are."""
    _checksums: dict[int, Callable[[], Columns]]

    def span(self, report: int) -> range:
        return range(self.ends[report - 1] if report else 0, self.ends[report])

    def report_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self.ends, rows, side="right")

    def add_checksums(self, reports: Iterable[int]) -> None:
        """Fill in `site_id` and `moves`, which are slow to read and needed only where games are compared."""
        columns: Columns = {}
        for report in set(reports) & set(self._checksums):
            for name, values in self._checksums.pop(report)().items():
                if name not in columns:
                    columns[name] = self.games[name].to_numpy().copy()
                columns[name][self.span(report).start : self.span(report).stop] = values
        if columns:
            self.games = self.games.with_columns(**columns)


def read_rows(proposal: Proposal, reports: Sequence[Report]) -> Rows:
    """Read the reports' cells. Large reports are emptied, so that they are never in memory twice."""
    waiting = batches(reports)
    reader = _Reader(ReportedNames([batch.rows for batch in waiting], proposal.reading.exact_names), proposal, reports)
    room, order = sum(len(batch.rows) for batch in waiting), [at for batch in waiting for at in batch.reports]
    columns: Columns = {}
    start, is_alone = 0, len(waiting) == 1
    while waiting:
        part = reader.read(waiting.pop(0))
        stop = start + len(part["white"])
        if is_alone:
            columns = part
        for name, column in () if is_alone else part.items():
            if name not in columns:
                columns[name] = np.ones(room, np.bool_) if name == "coloured" else np.zeros(room, column.dtype)
            if name == "coloured" or column.any():  # zeros that are never written take no memory
                columns[name][start:stop] = column
        start = stop
    for findings in reader.findings:
        proposal.findings.problems += findings.problems
        proposal.findings.notes += findings.notes
    table = pl.DataFrame({name: column[:start] for name, column in columns.items()})
    headings, ends = pl.concat(reader.headings, rechunk=True), reader.sizes.cumsum()
    if order != sorted(order):
        table, headings = _in_order_of_reports(table, headings, np.repeat(order, reader.sizes[order]))
    table = table.with_columns(
        **{
            name: usual if isinstance(usual, bool) else np.zeros(start, np.int32)
            for name, usual in _USUAL.items()
            if name not in columns
        }
    )
    if proposal.reading.event:
        given = pl.lit(tidied(pl.Series([names.one_line(proposal.reading.event)]))[0])
        headings = headings.with_columns(name=pl.when(pl.col("name") == "").then(given).otherwise("name"))
    return Rows(
        _with_word_ids(proposal, _dated(proposal, table), reader),
        reader.names.in_use(table["white"].to_numpy(), table["black"].to_numpy()),
        headings.with_columns(title_keys(headings)),
        ends,
        _locator([report.locate for report in reports], reader.kept, ends),
        reader.kept,
        reader.checksums,
    )


def _in_order_of_reports(
    games: pl.DataFrame, headings: pl.DataFrame, report: Ints
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Sort the rows and headings that were read batch by batch. `report` is each row's."""
    order = stable_order(headings["report"].to_numpy())
    heading = np.argsort(order).astype(np.int32)[games["heading"].to_numpy()]
    return games.with_columns(heading=heading)[stable_order(report)], headings[order]


def _checksums(
    moves: Callable[[], Ints] | None, site_ids: Callable[[], Ints] | None, rows: range, kept: Ints | None
) -> Columns:
    """`moves` are one report's, and `site_ids` those of its whole batch, in which it has these `rows`."""
    found = {"moves": moves()} if moves else {}
    if site_ids:
        found["site_id"] = site_ids()[rows.start : rows.stop]
    return found if kept is None else {name: column[kept] for name, column in found.items()}


def _site_ids(column: Column) -> Ints:
    sums = [zlib.crc32(text.encode()) >> 1 for text in column.values.str.strip_chars()]
    return column.mapped(np.array(sums, dtype=np.int32))


def _shifted(locate: Locate, start: int, rows: Sequence[int]) -> list[Place]:
    return locate([row - start for row in rows])


def _with_word_ids(proposal: Proposal, games: pl.DataFrame, reader: "_Reader") -> pl.DataFrame:
    """Return the games with the record's ids for their time controls and terminations."""
    for column, words in (("control", reader.controls), ("termination", reader.terminations)):
        if len(words) == 1:
            continue
        ids = np.r_[0, proposal.draft.numbered(f"{column}s", pl.DataFrame({"text": list(words)[1:]}))]
        if ids.max() > (most := np.iinfo(np.int16).max):
            noun = "time controls" if column == "control" else "terminations"
            raise Refused(f"a book holds at most {most:,} different {noun}; make them alike, or leave that column out")
        if not np.array_equal(ids, np.arange(len(ids))):
            games = games.with_columns(**{column: ids.astype(np.int16)[games[column].to_numpy()]})
    return games


def _locator(locators: list[Locate], kept: list[Ints | None], ends: Ints) -> Locate:
    def locate(rows: Sequence[int]) -> list[Place]:
        wanted = np.asarray(rows, dtype=np.int64)
        report_of = np.searchsorted(ends, wanted, side="right")
        places: dict[int, Place] = {}
        for report in set(report_of.tolist()):
            here = wanted[report_of == report]
            within, rows_kept = here - (ends[report - 1] if report else 0), kept[report]
            found = locators[report]((within if rows_kept is None else rows_kept[within]).tolist())
            places.update(zip(here.tolist(), found, strict=True))
        return [places[row] for row in wanted.tolist()]

    return locate


def _dated(proposal: Proposal, games: pl.DataFrame) -> pl.DataFrame:
    """Give the officer's date to the played games that have none."""
    given = proposal.reading.date
    fill = None if given is None else dates.option_day(given, "date")
    undated = games["day"] == NO_DAY
    lacking = undated & (games["result"] <= _PLAYED) if undated.any() else undated
    if not lacking.any():
        return games
    if fill is None and proposal.purpose == Purpose.RATE and undated.all():
        fill = dates.today()
        note = f"No game has a date, so all are taken as played today, {dates.written(fill)}."
        proposal.findings.notes.append(Advice(note, GIVE_A_DATE))
    return (
        games if fill is None else games.with_columns(day=pl.when(lacking).then(fill).otherwise("day").cast(pl.Int32))
    )


class _Reader:
    """Reads one batch after another into shared lists of names, headings, time controls and terminations."""

    def __init__(self, names: ReportedNames, proposal: Proposal, reports: Sequence[Report]) -> None:
        self.reading, self.rulebook, self._reports = proposal.reading, proposal.rulebook, reports
        self.names, self._fields = names, proposal.people().fields
        self.headings: list[pl.DataFrame] = []
        self._headings_read = 0
        self.controls: dict[str, int] = {"": 0}
        self.terminations: dict[str, int] = {"": 0}
        self._birth_year = cache(_birth_year)
        # The rest are by report.
        self.findings = [Findings() for _ in reports]
        self.sizes = np.zeros(len(reports), dtype=np.int64)
        self.kept: list[Ints | None] = [None] * len(reports)  # the rows that are games, unless all are
        self.checksums: dict[int, Callable[[], Columns]] = {}

    def read(self, batch: Batch) -> Columns:
        """Return the columns of the batch's games."""
        first, cells = self._reports[batch.reports[0]], self._cells(batch)
        columns = self._columns(cells, batch.reports, first.clock_in_seconds)
        self.sizes[batch.reports] = batch.sizes
        if cells.ignored.any():
            kept = np.flatnonzero(~cells.ignored)
            columns = {name: column[kept] for name, column in columns.items()}
            for at, file in zip(batch.reports, cells.files, strict=True):
                self.kept[at] = own = np.flatnonzero(~cells.ignored[file.rows.start : file.rows.stop])
                self.sizes[at] = len(own)
        site_ids = cache(partial(_site_ids, cells.column("game_id"))) if cells.has("game_id") else None
        for at, file in zip(batch.reports, cells.files, strict=True):
            if (moves := self._reports[at].moves) or site_ids:
                self.checksums[at] = partial(_checksums, moves, site_ids, file.rows, self.kept[at])
        return columns

    def _cells(self, batch: Batch) -> Cells:
        files, start = [], 0
        for at, size in zip(batch.reports, batch.sizes, strict=True):
            report, findings = self._reports[at], self.findings[at]
            findings.problems += report.problems
            findings.notes += report.notes
            locate = partial(_shifted, report.locate, start)
            files.append(FileRows(report.source, range(start, start + size), locate, findings))
            start += size
        return Cells(Table("", batch.rows, unplaced), self.reading, files[0].findings, _DATE_COLUMNS, files)

    def _columns(self, cells: Cells, reports: list[int], clock_in_seconds: bool) -> Columns:
        white, black = (cells.table.rows[side].to_physical().to_numpy().view(np.int32) for side in ("white", "black"))
        self._ignore_other_rows(cells, white, black)
        result = cells.read("result", read_result, np.int8, NO_RESULT, Result.PENDING)
        termination = cells.read("termination", lambda text: _numbered(self.terminations, text), np.int16, _PAST_LIMITS)
        if cells.has("termination"):
            unplayed = np.array([means_unplayed(cause) for cause in self.terminations])[termination]
            result = np.where(unplayed, np.array(AS_FORFEIT, dtype=np.int8)[result], result)
        if self.names.nobody.any():
            white, black, result = self._byes(cells, white, black, result)
            termination = self._half_point_byes(cells, (white == NOBODY) != (black == NOBODY), termination)
        headings, heading = read_headings(cells, white, black)
        day, precision = dated_by_event(cells, headings, heading, result <= _PLAYED)
        heading += self._headings_read
        report = np.array(reports, dtype=np.int32)[headings["file"].to_numpy()]
        self.headings.append(headings.drop("file").with_columns(report=report))
        self._headings_read += len(headings)
        rated = cells.flag("rated", True)
        counts = (result <= _PLAYED) & rated
        if self.rulebook.needs_end_dates and not self.reading.date_is_end:
            self._ask_about_start_dates(cells, counts & (day != NO_DAY))
        return {
            "white": self.names.with_ids(white, *self._ids_and_details(cells, "white", day)),
            "black": self.names.with_ids(black, *self._ids_and_details(cells, "black", day)),
            "result": result,
            "day": day,
            "precision": precision,
            "time": cells.times(),
            "round": cells.read("round", read_round, np.int32, f"is past the limit of {MOST_ROUNDS:,}"),
            "heading": heading,
            "control": self._controls(cells, clock_in_seconds, counts),
            "termination": termination,
            "rated": rated,
            **({"rated_stated": cells.is_given("rated")} if cells.has("rated") else {}),
            **({"coloured": cells.flag("coloured", True)} if cells.has("coloured") else {}),
        }

    def _ignore_other_rows(self, cells: Cells, white: Ints, black: Ints) -> None:
        """Empty rows, sub-headings, totals, and the header again."""
        result = cells.column("result")
        spelt = tidied(result.values).str.to_lowercase()
        repeated = spelt.is_in(["result", "results", "score", "outcome"]).to_numpy()
        if repeated.any():
            cells.ignored |= repeated[result.codes] & self.names.letters.str.contains("white").to_numpy()[white]
        if self.names.too_long.any():
            cells.complain(
                self.names.too_long[white] | self.names.too_long[black],
                f"a name is longer than {names.LONGEST_NAME} bytes",
            )
        if not self.names.blank.any():
            return
        no_game = spelt.is_in(["", "-"]).to_numpy()[result.codes] & (self.names.blank[white] | self.names.blank[black])
        stray_rows.pass_over(cells, self.names, white, black, no_game)

    def _byes(self, cells: Cells, white: Ints, black: Ints, result: Ints) -> tuple[Ints, Ints, Ints]:
        no_white, no_black = self.names.nobody[white], self.names.nobody[black]
        blank = self.names.blank[white] | self.names.blank[black]
        cells.complain(
            blank & (result <= _PLAYED), "the game has a result but a player is missing; add the name, or BYE for a bye"
        )
        cells.ignored |= no_white & no_black
        result = np.where(no_white | no_black, np.array(AS_FORFEIT, dtype=np.int8)[result], result)
        return np.where(no_white, NOBODY, white), np.where(no_black, NOBODY, black), result

    def _half_point_byes(self, cells: Cells, is_bye: Flags, termination: Ints) -> Ints:
        results = cells.column("result")
        is_half = is_bye & results.mapped(np.array([gives_half_a_point(text[:200]) for text in results.values]))
        if not is_half.any():
            return termination
        return np.where(is_half, np.int16(_numbered(self.terminations, HALF_POINT_BYE) or 0), termination)

    def _ask_about_start_dates(self, cells: Cells, counts: Flags) -> None:
        for file, doubtful in cells.by_file(np.flatnonzero(counts & cells.flag("may_be_start", False))):
            file.findings.problem(
                f"no end date here ({count(len(doubtful), 'game')} in all). These rules go by the day a game "
                "ended, and correspondence files put the start in Date",
                file.locate([int(doubtful[0])])[0],
                Choice("Date is the day on which each game ended", {"date_is_end": True}),
                code="start-or-end-date",
            )

    def _controls(self, cells: Cells, in_seconds: bool, counts: Flags) -> Ints:
        if self.reading.time_control is not None:
            code = _numbered(self.controls, given_control(self.reading.time_control))
            return np.full(cells.size, code, dtype=np.int16)
        unread: set[int | None] = set()

        def reader(text: str) -> int | None:
            if time_controls.is_blank(text):
                return 0
            control = time_controls.read_time_control(text, in_seconds)
            code = _numbered(self.controls, str(control or text))
            if control is None:
                unread.add(code)
            return code

        codes = cells.read("time_control", reader, np.int16, _PAST_LIMITS)
        if unread and len(self.rulebook.lists) > 1:
            cells.complain(
                counts & np.isin(codes, [code for code in unread if code]),
                lambda row: (
                    f"time control {quoted(cells.column('time_control').text(row))} cannot be read, and it "
                    "decides the list; write it like G/90;d5 or 90+30 (minutes)"
                ),
                Choice("Give every game one time control", {"time_control": Blank("TEXT")}),
                code="bad-time-control",
            )
        return codes

    def _ids_and_details(self, cells: Cells, side: str, day: Ints) -> tuple[Ints, pl.Series]:
        """Return one side's ids as codes and texts, each followed by the details that are printed."""
        codes, ids = cells.ids(f"{side}_")
        has_clubs = self._fields.for_schools and cells.has(f"{side}_club")
        if not (cells.has(f"{side}_born") or cells.has(f"{side}_grade") or has_clubs):
            return codes, ids
        born, grade, club = (cells.column(f"{side}_{name}") for name in ("born", "grade", "club"))
        years, grades = pl.Series(list(map(self._birth_year, born.values)), dtype=pl.Int32), read_grades(grade.values)
        if not (years.count() or grades.count() or has_clubs):
            return codes, ids
        together, first = group(codes, born.codes, grade.codes)
        at_school = []
        if self._fields.for_schools:
            given = self.reading.date
            began = np.full(cells.size, today() if given is None else dates.option_day(given, "date"), dtype=np.int32)
            if year := self._fields.school_year:
                began = year.first_days(year.of(np.where((day > LONG_AGO) & (day < NO_DAY), day, began)))
            together, first = group(together, began, club.codes)
            at_school = [pl.Series(began[first]), tidied(club.values).gather(club.codes[first])]
        parts = [
            ids.gather(codes[first]),
            years.gather(born.codes[first]),
            grades.gather(grade.codes[first]),
            *at_school,
        ]
        texts = pl.concat_str([each.cast(pl.String).fill_null("") for each in parts], separator="\t")
        return together, pl.select(texts.str.strip_chars_end("\t")).to_series()


def given_control(text: str) -> str:
    """Return the usual spelling of a time control that the officer gives for every game."""
    if (control := time_controls.read_time_control(text)) is None:
        advice = Choice("Write it like G/90;d5 or 90+30", {"time_control": Blank("TEXT")})
        raise Misused(f"the time control {quoted(text)} cannot be read", advice)
    return str(control)


def _birth_year(text: str) -> int | None:
    born = dates.read_date(text, True, 0)
    return dates.date_of(born.day).year if born and born.day != NO_DAY else None


def _numbered(known: dict[str, int], text: str) -> int | None:
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return known.setdefault(text, len(known)) if len(known) < MOST_SPELLINGS else known.get(text)

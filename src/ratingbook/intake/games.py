"""From reports to one table of games, with players still as they were reported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.intake.cells import Cells, tidied
from ratingbook.intake.headings import read_headings
from ratingbook.intake.options import Reading
from ratingbook.intake.reported_names import ReportedNames
from ratingbook.model import dates, names, time_controls
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.problems import Findings, Locate, Misused, Place
from ratingbook.model.record import NOBODY
from ratingbook.model.report import Report
from ratingbook.model.results import AS_FORFEIT, Result, means_unplayed, read_result
from ratingbook.model.rounds import MOST_ROUNDS, read_round
from ratingbook.model.wording import count, quoted, some

MOST_SPELLINGS = 30_000  # of time controls, and of terminations
_PAST_LIMITS = f"is past the limit of 200 characters, or of {MOST_SPELLINGS:,} different ones"
_LARGE = 100_000  # rows
_PLAYED = Result.WHITE_WINS.value


class Needs(NamedTuple):
    """What the rulebook asks of the results."""

    dates: bool = True
    end_dates: bool = False  # a date that may be the start of play will not do
    time_controls: bool = False


@dataclass
class Results:
    games: pl.DataFrame
    """As Record.games, but with codes of `reported` for players, and a `heading` in place of the event."""
    reported: pl.DataFrame
    """Each name with its ids: code, name, id, key, literal, and the first `row` of `games` that has it."""
    headings: pl.DataFrame
    """What rows say of their event: name, section, start, end, match, validated, half_k, online, list_month, whole."""
    controls: list[str]
    terminations: list[str]
    report_ends: Ints
    locate: Locate


def read_games(
    reports: Sequence[Report], reading: Reading, needs: Needs, findings: Findings, today_if_undated: bool = False
) -> Results:
    """A large report's rows are let go once they are read, so that a long archive is never in memory twice."""
    reader = _Reader(ReportedNames(reports), reading, needs, findings)
    room, kept = sum(len(report.rows) for report in reports), []
    columns: dict[str, NDArray[Any]] = {}
    ends = np.zeros(len(reports), dtype=np.int64)
    for at, report in enumerate(reports):
        cells = Cells(report, reading, findings, ("date", "event_start", "event_end", "list_month"))
        part = reader.read(report, cells)
        kept.append(np.flatnonzero(~cells.ignored) if cells.ignored.any() else None)
        if kept[-1] is not None:
            part = {name: column[kept[-1]] for name, column in part.items()}
        start = ends[at]
        ends[at:] = start + len(part["white"])
        if len(reports) == 1:
            columns = part
        else:
            for name, column in part.items():
                columns.setdefault(name, np.empty(room, column.dtype))[start : ends[at]] = column
        if len(report.rows) > _LARGE:
            report.rows = report.rows.clear()
    table = pl.DataFrame({name: column[: ends[-1]] for name, column in columns.items()})
    locate = _locator([report.locate for report in reports], kept, ends)
    games = _dated(table, reading, needs, findings, locate, today_if_undated)
    ahead = (games["day"] > dates.day_number(date.today()) + 1) & (games["precision"] == Precision.DAY.value)
    if ahead.any() and len(rows := (ahead & (games["result"] <= _PLAYED)).arg_true()):
        findings.notes.append(
            f"{locate([rows[0]])[0]}: {count(len(rows), 'result')} dated in the future; check the year."
        )
    reported = reader.names.in_use(games["white"].to_numpy(), games["black"].to_numpy())
    return Results(
        games, reported, pl.concat(reader.headings), list(reader.controls), list(reader.terminations), ends, locate
    )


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


def _dated(
    games: pl.DataFrame, reading: Reading, needs: Needs, findings: Findings, locate: Locate, today_if_undated: bool
) -> pl.DataFrame:
    fill = None if reading.date is None else dates.option_day(reading.date, "date")
    undated = games["day"] == NO_DAY
    lacking = undated & (games["result"] <= _PLAYED) if undated.any() else undated
    if not lacking.any():
        return games
    if fill is None and today_if_undated and undated.all():
        fill = dates.day_number(date.today())
        findings.notes.append(
            f"No game has a date, so all are taken as played today, {dates.written(fill)}; --date sets another day."
        )
    if fill is not None:
        return games.with_columns(day=pl.when(lacking).then(fill).otherwise("day").cast(pl.Int32))
    if needs.dates:
        message = "the game has a result but no date; add it, or give --date for all such games"
        findings.at_rows((lacking & games["rated"]).arg_true(), locate, lambda _: message)
    return games


class _Reader:
    """Reads one report after another into shared lists of names, headings, time controls and terminations."""

    def __init__(self, names: ReportedNames, reading: Reading, needs: Needs, findings: Findings) -> None:
        self.reading, self.needs, self.findings = reading, needs, findings
        self.names = names
        self.headings: list[pl.DataFrame] = []
        self.controls: dict[str, int] = {"": 0}
        self.terminations: dict[str, int] = {"": 0}

    def read(self, report: Report, cells: Cells) -> dict[str, NDArray[Any]]:
        white, black = (report.rows[side].to_physical().to_numpy().view(np.int32) for side in ("white", "black"))
        self._ignore_other_rows(cells, white, black)
        advice = "is not a result; write 1-0, 0-1 or 1/2-1/2, +/-, -/+ or -/- for a forfeit, or * if pending"
        result = cells.read("result", read_result, np.int8, advice, Result.PENDING)
        termination = cells.read("termination", lambda text: _numbered(self.terminations, text), np.int16, _PAST_LIMITS)
        if cells.has("termination"):
            unplayed = np.array([means_unplayed(cause) for cause in self.terminations])[termination]
            result = np.where(unplayed, np.array(AS_FORFEIT, dtype=np.int8)[result], result)
        day, precision = cells.days("date")
        if self.names.nobody.any():
            white, black, result = self._byes(cells, white, black, result)
        rated = cells.flag("rated", True)
        counts = (result <= _PLAYED) & rated
        if self.needs.end_dates and not self.reading.date_is_end:
            self._ask_about_start_dates(cells, counts & (day != NO_DAY))
        headings, heading, day, precision = read_headings(cells, day, precision)
        if before := sum(map(len, self.headings)):
            heading += before
        self.headings.append(headings)
        return {
            "white": self.names.with_ids(white, *cells.ids("white_")),
            "black": self.names.with_ids(black, *cells.ids("black_")),
            "result": result,
            "day": day,
            "precision": precision,
            "round": cells.read("round", read_round, np.int32, f"is past the limit of {MOST_ROUNDS:,}"),
            "heading": heading,
            "control": self._controls(cells, report.clock_in_seconds, counts),
            "termination": termination,
            "rated": rated,
        }

    def _ignore_other_rows(self, cells: Cells, white: Ints, black: Ints) -> None:
        """Empty rows, sub-headings, totals, and the header again."""
        result = cells.column("result")
        spelt = tidied(result.values).str.to_lowercase()
        repeated = spelt.is_in(["result", "results", "score", "outcome"]).to_numpy()
        if repeated.any():
            cells.ignored |= repeated[result.codes] & self.names.keys["key"].str.contains("white").to_numpy()[white]
        if self.names.too_long.any():
            cells.complain(
                self.names.too_long[white] | self.names.too_long[black],
                f"a name is longer than {names.LONGEST_NAME} bytes",
            )
        if not self.names.blank.any():
            return
        no_game = spelt.is_in(["", "-"]).to_numpy()[result.codes] & (self.names.blank[white] | self.names.blank[black])
        rows = np.flatnonzero(no_game)
        text = (
            cells.table.rows[rows]
            .select(pl.concat_str(pl.all().cast(pl.String), separator=" ", ignore_nulls=True))
            .to_series()
        )
        # A result in another column means that a game's cells have slipped.
        slipped = text.str.contains(r"(?:^|[\s,;|])(?:1-0|0-1|1/2-1/2|½-½|0\.5-0\.5)(?:$|[\s,;|])").to_numpy()
        shown = dict(zip(rows[slipped].tolist(), text.filter(slipped), strict=True))
        self.findings.at_rows(
            shown,
            cells.table.locate,
            lambda row: (
                f"a player is missing and the result is in the wrong column, "
                f"in {quoted(' '.join(shown[row].split()))}; "
                "look for a missing separator"
            ),
        )
        with_text = rows[~slipped & text.str.contains(r"\w").to_numpy()]
        if len(with_text):
            places = cells.table.locate(with_text[:6].tolist())
            lines = some([*(place.line for place in places), *with_text[6:]])
            self.findings.notes.append(
                f"{cells.table.source}: {count(len(with_text), 'row')} with "
                f"no game passed over ({places[0].unit} {lines})."
            )
        cells.ignored |= no_game

    def _byes(self, cells: Cells, white: Ints, black: Ints, result: Ints) -> tuple[Ints, Ints, Ints]:
        no_white, no_black = self.names.nobody[white], self.names.nobody[black]
        blank = self.names.blank[white] | self.names.blank[black]
        cells.complain(
            blank & (result <= _PLAYED), "the game has a result but a player is missing; add the name, or BYE for a bye"
        )
        cells.ignored |= no_white & no_black
        result = np.where(no_white | no_black, np.array(AS_FORFEIT, dtype=np.int8)[result], result)
        return np.where(no_white, NOBODY, white), np.where(no_black, NOBODY, black), result

    def _ask_about_start_dates(self, cells: Cells, counts: Flags) -> None:
        doubtful = counts & cells.flag("may_be_start", False)
        if doubtful.any():
            self.findings.problem(
                f"no EndDate tag here ({count(int(doubtful.sum()), 'game')} in all). These rules go by the day a game "
                "ended, and correspondence files put the start in Date; give --date-is-end if Date is the end",
                cells.table.locate([int(doubtful.argmax())])[0],
            )

    def _controls(self, cells: Cells, in_seconds: bool, counts: Flags) -> Ints:
        if self.reading.time_control is not None:
            control = time_controls.read_time_control(self.reading.time_control)
            if control is None:
                raise Misused(
                    f"--time-control {quoted(self.reading.time_control)} cannot be read; write it like G/90;d5 or 90+30"
                )
            return np.full(cells.size, _numbered(self.controls, str(control)), dtype=np.int16)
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
        if unread and self.needs.time_controls:
            cells.complain(
                counts & np.isin(codes, [code for code in unread if code]),
                lambda row: (
                    f"time control {quoted(cells.column('time_control').text(row))} cannot be read, and it "
                    "decides the list; write it like G/90;d5 or 90+30 (minutes), or give --time-control"
                ),
            )
        return codes


def _numbered(known: dict[str, int], text: str) -> int | None:
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return known.setdefault(text, len(known)) if len(known) < MOST_SPELLINGS else known.get(text)

"""Joins the steps of reading: reports, roster and adjustments in, one record out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from ratingbook import formats
from ratingbook.formats import Input, bundles, layouts
from ratingbook.intake import editions, identity, resemblance
from ratingbook.intake.cut_names import completions, question_longer_names, with_full_names
from ratingbook.intake.games import Needs, Results, read_games
from ratingbook.intake.options import Reading
from ratingbook.intake.register import Register
from ratingbook.intake.roster import read_roster
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import NO_DAY
from ratingbook.model.problems import Findings, Locate, Misused, Place, Refused
from ratingbook.model.record import GAMES, IS_PLAYED, NOBODY, STARTS, Record
from ratingbook.model.report import Report
from ratingbook.model.wording import count, quoted
from ratingbook.rulebooks.rulebook import Rulebook

T = TypeVar("T")


class Assembled(NamedTuple):
    record: Record
    notes: list[str]
    first_new: int  # players from this number on were not in the roster


def load(inputs: Sequence[Input], reader: Callable[[Input], list[T]], findings: Findings) -> list[T]:
    """Read every input; one that is refused does not hide the problems of the rest."""
    tables: list[T] = []
    for given in inputs:
        try:
            tables += reader(given)
        except Misused:
            raise
        except Refused as refusal:
            findings.problems += refusal.problems
    return tables


def load_reports(inputs: Sequence[Input], reading: Reading, findings: Findings) -> list[Report]:
    """The results in every input. DBF files that are given together make one report."""
    return load(bundles.grouped(inputs), lambda given: formats.read_reports(given, reading.partial), findings)


def cut_names_of(reports: Sequence[Report]) -> set[str]:
    return {name for report in reports for name in report.cut_names}


def needs_of(rulebook: Rulebook) -> Needs:
    return Needs(end_dates=rulebook.needs_end_dates, time_controls=len(rulebook.lists) > 1)


def assemble(
    games: Sequence[Input],
    rosters: Sequence[Input],
    adjustments: Sequence[Input],
    rulebook: Rulebook | None,
    reading: Reading,
) -> Assembled:
    """With no rulebook the games are only read, and need no dates."""
    findings = Findings()
    return assemble_reports(load_reports(games, reading, findings), rosters, adjustments, rulebook, reading, findings)


def assemble_reports(
    reports: list[Report],
    rosters: Sequence[Input],
    adjustments: Sequence[Input],
    rulebook: Rulebook | None,
    reading: Reading,
    findings: Findings,
) -> Assembled:
    """Empties `reports`, so that their memory is free for the record."""
    known, starts = Register.empty(), pl.DataFrame(schema=STARTS)
    if rulebook:
        layout = layouts.ROSTER.with_columns(rulebook.roster_columns)
        tables = load(rosters, lambda given: formats.read_tables(given, layout), findings)
        known, starts = read_roster(tables, known, rulebook, reading, findings)
    if not reports:
        findings.refuse_if_any()
        raise Misused("no results were given")
    printed, cut_names = [report.printed for report in reports], cut_names_of(reports)
    needs = needs_of(rulebook) if rulebook else Needs(dates=False)
    # A crosstable with no dates may have them from another file of the same event.
    dates_wait = needs.dates and len(reports) > 1 and any(printed)
    results = read_games(
        reports,
        reading,
        needs._replace(dates=needs.dates and not dates_wait),
        findings,
        today_if_undated=bool(rulebook),
    )
    if results.games.is_empty() and starts.is_empty() and not findings.problems:
        findings.problem("there are no games below the header", Place(reports[0].source))
    reports.clear()
    table, register = with_players(results, known, reading, findings, cut_names)
    locate, keep = results.locate, None
    if len(results.report_ends) > 1:
        from ratingbook.intake.repeats import counted_once
        from ratingbook.intake.same_event import dated_by_event

        table, keep = counted_once(results, table, reading.overlap, findings)
        if any(printed):
            table = dated_by_event(table, results.headings)
    if rulebook and any(printed):
        from ratingbook.intake.printed import printed_starts

        register, seeds = printed_starts(printed, results, table, register, starts, rulebook, reading, findings)
        starts = pl.concat([starts, seeds])
    if keep is not None and not keep.all():
        table, locate = table.filter(keep), through(np.flatnonzero(keep), locate)
    if dates_wait:
        _ask_for_dates(table, locate, findings)
    event, events = editions.cut_events(table, results.headings, reading.events)
    table = table.with_columns(event=event, time=np.zeros(len(table), np.int32)).select(GAMES.names())
    record = Record(
        register.players, register.aliases, starts, events, table, results.controls, results.terminations, locate
    )
    if rulebook and adjustments:
        from ratingbook.intake.adjustments import read_adjustments

        tables = load(adjustments, lambda given: formats.read_tables(given, layouts.ADJUSTMENTS), findings)
        record.adjustments = read_adjustments(tables, record, rulebook, reading, findings)
    findings.refuse_if_any()
    return Assembled(record, findings.notes, len(known.players))


def _ask_for_dates(games: pl.DataFrame, locate: Locate, findings: Findings) -> None:
    undated = games.with_row_index("row").filter(pl.col("day") == NO_DAY, IS_PLAYED, "rated")
    firsts = undated.group_by("heading", maintain_order=True).agg(pl.first("row"), pl.len())
    sizes = dict(firsts.select("row", "len").iter_rows())
    findings.at_rows(
        sizes,
        locate,
        lambda row: f"this event has no date for {count(sizes[row], 'played game')}; give --date for all such games",
    )


def with_players(
    results: Results, known: Register, reading: Reading, findings: Findings, cut_names: Collection[str] = ()
) -> tuple[pl.DataFrame, Register]:
    """The games with player numbers in place of reported names, and the register with the newcomers.

    `cut_names` are those that a crosstable may have cut off; each is joined to the one full name that begins so.
    """
    reported = results.reported
    locate = through(reported["row"].to_numpy(), results.locate)
    if cut_names:
        reading = replace(
            reading, same={**completions(cut_names, results, known, reading.same, findings), **reading.same}
        )
    player, register = identity.identify(reported, known, reading.same, locate, findings)
    if cut_names:
        register = with_full_names(register, len(known.players), cut_names)
    if not reading.accept_new:
        resemblance.question_newcomers(register, len(known.players), player, locate, findings)
        question_longer_names(register, len(known.players), player, locate, findings)
    codes = reported["code"].to_numpy()
    of_code = np.full(codes.max(initial=0) + 1, NOBODY, dtype=np.int32)
    of_code[codes] = player
    # As an index NOBODY is null, and finds null.
    white, black = results.games.select(
        pl.lit(pl.Series(of_code)).gather(pl.col(side).cast(pl.UInt32, strict=False)).fill_null(NOBODY).alias(side)
        for side in ("white", "black")
    )
    findings.at_rows(
        (white == black).arg_true(),
        results.locate,
        lambda row: (
            f"{quoted(register.players['name'][int(white[row])])} is on both "
            f"sides; mend the name, or give ids if two people share it"
        ),
    )
    return results.games.with_columns(white, black), register


def through(rows: Ints, locate: Locate) -> Locate:
    return lambda found: locate(rows[list(found)].tolist())

"""Which event each new game belongs to. docs/record.md states the rules.

A title that nothing else has, and whose rows cannot be two events, is one new event. Those are found for all rows
at once. The rest are taken a day at a time by `Placer`.
"""

from collections.abc import Collection

import numpy as np
import polars as pl

from ratingbook.intake.duplicates import PAUSE
from ratingbook.intake.event_rules import Placer, Placing
from ratingbook.intake.known_games import PERIODS
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.reported import revise
from ratingbook.model.arrays import Flags, Ints, group, look_up, run_starts, stable_order
from ratingbook.model.dates import NO_DAY, Precision, period_ends
from ratingbook.model.dictionaries import text_codes
from ratingbook.model.results import Result
from ratingbook.model.tables import HEADING_COLUMNS
from ratingbook.model.titles import other_titles


def place_games(proposal: Proposal, placing: Placing) -> tuple[Ints, dict[int, int]]:
    """Return the event of each row that is a new game, and the new event of each known game that moves.

    New events, and details that the reports add to known ones, are written to the proposal.
    """
    draft, headings, heading = proposal.draft, placing.headings, placing.heading
    day, stored = placing.games["day"].to_numpy(), len(draft.state["events"])
    runs = run_starts(heading, day)
    periods = _periods(proposal, headings, heading[runs], day[runs])
    is_plain = _has_title_to_itself(proposal, placing) & ~_may_be_several(proposal, placing, runs, periods)
    if "league" in headings.columns:
        is_plain &= ~headings["league"].to_numpy()
    plain = runs if is_plain.all() else runs[is_plain[heading[runs]]]
    event_of_run, first_run = group(heading[plain], periods if is_plain.all() else periods[is_plain[heading[runs]]])
    first_rows = plain[first_run]
    new = headings if np.array_equal(heading[first_rows], np.arange(len(headings))) else headings[heading[first_rows]]
    new = new.select(
        *HEADING_COLUMNS,
        "title",
        control=placing.games["control"].gather(first_rows),
        rule=pl.lit(proposal.reading.events, pl.String),
    )
    label = np.zeros(len(runs), dtype=np.int32)
    label[is_plain[heading[runs]]] = event_of_run + stored + 1
    event, moves = np.repeat(label, np.diff(runs, append=len(heading))), {}
    if len(rest := np.flatnonzero(look_up(~is_plain & placing.has_news, heading))) if not is_plain.all() else ():
        placer = Placer(proposal, placing, event, rest, first_id=stored + len(new) + 1)
        placer.place_all()
        started, started_at = placer.started()
        draft.put("events", placer.revised())
        # Events are numbered in the order of their first rows, whichever way they were found.
        order = stable_order(np.r_[first_rows, started_at]) if len(new) + len(started) else first_rows
        final = np.arange(stored + len(order) + 1, dtype=np.int32)
        final[stored + 1 + order] = np.arange(len(order)) + stored + 1
        new = pl.concat([new, started], how="diagonal_relaxed")[order]
        event, moves = look_up(final, event), {game: int(final[each.id]) for game, each in placer.moves.items()}
    add_events(proposal, new)
    return event, moves


def add_events(proposal: Proposal, events: pl.DataFrame) -> Ints:
    last = proposal.draft.state["events"]["public_id"].to_numpy().max(initial=0)
    return proposal.draft.add(
        "events", events.with_columns(public_id=pl.int_range(pl.len(), dtype=pl.Int32) + int(last) + 1)
    )


def _periods(proposal: Proposal, headings: pl.DataFrame, heading: Ints, day: Ints) -> Ints:
    """Return the last day of each day's period where events go by period, and 0 elsewhere."""
    rule = proposal.reading.events
    unnamed = (pl.col("name") == "") & ((pl.col("section") == "") | (rule != "named"))
    by_period = headings.select(
        ~pl.col("crosstable") & pl.col("end").is_null() & (unnamed | (rule in PERIODS))
    ).to_series()
    if not by_period.any():
        return np.zeros(len(day), dtype=np.int32)
    return np.where(by_period.to_numpy()[heading], period_ends(day, rule or "day"), 0).astype(np.int32)


def _has_title_to_itself(proposal: Proposal, placing: Placing) -> Flags:
    """Flag the headings whose title is no other heading's or event's, and whose rows are no known games.

    Crosstables may share a title among themselves, as each fixes an event of its own.
    """
    titles, stored = placing.headings["title"], proposal.draft.state["events"]
    codes = text_codes(titles)
    only_crosstables = np.bincount(codes, ~placing.headings["crosstable"].to_numpy()) == 0
    alone: Flags = ((np.bincount(codes) == 1) | only_crosstables)[codes]
    if len(stored):
        former = [title for each in stored["other_titles"].drop_nulls() for title in other_titles(each)]
        alone &= ~titles.is_in(pl.concat([stored["title"], pl.Series(former, dtype=pl.String)]).implode()).to_numpy()
    if "into" in placing.headings.columns:
        alone &= placing.headings["into"].is_null().to_numpy()
    if proposal.reading.answers:
        alone &= ~("event " + titles).is_in(list(proposal.reading.answers)).to_numpy()
    if placing.known is not None:
        in_this_import = placing.known[placing.known > placing.stored] - placing.stored - 1
        alone[placing.heading[placing.known > 0]] = alone[placing.heading[in_this_import]] = False
    return alone


def _may_be_several(proposal: Proposal, placing: Placing, runs: Ints, periods: Ints) -> Flags:
    """Flag the headings whose days are not plainly those of one event: rounds that rise with no long pause."""
    headings, several = placing.headings, np.zeros(len(placing.headings), dtype=np.bool_)
    if len(runs) == len(headings) or proposal.reading.events:
        return several
    is_free = (~headings["crosstable"] & headings["end"].is_null()).to_numpy()
    rounds, at = placing.games["round"].to_numpy(), np.flatnonzero(is_free[placing.heading[runs]] & (periods == 0))
    heading, day = placing.heading[runs[at]], placing.games["day"].to_numpy()[runs[at]]
    order = stable_order(heading, day) if len(at) else at
    days = run_starts(heading[order], day[order])
    if len(days) < 2:
        return several
    low = np.minimum.reduceat(np.minimum.reduceat(rounds, runs)[at[order]], days)
    high = np.maximum.reduceat(np.maximum.reduceat(rounds, runs)[at[order]], days)
    heading, gap = heading[order[days]], np.diff(day[order[days]])
    unnumbered = (high[1:] == 0) & (high[:-1] == 0)
    is_next = ((low[1:] > high[:-1]) & (high[:-1] > 0)) | (
        unnumbered & ((gap == 1) | (not proposal.rulebook.rates_by_event()))
    )
    several[heading[1:][(heading[1:] == heading[:-1]) & ~(is_next & (gap < PAUSE))]] = True
    return several


def follow_event_ends(proposal: Proposal, events: Collection[int]) -> None:
    """Give the games that have no day of their own the last day that these events now have."""
    state = proposal.draft.state
    games = state["games"].filter(
        pl.col("event").is_in(list(events)), ~pl.col("gone"), pl.col("precision") >= Precision.EVENT.value
    )
    end = state["events"]["end"].gather(games["event"] - 1)
    follows = (games["day"] != end).fill_null(False) & (
        (games["day"] != NO_DAY) | (games["result"] != Result.PENDING.value)
    )
    revise(proposal.draft, games.with_columns(day=end, precision=Precision.EVENT.value).filter(follows))

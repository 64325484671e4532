"""One run of a rulebook over a record."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine import loops, runners
from ratingbook.engine.needed_games import needed_spans
from ratingbook.engine.rating_table import rating_table
from ratingbook.engine.unrated_players import refuse_unrated
from ratingbook.model.arrays import Flags, Floats, Ints, in_order, look_up, stable_order
from ratingbook.model.dates import LONG_AGO, NO_DAY, day_number, written
from ratingbook.model.problems import Findings, Refused
from ratingbook.model.record import Record
from ratingbook.model.wording import count
from ratingbook.rulebooks.notes import ADJUSTED, CODE, FIRST_CODE, NOTE_WIDTH, SLOT, STEP, Trace, read_steps, write_note
from ratingbook.rulebooks.pool import Pool, Working
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.season import Games, Season


class Scope(NamedTuple):
    """Which ratings are wanted, and how they are to be worked out."""

    as_of: int | None = None
    without_matches: bool = False
    compiled: bool | None = None  # None leaves it to the size of the job


class Watch(NamedTuple):
    """Whose steps are noted, and whether their working is too."""

    players: Sequence[int] | Literal["all"] = ()
    working: bool = True
    visits: Mapping[int, Callable[[Pool], None]] = {}
    """Called at the close of each of these days, to look at the ratings on the way."""
    only: Sequence[int] | None = None
    """Nobody else's rating is wanted, so games that cannot reach these players may be left unrated and unchecked."""


class Replay:
    """Rates the record when it is made, and holds the outcome. Raises Refused if the rules cannot rate it.

    With no `as_of`, the ratings are dated by the last game due or the last adjustment or published list. Adjustments
    and lists dated after today are left out, unless `as_of` reaches them.
    """

    def __init__(self, record: Record, rulebook: Rulebook, scope: Scope = Scope(), watch: Watch = Watch()) -> None:  # noqa: B008
        self.record, self.rulebook, self.scope, self.watch = record, rulebook, scope, watch
        games, due, order = _scheduled(record, rulebook, scope)
        self.compiled = len(due) >= rulebook.compile_from if scope.compiled is None else scope.compiled
        today = max(day_number(date.today()), LONG_AGO if scope.as_of is None else scope.as_of)
        dated = [*(each.day for each in record.adjustments), *(each.day for each in record.published)]
        last_days = [*due[-1:].tolist(), *(day for day in dated if day <= today)]
        self.as_of = max(last_days, default=today) if scope.as_of is None else scope.as_of
        watched = np.zeros(max(len(record.players), 1), dtype=np.bool_)
        watched[slice(None) if isinstance(watch.players, str) else list(watch.players)] = True
        self.is_partial = watch.only is not None and self.compiled and rulebook.rates_events_apart
        """Only the ratings of `watch.only` are right, and no ranks."""
        room = _likely_notes(games, watched, watch.working) + len(record.adjustments)
        self._runner = runners.compiled if self.compiled else runners.interpreted
        each = partial(loops.each, self._runner)
        while True:
            notes, used = np.empty((room, NOTE_WIDTH)), np.zeros(1, dtype=np.int64)
            trace = Trace(bool(watched.any()), watch.working, watched, notes.reshape(-1), used)
            self.season = Season(record, games, due, order, self.as_of, today, trace, each, Findings())
            self._run()
            if used[0] <= room:
                break
            room = int(used[0])
        self.notes: Floats = notes[: used[0]]
        """A row for each note about the watched players, in the order in which they were made."""

    def _run(self) -> None:
        season = self.season
        self.pool = pool = self.rulebook.pool(season)
        pool.loop = loops.loop_for(pool, self._runner, self.compiled and runners.has_numba())
        self.opening: Floats = pool.held.rating[pool.roster_slots]
        """The rating with which each roster row began."""
        self.adjustment_words = season.adjustment_words
        dated: defaultdict[int, list[int]] = defaultdict(list)
        for number, adjustment in enumerate(self.record.adjustments):
            if adjustment.day <= season.today:
                dated[adjustment.day].append(number)
        if ahead := [each.day for each in self.record.adjustments if each.day > season.today]:
            season.findings.notes.append(
                f"Not applied yet: {count(len(ahead), 'adjustment')} dated {written(min(ahead))} or later."
            )
        pauses, done, spans = set(pool.pauses()), 0, self._spans()
        firsts, stops = np.ascontiguousarray(spans.T)
        days = sorted(day for day in {*dated, *pauses, *self.watch.visits, self.as_of} if day <= self.as_of)
        for day, stop in zip(
            days,
            np.searchsorted(season.due, np.array(days, dtype=season.due.dtype), side="right").tolist(),
            strict=True,
        ):
            if stop > done:
                for first, last in spans[stops.searchsorted(done, "right") : firsts.searchsorted(stop)].tolist():
                    pool.rate(max(first, done), min(last, stop))
                done = stop
            pool.day = day
            for number in dated.get(day, ()):
                self._adjust(number)
            if day in pauses:
                pool.pause(day)
            if day in self.watch.visits:
                self.watch.visits[day](pool)
        if np.isnan(pool.newcomer):
            refuse_unrated(pool)
        pool.finish()
        season.findings.refuse_if_any()

    def _spans(self) -> Ints:
        """Return the first and the stop of each run of games that is to be rated."""
        if not self.is_partial:
            return np.array([[0, len(self.season.due)]])
        needed = np.zeros_like(self.season.trace.watched)
        needed[list(self.watch.only or ())] = True
        needed[[each.player for each in self.record.adjustments]] = True  # the rules check these against their games
        return needed_spans(self.season.games, needed, self._runner)

    def _adjust(self, number: int) -> None:
        adjustment, held = self.record.adjustments[number], self.pool.held
        slot = self.pool.slot(adjustment.player, adjustment.list)
        before, private = held.rating[slot], self.pool.private_ratings
        was_private = private[slot]
        try:
            self.adjustment_words[number] = self.pool.adjust(adjustment)
        except Refused as refusal:
            self.season.findings.problems += [each._replace(place=adjustment.place) for each in refusal.problems]
        if self.season.trace.watched[adjustment.player]:
            values = before, held.rating[slot], held.games[slot], 0, was_private, private[slot]
            write_note(self.season.trace, ADJUSTED, slot, number, values)

    def last_working(self, slot: int) -> Working:
        """Return the working of a watched slot's last step from games, which is empty if there was none."""
        rows = self.notes[self.notes[:, SLOT] == slot]
        steps = np.flatnonzero(rows[:, CODE] == STEP)
        if not len(steps):
            return Working([])
        first = np.flatnonzero(rows[: steps[-1], CODE] < FIRST_CODE).max(initial=-1) + 1
        return self.pool.working(next(read_steps(rows[first : steps[-1] + 1])))

    @cached_property
    def table(self) -> pl.DataFrame:
        """The Ratings columns, and `number`, the player's number in the record."""
        return rating_table(self.pool, self.opening, self.pool.shown_slots())

    @cached_property
    def watched_table(self) -> pl.DataFrame:
        """The watched players' rows of `table`, which for a few players are far quicker to build than all of it."""
        if isinstance(self.watch.players, str):
            return self.table
        slots, watched = self.pool.shown_slots(), self.season.trace.watched
        return rating_table(self.pool, self.opening, slots[watched[slots % len(watched)]])


def without_future_adjustments(record: Record) -> Record:
    """Return the record as it counts today, for a replay to a later day that should agree with today's list."""
    today = day_number(date.today())
    return replace(record, adjustments=[each for each in record.adjustments if each.day <= today])


def _scheduled(record: Record, rulebook: Rulebook, scope: Scope) -> tuple[Games, Ints, Ints | None]:
    """The games that count, in rating order, with the day on which each is due and its row in the record."""
    games = Games.of(record)
    counts = record.played_and_rated() & (games.day != NO_DAY)
    if scope.without_matches:
        counts &= ~record.events["match"].to_numpy()[games.event]
    rows = None if counts.all() else np.flatnonzero(counts)
    if rows is not None:
        games = Games(*(column[rows] for column in games))
    due, keys, by_time = rulebook.order(games, record, scope.as_of)
    if by_time and (time := record.games["time"].to_numpy()).any():
        keys = [keys[0], time if rows is None else time[rows], *keys[1:]]
    if not in_order(*keys):
        order = stable_order(*keys)
        games, due = Games(*(column[order] for column in games)), due[order]
        rows = order if rows is None else rows[order]
    stop = len(due) if scope.as_of is None else int(np.searchsorted(due, due.dtype.type(scope.as_of), side="right"))
    games = Games(*(column[:stop] for column in games))
    return games, due[:stop], None if rows is None else rows[:stop]


def _likely_notes(games: Games, watched: Flags, working: bool) -> int:
    """Guess generously how many notes there will be. If the guess falls short, the replay runs again with more room."""
    if not watched.any():
        return 0
    sides = sum(int(np.count_nonzero(look_up(watched, side))) for side in (games.white, games.black))
    return sides * (6 if working else 2) + 100

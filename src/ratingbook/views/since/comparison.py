"""Splits the difference between a player's earlier rating and their present one into parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Index, Ints, look_up
from ratingbook.model.dates import LONG_AGO, day_number
from ratingbook.model.problems import Refused
from ratingbook.model.record import NOBODY, whole
from ratingbook.views.explanation import Step
from ratingbook.views.since.kinds import ADJUSTMENT, KNOCK_ON, NEW_GAMES, OWN_CORRECTION, RECALCULATION, SETTINGS
from ratingbook.views.since.outcome import ExactRating, Outcome, for_players, list_now, rated_game_ids
from ratingbook.views.since.revisions import Revisions, ids_in


class Cause(NamedTuple):
    kind: str
    changes: Callable[[], Iterable[int]] = tuple
    """Finds the ids of the changes behind it. That can be slow, and a public page never asks."""


class Part(NamedTuple):
    """A rating on the way from the earlier one to the present one, and what led to it from the part before."""

    list: str
    causes: Sequence[Cause]
    after: ExactRating


class _OwnEntry(NamedTuple):
    """One of a player's games or adjustments that the earlier rating did not include."""

    day: int  # on which it takes effect
    kind: str
    id: int


class ListComparison:
    """Compares the book `then`, whose replay gave `earlier`, with the book `now`, whose replay is given.

    It answers for any player whom the replay watched. `players` are their ids, with those of their duplicates.
    Without them the comparison is public: every replay is made at once and none for a single player, whose own
    corrections then share a part with other people's.
    """

    def __init__(
        self, then: Snapshot, earlier: Outcome, now: Snapshot, replay: Replay, players: Sequence[int] | None = None
    ) -> None:
        self._players, public = players, players is None
        self._now, self._replay, self._public, self._version_then = now, replay, public, then.version
        self._earlier, self.outcome = earlier, Outcome(now, replay, public)
        self._revisions = revisions = Revisions(then, earlier, now)
        if then is not now:
            then.forget_games()
        self._revised = Index(revisions.rows["player"].to_numpy())
        self._revised_rows = revisions.rows.n_unique(["table", "id"])
        self._game_ids, season = rated_game_ids(now, replay), replay.season
        self._sides = [Index(side, among=season.trace.watched) for side in (season.games.white, season.games.black)]
        self._adjustments = Index(np.array([each.player for each in replay.record.adjustments], dtype=np.int32))
        self._settings = revisions.settings_changes()
        self._after_settings = self._rate(revisions.rows.clear()) if self._settings else None
        if public and self._revised_rows:
            _ = self._after_revisions

    def start(self, player: int, listed: Mapping[str, int]) -> dict[str, ExactRating]:
        """Return the player's earlier ratings. Where a figure in `listed` disagrees with them, it is taken."""
        ratings = self._ratings(self._earlier, player)
        for name, figure in listed.items():
            name = list_now(name, self._earlier.lists, self.outcome.lists)
            if whole(ratings.get(name, ExactRating()).value, self.outcome.rounds_down) != figure:
                ratings[name] = ExactRating(figure)
        return ratings

    def parts(self, player: int, steps: Mapping[str, Sequence[Step]]) -> Iterator[Part]:
        """Yield each list's parts in order, whether or not they move the rating. `steps` are the replay's, by list."""
        revised, unrated_causes = self._revised_ratings(player)
        last_old_day, entries = self._own_entries(player)
        final = self._ratings(self.outcome, player)
        for name in dict.fromkeys([*self.outcome.lists, *revised[0][1]]):
            parts = [Part(name, causes, ratings.get(name, ExactRating())) for causes, ratings in revised]
            older, newer = self._split(steps.get(name, ()), last_old_day, {entry.day for entry in entries})
            until = max([last_old_day, *(day_number(step.date) for step in older[-1:])])
            late = [entry for entry in entries if entry.day <= until]
            causes = self._causes(late) or [Cause(KNOCK_ON, partial(self._others_entries, until))]
            reached = ExactRating(older[-1].after, older[-1].games) if older else parts[-1].after
            parts += [Part(name, [*unrated_causes, *causes], reached), *self._new_steps(name, newer, entries)]
            # A rulebook may show another figure than its last step gave, such as none for a rating that is too low.
            parts[-1] = parts[-1]._replace(after=final.get(name, ExactRating()))
            yield from parts

    # Revisions of the rows behind the earlier rating

    def _revised_ratings(self, player: int) -> tuple[list[tuple[list[Cause], dict[str, ExactRating]]], list[Cause]]:
        """Return the ratings after each kind of revision, and the causes at the end that could not be rated."""
        found = [([Cause(RECALCULATION)], self._ratings(self._earlier, player))]
        causes: list[Cause] = []
        for cause, outcome in self._outcomes(player):
            causes.append(cause)
            if outcome:
                found.append((causes, self._ratings(outcome, player)))
                causes = []
        return found, causes

    def _outcomes(self, player: int) -> Iterator[tuple[Cause, Outcome | None]]:
        """Yield each kind of revision with the outcome once it is applied, or None if it is not rated apart."""
        if self._settings:
            yield Cause(SETTINGS, lambda: self._settings), self._after_settings
        applied = 0
        if len(found := self._revised[player]):
            own = self._revisions.rows[found].unique(["table", "id"])
            for kind in (OWN_CORRECTION, ADJUSTMENT):
                if len(rows := own.filter(own["kind"] == kind)):
                    applied += len(rows)
                    cause = Cause(kind, partial(self._changes, rows))
                    if applied == self._revised_rows:
                        yield cause, self._after_revisions
                    else:
                        yield cause, None if self._public else self._rate(rows if kind == OWN_CORRECTION else own)
        if applied < self._revised_rows:
            yield Cause(KNOCK_ON, partial(self._others_revisions, player)), self._after_revisions

    @cached_property
    def _after_revisions(self) -> Outcome | None:
        return self._rate(self._revisions.rows)

    def _rate(self, rows: pl.DataFrame) -> Outcome | None:
        """Rate the earlier record with these revisions. The rules may refuse some revisions without the rest."""
        with suppress(Refused):
            snapshot = self._revisions.applied(rows)
            return Outcome(snapshot, snapshot.replay(watch=for_players(snapshot, self._players)), self._public)
        return None

    def _ratings(self, outcome: Outcome, player: int) -> dict[str, ExactRating]:
        """Return the player's ratings by list, or those of a duplicate that has since been merged into them."""
        ratings = outcome.ratings([player, *np.flatnonzero(self._now.people.kept == player).tolist()])
        return {list_now(name, outcome.lists, self.outcome.lists): rating for name, rating in ratings.items()}

    def _changes(self, rows: pl.DataFrame) -> set[int]:
        return {
            each for table in rows["table"].unique() for each in self._revisions.changes(table, ids_in(rows, table))
        }

    def _others_revisions(self, player: int) -> set[int]:
        """Return the changes that revised other people's rows early enough to reach the player."""
        rows = self._revisions.rows
        rows = rows.join(rows[self._revised[player]], on=["table", "id"], how="anti")
        return self._changes(rows.filter(pl.col("day") <= self._own_entries(player)[0])) or self._changes(rows)

    # Games and adjustments that are new since the earlier rating

    def _own_entries(self, player: int) -> tuple[int, list[_OwnEntry]]:
        """Return the last day on which an old game or adjustment of the player takes effect, and their new ones."""
        number, revisions, record = int(self._now.numbers[player]), self._revisions, self._replay.record
        if number == NOBODY:
            return LONG_AGO, []
        games = np.concatenate([side[number] for side in self._sides])
        ids, due = self._game_ids[games], self._replay.season.due[games]
        last_old_day = int(due[revisions.old_games[ids]].max(initial=LONG_AGO))
        new = ~revisions.old_games[ids] | revisions.completed_games[ids]
        entries = [_OwnEntry(day, NEW_GAMES, game) for day, game in np.column_stack((due, ids))[new].tolist()]
        for row in self._adjustments[number].tolist():
            adjustment, key = record.adjustments[row], self._now.adjustments["id"][row]
            day = adjustment.day if adjustment.event is None else record.events["end"][adjustment.event]
            if adjustment.day > self._replay.season.today:
                # It does not count yet, though a list that was published ahead of its date may include it.
                entries += [_OwnEntry(LONG_AGO, ADJUSTMENT, key)] if key in revisions.old_adjustments else []
            elif key in revisions.old_adjustments:
                last_old_day = max(last_old_day, day)
            else:
                entries.append(_OwnEntry(day, ADJUSTMENT, key))
        return last_old_day, entries

    def _split(
        self, steps: Sequence[Step], last_old_day: int, new_days: set[int]
    ) -> tuple[Sequence[Step], Sequence[Step]]:
        """Divide the steps where those begin that hold nothing of the earlier rating."""
        cut = len(steps)
        while cut and (day := day_number(steps[cut - 1].date)) > last_old_day:
            if day <= self._earlier.day and day not in new_days:
                break  # The rules took this step of their own accord, and the earlier rating includes it.
            cut -= 1
        return steps[:cut], steps[cut:]

    def _new_steps(self, name: str, steps: Sequence[Step], entries: Sequence[_OwnEntry]) -> Iterator[Part]:
        """Yield a part for each day's games, and one for each day's adjustments."""
        by_day: dict[tuple[int, str], list[_OwnEntry]] = {}
        for entry in entries:
            by_day.setdefault((entry.day, entry.kind), []).append(entry)
        for (day, by_games), of_day in groupby(steps, lambda step: (day_number(step.date), step.event is not None)):
            *_, last = of_day
            kind = NEW_GAMES if by_games else ADJUSTMENT
            causes = self._causes(by_day.get((day, kind), ())) or [Cause(kind)]
            yield Part(name, causes, ExactRating(last.after, last.games))

    def _causes(self, entries: Sequence[_OwnEntry]) -> list[Cause]:
        return [
            Cause(kind, partial(self._revisions.changes, table, np.array(ids)))
            for kind, table in ((NEW_GAMES, "games"), (ADJUSTMENT, "adjustments"))
            if (ids := [entry.id for entry in entries if entry.kind == kind])
        ]

    def _others_entries(self, day: int) -> Iterable[int]:
        """Return the changes that entered games or adjustments which can move a rating by this day."""
        season, record, revisions = self._replay.season, self._replay.record, self._revisions
        new = look_up(~revisions.old_games | revisions.completed_games, self._game_ids)
        # Where games are rated with their event, a new one can move the whole event.
        by_event = (season.due != season.games.day).any()
        events = season.games.event[new]
        begins: Ints = record.events["start"].to_numpy()[events] if by_event else season.games.day[new]
        adjustments = self._now.adjustments.filter(pl.col("day") <= day, ~pl.col("id").is_in(revisions.old_adjustments))
        changes = revisions.changes("games", self._game_ids[new][begins <= day])
        changes |= revisions.changes("adjustments", adjustments["id"].to_numpy())
        return changes or range(self._version_then + 1, self._now.version + 1)


def moves(start: Mapping[str, ExactRating], parts: Iterable[Part]) -> Iterator[tuple[ExactRating, Part]]:
    """Yield each part that moves a rating, with the rating before it. A game that wins no points counts too."""
    reached = dict(start)
    for part in parts:
        before, reached[part.list] = reached.get(part.list, ExactRating()), part.after
        of_games = any(cause.kind in (NEW_GAMES, OWN_CORRECTION) for cause in part.causes)
        if before.value != part.after.value or (of_games and before != part.after and before.value is not None):
            yield before, part

"""What one replay, at one stage of `explain --since`, shows of a player and of the stages that led up to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Ints, look_up
from ratingbook.model.dates import LONG_AGO, NO_DAY
from ratingbook.model.record import NOBODY, whole
from ratingbook.office.bookwork.stages import Stage
from ratingbook.rulebooks.kernel import FIRST_CODE, STEP, Note
from ratingbook.views.since import ADJUSTMENT, NEW_GAMES


class Figure(NamedTuple):
    rating: int | None
    exact: float
    games: int

    @classmethod
    def of(cls, exact: float | None, games: int) -> "Figure":
        return cls(whole(exact), float(exact or 0), int(games))


Figures = dict[str, Figure]  # by list, where there is a rating


class Step(NamedTuple):
    list: str
    day: int
    by_games: bool  # and not by an adjustment, or by the rules of their own accord
    before: float
    after: float
    games: int


class Span(NamedTuple):
    """The stages from one sighting to the next."""

    doubtful: list[int]
    """Those that may have moved a step which the player had already taken. Only a replay of their own would tell."""
    opening: Figures
    """The player's figures before the first of `played`."""
    played: dict[int, Figures]
    """By stage, the figures after the new games and adjustments with which the player's history ends."""


def replayed(snapshot: Snapshot, player: int, scope: Scope, steps: bool = False) -> tuple[Replay, int]:
    """A replay, which notes the player's `steps` if asked, and their number in it, or NOBODY."""
    number = int(snapshot.numbers[player]) if player < len(snapshot.numbers) else NOBODY
    return snapshot.replay(scope, Watch([number] * (steps and number != NOBODY), working=False)), number


def figures_in(replay: Replay, number: int) -> Figures:
    """One player's rows of the ratings table, without the cost of everyone's."""
    if number == NOBODY:
        return {}
    pool, lists = replay.pool, replay.rulebook.lists
    slots = np.array([pool.slot(number, name) for name in lists])
    columns: dict[str, Ints | pl.Series] = {"games": pool.held.games[slots], **pool.columns(slots)}
    exact = columns.get("exact", pool.held.rating[slots])
    found = {name: Figure.of(*each) for name, *each in zip(lists, exact, columns["games"], strict=True)}
    return {name: figure for name, figure in found.items() if figure.rating is not None}


class Sighting:
    """It keeps nothing of the replay, which may be large."""

    def __init__(
        self, snapshot: Snapshot, player: int, stages: Sequence[Stage], first: int, last: int, scope: Scope
    ) -> None:
        """`snapshot` is the book after stage `last`. Spans that begin from stage `first` on can be asked for."""
        replay, number = replayed(snapshot, player, scope, steps=first < last or last == len(stages) - 1)
        self.stages, self.last, self.figures = stages, last, figures_in(replay, number)
        self.steps = _steps(replay)
        self.reach: dict[int, int] = {}
        """By stage: the first day on which it can have moved anything."""
        self.own_days: dict[int, list[int]] = {}
        """By stage: the days on which the player's games or adjustment fell due. Older ones are under -1."""
        if first < last:
            self._place_games(snapshot, replay, number, range(first, last + 1))
            self._place_adjustments(range(first, last + 1))

    def _place_games(self, snapshot: Snapshot, replay: Replay, number: int, among: range) -> None:
        record, season = snapshot.record, replay.season
        # Where games fall due with their event or period, a new one may move the whole event.
        is_put_off = np.zeros(len(record.events), dtype=np.bool_)
        is_put_off[season.games.event[season.due != season.games.day]] = True
        day, event = record.games["day"].to_numpy(), record.games["event"].to_numpy()
        entered = {at: games for at in among if (games := self.stages[at].games) is not None}
        ids = np.concatenate([np.zeros(0, dtype=np.int32), *entered.values()])
        of_id = np.repeat(np.array(list(entered), dtype=np.int32), list(map(len, entered.values())))
        is_entered = np.zeros(len(snapshot.state["games"]) + 1, dtype=np.bool_)
        is_entered[ids] = True
        rows = np.flatnonzero(look_up(is_entered, snapshot.game_ids))
        begins = np.where(is_put_off, record.events["start"].to_numpy(), NO_DAY)
        reach_of_id = np.full(len(is_entered), NO_DAY, dtype=np.int32)
        reach_of_id[snapshot.game_ids[rows]] = np.minimum(day[rows], begins[event[rows]])
        reach = np.full(among.stop, NO_DAY, dtype=np.int32)
        np.minimum.at(reach, of_id, reach_of_id[ids])
        self.reach = {at: int(reach[at]) for at in entered}

        own = np.flatnonzero((season.games.white == number) | (season.games.black == number))
        own_ids = snapshot.game_ids[own if season.order is None else season.order[own]]
        theirs = np.isin(ids, own_ids)
        stage_of = dict(zip(ids[theirs].tolist(), of_id[theirs].tolist(), strict=True))
        for game, due in zip(own_ids.tolist(), season.due[own].tolist(), strict=True):
            self.own_days.setdefault(stage_of.get(game, -1), []).append(due)

    def _place_adjustments(self, among: range) -> None:
        days = [step.day for step in self.steps if not step.by_games]
        for at in among:
            if (day := self.stages[at].day) is not None:
                self.reach[at] = day
                if self.stages[at].kind == ADJUSTMENT and day in days:
                    days.remove(day)
                    self.own_days[at] = [day]
        self.own_days.setdefault(-1, []).extend(days)

    def span(self, first: int, began: Figures) -> Span:
        """Stages `first` to this one, before which the player had the figures `began`."""
        earlier = {day for at, days in self.own_days.items() if at < first for day in days}
        latest, doubtful = max(earlier, default=LONG_AGO), []
        stage_on: dict[int, int | None] = dict.fromkeys(earlier)  # None where no one stage gave the day's steps
        for at in range(first, self.last + 1):
            if self.reach.get(at, LONG_AGO) <= latest:
                doubtful.append(at)
            for day in set(self.own_days.get(at, ())):
                stage_on[day], latest = None if day in stage_on else at, max(latest, day)

        # From the end backwards, for as long as the steps are new and in the order of the log.
        steps, tail, limit = list(self.steps), [], self.last
        while steps and (stage := stage_on.get(steps[-1].day)) is not None and stage <= limit:
            limit = stage
            tail.append((stage, steps.pop()))
        tail.reverse()
        opening = dict(self.figures)
        for name, step in {step.list: step for _, step in reversed(tail)}.items():
            opening.pop(name, None)
            if before := [each for each in steps if each.list == name]:
                opening[name] = Figure.of(before[-1].after, before[-1].games)
            elif name in began:
                opening[name] = Figure.of(step.before, began[name].games)
        played, figures = {}, opening
        for stage, step in tail:
            figures = played[stage] = figures | {step.list: Figure.of(step.after, step.games)}
        if _rated(figures) != self.figures or any(self.stages[at].kind not in (NEW_GAMES, ADJUSTMENT) for at in played):
            return Span(list(range(first, self.last + 1)), self.figures, {})  # the rules do more than the steps show
        if not doubtful and _rated(opening) != began:
            doubtful = list(range(first, self.last + 1))
        return Span(doubtful, _rated(opening), {at: _rated(each) for at, each in played.items()})


def _rated(figures: Figures) -> Figures:
    return {name: figure for name, figure in figures.items() if figure.rating is not None}


def _steps(replay: Replay) -> list[Step]:
    steps, adjustments, players = [], replay.record.adjustments, len(replay.record.players)
    for note in map(Note._make, replay.notes[replay.notes[:, 0] < FIRST_CODE].tolist()):
        by_games, at = note.code == STEP and not note.d, int(note.game)
        day = replay.season.due[at] if by_games else note.d or adjustments[at].day
        name = replay.rulebook.lists[int(note.slot) // players]
        steps.append(Step(name, int(day), by_games, note.a, note.b, int(note.c)))
    return steps

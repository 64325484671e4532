"""Builds explanations from the notes of a replay."""

from collections.abc import Callable
from functools import cached_property, partial
from math import isnan
from typing import Any

import numpy as np

from ratingbook.engine.replay import Replay
from ratingbook.model import dates
from ratingbook.model.arrays import Floats, Index, Ints
from ratingbook.model.record import NOBODY
from ratingbook.model.results import Result
from ratingbook.model.wording import count, number
from ratingbook.rulebooks.notes import SLOT, read_steps
from ratingbook.rulebooks.pool import Working
from ratingbook.views.explanation import Explanation, ListHistory, NotRated, Step, WrittenWorking, for_officer

Writer = Callable[[Working], WrittenWorking]


class Explainer:
    """Explains any player that the replay watched, in time that grows only with that player's games."""

    def __init__(self, replay: Replay, write: Writer = for_officer) -> None:
        self.replay, self._write = replay, write
        watched, games = np.r_[replay.season.trace.watched, False], replay.record.games  # the last is NOBODY
        self._notes = Index(replay.notes[:, SLOT].astype(np.int64))
        self._roster = Index(replay.pool.roster_slots)
        # Only games that were not rated need looking up: all the rest are in the notes.
        reasons = np.full(len(games), -1, dtype=np.int8)
        reasons[slice(len(replay.season.due)) if replay.season.order is None else replay.season.order] = (
            replay.pool.skipped
        )
        self._unrated = np.flatnonzero(reasons)
        self._reasons = reasons[self._unrated]
        self._sides = [Index(games[side].to_numpy()[self._unrated], among=watched) for side in ("white", "black")]

    @cached_property
    def _table_rows(self) -> Index:
        return Index(self.replay.watched_table["number"].to_numpy(), among=self.replay.season.trace.watched)

    def steps(self, player: int) -> dict[str, tuple[Step, ...]]:
        """Return the player's steps on each list."""
        replay = self.replay
        slots = {name: replay.pool.slot(player, name) for name in replay.rulebook.lists}
        return {name: _steps(replay, replay.notes[self._notes[slot]], self._write) for name, slot in slots.items()}

    def explain(self, player: int) -> Explanation:
        replay = self.replay
        rows = [replay.watched_table.row(int(row), named=True) for row in self._table_rows[player]]
        by_list, histories = {row["list"]: row for row in rows}, []
        for name, steps in self.steps(player).items():
            if steps or name in by_list:
                row = by_list.get(name, {"rating": None})
                opening = _opening(replay.opening[self._roster[replay.pool.slot(player, name)]], steps)
                histories.append(ListHistory(name, opening, steps, _closing(row), row["rating"]))
        unrated = np.concatenate([side[player] for side in self._sides])
        not_rated = _not_rated(replay, player, self._unrated[unrated], self._reasons[unrated])
        return Explanation(replay.record.name(player), replay.rulebook.title, tuple(histories), not_rated)


def _steps(replay: Replay, noted: Floats, write: Writer) -> tuple[Step, ...]:
    record, season, steps = replay.record, replay.season, []
    working: Callable[[], Working]
    for step in read_steps(noted):
        if step.is_adjustment:
            adjustment = record.adjustments[step.game_number]
            reason = [f"Reason: {adjustment.reason}"] if adjustment.reason else []
            day, title, event = adjustment.day, "Adjustment", None
            working = partial(Working, [replay.adjustment_words[step.game_number], *reason])
        elif step.day:
            day, title, event, working = step.day, "Change by the rules", None, partial(replay.pool.working, step)
        else:
            day, event = int(season.due[step.game_number]), int(season.games.event[step.game_number])
            events = {season.games.event[game] for game in step.game_numbers()}
            title = f"{len(events)} events" if len(events) > 1 else record.event_title(event) or "Games"
            working = partial(replay.pool.working, step)
        before, after = (None if isnan(rating) else rating for rating in (step.before, step.after))
        describe, down = partial(_written, write, working), replay.rulebook.rounds_down
        steps.append(Step(dates.date_of(day), title, before, after, step.games, describe, event, down))
    return tuple(steps)


def _written(write: Writer, working: Callable[[], Working]) -> WrittenWorking:
    return write(working())


def _opening(began: Floats, steps: tuple[Step, ...]) -> str:
    if len(began) and not isnan(began[0]):
        return f"Starts at {number(began[0])}, from the roster."
    return (
        f"New to this list, and starts at {number(steps[0].before)}."
        if steps and steps[0].before is not None
        else "Starts unrated."
    )


def _closing(row: dict[str, Any]) -> str:
    if row["rating"] is None:
        return "No rating yet."
    exact = f" ({number(row['exact'])} before rounding)" if row["exact"] != row["rating"] else ""
    class_name = f", class {row['class']}" if row["class"] else ""
    return f"Rating {row['rating']}{exact}, {row['status']}, on {count(row['games'], 'game')}{class_name}."


def _not_rated(replay: Replay, player: int, rows: Ints, reasons: Ints) -> tuple[NotRated, ...]:
    """Say why each of these games was not rated. `reasons` has the rulebook's code, or -1 if it never saw the game."""
    if not len(rows):
        return ()
    record = replay.record
    games = record.games[rows].with_columns(row=rows, reason=reasons)
    found = []
    for game in games.sort("day", "round", "row").iter_rows(named=True):
        opponent = game["black"] if game["white"] == player else game["white"]
        if opponent == NOBODY:
            reason = "a bye is not a game"
        elif game["result"] == Result.PENDING:
            reason = "there is no result yet"
        elif game["result"] > Result.WHITE_WINS:
            reason = "a forfeit: no move was made"
        elif not game["rated"]:
            reason = "it is marked as not rated"
        elif replay.scope.without_matches and record.events["match"][game["event"]]:
            reason = "this view leaves matches out"
        elif game["reason"] < 0:
            reason = f"it is not due to be rated by {dates.written(replay.as_of)}"
        else:
            reason = replay.pool.reasons[game["reason"]]
        day = dates.written(game["day"], game["precision"])
        found.append(NotRated(day, record.event_title(game["event"]), record.name(opponent), reason))
    return tuple(found)

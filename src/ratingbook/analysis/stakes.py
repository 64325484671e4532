"""What one more game would do to two ratings. The rulebook is asked by replaying a copy of the record."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch, without_future_adjustments
from ratingbook.model.dates import NO_DAY, Precision, day_number
from ratingbook.model.problems import Place
from ratingbook.model.record import EVENTS, GAMES, Record, conform
from ratingbook.model.results import Result
from ratingbook.rulebooks.rulebook import Rulebook

RESULTS = (Result.WHITE_WINS, Result.DRAW, Result.BLACK_WINS)


class Stake(NamedTuple):
    player: int
    list: str
    rating: float | None  # without the game
    after: tuple[float | None, ...]  # after each of RESULTS
    private_rating: bool = False  # it would give away a birth date
    private_change: bool = False  # the working of the game has a private figure, such as a junior's K


def next_day(record: Record) -> int:
    """The day after everything in the record."""
    played = record.games.filter(record.played_and_rated(), pl.col("day") != NO_DAY)
    days = [played["day"].max(), record.events["end"].gather(played["event"].unique()).max()]
    days += [record.starts["as_of"].max(), *(each.day for each in without_future_adjustments(record).adjustments)]
    return max((day for day in days if isinstance(day, int)), default=day_number(date.today()) - 1) + 1


def stakes(record: Record, rulebook: Rulebook, white: int, black: int, day: int, control: str = "") -> list[Stake]:
    """Return what the game would do to each player on each list. Raises Refused if the rules cannot rate it."""
    record, outcomes, as_of = _without_newcomers_ages(without_future_adjustments(record)), [], None
    private_change: set[int] = set()
    for result in RESULTS:
        watched = [white, black] if result == Result.DRAW else []  # one working shows what is private in all three
        replay = Replay(_with_game(record, white, black, result, day, control), rulebook, watch=Watch(watched))
        slots = [replay.pool.slot(player, name) for player in watched for name in rulebook.lists]
        private_change |= {slot for slot in slots if replay.last_working(slot).private}
        outcomes.append(_held(replay, white, black))
        as_of = replay.as_of
    replay = Replay(record, rulebook, Scope(as_of))
    without, found = _held(replay, white, black), []
    for name in rulebook.lists:
        for player in (white, black):
            before, *after = (held.get((player, name), (None, 0)) for held in (without, *outcomes))
            slot = replay.pool.slot(player, name)
            private = bool(replay.pool.private_ratings[slot]), slot in private_change
            stake = Stake(player, name, before[0], tuple(each[0] for each in after), *private)
            found.append((stake, set(after) != {before}))
    counting = {stake.list for stake, moved in found if moved} or {rulebook.lists[0]}
    return [stake for stake, _ in found if stake.list in counting]


def _without_newcomers_ages(record: Record) -> Record:
    """Drop the birth dates of unrated players. A start may depend on age, and a prediction may be shown to anyone."""
    if record.players["born"].null_count() == len(record.players):
        return record
    known, played = np.zeros(len(record.players), dtype=np.bool_), record.games.filter(record.played_and_rated())
    for players in (played["white"], played["black"], record.starts.filter(pl.col("rating").is_not_null())["player"]):
        known[players.to_numpy()] = True
    return replace(record, players=record.players.with_columns(pl.when(pl.Series(known)).then("born").alias("born")))


def _held(replay: Replay, *players: int) -> dict[tuple[int, str], tuple[float | None, int]]:
    rows = replay.table.filter(pl.col("number").is_in(players)).select("number", "list", "exact", "games")
    return {(player, name): (exact, games) for player, name, exact, games in rows.iter_rows()}


def _with_game(record: Record, white: int, black: int, result: Result, day: int, control: str) -> Record:
    game = {
        "white": white,
        "black": black,
        "result": result.value,
        "day": day,
        "precision": Precision.DAY.value,
        "time": record.games["time"].max() or 0,  # after every game of that day
        "round": 1,
        "event": len(record.events),
        "control": len(record.controls),
        "termination": 0,
        "rated": True,
    }
    event = {
        "name": "The predicted game",
        "section": "",
        "start": day,
        "end": day,
        "match": False,
        "validated": True,
        "half_k": False,
        "online": False,
        "cleared": False,
    }
    real = len(record.games)
    return replace(
        record,
        games=pl.concat([conform(record.games, GAMES), conform(pl.DataFrame([game]), GAMES)], rechunk=True),
        events=pl.concat([conform(record.events, EVENTS), conform(pl.DataFrame([event]), EVENTS)], rechunk=True),
        controls=[*record.controls, control],
        locate=lambda rows: [record.locate([row])[0] if row < real else Place() for row in rows],
    )

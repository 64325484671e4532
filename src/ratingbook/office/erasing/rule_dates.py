"""The least that the rules need of an erased player's dates, found by rating the book without them."""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Floats
from ratingbook.model.dates import NO_DAY, date_of, day_number, today
from ratingbook.model.record import IS_PLAYED, NOBODY, Record
from ratingbook.model.results import Result
from ratingbook.rulebooks.notes import AFTER, BEFORE, CODE, FIRST_CODE, SLOT

_LONG_GROWN_UP = day_number(date(1900, 1, 1))
_WEEK = 7
_ROUNDING_ERROR, _UNSEEN = 1e-9, 0.05
_WITHIN_A_WEEK = "the birth date to within a week"
_EXACT = "the birth date itself, as no other day gives the same ratings"


class RuleDates(NamedTuple):
    count_age_from: int | None = None
    tells: str = ""
    """What that day gives away."""
    adult: bool | None = None
    joined: int | None = None
    fractions_move: bool = False
    """Whether the ratings are the same only as whole numbers."""


class Trials:
    """Tells whether another record gives the same ratings: today's, and each step in the player's events."""

    def __init__(self, snapshot: Snapshot, player: int) -> None:
        self._rulebook, self.record, self.number = snapshot.rulebook, snapshot.record, int(snapshot.numbers[player])
        games = self.record.games
        self.games = games.filter((pl.col("white") == self.number) | (pl.col("black") == self.number))
        if self.number == NOBODY:
            self.games = games.clear()
        near = games.filter(pl.col("event").is_in(self.games["event"].unique().implode()))
        # One event may hold a whole ladder, and then the opponents stand for the rest.
        near = near if self._rulebook.rates_events_apart else self.games
        self._watch = Watch(sorted({*near["white"].unique(), *near["black"].unique()} - {NOBODY}), working=False)
        self._expected: dict[int | None, Floats] = {}

    def _figures(self, record: Record, score: int | None) -> Floats:
        """With a `score` of 0 or 1, the player loses or wins every game."""
        if score is not None:
            is_white, is_black = (pl.col(side) == self.number for side in ("white", "black"))
            white_wins = pl.when(is_white == bool(score)).then(Result.WHITE_WINS.value)
            result = pl.when(IS_PLAYED, is_white | is_black).then(white_wins.otherwise(Result.BLACK_WINS.value))
            record = replace(record, games=record.games.with_columns(result=result.otherwise("result").cast(pl.Int8)))
        replay = Replay(record, self._rulebook, Scope(), self._watch)
        steps = replay.notes[replay.notes[:, CODE] < FIRST_CODE]
        return np.concatenate([replay.pool.held.rating, steps[:, [SLOT, BEFORE, AFTER]].ravel()])

    def agrees(self, record: Record, score: int | None = None, fractions_move: bool = False) -> bool:
        if score not in self._expected:
            self._expected[score] = self._figures(self.record, score)
        found, expected = self._figures(record, score), self._expected[score]
        if len(found) != len(expected):
            return False
        if fractions_move and not np.array_equal(np.floor(found + 0.5), np.floor(expected + 0.5), equal_nan=True):
            return False
        return np.allclose(found, expected, rtol=0, atol=_UNSEEN if fractions_move else _ROUNDING_ERROR, equal_nan=True)

    def agrees_with(self, fractions_move: bool = False, **details: int | None) -> bool:
        """Whether the ratings are the same when the player has these details."""
        players, is_theirs = self.record.players, pl.int_range(pl.len()) == self.number
        changed = players.with_columns(
            pl.when(is_theirs).then(pl.lit(value, players.schema[name])).otherwise(name).alias(name)
            for name, value in details.items()
        )
        # A start by age that moves nothing today may do so once a result is corrected.
        scores = (0, 1, None) if self._rulebook.starts_by_age else (None,)
        record = replace(self.record, players=changed)
        return changed.equals(players) or all(self.agrees(record, score, fractions_move) for score in scores)


def rule_dates(snapshot: Snapshot, trials: Trials) -> RuleDates:
    if trials.number == NOBODY:
        return RuleDates()
    own = trials.record.players.row(trials.number, named=True)
    adult, joined = (None if trials.agrees_with(False, **{name: None}) else own[name] for name in ("adult", "joined"))
    if own["born"] is None:
        return RuleDates(adult=adult, joined=joined)
    days = trials.games["day"].filter(trials.games["day"] != NO_DAY).to_numpy()
    first, last = (int(days.min()), int(days.max())) if len(days) else (today(), today())
    born, rulebook = own["born"], snapshot.rulebook
    for day, tells in _stand_ins(born, first, last, rulebook.junior_ages if len(days) else (), rulebook.starts_by_age):
        if trials.agrees_with(born=day, adult=adult, joined=joined):
            return RuleDates(day, tells, adult, joined)
    # In a fixed order, the day that was chosen would show which one had been passed over as the birthday.
    nearby = [day for day in range(born - _WEEK, born + _WEEK + 1) if day != born]
    random.SystemRandom().shuffle(nearby)
    # An unrounded start that is weighed by age gives away the very day, so only a slightly different one can hide it.
    for fractions_move in (False, True):
        for day in nearby:
            if trials.agrees_with(fractions_move, born=day, adult=adult, joined=joined):
                return RuleDates(day, _WITHIN_A_WEEK, adult, joined, fractions_move)
    return RuleDates(born, _EXACT, adult, joined)


def _stand_ins(
    born: int, first: int, last: int, junior_ages: tuple[int, ...], starts_by_age: bool
) -> Iterator[tuple[int | None, str]]:
    """Yield days to count the age from, those that tell least first. `first` and `last` are the days of games."""
    year, as_junior = date_of(born).year, (first, "only that they played as a junior")
    new_year = day_number(date(year, 1, 1)), "the year of birth"
    # A junior's K may hang on a later correction, though it moves nothing today.
    if junior_ages and date_of(first).year - year <= junior_ages[-1]:
        yield as_junior if date_of(last).year - year <= junior_ages[0] else new_year
    yield None, ""
    yield _LONG_GROWN_UP, "only that they played as an adult"
    yield as_junior
    # A first of the month gives the same start by age only if it is within a week of the birthday, which it then tells.
    if not starts_by_age:
        yield new_year
        yield day_number(date_of(born).replace(day=1)), "the month of birth"

"""Seasons at the stated limits. Compiled rules overflow and index out of range in silence, where plain ones raise.

Run this with NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR to have the compiled indexes checked too.
"""

import random
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from tiny import GAMES, column

import ratingbook
from ratingbook.rulebooks import RULEBOOKS

NAMES = [f"Player {number}" for number in range(12)]
GLICKO = {
    "rd": [0, 350, 1000],
    "min_rd": ["none", 1000],
    "max_rd": ["none", 0, 1000],
    "period": ["game", "day", "month"],
}
SETTINGS = {
    "uscf-classic": {"quick_k": [0, 999]},
    "uschess": {"edition": ["2001-01-01", "2013-06-01", "2026-01-01"]},
    "fide": {"edition": ["2022-06-01", "2026-01-01"], "floor": [0]},
    "dwz": {"edition": ["2026-06-08"], "minutes": [0], "highest_k": [1, 200], "brake": [0], "first_lift": [0, 1]},
    "cfc": {"edition": ["2012-07-01"], "high_bonus": [0, 200], "jump_factor": [0, 10], "jump_threshold": [0, 1000]},
    "elo": {"k": [0, 1000], "scale": [1, 10_000], "period": ["game", "month"], "rounding": ["display", "change"]},
    "lichess": {"advantage": [-1000, 1000], "blitz_gain": [0.5, 2], "edition": ["none", "2026-01-01"]},
    "glicko": {**GLICKO, "c": [0, 1000]},
    "glicko2": {**GLICKO, "volatility": [0.0001, 10], "tau": [0.01, 5]},
}


def season(rules, seed):
    chance, games = random.Random(seed), []
    for number in range(12):
        day = date(chance.choice([1400, 1969, 2024, 2198]), 1, 1) + timedelta(chance.randrange(300))
        control, field = chance.choice(["", "G/45", "G/15", "G/5", "G/1"]), chance.sample(NAMES, chance.randint(2, 8))
        for turn in range(1, chance.choice([2, 6, 40])):
            white, black = chance.sample(field, 2)
            result = chance.choice(["1-0", "0-1", "1/2-1/2"]) if number % 2 else "1-0" if white < black else "0-1"
            games.append((day, f"Open {number}", turn, white, black, result, control))
    roster = {
        "player": NAMES,
        "rating": [chance.choice([None, 0, 1, 2099, 2400, 4000]) for _ in NAMES],
        "games": [chance.choice([None, 0, 1, 19, 10_000_000]) for _ in NAMES],
        "born": [chance.choice([None, date(1400, 1, 1), date(2022, 1, 1)]) for _ in NAMES],
    }
    return {
        "games": pl.DataFrame(games, GAMES.split(","), orient="row"),
        "rules": rules,
        "roster": pl.DataFrame(roster),
        "start": chance.choice([0, 4000]),
        "settings": {name: chance.choice(values) for name, values in SETTINGS.get(rules, {}).items()},
    }


@pytest.mark.parametrize("rules", RULEBOOKS)
@pytest.mark.parametrize("seed", range(4))
def test_compiled_and_plain_rules_agree_at_the_limits(rules, seed):
    plain, compiled = (ratingbook.rate(**season(rules, seed), compiled=flag) for flag in (False, True))
    assert plain.table.equals(compiled.table)
    assert plain.table["exact"].drop_nulls().is_finite().all()
    assert str(plain.explain("Player 3")) == str(compiled.explain("Player 3"))


@pytest.mark.parametrize(
    ("rules", "settings", "rating"),
    [
        ("elo", {"k": 1000, "period": "event"}, 2500 + 1000 * 500_000),
        ("uscf-classic", {}, 2500 + 16 * 500_000),
        ("uschess", {}, 2500 + 800 / (50 + 1_000_000) * 500_000),
        ("fide", {}, 2500),  # 700 games or more leave a K of 0
    ],
)
def test_a_million_wins_in_one_event_on_top_of_ten_million_games(rules, settings, rating):
    games = pl.DataFrame({"round": np.arange(1, 1_000_001)}).with_columns(
        date=date(2026, 3, 7), event=pl.lit("Long"), white=pl.lit("Ann"), black=pl.lit("Bob"), result=pl.lit("1-0")
    )
    roster = pl.DataFrame({"player": ["Ann", "Bob"], "rating": 2500, "games": 10_000_000})
    ratings = ratingbook.rate(games, rules, roster=roster, settings=settings)
    assert column(ratings, "games") == {"Ann": 11_000_000, "Bob": 11_000_000}
    if rules == "uschess":  # both lie as far from 2500 after the first pass, and the second pass uses that
        gap = rating - 2500
        rating = 2500 + 800 / (50 + 1_000_000) * 1_000_000 * (1 - 1 / (1 + 10 ** (-gap / 400)))
    assert column(ratings, "exact")["Ann"] == pytest.approx(rating, abs=1e-3)


@pytest.mark.filterwarnings("error")
def test_a_prediction_across_a_gap_of_thousands_of_scales():
    games = pl.DataFrame({"date": ["2025-01-01", "2025-02-01"], "white": "Ann", "black": "Bob", "result": "0-1"})
    roster = pl.DataFrame({"player": ["Ann", "Bob"], "rating": [0, 4000]})
    found = ratingbook.backtest(games, "elo", roster=roster, settings={"scale": 1})
    assert found.predictions["elo"].to_list() == pytest.approx([0])

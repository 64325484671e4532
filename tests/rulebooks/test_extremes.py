"""Jobs at the stated limits, where compiled rules would overflow in silence."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from tiny import column

import ratingbook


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

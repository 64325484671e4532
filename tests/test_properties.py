"""What must hold for any season, under every rulebook."""

from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import ratingbook
from ratingbook.rulebooks import RULEBOOKS

NAMES = [f"Player {n}" for n in range(10)]


@st.composite
def seasons(draw):
    """Events on different days, in which nobody plays twice in a round: dates and rounds fix the order."""
    random, rows = draw(st.randoms(use_true_random=True)), []
    for event in range(draw(st.integers(1, 12))):
        day, control = (
            f"2025-{event + 1:02}-{random.randint(1, 28):02}",
            random.choice(["G/120", "G/120", "G/45", "G/15", "G/5"]),
        )
        for number in range(1, random.randint(2, 7)):
            seats = random.sample(NAMES, 2 * random.randint(1, 5))
            for white, black in zip(seats[::2], seats[1::2], strict=True):
                result = random.choice(["1-0", "1-0", "0-1", "0-1", "1/2-1/2", "+/-", "*"])
                rows.append((day, f"Open {event}", number, white, black, result, control))
    games = pl.DataFrame(rows, ["date", "event", "round", "white", "black", "result", "time_control"], orient="row")
    known = [(name, random.randint(1400, 2600), random.choice([3, 12, 19, 30, 80])) for name in NAMES[:7]]
    return games, pl.DataFrame(known, ["player", "rating", "games"], orient="row")


def rate(season, rules, **options):
    return ratingbook.rate(season[0], rules, roster=season[1], start=1500, **options)


@given(seasons())
def test_ccla_sums_to_zero(season):
    table = rate(season, "ccla").table.drop_nulls("rating")
    assert table["rating"].sum() == season[1]["rating"].sum() + 1500 * (len(table) - len(season[1]))


@pytest.mark.parametrize("rules", RULEBOOKS)
@given(seasons())
@settings(max_examples=7)
def test_compiled_equals_interpreted_bit_for_bit(rules, season):
    compiled, interpreted = rate(season, rules, compiled=True), rate(season, rules)
    assert (compiled.compiled, interpreted.compiled) == (True, False)
    assert_frame_equal(compiled.table, interpreted.table, check_exact=True)
    assert_frame_equal(compiled.history, interpreted.history, check_exact=True)
    name = season[0]["white"][0]
    assert str(compiled.explain(name)) == str(interpreted.explain(name))


@pytest.mark.parametrize("rules", RULEBOOKS)
@given(seasons())
@settings(max_examples=5)
def test_explanations_add_up(rules, season):
    ratings = rate(season, rules)
    for player in ratings.table["player"].unique():
        for history in ratings.explain(player).histories:
            if history.steps:
                exact = ratings.table.filter(player=player, list=history.list)["exact"].to_list()
                for earlier, step in pairwise(history.steps):
                    assert earlier.after in (None, step.before)
                assert history.steps[-1].after == (exact[0] if exact else None)


@pytest.mark.parametrize("rules", RULEBOOKS)
@given(seasons(), st.integers(0, 1000))
@settings(max_examples=5)
def test_reordering_rows_changes_nothing(rules, season, seed):
    games, roster = season
    if rules == "ccla":  # it keeps the order of entry within a day, so each round gets its own
        games = games.with_columns(date=pl.col("date").str.head(8) + pl.col("round").cast(str).str.zfill(2))
    shuffled = tuple(frame.sample(fraction=1, shuffle=True, seed=seed) for frame in (games, roster))
    assert_frame_equal(rate(shuffled, rules).table, rate((games, roster), rules).table, abs_tol=1e-8, rel_tol=0)

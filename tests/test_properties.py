"""What must hold for any season, under every rulebook.

Run this with NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR to have the compiled indexes checked too.
"""

import pytest

import ratingbook
from ratingbook.office.rulebook_checks import seasons
from ratingbook.rulebooks import RULEBOOKS, rulebook_class

# The values to try in the seasons at the limits.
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


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_the_checks_that_are_offered_to_authors(rules):
    passed = ratingbook.check_rulebook(rules, settings=SETTINGS.get(rules))
    assert "Compiled rules give the same bits as plain ones." in passed


@pytest.mark.parametrize("seed", range(5))
def test_ccla_sums_to_zero(seed):
    _, games, roster, start, _ = seasons.ordinary(rulebook_class("ccla"), seed)
    table = ratingbook.rate(games, "ccla", roster=roster, start=start).table.drop_nulls("rating")
    assert table["rating"].sum() == roster["rating"].sum() + start * (len(table) - len(roster))

"""The DWZ's curve, its inverse and the table of K0. Ratings are whole, so the curve is worked out once for each gap."""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import Column, rule

CERTAIN_FROM = 2400
"""From this difference on, the curve is 0 or 1 to the last bit."""
YOUNG, ADULT, OTHER = range(3)
K0_ROWS = ("Age 25 or under, rated under 2200", "Age 26 or over, rated under 2000", "Anyone else")
K0 = (
    (60, 60, 48, 46, 44, 42, 40, 38, 36, 34, 32),
    (60, 60, 44, 42, 40, 38, 36, 34, 32, 30, 28),
    (60, 60, 41, 39, 37, 35, 33, 31, 29, 27, 25),
)
"""Annex 1.3: by row, and by index from 1 to LAST_INDEX."""
LAST_INDEX = 11
HAIR = 1e-9
"""Tenths and sums of the curve are not exact in binary, so a true half or tie can fall this much short."""


class Tables(NamedTuple):
    expected: Column[float]  # by difference + CERTAIN_FROM
    difference: Column[int]  # by share of the points, in thousandths
    k0: Column[int]  # the rows of K0, end to end


@cache
def laid_out() -> Tables:
    curve = NormalDist(0, 200 * math.sqrt(2))
    expected = [(1 + math.erf(gap / 400)) / 2 for gap in range(-CERTAIN_FROM, CERTAIN_FROM + 1)]
    differences = [round(curve.inv_cdf(min(max(share, 5), 995) / 1000)) for share in range(1001)]
    return Tables(np.array(expected), np.array(differences), np.ravel(K0))


@rule
def half_up(value: float) -> int:
    return math.floor(value + 0.5 + HAIR)


@rule
def expected_score(difference: int, tables: Tables) -> float:
    """3.3.1: P(D) = (1 + erf(D / 400)) / 2, unrounded."""
    return tables.expected[max(-CERTAIN_FROM, min(CERTAIN_FROM, difference)) + CERTAIN_FROM]


@rule
def difference_for(share: float, tables: Tables) -> int:
    """Annex 2.1: D(p), the inverse of the curve. The share is rounded to three places, and held from .005 to .995."""
    return tables.difference[max(0, min(1000, half_up(1000 * share)))]


@rule
def basic_k(row: int, index: int, tables: Tables) -> int:
    return tables.k0[row * LAST_INDEX + max(1, min(LAST_INDEX, index)) - 1]

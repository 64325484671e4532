"""FIDE's two tables (regulation 8.1). They are the rule, and no curve stands in for them."""

from typing import NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import Column, rule

# 8.1.1: dp for p = .50, .51, ... 1.00
DIFFERENCES = (
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65,
    72, 80, 87, 95, 102, 110, 117, 125, 133, 141,
    149, 158, 166, 175, 184, 193, 202, 211, 220, 230,
    240, 251, 262, 273, 284, 296, 309, 322, 336, 351,
    366, 383, 401, 422, 444, 470, 501, 538, 589, 677,
    800,
)  # fmt: skip
# 8.1.2: the least difference at which the higher-rated player expects .50, .51, ... 1.00
THRESHOLDS = (
    0, 4, 11, 18, 26, 33, 40, 47, 54, 62,
    69, 77, 84, 92, 99, 107, 114, 122, 130, 138,
    146, 154, 163, 171, 180, 189, 198, 207, 216, 226,
    236, 246, 257, 268, 279, 291, 303, 316, 329, 345,
    358, 375, 392, 412, 433, 457, 485, 518, 560, 620,
    736,
)  # fmt: skip
CERTAIN_FROM = THRESHOLDS[-1]


class Tables(NamedTuple):
    dp: Column[int]  # by p in hundredths
    expected: Column[int]  # in hundredths, by difference + CERTAIN_FROM

    @classmethod
    def laid_out(cls) -> "Tables":
        dp, higher = np.array(DIFFERENCES), 49 + np.searchsorted(THRESHOLDS, np.arange(CERTAIN_FROM + 1), side="right")
        return cls(np.r_[-dp[:0:-1], dp], np.r_[100 - higher[:0:-1], higher])


@rule
def expected_score(difference: int, tables: Tables) -> int:
    """Return the expected score for a rating difference, in hundredths."""
    return tables.expected[max(-CERTAIN_FROM, min(CERTAIN_FROM, difference)) + CERTAIN_FROM]


@rule
def half_up(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


@rule
def percentage(half_points: int, games: int) -> int:
    return half_up(50 * half_points, games)


@rule
def performance(opponents: int, half_points: int, games: int, tables: Tables) -> int:
    """The mean of the opponents' ratings, which are given as a sum, plus dp (title regulation 1.4.8)."""
    return half_up(opponents, games) + tables.dp[percentage(half_points, games)]

"""The special formula, for players with few games or a perfect record: the rating that makes f zero.

f is the sum of the provisional win expectancies less the score, with the earlier games as played against an anchor.
"""

import math

from ratingbook.rulebooks.interface import results_of, rule
from ratingbook.rulebooks.uschess.formulas import EPSILON, HIGHEST_SPECIAL
from ratingbook.rulebooks.uschess.variables import ALL_LOSSES, ALL_WINS, UsEntrant, UsSection


@rule
def special_rating(entrant: UsEntrant, effective: float, record: int, section: UsSection) -> float:
    """Return the zero of f that lies nearest the anchor.

    f is straight between knots, so the zero is exact once its stretch is found. The rules walk from knot to knot,
    which takes time in the square of the games; halving the range between strides finds the same stretch sooner.
    """
    rating, score = entrant.rating, entrant.half_points / 2
    anchor = rating - 400 if record == ALL_WINS else rating + 400 if record == ALL_LOSSES else rating
    target = score + (effective if record == ALL_WINS else 0.0 if record == ALL_LOSSES else effective / 2)
    side, low = 1.0, anchor
    total, slope, knot = expectancy(low, side, anchor, effective, entrant, section)
    if total > target + EPSILON:  # the zero lies below: mirror the ratings, and search upward all the same
        side, low = -1.0, -anchor
        target = effective + entrant.played - target
        total, slope, knot = expectancy(low, side, anchor, effective, entrant, section)
    high = low + 6400
    while total < target - EPSILON and knot < math.inf:
        if total + slope * (knot - low) >= target - EPSILON:
            low = min(knot, low + (target - total) / slope)
            break
        low, middle = knot, (knot + high) / 2
        if middle > low and expectancy(middle, side, anchor, effective, entrant, section)[0] < target - EPSILON:
            low = middle
        else:
            high = middle
        total, slope, knot = expectancy(low, side, anchor, effective, entrant, section)
    return min(side * low, HIGHEST_SPECIAL)


@rule
def expectancy(
    at: float, side: float, anchor: float, effective: float, entrant: UsEntrant, section: UsSection
) -> tuple[float, float, float]:
    """The provisional win expectancy summed over the anchor and the opponents, its slope, and the next knot above."""
    results, total, slope, knot = results_of(entrant, section), 0.0, 0.0, math.inf
    other, games = side * anchor, effective
    for nth in range(-1, entrant.played):
        if nth >= 0:
            other, games = side * section.entrants[results[nth].opponent].counts_as, 1.0
        if at < other - 400:
            knot = other - 400 if other - 400 < knot else knot
        elif at < other + 400:
            total += games * (0.5 + (at - other) / 800)
            slope += games / 800
            knot = other + 400 if other + 400 < knot else knot
        else:
            total += games
    return total, slope, knot

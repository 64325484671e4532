"""Glickman's formulas, for every rulebook that is built on Glicko or Glicko-2.

A variance is RD squared. Here it is in units of the logistic curve, so it has been divided by the scale squared.
"""

import math

from ratingbook.rulebooks.arithmetic import rule

GLICKO_SCALE, GLICKO_2_SCALE = 400 / math.log(10), 173.7178
TOLERANCE, MOST_ITERATIONS = 1e-6, 1000


@rule
def weight(variance: float) -> float:
    """Return Glickman's g, which is how much a game counts against an opponent with this variance."""
    return 1.0 / math.sqrt(1.0 + 3.0 * variance / (math.pi * math.pi))


@rule
def expected_score(lead: float, g: float, scale: float) -> float:
    """Return Glickman's E for a lead in rating points."""
    return 1.0 / (1.0 + math.exp(min(-g * lead / scale, 700.0)))


@rule
def information(g: float, expected: float) -> float:
    """Return what one game adds to 1 / v."""
    return g * g * expected * (1.0 - expected)


@rule
def narrowed(variance: float, gained: float) -> float:
    """Return the variance after games that gave this much information."""
    return variance / (1.0 + variance * gained)


@rule
def new_volatility(volatility: float, variance: float, v: float, surplus: float, tau: float) -> float:
    """Step 5 of Glickman's example: the root of f, by the Illinois method."""
    anchor, spread = math.log(volatility * volatility), variance + v
    excess = v * surplus * v * surplus - spread
    a = anchor
    b = math.log(excess) if excess > 0 else anchor - tau
    f_a, f_b = slope(a, anchor, excess, spread, tau), slope(b, anchor, excess, spread, tau)
    while excess <= 0 and f_b < 0:
        b -= tau
        f_b = slope(b, anchor, excess, spread, tau)
    for _ in range(MOST_ITERATIONS):
        if abs(b - a) <= TOLERANCE or f_a == f_b:
            break
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = slope(c, anchor, excess, spread, tau)
        if f_c * f_b <= 0:
            a, f_a = b, f_b
        else:
            f_a /= 2
        b, f_b = c, f_c
    return math.exp(a / 2)


@rule
def slope(x: float, anchor: float, excess: float, spread: float, tau: float) -> float:
    """f(x), with `spread` for phi^2 + v and `excess` for Delta^2 less that."""
    squared = math.exp(x)
    return squared * (excess - squared) / (2 * (spread + squared) * (spread + squared)) - (x - anchor) / (tau * tau)


@rule
def volatility_after_one_game(volatility: float, variance: float, gained: float, surplus: float, tau: float) -> float:
    """Return the same root as `new_volatility`, within its tolerance, by one step of Newton's method.

    That holds for a single game, with a volatility up to 0.1 and a tau up to 1.2, as f is then nearly straight.
    """
    squared = volatility * volatility
    share = 1.0 / (1.0 + (variance + squared) * gained)  # v / (phi^2 + v + sigma^2)
    surprise, spread = squared * surplus * surplus * share * share, squared * gained * share
    f = (surprise - spread) / 2
    derivative = f - (surprise - spread / 2) * spread - 1.0 / (tau * tau)
    return volatility * math.exp(-f / derivative / 2)

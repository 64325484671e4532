"""The steps of one rating period. Both systems are worked in rating points, and differ only in how an RD grows."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.interface import Column, Game, Period, Player, Subject, Table, Trace, note, noted, rule, state

GLICKO_SCALE, GLICKO_2_SCALE = 400 / math.log(10), 173.7178
TOLERANCE, MOST_ITERATIONS = 1e-6, 1000
LEAST_INFORMATION = 1e-12  # a result that was certain would otherwise be divided by zero


class Terms(NamedTuple):
    volatile: bool  # Glicko-2
    scale: float  # rating points to one unit of the logistic curve
    start: float
    c: float
    tau: float
    least_variance: float
    most_variance: float
    first_due: int
    period_of: Column[int]  # the number of each day's period, from `first_due` on


@state
class GlickoPlayer(Player):
    """Idle periods are added to the variance only when the player is next used."""

    variance: float = 0.0  # RD squared, at the end of period `updated`
    volatility: float = 0.0
    updated: float = math.nan  # NaN for a newcomer
    # The period in hand:
    opening: float = 0.0  # the variance with which the player entered it
    weight: float = 0.0  # g of that
    information: float = 0.0  # the sum of g^2 E (1 - E)
    surplus: float = 0.0  # the sum of g (s - E)


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    rd: float
    weight: float
    expected: float


@noted
class Variances(NamedTuple):
    periods: float  # since the last update; NaN for a newcomer
    held: float
    opening: float
    narrowed: float
    kept: float  # within the limits


@noted
class Change(NamedTuple):
    surplus: float
    old_volatility: float
    new_volatility: float


@rule
def before_period(player: GlickoPlayer, period: Period, terms: Terms) -> None:
    enter(player, terms.period_of[period.due - terms.first_due], terms)


@rule
def add_game(player: GlickoPlayer, opponent: GlickoPlayer, game: Game, terms: Terms, trace: Trace) -> None:
    """Steps 3 and 4 of Glickman's Glicko-2 example: the sums for the variance and the improvement."""
    g = opponent.weight
    expected = 1.0 / (1.0 + math.exp(min(g * (opponent.rating - player.rating) / terms.scale, 700.0)))
    player.information += g * g * expected * (1.0 - expected)
    player.surplus += g * (game.half_points / 2 - expected)
    if game.watched:
        note(trace, game, Opponent(game.game_number, opponent.rating, math.sqrt(opponent.opening), g, expected))


@rule
def rating_after_period(player: GlickoPlayer, period: Period, terms: Terms, trace: Trace) -> float:
    number = terms.period_of[period.due - terms.first_due]
    rating = update(player, number, period, terms, trace)
    player.updated = float(number)
    return rating


@rule
def before_game(player: GlickoPlayer, game: Game, terms: Terms) -> None:
    enter(player, 0, terms)


@rule
def rating_after_game(player: GlickoPlayer, opponent: GlickoPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    """With a period for each game there is no calendar: every game is in period 0, and the one before in -1."""
    add_game(player, opponent, game, terms, trace)
    rating = update(player, 0, game, terms, trace)
    player.updated = -1.0
    return rating


@rule
def enter(player: GlickoPlayer, period: int, terms: Terms) -> None:
    """Step 1 of Glicko: the RD with which the player enters the period."""
    player.opening = opening_variance(player, period, terms)
    player.weight = weight(player.opening / (terms.scale * terms.scale))
    player.information = player.surplus = 0.0


@rule
def update(player: GlickoPlayer, period: int, subject: Subject, terms: Terms, trace: Trace) -> float:
    """Steps 5 to 8 of the Glicko-2 example, and step 2 of Glicko: store the new RD, and return the new rating."""
    squared_scale, information = terms.scale * terms.scale, max(player.information, LEAST_INFORMATION)
    prior, volatility = player.opening / squared_scale, player.volatility
    if terms.volatile:
        player.volatility = new_volatility(volatility, prior, 1.0 / information, player.surplus, terms.tau)
        prior += player.volatility * player.volatility
    variance = prior / (1.0 + prior * information) * squared_scale
    kept = min(max(variance, terms.least_variance), terms.most_variance)
    if subject.watched:
        note(trace, subject, Variances(period - player.updated, player.variance, player.opening, variance, kept))
        note(trace, subject, Change(player.surplus, volatility, player.volatility))
    player.variance = kept
    return player.rating + variance / terms.scale * player.surplus


@rule
def weight(variance: float) -> float:
    """Return Glickman's g for a variance that is given in units of the logistic curve."""
    return 1.0 / math.sqrt(1.0 + 3.0 * variance / (math.pi * math.pi))


@rule
def widened(player: GlickoPlayer, periods: float, terms: Terms) -> float:
    """The player's variance after this many periods without a game."""
    variance = player.variance
    if periods > 0:  # false for a newcomer's NaN
        drift = player.volatility * terms.scale if terms.volatile else terms.c
        variance += periods * drift * drift
    return min(variance, terms.most_variance)


@rule
def opening_variance(player: GlickoPlayer, period: int, terms: Terms) -> float:
    """Return the variance with which the player enters the period. Glicko widens it first, and Glicko-2 afterwards."""
    return widened(player, period - player.updated - int(terms.volatile), terms)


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
def deviation(slot: int, players: Table[GlickoPlayer], period: int, terms: Terms) -> float:
    """The player's RD at the end of the period, if they play no more."""
    return math.sqrt(widened(players[slot], period - players[slot].updated, terms))


@rule
def prediction(
    game: int, sides: tuple[Column[int], Column[int]], players: Table[GlickoPlayer], period: int, terms: Terms
) -> float:
    """White's expected score in the period, allowing for the RD of both players."""
    white, black = players[sides[0][game]], players[sides[1][game]]
    variance = opening_variance(white, period, terms) + opening_variance(black, period, terms)
    ours = terms.start if math.isnan(white.rating) else white.rating
    theirs = terms.start if math.isnan(black.rating) else black.rating
    gap = (theirs - ours) / terms.scale
    return 1.0 / (1.0 + math.exp(min(weight(variance / (terms.scale * terms.scale)) * gap, 700.0)))

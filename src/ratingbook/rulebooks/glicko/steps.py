"""The steps of one rating period. Both systems are worked in rating points, and differ only in how an RD grows."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.interface import (
    Column,
    Game,
    Period,
    Player,
    Subject,
    Table,
    Trace,
    glicko,
    note,
    noted,
    rule,
    state,
)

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
    expected = glicko.expected_score(player.rating - opponent.rating, g, terms.scale)
    player.information += glicko.information(g, expected)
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
    player.weight = glicko.weight(player.opening / (terms.scale * terms.scale))
    player.information = player.surplus = 0.0


@rule
def update(player: GlickoPlayer, period: int, subject: Subject, terms: Terms, trace: Trace) -> float:
    """Steps 5 to 8 of the Glicko-2 example, and step 2 of Glicko: store the new RD, and return the new rating."""
    squared_scale, information = terms.scale * terms.scale, max(player.information, LEAST_INFORMATION)
    prior, volatility = player.opening / squared_scale, player.volatility
    if terms.volatile:
        player.volatility = glicko.new_volatility(volatility, prior, 1.0 / information, player.surplus, terms.tau)
        prior += player.volatility * player.volatility
    variance = glicko.narrowed(prior, information) * squared_scale
    kept = min(max(variance, terms.least_variance), terms.most_variance)
    if subject.watched:
        note(trace, subject, Variances(period - player.updated, player.variance, player.opening, variance, kept))
        note(trace, subject, Change(player.surplus, volatility, player.volatility))
    player.variance = kept
    return player.rating + variance / terms.scale * player.surplus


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
    return glicko.expected_score(ours - theirs, glicko.weight(variance / (terms.scale * terms.scale)), terms.scale)

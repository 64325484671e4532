"""Rating one period after another. Both systems are worked in rating points, and differ only in how an RD grows."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.kernel import (
    AHEAD,
    FIRST_CODE,
    LN_10,
    STEP,
    Column,
    Games,
    Held,
    Trace,
    batch_end,
    note,
    read_ahead,
    rule,
)

GLICKO_SCALE, GLICKO_2_SCALE = 400 / LN_10, 173.7178
TOLERANCE, MOST_ITERATIONS = 1e-6, 1000
LEAST_INFORMATION = 1e-12  # a result that was certain would otherwise be divided by zero
GAME, DEVIATION, CHANGE = range(FIRST_CODE, FIRST_CODE + 3)


class Terms(NamedTuple):
    volatile: bool  # Glicko-2
    scale: float  # rating points to one unit of the logistic curve
    start: float
    c: float
    tau: float
    least_variance: float
    most_variance: float
    due: Column  # by game, its period's last day; empty if each game is its own period
    period_of: Column  # by day, from the first game's `due` on
    spare: Column  # for read_ahead


class GlickoState(NamedTuple):
    """What Glicko keeps for each player beside the rating. Idle periods are added only when the player is next used."""

    variance: Column  # RD squared, at the end of period `updated`
    volatility: Column
    updated: Column  # NaN for a newcomer
    # The period in hand:
    weight: Column  # g of the player's RD; 0 until their first game in it
    information: Column  # the sum of g^2 E (1 - E)
    surplus: Column  # the sum of g (s - E)
    played: Column
    last_game: Column


@rule
def rate_periods(
    first: int, stop: int, games: Games, held: Held, terms: Terms, state: GlickoState, present: Column, trace: Trace
) -> None:
    while first < stop:
        end, period, count = first + 1, 0, 0
        if len(terms.due):
            end, period = batch_end(terms.due, first, stop), terms.period_of[terms.due[first] - terms.due[0]]
        for game in range(first, end):
            if game % AHEAD == 0:
                for side in (games.white, games.black):
                    read_players(side, game, min(game + AHEAD, stop), held, state, terms.spare)
            white, black = games.white[game], games.black[game]
            for player in (white, black):
                if state.weight[player] == 0:
                    variance = opening_variance(player, period, terms, state)
                    state.weight[player] = weight(variance / (terms.scale * terms.scale))
                    present[count] = player
                    count += 1
            add_game(white, black, game, games.score[game], period, games, held, terms, state, trace)
            add_game(black, white, game, 2 - games.score[game], period, games, held, terms, state, trace)
        for at in range(count):
            if at % AHEAD == AHEAD - 1:
                read_players(present, at, min(at + AHEAD, count), held, state, terms.spare)
            settle(present[at], period, held, terms, state, trace)
        first = end


@rule
def read_players(players: Column, first: int, stop: int, held: Held, state: GlickoState, spare: Column) -> None:
    for column in (held.rating, held.peak, state.variance):
        read_ahead(column, 0, players, first, stop, spare)


@rule
def weight(variance: float) -> float:
    """Return Glickman's g for a variance that is given in units of the logistic curve."""
    return 1.0 / math.sqrt(1.0 + 3.0 * variance / (math.pi * math.pi))


@rule
def widened(player: int, periods: float, terms: Terms, state: GlickoState) -> float:
    """The player's variance after this many periods without a game."""
    variance: float = state.variance[player]
    if periods > 0:  # false for a newcomer's NaN
        drift = state.volatility[player] * terms.scale if terms.volatile else terms.c
        variance += periods * drift * drift
    return min(variance, terms.most_variance)


@rule
def opening_variance(player: int, period: int, terms: Terms, state: GlickoState) -> float:
    """Return the variance with which the player enters the period. Glicko widens it first, and Glicko-2 afterwards."""
    return widened(player, period - state.updated[player] - int(terms.volatile), terms, state)


@rule
def rating_of(player: int, held: Held, terms: Terms) -> float:
    rating: float = held.rating[player]
    return terms.start if math.isnan(rating) else rating


@rule
def add_game(
    player: int,
    opponent: int,
    game: int,
    half_points: int,
    period: int,
    games: Games,
    held: Held,
    terms: Terms,
    state: GlickoState,
    trace: Trace,
) -> None:
    state.last_game[player] = game
    if games.day[game] > held.frozen[player]:
        g, theirs = state.weight[opponent], rating_of(opponent, held, terms)
        expected = 1.0 / (1.0 + math.exp(min(g * (theirs - rating_of(player, held, terms)) / terms.scale, 700.0)))
        state.information[player] += g * g * expected * (1.0 - expected)
        state.surplus[player] += g * (half_points / 2 - expected)
        state.played[player] += 1
        if trace.on:
            their_rd = math.sqrt(opening_variance(opponent, period, terms, state))
            note(trace, GAME, player, game, theirs, their_rd, g, expected)


@rule
def settle(player: int, period: int, held: Held, terms: Terms, state: GlickoState, trace: Trace) -> None:
    before = after = rating_of(player, held, terms)
    game = int(state.last_game[player])
    if state.played[player]:
        squared_scale, opening = terms.scale * terms.scale, opening_variance(player, period, terms, state)
        information, surplus = max(state.information[player], LEAST_INFORMATION), state.surplus[player]
        prior, volatility = opening / squared_scale, state.volatility[player]
        if terms.volatile:
            state.volatility[player] = new_volatility(volatility, prior, 1.0 / information, surplus, terms.tau)
            prior += state.volatility[player] * state.volatility[player]
        variance = prior / (1.0 + prior * information) * squared_scale
        after = before + variance / terms.scale * surplus
        kept = min(max(variance, terms.least_variance), terms.most_variance)
        if trace.on:
            elapsed = period - state.updated[player]
            note(trace, DEVIATION, player, game, state.variance[player], elapsed, opening, variance, kept)
            note(trace, CHANGE, player, game, surplus, volatility, state.volatility[player])
        # With a period for each game there is no calendar: every game follows the one before directly.
        state.variance[player], state.updated[player] = kept, period if len(terms.due) else -1
        held.rating[player] = after
        held.games[player] += int(state.played[player])
        held.peak[player] = max(held.peak[player], after)
    state.weight[player] = state.information[player] = state.surplus[player] = state.played[player] = 0.0
    if trace.on:
        note(trace, STEP, player, game, before, after, held.games[player])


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
def deviations(
    first: int, stop: int, players: Column, period: int, terms: Terms, state: GlickoState, found: Column
) -> None:
    """Each player's RD at the end of the period, if they play no more."""
    for at in range(first, stop):
        found[at] = math.sqrt(widened(players[at], period - state.updated[players[at]], terms, state))


@rule
def predictions(
    first: int,
    stop: int,
    white: Column,
    black: Column,
    period: int,
    held: Held,
    terms: Terms,
    state: GlickoState,
    found: Column,
) -> None:
    """White's expected score in the period, allowing for the RD of both players."""
    for at in range(first, stop):
        variance = opening_variance(white[at], period, terms, state) + opening_variance(black[at], period, terms, state)
        gap = (rating_of(black[at], held, terms) - rating_of(white[at], held, terms)) / terms.scale
        found[at] = 1.0 / (1.0 + math.exp(min(weight(variance / (terms.scale * terms.scale)) * gap, 700.0)))

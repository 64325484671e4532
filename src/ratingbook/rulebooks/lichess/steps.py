"""One game on Lichess, in the six steps that docs/rulebooks/lichess.md numbers. All figures are in rating points."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.interface import ByGame, Column, Game, Player, Table, Trace, glicko, note, noted, rule, state

SCALE, TAU = glicko.GLICKO_2_SCALE, 0.75
PERIODS_PER_DAY, SECONDS_PER_DAY = 0.21436, 86_400
LOWEST_RD, HIGHEST_RD, PROVISIONAL_RD = 45.0, 500.0, 110.0
FIRST_VOLATILITY, HIGHEST_VOLATILITY = 0.09, 0.1
LOWEST_RATING, LARGEST_CHANGE = 400.0, 700.0


class Terms(NamedTuple):
    advantage: float
    advantage_from: int  # a day
    multipliers: Column[float]  # by list


@state
class LichessPlayer(Player):
    is_bot: bool = False
    variance: float = HIGHEST_RD * HIGHEST_RD  # RD squared, at the moment `updated`
    volatility: float = FIRST_VOLATILITY
    updated: float = math.inf  # in days since 1970, with the fraction; infinite if there is nothing to age from
    opening: float = 0.0  # the variance with which the player enters the game in hand


@noted
class Ageing(NamedTuple):
    days: float
    held: float  # these two are variances
    opening: float
    volatility: float


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    variance: float
    advantage: float  # the player's own, so it is negative for Black
    weight: float
    expected: float


@noted
class Update(NamedTuple):
    change: float
    variance: float
    volatility: float


@noted
class Multiplied(NamedTuple):
    multiplier: float
    change: float


@noted
class Halved(NamedTuple):
    change: float
    variance: float
    volatility: float


@noted
class Limited(NamedTuple):
    rating: float
    variance: float
    volatility: float


@rule
def before_game(player: LichessPlayer, game: Game, terms: Terms) -> None:
    player.opening = aged_variance(player, moment_of(game))


@rule
def new_rating(player: LichessPlayer, opponent: LichessPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    if game.watched:
        days = idle_days(player, moment_of(game))
        note(trace, game, Ageing(days, player.variance, player.opening, player.volatility))
    change, variance, volatility = glicko_2_update(player, opponent, advantage_in(game, terms), game, trace)
    change = with_gain_multiplied(change, game, terms, trace)
    if opponent.is_bot and not player.is_bot:
        change, variance, volatility = halfway(player, change, variance, volatility, game, trace)
    return within_limits(player, change, variance, volatility, game, trace)


@rule
def aged_variance(player: LichessPlayer, moment: float) -> float:
    """Step 1: the RD grows with the time since the player's last game on this list."""
    drift = player.volatility * SCALE
    return within_rd_limits(player.variance + PERIODS_PER_DAY * idle_days(player, moment) * drift * drift)


@rule
def advantage_in(game: Game, terms: Terms) -> float:
    """Step 2: in the expected score, White's lead is larger by the advantage, and Black's is smaller by it."""
    if game.day < terms.advantage_from:
        return 0.0
    return terms.advantage if game.is_white else -terms.advantage


@rule
def glicko_2_update(
    player: LichessPlayer, opponent: LichessPlayer, advantage: float, game: Game, trace: Trace
) -> tuple[float, float, float]:
    """Step 3: Glicko-2 for this game alone. The new volatility does not widen the RD, as step 1 has aged it."""
    weight = glicko.weight(opponent.opening / (SCALE * SCALE))
    expected = glicko.expected_score(player.rating + advantage - opponent.rating, weight, SCALE)
    information = glicko.information(weight, expected)
    surplus, prior = weight * (game.half_points / 2 - expected), player.opening / (SCALE * SCALE)
    volatility = glicko.volatility_after_one_game(player.volatility, prior, information, surplus, TAU)
    variance = glicko.narrowed(prior, information) * (SCALE * SCALE)
    change = variance / SCALE * surplus
    if game.watched:
        note(trace, game, Opponent(game.game_number, opponent.rating, opponent.opening, advantage, weight, expected))
        note(trace, game, Update(change, variance, volatility))
    return change, variance, volatility


@rule
def with_gain_multiplied(change: float, game: Game, terms: Terms, trace: Trace) -> float:
    """Step 4: a gain is multiplied by the list's multiplier, and a loss is left alone."""
    multiplier = terms.multipliers[game.list_number]
    multiplied = change * (multiplier if change > 0 else 1.0)
    if game.watched and multiplied != change:
        note(trace, game, Multiplied(multiplier, multiplied))
    return multiplied


@rule
def halfway(
    player: LichessPlayer, change: float, variance: float, volatility: float, game: Game, trace: Trace
) -> tuple[float, float, float]:
    """Step 5: a human who played a bot keeps the midpoint of old and new, for rating, RD and volatility."""
    rd = (math.sqrt(player.opening) + math.sqrt(variance)) / 2
    halved = Halved(change / 2, rd * rd, (player.volatility + volatility) / 2)
    note(trace, game, halved)
    return halved.change, halved.variance, halved.volatility


@rule
def within_limits(
    player: LichessPlayer, change: float, variance: float, volatility: float, game: Game, trace: Trace
) -> float:
    """Step 6: store the RD and the volatility, and return the rating, each within its limits."""
    player.variance, player.volatility = within_rd_limits(variance), min(volatility, HIGHEST_VOLATILITY)
    player.updated = moment_of(game)
    rating = max(player.rating + min(max(change, -LARGEST_CHANGE), LARGEST_CHANGE), LOWEST_RATING)
    if game.watched:
        note(trace, game, Limited(rating, player.variance, player.volatility))
    return rating


@rule
def within_rd_limits(variance: float) -> float:
    return min(max(variance, LOWEST_RD * LOWEST_RD), HIGHEST_RD * HIGHEST_RD)


@rule
def moment_of(game: Game) -> float:
    return game.day + game.time / SECONDS_PER_DAY


@rule
def idle_days(player: LichessPlayer, moment: float) -> float:
    return max(moment - player.updated, 0.0)


@rule
def deviation(slot: int, players: Table[LichessPlayer], day: int) -> float:
    """Return the player's RD at the start of the day, or after their last game if that is later."""
    return math.sqrt(aged_variance(players[slot], float(day)))


@rule
def prediction(game: int, leads: Column[float], variances: Column[float]) -> float:
    """Return White's expected score, from White's lead and the sum of both players' variances."""
    return glicko.expected_score(leads[game], glicko.weight(variances[game] / (SCALE * SCALE)), SCALE)


STEPS = ByGame(new_rating, before_game, LichessPlayer)

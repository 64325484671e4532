"""The steps of Elo, by game or by period."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.interface import (
    Column,
    Game,
    Int8,
    Period,
    Player,
    Subject,
    Trace,
    logistic,
    note,
    noted,
    rule,
    state,
)

OWN_K = -1  # in place of the number of a rule, for a player whose K is in the roster


class Terms(NamedTuple):
    scale: float
    advantage: float
    cap: float
    floor: float
    whole: bool
    provisional_games: int
    provisional_weight: float
    # The rules for K, as in `KRule`:
    k: Column[float]
    under_games: Column[float]
    from_rating: Column[float]


@state
class EloPlayer(Player):
    is_experienced: bool = False  # the roster gave a rating with no count of games, so no rule about games applies
    is_provisional: bool = False
    k_rule: Int8 = 0
    k: float = 0.0
    surplus: float = 0.0  # score less expectation in the period in hand


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    expected: float
    weight: float


@noted
class Change(NamedTuple):
    k: float
    exact: float
    rounded: float


@noted
class Standing(NamedTuple):
    games: int
    is_provisional: bool
    k_rule: int


@noted
class Limited(NamedTuple):
    rating: float
    limit: float  # a floor or a ceiling


@rule
def apply_house_rules(player: EloPlayer, subject: Subject, terms: Terms) -> None:
    """Before a game or a period, find whether the player is provisional, and take K from the first rule that fits."""
    player.is_provisional = not player.is_experienced and player.games < terms.provisional_games
    if player.k_rule == OWN_K:
        return
    for at in range(len(terms.k)):
        fits_games = (
            math.isinf(terms.under_games[at]) if player.is_experienced else player.games < terms.under_games[at]
        )
        if fits_games and player.rating >= terms.from_rating[at]:
            player.k_rule, player.k = at, terms.k[at]
            return


@rule
def surplus_in(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    """Return the score less the expected score. It is found from White's side, so that the two cancel exactly."""
    lead = (player.rating - opponent.rating if game.is_white else opponent.rating - player.rating) + terms.advantage
    expected = logistic(math.copysign(terms.cap, lead) if abs(lead) > terms.cap else lead, terms.scale)
    surplus = game.half_points / 2 - expected if game.is_white else expected - (1 - game.half_points / 2)
    is_weighted = opponent.is_provisional and not player.is_provisional
    if game.watched:
        own, weight = expected if game.is_white else 1 - expected, terms.provisional_weight if is_weighted else 1.0
        note(trace, game, Opponent(game.game_number, opponent.rating, own, weight))
    return surplus * terms.provisional_weight if is_weighted else surplus


@rule
def moved(player: EloPlayer, surplus: float, subject: Subject, terms: Terms, trace: Trace) -> float:
    """Return the rating plus K times the surplus, between the floor and the ceiling."""
    change = player.k * surplus
    rounded = math.copysign(math.floor(abs(change) + 0.5), change) if terms.whole else change
    rating = player.rating + rounded
    if subject.watched:
        if terms.provisional_games or len(terms.k) > 1:
            note(trace, subject, Standing(player.games, player.is_provisional, player.k_rule))
        note(trace, subject, Change(player.k, change, rounded))
    if rating >= terms.floor and player.floor <= rating <= player.ceiling:
        return rating
    limit = min(max(rating, terms.floor, player.floor), player.ceiling)
    note(trace, subject, Limited(rating, limit))
    return limit


@rule
def rating_after_game(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    return moved(player, surplus_in(player, opponent, game, terms, trace), game, terms, trace)


@rule
def add_game(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> None:
    player.surplus += surplus_in(player, opponent, game, terms, trace)


@rule
def rating_after_period(player: EloPlayer, period: Period, terms: Terms, trace: Trace) -> float:
    surplus, player.surplus = player.surplus, 0.0
    return moved(player, surplus, period, terms, trace)

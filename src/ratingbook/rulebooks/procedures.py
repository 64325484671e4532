"""The three ways of rating, by game, by period and by event, and what each hands to a rulebook's steps.

The loops that call the steps are in `engine/loops.py`. `Terms` is whatever the rulebook's pool has in `terms`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import isfunction
from typing import Any, Generic, NamedTuple, TypeVar

from ratingbook.model.dates import LONG_AGO
from ratingbook.rulebooks.arithmetic import RULES, rule
from ratingbook.rulebooks.notes import Subject, Trace
from ratingbook.rulebooks.storage import Column, Int8, Table, state


@state
class Player:
    """What a player holds on one list. Its slot, or row in the table, is list number * players + player number."""

    rating: float = math.nan  # NaN if unrated
    peak: float = -math.inf
    floor: float = -math.inf
    ceiling: float = math.inf
    games: int = 0
    frozen: int = LONG_AGO  # the roster's rating already includes games up to this day
    played: int = 0  # games in the period in hand
    last_game: int = -1  # of the period in hand
    private: bool = False  # the rating would give away a birth date
    private_peak: bool = False


@state
class Game(Subject):
    """One game, as one of its players sees it."""

    is_white: bool = False
    half_points: int = 0
    day: int = 0  # since 1970
    time: int = 0  # seconds after midnight, or 0 if not given
    list_number: int = 0


@state
class Period(Subject):
    """One player's rating period."""

    due: int = 0  # the day on which it takes effect
    list_number: int = 0
    before: float = 0.0  # the rating that the player's history shows before it


@state
class Event:
    """Games that are rated together."""

    number: int = 0  # in the record
    first_game: int = 0
    stop_game: int = 0
    due: int = 0  # the day on which it takes effect: its last, unless the rulebook has its own order
    is_match: bool = False


@state
class Entrant(Subject):
    """A player in an event, on one list."""

    already_counted: bool = False  # the roster's rating includes this event, which must not move it
    private_before: bool = False
    player_number: int = 0
    before: float = 0.0  # the rating that the player's history shows before the event; NaN if unrated
    played: int = 0
    half_points: int = 0
    first_result: int = 0
    stop_result: int = 0
    meetings: int = 0  # for `most_meetings`


@state
class Result:
    """One of an entrant's games."""

    opponent: int = 0  # in `section.entrants`
    game_number: int = 0
    half_points: Int8 = 0
    is_white: bool = False


AnyPlayer = TypeVar("AnyPlayer", bound=Player)
AnyEntrant = TypeVar("AnyEntrant", bound=Entrant)
AnyEvent = TypeVar("AnyEvent", bound=Event)
Terms = TypeVar("Terms")


class Section(NamedTuple, Generic[AnyPlayer, AnyEntrant, AnyEvent, Terms]):
    """One event's games on one list, laid out by player, as on a crosstable."""

    event: AnyEvent
    list_number: int
    entrants: Sequence[AnyEntrant]
    results: Sequence[Result]  # see `results_of`
    players: Table[AnyPlayer]  # by slot
    player_count: int
    skipped: Column[int]  # by game: 0, or a key of `Pool.reasons` if the game is not rated
    terms: Terms
    trace: Trace


AnySection = Section[Any, Any, Any, Any]


@rule
def results_of(entrant: Entrant, section: AnySection) -> Sequence[Result]:
    return section.results[entrant.first_result : entrant.stop_result]


@rule
def on_list(list_number: int, entrant: Entrant, section: Section[AnyPlayer, Any, Any, Any]) -> AnyPlayer:
    """Return what the entrant holds on any list."""
    return section.players[list_number * section.player_count + entrant.player_number]


@rule
def most_meetings(entrant: Entrant, section: Section[Any, AnyEntrant, Any, Any]) -> int:
    """Return the most games that the entrant has against one opponent."""
    most, results = 0, results_of(entrant, section)
    for result in results:
        opponent = section.entrants[result.opponent]
        opponent.meetings += 1
        most = max(most, opponent.meetings)
    for result in results:
        section.entrants[result.opponent].meetings = 0
    return most


@rule
def store_rating(player: Player, rating: float, played: int) -> None:
    """Give the player a new rating from this many more games, and raise the peak to it."""
    player.rating = rating
    player.games += played
    player.peak = rating if rating > player.peak else player.peak


class _Steps:
    def __post_init__(self) -> None:
        """A step without the mark would work until the first job that is large enough to be compiled."""
        for step in vars(self).values():
            if isfunction(step) and step not in RULES:
                raise TypeError(f"the step {step.__name__} must be marked @rule")


@dataclass(frozen=True)
class ByGame(_Steps, Generic[AnyPlayer, Terms]):
    """Each game is rated at once. Both new ratings are found before either is stored."""

    new_rating: Callable[[AnyPlayer, AnyPlayer, Game, Terms, Trace], float]
    """Takes the player and the opponent."""
    before_game: Callable[[AnyPlayer, Game, Terms], None] | None = None
    """Called first for both players, to work out what each needs to know of the other."""
    player: type[Player] = Player


@dataclass(frozen=True)
class ByPeriod(_Steps, Generic[AnyPlayer, Terms]):
    """All the games of a period are rated from the ratings before it."""

    period: str  # "event", "day", "week" or "month"
    add_game: Callable[[AnyPlayer, AnyPlayer, Game, Terms, Trace], None]
    """Takes the player and the opponent."""
    new_rating: Callable[[AnyPlayer, Period, Terms, Trace], float]
    """Called at the close, for each player with a game that counts."""
    before_period: Callable[[AnyPlayer, Period, Terms], None] | None = None
    """Called for each player, before their first game in the period."""
    player: type[Player] = Player


@dataclass(frozen=True)
class ByEvent(_Steps, Generic[AnyPlayer, AnyEntrant, AnyEvent, Terms]):
    """Each event is rated whole, on each list that takes some of its games."""

    rate_section: Callable[[Section[AnyPlayer, AnyEntrant, AnyEvent, Terms]], None]
    before_event: Callable[[Section[AnyPlayer, AnyEntrant, AnyEvent, Terms]], None] | None = None
    """Called for each of the event's lists before any is rated, so that one list can start from another."""
    new_rating: Callable[[AnyPlayer, Period, Terms, Trace], float] | None = None
    """For rules under which events only add to `player.played` and other sums, and ratings move when a period closes.

    The period is all the events that are due on one day.
    """
    player: type[Player] = Player
    entrant: type[Entrant] = Entrant
    event: type[Event] = Event


Procedure = ByGame[Any, Any] | ByPeriod[Any, Any] | ByEvent[Any, Any, Any, Any]

"""What the USCF classic steps work on, and the notes that they make for the working."""

from typing import NamedTuple

from ratingbook.rulebooks.interface import Column, Event, Player, Section, noted, state
from ratingbook.rulebooks.matches import MatchLog
from ratingbook.rulebooks.norms import NormEntrant
from ratingbook.rulebooks.prizes import Prizes

REGULAR, QUICK = 0, 1
UNRATED, PROVISIONAL, ESTABLISHED = 0, 1, 2
BEFORE_EVENT, AFTER_EVENT, ESTIMATE = 0, 1, 2  # which of an opponent's ratings was used
NO_LINK = 2  # why a game is skipped


@state
class ClassicEntrant(NormEntrant):
    group: int = UNRATED
    rating: float = 0.0  # before the event; for an unrated player, the estimate of D3
    games: int = 0  # before the event
    wave: int = 0  # D3: 0 for a rated player, then steps away from one; -1 if not reached


@state
class ClassicEvent(Event):
    half_k: bool = False
    three_years_before: int = 0


class Terms(NamedTuple):
    start: float  # NaN if the officer gave none
    assumed: Column[float]  # by slot: an unrated player's own assumed start, or NaN
    expectancy: Column[int]  # by difference + CERTAIN_FROM
    k: Column[int]  # three bands for each list
    queue: Column[int]  # entrants in the order in which D3 reaches them
    prizes: Prizes
    matches: MatchLog
    norms: Column[int]


ClassicSection = Section[Player, ClassicEntrant, ClassicEvent, Terms]


@noted
class QuickStart(NamedTuple):
    rating: float
    games: int


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    which: int
    worth: float  # the performance in Equation I, or the expected thousandths in Equation II


@noted
class Average(NamedTuple):
    earlier_games: int
    performances: float
    mean: float
    rating: int


@noted
class Change(NamedTuple):
    k: float
    half_k: bool
    surplus: int  # score less expectation, in thousandths
    rating: int


@noted
class Crossing(NamedTuple):
    rating: int
    boundary: int
    hundredths: int
    adjusted: int


@noted
class MatchLimits(NamedTuple):
    change: int
    in_one_match: int
    net: float  # from earlier matches
    allowed: int


@noted
class HeldAtCeiling(NamedTuple):
    rating: int
    ceiling: float


@noted
class LiftedToFloor(NamedTuple):
    rating: int
    floor: int


@noted
class NewFloor(NamedTuple):
    floor: float

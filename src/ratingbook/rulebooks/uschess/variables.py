"""What the US Chess steps work on, and the notes that they make for the working."""

from typing import NamedTuple

from ratingbook.rulebooks.interface import Column, Event, Int8, Player, Section, Table, noted, rule, state
from ratingbook.rulebooks.matches import MatchLog
from ratingbook.rulebooks.norms import NormEntrant
from ratingbook.rulebooks.prizes import Prizes
from ratingbook.rulebooks.uschess.editions import LISTS, Edition

MIXED, ALL_WINS, ALL_LOSSES = 0, 1, 2  # a player's earlier games
# Where a start comes from; the numbers below FIDE are the lists.
FIDE, CFC, BLEND, AGE, ADULT, UNKNOWN_AGE, OWN = range(len(LISTS), len(LISTS) + 7)
# What is private about a rating in a blend: its weight alone, or the rating too.
PRIVATE_WEIGHT, PRIVATE_RATING = 1, 2


@state
class UsPlayer(Player):
    record: Int8 = MIXED
    half_game: Int8 = 0  # left over from a half-K event
    dated: int = 0  # days from LONG_AGO to the last event; 0 if that is not known
    wins: int = 0
    draws: int = 0
    events: int = 0  # of three games or more
    master_games: int = 0
    floor_peak: float = 0.0  # the peak that earns a floor; an officer's floor clears it


@state
class Background:
    """What the roster says of a player, for a start. NaN where it says nothing."""

    born: float = 0.0
    fide: float = 0.0
    fide_date: float = 0.0
    cfc: float = 0.0
    cfc_converted: float = 0.0
    cfc_date: float = 0.0
    adult: bool = False
    cfc_wanted: bool = False  # set by the rules: the start needs a converted value that was not given


@state
class Start:
    """How a player started on one list."""

    own: float = 0.0  # the roster's rating on no games; 0 if none
    rating: float = 0.0
    by_age: bool = False  # a young player's birth date entered it


@state
class UsEntrant(NormEntrant):
    rating: float = 0.0  # R0
    games: float = 0.0  # N
    effective_games: float = 0.0  # N'
    estimate: float = 0.0  # step 3, or else R0
    intermediate: float = 0.0  # step 4
    final: float = 0.0  # step 5, and then within its limits
    counts_as: float = 0.0  # the rating that opponents use in the step in hand
    record: Int8 = MIXED
    private_intermediate: bool = False  # known only if somebody is watched


@state
class UsEvent(Event):
    half_k: bool = False
    dual_k: bool = False  # all its Regular games are Quick ones too, under an edition that lowers K for that
    edition: Int8 = 0
    three_years_before: int = 0


class Terms(NamedTuple):
    unknown_age_start: float
    editions: Table[Edition]
    backgrounds: Table[Background]  # by player
    starts: Table[Start]  # by slot
    prizes: Prizes
    matches: MatchLog
    norms: Column[int]


UsSection = Section[UsPlayer, UsEntrant, UsEvent, Terms]


@rule
def edition_of(section: UsSection) -> Edition:
    return section.terms.editions[section.event.edition]


@noted
class BlendedRating(NamedTuple):
    source: int
    rating: float
    games: int
    days_old: float
    weight: float
    secret: int  # 0, PRIVATE_WEIGHT or PRIVATE_RATING


@noted
class InitialRating(NamedTuple):
    rating: float
    games: int
    source: int
    private: bool
    too_young: bool  # the birth date was taken for an error


@noted
class Passes(NamedTuple):
    rating: float
    games: float
    effective_games: float
    estimate: float
    intermediate: float
    private_intermediate: bool


@noted
class Opponent(NamedTuple):
    game_number: int
    estimate: float
    intermediate: float
    expected: float
    private_estimate: bool
    private_intermediate: bool


@noted
class SpecialFormula(NamedTuple):
    record: int
    rating: float


@noted
class KFactor(NamedTuple):
    k: float
    share: float  # a half in a half-K event
    dual_share: float


@noted
class StandardFormula(NamedTuple):
    change: float
    multiplier: int
    threshold: float
    bonus: float
    rating: float


@noted
class StoredWhole(NamedTuple):
    exact: float
    rating: float


@noted
class MatchLimit(NamedTuple):
    change: float
    allowed: float
    limit: int
    net: float  # from earlier matches


@noted
class LifeMaster(NamedTuple):
    floor: int


@noted
class HeldAtCeiling(NamedTuple):
    rating: float
    ceiling: float


@noted
class LiftedToFloor(NamedTuple):
    rating: float
    floor: float
    in_match: bool


@noted
class NewFloor(NamedTuple):
    floor: float

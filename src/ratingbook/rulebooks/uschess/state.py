"""What the US Chess rules work on, and the codes of the notes that they make."""

from typing import NamedTuple

from ratingbook.rulebooks.kernel import FIRST_CODE, Column
from ratingbook.rulebooks.prizes import Prizes
from ratingbook.rulebooks.uschess.editions import LISTS, Edition

SOURCE, START, GAME, STEPS, SPECIAL, K, STANDARD, BONUS = range(FIRST_CODE, FIRST_CODE + 8)
WHOLE, MATCH, CEILING, PRIZE, FLOOR, NEW_FLOOR, LIFE_MASTER, NORM = range(FIRST_CODE + 8, FIRST_CODE + 16)
# Where a start comes from; the numbers below FIDE are the lists.
FIDE, CFC, BLEND, AGE, ADULT, UNKNOWN_AGE, OWN = range(len(LISTS), len(LISTS) + 7)
# What is private about a rating in a blend: its weight alone, or the rating too.
PRIVATE_WEIGHT, PRIVATE_RATING = 1, 2


class Terms(NamedTuple):
    players: int
    start: float  # for an unknown age
    rules: Edition  # columns, by edition
    lists: Column  # by game, a bit a list
    edition: Column  # by event, like the next five
    end: Column
    half_k: Column
    is_match: Column
    three_years_before: Column
    prizes: Prizes


class Background(NamedTuple):
    """What the roster says of each player, for a start. NaN where it says nothing."""

    born: Column
    adult: Column
    fide: Column
    fide_date: Column
    cfc: Column
    cfc_converted: Column
    cfc_date: Column
    cfc_wanted: Column  # set by the rules: the start needs a converted value that was not given


class Career(NamedTuple):
    """What US Chess keeps for each slot, beyond what is in Held. Every figure begins at zero."""

    floor_peak: Column  # the peak that earns a floor; an officer's floor clears it
    dated: Column  # days from LONG_AGO to the last event; 0 if that is not known
    wins: Column
    draws: Column
    events: Column  # of three games or more
    master_games: Column
    record: Column
    half_game: Column  # left over from a half-K event
    private: Column  # the rating, or the start if there is none, would give away the birth date
    private_peak: Column


class Starts(NamedTuple):
    """The rating and games with which each unrated slot starts."""

    own: Column  # the roster's rating on no games; 0 if none
    rating: Column
    games: Column
    by_age: Column  # a young player's birth date entered it
    settled: Column


class Sheet(NamedTuple):
    """The figures of the section in hand, by seat."""

    before: Column  # R0
    count: Column  # N
    effective: Column  # N'
    score: Column
    estimate: Column  # step 3, or R0
    middle: Column  # step 4
    record: Column
    fixed: Column  # the roster's rating already includes this section
    private: Column  # `before` and `estimate` would give away a birth date
    private_middle: Column  # and so would `middle`; known only with the trace on
    rounded: Column  # after the section
    tally: Column

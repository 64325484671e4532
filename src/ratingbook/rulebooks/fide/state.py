"""What the FIDE rules work on, and the codes of the notes that they make."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.fide.editions import Edition
from ratingbook.rulebooks.fide.tables import Tables
from ratingbook.rulebooks.kernel import FIRST_CODE, Column, Held, rule

GAME, EVENT, CHANGE, DROPPED, FIRST_RATING, LIFT = range(FIRST_CODE, FIRST_CODE + 6)
# Why a game is not rated at all.
TOO_FAST, TOO_SHORT, FEW_MOVES, BOTH_UNRATED, UNRATED_IN_MATCH, MISMATCH, TOO_LATE = range(1, 8)
# What a game does for one of its players.
RATED, POOLED, OPPONENT_UNRATED, ALREADY_COUNTED = range(4)
# Where the rating used in an event comes from.
LISTED, FROM_STANDARD, ASSUMED, SINCE_RATED, UNRATED = range(5)
# Why K is what it is.
REACHED_2400, JUNIOR, NEWCOMER, USUAL, SPEED, OWN, OWN_JUNIOR = range(7)
# How an event stands with an unrated player.
COUNTED, FIRST_ZERO = range(2)


class Terms(NamedTuple):
    players: int
    start: float  # NaN if the officer gave none
    tables: Tables
    rules: Edition  # columns, by edition
    lists: Column  # by game, a bit a list
    minutes: Column  # by time control, like the next
    first_moves: Column
    adult_from: Column  # by player: the 18th birthday; then 1 January after it. LONG_AGO if not known
    adult_from_year: Column


class Batches(NamedTuple):
    """The games of one event that go on one list and use one day's ratings."""

    first: Column  # a batch's games run up to the next one's first
    basis: Column  # that day
    edition: Column
    is_match: Column
    permit: Column
    due: Column  # the date of the list, and its month and edition
    month: Column
    list_edition: Column
    met_unrated: Column  # set by the rules: a rated player met an unrated one


class Career(NamedTuple):
    """What FIDE keeps for each slot, beyond what is in Held. Every figure begins at zero."""

    past: Column  # the latest entry in Past
    past_until: Column  # that entry's `until`, which saves looking it up
    pooled: Column  # the latest entry in Pooled
    last_month: Column  # of the last list with a rated game
    performance: Column  # in the last event against rated players
    own_k: Column
    own_k_stage: Column  # where the career stood when the roster's K was first used
    has_performance: Column
    has_begun: Column  # an unrated player's first event is behind them
    dropped: Column
    # The list in hand:
    present: Column
    last_game: Column
    played: Column  # games that change the rating or go toward a first one
    rated: Column  # games that change the rating
    base: Column  # the rating used by a player who has none on this list
    at_40: Column  # score less expectation at each K, in hundredths
    at_20: Column
    at_10: Column
    at_own: Column


class Past(NamedTuple):
    """What each slot held before each change, as a chain from the latest back. Entry 0 is none."""

    earlier: Column
    until: Column  # the day from which it no longer held
    rating: Column
    games: Column
    peak: Column
    used: Column


class Pooled(NamedTuple):
    """An unrated player's games against rated ones, one entry a list, as a chain from the latest back."""

    earlier: Column
    month: Column
    games: Column
    half_points: Column
    opponents: Column  # the sum of their ratings
    used: Column


class Sheet(NamedTuple):
    """The figures of the event in hand, by seat."""

    shown: Column  # the rating that opponents see; NaN if unrated
    own: Column  # the rating from which the player's own change is worked out
    peak: Column
    games: Column
    source: Column


@rule
def remember(slot: int, until: int, held: Held, career: Career, past: Past) -> None:
    """Save what the slot holds before it changes, as an event that started earlier still uses those figures."""
    past.used[0] += 1
    entry = past.used[0]
    past.earlier[entry], past.until[entry] = career.past[slot], until
    past.rating[entry], past.games[entry], past.peak[entry] = held.rating[slot], held.games[slot], held.peak[slot]
    career.past[slot], career.past_until[slot] = entry, until


@rule
def held_on(slot: int, day: int, held: Held, career: Career, past: Past) -> tuple[float, int, float]:
    """The rating, games and peak in force on the day."""
    rating, games, peak = float(held.rating[slot]), int(held.games[slot]), float(held.peak[slot])
    entry = career.past[slot] if career.past_until[slot] > day else 0
    while entry and past.until[entry] > day:
        rating, games, peak = float(past.rating[entry]), int(past.games[entry]), float(past.peak[entry])
        entry = past.earlier[entry]
    return rating, games, peak


@rule
def remember_all(first: int, stop: int, slots: Column, until: int, held: Held, career: Career, past: Past) -> None:
    for at in range(first, stop):
        remember(slots[at], until, held, career, past)


@rule
def is_rated(rating: float) -> bool:
    return not math.isnan(rating)

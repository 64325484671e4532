"""The formulas of the US Chess rating system, each on plain figures."""

import math

from ratingbook.rulebooks.interface import rule

ESTABLISHED_ABOVE, SPECIAL_UP_TO, PUBLISHED_FROM = 25, 8, 4
LOWEST, HIGHEST_SPECIAL = 100.0, 2700.0
MASTER, LIFE_MASTER_GAMES = 2200, 300
ADULT_START, UNKNOWN_AGE_START = 1300.0, 750.0
YEAR = 365.25
EPSILON = 1e-7


@rule
def published(rating: float) -> int:
    return math.floor(rating + 0.5)


@rule
def stored_whole(rating: float, before: float) -> float:
    """Round a new rating as it was stored until 2014: up after a gain, and down after a loss."""
    return float(math.ceil(rating - EPSILON) if rating > before else math.floor(rating + EPSILON))


@rule
def age_rating(age: float, old: bool) -> float:
    return 300 + 50 * min(max(age, 4.0), 20.0) if old else 50 * min(age, 26.0)


@rule
def from_fide(rating: float, conversion: int) -> float:
    if conversion == 0:
        return 720 + 0.625 * rating if rating < 2000 else -350 + 1.16 * rating
    if rating > 2000:
        return 20 + 1.02 * rating
    return 180 + 0.94 * rating if conversion == 1 else -1073 + 1.5667 * rating


@rule
def from_cfc(rating: float) -> float:
    return rating - 90 if rating <= 1500 else 1.1 * rating - 240


@rule
def freshness(rating: float, by_age: float, days: float) -> float:
    """The share of its weight that a rating keeps in a blend. One that is low for the age goes stale faster."""
    return math.exp(0.06 * (min(6.0, (rating - by_age) / 350) - 6) * days / YEAR)


@rule
def most_effective_games(rating: float, new: bool) -> float:
    if new:
        return 50 / math.sqrt(0.662 + 0.00000739 * (2569 - rating) * (2569 - rating)) if rating <= 2355 else 50.0
    return 50 / math.sqrt(1 + (2200 - rating) * (2200 - rating) / 100000) if rating <= 2200 else 50.0


@rule
def dual_share(rating: float) -> float:
    """The share of K left to the Regular rating in a dual-rated section."""
    return 1.0 if rating <= 2200 else 6.5 - 0.0025 * rating if rating < 2500 else 0.25


@rule
def earned_floor(peak: float, lowest: int) -> float:
    if peak + 0.5 < lowest + 200:
        return LOWEST
    return float(min(2100, (published(peak) - 200) // 100 * 100))


@rule
def absolute_floor(wins: int, draws: int, events: int) -> float:
    return float(min(150, 100 + 4 * wins + 2 * draws + events))


def prize_floor(under: float) -> int | None:
    """The first hundred that is too high for the prize. None if prizes of that class set no floor."""
    return math.ceil(under / 100) * 100 if under <= 2000 else None

"""A player's change or first rating when a monthly list closes. All in whole numbers."""

import math

from ratingbook.rulebooks.fide.editions import STANDARD, Edition
from ratingbook.rulebooks.fide.past_ratings import remember
from ratingbook.rulebooks.fide.tables import half_up, percentage, performance
from ratingbook.rulebooks.fide.variables import Change, Dropped, FidePlayer, FirstRating, MonthlyList, Terms
from ratingbook.rulebooks.interface import Period, Trace, nearest, note, rule

MOST_K_TIMES_GAMES = 700
FIRST_GAMES, POOLED_MONTHS, IMAGINARY_OPPONENT, HIGHEST_FIRST = 5, 26, 1800, 2200


@rule
def new_rating(player: FidePlayer, period: Period, terms: Terms, trace: Trace) -> float:
    """Return the player's rating on the list that closes, or NaN if they have none."""
    monthly = terms.monthly_lists[period.due - terms.first_due]
    edition = terms.editions[monthly.edition]
    remember(player, period.due, terms.past)
    if player.rated:
        if math.isnan(period.before):
            period.before = float(player.base)
        rating = period.before + change(player, edition, period, trace)
        player.peak = max(player.peak, period.before)
        if rating < edition.floor:  # 7.2.1
            note(trace, period, Dropped(rating, edition.floor))
            rating, player.dropped = math.nan, True
    else:
        rating = first_rating(player, monthly, period, terms, trace)
    if player.rated or not math.isnan(rating):
        player.pooled, player.has_begun = 0, False
    player.last_month = monthly.month
    player.rated = player.at_40 = player.at_20 = player.at_10 = player.at_own = 0
    return rating


@rule
def change(player: FidePlayer, edition: Edition, period: Period, trace: Trace) -> int:
    """The sum over the list's games, rounded once (8.3.4)."""
    limited = edition.limit_on_k or period.list_number != STANDARD
    most = MOST_K_TIMES_GAMES // player.rated if limited else MOST_K_TIMES_GAMES
    hundredths = min(40, most) * player.at_40 + min(20, most) * player.at_20
    hundredths += min(10, most) * player.at_10 + min(player.own_k, most) * player.at_own
    rounded = nearest(hundredths, 100) if edition.halves_away_from_zero else half_up(hundredths, 100)
    if period.watched:
        note(trace, period, Change(player.rated, most, hundredths, rounded))
    return rounded


@rule
def first_rating(player: FidePlayer, monthly: MonthlyList, period: Period, terms: Terms, trace: Trace) -> float:
    """Return the player's first rating (8.2), or NaN if they have not earned one yet."""
    edition, row = terms.editions[monthly.edition], player.pooled
    games = half_points = opponents = 0
    while row and monthly.month - terms.pooled[row].month < POOLED_MONTHS:
        pooled = terms.pooled[row]
        games += pooled.games
        half_points += pooled.half_points
        opponents += pooled.opponents
        row = pooled.earlier
    draws = 2 if edition.imaginary_draws else 0
    total, score, counted = opponents + draws * IMAGINARY_OPPONENT, half_points + draws, games + draws
    if draws or score < counted:
        rating, p = performance(total, score, counted, terms.tables), percentage(score, counted)
    else:
        rating, p = half_up(total, counted) + 20 * (score - counted), -1
    note(trace, period, FirstRating(games, half_points, opponents, monthly.edition, p, rating))
    if games < FIRST_GAMES or rating < edition.floor:
        return math.nan
    return float(min(rating, HIGHEST_FIRST) if draws else rating)

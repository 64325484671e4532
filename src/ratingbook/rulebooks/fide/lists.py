"""One monthly list after another: its events, then each player's change or first rating. All in whole numbers."""

import math

from ratingbook.rulebooks.fide import state
from ratingbook.rulebooks.fide.editions import LISTS
from ratingbook.rulebooks.fide.events import add_event, cap_for, enter
from ratingbook.rulebooks.fide.state import Batches, Career, Past, Pooled, Sheet, Terms, is_rated, remember
from ratingbook.rulebooks.fide.tables import expected_score, half_up, percentage, performance
from ratingbook.rulebooks.kernel import (
    AHEAD,
    STEP,
    Column,
    Games,
    Held,
    Trace,
    batch_end,
    nearest,
    note,
    read_ahead,
    rule,
)
from ratingbook.rulebooks.seating import Seats, read_seated, seat_players

LIST_COUNT, MOST_K_TIMES_GAMES = len(LISTS), 700
FIRST_GAMES, POOLED_MONTHS, IMAGINARY_OPPONENT, HIGHEST_FIRST = 5, 26, 1800, 2200


@rule
def rate_lists(
    first: int,
    stop: int,
    games: Games,
    held: Held,
    terms: Terms,
    batches: Batches,
    career: Career,
    past: Past,
    pooled: Pooled,
    seats: Seats,
    sheet: Sheet,
    present: Column,
    skipped: Column,
    trace: Trace,
) -> None:
    """Rate one monthly list after another. `first` and `stop` count batches, not games."""
    while first < stop:
        end, count = batch_end(batches.due, first, stop), 0
        for batch in range(first, end):
            lists = 0
            for game in range(batches.first[batch], batches.first[batch + 1]):
                lists |= terms.lists[game]
            for list_number in range(LIST_COUNT):
                if not lists >> list_number & 1:
                    continue
                offset = list_number * terms.players
                seated = seat_players(
                    batches.first[batch], batches.first[batch + 1], games, terms.lists, list_number, seats
                )
                read_seated(seated, offset, seats, held)
                read_ahead(career.past, offset, seats.player, 0, seated, seats.spare)
                for seat in range(seated):
                    enter(seat, offset + seats.player[seat], batches.basis[batch], held, terms, career, past, sheet)
                for seat in range(seated):
                    slot = offset + seats.player[seat]
                    took_part = add_event(
                        seat,
                        list_number,
                        batch,
                        games,
                        held,
                        terms,
                        batches,
                        career,
                        pooled,
                        seats,
                        sheet,
                        skipped,
                        trace,
                    )
                    if took_part and not career.present[slot]:
                        career.present[slot], present[count] = True, slot
                        count += 1
        for at in range(count):
            if at % AHEAD == 0:
                for column in (held.rating, held.peak):
                    read_ahead(column, 0, present, at, min(at + AHEAD, count), seats.spare)
                read_ahead(career.past, 0, present, at, min(at + AHEAD, count), seats.spare)
            settle(present[at], first, held, terms, batches, career, past, pooled, trace)
        first = end


@rule
def settle(
    slot: int,
    batch: int,
    held: Held,
    terms: Terms,
    batches: Batches,
    career: Career,
    past: Past,
    pooled: Pooled,
    trace: Trace,
) -> None:
    before, edition, game = held.rating[slot], batches.list_edition[batch], career.last_game[slot]
    if career.played[slot]:
        remember(slot, batches.due[batch], held, career, past)
        if career.rated[slot]:
            before = before if is_rated(before) else float(career.base[slot])
            after = before + change(slot, edition, terms, career, trace)
            held.peak[slot] = max(held.peak[slot], before)
            if after < terms.rules.floor[edition]:  # 7.2.1
                note(trace, state.DROPPED, slot, game, after, terms.rules.floor[edition])
                after, career.dropped[slot] = math.nan, True
        else:
            after = first_rating(slot, batches.month[batch], edition, terms, career, pooled, trace)
        if is_rated(after) or career.rated[slot]:
            career.pooled[slot], career.has_begun[slot] = 0, False
        if is_rated(after):
            held.peak[slot] = max(held.peak[slot], after)
        held.rating[slot], career.last_month[slot] = after, batches.month[batch]
        held.games[slot] += career.played[slot]
    career.present[slot] = False
    career.played[slot] = career.rated[slot] = 0
    career.at_40[slot] = career.at_20[slot] = career.at_10[slot] = career.at_own[slot] = 0
    if trace.on:
        note(trace, STEP, slot, game, before, held.rating[slot], held.games[slot])


@rule
def change(slot: int, edition: int, terms: Terms, career: Career, trace: Trace) -> int:
    """The sum over the list's games, rounded once (8.3.4)."""
    limited = terms.rules.limit_on_k[edition] or slot >= terms.players
    most = MOST_K_TIMES_GAMES // career.rated[slot] if limited else MOST_K_TIMES_GAMES
    hundredths = min(40, most) * career.at_40[slot] + min(20, most) * career.at_20[slot]
    hundredths += min(10, most) * career.at_10[slot] + min(career.own_k[slot], most) * career.at_own[slot]
    rounded = nearest(hundredths, 100) if terms.rules.halves_away_from_zero[edition] else half_up(hundredths, 100)
    note(trace, state.CHANGE, slot, career.last_game[slot], career.rated[slot], most, hundredths, rounded)
    return rounded


@rule
def first_rating(
    slot: int, month: int, edition: int, terms: Terms, career: Career, pooled: Pooled, trace: Trace
) -> float:
    """Return the player's first rating (8.2), or NaN if they have not earned one yet."""
    games = half_points = opponents = 0
    entry = career.pooled[slot]
    while entry and month - pooled.month[entry] < POOLED_MONTHS:
        games += pooled.games[entry]
        half_points += pooled.half_points[entry]
        opponents += pooled.opponents[entry]
        entry = pooled.earlier[entry]
    draws = 2 if terms.rules.imaginary_draws[edition] else 0
    total, score, counted = opponents + draws * IMAGINARY_OPPONENT, half_points + draws, games + draws
    if draws or score < counted:
        rating, p = performance(total, score, counted, terms.tables), percentage(score, counted)
    else:
        rating, p = half_up(total, counted) + 20 * (score - counted), -1
    note(trace, state.FIRST_RATING, slot, career.last_game[slot], games, half_points, opponents, edition, p, rating)
    if games < FIRST_GAMES or rating < terms.rules.floor[edition]:
        return math.nan
    return float(min(rating, HIGHEST_FIRST) if draws else rating)


@rule
def predictions(
    first: int, stop: int, ours: Column, theirs: Column, slots: Column, edition: int, terms: Terms, found: Column
) -> None:
    for at in range(first, stop):
        if is_rated(ours[at] + theirs[at]):
            cap = cap_for(ours[at], slots[at] // terms.players, edition, terms)
            found[at] = expected_score(max(-cap, min(cap, int(ours[at] - theirs[at]))), terms.tables) / 100

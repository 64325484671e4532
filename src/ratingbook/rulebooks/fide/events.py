"""One event's part in a monthly list: the ratings that it uses, which games count, K, and each player's sums."""

import math

from ratingbook.rulebooks.fide import state
from ratingbook.rulebooks.fide.editions import STANDARD
from ratingbook.rulebooks.fide.state import Batches, Career, Past, Pooled, Sheet, Terms, held_on, is_rated
from ratingbook.rulebooks.fide.tables import CERTAIN_FROM, expected_score, performance
from ratingbook.rulebooks.kernel import Column, Games, Held, Trace, note, rule
from ratingbook.rulebooks.seating import Seats

CAP, OLD_SPEED_CAP, PERMIT_MINUTES = 400, 735, 75
NEW_GAMES, JUNIOR_BELOW, LOW_K_FROM = 30, 2300, 2400


@rule
def enter(seat: int, slot: int, day: int, held: Held, terms: Terms, career: Career, past: Past, sheet: Sheet) -> None:
    """Put the player on the sheet, as on the list in force on the day."""
    rating, games, peak = held_on(slot, day, held, career, past)
    source = state.LISTED
    if not is_rated(rating) and slot >= terms.players:
        rating, source = held_on(slot % terms.players, day, held, career, past)[0], state.FROM_STANDARD
    if not is_rated(rating) and not career.dropped[slot]:
        rating, source = terms.start, state.ASSUMED
    own, latest = rating, held.rating[slot]
    if not is_rated(rating):  # 8.2.4: a first rating that came since counts for the player, but not for opponents
        own, source = latest, state.SINCE_RATED if is_rated(latest) else state.UNRATED
        games, peak = held.games[slot], held.peak[slot]
    elif source == state.LISTED and not is_rated(latest):  # dropped off the list since
        own, source = math.nan, state.UNRATED
    sheet.shown[seat], sheet.own[seat], sheet.source[seat] = rating, own, source
    sheet.games[seat], sheet.peak[seat] = games, max(peak, own) if is_rated(own) else peak


@rule
def why_not_rated(
    ours: float, theirs: float, control: int, list_number: int, batch: int, terms: Terms, batches: Batches
) -> int:
    """Return the code of the reason why the game is not rated, or 0 if it counts."""
    edition, both = batches.edition[batch], is_rated(ours + theirs)
    if not both and batches.is_match[batch]:
        return state.UNRATED_IN_MATCH
    if not (is_rated(ours) or is_rated(theirs)):
        return state.BOTH_UNRATED
    higher = max(ours, theirs) if both else ours if is_rated(ours) else theirs
    if list_number != STANDARD:
        mismatch = both and abs(ours - theirs) >= 600 and higher > 2600
        return state.MISMATCH if mismatch and terms.rules.speed_mismatches_unrated[edition] else 0
    if terms.first_moves[control] < terms.rules.fewest_moves[edition]:
        return state.FEW_MOVES
    needed = 60
    if higher >= terms.rules.needs_90_minutes[edition]:
        needed = 120 if higher >= terms.rules.needs_120_minutes[edition] else 90
    if batches.permit[batch]:
        needed = min(needed, PERMIT_MINUTES)
    return state.TOO_SHORT if terms.minutes[control] < needed else 0


@rule
def coefficient(
    seat: int, slot: int, batch: int, terms: Terms, batches: Batches, career: Career, sheet: Sheet
) -> tuple[int, int]:
    """K (8.3.3), and the reason for it."""
    edition, player, peak = batches.edition[batch], slot % terms.players, sheet.peak[seat]
    adult_from = terms.adult_from_year[player] if terms.rules.junior_to_year_end[edition] else terms.adult_from[player]
    if slot >= terms.players and not terms.rules.speed_like_standard[edition]:
        k, why = 20, state.SPEED
    elif peak >= LOW_K_FROM:
        k, why = 10, state.REACHED_2400
    elif sheet.games[seat] < NEW_GAMES:
        k, why = 40, state.NEWCOMER
    elif batches.basis[batch] < adult_from and peak < JUNIOR_BELOW:
        k, why = 40, state.JUNIOR
    else:
        k, why = 20, state.USUAL
    if career.own_k[slot]:
        # A published K stands until the player passes a mark at which K changes, and then only if it is the lower.
        stage = k + int(peak >= JUNIOR_BELOW)
        if not career.own_k_stage[slot]:
            career.own_k_stage[slot] = stage
        if stage == career.own_k_stage[slot] or career.own_k[slot] < k:
            young = why == state.JUNIOR or (why == state.USUAL and career.own_k[slot] > k)
            return int(career.own_k[slot]), state.OWN_JUNIOR if young else state.OWN
    return k, why


@rule
def cap_for(rating: float, list_number: int, edition: int, terms: Terms) -> int:
    if list_number == STANDARD:
        return CERTAIN_FROM if rating >= terms.rules.uncapped_from[edition] else CAP
    return CAP if terms.rules.speed_like_standard[edition] else OLD_SPEED_CAP


@rule
def add_event(
    seat: int,
    list_number: int,
    batch: int,
    games: Games,
    held: Held,
    terms: Terms,
    batches: Batches,
    career: Career,
    pooled: Pooled,
    seats: Seats,
    sheet: Sheet,
    skipped: Column,
    trace: Trace,
) -> bool:
    """Add the player's games to their sums for the list. False if none of them is rated at all."""
    slot, own, edition = list_number * terms.players + seats.player[seat], sheet.own[seat], batches.edition[batch]
    cap = cap_for(own, list_number, edition, terms)
    once = cap == CAP and terms.rules.one_upgrade[edition]
    played = half_points = opponents = surplus = widest = 0
    last = upgraded = -1
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        game, theirs = seats.game[entry], sheet.shown[seats.opponent[entry]]
        skipped[game] = why_not_rated(
            sheet.shown[seat], theirs, games.control[game], list_number, batch, terms, batches
        )
        if skipped[game]:
            continue
        last, effect, difference, expected = game, state.RATED if is_rated(own) else state.POOLED, 0, 0
        if games.day[game] <= held.frozen[slot]:
            effect = state.ALREADY_COUNTED
        elif not is_rated(theirs):
            effect, batches.met_unrated[batch] = state.OPPONENT_UNRATED, True
        else:
            played += 1
            half_points += seats.score[entry]
            opponents += int(theirs)
        if effect == state.RATED:
            difference = int(own - theirs)
            if once and difference > max(cap, widest):
                widest, upgraded = difference, game
            if cap < CERTAIN_FROM and (difference < 0 or not once):
                difference = max(-cap, min(cap, difference))
            expected = expected_score(difference, terms.tables)
            surplus += 50 * seats.score[entry] - expected
        if trace.on:
            note(trace, state.GAME, slot, game, effect, theirs, difference, expected)
    if last < 0:
        return False
    career.last_game[slot] = last
    if upgraded >= 0:
        surplus += expected_score(widest, terms.tables) - expected_score(cap, terms.tables)
    k = why = 0
    if played:
        career.performance[slot] = performance(opponents, half_points, played, terms.tables)
        career.has_performance[slot] = True
        if is_rated(own):
            k, why = coefficient(seat, slot, batch, terms, batches, career, sheet)
            add_surplus(slot, k, surplus, career)
            career.rated[slot] += played
            career.played[slot] += played
            career.base[slot] = int(own)
        else:
            why = add_to_pool(slot, batches.month[batch], played, half_points, opponents, career, pooled)
    if trace.on:
        note(trace, state.EVENT, slot, last, own, sheet.source[seat], k, why, career.performance[slot], upgraded)
    return True


@rule
def add_surplus(slot: int, k: int, surplus: int, career: Career) -> None:
    """Add a score less expectation to the sum for its K.

    The limit on K times games is known only when the list closes.
    """
    if k == 40:
        career.at_40[slot] += surplus
    elif k == 20:
        career.at_20[slot] += surplus
    elif k == 10:
        career.at_10[slot] += surplus
    else:
        career.at_own[slot] += surplus


@rule
def add_to_pool(
    slot: int, month: int, played: int, half_points: int, opponents: int, career: Career, pooled: Pooled
) -> int:
    is_first, career.has_begun[slot] = not career.has_begun[slot], True
    if is_first and half_points == 0:  # 8.2.1
        return state.FIRST_ZERO
    entry = career.pooled[slot]
    if not entry or pooled.month[entry] != month:
        pooled.used[0] += 1
        pooled.earlier[pooled.used[0]], pooled.month[pooled.used[0]] = entry, month
        entry = career.pooled[slot] = pooled.used[0]
    pooled.games[entry] += played
    pooled.half_points[entry] += half_points
    pooled.opponents[entry] += opponents
    career.played[slot] += played
    return state.COUNTED

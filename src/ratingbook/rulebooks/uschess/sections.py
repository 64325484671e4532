"""Rating one section after another: steps 2 to 5, then match limits, floors and norms."""

import math

from ratingbook.model.dates import LONG_AGO
from ratingbook.rulebooks.kernel import (
    STEP,
    Column,
    Games,
    Held,
    Trace,
    batch_end,
    logistic,
    note,
    read_ahead,
    rule,
    trace_of,
)
from ratingbook.rulebooks.matches import (
    HALF_A_YEAR,
    MATCH_LIMIT,
    THREE_YEAR_LIMIT,
    THREE_YEARS,
    MatchLog,
    log_match,
    net_since,
    within_limit,
)
from ratingbook.rulebooks.norms import award_norms
from ratingbook.rulebooks.prizes import award_prizes
from ratingbook.rulebooks.seating import Seats, most_meetings, read_seated, seat_players
from ratingbook.rulebooks.uschess import formulas, state
from ratingbook.rulebooks.uschess.editions import DUAL, ONLINE, REGULAR
from ratingbook.rulebooks.uschess.formulas import ALL_LOSSES, ALL_WINS, ESTABLISHED_ABOVE, LOWEST, MASTER, MIXED
from ratingbook.rulebooks.uschess.starts import LIST_COUNT, settle_starts
from ratingbook.rulebooks.uschess.state import Background, Career, Sheet, Starts, Terms

HALF_YEAR_DAYS, HALF_YEAR_LIMIT = 180, 100
NEAR_START = 25
"""A rating this close to the private start that it came from still tells the age to within half a year."""


@rule
def rate_sections(
    first: int,
    stop: int,
    games: Games,
    held: Held,
    terms: Terms,
    about: Background,
    career: Career,
    starts: Starts,
    seats: Seats,
    sheet: Sheet,
    log: MatchLog,
    norms: Column,
    whole_trace: Trace,
) -> None:
    while first < stop:
        end, event = batch_end(games.event, first, stop), games.event[first]
        trace = trace_of(first, end, games, whole_trace)
        lists, all_dual = 0, True
        for game in range(first, end):
            lists |= terms.lists[game]
            all_dual = all_dual and terms.lists[game] & DUAL != 1 << REGULAR
        for side in (games.white, games.black):
            read_ahead(held.rating, 0, side, first, end, seats.spare)
        settle_starts(first, end, games, held, terms, about, career, starts, trace)
        for list_number in range(LIST_COUNT):
            if not lists >> list_number & 1:
                continue
            seated, offset = (
                seat_players(first, end, games, terms.lists, list_number, seats),
                list_number * terms.players,
            )
            read_seated(seated, offset, seats, held)
            read_ahead(career.wins, offset, seats.player, 0, seated, seats.spare)
            dual = all_dual and list_number == REGULAR and terms.rules.dual_k[terms.edition[event]]
            for seat in range(seated):
                enter(seat, offset + seats.player[seat], event, held, terms, career, starts, seats, sheet)
            for seat in range(seated):
                if sheet.count[seat] == 0:
                    guess = formulas.special(
                        sheet.before[seat], 1.0, MIXED, sheet.score[seat], seat, seats, sheet.before
                    )
                    sheet.estimate[seat] = max(guess, LOWEST)
            for final in (False, True):
                for seat in range(seated):
                    slot, rating = offset + seats.player[seat], sheet.before[seat]
                    if not sheet.fixed[seat]:
                        rating = new_rating(seat, slot, event, dual, final, terms, seats, sheet, trace)
                    if not final:
                        sheet.middle[seat] = rating
                        sheet.private_middle[seat] = trace.on and is_middle_private(seat, seats, sheet)
                    elif not sheet.fixed[seat]:
                        rating = limited(rating, seat, slot, event, terms, seats, sheet, log, trace)
                        rating = keep(rating, seat, slot, event, held, terms, career, starts, seats, sheet, trace)
                        if terms.is_match[event]:
                            log_match(log, slot, terms.end[event], rating - sheet.before[seat])
                    sheet.rounded[seat] = formulas.published(rating)
            for seat in range(seated):
                slot, game = offset + seats.player[seat], seats.game[seats.first[seat]]
                if list_number == REGULAR and not terms.is_match[event]:
                    reached = award_norms(seat, seats, sheet.rounded, sheet.tally, norms)
                    if reached and trace.on:
                        note(trace, state.NORM, slot, game, reached)
                if trace.on:
                    # A start is not a rating held, and one by age would give the age away.
                    before = math.nan if starts.settled[slot] else sheet.before[seat]
                    after, played = held.rating[slot], held.games[slot]
                    note(trace, STEP, slot, game, before, after, played, 0, sheet.private[seat], career.private[slot])
                    starts.settled[slot] = False
        first = end


@rule
def enter(
    seat: int,
    slot: int,
    event: int,
    held: Held,
    terms: Terms,
    career: Career,
    starts: Starts,
    seats: Seats,
    sheet: Sheet,
) -> None:
    """Put the player's figures before the section on the sheet, with step 2."""
    rating, count = held.rating[slot], held.games[slot] + career.half_game[slot] / 2
    sheet.fixed[seat], sheet.private[seat] = terms.end[event] <= held.frozen[slot], career.private[slot]
    if math.isnan(rating):
        rating, count = starts.rating[slot], float(starts.games[slot])
    most = formulas.most_effective_games(rating, terms.rules.new_effective_games[terms.edition[event]])
    half_points = 0
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        half_points += seats.score[entry]
    sheet.before[seat] = sheet.estimate[seat] = rating
    sheet.count[seat], sheet.effective[seat] = count, min(count, most)
    sheet.score[seat], sheet.record[seat] = half_points / 2, career.record[slot]


@rule
def is_special(seat: int, sheet: Sheet) -> bool:
    return bool(sheet.count[seat] <= formulas.SPECIAL_UP_TO or sheet.record[seat] != MIXED)


@rule
def is_middle_private(seat: int, seats: Seats, sheet: Sheet) -> bool:
    """Return whether step 4 gave a figure that rests on the player's own private one, or averages an opponent's."""
    if sheet.private[seat] and (sheet.count[seat] > 0 or abs(sheet.middle[seat] - sheet.before[seat]) < 0.5):
        return True
    met = 0
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        met += sheet.private[seats.opponent[entry]]
    return met > 0 and not sheet.fixed[seat] and is_special(seat, sheet)


@rule
def new_rating(
    seat: int, slot: int, event: int, dual: bool, final: bool, terms: Terms, seats: Seats, sheet: Sheet, trace: Trace
) -> float:
    """Return the player's intermediate rating (step 4) or, if `final`, the final one (step 5)."""
    first, stop = seats.first[seat], seats.first[seat + 1]
    before, effective, game = sheet.before[seat], sheet.effective[seat], seats.game[first]
    opponents, noting = sheet.middle if final else sheet.estimate, final and trace.on
    if noting:
        note(
            trace,
            state.STEPS,
            slot,
            game,
            before,
            sheet.count[seat],
            effective,
            sheet.estimate[seat],
            sheet.middle[seat],
            sheet.private_middle[seat],
        )
        for entry in range(first, stop):
            other = seats.opponent[entry]
            used, expected = opponents[other], logistic(before - opponents[other], 400)
            private, private_used = sheet.private[other], sheet.private_middle[other]
            note(
                trace, state.GAME, slot, seats.game[entry], sheet.estimate[other], used, expected, private, private_used
            )
    if is_special(seat, sheet):
        rating = formulas.special(before, effective, sheet.record[seat], sheet.score[seat], seat, seats, opponents)
        if noting:
            note(trace, state.SPECIAL, slot, game, sheet.record[seat], rating)
        return max(rating, LOWEST)
    edition, played, expected = terms.edition[event], stop - first, 0.0
    for entry in range(first, stop):
        expected += logistic(before - opponents[seats.opponent[entry]], 400)
    share, dual_share = 0.5 if terms.half_k[event] else 1.0, formulas.dual_share(before) if dual else 1.0
    k = 800 * share / (effective + played * share) * dual_share
    change = k * (sheet.score[seat] - expected)
    threshold, bonus = terms.rules.bonus[edition] * math.sqrt(max(played, 4)), 0.0
    if change > threshold and played >= 3:
        allowed = terms.rules.meetings_in_three[edition] if played == 3 else 2
        bonus = change - threshold if most_meetings(seat, seats, sheet.tally) <= allowed else 0.0
    if noting:
        note(trace, state.K, slot, game, k, share, dual_share)
        note(trace, state.BONUS, slot, game, change, terms.rules.bonus[edition], threshold, bonus)
        note(trace, state.STANDARD, slot, game, change, bonus, before + change + bonus)
    return max(before + change + bonus, LOWEST)


@rule
def limited(
    rating: float,
    seat: int,
    slot: int,
    event: int,
    terms: Terms,
    seats: Seats,
    sheet: Sheet,
    log: MatchLog,
    trace: Trace,
) -> float:
    """Step 5's rating as the edition stores it, and within the limits on matches."""
    edition, before, game = terms.edition[event], sheet.before[seat], seats.game[seats.first[seat]]
    if terms.rules.whole_numbers[edition]:
        note(trace, state.WHOLE, slot, game, rating, formulas.stored_whole(rating, before))
        rating = formulas.stored_whole(rating, before)
    if not terms.is_match[event]:
        return rating
    change = within_limit(rating - before, 0.0, MATCH_LIMIT)
    note(trace, state.MATCH, slot, game, rating - before, change, MATCH_LIMIT)
    for span, limit in ((HALF_A_YEAR, HALF_YEAR_LIMIT), (THREE_YEARS, THREE_YEAR_LIMIT)):
        if span == THREE_YEARS or terms.rules.strict_matches[edition]:
            since = terms.three_years_before[event] if span == THREE_YEARS else terms.end[event] - HALF_YEAR_DAYS
            net = net_since(log, slot, span, since)
            note(trace, state.MATCH, slot, game, change, within_limit(change, net, limit), limit, net)
            change = within_limit(change, net, limit)
    return float(before + change)


@rule
def floor_of(slot: int, edition: int, held: Held, terms: Terms, career: Career) -> float:
    """The highest floor that applies. An officer's ceiling outranks those that are earned."""
    floor = formulas.earned_floor(career.floor_peak[slot], terms.rules.lowest_earned_floor[edition])
    if terms.rules.absolute_floor[edition] and slot < ONLINE * terms.players:
        floor = max(floor, formulas.absolute_floor(career.wins[slot], career.draws[slot], career.events[slot]))
    return max(min(floor, held.ceiling[slot]), held.floor[slot])


@rule
def floors(
    first: int, stop: int, slots: Column, edition: int, held: Held, terms: Terms, career: Career, found: Column
) -> None:
    for at in range(first, stop):
        found[at] = floor_of(slots[at], edition, held, terms, career)


@rule
def keep(
    rating: float,
    seat: int,
    slot: int,
    event: int,
    held: Held,
    terms: Terms,
    career: Career,
    starts: Starts,
    seats: Seats,
    sheet: Sheet,
    trace: Trace,
) -> float:
    """Add the section to the player's career, and store the rating between its floor and ceiling."""
    edition, game, count = terms.edition[event], seats.game[seats.first[seat]], sheet.count[seat]
    played, wins, draws = seats.first[seat + 1] - seats.first[seat], 0, 0
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        wins += seats.score[entry] >> 1
        draws += seats.score[entry] & 1
    record = ALL_WINS if wins == played else ALL_LOSSES if wins + draws == 0 else MIXED
    career.record[slot] = record if count == 0 or record == sheet.record[seat] else MIXED
    career.wins[slot] += wins
    career.draws[slot] += draws
    career.events[slot] += int(played >= 3)
    career.dated[slot] = terms.end[event] - LONG_AGO
    halves = int(2 * count) + (played if terms.half_k[event] else 2 * played)
    held.games[slot], career.half_game[slot] = halves // 2, halves % 2
    if slot < terms.players and count > ESTABLISHED_ABOVE and formulas.published(sheet.before[seat]) >= MASTER:
        career.master_games[slot] += played
        if 0 <= career.master_games[slot] - formulas.LIFE_MASTER_GAMES < played:
            held.floor[slot] = max(held.floor[slot], min(float(MASTER), held.ceiling[slot]))
            note(trace, state.LIFE_MASTER, slot, game)
    award_prizes(terms.prizes, event, slot, game, held, trace, state.PRIZE)
    if rating > held.ceiling[slot]:
        note(trace, state.CEILING, slot, game, rating, held.ceiling[slot])
        rating = held.ceiling[slot]
    floor = floor_of(slot, edition, held, terms, career)
    if rating < floor:
        note(trace, state.FLOOR, slot, game, rating, floor, terms.is_match[event])
        rating = floor
    held.rating[slot] = rating
    if sheet.private[seat]:
        # A start on no games is not averaged in, so a first rating that is merely near it is so by chance.
        career.private[slot] = abs(rating - starts.rating[slot]) < (NEAR_START if count else 0.5)
    if halves > 2 * ESTABLISHED_ABOVE:
        if rating > held.peak[slot]:
            career.private_peak[slot] = career.private[slot]
        held.peak[slot], career.floor_peak[slot] = max(held.peak[slot], rating), max(career.floor_peak[slot], rating)
        if trace.on and floor_of(slot, edition, held, terms, career) > floor:
            note(trace, state.NEW_FLOOR, slot, game, floor_of(slot, edition, held, terms, career))
    return rating

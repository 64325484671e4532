"""Rating one event after another: unrated players, then provisional, then established."""

import math
from typing import NamedTuple

from ratingbook.rulebooks.kernel import (
    FIRST_CODE,
    STEP,
    Column,
    Games,
    Held,
    Trace,
    batch_end,
    nearest,
    note,
    rule,
    trace_of,
)
from ratingbook.rulebooks.matches import (
    MATCH_LIMIT,
    THREE_YEAR_LIMIT,
    THREE_YEARS,
    MatchLog,
    log_match,
    net_since,
    within_limit,
)
from ratingbook.rulebooks.norms import award_norms
from ratingbook.rulebooks.prizes import Prizes, award_prizes
from ratingbook.rulebooks.seating import Seats, read_seated, seat_players
from ratingbook.rulebooks.uscf_classic import equations
from ratingbook.rulebooks.uscf_classic.equations import CERTAIN_FROM, ESTABLISHED_GAMES, LOWEST_FLOOR, QUICK_START_GAMES

REGULAR, QUICK = 0, 1
UNRATED, PROVISIONAL, ESTABLISHED = 0, 1, 2
QUICK_START, GAME, AVERAGE, CHANGE, CROSSING, MATCH, CEILING, FLOOR, PRIZE, NEW_FLOOR, NORM = range(
    FIRST_CODE, FIRST_CODE + 11
)
BEFORE_EVENT, AFTER_EVENT, ESTIMATE = 0, 1, 2  # which of an opponent's ratings was used
TOO_FAST, NO_LINK = 1, 2  # why a game is skipped


class Terms(NamedTuple):
    players: int
    start: float  # NaN if the officer gave none
    expectancy: Column  # by difference + CERTAIN_FROM
    k: Column  # three bands for each list
    lists: Column  # by game, a bit a list
    end: Column  # by event, like the next three
    half_k: Column
    is_match: Column
    three_years_before: Column
    prizes: Prizes
    assumed: Column  # by slot: an unrated player's own assumed start, or NaN


class Sheet(NamedTuple):
    """The figures of the event in hand, by seat."""

    group: Column
    before: Column  # for an unrated player, the estimate of D3
    count: Column  # games before the event
    after: Column
    wave: Column  # D3: 0 for a rated player, then steps away from one; -1 if not reached
    queue: Column
    tally: Column


@rule
def rate_events(
    first: int,
    stop: int,
    games: Games,
    held: Held,
    terms: Terms,
    seats: Seats,
    sheet: Sheet,
    log: MatchLog,
    norms: Column,
    skipped: Column,
    whole_trace: Trace,
) -> None:
    while first < stop:
        end, event = batch_end(games.event, first, stop), games.event[first]
        trace = trace_of(first, end, games, whole_trace)
        # Quick goes first, so that a first Quick rating starts from the Regular one held before the event.
        for list_number in (QUICK, REGULAR):
            seated = seat_players(first, end, games, terms.lists, list_number, seats)
            read_seated(seated, list_number * terms.players, seats, held)
            groups = 0
            for seat in range(seated):
                groups |= 1 << enter(seat, list_number, held, terms, seats, sheet, trace)
            if groups & 1 << UNRATED and not estimate_unrated(seated, list_number, terms, seats, sheet, skipped):
                continue
            for group in range(3):
                for seat in range(seated if groups >> group & 1 else 0):
                    if sheet.group[seat] == group:
                        rate_player(seat, list_number, event, held, terms, seats, sheet, log, trace)
            for seat in range(seated):
                slot, game = list_number * terms.players + seats.player[seat], seats.game[seats.first[seat]]
                if list_number == REGULAR and not terms.is_match[event]:
                    reached = award_norms(seat, seats, sheet.after, sheet.tally, norms)
                    if reached and trace.on:
                        note(trace, NORM, slot, game, reached)
                if trace.on:
                    before = math.nan if sheet.group[seat] == UNRATED else sheet.before[seat]
                    note(trace, STEP, slot, game, before, sheet.after[seat], held.games[slot])
        first = end


@rule
def enter(seat: int, list_number: int, held: Held, terms: Terms, seats: Seats, sheet: Sheet, trace: Trace) -> int:
    """Put the player's pre-event figures on the sheet, and return their group (D2)."""
    player = seats.player[seat]
    slot = list_number * terms.players + player
    rating, count = held.rating[slot], held.games[slot]
    if list_number == QUICK and math.isnan(rating) and not math.isnan(held.rating[player]):
        rating, count = held.rating[player], min(held.games[player], QUICK_START_GAMES)
        note(trace, QUICK_START, slot, seats.game[seats.first[seat]], rating, count)
    total = count + seats.first[seat + 1] - seats.first[seat]
    group = UNRATED if math.isnan(rating) else PROVISIONAL if total < ESTABLISHED_GAMES else ESTABLISHED
    sheet.group[seat], sheet.before[seat], sheet.count[seat] = group, rating, count
    return group


@rule
def estimate_unrated(seated: int, list_number: int, terms: Terms, seats: Seats, sheet: Sheet, skipped: Column) -> bool:
    """D3: give each unrated player a temporary value. False if some can get none."""
    reached = 0
    for seat in range(seated):
        sheet.wave[seat] = -1
        if sheet.group[seat] != UNRATED:
            sheet.wave[seat], sheet.queue[reached] = 0, seat
            reached += 1
    linked = reached = spread(0, reached, seats, sheet)
    for seat in range(seated):
        if sheet.wave[seat] < 0:
            own = terms.assumed[list_number * terms.players + seats.player[seat]]
            sheet.before[seat] = terms.start if math.isnan(own) else own
            if not math.isnan(sheet.before[seat]):
                sheet.wave[seat], sheet.queue[reached] = 0, seat
                reached += 1
    if spread(linked, reached, seats, sheet) == seated:
        return True
    for seat in range(seated):
        for entry in range(seats.first[seat], seats.first[seat + 1] if sheet.wave[seat] < 0 else 0):
            skipped[seats.game[entry]] = NO_LINK
    return False


@rule
def spread(head: int, reached: int, seats: Seats, sheet: Sheet) -> int:
    """Value the players wave by wave, each from opponents of earlier waves. Returns how many then have a value."""
    while head < reached:
        seat = sheet.queue[head]
        head += 1
        total, games = 0.0, 0
        for entry in range(seats.first[seat], seats.first[seat + 1]):
            opponent = seats.opponent[entry]
            if sheet.wave[opponent] < 0:
                sheet.wave[opponent], sheet.queue[reached] = sheet.wave[seat] + 1, opponent
                reached += 1
            elif sheet.wave[opponent] < sheet.wave[seat]:
                total += equations.performance(sheet.before[opponent], seats.score[entry])
                games += 1
        if games:
            sheet.before[seat] = total / games
    return reached


@rule
def rate_player(
    seat: int,
    list_number: int,
    event: int,
    held: Held,
    terms: Terms,
    seats: Seats,
    sheet: Sheet,
    log: MatchLog,
    trace: Trace,
) -> None:
    slot, game = list_number * terms.players + seats.player[seat], seats.game[seats.first[seat]]
    if terms.end[event] <= held.frozen[slot] and not math.isnan(held.rating[slot]):
        sheet.after[seat] = int(sheet.before[seat])
        return
    if sheet.group[seat] == ESTABLISHED:
        rating = equation_two(seat, slot, list_number, event, terms, seats, sheet, trace)
    else:
        rating = equation_one(seat, slot, seats, sheet, trace)
    limited = terms.is_match[event] and sheet.group[seat] != UNRATED
    before = int(sheet.before[seat])
    if limited:
        net = net_since(log, slot, THREE_YEARS, terms.three_years_before[event])
        single = max(-MATCH_LIMIT, min(MATCH_LIMIT, rating - before))
        allowed = int(within_limit(single, net, THREE_YEAR_LIMIT))
        note(trace, MATCH, slot, game, rating - before, single, net, allowed)
        rating = before + allowed
    if rating > held.ceiling[slot]:
        note(trace, CEILING, slot, game, rating, held.ceiling[slot])
        rating = int(held.ceiling[slot])
    award_prizes(terms.prizes, event, slot, game, held, trace, PRIZE)
    floor = int(max(held.floor[slot], LOWEST_FLOOR))
    if rating < floor:
        note(trace, FLOOR, slot, game, rating, floor)
        rating = floor
    if limited:
        log_match(log, slot, terms.end[event], rating - before)
    sheet.after[seat] = held.rating[slot] = rating
    held.games[slot] = sheet.count[seat] + seats.first[seat + 1] - seats.first[seat]
    if held.games[slot] >= ESTABLISHED_GAMES and rating > held.peak[slot]:
        held.peak[slot] = rating
        earned = min(equations.earned_floor(rating), held.ceiling[slot])
        if earned > floor:
            held.floor[slot] = earned
            note(trace, NEW_FLOOR, slot, game, earned)


@rule
def rating_used(seat: int, opponent: int, sheet: Sheet) -> tuple[float, int]:
    """D1: an opponent in an earlier group counts at their new rating."""
    if sheet.group[opponent] < sheet.group[seat]:
        return float(sheet.after[opponent]), AFTER_EVENT
    return sheet.before[opponent], ESTIMATE if sheet.group[opponent] == UNRATED else BEFORE_EVENT


@rule
def equation_one(seat: int, slot: int, seats: Seats, sheet: Sheet, trace: Trace) -> int:
    """The mean of all performances so far, in its running form (D12)."""
    first, stop = seats.first[seat], seats.first[seat + 1]
    performances = 0.0
    for entry in range(first, stop):
        used, which = rating_used(seat, seats.opponent[entry], sheet)
        performance = equations.performance(used, seats.score[entry])
        performances += performance
        if trace.on:
            note(trace, GAME, slot, seats.game[entry], used, which, performance)
    count = 0 if sheet.group[seat] == UNRATED else sheet.count[seat]
    mean = (sheet.before[seat] * count + performances) / (count + stop - first)
    # Halves go up. Estimates such as thirds are not exact in binary, so a true half can fall a hair short.
    rating: int = math.floor(mean + 0.5 + 1e-9)
    note(trace, AVERAGE, slot, seats.game[first], count, performances, mean, rating)
    return rating


@rule
def equation_two(
    seat: int, slot: int, list_number: int, event: int, terms: Terms, seats: Seats, sheet: Sheet, trace: Trace
) -> int:
    """K times score less expectation, then Equation III at each boundary crossed (D11)."""
    before, game = int(sheet.before[seat]), seats.game[seats.first[seat]]
    surplus = 0  # thousandths
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        used, which = rating_used(seat, seats.opponent[entry], sheet)
        expected = terms.expectancy[max(-CERTAIN_FROM, min(CERTAIN_FROM, before - int(used))) + CERTAIN_FROM]
        surplus += 500 * seats.score[entry] - expected
        if trace.on:
            note(trace, GAME, slot, seats.game[entry], used, which, expected)
    band = equations.k_band(before)
    k, halves = terms.k[3 * list_number + band], 2 if terms.half_k[event] else 1
    rating = before + nearest(k * surplus, 1000 * halves)
    if trace.on:
        note(trace, CHANGE, slot, game, k, halves, surplus, rating)
    rising = rating > before
    while equations.k_band(rating) > band if rising else equations.k_band(rating) < band:
        boundary, hundredths = equations.crossing(band, rising)
        adjusted = equations.past_boundary(rating, boundary, hundredths)
        note(trace, CROSSING, slot, game, rating, boundary, hundredths, adjusted)
        rating, band = adjusted, band + (1 if rising else -1)
    return rating

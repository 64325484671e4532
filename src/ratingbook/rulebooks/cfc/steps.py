"""Rating one event, in the order of article 417. The numbers are articles of the CFC's Handbook."""

import math

from ratingbook.rulebooks.cfc.tables import CERTAIN_FROM
from ratingbook.rulebooks.cfc.variables import (
    BONUS_GAMES,
    ESTABLISHED,
    ESTABLISHED_GAMES,
    FLOOR,
    HALF_K_FROM,
    LOWEST,
    MATCH_LIMIT,
    NO_FIRST_GUESS,
    PROVISIONAL,
    TOO_FAR_APART,
    UNRATED,
    WIDEST_GAP,
    Average,
    Bonus,
    CfcEntrant,
    CfcEvent,
    CfcPlayer,
    CfcSection,
    Change,
    FirstGuess,
    LiftedToFloor,
    MatchLimit,
    Opponent,
    Rounded,
)
from ratingbook.rulebooks.interface import ByEvent, note, results_of, rule, store_rating

_HAIR = 1e-9
"""Hundredths and thirds are not exact in binary, so a true half or tie can be out by this much."""


@rule
def rate_section(section: CfcSection) -> None:
    if section.event.is_match:
        leave_out_uneven_matches(section)
    unrated = form_groups(section)
    if unrated and not estimate_unrated(unrated, section):
        return
    rate_by_performance(PROVISIONAL, section)
    if unrated:
        rate_by_performance(UNRATED, section)
    for entrant in section.entrants:
        if entrant.played and not entrant.already_counted:
            player = section.players[entrant.slot]
            if entrant.group == ESTABLISHED:
                entrant.new = with_bonuses(rate_established(entrant, section), entrant, player, section)
            store_rating(player, within_limits(entrant, section), entrant.played)
            player.lapses = section.event.five_years_on


STEPS = ByEvent(rate_section, player=CfcPlayer, entrant=CfcEntrant, event=CfcEvent)


@rule
def leave_out_uneven_matches(section: CfcSection) -> None:
    """The players of a match may be at most 400 apart."""
    for entrant in section.entrants:
        for result in results_of(entrant, section):
            if abs(entrant.before - section.entrants[result.opponent].before) > WIDEST_GAP:
                section.skipped[result.game_number] = TOO_FAR_APART
                entrant.played -= 1
                entrant.half_points -= result.half_points


@rule
def form_groups(section: CfcSection) -> int:
    """415: a rating is established from the event that holds the 25th game. Return the number of unrated players."""
    unrated = 0
    for entrant in section.entrants:
        entrant.counts_as, entrant.games = entrant.before, section.players[entrant.slot].games
        if math.isnan(entrant.before):
            unrated += 1
        elif entrant.already_counted or entrant.played == 0 or entrant.games + entrant.played >= ESTABLISHED_GAMES:
            entrant.group = ESTABLISHED
        else:
            entrant.group = PROVISIONAL
    return unrated


@rule
def estimate_unrated(unrated: int, section: CfcSection) -> bool:
    """417, steps 1 and 2: a first guess, and from it a performance for each. Return False if a guess is lacking."""
    is_start = 2 * unrated > len(section.entrants)
    guess, has_guess = section.terms.start if is_start else first_guess(section), True
    for entrant in section.entrants:
        if entrant.group == UNRATED:
            entrant.counts_as = guess
    for entrant in section.entrants:
        if entrant.group == UNRATED:
            entrant.new = mean_opponent(entrant, False, section) + margin(entrant)
            note(section.trace, entrant, FirstGuess(guess, is_start, entrant.new))
            # The guess is only used where two unrated players meet.
            if math.isnan(entrant.new):
                section.skipped[entrant.game_number], has_guess = NO_FIRST_GUESS, False
    count_at_new_ratings(UNRATED, section)
    return has_guess


@rule
def first_guess(section: CfcSection) -> float:
    """417, step 1: 200 less than the strength of the field, as the rated players' results show it."""
    total, rated = 0.0, 0
    for entrant in section.entrants:
        if entrant.group != UNRATED and entrant.played:
            total, rated = total + entrant.before - margin(entrant), rated + 1
    return total / rated - 200 if rated else section.terms.start


@rule
def rate_by_performance(group: int, section: CfcSection) -> None:
    """414a, and 417, steps 3 and 4: the performance, averaged with the rating from any earlier games."""
    for entrant in section.entrants:
        if entrant.group == group:
            mean = mean_opponent(entrant, entrant.watched, section)
            exact = performance = mean + margin(entrant)
            earlier = entrant.games if group == PROVISIONAL else 0
            if earlier:
                exact = (earlier * entrant.before + entrant.played * performance) / (earlier + entrant.played)
            entrant.new = half_up(exact)
            if entrant.watched:
                note(section.trace, entrant, Average(earlier, entrant.played, mean, performance, exact, entrant.new))
    count_at_new_ratings(group, section)


@rule
def count_at_new_ratings(group: int, section: CfcSection) -> None:
    for entrant in section.entrants:
        if entrant.group == group:
            entrant.counts_as = entrant.new


@rule
def mean_opponent(entrant: CfcEntrant, noting: bool, section: CfcSection) -> float:
    total = 0.0
    for result in results_of(entrant, section):
        if section.skipped[result.game_number] != TOO_FAR_APART:
            opponent = section.entrants[result.opponent]
            total += opponent.counts_as
            if noting:
                values = Opponent(result.game_number, opponent.counts_as, opponent.group, 0.0, 0.0)
                note(section.trace, entrant, values)
    return total / entrant.played


@rule
def margin(entrant: CfcEntrant) -> float:
    """414a: 400 (wins - losses) / games."""
    return 400 * (entrant.half_points - entrant.played) / entrant.played


@rule
def rate_established(entrant: CfcEntrant, section: CfcSection) -> float:
    """414b, and 417, step 5: Rn = R0 + K (S - Sx). Points past 2200 are scaled to the K on that side."""
    terms, before, ke, hundredths = section.terms, entrant.before, share_of_k(entrant), 0
    for result in results_of(entrant, section):
        if section.skipped[result.game_number] != TOO_FAR_APART:
            opponent = section.entrants[result.opponent]
            gap = max(-CERTAIN_FROM, min(CERTAIN_FROM, int(before - opponent.counts_as)))
            expected, k = terms.expected[gap + CERTAIN_FROM], terms.k[terms.control_of[result.game_number]]
            hundredths += k * (50 * result.half_points - expected)
            if entrant.watched:
                values = Opponent(result.game_number, opponent.counts_as, opponent.group, expected / 100, k * ke)
                note(section.trace, entrant, values)
    scaled = rating = before + ke * hundredths / 100
    if before < HALF_K_FROM and rating > HALF_K_FROM - 1:
        scaled = HALF_K_FROM - 1 + (rating - (HALF_K_FROM - 1)) / 2
    elif before >= HALF_K_FROM > rating:
        scaled = HALF_K_FROM - 2 * (HALF_K_FROM - rating)
    if entrant.watched:
        note(section.trace, entrant, Change(rating, scaled))
    return scaled


@rule
def share_of_k(entrant: CfcEntrant) -> float:
    """414d: Ke, the player's K as a share of the K under 2200."""
    return 1.0 if entrant.before < HALF_K_FROM else 0.5


@rule
def with_bonuses(rating: float, entrant: CfcEntrant, player: CfcPlayer, section: CfcSection) -> float:
    """414d: in four games or more, add the bonuses for a lifetime high and for a jump. Then round."""
    if entrant.played >= BONUS_GAMES:
        terms, ke = section.terms, share_of_k(entrant)
        high = terms.high_bonus * ke if rating > player.peak + _HAIR else 0.0
        threshold = terms.jump_threshold * ke * math.sqrt(entrant.played)
        jump = max(0.0, terms.jump_factor * ke * (rating - entrant.before - threshold))
        rating += high + jump
        if entrant.watched:
            note(section.trace, entrant, Bonus(entrant.played, ke, player.peak, high, jump))
    if entrant.watched:
        note(section.trace, entrant, Rounded(rating, half_up(rating)))
    return half_up(rating)


@rule
def within_limits(entrant: CfcEntrant, section: CfcSection) -> float:
    """Hold the change from a match to 50. Then apply the floors of 416."""
    rating, floor = entrant.new, float(LOWEST)
    if section.event.is_match and abs(rating - entrant.before) > MATCH_LIMIT:
        rating = entrant.before + math.copysign(MATCH_LIMIT, rating - entrant.before)
        note(section.trace, entrant, MatchLimit(entrant.new, rating))
    if entrant.group == ESTABLISHED:
        floor = max(floor, min(entrant.before, FLOOR - 1.0))
    if rating < floor:
        note(section.trace, entrant, LiftedToFloor(rating, floor))
    return max(rating, floor)


@rule
def half_up(rating: float) -> float:
    return float(math.floor(rating + 0.5 + _HAIR))

"""One event's part in a monthly list: the ratings that it uses, which games count, K, and each player's sums.

The numbers are those of the clauses in FIDE's Rating Regulations.
"""

import math
from math import isnan

from ratingbook.rulebooks.fide import variables
from ratingbook.rulebooks.fide.editions import STANDARD, Edition
from ratingbook.rulebooks.fide.monthly_lists import new_rating
from ratingbook.rulebooks.fide.past_ratings import held_on
from ratingbook.rulebooks.fide.tables import CERTAIN_FROM, expected_score, performance
from ratingbook.rulebooks.fide.variables import (
    Control,
    EventPlayed,
    FideEntrant,
    FideEvent,
    FidePlayer,
    FideSection,
    Opponent,
    Terms,
)
from ratingbook.rulebooks.interface import ByEvent, Column, note, on_list, results_of, rule

CAP, OLD_SPEED_CAP, PERMIT_MINUTES = 400, 735, 75
NEW_GAMES, JUNIOR_BELOW, LOW_K_FROM = 30, 2300, 2400


@rule
def add_section(section: FideSection) -> None:
    ratings_in_force(section)
    leave_out_games(section)
    for entrant in section.entrants:
        player = section.players[entrant.slot]
        if add_up_games(entrant, player, section):
            add_to_list(entrant, player, section)


STEPS = ByEvent(add_section, new_rating=new_rating, player=FidePlayer, entrant=FideEntrant, event=FideEvent)


@rule
def ratings_in_force(section: FideSection) -> None:
    """Give each player the figures of the list in force when the event began."""
    day, terms = section.event.basis, section.terms
    for entrant in section.entrants:
        player = section.players[entrant.slot]
        rating, games, peak = held_on(player, day, terms.past)
        source = variables.LISTED
        if isnan(rating) and section.list_number != STANDARD:
            rating, source = held_on(on_list(STANDARD, entrant, section), day, terms.past)[0], variables.FROM_STANDARD
        if isnan(rating) and not player.dropped:
            rating, source = terms.start, variables.ASSUMED
        own = rating
        if isnan(rating):  # 8.2.4: a first rating that came since counts for the player, but not for opponents
            own, games, peak = player.rating, player.games, player.peak
            source = variables.UNRATED if isnan(own) else variables.SINCE_RATED
        elif source == variables.LISTED and isnan(player.rating):  # dropped off the list since
            own, source = math.nan, variables.UNRATED
        entrant.shown, entrant.own, entrant.source = rating, own, source
        entrant.games, entrant.peak = games, own if own > peak else peak


@rule
def leave_out_games(section: FideSection) -> None:
    terms = section.terms
    for entrant in section.entrants:
        for result in results_of(entrant, section):
            if result.is_white:
                theirs, control = (
                    section.entrants[result.opponent].shown,
                    terms.controls[terms.control_of[result.game_number]],
                )
                section.skipped[result.game_number] = why_not_rated(entrant.shown, theirs, control, section)


@rule
def why_not_rated(ours: float, theirs: float, control: Control, section: FideSection) -> int:
    """Return the code of the reason why the game is not rated, or 0 if it counts (1, 5 and 6)."""
    edition, both = section.terms.editions[section.event.edition], not isnan(ours + theirs)
    if not both and section.event.is_match:
        return variables.UNRATED_IN_MATCH
    if isnan(ours) and isnan(theirs):
        return variables.BOTH_UNRATED
    higher = theirs if theirs > ours or isnan(ours) else ours
    if section.list_number != STANDARD:
        mismatch = both and abs(ours - theirs) >= 600 and higher > 2600
        return variables.MISMATCH if mismatch and edition.speed_mismatches_unrated else 0
    if control.first_moves < edition.fewest_moves:
        return variables.FEW_MOVES
    needed = 60
    if higher >= edition.needs_90_minutes:
        needed = 120 if higher >= edition.needs_120_minutes else 90
    if section.event.permit:
        needed = min(needed, PERMIT_MINUTES)
    return variables.TOO_SHORT if control.minutes < needed else 0


@rule
def cap_for(rating: float, list_number: int, edition: Edition) -> int:
    """The largest difference that counts (8.3.1)."""
    if list_number == STANDARD:
        return CERTAIN_FROM if rating >= edition.uncapped_from else CAP
    return CAP if edition.speed_like_standard else OLD_SPEED_CAP


@rule
def add_up_games(entrant: FideEntrant, player: FidePlayer, section: FideSection) -> bool:
    """8.3.1 and 8.3.2: add up the score less the expected score. False if none of the games is rated at all."""
    terms, edition = section.terms, section.terms.editions[section.event.edition]
    cap = cap_for(entrant.own, section.list_number, edition)
    once, widest, took_part = cap == CAP and edition.one_upgrade, 0, False
    for result in results_of(entrant, section):
        if section.skipped[result.game_number]:
            continue
        took_part, theirs, difference, expected = True, section.entrants[result.opponent].shown, 0, 0
        effect = variables.POOLED if isnan(entrant.own) else variables.RATED
        if terms.day_of[result.game_number] <= player.frozen:
            effect = variables.ALREADY_COUNTED
        elif isnan(theirs):
            effect, section.event.met_unrated = variables.OPPONENT_UNRATED, True
        else:
            entrant.counted += 1
            entrant.counted_half_points += result.half_points
            entrant.opponents += int(theirs)
        if effect == variables.RATED:
            difference = int(entrant.own - theirs)
            if once and difference > max(cap, widest):
                widest, entrant.upgraded = difference, result.game_number
            if cap < CERTAIN_FROM and (difference < 0 or not once):
                difference = max(-cap, min(cap, difference))
            expected = expected_score(difference, terms.tables)
            entrant.surplus += 50 * result.half_points - expected
        if entrant.watched:
            note(section.trace, entrant, Opponent(result.game_number, effect, theirs, difference, expected))
    if widest:
        entrant.surplus += expected_score(widest, terms.tables) - expected_score(cap, terms.tables)
    return took_part


@rule
def add_to_list(entrant: FideEntrant, player: FidePlayer, section: FideSection) -> None:
    """Add the event to the player's sums for the monthly list: toward a change, or toward a first rating."""
    k = why = 0
    if entrant.counted:
        player.performance = performance(
            entrant.opponents, entrant.counted_half_points, entrant.counted, section.terms.tables
        )
        player.has_performance = True
        if isnan(entrant.own):
            why = pool_games(entrant, player, section.event.month, section.terms)
        else:
            k, why = coefficient(entrant, player, section)
            add_surplus(player, k, entrant.surplus)
            player.rated += entrant.counted
            player.played += entrant.counted
            player.base = int(entrant.own)
    if entrant.watched:
        note(
            section.trace,
            entrant,
            EventPlayed(entrant.own, entrant.source, k, why, player.performance, entrant.upgraded),
        )


@rule
def coefficient(entrant: FideEntrant, player: FidePlayer, section: FideSection) -> tuple[int, int]:
    """K (8.3.3), and the reason for it."""
    edition, adult = section.terms.editions[section.event.edition], section.terms.adulthood[entrant.player_number]
    adult_from = adult.next_new_year if edition.junior_to_year_end else adult.birthday
    if section.list_number != STANDARD and not edition.speed_like_standard:
        k, why = 20, variables.SPEED
    elif entrant.peak >= LOW_K_FROM:
        k, why = 10, variables.REACHED_2400
    elif entrant.games < NEW_GAMES:
        k, why = 40, variables.NEWCOMER
    elif section.event.basis < adult_from and entrant.peak < JUNIOR_BELOW:
        k, why = 40, variables.JUNIOR
    else:
        k, why = 20, variables.USUAL
    if player.own_k:
        # A published K stands until the player passes a mark at which K changes, and then only if it is the lower.
        stage = k + int(entrant.peak >= JUNIOR_BELOW)
        if not player.own_k_stage:
            player.own_k_stage = stage
        if stage == player.own_k_stage or player.own_k < k:
            young = why == variables.JUNIOR or (why == variables.USUAL and player.own_k > k)
            return int(player.own_k), variables.OWN_JUNIOR if young else variables.OWN
    return k, why


@rule
def add_surplus(player: FidePlayer, k: int, surplus: int) -> None:
    """Add a score less expectation to the sum for its K.

    The limit on K times games is known only when the list closes.
    """
    if k == 40:
        player.at_40 += surplus
    elif k == 20:
        player.at_20 += surplus
    elif k == 10:
        player.at_10 += surplus
    else:
        player.at_own += surplus


@rule
def pool_games(entrant: FideEntrant, player: FidePlayer, month: int, terms: Terms) -> int:
    """Keep an unrated player's games for a first rating. A first event with no score is left out (8.2.1)."""
    is_first, player.has_begun = not player.has_begun, True
    if is_first and entrant.counted_half_points == 0:
        return variables.FIRST_ZERO
    if not player.pooled or terms.pooled[player.pooled].month != month:
        terms.pooled_used[0] += 1
        new = terms.pooled[terms.pooled_used[0]]
        new.earlier, new.month, player.pooled = player.pooled, month, terms.pooled_used[0]
    pooled = terms.pooled[player.pooled]
    pooled.games += entrant.counted
    pooled.half_points += entrant.counted_half_points
    pooled.opponents += entrant.opponents
    player.played += entrant.counted
    return variables.COUNTED


@rule
def prediction(
    game: int, ratings: tuple[Column[float], Column[float]], lists: Column[int], edition: int, terms: Terms
) -> float:
    ours, theirs = ratings[0][game], ratings[1][game]
    if isnan(ours + theirs):
        return math.nan
    cap = cap_for(ours, lists[game], terms.editions[edition])
    return expected_score(max(-cap, min(cap, int(ours - theirs))), terms.tables) / 100

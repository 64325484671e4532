"""Rating one event, in the order of the Wertungsordnung. The numbers are its articles and annexes."""

import math

from ratingbook.rulebooks.dwz.first_ratings import first_ratings, hold_games, with_imaginary_draw
from ratingbook.rulebooks.dwz.tables import ADULT, HAIR, OTHER, YOUNG, basic_k, difference_for, expected_score, half_up
from ratingbook.rulebooks.dwz.variables import (
    FEWEST_GAMES,
    LOWEST,
    MOST_ROUNDS,
    RATED,
    SPECIAL_ABOVE,
    UNRATED,
    Change,
    DwzEntrant,
    DwzEvent,
    DwzPlayer,
    DwzSection,
    Factor,
    Opponent,
    Performance,
)
from ratingbook.rulebooks.interface import ByEvent, note, results_of, rule, store_rating


@rule
def rate_section(section: DwzSection) -> None:
    has_unrated = old_ratings(section)
    if has_unrated:
        first_ratings(section)
    special_ratings(section)
    new_ratings(section)
    if has_unrated:
        hold_games(section)


STEPS = ByEvent(rate_section, player=DwzPlayer, entrant=DwzEntrant, event=DwzEvent)


@rule
def old_ratings(section: DwzSection) -> bool:
    """Take each player's R0, or the start if the officer set one. Return whether anybody is unrated."""
    has_unrated = False
    for entrant in section.entrants:
        if math.isnan(entrant.before):
            entrant.before = section.terms.start
        if math.isnan(entrant.before):
            entrant.group, has_unrated = UNRATED, True
        else:
            entrant.rating = entrant.counts_as = int(entrant.before)
    return has_unrated


@rule
def special_ratings(section: DwzSection) -> None:
    """3.6.3: a player who performs more than 300 above R0 counts at that performance for rated opponents."""
    for entrant in section.entrants:
        if entrant.group != RATED or entrant.played < FEWEST_GAMES or entrant.half_points == 0:
            continue
        for result in results_of(entrant, section):
            opponent = section.entrants[result.opponent]
            if opponent.group != UNRATED:
                entrant.games += 1
                entrant.score += result.half_points
                entrant.opponents += opponent.rating
        if entrant.games < FEWEST_GAMES or entrant.score == 0:
            continue
        # Few players come near the limit, and one step from it shows who does.
        is_near = performance_step(entrant.rating + SPECIAL_ABOVE + 1, entrant, section) >= 0
        if is_near or entrant.watched:
            found = performance(entrant, section)
            is_special = is_near and found > entrant.rating + SPECIAL_ABOVE
            if is_special:
                entrant.counts_as = found
            if not entrant.already_counted:
                note(section.trace, entrant, Performance(found, is_special))


@rule
def performance(entrant: DwzEntrant, section: DwzSection) -> int:
    """3.6.1 and 3.6.2: return Rh, the rating at which the expected score is the score."""
    games, score = with_imaginary_draw(entrant)
    rating = half_up(entrant.opponents / entrant.games) + difference_for(score / games, section.terms.tables)
    for _ in range(MOST_ROUNDS):
        step = performance_step(rating, entrant, section)
        if step == 0:
            break
        rating += step
    return rating


@rule
def performance_step(rating: int, entrant: DwzEntrant, section: DwzSection) -> int:
    """Annex 1.1: return D(0.5 + (W - We) / n) at this rating, with the opponents at R0 or R1."""
    tables, expected = section.terms.tables, 0.0
    games, score = with_imaginary_draw(entrant)
    for result in results_of(entrant, section):
        opponent = section.entrants[result.opponent]
        if opponent.group != UNRATED:
            expected += expected_score(rating - opponent.rating, tables)
    if games > entrant.games:
        expected += expected_score(rating - half_up(entrant.opponents / entrant.games), tables)
    return difference_for(0.5 + (score - expected) / games, tables)


@rule
def new_ratings(section: DwzSection) -> None:
    """3.5.2: Rn = R0 + K (W - We), rounded, and 1100 at least. The index goes up by one."""
    for entrant in section.entrants:
        if entrant.group != RATED or entrant.already_counted:
            continue
        games, score, expected = 0, 0, 0.0
        for result in results_of(entrant, section):
            opponent = section.entrants[result.opponent]
            if opponent.group != UNRATED:
                chance = expected_score(entrant.rating - opponent.counts_as, section.terms.tables)
                games, score, expected = games + 1, score + result.half_points, expected + chance
                if entrant.watched:
                    is_special = opponent.counts_as != opponent.rating
                    values = Opponent(result.game_number, opponent.counts_as, chance, opponent.group, is_special, False)
                    note(section.trace, entrant, values)
        if games:
            player, surplus = section.players[entrant.slot], score / 2 - expected
            k = development_factor(surplus > -HAIR, entrant, player, section)
            rating = half_up(entrant.rating + k * surplus)
            if entrant.watched:
                note(section.trace, entrant, Change(entrant.rating, score, expected, k, rating))
            store_rating(player, float(max(LOWEST, rating)), games)
            player.index += 1


@rule
def development_factor(succeeded: bool, entrant: DwzEntrant, player: DwzPlayer, section: DwzSection) -> float:
    """3.5.1 and annex 1.3: K = K0 * b + a, at most 80, to one decimal. A player succeeded if W is We or more."""
    terms, rating, age = section.terms, entrant.rating, section.event.year - player.birth_year
    row = YOUNG if age <= 25 and rating < 2200 else ADULT if age >= 26 and rating < 2000 else OTHER
    k0, brake, bonus = basic_k(row, player.index, terms.tables), 1.0, 0.0
    if succeeded and age <= 20 and rating < 2000:
        bonus = (2000 - rating) / terms.junior_divisor
    elif succeeded and age >= 21 and rating < 1600:
        bonus = terms.adult_bonus
    elif not succeeded and rating < 1600:
        brake = (rating + terms.brake) / (1600 + terms.brake)
    if entrant.watched:
        note(section.trace, entrant, Factor(player.index, row, k0, brake, bonus, age))
    return half_up(10 * min(terms.highest_k, k0 * brake + bonus)) / 10

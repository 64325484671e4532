"""The five steps of the US Chess rating system for one section. Step 1 is in `initial_ratings.py`."""

import math

from ratingbook.rulebooks.interface import ByEvent, logistic, most_meetings, note, results_of, rule
from ratingbook.rulebooks.norms import award_norms
from ratingbook.rulebooks.uschess import formulas
from ratingbook.rulebooks.uschess.editions import REGULAR
from ratingbook.rulebooks.uschess.formulas import LOWEST, SPECIAL_UP_TO
from ratingbook.rulebooks.uschess.initial_ratings import initial_ratings
from ratingbook.rulebooks.uschess.limits import limit_matches, round_to_whole_numbers, store_within_floors
from ratingbook.rulebooks.uschess.special_formula import special_rating
from ratingbook.rulebooks.uschess.variables import (
    MIXED,
    KFactor,
    Opponent,
    Passes,
    SpecialFormula,
    StandardFormula,
    UsEntrant,
    UsEvent,
    UsPlayer,
    UsSection,
    edition_of,
)


@rule
def rate_section(section: UsSection) -> None:
    effective_games(section)
    first_estimates(section)
    intermediate_ratings(section)
    final_ratings(section)
    if edition_of(section).whole_numbers:
        round_to_whole_numbers(section)
    if section.event.is_match:
        limit_matches(section)
    store_within_floors(section)
    if section.list_number == REGULAR and not section.event.is_match:
        award_norms(section, section.terms.norms)


STEPS = ByEvent(rate_section, before_event=initial_ratings, player=UsPlayer, entrant=UsEntrant, event=UsEvent)


@rule
def effective_games(section: UsSection) -> None:
    """Step 2: earlier games count only up to a number that depends on the rating."""
    new_formula = edition_of(section).new_effective_games
    for entrant in section.entrants:
        entrant.effective_games = min(entrant.games, formulas.most_effective_games(entrant.rating, new_formula))


@rule
def first_estimates(section: UsSection) -> None:
    """Step 3: a player with no games gets an estimate, by the special formula with one effective game."""
    for entrant in section.entrants:
        entrant.counts_as = entrant.estimate = entrant.rating
    for entrant in section.entrants:
        if entrant.games == 0:
            entrant.estimate = max(special_rating(entrant, 1.0, MIXED, section), LOWEST)


@rule
def intermediate_ratings(section: UsSection) -> None:
    """Step 4: everyone is rated against the estimates of step 3, or else the ratings before the section."""
    for entrant in section.entrants:
        entrant.counts_as = entrant.estimate
    for entrant in section.entrants:
        entrant.intermediate = new_rating(entrant, section, False)


@rule
def final_ratings(section: UsSection) -> None:
    """Step 5: everyone is rated again from their own old rating, against the ratings of step 4."""
    for entrant in section.entrants:
        entrant.counts_as = entrant.intermediate
    if section.trace.on:
        note_passes(section)
    for entrant in section.entrants:
        entrant.final = new_rating(entrant, section, entrant.watched)


@rule
def takes_special_formula(entrant: UsEntrant) -> bool:
    return entrant.games <= SPECIAL_UP_TO or entrant.record != MIXED


@rule
def new_rating(entrant: UsEntrant, section: UsSection, noting: bool) -> float:
    if entrant.already_counted:
        return entrant.rating
    if takes_special_formula(entrant):
        rating = special_rating(entrant, entrant.effective_games, entrant.record, section)
        if noting:
            note(section.trace, entrant, SpecialFormula(entrant.record, rating))
    else:
        rating = standard_rating(entrant, section, noting)
    return max(rating, LOWEST)


@rule
def standard_rating(entrant: UsEntrant, section: UsSection, noting: bool) -> float:
    """The standard formula: R0 + K (S - E), and a bonus for a gain above B times the root of the games."""
    edition, played, expected = edition_of(section), entrant.played, 0.0
    for result in results_of(entrant, section):
        expected += logistic(entrant.rating - section.entrants[result.opponent].counts_as, 400)
    share = 0.5 if section.event.half_k else 1.0
    dual_share = formulas.dual_share(entrant.rating) if section.event.dual_k and section.list_number == REGULAR else 1.0
    k = 800 * share / (entrant.effective_games + played * share) * dual_share
    change = k * (entrant.half_points / 2 - expected)
    threshold, bonus = edition.bonus * math.sqrt(max(played, 4)), 0.0
    if change > threshold and played >= 3:
        allowed = edition.meetings_in_three if played == 3 else 2
        bonus = change - threshold if most_meetings(entrant, section) <= allowed else 0.0
    rating = entrant.rating + change + bonus
    if noting:
        note(section.trace, entrant, KFactor(k, share, dual_share))
        note(section.trace, entrant, StandardFormula(change, edition.bonus, threshold, bonus, rating))
    return rating


@rule
def note_passes(section: UsSection) -> None:
    """Note what steps 2 to 4 gave each watched player and their opponents."""
    for entrant in section.entrants:
        entrant.private_intermediate = is_intermediate_private(entrant, section)
    for entrant in section.entrants:
        if entrant.watched and not entrant.already_counted:
            passes = Passes(
                entrant.rating,
                entrant.games,
                entrant.effective_games,
                entrant.estimate,
                entrant.intermediate,
                entrant.private_intermediate,
            )
            note(section.trace, entrant, passes)
            for result in results_of(entrant, section):
                other = section.entrants[result.opponent]
                expected = logistic(entrant.rating - other.intermediate, 400)
                opponent = Opponent(
                    result.game_number,
                    other.estimate,
                    other.intermediate,
                    expected,
                    other.private_before,
                    other.private_intermediate,
                )
                note(section.trace, entrant, opponent)


@rule
def is_intermediate_private(entrant: UsEntrant, section: UsSection) -> bool:
    """Return whether step 4 gave a figure that rests on the player's own private one, or averages an opponent's."""
    if entrant.private_before and (entrant.games > 0 or abs(entrant.intermediate - entrant.rating) < 0.5):
        return True
    met = 0
    if takes_special_formula(entrant) and not entrant.already_counted:
        for result in results_of(entrant, section):
            met += section.entrants[result.opponent].private_before
    return met > 0

"""Step 1: the rating, and the games credited for it, with which an unrated player starts."""

import math

from ratingbook.rulebooks.interface import LONG_AGO, note, on_list, rule
from ratingbook.rulebooks.uschess import formulas
from ratingbook.rulebooks.uschess.editions import LISTS, ONLINE, QUICK, REGULAR, Edition
from ratingbook.rulebooks.uschess.formulas import ADULT_START, PUBLISHED_FROM, YEAR
from ratingbook.rulebooks.uschess.variables import (
    ADULT,
    AGE,
    BLEND,
    CFC,
    FIDE,
    OWN,
    PRIVATE_RATING,
    PRIVATE_WEIGHT,
    UNKNOWN_AGE,
    Background,
    BlendedRating,
    InitialRating,
    UsEntrant,
    UsSection,
    edition_of,
)

LIST_COUNT, YOUNGEST, MOST_CREDITED = len(LISTS), 3, 10


@rule
def initial_ratings(section: UsSection) -> None:
    """Step 1: give everyone their R0 and N. A start comes from the roster, else other ratings, else the age."""
    edition = edition_of(section)
    for entrant in section.entrants:
        player = section.players[entrant.slot]
        entrant.rating, entrant.games, entrant.record = (
            player.rating,
            player.games + player.half_game / 2,
            player.record,
        )
        if not math.isnan(player.rating):
            continue
        start, about = section.terms.starts[entrant.slot], section.terms.backgrounds[entrant.player_number]
        private = aged = too_young = False
        if start.own:
            rating, credited, source = start.own, 0, OWN
        elif edition.blend:
            source = BLEND
            rating, credited, private, aged = blend(entrant, about, section)
        else:
            rating, credited, source = first_that_applies(entrant, about, section)
            private = source < LIST_COUNT and on_list(source, entrant, section).private
        if math.isnan(rating):
            rating, source = by_age(about, float(section.event.due), edition, section.terms.unknown_age_start)
            rating = float(formulas.published(rating))
            private = aged = tells_age(rating, source)
            too_young = source != AGE and not math.isnan(about.born)
        entrant.rating, entrant.games = rating, float(credited)
        start.rating, start.by_age = rating, aged
        entrant.private_before = player.private = private
        note(section.trace, entrant, InitialRating(rating, credited, source, private, too_young))


@rule
def tells_age(start: float, source: int) -> bool:
    """Every adult has the same start, so only a lower one tells an age."""
    return source == AGE and start < ADULT_START


@rule
def by_age(about: Background, day: float, edition: Edition, unknown_age_start: float) -> tuple[float, int]:
    age = (day - about.born) / YEAR
    if age >= YOUNGEST:
        return formulas.age_rating(age, edition.old_age_start), AGE
    return (ADULT_START, ADULT) if about.adult else (unknown_age_start, UNKNOWN_AGE)


@rule
def converted_cfc(about: Background, edition: Edition) -> float:
    if not math.isnan(about.cfc_converted):
        return about.cfc_converted
    if about.cfc < 2000 and not edition.cfc_known:
        about.cfc_wanted = True
    return formulas.from_cfc(about.cfc)


@rule
def first_that_applies(entrant: UsEntrant, about: Background, section: UsSection) -> tuple[float, int, int]:
    """Return a start as it was found before blending began: from the first other rating held, or else NaN."""
    edition = edition_of(section)
    if not math.isnan(about.fide):
        return formulas.from_fide(about.fide, edition.fide_conversion), 10 if about.fide > 2150 else 5, FIDE
    rating = converted_cfc(about, edition)
    if not math.isnan(rating):
        return rating, 5 if rating > formulas.from_cfc(1500.0) else 0, CFC
    source = QUICK if section.list_number == REGULAR else REGULAR
    other = on_list(source, entrant, section)
    if other.games < PUBLISHED_FROM:
        return math.nan, 0, source
    return other.rating, min(MOST_CREDITED, other.games) if source == REGULAR else 0, source


@rule
def blend(entrant: UsEntrant, about: Background, section: UsSection) -> tuple[float, int, bool, bool]:
    """Return the mean of the player's other ratings, each weighed in games and by its age. NaN if there are none.

    With it come the games credited, whether one of the ratings is private, and whether the birth date moved the mean.
    """
    edition, today = edition_of(section), section.event.due
    weights = total = 0.0
    sources, private, aged = 0, False, False
    for source in range(CFC + 1):
        is_private = False
        if source < LIST_COUNT:
            other = on_list(source, entrant, section)
            rating, dated, is_private = other.rating, float(other.dated + LONG_AGO), other.private
            worth = min(10 if source == REGULAR or source + ONLINE == section.list_number else 5, other.games)
        elif source == FIDE:
            rating = formulas.from_fide(about.fide, edition.fide_conversion)
            dated, worth = about.fide_date, 10 if about.fide > 2000 else 5
        else:
            rating, dated, worth = converted_cfc(about, edition), about.cfc_date, 5
        if not math.isnan(rating):
            days = today - dated if LONG_AGO < dated < today else 0.0
            then, basis = by_age(about, today - days, edition, section.terms.unknown_age_start)
            weight = worth * formulas.freshness(rating, then, days)
            weights += weight
            total += weight * rating
            sources += 1
            by_birth_date = days > 0 and tells_age(then, basis)
            private, aged = private or is_private, aged or by_birth_date
            secret = PRIVATE_RATING if is_private else PRIVATE_WEIGHT if by_birth_date else 0
            note(section.trace, entrant, BlendedRating(source, rating, worth, days, weight, secret))
    if weights == 0:
        return math.nan, 0, False, False
    return total / weights, math.ceil(min(float(MOST_CREDITED), weights)), private, aged and sources > 1

"""Step 1: the rating, and the games credited for it, with which an unrated player starts."""

import math

from ratingbook.model.dates import LONG_AGO
from ratingbook.rulebooks.kernel import Games, Held, Trace, note, rule
from ratingbook.rulebooks.uschess import formulas, state
from ratingbook.rulebooks.uschess.editions import LISTS, ONLINE, QUICK, REGULAR
from ratingbook.rulebooks.uschess.formulas import ADULT_START, PUBLISHED_FROM, YEAR
from ratingbook.rulebooks.uschess.state import CFC, FIDE, Background, Career, Starts, Terms

LIST_COUNT, YOUNGEST, MOST_CREDITED = len(LISTS), 3, 10


@rule
def settle_starts(
    first: int,
    stop: int,
    games: Games,
    held: Held,
    terms: Terms,
    about: Background,
    career: Career,
    starts: Starts,
    trace: Trace,
) -> None:
    """Give the section's unrated players their starts on every list, before any list is rated and ratings move."""
    for game in range(first, stop):
        lists, list_number = terms.lists[game], 0
        while lists >> list_number:
            for side in range(2 if lists >> list_number & 1 else 0):
                slot = list_number * terms.players + (games.black[game] if side else games.white[game])
                if math.isnan(held.rating[slot]) and not starts.settled[slot]:
                    settle_start(slot, game, games.event[game], held, terms, about, career, starts, trace)
            list_number += 1


@rule
def settle_start(
    slot: int,
    game: int,
    event: int,
    held: Held,
    terms: Terms,
    about: Background,
    career: Career,
    starts: Starts,
    trace: Trace,
) -> None:
    player, edition = slot % terms.players, terms.edition[event]
    private = aged = too_young = False
    if starts.own[slot]:
        rating, credited, source = starts.own[slot], 0, state.OWN
    elif terms.rules.blend[edition]:
        source = state.BLEND
        rating, credited, private, aged = blend(slot, game, event, held, terms, about, career, trace)
    else:
        rating, credited, source = first_that_applies(slot, edition, held, terms, about)
        private = source < LIST_COUNT and career.private[source * terms.players + player]
    if math.isnan(rating):
        rating, source = by_age(player, terms.end[event], edition, terms, about)
        rating = float(formulas.published(rating))
        private = aged = tells_age(rating, source)
        too_young = source != state.AGE and not math.isnan(about.born[player])
    starts.rating[slot], starts.games[slot], starts.settled[slot] = rating, credited, True
    starts.by_age[slot], career.private[slot] = aged, private
    note(trace, state.START, slot, game, rating, credited, source, private, too_young)


@rule
def tells_age(start: float, source: int) -> bool:
    """Every adult has the same start, so only a lower one tells an age."""
    return source == state.AGE and start < ADULT_START


@rule
def by_age(player: int, day: float, edition: int, terms: Terms, about: Background) -> tuple[float, int]:
    age = (day - about.born[player]) / YEAR
    if age >= YOUNGEST:
        return formulas.age_rating(age, terms.rules.old_age_start[edition]), state.AGE
    return (ADULT_START, state.ADULT) if about.adult[player] else (terms.start, state.UNKNOWN_AGE)


@rule
def converted_cfc(player: int, edition: int, terms: Terms, about: Background) -> float:
    given: float = about.cfc_converted[player]
    if not math.isnan(given):
        return given
    if about.cfc[player] < 2000 and not terms.rules.cfc_known[edition]:
        about.cfc_wanted[player] = True
    return formulas.from_cfc(about.cfc[player])


@rule
def first_that_applies(slot: int, edition: int, held: Held, terms: Terms, about: Background) -> tuple[float, int, int]:
    """Return a start as it was found before blending began: from the first other rating held, or else NaN."""
    player = slot % terms.players
    if not math.isnan(about.fide[player]):
        rating = formulas.from_fide(about.fide[player], terms.rules.fide_conversion[edition])
        return rating, 10 if about.fide[player] > 2150 else 5, FIDE
    rating = converted_cfc(player, edition, terms, about)
    if not math.isnan(rating):
        return rating, 5 if rating > formulas.from_cfc(1500.0) else 0, CFC
    source = QUICK if slot == player else REGULAR
    other = source * terms.players + player
    if held.games[other] < PUBLISHED_FROM:
        return math.nan, 0, source
    return held.rating[other], min(MOST_CREDITED, held.games[other]) if source == REGULAR else 0, source


@rule
def blend(
    slot: int, game: int, event: int, held: Held, terms: Terms, about: Background, career: Career, trace: Trace
) -> tuple[float, int, bool, bool]:
    """Return the mean of the player's other ratings, each weighed in games and by its age. NaN if there are none.

    With it come the games credited, whether one of the ratings is private, and whether the birth date moved the mean.
    """
    player, list_number, edition = slot % terms.players, slot // terms.players, terms.edition[event]
    weights = total = 0.0
    sources, private, aged = 0, False, False
    for source in range(CFC + 1):
        if source < LIST_COUNT:
            other = source * terms.players + player
            rating, dated = held.rating[other], float(career.dated[other] + LONG_AGO)
            worth = min(10 if source == REGULAR or source + ONLINE == list_number else 5, held.games[other])
        elif source == FIDE:
            rating = formulas.from_fide(about.fide[player], terms.rules.fide_conversion[edition])
            dated, worth = about.fide_date[player], 10 if about.fide[player] > 2000 else 5
        else:
            rating, dated, worth = converted_cfc(player, edition, terms, about), about.cfc_date[player], 5
        if not math.isnan(rating):
            days = terms.end[event] - dated if LONG_AGO < dated < terms.end[event] else 0.0
            then, basis = by_age(player, terms.end[event] - days, edition, terms, about)
            weight = worth * formulas.freshness(rating, then, days)
            weights += weight
            total += weight * rating
            sources += 1
            secret = state.PRIVATE_WEIGHT if days > 0 and tells_age(then, basis) else 0
            aged = aged or secret != 0
            if source < LIST_COUNT and career.private[source * terms.players + player]:
                private, secret = True, state.PRIVATE_RATING
            note(trace, state.SOURCE, slot, game, source, rating, worth, days, weight, secret)
    if weights == 0:
        return math.nan, 0, False, False
    return total / weights, math.ceil(min(float(MOST_CREDITED), weights)), private, aged and sources > 1

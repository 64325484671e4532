"""Rating one event: unrated players, then provisional, then established. D1 to D15 are in the rulebook's page."""

import math

from ratingbook.rulebooks.interface import ByEvent, Player, nearest, note, on_list, results_of, rule
from ratingbook.rulebooks.matches import MATCH_LIMIT, THREE_YEAR_LIMIT, log_match, net_in_three_years, within_limit
from ratingbook.rulebooks.norms import award_norms
from ratingbook.rulebooks.prizes import award_prizes
from ratingbook.rulebooks.uscf_classic import equations
from ratingbook.rulebooks.uscf_classic.equations import CERTAIN_FROM, ESTABLISHED_GAMES, LOWEST_FLOOR, QUICK_START_GAMES
from ratingbook.rulebooks.uscf_classic.variables import (
    AFTER_EVENT,
    BEFORE_EVENT,
    ESTABLISHED,
    ESTIMATE,
    NO_LINK,
    PROVISIONAL,
    QUICK,
    REGULAR,
    UNRATED,
    Average,
    Change,
    ClassicEntrant,
    ClassicEvent,
    ClassicSection,
    Crossing,
    HeldAtCeiling,
    LiftedToFloor,
    MatchLimits,
    NewFloor,
    Opponent,
    QuickStart,
)


@rule
def form_groups(section: ClassicSection) -> None:
    """Take each player's figures before the event, and put them in their group (D2).

    A first Quick rating starts from the Regular one.
    """
    for entrant in section.entrants:
        entrant.games = section.players[entrant.slot].games
        if section.list_number == QUICK and math.isnan(entrant.before):
            regular = on_list(REGULAR, entrant, section)
            if not math.isnan(regular.rating):
                entrant.before, entrant.games = regular.rating, min(regular.games, QUICK_START_GAMES)
                note(section.trace, entrant, QuickStart(entrant.before, entrant.games))
        entrant.rating = entrant.before
        if not math.isnan(entrant.rating):
            entrant.group = PROVISIONAL if entrant.games + entrant.played < ESTABLISHED_GAMES else ESTABLISHED


@rule
def rate_section(section: ClassicSection) -> None:
    if not estimate_unrated(section):
        return
    for group in (UNRATED, PROVISIONAL, ESTABLISHED):
        for entrant in section.entrants:
            if entrant.group != group:
                continue
            if entrant.already_counted:
                entrant.rounded_after = int(entrant.rating)
            else:
                rating = equation_two(entrant, section) if group == ESTABLISHED else equation_one(entrant, section)
                store_within_limits(rating, entrant, section.players[entrant.slot], section)
    if section.list_number == REGULAR and not section.event.is_match:
        award_norms(section, section.terms.norms)


STEPS = ByEvent(rate_section, before_event=form_groups, entrant=ClassicEntrant, event=ClassicEvent)


@rule
def estimate_unrated(section: ClassicSection) -> bool:
    """D3: give each unrated player a temporary value. False if some can get none."""
    entrants, terms, reached = section.entrants, section.terms, 0
    for seat in range(len(entrants)):
        if entrants[seat].group == UNRATED:
            entrants[seat].wave = -1
        else:
            terms.queue[reached] = seat
            reached += 1
    if reached == len(entrants):
        return True
    linked = reached = spread(0, reached, section)
    for seat in range(len(entrants)):
        entrant = entrants[seat]
        if entrant.wave < 0:
            entrant.rating = terms.start if math.isnan(terms.assumed[entrant.slot]) else terms.assumed[entrant.slot]
            if not math.isnan(entrant.rating):
                entrant.wave, terms.queue[reached] = 0, seat
                reached += 1
    if spread(linked, reached, section) == len(entrants):
        return True
    for entrant in entrants:
        if entrant.wave < 0:
            for result in results_of(entrant, section):
                section.skipped[result.game_number] = NO_LINK
    return False


@rule
def spread(head: int, reached: int, section: ClassicSection) -> int:
    """Value the players wave by wave, each from opponents of earlier waves. Returns how many then have a value."""
    queue = section.terms.queue
    while head < reached:
        entrant = section.entrants[queue[head]]
        head += 1
        total, games = 0.0, 0
        for result in results_of(entrant, section):
            opponent = section.entrants[result.opponent]
            if opponent.wave < 0:
                opponent.wave, queue[reached] = entrant.wave + 1, result.opponent
                reached += 1
            elif opponent.wave < entrant.wave:
                total += equations.performance(opponent.rating, result.half_points)
                games += 1
        if games:
            entrant.rating = total / games
    return reached


@rule
def rating_used(entrant: ClassicEntrant, opponent: ClassicEntrant) -> tuple[float, int]:
    """D1: an opponent in an earlier group counts at their new rating."""
    if opponent.group < entrant.group:
        return float(opponent.rounded_after), AFTER_EVENT
    return opponent.rating, ESTIMATE if opponent.group == UNRATED else BEFORE_EVENT


@rule
def equation_one(entrant: ClassicEntrant, section: ClassicSection) -> int:
    """Equation I: the mean of all performances so far, in its running form (D12)."""
    performances = 0.0
    for result in results_of(entrant, section):
        used, which = rating_used(entrant, section.entrants[result.opponent])
        performance = equations.performance(used, result.half_points)
        performances += performance
        if entrant.watched:
            note(section.trace, entrant, Opponent(result.game_number, used, which, performance))
    earlier = 0 if entrant.group == UNRATED else entrant.games
    mean = (entrant.rating * earlier + performances) / (earlier + entrant.played)
    # Halves go up. Estimates such as thirds are not exact in binary, so a true half can fall a hair short.
    rating = math.floor(mean + 0.5 + 1e-9)
    if entrant.watched:
        note(section.trace, entrant, Average(earlier, performances, mean, rating))
    return rating


@rule
def equation_two(entrant: ClassicEntrant, section: ClassicSection) -> int:
    """Equation II: K times score less expectation. Then Equation III at each boundary crossed (D11)."""
    before, terms = int(entrant.rating), section.terms
    surplus = 500 * entrant.half_points  # thousandths
    for result in results_of(entrant, section):
        used, which = rating_used(entrant, section.entrants[result.opponent])
        expected = terms.expectancy[max(-CERTAIN_FROM, min(CERTAIN_FROM, before - int(used))) + CERTAIN_FROM]
        surplus -= expected
        if entrant.watched:
            note(section.trace, entrant, Opponent(result.game_number, used, which, float(expected)))
    band = equations.k_band(before)
    k, halves = terms.k[3 * section.list_number + band], 2 if section.event.half_k else 1
    rating = before + nearest(k * surplus, 1000 * halves)
    if entrant.watched:
        note(section.trace, entrant, Change(k / halves, section.event.half_k, surplus, rating))
    rising = rating > before
    while equations.k_band(rating) > band if rising else equations.k_band(rating) < band:
        boundary, hundredths = equations.crossing(band, rising)
        adjusted = equations.past_boundary(rating, boundary, hundredths)
        note(section.trace, entrant, Crossing(rating, boundary, hundredths, adjusted))
        rating, band = adjusted, band + (1 if rising else -1)
    return rating


@rule
def store_within_limits(rating: int, entrant: ClassicEntrant, player: Player, section: ClassicSection) -> None:
    """Apply the limits on matches, the ceiling and the floor, in that order. Then a new peak may earn a floor."""
    terms, trace, before = section.terms, section.trace, int(entrant.rating)
    limited = section.event.is_match and entrant.group != UNRATED
    if limited:
        net = net_in_three_years(terms.matches, entrant.slot, section.event.three_years_before)
        single = max(-MATCH_LIMIT, min(MATCH_LIMIT, rating - before))
        allowed = int(within_limit(single, net, THREE_YEAR_LIMIT))
        note(trace, entrant, MatchLimits(rating - before, single, net, allowed))
        rating = before + allowed
    if rating > player.ceiling:
        note(trace, entrant, HeldAtCeiling(rating, player.ceiling))
        rating = int(player.ceiling)
    award_prizes(terms.prizes, entrant, player, section)
    floor = int(max(player.floor, LOWEST_FLOOR))
    if rating < floor:
        note(trace, entrant, LiftedToFloor(rating, floor))
        rating = floor
    if limited:
        log_match(terms.matches, entrant.slot, section.event.due, rating - before)
    entrant.rounded_after, player.rating, player.games = rating, float(rating), entrant.games + entrant.played
    if player.games >= ESTABLISHED_GAMES and rating > player.peak:
        player.peak = player.rating
        earned = min(float(equations.earned_floor(rating)), player.ceiling)
        if earned > floor:
            player.floor = earned
            note(trace, entrant, NewFloor(earned))

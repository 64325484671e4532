"""What follows step 5: rounding, the limits on matches, and then floors and ceilings."""

from ratingbook.rulebooks.interface import LONG_AGO, Table, note, results_of, rule
from ratingbook.rulebooks.matches import (
    MATCH_LIMIT,
    THREE_YEAR_LIMIT,
    log_match,
    net_in_half_a_year,
    net_in_three_years,
    within_limit,
)
from ratingbook.rulebooks.prizes import award_prizes
from ratingbook.rulebooks.uschess import formulas
from ratingbook.rulebooks.uschess.editions import ONLINE, REGULAR, Edition
from ratingbook.rulebooks.uschess.formulas import ESTABLISHED_ABOVE, LIFE_MASTER_GAMES, MASTER
from ratingbook.rulebooks.uschess.variables import (
    ALL_LOSSES,
    ALL_WINS,
    MIXED,
    HeldAtCeiling,
    LifeMaster,
    LiftedToFloor,
    MatchLimit,
    NewFloor,
    StoredWhole,
    UsEntrant,
    UsPlayer,
    UsSection,
    edition_of,
)

HALF_YEAR_DAYS, HALF_YEAR_LIMIT = 180, 100
NEAR_START = 25
"""A rating this close to the private start that it came from still tells the age to within half a year."""


@rule
def round_to_whole_numbers(section: UsSection) -> None:
    for entrant in section.entrants:
        if not entrant.already_counted:
            exact, entrant.final = entrant.final, formulas.stored_whole(entrant.final, entrant.rating)
            if entrant.watched:
                note(section.trace, entrant, StoredWhole(exact, entrant.final))


@rule
def limit_matches(section: UsSection) -> None:
    """Match play moves a rating by at most 50 in one match, 100 in 180 days and 200 in three years."""
    log, event = section.terms.matches, section.event
    for entrant in section.entrants:
        if not entrant.already_counted:
            change = limited(entrant.final - entrant.rating, 0.0, MATCH_LIMIT, entrant, section)
            if edition_of(section).strict_matches:
                net = net_in_half_a_year(log, entrant.slot, event.due - HALF_YEAR_DAYS)
                change = limited(change, net, HALF_YEAR_LIMIT, entrant, section)
            net = net_in_three_years(log, entrant.slot, event.three_years_before)
            entrant.final = entrant.rating + limited(change, net, THREE_YEAR_LIMIT, entrant, section)


@rule
def limited(change: float, net: float, limit: int, entrant: UsEntrant, section: UsSection) -> float:
    allowed = within_limit(change, net, limit)
    note(section.trace, entrant, MatchLimit(change, allowed, limit, net))
    return allowed


@rule
def store_within_floors(section: UsSection) -> None:
    """Store each rating between its floor and ceiling. The section's own games and prizes count toward the floor."""
    edition, terms, trace = edition_of(section), section.terms, section.trace
    for entrant in section.entrants:
        player = section.players[entrant.slot]
        if not entrant.already_counted:
            add_games(entrant, player, section)
            award_prizes(terms.prizes, entrant, player, section)
            rating, floor = entrant.final, floor_of(player, section.list_number, edition)
            if rating > player.ceiling:
                note(trace, entrant, HeldAtCeiling(rating, player.ceiling))
                rating = player.ceiling
            if rating < floor:
                note(trace, entrant, LiftedToFloor(rating, floor, section.event.is_match))
                rating = floor
            player.rating = rating
            if entrant.private_before:
                # A start on no games is not averaged in, so a first rating that is merely near it is so by chance.
                distance = abs(rating - terms.starts[entrant.slot].rating)
                player.private = distance < (NEAR_START if entrant.games else 0.5)
            if 2 * player.games + player.half_game > 2 * ESTABLISHED_ABOVE:
                raise_peak(player)
                if entrant.watched and floor_of(player, section.list_number, edition) > floor:
                    note(trace, entrant, NewFloor(floor_of(player, section.list_number, edition)))
            if section.event.is_match:
                log_match(terms.matches, entrant.slot, section.event.due, rating - entrant.rating)
        entrant.rounded_after = formulas.published(player.rating)


@rule
def add_games(entrant: UsEntrant, player: UsPlayer, section: UsSection) -> None:
    """Add the section to the player's counts. The 300th game as a master earns a floor of 2200."""
    played, draws = entrant.played, 0
    for result in results_of(entrant, section):
        draws += result.half_points == 1
    record = ALL_WINS if entrant.half_points == 2 * played else ALL_LOSSES if entrant.half_points == 0 else MIXED
    player.record = record if entrant.games == 0 or record == entrant.record else MIXED
    player.wins += (entrant.half_points - draws) // 2
    player.draws += draws
    player.events += played >= 3
    player.dated = section.event.due - LONG_AGO
    halves = int(2 * entrant.games) + (played if section.event.half_k else 2 * played)
    player.games, player.half_game = halves // 2, halves % 2
    is_established = entrant.games > ESTABLISHED_ABOVE
    if section.list_number == REGULAR and is_established and formulas.published(entrant.rating) >= MASTER:
        player.master_games += played
        if 0 <= player.master_games - LIFE_MASTER_GAMES < played:
            player.floor = max(player.floor, min(float(MASTER), player.ceiling))
            note(section.trace, entrant, LifeMaster(MASTER))


@rule
def raise_peak(player: UsPlayer) -> None:
    if player.rating > player.peak:
        player.peak, player.private_peak = player.rating, player.private
    player.floor_peak = max(player.floor_peak, player.rating)


@rule
def floor_of(player: UsPlayer, list_number: int, edition: Edition) -> float:
    """The highest floor that applies. An officer's ceiling outranks those that are earned."""
    floor = formulas.earned_floor(player.floor_peak, edition.lowest_earned_floor)
    if edition.absolute_floor and list_number < ONLINE:
        floor = max(floor, formulas.absolute_floor(player.wins, player.draws, player.events))
    return max(min(floor, player.ceiling), player.floor)


@rule
def floor_of_slot(slot: int, players: Table[UsPlayer], count: int, editions: Table[Edition], edition: int) -> float:
    return floor_of(players[slot], slot // count, editions[edition])

"""First ratings, and the games that are held until there is one. The numbers are those of the Wertungsordnung."""

from ratingbook.rulebooks.dwz.tables import difference_for, expected_score, half_up
from ratingbook.rulebooks.dwz.variables import (
    FEWEST_GAMES,
    FIRST_GROUP,
    LOWEST,
    MOST_ROUNDS,
    NO_RATING,
    RATED,
    SECOND_GROUP,
    UNRATED,
    UNRATED_IN_MATCH,
    DwzEntrant,
    DwzSection,
    Expired,
    FirstRating,
    ImaginaryDraw,
    Opponent,
    StartValue,
    Waiting,
)
from ratingbook.rulebooks.interface import note, results_of, rule, store_rating


@rule
def first_ratings(section: DwzSection) -> None:
    """3.4: find who qualifies, solve their ratings together, and lift the results."""
    drop_expired_games(section)
    if section.event.is_match or not qualify(FIRST_GROUP, section):
        return
    qualify(SECOND_GROUP, section)
    for entrant in section.entrants:
        if is_newcomer(entrant):
            count_games(entrant, SECOND_GROUP, section)
    rounds = 1
    while take_steps(section) and rounds < MOST_ROUNDS:
        rounds += 1
    for entrant in section.entrants:
        if is_newcomer(entrant) and entrant.watched:
            expected_total(entrant, True, section)
    for entrant in section.entrants:
        if is_newcomer(entrant):
            iterated, player = entrant.rating, section.players[entrant.slot]
            entrant.rating = entrant.counts_as = lifted(iterated, section.terms.first_lift)
            note(section.trace, entrant, FirstRating(rounds, iterated, entrant.rating))
            store_rating(player, float(entrant.rating), entrant.games)
            player.index = 1
            player.first_held = player.held_games = player.held_half_points = 0


@rule
def is_newcomer(entrant: DwzEntrant) -> bool:
    return RATED < entrant.group < UNRATED


@rule
def drop_expired_games(section: DwzSection) -> None:
    """4.1.1: a held game counts for two years from the end of its event."""
    held = section.terms.held
    for entrant in section.entrants:
        player, expired = section.players[entrant.slot], 0
        while player.first_held and held[player.first_held].last_day < section.event.due:
            game = held[player.first_held]
            player.first_held = game.later
            player.held_half_points -= game.half_points
            expired += 1
        if expired:
            player.held_games -= expired
            note(section.trace, entrant, Expired(expired))


@rule
def qualify(group: int, section: DwzSection) -> bool:
    """3.4.1: five games and half a point against earlier groups earn Rp (annex 1.1.1). Return whether anybody did."""
    found = False
    for entrant in section.entrants:
        if entrant.group != UNRATED:
            continue
        player = section.players[entrant.slot]
        games, score = player.held_games, player.held_half_points
        for result in results_of(entrant, section):
            if section.entrants[result.opponent].group < group:
                games, score = games + 1, score + result.half_points
        if games >= FEWEST_GAMES and score > 0:
            count_games(entrant, group - 1, section)
            mean = half_up(entrant.opponents / games)
            entrant.group, found = group, True
            entrant.rating = mean + difference_for(score / (2 * games), section.terms.tables)
            note(section.trace, entrant, StartValue(group, entrant.games, entrant.score, mean, entrant.rating))
    return found


@rule
def count_games(entrant: DwzEntrant, last_group: int, section: DwzSection) -> None:
    """Add up the entrant's held games, and those against the groups up to this one."""
    player, held = section.players[entrant.slot], section.terms.held
    entrant.games, entrant.score, entrant.opponents = player.held_games, player.held_half_points, 0
    number = player.first_held
    while number:
        entrant.opponents += held[number].opponent
        number = held[number].later
    for result in results_of(entrant, section):
        opponent = section.entrants[result.opponent]
        if opponent.group <= last_group:
            entrant.games += 1
            entrant.score += result.half_points
            entrant.opponents += opponent.rating


@rule
def take_steps(section: DwzSection) -> bool:
    """Annex 1.1: move all the newcomers at once, each by D(0.5 + (W - We) / n). Return whether any moved."""
    moved = False
    for entrant in section.entrants:
        if is_newcomer(entrant):
            games, score = with_imaginary_draw(entrant)
            surplus = score - expected_total(entrant, False, section)
            entrant.step = difference_for(0.5 + surplus / games, section.terms.tables)
            moved = moved or entrant.step != 0
    for entrant in section.entrants:
        entrant.rating += entrant.step
    return moved


@rule
def with_imaginary_draw(entrant: DwzEntrant) -> tuple[int, float]:
    """3.4.1.3: return the games and the points, with one more draw for a player who won every game."""
    draws = 1 if entrant.score == 2 * entrant.games else 0
    return entrant.games + draws, (entrant.score + draws) / 2


@rule
def expected_total(entrant: DwzEntrant, noting: bool, section: DwzSection) -> float:
    """Return a newcomer's We at the values so far, over the held games, the event's and any imaginary draw."""
    tables, held, total = section.terms.tables, section.terms.held, 0.0
    number = section.players[entrant.slot].first_held
    while number:
        game = held[number]
        expected = expected_score(entrant.rating - game.opponent, tables)
        total, number = total + expected, game.later
        if noting:
            note(section.trace, entrant, Opponent(game.game_number, game.opponent, expected, RATED, False, True))
    for result in results_of(entrant, section):
        opponent = section.entrants[result.opponent]
        if opponent.group != UNRATED:
            expected = expected_score(entrant.rating - opponent.rating, tables)
            total += expected
            if noting:
                values = Opponent(result.game_number, opponent.rating, expected, opponent.group, False, False)
                note(section.trace, entrant, values)
    if entrant.score == 2 * entrant.games:
        mean = half_up(entrant.opponents / entrant.games)
        expected = expected_score(entrant.rating - mean, tables)
        total += expected
        if noting:
            note(section.trace, entrant, ImaginaryDraw(mean, expected))
    return total


@rule
def lifted(iterated: int, share: float) -> int:
    """3.4.4.2 and annex 1.2.2: a result under 2000 is lifted by a share of the gap to it, and to 1100 at least."""
    if iterated >= 2000:
        return iterated
    if iterated >= LOWEST:
        return half_up(iterated + share * (2000 - iterated))
    return half_up(LOWEST + share * (2000 - LOWEST) * max(iterated, 0) / LOWEST)


@rule
def hold_games(section: DwzSection) -> None:
    """4.1: whoever is still unrated keeps the games against rated players and the first group."""
    held, used = section.terms.held, section.terms.held_used
    for entrant in section.entrants:
        if entrant.group != UNRATED:
            continue
        player, added = section.players[entrant.slot], 0
        for result in results_of(entrant, section):
            opponent = section.entrants[result.opponent]
            if section.event.is_match or opponent.group > FIRST_GROUP:
                section.skipped[result.game_number] = UNRATED_IN_MATCH if section.event.is_match else NO_RATING
                continue
            used[0] += 1
            game = held[used[0]]
            game.last_day, game.game_number = section.event.two_years_on, result.game_number
            game.opponent, game.half_points = opponent.rating, result.half_points
            if player.first_held:
                held[player.last_held].later = used[0]
            else:
                player.first_held = used[0]
            player.last_held = used[0]
            player.held_half_points += result.half_points
            added += 1
            if entrant.watched:
                values = Opponent(result.game_number, opponent.rating, 0.0, opponent.group, False, False)
                note(section.trace, entrant, values)
        player.held_games += added
        note(section.trace, entrant, Waiting(added, player.held_games, player.held_half_points))

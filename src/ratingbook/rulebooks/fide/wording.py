"""A list's working, game by game, as on FIDE's calculation pages."""

from collections.abc import Sequence
from math import isnan

from ratingbook.model.wording import count, number, points, signed, some
from ratingbook.rulebooks.fide import lists, state
from ratingbook.rulebooks.fide.editions import UPLIFT
from ratingbook.rulebooks.fide.events import CAP, JUNIOR_BELOW, LOW_K_FROM, NEW_GAMES
from ratingbook.rulebooks.fide.lists import FIRST_GAMES, HIGHEST_FIRST, IMAGINARY_OPPONENT
from ratingbook.rulebooks.fide.state import Terms
from ratingbook.rulebooks.fide.tables import expected_score
from ratingbook.rulebooks.figures import Figure, Line, Text, fixed
from ratingbook.rulebooks.kernel import Note
from ratingbook.rulebooks.pool import Season, Working

_COLUMNS = ("Opponent", "Rating used", "Score", "Difference", "Expected", "K", "Change")
_SOURCES = {
    state.LISTED: "from the list in force when it began",
    state.FROM_STANDARD: "the standard rating, as there was none on this list",
    state.ASSUMED: "the assumed start",
    state.SINCE_RATED: "the first rating, which came after the event began",
}
_K_REASONS = {
    state.REACHED_2400: f"as the rating has reached {LOW_K_FROM}",
    state.JUNIOR: f"for a junior who has not reached {JUNIOR_BELOW}",
    state.NEWCOMER: f"until {NEW_GAMES} games have been rated",
    state.USUAL: f"as the rating has not reached {LOW_K_FROM}",
    state.SPEED: "as it then was for all rapid and blitz games",
    state.OWN: "from the roster",
    state.OWN_JUNIOR: "from the roster",
}
_NO_CHANGE = {
    state.OPPONENT_UNRATED: "a game against an unrated opponent is not rated",
    state.ALREADY_COUNTED: "the roster's rating already includes this",
}


def describe(season: Season, terms: Terms, notes: Sequence[Note]) -> Working:
    step, player = notes[-1], notes[-1].slot % terms.players
    if notes[0].code == state.LIFT:
        return Working([_lift(int(notes[0].a), step)])
    most = next((int(each.b) for each in notes if each.code == state.CHANGE), lists.MOST_K_TIMES_GAMES)
    young = any(_is_young(each) for each in notes if each.code == state.EVENT)
    rows: list[list[Text]] = []
    lines: list[Text] = []
    games: list[Note] = []
    for each in notes[:-1]:
        if each.code == state.GAME:
            games.append(each)
        elif each.code == state.EVENT:
            games.sort(key=lambda game: season.games.round[game.game])
            rows += [_row(season, terms, player, game, each, most) for game in games]
            lines += _event(season, player, games, each)
            games = []
        elif each.code == state.CHANGE:
            lines += _change(each, step, max(event.c for event in notes if event.code == state.EVENT), young)
        elif each.code == state.DROPPED:
            lines.append(f"{each.a:.0f} is under {each.b:.0f}, so the player leaves the list and is unrated again.")
        elif each.code == state.FIRST_RATING:
            lines += _first_rating(each, step, terms)
    if any(str(row[3]).endswith("*") for row in rows):
        lines.insert(0, "* The true difference is greater, and counts as this much.")
    shown = len(_COLUMNS) if any(row[3] for row in rows) else 3
    return Working(lines, _COLUMNS[:shown], [row[:shown] for row in rows])


def _is_young(event: Note) -> bool:
    """Return whether the event's K is a junior's, which is private along with the figures that give it."""
    return bool(event.c) and event.d in (state.JUNIOR, state.OWN_JUNIOR)


def _with_sign(value: float, places: int) -> str:
    return f"{value:+.{places}f}"


def _row(season: Season, terms: Terms, player: int, game: Note, event: Note, most: int) -> list[Text]:
    score = season.half_points(game.game, player)
    row = [season.opponent(game.game, player), "unrated" if isnan(game.b) else f"{game.b:.0f}", points(score)]
    if game.a != state.RATED:
        return [*row, "", "", "", ""]
    difference, expected = (CAP, expected_score(CAP, terms.tables)) if game.game == event.f else (game.c, game.d)
    k, star, young = min(int(event.c), most), "*" * (difference != event.a - game.b), _is_young(event)
    return [
        *row,
        signed(difference) + star,
        Figure(expected / 100, fixed, private=young),
        Figure(k, private=young),
        Figure(k * (50 * score - expected) / 100, _with_sign, private=young),
    ]


def _event(season: Season, player: int, games: Sequence[Note], event: Note) -> list[Text]:
    title = season.record.event_title(season.games.event[event.game]) or "This event"
    lines: list[Text] = []
    counted = sum(game.a in (state.RATED, state.POOLED) for game in games)
    if counted:
        used = "unrated" if isnan(event.a) else f"{event.a:.0f}, {_SOURCES[int(event.b)]}"
        k = "" if isnan(event.a) else f" K is {event.c:.0f}, {_K_REASONS[int(event.d)]}."
        lines.append(
            Line(
                "{title}: played as {used}.{k} Performance {performance}.",
                title=title,
                used=used,
                k=Line("{k}", k=k, private=_is_young(event)),
                performance=f"{event.e:.0f} over {count(counted, 'game')}",
            )
        )
    if counted and isnan(event.a) and event.d == state.FIRST_ZERO:
        lines.append("A first event with no score against rated opponents is left out.")
    if event.f >= 0:
        lines.append(f"The {CAP}-point rule then helped the favourite only once an event, across the widest gap.")
    for effect, why in _NO_CHANGE.items():
        if names := list(dict.fromkeys(season.opponent(game.game, player) for game in games if game.a == effect)):
            lines.append(f"No change from playing {some(names)}: {why}.")
    return lines


def _change(change: Note, step: Note, highest_k: float, young: bool) -> list[Line]:
    limit = f"K × games may not pass {lists.MOST_K_TIMES_GAMES}, so with {change.a:.0f} games K is {change.b:.0f}."
    total = Line(
        "The changes come to {total}, rounded to {rounded}, which takes {before} to {after}.",
        total=Figure(change.c / 100, _with_sign, private=young),
        rounded=Figure(change.d, signed, private=young),
        before=f"{step.a:.0f}",
        after=f"{step.a + change.d:.0f}",
    )
    return [Line(limit, private=young), total] if change.b < highest_k else [total]


def _first_rating(note: Note, step: Note, terms: Terms) -> list[str]:
    games, half_points, opponents, edition, p, rating = map(int, note[3:])
    so_far = f"{points(half_points)} from {count(games, 'game')} against rated opponents"
    if games < FIRST_GAMES:
        return [f"So far: {so_far}. A first rating needs {FIRST_GAMES} games within {lists.POOLED_MONTHS} months."]
    draws = 2 * int(terms.rules.imaginary_draws[edition])
    mean = number((opponents + draws * IMAGINARY_OPPONENT) / (games + draws))
    lines = [
        f"A first rating rests on {so_far}"
        + (f", and two imaginary draws against {IMAGINARY_OPPONENT}") * bool(draws)
        + "."
    ]
    added = (
        f"a score of {p}% is worth {signed(terms.tables.dp[p])}"
        if p >= 0
        else f"each of {count(half_points - games, 'half point')} above 50% adds 20"
    )
    lines.append(f"The opponents average {mean}, and {added}, which gives {rating}.")
    if isnan(step.b):
        lines.append(f"That is under {terms.rules.floor[edition]}, so there is no rating yet. The games are kept.")
    elif step.b < rating:
        lines.append(f"A first rating is at most {HIGHEST_FIRST}.")
    return lines


def _lift(day: int, step: Note) -> str:
    if day == UPLIFT:
        return (
            "On 2024-03-01 FIDE raised every rating from 1000 to 2000, once: "
            f"0.4 × (2000 − {step.a:.0f}) = {number(0.4 * (2000 - step.a))}, so {signed(step.b - step.a)}."
        )
    return "On 2022-10-01 FIDE raised every rapid and blitz rating, once, to at least the standard rating less 100."

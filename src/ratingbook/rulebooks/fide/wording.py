"""A list's working, game by game, as on FIDE's calculation pages."""

from collections.abc import Sequence
from math import isnan

from ratingbook.rulebooks.fide import variables
from ratingbook.rulebooks.fide.editions import UPLIFT
from ratingbook.rulebooks.fide.monthly_lists import (
    FIRST_GAMES,
    HIGHEST_FIRST,
    IMAGINARY_OPPONENT,
    MOST_K_TIMES_GAMES,
    POOLED_MONTHS,
)
from ratingbook.rulebooks.fide.steps import CAP, JUNIOR_BELOW, LOW_K_FROM, NEW_GAMES
from ratingbook.rulebooks.fide.tables import expected_score
from ratingbook.rulebooks.fide.variables import Change, Dropped, EventPlayed, FirstRating, Opponent, Terms
from ratingbook.rulebooks.interface import (
    Figure,
    Line,
    RatingStep,
    Season,
    Text,
    Working,
    count,
    fixed,
    number,
    points,
    signed,
    some,
)

_COLUMNS = ("Opponent", "Rating used", "Score", "Difference", "Expected", "K", "Change")
_SOURCES = {
    variables.LISTED: "from the list in force when it began",
    variables.FROM_STANDARD: "the standard rating, as there was none on this list",
    variables.ASSUMED: "the assumed start",
    variables.SINCE_RATED: "the first rating, which came after the event began",
}
_K_REASONS = {
    variables.REACHED_2400: f"as the rating has reached {LOW_K_FROM}",
    variables.JUNIOR: f"for a junior who has not reached {JUNIOR_BELOW}",
    variables.NEWCOMER: f"until {NEW_GAMES} games have been rated",
    variables.USUAL: f"as the rating has not reached {LOW_K_FROM}",
    variables.SPEED: "as it then was for all rapid and blitz games",
    variables.OWN: "from the roster",
    variables.OWN_JUNIOR: "from the roster",
}
_NO_CHANGE = {
    variables.OPPONENT_UNRATED: "a game against an unrated opponent is not rated",
    variables.ALREADY_COUNTED: "the roster's rating already includes this",
}


def describe(season: Season, terms: Terms, step: RatingStep) -> Working:
    if step.day:
        return Working([_lift(step)])
    events, most = step.all(EventPlayed), next((each.most_k for each in step.all(Change)), MOST_K_TIMES_GAMES)
    rows: list[list[Text]] = []
    lines: list[Text] = []
    games: list[Opponent] = []
    for each in step.notes:
        match each:
            case Opponent():
                games.append(each)
            case EventPlayed():
                games = season.by_round(games)
                rows += [
                    [
                        season.opponent(game.game_number, step.slot),
                        *_cells(game, season.half_points(game.game_number, step.slot), each, most, terms),
                    ]
                    for game in games
                ]
                lines += _event(season, step.slot, games, each)
                games = []
            case Change():
                lines += _change(each, step.before, max(event.k for event in events), any(map(_is_young, events)))
            case Dropped(rating, floor):
                lines.append(f"{rating:.0f} is under {floor}, so the player leaves the list and is unrated again.")
            case FirstRating():
                lines += _first_rating(each, step.after, terms)
    if any(str(row[3]).endswith("*") for row in rows):
        lines.insert(0, "* The true difference is greater, and counts as this much.")
    shown = len(_COLUMNS) if any(row[3] for row in rows) else 3
    return Working(lines, _COLUMNS[:shown], [row[:shown] for row in rows])


def _is_young(event: EventPlayed) -> bool:
    """Return whether the event's K is a junior's, which is private along with the figures that give it."""
    return bool(event.k) and event.why in (variables.JUNIOR, variables.OWN_JUNIOR)


def _with_sign(value: float, places: int) -> str:
    return f"{value:+.{places}f}"


def _cells(game: Opponent, score: int, event: EventPlayed, most: int, terms: Terms) -> list[Text]:
    row = ["unrated" if isnan(game.rating) else f"{game.rating:.0f}", points(score)]
    if game.effect != variables.RATED:
        return [*row, "", "", "", ""]
    difference, expected = (
        (CAP, expected_score(CAP, terms.tables))
        if game.game_number == event.upgraded
        else (game.difference, game.expected)
    )
    k, star, young = min(event.k, most), "*" * (difference != event.rating - game.rating), _is_young(event)
    return [
        *row,
        signed(difference) + star,
        Figure(expected / 100, fixed, private=young),
        Figure(k, private=young),
        Figure(k * (50 * score - expected) / 100, _with_sign, private=young),
    ]


def _event(season: Season, slot: int, games: Sequence[Opponent], event: EventPlayed) -> list[Text]:
    title = season.record.event_title(season.games.event[games[0].game_number]) or "This event"
    lines: list[Text] = []
    counted = sum(game.effect in (variables.RATED, variables.POOLED) for game in games)
    if counted:
        used = "unrated" if isnan(event.rating) else f"{event.rating:.0f}, {_SOURCES[event.source]}"
        k = "" if isnan(event.rating) else f" K is {event.k}, {_K_REASONS[event.why]}."
        lines.append(
            Line(
                "{title}: played as {used}.{k} Performance {performance}.",
                title=title,
                used=used,
                k=Line("{k}", k=k, private=_is_young(event)),
                performance=f"{event.performance} over {count(counted, 'game')}",
            )
        )
    if counted and isnan(event.rating) and event.why == variables.FIRST_ZERO:
        lines.append("A first event with no score against rated opponents is left out.")
    if event.upgraded >= 0:
        lines.append(f"The {CAP}-point rule then helped the favourite only once an event, across the widest gap.")
    for effect, why in _NO_CHANGE.items():
        if names := list(
            dict.fromkeys(season.opponent(game.game_number, slot) for game in games if game.effect == effect)
        ):
            lines.append(f"No change from playing {some(names)}: {why}.")
    return lines


def _change(change: Change, before: float, highest_k: float, young: bool) -> list[Line]:
    limit = f"K × games may not pass {MOST_K_TIMES_GAMES}, so with {change.games} games K is {change.most_k}."
    total = Line(
        "The changes come to {total}, rounded to {rounded}, which takes {before} to {after}.",
        total=Figure(change.hundredths / 100, _with_sign, private=young),
        rounded=Figure(change.rounded, signed, private=young),
        before=f"{before:.0f}",
        after=f"{before + change.rounded:.0f}",
    )
    return [Line(limit, private=young), total] if change.most_k < highest_k else [total]


def _first_rating(first: FirstRating, after: float, terms: Terms) -> list[str]:
    games, half_points, opponents, edition, p, rating = first
    so_far = f"{points(half_points)} from {count(games, 'game')} against rated opponents"
    if games < FIRST_GAMES:
        return [f"So far: {so_far}. A first rating needs {FIRST_GAMES} games within {POOLED_MONTHS} months."]
    draws = 2 * terms.editions[edition].imaginary_draws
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
    if isnan(after):
        lines.append(f"That is under {terms.editions[edition].floor}, so there is no rating yet. The games are kept.")
    elif after < rating:
        lines.append(f"A first rating is at most {HIGHEST_FIRST}.")
    return lines


def _lift(step: RatingStep) -> str:
    if step.day == UPLIFT:
        return (
            "On 2024-03-01 FIDE raised every rating from 1000 to 2000, once: "
            f"0.4 × (2000 − {step.before:.0f}) = {number(0.4 * (2000 - step.before))}, "
            f"so {signed(step.after - step.before)}."
        )
    return "On 2022-10-01 FIDE raised every rapid and blitz rating, once, to at least the standard rating less 100."

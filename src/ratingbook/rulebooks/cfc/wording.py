"""An event's working under the CFC's rules."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratingbook.rulebooks.cfc.variables import (
    BONUS_GAMES,
    ESTABLISHED,
    ESTABLISHED_GAMES,
    FLOOR,
    HALF_K_FROM,
    LAPSES_UNDER,
    LOWEST,
    MATCH_LIMIT,
    PROVISIONAL,
    UNRATED,
    Average,
    Bonus,
    Change,
    FirstGuess,
    LiftedToFloor,
    MatchLimit,
    Opponent,
    Rounded,
    Terms,
)
from ratingbook.rulebooks.interface import Pool, RatingStep, Working, count, number, points

_MARKS = {
    "*": "* The rating from this event: provisional and unrated players are rated before the others.",
    "†": "† This opponent was unrated, so this is their performance, with other unrated players at a first guess.",
}


class Played(NamedTuple):
    opponent: Opponent
    half_points: int


def describe(pool: Pool, step: RatingStep) -> Working:
    season = pool.season
    if step.day:
        return Working([f"A rating under {LAPSES_UNDER} is cancelled after five years without a game on its list."])
    games = [
        Played(each, season.half_points(each.game_number, step.slot)) for each in season.by_round(step.all(Opponent))
    ]
    if not games:
        is_counted = season.due[step.game_number] <= pool.held.frozen[step.slot]
        return pool.already_counted(step) if is_counted else Working(["No change: no game of this match is rated."])
    group = ESTABLISHED if step.all(Change) else UNRATED if step.all(FirstGuess) else PROVISIONAL
    marks = [_mark(group, game.opponent.group) for game in games]
    lines = [words for mark, words in _MARKS.items() if mark in marks]
    lines += [line for note in step.notes for line in _lines(note, step, games, pool.terms)]
    if step.games >= ESTABLISHED_GAMES > step.games - len(games):
        lines.append(f"With {step.games} games played, the rating is now established.")
    rows = [
        [season.opponent(met.game_number, step.slot), number(met.rating) + mark, points(score), f"{met.expected:.2f}"]
        for (met, score), mark in zip(games, marks, strict=True)
    ]
    rows.append(["Total", "", *_totals(games)])
    width = 4 if group == ESTABLISHED else 3
    return Working(lines, ("Opponent", "Rating used", "Score", "Expected")[:width], [row[:width] for row in rows])


def _mark(group: int, opponent: int) -> str:
    if opponent == UNRATED:
        return "*" if group == ESTABLISHED else "†"
    return "*" if opponent == PROVISIONAL != group else ""


def _totals(games: Sequence[Played]) -> tuple[str, str]:
    """Return the score and the expected score, written out."""
    return points(sum(game.half_points for game in games)), f"{sum(game.opponent.expected for game in games):.2f}"


def _lines(note: NamedTuple, step: RatingStep, games: Sequence[Played], terms: Terms) -> Iterator[str]:
    match note:
        case FirstGuess(guess, is_start, performance):
            if any(game.opponent.group == UNRATED for game in games):
                source = "the starting rating" if is_start else "200 less than the field, by the rated players' results"
                yield f"The first guess for the unrated players is {number(guess)}: {source}."
            yield f"Unrated and provisional opponents count this player at {number(performance)}, a first performance."
        case Average():
            scores = [game.half_points for game in games]
            yield from _average(note, step.before, scores.count(2), scores.count(0))
        case Change():
            yield from _change(note, step.before, games)
        case Bonus():
            yield from _bonuses(note, step.one(Change).after_crossing, step.before, terms)
        case Rounded(exact, rating):
            if not step.all(Bonus):
                yield f"There is no bonus in fewer than {BONUS_GAMES} games."
            yield f"The result is {number(exact)}" + (f", rounded to {rating:.0f}." if exact != rating else ".")
        case MatchLimit(rating, allowed):
            yield f"A match can move a rating by at most {MATCH_LIMIT}, so {rating:.0f} becomes {allowed:.0f}."
        case LiftedToFloor(rating, floor):
            if floor == LOWEST:
                why = f"No rating is under {LOWEST}"
            elif step.before >= FLOOR:
                why = f"An established rating that would fall under {FLOOR} stops at {FLOOR - 1}"
            else:
                why = f"An established rating under {FLOOR} does not fall"
            yield f"{why}, so {rating:.0f} becomes {floor:.0f}."


def _average(average: Average, before: float, wins: int, losses: int) -> Iterator[str]:
    earlier, games, performance = average.earlier_games, average.games, number(average.performance)
    rounded = f", rounded to {average.rating:.0f}" if average.exact != average.rating else ""
    yield (
        f"Performance = mean opponent + 400 × (wins − losses) ÷ games = {number(average.mean_opponent)} "
        f"+ 400 × ({wins} − {losses}) ÷ {games} = {performance}."
    )
    if earlier:
        yield (
            f"Under {ESTABLISHED_GAMES} games, it is averaged with the {count(earlier, 'earlier game')}: ({earlier} × "
            f"{before:.0f} + {games} × {performance}) ÷ {earlier + games} = {number(average.exact)}{rounded}."
        )
    else:
        yield f"A first rating is the performance{rounded}."


def _change(change: Change, before: float, games: Sequence[Played]) -> Iterator[str]:
    ks = sorted({game.opponent.k for game in games}, reverse=True)
    band = f"under {HALF_K_FROM}" if before < HALF_K_FROM else f"of {HALF_K_FROM} or more"
    controls = "these time controls" if len(ks) > 1 else "this time control"
    yield f"K is {' and '.join(map(number, ks))} for a rating {band} at {controls}."
    parts = ["{} × ({} − {})".format(number(k), *_totals([game for game in games if game.opponent.k == k])) for k in ks]
    rating, scaled = number(change.rating), number(change.after_crossing)
    yield f"Rating + K × (score − expected) = {before:.0f} + {' + '.join(parts)} = {rating}."
    if change.after_crossing != change.rating:
        how = f"above {HALF_K_FROM - 1} is halved" if before < HALF_K_FROM else f"under {HALF_K_FROM} is doubled"
        yield f"K changes at {HALF_K_FROM}, so the part {how}: {rating} becomes {scaled}."


def _bonuses(bonus: Bonus, rating: float, before: float, terms: Terms) -> Iterator[str]:
    ke = "" if bonus.ke == 1 else " × ½"
    if bonus.high:
        yield f"{number(rating)} passes the lifetime high of {bonus.old_high:.0f}: a bonus of {number(bonus.high)}."
    threshold = number(terms.jump_threshold * bonus.ke * math.sqrt(bonus.games))
    formula, gain = f"{number(terms.jump_threshold)}{ke} × √{bonus.games} = {threshold}", number(rating - before)
    if bonus.jump:
        yield (
            f"The gain passes {formula}: a bonus of {number(terms.jump_factor)}{ke} × ({gain} − {threshold}) "
            f"= {number(bonus.jump)}."
        )
    elif not bonus.high and rating > before:
        yield (
            f"There is no bonus: that takes a rating above the lifetime high of {bonus.old_high:.0f}, "
            f"or a gain of more than {formula}."
        )

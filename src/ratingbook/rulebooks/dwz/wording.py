"""An event's working under the DWZ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratingbook.rulebooks.dwz.tables import K0_ROWS
from ratingbook.rulebooks.dwz.variables import (
    FEWEST_GAMES,
    FIRST_GROUP,
    LOWEST,
    MOST_ROUNDS,
    NO_BIRTH_YEAR,
    RATED,
    SPECIAL_ABOVE,
    Change,
    Expired,
    Factor,
    FirstRating,
    ImaginaryDraw,
    Opponent,
    Performance,
    StartValue,
    Terms,
    Waiting,
)
from ratingbook.rulebooks.interface import (
    Figure,
    Line,
    Pool,
    RatingStep,
    Text,
    Working,
    count,
    fixed,
    number,
    points,
    signed,
)

_COLUMNS = ("Opponent", "Rating used", "Score", "Expected")
_AGE_COUNTS_UNDER = 2200
_MARKS = {
    "*": "* This opponent earned a first rating in this event, and counts at it.",
    "†": f"† A special rating: this opponent performed more than {SPECIAL_ABOVE} above their rating.",
    "‡": "‡ A game held from an earlier event, with the opponent's rating then.",
    "§": "§ This opponent is new too, and counts at their result before its lift.",
}


def describe(pool: Pool, step: RatingStep) -> Working:
    if step.day:
        return Working([_lift(step.before, step.after)])
    if not step.rows:
        if pool.season.due[step.game_number] <= pool.held.frozen[step.slot]:
            return pool.already_counted(step)
        return Working(["No change: no opponent had a rating or earned one in this event."])
    # Adults' figures are private too, or the year in which they first showed would give the year of birth.
    has_age = pool.held.birth_year[step.slot] != NO_BIRTH_YEAR
    private = has_age and any(change.rating < _AGE_COUNTS_UNDER for change in step.all(Change))
    games = sorted(pool.season.by_round(step.all(Opponent)), key=lambda game: not game.is_held)
    is_new = bool(step.all(FirstRating))
    marks = [_mark(game, is_new) for game in games]
    lines: list[Text] = [words for mark, words in _MARKS.items() if mark in marks]
    for note in step.notes:
        lines += _lines(note, step, pool.terms, has_age, private)
    rows = _rows(pool, step, games, marks, private)
    if step.all(Waiting):
        return Working(lines, _COLUMNS[:-1] if rows else (), [row[:-1] for row in rows])
    return Working(lines, _COLUMNS, rows)


def _lift(before: float, after: float) -> str:
    formula = f"{before:.0f} + 400" if before <= 1000 else f"0.64 × {before:.0f} + 760"
    return f"The reform of 2026 lifted the ratings up to 2110: {formula} gives {after:.0f}."


def _mark(game: Opponent, is_new: bool) -> str:
    if game.group != RATED:
        return "§" if is_new else "*"
    return "‡" if game.is_held else "†" if game.is_special else ""


def _rows(
    pool: Pool, step: RatingStep, games: Sequence[Opponent], marks: Sequence[str], private: bool
) -> list[list[Text]]:
    season = pool.season
    entries = [
        (
            season.opponent(game.game_number, step.slot),
            f"{game.rating}{mark}",
            season.half_points(game.game_number, step.slot),
            game.expected,
        )
        for game, mark in zip(games, marks, strict=True)
    ]
    entries += [("An imaginary draw", str(draw.rating), 1, draw.expected) for draw in step.all(ImaginaryDraw)]
    if entries:
        entries.append(("Total", "", sum(entry[2] for entry in entries), sum(entry[3] for entry in entries)))
    return [[name, used, points(score), Figure(chance, fixed, 3, private)] for name, used, score, chance in entries]


def _lines(note: NamedTuple, step: RatingStep, terms: Terms, has_age: bool, private: bool) -> Iterator[Text]:
    match note:
        case Expired(games):
            yield f"Dropped, as over two years old: {count(games, 'held game')}."
        case StartValue(group, games, half_points, mean, rating):
            against = "rated players" if group == FIRST_GROUP else "rated players and the first group of newcomers"
            share = number(50 * half_points / games, 1)
            yield (
                f"{points(half_points)} of {games} against {against} earns a first rating. The start value is "
                f"{rating}: their mean of {mean}, and {signed(rating - mean)} for a score of {share}%."
            )
        case ImaginaryDraw():
            yield "No rating would be expected to win every game, so a draw with the opponents' mean is added."
        case FirstRating():
            yield from _first_rating(note, terms.first_lift)
        case Waiting(added, games, half_points):
            yield (
                f"No rating yet: it takes {FEWEST_GAMES} games and half a point against rated players. This event adds "
                f"{count(added, 'game')} to those held, which makes {games}, with a score of {points(half_points)}."
            )
        case Performance(rating, is_special):
            special = f" That is over {SPECIAL_ABOVE} above the old rating, so rated opponents use it in its place."
            yield f"The performance is {rating}.{special * is_special}"
        case Factor():
            yield from _factor(note, step.one(Change), terms, has_age, private)
        case Change(rating, half_points, expected, k, rounded):
            yield Line(
                f"Rating + K × (score − expected) = {rating} + {{k}} × ({points(half_points)} − {{expected}}) "
                f"= {{exact}}, rounded to {{rounded}}.",
                k=Figure(k, private=private),
                expected=Figure(expected, fixed, 3, private),
                exact=Figure(rating + k * (half_points / 2 - expected), private=private),
                rounded=Figure(rounded, private=private and rounded < LOWEST),
            )
            if rounded < LOWEST:
                yield f"No DWZ is under {LOWEST}, so the rating is {LOWEST}."
            yield f"The index is now {step.one(Factor).old_index + 1}."


def _first_rating(first: FirstRating, share: float) -> Iterator[str]:
    iterated, rating = first.iterated, first.rating
    rounds = count(first.rounds, "round") + ", the most allowed" * (first.rounds == MOST_ROUNDS)
    yield (
        "All newcomers' values are moved together, until each is expected to score what they did. "
        f"After {rounds}, the result is {iterated}."
    )
    if iterated < LOWEST:
        formula = f"{LOWEST} + {number(9 * share, 4)} × {max(iterated, 0)} ÷ 11"
        yield f"A result under {LOWEST} is lifted: {formula}, rounded to {rating}."
    elif iterated < 2000:
        formula = f"{iterated} + {number(share, 4)} × (2000 − {iterated})"
        yield f"A result under 2000 is lifted: {formula}, rounded to {rating}."
    yield f"The first rating is {rating}, with index 1."


def _factor(factor: Factor, change: Change, terms: Terms, has_age: bool, private: bool) -> Iterator[Text]:
    rating = change.rating
    if factor.old_index == 0:
        yield f"With no rating yet, the player starts from {rating}."
    who = f"At age {factor.age}, " if private else "" if has_age else "With no birth date, the adults' rules apply. "
    k0 = f"K0 is {factor.k0} for index {max(factor.old_index, 1)}, in the row “{K0_ROWS[factor.row]}”."
    yield Line(who + k0, private=private)
    if factor.brake != 1:
        formula = f"({rating} + {number(terms.brake)}) ÷ {number(1600 + terms.brake)}"
        yield f"Under 1600, a score below expectation brakes K: b = {formula} = {number(factor.brake, 4)}."
    if factor.bonus and factor.age <= 20:
        formula = f"(2000 − {rating}) ÷ {number(terms.junior_divisor)} = {number(factor.bonus)}"
        yield Line(f"Up to age 20 and under 2000, meeting expectation adds to K: a = {formula}.", private=private)
    elif factor.bonus:
        bonus = number(factor.bonus)
        yield Line(f"From age 21 and under 1600, meeting expectation adds to K: a = {bonus}.", private=private)
    exact = factor.k0 * factor.brake + factor.bonus
    how = "held" if exact > terms.highest_k else "rounded"
    limit = f", {how} to {number(change.k)}" if number(exact) != number(change.k) else ""
    formula = f"{factor.k0} × {number(factor.brake, 4)} + {number(factor.bonus)} = {number(exact)}"
    yield Line(f"K = K0 × b + a = {formula}{limit}.", private=private)

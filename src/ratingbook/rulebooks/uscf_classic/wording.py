"""An event's working, laid out as in the rules' own examples."""

from typing import NamedTuple

from ratingbook.rulebooks.interface import Pool, RatingStep, Working, count, number, points, signed
from ratingbook.rulebooks.matches import MATCH_LIMIT, THREE_YEAR_LIMIT
from ratingbook.rulebooks.norms import NormEarned, norm_words
from ratingbook.rulebooks.prizes import PrizeFloors, PrizeWon
from ratingbook.rulebooks.uscf_classic.equations import ESTABLISHED_GAMES, k_band
from ratingbook.rulebooks.uscf_classic.variables import (
    AFTER_EVENT,
    ESTIMATE,
    Average,
    Change,
    Crossing,
    HeldAtCeiling,
    LiftedToFloor,
    MatchLimits,
    NewFloor,
    Opponent,
    QuickStart,
)

_BANDS = ("under 2100", "from 2100 to 2399", "of 2400 and up")
_MARKS = {
    AFTER_EVENT: (
        "*",
        "* The rating after this event: unrated players are rated first, then provisional, then established.",
    ),
    ESTIMATE: (
        "†",
        "† This opponent was unrated too, so this is an estimate from their other games, or the assumed start.",
    ),
}


def describe(pool: Pool, prizes: PrizeFloors, step: RatingStep) -> Working:
    season = pool.season
    games = season.by_round(step.all(Opponent))
    if not games:
        return pool.already_counted(step)
    scores = [season.half_points(each.game_number, step.slot) for each in games]
    rows = [
        [
            season.opponent(each.game_number, step.slot),
            number(each.rating) + _MARKS.get(each.which, ("",))[0],
            points(score),
        ]
        for each, score in zip(games, scores, strict=True)
    ]
    score, figures = sum(scores), [each.worth for each in games]
    total = ["Total", "", points(score)]
    lines = [words for which, (_, words) in _MARKS.items() if any(each.which == which for each in games)]
    lines += [line for each in step.notes for line in _lines(each, step, score, len(games), prizes)]
    if step.games >= ESTABLISHED_GAMES > step.games - len(games):
        lines.append(f"With {step.games} games played, the rating is now established.")
    if step.all(Change):
        columns, cells = "Expected", [f"{figure / 1000:.3f}" for figure in [*figures, sum(figures)]]
    else:
        columns, cells = "Counts as", [number(figure) for figure in [*figures, sum(figures)]]
    return Working(
        lines,
        ("Opponent", "Rating used", "Score", columns),
        [[*row, cell] for row, cell in zip([*rows, total], cells, strict=True)],
    )


def _lines(note: NamedTuple, step: RatingStep, half_points: int, games: int, prizes: PrizeFloors) -> list[str]:
    match note:
        case QuickStart(rating, credited):
            return [
                f"A first Quick rating starts from the Regular rating, {rating:.0f}, "
                f"counted as {count(credited, 'game')}."
            ]
        case Average():
            return _average(note, step.before, half_points, games)
        case Change(k, half_k, surplus, new):
            expected = half_points / 2 - surplus / 1000
            return [
                f"K is {number(k)} for a rating {_BANDS[k_band(int(step.before))]}{' in a half-K event' * half_k}.",
                f"K × (score − expected) = {number(k)} × ({points(half_points)} "
                f"− {expected:.3f}) = {number(k)} × {surplus / 1000:.3f} "
                f"= {number(k * surplus / 1000, 4)}, rounded to {signed(new - step.before)}, which gives {new}.",
            ]
        case Crossing(new, boundary, hundredths, adjusted):
            exact = boundary + (new - boundary) * hundredths / 100
            return [
                f"K changes at {boundary}, so the points past it are scaled: {boundary} + ({new} − "
                f"{boundary}) × {hundredths / 100:.2f} = {number(exact)}, rounded to {adjusted}."
            ]
        case MatchLimits():
            return _match_limits(note)
        case HeldAtCeiling():
            return [f"{note.rating} is above the ceiling, so the rating is held at {note.ceiling:.0f}."]
        case PrizeWon(row):
            return [prizes.words(row, step.slot)]
        case LiftedToFloor():
            return [f"{note.rating} is below the floor, so the rating is lifted to {note.floor}."]
        case NewFloor(floor):
            return [f"This new peak earns a floor of {floor:.0f}."]
        case NormEarned(levels):
            return [norm_words(levels) + " (Norms follow the later US Chess rule.)"]
    return []


def _average(average: Average, before: float, half_points: int, games: int) -> list[str]:
    earlier, total = average.earlier_games, number(average.performances)
    opening = f"Averaged with {count(earlier, 'earlier game')} at {before:.0f}" if earlier else "The average"
    total = f"({before:.0f} × {earlier} + {total})" if earlier else total
    rounded = f", rounded to {average.rating}" if average.mean != average.rating else ""
    lines = [
        f"Under {ESTABLISHED_GAMES} games, or in a first event, a rating is an average. "
        "A win counts as the opponent's rating plus 400, a draw as that rating, and a loss as 400 less.",
        f"{opening}: {total} ÷ {earlier + games} = {number(average.mean)}{rounded}.",
    ]
    if average.rating < before and half_points == 2 * games:
        lines.append("A win over a much lower-rated player can lower an average. That is the rule, not a mistake.")
    return lines


def _match_limits(limits: MatchLimits) -> list[str]:
    lines, change, single = [], signed(limits.change), signed(limits.in_one_match)
    if limits.in_one_match != limits.change:
        lines.append(f"One match can move a rating by at most {MATCH_LIMIT}, so {change} becomes {single}.")
    if limits.allowed != limits.in_one_match:
        lines.append(
            f"Matches can move a rating by at most {THREE_YEAR_LIMIT} in three years, and "
            f"earlier ones came to {signed(limits.net)}, so {single} becomes {signed(limits.allowed)}."
        )
    return lines

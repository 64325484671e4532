"""A section's working, in the order of the five steps."""

from collections.abc import Sequence

from ratingbook.model.wording import count, number, points, signed
from ratingbook.rulebooks.kernel import Note
from ratingbook.rulebooks.matches import MATCH_LIMIT, THREE_YEAR_LIMIT
from ratingbook.rulebooks.norms import norm_words
from ratingbook.rulebooks.pool import Pool, Working
from ratingbook.rulebooks.prizes import PrizeFloors
from ratingbook.rulebooks.uschess import formulas, state
from ratingbook.rulebooks.uschess.editions import LISTS
from ratingbook.rulebooks.uschess.formulas import ESTABLISHED_ABOVE, LOWEST, MIXED
from ratingbook.rulebooks.uschess.sections import HALF_YEAR_DAYS
from ratingbook.rulebooks.uschess.starts import YOUNGEST

_SOURCES = (
    *(f"the {name.replace('-', ' ').title()} rating" for name in LISTS),
    "the converted FIDE rating",
    "the converted CFC rating",
    "the weighted mean of those ratings",
    "the start for the player's age",
    "the start for an adult",
    "the start for an unknown age",
    "the roster's starting rating",
)
_TOO_YOUNG = (
    f"The birth date is not used: it gives an age under {YOUNGEST}, which the rules take for an error. "
    "If it is one, correct the roster's born."
)


def describe(pool: Pool, prizes: PrizeFloors, notes: Sequence[Note]) -> Working:
    season, step = pool.season, notes[-1]
    player = step.slot % pool.players
    games = season.by_round(notes, state.GAME)
    if not games:
        return Working([pool.already_counted(step)])
    steps = next(each for each in notes if each.code == state.STEPS)
    scores = [season.half_points(each.game, player) for each in games]
    rows = [
        [season.opponent(each.game, player), number(each.a), number(each.b), points(score), f"{each.c:.4f}"]
        for each, score in zip(games, scores, strict=True)
    ]
    half_points = sum(scores)
    rows.append(["Total", "", "", points(half_points), f"{sum(each.c for each in games):.4f}"])
    lines = [line for each in notes[:-1] for line in _lines(each, steps, games, half_points, prizes)]
    if step.c > ESTABLISHED_ABOVE >= steps.b:
        lines.append(f"With {step.c:.0f} games played, the rating is now established.")
    shown = 4 if any(each.code == state.SPECIAL for each in notes) else 5
    return Working(
        lines,
        ("Opponent", "First pass", "Rating used", "Score", "Expected")[:shown],
        [row[:shown] for row in rows],
        private=any(each.d or each.e for each in notes if each.code in (state.START, state.GAME)),
    )


def _lines(note: Note, steps: Note, games: Sequence[Note], half_points: int, prizes: PrizeFloors) -> list[str]:
    a, b, c, d, e = note.a, note.b, note.c, note.d, note.e
    before, effective, played = steps.a, steps.c, len(games)
    match note.code:
        case state.SOURCE:
            aged = f", which after {count(int(d), 'day')} weighs {number(e)}" if d else ""
            return [f"The start draws on {_SOURCES[int(a)]}: {number(b)}, worth {count(int(c), 'game')}{aged}."]
        case state.START:
            start = f"Unrated, so {_SOURCES[int(c)]} is used: {number(a)}, counted as {count(int(b), 'game')}."
            return [_TOO_YOUNG, start] if e else [start]
        case state.STEPS:
            return [
                f"Effective games: {number(c)}, of {number(b)} before this section."
                if b
                else f"A first estimate, for rating the opponents, is {number(d)}.",
                f"Everyone is rated twice. The first pass gives {number(e)}; the second, "
                "below, uses the ratings that the first gave the opponents.",
            ]
        case state.SPECIAL:
            return [*_special(int(a), b, before, effective, games, half_points), *_raised(b)]
        case state.K:
            formula = f"{800 * b:.0f} ÷ ({number(effective)} + {number(played * b)})"
            half = " in a half-K event" if b < 1 else ""
            dual = f" × {number(c, 4)} (dual-rated, above 2200)" if c < 1 else ""
            expected = sum(each.c for each in games)
            return [
                f"K{half} = {formula}{dual} = {number(a, 4)}.",
                f"K × (score − expected) = {number(a, 4)} × ({points(half_points)} − {expected:.4f}) "
                f"= {signed(a * (half_points / 2 - expected))}.",
            ]
        case state.BONUS if d:
            return [f"The gain above {b:.0f} × √{max(played, 4)} = {number(c)} is given again as a bonus: {signed(d)}."]
        case state.BONUS if a > c:
            return [f"No bonus: {'it needs three games' if played < 3 else 'one opponent was met too often'}."]
        case state.STANDARD:
            bonus = f" + {number(b)}" if b else ""
            return [f"{number(before)} {'−' if a < 0 else '+'} {number(abs(a))}{bonus} = {number(c)}.", *_raised(c)]
        case state.WHOLE if a != b:
            return [f"Ratings were then whole numbers, a gain rounded up and a loss down: {b:.0f}."]
        case state.MATCH if a != b:
            span = "three years" if c == THREE_YEAR_LIMIT else f"{HALF_YEAR_DAYS} days"
            limit = (
                f"One match can move a rating by at most {MATCH_LIMIT}"
                if c == MATCH_LIMIT
                else f"Matches can move a rating by at most {c:.0f} in {span}, and earlier ones came to {signed(d)}"
            )
            return [f"{limit}, so {signed(a)} becomes {signed(b)}."]
        case state.CEILING:
            return [f"{number(a)} is above the ceiling, so the rating is held at {number(b)}."]
        case state.PRIZE:
            return [prizes.words(int(a), note.slot)]
        case state.FLOOR:
            request = ["In a match, that counts as a request to lower the floor by 100; the office decides."]
            return [f"{number(a)} is below the floor, so the rating is lifted to {number(b)}.", *request * int(c)]
        case state.NEW_FLOOR:
            return [f"This rating earns a floor of {a:.0f}."]
        case state.LIFE_MASTER:
            return [
                f"{formulas.LIFE_MASTER_GAMES} games as a master make an Original "
                f"Life Master, with a floor of {formulas.MASTER}."
            ]
        case state.NORM:
            return [norm_words(int(a))]
    return []


def _raised(rating: float) -> list[str]:
    return [f"No rating is under {LOWEST:.0f}, so it is raised to that."] if rating < LOWEST else []


def _special(
    record: int, rating: float, before: float, effective: float, games: Sequence[Note], half_points: int
) -> list[str]:
    why = (
        f"With {formulas.SPECIAL_UP_TO} earlier games or fewer",
        "After nothing but wins",
        "After nothing but losses",
    )
    lines = [
        f"{why[record]}, the special formula applies: the rating at which the score is just what is "
        "expected, where 400 points above an opponent expects a win and 400 below a loss."
    ]
    opponents, margin = sum(each.b for each in games), half_points - len(games)
    mean = (effective * before + opponents + 400 * margin) / (effective + len(games))
    if record == MIXED and abs(mean - rating) < 0.001:
        earlier = f"{number(effective)} × {number(before)} + " if effective else ""
        won = f"{'−' if margin < 0 else '+'} 400 × {abs(margin)}"
        return [*lines, f"({earlier}{number(opponents)} {won}) ÷ {number(effective + len(games))} = {number(rating)}."]
    if effective:
        kind = ("draws against", "wins against", "losses to")[record]
        anchor = before + (0, -400, 400)[record]
        lines.append(f"The earlier games count as {number(effective)} {kind} {number(anchor)}.")
    capped = ", the most that this formula gives" if rating == formulas.HIGHEST_SPECIAL else ""
    return [*lines, f"Of the ratings that fit, the nearest to {number(before)} is {number(rating)}{capped}."]

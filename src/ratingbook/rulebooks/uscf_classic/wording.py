"""An event's working, laid out as in the rules' own examples."""

from collections.abc import Sequence

from ratingbook.model.wording import count, number, points, signed
from ratingbook.rulebooks.kernel import Note
from ratingbook.rulebooks.matches import MATCH_LIMIT, THREE_YEAR_LIMIT
from ratingbook.rulebooks.norms import norm_words
from ratingbook.rulebooks.pool import Pool, Working
from ratingbook.rulebooks.prizes import PrizeFloors
from ratingbook.rulebooks.uscf_classic import events
from ratingbook.rulebooks.uscf_classic.equations import ESTABLISHED_GAMES, k_band

_BANDS = ("under 2100", "from 2100 to 2399", "of 2400 and up")
_MARKS = {
    events.AFTER_EVENT: (
        "*",
        "* The rating after this event: unrated players are rated first, then provisional, then established.",
    ),
    events.ESTIMATE: (
        "†",
        "† This opponent was unrated too, so this is an estimate from their other games, or the assumed start.",
    ),
}


def describe(pool: Pool, prizes: PrizeFloors, notes: Sequence[Note]) -> Working:
    season, step = pool.season, notes[-1]
    player = step.slot % pool.players
    games = season.by_round(notes, events.GAME)
    if not games:
        return Working([pool.already_counted(step)])
    scores = [season.half_points(each.game, player) for each in games]
    rows = [
        [season.opponent(each.game, player), number(each.a) + _MARKS.get(int(each.b), ("",))[0], points(score)]
        for each, score in zip(games, scores, strict=True)
    ]
    score, figures = sum(scores), [each.c for each in games]
    total = ["Total", "", points(score)]
    lines = [words for which, (_, words) in _MARKS.items() if any(each.b == which for each in games)]
    lines += [line for each in notes[:-1] for line in _lines(each, step, score, len(games), prizes)]
    if step.c >= ESTABLISHED_GAMES > step.c - len(games):
        lines.append(f"With {step.c:.0f} games played, the rating is now established.")
    if any(each.code == events.CHANGE for each in notes):
        columns, cells = "Expected", [f"{figure / 1000:.3f}" for figure in [*figures, sum(figures)]]
    else:
        columns, cells = "Counts as", [number(figure) for figure in [*figures, sum(figures)]]
    return Working(
        lines,
        ("Opponent", "Rating used", "Score", columns),
        [[*row, cell] for row, cell in zip([*rows, total], cells, strict=True)],
    )


def _lines(note: Note, step: Note, half_points: int, games: int, prizes: PrizeFloors) -> list[str]:
    a, b, c, d = note.a, note.b, note.c, note.d
    match note.code:
        case events.QUICK_START:
            return [
                f"A first Quick rating starts from the Regular rating, {a:.0f}, counted as {count(int(b), 'game')}."
            ]
        case events.AVERAGE:
            earlier = f"({step.a:.0f} × {a:.0f} + {number(b)})" if a else number(b)
            lines = [
                f"Under {ESTABLISHED_GAMES} games, or in a first event, a rating is an "
                f"average. A win counts as the opponent's rating plus 400, "
                "a draw as that rating, and a loss as 400 less.",
                (f"Averaged with {count(int(a), 'earlier game')} at {step.a:.0f}: " if a else "The average: ")
                + f"{earlier} ÷ {a + games:.0f} = {number(c)}" + (f", rounded to {d:.0f}." if c != d else "."),
            ]  # fmt: skip
            if d < step.a and half_points == 2 * games:
                lines.append(
                    "A win over a much lower-rated player can lower an average. That is the rule, not a mistake."
                )
            return lines
        case events.CHANGE:
            k, expected = a / b, half_points / 2 - c / 1000
            return [
                f"K is {number(k)} for a rating {_BANDS[k_band(int(step.a))]}{' in a half-K event' if b == 2 else ''}.",
                f"K × (score − expected) = {number(k)} × ({points(half_points)} "
                f"− {expected:.3f}) = {number(k)} × {c / 1000:.3f} "
                f"= {number(k * c / 1000, 4)}, rounded to {signed(d - step.a)}, which gives {d:.0f}.",
            ]
        case events.CROSSING:
            exact = b + (a - b) * c / 100
            return [
                (
                    f"K changes at {b:.0f}, so the points past it are scaled: {b:.0f} + ({a:.0f} − "
                    f"{b:.0f}) × {c / 100:.2f} = {number(exact)}, rounded to {d:.0f}."
                )
            ]
        case events.MATCH:
            lines = (
                [f"One match can move a rating by at most {MATCH_LIMIT}, so {signed(a)} becomes {signed(b)}."]
                if a != b
                else []
            )
            if d != b:
                lines.append(
                    f"Matches can move a rating by at most {THREE_YEAR_LIMIT} in three years, and "
                    f"earlier ones came to {signed(c)}, so {signed(b)} becomes {signed(d)}."
                )
            return lines
        case events.CEILING:
            return [f"{a:.0f} is above the ceiling, so the rating is held at {b:.0f}."]
        case events.PRIZE:
            return [prizes.words(int(a), note.slot)]
        case events.FLOOR:
            return [f"{a:.0f} is below the floor, so the rating is lifted to {b:.0f}."]
        case events.NEW_FLOOR:
            return [f"This new peak earns a floor of {a:.0f}."]
        case events.NORM:
            return [norm_words(int(a)) + " (Norms follow the later US Chess rule.)"]
    return []

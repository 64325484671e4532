"""A section's working, in the order of the five steps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ratingbook.model.wording import count, number, points, signed
from ratingbook.rulebooks.figures import Figure, Line, Text, fixed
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


class _Section(NamedTuple):
    """One player's section, as far as the wording of more than one note needs it."""

    steps: Note
    games: Sequence[Note]
    half_points: int
    private_before: bool  # the player's own rating or start
    private_sums: bool  # that, or the rating used for an opponent: so the expected score and the change are private
    private_after: bool
    after: float

    def result(self, rating: float) -> Figure:
        """Return a figure for the new rating, as it stands at some point on the way to being stored."""
        overruled = abs(rating - self.after) > 1  # by a floor or a limit, so that only the working has it
        return Figure(rating, private=self.private_after or (self.private_before and overruled))

    def change(self, points: float, write: Callable[[float, int], str] = signed) -> Figure:
        return Figure(points, write, private=self.private_sums)


def describe(pool: Pool, prizes: PrizeFloors, notes: Sequence[Note]) -> Working:
    season, step = pool.season, notes[-1]
    player = step.slot % pool.players
    games = season.by_round(notes, state.GAME)
    if not games:
        return Working([pool.already_counted(step)])
    steps = next(each for each in notes if each.code == state.STEPS)
    scores = [season.half_points(each.game, player) for each in games]
    private = bool(step.e)
    section = _Section(
        steps, games, sum(scores), private, private or any(each.e for each in games), bool(step.f), step.b
    )
    rows: list[list[Text]] = [
        [
            season.opponent(each.game, player),
            Figure(each.a, private=bool(each.d)),
            Figure(each.b, private=bool(each.e)),
            points(score),
            _expected(each.c, private or bool(each.e)),
        ]
        for each, score in zip(games, scores, strict=True)
    ]
    rows.append(["Total", "", "", points(sum(scores)), _expected(sum(each.c for each in games), section.private_sums)])
    lines = [line for each in notes[:-1] for line in _lines(each, section, prizes)]
    if step.c > ESTABLISHED_ABOVE >= steps.b:
        lines.append(f"With {step.c:.0f} games played, the rating is now established.")
    shown = 4 if any(each.code == state.SPECIAL for each in notes) else 5
    return Working(
        lines, ("Opponent", "First pass", "Rating used", "Score", "Expected")[:shown], [row[:shown] for row in rows]
    )


def _expected(score: float, private: bool) -> Figure:
    return Figure(score, fixed, 4, private, public_places=2)


def _effective(section: _Section, more: int = 0) -> Figure:
    """Return the effective games. Where they are fewer than the games played, they follow from the rating."""
    steps = section.steps
    return Figure(steps.c + more, private=section.private_before and steps.c < steps.b, public_places=1)


def _lines(note: Note, section: _Section, prizes: PrizeFloors) -> Sequence[Text]:
    a, b, c, d = note.a, note.b, note.c, note.d
    played = len(section.games)
    match note.code:
        case state.SOURCE:
            return [_source(note)]
        case state.START:
            words = "Unrated, so {source} is used: {start}, counted as {games}."
            start = Line(words, source=_SOURCES[int(c)], start=Figure(a), games=count(int(b), "game"), private=bool(d))
            return [Line(_TOO_YOUNG, private=True), start] if note.e else [start]
        case state.STEPS:
            return _passes(section)
        case state.SPECIAL:
            return [*_special(int(a), b, section), *_raised(b)]
        case state.K:
            return _k_and_change(note, section)
        case state.BONUS if d:
            words = "The gain above {sum} = {threshold} is given again as a bonus: {bonus}."
            return [Line(words, sum=f"{b:.0f} × √{max(played, 4)}", threshold=number(c), bonus=section.change(d))]
        case state.BONUS if a > c:
            return [f"No bonus: {'it needs three games' if played < 3 else 'one opponent was met too often'}."]
        case state.STANDARD:
            line = Line(
                "{before} {sign} {change}{bonus} = {after}.",
                before=Figure(section.steps.a, private=section.private_before),
                sign="−" if a < 0 else "+",
                change=section.change(abs(a), number),
                bonus=Line(" + {bonus}", bonus=section.change(b, number)) if b else "",
                after=section.result(c),
            )
            return [line, *_raised(c)]
        case state.WHOLE if a != b:
            words = "Ratings were then whole numbers, a gain rounded up and a loss down: {after}."
            return [Line(words, after=section.result(b))]
        case state.MATCH if a != b:
            return [_match_limit(note, section)]
        case state.CEILING:
            words = "{rating} is above the ceiling, so the rating is held at {ceiling}."
            return [Line(words, rating=section.result(a), ceiling=section.result(b))]
        case state.PRIZE:
            return [prizes.words(int(a), note.slot)]
        case state.FLOOR:
            words = "{rating} is below the floor, so the rating is lifted to {floor}."
            request = ["In a match, that counts as a request to lower the floor by 100; the office decides."]
            return [Line(words, rating=section.result(a), floor=section.result(b)), *request * int(c)]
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


def _source(note: Note) -> Line:
    weight = Figure(note.e, private=bool(note.f), public_places=1)
    aged = Line(", which after {days} weighs {weight}", days=count(int(note.d), "day"), weight=weight)
    return Line(
        "The start draws on {source}: {rating}, worth {games}{aged}.",
        source=_SOURCES[int(note.a)],
        rating=Figure(note.b, private=note.f == state.PRIVATE_RATING),
        games=count(int(note.c), "game"),
        aged=aged if note.d else "",
    )


def _passes(section: _Section) -> list[Line]:
    steps = section.steps
    if steps.b:
        words = "Effective games: {effective}, of {games} before this section."
        opening = Line(words, effective=_effective(section), games=number(steps.b))
    else:
        words = "A first estimate, for rating the opponents, is {estimate}."
        opening = Line(words, estimate=Figure(steps.d), private=section.private_before)
    words = (
        "Everyone is rated twice. The first pass gives {middle}; the second, "
        "below, uses the ratings that the first gave the opponents."
    )
    return [opening, Line(words, middle=Figure(steps.e, private=bool(steps.f)))]


def _k_and_change(note: Note, section: _Section) -> list[Line]:
    share, dual_share, effective = note.b, note.c, _effective(section)
    k, expected = Figure(note.a, number, 4, effective.private, public_places=1), sum(each.c for each in section.games)
    dual = Line(" × {share} (dual-rated, above 2200)", share=Figure(dual_share, number, 4, public_places=2))
    return [
        Line(
            "K{half} = {scale} ÷ ({effective} + {played}){dual} = {k}.",
            half=" in a half-K event" if share < 1 else "",
            scale=f"{800 * share:.0f}",
            effective=effective,
            played=number(len(section.games) * share),
            dual=dual if dual_share < 1 else "",
            k=k,
        ),
        Line(
            "K × (score − expected) = {k} × ({score} − {expected}) = {change}.",
            k=k,
            score=points(section.half_points),
            expected=_expected(expected, section.private_sums),
            change=section.change(note.a * (section.half_points / 2 - expected)),
        ),
    ]


def _match_limit(note: Note, section: _Section) -> Line:
    span = "three years" if note.c == THREE_YEAR_LIMIT else f"{HALF_YEAR_DAYS} days"
    limit = (
        f"One match can move a rating by at most {MATCH_LIMIT}"
        if note.c == MATCH_LIMIT
        else Line(
            "Matches can move a rating by at most {most} in {span}, and earlier ones came to {net}",
            most=f"{note.c:.0f}",
            span=span,
            net=Figure(note.d, signed),
        )
    )
    return Line(
        "{limit}, so {change} becomes {allowed}.",
        limit=limit,
        change=section.change(note.a),
        allowed=Figure(note.b, signed),
        private=section.private_before,  # the limit, taken from the new rating, would give the old one
    )


def _raised(rating: float) -> list[str]:
    return [f"No rating is under {LOWEST:.0f}, so it is raised to that."] if rating < LOWEST else []


def _special(record: int, rating: float, section: _Section) -> list[Text]:
    """A line that holds a private figure is left out whole, as the rest of it could be solved for that figure."""
    before, effective, played = section.steps.a, section.steps.c, len(section.games)
    why = (
        f"With {formulas.SPECIAL_UP_TO} earlier games or fewer",
        "After nothing but wins",
        "After nothing but losses",
    )
    lines: list[Text] = [
        f"{why[record]}, the special formula applies: the rating at which the score is just what is "
        "expected, where 400 points above an opponent expects a win and 400 below a loss."
    ]
    opponents, margin = sum(each.b for each in section.games), section.half_points - played
    mean = (effective * before + opponents + 400 * margin) / (effective + played)
    if record == MIXED and abs(mean - rating) < 0.001:
        earlier = Line("{effective} × {before} + ", effective=_effective(section), before=Figure(before))
        average = Line(
            "({earlier}{opponents} {won}) ÷ {games} = {after}.",
            earlier=earlier if effective else "",
            opponents=Figure(opponents),
            won=f"{'−' if margin < 0 else '+'} 400 × {abs(margin)}",
            games=_effective(section, played),
            after=section.result(rating),
            private=(section.private_before and effective > 0) or any(each.e for each in section.games),
        )
        return [*lines, average]
    if effective:
        counted = Line(
            "The earlier games count as {effective} {kind} {anchor}.",
            effective=_effective(section),
            kind=("draws against", "wins against", "losses to")[record],
            anchor=Figure(before + (0, -400, 400)[record]),
            private=section.private_before,
        )
        lines.append(counted)
    nearest = Line(
        "Of the ratings that fit, the nearest to {before} is {after}{capped}.",
        before=Figure(before),
        after=section.result(rating),
        capped=", the most that this formula gives" if rating == formulas.HIGHEST_SPECIAL else "",
        private=section.private_before,
    )
    return [*lines, nearest]

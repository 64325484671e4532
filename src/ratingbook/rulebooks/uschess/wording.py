"""A section's working, in the order of the five steps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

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
from ratingbook.rulebooks.matches import MATCH_LIMIT, THREE_YEAR_LIMIT
from ratingbook.rulebooks.norms import NormEarned, norm_words
from ratingbook.rulebooks.prizes import PrizeFloors, PrizeWon
from ratingbook.rulebooks.uschess import formulas
from ratingbook.rulebooks.uschess.editions import LISTS
from ratingbook.rulebooks.uschess.formulas import ESTABLISHED_ABOVE, LOWEST
from ratingbook.rulebooks.uschess.initial_ratings import YOUNGEST
from ratingbook.rulebooks.uschess.limits import HALF_YEAR_DAYS
from ratingbook.rulebooks.uschess.variables import (
    MIXED,
    PRIVATE_RATING,
    BlendedRating,
    HeldAtCeiling,
    InitialRating,
    KFactor,
    LifeMaster,
    LiftedToFloor,
    MatchLimit,
    NewFloor,
    Opponent,
    Passes,
    SpecialFormula,
    StandardFormula,
    StoredWhole,
)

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

    slot: int
    passes: Passes
    games: Sequence[Opponent]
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


def describe(pool: Pool, prizes: PrizeFloors, step: RatingStep) -> Working:
    season = pool.season
    games = season.by_round(step.all(Opponent))
    if not games:
        return pool.already_counted(step)
    passes, scores = step.one(Passes), [season.half_points(each.game_number, step.slot) for each in games]
    private = step.private_before
    private_sums = private or any(each.private_intermediate for each in games)
    section = _Section(step.slot, passes, games, sum(scores), private, private_sums, step.private_after, step.after)
    rows: list[list[Text]] = [
        [
            season.opponent(each.game_number, step.slot),
            Figure(each.estimate, private=each.private_estimate),
            Figure(each.intermediate, private=each.private_intermediate),
            points(score),
            _expected(each.expected, private or each.private_intermediate),
        ]
        for each, score in zip(games, scores, strict=True)
    ]
    rows.append(["Total", "", "", points(sum(scores)), _expected(sum(each.expected for each in games), private_sums)])
    lines = [line for each in step.notes if not isinstance(each, Opponent) for line in _lines(each, section, prizes)]
    if step.games > ESTABLISHED_ABOVE >= passes.games:
        lines.append(f"With {step.games} games played, the rating is now established.")
    shown = 4 if step.all(SpecialFormula) else 5
    return Working(
        lines, ("Opponent", "First pass", "Rating used", "Score", "Expected")[:shown], [row[:shown] for row in rows]
    )


def _expected(score: float, private: bool) -> Figure:
    return Figure(score, fixed, 4, private, public_places=2)


def _effective(section: _Section, more: int = 0) -> Figure:
    """Return the effective games. Where they are fewer than the games played, they follow from the rating."""
    effective, games = section.passes.effective_games, section.passes.games
    return Figure(effective + more, private=section.private_before and effective < games, public_places=1)


def _lines(note: NamedTuple, section: _Section, prizes: PrizeFloors) -> Sequence[Text]:
    match note:
        case BlendedRating():
            return [_source(note)]
        case InitialRating(rating, games, source, private, too_young):
            words = "Unrated, so {source} is used: {start}, counted as {games}."
            start = Line(
                words, source=_SOURCES[source], start=Figure(rating), games=count(games, "game"), private=private
            )
            return [Line(_TOO_YOUNG, private=True), start] if too_young else [start]
        case Passes():
            return _passes(section)
        case SpecialFormula(record, rating):
            return [*_special(record, rating, section), *_raised(rating)]
        case KFactor():
            return _k_and_change(note, section)
        case StandardFormula():
            return [*_bonus(note, section), _sum(note, section), *_raised(note.rating)]
        case StoredWhole(exact, rating) if exact != rating:
            words = "Ratings were then whole numbers, a gain rounded up and a loss down: {after}."
            return [Line(words, after=section.result(rating))]
        case MatchLimit() if note.change != note.allowed:
            return [_match_limit(note, section)]
        case HeldAtCeiling(rating, ceiling):
            words = "{rating} is above the ceiling, so the rating is held at {ceiling}."
            return [Line(words, rating=section.result(rating), ceiling=section.result(ceiling))]
        case PrizeWon(row):
            return [prizes.words(row, section.slot)]
        case LiftedToFloor(rating, floor, in_match):
            words = "{rating} is below the floor, so the rating is lifted to {floor}."
            request = ["In a match, that counts as a request to lower the floor by 100; the office decides."]
            return [Line(words, rating=section.result(rating), floor=section.result(floor)), *request * in_match]
        case NewFloor(floor):
            return [f"This rating earns a floor of {floor:.0f}."]
        case LifeMaster(floor):
            return [
                f"{formulas.LIFE_MASTER_GAMES} games as a master make an Original Life Master, with a floor of {floor}."
            ]
        case NormEarned(levels):
            return [norm_words(levels)]
    return []


def _source(blended: BlendedRating) -> Line:
    weight = Figure(blended.weight, private=bool(blended.secret), public_places=1)
    aged = Line(", which after {days} weighs {weight}", days=count(int(blended.days_old), "day"), weight=weight)
    return Line(
        "The start draws on {source}: {rating}, worth {games}{aged}.",
        source=_SOURCES[blended.source],
        rating=Figure(blended.rating, private=blended.secret == PRIVATE_RATING),
        games=count(blended.games, "game"),
        aged=aged if blended.days_old else "",
    )


def _passes(section: _Section) -> list[Line]:
    passes = section.passes
    if passes.games:
        words = "Effective games: {effective}, of {games} before this section."
        opening = Line(words, effective=_effective(section), games=number(passes.games))
    else:
        words = "A first estimate, for rating the opponents, is {estimate}."
        opening = Line(words, estimate=Figure(passes.estimate), private=section.private_before)
    words = (
        "Everyone is rated twice. The first pass gives {middle}; the second, "
        "below, uses the ratings that the first gave the opponents."
    )
    return [opening, Line(words, middle=Figure(passes.intermediate, private=passes.private_intermediate))]


def _k_and_change(factor: KFactor, section: _Section) -> list[Line]:
    effective, expected = _effective(section), sum(each.expected for each in section.games)
    k = Figure(factor.k, number, 4, effective.private, public_places=1)
    dual = Line(" × {share} (dual-rated, above 2200)", share=Figure(factor.dual_share, number, 4, public_places=2))
    return [
        Line(
            "K{half} = {scale} ÷ ({effective} + {played}){dual} = {k}.",
            half=" in a half-K event" if factor.share < 1 else "",
            scale=f"{800 * factor.share:.0f}",
            effective=effective,
            played=number(len(section.games) * factor.share),
            dual=dual if factor.dual_share < 1 else "",
            k=k,
        ),
        Line(
            "K × (score − expected) = {k} × ({score} − {expected}) = {change}.",
            k=k,
            score=points(section.half_points),
            expected=_expected(expected, section.private_sums),
            change=section.change(factor.k * (section.half_points / 2 - expected)),
        ),
    ]


def _bonus(formula: StandardFormula, section: _Section) -> list[Text]:
    played = len(section.games)
    if formula.bonus:
        words = "The gain above {sum} = {threshold} is given again as a bonus: {bonus}."
        product, threshold = f"{formula.multiplier} × √{max(played, 4)}", number(formula.threshold)
        return [Line(words, sum=product, threshold=threshold, bonus=section.change(formula.bonus))]
    if formula.change > formula.threshold:
        return [f"No bonus: {'it needs three games' if played < 3 else 'one opponent was met too often'}."]
    return []


def _sum(formula: StandardFormula, section: _Section) -> Line:
    return Line(
        "{before} {sign} {change}{bonus} = {after}.",
        before=Figure(section.passes.rating, private=section.private_before),
        sign="−" if formula.change < 0 else "+",
        change=section.change(abs(formula.change), number),
        bonus=Line(" + {bonus}", bonus=section.change(formula.bonus, number)) if formula.bonus else "",
        after=section.result(formula.rating),
    )


def _match_limit(match: MatchLimit, section: _Section) -> Line:
    span = "three years" if match.limit == THREE_YEAR_LIMIT else f"{HALF_YEAR_DAYS} days"
    limit = (
        f"One match can move a rating by at most {MATCH_LIMIT}"
        if match.limit == MATCH_LIMIT
        else Line(
            "Matches can move a rating by at most {most} in {span}, and earlier ones came to {net}",
            most=str(match.limit),
            span=span,
            net=Figure(match.net, signed),
        )
    )
    return Line(
        "{limit}, so {change} becomes {allowed}.",
        limit=limit,
        change=section.change(match.change),
        allowed=Figure(match.allowed, signed),
        private=section.private_before,  # the limit, taken from the new rating, would give the old one
    )


def _raised(rating: float) -> list[str]:
    return [f"No rating is under {LOWEST:.0f}, so it is raised to that."] if rating < LOWEST else []


def _special(record: int, rating: float, section: _Section) -> list[Text]:
    """A line that holds a private figure is left out whole, as the rest of it could be solved for that figure."""
    before, effective, played = section.passes.rating, section.passes.effective_games, len(section.games)
    why = (
        f"With {formulas.SPECIAL_UP_TO} earlier games or fewer",
        "After nothing but wins",
        "After nothing but losses",
    )
    lines: list[Text] = [
        f"{why[record]}, the special formula applies: the rating at which the score is just what is "
        "expected, where 400 points above an opponent expects a win and 400 below a loss."
    ]
    opponents, margin = sum(each.intermediate for each in section.games), section.half_points - played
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
            private=(section.private_before and effective > 0)
            or any(each.private_intermediate for each in section.games),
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

"""Plain Elo. No body owns it, so every parameter is a setting."""

import math
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import (
    OUTCOMES,
    ByGame,
    ByPeriod,
    Floats,
    Game,
    Ints,
    Period,
    Player,
    Pool,
    RatingStep,
    RosterColumn,
    Rulebook,
    Season,
    Setting,
    Subject,
    Trace,
    Working,
    elo_curve,
    logistic,
    note,
    noted,
    number,
    points,
    rule,
    settings,
    signed,
    state,
    values_of,
)


class Terms(NamedTuple):
    scale: float
    advantage: float
    cap: float
    floor: float
    whole: bool


@state
class EloPlayer(Player):
    k: float = 0.0
    surplus: float = 0.0  # score less expectation in the period in hand


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    expected: float


@noted
class Change(NamedTuple):
    k: float
    exact: float
    rounded: float


@noted
class Limited(NamedTuple):
    rating: float
    limit: float  # a floor or a ceiling


@rule
def surplus_in(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    """Return the score less the expected score. It is found from White's side, so that the two cancel exactly."""
    lead = (player.rating - opponent.rating if game.is_white else opponent.rating - player.rating) + terms.advantage
    expected = logistic(math.copysign(terms.cap, lead) if abs(lead) > terms.cap else lead, terms.scale)
    if game.watched:
        note(trace, game, Opponent(game.game_number, opponent.rating, expected if game.is_white else 1 - expected))
    return game.half_points / 2 - expected if game.is_white else expected - (1 - game.half_points / 2)


@rule
def moved(player: EloPlayer, surplus: float, subject: Subject, terms: Terms, trace: Trace) -> float:
    """Return the rating plus K times the surplus, between the floor and the ceiling."""
    change = player.k * surplus
    rounded = math.copysign(math.floor(abs(change) + 0.5), change) if terms.whole else change
    rating = player.rating + rounded
    if subject.watched:
        note(trace, subject, Change(player.k, change, rounded))
    if rating >= terms.floor and player.floor <= rating <= player.ceiling:
        return rating
    limit = min(max(rating, terms.floor, player.floor), player.ceiling)
    note(trace, subject, Limited(rating, limit))
    return limit


@rule
def rating_after_game(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> float:
    return moved(player, surplus_in(player, opponent, game, terms, trace), game, terms, trace)


@rule
def add_game(player: EloPlayer, opponent: EloPlayer, game: Game, terms: Terms, trace: Trace) -> None:
    player.surplus += surplus_in(player, opponent, game, terms, trace)


@rule
def rating_after_period(player: EloPlayer, period: Period, terms: Terms, trace: Trace) -> float:
    surplus, player.surplus = player.surplus, 0.0
    return moved(player, surplus, period, terms, trace)


class Elo(Rulebook):
    name = "elo"
    title = "Elo"
    summary = "The textbook formula that most clubs use. A newcomer starts at 1500 by default."
    official = False
    default_start = 1500
    compile_from = 250_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {"k": RosterColumn(0, 1000, label="K factor")}
    adjustment_kinds = ("rating", "delta", "floor", "ceiling", "title")
    known_settings = (
        Setting("k", "K factor", "32", "The most points that one game can move, unless a player has a K of their own",
                settings.number(0, 1000)),
        settings.period("game", "game", "event", "day", "week", "month"),
        Setting("scale", "Rating scale", "400", "The difference at which the odds are ten to one",
                settings.number(1, 10_000)),
        Setting("advantage", "White's advantage", "0",
                "Points added to White's rating when the expected score is found", settings.number(-1000, 1000)),
        Setting("cap", "Largest difference", "none", "The largest rating difference that counts",
                settings.number(0, 10_000, optional=True)),
        Setting("floor", "Rating floor", "none", "The lowest rating that anyone can fall to",
                settings.number(0, 4000, optional=True)),
        settings.choice("rounding", "Rounding", "display", "Whether to round only for display, or each change too",
                        {"display": "Keep fractions", "change": "Round each change"}),
    )  # fmt: skip

    def __init__(self, start: float | None, chosen: Mapping[str, object]) -> None:
        super().__init__(start, chosen)
        if (period := self.settings["period"]) == "game":
            self.steps = ByGame(rating_after_game, player=EloPlayer)
        else:
            self.steps = ByPeriod(period, add_game, rating_after_period, player=EloPlayer)

    def pool(self, season: Season) -> Pool:
        return EloPool(self, season)


class EloPool(Pool):
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        chosen = rulebook.settings
        self.held.k[:] = self.from_roster("k", chosen["k"])
        self.terms = Terms(
            scale=chosen["scale"],
            advantage=chosen["advantage"],
            cap=math.inf if chosen["cap"] is None else chosen["cap"],
            floor=-math.inf if chosen["floor"] is None else chosen["floor"],
            whole=chosen["rounding"] == "change",
        )

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        ours, theirs = self.ratings_in_play(white), self.ratings_in_play(black)
        difference = np.clip(ours - theirs + self.terms.advantage, -self.terms.cap, self.terms.cap)
        return elo_curve(difference, self.terms.scale)

    def points_added(self, notes: Floats) -> tuple[float, float]:
        limited = values_of(notes, Limited)
        return float(np.maximum(limited["limit"] - limited["rating"], 0).sum()), 0.0

    def describe(self, step: RatingStep) -> Working:
        season, played, change = self.season, step.all(Opponent), step.one(Change)
        scores = [season.half_points(each.game_number, step.slot) for each in played]
        score, expected = points(sum(scores)), sum(each.expected for each in played)
        result = signed(change.exact) + (f", rounded to {signed(change.rounded)}" if self.terms.whole else "")
        lines = [f"K × (score − expected) = {number(change.k)} × ({score} − {expected:.4f}) = {result}."]
        for rating, limit in step.all(Limited):
            if limit != rating:
                kind = "floor" if limit > rating else "ceiling"
                lines.append(f"That gives {number(rating)}, so the {kind} of {number(limit)} applies.")
        rows = [
            (season.opponent(each.game_number, step.slot), number(each.rating), points(got), f"{each.expected:.4f}")
            for each, got in zip(played, scores, strict=True)
        ]
        if len(rows) > 1:
            return Working(
                lines,
                ("Opponent", "Rating used", "Score", "Expected"),
                [*rows, ("Total", "", score, f"{expected:.4f}")],
            )
        return Working(
            [
                f"{OUTCOMES[scores[0]].capitalize()} {rows[0][0]} ({rows[0][1]}). The expected score was {rows[0][3]}.",
                *lines,
            ]
        )

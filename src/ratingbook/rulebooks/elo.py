"""Plain Elo. No body owns it, so every parameter is a setting."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.dates import period_ends
from ratingbook.model.record import Adjustment, Record
from ratingbook.model.wording import OUTCOMES, number, points, signed
from ratingbook.rulebooks import settings
from ratingbook.rulebooks.declarations import RosterColumn
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.kernel import (
    CODE,
    FIRST_CODE,
    STEP,
    A,
    B,
    Column,
    D,
    Games,
    Held,
    Note,
    Trace,
    batch_end,
    logistic,
    note,
    rule,
)
from ratingbook.rulebooks.pool import Pool, Season, Working, elo_curve
from ratingbook.rulebooks.rulebook import Order, Rulebook, event_by_event, game_by_game
from ratingbook.rulebooks.settings import Setting

START = 1500.0
GAME, CHANGE = FIRST_CODE, FIRST_CODE + 1


class Terms(NamedTuple):
    start: float
    k: float
    own_k: Column  # by player, NaN for the usual K; empty if nobody has one
    scale: float
    advantage: float
    cap: float
    floor: float
    whole: bool
    period: Column  # by game; empty if each game is its own period


@rule
def rate_games(first: int, stop: int, games: Games, held: Held, terms: Terms, waiting: Column, trace: Trace) -> None:
    """Rate the games one by one, or period by period.

    `waiting` has three numbers for each player: the period's score less expectation, its games, and the last of them.
    """
    if len(terms.period) == 0:
        for game in range(first, stop):
            surplus = whites_surplus(game, games, held, terms, trace)
            white, black, day = games.white[game], games.black[game], games.day[game]
            settle(white, game, surplus, int(day > held.frozen[white]), held, terms, trace)
            settle(black, game, -surplus, int(day > held.frozen[black]), held, terms, trace)
        return
    while first < stop:
        end = batch_end(terms.period, first, stop)
        for game in range(first, end):
            surplus = whites_surplus(game, games, held, terms, trace)
            for player, gain in ((games.white[game], surplus), (games.black[game], -surplus)):
                if games.day[game] > held.frozen[player]:
                    waiting[3 * player] += gain
                    waiting[3 * player + 1] += 1
                waiting[3 * player + 2] = game
        for game in range(first, end):
            for player in (games.white[game], games.black[game]):
                if waiting[3 * player + 2] == game:
                    settle(player, game, waiting[3 * player], int(waiting[3 * player + 1]), held, terms, trace)
                    waiting[3 * player] = waiting[3 * player + 1] = 0.0
        first = end


@rule
def whites_surplus(game: int, games: Games, held: Held, terms: Terms, trace: Trace) -> float:
    """White's score less White's expected score."""
    white, black = games.white[game], games.black[game]
    ours, theirs = rating_of(white, held, terms), rating_of(black, held, terms)
    difference = ours - theirs + terms.advantage
    expected = logistic(
        math.copysign(terms.cap, difference) if abs(difference) > terms.cap else difference, terms.scale
    )
    if trace.on:
        note(trace, GAME, white, game, theirs, expected)
        note(trace, GAME, black, game, ours, 1 - expected)
    surplus: float = games.score[game] / 2 - expected
    return surplus


@rule
def rating_of(player: int, held: Held, terms: Terms) -> float:
    rating: float = held.rating[player]
    return terms.start if math.isnan(rating) else rating


@rule
def settle(player: int, game: int, surplus: float, played: int, held: Held, terms: Terms, trace: Trace) -> None:
    before = after = rating_of(player, held, terms)
    if played:
        k = terms.own_k[player] if len(terms.own_k) and not math.isnan(terms.own_k[player]) else terms.k
        change = k * surplus
        rounded = math.copysign(math.floor(abs(change) + 0.5), change) if terms.whole else change
        after = before + rounded
        # Uncompiled, min and max cost more than all the arithmetic, so they are called only when they matter.
        if after < terms.floor or not held.floor[player] <= after <= held.ceiling[player]:
            after = min(max(after, terms.floor, held.floor[player]), held.ceiling[player])
        held.rating[player] = after
        held.games[player] += played
        peak = held.peak[player]
        held.peak[player] = after if after > peak else peak
        if trace.on:
            note(trace, CHANGE, player, game, k, surplus, change, rounded)
    if trace.on:
        note(trace, STEP, player, game, before, after, held.games[player])


class Elo(Rulebook):
    name = "elo"
    title = "Elo"
    summary = "The textbook formula that most clubs use. A newcomer starts at 1500 by default."
    official = False
    compile_from = 250_000
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {"k": RosterColumn(0, 1000)}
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

    def rates_by_event(self) -> bool:
        return bool(self.settings["period"] == "event")

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        if self.rates_by_event():
            return event_by_event(games, record)
        if self.settings["period"] == "game":
            return game_by_game(games, games.event, games.round)
        # A period is rated whole, when it closes, so that nothing dated inside it can split it.
        return Order(period_ends(games.day, self.settings["period"]), [games.day, games.event, games.round])

    def pool(self, season: Season) -> Pool:
        return EloPool(self, season)


class EloPool(Pool):
    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        self.newcomer = START if rulebook.start is None else rulebook.start
        chosen, games = rulebook.settings, season.games
        period = {"game": games.day[:0], "event": games.event}.get(chosen["period"], season.due)
        self.terms = Terms(
            start=self.newcomer,
            k=chosen["k"],
            own_k=self.from_roster("k") if self.record.starts["k"].is_not_null().any() else np.zeros(0),
            scale=chosen["scale"],
            advantage=chosen["advantage"],
            cap=math.inf if chosen["cap"] is None else chosen["cap"],
            floor=-math.inf if chosen["floor"] is None else chosen["floor"],
            whole=chosen["rounding"] == "change",
            period=np.array(period, dtype=np.int32),
        )
        self._rate = season.run(rate_games, games, self.held, self.terms, np.zeros(3 * self.players), season.trace)

    def rate(self, first: int, stop: int) -> None:
        self._rate(first, stop)

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        ours, theirs = self.ratings_in_play(white), self.ratings_in_play(black)
        difference = np.clip(ours - theirs + self.terms.advantage, -self.terms.cap, self.terms.cap)
        return elo_curve(difference, self.terms.scale)

    def adjust(self, adjustment: Adjustment) -> Text:
        words, player = super().adjust(adjustment), adjustment.player
        self.held.peak[player] = np.fmax(self.held.peak[player], self.held.rating[player])
        return words

    def points_added(self, notes: Floats) -> tuple[float, float]:
        at = np.flatnonzero(notes[:, CODE] == CHANGE)  # its step's closing note comes next
        return float(np.maximum(notes[at + 1, B] - (notes[at + 1, A] + notes[at, D]), 0).sum()), 0.0

    def describe(self, notes: Sequence[Note]) -> Working:
        step, season = notes[-1], self.season
        played = [
            each for each in notes if each.code == GAME and season.games.day[each.game] > self.held.frozen[step.slot]
        ]
        if not played:
            return Working([self.already_counted(step)])
        scores = [season.half_points(each.game, step.slot) for each in played]
        score, expected = points(sum(scores)), sum(each.b for each in played)
        change = notes[-2]
        result = signed(change.c) + (f", rounded to {signed(change.d)}" if self.terms.whole else "")
        lines = [f"K × (score − expected) = {number(change.a)} × ({score} − {expected:.4f}) = {result}."]
        if step.b != step.a + change.d:
            limit = "floor" if step.b > step.a + change.d else "ceiling"
            lines.append(f"That gives {number(step.a + change.d)}, so the {limit} of {number(step.b)} applies.")
        rows = [
            (season.opponent(each.game, step.slot), number(each.a), points(got), f"{each.b:.4f}")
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

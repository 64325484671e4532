"""Sets a season up for Elo, reads the results off, and words the working."""

import math
from collections.abc import Mapping

import numpy as np
import polars as pl

from ratingbook.rulebooks.elo.house_rules import SPEEDS, k_rules, speed_of
from ratingbook.rulebooks.elo.steps import OWN_K, Change, Limited, Opponent, Standing, Terms
from ratingbook.rulebooks.interface import (
    OUTCOMES,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Rulebook,
    Season,
    Working,
    count,
    elo_curve,
    number,
    points,
    signed,
    some,
    values_of,
)


class EloPool(Pool):
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        chosen = rulebook.settings
        self.k_rules, starts = k_rules(chosen), self.record.starts
        self.held.k[:] = self.from_roster("k", chosen["k"])
        self.held.k_rule[self.roster_slots] = np.where(starts["k"].is_null().to_numpy(), 0, OWN_K)
        self.held.is_experienced[self.roster_slots] = (
            starts["rating"].is_not_null() & starts["games"].is_null()
        ).to_numpy()
        self.terms = Terms(
            scale=chosen["scale"],
            advantage=chosen["advantage"],
            cap=math.inf if chosen["cap"] is None else chosen["cap"],
            floor=-math.inf if chosen["floor"] is None else chosen["floor"],
            whole=chosen["rounding"] == "change",
            provisional_games=chosen["provisional_games"],
            provisional_weight=chosen["provisional_weight"],
            k=np.array([each.k for each in self.k_rules], dtype=np.float64),
            under_games=np.array([each.under_games for each in self.k_rules], dtype=np.float64),
            from_rating=np.array([each.from_rating for each in self.k_rules], dtype=np.float64),
        )

    def finish(self) -> None:
        if self.rulebook.settings["lists"] == "one":
            self._note_mixed_speeds()
        elif self.rulebook.lists == SPEEDS:
            self.note_unused_roster()

    def _note_mixed_speeds(self) -> None:
        speeds = [speed_of(control, self.rulebook.settings) for control in self.record.controls]
        if len(set(speeds) - {None}) < 2:
            return
        by_control = np.bincount(self.season.games.control, minlength=len(speeds))
        games = {speed: int(by_control[[each == speed for each in speeds]].sum()) for speed in SPEEDS}
        if len(mixed := [count(played, f"{speed} game") for speed, played in games.items() if played]) > 1:
            self.season.findings.notes.append(
                f"One list mixes {', '.join(mixed[:-1])} and {mixed[-1]}. To rate them apart, set "
                f"{self.rulebook.setting('lists').in_message} to speed. To keep one list, set it to mixed."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        if not self.terms.provisional_games:
            return {}
        too_few = self.held.games[slots] < self.terms.provisional_games
        return {"provisional": pl.Series(too_few & ~self.held.is_experienced[slots])}

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        needed = self.terms.provisional_games
        return [f"A rating is provisional until it rests on {count(needed, 'game')}."] if needed else []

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
        lines = self._house_rules(step)
        if weighted := [each for each in played if each.weight != 1]:
            names = some(list(dict.fromkeys(season.opponent(each.game_number, step.slot) for each in weighted)))
            surplus = sum(each.weight * (got / 2 - each.expected) for each, got in zip(played, scores, strict=True))
            lines += [
                f"Against a provisional player ({names}), score − expected has a weight of {weighted[0].weight:g}.",
                f"K × weighted (score − expected) = {number(change.k)} × {surplus:.4f} = {result}.",
            ]
        else:
            lines.append(f"K × (score − expected) = {number(change.k)} × ({score} − {expected:.4f}) = {result}.")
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

    def _house_rules(self, step: RatingStep) -> list[str]:
        """Return a line for each house rule that decided something in this step."""
        lines = []
        if self.rulebook.lists == SPEEDS:
            speed, games = SPEEDS[step.slot // self.players], self.season.games
            controls = dict.fromkeys(games.control[each.game_number] for each in step.all(Opponent))
            played_at = some([self.record.controls[control] or "no time control" for control in controls])
            lines.append(f"The {speed} list takes games with {played_at}.")
        for games_before, is_provisional, k_rule in step.all(Standing):
            if is_provisional:
                needed = count(self.terms.provisional_games, "game")
                lines.append(f"The rating was provisional, with {games_before} of the {needed} that establish it.")
            if len(self.k_rules) > 1:
                reason = "for this player, from the roster" if k_rule == OWN_K else self.k_rules[k_rule].reason
                lines.append(f"K is {number(step.one(Change).k)} {reason}.")
        return lines

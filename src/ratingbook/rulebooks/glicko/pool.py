"""Sets a season up for Glicko or Glicko-2, reads the results off, and words a period's working."""

import math
from collections.abc import Mapping

import numpy as np
import polars as pl

from ratingbook.model.months import month_of
from ratingbook.model.record import HIGHEST_RATING
from ratingbook.rulebooks.glicko import steps
from ratingbook.rulebooks.interface import (
    LONG_AGO,
    Adjustment,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Rulebook,
    Season,
    Text,
    Working,
    count,
    glicko,
    number,
    points,
    signed,
    some,
)

INTERVAL = 1.96  # RDs to either side, for 95%


def period_numbers(days: Ints, period: str) -> Ints:
    """Return the number of each day's period. Consecutive periods have consecutive numbers."""
    if period == "month":
        return month_of(days)
    return np.array((days + 3) // 7 if period == "week" else days, dtype=np.int32)


class GlickoPool(Pool):
    terms: steps.Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        chosen, held = rulebook.settings, self.held
        self.period, self.done = chosen["period"], 0
        volatile, due = "volatility" in chosen, season.due[: 0 if self.period == "game" else None]
        self.terms = steps.Terms(
            volatile=volatile,
            scale=glicko.GLICKO_2_SCALE if volatile else glicko.GLICKO_SCALE,
            start=self.newcomer,
            c=chosen.get("c", 0.0),
            tau=chosen.get("tau", 0.0),
            least_variance=(chosen["min_rd"] or 0.0) ** 2,
            most_variance=math.inf if chosen["max_rd"] is None else chosen["max_rd"] ** 2,
            first_due=int(due[0]) if len(due) else 0,
            period_of=period_numbers(np.arange(due[0], due[-1] + 1) if len(due) else due, self.period),
        )
        held.variance[:] = self.from_roster("rd", chosen["rd"]) ** 2
        if volatile:
            held.volatility[:] = self.from_roster("volatility", chosen["volatility"])
        # A roster with no date stands as of the period before the first game.
        held.updated[:] = np.where(np.isnan(held.rating), np.nan, self._next_period() - 1)
        if self.period != "game":
            dated = held.frozen > LONG_AGO
            held.updated[dated] = period_numbers(held.frozen[dated], self.period)

    def _period_of(self, day: int) -> int:
        return 0 if self.period == "game" else int(period_numbers(np.array([day]), self.period)[0])

    def _next_period(self) -> int:
        """Return the period of the next game to be rated, or else that of the day after the list."""
        due = self.season.due
        return self._period_of(due[self.done] if self.done < len(due) else self.season.as_of + 1)

    def rate(self, first: int, stop: int) -> None:
        super().rate(first, stop)
        self.done = stop

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        sides = np.array(white, dtype=np.int64), np.array(black, dtype=np.int64)
        return self.season.each(
            steps.prediction, np.arange(len(white)), sides, self.held, self._next_period(), self.terms
        )

    def adjust(self, adjustment: Adjustment) -> Text:
        words, player, held = super().adjust(adjustment), adjustment.player, self.held
        if math.isnan(held.updated[player]) and not math.isnan(held.rating[player]):
            held.updated[player] = self._period_of(adjustment.day + 1) - 1
        return words

    def finish(self) -> None:
        wild = np.abs(self.held.rating - self.newcomer) > HIGHEST_RATING
        if self.terms.volatile and (names := self.record.players["name"].filter(wild).to_list()):
            self.season.findings.notes.append(
                f"{count(len(names), 'rating')} ran away: {some(names)}. Glicko-2 does that when one period holds "
                "very many unexpected results; try a shorter “Rating period” (period), a lower "
                "“Freedom of the volatility” (tau) or a “Highest deviation” (max_rd)."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        closed = self._period_of(self.season.as_of + 1) - 1
        rd = self.season.each(steps.deviation, slots, self.held, closed, self.terms)
        rating = self.held.rating[slots]
        rd[np.isnan(rating)] = np.nan
        ends = {"low": rating - INTERVAL * rd, "high": rating + INTERVAL * rd}
        columns = {
            "provisional": pl.Series(rd >= self.rulebook.settings["provisional_rd"]),
            "rd": pl.Series(rd, nan_to_null=True),
            **{name: pl.Series(np.floor(end + 0.5)).cast(pl.Int32, strict=False) for name, end in ends.items()},
        }
        if self.terms.volatile:
            volatility = np.where(np.isnan(rating), np.nan, self.held.volatility[slots])
            columns["volatility"] = pl.Series(volatility, nan_to_null=True)
        return columns

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        return [
            f"Low and high are the rating ±{INTERVAL} RD, a 95% interval. "
            f"A rating is provisional from RD {number(self.rulebook.settings['provisional_rd'])} up."
        ]

    def describe(self, step: RatingStep) -> Working:
        games, variances, change = step.all(steps.Opponent), step.one(steps.Variances), step.one(steps.Change)
        season, volatile = self.season, self.terms.volatile
        scores = [season.half_points(each.game_number, step.slot) for each in games]
        rows = [
            (
                season.opponent(each.game_number, step.slot),
                *(number(each.rating), number(each.rd), f"{each.weight:.4f}", points(score), f"{each.expected:.4f}"),
                f"{each.weight * (score / 2 - each.expected):+.4f}",
            )
            for each, score in zip(games, scores, strict=True)
        ]
        expected = sum(each.expected for each in games)
        total = ("Total", "", "", "", points(sum(scores)), f"{expected:.4f}", f"{change.surplus:+.4f}")
        held, opening, narrowed, kept = (
            number(math.sqrt(each)) for each in (variances.held, variances.opening, variances.narrowed, variances.kept)
        )
        lines = []
        if opening != held and variances.periods > volatile:
            waited = count(int(variances.periods) - volatile, "idle period" if volatile else "period")
            lines.append(f"Over {waited}, the RD went from {held} to {opening}.")
        if volatile:
            lines.append(f"The volatility goes from {change.old_volatility:.6f} to {change.new_volatility:.6f}.")
        lines += [
            f"These games take the RD from {opening} to {narrowed}.",
            f"RD² ÷ {self.terms.scale:.4f} × total = {narrowed}² ÷ {self.terms.scale:.4f} "
            f"× {change.surplus:.4f} = {signed(step.after - step.before)}.",
        ]
        if kept != narrowed:
            lines.append(f"The RD is then held at its limit of {kept}.")
        columns = ("Opponent", "Rating used", "RD", "Weight", "Score", "Expected", "Weight × (score − expected)")
        return Working(lines, columns, [*rows, total])

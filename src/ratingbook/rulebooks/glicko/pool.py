"""Sets a season up for Glicko or Glicko-2, reads the results off, and words a period's working."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.months import month_of
from ratingbook.model.record import HIGHEST_RATING, Adjustment
from ratingbook.model.wording import count, number, points, signed, some
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.glicko import periods
from ratingbook.rulebooks.kernel import Note, side_by_side
from ratingbook.rulebooks.pool import Pool, Season, Working
from ratingbook.rulebooks.rulebook import Rulebook

START = 1500.0
INTERVAL = 1.96  # RDs to either side, for 95%


def period_numbers(days: Ints, period: str) -> Ints:
    """Return the number of each day's period. Consecutive periods have consecutive numbers."""
    if period == "month":
        return month_of(days)
    return np.array((days + 3) // 7 if period == "week" else days, dtype=np.int32)


class GlickoPool(Pool):
    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        chosen, held = rulebook.settings, self.held
        self.newcomer = START if rulebook.start is None else rulebook.start
        self.period, self.done = chosen["period"], 0
        volatile, due = "volatility" in chosen, season.due[: 0 if self.period == "game" else None]
        due.flags.writeable = False  # one type for the compiler, whatever the period
        self.terms = terms = periods.Terms(
            volatile=volatile,
            scale=periods.GLICKO_2_SCALE if volatile else periods.GLICKO_SCALE,
            start=self.newcomer,
            c=chosen.get("c", 0.0),
            tau=chosen.get("tau", 0.0),
            least_variance=(chosen["min_rd"] or 0.0) ** 2,
            most_variance=math.inf if chosen["max_rd"] is None else chosen["max_rd"] ** 2,
            due=due,
            period_of=period_numbers(np.arange(due[0], due[-1] + 1) if len(due) else due, self.period),
            spare=np.zeros(1),
        )
        self.state = state = periods.GlickoState(
            *side_by_side(self.players, [np.float64] * len(periods.GlickoState._fields))
        )
        state.variance[:] = self.from_roster("rd", chosen["rd"]) ** 2
        if volatile:
            state.volatility[:] = self.from_roster("volatility", chosen["volatility"])
        # A roster with no date stands as of the period before the first game.
        state.updated[:] = np.where(np.isnan(held.rating), np.nan, self._next_period() - 1)
        if self.period != "game":
            dated = held.frozen > LONG_AGO
            state.updated[dated] = period_numbers(held.frozen[dated], self.period)
        present = np.zeros(self.players + 1, dtype=np.int32)
        self._rate = season.run(periods.rate_periods, season.games, held, terms, state, present, season.trace)

    def _period_of(self, day: int) -> int:
        return 0 if self.period == "game" else int(period_numbers(np.array([day]), self.period)[0])

    def _next_period(self) -> int:
        """Return the period of the next game to be rated, or else that of the day after the list."""
        due = self.season.due
        return self._period_of(due[self.done] if self.done < len(due) else self.season.as_of + 1)

    def rate(self, first: int, stop: int) -> None:
        self._rate(first, stop)
        self.done = stop

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        found, sides = np.empty(len(white)), (np.array(side, dtype=np.int64) for side in (white, black))
        predict = self.season.run(
            periods.predictions, *sides, self._next_period(), self.held, self.terms, self.state, found
        )
        predict(0, len(found))
        return found

    def adjust(self, adjustment: Adjustment) -> Text:
        words, player, held = super().adjust(adjustment), adjustment.player, self.held
        held.peak[player] = np.fmax(held.peak[player], held.rating[player])
        if math.isnan(self.state.updated[player]) and not math.isnan(held.rating[player]):
            self.state.updated[player] = self._period_of(adjustment.day + 1) - 1
        return words

    def finish(self) -> None:
        wild = np.abs(self.held.rating[: self.players] - self.newcomer) > HIGHEST_RATING
        if self.terms.volatile and (names := self.record.players["name"].filter(wild).to_list()):
            self.season.findings.notes.append(
                f"{count(len(names), 'rating')} ran away: {some(names)}. Glicko-2 does that when one period holds "
                "very many unexpected results; try a shorter period, a lower tau or a max_rd."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        rd, closed = np.empty(len(slots)), self._period_of(self.season.as_of + 1) - 1
        self.season.run(periods.deviations, slots, closed, self.terms, self.state, rd)(0, len(slots))
        rating = self.held.rating[slots]
        rd[np.isnan(rating)] = np.nan
        ends = {"low": rating - INTERVAL * rd, "high": rating + INTERVAL * rd}
        columns = {
            "provisional": pl.Series(rd >= self.rulebook.settings["provisional_rd"]),
            "rd": pl.Series(rd, nan_to_null=True),
            **{name: pl.Series(np.floor(end + 0.5)).cast(pl.Int32, strict=False) for name, end in ends.items()},
        }
        if self.terms.volatile:
            volatility = np.where(np.isnan(rating), np.nan, self.state.volatility[slots])
            columns["volatility"] = pl.Series(volatility, nan_to_null=True)
        return columns

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        return [
            f"Low and high are the rating ±{INTERVAL} RD, a 95% interval. "
            f"A rating is provisional from RD {number(self.rulebook.settings['provisional_rd'])} up."
        ]

    def describe(self, notes: Sequence[Note]) -> Working:
        if len(notes) == 1:
            return Working([self.already_counted(notes[0])])
        *games, deviation, change, step = notes
        season, volatile = self.season, self.terms.volatile
        scores = [season.half_points(each.game, step.slot) for each in games]
        rows = [
            (
                season.opponent(each.game, step.slot),
                *(number(each.a), number(each.b), f"{each.c:.4f}", points(score), f"{each.d:.4f}"),
                f"{each.c * (score / 2 - each.d):+.4f}",
            )
            for each, score in zip(games, scores, strict=True)
        ]
        total = ("Total", "", "", "", points(sum(scores)), f"{sum(each.d for each in games):.4f}", f"{change.a:+.4f}")
        held, opening, narrowed, kept = (
            number(math.sqrt(variance)) for variance in (deviation.a, deviation.c, deviation.d, deviation.e)
        )
        lines = []
        if opening != held and deviation.b > volatile:
            waited = count(int(deviation.b) - volatile, "idle period" if volatile else "period")
            lines.append(f"Over {waited}, the RD went from {held} to {opening}.")
        if volatile:
            lines.append(f"The volatility goes from {change.b:.6f} to {change.c:.6f}.")
        lines += [
            f"These games take the RD from {opening} to {narrowed}.",
            f"RD² ÷ {self.terms.scale:.4f} × total = {narrowed}² ÷ {self.terms.scale:.4f} × {change.a:.4f} "
            f"= {signed(step.b - step.a)}.",
        ]
        if kept != narrowed:
            lines.append(f"The RD is then held at its limit of {kept}.")
        columns = ("Opponent", "Rating used", "RD", "Weight", "Score", "Expected", "Weight × (score − expected)")
        return Working(lines, columns, [*rows, total])

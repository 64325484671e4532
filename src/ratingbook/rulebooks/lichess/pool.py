"""Sets a season up for Lichess's rules, and reads the results off."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from ratingbook.rulebooks.interface import (
    LONG_AGO,
    NO_DAY,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Rulebook,
    Season,
    Working,
    day,
    number,
)
from ratingbook.rulebooks.lichess import steps
from ratingbook.rulebooks.lichess.wording import working

ADVANTAGE_FROM = day("2025-11-18")


class LichessPool(Pool):
    terms: steps.Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        chosen, held, starts, slots = rulebook.settings, self.held, self.record.starts, self.roster_slots
        edition = chosen["edition"]
        self.terms = steps.Terms(
            advantage=chosen["advantage"],
            advantage_from=ADVANTAGE_FROM if edition is None else LONG_AGO if edition >= ADVANTAGE_FROM else NO_DAY,
            multipliers=np.array([chosen[f"{name}_gain"] for name in rulebook.lists]),
        )
        held.variance[slots] = starts["rd"].fill_null(steps.HIGHEST_RD).to_numpy() ** 2
        # A book that comes from Glicko-2 may hold a higher volatility than Lichess allows.
        volatility = starts["volatility"].fill_null(steps.FIRST_VOLATILITY).to_numpy()
        held.volatility[slots] = np.minimum(volatility, steps.HIGHEST_VOLATILITY)
        held.updated[slots] = np.where(held.frozen[slots] > LONG_AGO, held.frozen[slots], np.inf)
        bots = (self.record.players["title"].str.to_uppercase() == "BOT").arg_true().to_numpy()
        held.is_bot.reshape(len(rulebook.lists), self.players)[:, bots] = True

    def finish(self) -> None:
        self.note_unused_roster()

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        """Allow for the RD of both players, and for White's advantage, on the day after the last that was rated."""
        tomorrow = self.day + 1
        lead = self.ratings_in_play(white) - self.ratings_in_play(black)
        lead += self.terms.advantage * (tomorrow >= self.terms.advantage_from)
        variance = self._deviations(white, tomorrow) ** 2 + self._deviations(black, tomorrow) ** 2
        return self.season.each(steps.prediction, np.arange(len(lead)), lead, variance)

    def _deviations(self, slots: Ints, when: int) -> Floats:
        return self.season.each(steps.deviation, slots, self.held, when)

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        unrated = np.isnan(self.held.rating[slots])
        rd = np.where(unrated, np.nan, self._deviations(slots, int(self.season.as_of)))
        return {
            "provisional": pl.Series(rd >= steps.PROVISIONAL_RD),
            "rd": pl.Series(rd, nan_to_null=True),
            "volatility": pl.Series(np.where(unrated, np.nan, self.held.volatility[slots]), nan_to_null=True),
        }

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        return [f"Fractions are cut off. A rating is provisional from RD {number(steps.PROVISIONAL_RD)} up."]

    def describe(self, step: RatingStep) -> Working:
        return working(step, self.season)

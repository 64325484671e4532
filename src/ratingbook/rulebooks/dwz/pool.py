"""Sets a season up for the DWZ, makes the lift of 2026, and reads the results off."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.rulebooks.dwz import wording
from ratingbook.rulebooks.dwz.tables import CERTAIN_FROM, LAST_INDEX, laid_out
from ratingbook.rulebooks.dwz.variables import (
    LOWEST,
    NO_BIRTH_YEAR,
    NO_RATING,
    UNRATED_IN_MATCH,
    Change,
    HeldGame,
    Terms,
)
from ratingbook.rulebooks.interface import (
    GIVE_ROSTER,
    GIVE_START,
    LATER_EDITION,
    LONG_AGO,
    NO_LIST,
    Adjustment,
    Advice,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Rulebook,
    Season,
    Table,
    Text,
    Working,
    count,
    day,
    values_of,
    written,
)

REFORM = day("2026-06-08")
FOREIGN_INDEX = 6


class DwzPool(Pool):
    reasons: ClassVar[Mapping[int, str]] = {
        NO_LIST: "the time control is too fast for a DWZ",
        NO_RATING: "neither player has a rating that the other can use",
        UNRATED_IN_MATCH: "a match needs two rated players",
    }
    games_if_blank = 50
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        settings, held = rulebook.settings, self.held
        self.is_dated = settings["edition"] is None
        """Each event is rated by the rules of its own day."""
        self.before_reform = (held.frozen > LONG_AGO) & (held.frozen < REFORM)
        """By slot, the rating is on the old scale."""
        self._take_roster()
        last_days = pl.Series(self.events.due).cast(pl.Date).dt
        self.events.year[:] = last_days.year().to_numpy()
        self.events.two_years_on[:] = last_days.offset_by("2y").to_physical().to_numpy()
        self.terms = Terms(
            start=self.newcomer,
            junior_divisor=settings["junior_divisor"],
            adult_bonus=settings["adult_bonus"],
            brake=settings["brake"],
            highest_k=settings["highest_k"],
            first_lift=settings["first_lift"],
            tables=laid_out(),
            held=Table(HeldGame, len(season.due) + 1),  # at most one side holds a game
            held_used=np.zeros(1, dtype=np.int32),
        )

    def _take_roster(self) -> None:
        held, index, foreign = self.held, self.from_roster("index"), self.from_roster("fide_rating", blank=0)
        held.birth_year[:] = self.record.players["born"].cast(pl.Date).dt.year().fill_null(NO_BIRTH_YEAR).to_numpy()
        rated = ~np.isnan(held.rating)
        held.index[rated] = np.nan_to_num(index[rated], nan=LAST_INDEX)
        if blanks := int(np.isnan(index[rated]).sum()):
            self.season.findings.notes.append(
                f"Taken as index {LAST_INDEX}, which has the lowest K: {count(blanks, 'rating')} with no index."
            )
        stands_in = ~rated & (foreign > 0)
        held.rating[stands_in] = held.peak[stands_in] = np.floor(foreign[stands_in] + 0.5)
        held.index[stands_in] = FOREIGN_INDEX

    def pauses(self) -> Iterable[int]:
        return [REFORM - 1] if self.is_dated and self.season.as_of >= REFORM else []

    def pause(self, day: int) -> None:
        """Annex 4: lift the ratings of the old scale."""
        old = self.held.rating
        lifted = np.where(old <= 1000, old + 400, np.where(old <= 2110, (64 * old + 76_050) // 100, old))
        slots = np.flatnonzero(self.before_reform & (lifted > old))
        self.change_by_rules(slots, lifted[slots], REFORM)

    def adjust(self, adjustment: Adjustment) -> Text:
        """A first rating that the officer enters is an accepted foreign one."""
        held, slot = self.held, adjustment.player
        if adjustment.kind == "rating":
            self.before_reform[slot] = adjustment.day < REFORM
            if np.isnan(held.rating[slot]):
                held.index[slot] = FOREIGN_INDEX
                held.first_held[slot] = held.held_games[slot] = held.held_half_points[slot] = 0
        words = super().adjust(adjustment)
        held.peak[slot] = np.fmax(held.peak[slot], held.rating[slot])
        return words

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        gaps = np.arange(-CERTAIN_FROM, CERTAIN_FROM + 1)
        difference = self.ratings_in_play(white) - self.ratings_in_play(black)
        expected: Floats = np.interp(difference, gaps, np.asarray(self.terms.tables.expected))
        return expected

    def finish(self) -> None:
        if self.is_dated:
            self.refuse_events(
                self.events.first_game[self.events.due < REFORM],
                f"it ended before {written(REFORM)}, and the DWZ's earlier rules are not here; to use today's, "
                f"give the setting {self.rulebook.setting('edition').in_message} that date",
                LATER_EDITION,
                code="before-first-edition",
            )
        if np.isnan(self.held.rating).all() and NO_RATING in self.skipped:
            self.season.findings.notes.append(
                Advice("Nobody has a rating, and a first DWZ needs rated opponents.", GIVE_ROSTER, GIVE_START)
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        rated = pl.Series(~np.isnan(self.held.rating[slots]))
        return pl.select(index=pl.when(rated).then(pl.Series(self.held.index[slots]))).to_dict()

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        return ["The index counts a player's rated events."]

    def points_added(self, notes: Floats) -> tuple[float, float]:
        return float(np.maximum(LOWEST - values_of(notes, Change)["rounded"], 0).sum()), 0.0

    def describe(self, step: RatingStep) -> Working:
        return wording.describe(self, step)

"""Sets a season up for the CFC's rules, cancels idle ratings, and reads the results off."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.rulebooks.cfc import tables, wording
from ratingbook.rulebooks.cfc.variables import (
    ESTABLISHED_GAMES,
    LAPSES_UNDER,
    NO_FIRST_GUESS,
    TOO_FAR_APART,
    WIDEST_GAP,
    Bonus,
    LiftedToFloor,
    Terms,
)
from ratingbook.rulebooks.interface import (
    GIVE_ROSTER,
    GIVE_START,
    LATER_EDITION,
    NO_LIST,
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
    day,
    values_of,
    written,
)

FIRST_DAY = day("2012-07-01")


class CfcPool(Pool):
    reasons: ClassVar[Mapping[int, str]] = {
        NO_LIST: "each player needs 5 minutes for 60 moves",
        TOO_FAR_APART: f"the players of a match may be at most {WIDEST_GAP} points apart",
    }
    games_if_blank = 50
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        self.events.five_years_on[:] = _five_years_on(pl.Series(self.events.due))
        self._event_lapses = np.ascontiguousarray(self.events.five_years_on, dtype=np.int64)
        self._take_roster()
        self.terms = Terms(
            start=self.newcomer,
            high_bonus=rulebook.settings["high_bonus"],
            jump_factor=rulebook.settings["jump_factor"],
            jump_threshold=rulebook.settings["jump_threshold"],
            expected=tables.expected_scores(),
            control_of=season.games.control,
            k=np.array([tables.pace_of(control).k for control in self.record.controls]),
        )

    def _take_roster(self) -> None:
        roster, season, slots = self.record.starts, self.season, self.roster_slots
        # With no better date, a player is taken as active when the roster stood, or else at the first event.
        stood = roster["as_of"].fill_null(int(season.due[0]) if len(season.due) else season.as_of)
        lapses = np.maximum(_five_years_on(roster["last_played"].fill_null(stood)), self.held.frozen[slots])
        self.held.lapses[slots], order = lapses, np.argsort(lapses)
        self._roster_lapses, self._roster_by_lapse = lapses[order].astype(np.int64), slots[order]
        if blanks := int((roster["peak"].fill_nan(None).is_null() & roster["rating"].is_not_null()).sum()):
            season.findings.notes.append(
                f"Taken as the lifetime high, for the bonus: {count(blanks, 'roster rating')} with no peak."
            )

    def pauses(self) -> Iterable[int]:
        days = np.r_[self._roster_lapses, self._event_lapses]
        return map(int, np.unique(days[days <= self.season.as_of]))

    def pause(self, day: int) -> None:
        """Cancel the ratings under 1400 whose five idle years are up today."""
        held, games, span = self.held, self.season.games, [day, day + 1]
        events = self.events.array[slice(*self._event_lapses.searchsorted(span))]
        played = slice(events["first_game"][0], events["stop_game"][-1]) if len(events) else slice(0)
        players = np.r_[games.white[played], games.black[played]]
        from_roster = self._roster_by_lapse[slice(*self._roster_lapses.searchsorted(span))]
        slots = np.r_[players, players + self.players, from_roster]
        slots = np.unique(slots[(held.lapses[slots] == day) & (held.rating[slots] < LAPSES_UNDER)])
        held.games[slots] = 0
        self.change_by_rules(slots, np.full(len(slots), np.nan), day)

    def adjust(self, adjustment: Adjustment) -> Text:
        self.refuse_first_rating(adjustment)
        words, slot = super().adjust(adjustment), self.slot(adjustment.player, adjustment.list)
        self.held.peak[slot] = np.fmax(self.held.peak[slot], self.held.rating[slot])
        return words

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        gaps = np.arange(-tables.CERTAIN_FROM, tables.CERTAIN_FROM + 1)
        difference = self.ratings_in_play(white) - self.ratings_in_play(black)
        expected: Floats = np.interp(difference, gaps, np.asarray(self.terms.expected) / 100)
        return expected

    def finish(self) -> None:
        if self.rulebook.settings["edition"] is None:
            self.refuse_events(
                self.events.first_game[self.events.due < FIRST_DAY],
                f"it ended before {written(FIRST_DAY)}, and the CFC's earlier bonus is not here; to use today's, "
                f"give the setting {self.rulebook.setting('edition').in_message} that date",
                LATER_EDITION,
                code="before-first-edition",
            )
        games = np.flatnonzero(self.skipped == NO_FIRST_GUESS)
        self.refuse_events(
            np.sort(games[np.unique(self.season.games.event[games], return_index=True)[1]]),
            "more than half its players are unrated on its list, so they need a starting rating as a first guess",
            GIVE_START,
            GIVE_ROSTER,
            code="no-start",
        )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        return {"provisional": pl.Series(self.held.games[slots] < ESTABLISHED_GAMES)}

    def points_added(self, notes: Floats) -> tuple[float, float]:
        lifts, bonuses = values_of(notes, LiftedToFloor), values_of(notes, Bonus)
        return float((lifts["floor"] - lifts["rating"]).sum()), float((bonuses["high"] + bonuses["jump"]).sum())

    def describe(self, step: RatingStep) -> Working:
        return wording.describe(self, step)


def _five_years_on(days: pl.Series) -> Ints:
    return days.cast(pl.Date).dt.offset_by("5y").to_physical().to_numpy()

"""Sets a season up for the USCF classic rules, and reads the results off."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.model.arrays import run_starts
from ratingbook.rulebooks import matches, norms
from ratingbook.rulebooks.interface import (
    GIVE_ROSTER,
    GIVE_START,
    NO_LIST,
    Adjustment,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Refused,
    Rulebook,
    Season,
    Text,
    Working,
    quoted,
    some,
    values_of,
)
from ratingbook.rulebooks.prizes import PrizeFloors
from ratingbook.rulebooks.uscf_classic import equations, wording
from ratingbook.rulebooks.uscf_classic.equations import CERTAIN_FROM, ESTABLISHED_GAMES, HIGHEST_FLOOR, LOWEST_FLOOR
from ratingbook.rulebooks.uscf_classic.variables import NO_LINK, LiftedToFloor, Terms

REGULAR_K = (32, 24, 16)
RANGE = 56


class UscfClassicPool(Pool):
    reasons: ClassVar[Mapping[int, str]] = {NO_LIST: "the time control is faster than G/10"}
    games_if_blank = 50

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        held, events, assumed = self.held, self.events, self._take_roster()
        self.eligibility = matches.Eligibility(
            self, lambda slot, _: held.rating[slot], lambda _: matches.Needed("a rating", or_regular=True)
        )
        self.prizes = PrizeFloors(self, self._prize_floor, len(rulebook.lists))
        self.norms = norms.no_norms(self.players)
        events.half_k[:] = self.from_events("half_k")
        if events.is_match.any():
            events.three_years_before[:] = matches.three_years_before(events.due)
        self.terms = Terms(
            start=self.newcomer,
            assumed=assumed,
            expectancy=np.array([equations.win_expectancy(gap) for gap in range(-CERTAIN_FROM, CERTAIN_FROM + 1)]),
            k=np.array([*REGULAR_K, *rulebook.settings["quick_k"]]),
            queue=np.zeros(self.players, dtype=np.int32),
            prizes=self.prizes.columns,
            matches=matches.MatchLog.room_for(self, lists_a_game=1),
            norms=self.norms,
        )

    def _take_roster(self) -> Floats:
        """Set peaks and floors. A rating on no games is only an assumed start; those are returned by slot."""
        held, slots = self.held, self.roster_slots
        assumed = np.where(held.games == 0, held.rating, np.nan)
        held.rating[slots[held.games[slots] == 0]] = np.nan
        held.peak[slots[held.games[slots] < ESTABLISHED_GAMES]] = -np.inf
        peaked = slots[np.isfinite(held.peak[slots])]
        peaks, which = np.unique(held.peak[peaked], return_inverse=True)
        earned = np.array([equations.earned_floor(int(peak)) for peak in peaks])
        held.floor[peaked] = np.maximum(held.floor[peaked], earned[which])
        for slot in slots[held.floor[slots] > HIGHEST_FLOOR]:
            name = quoted(self.record.name(slot % self.players))
            self.season.findings.problem(
                f"the roster gives {name} a floor of {held.floor[slot]:.0f}; the highest is {HIGHEST_FLOOR}"
            )
        return assumed

    @staticmethod
    def _prize_floor(prize: Adjustment) -> int | str:
        under = int(prize.value or 0)
        least = equations.least_prize(under)
        if least is None:
            return "as the rules give none for that category"
        return under if prize.amount >= least else f"which would need ${least:,}"

    def pauses(self) -> Iterable[int]:
        return self.eligibility.waiting

    def pause(self, day: int) -> None:
        self.eligibility.pause(day)

    def adjust(self, adjustment: Adjustment) -> Text:
        held, kind, value = self.held, adjustment.kind, int(adjustment.value or 0)
        slot = self.slot(adjustment.player, adjustment.list)
        if kind == "floor" and not LOWEST_FLOOR <= value <= HIGHEST_FLOOR:
            raise Refused(f"a floor lies from {LOWEST_FLOOR} to {HIGHEST_FLOOR}, not at {value}")
        self.refuse_first_rating(adjustment)
        held.floor[slot] = max(held.floor[slot], LOWEST_FLOOR)
        return super().adjust(adjustment)

    def finish(self) -> None:
        del self.eligibility  # it points back here, and the cycle would keep the whole record in memory
        self.prizes.finish()
        season, games = self.season, self.season.games
        unlinked = np.flatnonzero(self.skipped == NO_LINK)
        edges = np.r_[run_starts(games.event[unlinked]), len(unlinked)]
        firsts = unlinked[edges[:-1]]

        def complaint(game: int) -> str:
            at = np.searchsorted(firsts, game)
            here = unlinked[edges[at] : edges[at + 1]]
            names = self.record.players["name"].gather(np.union1d(games.white[here], games.black[here])).to_list()
            return (
                f"{self.record.event_title(games.event[game]) or 'This event'} cannot be rated: no game links "
                f"{some(names)} to a rated player, so they need a starting rating"
            )

        season.findings.at_rows(firsts, season.locate, complaint, GIVE_START, GIVE_ROSTER, code="no-start")

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        held = self.held
        rating, established = held.rating[slots], held.games[slots] >= ESTABLISHED_GAMES
        earned = norms.title_columns(self.norms, slots % self.players, established, held.peak[slots])
        regular, rated = pl.Series(slots < self.players), pl.Series(~np.isnan(rating))
        has_range = pl.Series(established & (rating < equations.LOWER_BOUNDARY))
        return (
            rated.to_frame()
            .select(
                provisional=pl.Series(~established),
                floor=pl.when(rated).then(pl.Series(np.maximum(held.floor[slots], LOWEST_FLOOR))),
                title=self.titles(slots),
                low=pl.when(has_range).then(pl.Series(rating - RANGE)).cast(pl.Int32, strict=False),
                high=pl.when(has_range).then(pl.Series(rating + RANGE)).cast(pl.Int32, strict=False),
                **{name: pl.when(regular).then(column) for name, column in earned.items()},
            )
            .to_dict()
        )

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        notes = [
            f"Low and high are the rating ±{RANGE}, one standard deviation: "
            "at least that for an established rating below 2100. The rules give no figure for any other."
        ]
        if (table["norms"] > 0).any() or table["norm_title"].is_not_null().any():
            notes.append("Norms and norm titles follow the later US Chess rule, as the 1990s formulas are lost.")
        return notes

    def points_added(self, notes: Floats) -> tuple[float, float]:
        lifts = values_of(notes, LiftedToFloor)
        return float((lifts["floor"] - lifts["rating"]).sum()), 0.0

    def describe(self, step: RatingStep) -> Working:
        return wording.describe(self, self.prizes, step)

"""Why a recomputed rating differs from the official one.

A crosstable leaves out some of what the body knew. Each missing fact is tried at its extremes, and is named as the
cause only if the official figure lies within the range that this gives. A floor is applied after the opponents
are rated, so it explains its holder's rating and nobody else's.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.model.record import IS_PLAYED, Record, conform
from ratingbook.model.report import Rating
from ratingbook.model.wording import number, some
from ratingbook.rulebooks.rulebook import Rulebook

AGREES, FLOOR, UNEXPLAINED = "agrees", "floor", "unexplained"
_ROUNDED, _EXACT = 1.0, 0.02  # how far apart two figures may be, by whether the printed ones are whole numbers
_STARTS = (100, 400, 700, 1000, 1300, 1700, 2200, 2700)
_ABSOLUTE_FLOORS, _OTHER_FLOORS = range(100, 151), range(1200, 2401, 100)
_FEWEST_ESTABLISHED = 26
Slot = tuple[int, str]
Changes = Mapping[Slot, Mapping[str, float]]


class Figure(NamedTuple):
    player: int
    rating: Rating
    played: int

    @property
    def slot(self) -> Slot:
        return self.player, self.rating.list

    @property
    def official(self) -> float:
        return self.rating.after or 0

    @property
    def tolerance(self) -> float:
        return _ROUNDED if self.rating.rounded else _EXACT


class Unknown(NamedTuple):
    """Something that the crosstable does not say of some players, and the starts that try it out."""

    name: str
    words: str
    trials: Sequence[Changes]


class Inquiry:
    """Rates one section again and again, each time with another guess at what its crosstable leaves out."""

    def __init__(self, record: Record, rulebook: Rulebook, figures: Sequence[Figure]) -> None:
        self.record, self.rulebook, self.figures = record, rulebook, figures
        self.ours = self._rated({})

    def verdicts(self) -> list[tuple[Figure, float | None, str, str]]:
        """Return each official figure with our rating, the verdict, and the cause in words."""
        found: dict[Slot, tuple[str, str]] = {}
        for figure in self.figures:
            if self._within(figure, [self.ours]):
                found[figure.slot] = (AGREES, "")
            elif self._is_floor(figure):
                found[figure.slot] = (FLOOR, f"held at a floor of {number(figure.official)}, which is not printed")
        for unknown in self._unknowns([figure for figure in self.figures if figure.slot not in found]):
            waiting, subjects = [figure for figure in self.figures if figure.slot not in found], set(unknown.trials[0])
            outcomes = [self.ours, *map(self._rated, unknown.trials)] if waiting and subjects else []
            for figure in waiting:
                if figure.slot in subjects and self._within(figure, outcomes):
                    found[figure.slot] = (unknown.name, unknown.words)
                elif self._within(figure, outcomes, 2 if (met := self._met(figure, subjects)) else 1):
                    found[figure.slot] = (
                        f"opponent's {unknown.name}",
                        f"{met or 'an opponent of an opponent'}: {unknown.words}",
                    )
        otherwise = (UNEXPLAINED, "look for a corrected result, a later re-rating or an adjustment")
        return [(figure, self.ours.get(figure.slot), *found.get(figure.slot, otherwise)) for figure in self.figures]

    def _rated(self, changes: Changes) -> dict[Slot, float]:
        starts = self.record.starts
        rows = {(row["player"], row["list"]): row for row in starts.iter_rows(named=True)}
        for (player, on), values in changes.items():
            rows[player, on] = {**rows.get((player, on), {"player": player, "list": on}), **values}
        if changes:
            starts = conform(pl.DataFrame(list(rows.values()), infer_schema_length=None), starts.schema)
        table = Replay(replace(self.record, starts=starts), self.rulebook).table.drop_nulls("exact")
        return {(player, on): exact for player, on, exact in table.select("number", "list", "exact").iter_rows()}

    def _within(self, figure: Figure, outcomes: Sequence[Mapping[Slot, float]], tolerances: int = 1) -> bool:
        values = [outcome[figure.slot] for outcome in outcomes if figure.slot in outcome]
        room = tolerances * figure.tolerance + 1e-9
        return bool(values) and min(values) - room <= figure.official <= max(values) + room

    def _is_floor(self, figure: Figure) -> bool:
        """Return whether a floor explains the figure.

        It must be round, above ours, and no higher than the rating held.
        """
        official, before = figure.official, figure.rating.before
        if official <= self.ours.get(figure.slot, official) or official % 1:
            return False
        is_established = before is not None and figure.rating.games is None
        return int(official) in _ABSOLUTE_FLOORS or (
            int(official) in _OTHER_FLOORS and is_established and official <= (before or 0) + 0.5
        )

    def _unknowns(self, differing: Sequence[Figure]) -> Iterator[Unknown]:
        newcomers = [figure for figure in self.figures if figure.rating.before is None and figure.played]
        yield Unknown(
            "unpublished start",
            "began unrated, from a starting rating that is not printed",
            [
                {
                    each.slot: {"rating": start, "games": max((each.rating.games_after or 0) - each.played, 0)}
                    for each in newcomers
                }
                for start in _STARTS
            ],
        )
        # Standings with decimals give no count for a player who became established in the event.
        established = [figure for figure in differing if figure.rating.before and figure.rating.games is None]
        yield Unknown(
            "game count",
            "the number of earlier games is not printed, and may be under 50",
            [
                {
                    each.slot: {"games": max(_FEWEST_ESTABLISHED - each.played * (not each.rating.rounded), 1)}
                    for each in established
                }
            ],
        )
        if "rated_wins" in self.rulebook.roster_columns:
            yield Unknown(
                "earlier record", "the earlier games were all wins or all losses, it seems", [self._records(differing)]
            )

    def _records(self, differing: Sequence[Figure]) -> Changes:
        """For each provisional player, the one-sided record that comes much nearer the official figure, if any."""
        provisional, found = [figure for figure in differing if figure.rating.games and figure.slot in self.ours], {}
        for won in (0, 1) if provisional else ():
            trial = {
                each.slot: {"rated_wins": won * (each.rating.games or 0), "rated_draws": 0} for each in provisional
            }
            outcome = self._rated(trial)
            for each in provisional:
                gap, floored = outcome[each.slot] - each.official, each.official in _ABSOLUTE_FLOORS
                if 4 * abs(gap) < abs(self.ours[each.slot] - each.official) or (floored and gap < 0):
                    found[each.slot] = trial[each.slot]
        return found

    def _met(self, figure: Figure, subjects: set[Slot]) -> str:
        """Name those of the subjects whom the player met."""
        opponents = dict.fromkeys(self._opponents[figure.player])
        return some(
            [self.record.name(each) for each in opponents if (each, figure.rating.list) in subjects], 3, " and "
        )

    @cached_property
    def _opponents(self) -> defaultdict[int, list[int]]:
        found = defaultdict(list)
        played = self.record.games.filter(IS_PLAYED)
        for white, black in played.select("white", "black").iter_rows():
            found[white].append(black)
            found[black].append(white)
        return found

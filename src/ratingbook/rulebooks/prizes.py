"""Floors won with prize money, which both of US Chess's rulebooks apply in the event itself."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import (
    Adjustment,
    Column,
    Entrant,
    Ints,
    Player,
    Pool,
    Section,
    Table,
    note,
    noted,
    quoted,
    rule,
    state,
)

NOT_RATED, NO_NEW_FLOOR, FLOOR_SET, ABOVE_CEILING = range(4)
"""What a prize did on one list."""


@state
class Prize:
    player_number: int = 0
    floor: int = 0  # 0 if it earns none


class Prizes(NamedTuple):
    """The prizes in order of event. Those of event e are the rows from first[e] up to first[e + 1]."""

    first: Column[int]
    rows: Table[Prize]
    lists: int  # a prize sets a floor on this many of the rulebook's lists, counted from the first
    outcome: Column[int]  # at list * prizes + prize; filled in as the events are rated


@noted
class PrizeWon(NamedTuple):
    row: int


@rule
def award_prizes(prizes: Prizes, entrant: Entrant, player: Player, section: Section[Any, Any, Any, Any]) -> None:
    """Raise the player's floor for each prize that they won in the event."""
    for row in range(prizes.first[section.event.number], prizes.first[section.event.number + 1]):
        if prizes.rows[row].player_number == entrant.player_number:
            floor, outcome = prizes.rows[row].floor if section.list_number < prizes.lists else 0, NO_NEW_FLOOR
            if floor > max(player.floor, 0):
                outcome = ABOVE_CEILING if floor > player.ceiling else FLOOR_SET
                player.floor = float(floor)
            prizes.outcome[section.list_number * len(prizes.rows) + row] = outcome
            note(section.trace, entrant, PrizeWon(row))


class PrizeFloors:
    """Lays a record's prizes out for the rules, and says afterwards what each one did.

    `floor_for` returns the floor that a prize earns, or else the reason why it earns none.
    """

    def __init__(self, pool: Pool, floor_for: Callable[[Adjustment], int | str], lists: int) -> None:
        self._season, self._lists, self._floor_for = pool.season, pool.rulebook.lists, floor_for
        adjustments = enumerate(pool.record.adjustments)
        won = [(at, each) for at, each in adjustments if each.kind == "prize" and each.day <= pool.season.today]
        self._won = sorted(won, key=lambda each: each[1].event or 0)
        rows = [
            (prize.event, prize.player, floor if isinstance(floor := floor_for(prize), int) else 0)
            for _, prize in self._won
        ]
        event, player, floors = np.array(rows, dtype=np.int32).reshape(-1, 3).T
        first = np.searchsorted(event, np.arange(len(pool.record.events) + 1))
        table = Table(Prize, len(rows))
        table.player_number[:], table.floor[:] = player, floors
        self._outcome = np.zeros(len(self._lists) * len(rows), dtype=np.int8)
        self.columns = Prizes(first, table, lists, self._outcome)

    def finish(self) -> None:
        """Word each prize's adjustment, or refuse it.

        This comes last, as a prize may be dated before its event ends.
        """
        season = self._season
        for row, (number, prize) in enumerate(self._won):
            season.adjustment_words[number] = self.words(
                row, self._lists.index(prize.list) * len(season.record.players)
            )
            if ABOVE_CEILING in self._outcomes(row):
                season.findings.problem(
                    f"{quoted(season.record.name(prize.player))} has a ceiling below the prize floor of "
                    f"{self.columns.rows[row].floor}; lift the ceiling before the event",
                    prize.place,
                    code="prize-above-ceiling",
                )

    def words(self, row: int, slot: int) -> str:
        """Return what the prize in this row did on the slot's list."""
        list_number = slot // len(self._season.record.players)
        prize, outcome = self._won[row][1], self._outcomes(row)[list_number]
        won, floor = (
            f"Under-{prize.value:.0f} prize of ${prize.amount:,.2f}".removesuffix(".00"),
            self._floor_for(prize),
        )
        if isinstance(floor, str):
            return f"{won}: no floor, {floor}."
        if list_number >= self.columns.lists:
            return f"{won}: no floor on this list, as a prize sets one only on the Regular list."
        if outcome == NOT_RATED:
            return f"{won}: no floor on this list, as the event has not been rated on it here."
        if outcome == NO_NEW_FLOOR:
            return f"{won}: no new floor, as the player's floor was at least as high already."
        return f"{won}: it sets a floor of {floor}, which applies in the event itself."

    def _outcomes(self, row: int) -> Ints:
        return self._outcome[row :: len(self._won)]

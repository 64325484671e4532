"""The US Chess rating system since 2001. docs/rulebooks/uschess.md states it as applied."""

from collections.abc import Mapping
from datetime import date
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints, group, look_up
from ratingbook.model.dates import date_of
from ratingbook.model.record import ADJUSTMENT_KINDS, Record
from ratingbook.rulebooks import norms, settings
from ratingbook.rulebooks.declarations import RosterColumn, RuleTable
from ratingbook.rulebooks.kernel import Games
from ratingbook.rulebooks.pool import Pool, Season
from ratingbook.rulebooks.rulebook import Order, Rulebook, event_by_event
from ratingbook.rulebooks.uschess.editions import BLITZ_FROM, EDITIONS, LISTS, lists_taking
from ratingbook.rulebooks.uschess.formulas import PUBLISHED_FROM
from ratingbook.rulebooks.uschess.pool import UsChessPool


class UsChess(Rulebook):
    name = "uschess"
    title = "US Chess"
    summary = (
        "Section by section, by the rules in force on its last day, from 2001 on. "
        "A newcomer of unknown age starts at 750 by default."
    )
    lists = LISTS
    body = "uschess"
    in_force = (date_of(EDITIONS.first_day), date.max)
    adjustment_kinds = ADJUSTMENT_KINDS
    rates_events_apart = True
    starts_by_age = True
    compile_from = 70_000
    known_settings = (settings.edition(EDITIONS.first_day),)
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        **dict.fromkeys(("fide_rating", "cfc_rating", "cfc_converted"), RosterColumn()),
        **dict.fromkeys(("fide_date", "cfc_date", "last_played"), RosterColumn(is_date=True)),
        **dict.fromkeys(("rated_wins", "rated_draws", "rated_events", "master_games"), RosterColumn(0, 10_000_000)),
    }
    classes = norms.CLASSES

    def rates_by_event(self) -> bool:
        return True

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        return event_by_event(games, record)

    def pool(self, season: Season) -> Pool:
        return UsChessPool(self, season)

    def list_bits(self, control: str, start: int, end: int, online: bool) -> int:
        chosen = self.settings["edition"]
        has_blitz = (start if chosen is None else chosen) >= BLITZ_FROM
        return lists_taking(control, EDITIONS.on(end, chosen), has_blitz, online)

    def lists_by_game(self, games: Games, record: Record) -> Ints:
        start, end, online = (record.events[name].to_numpy() for name in ("start", "end", "online"))
        # Events that agree in these have the same lists, so one of each kind is asked about.
        kinds, samples = group(EDITIONS.numbers(end, None), (start >= BLITZ_FROM).view(np.int8), online.view(np.int8))
        about = [(int(start[event]), int(end[event]), bool(online[event])) for event in samples]
        table = np.array([[self.list_bits(control, *each) for each in about] for control in record.controls], np.int8)
        if len(record.controls) == 1:
            return look_up(table[0][kinds], games.event)
        lists: Ints = table[games.control, look_up(kinds.astype(np.int8), games.event)]
        return lists

    def listed(self) -> pl.Expr:
        return super().listed() & (pl.col("games") >= PUBLISHED_FROM)

    def tables(self) -> list[RuleTable]:
        lists = [
            ("5 to 10", "blitz", "online-blitz"),
            ("over 10, under 30", "quick", "online-quick"),
            ("30 to 65", "regular and quick", "online-regular"),
            ("over 65", "regular", "online-regular"),
        ]
        return [
            RuleTable("Lists", ("Minutes, plus seconds of delay or increment", "Over the board", "Online"), lists),
            *super().tables(),
            norms.titles_table("Titles, for five norms"),
            EDITIONS.table(),
        ]

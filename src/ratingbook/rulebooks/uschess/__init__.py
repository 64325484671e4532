"""The US Chess rating system since 2001. docs/rulebooks/uschess.md states it as applied."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.model.record import ADJUSTMENT_KINDS
from ratingbook.rulebooks import norms
from ratingbook.rulebooks.interface import Ints, Pool, RosterColumn, Rulebook, RuleTable, Season, date_of, settings
from ratingbook.rulebooks.uschess.editions import BLITZ_FROM, EDITIONS, LISTS, lists_online, lists_over_the_board
from ratingbook.rulebooks.uschess.formulas import PUBLISHED_FROM, UNKNOWN_AGE_START
from ratingbook.rulebooks.uschess.pool import CFC_CONVERTED, UsChessPool
from ratingbook.rulebooks.uschess.steps import STEPS


class UsChess(Rulebook):
    name = "uschess"
    title = "US Chess"
    summary = (
        "Section by section, by the rules in force on its last day, from 2001 on. "
        "A newcomer of unknown age starts at 750 by default."
    )
    steps = STEPS
    lists = LISTS
    default_start = UNKNOWN_AGE_START
    body, id_pattern = "uschess", "[0-9]{8}"
    in_force = (date_of(EDITIONS.first_day), date.max)
    adjustment_kinds = ADJUSTMENT_KINDS
    rates_events_apart = True
    starts_by_age = True
    compile_from = 70_000
    known_settings = (settings.edition(EDITIONS.first_day),)
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {
        "fide_rating": RosterColumn(label="FIDE rating"),
        "cfc_rating": RosterColumn(label="Canadian (CFC) rating"),
        "cfc_converted": CFC_CONVERTED,
        **dict.fromkeys(("fide_date", "cfc_date", "last_played"), RosterColumn(is_date=True)),
        "rated_wins": RosterColumn(0, 10_000_000, label="Rated wins so far"),
        "rated_draws": RosterColumn(0, 10_000_000, label="Rated draws so far"),
        "rated_events": RosterColumn(0, 10_000_000, label="Rated events so far"),
        "master_games": RosterColumn(0, 10_000_000, label="Games played as a master"),
    }
    classes = norms.CLASSES

    def pool(self, season: Season) -> Pool:
        return UsChessPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        chosen = self.settings["edition"]
        has_blitz = (start if chosen is None else chosen) >= BLITZ_FROM
        return (lists_online if online else lists_over_the_board)(control, EDITIONS.on(end, chosen), has_blitz)

    def list_keys(self, events: pl.DataFrame) -> Sequence[Ints]:
        start, end, online = (events[name].to_numpy() for name in ("start", "end", "online"))
        return EDITIONS.numbers(end, None), (start >= BLITZ_FROM).view(np.int8), online.view(np.int8)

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

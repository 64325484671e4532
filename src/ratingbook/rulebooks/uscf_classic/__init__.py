"""The USCF's over-the-board rules of the 1990s. docs/rulebooks/uscf-classic.md states them as applied."""

import re
from collections.abc import Sequence
from datetime import date

from ratingbook.model.record import ADJUSTMENT_KINDS
from ratingbook.rulebooks import norms
from ratingbook.rulebooks.interface import Pool, Rulebook, RuleTable, Season, Setting, read_time_control
from ratingbook.rulebooks.uscf_classic.equations import win_expectancy
from ratingbook.rulebooks.uscf_classic.pool import REGULAR_K, UscfClassicPool
from ratingbook.rulebooks.uscf_classic.steps import STEPS

REGULAR_MINUTES, QUICK_MINUTES = 30, 10


def _three_bands(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[0-9]{1,3}(?:(?:[ ,/]+[0-9]{1,3}){2})?", text):
        raise ValueError("one whole number, or three for the three bands, such as 32,24,16")
    return (tuple(map(int, re.findall(r"\d+", text))) * 3)[:3]


class UscfClassic(Rulebook):
    name = "uscf-classic"
    title = "USCF classic (1990s)"
    summary = (
        "Event by event, with provisional ratings, K bands, floors and match "
        "limits. A group that met no rated player needs a starting rating."
    )
    steps = STEPS
    lists = ("regular", "quick")
    body, id_pattern = "uschess", "[0-9]{8}"
    in_force = (date.min, date(2000, 12, 31))
    whole_numbers = True
    adjustment_kinds = ADJUSTMENT_KINDS
    rates_events_apart = True
    compile_from = 70_000
    classes = norms.CLASSES
    known_settings = (
        Setting(
            "quick_k",
            "K on the Quick list",
            "32,24,16",
            "K on the Quick list: under 2100, to 2399, and from 2400",
            _three_bands,
        ),
    )

    def pool(self, season: Season) -> Pool:
        return UscfClassicPool(self, season)

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        """Return the list for the time control, by its base minutes alone (D15)."""
        read = read_time_control(control) if control else None
        if read is None or read.minutes >= REGULAR_MINUTES:
            return ["regular"]
        return ["quick"] if read.minutes >= QUICK_MINUTES else []

    def tables(self) -> list[RuleTable]:
        bands = zip(("0–2099", "2100–2399", "2400 and up"), REGULAR_K, self.settings["quick_k"], strict=True)
        gaps = [*range(0, 301, 10), *range(325, 801, 25)]
        chart = [(str(gap), *(f"{win_expectancy(side) / 1000:.3f}" for side in (gap, -gap))) for gap in gaps]
        return [
            RuleTable(
                "K",
                ("Rating before the event", "Regular", "Half-K", "Quick"),
                [(band, str(k), str(k // 2), str(quick)) for band, k, quick in bands],
            ),
            *super().tables(),
            RuleTable("Win expectancy", ("Difference", "Higher-rated", "Lower-rated"), chart),
            norms.titles_table("Lifetime titles, by the later US Chess norm rule"),
        ]

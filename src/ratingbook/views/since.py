"""Why a rating is not what a list said: the difference in parts, each with the change that made it."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from ratingbook.model.wording import signed
from ratingbook.views.text import aligned

NEW_GAMES, OWN_CORRECTION, KNOCK_ON, ADJUSTMENT = "new games", "own correction", "knock-on", "adjustment"
SETTINGS, RECALCULATION, SEVERAL = "settings", "recalculation", "several"
PARTS = pl.Schema(
    {
        "list": pl.String(),
        "change_id": pl.Int32(),
        "kind": pl.String(),
        "before": pl.Int32(),
        "after": pl.Int32(),
        "change": pl.Int32(),  # no rating counts as 0, so that the parts always add up
        "exact_change": pl.Float64(),
        "summary": pl.String(),
        "reason": pl.String(),
    }
)
_TAKEN_TOGETHER = (
    "The points add up, but some changes were not rated apart, and a line of new games may include their knock-on. "
    "--every-change takes longer, and gives each its own line."
)


@dataclass(frozen=True)
class Drift:
    player: str
    since: date
    published: bool
    """False if no list had been published by the date, so that the start is the rating as of then."""
    ratings: pl.DataFrame
    """list, then, now."""
    table: pl.DataFrame
    """The parts, in the order of the log."""
    complete: bool = True
    """False if, to save replays, some changes share a line or are counted within the new games that they affected."""

    def __str__(self) -> str:
        paragraphs = []
        start = f"on the list of {self.since}" if self.published else f"as of {self.since} (no list by then)"
        for name, then, now in self.ratings.iter_rows():
            parts = self.table.filter(pl.col("list") == name)
            total = f" ({signed(now - then)})" if None not in (then, now) else ""
            lines = [f"{self.player}, {name} list: {_rating(then)} {start}, {_rating(now)} now{total}."]
            rows = [
                (
                    str(part["change_id"] or ""),
                    part["kind"],
                    "" if None in (part["before"], part["after"]) else signed(part["change"]),
                    _rating(part["after"]),
                    part["summary"] + (f" ({part['reason']})" if part["reason"] else ""),
                )
                for part in parts.iter_rows(named=True)
            ]
            if rows:
                totals = parts.group_by("kind", maintain_order=True).agg(pl.sum("change")).iter_rows()
                lines += ["", *aligned(("Change", "Kind", "Points", "Rating", "What it was"), rows)]
                if not parts["before"].has_nulls() and not parts["after"].has_nulls():
                    lines += ["", f"In all: {', '.join(f'{kind} {signed(points)}' for kind, points in totals)}."]
            paragraphs.append("\n".join(lines if rows else [*lines, "Nothing has moved it."]))
        return "\n\n".join([*paragraphs, *self.notes])

    @property
    def notes(self) -> list[str]:
        return [] if self.complete else [_TAKEN_TOGETHER]

    __repr__ = __str__


def _rating(rating: int | None) -> str:
    return "unrated" if rating is None else str(rating)

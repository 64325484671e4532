"""Why a rating is what it is: each step with its working, and each game that was not rated with the reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from textwrap import wrap
from typing import NamedTuple

import polars as pl

from ratingbook.model.record import whole
from ratingbook.model.wording import number, signed
from ratingbook.rulebooks.figures import in_full
from ratingbook.rulebooks.pool import Working
from ratingbook.views.templating import template
from ratingbook.views.text import aligned


class WrittenWorking(NamedTuple):
    """The working of one step, as text."""

    lines: Sequence[str]
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    private: bool = False
    """It holds a figure that a public page must leave out."""


def for_officer(working: Working) -> WrittenWorking:
    rows = [[in_full(cell) for cell in row] for row in working.rows]
    return WrittenWorking([in_full(line) for line in working.lines], working.columns, rows, working.private)


class Step(NamedTuple):
    date: date
    title: str
    before: float | None  # None if unrated
    after: float | None
    games: int  # after the step
    describe: Callable[[], WrittenWorking]  # put off, as wording is most of the cost of explaining
    event: int | None  # None for an adjustment
    rounds_down: bool = False

    @property
    def shown(self) -> tuple[int | None, int | None]:
        """The ratings before and after, as a list shows them."""
        return whole(self.before, self.rounds_down), whole(self.after, self.rounds_down)

    @property
    def working(self) -> WrittenWorking:
        return self.describe()

    @property
    def change(self) -> float:
        return (self.after or 0) - (self.before or 0)

    @property
    def heading(self) -> str:
        before, after = ("unrated" if rating is None else number(rating) for rating in (self.before, self.after))
        # From the figures as shown, so that the printed changes add up to the printed rating.
        change = (
            ""
            if self.before is None or self.after is None
            else f" ({signed(round(self.after, 2) - round(self.before, 2))})"
        )
        return f"{self.date}  {self.title}: {before} → {after}{change}"


class ListHistory(NamedTuple):
    """One player's rating on one list."""

    list: str
    opening: str
    steps: tuple[Step, ...]
    closing: str
    rating: int | None


class NotRated(NamedTuple):
    date: str
    event: str
    opponent: str
    reason: str


@dataclass(frozen=True)
class Explanation:
    player: str
    rules: str
    histories: tuple[ListHistory, ...]
    not_rated: tuple[NotRated, ...]

    @property
    def steps(self) -> list[Step]:
        return [step for history in self.histories for step in history.steps]

    @property
    def table(self) -> pl.DataFrame:
        """One row a step or unrated game, with its working as text."""
        rows = [
            (
                history.list,
                str(step.date),
                step.title,
                step.before,
                step.after,
                step.games,
                "\n".join(_working_lines(step.working)),
            )
            for history in self.histories
            for step in history.steps
        ]
        unrated = [
            (None, game.date, game.event, None, None, None, f"Not rated, against {game.opponent}: {game.reason}")
            for game in self.not_rated
        ]
        schema = {"list": str, "date": str, "step": str, "before": float, "after": float, "games": int, "working": str}
        return pl.DataFrame([*rows, *unrated], schema, orient="row")

    def __str__(self) -> str:
        lines = []
        for history in self.histories:
            lines += [f"{self.player}, {history.list} list, {self.rules}", history.opening, ""]
            for step in history.steps:
                lines += [step.heading, *(f"    {line}" for line in _working_lines(step.working)), ""]
            lines += [history.closing, ""]
        if self.not_rated:
            lines += ["Not rated", *(f"    {line}" for line in aligned(_NOT_RATED, self.not_rated))]
        return "\n".join(lines).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return template("explanation.html", autoescape=True).render(explanation=self, not_rated_columns=_NOT_RATED)


_NOT_RATED = ("Date", "Event", "Opponent", "Why")
_WIDTH = 100


def _working_lines(working: WrittenWorking) -> list[str]:
    folded = [part for line in working.lines for part in _folded(line)]
    return [*(aligned(working.columns, working.rows) if working.rows else ()), *folded]


def _folded(line: str) -> list[str]:
    """Wrap a sentence to the width of a terminal, but keep a sum on one line."""
    return [line] if " = " in line or (len(line) <= _WIDTH and line.isprintable()) else wrap(line, _WIDTH)

"""A body's rules as they changed over the years."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import astuple, replace
from datetime import date
from typing import Any, Generic, TypeVar

import numpy as np

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import day_number, written
from ratingbook.rulebooks.declarations import RuleTable
from ratingbook.rulebooks.storage import Table

E = TypeVar("E")


def day(text: str) -> int:
    return day_number(date.fromisoformat(text))


class Editions(Generic[E]):
    """A body's editions, built from the first and from each later change, with its date, words and new values.

    An edition is an instance of a `@state` class.
    """

    def __init__(self, first_day: str, first: E, changes: Mapping[str, tuple[str, Mapping[str, Any]]]) -> None:
        self.days = [day(text) for text in (first_day, *changes)]
        self.first_day = day(first_day)
        self.words = [words for words, _ in changes.values()]
        self.all = [first]
        for _, fields in changes.values():
            self.all.append(replace(self.all[-1], **fields))  # type: ignore[type-var]
        self._values = [astuple(each) for each in self.all]  # type: ignore[call-overload]

    def numbers(self, days: Ints, chosen: int | None) -> Ints:
        """The edition of each day, or of the chosen day for all. Days before the first edition get the first."""
        days = days if chosen is None else np.full(len(days), chosen)
        return np.maximum(np.searchsorted(self.days, days, side="right") - 1, 0).astype(np.int8)

    def number(self, when: int, chosen: int | None) -> int:
        return max(bisect_right(self.days, when if chosen is None else chosen) - 1, 0)

    def on(self, when: int, chosen: int | None) -> E:
        return self.all[self.number(when, chosen)]

    def rows(self) -> Table[E]:
        """Return the editions by number, for a rule to read."""
        rows = Table(type(self.all[0]), len(self.all))
        rows.array[:] = self._values
        return rows

    def table(self) -> RuleTable:
        rows = [(written(when), words) for when, words in zip(self.days[1:], self.words, strict=True)]
        return RuleTable(f"Changes since {written(self.first_day)}", ("From", "Change"), rows)

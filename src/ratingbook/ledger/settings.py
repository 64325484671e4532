"""What a book keeps besides results: its rulebook, how its files are read, and what its site shows."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.state import Draft, State
from ratingbook.rulebooks import open_rulebook, rulebook_class
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.settings import Setting


class Settings(NamedTuple):
    rules: str
    start: float | None = None
    rule_settings: Mapping[str, str] = {}
    reading: Mapping[str, Any] = {}
    """Reading options that apply unless an import gives its own."""
    name: str = ""
    """The club's."""
    public_ages: bool = False
    issue_ids: int | None = None
    """The lowest id that the office gives to players who have none."""
    school_year: str | None = None
    """The month and day on which grades move up, as in 08-15."""
    public_fields: Sequence[str] = ()
    """Those of the club's own fields that the public may see."""

    def rulebook(self) -> Rulebook:
        return open_rulebook(self.rules, self.start, self.rule_settings)

    def known_settings(self) -> tuple[Setting, ...]:
        """Return the settings that the rulebook has, or none if it is not installed."""
        with suppress(Refused):
            return rulebook_class(self.rules).known_settings
        return ()

    def table(self) -> pl.DataFrame:
        """For showing, with the rulebook's defaults."""
        defaults = {f"set.{each.name}": each.default for each in self.known_settings()}
        shown = {"rules": "", "name": "", "start": "none", "public_ages": False} | defaults | self.flat()
        words = {True: "yes", False: "no"}
        shown |= {"public_fields": ", ".join(self.public_fields)} if self.public_fields else {}
        values = [
            words[v] if isinstance(v, bool) else f"{v:g}" if isinstance(v, float) else str(v) for v in shown.values()
        ]
        return pl.DataFrame({"setting": [name.rpartition(".")[2] for name in shown], "value": values})

    def flat(self) -> dict[str, Any]:
        """One entry for each thing that is set: `rules`, `set.k`, `read.day_first`."""
        plain: dict[str, Any] = {"rules": self.rules, "start": self.start, "name": self.name}
        plain |= {"public_ages": self.public_ages, "issue_ids": self.issue_ids, "school_year": self.school_year}
        plain |= {"public_fields": list(self.public_fields) or None}
        plain |= {f"set.{name}": value for name, value in self.rule_settings.items()}
        plain |= {f"read.{name}": value for name, value in self.reading.items()}
        return {
            name: value for name, value in plain.items() if value is not None and value is not False and value != ""
        }


def read_settings(state: State) -> Settings:
    live = state.live("settings")
    flat = dict(zip(live["name"], map(json.loads, live["value"]), strict=True))

    def under(prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): value for name, value in flat.items() if name.startswith(prefix)}

    plain = {name: value for name, value in flat.items() if name in Settings._fields}
    return Settings(**plain, rule_settings=under("set."), reading=under("read."))


def write_settings(draft: Draft, settings: Settings) -> None:
    """A setting keeps its id for ever, so that undo can tell when a later change has touched it."""
    wanted = {name: json.dumps(value, ensure_ascii=False) for name, value in settings.flat().items()}
    for row in draft.state["settings"].to_dicts():
        value = wanted.pop(row["name"], None)
        if value != (None if row["gone"] else row["value"]):
            draft.put("settings", pl.DataFrame([row | {"value": value or row["value"], "gone": value is None}]))
    draft.add("settings", pl.DataFrame({"name": list(wanted), "value": list(wanted.values())}))

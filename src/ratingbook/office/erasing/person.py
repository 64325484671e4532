"""Who is to be erased: every entry that is theirs, and all that the book has ever called them."""

from functools import cached_property

import numpy as np
import polars as pl

from ratingbook.intake.remembered import file_of
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import erased, names
from ratingbook.model.dates import date_of
from ratingbook.model.mentions import About, Mentions
from ratingbook.model.problems import Refused
from ratingbook.office.erasing.accounts_file import tied_accounts

_SHORTEST_TELLING_ID = 5  # characters; a shorter one may be a year, a rating or a game's number


class Person:
    def __init__(self, snapshot: Snapshot, who: str | int) -> None:
        self.snapshot, self.state = snapshot, snapshot.state
        self.id = _find(snapshot, who)
        self.name, self.label = snapshot.people.name(self.id), erased.label(self.id)
        if self.id in snapshot.people.erased:
            raise Refused(f"{self.label} has been erased already", code="erased")
        self.entries = _entries(snapshot, self.id)
        """Their player ids: their own, their merged duplicates', and those from imports that were undone."""
        self.rows = self.state.every_row("players").filter(pl.col("id").is_in(self.entries))
        self.aliases = self.state.every_row("aliases").filter(pl.col("player").is_in(self.entries))
        self.names: list[str] = pl.concat([self.rows["name"], self.aliases["name"]]).unique().sort().to_list()
        self.accounts = tied_accounts(snapshot.file.path, self.entries)
        self.stored_ids: list[str] = pl.concat([self.aliases["ids"], self.aliases["reported_ids"]]).unique().to_list()
        self.ids = sorted(
            {each.partition(":")[2] for ids in self.stored_ids for each in (ids or "").split("|") if each}
        )

    @cached_property
    def plays(self) -> pl.Expr:
        """Of `games` or `reported`: the game is theirs."""
        own = self.aliases["id"].unique().to_list()
        return pl.col("white").is_in(own) | pl.col("black").is_in(own)

    @cached_property
    def _other_aliases(self) -> pl.DataFrame:
        return self.state.live("aliases").filter(~pl.col("player").is_in(self.entries))

    @cached_property
    def other_names(self) -> list[str]:
        """Those of other players' names that could be taken for theirs in a text."""
        mentions = Mentions([*self.names, *self.accounts], self.label)
        return [name for name in self._other_aliases["name"].unique() if mentions.may_be_in(name)]

    @cached_property
    def details(self) -> list[str]:
        """Their ids and birth dates, as a text might give them."""
        shared = erased.id_numbers(self._other_aliases["ids"].unique())
        own = [each for each in self.ids if each.lower().lstrip("0") not in shared]
        found = {text for each in own for text in (each, each.lstrip("0")) if len(text) >= _SHORTEST_TELLING_ID}
        twins = self.state.live("players").filter(~pl.col("id").is_in(self.entries))["born"]
        for day in map(date_of, set(self.rows["born"].drop_nulls()) - set(twins)):
            found |= {day.isoformat(), f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"}
            for first, second in ((day.day, day.month), (day.month, day.day)):
                for mark in "/.-":
                    found |= {f"{first:0{size}}{mark}{second:0{size}}{mark}{day.year}" for size in (1, 2)}
        return sorted(found)

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions([*self.names, *self.accounts], self.label, self.other_names, self.details)

    def checksums(self, salt: str) -> list[str]:
        keys = names.name_keys(pl.Series(self.names))
        texts = {*keys["key"], *keys["literal"], *erased.id_numbers(self.stored_ids)}
        for source, name in self.state["sources"].drop_nulls("reading").select("id", "name").iter_rows():
            if self.mentions.removed(name, About.THEM, any_case=True) != name:
                texts.add(erased.file_key(source, file_of(name)))
        return sorted(erased.checksum(salt, text) for text in texts)


def _find(snapshot: Snapshot, who: str | int) -> int:
    """Somebody whose import was undone is still in the file, and can be erased too."""
    people = snapshot.people
    if isinstance(who, str) and not people.matches(who):
        key = names.name_keys(names.tidied(pl.Series([names.one_line(who)])))["key"][0]
        undone = snapshot.state["aliases"].filter(key=key)["player"]
        undone = undone.filter(snapshot.state["players"]["gone"].gather(undone - 1))
        if len(undone):
            return int(undone[-1])
    return people.find(who)


def _entries(snapshot: Snapshot, player: int) -> list[int]:
    """An entry that was undone is theirs if it has their id, or their name and nothing that says otherwise."""
    aliases, players = snapshot.state.every_row("aliases"), snapshot.state["players"]
    entries: list[int] = np.flatnonzero(snapshot.people.kept == player).tolist()
    is_own, is_undone = aliases["player"].is_in(entries), players["gone"].gather(aliases["player"] - 1)
    own = aliases.filter(is_own)
    own_ids, is_alike = erased.id_numbers(own["ids"]), aliases["key"].is_in(own["key"].implode())
    has_namesake = (is_alike & ~is_own & ~is_undone).any()
    undone = aliases.filter(
        is_undone, ~is_own, is_alike | (pl.col("ids") != "") & pl.col("ids").is_in(own["ids"].implode())
    )
    # The office's own ids differ whenever an import is undone and made again, so only reported ones tell people apart.
    reported = erased.id_numbers(own["reported_ids"])
    for (other,), rows in undone.group_by("player"):
        ids = erased.id_numbers(rows["reported_ids"])
        if ids & (own_ids | reported) or not (has_namesake or (ids and reported)):
            entries.append(other)
    return sorted(entries)

"""Who is who. A game points at an alias, an alias at a player, and a merged player at the one who was kept."""

import re
from functools import cached_property

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import today
from ratingbook.model.erased import IS_ERASED, Remains, erased_players
from ratingbook.model.fields import Fields
from ratingbook.model.names import one_line
from ratingbook.model.problems import Refused
from ratingbook.model.record import ALIASES
from ratingbook.model.register import Register
from ratingbook.model.state import State
from ratingbook.model.wording import quoted, some

DETAILS = ("born", "adult", "joined", "title", "club", "grade")


def kept_ids(into: pl.Series, doing: str) -> Ints:
    """Return, by id, the row that each row has been merged into in the end. Index 0 stays 0."""
    target = np.r_[0, into.fill_null(0).to_numpy()].astype(np.int32)
    kept = np.where(target > 0, target, np.arange(len(target), dtype=np.int32))
    for _ in range(len(target).bit_length() if target.any() else 0):
        kept = kept[kept]
    if target[kept].any():
        raise Refused(f"that would {doing} into each other; undo the other change first")
    return kept


class People:
    def __init__(self, state: State) -> None:
        self.state = state
        self.kept = kept = kept_ids(state["players"]["merged_into"], "merge two players")
        """By player id: the id under which that person is now known."""
        self.of_alias: Ints = kept[np.r_[0, state["aliases"]["player"].to_numpy()].astype(np.int32)]
        """By alias id: the person. Nobody is 0."""
        self.fields = Fields(state, kept)

    @cached_property
    def erased(self) -> dict[int, Remains]:
        """By id: what remains of each erased player."""
        return erased_players(self.state)

    @cached_property
    def players(self) -> pl.DataFrame:
        """By id, with today's clubs and grades."""
        return self.fields.with_club_and_grade(self._players, np.arange(1, len(self.kept)), today())

    @cached_property
    def _players(self) -> pl.DataFrame:
        """Details that a kept player lacks come from those merged in."""
        players = self.state["players"]
        if self.erased:
            players = players.with_columns(title=pl.when(IS_ERASED).then(None).otherwise("title"))
        merged = players.filter(pl.col("merged_into").is_not_null())
        if merged.is_empty():
            return players
        spare = merged.with_columns(id=self.kept[merged["id"].to_numpy()]).group_by("id")
        spare_details = spare.agg(pl.col(DETAILS).drop_nulls().first(), pl.col("initials_only").any()).sort("id")
        own = self.state.rows("players", spare_details["id"])
        filled = [own[name].fill_null(spare_details[name]) for name in DETAILS]
        filled.append(own["initials_only"] | spare_details["initials_only"])
        return players.with_columns(players[each.name].clone().scatter(own["id"] - 1, each) for each in filled)

    @cached_property
    def register(self) -> Register:
        """Everyone who was ever entered and not undone. A player's number here is their id less one."""
        live = self.state.live("aliases")
        if self.state["players"]["merged_into"].count() and self.fields.for_schools:
            # Lists show a player's first id, which must be their own and not a merged duplicate's.
            live = live.sort(pl.col("player") != self.of_alias[live["id"].to_numpy()], maintain_order=True)
        aliases = live.with_columns(player=self.of_alias[live["id"].to_numpy()] - 1, id="ids").select(ALIASES.names())
        if aliases["id"].str.contains("|", literal=True).any():
            aliases = aliases.with_columns(pl.col("id").str.split("|")).explode("id")
        return Register(self._players.select("name"), aliases)

    def name(self, player: int) -> str:
        return str(self.state["players"]["name"][int(player) - 1]) if player else "BYE"

    def names(self, players: Ints) -> pl.Series:
        return self.state["players"]["name"].gather(pl.Series(players - 1).replace(-1, None)).fill_null("BYE")

    def matches(self, text: str | int) -> list[int]:
        """The ids of those whom a name, a federation's or club's id, or `#` and the book's own id could mean."""
        if isinstance(text, str) and not re.fullmatch(r"#[0-9]{1,9}", text.strip()):
            return [number + 1 for number in self.register.matches(one_line(text))]
        player = int(str(text).strip().removeprefix("#"))
        if not 0 < player < len(self.kept) or self.state["players"]["gone"][player - 1]:
            raise Refused(f"the book has no player #{player}")
        return [int(self.kept[player])]

    def find(self, text: str | int) -> int:
        found = self.matches(text)
        if len(found) > 1:
            choices = some([f"#{player} {self.register.describe(player - 1)}" for player in found], 8, " or ")
            raise Refused(f"{quoted(str(text))} could be {choices}; give the id, or the number, as '#{found[0]}'")
        if found:
            return found[0]
        present = self.players.filter(~pl.col("gone"), pl.col("merged_into").is_null())
        return Register(present, self.register.aliases.clear()).find(one_line(text))  # refuses, with suggestions

    def aliases_of(self, player: int) -> pl.DataFrame:
        return self.state["aliases"].filter(pl.Series(self.of_alias[1:] == player), ~pl.col("gone"))

"""What a book keeps of an erased player. docs/erasing.md gives the reasons.

An erased player's name is their label, and their `title` holds their Remains as JSON. Both are in every past row too,
so they hold in any earlier state of the book and survive any undo.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import polars as pl

from ratingbook.model import names
from ratingbook.model.problems import Refused
from ratingbook.model.state import Draft, State

LABEL = "Erased player "
NO_REASON = "erased"
IS_ERASED = (pl.col("name") == LABEL + pl.col("id").cast(pl.String)) & pl.col("title").str.starts_with('{"salt"')
"""Of the table of players. It is null for a player with no title."""


class Remains(NamedTuple):
    salt: str
    checksums: list[str]
    """Of the player's names and ids, and of files named after them, by which an old file is known again."""
    count_age_from: int | None = None
    """A day that gives the same ratings as the birth date did, if the rules used that."""

    def stored(self) -> str:
        return json.dumps(self._asdict())

    def had(self, text: str) -> bool:
        """Whether this is the key of one of the player's names, the number of one of their ids, or a `file_key`."""
        return checksum(self.salt, text) in self.checksums


def label(player: int) -> str:
    return f"{LABEL}{player}"


def without_erased(table: pl.DataFrame) -> pl.DataFrame:
    """Drop the rows whose `player` is an erased player's label."""
    return table.filter(~pl.col("player").str.contains(f"^{LABEL}[0-9]+$"))


def checksum(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt} {text}".encode()).hexdigest()[:8]


def file_key(source: int, name: str) -> str:
    """Return the text whose checksum ties a renamed source to the name that it had."""
    return f"{source}/{name}"


def erased_players(state: State) -> dict[int, Remains]:
    """Return the remains by player id, with those of merged duplicates."""
    players = state["players"]
    if not players["title"].count():
        return {}
    rows = players.filter(IS_ERASED).select("id", "title")
    return {player: Remains(**json.loads(stored)) for player, stored in rows.iter_rows()}


def id_numbers(ids: Iterable[str]) -> set[str]:
    """Return stored ids without their schemes and leading zeros. A text may hold several, parted by |."""
    keys = names.id_keys(pl.Series(list(ids), dtype=pl.String).drop_nulls())
    return {each.partition(":")[2] for key in keys for each in key.split("|") if each}


def refuse_new_details(draft: Draft, erased: Collection[int]) -> None:
    """Refuse a change that would give an erased player a name or a detail, or make them one with somebody else."""
    if not erased:
        return
    ids, players = list(erased), draft.written("players")
    is_theirs, into = pl.col("id").is_in(ids), pl.col("merged_into")
    now = players.filter(is_theirs).drop("change", "gone", "merged_into")
    aliases, fields = (draft.written(name).filter(pl.col("player").is_in(ids)) for name in ("aliases", "fields"))
    if len(players.filter(is_theirs != into.is_in(ids))):
        raise Refused("an erased player cannot be merged with another; if they are one person, erase both")
    if (
        not now.equals(draft.base.rows("players", now["id"]).select(now.columns))
        or len(aliases.filter(~pl.col("name").str.starts_with(LABEL) | (pl.col("ids") != "")))
        or not fields["gone"].all()
    ):
        raise Refused("an erased player cannot be given a name or details; enrol the person as a new player")


def with_days_for_ages(players: pl.DataFrame, erased: Mapping[int, Remains]) -> pl.DataFrame:
    """Return the players by id as the rules see them, with the days from which erased players' ages are counted."""
    days = {player - 1: each.count_age_from for player, each in erased.items() if each.count_age_from is not None}
    return players.with_columns(players["born"].clone().scatter(list(days), list(days.values()))) if days else players

"""Published lists, kept row for row as they were issued."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from ratingbook.ledger import rows
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.schema import LISTINGS
from ratingbook.model.record import conform
from ratingbook.model.state import Draft, State

_KINDS: dict[str, pl.DataType] = {
    "whole": pl.Int32(), "figure": pl.Float64(), "flag": pl.Boolean(), "date": pl.Date(), "text": pl.String(),
}  # fmt: skip
_BRIEF = pl.Schema({name: LISTINGS[name] for name in ("player", "list", "rating", "status")})


class Publication(NamedTuple):
    id: int
    day: int
    change: int  # the one that issued it
    about: dict[str, Any]  # title, footnotes, notes, the private cells, and the kind of each column


class ListOnDemand:
    """A model.record.PublishedList whose rows are read only if a match asks for them."""

    def __init__(self, day: int, read: Callable[[], pl.DataFrame]) -> None:
        self.day, self._read = day, read

    @cached_property
    def ratings(self) -> pl.DataFrame:
        return self._read()


def publications(state: State) -> list[Publication]:
    """By date."""
    found = []
    for number, day, about in state.live("publications").select("id", "day", "about").iter_rows():
        facts = json.loads(about)
        found.append(Publication(number, day, facts["change"], facts))
    return sorted(found, key=lambda each: each.day)


def issue(draft: Draft, day: int, table: pl.DataFrame, about: dict[str, Any]) -> None:
    """`table` has the Ratings columns and `player_id`."""
    shown = table.drop("player_id")
    kinds = {name: _kind(kind) for name, kind in shown.schema.items()}
    shown = shown.cast({name: _KINDS[kind] for name, kind in kinds.items()})
    facts = json.dumps(
        {**about, "change": draft.state.version, "rows": len(table), "columns": kinds}, ensure_ascii=False
    )
    (number,) = draft.add("publications", pl.DataFrame({"day": [day], "about": [facts]}))
    listing = table.with_row_index("place", 1).with_columns(
        publication=int(number), player="player_id", issued=shown.to_struct().struct.json_encode()
    )
    draft.listings.append(conform(listing, LISTINGS))


def _kind(kind: pl.DataType) -> str:
    if kind.is_numeric():
        return "whole" if kind.is_integer() else "figure"
    return next((name for name, known in _KINDS.items() if known == kind), "text")


def as_issued(file: BookFile, publication: Publication) -> pl.DataFrame:
    listing = _select(file, publication, pl.Schema({"player": pl.Int32(), "issued": pl.String()}))
    columns = pl.Struct({name: _KINDS[kind] for name, kind in publication.about["columns"].items()})
    return listing["issued"].str.json_decode(columns).struct.unnest().with_columns(player_id=listing["player"])


def in_brief(file: BookFile, publication: Publication, players: Sequence[int] = ()) -> pl.DataFrame:
    """Player id, list, rating and status: of these players, or of all."""
    return _select(file, publication, _BRIEF, f"player IN ({', '.join(map(str, players))})" if players else "1")


def _select(file: BookFile, publication: Publication, columns: pl.Schema, where: str = "1") -> pl.DataFrame:
    with file.reading() as db:
        return rows.select(db, "listings", columns, f"publication = ? AND {where} ORDER BY place", publication.id)

"""The known players, and finding one by name or id."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from ratingbook.model import names
from ratingbook.model.problems import Refused
from ratingbook.model.record import ALIASES, PLAYERS
from ratingbook.model.wording import quoted, some


class Register(NamedTuple):
    """The known players, and the names and ids under which they are known."""

    players: pl.DataFrame
    aliases: pl.DataFrame

    @classmethod
    def empty(cls) -> "Register":
        return cls(pl.DataFrame(schema=PLAYERS), pl.DataFrame(schema=ALIASES))

    def matches(self, text: str) -> list[int]:
        """Return the players that a name or an id could mean."""
        name = names.tidied(pl.Series([text]))
        literal, key = names.name_keys(name).row(0)
        for test in (
            lambda: self.aliases["key"] == names.EXACT + name[0],
            lambda: self.aliases["key"] == key,
            lambda: names.id_keys(self.aliases["id"]).is_in(_as_ids([text], self.aliases["id"])["id"].implode()),
            lambda: (self.aliases["key"] == literal) | (self.aliases["literal"] == literal),
        ):
            if found := self.aliases["player"].filter(test()).unique().sort().to_list():
                return found
        return []

    def find_many(self, texts: pl.Series) -> dict[str, int]:
        """Return what `find` gives, in one pass, for those of the tidied texts that plainly mean one player."""
        texts = texts.unique()
        by_name = names.name_keys(texts).with_columns(text=texts).join(self.aliases, on="key").select("text", "player")
        ids = _as_ids(texts.filter(~texts.is_in(by_name["text"].implode())), self.aliases["id"])
        by_id = ids.join(self.aliases.with_columns(names.id_keys(self.aliases["id"])), on="id").select("text", "player")
        return dict(pl.concat([by_name, by_id]).unique().unique("text", keep="none").iter_rows())

    def find(self, text: str) -> int:
        found = self.matches(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise Refused(
                f"{quoted(text)} could be {some([self.describe(p) for p in found], 8, ' or ')}; give the id",
                code="several-players",
            )
        from rapidfuzz import process, utils

        near = process.extract(
            text[:200], self.players["name"].to_list(), processor=utils.default_process, score_cutoff=75, limit=3
        )
        hint = f"; did you mean {' or '.join(name for name, _, _ in near)}?" if near else ""
        raise Refused(f"no player is called {quoted(text)}{hint}", code="no-player")

    def ids(self, player: int) -> list[str]:
        """Return the player's ids, each as it was first typed."""
        ids = self.aliases.filter(pl.col("player") == player, pl.col("id") != "")["id"]
        return ids.filter(names.id_keys(ids).is_first_distinct()).sort().to_list()

    def describe(self, player: int) -> str:
        ids = ", ".join(map(names.written_id, self.ids(player)))
        return f"{self.players['name'][player]}{f' (id {ids})' if ids else ''}"


def _as_ids(texts: Iterable[str], known: pl.Series) -> pl.DataFrame:
    """Return each `text` with the key of each `id` that it could be, in any scheme of the known ids."""
    schemes = known.filter(known != "").str.extract("^([a-z]+):").drop_nulls().unique().to_list()
    rows = [(text, each) for text in texts for scheme in schemes if (each := names.read_id(text, scheme))]
    ids = pl.DataFrame(rows, {"text": pl.String, "id": pl.String}, orient="row")
    return ids.with_columns(names.id_keys(ids["id"]))

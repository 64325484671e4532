"""Initials in place of protected players' names, where those stand in the name of an event or a team."""

from collections.abc import Mapping

import polars as pl

from ratingbook.model.name_order import WORD
from ratingbook.model.names import first_name_first, folded_words
from ratingbook.model.record import Record

_SIDES = ("white", "black")
_TELLING_BYTES = 5  # a shorter name stands inside other words by chance


def events_without(record: Record, spellings: pl.DataFrame) -> pl.DataFrame:
    """Return the record's events with initials in place of the names in `spellings`, which has `name` and `player`."""
    hidden = spellings["player"].drop_nulls().implode()
    sides = [record.games.select("event", player=side).filter(pl.col("player").is_in(hidden)) for side in _SIDES]
    entrants = dict(pl.concat(sides).group_by("event").agg(pl.col("player").unique()).rows())
    names = ProtectedNames(spellings)
    return record.events.with_columns(names.left_out(record.events[name], entrants) for name in ("name", "section"))


def _folded(text: pl.Expr) -> pl.Expr:
    return folded_words(text.str.replace_all(r"['’][sS]\b", "")).str.replace_many(["ß", "ς"], ["ss", "σ"])


class ProtectedNames:
    """A title names a player by their first name and another; or by any one name, if they play in the event."""

    def __init__(self, spellings: pl.DataFrame) -> None:
        self._own: dict[int | None, set[str]] = {}
        self._after: dict[str, set[str]] = {}  # by first name
        self._run_together: set[str] = set()
        split = first_name_first(pl.col("name")).str.extract_all(WORD).list.eval(_folded(pl.element()))
        for player, written in spellings.select("player", split).rows():
            words = [word for word in written if len(word.encode()) > 1]
            if not words:
                continue
            first, *others = words if len(words) > 1 else written
            self._own.setdefault(player, set()).update(words)
            last = others[-1] if others else first
            self._after.setdefault(first, set()).update([last, *(word for word in others if len(word) > 2)])
            for whole in ("".join(words), first + last, last + first) if others else words:
                if len(whole.encode()) > _TELLING_BYTES:
                    self._run_together.add(whole)
        self._sizes = {len(whole) for whole in self._run_together}
        self._clues = list(set().union(*self._own.values()))
        """A title with none of these in it names nobody."""

    def left_out(self, titles: pl.Series, entrants: Mapping[int, list[int]]) -> pl.Series:
        """Return the titles with initials for the names in them. `entrants` are the protected players, by row."""
        if not self._clues:  # names of digits or single letters
            return titles
        # A federation has too many events to look at each in Python.
        suspects = pl.select(_folded(pl.lit(titles)).str.contains_any(self._clues).arg_true()).to_series()
        pieces = titles.gather(suspects).str.extract_all(rf"{WORD}|\P{{L}}+")
        words = pieces.list.eval(_folded(pl.element()))
        masked = [
            self._masked(title, folded, entrants.get(row, []))
            for row, title, folded in zip(suspects, pieces.to_list(), words.to_list(), strict=True)
        ]
        return titles.clone().scatter(suspects, pl.Series(masked, dtype=pl.String))

    def _masked(self, pieces: list[str], words: list[str], entrants: list[int]) -> str:
        """Return a title with initials for the names in it.

        `pieces` are its words and what stands between them. `words` are the same without case or accents.
        """
        said, secret = set(words), set[str]().union(*(self._own.get(player, ()) for player in entrants))
        for word in said:
            if others := said & self._after.get(word, set()):
                secret |= {word, *others}
        long = [part for part in secret if len(part.encode()) >= _TELLING_BYTES]

        def tells(word: str) -> bool:
            inside = (word[at : at + size] for size in self._sizes for at in range(len(word) - size + 1))
            return word in secret or any(part in word for part in long) or not self._run_together.isdisjoint(inside)

        return "".join(
            f"{piece[0].upper()}." if piece[0].isalpha() and tells(word) else piece
            for piece, word in zip(pieces, words, strict=True)
        )

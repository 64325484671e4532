"""Initials in place of protected players' names, where those stand in the name of an event."""

import polars as pl

from ratingbook.model.name_order import WORD
from ratingbook.model.names import first_name_first, folded_words
from ratingbook.model.record import Record

_SIDES = ("white", "black")
_TELLING_BYTES = 5  # a shorter name stands inside other words by chance


def events_without(record: Record, spellings: pl.DataFrame) -> pl.DataFrame:
    """Return the record's events with initials in place of the names in `spellings`, which has `name` and `player`."""
    names, events = _ProtectedNames(spellings), record.events
    if not names.clues:  # names of digits or single letters
        return events
    hidden = spellings["player"].drop_nulls().implode()
    sides = [record.games.select("event", player=side).filter(pl.col("player").is_in(hidden)) for side in _SIDES]
    entrants = dict(pl.concat(sides).group_by("event").agg(pl.col("player").unique()).rows())
    for column in ("name", "section"):
        # A federation has too many events to look at each in Python.
        suspects = events.select(_folded(pl.col(column)).str.contains_any(names.clues).arg_true()).to_series()
        pieces = pl.col(column).gather(suspects).str.extract_all(rf"{WORD}|\P{{L}}+")
        titles = events.select(pieces=pieces, words=pieces.list.eval(_folded(pl.element())))
        masked = [
            names.masked(title, words, entrants.get(event, []))
            for event, (title, words) in zip(suspects, titles.rows(), strict=True)
        ]
        events = events.with_columns(events[column].clone().scatter(suspects, pl.Series(masked, dtype=pl.String)))
    return events


def _folded(text: pl.Expr) -> pl.Expr:
    return folded_words(text.str.replace_all(r"['’][sS]\b", "")).str.replace_many(["ß", "ς"], ["ss", "σ"])


class _ProtectedNames:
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
        self.clues = list(set().union(*self._own.values()))
        """A title with none of these in it names nobody."""

    def masked(self, pieces: list[str], words: list[str], entrants: list[int]) -> str:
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

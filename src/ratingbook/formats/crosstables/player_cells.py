"""The cell that names a player, in which programs also put a number, a title and a rating."""

import re
from collections.abc import Collection
from typing import NamedTuple

# Papi writes titles in small letters, before a surname in capitals.
_TITLE = re.compile(r"^(?:(?:[WA]?[GIFC]M|[NLS]M) (?=.*[a-z])(?=\S+ \S|\S+,)|[gmf]f? (?=[A-Z]{2}))| \(W?[GIFC]M\)$")
_NUMBERED = re.compile(r"([0-9]{1,5})\.? ((?:[^\W\d]|[('’]).*?)(?: \(([0-9]{1,4})\))?").fullmatch


class Player(NamedTuple):
    number: int  # 0 for none
    name: str
    rating: str = ""


def are_numbered(texts: Collection[str]) -> bool:
    """Whether a column's cells all begin with the player's number. In one cell alone, it may be part of the name."""
    return len(texts) > 1 and all(map(_NUMBERED, texts))


def read(text: str, numbered: bool) -> Player:
    if numbered and (found := _NUMBERED(text)):
        return Player(int(found[1]), _TITLE.sub("", found[2]), found[3] or "")
    return Player(0, _TITLE.sub("", text))

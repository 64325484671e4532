"""What a game's moves tell: whether both sides moved, and which of two games between the same players it is."""

import re
import zlib

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints

_COMMENT = r"\{[^}]*\}|;[^\n]*"
_INNERMOST_VARIATION = r"\([^()]*\)"
_NAG_RESULT_OR_NUMBER = r"\$[0-9]+|e\.p\.|½-½|…|(?-u:\b)[0-9][0-9/-]*"
_MOVE = r"(?:\p{L}[1-8]|O-O)[^\s.,]*"
_MARKS = b" \t\r\n.+#!?*"


def plies(movetexts: pl.Series) -> pl.Series:
    """Return how many moves each main line has, counting both sides', up to 2."""
    lines = _main_lines(movetexts)
    return lines.str.contains(_MOVE).cast(pl.Int32) + lines.str.contains(rf"{_MOVE}[\s.,](?s:.*){_MOVE}")


def checksums(movetexts: pl.Series) -> Ints:
    """Return 31 bits of the CRC-32 of each main line, or 0 for a game with no moves.

    Books store these checksums, so what goes into them must never change.
    """
    lines = _main_lines(movetexts).str.replace_all(_NAG_RESULT_OR_NUMBER, "").cast(pl.Binary)
    return np.array([zlib.crc32(moves.translate(None, _MARKS)) & 0x7FFFFFFF for moves in lines], dtype=np.int32)


def _main_lines(movetexts: pl.Series) -> pl.Series:
    text = movetexts.str.replace_all(_COMMENT, " ").str.replace_all(_INNERMOST_VARIATION, " ")
    if len(nested := text.str.contains(_INNERMOST_VARIATION).arg_true()):
        text = text.scatter(nested, [_without_variations(each) for each in text.gather(nested)])
    return text.str.replace_many(["0-0-0", "0-0"], ["O-O-O", "O-O"], leftmost=True)


def _without_variations(movetext: str) -> str:
    """One pass does for any depth of nesting."""
    kept: list[str] = []
    openings: list[int] = []
    for part in re.split(r"([()])", movetext):
        if part == "(":
            openings.append(len(kept))
        if part == ")" and openings:
            kept[openings.pop() :] = [" "]
        else:
            kept.append(part)
    return "".join(kept)

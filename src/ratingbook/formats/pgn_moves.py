"""What a game's moves tell: whether both sides moved, and which of two games between the same players it is."""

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
    text = movetexts.str.replace_all(_COMMENT, " ")
    while text.str.contains(_INNERMOST_VARIATION).any():
        text = text.str.replace_all(_INNERMOST_VARIATION, " ")
    return text.str.replace_many(["0-0-0", "0-0"], ["O-O-O", "O-O"], leftmost=True)

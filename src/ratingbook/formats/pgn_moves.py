"""A checksum of each PGN game's moves, which tells two games between the same players apart."""

import zlib

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints

_COMMENT = r"\{[^}]*\}|;[^\n]*"
_INNERMOST_VARIATION = r"\([^()]*\)"
_NAG_RESULT_OR_NUMBER = r"\$[0-9]+|e\.p\.|½-½|…|(?-u:\b)[0-9][0-9/-]*"
_MARKS = b" \t\r\n.+#!?*"


def checksums(lines: pl.DataFrame, games: int) -> Ints:
    """Return 31 bits of the CRC-32 of each game's main line, or 0 for a game with no moves.

    `lines` has each `line` of movetext and the number of its `game`. Books store these checksums, so what goes into
    them must never change.
    """
    by_game = lines.group_by("game").agg(pl.col("line").str.join("\n"))
    text = by_game["line"].str.replace_all(_COMMENT, " ")
    while text.str.contains(_INNERMOST_VARIATION).any():
        text = text.str.replace_all(_INNERMOST_VARIATION, " ")
    text = text.str.replace_many(["0-0-0", "0-0"], ["O-O-O", "O-O"], leftmost=True)
    text = text.str.replace_all(_NAG_RESULT_OR_NUMBER, "")
    found = np.zeros(games, dtype=np.int32)
    found[by_game["game"].to_numpy()] = [
        zlib.crc32(moves.translate(None, _MARKS)) & 0x7FFFFFFF for moves in text.cast(pl.Binary)
    ]
    return found

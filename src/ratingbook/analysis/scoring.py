"""How good predictions of the expected score were. Lower is better."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats

Z_95 = 1.96
SUREST = 0.999
"""A rulebook's table may promise a certain win, which one upset would punish without limit."""


class Mean(NamedTuple):
    """A mean with its 95% interval. One game gives no interval."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, values: Floats) -> "Mean":
        mean = float(values.mean())
        if len(values) < 2:
            return cls(mean, None, None)
        margin = Z_95 * float(values.std(ddof=1) / np.sqrt(len(values)))
        return cls(mean, mean - margin, mean + margin)


def log_losses(expected: Floats, score: Floats) -> Floats:
    expected = np.clip(expected, 1 - SUREST, SUREST)
    return -(score * np.log(expected) + (1 - score) * np.log1p(-expected))


def calibration(expected: Floats, score: Floats) -> pl.DataFrame:
    """White's mean expected and actual score, in each tenth of the scale."""
    games = pl.DataFrame({"tenth": np.minimum(expected * 10, 9).astype(np.int8), "expected": expected, "scored": score})
    return (
        games.group_by("tenth").agg(pl.len().alias("games"), pl.mean("expected", "scored")).sort("tenth").drop("tenth")
    )

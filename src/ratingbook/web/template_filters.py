"""The functions that templates use to put values into words."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from html import escape

import polars as pl

from ratingbook.model import wording
from ratingbook.views.text import heading

_FIGURES = re.compile(r"[-+−±\d.,½%*†\n]*")
_KEPT = 4096  # a page has the same few dates and changes many times
_MONTHS = ("", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@lru_cache(_KEPT)
def signed(change: float) -> str:
    return f"+{change:g}" if change > 0 else f"−{-change:g}" if change else "0"


@lru_cache(_KEPT)
def points(score: float) -> str:
    """Return a score as chess players write it, such as 3½, or in decimals if it has other fractions."""
    return wording.number(score) if score % 0.5 else wording.points(2 * score)


@lru_cache(_KEPT)
def day(when: date | None) -> str:
    return f"{when.day} {_MONTHS[when.month]} {when.year}" if when else ""


def sentence(problem: object) -> str:
    """Return a message with a full stop, and with a capital unless it begins with a file's name."""
    text = str(problem)
    text = text[:1].upper() + text[1:] if re.match(r"[a-z]+ ", text) else text
    return text if text.endswith((".", "?")) else text + "."


def escaped(texts: Iterable[str]) -> list[str]:
    """Escape all the texts in one pass, for speed. A stray separator in a text could only cut it in two."""
    return escape("\0".join(texts), quote=False).split("\0")


def figure_columns(rows: Sequence[Sequence[str]], columns: Sequence[str]) -> list[bool]:
    """Return whether each column holds nothing but figures."""
    return [bool(_FIGURES.fullmatch("\n".join(cells[1:]))) for cells in zip(columns, *rows, strict=True)]


def cells(table: pl.DataFrame) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return a frame's headings and rows as text, without its empty columns."""
    text = table.with_columns(pl.col(pl.Float64).round(1)).select(pl.all().cast(pl.String).fill_null(""))
    text = text.select(column for column in text if (column != "").any())
    return list(map(heading, text.columns)), text.rows()

"""Tables as aligned plain text."""

import re
import unicodedata
from collections.abc import Sequence

import polars as pl

_FIGURE = re.compile(r"[-+−]?[\d.,½%]*[*†]?")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def aligned(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the lines of a header and rows, with figures to the right and words to the left."""
    padded = []
    for cells in zip(columns, *rows, strict=True):
        widths = list(map(_width, cells))
        widest, figures = max(widths), all(map(_FIGURE.fullmatch, set(cells[1:])))
        padded.append(
            [
                " " * (widest - width) + cell if figures else cell + " " * (widest - width)
                for cell, width in zip(cells, widths, strict=True)
            ]
        )
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def headed(frame: pl.DataFrame) -> pl.DataFrame:
    """Return the frame without its empty columns, and with headers for people to read. Initials stay as they are."""
    frame = frame.select(column for column in frame if frame.is_empty() or column.count())
    return frame.rename(heading)


def heading(name: str) -> str:
    return name if name.isupper() else name.replace("_", " ").capitalize()


def frame_text(frame: pl.DataFrame) -> str:
    """Return the frame as aligned text, without its empty columns."""
    frame = headed(frame)
    cells = frame.with_columns(pl.col(pl.Float64).round(2)).select(pl.all().cast(pl.String).fill_null(""))
    cells = cells.select(column for column in cells if frame.is_empty() or (column != "").any())
    if len(cells) <= 2000:
        return "\n".join(aligned(cells.columns, cells.rows()))
    # A long list is padded by Polars, which counts characters and not their width on the screen.
    cells = pl.concat([pl.DataFrame({name: [name] for name in cells.columns}), cells])
    numeric = {name for name, kind in frame.schema.items() if kind.is_numeric()}
    padded = [(c.str.pad_start if c.name in numeric else c.str.pad_end)(c.str.len_chars().max()) for c in cells]  # type: ignore[arg-type]
    return str(pl.select(pl.concat_str(padded, separator="  ").str.strip_chars_end(" ").str.join("\n")).item())

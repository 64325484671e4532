"""A look inside a workbook's zip, for what would take too much memory to read."""

import re
import zipfile
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from ratingbook.formats import worksheet
from ratingbook.formats.input_file import InputFile, most_unpacked

LARGEST_WORKBOOK = 512 * 2**20
MOST_PARTS = 10_000
# Patterns over a sheet's XML. A cell or row that closes itself is only formatted, and has no value.
_REFERENCE = r"""\sr\s*=\s*["']"""
_WITH_A_VALUE = r"""["'](?:[^>]*[^/>])?>"""
_PAST_COLUMN_Z = rf"{_REFERENCE}[A-Za-z]{{2}}"
_CELL = r"<(?:[a-z0-9]+:)?c"
_UNPLACED_CELL = rf"{_CELL}(?: +[^r >][^ >]*)* *>"


def parts(file: InputFile) -> dict[str, bytes]:
    """Return the files in the zip, by name."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        if len(archive.infolist()) > MOST_PARTS:
            file.refuse(f"the zip holds more than {MOST_PARTS:,} files, so it is no workbook; unpack it")
        _check_size(file, sum(part.file_size for part in archive.infolist()))
        return {name: archive.read(name) for name in archive.namelist()}


def check_sheets(file: InputFile, sheets: Sequence[bytes], shared_strings: bytes) -> None:
    """Refuse xlsx sheets with a stray cell, or with a long text in many cells: the library copies it into each."""
    pieces = list(map(_pieces, sheets))
    if sum(map(_most_cells_spanned, pieces)) > worksheet.most_cells(file):
        worksheet.check_span(file, sum(map(_cells_spanned, pieces)))
    sizes = pl.Series(list(map(len, re.split(rb"<(?:\w+:)?si\b", shared_strings)[1:])), dtype=pl.Int64)
    unpacked, cells = sum(map(len, sheets)), sum(sheet.count(b"v>") // 2 for sheet in sheets)
    if sizes.len() and unpacked + cells * max(sizes) > min(LARGEST_WORKBOOK, most_unpacked(file.size)):
        for sheet in pieces:
            used = sheet.str.extract_all(r"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>\d+""").explode().str.extract(r"(\d+)$")
            unpacked += int(sizes.gather(used.cast(pl.UInt32).clip(0, len(sizes) - 1)).sum())
            _check_size(file, unpacked)


def _check_size(file: InputFile, unpacked: int) -> None:
    if unpacked > LARGEST_WORKBOOK:
        file.refuse(f"the workbook unpacks to more than {LARGEST_WORKBOOK >> 20} MiB; save it as CSV")
    file.check_packing(unpacked, file.size)


def _pieces(xml: bytes) -> pl.Series:
    """Yield a part's text, cut after rows, as Polars searches many short texts faster than one long one."""
    cuts = [0]
    while cuts[-1] < len(xml):
        end = xml.find(b"</row>", cuts[-1] + 2**16)
        cuts.append(len(xml) if end < 0 else end)
    return pl.Series([xml[start:stop].decode("latin-1") for start, stop in pairwise(cuts)])


def _most_cells_spanned(sheet: pl.Series) -> int:
    """Return a bound on `_cells_spanned` that is quick to find, for a sheet of the usual kind."""
    if sheet.str.contains(f"{_PAST_COLUMN_Z}|{_UNPLACED_CELL}").any():
        return worksheet.MOST_CELLS + 1
    digits = next((n for n in range(3, 8) if not sheet.str.contains(f"{_REFERENCE}[A-Za-z][0-9]{{{n + 1}}}").any()), 12)
    if digits < 6:
        return int(26 * 10**digits)
    return 26 * _highest(sheet.str.extract_all(f"{_REFERENCE}[A-Za-z][0-9]{{6,}}").explode())


def _cells_spanned(sheet: pl.Series) -> int:
    """Count the cells up to the furthest one with a value. The library holds them all, so a stray one is costly."""
    found = sheet.str.extract_all(rf"{_REFERENCE}[A-Za-z]+[0-9]+{_WITH_A_VALUE}").explode()
    columns = found.str.extract(r"([A-Za-z]+)[0-9]").drop_nulls().unique().str.to_uppercase()
    width, height = max(map(column_number, columns), default=0), _highest(found)
    if sheet.str.contains(_UNPLACED_CELL).any():  # it follows the cell before, in a row that may follow the row before
        width += max(sheet.str.split("row").explode().str.count_matches(rf"{_CELL}[ >/]"))
        numbered = _highest(sheet.str.extract_all(rf"{_REFERENCE}[0-9]+").explode())
        height = max(height, numbered, int(sheet.str.count_matches(r"<(?:[a-z0-9]+:)?row").sum()))
    return width * height


def _highest(references: pl.Series) -> int:
    return int(references.str.extract(r"([0-9]{1,12})").cast(pl.Int64).to_frame().max().item() or 0)


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1][:6]))

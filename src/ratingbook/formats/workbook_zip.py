"""A look inside a workbook's zip, for what the spreadsheet library would choke on or lose."""

import io
import re
import zipfile
from itertools import pairwise

import polars as pl

from ratingbook.formats.input_file import InputFile

LARGEST_WORKBOOK = 512 * 2**20
MOST_CELLS = 30_000_000
MOST_PARTS = 10_000
_LONG_TEXT = 1000
_ERROR_CELL = b' t="e"'
# Patterns over a sheet's XML. A cell or row that closes itself is only formatted, and has no value.
_REFERENCE = r"""\sr\s*=\s*["']"""
_WITH_A_VALUE = r"""["'](?:[^>]*[^/>])?>"""
_FAR_OUT = rf"{_REFERENCE}(?:[A-Za-z]{{2}}|[A-Za-z]?[0-9]{{7}})"  # past column Z or row 999,999
_CELL = r"<(?:[a-z0-9]+:)?c"
_UNPLACED_CELL = rf"{_CELL}(?: +[^r >][^ >]*)* *>"


def checked(file: InputFile) -> bytes:
    """The workbook, with errors such as #REF! as text: the library would give them as empty cells."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        if len(archive.infolist()) > MOST_PARTS:
            file.refuse(f"the zip holds more than {MOST_PARTS:,} files, so it is no workbook; unpack it")
        unpacked = sum(part.file_size for part in archive.infolist())
        _check_size(file, unpacked)
        file.check_packing(unpacked, file.size)
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheets = {name: content for name, content in parts.items() if b"sheetData" in content}
    shared = _long_texts(next((parts[name] for name in parts if name.lower().endswith("sharedstrings.xml")), b""))
    for sheet in map(_pieces, sheets.values()):
        if sheet.str.contains(f"{_FAR_OUT}|{_UNPLACED_CELL}").any() and _cells_spanned(sheet) > MOST_CELLS:
            file.refuse(f"a sheet spans more than {MOST_CELLS:,} cells; clear any stray cell far from the table")
        if shared:
            used = sheet.str.extract_all(r"""t=["']s["'][^>]*><(?:\w+:)?v>\d+""").explode().str.extract(r"(\d+)$")
            unpacked += int(used.replace_strict(shared, default=0, return_dtype=pl.Int64).sum())
            _check_size(file, unpacked)
    mended = {name: sheet.replace(_ERROR_CELL, b' t="str"') for name, sheet in sheets.items() if _ERROR_CELL in sheet}
    return _zipped(parts | mended) if mended else file.data


def _check_size(file: InputFile, unpacked: int) -> None:
    if unpacked > LARGEST_WORKBOOK:
        file.refuse(f"the workbook unpacks to more than {LARGEST_WORKBOOK >> 20} MiB; save it as CSV")


def _pieces(xml: bytes) -> pl.Series:
    """Yield a part's text, cut after rows, as Polars searches many short texts faster than one long one."""
    cuts = [0]
    while cuts[-1] < len(xml):
        end = xml.find(b"</row>", cuts[-1] + 2**16)
        cuts.append(len(xml) if end < 0 else end)
    return pl.Series([xml[start:stop].decode("latin-1") for start, stop in pairwise(cuts)])


def _long_texts(shared_strings: bytes) -> dict[str, int]:
    """Return the sizes of the long shared texts, by number. The library copies one into each cell that has it."""
    texts = re.split(rb"<(?:\w+:)?si\b", shared_strings)[1:]
    return {str(number): len(text) for number, text in enumerate(texts) if len(text) > _LONG_TEXT}


def _cells_spanned(sheet: pl.Series) -> int:
    """Count the cells up to the furthest one with a value. The library holds them all, so a stray one is costly."""
    found = sheet.str.extract_all(rf"{_REFERENCE}[A-Za-z]+[0-9]+{_WITH_A_VALUE}").explode()
    columns = found.str.extract(r"([A-Za-z]+)[0-9]").drop_nulls().unique().str.to_uppercase()
    width, height = max(map(_column_number, columns), default=0), _highest(found)
    if sheet.str.contains(_UNPLACED_CELL).any():  # it follows the cell before, in a row that may follow the row before
        width += max(sheet.str.split("row").explode().str.count_matches(rf"{_CELL}[ >/]"))
        numbered = _highest(sheet.str.extract_all(rf"{_REFERENCE}[0-9]+").explode())
        height = max(height, numbered, int(sheet.str.count_matches(r"<(?:[a-z0-9]+:)?row").sum()))
    return width * height


def _highest(references: pl.Series) -> int:
    return int(references.str.extract(r"([0-9]{1,12})").cast(pl.Int64).to_frame().max().item() or 0)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1][:6]))


def _zipped(parts: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()

"""The sheets of an OpenDocument workbook. The spreadsheet library would lose its errors and merged cells."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from ratingbook.formats import worksheet
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import Merge, Worksheet

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_ERROR = re.compile(r"#[A-Z]|Err:")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)(?:\.\d+)?S")


def sheets(file: InputFile, content: bytes) -> dict[str, Worksheet | None]:
    """Return the sheets by name, with None for a hidden one."""
    found: dict[str, Worksheet | None] = {}
    hidden_styles: set[str] = set()
    counts_from_1904 = False
    sheet = _Rows(file)
    for _, element in iterparse(io.BytesIO(content)):
        if element.tag == f"{_TABLE}table-row":
            sheet.add(element)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            is_hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            loaded = None if is_hidden else worksheet.from_rows(sheet.rows, sheet.merges, counts_from_1904)
            found[element.get(f"{_TABLE}name", "")] = loaded
            sheet = _Rows(file, sheet.spanned, sheet.characters)
        elif element.tag == f"{_STYLE}style" and any(each.get(f"{_TABLE}display") == "false" for each in element):
            hidden_styles.add(element.get(f"{_STYLE}name", ""))
        elif element.tag == f"{_TABLE}null-date":
            counts_from_1904 = element.get(f"{_TABLE}date-value", "").startswith("1904")
    return found


class _Rows:
    """One sheet so far. A row or cell may stand for any number like it, so the limits are checked as it grows."""

    def __init__(self, file: InputFile, spanned: int = 0, characters: int = 0) -> None:
        self.rows: dict[int, dict[int, str]] = {}
        self.merges: list[Merge] = []
        self.spanned, self.characters = spanned, characters  # with the earlier sheets
        self._file, self._spanned_before = file, spanned
        self._height = self._width = 0

    def add(self, row: Element) -> None:
        top, repeats = self._height + 1, _count(row, "rows-repeated")
        self._height += repeats
        texts: dict[int, str] = {}
        for columns, text, rows_spanned in _cells(row):
            self._width = max(self._width, columns.stop)
            self.spanned = self._spanned_before + self._width * self._height
            self.characters += (len(text) + len("<cell></cell>")) * (columns.stop - columns.start) * repeats
            worksheet.check_span(self._file, self.spanned)
            self._file.check_packing(self.characters, self._file.size)
            texts |= dict.fromkeys(columns, text)
            if rows_spanned > 1:
                self.merges += [Merge(column, top, top + rows_spanned - 1) for column in columns]
        if texts:
            self._file.check_rows(len(self.rows) + repeats, self._file.size)
            self.rows |= dict.fromkeys(range(top, top + repeats), texts)


def _cells(row: Element) -> Iterator[tuple[range, str, int]]:
    """Yield each cell that shows a value: the columns that it stands for, its text, and how many rows it spans."""
    column = 0
    for cell in row:
        columns = range(column, column + _count(cell, "columns-repeated"))
        column = columns.stop
        if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)):
            yield columns, text, _count(cell, "rows-spanned")


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _text(cell: Element) -> str:
    paragraphs = cell.findall(f"{_TEXT}p")
    shown, kind = "\n".join(map(_words, paragraphs)), cell.get(f"{_OFFICE}value-type")
    if f"{_TABLE}formula" in cell.attrib:
        if _ERROR.match(shown):
            return shown
        if not paragraphs and not any(name.endswith("value") for name in cell.attrib):
            return worksheet.NO_VALUE
    if number := cell.get(f"{_OFFICE}value") if kind != "string" else None:
        return worksheet.number_text(float(number))
    if day := cell.get(f"{_OFFICE}date-value"):
        return day.replace("T", " ") if "T" in day else f"{day} 00:00:00"
    if time := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", "")):
        return ":".join(part.zfill(2) for part in time.groups())
    return cell.get(f"{_OFFICE}boolean-value") or cell.get(f"{_OFFICE}string-value") or shown


def _words(element: Element) -> str:
    inner = ((" " if each.tag in _SPACES else _words(each)) + (each.tail or "") for each in element)
    return (element.text or "") + "".join(inner)

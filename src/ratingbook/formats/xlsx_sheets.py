"""The sheets of an xlsx workbook. A library reads the values, and what it leaves out is taken from the XML."""

import io
import re
import zipfile
from collections.abc import Mapping
from xml.etree.ElementTree import fromstring

import fastexcel
import polars as pl

from ratingbook.formats import workbook_zip
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import NO_VALUE, Merge, Worksheet

_MERGE = re.compile(rb"""mergeCell\s[^>]*?ref=["']([A-Z]{1,3})(\d{1,9}):[A-Z]+(\d{1,9})""")
_ERROR_CELL = b' t="e"'
_CELL_WITH_FORMULA = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c\b(?P<attributes>[^<>]*)(?<!/)>\s*<(?P=prefix)f\b(?:[^<>]*/>|[^<>]*>[^<]*</[\w:]+>)\s*"
    rb"(?P<value><(?P=prefix)v\s*/>|<(?P=prefix)v>0?</[\w:]+>)?\s*</(?P=prefix)c>"
)
_TYPE = re.compile(rb"""\st=["'](\w+)["']""")


def sheets(file: InputFile, parts: Mapping[str, bytes]) -> dict[str, Worksheet | None]:
    """Return the sheets by name, with None for a hidden one. `parts` are the files in the workbook's zip."""
    if not _part(parts, "workbook.xml"):
        raise ValueError("the zip holds no workbook in xlsx or ods format")
    workbook = fromstring(_part(parts, "workbook.xml"))
    targets = {each.get("Id"): each.get("Target", "") for each in fromstring(_part(parts, "workbook.xml.rels"))}
    settings = {name: value in ("1", "true") for each in workbook for name, value in each.items()}
    sheet_parts = {name: xml for name, xml in parts.items() if b"sheetData" in xml}
    workbook_zip.check_sheets(file, list(sheet_parts.values()), _part(parts, "sharedstrings.xml"))
    # A program that cannot calculate writes 0 as each formula's value, and asks for them all to be calculated again.
    mended = {name: _mended(xml, settings.get("fullCalcOnLoad", False)) for name, xml in sheet_parts.items()}
    book = fastexcel.read_excel(file.data if mended == sheet_parts else _zipped({**parts, **mended}))
    found: dict[str, Worksheet | None] = {}
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        name = entry.get("name", "")
        target = next(targets[value] for key, value in entry.items() if key.endswith("}id"))
        xml = _part(parts, target.lower().removeprefix("/"))
        is_hidden = entry.get("state", "visible") != "visible"
        found[name] = None if is_hidden else _sheet(book, name, xml, settings.get("date1904", False))
    return found


def _part(parts: Mapping[str, bytes], ending: str) -> bytes:
    return next((parts[name] for name in parts if ("/" + name.lower().replace("\\", "/")).endswith(f"/{ending}")), b"")


def _sheet(book: fastexcel.ExcelReader, name: str, xml: bytes, counts_from_1904: bool) -> Worksheet:
    # Without skip_rows the library drops empty rows at the top, and the rows' numbers would be wrong.
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    cells = sheet.to_polars()
    filled = cells.select(pl.any_horizontal(False, pl.all().is_not_null())).to_series().arg_true()
    cells = cells if len(filled) == len(cells) else cells[filled]
    if counts_from_1904:  # a bare time is a moment of the workbook's day zero
        cells = cells.with_columns(pl.all().str.replace("^1904-01-01 ", "1899-12-31 "))
    merges = [
        Merge(workbook_zip.column_number(letters.decode()) - 1, int(top), int(bottom))
        for letters, top, bottom in _MERGE.findall(xml, xml.rfind(b"sheetData"))
        if top != bottom
    ]
    first_column = min((column.absolute_index for column in sheet.selected_columns), default=0)
    return Worksheet("", cells, filled + 1, first_column, merges, counts_from_1904)


def _mended(xml: bytes, zero_is_no_value: bool) -> bytes:
    """Turn errors such as #REF!, and formulas with no value, into text. The library would give empty cells."""

    def marked(cell: re.Match[bytes]) -> bytes:
        value, is_text = cell["value"] or b"", _TYPE.findall(cell["attributes"]) == [b"str"]
        if (value and is_text) or (b">0<" in value and not zero_is_no_value):
            return cell[0]
        prefix, attributes = cell["prefix"], _TYPE.sub(b"", cell["attributes"])
        return b'<%sc%s t="str"><%sv>%s</%sv></%sc>' % (prefix, attributes, prefix, NO_VALUE.encode(), prefix, prefix)

    if b"f>" in xml:
        xml = _CELL_WITH_FORMULA.sub(marked, xml)
    return xml.replace(_ERROR_CELL, b' t="str"')


def _zipped(parts: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()

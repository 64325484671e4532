"""The sheets of an Excel 97-2003 workbook."""

import io

import xlrd

from ratingbook.formats import worksheet
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import Merge, Worksheet


def sheets(file: InputFile) -> dict[str, Worksheet | None]:
    """Return the sheets by name, with None for a hidden one."""
    book = xlrd.open_workbook(
        file_contents=file.data,
        logfile=io.StringIO(),
        formatting_info=True,  # for the merged cells
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # some programs chain the file's blocks in a way that Excel forgives
    )
    found: dict[str, Worksheet | None] = dict.fromkeys(book.sheet_names())
    spanned = characters = 0
    for name in found:
        sheet = book.sheet_by_name(name)
        if not sheet.visibility:
            rows = {at + 1: row for at in range(sheet.nrows) if (row := _row(sheet, at))}
            spanned += max(rows, default=0) * (max(map(max, rows.values()), default=0) + 1)
            worksheet.check_span(file, spanned)
            characters += sum(len(text) for row in rows.values() for text in row.values())
            file.check_packing(characters, file.size)  # a long text is stored once, however many cells have it
            merges = [Merge(left, top + 1, stop) for top, stop, left, _ in sheet.merged_cells if stop > top + 1]
            found[name] = worksheet.from_rows(rows, merges, book.datemode == 1)
        book.unload_sheet(name)
    return found


def _row(sheet: xlrd.sheet.Sheet, at: int) -> dict[int, str]:
    cells = enumerate(zip(sheet.row_types(at), sheet.row_values(at), strict=True))
    return {column: _text(kind, value, sheet.book.datemode) for column, (kind, value) in cells if value != ""}


def _text(kind: int, value: str | float, datemode: int) -> str:
    if isinstance(value, str):
        return value
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(int(value), "#ERROR!"))
    if kind == xlrd.XL_CELL_BOOLEAN:
        return "true" if value else "false"
    if kind == xlrd.XL_CELL_DATE and 0 <= value < 1_000_000:
        return str(xlrd.xldate_as_datetime(value, datemode if value >= 1 else 0))  # a bare time has no calendar
    return worksheet.number_text(value)

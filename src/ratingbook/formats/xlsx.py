"""Spreadsheets: xlsx, and the xls and ods that the same library reads."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

import polars as pl

from ratingbook.formats import grids
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.problems import Place, Refused
from ratingbook.model.report import Table
from ratingbook.model.wording import some

NAME = "xlsx"


class Worksheet(NamedTuple):
    """The rows that have anything in them, as text, and the number of each."""

    label: str  # for messages: the file's name, and the sheet's if there are several
    cells: pl.DataFrame
    numbers: pl.Series

    def rows(self) -> Iterator[grids.NumberedRow]:
        for number, row in zip(self.numbers, self.cells.iter_rows(), strict=True):
            yield number, [cell or "" for cell in row]

    def header(self, layout: Layout) -> grids.Header:
        return grids.best_header(takewhile(lambda row: row[0] <= grids.HEADER_WITHIN, self.rows()), layout)


# A workbook is tried as a table of games, as pairings and as a crosstable, and is loaded once for all three.
_loaded: WeakKeyDictionary[InputFile, dict[str, Worksheet]] = WeakKeyDictionary()


def recognises(file: InputFile) -> bool:
    return file.first_bytes(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets(file: InputFile) -> dict[str, Worksheet]:
    if file not in _loaded:
        _loaded[file] = _load(file)
    return _loaded[file]


def _load(file: InputFile) -> dict[str, Worksheet]:
    import fastexcel

    from ratingbook.formats import workbook_zip

    try:
        book = fastexcel.read_excel(workbook_zip.checked(file) if file.first_bytes(2) == b"PK" else file.data)
        found = {}
        for name in book.sheet_names:
            # Without skip_rows the library drops empty rows at the top, and the rows' numbers would be wrong.
            cells = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            filled = cells.select(pl.any_horizontal(False, pl.all().is_not_null())).to_series().arg_true()
            label = f"{file.name}, sheet {name}" if len(book.sheet_names) > 1 else file.name
            found[name] = Worksheet(label, cells if len(filled) == len(cells) else cells[filled], filled + 1)
    except (Refused, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each method of packing has errors of its own, and a panic in Rust is no Exception
        cause = str(error).partition("\n")[0]
        file.refuse(f"this is not a spreadsheet that can be read ({cause}); save it again")
    return found


def tables(file: InputFile, layout: Layout) -> list[Table]:
    """One table for each sheet that has the needed columns."""
    book = sheets(file)
    if not book:
        file.refuse("the workbook has no sheets")
    headers = {name: sheet.header(layout) for name, sheet in book.items()}
    columns = {name: len(header.positions) for name, header in headers.items()}
    chosen = [name for name in book if not headers[name].lacks] or [max(book, key=columns.__getitem__)]
    if layout.kind == "roster":  # a sheet of adjustments has a player column too
        most = max(columns[name] for name in chosen)
        chosen = [name for name in chosen if columns[name] == most]
    found = [_table(book[name], headers[name], layout) for name in chosen]
    if others := [name for name in book if name not in chosen and len(book[name].cells)]:
        found[0].notes.append(f"{file.name}: sheets with no {layout.kind} table were passed over: {some(others)}.")
    return found


def _table(sheet: Worksheet, header: grids.Header, layout: Layout) -> Table:
    label, numbers = sheet.label, sheet.numbers.filter(sheet.numbers > header.line)
    grids.check_header(label, header, layout, "row")
    return Table(
        label,
        grids.compact(grids.named_columns(sheet.cells.tail(len(numbers)).lazy(), header.positions)),
        lambda rows: [Place(label, numbers[row], "row") for row in rows],
        notes=grids.unused_columns(label, header),
    )

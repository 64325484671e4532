"""Tables written for other programs."""

import codecs
import io
from datetime import datetime
from typing import IO

import polars as pl

from ratingbook.model.problems import Refused

_MOST_SHEET_ROWS = 1_048_575
_WIDEST_TEXT, _WIDEST_FIGURE = 60, 16  # columns of a sheet, in letters
_WORKBOOK_DATE = datetime(2000, 1, 1)  # fixed, so that the same table gives the same file
_OURS = ("result",)  # columns that hold only our own spellings, such as +/-


def western(text: str) -> str:
    """Return the text in the letters of Windows-1252, one byte each. Other letters are transliterated."""
    from anyascii import anyascii

    return " ".join("".join(char if char.encode("cp1252", "ignore") else anyascii(char) for char in text).split())


def write_csv(table: pl.DataFrame, out: IO[bytes]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which our readers take off."""
    texts = [name for name, kind in table.schema.items() if kind in (pl.String, pl.Categorical) and name not in _OURS]
    risky = [name for name in texts if table[name].drop_nulls().cast(pl.String).str.contains(r"^[=+@-]").any()]
    table.with_columns(pl.col(risky).cast(pl.String).str.replace(r"^([=+@-])", "'$1")).write_csv(text := io.BytesIO())
    out.write(text.getbuffer())  # given a file, Polars goes by its name, which it takes to be UTF-8


def write_json(table: pl.DataFrame, out: IO[bytes]) -> None:
    table.write_json(out)  # type: ignore[call-overload]
    out.write(b"\n")


def write_xlsx(table: pl.DataFrame, out: IO[bytes], title: str) -> None:
    if len(table) > _MOST_SHEET_ROWS:
        raise Refused(f"a sheet holds {_MOST_SHEET_ROWS:,} rows, and this has {len(table):,}; export it as CSV")
    from xlsxwriter import Workbook

    with Workbook(out, {"in_memory": True, "nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd"}) as book:
        book.set_properties({"created": _WORKBOOK_DATE})
        sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
        for at, column in enumerate(table.iter_columns()):
            # Left to itself the library would make a formula of =1+1 or {=1+1}, and a link of http://.
            is_text = column.dtype in (pl.String, pl.Categorical, pl.Enum)
            write = sheet.write_string if is_text else sheet.write_number if column.dtype.is_numeric() else sheet.write
            sheet.write_string(0, at, column.name, bold)
            for row, value in enumerate(column.to_list(), 1):
                if value is not None:
                    write(row, at, value)
            # The library's autofit would measure every cell, letter by letter.
            longest = column.cast(pl.String).str.len_chars().drop_nulls().to_numpy().max(initial=len(column.name))
            sheet.set_column(at, at, min(int(longest) + 2, _WIDEST_TEXT if is_text else _WIDEST_FIGURE))
        sheet.freeze_panes(1, 0)


def table_bytes(table: pl.DataFrame, form: str, title: str) -> bytes:
    """Return the table as a file. `form` is csv, json or xlsx, and `title` names the sheet."""
    out = io.BytesIO()
    if form == "xlsx":
        write_xlsx(table, out, title)
    else:
        (write_csv if form == "csv" else write_json)(table, out)
    content = out.getvalue()
    # Excel needs the mark to show accents. Plain ASCII goes without, as the mark trips up other programs.
    return codecs.BOM_UTF8 + content if form == "csv" and not content.isascii() else content

"""A workbook is read as the officer sees it, in xlsx, xls and ods alike."""

import io
import zipfile
from datetime import date, datetime
from typing import NamedTuple

import pytest
import xlsxwriter
import xlwt
from tiny import file, refusal

import ratingbook

HEADER = ["Date", "White", "Black", "Result", "Rated"]


class Merged(NamedTuple):
    value: str
    rows: int


class Clock(NamedTuple):
    hours: int
    minutes: int


ERROR, UNCALCULATED = object(), object()


def cells(rows):
    return [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value is not None]


def xlsx(sheets, hidden=(), from_1904=False):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"date_1904": from_1904}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for r, c, value in cells(rows):
                if isinstance(value, Merged):
                    sheet.merge_range(r, c, r + value.rows - 1, c, value.value)
                elif isinstance(value, Clock):
                    sheet.write(r, c, value.hours / 24 + value.minutes / 1440, book.add_format({"num_format": "h:mm"}))
                elif isinstance(value, date):
                    sheet.write(r, c, value, book.add_format({"num_format": "d/m/yy"}))
                elif value in (ERROR, UNCALCULATED):
                    sheet.write_formula(r, c, "=Z1", None, "#REF!" if value is ERROR else "")
                else:
                    sheet.write(r, c, value)
    return io.BytesIO(saved.getvalue())


def xls(sheets, hidden=(), from_1904=False):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name in hidden)
        for r, c, value in cells(rows):
            if isinstance(value, Merged):
                sheet.write_merge(r, r + value.rows - 1, c, c, value.value)
            elif isinstance(value, Clock):
                sheet.write(r, c, value.hours / 24 + value.minutes / 1440, xlwt.easyxf(num_format_str="h:mm"))
            elif isinstance(value, date):
                sheet.write(r, c, value, xlwt.easyxf(num_format_str="d/m/yy"))
            elif value is ERROR:
                sheet.row(r).set_cell_error(c, "#REF!")
            else:
                sheet.write(r, c, value)
    book.save(saved := io.BytesIO())
    return io.BytesIO(saved.getvalue())


def ods_cell(value):
    text = 'office:value-type="string"'
    if isinstance(value, Merged):
        attributes, shown = f'{text} table:number-rows-spanned="{value.rows}"', value.value
    elif isinstance(value, Clock):
        attributes, shown = f'office:value-type="time" office:time-value="PT{value[0]:02}H{value[1]:02}M00S"', "time"
    elif isinstance(value, date):
        attributes, shown = f'office:value-type="date" office:date-value="{value}"', "date"
    elif isinstance(value, int | float):
        attributes, shown = f'office:value-type="float" office:value="{value}"', "number"
    elif value is ERROR:
        attributes, shown = f'table:formula="of:=[.Z1]" {text} office:string-value=""', "#REF!"
    elif value is UNCALCULATED:
        return '<table:table-cell table:formula="of:=[.Z1]"/>'
    elif value is None:
        return "<table:table-cell/>"
    else:
        attributes, shown = text, value.replace(" ", "<text:s/>")
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"


def ods(sheets, hidden=(), from_1904=False, more=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{"unseen" if name in hidden else "seen"}">'
        + "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
        + f"{more}</table:table>"
        for name, rows in sheets.items()
    )
    day_zero = (
        '<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>'
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:automatic-styles><style:style style:name="unseen">'
            '<style:table-properties table:display="false"/></style:style></office:automatic-styles><office:body>'
            f"<office:spreadsheet>{day_zero * from_1904}{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return io.BytesIO(saved.getvalue())


every_format = pytest.mark.parametrize("saved", [xlsx, xls, ods])


def read(workbook, *columns):
    return [tuple(map(str, row)) for row in ratingbook.read(workbook).table.select(columns).rows()]


def with_roster(roster):
    return ratingbook.rate(file("white,black,result\nAnn,Bob,1-0"), "elo", roster=roster)


@every_format
def test_a_merged_cell_holds_for_all_its_rows(saved):
    rows = [
        [None, *HEADER],
        [None, Merged("2025-03-01", 4), "Ann Lee", "Bob", "1-0", Merged("no", 2)],
        [None, None, "Cy", "Di", "0-1"],
        [],
        [None, None, "Ed", "Flo", "1-0"],
    ]
    assert read(saved({"Games": rows}), "date", "white") == [("2025-03-01", name) for name in ("Ann Lee", "Cy", "Ed")]
    played = ratingbook.rate(saved({"Games": rows}), "elo").table.filter(games=1)
    assert played["player"].to_list() == ["Ed", "Flo"]


@every_format
def test_a_game_or_header_that_is_two_rows_tall_is_read_once(saved):
    game = [Merged(text, 2) for text in ("2025-03-01", "Ann", "Bob", "1-0")]
    rows = [[*(Merged(text, 2) for text in HEADER[:4]), "Notes"], [], [*game, "a long"], [*[None] * 4, "game"]]
    assert read(saved({"Games": rows}), "white") == [("Ann",)]


@every_format
def test_a_hidden_sheet_is_passed_over_and_named(saved):
    sheets = {"Old": [HEADER, ["2024-03-01", "Cy", "Di", "1-0"]], "New": [HEADER, ["2025-03-01", "Ann", "Bob", "1-0"]]}
    found = ratingbook.read(saved(sheets, hidden=["Old"]))
    assert found.table["white"].to_list() == ["Ann"]
    assert "input: hidden sheets were passed over: Old." in found.notes
    assert "only hidden sheets" in refusal(ratingbook.read, saved(sheets | {"New": []}, hidden=["Old"]))


def test_a_hidden_sheet_beside_a_crosstable():
    rows = [["No.", "Name", "Rd 1"], [1, "Ann", "W2"], [2, "Bob", "L1"]]
    found = ratingbook.read(xlsx({"Draft": rows, "Open": rows}, hidden=["Draft"]))
    assert (len(found.table), "input: hidden sheets were passed over: Draft." in found.notes) == (1, True)


@every_format
def test_an_error_is_not_an_empty_cell(saved):
    assert "row 2: rating '#REF!'" in refusal(with_roster, saved({"Roster": [["Name", "Rating"], ["Ann", ERROR]]}))


@pytest.mark.parametrize(("saved", "formula"), [(xlsx, UNCALCULATED), (xlsx, "=1500+1"), (ods, UNCALCULATED)])
def test_a_formula_with_no_stored_value(saved, formula):
    def roster(header):
        return saved({"Roster": [[None, "Name", header], [None, "Ann", formula]]})

    assert "cell C2 has a formula with no stored value" in refusal(with_roster, roster("Rating"))
    assert len(with_roster(roster("Fees")).table) == 2


def test_a_crosstable_whose_totals_are_formulas_with_no_stored_value():
    rows = [["No.", "Name", "Rd 1", "Total"], [1, "Ann", "W2", UNCALCULATED], [2, "Bob", "L1", UNCALCULATED]]
    assert read(xlsx({"Open": rows}), "white", "black", "result") == [("Ann", "Bob", "1-0")]


@every_format
@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_and_results_that_were_stored_as_numbers(saved, from_1904):
    days = (datetime(2025, 3, 2) - (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30))).days
    rows = [HEADER, [date(2025, 3, 1), "Ann", "Bob", Clock(1, 0)], [days, "Cy", "Di", Clock(0, 1)]]
    rows.append([days + 1.5, "Ed", "Flo", 0.5])
    assert read(saved({"Games": rows}, from_1904=from_1904), "date", "result") == [
        ("2025-03-01", "1-0"),
        ("2025-03-02", "0-1"),
        ("2025-03-03", "1/2-1/2"),
    ]


@every_format
def test_the_span_counts_over_all_sheets(saved):
    sheet = [HEADER, ["2025-03-01", "Ann", "Bob", "1-0"], *[[]] * 7000, [*[None] * 255, "stray"]]
    assert "stray cell" in refusal(ratingbook.read, saved({"One": sheet, "Two": sheet}))


@pytest.mark.parametrize(
    ("rows", "columns", "text", "said"),
    [(10**9, 1, "x", "stray cell"), (1, 10**12, "x", "stray cell"), (1000, 1000, "x" * 1000, "200 times its size")],
    ids=["rows", "columns", "text"],
)
def test_a_cell_of_ods_that_stands_for_too_many(rows, columns, text, said):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}"><text:p>{text}</text:p></table:table-cell>'
    more = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    assert said in refusal(ratingbook.read, ods({"Games": [HEADER]}, more=more))


def test_the_empty_rows_that_fill_a_sheet_of_ods_cost_nothing():
    more = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    assert read(ods({"Games": [HEADER, ["2025-03-01", "Ann", "Bob", "1-0"]]}, more=more), "white") == [("Ann",)]


@pytest.mark.parametrize("saved", [xlsx, xls])
def test_a_long_text_in_many_cells(saved):
    rows = [HEADER, *[["n" * 30_000] * 5] * 300]
    assert "200 times its size" in refusal(ratingbook.read, saved({"Games": rows}))


def test_workbooks_as_spreadsheet_programs_save_them(shared):
    folder = shared / "faults/files"
    assert ratingbook.rate(folder / "merged-rated.xlsx", "elo").table["games"].sum() == 2 * 1
    assert len(ratingbook.read(folder / "hidden-sheet.xlsx").table) == 3
    roster = folder / "roster-error-cell.xls"
    assert "'#" in refusal(ratingbook.rate, file("white,black,result\nAnn,Bob,1-0"), "elo", roster=roster)

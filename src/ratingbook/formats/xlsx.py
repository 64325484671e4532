"""Workbooks: xlsx, xls and ods."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from ratingbook.formats import grids, guesses, headers, questions
from ratingbook.formats.headers import Header
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import GAMES, Layout
from ratingbook.formats.worksheet import Worksheet
from ratingbook.model.problems import Choice, Problem, Refused
from ratingbook.model.report import Table
from ratingbook.model.wording import some

NAME = "xlsx"
_LEAVE = "leave"


class _Workbook(NamedTuple):
    sheets: dict[str, Worksheet]
    hidden: list[str]


# A workbook is tried as a table of games, as pairings and as a crosstable, and is loaded once for all three.
_loaded: WeakKeyDictionary[InputFile, _Workbook] = WeakKeyDictionary()


def recognises(file: InputFile) -> bool:
    return file.first_bytes(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets(file: InputFile) -> dict[str, Worksheet]:
    """Return the sheets that are not hidden, by name."""
    return _workbook(file).sheets


def hidden_sheets(file: InputFile) -> list[str]:
    """Return a note that names the hidden sheets, if there are any."""
    hidden = _workbook(file).hidden
    return [f"{file.name}: hidden sheets were passed over: {some(hidden)}."] if hidden else []


def _workbook(file: InputFile) -> _Workbook:
    if file in _loaded:
        return _loaded[file]
    try:
        found = _load(file)
    except (Refused, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each method of packing has errors of its own, and a panic in Rust is no Exception
        cause = str(error).partition("\n")[0]
        file.refuse(f"this is not a spreadsheet that can be read ({cause}); save it again")
    shown = {
        name: sheet._replace(label=f"{file.name}, sheet {name}" if len(found) > 1 else file.name)
        for name, sheet in found.items()
        if sheet is not None
    }
    hidden = [name for name in found if name not in shown]
    if hidden and not any(len(sheet.cells) for sheet in shown.values()):
        file.refuse(f"only hidden sheets have anything in them: {some(hidden)}; show those that are to be read")
    return _loaded.setdefault(file, _Workbook(shown, hidden))


def _load(file: InputFile) -> dict[str, Worksheet | None]:
    """Each format's library is imported only when it is needed."""
    if file.first_bytes(2) != b"PK":
        from ratingbook.formats import xls

        return xls.sheets(file)
    from ratingbook.formats import workbook_zip

    parts = workbook_zip.parts(file)
    if "content.xml" in parts:
        from ratingbook.formats import ods

        return ods.sheets(file, parts["content.xml"])
    from ratingbook.formats import xlsx_sheets

    return xlsx_sheets.sheets(file, parts)


def tables(file: InputFile, layout: Layout) -> list[Table]:
    """One table for each sheet that has the needed columns."""
    book = sheets(file)
    if not book:
        file.refuse("the workbook has no sheets")
    found_in = {name: sheet.header(layout) for name, sheet in book.items()}
    columns = {name: len(header.ours) for name, header in found_in.items()}
    wanted = [name for name in book if layout.options.answers.get(questions.SHEET + name) != _LEAVE] or list(book)
    chosen = [name for name in wanted if not found_in[name].lacks] or [max(wanted, key=columns.__getitem__)]
    if layout.kind == "roster":  # a sheet of adjustments has a player column too
        most = max(columns[name] for name in chosen)
        chosen = [name for name in chosen if columns[name] == most]
    found = [_table(book[name], found_in[name], layout) for name in chosen]
    others = [name for name in book if name not in chosen and len(book[name].cells)]
    for name in others if layout.kind == GAMES.kind else ():
        if name in wanted and (problem := _if_games(name, book[name], found_in[name], layout)):
            found[0].problems.append(problem)
    if others:
        found[0].notes.append(f"{file.name}: sheets with no {layout.kind} table were passed over: {some(others)}.")
    found[0].notes += hidden_sheets(file)
    return found


def _if_games(name: str, sheet: Worksheet, header: Header, layout: Layout) -> Problem | None:
    """Return the question about a sheet that lacks a needed column, if it seems to hold games all the same."""
    top = list(sheet.top())
    likely, below = headers.likely_header(header, top, layout)
    if not below or not (len(likely.lacks) == 1 or guesses.mapping(likely.positions, below, layout)):
        return None
    problem = headers.lacking(sheet.label, header, layout, "row", top)
    leave = Choice("The sheet holds no results", {"answers": {questions.SHEET + name: _LEAVE}})
    return problem._replace(choices=(*problem.choices, leave))


def _table(sheet: Worksheet, header: Header, layout: Layout) -> Table:
    headers.check_header(sheet.label, header, layout, "row", sheet.top())
    cells, numbers, problems = sheet.below(header)
    coded = grids.compact(grids.named_columns(cells.lazy(), header.positions))
    table = grids.table(sheet.label, header, layout, coded, numbers.__getitem__, {}, "row")
    table.problems += problems
    return table

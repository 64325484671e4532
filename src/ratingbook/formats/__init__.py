"""Reads files of each format into reports and tables, with our column names."""

import os
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeAlias

from ratingbook.formats import (
    bundles,
    delimited,
    fide_list,
    frames,
    headers,
    layouts,
    league_json,
    markdown,
    parquet,
    pgn,
    signs,
    site_json,
    xlsx,
)
from ratingbook.formats.bundles import Bundle
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.input_file import BULK, InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.formats.long_lines import refuse_a_long_line
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.report import Report, Table

if TYPE_CHECKING:
    from ratingbook.formats.crosstables import Crosstables


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Input: TypeAlias = "str | os.PathLike[str] | IO[bytes] | IO[str] | InputFile | ArrowTable"
"""A path, an open file, or a Polars, pandas or Arrow table."""

# A format is a module with NAME and recognises(file), and either read(file), which gives reports,
# or tables(file, layout), if it can hold any kind of table. The first to recognise a file reads it.
FORMATS = (parquet, xlsx, site_json, league_json, pgn, fide_list, markdown, delimited)


def read_reports(given: "Input | Bundle", options: FileOptions = FileOptions()) -> list[Report]:  # noqa: B008
    """Read one input of results. The crosstable readers are imported only for a file that is not a table of games."""
    if bundle := bundles.bundle_of(given):
        return _crosstables(options).read_bundle(bundle)
    if frames.is_frame(given):
        return _as_reports(read_tables(given, layouts.GAMES, options))  # type: ignore[arg-type]
    file = _opened(given, layouts.GAMES, options)
    if bundle := bundles.bundle_in(file):
        return _crosstables(options).read_bundle(bundle)
    try:
        return _read_any(file)
    except headers.LacksColumns as refusal:
        if not (evident := headers.evident_columns(refusal.header, refusal.top, layouts.GAMES.under(file.options))):
            raise
    file.options = file.options._replace(columns=evident)
    reports = _read_any(file)
    told = ", ".join(f"column {theirs!r} as {ours}" for ours, theirs in evident.items())
    reports[0].notes.append(f"{file.name}: read by what the cells hold: {told}.")
    return reports


def _read_any(file: InputFile) -> list[Report]:
    """Read a table or a crosstable. A text that is neither may yet list games, in JSON or one to a line."""
    try:
        return _read_table_or_crosstable(file, file.options)
    except Refused as refusal:
        problem = refusal.problems[0]
        is_text = file.size <= bundles.LARGEST_CROSSTABLE and not (parquet.recognises(file) or xlsx.recognises(file))
        has_a_likely_table = problem.choices and is_page(file)
        if problem.code not in (headers.UNCLEAR, headers.NO_TABLE) or not is_text or has_a_likely_table:
            raise
        from ratingbook.formats import game_lines, json_tables

        if not (tables := (json_tables if json_tables.recognises(file) else game_lines).tables(file)):
            raise
        return _as_reports(tables)


def _read_table_or_crosstable(file: InputFile, options: FileOptions) -> list[Report]:
    if is_page(file) and (found := _crosstables(options).read_page(file)):
        return found
    if signs.starts_as_crosstable(file) and (found := _crosstables(options).read(file)):
        return found
    try:
        reports = _as_reports(_read(file, layouts.GAMES, FORMATS))
    except Refused as refusal:
        return _crosstables(options).read_instead(file, refusal)
    # A pairing program's page has the columns of a games table, but keeps its round and date in the headings.
    if not any({"date", "round", "event"} & set(report.cells.columns) for report in reports) and (
        xlsx.recognises(file) or "bo." in file.head.lower() or _has_other_lines(file, reports)
    ):
        return _crosstables(options).read_pairing_page(file) or reports
    return reports


def is_page(file: InputFile) -> bool:
    if file.first_bytes(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return True
    return not (parquet.recognises(file) or xlsx.recognises(file)) and markdown.recognises(file)


def _has_other_lines(file: InputFile, reports: list[Report]) -> bool:
    """Whether a small file has lines above its header, or rows that do not fit it."""
    return file.size < BULK and any(
        report.problems or (len(report.cells) and (report.locate([0])[0].line or 0) > 2) for report in reports
    )


def _crosstables(options: FileOptions) -> "Crosstables":
    from ratingbook.formats.crosstables import Crosstables

    return Crosstables(options)


def _as_reports(tables: list[Table]) -> list[Report]:
    return [table if isinstance(table, Report) else Report(**vars(table)) for table in tables]


def read_tables(given: Input, layout: Layout, options: FileOptions) -> list[Table]:
    if frames.is_frame(given):
        name = f"the {layout.kind} table"
        return [frames.table(name, given, layout.under(options.for_file(name)))]
    return _read(_opened(given, layout, options), layout, tuple(form for form in FORMATS if hasattr(form, "tables")))


def _opened(given: Any, layout: Layout, options: FileOptions) -> InputFile:
    if not (isinstance(given, str | os.PathLike | InputFile) or hasattr(given, "read")):
        raise Misused(f"{layout.kind} must be a path, an open file or a table, not {type(given).__name__}")
    file = InputFile.of(given, options)
    if not (parquet.recognises(file) or xlsx.recognises(file) or bundles.is_dbase(file)):
        refuse_a_long_line(file)
    return file


def _read(file: InputFile, layout: Layout, formats: tuple[Any, ...]) -> list[Table]:
    form = next((form for form in formats if form.recognises(file)), None)
    if form is None:
        file.refuse(f"the format is not one that we read: {', '.join(form.NAME for form in formats)}")
    found: list[Table] = form.tables(file, layout.under(file.options)) if hasattr(form, "tables") else form.read(file)
    return found

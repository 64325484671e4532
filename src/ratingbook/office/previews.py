"""What the desk shows of uploaded tables before they are imported."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ratingbook.formats import layouts, previews
from ratingbook.formats.file_options import FileOptions, with_columns
from ratingbook.formats.headers import UNCLEAR
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.previews import Preview
from ratingbook.intake.options import Reading
from ratingbook.intake.remembered import Remembered
from ratingbook.model.problems import Refused
from ratingbook.office.book import Book

__all__ = ["UNCLEAR", "Preview", "as_remembered", "preview", "with_columns"]


def as_remembered(book: Book, reading: Mapping[str, Any]) -> Callable[[str], FileOptions]:
    """Return what gives each file the options with which an import under these keywords would read it."""
    own = {name: reading[name] for name in ("columns", "encoding", "no_moves", "partial", "answers") if name in reading}
    year_last = bool(reading.get("day_first") or reading.get("month_first"))
    return Remembered(book.snapshot().state, Reading(**own).of_files._replace(year_last=year_last)).options


def preview(book: Book, file: InputFile, kind: str, options: Callable[[str], FileOptions]) -> Preview | None:
    """`kind` is `games`, `roster` or `adjustments`. A file that cannot be read has no preview."""
    roster = layouts.ROSTER.with_columns(book.rulebook.roster_columns)
    layout = next(each for each in (layouts.GAMES, roster, layouts.ADJUSTMENTS) if each.kind == kind)
    with suppress(Refused):
        return previews.preview(InputFile.of(file, options(file.name)), layout)
    return None

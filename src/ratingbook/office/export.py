"""Events, rating lists and other tables written for other programs. No file is replaced unless the caller says so."""

import io
import os
import re
import secrets
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ratingbook.engine.replay import Replay, Scope
from ratingbook.formats import fide_list
from ratingbook.formats.crosstables import submissions, uschess
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.writing import table_bytes, western
from ratingbook.model import dates
from ratingbook.model.names import written_id
from ratingbook.model.problems import Misused, Place, Problem, Refused
from ratingbook.model.record import Record
from ratingbook.model.report import Rating
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.export_sections import commonest_control, fide_title, ids_in_scheme, section_of
from ratingbook.rulebooks import governing_rulebook, open_rulebook
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.games import games_table
from ratingbook.views.printout import Printout

# Each form, with the endings that ask for it. A path with no ending is a folder for the DBF files.
EVENT_FORMS = {"trf": (".trf", ".txt", ".trfx"), "dbf": ("", ".zip"), "csv": (".csv",), "xlsx": (".xlsx",)}
TABLE_FORMS = {"csv": (".csv",), "xlsx": (".xlsx",), "json": (".json",), "html": (".html", ".htm")}
LIST_FORMS = {**TABLE_FORMS, "pairing": (".txt",)}
DIRECTORS_FORMS = {"csv": (".csv",), "xlsx": (".xlsx",)}


class Exported(NamedTuple):
    paths: list[Path]
    notes: list[str]


class ExportFiles(NamedTuple):
    """An export in memory. `files` has one entry with a blank name, or else the three DBF files."""

    files: dict[str, bytes]
    notes: list[str]

    def as_one(self) -> bytes:
        """The file, or a zip of the several."""
        if "" in self.files:
            return self.files[""]
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self.files.items():
                archive.writestr(name, content)
        return packed.getvalue()


def export_event(
    record: Record,
    event: int | Sequence[int],
    path: str | os.PathLike[str],
    form: str | None = None,
    *,
    rulebook: Rulebook | None = None,
    details: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> Exported:
    """Write an event, or several sections of one, in one of EVENT_FORMS; by default the path's ending says which.

    With a `rulebook`, a crosstable shows the ratings held before the event. `details` are the city, director and so on.
    """
    written = event_files(record, event, _form(path, form, EVENT_FORMS), rulebook=rulebook, details=details)
    return _save(written, Path(path), overwrite)


def export_list(
    table: pl.DataFrame,
    path: str | os.PathLike[str],
    form: str | None = None,
    *,
    list_name: str | None = None,
    day: date | None = None,
    overwrite: bool = False,
) -> Exported:
    """Write a ratings table in one of LIST_FORMS. A file for pairing programs holds one list, by default the first."""
    return _save(list_files(table, list_form(path, form), list_name=list_name, day=day), Path(path), overwrite)


def export_printout(printout: Printout, path: str | os.PathLike[str], form: str | None, overwrite: bool) -> Exported:
    """Write a view in one of TABLE_FORMS; by default the path's ending says which."""
    return _save(ExportFiles({"": printout.file(_form(path, form, TABLE_FORMS))}, []), Path(path), overwrite)


def export_directors(table: pl.DataFrame, path: str | os.PathLike[str], form: str | None, overwrite: bool) -> Exported:
    return _save(directors_files(table, _form(path, form, DIRECTORS_FORMS)), Path(path), overwrite)


def directors_files(table: pl.DataFrame, form: str) -> ExportFiles:
    """Return the directors' table in one of DIRECTORS_FORMS. CSV is in Windows-1252, like the file for pairing."""
    notes = []
    if no_id := table["ID"].null_count():
        notes.append(f"{count(no_id, 'player')} went in with no id; the book can issue ids.")
    if _form("", form, DIRECTORS_FORMS) == "xlsx":
        return ExportFiles({"": table_bytes(table, form, "Players")}, notes)
    plain = table.with_columns(pl.col(pl.String).map_elements(western, pl.String))
    submissions.note_changed_names(table["Name"].filter(table["Name"] != plain["Name"]).to_list(), notes)
    return ExportFiles({"": table_bytes(plain, form, "Players").decode("utf-8-sig").encode("cp1252")}, notes)


def list_form(path: str | os.PathLike[str], form: str | None) -> str:
    """Return which of LIST_FORMS is meant, or raise Misused."""
    return _form(path, form, LIST_FORMS)


def with_ids_for_form(
    table: pl.DataFrame, path: str | os.PathLike[str], form: str | None, record: Record, body: str | None
) -> pl.DataFrame:
    """Return the list to write. For pairing programs, a player's id is the rating body's if they have one."""
    if not body or list_form(path, form) != "pairing":
        return table
    official = ids_in_scheme(record, body)
    known = record.aliases.filter(pl.col("id") != "").select("player", "id").iter_rows()
    ids = {written_id(each): official[player] for player, each in known if player in official}
    return table.with_columns(pl.col("id").replace(ids))


def event_files(
    record: Record,
    event: int | Sequence[int],
    form: str,
    *,
    rulebook: Rulebook | None = None,
    details: Mapping[str, str] | None = None,
) -> ExportFiles:
    events, about = list(event) if isinstance(event, Sequence) else [event], submissions.checked_details(details or {})
    notes: list[str] = []
    if _form("", form, EVENT_FORMS) in ("csv", "xlsx"):
        games = games_table(replace(record, games=record.games.filter(pl.col("event").is_in(events))))
        return ExportFiles({"": table_bytes(games, form, "Games")}, notes)
    if form == "trf":
        if len(events) != 1:
            raise Refused(
                f"a TRF file holds one section; choose from {some([record.event_title(e) for e in events], 9, '; ')}"
            )
        section = section_of(record, events[0], "fide", _ratings_before(record, events[0], rulebook), notes)
        return ExportFiles({"": submissions.trf16(section, about, notes)}, notes)
    # US Chess's file has no way to say that a rating is somebody else's.
    own = rulebook if rulebook and rulebook.body == uschess.BODY else None
    sections = [section_of(record, each, uschess.BODY, _ratings_before(record, each, own), notes) for each in events]
    return ExportFiles(
        submissions.uschess_files(sections, [_system(section) for section in sections], about, notes), notes
    )


def list_files(table: pl.DataFrame, form: str, *, list_name: str | None = None, day: date | None = None) -> ExportFiles:
    lists = table["list"].unique(maintain_order=True).to_list()
    if list_name is not None and list_name not in lists:
        raise Refused(f"nobody is on a list called {quoted(list_name)}; choose from {some(lists, 9)}")
    table = table.drop("number", strict=False).filter(pl.col("list").is_in([list_name] if list_name else lists))
    if form == "html":
        raise Misused("a web page is made from a book, which knows whose details to withhold; use Book.export_list")
    if list_form("", form) != "pairing":
        return ExportFiles({"": table_bytes(table, form, "Ratings")}, [])
    notes = [f"The file holds the {lists[0]} list only."] * (list_name is None and len(lists) > 1)
    rated = table.filter(pl.col("list").is_in([list_name] if list_name else lists[:1]), pl.col("rating").is_not_null())
    players, changed = [], []
    for row in rated.sort("player", maintain_order=True).iter_rows(named=True):
        number, name = (row.get("id") or "").rpartition(":")[2], western(row["player"])[: fide_list.NAME_WIDTH]
        number = number if re.fullmatch(r"[0-9]{1,14}", number) else ""
        players.append((number, name, fide_title(row.get("title")), row["rating"]))
        changed += [row["player"]] * (name != row["player"])
    if no_id := sum(not number for number, *_ in players):
        notes.append(f"{count(no_id, 'player')} went in with no id, which some pairing programs need.")
    submissions.note_changed_names(changed, notes)
    return ExportFiles({"": fide_list.written(players, day or date.today())}, notes)


def _form(path: str | os.PathLike[str], form: str | None, forms: Mapping[str, Sequence[str]]) -> str:
    if form is None:
        ending = Path(path).suffix.lower()
        form = next((name for name, endings in forms.items() if ending in endings), ending)
    if form not in forms:
        known = ", ".join(f"{name} ({' or '.join(each or 'a folder' for each in forms[name])})" for name in forms)
        raise Misused(f"this cannot be written as {quoted(form)}; choose from {known}")
    return form


def _ratings_before(record: Record, event: int, rulebook: Rulebook | None) -> dict[int, Rating]:
    """Return the ratings on the event's own list at the close of the day before it began."""
    about = record.events.row(event, named=True)
    if rulebook is None or about["start"] == dates.NO_DAY:
        return {}
    control = commonest_control(record, event)
    on = next(iter(rulebook.lists_for(control, about["end"], about["online"])), rulebook.lists[0])
    table = Replay(record, rulebook, Scope(as_of=about["start"] - 1)).table.filter(
        pl.col("list") == on, pl.col("rating") > 0
    )
    return {
        player: Rating(rating, body=rulebook.body or "")
        for player, rating in table.select("number", "rating").iter_rows()
    }


def _system(section: Section) -> str:
    day = date.fromisoformat(section.end) if section.end else date.today()
    rules = governing_rulebook(uschess.BODY, day)
    lists = open_rulebook(rules).lists_for(section.control, dates.day_number(day)) if rules else []
    # The format has no letter for blitz. US Chess goes by the time control in any case.
    return "D" if len(lists) > 1 else "Q" if {"quick", "blitz"} & set(lists) else "R"


def _save(written: ExportFiles, path: Path, overwrite: bool) -> Exported:
    in_folder = "" not in written.files and path.suffix.lower() != ".zip"
    files = {path / name: content for name, content in written.files.items()} if in_folder else {path: written.as_one()}
    try:
        if not overwrite and (taken := [each for each in files if os.path.lexists(each)]):
            raise Refused(
                Problem(
                    "the file is there already; choose another name, or allow it to be replaced", Place(str(taken[0]))
                )
            )
        if in_folder:
            path.mkdir(exist_ok=True)
        for target, content in files.items():
            _write_whole(target, content)
    except OSError as error:
        raise Refused(Problem(f"the file cannot be written: {error.strerror or error}", Place(str(path)))) from None
    return Exported(list(files), written.notes)


def _write_whole(target: Path, content: bytes) -> None:
    """Write the file in one step, so that a failure leaves neither half a file nor a damaged older one."""
    # Not from tempfile, whose files and folders are private to their owner, as the export would then be.
    draft = target.parent / f".ratingbook-{secrets.token_hex(8)}"
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

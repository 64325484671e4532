"""Lists, events, the whole book and the static site, as files for other programs."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office.export import Exported
from ratingbook.web.desk.downloads import download
from ratingbook.web.desk.member_filters import member_filters, offered
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows
from ratingbook.web.folder import MANIFEST
from ratingbook.web.render import Page
from ratingbook.web.static_site import write_site

MOST_EVENTS = 200
# Each format, with its file's ending and its name on the page.
LIST_FORMATS = {
    "xlsx": (".xlsx", "Spreadsheet (xlsx)"),
    "csv": (".csv", "CSV"),
    "json": (".json", "JSON"),
    "pairing": (".txt", "For pairing programs"),
}
EVENT_FORMATS = {
    "xlsx": (".xlsx", "Spreadsheet (xlsx)"),
    "csv": (".csv", "CSV"),
    "trf": (".trf", "FIDE report (TRF16)"),
    "dbf": (".zip", "US Chess report (DBF files)"),
}
EVENT_DETAILS = {
    "city": "City",
    "state": "State",
    "zip": "ZIP code",
    "country": "Country",
    "affiliate": "US Chess affiliate's id",
    "director": "Director's US Chess id",
    "assistant": "Assistant's US Chess id",
    "federation": "Federation",
    "arbiter": "Chief arbiter",
    "rounds": "Number of rounds",
}


class _NotesUnread(Exception):
    """The file comes with notes, which the officer should read before sending it on."""


@shows("/desk/export")
def export_page(call: Call, **values: Any) -> Page:
    events = call.book.events().reverse().head(MOST_EVENTS).select("id", "event", "section", "end").rows()
    return desk_page(
        "export",
        "Export",
        lists=call.book.rulebook.lists,
        days=[str(day) for day in reversed(call.book.published_dates())],
        events=[(key, ", ".join(str(part) for part in parts if part) or f"Event {key}") for key, *parts in events],
        has_older_events=len(events) == MOST_EVENTS,
        list_formats=[(name, words) for name, (_, words) in LIST_FORMATS.items()],
        event_formats=[(name, words) for name, (_, words) in EVENT_FORMATS.items()],
        details=EVENT_DETAILS,
        offered=offered(call.book),
        **values,
    )


@shows("/desk/export/list", offered_on="/desk/export")
def export_list(call: Call) -> Answer:
    form = call.form

    def write(path: Path) -> Exported:
        which = form.given(("published", "as_of", "list", "rating_class", "active_since", "show"))
        ages = {name: form.number(name, "an age") for name in ("under", "over")}
        return call.book.export_list(path, form["format"], **which | ages | member_filters(form))  # type: ignore[arg-type]

    return _exported(call, "ratings", LIST_FORMATS, write)


@shows("/desk/export/event", offered_on="/desk/export")
def export_event(call: Call) -> Answer:
    form = call.form

    def write(path: Path) -> Exported:
        if not (form["event"] or form["older"]):
            raise Refused("choose an event")
        event = form["older"] or f"#{form['event']}"
        if form["all_sections"] and not form["older"]:
            names = call.book.events().filter(pl.col("id") == form.number("event"))["event"]
            event = next(iter(names), "") or event
        return call.book.export_event(event, path, form["format"], details=form.given(EVENT_DETAILS))

    return _exported(call, "event", EVENT_FORMATS, write)


def _exported(call: Call, stem: str, formats: dict[str, tuple[str, str]], write: Callable[[Path], Exported]) -> Answer:
    def write_if_read(path: Path) -> None:
        if (notes := write(path).notes) and not call.form["notes_read"]:
            raise _NotesUnread(*notes)

    try:
        if call.form["format"] not in formats:
            raise Refused("choose a format")
        return download(f"{stem}-{date.today()}{formats[call.form['format']][0]}", write_if_read)
    except _NotesUnread as unread:
        return export_page(call, notes=unread.args)
    except Refused as refusal:
        return export_page(call, problems=refusal.problems)


@shows("/desk/export/book", offered_on="/desk/export")
def export_book(call: Call) -> Answer:
    return download(f"book-{date.today()}", call.book.export_book)


@shows("/desk/export/site", offered_on="/desk/export")
def export_site(call: Call) -> Answer:
    def write(folder: Path) -> None:
        write_site(call.site.versions.latest().book, folder)
        (folder / MANIFEST).unlink()

    return download(f"site-{date.today()}", write)

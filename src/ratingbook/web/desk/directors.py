"""The directors' file, which any signed-in reporter may download. It takes no filter, as that could tell a field."""

from datetime import date

from ratingbook.office.export import DIRECTORS_FORMS, directors_files
from ratingbook.web.accounts import OFFICER
from ratingbook.web.desk.downloads import check_format, download
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, shows
from ratingbook.web.render import Page


def _is_officer(call: Call) -> bool:
    return call.account is not None and call.account.role == OFFICER


@shows("/desk/directors", to=SIGNED_IN)
def directors_page(call: Call) -> Page:
    table = call.book.directors_table()
    return desk_page(
        "directors",
        "The directors' file",
        players=len(table),
        notes=directors_files(table, "csv").notes,
        lists=call.book.rulebook.lists,
        is_officer=_is_officer(call),
    )


@shows("/desk/directors/export", to=SIGNED_IN)
def export_directors(call: Call) -> Answer:
    form, full_names = call.form, bool(call.form["full_names"]) and _is_officer(call)
    check_format(form["format"], DIRECTORS_FORMS)
    return download(
        f"players-{date.today()}.{form['format']}",
        lambda path: call.book.export_directors(path, full_names=full_names, list=form["list"] or None),
    )

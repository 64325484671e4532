"""Files and typed games as a form sends them, and the officer's import of files."""

from collections import Counter
from contextlib import suppress
from functools import cache, partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.results import NO_RESULT, read_result
from ratingbook.model.wording import quoted
from ratingbook.office import previews
from ratingbook.office.rating import read
from ratingbook.office.uploads import LARGEST_UPLOAD, Upload
from ratingbook.web.desk import column_menus
from ratingbook.web.desk.changes import MOST_SHOWN, decide
from ratingbook.web.desk.import_questions import as_rosters, with_printed_ratings_settled
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.desk.typed_names import split_name
from ratingbook.web.forms import WebForm, pasted
from ratingbook.web.inbox import Enclosure
from ratingbook.web.questions import OF_FILES, answers_in, with_answers
from ratingbook.web.reading import reading_options
from ratingbook.web.render import Page

KINDS = ("games", "roster", "adjustments")
OF_ALL_TYPED_GAMES = ("date", "event", "round", "time_control")
LARGEST_ANSWERS = 8 * 2**20  # a file can raise thousands of questions
# The book takes input of such a name for a new report each time, and not for a file that has come back changed.
PASTED, TYPED = "the pasted table", "the typed table"


def enclosures_of(form: WebForm, kinds: tuple[str, ...] = KINDS) -> list[Enclosure]:
    found = [
        Enclosure(kind, f"{name}.file" if name in (PASTED, TYPED) else name, content)
        for kind, name, content in form.files
        if kind in kinds
    ]
    kind = form["text_kind"] if form["text_kind"] in kinds else "games"
    return found + [Enclosure(kind, PASTED, pasted(form.raw("text")))] * bool(form["text"])


def typed_rows(form: WebForm) -> list[tuple[str, ...]]:
    return [row for row in form.rows("white", "black", "result") if any(row)]


def typed_games(form: WebForm) -> pl.DataFrame:
    rows = typed_rows(form)
    lacking = [
        Problem(f"the game lacks {what}", Place("", number, "row"))
        for number, row in enumerate(rows, 1)
        for cell, what in zip(row, ("White's name", "Black's name (BYE for a bye)", "a result"), strict=True)
        if not cell
    ]
    lacking += [
        Problem(f"result {quoted(result)} {NO_RESULT}", Place("", number, "row"))
        for number, (*_, result) in enumerate(rows, 1)
        if len(result) > 200 or (result and read_result(result) is None)
    ]
    if lacking or not rows:
        raise Refused(lacking or "there are no games to enter")
    shared = {name: pl.lit(form[name]) for name in OF_ALL_TYPED_GAMES if form[name]}
    return pl.DataFrame(rows, ["white", "black", "result"], orient="row").with_columns(**shared)


def without_numbers(games: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
    """Typed games with `Sam Hale #12` as `Sam Hale`, unless two of that name play, and whom each such name means."""
    typed = {text: split_name(text) for text in (*games["white"], *games["black"])}
    alike = Counter(name for name, _ in typed.values())
    spelt = {text: name if name and alike[name] == 1 else text for text, (name, number) in typed.items() if number}
    return games.with_columns(pl.col("white", "black").replace(spelt)), {spelt[text]: typed[text][1] for text in spelt}


def understood(games: list[Any], reading: dict[str, Any], by_file: Any) -> dict[str, Any]:
    """Return the games as the files give them. They are read without the book, so answers about it are left out."""
    own = {name: value for name, value in reading.items() if name not in ("same", "answers", "replace", "roster")}
    own.update(accept_new=True, overlap="different", by_file=by_file)
    found = read(games, **own)
    table = found.table.select("date", "event", "section", "round", "white", "black", "result", "time_control")
    # What every row shares is said once, which leaves a phone room for the names.
    shared = {
        name: table[name][0]
        for name in ("event", "section", "date", "time_control")
        if len(table) and table[name].n_unique() == 1
    }
    return {
        "understood": table.drop(shared).head(MOST_SHOWN).with_columns(pl.col("result").replace("1/2-1/2", "½-½")),
        "understood_of_all": [str(value) for value in shared.values() if value],
        "understood_rows": len(table),
        "understood_notes": found.notes[-1:],
        "has_untitled_games": table["event"].has_nulls(),
    }


@shows("/desk/import")
def import_form(call: Call, **values: Any) -> Page:
    return desk_page("import", "Import", largest=LARGEST_UPLOAD >> 20, **values)


@takes("/desk/import", largest=LARGEST_UPLOAD + 2**16)
def upload(call: Call) -> Answer:
    if not (enclosures := enclosures_of(call.form)):
        return import_form(call, problems=["choose a file, or paste some results"])
    return redirect(f"/desk/import/{call.site.inbox.put(call.who, enclosures)}")


@shows("/desk/import/{number:int}")
@takes("/desk/import/{number:int}", largest=LARGEST_ANSWERS)
def review(call: Call, number: int) -> Answer:
    form, inbox = call.form if call.posted else WebForm(), call.site.inbox
    enclosures = inbox.open(number)
    if form["decline"]:
        inbox.drop(number)
        return redirect("/desk/import")

    options: dict[str, Any] = reading_options(form) | form.given(["replace", "encoding"])
    if columns := column_menus.chosen_columns(form):
        options["columns"] = columns

    @cache
    def files(kind: str, roster: str = "") -> list[Any]:
        """`roster` is the name of a file that was sent as results, and is to be read as a roster."""
        chosen = (each for each in enclosures if kind == ("roster" if each.name == roster else each.kind))
        return [Upload(each.name, each.content) for each in chosen]

    def act(roster: str = "", **how: Any) -> Any:
        how["columns"] = previews.with_columns(how.get("columns", {}), columns)  # a menu outranks an earlier answer
        games, rosters, adjustments = (files(kind, roster) for kind in KINDS)
        try:
            import_files = partial(call.book.import_results, games, roster=rosters, adjustments=adjustments)
            return with_printed_ratings_settled(import_files, **how)
        except Refused as refusal:
            raise Refused(as_rosters(call.book, games, refusal.problems, how)) from None

    keywords = (*OF_FILES, "replace", "roster")
    shown: dict[str, Any] = {"has_options": True, "files": [each.name for each in enclosures], "form": form}
    page = decide(call, act, None, keywords, options, lambda _: inbox.drop(number), "review", **shown)
    if isinstance(page, Page):
        reading = with_answers({**call.book.settings.reading, **options}, answers_in(form), keywords)
        reading["columns"] = previews.with_columns(reading.get("columns", {}), columns)
        page.values.update(columns_chosen=bool(columns), kept_columns=column_menus.kept_values(columns, []))
        with suppress(Refused):  # the import itself lists the problems
            by_file, roster = previews.as_remembered(call.book, reading), reading.get("roster", "")
            found = _previews(call, page, {kind: files(kind, roster) for kind in KINDS}, by_file)
            page.values.update(
                previews=[(each, column_menus.menus(each, columns)) for each in found],
                kept_columns=column_menus.kept_values(columns, found),
            )
            page.values.update(understood(files("games", roster), reading, by_file))
    return page


def _previews(call: Call, page: Page, files: dict[str, list[Upload]], by_file: Any) -> list[previews.Preview]:
    """Return one table of each kind: the first whose columns are unclear, or else the first."""
    asked = (problem for question in page.values.get("questions", ()) for problem, _ in question.problems)
    unclear = [
        each.place.source for each in (*page.values.get("problems", ()), *asked) if each.code == previews.UNCLEAR
    ]
    found = []
    for kind, uploads in files.items():
        in_doubt = [each for each in uploads if any(source.startswith(each.name) for source in unclear)]
        for file in (in_doubt or uploads)[:1]:
            if (shown := previews.preview(call.book, file, kind, by_file)) and (shown.is_complete or in_doubt):
                found.append(shown)
    return found

"""What a rating would become, from typed opponents or a pasted crosstable. Nothing is kept."""

from itertools import chain, repeat
from typing import Any

from ratingbook.model.problems import Refused
from ratingbook.office.calculator import (
    COLOURS,
    ESTABLISHED_RD,
    MOST_OPPONENTS,
    RESULTS,
    calculate,
    colour_matters,
    extra_figures,
    label_of,
)
from ratingbook.office.rating import rate
from ratingbook.office.uploads import Upload
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.rules import rulebook_classes
from ratingbook.web.forms import WebForm, pasted
from ratingbook.web.questions import OF_FILES, Asker, answers_in, with_answers
from ratingbook.web.reading import reading_options
from ratingbook.web.render import Page, page


def calculator_page(book: PublicBook, form: WebForm, pasting: bool) -> Page:
    """The book's own settings apply whenever its rulebook is the one chosen."""
    own, rulebooks = book.rulebook, [(each.name, each.title) for each in rulebook_classes()]
    rules, colours = form["rules"] or own.name, chain(form.all("colour"), repeat(""))
    rows = [(*row, colour) for row, colour in zip(form.rows("opponent", "result"), colours, strict=False) if any(row)]
    chosen: dict[str, Any] = {"start": own.start, "settings": own.changed} if rules == own.name else {}
    extras = sorted({name for each, _ in rulebooks for name in extra_figures(each)})
    keywords = (*OF_FILES, "start") if pasting else ()
    values: dict[str, Any] = {}
    answers = []
    try:
        if form["start"]:
            chosen["start"] = form.number("start", "the starting rating")
        if pasting and form["text"]:
            answers = answers_in(form)
            options = reading_options(form) | chosen | {"use_printed": True, "accept_new": True}
            values = _from_crosstable(form, rules, with_answers(options, answers, keywords))
        elif not pasting and (rows or form["rating"]):
            yours = {name: form[name] for name in ("rating", "games", "peak", "floor", "adult", *extra_figures(rules))}
            values = {"explanation": calculate(yours, rows, rules, form["control"], **chosen)}
    except Refused as refusal:
        problems, questions = Asker(keywords).questions(refusal.problems)
        values = {"problems": problems[:20], "questions": questions}
    return page(
        "calculator",
        "Calculator",
        "calculator",
        form=form,
        answers=answers,
        pasting=pasting,
        rules=rules,
        rulebooks=rulebooks,
        rows=rows[:MOST_OPPONENTS],
        results=list(RESULTS.items()),
        colours=list(COLOURS.items()) if colour_matters(rules, chosen.get("settings")) else [],
        extras=[
            (
                name,
                label_of(name),
                ", ".join(title for each, title in rulebooks if name in extra_figures(each)),
            )
            for name in extras
        ],
        established_rd=ESTABLISHED_RD if "explanation" in values and "rd" in extra_figures(rules) else None,
        **values,
    )


def _from_crosstable(form: WebForm, rules: str, options: dict[str, Any]) -> dict[str, Any]:
    ratings = rate(Upload("the pasted text", pasted(form.raw("text"))), rules, compiled=False, **options)
    values: dict[str, Any] = {
        "table": ratings.table.rows(named=True),
        "notes": ratings.notes,
        "names": sorted(set(ratings.table["player"])),
    }
    return values | ({"explanation": ratings.explain(form["player"])} if form["player"] in values["names"] else {})

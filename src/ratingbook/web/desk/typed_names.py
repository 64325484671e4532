"""Whom a name typed at the desk means. This is settled on the server, so no script and no connection can alter it.

A full name, an id or a bye is taken at its word. So is one whole word of a name, if nobody else's name could be meant,
and the preview says so. Anything else is asked about, so that nobody becomes a new player by a slip.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from ratingbook.model import names
from ratingbook.model.problems import Advice, Choice, Problem, Refused
from ratingbook.model.wording import quoted, some
from ratingbook.office.book import Book
from ratingbook.views import queries
from ratingbook.views.changes import Change
from ratingbook.views.search import matching, searchable
from ratingbook.web.desk.paging import for_each_version

MOST_OFFERED = 12
_SOMEBODY_NEW = Choice("Somebody new", {"accept_new": True}, None)


@for_each_version
def members(book: Book) -> pl.DataFrame:
    table = queries.members(book.snapshot())
    return searchable(table, table["name"]).sort("key", "id")


def split_name(text: str) -> tuple[str, str]:
    """The desk offers namesakes as `Sam Hale #12`. Return the name, and the number if there is one."""
    found = re.fullmatch(r"(.*?) ?(#[0-9]{1,9})", text[:300])
    return (found[1], found[2]) if found else (text, "")


def player_meant(text: str) -> str:
    name, number = split_name(text)
    return number or name


def known_player(book: Book, text: str) -> int:
    """Return the id of the one player who has this full name, id or number, or raise Refused."""
    _is_plain(book, text)  # refuses a name with somebody else's number
    return book.snapshot().people.find(player_meant(text))


def offered_name(book: Book, player: int) -> str:
    """Return the player's full name, with the number only if others share the name."""
    people = book.snapshot().people
    name = people.name(player)
    return name if len(people.matches(name)) == 1 else f"{name} #{player}"


def with_players(
    book: Book, typed: Iterable[str], act: Callable[..., Change], how: Mapping[str, Any], may_be_new: bool = True
) -> Change:
    """Call `act` with a mapping from each typed name to the player as the book takes one, and the keywords in `how`.

    Raises Refused with the questions about the names, together with those that `act` has.
    """
    answers, meant, questions, notes = how.get("answers", {}), {}, list[Problem](), list[str]()
    for text in dict.fromkeys(typed):
        meant[text] = player_meant(text)
        if _is_plain(book, text):
            continue
        words = _words(text)
        if text in answers:
            # The book remembers another spelling of a name, but a part of one must be asked about each time.
            if (answer := answers[text]) and (len(words) == 1 or answer.startswith("#")):
                meant[text] = answer
            continue
        fitting = _fitting(book, text, words)
        if len(fitting) == len(words) == 1 and words[0] in fitting[0]["key"].split():
            meant[text] = f"#{fitting[0]['id']}"
            instead = [Choice("No, this is somebody new", {"answers": {text: None}})] * may_be_new
            notes.append(Advice(f"{quoted(text)} is taken as {fitting[0]['name']}.", *instead))
        elif fitting or may_be_new:
            questions.append(_question(book, text, fitting, may_be_new))
    if not questions:
        change = act(meant, **how)
        return replace(change, notes=[*notes, *change.notes])
    try:
        if may_be_new:
            act(meant, **{**how, "dry_run": True})
    except Refused as refusal:
        questions = _together(book, questions, refusal.problems)
    raise Refused(questions)


def _is_plain(book: Book, text: str) -> bool:
    """Return whether the text leaves nothing to ask here: it is a known name, a number, a bye, or no name at all."""
    people, (name, number) = book.snapshot().people, split_name(text)
    if number:
        if name and (player := people.find(number)) not in people.matches(name):
            raise Refused(f"{number} is {people.name(player)}, and not {quoted(name)}; leave out one of the two")
        return True
    if book.settings.reading.get("exact_names"):
        is_known = text in people.register.aliases["name"]
    else:
        is_known = bool(people.matches(text))
    return is_known or not any(map(str.isalpha, text)) or _is_bye(text)


def _is_bye(text: str) -> bool:
    return names.letters(pl.Series([text.lower()]))[0] in names.NOBODY_KEYS or bool(
        re.match(names.BYE_WITH_REMARK, text)
    )


def _words(text: str) -> list[str]:
    return str(searchable(pl.DataFrame({"name": [text]}), pl.Series([text]))["key"][0]).split()


def _fitting(book: Book, text: str, words: list[str]) -> list[dict[str, Any]]:
    """Return some of the players in whose names each of the words begins a word."""
    begun = (pl.col("key").str.contains(rf"(?:^| ){pl.escape_regex(word)}") for word in words)
    return matching(members(book), text).filter(begun).head(MOST_OFFERED).to_dicts() if words else []


def _question(book: Book, text: str, fitting: list[dict[str, Any]], may_be_new: bool) -> Problem:
    if not fitting:
        return Problem(f"{quoted(text)} is not in the book", code="new-player", choices=(_SOMEBODY_NEW,), subject=text)
    rated = book.ratings().rows.filter(pl.col("player_id").is_in([each["id"] for each in fitting]))
    ratings = dict(rated.drop_nulls("rating").select("player_id", "rating").reverse().iter_rows())
    choices = []
    for each in fitting:
        rating = f"rated {ratings[each['id']]}" if each["id"] in ratings else "no rating yet"
        label, number = ", ".join(filter(None, (each["name"], each["club"], rating))), f"#{each['id']}"
        choices.append(Choice(label, {"same": {text: number}}, number))
    message = f"{quoted(text)} could be {some([each['name'] for each in fitting], 3, ' or ')}"
    return Problem(message, code="close-name", choices=(*choices, *[_SOMEBODY_NEW] * may_be_new), subject=text)


def _together(book: Book, questions: list[Problem], others: list[Problem]) -> list[Problem]:
    """Return both lists, with one question about each name that has the candidates of both."""
    people, ours, found = book.snapshot().people, {names.one_line(each.subject): each for each in questions}, []
    undecided = {name for name, each in ours.items() if len(each.choices) > 1}
    for problem in others:
        if own := ours.pop(problem.subject, None):
            offered = {player for each in problem.choices if each.alone for player in people.matches(each.alone)}
            more = (each for each in own.choices if each.alone and int(each.alone[1:]) not in offered)
            found.append(problem._replace(subject=own.subject, choices=(*more, *problem.choices)))
        elif not (problem.doubt and problem.doubt.name in undecided):
            found.append(problem)
    return [*ours.values(), *found]

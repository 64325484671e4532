"""Questions about uploaded files that only the desk asks, as the command line has its options in plain sight."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ratingbook.model.problems import Advice, Choice, Place, Problem, Refused
from ratingbook.office import previews
from ratingbook.office.book import Book
from ratingbook.office.uploads import Upload
from ratingbook.views.changes import Change

_PRINTED_RATINGS = Problem(
    "the file prints ratings for new players, but does not say that they are on this rulebook's lists",
    code="printed-ratings",
    choices=(
        Choice("Start them from the printed ratings", {"use_printed": True}),
        Choice("Do not use them", {"use_printed": False}),
    ),
)


def as_rosters(book: Book, games: Iterable[object], problems: list[Problem], how: Mapping[str, Any]) -> list[Problem]:
    """Return the problems, with one question in place of those of each file that is a roster and not results."""
    unread = {each.place.source for each in problems if each.code in (previews.UNCLEAR, "unknown-format")}
    for file in games:
        if not isinstance(file, Upload) or not any(source.startswith(file.name) for source in unread):
            continue
        by_file = previews.as_remembered(book, how)
        as_games, as_roster = (previews.preview(book, file, kind, by_file) for kind in ("games", "roster"))
        if as_games and any(column.ours == "result" for column in as_games.columns):
            continue
        if as_roster and as_roster.is_complete:
            choice = Choice("Read it as a roster", {"roster": file.name})
            question = Problem("this looks like a list of players, not results", Place(file.name), "roster", (choice,))
            problems = [question, *(each for each in problems if not each.place.source.startswith(file.name))]
    return problems


def with_printed_ratings_settled(act: Callable[..., Change], **how: Any) -> Change:
    """Call `act`, but ask first if the files print ratings that would go unused. A master would start as a beginner."""
    if not how.get("dry_run") or "use_printed" in how:
        return act(**how)
    try:
        change = act(**how)
    except Refused as refusal:
        if not (lacking := _lacking_ratings(refusal)):
            raise
        try:
            act(**how, use_printed=True)
        except Refused as with_printed:
            if _lacking_ratings(with_printed) == lacking:
                raise refusal from None
        raise Refused(_PRINTED_RATINGS) from None
    choices = (choice for note in change.notes if isinstance(note, Advice) for choice in note.choices)
    if any("use_printed" in choice.answer for choice in choices):
        raise Refused(_PRINTED_RATINGS)
    return change


def _lacking_ratings(refusal: Refused) -> int:
    return sum(each.code == "no-start" for each in refusal.problems)

"""What the commands that change a book share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.options import Format, OutputFormat, option, pairs, reads_results
from ratingbook.cli.output import show, tell, working

if TYPE_CHECKING:
    from ratingbook.views.changes import Change

T = TypeVar("T")
Player = Annotated[str, typer.Argument(metavar="PLAYER", help="A name, an id, or the book's own number, as '#12'.")]
Text = str | None
DryRun = Annotated[bool, option("--dry-run", None, "Show who would move, and write nothing.")]
Reason = Annotated[Text, option("--reason", "TEXT", "Why, for the log.")]
Who = Annotated[Text, option("--who", "NAME", "Who, for the log; by default the login name.")]

_SHARED: dict[str, tuple[Any, Any]] = {
    "dry_run": (DryRun, False),
    "reason": (Reason, None),
    "who": (Who, None),
    "form": (OutputFormat, Format.TABLE),
    "book_path": (BookPath, None),
}


def gathers(name: str, **options: Any) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Give a command these options in the place of its keyword-only parameter `name`, which gets them as a dict."""

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        @wraps(command)
        def gathering(*first: Any, **given: Any) -> T:
            gathered = {each: given.pop(each) for each in options}
            return command(*first, **given, **{name: gathered})

        own = list(inspect.signature(command).parameters.values())
        at = [each.name for each in own].index(name)
        own[at : at + 1] = [_keyword(each, kind, None) for each, kind in options.items()]
        return _taking(gathering, own)

    return decorate


def _keyword(name: str, kind: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _taking(command: Callable[..., T], parameters: list[inspect.Parameter]) -> Callable[..., T]:
    """Typer reads a command's options from its signature and annotations."""
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def takes_answers(*keywords: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command that takes typed text these reading options, and those for its dates and single questions."""
    return lambda command: reads_results(command, (*keywords, "day_first", "month_first", "answers"))


def columns_set(written: list[str] | None) -> dict[str, str]:
    """What --set COLUMN=VALUE gave."""
    return {name.strip().lower().replace("-", "_"): value for name, value in pairs(written, "--set").items()}


def changes_book(command: Callable[..., "Change"]) -> Callable[..., None]:
    """Make a command of a function of `book`, `how` and its own options: it is previewed and shown."""
    own = list(inspect.signature(command).parameters.values())[2:]
    rest = [each for each in own if each.kind == each.VAR_KEYWORD]
    shared = [_keyword(name, kind, default) for name, (kind, default) in _SHARED.items()]

    @wraps(command)
    def changing(form: Format, book_path: str | None, **given: Any) -> None:
        book, how = open_book(book_path), {name: given.pop(name) for name in ("dry_run", "reason", "who")}
        with working("Working out the change"):
            change = command(book, how, **given)
        show_change(change, form)

    return _taking(changing, [*(each for each in own if each not in rest), *shared])


def show_change(change: "Change", form: Format) -> None:
    show(change.moves, form, change.__str__)
    tell(change.notes if form == Format.TABLE else [change.without_moves(), *change.notes])

"""What the analysis commands share: the options that name files or the book, opening those, and showing progress."""

import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial, wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli import options
from ratingbook.cli.book_path import BookPath, find_book, open_book
from ratingbook.cli.options import inputs, option, pairs, reads_results
from ratingbook.cli.output import tell, working
from ratingbook.model.problems import Misused

if TYPE_CHECKING:
    from ratingbook.office.analysis import Analysis

Command = Callable[..., None]
Opener = Callable[[], AbstractContextManager["Analysis"]]

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FILE...]", help="Results, in any format we read; with none, the book.", show_default=False
    ),
]
Rules = Annotated[str | None, option("--rules", "NAME", "The rulebook that the files are rated under.")]
ListName = Annotated[
    str | None, option("--list", "NAME", "The rulebook's list whose games are used; by default the first with any.")
]

_QUIET_SECONDS, _LOG_EVERY = 1, 10


def analyses(without: str = "") -> Callable[[Command], Command]:
    """Give a command the options of `_opened` and the reading options. Its first argument opens what they name."""

    def decorate(command: Command) -> Command:
        own = list(inspect.signature(command).parameters.values())[1:]
        shared = [each for each in inspect.signature(_opened).parameters.values() if each.name != without]

        @wraps(command)
        def with_source(**given: Any) -> None:
            chosen = {each.name: given.pop(each.name) for each in own}
            command(partial(_opened, **given), **chosen)

        with_source.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        return reads_results(with_source)

    return decorate


@contextmanager
def _opened(
    files: Files = None,
    book: BookPath = None,
    rules: Rules = None,
    roster: options.Roster = None,
    adjustments: options.Adjustments = None,
    start: options.Start = None,
    settings: options.Settings = None,
    list_name: ListName = None,
    **reading: Any,
) -> "Iterator[Analysis]":
    if files and book:
        raise Misused("give files or --book, not both")
    if not files and find_book(book) is None:
        raise Misused("name the files of results, or give --book PATH")
    from ratingbook.office.analysis import Analysis

    with ExitStack() as stack:
        with working("Reading"):
            analysis = Analysis.of(
                inputs(files) if files else stack.enter_context(open_book(book)),
                rules,
                roster=inputs(roster) or None,
                adjustments=inputs(adjustments) or None,
                start=start,
                settings=pairs(settings, "--set") or None,
                list_name=list_name,
                progress=_progress(stack),
                **reading,
            )
        yield analysis


def _progress(stack: ExitStack) -> Callable[[str, int, int], None]:
    """Return a callback that shows a bar on a terminal until the stack closes, and elsewhere a line now and then."""
    terminal, bar = sys.stderr.isatty(), None
    due = time.monotonic() + (_QUIET_SECONDS if terminal else _LOG_EVERY)

    def report(doing: str, done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if not terminal:
            due = time.monotonic() + _LOG_EVERY
            tell([f"{doing}: {done:,} of {total:,}"])
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress

            columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
            bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
            bar.add_task(doing)
        bar.update(bar.task_ids[0], description=doing, completed=done, total=total)

    return report

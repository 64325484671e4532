"""Results go to standard output; notes and progress go to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING, Any

from ratingbook.cli.options import Format, as_option
from ratingbook.model.problems import choice_lines
from ratingbook.model.progress import listening

if TYPE_CHECKING:
    import polars as pl

_PATIENCE = 1  # seconds before a bar is shown


def show(table: "pl.DataFrame", form: Format, text: Callable[[], str] | None = None) -> None:
    """Print the table in this format. `text` returns what to print for reading, where that is more than the table."""
    from ratingbook.views.downloads import write_table
    from ratingbook.views.text import frame_text

    if form == Format.TABLE:
        print(text() if text else frame_text(table))
    else:
        sys.stdout.flush()
        write_table(table, form, sys.stdout.buffer)
    sys.stdout.flush()


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, *choice_lines(getattr(note, "choices", ()), as_option), sep="\n", file=sys.stderr)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Show a moving bar while the block runs, if it lasts over a second and there is a terminal.

    While many files are being read, the bar counts them.
    """
    bars: list[Any] = []

    def begin() -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
        bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
        bar.add_task(doing, total=None)
        bar.start()
        bars.append(bar)

    def count_files(done: int, files: int) -> None:
        for bar in bars:
            (task,) = bar.tasks
            task.description = f"Read {done:,} of {files:,} files" if done < files else doing
            task.completed, task.total = done, files if done < files else None

    timer = Timer(_PATIENCE, begin)
    if sys.stderr.isatty():
        timer.start()
    try:
        with listening(count_files):
            yield
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        for bar in bars:
            bar.stop()

"""The command line: a thin skin on the office. Commands import what they need when they run, so --help is quick."""

import gc
import io
import os
import sys
from functools import partial
from importlib import import_module
from typing import Annotated

import typer
from typer.models import CommandInfo

from ratingbook.cli import windows
from ratingbook.cli.hints import with_hint
from ratingbook.cli.options import as_option
from ratingbook.model.problems import Misused, Refused, problem_lines
from ratingbook.model.progress import hearing

_PARTS = ("rating", "audit", "book", "leagues", "analysis", "web")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ratingbook {version('ratingbook')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def application(wanted: str = "") -> typer.Typer:
    """All the commands, or only the wanted one: building the rest takes longer than rating a club."""
    app = typer.Typer(
        help="A chess rating office: results in, ratings out, with the working shown.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for part in _PARTS:
        commands: typer.Typer = import_module(f"{__name__}.{part}").commands
        for command in _commands_in(commands):
            if command.callback and wanted == (command.name or command.callback.__name__):
                app.registered_groups, app.registered_commands = [], [command]
                return app
        app.add_typer(commands)
    return app


def _commands_in(part: typer.Typer) -> list[CommandInfo]:
    unnamed = [group.typer_instance for group in part.registered_groups if group.typer_instance and not group.name]
    return [*part.registered_commands, *(command for each in unnamed for command in _commands_in(each))]


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 for success, 1 for refused input and 2 for wrong usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = [windows.unquoted(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    command = words[0] if words else ""
    try:
        with hearing(lambda sentence: print(sentence, file=sys.stderr)):
            application(command)(words, prog_name="ratingbook")
    except Refused as refusal:
        print(
            *problem_lines(map(with_hint, refusal.problems), partial(as_option, command=command)),
            sep="\n",
            file=sys.stderr,
        )
        if len(refusal.problems) > 1:
            print(f"{len(refusal.problems):,} problems in all.", file=sys.stderr)
        sys.exit(2 if isinstance(refusal, Misused) else 1)
    except UnicodeEncodeError:
        print("An argument is not in this terminal's encoding; set the terminal and locale to UTF-8.", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # Polars reports a closed pipe, as from `| head`, without its number.
        if "Broken pipe" not in str(error):
            print(f"{error.filename or 'The output'} could not be used: {error.strerror or error}", file=sys.stderr)
        sys.exit(1)


def as_process() -> None:
    """`main`, where the whole process is ours to tune."""
    # NumPy's linear algebra would start a thread a core, which no command needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage; looking through them, above all at exit, is wasted time.
    gc.set_threshold(700_000)
    if sys.argv[1:2] in (["rate"], ["player"], ["explain"]):
        # Numba would spend a quarter of its start-up on SciPy's linear algebra, which is optional and no rule uses.
        sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]
    try:
        main()
    finally:
        gc.freeze()

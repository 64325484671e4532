"""Options that several commands share."""

import inspect
import re
import shlex
import sys
from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any, BinaryIO

import typer

from ratingbook.cli import windows
from ratingbook.cli.questions import with_questions
from ratingbook.model.problems import Misused


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def option(name: str, metavar: str | None, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help_text, show_default=False)


Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Results in any format we read, or folders of them; - for standard input."),
]
Rules = Annotated[str, option("--rules", "NAME", "The rulebook; `ratingbook rules` lists them.")]
Roster = Annotated[list[str] | None, option("--roster", "FILE", "Players and the ratings they bring.")]
Adjustments = Annotated[
    list[str] | None, option("--adjustments", "FILE", "Dated changes made by hand: ratings, floors, prizes, titles.")
]
Start = Annotated[float | None, option("--start", "N", "The rating assumed for a player who has none.")]
Settings = Annotated[list[str] | None, option("--set", "NAME=VALUE", "Change a setting of the rulebook, such as k=24.")]
AsOf = Annotated[str | None, option("--as-of", "DATE", "The ratings as they stood at the close of this day.")]
WithoutMatches = Annotated[bool, option("--without-matches", None, "Leave matches out, as for choosing invitations.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to write the result.")]

_READING: dict[str, tuple[Any, str | None, str]] = {
    "columns": (list[str] | None, "OURS=THEIRS", "Our column is the one with this header, or at this position from 1."),
    "encoding": (str | None, "NAME", "The files' text encoding, such as cp1250."),
    "no_moves": (str | None, "played|forfeit", "What a PGN game with a result and no moves is."),
    "date": (str | None, "DATE", "The date of played games that have none."),
    "day_first": (bool, None, "Read 05/06/2025 as 5 June."),
    "month_first": (bool, None, "Read 05/06/2025 as May 6."),
    "date_is_end": (bool, None, "A PGN's Date tag is the day the game ended."),
    "event": (str | None, "NAME", "The event of rows and crosstables that name none."),
    "events": (str | None, "named|day|week|month", "What makes one event, in place of the usual reading."),
    "time_control": (str | None, "TEXT", "The time control of every game, such as G/90;d5."),
    "home_white": (str | None, "even|odd|all|none", "The boards on which the home team has White; by default even."),
    "same": (list[str] | None, "NAME=PLAYER", "A reported name means this player."),
    "accept_new": (bool, None, "New names that are close to known ones are new people."),
    "accept_same": (bool, None, "Known names with another birth year or grade are the known players."),
    "exact_names": (bool, None, "Compare names letter for letter, as for engines and user names."),
    "overlap": (str | None, "same|different", "Whether rows that may repeat known games are those games."),
    "update": (bool, None, "Take the new result or detail, and apply what a file's new version changes or removes."),
    "roster_ratings": (str | None, "starting|current", "Whether a roster's ratings are from before the book's games."),
    "use_printed": (bool, None, "Start players from a crosstable's ratings, whoever issued them."),
    "partial": (bool, None, "Take the games that a crosstable shows, though its totals say that some are missing."),
    "answers": (list[str] | None, "QUESTION=ANSWER", "The answer to one question, as the question shows it."),
}


def reads_results(command: Callable[..., None], only: Collection[str] = _READING) -> Callable[..., None]:
    """Give a command the reading options, or `only` some. Those that the user sets arrive in its `**reading`.

    On a terminal, questions are asked and the command is run again with the answers.
    """
    own = [each for each in inspect.signature(command).parameters.values() if each.kind != each.VAR_KEYWORD]
    names = {each.name for each in own}
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if kind is bool else None,
            annotation=Annotated[kind, option(_option_name(name), metavar, help_text)],
        )
        for name, (kind, metavar, help_text) in _READING.items()
        if name in only and name not in names
    ]

    @wraps(command)
    def with_reading(**given: Any) -> None:
        reading = {each.name: value for each in shared if (value := given.pop(each.name))}
        reading |= {name: pairs(each, _option_name(name)) for name, each in reading.items() if isinstance(each, list)}
        with_questions(lambda answers: command(**given, **answers), reading, only)

    with_reading.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    with_reading.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return with_reading


_OPTION_NAMES = {
    "columns": "column",
    "settings": "set",
    "answers": "answer",
    "list_name": "list",
    "from_date": "from",
    "to_date": "to",
}
_OWN_OPTION_NAMES = {("backtest", "since"): "from"}


def _option_name(keyword: str) -> str:
    return "--" + _OPTION_NAMES.get(keyword, keyword).replace("_", "-")


def as_option(keyword: str, value: object, command: str = "") -> str:
    """Write a keyword of the library, with its value, as it is typed on the command line."""
    name = _option_name(_OWN_OPTION_NAMES.get((command, keyword), keyword))
    if isinstance(value, Mapping):
        return " ".join(as_option(keyword, f"{left}={right}") for left, right in value.items())
    if value is True:
        return name
    text = str(value)
    # Double quotes work in every shell, but a shell reads some characters even inside them.
    quoted = shlex.quote(text) if re.search(r'["$`!\\]', text) and not windows.IS_WINDOWS else f'"{text}"'
    return f"{name} {text if re.fullmatch(r'[A-Za-z0-9=.-]+', text) else quoted}"


def pairs(written: list[str] | None, name: str) -> dict[str, str]:
    found = {}
    for text in written or ():
        left, equals, right = text.partition("=")
        if not (left and equals):
            raise Misused(f"{name} takes two parts joined by =, not {text!r}")
        found[left] = right
    return found


def inputs(files: list[str] | None) -> list[str | BinaryIO]:
    return [sys.stdin.buffer if file == "-" else file for given in files or () for file in windows.expanded(given)]

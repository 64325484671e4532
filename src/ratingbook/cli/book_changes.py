"""The commands that enter and correct results."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli import options
from ratingbook.cli.book_options import Text, changes_book, columns_set, gathers, takes_answers
from ratingbook.cli.options import inputs, option, reads_results
from ratingbook.model.problems import Misused

if TYPE_CHECKING:
    from ratingbook.office.book import Book
    from ratingbook.views.changes import Change

commands = typer.Typer()
event_commands = typer.Typer(
    help="Start an event, withdraw a player from one, split one, or join two.", no_args_is_help=True
)
commands.add_typer(event_commands, name="event")

_OTHER_COLUMNS = ("time", "termination", "event_start", "event_end", "validated", "half_k", "online", "list_month")
_takes_a_game = gathers(
    "typed",
    date=Annotated[Text, option("--date", "DATE", "The day on which the game ended.")],
    event=Annotated[Text, option("--event", "NAME", "The event's name, or its id as '#12'.")],
    section=Annotated[Text, option("--section", "NAME", "The section.")],
    round=Annotated[Text, option("--round", "N", "The round.")],
    time_control=Annotated[Text, option("--time-control", "TEXT", "Such as G/90;d5 or 90+30.")],
    rated=Annotated[Text, option("--rated", "yes|no", "Whether a played game counts.")],
    kind=Annotated[Text, option("--kind", "tournament|match", "The kind of event.")],
    columns=Annotated[
        list[str] | None,
        option("--set", "COLUMN=VALUE", "Any other column of the games table, such as termination=time."),
    ],
)
# A forfeit by White is written -/+, which would pass for an option.
_DASHES = {"ignore_unknown_options": True}


@commands.command("import")
@reads_results
@changes_book
def import_results(
    book: "Book",
    how: Any,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE...]", help="Results, in any format we read; - for standard input."),
    ] = None,
    roster: options.Roster = None,
    adjustments: options.Adjustments = None,
    source: Annotated[
        Text, option("--source", "NAME", "The name by which this file is known again; by default its own.")
    ] = None,
    replace: Annotated[Text, option("--replace", "EVENT", "Void this event, and enter the files in its place.")] = None,
    **reading: Any,
) -> "Change":
    """Enter results, a roster or adjustments: all of it, or nothing.

    Example: ratingbook import games.csv --roster roster.csv
    """
    return book.import_results(
        inputs(files),
        roster=inputs(roster),
        adjustments=inputs(adjustments),
        source=source,
        replace=replace,
        **reading,
        **how,
    )


@commands.command(context_settings=_DASHES)
@takes_answers("events", "same", "accept_new", "exact_names", "overlap", "update")
@changes_book
@_takes_a_game
def add(
    book: "Book",
    how: Any,
    white: Annotated[str, typer.Argument(metavar="WHITE")],
    black: Annotated[str, typer.Argument(metavar="BLACK")],
    result: Annotated[str, typer.Argument(metavar="RESULT", help="1-0, 0-1, 1/2-1/2, +/-, -/+, -/- or *.")],
    *,
    typed: dict[str, Any],
    **answers: Any,
) -> "Change":
    """Enter one game, dated today unless --date is given.

    Example: ratingbook add "Ann Lee" "Bob Day" 1-0 --event "Club night"
    """
    for text in (white, black, result):
        if text.startswith("--"):
            raise Misused(f"add has no option {text}")
    fields = _fields(**typed)
    return book.add(white, black, result, **fields, **answers, **how)


@commands.command()
@takes_answers("events", "same", "accept_new", "exact_names")
@changes_book
@_takes_a_game
def correct(
    book: "Book",
    how: Any,
    game: Annotated[int | None, typer.Argument(metavar="[ID]", help="The game, as `games` shows it.")] = None,
    result: Annotated[Text, option("--result", "RESULT", "The right result.")] = None,
    white: Annotated[Text, option("--white", "PLAYER", "Who had White.")] = None,
    black: Annotated[Text, option("--black", "PLAYER", "Who had Black.")] = None,
    new_player: Annotated[
        bool, option("--new-player", None, "That name is a new person's, even if it is known.")
    ] = False,
    whole_event: Annotated[
        Text, option("--whole-event", "EVENT", "Correct every game of this event, in place of one.")
    ] = None,
    *,
    typed: dict[str, Any],
    **answers: Any,
) -> "Change":
    """Correct a game, or a whole event.

    Example: ratingbook correct 17 --result 0-1 --reason "scoresheet checked"
    """
    fields = {"result": result, **_fields(**typed), **answers, **how}
    if game is not None and whole_event is None:
        return book.correct(game, white=white, black=black, new_player=new_player, **fields)
    if whole_event is None or game is not None or white or black:
        raise Misused("give the id of a game, or --whole-event without players")
    return book.correct_event(whole_event, **fields)


def _fields(columns: list[str] | None, **named: Text) -> dict[str, Any]:
    others = columns_set(columns)
    if unknown := set(others) - set(_OTHER_COLUMNS):
        raise Misused(f"--set takes {', '.join(_OTHER_COLUMNS)}, not {min(unknown)!r}")
    return named | others


Event = Annotated[str, typer.Argument(metavar="EVENT", help="By name, or as '#12'.")]


@event_commands.command()
@changes_book
def split(
    book: "Book",
    how: Any,
    event: Event,
    day: Annotated[str, option("--from", "DATE", "The first day of the second event.")],
) -> "Change":
    """Make an event's games from a date on an event of their own.

    Example: ratingbook event split "Club Championship" --from 2025-09-01
    """
    return book.split_event(event, day, **how)


@event_commands.command()
@changes_book
def join(
    book: "Book",
    how: Any,
    event: Event,
    others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="The events that become part of it.")],
) -> "Change":
    """Make two or more events one, under the first one's id and name.

    Example: ratingbook event join '#12' '#15'
    """
    return book.join_events(event, *others, **how)


@commands.command()
@changes_book
def void(
    book: "Book",
    how: Any,
    games: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="Games, as `games` shows them.")] = None,
    event: Annotated[Text, option("--event", "EVENT", "A whole event, by name or as '#12'.")] = None,
    adjustment: Annotated[int | None, option("--adjustment", "ID", "An adjustment, as `adjustments` shows it.")] = None,
) -> "Change":
    """Withdraw games, a whole event or an adjustment.

    Example: ratingbook void --event "Spring Open" --reason "not a rated event"
    """
    return book.void(games or (), event=event, adjustment=adjustment, **how)


@commands.command()
@changes_book
def undo(
    book: "Book",
    how: Any,
    change: Annotated[
        int | None, typer.Argument(metavar="[CHANGE]", help="As `log` shows it; by default the last.")
    ] = None,
) -> "Change":
    """Reverse the last change, or an earlier one.

    Example: ratingbook undo 12
    """
    return book.undo(change, **how)


@commands.command()
@changes_book
def publish(
    book: "Book", how: Any, as_of: Annotated[str, option("--as-of", "DATE", "The list's closing day.")]
) -> "Change":
    """Issue a rating list, which never changes afterwards.

    Example: ratingbook publish --as-of 2025-06-30
    """
    return book.publish(as_of, **how)

"""The commands that run sections: starting one, withdrawals, and the games that are still open."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli.book_changes import Event, event_commands
from ratingbook.cli.book_options import Player, Text, changes_book
from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.options import Format, OutputFormat, option, reads_results
from ratingbook.cli.output import show

if TYPE_CHECKING:
    from ratingbook.office.book import Book
    from ratingbook.views.changes import Change

commands = typer.Typer()


@changes_book
def new(
    book: "Book",
    how: Any,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The event's name.")],
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help="In the order of their pairing numbers.")],
    date: Annotated[str, option("--date", "DATE", "The day on which play starts.")],
    cycles: Annotated[int, option("--cycles", "N", "How often each two players meet; in a match, its games.")] = 1,
    section: Annotated[Text, option("--section", "NAME", "The section.")] = None,
    time_control: Annotated[Text, option("--time-control", "TEXT", "Such as G/90;d5 or 90+30.")] = None,
    due: Annotated[Text, option("--due", "DATE", "The day by which all results are due.")] = None,
    points: Annotated[Text, option("--points", "W-D-L", "For a win, a draw and a loss, such as 3-1-0.")] = None,
    under: Annotated[int | None, option("--under", "RATING", "Refuse entrants who are rated this or more.")] = None,
    rating_class: Annotated[Text, option("--class", "NAME", "Refuse entrants of a higher class.")] = None,
    **answers: Any,
) -> "Change":
    """Start an all-play-all, paired by the Berger tables, or a match of two players.

    Example: ratingbook event new "Postal 25" "Ann Lee" "Bob Day" "Cy Fox" --date 2025-01-15 --cycles 2 --under 1800
    """
    return book.new_event(
        name,
        players,
        date=date,
        cycles=cycles,
        section=section,
        time_control=time_control,
        due=due,
        points=points,
        under=under,
        rating_class=rating_class,
        **answers,
        **how,
    )


event_commands.command()(reads_results(new, ("same", "accept_new", "answers")))


@event_commands.command()
@changes_book
def withdraw(
    book: "Book",
    how: Any,
    event: Event,
    player: Player,
    settle_as: Annotated[
        str, option("--as", "loss|forfeit|void", "Rated losses, unrated forfeits, or games that count for nothing.")
    ],
    date: Annotated[Text, option("--date", "DATE", "The day of the withdrawal; by default today.")] = None,
) -> "Change":
    """Settle all the open games of a player who leaves an event.

    Example: ratingbook event withdraw "Postal 25" "Cy Fox" --as forfeit
    """
    return book.withdraw(event, player, settle_as, date=date, **how)  # type: ignore[arg-type]


@event_commands.command("due")
@changes_book
def set_due(book: "Book", how: Any, event: Event, day: Annotated[str, typer.Argument(metavar="DATE|none")]) -> "Change":
    """Set the day by which an event's open games are due.

    Example: ratingbook event due "Postal 25" 2026-03-31
    """
    return book.set_event_due(event, None if day.lower() == "none" else day, **how)


@commands.command("open-games")
def open_games(
    player: Annotated[Text, option("--player", "PLAYER", "One player's games.")] = None,
    event: Annotated[Text, option("--event", "EVENT", "One event, by name or as '#12'.")] = None,
    overdue: Annotated[bool, option("--overdue", None, "Only games that are past the day they were due.")] = False,
    on: Annotated[Text, option("--on", "DATE", "Count the days overdue to this day; by default today.")] = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """List the games that have no result yet, the longest overdue first.

    Example: ratingbook open-games --event "Postal 25" --overdue
    """
    table = open_book(book).open_games(player, event=event, overdue=overdue, on=on)
    shown = table.drop("event_id", "white_player", "black_player") if form == Format.TABLE else table
    show(shown, form, None if len(table) else lambda: f"No game is {'overdue' if overdue else 'open'}.")

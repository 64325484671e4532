"""The commands that show what is in a book."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from ratingbook.cli import options
from ratingbook.cli.book_options import Player, Text, gathers
from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.options import Format, OutputFormat, option
from ratingbook.cli.output import show, tell, working

commands = typer.Typer()

Published = Annotated[Text, option("--published", "DATE|last", "The list issued with this date.")]
Texts = list[str] | None
Ages = list[int] | None
Top = Annotated[int | None, option("--top", "N", "Only those ranked N or better.")]
Per = Annotated[Text, option("--per", "NAME", "A list for each grade, club, age, class or value of a field.")]
Show = Annotated[Texts, option("--show", "FIELD|all", "Add a column for one of the club's own fields.")]
_gathers_filters = gathers(
    "filters",
    list=Annotated[Texts, option("--list", "NAME", "One of the rulebook's lists.")],
    rating_class=Annotated[Texts, option("--class", "NAME", "A rating class.")],
    club=Annotated[Texts, option("--club", "TEXT", "A club, team or school.")],
    grade=Annotated[Texts, option("--grade", "TEXT", "A school grade, or a range such as K-3.")],
    under=Annotated[Ages, typer.Option(metavar="AGE", min=0, max=150, help="Players younger than this.")],
    over=Annotated[Ages, typer.Option(metavar="AGE", min=0, max=150, help="Players of this age or more.")],
    active_since=Annotated[Texts, option("--active-since", "DATE", "Players with a rated game on or after this day.")],
    where=Annotated[Texts, option("--where", "NAME=VALUE", "Players with this value in one of the club's own fields.")],
)


def takes_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the filters, each of which may be repeated, as the keywords that Book takes."""

    @wraps(command)
    def with_where(*first: Any, filters: dict[str, Any], **given: Any) -> None:
        where: dict[str, list[str]] = {}
        for text in filters["where"] or ():
            ((name, value),) = options.pairs([text], "--where").items()
            where.setdefault(name, []).append(value)
        command(*first, filters=filters | {"where": where or None}, **given)

    return _gathers_filters(with_where)


Event = Annotated[Text, option("--event", "EVENT", "One event, by name or as '#12'.")]

FromDate = Annotated[Text, option("--from", "DATE", "Only games on or after this day.")]
ToDate = Annotated[Text, option("--to", "DATE", "Only games on or before this day.")]


@commands.command("list")
@takes_filters
def rating_list(
    as_of: options.AsOf = None,
    published: Published = None,
    without_matches: options.WithoutMatches = False,
    *,
    filters: dict[str, Any],
    top: Top = None,
    per: Per = None,
    fields: Show = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """Show the rating list: live, as of a date, or as published. A repeated filter means either value.

    Example: ratingbook list --club Northside --under 14
    """
    with working("Rating"):
        ratings = open_book(book).ratings(
            as_of, published=published, without_matches=without_matches, top=top, per=per, show=fields or (), **filters
        )
    show(ratings.table, form, ratings.__str__)
    tell(ratings.notes)


@commands.command()
def player(player: Player, form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """Show a player's history, peak, floor, titles and record against each opponent.

    Example: ratingbook player "Ann Lee"
    """
    with working("Rating"):
        record = open_book(book).player(player)
    show(record.table, form, record.__str__)


@commands.command()
def explain(
    player: Player,
    event: Event = None,
    since: Annotated[Text, option("--since", "DATE|last", "Why the rating is not what this list said.")] = None,
    every_change: Annotated[
        bool, option("--every-change", None, "With --since, rate each change apart, however long that takes.")
    ] = False,
    as_of: options.AsOf = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """Show the working of a player's rating, or what has moved it since a list.

    Example: ratingbook explain "Ann Lee" --since 2025-06-30
    """
    which: dict[str, Any] = {"event": event, "since": since, "as_of": as_of, "every_change": every_change}
    with working("Rating"):
        account = open_book(book).explain(player, **which)
    show(account.table, form, account.__str__)
    if since:
        tell(account.notes)


@commands.command()
def games(
    player: Annotated[Text, option("--player", "PLAYER", "One player's games.")] = None,
    event: Event = None,
    from_date: FromDate = None,
    to_date: ToDate = None,
    pending: Annotated[bool, option("--pending", None, "Only games that have no result yet.")] = False,
    void: Annotated[bool, option("--void", None, "The void games, in place of the rest.")] = False,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """List games, with the ids that `correct` and `void` take.

    Example: ratingbook games --player "Ann Lee"
    """
    with working("Reading"):
        table = open_book(book).games(
            player, event=event, from_date=from_date, to_date=to_date, void=void, pending=pending
        )
    brief = ("event_start", "event_end", "event_id", "white_player", "black_player")
    show(table.drop(brief) if form == Format.TABLE else table, form, None if len(table) else lambda: "No games.")


@commands.command()
def events(form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """List the events, with their ids."""
    show(open_book(book).events(), form)


@commands.command()
def adjustments(form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """List the adjustments in force, with their ids."""
    show(open_book(book).adjustments().drop("player_id"), form)


@commands.command()
def log(form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """List who changed what, when and why, with the ids that `undo` takes."""
    table = open_book(book).log()
    if form == Format.TABLE:
        table = table.with_columns(table["at"].str.head(16).str.replace("T", " ") + " UTC")
        table = table.select("id", "at", "who", "undone_by", "summary", "reason").rename({"at": "when"})
    show(table, form)

"""The commands that enter and change players."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli.book_options import Player, Text, changes_book, columns_set, gathers, takes_answers
from ratingbook.cli.options import option, pairs
from ratingbook.model.problems import Misused

if TYPE_CHECKING:
    from ratingbook.office.book import Book
    from ratingbook.views.changes import Change

commands = typer.Typer()

Id = Annotated[Text, option("--id", "ID", "Such as 1234, fide:1234567 or uschess:12345678.")]
List = Annotated[Text, option("--list", "NAME", "The list; by default the first.")]
_takes_a_roster_row = gathers(
    "typed",
    rating=Annotated[Text, option("--rating", "N", "The rating with which the player starts.")],
    games=Annotated[Text, option("--games", "N", "The games behind that rating.")],
    list=List,
    born=Annotated[Text, option("--born", "DATE", "The date of birth.")],
    joined=Annotated[Text, option("--joined", "DATE", "The day of joining.")],
    title=Annotated[Text, option("--title", "TEXT", "A title held.")],
    club=Annotated[Text, option("--club", "TEXT", "The club, team or school.")],
    grade=Annotated[Text, option("--grade", "TEXT", "The school grade.")],
    left=Annotated[Text, option("--left", "DATE", "The day of leaving, from which the player is on no list.")],
    own_fields=Annotated[
        list[str] | None, option("--field", "NAME=VALUE", "One of the club's own fields, such as state=OR.")
    ],
    from_date=Annotated[Text, option("--from", "DATE", "When the club, grade and fields hold from; by default today.")],
    columns=Annotated[
        list[str] | None,
        option("--set", "COLUMN=VALUE", "Any other column of the roster: peak, floor, as_of, adult, k."),
    ],
)
_NOT_COLUMNS = {
    "name", "id", "player", "self", "dry_run", "reason", "who", "expect", "answers", "same", "accept_new",
    "initials_only", "fields", "from_date", "back",
}  # fmt: skip


def _fields(columns: list[str] | None, own_fields: list[str] | None, **named: Text) -> dict[str, Any]:
    others = columns_set(columns)
    if wrong := set(others) & _NOT_COLUMNS:
        raise Misused(f"--set takes columns such as peak or floor, not {min(wrong)!r}")
    return {**named, **others, "fields": pairs(own_fields, "--field")}


@commands.command()
@takes_answers("accept_new")
@changes_book
@_takes_a_roster_row
def enrol(
    book: "Book",
    how: Any,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    id: Id = None,
    *,
    typed: dict[str, Any],
    initials_only: Annotated[bool, option("--initials-only", None, "Public pages show only the initials.")] = False,
    **answers: Any,
) -> "Change":
    """Enter a new player.

    Example: ratingbook enrol "Ann Lee" --rating 1500 --games 30 --club Northside
    """
    return book.enrol(name, id=id, initials_only=initials_only, **_fields(**typed), **answers, **how)


@commands.command()
@takes_answers()
@changes_book
@_takes_a_roster_row
def edit(
    book: "Book",
    how: Any,
    player: Player,
    name: Annotated[Text, option("--name", "NAME", "A new name; the old one is still recognised.")] = None,
    id: Id = None,
    *,
    typed: dict[str, Any],
    initials_only: Annotated[
        bool | None, option("--initials-only/--full-name", None, "How public pages show the player.")
    ] = None,
    back: Annotated[Text, option("--back", "DATE", "The day of coming back, after leaving.")] = None,
    **answers: Any,
) -> "Change":
    """Change a player's details; an empty value clears one.

    Example: ratingbook edit "Ann Lee" --club Southside --born 2012-04-03
    """
    return book.edit(
        player, name=name, id=id, initials_only=initials_only, back=back, **_fields(**typed), **answers, **how
    )


@commands.command()
@changes_book
def merge(
    book: "Book",
    how: Any,
    duplicate: Annotated[str, typer.Argument(metavar="DUPLICATE", help="The entry that goes.")],
    player: Player,
) -> "Change":
    """Join two entries that are one person.

    Example: ratingbook merge "Jo Reed" "Joanna Reed"
    """
    return book.merge(duplicate, player, **how)


@commands.command()
@changes_book
def adjust(
    book: "Book",
    how: Any,
    player: Player,
    rating: Annotated[Text, option("--rating", "N", "Set the rating.")] = None,
    delta: Annotated[Text, option("--delta", "N", "Add to the rating, or take from it.")] = None,
    floor: Annotated[Text, option("--floor", "N", "Set a floor.")] = None,
    ceiling: Annotated[Text, option("--ceiling", "N|none", "Set a ceiling, or lift it.")] = None,
    title: Annotated[Text, option("--title", "TEXT", "Confer a title; an empty one withdraws it.")] = None,
    prize: Annotated[Text, option("--prize", "N", "An Under-N prize, with --event and --amount.")] = None,
    event: Annotated[Text, option("--event", "NAME", "Where the prize was won.")] = None,
    amount: Annotated[float | None, option("--amount", "N", "The prize, in dollars.")] = None,
    date: Annotated[Text, option("--date", "DATE", "It applies after this day's games; by default today's.")] = None,
    list: List = None,
) -> "Change":
    """Set a rating, floor, ceiling, prize or title by hand, from a date and with --reason.

    Example: ratingbook adjust "Ann Lee" --floor 1400 --date 2025-03-01 --reason "committee ruling"
    """
    kinds = {"rating": rating, "delta": delta, "floor": floor, "ceiling": ceiling, "title": title, "prize": prize}
    given = [(kind, value) for kind, value in kinds.items() if value is not None]
    if len(given) != 1:
        raise Misused(f"give one of {', '.join('--' + kind for kind in kinds)}")
    return book.adjust(player, *given[0], date=date, list=list, event=event, amount=amount, **how)

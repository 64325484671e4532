"""The commands for team leagues."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli.book_options import Text, changes_book, takes_answers
from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.options import Format, OutputFormat, option, reads_results
from ratingbook.cli.output import show
from ratingbook.model.problems import Misused

if TYPE_CHECKING:
    from ratingbook.office.book import Book
    from ratingbook.views.changes import Change

commands = typer.Typer()
league_commands = typer.Typer(
    help="Show a team league's fixtures, cards and players, or enter or correct a card.", no_args_is_help=True
)
commands.add_typer(league_commands, name="league")

_LEAGUE = "The league, by name or as '#12'."
League = Annotated[str, typer.Argument(metavar="EVENT", help=_LEAGUE)]
Fixture = Annotated[int, typer.Argument(metavar="ID", help="The fixture, as `league fixtures` shows it.")]
Team = Annotated[Text, option("--team", "NAME", "One team.")]


@league_commands.command()
def fixtures(
    event: Annotated[Text, typer.Argument(metavar="[EVENT]", help=_LEAGUE)] = None,
    team: Team = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """List the fixtures of one league or of all, with their scores.

    Example: ratingbook league fixtures "County League 2025" --team Northport
    """
    show(open_book(book).fixtures(event, team=team), form)


@league_commands.command()
def card(
    fixture: Fixture,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """Show one fixture, board by board.

    Example: ratingbook league card 3
    """
    found = open_book(book).card(fixture)
    show(found.table, form, found.__str__)


@league_commands.command()
def players(event: League, team: Team = None, form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """Show each player's record for their team.

    Example: ratingbook league players "County League 2025" --team Northport
    """
    from ratingbook.views.text import frame_text

    table = open_book(book).team_players(event, team=team)
    show(table, form, lambda: frame_text(table.drop("player_id")))


# A default by the home player is written -/+, which would pass for an option.
@league_commands.command(context_settings={"ignore_unknown_options": True})
@takes_answers("home_white", "events", "same", "accept_new", "exact_names", "overlap", "update")
@changes_book
def add(
    book: "Book",
    how: Any,
    event: League,
    home: Annotated[str, typer.Argument(metavar="HOME", help="The home team.")],
    away: Annotated[str, typer.Argument(metavar="AWAY", help="The away team.")],
    boards: Annotated[
        list[str],
        typer.Argument(metavar="BOARD...", help="For each board: the home player, the away player and the result."),
    ],
    date: Annotated[Text, option("--date", "DATE", "The day of the match; by default today.")] = None,
    section: Annotated[Text, option("--section", "NAME", "The division.")] = None,
    round: Annotated[Text, option("--round", "N", "The round.")] = None,
    time_control: Annotated[Text, option("--time-control", "TEXT", "Such as G/90;d5 or 90+30.")] = None,
    **answers: Any,
) -> "Change":
    """Enter one match card. Each result is the home player's, and an absent player is written as default.

    Example: ratingbook league add "County League 2025" Northport Southport "Ann Lee" "Bob Day" 1-0 "Cy Fox" default 1-0
    """
    _refuse_options("add", event, home, away, *boards)
    if len(boards) % 3:
        raise Misused("give three things for each board: the home player, the away player and the result")
    typed = list(zip(boards[::3], boards[1::3], boards[2::3], strict=True))
    return book.add_card(
        event, home, away, typed, date=date, section=section, round=round, time_control=time_control, **answers, **how
    )


@league_commands.command(context_settings={"ignore_unknown_options": True})
@partial(reads_results, only=("same", "accept_new", "overlap", "answers"))
@changes_book
def correct(
    book: "Book",
    how: Any,
    fixture: Fixture,
    boards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOARD...]", help="For each board: its number, the home player, the away player and the result."
        ),
    ] = None,
    home: Annotated[Text, option("--home", "NAME", "The right home team.")] = None,
    away: Annotated[Text, option("--away", "NAME", "The right away team.")] = None,
    **answers: Any,
) -> "Change":
    """Change or add boards of a fixture, or give it other teams.

    Example: ratingbook league correct 3 2 "Cy Fox" "Di Marsh" 0-1
    """
    texts = boards or []
    _refuse_options("correct", *texts)
    if not (texts or home or away):
        raise Misused("give the boards or the teams to correct")
    numbers = texts[::4]
    if len(texts) % 4 or not all(each.isdecimal() and len(each) < 9 for each in numbers):
        raise Misused("give four things for each board: its number, the home player, the away player and the result")
    typed = dict(zip(map(int, numbers), zip(texts[1::4], texts[2::4], texts[3::4], strict=True), strict=True))
    if len(typed) < len(numbers):
        raise Misused("a board is given twice")
    return book.correct_card(fixture, typed, home=home, away=away, **answers, **how)


@league_commands.command()
@changes_book
def move(
    book: "Book", how: Any, fixture: Fixture, date: Annotated[str, option("--date", "DATE", "The day of the match.")]
) -> "Change":
    """Give a fixture and its games another date.

    Example: ratingbook league move 3 --date 2026-02-25
    """
    return book.move_fixture(fixture, date, **how)


def _refuse_options(command: str, *texts: str) -> None:
    for text in texts:
        if text.startswith("--"):
            raise Misused(f"league {command} has no option {text}")


@league_commands.command()
@changes_book
def void(book: "Book", how: Any, fixture: Fixture) -> "Change":
    """Withdraw a fixture with all its games.

    Example: ratingbook league void 3 --reason "Southport withdrew"
    """
    return book.void_fixture(fixture, **how)


@league_commands.command()
@changes_book
def settings(
    book: "Book",
    how: Any,
    event: League,
    match_points: Annotated[Text, option("--match-points", "W-D-L", "For a win, a draw and a loss, as 3-1-0.")] = None,
    home_white: Annotated[
        Text, option("--home-white", "even|odd|all|none", "The boards on which the home team has White.")
    ] = None,
) -> "Change":
    """Set a league's match points, or the rule for colours on its later cards.

    Example: ratingbook league settings "County League 2025" --match-points 3-1-0
    """
    return book.configure_league(event, match_points=match_points, home_white=home_white, **how)

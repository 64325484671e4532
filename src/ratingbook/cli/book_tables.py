"""The commands that show an event's standings and a season's table."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratingbook.cli.book_changes import event_commands
from ratingbook.cli.book_files import Overwrite, Target, export
from ratingbook.cli.book_options import Text, changes_book, gathers
from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.book_views import FromDate, ToDate, takes_filters
from ratingbook.cli.options import Format, OutputFormat, option
from ratingbook.cli.output import show, working

if TYPE_CHECKING:
    from ratingbook.office.book import Book
    from ratingbook.views.changes import Change

commands = typer.Typer()

Event = Annotated[str, typer.Argument(metavar="EVENT", help="A name, with or without the section, or an id as '#12'.")]
Points = Annotated[Text, option("--points", "3-1-0", "The points for a win, a draw and a loss.")]
Teams = Annotated[bool, option("--teams", None, "The league table, in which --points are match points.")]
ListName = Annotated[Text, option("--list", "NAME", "The list whose ratings are shown.")]
Highlights = Annotated[
    bool, option("--highlights", None, "The most improved, the biggest upset and so on, in place of the table.")
]
FileFormat = Annotated[Text, option("--format", "html|csv|xlsx|json", "By default the path's ending says.")]
takes_season = gathers(
    "which",
    from_date=FromDate,
    to_date=ToDate,
    event=Annotated[list[str] | None, option("--event", "EVENT", "Only the events of this name; may be repeated.")],
    min_games=Annotated[int | None, option("--min-games", "N", "Leave out those who played fewer games.")],
    sort=Annotated[Text, option("--sort", "COLUMN", "The column to sort by; by default points.")],
    top=Annotated[int | None, option("--top", "N", "Only the first rows.")],
    points=Points,
)


@commands.command()
def standings(
    event: Event,
    teams: Teams = False,
    points: Points = None,
    list_name: ListName = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """Show an event's standings, finished or not. An all-play-all is drawn as a grid.

    Example: ratingbook standings "Club Championship"
    """
    if teams:
        league = open_book(book).league_table(event, points=points)
        show(league.table, form, league.__str__)
        return
    with working("Rating"):
        found = open_book(book).standings(event, points=points, list=list_name)
    show(found.table, form, found.__str__)


@commands.command()
@takes_season
@takes_filters
def season(
    *,
    which: dict[str, Any],
    filters: dict[str, Any],
    highlights: Highlights = False,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
) -> None:
    """Show each player's games, score, performance and change of rating between two dates.

    Example: ratingbook season --from 2024-09-01 --to 2025-06-30 --min-games 10 --sort change --top 5
    """
    with working("Rating"):
        found = open_book(book).season(**which, **filters)
        table, text = (found.highlights.printout().table, found.highlights) if highlights else (found.table, found)
    show(table, form, text.__str__)


@export.command("standings")
def export_standings(
    path: Target,
    event: Annotated[str, option("--event", "EVENT", "By name or as '#12'.")],
    teams: Teams = False,
    form: FileFormat = None,
    points: Points = None,
    list_name: ListName = None,
    overwrite: Overwrite = False,
    book: BookPath = None,
) -> None:
    """Write an event's standings as a web page, CSV, xlsx or JSON, as the public may see them.

    Example: ratingbook export standings championship.html --event "Club Championship"
    """
    with working("Writing"):
        open_book(book).export_standings(
            event, path, form, teams=teams, points=points, list=list_name, overwrite=overwrite
        )
    print(f"Wrote {path}.")


@export.command("season")
@takes_season
@takes_filters
def export_season(
    path: Target,
    form: FileFormat = None,
    *,
    which: dict[str, Any],
    filters: dict[str, Any],
    highlights: Highlights = False,
    overwrite: Overwrite = False,
    book: BookPath = None,
) -> None:
    """Write a season's table as a web page, CSV, xlsx or JSON, as the public may see it.

    Example: ratingbook export season season.xlsx --from 2024-09-01 --to 2025-06-30
    """
    with working("Writing"):
        open_book(book).export_season(path, form, highlights=highlights, overwrite=overwrite, **which, **filters)
    print(f"Wrote {path}.")


@event_commands.command("points")
@changes_book
def event_points(
    book: "Book",
    how: Any,
    event: Event,
    points: Annotated[str, typer.Argument(metavar="WIN-DRAW-LOSS", help="Such as 3-1-0, or the usual 1-0.5-0.")],
) -> "Change":
    """Set the points for a win, a draw and a loss in an event's standings. No rating moves.

    Example: ratingbook event points "Club Championship" 3-1-0
    """
    return book.set_event_points(event, points, **how)

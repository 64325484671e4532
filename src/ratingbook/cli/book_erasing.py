"""The command that erases a player."""

from typing import Annotated

import typer

from ratingbook.cli.book_options import Player, Reason, Who
from ratingbook.cli.book_path import BookPath, open_book
from ratingbook.cli.options import option
from ratingbook.cli.output import working

commands = typer.Typer()


@commands.command()
def erase(
    player: Player,
    yes: Annotated[bool, option("--yes", None, "Erase them. Without this, only show what would go.")] = False,
    reason: Reason = None,
    who: Who = None,
    book: BookPath = None,
) -> None:
    """Remove a person's names and details for good. Their games stay under a label, so no rating moves.

    Example: ratingbook erase "Ann Lee" --yes
    """
    with working("Erasing" if yes else "Looking for the player"):
        erasure = open_book(book).erase(player, yes=yes, reason=reason, who=who)
    print(erasure)
    if not yes:
        print("Nothing was written. To erase the player, add --yes.")

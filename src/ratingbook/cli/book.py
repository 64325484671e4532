"""The commands that work on a book."""

import typer

from ratingbook.cli import book_changes, book_erasing, book_files, book_players, book_sections, book_tables, book_views

commands = typer.Typer()
for part in (book_files, book_changes, book_players, book_erasing, book_views, book_tables, book_sections):
    commands.add_typer(part.commands)

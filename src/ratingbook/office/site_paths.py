"""Where the web site keeps its files beside a book. Erasing a player must look in the same places."""

from pathlib import Path


def accounts_path(book: Path) -> Path:
    return book.with_name(f"{book.name}.accounts")


def backups_path(book: Path) -> Path:
    return book.with_name(f"{book.name}-backups")

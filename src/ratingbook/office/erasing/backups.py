"""Looking for a person in the copies that ratingbook keeps beside a book."""

import glob
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import IO

from ratingbook.office.site_paths import backups_path

_PIECE = 2**22
_OVERLAP = 2**10  # more than the longest name


def backups_holding(book: Path, names: Collection[str]) -> list[Path]:
    """Return the copies whose bytes have one of the names, and any that cannot be read.

    The bytes are searched, as a copy may be damaged or of another format.
    """
    name, wanted = glob.escape(book.name), [each.encode() for each in names]
    paths = {*book.parent.glob(f"{name}.format-1*"), *backups_path(book).rglob("*")} - {*uploaded_backups(book)}
    return [path for path in sorted(paths) if path.is_file() and _holds(path, wanted)]


def uploaded_backups(book: Path) -> list[Path]:
    """Return the desk's hidden copies of backups that were chosen for a restore, which nobody has confirmed."""
    return list(backups_path(book).glob(".upload-*"))


def _holds(path: Path, wanted: list[bytes]) -> bool:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                return _has_any(file, wanted)
        with zipfile.ZipFile(path) as archive:
            return any(_has_any(archive.open(name), wanted) for name in archive.namelist())
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return True


def _has_any(file: IO[bytes], wanted: list[bytes]) -> bool:
    window = b""
    while piece := file.read(_PIECE):
        window = window[-_OVERLAP:] + piece
        if any(each in window for each in wanted):
            return True
    return False

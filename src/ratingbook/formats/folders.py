"""A folder given as input stands for the files in it and in its subfolders."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from ratingbook.formats.bundles import Bundle, is_dbf_name
from ratingbook.model.problems import Findings, Place
from ratingbook.model.wording import count, some

_LEFT_BY_SYSTEMS = ("thumbs.db", "desktop.ini", "__macosx")


def expanded(inputs: Sequence[Any], findings: Findings) -> list[Any]:
    """Return the inputs with each folder replaced by its files, in the order of their names."""
    files = []
    for given in inputs:
        if not (isinstance(given, str | os.PathLike) and os.path.isdir(given)):  # noqa: PTH112 (it never raises)
            files.append(given)
            continue
        try:
            found = list(_files_in(os.fspath(given), findings))
        except OSError as error:
            findings.problem(f"the folder cannot be read: {error.strerror}", Place(error.filename))
            continue
        if not found:
            findings.problem("the folder has no files", Place(os.fspath(given)))
        files += found
    return files


def _files_in(folder: str, findings: Findings) -> Iterator[str | Bundle]:
    with os.scandir(folder) as listing:
        entries = sorted((each for each in listing if not _is_passed_over(each.name)), key=lambda each: each.name)
    if parts := [each.path for each in entries if is_dbf_name(each.name)]:
        yield Bundle(folder, parts)
        # A pairing program keeps its own files of the same event beside them.
        if others := [each.name for each in entries if not (each.is_dir() or is_dbf_name(each.name))]:
            findings.notes.append(
                f"{folder}: {count(len(others), 'file')} beside the DBF files passed over: {some(others, 3)}."
            )
    for entry in entries:
        if entry.is_dir():
            yield from _files_in(entry.path, findings)
        elif not parts:
            yield entry.path


def _is_passed_over(name: str) -> bool:
    """Hidden files, those that a system or an open spreadsheet leaves, and a book with its companions."""
    return name.startswith((".", "~$")) or name.lower() in _LEFT_BY_SYSTEMS or ".ratingbook" in name

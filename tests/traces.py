"""Searching files for what should have been erased."""

import io
import json
import zipfile

import polars as pl

from ratingbook.ledger.cache import Cache


def contents(path):
    """The file's bytes, and those of anything that is compressed in it."""
    data = path.read_bytes()
    yield data
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from map(archive.read, archive.namelist())
    if path.parent.name.endswith("-cache"):
        kept = Cache(path.parent.with_name(path.parent.name.removesuffix("-cache"))).read(path.name)
        for frame in kept.frames.values():
            yield frame.select(pl.col(pl.String)).write_json().encode()


def traces(folder, words):
    """Each word that a file under the folder holds: in any letter case, as UTF-8 or UTF-16, or escaped for JSON."""
    found = set()
    for path in (each for each in folder.rglob("*") if each.is_file()):
        data = b"\n".join(contents(path)).lower()
        for word in words:
            forms = word.encode(), word.encode("utf-16-le"), json.dumps(word)[1:-1].encode()
            if any(form.lower() in data for form in forms):
                found.add((path.name, word))
    return found

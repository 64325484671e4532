"""Disposable files beside a large book: columns under a JSON header, with a checksum. Nothing is unpickled.

A file that is missing, damaged, from another history or from other code is passed over.
"""

import io
import json
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.ledger.file import Head
from ratingbook.rulebooks import package_digest

WORTH_KEEPING = 20_000  # rows; fewer are read from the book as quickly


class Kept(NamedTuple):
    head: Head
    frames: Mapping[str, pl.DataFrame]
    facts: dict[str, Any]


class Cache:
    def __init__(self, book: Path) -> None:
        self.book, self.folder = book, book.with_name(f"{book.name}-cache")

    def read(self, name: str, wanted: Head | None = None) -> Kept | None:
        with suppress(OSError, ValueError), (self.folder / name).open("rb") as file:
            checksum, line = file.read(8), file.readline(2**22)
            if checksum != _checksum(line).encode():
                return None
            header = json.loads(line)
            head = Head(*header["head"])
            if header["code"] != f"{name} {_code()}" or wanted not in (None, head):
                return None
            if header["rules"] and header["package"] != package_digest(header["rules"]):
                return None
            frames = {key: _unpacked(file, *layout) for key, layout in header["frames"].items()}
            return Kept(head, frames, header["facts"])
        return None

    def write(self, name: str, kept: Kept, rules: str = "") -> None:
        """`rules` names the rulebook that the frames depend on. A cache that cannot be written costs only time."""
        blocks: list[memoryview] = []
        frames = {key: _packed(frame, blocks) for key, frame in kept.frames.items()}
        header = {"head": kept.head, "code": f"{name} {_code()}", "frames": frames, "facts": kept.facts}
        header |= {"rules": rules, "package": rules and package_digest(rules)}
        line = json.dumps(header).encode() + b"\n"
        unfinished = self.folder / f"{name}.{os.urandom(4).hex()}"
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            for left in self.folder.glob(f"{name}.*"):
                left.unlink(missing_ok=True)  # if another process is still writing it, ours takes its place
            mode = self.book.stat().st_mode & 0o666 | 0o600  # as private as the book
            with open(unfinished, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                file.writelines([_checksum(line).encode(), line, *blocks])
            unfinished.replace(self.folder / name)
        with suppress(OSError):
            unfinished.unlink()


def _packed(frame: pl.DataFrame, blocks: list[memoryview]) -> list[Any]:
    """Adds the frame's bytes to `blocks`, and returns its layout.

    A long column of numbers is kept as it lies in memory, so that reading it is one copy; one of zeros takes no room.
    """

    def block(data: memoryview) -> tuple[int, str]:
        blocks.append(data)
        return len(data), _checksum(data)

    plain: dict[str, Any] = {}
    for column in frame.iter_columns() if len(frame) >= WORTH_KEEPING else ():
        if column.dtype == pl.Float64 and column.null_count() == len(column):
            plain[column.name] = None
        elif column.dtype.is_integer() and not column.has_nulls():
            values = np.ascontiguousarray(column.to_numpy())
            plain[column.name] = values.dtype.str, block(values.data.cast("B")) if values.any() else None
    rest = io.BytesIO()
    frame.drop(plain).write_ipc(rest, compression="lz4")
    return [frame.columns, len(frame), plain, block(rest.getbuffer())]


def _unpacked(
    file: BinaryIO, names: list[str], size: int, plain: dict[str, Any], rest: tuple[int, str]
) -> pl.DataFrame:
    def block(length: int, checksum: str) -> NDArray[np.uint8]:
        data = np.empty(length, dtype=np.uint8)
        if file.readinto(data.data) != length or _checksum(data.data) != checksum:  # type: ignore[attr-defined]
            raise ValueError("the cache is damaged")
        return data

    columns = {}
    for name, how in plain.items():
        if how is None:
            columns[name] = pl.Series(name, dtype=pl.Float64).clear(size)
        else:
            columns[name] = pl.Series(name, block(*how[1]).view(how[0]) if how[1] else np.zeros(size, dtype=how[0]))
    columns |= pl.read_ipc(block(*rest).tobytes()).rechunk().to_dict()
    return pl.DataFrame([columns[name] for name in names])


def _checksum(data: bytes | memoryview) -> str:
    return f"{zlib.crc32(data):08x}"


@cache
def _code() -> str:
    """Changes with any code that could give another table."""
    package = Path(__file__).parents[1]
    parts = ("model", "rulebooks", "intake", "engine", "ledger", "views")
    source = b"".join(file.read_bytes() for part in parts for file in sorted((package / part).rglob("*.py")))
    return f"{_checksum(source)} {len(source)} {pl.__version__} {np.__version__}"

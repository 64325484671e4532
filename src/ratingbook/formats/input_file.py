"""A file's bytes and text, unpacked if it is compressed."""

import io
import os
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import polars as pl

from ratingbook.formats.file_options import FileOptions
from ratingbook.model.problems import Place, Problem, Refused

LARGEST_FILE = 4 * 2**30
LARGEST_UNPACKED = 2 * 2**30
MOST_PACKING, FREELY_PACKED = 200, 32 * 2**20  # results pack about ten to one; a small file may pack any amount
BULK = 2 * 2**20  # from this size Polars reads a text file straight from its bytes
_HEAD = 2**16
_PACKERS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_PREFERENCE = {"utf_8": 0, "utf_16": 1, "cp1252": 2, "latin_1": 3, "utf_16_le": 4, "utf_16_be": 4}
T = TypeVar("T")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=list(_PREFERENCE), threshold=10, preemptive_behaviour=False)
    # The library's own best is the one most like prose, which can make JOSÃ‰ of JOSÉ. Zeros show misread UTF-16.
    ranked = sorted(readings, key=lambda each: (str(each).count("\0", 0, 100) > 2, _PREFERENCE[each.encoding]))
    return str(ranked[0]) if ranked else ""


class InputFile:
    """One input: a path on disk, or bytes with a name."""

    def __init__(self, name: str, content: Path | bytes | IO[bytes] | IO[str]) -> None:
        self.name, self.options = name, FileOptions()
        self.content: Path | bytes
        self._packed: IO[bytes] | None = None  # while it is being unpacked
        try:
            if isinstance(content, Path) and content.is_dir():
                self.refuse("this is a folder; name the files in it")
            # Polars can open neither a pipe nor a path that is not UTF-8.
            if isinstance(content, Path) and not (content.is_file() and str(content.absolute()).isprintable()):
                with content.open("rb") as pipe:
                    content = self._take(pipe)
            self.content = content if isinstance(content, Path | bytes) else self._take(content)
            if self.size > LARGEST_FILE:
                self.refuse(f"the file is larger than {LARGEST_FILE >> 30} GiB; split it, for example by year")
            self._unpack()
        except OSError as error:
            self.refuse(f"the file cannot be read: {error.strerror or error}")
        except UnicodeError as error:
            self.refuse(f"the file cannot be read as text ({error}); open it in binary mode")

    @classmethod
    def of(cls, given: "InputFile | str | os.PathLike[str] | IO[bytes] | IO[str]", options: FileOptions) -> "InputFile":
        if isinstance(given, InputFile):
            file = cls(given.name, given.content)
        elif isinstance(given, str | os.PathLike):
            file = cls(os.fspath(given), Path(given))
        else:
            file = cls(str(getattr(given, "name", "input")), given)
        file.options = options
        return file

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        raise Refused(Problem(message, Place(self.name, line)))

    def check_packing(self, unpacked: int, packed: int) -> None:
        if unpacked > max(FREELY_PACKED, MOST_PACKING * packed):
            self.refuse(f"it unpacks to more than {MOST_PACKING} times its size, as no file of results does")

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> IO[bytes]:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def first_bytes(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @property
    def data(self) -> bytes:
        return self.first_bytes(-1)

    @cached_property
    def text(self) -> str:
        """The whole text, with every line ending as \\n."""
        return _plain_lines(decode(self.data))

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        if self.size <= _HEAD:
            return self.text
        data = self.first_bytes(_HEAD)
        # Cut after a whole line, so that no character is split. In little-endian UTF-16 a zero byte ends the line.
        # A page or JSON that is nearly all one line is cut anywhere.
        end = data.rfind(b"\n", _HEAD // 2) + 1 or len(data)
        return _plain_lines(decode(data[: end + (data[end : end + 1] == b"\0" and end % 2)]))

    def scan(self, reader: Callable[[Path | bytes], T]) -> T:
        """Run a Polars reader on the text. A large file that is already UTF-8 is not copied."""
        start = self.first_bytes(_HEAD)
        if self.size >= BULK and b"\0" not in start and b"\n" in start:
            try:
                return reader(self.content)
            except pl.exceptions.ComputeError:
                pass
        return reader(self.text.encode())

    def _unpack(self) -> None:
        start = self.first_bytes(4)
        for magic, library in _PACKERS.items():
            if start.startswith(magic):
                try:
                    with self.open() as self._packed, import_module(library).open(self._packed) as stream:
                        self.content = self._take(stream)
                except Refused:
                    raise
                except Exception as error:  # each library has errors of its own
                    self.refuse(f"the compressed file is damaged or cut short ({error}); make it again")

    def _take(self, stream: IO[Any]) -> bytes:
        whole = io.BytesIO()
        while chunk := stream.read(2**24):
            whole.write(chunk.encode() if isinstance(chunk, str) else chunk)
            if self._packed:
                self.check_packing(whole.tell(), self._packed.tell())
            if whole.tell() > LARGEST_UNPACKED:
                self.refuse(f"the content is larger than {LARGEST_UNPACKED >> 30} GiB; unpack or split it first")
        return whole.getvalue()


def _plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")

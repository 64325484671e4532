"""A file's bytes and text, unpacked if it is compressed."""

import io
import os
import re
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import polars as pl

from ratingbook.formats.decoding import decode
from ratingbook.formats.file_options import FileOptions
from ratingbook.model.problems import NAME_THE_ENCODING, Place, Problem, Refused

LARGEST_FILE = 4 * 2**30
LARGEST_UNPACKED = 2 * 2**30
MOST_PACKING, FREELY_PACKED = 200, 16 * 2**20  # results pack about ten to one; a small file may pack any amount
FREE_ROWS, MOST_ROWS_A_BYTE = 1_000_000, 10  # real games take several bytes each, however packed
# Text takes more memory to read than the cells of Parquet or a workbook, so a compressed file is allowed less.
FREELY_PACKED_TEXT, FREE_LINES, MOST_LINES_A_BYTE = 8 * 2**20, 400_000, 2
BULK = 2 * 2**20  # from this size Polars reads a text file straight from its bytes
_HEAD = 2**16
_PACKERS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_ZERO_AFTER_EACH_LETTER = re.compile(r"\0(?:[ -~]\0){6}")
T = TypeVar("T")


def most_unpacked(packed: int, is_text: bool = False) -> int:
    return max(FREELY_PACKED_TEXT if is_text else FREELY_PACKED, MOST_PACKING * packed)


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
            # A small file is looked at many times, and opening it costs more than reading it.
            if isinstance(content, Path) and content.stat().st_size <= _HEAD:
                content = content.read_bytes()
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
        file.options = options.for_file(file.name)
        return file

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        raise Refused(Problem(message, Place(self.name, line)))

    def check_packing(self, unpacked: int, packed: int, is_text: bool = False) -> None:
        if unpacked > most_unpacked(packed, is_text):
            self.refuse(f"it unpacks to more than {MOST_PACKING} times its size, as no file of results does")

    def check_rows(self, rows: int, packed: int, is_text: bool = False) -> None:
        free, most = (FREE_LINES, MOST_LINES_A_BYTE) if is_text else (FREE_ROWS, MOST_ROWS_A_BYTE)
        if rows > max(free, most * packed):
            self.refuse(f"it has more than {most} rows for each of its bytes, as no file of results does")

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> IO[bytes]:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def first_bytes(self, size: int) -> bytes:
        if isinstance(self.content, bytes):
            return self.content if size < 0 else self.content[:size]
        with self.open() as stream:
            return stream.read(size)

    @property
    def data(self) -> bytes:
        return self.first_bytes(-1)

    @cached_property
    def text(self) -> str:
        """The whole text, with every line ending as \\n."""
        return self._decoded(self.data)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        if self.size <= _HEAD:
            return self.text
        data = self.first_bytes(_HEAD)
        # Cut after a whole line, so that no character is split, or after a word of a page or JSON that is one line.
        end = next((at for mark in b'\n ",' if (at := data.rfind(mark, _HEAD // 2) + 1)), len(data))
        return self._decoded(data[: end + (b"\0" in data and end % 2)])  # UTF-16 has zeros, and goes in pairs

    def scan(self, reader: Callable[[Path | bytes], T]) -> T:
        """Run a Polars reader on the text. A large file that is already UTF-8 is not copied."""
        start = self.first_bytes(_HEAD)
        if self.size >= BULK and b"\0" not in start and b"\n" in start:
            try:
                return reader(self.content)
            except pl.exceptions.ComputeError:
                pass
        return reader(self.text.encode())

    def _decoded(self, data: bytes) -> str:
        text = decode(data, self.options.encoding)
        if text is None or _ZERO_AFTER_EACH_LETTER.search(text, 0, 300):
            message = (
                f"the file is not all in the encoding {self.options.encoding}"
                if text is None
                else "the file has no byte-order mark, and seems to be in the encoding utf-16-le or utf-16-be"
            )
            raise Refused(Problem(message, Place(self.name), "wrong-encoding", (NAME_THE_ENCODING,)))
        return _plain_lines(text)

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
        whole, lines = io.BytesIO(), 0
        while chunk := stream.read(2**24):
            whole.write(chunk.encode() if isinstance(chunk, str) else chunk)
            if self._packed:
                self.check_packing(whole.tell(), self._packed.tell(), is_text=True)
                lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
                self.check_rows(lines, self._packed.tell(), is_text=True)
            self._limit(whole.tell())
        return whole.getvalue()

    def _limit(self, size: int) -> None:
        if size > LARGEST_UNPACKED:
            self.refuse(f"the content is larger than {LARGEST_UNPACKED >> 30} GiB; unpack or split it first")


def _plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")

"""A large CSV file, read in pieces side by side. Only a piece that is too irregular for Polars is read row by row."""

import io
from array import array
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.formats import grids
from ratingbook.formats.coder import Coder, Codes
from ratingbook.formats.csv_rows import numbered_rows
from ratingbook.formats.headers import Header, NumberedRow
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

PIECE = 8 * 2**20
_BYTES_A_PLAYER = 250  # about five games
_HEADER_WITHIN = 2**18  # bytes; more than a file's head can be as UTF-8
_MOST_SPARE_CELLS = 1000
_MOST_CELLS, _CELLS_AT_ONCE = 3_000_000, 250_000  # in a piece that Polars reads, and of one read row by row
Span = tuple[int, int]


class Pieces:
    """Reads one large CSV file. `content` is its text as UTF-8; if it is not, `table` raises Polars' ComputeError."""

    def __init__(self, file: InputFile, content: Path | bytes, header: Header, separator: str) -> None:
        self._file, self._content, self._header, self._separator = file, content, header, separator
        self._coder = Coder(file.size // _BYTES_A_PLAYER)
        self._next_line = header.line + 1
        self._lines: list[Sequence[int]] = []  # for each piece, those on which its rows start
        self._misfits: dict[int, bool] = {}

    def table(self, layout: Layout) -> Table:
        spans = self._spans()
        # One thread more than Polars has, as each of ours sometimes waits for the interpreter.
        threads = ThreadPoolExecutor(min(pl.thread_pool_size() + 1, 8))
        try:
            self._add_in_order(zip(spans, threads.map(self._if_regular, spans), strict=True))
        finally:
            threads.shutdown(cancel_futures=True)
        lines, starts = self._lines, [0, *accumulate(map(len, self._lines))]

        def line_of(row: int) -> int:
            piece = bisect_right(starts, row) - 1
            return lines[piece][row - starts[piece]]

        return grids.table(self._file.name, self._header, layout, self._coder.table(), line_of, self._misfits)

    def _spans(self) -> list[Span]:
        with self._opened() as stream:
            above = stream.read(_HEADER_WITHIN).splitlines(keepends=True)[: self._header.line]  # a lone \r ends one too
            edges = [sum(map(len, above)) if above else len(BOM_UTF8) * self._bytes(0, 3).startswith(BOM_UTF8)]
            size = stream.seek(0, io.SEEK_END)
            while len(edges) == 1 or edges[-1] < size:
                start = stream.seek(min(edges[-1] + PIECE, size))
                edges.append(start + len(stream.readline()))
        return list(pairwise(edges))

    def _opened(self) -> IO[bytes]:
        return self._content.open("rb") if isinstance(self._content, Path) else io.BytesIO(self._content)

    def _bytes(self, start: int, stop: int) -> bytes:
        with self._opened() as stream:
            stream.seek(start)
            return stream.read(stop - start)

    def _if_regular(self, span: Span) -> dict[str, Codes] | None:
        """The piece's rows, if there is one on each line and Polars reads them as the row-by-row reader would."""
        # With the line end before it, so that Polars cannot take its first bytes for the mark of a compressed file.
        is_first = span[0] <= len(BOM_UTF8) and not self._header.line
        piece = b"\n" + self._bytes(*span) if is_first else self._bytes(span[0] - 1, span[1])
        width, positions = len(self._header.cells), self._header.positions
        if not piece.startswith(b"\n"):
            return None
        if piece.count(self._separator.encode(), 1, piece.find(b"\n", 1)) > width + _MOST_SPARE_CELLS:
            return None  # Polars makes a column for each cell of the first line
        if b'"' in piece and (f'{self._separator} "'.encode() in piece or b'\n "' in piece):
            return None  # Polars takes a quote mark after a space for part of the text
        data = np.frombuffer(piece, dtype=np.uint8)
        lines = np.count_nonzero(data[:-1] == ord("\n"))
        if lines * len(positions) > _MOST_CELLS:
            return None  # Polars takes 16 bytes even for a cell that is empty or left out
        rows = pl.scan_csv(
            piece,
            has_header=False,
            separator=self._separator,
            skip_lines=1,
            schema={str(at): pl.String for at in range(width + 1)},
            missing_columns="insert",
        )
        try:
            cells = grids.named_columns(rows, {**positions, "overflow": width}).collect()
            # Polars looks for cells past the last column only when it reads every column.
            is_full = any(at == width - 1 and not cells[name].has_nulls() for name, at in positions.items())
            cuts = len(cells) * (width - 1) if is_full else None
            if len(set(positions.values())) < width and _may_be_too_long(data, self._separator, width, cuts):
                rows.collect()
            if 0 not in positions.values() and all(cells[name].has_nulls() for name in positions):
                is_lone = pl.all_horizontal(pl.nth(list(set(positions.values()))).is_null())
                if rows.select((is_lone & pl.first().str.contains(grids.OTHER_SEPARATOR)).any()).collect().item():
                    return None
        except pl.exceptions.PolarsError:
            return None
        if lines != len(cells) or cells["overflow"].count():
            return None
        return self._coder.codes(cells.drop("overflow"))

    def _add_in_order(self, pieces: Iterator[tuple[Span, dict[str, Codes] | None]]) -> None:
        for span, codes in pieces:
            if codes is None:
                self._add_rows(self._row_by_row(chain([span], (later for later, _ in pieces))))
            else:
                self._coder.add(codes)
                first = self._next_line
                self._next_line += len(next(iter(codes.values())))
                self._lines.append(range(first, self._next_line))

    def _add_rows(self, rows: Iterator[NumberedRow]) -> None:
        """Code the rows a few at a time, as a cell takes far more memory as text."""
        size = _CELLS_AT_ONCE // len(self._header.positions)
        while True:
            body = grids.gathered(islice(rows, size), self._header)
            self._coder.add(self._coder.codes(body.cells.lazy().collect()))
            self._lines.append(array("q", body.lines))
            self._misfits |= body.misfits
            if len(body.lines) < size:
                return

    def _row_by_row(self, spans: Iterable[Span]) -> Iterator[NumberedRow]:
        """The rows of the first piece, and of the next too if a quoted cell runs on into it."""
        within_row = False

        def lines() -> Iterator[str]:
            nonlocal within_row
            for span in spans:
                text = pl.Series([self._bytes(*span)]).cast(pl.String).item()
                for line in io.StringIO(text, newline=None):
                    within_row, self._next_line = True, self._next_line + 1
                    yield line
                if not within_row:
                    return

        for row in numbered_rows(self._file, lines(), self._separator, self._next_line):
            within_row = False
            yield row


def _may_be_too_long(data: NDArray[np.uint8], separator: str, width: int, fewest: int | None) -> bool:
    """Whether a line may have an empty cell past the header's last, and more cells behind that.

    `fewest` is the number of separators that the lines need, if none of them is short. They are counted as bits,
    64 bytes to a number, which is several times quicker than listing them.
    """
    is_cut = data == ord(separator)
    if np.count_nonzero(is_cut) == fewest:
        return False
    bits = np.packbits(is_cut, bitorder="little")
    cuts = np.r_[bits, np.zeros(8 - len(bits) % 8, dtype=np.uint8)].view("<u8")
    if not ((cuts & (cuts >> 1)).any() or ((cuts[:-1] >> 63) & cuts[1:]).any()):
        return False
    ends = np.append(np.flatnonzero(data == ord("\n")), len(data))
    at, within = ends >> 6, (ends & 63).astype(np.uint64)
    before = np.cumsum(np.bitwise_count(cuts), dtype=np.int32)[at] - np.bitwise_count(cuts[at] >> within)
    return bool(np.diff(before).max() > width)

"""CSV read row by row, which copes with anything and can name the line. `csv_pieces` is quicker."""

import csv
from collections.abc import Iterable, Iterator, Sequence

from ratingbook.formats.headers import NumberedRow
from ratingbook.formats.input_file import InputFile
from ratingbook.model.results import Result, read_result


def numbered_rows(file: InputFile, lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[NumberedRow]:
    """Each row with the line on which it starts."""
    of_row: list[str] = []

    def kept() -> Iterator[str]:
        for text in lines:
            of_row.append(text)
            yield text

    line = first_line
    try:
        for cells in csv.reader(kept(), delimiter=separator, skipinitialspace=True):
            # An unclosed quote would swallow the following games in silence.
            if len(of_row) > 1 and (_holds_a_row(cells, separator) or not _quotes_close(of_row, separator)):
                file.refuse("a quote mark opens here and is not closed on the line; close or remove it", line)
            yield line, cells
            line += len(of_row)
            of_row.clear()
    except csv.Error as error:
        file.refuse(f"the row cannot be read ({error}); look for a quote mark that is not closed", line)


def _holds_a_row(cells: Sequence[str], separator: str) -> bool:
    later_rows = [line.split(separator) for cell in cells for line in cell.split("\n")[1:]]
    return any(len(row) >= max(len(cells), 2) or (len(row) > 2 and any(map(_is_result, row))) for row in later_rows)


def _is_result(text: str) -> bool:
    return 2 < len(text) < 20 and read_result(text) not in (None, Result.PENDING)


def _quotes_close(lines: Sequence[str], separator: str) -> bool:
    """Whether each quoted cell of a row ends with a quote mark, and that with a separator or the end of the row."""
    try:
        list(
            csv.reader(
                [line.rstrip() + "\n" for line in lines], delimiter=separator, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        return False
    return True

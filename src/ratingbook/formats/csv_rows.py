"""CSV read row by row, which copes with anything and can name the line. `csv_pieces` is quicker."""

import csv
from collections.abc import Iterable, Iterator, Sequence

from ratingbook.formats.grids import NumberedRow
from ratingbook.formats.input_file import InputFile


def numbered_rows(file: InputFile, lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[NumberedRow]:
    """Each row with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            next_line = first_line + reader.line_num
            # An unclosed quote would swallow the following games in silence.
            if next_line > line + 1 and _holds_a_row(cells, separator):
                file.refuse("a quote mark opens here and is not closed on the line; close or remove it", line)
            yield line, cells
            line = next_line
    except csv.Error as error:
        file.refuse(f"the row cannot be read ({error}); look for a quote mark that is not closed", line)


def _holds_a_row(cells: Sequence[str], separator: str) -> bool:
    later_lines = [line for cell in cells for line in cell.split("\n")[1:]]
    return any(line.count(separator) >= max(len(cells) - 1, 1) for line in later_lines)

"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from ratingbook.formats import grids, headers
from ratingbook.formats.csv_rows import numbered_rows
from ratingbook.formats.headers import HEADER_WITHIN, Header, NumberedRow
from ratingbook.formats.input_file import BULK, InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

NAME = "CSV or TSV"
SEPARATORS = ",;\t|"


def recognises(file: InputFile) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", file.head[:4000])) <= 2


def top_rows(file: InputFile, separator: str) -> Iterator[NumberedRow]:
    """Return the first lines as rows. A stray quote mark among them spoils only its own line."""
    for number, line in enumerate(file.head.split("\n", HEADER_WITHIN)[:HEADER_WITHIN], 1):
        yield number, next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])


def find_header(file: InputFile, layout: Layout) -> tuple[Header, str]:
    """The header row, and the separator under which it has most of our columns."""
    separators = [each for each in SEPARATORS if each in file.head] or [" " if _is_spaced(file) else SEPARATORS[0]]
    tries = [(headers.best_header(top_rows(file, separator), layout), separator) for separator in separators]
    best = max(tries, key=lambda found: (not found[0].lacks, len(found[0].positions), len(found[0].cells)))
    if len(tries) == 1 or (best[0].line and (not best[0].lacks or len(best[0].positions) > 1)):
        return best
    # No header tells, so take the separator that cuts most lines alike. A comma is the likeliest within a cell.
    return max(reversed(tries), key=lambda found: (not found[0].lacks, _rows_alike(file, found[1])))


def _is_spaced(file: InputFile) -> bool:
    """Whether spaces part the cells: each line has as many words, and a name stands in two columns."""
    rows = [line.split() for line in file.head.split("\n", HEADER_WITHIN)[:HEADER_WITHIN] if line.strip()]
    if file.size >= BULK or len(set(map(len, rows))) != 1:
        return False
    columns = [{word for word in column if word[0].isalpha()} for column in zip(*rows, strict=True)]
    return sum(map(len, columns)) > len(set().union(*columns))


def _rows_alike(file: InputFile, separator: str) -> tuple[bool, int]:
    widths = Counter(len(cells) for _, cells in top_rows(file, separator) if len(cells) > 1)
    return max(((width > 2, rows) for width, rows in widths.items()), default=(False, 0))


def tables(file: InputFile, layout: Layout) -> list[Table]:
    if not file.head.strip():
        file.refuse("the file is empty")
    header, separator = find_header(file, layout)
    headers.check_header(file.name, header, layout, top=top_rows(file, separator))
    if file.size >= BULK:
        from ratingbook.formats.csv_pieces import Pieces

        return [file.scan(lambda content: Pieces(file, content, header, separator).table(layout))]
    rows = (row for row in numbered_rows(file, io.StringIO(file.text), separator) if row[0] > header.line)
    return [grids.table_below(file.name, header, rows, layout)]

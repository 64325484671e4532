"""CSV, TSV and their kin."""

import csv
import io
import re

from ratingbook.formats import grids
from ratingbook.formats.csv_rows import numbered_rows
from ratingbook.formats.input_file import BULK, InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

NAME = "CSV or TSV"
SEPARATORS = ",;\t|"


def recognises(file: InputFile) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", file.head[:4000])) <= 2


def find_header(file: InputFile, layout: Layout) -> tuple[grids.Header, str]:
    """The header row, and the separator under which it has most of our columns."""
    lines = file.head.split("\n", grids.HEADER_WITHIN)[: grids.HEADER_WITHIN]
    tries = []
    for separator in [each for each in SEPARATORS if each in file.head] or SEPARATORS[0]:
        rows = (next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []) for line in lines)
        tries.append((grids.best_header(enumerate(rows, 1), layout), separator))
    return max(tries, key=lambda found: (not found[0].lacks, len(found[0].positions), len(found[0].cells)))


def tables(file: InputFile, layout: Layout) -> list[Table]:
    if not file.head.strip():
        file.refuse("the file is empty")
    header, separator = find_header(file, layout)
    grids.check_header(file.name, header, layout)
    if file.size >= BULK:
        from ratingbook.formats.csv_pieces import Pieces

        return [file.scan(lambda content: Pieces(file, content, header, separator).table())]
    return [grids.table_from_rows(file.name, numbered_rows(file, io.StringIO(file.text), separator), layout)]

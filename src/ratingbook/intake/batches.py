"""Small reports with the same columns are read as one table, as reading costs much the same for any number of rows."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.model.dictionaries import NAME_COLUMNS, text_type
from ratingbook.model.report import BatchRows, Report
from ratingbook.model.text_columns import TextColumns

_LARGE = 100_000  # rows; a batch is closed at this size, which bounds the memory that its text takes
_SMALL_FRAME = 5000  # rows; a larger one would take longer to join than to read


class Batch(NamedTuple):
    reports: list[int]  # their positions among all reports
    sizes: list[int]
    rows: pl.DataFrame  # one report's after another's


class Joiner:
    """Takes reports as they are loaded, and replaces the cells of each with its rows of a batch."""

    def __init__(self) -> None:
        self._waiting: defaultdict[Hashable, list[Report]] = defaultdict(list)
        self._sizes = Counter[Hashable]()

    def add(self, reports: Sequence[Report]) -> None:
        for report in reports:
            if (kind := _kind(report)) is None:
                continue
            self._waiting[kind].append(report)
            self._sizes[kind] += len(report.cells)
            if self._sizes[kind] > _LARGE:
                _join(self._waiting.pop(kind))
                del self._sizes[kind]

    def finish(self) -> None:
        for reports in self._waiting.values():
            _join(reports)


def batches(reports: Sequence[Report]) -> list[Batch]:
    """Return the batches in the order of their first reports. Those that have been joined must all be given.

    The reports of a large or shared batch are emptied, so that their cells are freed once they are read.
    """
    joiner = Joiner()
    joiner.add(reports)
    joiner.finish()
    found: dict[Hashable, Batch] = {}
    for at, report in enumerate(reports):
        cells = report.cells
        key, rows = (("batch", id(cells.batch)), cells.batch) if isinstance(cells, BatchRows) else (at, report.rows)
        batch = found.setdefault(key, Batch([], [], rows))
        batch.reports.append(at)
        batch.sizes.append(len(cells))
    for batch in found.values():
        if len(batch.reports) > 1 or len(batch.rows) > _LARGE:
            no_rows = batch.rows.clear()
            for at in batch.reports:
                reports[at].cells = no_rows
    return list(found.values())


def _kind(report: Report) -> Hashable | None:
    """Return what reports must share to be joined. None for one that is not to be."""
    cells = report.cells
    if isinstance(cells, TextColumns):
        return (*cells.columns, cells.finish, report.clock_in_seconds)
    if isinstance(cells, BatchRows) or not 0 < len(cells) <= _SMALL_FRAME:
        return None
    columns = ((name, None if kind == pl.Categorical else kind) for name, kind in cells.schema.items())
    return (*columns, report.clock_in_seconds)


def _join(reports: list[Report]) -> None:
    if len(reports) == 1:
        return
    texts = [report.cells for report in reports if isinstance(report.cells, TextColumns)]
    batch = _of_texts(texts) if texts else _of_frames([report.rows for report in reports])
    start = 0
    for report in reports:
        report.cells = BatchRows(batch, start, len(report.cells))
        start += report.cells.size


def _of_texts(texts: list[TextColumns]) -> pl.DataFrame:
    return TextColumns([block for each in texts for block in each.blocks], texts[0].finish).without_blanks().frame()


def _of_frames(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Each frame has its own dictionaries, except for names, so the others are made again."""
    coded = [name for name, kind in frames[0].schema.items() if kind == pl.Categorical and name not in NAME_COLUMNS]
    whole = pl.concat([frame.cast(dict.fromkeys(coded, pl.String)) for frame in frames], rechunk=True)
    return whole.cast({name: text_type() for name in coded})

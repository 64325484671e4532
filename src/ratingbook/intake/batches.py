"""Small reports with the same columns are read as one table, as reading costs much the same for any number of rows."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.model.report import Report
from ratingbook.model.text_columns import TextColumns

_LARGE = 100_000  # rows
_MOST_ROWS = 250_000  # bounds the memory that a batch takes while it is still text


class Batch(NamedTuple):
    reports: list[int]  # their positions among all reports
    sizes: list[int]
    rows: pl.DataFrame  # one report's after another's


def batches(reports: Sequence[Report]) -> list[Batch]:
    """Return the batches in the order of their first reports. A report that has a frame already is a batch alone.

    The reports of a large or shared batch are emptied, so that their cells are never in memory twice.
    """
    members: list[list[int]] = []
    filling: dict[Hashable, list[int]] = {}
    sizes: defaultdict[Hashable, int] = defaultdict(int)
    for at, report in enumerate(reports):
        if not isinstance(cells := report.cells, TextColumns) or report.moves:
            members.append([at])
            continue
        kind = (*cells.columns, cells.finish, report.clock_in_seconds)
        if kind not in filling or sizes[kind] > _MOST_ROWS:
            filling[kind], sizes[kind] = [], 0
            members.append(filling[kind])
        filling[kind].append(at)
        sizes[kind] += len(cells)
    return [_batch(each, [reports[at] for at in each]) for each in members]


def _batch(positions: list[int], reports: list[Report]) -> Batch:
    sizes = [len(report.cells) for report in reports]
    if texts := [report.cells for report in reports if isinstance(report.cells, TextColumns)]:
        rows = TextColumns([block for each in texts for block in each.blocks], texts[0].finish).frame()
    else:
        rows = reports[0].rows
    if len(reports) > 1 or len(rows) > _LARGE:
        no_rows = rows.clear()
        for report in reports:
            report.cells = no_rows
    return Batch(positions, sizes, rows)

"""Picks, among the tables of a page, those that have a layout's columns."""

from collections.abc import Iterable, Sequence

from ratingbook.formats import grids, headers
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table


def fitting(
    file_name: str, rows: Iterable[tuple[int, int, Sequence[str]]], layout: Layout, unit: str = "line"
) -> list[Table]:
    """Each row is its table's number, its line and its cells. If no table fits, the largest is refused."""
    by_table: dict[int, list[headers.NumberedRow]] = {}
    for table, line, cells in rows:
        by_table.setdefault(table, []).append((line, cells))
    found = [each for each in by_table.values() if not headers.best_header(each, layout).lacks]
    return [
        grids.table_from_rows(file_name, iter(each), layout, unit)
        for each in found or [max(by_table.values(), key=len, default=[])]
    ]

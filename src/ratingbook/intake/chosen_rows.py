"""Entering only some rows of reports. The reports are read whole first, so that each row keeps its meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ratingbook.intake.rows import Rows
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Refused, through
from ratingbook.model.report import Printed


def only(rows: Rows, printed: Sequence[list[Printed]], chosen: Ints) -> tuple[Rows, list[list[Printed]]]:
    """Return the rows at these rising positions, and each report's printed sections that have any of them."""
    if chosen.max() >= len(rows.games):
        raise Refused("the report does not have the games that were chosen; look at it again")
    if len(chosen) == len(rows.games):
        return rows, list(printed)
    rows.add_checksums(range(len(rows.ends)))
    games = rows.games[chosen]
    used, heading = np.unique(games["heading"].to_numpy(), return_inverse=True)
    seats = pl.DataFrame(
        {"code": games.select("white", "black").to_numpy().ravel(), "row": np.repeat(np.arange(len(chosen)), 2)}
    ).cast({name: rows.names.schema[name] for name in ("code", "row")})
    first_seats = seats.unique("code", keep="first", maintain_order=True)
    fewer = replace(
        rows,
        games=games.with_columns(heading=heading.astype(np.int32)),
        names=first_seats.join(rows.names.drop("row"), on="code", maintain_order="left").select(rows.names.columns),
        headings=rows.headings[used],
        ends=np.searchsorted(chosen, rows.ends),
        locate=through(chosen, rows.locate),
    )

    def narrowed(report: int, section: Printed) -> Printed:
        ends = rows.span(report).start + np.array([section.rows.start, section.rows.stop])
        return section._replace(rows=range(*np.searchsorted(chosen, ends) - fewer.span(report).start))

    sections = [[narrowed(report, each) for each in own] for report, own in enumerate(printed)]
    return fewer, [[each for each in own if each.rows] for own in sections]

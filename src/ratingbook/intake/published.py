"""Lists as they were published, on which the players of a match are judged."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ratingbook import formats
from ratingbook.engine.prepared import PreparedRecord
from ratingbook.formats import Input
from ratingbook.formats.layouts import ROSTER, Layout
from ratingbook.intake.cells import Cells
from ratingbook.intake.identity import identify
from ratingbook.intake.options import Reading
from ratingbook.intake.pipeline import load
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.roster import read_list, reported_names
from ratingbook.model import names
from ratingbook.model.dates import NO_DAY
from ratingbook.model.problems import through
from ratingbook.model.record import NOBODY, PublishedList
from ratingbook.model.wording import count, quoted

PUBLISHED = Layout(
    "published list",
    ("date", "player", "rating"),
    {
        "date": "asof published listdate",
        "status": "",
        **{name: ROSTER.headers[name] for name in ("player", "rating", "list", "id", "fide_id", "uschess_id")},
    },
)
_STATUSES = ("established", "provisional", "unrated")


def read_published(
    inputs: Sequence[Input], record: PreparedRecord, reading: Reading, notes: list[str]
) -> list[PublishedList]:
    """Return one list for each date, earliest first. Raises Refused."""
    # The lists' other players are entered in a proposal that is then dropped.
    proposal = Proposal(record, replace(reading, accept_new=True), Purpose.RATE)
    findings = proposal.findings
    tables = load(inputs, lambda given: formats.read_tables(given, PUBLISHED, reading.of_files), findings)
    parts = [_rows(proposal, Cells(table, reading, findings, ("date",))) for table in tables]
    findings.refuse_if_any()
    rows = pl.concat(parts).unique(["day", "player", "list"], keep="last", maintain_order=True)
    rows = rows.sort("day", maintain_order=True)
    numbers = np.r_[record.numbers, np.full(len(proposal.new_ids("players")), NOBODY, dtype=np.int32)]
    rows = rows.with_columns(player=numbers[rows["player"].to_numpy()])
    lists = [
        PublishedList(day, ratings.filter(pl.col("player") != NOBODY).drop("day"))
        for (day,), ratings in rows.partition_by("day", as_dict=True).items()
    ]
    known = len({player for each in lists for player in each.ratings["player"]})
    notes += [*findings.notes, f"Read {count(len(lists), 'published list')}, with {known:,} of our players."]
    return lists


def _rows(proposal: Proposal, cells: Cells) -> pl.DataFrame:
    nameless = (names.letters(cells.text("player")) == "").to_numpy()
    cells.complain(nameless & (cells.text("rating") != "").to_numpy(), "a rating with no player; add the name")
    cells.ignored |= nameless
    day = cells.days("date")[0]
    cells.complain(day == NO_DAY, "the row has no date; give the day on which the list closed")

    def status(text: str) -> int | None:
        return next((at for at, each in enumerate(_STATUSES) if each.startswith(text.lower())), None)

    statuses = cells.read("status", status, np.int8, f"is not {', '.join(_STATUSES)} or blank")
    rows = np.flatnonzero(~cells.ignored)
    reported, locate = reported_names(cells)[rows], through(rows, cells.table.locate)
    aliases = identify(proposal, reported, locate)
    player = proposal.people().of_alias[aliases]
    table = pl.DataFrame({"day": day, "rating": cells.number("rating")}, nan_to_null=True).with_columns(
        read_list(cells, proposal.rulebook),
        pl.col("rating").replace(0, None),
        status=pl.Series(_STATUSES).gather(statuses),
    )
    table = table[rows].with_columns(player=player).select("day", "player", "list", "rating", "status")
    again = pl.struct(pl.all()).is_first_distinct() & ~pl.struct("day", "player", "list").is_first_distinct()
    cells.findings.at_rows(
        table.select(again).to_series().arg_true(),
        locate,
        lambda row: f"{quoted(reported['name'][row])} is on this list twice, with different figures; remove one row",
    )
    return table

"""Adjustments: what an officer sets by hand, on a date and for a reason."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.engine.starts import on_own_lists
from ratingbook.intake.cells import Cells, read_number
from ratingbook.intake.proposal import APPLIED, HELD, Difference, Proposal
from ratingbook.intake.roster import read_list
from ratingbook.intake.versions import file_name
from ratingbook.model import dates, names
from ratingbook.model.people import People
from ratingbook.model.problems import Place, Refused
from ratingbook.model.record import HIGHEST_RATING, LOWEST_RATING
from ratingbook.model.report import Table
from ratingbook.model.state import State
from ratingbook.model.tables import TABLES
from ratingbook.model.wording import number, quoted
from ratingbook.rulebooks.rulebook import Rulebook

Row = dict[str, Any]
"""A row of the table `adjustments`."""


def adjustment_words(row: Mapping[str, Any], state: State, people: People) -> str:
    value = row["title"] if row["kind"] == "title" else "" if row["value"] is None else number(row["value"])
    if row["kind"] == "prize":
        event = state["events"].row(row["event"] - 1, named=True)
        title = ", ".join(filter(None, (event["name"] or event["label"], event["section"]))) or f"#{event['public_id']}"
        value = f"of ${row['amount']:,.2f}".removesuffix(".00") + f" under {value} in {title}"
    return f"{people.name(row['player'])}: {row['kind']} {value or 'lifted'} on {dates.written(row['day'])}"


class PrizeEvents:
    """Finds the event in which a prize was won. The games are searched once, for all the winners."""

    def __init__(self, record: PreparedRecord, winners: Collection[int], written: Collection[str]) -> None:
        """`winners` are player ids, and `written` the events' names as they will be asked for."""
        self._record = record
        self._keys = dict(
            pl.DataFrame({"name": list(written)}, {"name": pl.String})
            .with_columns(key=names.plain_key(pl.col("name")))
            .iter_rows()
        )
        self._entered: defaultdict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
        if not winners:
            return
        seats = events_of(record, winners)
        events = record.events[record.event_numbers[seats["event"].to_numpy()]]
        name, shown = (
            pl.col("name"),
            pl.col("name") + pl.col("section") + pl.when(pl.col("title") == "").then("label").otherwise(pl.lit("")),
        )
        events = events.select("end", "public_id", names.plain_key(name), title=names.plain_key(shown))
        for event, player, end, public_id, key, title in seats.hstack(events).iter_rows():
            for each in {key, title, f"#{public_id}"}:
                self._entered[player, each].append((end, event))

    def find(self, player: int, day: int, name: str) -> int:
        """Return the id of the player's last event of that name by the day, or else of the first after it."""
        events = self._entered.get((player, name.strip())) or self._entered.get((player, self._keys[name]))
        if not events:
            raise Refused(
                f"{self._record.people.name(player)} has no game in an event called {quoted(name)}", code="no-event"
            )
        return max((each for each in events if each[0] <= day), default=min(events))[1]


def events_of(record: PreparedRecord, players: Collection[int]) -> pl.DataFrame:
    """Return each `event` in which a `player` among these has a game, both by id."""
    games, of_alias = record.standing, record.people.of_alias
    aliases = pl.Series(np.flatnonzero(np.isin(of_alias, list(players))), dtype=pl.Int32).implode()
    seats = pl.concat(
        games.select("event", player=side).filter(pl.col("player").is_in(aliases)) for side in ("white", "black")
    )
    return seats.with_columns(player=of_alias[seats["player"].to_numpy()]).unique()


def completed(row: Row, value: str, event: str, amount: float, events: PrizeEvents, rulebook: Rulebook) -> Row:
    """Return the row with its value, and a prize's event and amount, read and checked."""
    kind, row = row["kind"], row | {"value": None, "title": "", "event": 0, "amount": 0.0, "void": False}
    if kind not in rulebook.adjustment_kinds:
        raise Refused(
            f"kind {quoted(kind)} is not one that {rulebook.name} has: {', '.join(rulebook.adjustment_kinds)}"
        )
    if kind == "title":
        return row | {"title": value}
    figure = read_number(
        value.lower().removeprefix("under").removeprefix("u").lstrip("- ") if kind == "prize" else value
    )
    if figure is not None and math.isnan(figure) and kind == "ceiling":
        return row
    lowest = -HIGHEST_RATING if kind == "delta" else LOWEST_RATING
    if figure is None or not lowest <= figure <= HIGHEST_RATING:
        raise Refused(f"value {quoted(value)} is not a number from {lowest} to {HIGHEST_RATING}")
    if kind != "prize":
        return row | {"value": figure}
    if not event or math.isnan(amount):
        raise Refused("a prize needs its event and its amount")
    return row | {"value": figure, "event": events.find(row["player"], row["day"], event), "amount": amount}


def _read(proposal: Proposal, table: Table, record: PreparedRecord) -> list[Row]:
    """Return the table's adjustments, each with its `place`."""
    cells = Cells(table, proposal.reading, proposal.findings, ("date",))
    texts = pl.DataFrame([cells.text(name) for name in ("player", "kind", "value", "reason", "event")])
    cells.ignored |= (texts["player"] + texts["kind"] + texts["value"] == "").to_numpy()
    days, _ = cells.days("date")
    cells.complain(days == dates.NO_DAY, "an adjustment needs a date")
    at = np.flatnonzero(~cells.ignored)
    lines = texts.with_columns(
        read_list(cells, proposal.rulebook),
        pl.col("kind").str.to_lowercase(),
        day=days,
        amount=cells.number("amount", 0, 10**9),
    )[at]
    register = record.people.register
    plain = register.find_many(lines["player"])
    winners = [
        [plain[name]] if name in plain else register.matches(name) for name in set(lines.filter(kind="prize")["player"])
    ]
    events = PrizeEvents(record, [player + 1 for each in winners for player in each], lines["event"].unique().to_list())
    rows = []
    for line, place in zip(lines.iter_rows(named=True), table.locate(at.tolist()), strict=True):
        try:
            player = plain[line["player"]] + 1 if line["player"] in plain else record.people.find(line["player"])
            row = line | {"player": player, "place": place}
            rows.append(completed(row, line["value"], line["event"], line["amount"], events, proposal.rulebook))
        except Refused as refusal:
            proposal.findings.problems += [each._replace(place=place) for each in refusal.problems]
    return rows


def enter_adjustments(proposal: Proposal, tables: Sequence[Table]) -> None:
    """Add the rows that the record lacks, void or not. Those that their file has changed or lost wait for an update."""
    record, draft, update = proposal.now(), proposal.draft, proposal.reading.update
    people, places = record.people, list[Place]()

    def key(row: Mapping[str, Any], *more: str) -> tuple[Any, ...]:
        return people.kept[row["player"]], *(row[name] for name in ("day", "kind", "list", "event", *more))

    for table in tables:
        name = file_name(table.source)
        source = int(draft.numbered("sources", pl.DataFrame({"name": [f"adjustments: {name}"]}))[0])
        known: defaultdict[tuple[Any, ...], list[Row]] = defaultdict(list)
        for row in (
            on_own_lists(draft.state.live("adjustments"), proposal.rulebook)
            .sort(pl.col("source") != source, "id")
            .to_dicts()
        ):
            known[key(row, "value", "title", "amount")].append(row)
        fresh: list[Row] = []
        for row in _read(proposal, table, record):
            if same := known[key(row, "value", "title", "amount")]:
                same.pop(0)
            else:
                fresh.append(row | {"source": source})
        lost = [
            row
            for rows in known.values()
            for row in rows
            if row["source"] == source and not row["void"] and row["id"] <= len(draft.base["adjustments"])
        ]
        edited = {key(row): row for row in fresh}
        for row in lost:
            if (new := edited.pop(key(row), None)) and not update:
                fresh.remove(new)
            was, now = (adjustment_words(each, record.state, people) for each in (row, new or row))
            proposal.differences.append(
                Difference(None, name, was, now if new else "removed", APPLIED if update else HELD)
            )
        if update:
            draft.put("adjustments", pl.DataFrame(lost, TABLES["adjustments"]).with_columns(gone=True))
        draft.add("adjustments", pl.DataFrame(fresh, TABLES["adjustments"]))
        places += [row["place"] for row in fresh]
        proposal.counts.update(adjustments=len(fresh), held=0 if update else len(lost))
    proposal.origins["adjustments"] = proposal.new_ids("adjustments"), lambda rows: [places[row] for row in rows]

"""Keeping the ratings that crosstables print. ledger/starts.py picks the one from which a player starts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import isnan
from typing import Any, NamedTuple

import polars as pl

from ratingbook.engine.replay import Scope, Watch
from ratingbook.intake import printed as seeds
from ratingbook.intake.games import Results
from ratingbook.intake.options import Reading
from ratingbook.intake.printed import Seat, Slot
from ratingbook.ledger.schema import TABLES
from ratingbook.ledger.starts import Printing, printings
from ratingbook.model.dates import NO_DAY
from ratingbook.model.record import NOBODY, STARTS, whole
from ratingbook.model.report import Printed, Rating
from ratingbook.office.bookwork import naming
from ratingbook.office.bookwork.work import Work
from ratingbook.rulebooks.pool import Pool

Row = dict[str, Any]
_TIES_WITHOUT_A_GAME = 10  # of the section's games, for an entrant who has none of their own


class Claim(NamedTuple):
    """What one event prints for one player on one list."""

    slot: Slot
    seat: Seat
    rating: Rating
    games: set[int]


def seed(
    work: Work, printed: Sequence[Sequence[Printed]], read: Results, rows: pl.DataFrame, reading: Reading, afresh: bool
) -> None:
    """`rows` are the games of `read`, with aliases and each one's `game` in the book.

    With `afresh`, an event's new figures replace those that it printed before.
    """
    people, rulebook, state = work.people(), work.before.rulebook, work.draft.state
    # The book's dates are used, as another file or the officer may have given better ones.
    ours, read = state.rows("games", rows["game"]), replace(read, headings=state["headings"])
    sides = {side: people.of_alias[rows[side].to_numpy()] - 1 for side in ("white", "black")}
    games = read.games.with_columns(ours["day"], ours["id"], heading=ours["heading"] - 1, **sides)
    known = people.register
    seats = list(seeds.seats_of(printed, read, games, known, rulebook))
    claims = [
        Claim(slot, seat, rating, ids)
        for together, ids in _by_event(printed, read, games, seats)
        for slot, (seat, rating) in seeds.earliest_printed(together, rulebook, reading.use_printed).items()
    ]
    earliest = seeds.earliest_printed(seats, rulebook, reading.use_printed)
    held = _held_before(work, {slot: seat for slot, (seat, _) in earliest.items()})
    taken = _keep(work, claims, held, afresh)

    # The notes of what was used, and the birth dates, are as `rate` gives them.
    starts, outranking = _in_force(work, claims), {}
    for slot, (_, rating) in earliest.items():
        start = starts.get(slot, {"id": None, "rating": rating.before})
        if start["id"] not in taken:
            outranking[slot] = held.get(slot, start["rating"])
    register, _ = seeds.printed_starts(
        printed, read, games, known, pl.DataFrame(schema=STARTS), rulebook, reading, work.findings, outranking
    )
    naming.enter_players(work, known, register)


def _by_event(
    printed: Sequence[Sequence[Printed]], read: Results, games: pl.DataFrame, seats: list[Seat]
) -> Iterator[tuple[list[Seat], set[int]]]:
    """Each player's seats in one event, of which there are two if two files show it, with their games' ids."""
    seat_of = {id(seat.entrant): seat for seat in seats}
    events: defaultdict[int, list[tuple[list[Seat], set[int]]]] = defaultdict(list)
    for offset, sections in zip([0, *read.report_ends], printed, strict=False):
        for section in sections:
            rows = games.slice(offset + section.rows.start, len(section.rows)).select("id", "white", "black").rows()
            own = defaultdict(set)
            for game, white, black in rows:
                own[white].add(game)
                own[black].add(game)
            for seat in filter(None, (seat_of.get(id(entrant)) for entrant in section.entrants)):
                ids = own.get(seat.player) or {game for game, *_ in rows[:_TIES_WITHOUT_A_GAME]}
                if same := next((each for each in events[seat.player] if each[1] & ids), None):
                    same[0].append(seat)
                    same[1].update(ids)
                else:
                    events[seat.player].append(([seat], ids))
    return (event for theirs in events.values() for event in theirs)


def _in_force(work: Work, claims: list[Claim]) -> dict[Slot, Row]:
    rows = work.now().starts().filter(pl.col("person").is_in({claim.slot[0] + 1 for claim in claims}))
    return {(row["person"] - 1, row["list"]): row for row in rows.iter_rows(named=True)}


def _keep(work: Work, claims: list[Claim], held: dict[Slot, float], afresh: bool) -> set[int]:
    """Write a row for each claim that the book lacks. Returns the ids of the rows that took their figures."""
    draft, starts = work.draft, _in_force(work, claims)
    kept = _kept_before(work, claims)
    leading = {slot: row["printed"] for slot, row in starts.items()}  # None for a roster's
    new, revised, taken = [], [], set()
    for slot, seat, rating, games in sorted(claims, key=lambda claim: claim.seat.end):
        value = whole(rating.before) if work.before.rulebook.whole_numbers else rating.before
        untied = kept.get((slot, None))
        was = next((kept[slot, game] for game in games if (slot, game) in kept), None)
        if was is None and untied:
            if not afresh and max(games) <= len(draft.base["games"]):
                continue
            was = untied if untied["printed"] == seat.end else None
        if was is None:
            yields = slot in held and slot not in starts
            leads = not yields and (slot not in leading or (leading[slot] is not None and seat.end <= leading[slot]))
            leading |= {slot: seat.end} if leads else {}
            row = {"player": slot[0] + 1, "list": slot[1], "rating": value if leads else None, "games": rating.games}
            extras = Printing(value, seat.start, sorted(games), yields).extras()
            new.append(row | {"printed": seat.end, "extras": extras})
            continue
        printing, row = Printing.of(was["extras"]) or Printing(was["rating"], seat.start, [], False), dict(was)
        if afresh:
            taken.add(was["id"])
            printing = printing._replace(rating=value)
            row |= {"rating": None if was["rating"] is None else value, "games": rating.games}
        if afresh or not games <= set(printing.games):
            printing = printing._replace(start=seat.start, games=sorted({*printing.games, *games}))
            row["printed"] = seat.end
        if row != was or printing != Printing.of(was["extras"]):
            revised.append(row | {"extras": printing.extras()})
    work.counts["printed"] = len(new) + len(revised)
    draft.put("starts", pl.DataFrame(revised, TABLES["starts"]).unique("id", keep="last", maintain_order=True))
    return taken | set(draft.add("starts", pl.DataFrame(new, TABLES["starts"])).tolist())


def _kept_before(work: Work, claims: list[Claim]) -> dict[tuple[Slot, int | None], Row]:
    """The claimants' printed rows, by slot and each game that they are tied to, or None."""
    rows, people = work.draft.state.live("starts").drop_nulls("printed"), work.people()
    rows = rows.filter(pl.Series(people.kept[rows["player"].to_numpy()] - 1).is_in({each.slot[0] for each in claims}))
    return {
        ((int(people.kept[row["player"]]) - 1, row["list"]), game): row
        for row, games in zip(rows.iter_rows(named=True), printings(rows)["games"].to_list(), strict=True)
        for game in games or [None]
    }


def redate(work: Work, games: pl.DataFrame) -> None:
    """Move the ratings that an event printed to the dates that its games now have."""
    rows = work.draft.state.live("starts").drop_nulls("printed")
    theirs = printings(rows)["games"].list.eval(pl.element().is_in(games["id"].implode())).list.any()
    headings = work.draft.state.rows("headings", games["heading"].unique())
    days = pl.concat([games["day"].replace(NO_DAY, None), headings["start"], headings["end"]]).drop_nulls().to_list()
    moved = [
        row | {"printed": max(days), "extras": printing._replace(start=min(days)).extras()}
        for row in rows.filter(theirs).iter_rows(named=True)
        if days and (printing := Printing.of(row["extras"]))
    ]
    work.draft.put("starts", pl.DataFrame(moved, TABLES["starts"]))


def _held_before(work: Work, seats: dict[Slot, Seat]) -> dict[Slot, float]:
    """The book's own ratings on the eve of each player's event."""
    before, held = work.before, {}
    eves: defaultdict[int, list[Slot]] = defaultdict(list)
    for slot, seat in seats.items():
        if slot[0] + 1 < len(before.numbers) and before.numbers[slot[0] + 1] != NOBODY:
            eves[seat.start - 1].append(slot)

    def look(slots: list[Slot], pool: Pool) -> None:
        for player, on in slots:
            if not isnan(rating := pool.held.rating[pool.slot(int(before.numbers[player + 1]), on)]):
                held[player, on] = float(rating)

    if eves:
        before.replay(Scope(max(eves)), Watch(visits={day: partial(look, slots) for day, slots in eves.items()}))
    return held

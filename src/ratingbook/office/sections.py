"""Starting an all-play-all or a match: the event, and a pairing for each of its games."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.events import add_events
from ratingbook.intake.identity import alias_by_number, identify, typed_name
from ratingbook.intake.rows import given_control
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates
from ratingbook.model.arrays import Ints
from ratingbook.model.berger import all_play_all
from ratingbook.model.event_options import set_event_option
from ratingbook.model.names import one_line
from ratingbook.model.points import Points, points_of_event, read_points
from ratingbook.model.problems import Misused, Place, Refused, unplaced
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.tables import GAME_COLUMNS, HEADING_COLUMNS
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.corrections import read_typed
from ratingbook.office.entry_limits import check_entrants, check_match, class_called
from ratingbook.office.transaction import Transaction
from ratingbook.views.event_lookup import event_words, is_event_id, one_event

MOST_ENTRANTS, MOST_CYCLES, MOST_PAIRINGS = 100, 100, 10_000
Row = dict[str, Any]


@dataclass(frozen=True)
class NewEvent:
    """What the officer has said of the event."""

    name: str
    section: str
    start: int
    cycles: int
    time_control: str
    due: int | None
    points: str | None
    under: int | None
    rating_class: str | None


def start_event(transaction: Transaction, event: NewEvent, players: Sequence[str | int]) -> None:
    """The players have their numbers in the Berger table in the order in which they are given."""
    _check_size(len(players), event.cycles)
    rating_class = class_called(transaction.rulebook, event.rating_class) if event.rating_class else None
    points = str(read_points(event.points)) if event.points else None
    options = {"points": points, "under": event.under, "class": rating_class, "due": _due(event.due, event.start)}
    pairing, heading = _typed(transaction, event, "match" if len(players) == 2 else "tournament")
    title = ", ".join(filter(None, (heading["name"], heading["section"])))
    _refuse_if_under_way(transaction, heading["title"], title)
    aliases = _entrants(transaction, players)
    on_list = [*transaction.rulebook.lists_for(event.time_control, event.start), transaction.rulebook.lists[0]][0]
    check_entrants(transaction, transaction.people().of_alias[aliases].tolist(), on_list, event.under, rating_class)
    transaction.findings.refuse_if_any()

    draft, headings = transaction.draft, pl.DataFrame([heading], HEADING_COLUMNS)
    chosen = json.dumps({name: value for name, value in options.items() if value is not None})
    (event_id,) = add_events(
        transaction, headings.with_columns(control=pairing["control"], scheduled=True, options=pl.lit(chosen))
    )
    rounds = all_play_all(len(players), event.cycles)
    number, white, black = np.array([(at, *board) for at, boards in enumerate(rounds, 1) for board in boards]).T
    pairing["heading"] = int(draft.numbered("headings", headings)[0])
    games = pl.DataFrame([pairing], GAME_COLUMNS)[np.zeros(len(number), dtype=np.int32)]
    games = games.with_columns(white=aliases[white - 1], black=aliases[black - 1], round=number * PARTS)
    draft.add(
        "games",
        games.with_columns(event=int(event_id), source=0, as_reported=True, paired=True, corrected=False, void=False),
    )
    names = transaction.people().names(transaction.people().of_alias[aliases])
    transaction.pairings = pl.DataFrame({"round": number, "white": names[white - 1], "black": names[black - 1]})
    if len(players) == 2:
        check_match(transaction, transaction.new_ids("games")[0], event.start)
    public_id = transaction.counts["event_id"] = draft.state["events"]["public_id"][-1]
    transaction.counts["added"] = len(games)
    size = f"{count(len(players), 'player')}, {count(len(rounds), 'round')}, " if len(players) > 2 else "a match of "
    transaction.summary = f"start {title} (#{public_id}): {size}{count(len(games), 'game')}"


def set_due(transaction: Transaction, event: str | int, day: int | None) -> None:
    """Set the day by which the games of an event, or of all its sections, are due. None clears it."""
    before = transaction.before
    sections = one_event(before, event)
    due = _due(day, int(before.events["start"].gather(sections).to_numpy().min()))
    set_event_option(transaction.draft, before.events["id"].gather(sections), "due", due)
    told = f"due by {due}" if due else "not due by any day"
    transaction.summary = f"the games of {event_words(before, sections)} are {told}{' already' * transaction.is_idle()}"


def due_and_points(snapshot: Snapshot, event: int) -> tuple[str | None, Points]:
    """Return the day by which the games of the event with this id are due, if it has one, and its points."""
    row = snapshot.events["id"][snapshot.event_number(event)]
    options = snapshot.state["events"]["options"][row - 1]
    return json.loads(options or "{}").get("due"), points_of_event(options)


def _check_size(players: int, cycles: int) -> None:
    if not 2 <= players <= MOST_ENTRANTS:
        raise Misused(f"an event takes from 2 to {MOST_ENTRANTS} players, not {players:,}", code="event-size")
    if not 1 <= cycles <= MOST_CYCLES:
        raise Misused(f"two players meet from 1 to {MOST_CYCLES} times, not {cycles:,}", code="event-size")
    if (games := players * (players - 1) // 2 * cycles) > MOST_PAIRINGS:
        raise Misused(f"that makes {games:,} games, and the limit is {MOST_PAIRINGS:,}", code="event-size")


def _due(due: int | None, start: int) -> str | None:
    """Return the day on which games are due, as the event's options hold it."""
    if due is not None and start != dates.NO_DAY and due < start:
        raise Refused(f"the games cannot be due before the event starts, on {dates.written(start)}", code="bad-due")
    return None if due is None else dates.written(due)


def _typed(transaction: Transaction, event: NewEvent, kind: str) -> tuple[Row, Row]:
    """Return a pairing and the event's heading, read as a file's row would be."""
    if event.time_control and len(transaction.rulebook.lists) > 1:
        given_control(event.time_control)  # it will decide the list of every result
    fields = {"event": event.name, "section": event.section, "time_control": event.time_control, "kind": kind}
    pairing, heading = read_typed(transaction, {"result": "*", **{name: text for name, text in fields.items() if text}})
    if not any(map(str.isalnum, heading["name"])) or is_event_id(heading["name"]):
        raise Misused(f"{quoted(event.name)} cannot be an event's name", code="bad-name")
    return pairing, heading | {"start": event.start}


def _refuse_if_under_way(transaction: Transaction, title: str, in_words: str) -> None:
    """A result could not say which of two such events it is for."""
    before = transaction.before
    namesakes = before.events.filter(title=title)["id"].implode()
    pairings = before.standing.select("event", "result").filter(
        pl.col("event").is_in(namesakes), result=Result.PENDING.value
    )
    if len(pairings):
        public_id = before.state["events"]["public_id"][pairings["event"][0] - 1]
        raise Refused(
            f"{quoted(in_words)} (#{public_id}) is under way, with {count(len(pairings), 'open game')}; "
            "give the new event another name or section",
            code="event-under-way",
        )


def _entrants(transaction: Transaction, players: Sequence[str | int]) -> Ints:
    """Return an alias for each player, who is known by name or id, or else new."""
    texts = [f"#{each}" if isinstance(each, int) else one_line(each) for each in players]
    aliases = np.array([alias_by_number(transaction, text) or 0 for text in texts], dtype=np.int32)
    if len(named := np.flatnonzero(aliases == 0)):
        names = pl.concat(typed_name(texts[at], transaction.reading.exact_names) for at in named)
        aliases[named] = identify(transaction, names, unplaced)
    transaction.findings.refuse_if_any()
    people = transaction.people()
    entered = people.of_alias[aliases].tolist()
    for number, player in enumerate(entered, 1):
        if entered[:number].count(player) == 2:
            message = f"{quoted(people.name(player))} is entered twice"
            transaction.findings.problem(message, Place("", number, "entrant"), code="entered-twice")
    if newcomers := [people.name(player) for player in transaction.new_ids("players")]:
        transaction.findings.notes.append(f"{some(newcomers, 10)} {'is' if len(newcomers) == 1 else 'are'} new.")
    return aliases

"""Entering and changing a player by hand: name, id, details and starting rating."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.intake import resemblance, roster
from ratingbook.intake.identity import enter_aliases, typed_name
from ratingbook.intake.roster_ratings import as_stored
from ratingbook.model import names
from ratingbook.model.dates import NO_DAY, today, written
from ratingbook.model.fields import BUILT_IN, CLUB, GRADE, LEFT
from ratingbook.model.leaving import days_of_leaving
from ratingbook.model.names import one_line
from ratingbook.model.people import DETAILS
from ratingbook.model.problems import Blank, Choice, Doubt, Misused, Problem, Refused, unplaced
from ratingbook.model.record import NOBODY, STARTS
from ratingbook.model.report import Table
from ratingbook.model.tables import TABLES
from ratingbook.model.wording import quoted
from ratingbook.office.member_fields import Dated, set_back, set_left, set_own_fields, set_value
from ratingbook.office.transaction import Transaction
from ratingbook.views.changes import old_and_new, value_words

_FIGURES = ("rating", "games", "as_of", "peak", "floor")
_ANOTHER_PERSON = Choice("This is another person", {"accept_new": True}, None)


def new_player(transaction: Transaction, name: str, ids: str = "") -> int:
    """Enter another person, whoever else has the name, and return their alias."""
    row = typed_name(name, transaction.reading.exact_names).with_columns(id=pl.lit(ids), ids=pl.lit(ids))
    player = transaction.draft.add("players", row.select("name", initials_only=False))
    return int(enter_aliases(transaction, row, player)[0])


def enrol(
    transaction: Transaction,
    name: str,
    player_id: str | None,
    initials_only: bool,
    fields: Mapping[str, Any],
    dated: Dated,
) -> None:
    reading, before = transaction.reading, transaction.before
    is_new = reading.accept_new or reading.answers.get(name, "") is None
    namesakes = before.people.matches(name)
    if len(namesakes) == 1 and before.numbers[namesakes[0]] == NOBODY and not is_new:
        # Their games are all void, so they are on no list until they are enrolled.
        player = namesakes[0]
        if player_id:
            _set_id(transaction, player, player_id)
    elif namesakes and not (player_id or is_new):
        message = f"{quoted(before.people.name(namesakes[0]))} is in the book already"
        raise Refused(
            message, _ANOTHER_PERSON, Choice("Another person, with an id", {"id": Blank("ID")}), code="known-player"
        )
    else:
        alias = new_player(transaction, name, _read_id(transaction, player_id, None) if player_id else "")
        player = int(transaction.people().of_alias[alias])
        row, first = typed_name(name, reading.exact_names), np.zeros(1, dtype=np.int64)
        for question in (
            []
            if is_new or namesakes
            else resemblance.questions(transaction.people(), row, first + player, first, first)
        ):
            transaction.findings.problems.append(
                Problem(
                    question.message,
                    code=question.code,
                    choices=(_ANOTHER_PERSON,),
                    subject=name,
                    doubt=Doubt(name, ()),
                )
            )
    _set_fields(transaction, player, fields, with_start=True, dated=dated)
    if initials_only:
        _write_details(transaction, player, {"initials_only": True})
    transaction.summary = f"enrol {transaction.people().name(player)} (#{player})"
    transaction.counts["player_id"] = player


def edit(
    transaction: Transaction,
    who: str | int,
    name: str | None,
    player_id: str | None,
    initials_only: bool | None,
    fields: Mapping[str, Any],
    dated: Dated,
) -> None:
    people = transaction.people()
    player = people.find(who)
    if all(
        value is None for value in (name, player_id, initials_only, *fields.values(), dated.fields or None, dated.back)
    ):
        raise Misused("give a detail to change, such as the name, id or club")
    own: dict[str, Any] = {}
    if name is not None:
        row = typed_name(name, transaction.reading.exact_names)
        if set(people.matches(name)) - {player}:
            transaction.findings.notes.append(
                f"Another player is called {row['name'][0]}; if they are one person, merge them."
            )
        own["name"] = row["name"][0]
        enter_aliases(transaction, row, np.array([player]))
    if initials_only is not None:
        own["initials_only"] = initials_only
    _write_details(transaction, player, own)
    if player_id is not None:
        _set_id(transaction, player, player_id)
    _set_fields(transaction, player, fields, with_start=bool(set(fields) - {*DETAILS, LEFT}), dated=dated)
    if "title" in fields:
        _supersede_titles(transaction, player)
    same = f"{people.name(player)} has those details already"
    told = old_and_new(*(_values(each, player, dated) for each in (transaction.before, transaction.now())))
    told += f", from {written(dated.day)}" if told and dated.from_date else ""
    transaction.summary = same if transaction.is_idle() else f"edit {people.name(player)}: {told or 'the same values'}"


def give_first_ratings(transaction: Transaction, ratings: Mapping[str, str | float]) -> None:
    """Set the starting rating of each player named who has none. One who has a rating keeps it."""
    started = set(transaction.now().starts().drop_nulls("rating")["person"])
    for name, rating in ratings.items():
        lacking = [player for player in transaction.people().matches(name) if player not in started]
        if len(lacking) > 1:
            raise Refused(f"several players called {quoted(name)} have no first rating; give each one's own")
        for player in lacking:
            _set_fields(transaction, player, {"rating": rating}, with_start=True, dated=Dated())
            transaction.summary += f"; {transaction.people().name(player)} starts at {value_words(rating)}"


def _values(record: PreparedRecord, player: int, dated: Dated) -> dict[str, object]:
    """Return all that can be edited about a player, each under the words that the log uses for it."""
    people = record.people
    row = people.players.row(player - 1, named=True)
    values = {name: row[name] for name in ("name", *DETAILS, "initials_only")}
    values |= {name: written(row[name]) for name in ("born", "joined") if row[name] is not None}
    who = np.array([player])
    values |= {name: people.fields.on(name, who, dated.day)[0] for name in (CLUB, GRADE, *people.fields.own_names)}
    left = days_of_leaving(people, record.standing, who, NO_DAY - 1)[0]
    values[LEFT] = None if left is None else written(left)
    values["id"] = ", ".join(map(names.written_id, people.register.ids(player - 1)))
    for start in record.starts().filter(person=player).iter_rows(named=True):
        start["as_of"] = None if start["as_of"] is None else written(start["as_of"])
        figures = {name: start[name] for name in _FIGURES} | json.loads(start["extras"] or "{}")
        on = f"{start['list']} " * (len(record.rulebook.lists) > 1)
        values |= {f"starting {on}{name}": value for name, value in figures.items()}
    return {name.replace("_", " "): value for name, value in values.items()}


def _read_id(transaction: Transaction, text: str, player: int | None) -> str:
    if not (read := names.read_id(text)):
        raise Refused(f"{quoted(text)} is not an id; write it like 1234, fide:1234567 or uschess:12345678")
    people = transaction.people()
    aliases = people.register.aliases
    for other in aliases["player"].filter(names.id_keys(aliases["id"]) == names.id_keys(pl.Series([read]))) + 1:
        if other != player:
            raise Refused(f"id {text} is {quoted(people.name(other))}'s; if they are one person, merge them")
    return read


def _write_details(transaction: Transaction, player: int, values: Mapping[str, Any]) -> None:
    """A detail that is cleared is cleared from those merged in too, or theirs would show."""
    rows = transaction.draft.state["players"].filter(pl.Series(transaction.people().kept[1:] == player))
    for row in rows.to_dicts():
        new = row | {name: value for name, value in values.items() if row["id"] == player or not value}
        if new != row:
            transaction.draft.put("players", pl.DataFrame([new], TABLES["players"]))


def _set_id(transaction: Transaction, player: int, text: str) -> None:
    """Put the id in the place of the player's others in its scheme. A blank withdraws them all."""
    new = _read_id(transaction, text, player) if text.strip() else ""
    people = transaction.people()
    for alias in people.aliases_of(player).to_dicts():
        ids = alias["ids"].split("|")
        kept = "|".join(each for each in ids if new and (each == new or each.split(":")[0] != new.split(":")[0]))
        if kept != alias["ids"]:
            transaction.draft.put("aliases", pl.DataFrame([alias | {"ids": kept}], TABLES["aliases"]))
    if new and new not in transaction.people().register.ids(player - 1):
        row = typed_name(people.name(player)).with_columns(id=pl.lit(new), ids=pl.lit(new))
        enter_aliases(transaction, row, np.array([player]))


def _supersede_titles(transaction: Transaction, player: int) -> None:
    """An adjustment's title would hide the one typed now, so a further adjustment of its date gives this one."""
    before, title = transaction.before, transaction.people().players["title"][player - 1] or ""
    given = before.adjustments.filter(before.people.kept[before.adjustments["player"].to_numpy()] == player)
    last = given.filter(pl.col("kind") == "title", pl.col("day") <= today()).sort("day", "id").tail(1)
    if len(last) and last["title"][0] != title:
        reason = one_line(transaction.reason) or "the player's details were edited"
        transaction.draft.add("adjustments", last.with_columns(title=pl.lit(title), reason=pl.lit(reason), source=0))


def _set_fields(
    transaction: Transaction, player: int, fields: Mapping[str, Any], with_start: bool, dated: Dated
) -> None:
    """Write the typed columns, read as a roster's would be. The start's other columns stay as they are."""
    rulebook = transaction.rulebook
    allowed = (*DETAILS, LEFT, *_FIGURES, "list", *rulebook.roster_columns)
    if unknown := [name for name in fields if name not in allowed]:
        raise Misused(f"a player has no detail {quoted(unknown[0])}; there are {', '.join(allowed)}")
    row = pl.DataFrame({"player": [""], **{name: [one_line(text)] for name, text in fields.items()}})
    cells = roster.roster_cells(transaction, Table("", row, unplaced))
    details, start = roster.read_details(cells).row(0, named=True), roster.read_starts(cells, rulebook)
    left, says_yes = (each[0] for each in roster.read_left(cells))
    transaction.findings.refuse_if_any()
    _write_details(
        transaction, player, {name: details[name] for name in DETAILS if name in fields and name not in BUILT_IN}
    )
    for name in (name for name in (CLUB, GRADE) if name in fields):
        set_value(transaction, player, name, details[name] or "", dated.day)
    set_own_fields(transaction, player, dated)
    if LEFT in fields:
        set_left(transaction, player, dated.day if says_yes else left)
    if dated.back is not None:
        set_back(transaction, player, dated.back)
    if not with_start:
        return
    held = transaction.now().starts().filter(pl.col("person") == player, pl.col("list") == start["list"][0])
    if held.is_empty():
        transaction.draft.add("starts", as_stored(start).with_columns(player=player, typed=True))
        return
    own = pl.Struct({name: kind for name, kind in start.schema.items() if name not in STARTS})
    was = held.hstack(held["extras"].str.json_decode(own).struct.unnest()) if own.fields else held
    was = was.select(start.drop("player").columns)
    # A rating such as 1486P12 gives the games too.
    start = start.with_columns(
        each for each in was if each.name not in fields and (each.name == "list" or start[each.name].has_nulls())
    )
    if start.drop("player").equals(was) and transaction.before.numbers[player] != NOBODY:
        return
    new = as_stored(start).with_columns(held.select("id", "player", pl.col("typed").fill_null(True)), gone=False)
    if held["printed"][0] is None:
        transaction.draft.put("starts", new)
    else:
        transaction.draft.add("starts", new)

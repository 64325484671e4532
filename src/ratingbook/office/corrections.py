"""What the officer does by hand to what is in the book: correct, void, merge and undo."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.adjustments import adjustment_words
from ratingbook.intake.event_rules import Placing
from ratingbook.intake.events import place_games
from ratingbook.intake.games import with_chosen_event
from ratingbook.intake.identity import alias_by_number, identify, typed_name
from ratingbook.intake.known_games import PERIODS
from ratingbook.intake.reported import revise
from ratingbook.intake.rows import read_rows
from ratingbook.ledger import file as ledger
from ratingbook.ledger import undo as undoing
from ratingbook.ledger.rewriting import ERASE
from ratingbook.model import dates, names
from ratingbook.model.game_words import described
from ratingbook.model.problems import Blank, Choice, Misused, Refused, unplaced
from ratingbook.model.record import NOBODY
from ratingbook.model.results import AS_FORFEIT, Result
from ratingbook.model.tables import GAME_COLUMNS, HEADING_COLUMNS, TABLES
from ratingbook.model.titles import title_keys
from ratingbook.model.wording import count, number, some
from ratingbook.office.importing import OF_THE_EVENT, OF_THE_GAME, typed_report
from ratingbook.office.members import new_player
from ratingbook.office.transaction import Transaction
from ratingbook.views.changes import old_and_new
from ratingbook.views.event_lookup import games_of_event
from ratingbook.views.likely_duplicates import like_games

Row = dict[str, Any]


def _game(transaction: Transaction, game_id: int) -> Row:
    games = transaction.draft.state["games"]
    if not 0 < game_id <= len(games) or games["gone"][game_id - 1]:
        raise Refused(f"the book has no game {game_id}", code="no-game")
    return games.row(game_id - 1, named=True)


def read_typed(transaction: Transaction, fields: Mapping[str, Any]) -> tuple[Row, Row]:
    """Return the game and the heading that typed columns give, read as a file's row would be."""
    transaction.reading = replace(transaction.reading, time_control=None)
    rows = read_rows(
        transaction, [typed_report([{"white": "White side", "black": "Black side", "result": "1-0", **fields}])]
    )
    transaction.findings.refuse_if_any()
    game = rows.games.row(0, named=True)
    if game["result"] <= Result.WHITE_WINS and dates.today() + 1 < game["day"] < dates.NO_DAY:
        transaction.findings.notes.append("That date is in the future; check the year.")
    return game, rows.headings.row(0, named=True)


def correct(
    transaction: Transaction,
    game_id: int,
    sides: Mapping[str, str | int],
    is_new_player: bool,
    fields: Mapping[str, Any],
) -> None:
    if not (sides or fields):
        raise Misused("give something to correct, such as the result, the date or a player")
    if is_new_player and len(sides) != 1:
        raise Misused("a new player takes the place of either White or Black")
    draft, was = transaction.draft, _game(transaction, game_id)
    if was["void"]:
        raise Refused(f"game {game_id} is void; undo the change that voided it, or add the game again")
    typed, heading = read_typed(transaction, fields)
    game = was | {name: typed[name] for field in fields for name in OF_THE_GAME.get(field, ())}
    game |= {"time": typed["time"]} if typed["time"] else {}
    game |= {"rated_stated": was["rated_stated"]} if game["rated"] == was["rated"] else {}
    if "termination" in fields and "result" not in fields and typed["result"] > Result.WHITE_WINS:
        game["result"] = AS_FORFEIT[game["result"]]
    for side, text in sides.items():
        alias = new_player(transaction, str(text)) if is_new_player else _alias(transaction, text)
        person = transaction.people().of_alias
        game[side] = was[side] if person[alias] == person[was[side]] else alias
    transaction.findings.refuse_if_any()
    if not (game["white"] or game["black"]):
        raise Refused("a game needs at least one player")
    if not (game["white"] and game["black"]):
        game["result"] = AS_FORFEIT[game["result"]]
    if game["day"] == dates.NO_DAY and game["result"] <= Result.WHITE_WINS and game["rated"]:
        raise Refused("a game with a result needs a date", Choice("Give it", {"date": Blank("DATE")}), code="no-date")
    game["event"] = _event_after(
        transaction,
        game,
        was,
        {OF_THE_EVENT[each]: heading[OF_THE_EVENT[each]] for each in fields if each in OF_THE_EVENT},
    )
    transaction.findings.refuse_if_any()
    if game != was:
        revise(draft, pl.DataFrame([game | {"corrected": True}], TABLES["games"]))
    people = transaction.people()
    old, new = described(draft.base, people, was, game), described(draft.state, people, game, was)
    details = [name for name in fields if name in OF_THE_EVENT and name not in ("event", "section")]
    was_in, now_in = (
        event_values(state["events"].row(row["event"] - 1, named=True), details)
        for state, row in ((draft.base, was), (draft.state, game))
    )
    new += f"; {told}" if (told := old_and_new(was_in, now_in)) else ""
    transaction.summary = (
        f"game {game_id} is so already" if transaction.is_idle() else f"correct game {game_id}: {old} → {new}"
    )


def event_values(event: Row, fields: Iterable[str]) -> dict[str, object]:
    """Return what a row of `events` holds for these typed columns, each under the words that the log uses for it."""
    values = {}
    for field in fields:
        value = event[OF_THE_EVENT[field]]
        if field in ("event_start", "event_end", "list_month") and value is not None:
            value = dates.written(value)
        values[field.replace("_", " ")] = value or "tournament" if field == "kind" else value
    return values


def _alias(transaction: Transaction, text: str | int) -> int:
    """Return the alias for a player as the officer gives one: known by name or id, or else new. A bye is 0."""
    text = f"#{text}" if isinstance(text, int) else names.one_line(text)
    if names.letters(pl.Series([text.lower()]))[0] in names.NOBODY_KEYS:
        return 0
    known = alias_by_number(transaction, text)
    return known or int(identify(transaction, typed_name(text, transaction.reading.exact_names), unplaced)[0])


def _event_after(transaction: Transaction, game: Row, was: Row, given: Row) -> int:
    """Return the game's event after a correction. It leaves its own only for another name or kind, or another day's."""
    event = transaction.draft.state["events"].row(was["event"] - 1, named=True)
    is_fixed = event["crosstable"] or event["end"] is not None
    moves = any(given[name] != event[name] for name in ("name", "section", "kind", "online") if name in given)
    if game["day"] != was["day"] and not is_fixed and (not event["name"] or event["rule"] in PERIODS):
        moves |= not _stays_alone(transaction, event, game["day"])
    if not moves and "end" not in given and event["end"] is not None and was["day"] != game["day"] > event["end"]:
        raise Refused(
            f"that is after the event's end, {dates.written(event['end'])}",
            Choice("Correct the dates of the whole event", {"whole_event": f"#{event['public_id']}"}),
            Choice("Move the game to another event", {"event": Blank("NAME")}),
            code="after-the-event",
        )
    if not (moves or given):
        return int(was["event"])
    kept = ("name", "section") if {"name", "section"} & set(given) else ("name", "section", "kind", "online")
    heading = pl.DataFrame(
        [{name: event[name] for name in kept} | given | {"label": "", "crosstable": False}], HEADING_COLUMNS
    )
    heading = heading.with_columns(title_keys(heading), report=0, into=pl.lit(None if moves else event["id"], pl.Int32))
    transaction.reading = replace(transaction.reading, update=True)
    placing = Placing(
        pl.DataFrame([game], GAME_COLUMNS),
        with_chosen_event(transaction, heading, heading["name"][0]),
        np.zeros(1, np.int32),
        np.ones(1, np.bool_),
        unplaced,
        0,
    )
    return int(place_games(transaction, placing)[0][0])


def _stays_alone(transaction: Transaction, event: Row, day: int) -> bool:
    """Whether a game is all of its event and has none to go to on its new day, so that the event goes with it."""
    before = transaction.before
    there = before.events.filter(
        pl.col("title") == event["title"], pl.col("start") - 31 <= day, day <= pl.col("end") + 31
    )
    there = there if event["rule"] in PERIODS else there.filter(start=day)
    return (before.standing["event"] == event["id"]).sum() == 1 and there.filter(pl.col("id") != event["id"]).is_empty()


def void(transaction: Transaction, games: Sequence[int], event: str | int | None, adjustment: int | None) -> None:
    if sum([bool(games), event is not None, adjustment is not None]) != 1:
        others = (
            Choice("Or an event", {"event": Blank("EVENT")}),
            Choice("Or an adjustment", {"adjustment": Blank("ID")}),
        )
        raise Misused("give the ids of games to withdraw", *others)
    state, people = transaction.draft.state, transaction.people()
    if event is not None:
        title, rows = games_of_event(transaction.before, event)
        transaction.draft.put("games", rows.with_columns(void=True))
        transaction.summary = f"void {title}, {count(len(rows), 'game')}"
    elif adjustment is not None:
        rows = transaction.before.adjustments.filter(pl.col("id").cast(pl.String) == str(adjustment))
        if rows.is_empty():
            raise Refused(f"the book has no adjustment {adjustment} in force", code="no-adjustment")
        transaction.draft.put("adjustments", state.rows("adjustments", rows["id"]).with_columns(void=True))
        transaction.summary = (
            f"void adjustment {adjustment}, {adjustment_words(rows.row(0, named=True), state, people)}"
        )
    else:
        standing = [game for game in (_game(transaction, each) for each in dict.fromkeys(games)) if not game["void"]]
        transaction.draft.put("games", pl.DataFrame(standing, TABLES["games"]).with_columns(void=True))
        told = [f"game {game['id']}: {described(state, people, game)}" for game in standing]
        transaction.summary = f"void {some(told, 3, '; ')}" if told else "that is void already"


def merge(transaction: Transaction, duplicate: str | int, player: str | int) -> None:
    people = transaction.people()
    goes, stays = people.find(duplicate), people.find(player)
    if goes == stays:
        raise Refused(f"those are one player already, {people.name(stays)} (#{stays})")
    transaction.draft.put("players", transaction.draft.state.rows("players", [goes]).with_columns(merged_into=stays))
    now = transaction.now()
    rated = transaction.before.starts().filter(pl.col("person").is_in([goes, stays]), pl.col("rating").is_not_null())
    used = dict(now.starts().filter(person=stays).select("list", "rating").iter_rows())
    for (on,), both in rated.filter(pl.col("list").is_duplicated()).group_by("list", maintain_order=True):
        transaction.findings.notes.append(
            f"Both had a starting rating{f' on the {on} list' * (len(now.rulebook.lists) > 1)}, "
            f"{' and '.join(map(number, both['rating']))}, and only {number(used[on])} is used."
        )
    if now.numbers[stays] != NOBODY and (twice := like_games(now, int(now.numbers[stays]))):
        found = some([each.found for each in twice], 5, "; ")
        transaction.findings.notes.append(f"Games that may be entered twice, and need one of them voided: {found}.")
    transaction.summary = f"merge {people.name(goes)} (#{goes}) into {people.name(stays)} (#{stays})"


def undo(transaction: Transaction, change: int | None) -> None:
    """With no change given, the last that stands and is not itself an undo, so that undoing again goes further back."""
    log = ledger.changes(transaction.db)
    undone = undoing.undone_by(log)
    if change is None:
        standing = [each for each in log.filter(pl.col("undoes").is_null())["id"] if each not in undone and each > 1]
        if not standing:
            raise Refused("there is nothing to undo")
        change = standing[-1]
    if change == 1:
        raise Refused("change 1 started the book, and cannot be undone")
    if not 1 < change <= len(log):
        raise Refused(f"the book has no change {change}", code="no-change")
    if log["kind"][change - 1] == ERASE:
        raise Refused(f"change {change} erased a player, and cannot be undone; an earlier change can, by its id")
    if change in undone:
        raise Refused(f"change {change} was undone by change {undone[change]}; undo that to bring it back")
    undoing.reverse(transaction.draft, change)
    if log["kind"][change - 1] == "split":
        _refuse_if_the_new_event_stays(transaction, change)
    transaction.undoes = change
    transaction.summary = f"undo change {change} ({log['summary'][change - 1]})"


def _refuse_if_the_new_event_stays(transaction: Transaction, split: int) -> None:
    """Games that have joined the later part since the split would be left in an event of their own."""
    state = transaction.draft.state
    part = len(transaction.draft.base.at(split)["events"])
    if later := state.live("games").filter(~pl.col("void"), event=part)["change"].unique().sort().to_list():
        raise Refused(
            f"change {split} cannot be undone, as change {later[0]} has put games in the new event; "
            "undo that first, or join the two events"
        )

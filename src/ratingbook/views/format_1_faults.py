"""Mistakes that the rules of format 1 made, and that a migration keeps, as it changes no rating."""

from collections import defaultdict
from typing import Any

import polars as pl

from ratingbook.intake.duplicates import PAUSE
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates, names, results, rounds
from ratingbook.model.game_words import described
from ratingbook.model.problems import MOST_LISTED, Blank, Choice
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.spans import spans, with_days
from ratingbook.model.tables import NOT_KEPT
from ratingbook.model.wording import quoted
from ratingbook.views.likely_duplicates import Fault


def find(snapshot: Snapshot) -> list[Fault]:
    return [*_split_events(snapshot), *_joined_names(snapshot), *_lost_games(snapshot)]


def _split_events(snapshot: Snapshot) -> list[Fault]:
    """Return the events that would now be one: a match, a postal section, or one that came apart at a void game."""
    slow, rows = snapshot.rulebook.slow_games, snapshot.state.live("games")
    stored = snapshot.state.rows("events", snapshot.events["id"])
    was_chosen = pl.col("rule").is_not_null() | pl.col("corrected_columns").str.contains("start").fill_null(False)
    events = stored.filter(~pl.col("crosstable"), pl.col("end").is_null(), ~was_chosen, pl.col("name") != "")
    void = rows.filter("void", pl.col("round") > 0)["event"].implode()
    has_void_round = pl.col("id").is_in(void).any().over("title")
    events = events.filter(pl.col("kind").eq_missing("match") | slow | has_void_round)
    events = with_days(events.filter(pl.col("title").is_duplicated()), spans(rows, len(snapshot.state["events"])))
    games = snapshot.standing.filter(IS_PLAYED, pl.col("round") > 0, pl.col("event").is_in(events["id"].implode()))
    seats: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
    for side in ("white", "black"):
        for event, alias, round_ in games.select("event", side, "round").iter_rows():
            seats[event].add((snapshot.people.of_alias[alias], round_))
    groups: list[list[dict[str, Any]]] = []
    for event in events.sort("title", "online", "kind", "start").iter_rows(named=True):
        last = groups[-1][-1] if groups else None
        is_next = (
            last
            and all(last[name] == event[name] for name in ("title", "online", "kind"))
            and (slow or event["start"] - last["end"] < PAUSE)
            and (slow or event["kind"] == "match" or (seats[last["id"]] and seats[event["id"]]))
        )
        if is_next and not any(seats[each["id"]] & seats[event["id"]] for each in groups[-1]):
            groups[-1].append(event)
        else:
            groups.append([event])
    faults = []
    for parts in [each for each in groups if len(each) > 1][:MOST_LISTED]:
        ids = tuple(each["public_id"] for each in parts)
        found = f"{quoted(parts[0]['name'])} is in {len(parts)} parts"
        faults.append(Fault("event", ids, found, Choice("Join them", {"event": ids[0], "others": ids[1:]})))
    return faults


def _joined_names(snapshot: Snapshot) -> list[Fault]:
    """Return the players whose names differ in spacing or symbols, which format 1 took for one without asking."""
    games = snapshot.state.live("games").filter(~pl.col("void"), moves=NOT_KEPT)
    used = pl.concat([games["white"], games["black"]]).unique().implode()
    aliases = snapshot.state["aliases"].filter(pl.col("id").is_in(used), ~pl.col("exact"), ids="")
    aliases = aliases.with_columns(letters=names.letters(aliases["key"])).unique(
        ["player", "key"], keep="first", maintain_order=True
    )
    groups = (
        aliases.group_by("player", "letters", maintain_order=True).agg("name").filter(pl.col("name").list.len() > 1)
    )
    mend = Choice("Give a game to a new player", {"game": Blank("GAME"), "new_player": True})
    return [
        Fault("name", (player,), f"{' and '.join(map(quoted, spelt))} are one player, #{player}", mend)
        for player, _, spelt in groups.head(MOST_LISTED).iter_rows()
    ]


def _lost_games(snapshot: Snapshot) -> list[Fault]:
    """Return the rows that format 1 took for a known game, though they had the other colours or part of a round."""
    state, people = snapshot.state, snapshot.people
    said = state.live("reported").filter(IS_PLAYED, moves=NOT_KEPT)
    games = state.rows("games", said["game"])
    has_parts = (said["round"] % rounds.PARTS > 0) & (games["round"] % rounds.PARTS > 0)
    # A crosstable may not show colours.
    in_crosstable = [state["headings"]["crosstable"].gather(each["heading"] - 1) for each in (said, games)]
    is_turned = pl.Series(people.of_alias[said["white"].to_numpy()] == people.of_alias[games["black"].to_numpy()])
    is_other = (has_parts & (said["round"] != games["round"])) | (is_turned & ~in_crosstable[0] & ~in_crosstable[1])
    said = said.filter(is_other & ~games["void"] & ~games["corrected"] & (said["source"] != games["source"]))
    if said.is_empty():
        return []
    # Once the officer has added the other game, nothing is lost.
    keys = ["white", "black", "day", "round", "result"]
    ours, theirs = (
        rows.with_columns(**{side: people.of_alias[rows[side].to_numpy()] for side in ("white", "black")})
        for rows in (said.with_row_index("at"), snapshot.standing)
    )
    faults = []
    for person in ours.join(theirs, on=keys, how="anti", maintain_order="left").head(MOST_LISTED).to_dicts():
        row, game = said.row(person["at"], named=True), state["games"].row(person["game"] - 1, named=True)
        typed = {
            "white": person["white"], "black": person["black"], "result": results.WRITTEN[row["result"]],
            "date": dates.written(row["day"]), "round": rounds.written(row["round"]) or None,
            "event": f"#{state['events']['public_id'][game['event'] - 1]}", "overlap": "different",
        }  # fmt: skip
        found = f"{described(state, people, row)} was taken for game {game['id']} ({described(state, people, game)})"
        faults.append(Fault("lost game", (game["id"],), found, Choice("Add it", typed)))
    return faults

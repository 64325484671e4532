"""Undo: a new change that puts back what an earlier one replaced."""

import numpy as np
import polars as pl

from ratingbook.ledger.published import publications
from ratingbook.model.fields import CLUB, GRADE
from ratingbook.model.people import People
from ratingbook.model.problems import Refused
from ratingbook.model.state import Draft, State
from ratingbook.model.tables import TABLES, WORD_LISTS
from ratingbook.model.wording import some


def undone_by(log: pl.DataFrame) -> dict[int, int]:
    """Each change that stands undone, with the change that undid it."""
    undone: dict[int, int] = {}
    for change, target in log.select("id", "undoes").drop_nulls().reverse().iter_rows():
        if change not in undone:
            undone.setdefault(target, change)
    return undone


def reverse(draft: Draft, change: int) -> None:
    """Raises Refused if a later change rests on this one."""
    now = draft.base
    after, before = now.at(change), now.at(change - 1)
    resting: set[int] = set()
    for table in TABLES:
        left = after.written_by(table, change)
        if table in WORD_LISTS or left.is_empty():
            continue
        if table in ("players", "aliases", "events"):
            _reverse_details(draft, table, before, left.filter(pl.col("id") <= len(before[table])), resting)
            continue
        if table == "fields":  # a newcomer's club and grade go only with the player, who may be in later games
            left = left.filter((pl.col("player") <= len(before["players"])) | ~pl.col("name").is_in([CLUB, GRADE]))
        if "event" in left.columns:
            left = _reverse_moves(draft, table, before, left)
        _reverse_rows(draft, table, before, left, resting)
    resting.update(_reports_of_lost_games(draft), _later_lists(draft), _entered_again(draft, change))
    resting.update(_boards_of_lost_fixtures(draft))
    resting.update(_tidy_people(draft, before, after))
    if later := sorted(resting - {draft.state.version}):
        which = (
            f"change {later[0]} rests on it; undo that"
            if len(later) == 1
            else f"changes {some(later)} rest on it; undo those"
        )
        raise Refused(f"change {change} cannot be undone, as {which} first")


def _reverse_moves(draft: Draft, table: str, before: State, left: pl.DataFrame) -> pl.DataFrame:
    """Take back the rows that only moved to another event, whatever else has become of them. Return the others."""
    revised = left.filter(pl.col("id") <= len(before[table]))
    was, current = before.rows(table, revised["id"]), draft.base.rows(table, revised["id"])
    only_moved = (was["event"] != revised["event"]) & ~_differ(was.drop("event"), revised)
    is_still_there = (current["event"] == revised["event"]) & ~current["gone"]
    draft.put(table, current.with_columns(was["event"]).filter(only_moved & is_still_there))
    return left.filter(~pl.col("id").is_in(revised["id"].filter(only_moved).implode()))


def _reverse_rows(draft: Draft, table: str, before: State, left: pl.DataFrame, resting: set[int]) -> None:
    current, is_new = draft.base.rows(table, left["id"]), left["id"] > len(before[table])
    restored = pl.concat([before.rows(table, left["id"].filter(~is_new)), left.filter(is_new).with_columns(gone=True)])
    if "event" in left.columns:
        # A row that has since moved to another event stays there, unless this change had moved it too.
        stays = restored["event"] == left["event"]
        left, restored = (
            each.with_columns(current["event"].zip_with(stays, each["event"])) for each in (left, restored)
        )
    resting.update(current["change"].filter(_differ(left, current)))
    draft.put(table, restored)


def _differ(first: pl.DataFrame, second: pl.DataFrame) -> pl.Series:
    unlike = (first[name].ne_missing(second[name]) for name in first.columns if name != "change")
    return pl.select(pl.any_horizontal(unlike)).to_series() & ~(first["gone"] & second["gone"])


def _reverse_details(draft: Draft, table: str, before: State, left: pl.DataFrame, resting: set[int]) -> None:
    """Cell by cell, so that a later change of club does not stand in the way of undoing a change of name."""
    was, current = before.rows(table, left["id"]), draft.base.rows(table, left["id"])
    restored = current
    for name in TABLES[table].names()[3:]:
        touched = was[name].ne_missing(left[name])
        resting.update(current["change"].filter(touched & current[name].ne_missing(left[name])))
        restored = restored.with_columns(was[name].zip_with(touched, current[name]))
    draft.put(table, restored.filter(_differ(restored, current)))


def _reports_of_lost_games(draft: Draft) -> pl.Series:
    reports = draft.state.live("reported")
    return reports["change"].filter(draft.state["games"]["gone"].gather(reports["game"] - 1))


def _boards_of_lost_fixtures(draft: Draft) -> pl.Series:
    boards = draft.state.live("boards")
    is_lost = [draft.state[f"{name}s"]["gone"].gather(boards[name] - 1) for name in ("fixture", "game")]
    return boards["change"].filter(is_lost[0] | is_lost[1])


def _later_lists(draft: Draft) -> list[int]:
    """A list shows movement since the one before, and a date has one list."""
    touched = draft.written("publications").select("id", "day", "gone").rows()
    return [
        other.change
        for number, day, gone in touched
        for other in publications(draft.state)
        if other.id > number and (other.day > day if gone else other.day == day)
    ]


def _entered_again(draft: Draft, change: int) -> list[int]:
    """Bringing a row back must not double one that was entered again meanwhile."""
    found: list[int] = []
    for table, keys in (
        ("games", ["white", "black", "day", "round"]),
        ("starts", ["player", "list"]),
        ("adjustments", ["player", "day", "kind", "list"]),
    ):
        back, since = draft.written(table), draft.base[table].slice(len(draft.base.at(change)[table]))
        if back.is_empty() or since.is_empty():
            continue
        counts = ~pl.col("gone") & (pl.col("printed").is_null() if table == "starts" else ~pl.col("void"))
        back = back.filter(counts, ~draft.base.rows(table, back["id"]).select(counts).to_series())
        since = since.filter(counts)
        if table == "games":
            of_alias = People(draft.state).of_alias
            back, since = (
                rows.with_columns(**{side: of_alias[rows[side].to_numpy()] for side in ("white", "black")})
                for rows in (back, since)
            )
        found += since.join(back, on=keys, how="semi")["change"].unique().to_list()
    return found


def _tidy_people(draft: Draft, before: State, after: State) -> list[int]:
    """Players and names stay as long as anything uses them, and come back when something does again."""
    state = draft.state
    aliases, players = state["aliases"], state["players"]
    in_games = np.zeros(len(aliases) + 1, dtype=np.bool_)
    for rows in (state.live("games"), state.live("reported")):
        for side in ("white", "black"):
            in_games[rows[side].to_numpy()] = True
    in_games, owner = in_games[1:], aliases["player"].to_numpy()
    used = np.zeros(len(players) + 1, dtype=np.bool_)
    used[owner[in_games]] = True
    for table in ("starts", "entrants", "adjustments"):
        used[state.live(table)["player"].to_numpy()] = True
    merged = players.filter(pl.col("merged_into").is_not_null())
    used[merged["id"].to_numpy()] = used[merged["merged_into"].to_numpy()] = True

    # Other names go as they would have without the change, but a player always keeps the one they are shown by.
    wanted = ~aliases["gone"].to_numpy()
    touched = after.written_by("aliases", after.version)["id"].to_numpy() - 1
    wanted[touched] = np.r_[~before["aliases"]["gone"].to_numpy(), np.zeros(len(aliases), dtype=np.bool_)][touched]
    wanted = (wanted | in_games) & used[owner]
    own_name = (aliases["name"] == players["name"].gather(owner - 1)).to_numpy() & used[owner]
    lacking = np.flatnonzero(own_name & ~np.isin(owner, owner[wanted & own_name]))
    wanted[lacking[np.unique(owner[lacking], return_index=True)[1]]] = True
    for table, rows, stays in (("aliases", aliases, wanted), ("players", players, used[1:])):
        draft.put(table, rows.filter(rows["gone"].to_numpy() == stays).with_columns(~pl.col("gone")))

    returning = aliases.filter(wanted & aliases["gone"].to_numpy())
    since = draft.state["aliases"].slice(len(after["aliases"])).filter(~pl.col("gone"))
    namesakes = since.join(returning, on="key").filter(pl.col("player") != pl.col("player_right"))
    return namesakes["change"].to_list()

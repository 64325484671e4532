"""Which rating each player starts from: a roster's, or else the earliest that a standing event printed."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints, look_up
from ratingbook.model.dates import NO_DAY
from ratingbook.model.record import IS_PLAYED, conform
from ratingbook.model.tables import TABLES
from ratingbook.rulebooks.rulebook import Rulebook

if TYPE_CHECKING:
    from ratingbook.engine.prepared import PreparedRecord

FIRST_LIST = ("", "main", "regular", "standard", "classical")
"""Names that mean the first list, whatever a rulebook calls it."""
ANY_BODY = "any"
"""In place of a body, for a printed rating that was accepted for a named list whoever issued it."""
_SLOT = ["person", "list"]


def own_lists(rulebook: Rulebook) -> dict[str, str]:
    """Return the rulebook's list for each name under which one may be stored or written."""
    # A book that was kept under `lichess` has stored its first list as correspondence.
    return dict.fromkeys((*FIRST_LIST, "correspondence"), rulebook.lists[0]) | {name: name for name in rulebook.lists}


def on_own_lists(rows: pl.DataFrame, rulebook: Rulebook) -> pl.DataFrame:
    """Return the rows under this rulebook's names for their lists, without those on lists that it lacks."""
    if rows.is_empty():
        return rows
    return rows.with_columns(pl.col("list").replace_strict(own_lists(rulebook), default=None)).drop_nulls("list")


def in_force(prepared: "PreparedRecord") -> pl.DataFrame:
    """Return one row of `starts` for each `person` and list. A printed one has `printed`, `entrant` and no id."""
    state, kept = prepared.state, prepared.people.kept
    rows = on_own_lists(state.live("starts"), prepared.rulebook)
    rows = rows.with_columns(person=kept[rows["player"].to_numpy()], entrant=pl.lit(None, pl.Int32))
    if len(state.live("entrants")):
        rows = pl.concat([rows, conform(_printed(prepared), rows.schema)])
    if rows["printed"].null_count() == len(rows) and not rows.select(pl.struct(_SLOT).is_duplicated().any()).item():
        return rows
    # A roster's row outranks a printed one for its own player. After a merge, any rating comes before none.
    rows = rows.sort("printed", maintain_order=True).unique(["player", "list"], keep="first", maintain_order=True)
    best = rows.sort(pl.col("rating").is_null(), "printed", pl.col("person") != pl.col("player"), maintain_order=True)
    return best.unique(_SLOT, keep="first", maintain_order=True).sort("id", "entrant", nulls_last=True)


def usable(prepared: "PreparedRecord", entrants: pl.DataFrame) -> pl.DataFrame:
    """Return the best printed rating of each entrant on each list of ours, with its event's `start` and `end`."""
    rulebook, controls = prepared.rulebook, prepared.controls
    events = prepared.events.select("start", "end", "control", pl.col("online").fill_null(False), event="id")
    events = events.filter(pl.col("event").is_in(entrants["event"].implode()))
    lists = [
        next(iter(rulebook.lists_for(controls[control or 0], end, online)), None)
        for end, control, online in events.select("end", "control", "online").iter_rows()
    ]
    rows = entrants.join(events.with_columns(rated_on=pl.Series(lists, dtype=pl.String)), on="event")
    printed_on, rated_on, has_rating = pl.col("list"), pl.col("rated_on"), pl.col("rating").is_not_null()
    named = (
        pl.when(printed_on == "").then(rated_on).otherwise(printed_on.replace_strict(own_lists(rulebook), default=None))
    )
    own = pl.col("body").is_in([rulebook.body or ANY_BODY, ANY_BODY]) & named.is_not_null()
    # Of a dual-rated player's two, the slower game's is the better guide.
    likely = printed_on.is_in(["", "regular"]) | (printed_on == rated_on)
    rows = rows.filter(own | (pl.col("use_printed") & has_rating)).sort(~has_rating, ~own, ~likely, "id")
    rows = rows.with_columns(list=pl.when(own).then(named).otherwise(rated_on)).drop_nulls("list")
    rows = rows.unique(["event", "player", "list"], keep="first", maintain_order=True)
    return rows.filter(has_rating | (pl.col("played") > 0))


def _printed(prepared: "PreparedRecord") -> pl.DataFrame:
    """Return each entrant's earliest printed rating on each list, as rows of `starts`.

    A player who began an event unrated gets a first rating from its games, and not from a later crosstable.
    """
    rows = usable(prepared, prepared.state.live("entrants"))
    rows = rows.with_columns(person=prepared.people.kept[rows["player"].to_numpy()])
    rows = rows.join(_withdrawn(prepared, rows["event"]), on=["event", "person"], how="anti")
    first_game, first_adjustment = first_days(prepared)
    person, start = rows["person"].to_numpy(), rows["start"].to_numpy()
    played_before = first_game[person] < start
    # The printed rating already holds the player's earlier games.
    rows = rows.with_columns(as_of=pl.when(pl.Series(played_before)).then(pl.col("start") - 1))
    rows = rows.filter(~(rows["outranked"].to_numpy() & (played_before | (first_adjustment[person] < start))))
    unrated = pl.col("rating").is_null()
    experience = pl.when(unrated).then(0).otherwise("games")
    earliest = rows.sort("end", "start", experience, unrated, "rounded", "id", nulls_last=True)
    earliest = earliest.unique(["player", "list"], keep="first", maintain_order=True)
    kept = [name for name in earliest.columns if name in TABLES["starts"] and name != "id"]
    return earliest.select(*kept, "person", printed="end", entrant="id", extras=pl.lit("{}"))


def _withdrawn(prepared: "PreparedRecord", events: pl.Series) -> pl.DataFrame:
    """Return each `event` and `person` whose games in that event are all void or undone."""
    games = prepared.state["games"]
    out = games["void"] | games["gone"]
    touched = events.filter(events.is_in(games["event"].filter(out).unique().implode()))
    theirs = games.select("event", "white", "black", out=out).filter(pl.col("event").is_in(touched.implode()))
    people = prepared.people.of_alias
    seats = pl.concat(
        theirs.select("event", "out", person=people[theirs[side].to_numpy()]) for side in ("white", "black")
    )
    return seats.group_by("event", "person").agg(pl.col("out").all()).filter("out")


def first_days(prepared: "PreparedRecord") -> tuple[Ints, Ints]:
    """Return, by person, the day of the first rated game and of the first adjustment."""
    people, games = prepared.people, prepared.standing
    first_game, first_adjustment = np.full((2, len(people.kept)), NO_DAY, dtype=np.int32)
    counts = IS_PLAYED & pl.col("rated")
    days = np.where(games.select(counts).to_series().to_numpy(), games["day"].to_numpy(), NO_DAY)
    for side in ("white", "black"):
        np.minimum.at(first_game, look_up(people.of_alias, games[side].to_numpy()), days)
    adjustments = prepared.adjustments
    np.minimum.at(first_adjustment, people.kept[adjustments["player"].to_numpy()], adjustments["day"].to_numpy())
    return first_game, first_adjustment

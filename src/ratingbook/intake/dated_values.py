"""Entering players' dated values, as a roster gives them or a crosstable prints them."""

import numpy as np
import polars as pl

from ratingbook.intake.proposal import APPLIED, HELD, Proposal
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import NO_DAY, today
from ratingbook.model.fields import CLUB, GRADE, LEFT, YES, Fields
from ratingbook.model.grades import read_grades
from ratingbook.model.leaving import days_of_leaving, last_games
from ratingbook.model.names import plain_key
from ratingbook.model.problems import Advice, Choice
from ratingbook.model.wording import count, some

LATER_STANDS = "a later one stands"
_APPLY = Choice("Apply them", {"update": True})


def write_values(proposal: Proposal, name: str, rows: pl.DataFrame) -> None:
    """Write each `player`'s `value` from its `day`. One of the same day is replaced."""
    if rows.is_empty():
        return
    draft, keys = proposal.draft, ["player", "day"]
    rows = rows.select(pl.col(keys).cast(pl.Int32), "value").unique(keys, keep="last", maintain_order=True)
    known = draft.state.live("fields").filter(pl.col("name") == name).unique(keys, keep="last")
    rows = rows.join(known.select("id", *keys, was="value"), on=keys, how="left", maintain_order="left")
    rows = rows.filter(pl.col("value").ne_missing(pl.col("was"))).with_columns(name=pl.lit(name), gone=False)
    draft.put("fields", rows.drop_nulls("id"))
    draft.add("fields", rows.filter(pl.col("id").is_null()))


def enter_roster_values(proposal: Proposal, name: str, rows: pl.DataFrame) -> None:
    """Write each `player`'s `value` if it is news on its `day`, which is null in a roster with no date."""
    rows = rows.drop_nulls("value").with_columns(undated=pl.col("day").is_null(), day=pl.col("day").fill_null(today()))
    if rows.is_empty():
        return
    fields, rows = proposal.people().fields, rows.unique(["player", "day"], keep="last", maintain_order=True)
    rows = rows.with_columns(was=fields.on(name, _players(rows), rows["day"].to_numpy()))
    rows = rows.filter(~_same(name, rows["value"], rows["was"]))
    if name == GRADE and fields.school_year and not proposal.reading.update:
        # Last year's roster, imported again, would otherwise put every child back a year.
        entered = fields.rows.filter(name=GRADE).select(
            "player", grade=read_grades(fields.rows.filter(name=GRADE)["value"])
        )
        rows = rows.with_columns(grade=read_grades(rows["value"]))
        stale = rows.filter("undated").join(entered, on=["player", "grade"], how="semi", maintain_order="left")
        _show(proposal, name, stale.with_columns(outcome=pl.lit(HELD)))
        rows = rows.join(stale, on=["player", "day"], how="anti", maintain_order="left")
    write_values(proposal, name, rows)


def enter_printed_values(proposal: Proposal, seated: pl.DataFrame) -> None:
    """Take in the `club` and `grade` that crosstables print for each `player` on a `day`.

    A player who has none gets the printed one. Another one is shown, and applied only on the officer's word.
    """
    for name in (CLUB, GRADE):
        rows = seated.select("player", "day", value=name).filter(pl.col("value") != "").sort("day", maintain_order=True)
        if name == GRADE:
            rows = rows.filter(read_grades(rows["value"]).is_not_null())
        if rows.is_empty():
            continue
        fields = proposal.people().fields
        if name == CLUB:
            rows = _in_known_spellings(fields, rows)
        has_none = fields.in_force(name, _players(rows), NO_DAY)["value"].is_null()
        write_values(proposal, name, rows.filter(has_none & rows["player"].is_first_distinct()))
        _enter_differences(proposal, name, rows)


def _enter_differences(proposal: Proposal, name: str, rows: pl.DataFrame) -> None:
    people = proposal.people()
    fields, players, days = people.fields, _players(rows), rows["day"].to_numpy()
    rows = rows.with_columns(was=fields.on(name, players, days))
    if name == CLUB:  # pairing programs cut long names short
        is_cut = plain_key(pl.col("was")).str.starts_with(plain_key(pl.col("value")))
        rows = rows.with_columns(value=pl.when(is_cut).then("was").otherwise("value"))
    differs = ~_same(name, rows["value"], rows["was"])
    if not differs.any():
        return
    latest = fields.in_force(name, players, NO_DAY)["day"].to_numpy()
    is_late = pl.Series(days < np.maximum(latest, last_games(people, proposal.before.standing)[players]))
    is_wanted = rows["player"].is_in(list(proposal.confirmed_players)) | proposal.reading.update
    outcome = pl.when(is_late).then(pl.lit(LATER_STANDS)).when(is_wanted).then(pl.lit(APPLIED)).otherwise(pl.lit(HELD))
    rows = rows.with_columns(outcome=outcome, differs=differs)
    held = rows.filter("differs", pl.col("outcome") != APPLIED)
    _show(proposal, name, held.unique(["player", "value"], keep="last", maintain_order=True))
    rows = rows.filter(outcome=APPLIED).unique(["player", "day"], keep="last", maintain_order=True)
    # One import may hold several moves of one child, so each is compared with the one before it.
    while len(rows := rows.filter(pl.col("differs").cum_max().over("player"))):
        is_first = rows["player"].is_first_distinct()
        write_values(proposal, name, rows.filter(is_first))
        _show(proposal, name, rows.filter(is_first))
        rows = rows.filter(~is_first)
        was = proposal.people().fields.on(name, _players(rows), rows["day"].to_numpy())
        rows = rows.with_columns(was=was, differs=~_same(name, rows["value"], was))


def _in_known_spellings(fields: Fields, rows: pl.DataFrame) -> pl.DataFrame:
    """Write LINCOLN as Lincoln if the book does, so that one school makes one list."""
    spellings = pl.concat([fields.rows.filter(name=CLUB)["value"], rows["value"]]).unique(maintain_order=True)
    first = spellings.to_frame().select(pl.first("value").over(plain_key(pl.col("value")))).to_series()
    return rows.with_columns(pl.col("value").replace(spellings, first))


def _same(name: str, first: pl.Series, second: pl.Series) -> pl.Series:
    same = first.eq_missing(second)
    return same | (read_grades(first) == read_grades(second)).fill_null(False) if name == GRADE else same


def _players(rows: pl.DataFrame) -> Ints:
    return rows["player"].to_numpy()


def _show(proposal: Proposal, name: str, rows: pl.DataFrame) -> None:
    if len(rows):
        proposal.changed_details.append(
            rows.select(
                player=proposal.people().names(_players(rows)),
                detail=pl.lit(name),
                was="was",
                now="value",
                date=pl.col("day").cast(pl.Date),
                outcome="outcome",
                player_id=pl.col("player").cast(pl.Int32),
            )
        )


def note_changed_players(proposal: Proposal, notes: list[str]) -> None:
    """Note the clubs and grades that wait for the officer, and those who had left and have played again."""
    before = proposal.before
    if held := sum(each["outcome"].to_list().count(HELD) for each in proposal.changed_details):
        notes.append(
            Advice(f"{count(held, 'detail')} (club or grade) differed from the known ones, and those stand.", _APPLY)
        )
    if before.state["fields"].is_empty() or not proposal.new_ids("games"):
        return
    leavers = np.unique(_players(before.people.fields.rows.filter(name=LEFT, value=YES)))
    if len(leavers):
        was, now = (days_of_leaving(each.people, each.standing, leavers, today()) for each in (before, proposal.now()))
        if back := before.people.names(leavers).filter(was.is_not_null() & now.is_null()).to_list():
            notes.append(f"Back on the list, having played after leaving: {some(back, 10)}.")

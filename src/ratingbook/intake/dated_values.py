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

LATER_STANDS, PLAYED_SINCE = "a later one stands", "has played since"
DETAILS, APPLY, KEEP = "details", "apply", "keep"
"""The subject and the answers with which the officer decides on changed details apart from changed results."""
_WAYS_TO_APPLY = (
    Choice("Apply them", {"answers": {DETAILS: APPLY}}),
    Choice("Apply whatever needs an update, results too", {"update": True}),
)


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
    if not _are_wanted(proposal) and rows["undated"].any():
        # Last year's roster, imported again, would otherwise put every child back a year and into their old school.
        had = _values_had(proposal, name)
        is_old = pl.struct("player", value=_comparable(name, rows["value"])).is_in(had.to_struct().implode())
        _show(proposal, name, rows.filter(is_old, "undated").with_columns(outcome=pl.lit(HELD)))
        rows = rows.filter(~(is_old & pl.col("undated")))
    write_values(proposal, name, rows)


def _are_wanted(proposal: Proposal) -> bool:
    return proposal.reading.answers.get(DETAILS, APPLY if proposal.reading.update else KEEP) == APPLY


def _values_had(proposal: Proposal, name: str) -> pl.DataFrame:
    """Return each `player` with each `value` that the book had for them before this change."""
    state, people = proposal.before.state, proposal.before.people
    rows = state.live("fields").filter(name=name)
    # A value that was replaced on its own day is in the past of that row. So is one that was undone, which is no value.
    versions = pl.concat([state.past["fields"].join(rows, on="id", how="semi"), rows]).sort("id", "change")
    replaced = versions.filter(~(pl.col("value") == pl.last("value")).cum_max().over("id"))
    replaced = replaced.select(player=pl.Series(people.kept[_players(replaced)]), value="value")
    had = pl.concat([people.fields.rows.filter(name=name).select("player", "value"), replaced])
    return had.with_columns(value=_comparable(name, had["value"]))


def _comparable(name: str, values: pl.Series) -> pl.Series:
    return read_grades(values).cast(pl.String).fill_null(values) if name == GRADE else values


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
            rows = _with_whole_names(fields, _in_known_spellings(fields, rows))
        has_none = fields.in_force(name, _players(rows), NO_DAY)["value"].is_null()
        write_values(proposal, name, rows.filter(has_none & rows["player"].is_first_distinct()))
        _enter_differences(proposal, name, rows)


def _enter_differences(proposal: Proposal, name: str, rows: pl.DataFrame) -> None:
    people = proposal.people()
    fields, players, days = people.fields, _players(rows), rows["day"].to_numpy()
    rows = rows.with_columns(was=fields.on(name, players, days))
    differs = ~_same(name, rows["value"], rows["was"])
    if not differs.any():
        return
    latest = fields.in_force(name, players, NO_DAY)["day"].to_numpy()
    has_played = pl.Series(days < last_games(people, proposal.before.standing)[players])
    is_wanted = rows["player"].is_in(list(proposal.confirmed_players)) | _are_wanted(proposal)
    outcome = (
        pl.when(pl.Series(days < latest))
        .then(pl.lit(LATER_STANDS))
        # The later game may have been for the known school, so an update of the results does not settle this.
        .when(has_played & (proposal.reading.answers.get(DETAILS) != APPLY))
        .then(pl.lit(PLAYED_SINCE))
        .otherwise(pl.when(is_wanted).then(pl.lit(APPLIED)).otherwise(pl.lit(HELD)))
    )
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


def _with_whole_names(fields: Fields, rows: pl.DataFrame) -> pl.DataFrame:
    """Restore the schools' names that a pairing program has cut short.

    A known child's school shows what a short name stands for, and it then stands for the same beside a newcomer.
    """
    rows = rows.with_columns(was=fields.on(CLUB, _players(rows), rows["day"].to_numpy()))
    is_cut = plain_key(pl.col("was")).str.starts_with(plain_key(pl.col("value")))
    meant = pl.col("was").filter(is_cut)
    is_own_school = pl.col("value").is_in(fields.rows.filter(name=CLUB)["value"].implode())
    beside = pl.when(meant.n_unique() == 1).then(meant.first()).over("value")
    whole = pl.coalesce(pl.when(is_cut).then("was").when(~is_own_school).then(beside), "value")
    return rows.with_columns(value=whole).drop("was")


def _same(name: str, first: pl.Series, second: pl.Series) -> pl.Series:
    return _comparable(name, first).eq_missing(_comparable(name, second))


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
    """Note the details that wait for the officer, and those who had left and have played again."""
    before = proposal.before
    answer = proposal.reading.answers.get(DETAILS)
    held = sum(each["outcome"].is_in([HELD, PLAYED_SINCE]).sum() for each in proposal.changed_details)
    if held and answer != KEEP:
        note = f"{count(int(held), 'detail')} of known players differed from the book's, and the book's stand."
        notes.append(Advice(note, *_WAYS_TO_APPLY))
    if before.state["fields"].is_empty() or not proposal.new_ids("games"):
        return
    leavers = np.unique(_players(before.people.fields.rows.filter(name=LEFT, value=YES)))
    if len(leavers):
        was, now = (days_of_leaving(each.people, each.standing, leavers, today()) for each in (before, proposal.now()))
        if back := before.people.names(leavers).filter(was.is_not_null() & now.is_null()).to_list():
            notes.append(f"Back on the list, having played after leaving: {some(back, 10)}.")

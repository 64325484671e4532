"""Which of a roster's ratings become starting ratings.

A later roster may hold ratings that already include the record's games, so it starts only those who have none yet.
"""

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.model.problems import Advice, Choice, Place
from ratingbook.model.record import IS_PLAYED, STARTS
from ratingbook.model.wording import count, number, some

_STARTING = Choice("They are the ratings from before the book's games", {"roster_ratings": "starting"})
_CURRENT = Choice("They are today's, and the book's own ratings stand", {"roster_ratings": "current"})
_MOST_SHOWN = 20


def as_stored(starts: pl.DataFrame) -> pl.DataFrame:
    """Return rows in the rulebook's `starts_schema` as rows of the table `starts`."""
    own = [name for name in starts.columns if name not in STARTS]
    return starts.select(*STARTS, extras=pl.struct(own).struct.json_encode() if own else pl.lit("{}"))


def enter_starts(proposal: Proposal, starts: pl.DataFrame, roster: Place) -> None:
    before, draft, rows = proposal.before, proposal.draft, as_stored(starts).with_columns(typed=False)
    if before.state["players"].is_empty():
        draft.add("starts", rows)
        proposal.counts["starts"] = rows["rating"].count()
        return
    held = before.starts().select("id", "list", "printed", player="person", start="rating")
    live = proposal.ratings().select("list", player="player_id", now="exact")
    for known in (held, live):
        rows = rows.join(known, on=["player", "list"], how="left", maintain_order="left")
    has_played = np.zeros(len(draft.state["players"]) + 1, dtype=np.bool_)
    for side in before.standing.filter(IS_PLAYED).select("white", "black"):
        has_played[before.people.of_alias[side.to_numpy()]] = True

    rating, now, start, answer = pl.col("rating"), pl.col("now"), pl.col("start"), proposal.reading.roster_ratings
    on_another_list = now.is_null() & pl.col("player").is_in(live.drop_nulls()["player"].implode())
    is_harmless = pl.Series(~has_played[rows["player"].to_numpy()]) | pl.col("as_of").is_not_null() | on_another_list
    has_no_row = pl.col("id").is_null() & pl.col("printed").is_null()
    takes = start.is_null() & pl.when(rating.is_null()).then(has_no_row & now.is_null()).otherwise(
        is_harmless | (answer == "starting")
    )
    differs = rating.ne_missing(start) & ((rating - now).abs() > 0.5).fill_null(rating.is_not_null())
    rows = rows.with_columns(takes=takes, differs=differs & ~takes, gone=False)
    doubtful = rows.filter("differs", start.is_null())
    is_first_roster = before.state.live("starts").filter(~pl.col("typed"), pl.col("printed").is_null()).is_empty()
    if len(doubtful) and is_first_roster and not answer:
        message = (
            f"the roster has ratings for {count(len(doubtful), 'player')} whose games are in the book already: "
            f"{_shown(proposal, doubtful)}"
        )
        proposal.findings.problem(message, roster, _STARTING, _CURRENT, code="starting-or-current")
    elif len(differing := rows.filter("differs")):
        note = (
            f"{count(len(differing), 'rating')} in the roster differed from the book's, and the book's stand: "
            f"{_shown(proposal, differing)}. Adjust a rating to change it from a date, "
            "or edit the player to change the one that they started with."
        )
        proposal.findings.notes.append(Advice(note, *[_STARTING] * bool(len(doubtful))))
        if is_first_roster and answer:  # a row with no rating records that the question has been answered
            draft.add("starts", doubtful.filter(has_no_row).select("player", "list", "typed", extras=pl.lit("{}")))
    # A printed rating's row is left as it is, for the roster's to outrank.
    taken = rows.filter("takes").with_columns(id=pl.when(pl.col("printed").is_null()).then("id"), printed=None)
    draft.put("starts", taken.filter(pl.col("id").is_not_null()))
    draft.add("starts", taken.filter(pl.col("id").is_null()))
    proposal.counts["starts"] = taken["rating"].count()


def _shown(proposal: Proposal, rows: pl.DataFrame) -> str:
    people = proposal.people()
    shown = [
        f"{people.name(player)} {'unrated' if ours is None else number(ours)}, roster {number(theirs)}"
        for player, ours, theirs in rows.select("player", "now", "rating").head(_MOST_SHOWN).iter_rows()
    ]
    return some([*shown, *range(_MOST_SHOWN, len(rows))], _MOST_SHOWN, "; ")

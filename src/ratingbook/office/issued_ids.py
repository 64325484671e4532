"""Giving an id to every player who has none of the office's own."""

from itertools import count as count_from
from itertools import islice

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.model import names
from ratingbook.model.erased import erased_players
from ratingbook.model.state import State
from ratingbook.model.wording import count

_OWN = "local:"


def issue_ids(proposal: Proposal, first: int) -> None:
    """Give those who lack one the lowest numbers from `first` that the book has never held, in order of entry."""
    people, draft = proposal.people(), proposal.draft
    aliases = draft.state.live("aliases")
    has_id = np.zeros(len(people.kept), dtype=np.bool_)
    has_id[people.of_alias[aliases.filter(pl.col("ids").str.contains(_OWN, literal=True))["id"].to_numpy()]] = True
    lacking = draft.state.live("players").filter(
        pl.col("merged_into").is_null(), ~pl.col("id").is_in(list(people.erased))
    )
    lacking = lacking.filter(~has_id[lacking["id"].to_numpy()])
    if lacking.is_empty():
        return
    # An undo takes away the ids that its change issued. A player who stays in the book keeps theirs.
    undone = draft.state["aliases"].filter(
        "gone",
        pl.col("player").is_in(lacking["id"].implode()),
        pl.col("reported_ids") == "",
        pl.col("ids").str.starts_with(_OWN),
    )
    undone = undone.filter(~names.id_keys(undone["ids"]).is_in(_keys(aliases["ids"]).implode()))
    draft.put("aliases", undone.unique("player", keep="last").with_columns(gone=False))
    lacking = lacking.filter(~pl.col("id").is_in(undone["player"].implode()))
    if lacking.is_empty():
        return
    ids = [f"{_OWN}{number}" for number in free_numbers(draft.state, first, len(lacking))]
    exact = aliases.filter("exact")["player"].implode()
    draft.add(
        "aliases",
        lacking.select(
            "name", player="id", reported_ids=pl.lit(""), ids=pl.Series(ids), exact=pl.col("id").is_in(exact)
        ),
    )
    proposal.counts["ids"] = len(ids)
    span = " to ".join(dict.fromkeys(map(names.written_id, (ids[0], ids[-1]))))
    proposal.findings.notes.append(f"{count(len(ids), 'id')} issued: {span}.")


def free_numbers(state: State, first: int, wanted: int) -> list[int]:
    """Return the next numbers that no row has ever had, whether issued, typed or reported, undone or merged."""
    aliases = state.every_row("aliases")
    taken = set(_keys(pl.concat([aliases["ids"], aliases["reported_ids"]])))
    # A director's file shows no scheme, so a federation's number is passed over too.
    numbers = {each.partition(":")[2] for each in taken}
    free, erased = (
        (number for number in count_from(first) if str(number) not in numbers),
        erased_players(state).values(),
    )
    return list(islice((number for number in free if not any(each.had(str(number)) for each in erased)), wanted))


def _keys(ids: pl.Series) -> pl.Series:
    return names.id_keys(ids.unique().drop_nulls()).str.split("|").explode().drop_nulls()

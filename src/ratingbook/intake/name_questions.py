"""Questions about who a reported name is, with a choice for each player whom it may mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.model import dates, names
from ratingbook.model.arrays import Ints
from ratingbook.model.leaving import last_games
from ratingbook.model.problems import MOST_LISTED, Choice, Doubt, Locate, Problem
from ratingbook.model.record import whole

CONTRADICTED = "contradicted-player"
DETAILS_FOLLOW = " / "
ABOUT_PEOPLE = (
    CONTRADICTED, "close-name", "another-id", "several-players", "id-on-unlike-names", "starting-or-current",
)  # fmt: skip
_MOST_CANDIDATES = 12
_SOMEBODY_NEW = Choice("Somebody new", {"accept_new": True}, None)
_ALL_THE_SAME = Choice("Every such name is the known player", {"accept_same": True})


class NameQuestion(NamedTuple):
    row: int
    code: str
    message: str
    candidates: list[int]  # player ids


def subjects(reported: pl.DataFrame) -> pl.Series:
    """Return the text by which an answer names each row: its name, with its details if another row has that name."""
    details = pl.concat_str(
        ("id " + pl.col("id").str.strip_prefix("local:").replace("", None)),
        "born " + pl.col("birth_year").cast(pl.String),
        "grade " + pl.col("grade").cast(pl.String),
        *(["at " + pl.col("club")] if "club" in reported.columns else []),
        separator=", ",
        ignore_nulls=True,
    )
    is_shared = pl.col("key").is_duplicated() & (details != "")
    subject = pl.when(is_shared).then(pl.col("name") + DETAILS_FOLLOW + details).otherwise("name")
    if "day" in reported.columns:  # the same grade in two school years is two children
        year = pl.col("day").cast(pl.Date).dt.year().cast(pl.String)
        subject = pl.when(subject.is_duplicated()).then(subject + ", " + year).otherwise(subject)
    return reported.select(subject).to_series()


def ask_about_names(
    proposal: Proposal, questions: Sequence[NameQuestion], reported: pl.DataFrame, new: Ints, locate: Locate
) -> None:
    """Report the questions as problems. The `new` rows have just brought in the last players of the record."""
    if not (questions := sorted(questions)[:MOST_LISTED]):
        return
    candidates = sorted({player for each in questions for player in each.candidates[:_MOST_CANDIDATES]})
    descriptions, about = _described(proposal, candidates), subjects(reported)
    first_new = len(proposal.draft.state["players"]) - len(new) + 1
    # A newcomer has no number until the import goes through, and so goes by the row that brings them in.
    sure = {each: f"#{each}" if each < first_new else about[int(new[each - first_new])] for each in candidates}
    for question, place in zip(questions, locate([each.row for each in questions]), strict=True):
        subject, shown = about[question.row], question.candidates[:_MOST_CANDIDATES]
        handles = [_handle(proposal, player, reported["name"][question.row]) or sure[player] for player in shown]
        choices = [
            Choice(descriptions[player], {"same": {subject: handle}}, handle)
            for player, handle in zip(shown, handles, strict=True)
        ]
        choices += [_SOMEBODY_NEW, *[_ALL_THE_SAME] * (question.code == CONTRADICTED and len(questions) > 1)]
        doubt = Doubt(subject, tuple(handles))
        proposal.findings.problems.append(
            Problem(question.message, place, question.code, tuple(choices), subject, doubt)
        )


def _handle(proposal: Proposal, player: int, asked_about: str) -> str | None:
    """Return the player's name or id, if one of them means nobody else."""
    people = proposal.people()
    name, ids = people.name(player), map(names.written_id, people.register.ids(player - 1))
    for text in (*[name] * (name != asked_about), *ids):
        if people.matches(text) == [player]:
            return text
    return None


def _described(proposal: Proposal, players: list[int]) -> dict[int, str]:
    """Return each player's name with the id, club, grade, birth year, rating and last game that tell them apart."""
    people = proposal.people()
    last_game = last_games(people, proposal.before.standing)
    rated = proposal.ratings().filter(pl.col("player_id").is_in(players)).drop_nulls("exact")
    ratings = dict(rated.select("player_id", "exact").reverse().iter_rows())
    found = {}
    for row in people.players[np.array(players) - 1].iter_rows(named=True):
        last = int(last_game[row["id"]])
        details = [
            people.register.describe(row["id"] - 1),
            row["club"],
            row["grade"] and f"grade {row['grade']}",
            row["born"] is not None and f"born {dates.date_of(row['born']).year}",
            f"rated {whole(ratings[row['id']])}" if row["id"] in ratings else "no rating yet",
            last != dates.LONG_AGO and f"last game {dates.written(last)}",
        ]
        found[row["id"]] = ", ".join(str(each) for each in details if each)
    return found

"""Results in, ratings out, with no book."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias, Unpack

import polars as pl

from ratingbook.engine import runners
from ratingbook.engine.prepared import PreparedRecord
from ratingbook.engine.replay import Replay, Scope
from ratingbook.formats import Input
from ratingbook.intake import pipeline
from ratingbook.intake.dated_values import note_changed_players
from ratingbook.intake.options import Day, Reading, ReadingOptions
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.resemblance import resemblance_notes
from ratingbook.model.dates import option_day, today
from ratingbook.model.problems import Advice, Choice, Misused
from ratingbook.model.record import Record
from ratingbook.model.register import Register
from ratingbook.model.report import Report
from ratingbook.model.state import empty_state
from ratingbook.model.wording import count, some
from ratingbook.rulebooks import open_rulebook
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.games import games_table, read_summary
from ratingbook.views.members import Members
from ratingbook.views.ratings import Ratings

Inputs: TypeAlias = "Input | Sequence[Input]"
_MOST_BYTES_A_ROW = 120
_PLAINEST = "elo"  # asks nothing of the results, so it serves for reading them
_LARGE_FILES = 8 * 2**20


class GamesRead(NamedTuple):
    table: pl.DataFrame
    notes: list[str]


def rate(
    games: Inputs,
    rules: str,
    *,
    roster: "Inputs | None" = None,
    adjustments: "Inputs | None" = None,
    published: "Inputs | None" = None,
    start: float | None = None,
    settings: Mapping[str, object] | None = None,
    as_of: Day | None = None,
    without_matches: bool = False,
    compiled: bool | None = None,
    **reading: Unpack[ReadingOptions],
) -> Ratings:
    """Rate games under a rulebook.

    `games`, `roster` and `adjustments` are each a path, an open file, a Polars, pandas or Arrow table, or a list of
    them. So is `published`, the lists on which a match's players are judged.
    `compiled` forces or forbids the compiler, which changes the speed and nothing else.

    Raises Refused, with every problem found, if the input cannot be rated.
    """
    rulebook = open_rulebook(rules, start, settings)
    scope = Scope(None if as_of is None else option_day(as_of, "as_of"), without_matches, compiled)
    answers = Reading(**reading)
    size = _bytes_in(as_list(games))
    if compiled is not False and size > _MOST_BYTES_A_ROW * rulebook.compile_from:
        runners.warm_up()
    proposal, record, notes = _proposed(
        as_list(games), rulebook, answers, as_list(roster), as_list(adjustments), as_list(published)
    )
    members = Members.on(proposal.now(), today() if scope.as_of is None else scope.as_of)
    player_ids, first_new = proposal.now().player_ids, proposal.counts["enrolled"]
    del proposal  # so that its memory is free for the replay
    similar: Callable[[], list[str]] = partial(resemblance_notes, Register(record.players, record.aliases), first_new)
    if size > _LARGE_FILES:  # worth doing beside the replay, not after it
        aside = ThreadPoolExecutor(1)
        similar = aside.submit(similar).result
        aside.shutdown(wait=False)
    replay = Replay(record, rulebook, scope)
    table = members.listed(replay.table, player_ids[replay.table["number"].to_numpy()])
    return Ratings(replay, lambda: [*notes, *similar()], table)


def record_of(
    games: "Sequence[Input] | Report",
    rulebook: Rulebook | None,
    reading: Reading,
    rosters: "Sequence[Input]" = (),
    adjustments: "Sequence[Input]" = (),
    published: "Sequence[Input]" = (),
) -> tuple[Record, list[str], int]:
    """Apply the inputs to an empty record, as a book would import them. With no rulebook they are only read.

    Return the record, the notes, and the number of its players who are from a roster.
    """
    proposal, record, notes = _proposed(games, rulebook, reading, rosters, adjustments, published)
    return record, notes, proposal.counts["enrolled"]


def _proposed(
    games: "Sequence[Input] | Report",
    rulebook: Rulebook | None,
    reading: Reading,
    rosters: "Sequence[Input]",
    adjustments: "Sequence[Input]",
    published: "Sequence[Input]",
) -> tuple[Proposal, Record, list[str]]:
    empty = PreparedRecord(empty_state(), rulebook or open_rulebook(_PLAINEST))
    proposal = Proposal(empty, reading, Purpose.RATE if rulebook else Purpose.READ)
    reports = [games] if isinstance(games, Report) else pipeline.load_reports(games, reading, proposal.findings)
    if not reports and not proposal.findings.problems:
        raise Misused("no results were given")
    pipeline.propose(proposal, reports, rosters, adjustments)
    record, notes = pipeline.placed_record(proposal), [*proposal.findings.notes, *_notes_on_repeats(proposal)]
    record.events = record.events.with_columns(cleared=False)
    if published:
        from ratingbook.intake.published import read_published

        record.published = read_published(published, proposal.now(), reading, notes)
    note_changed_players(proposal, notes)
    return proposal, record, notes


def _notes_on_repeats(proposal: Proposal) -> Iterator[str]:
    counts = proposal.counts
    if repeated := counts["known"] + counts["results"] + counts["updated"]:
        yield f"{count(repeated, 'row')} repeated from another file counted once."
    if counts["held"]:
        rows = some([f"{each.was} → {each.now}" for each in proposal.differences], 20, "; ")
        held = count(counts["held"], "row")
        note = f"{held} changed or removed in a later version of a file, and rated as first given: {rows}."
        yield Advice(note, Choice("Rate the later version", {"update": True}))


def _bytes_in(inputs: "list[Input]") -> int:
    paths = [Path(each) for each in inputs if isinstance(each, str | PathLike)]
    return sum(path.stat().st_size for path in paths if path.suffix.lower() != ".pgn" and path.is_file())


def read(games: Inputs, **reading: Unpack[ReadingOptions]) -> GamesRead:
    """What is understood of the inputs: `table` is the games table, unplayed games too. Raises Refused."""
    record, notes, _ = record_of(as_list(games), None, Reading(**reading))
    similar = resemblance_notes(Register(record.players, record.aliases), 0)
    return GamesRead(games_table(record), [*notes, *similar, read_summary(record)])


def as_list(inputs: "Inputs | None") -> "list[Input]":
    return [] if inputs is None else list(inputs) if isinstance(inputs, list | tuple) else [inputs]  # type: ignore[list-item]

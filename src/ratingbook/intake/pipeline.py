"""The import pipeline. `rate`, `read`, `import`, `add` and the desk all come through `propose`."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from ratingbook import formats
from ratingbook.formats import Input, bundles, folders, layouts
from ratingbook.intake.batches import Joiner
from ratingbook.intake.erased_names import ErasedNames
from ratingbook.intake.games import Delivery, enter_games
from ratingbook.intake.options import Reading
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.roster import enter_rosters
from ratingbook.intake.versions import file_name
from ratingbook.model.problems import Findings, Locate, Misused, Place, Refused
from ratingbook.model.progress import counted
from ratingbook.model.record import Record
from ratingbook.model.report import Report

T = TypeVar("T")
_OBJECTS_A_COLLECTION = 700_000


def load(inputs: Sequence[Input], reader: Callable[[Input], list[T]], findings: Findings) -> list[T]:
    """Read every input. One that is refused does not hide the problems of the rest."""
    tables: list[T] = []
    for given in counted(inputs):
        try:
            tables += reader(given)
        except Misused:
            raise
        except Refused as refusal:
            findings.problems += refusal.problems
    return tables


def load_reports(inputs: Sequence[Input], reading: Reading, findings: Findings) -> list[Report]:
    """Return the reports in every input, and in every file of a folder. DBF files together make one report."""
    joiner = Joiner()

    def reader(given: Input) -> list[Report]:
        reports = formats.read_reports(given, reading.of_files)
        joiner.add(reports)
        return reports

    with _collecting_seldom():
        return load(bundles.grouped(folders.expanded(inputs, findings)), reader, findings)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Loading keeps many objects and makes little garbage, so the collector's usual pace wastes a fifth of the time."""
    usual = gc.get_threshold()
    if is_changed := 0 < usual[0] < _OBJECTS_A_COLLECTION:  # not if another thread has just done this
        gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        if is_changed:
            gc.set_threshold(*usual)


def propose(
    proposal: Proposal,
    reports: list[Report],
    rosters: Sequence[Input] = (),
    adjustments: Sequence[Input] = (),
    delivery: Delivery = Delivery(),  # noqa: B008
) -> list[str]:
    """Add rosters, then results, then adjustments to the proposal, and return the files' names.

    Raises Refused with every problem and question. `reports` is emptied, so that its memory is free.
    """
    erased = ErasedNames(proposal)
    erased.in_reports(reports)
    findings, names = proposal.findings, [report.source for report in reports]
    proposal.worth_keeping = bool(delivery.left_out)
    layout, options = layouts.ROSTER.with_columns(proposal.rulebook.roster_columns), proposal.reading.of_files
    layout = layout._replace(keeps_fields=proposal.purpose == Purpose.KEEP)
    layouts.check_names(options.columns, layout)
    if tables := load(rosters, lambda given: formats.read_tables(given, layout, options), findings):
        enter_rosters(proposal, list(map(erased.in_roster, tables)))
        names += [table.source for table in tables]
    proposal.counts["enrolled"] = len(proposal.draft.state["players"])
    if reports:
        enter_games(proposal, reports, delivery)
        erased.ask()
    if tables := load(adjustments, lambda given: formats.read_tables(given, layouts.ADJUSTMENTS, options), findings):
        from ratingbook.intake.adjustments import enter_adjustments

        findings.refuse_if_any()
        enter_adjustments(proposal, list(map(erased.in_adjustments, tables)))
        names += [table.source for table in tables]
    findings.refuse_if_any()
    proposal.without_erased_names = erased.without_names
    return list(dict.fromkeys(erased.without_names(file_name(name)) for name in names))


def placed_record(proposal: Proposal) -> Record:
    """Return the record after the proposal. What a rulebook refuses in it is placed in the reports that brought it."""
    record, origins = proposal.now().record, proposal.origins
    places = _in_reports(origins.get("adjustments"), [each.place for each in record.adjustments])
    adjustments = [each._replace(place=place) for each, place in zip(record.adjustments, places, strict=True)]
    by_id, games = record.locate, origins.get("games")
    return replace(record, locate=lambda rows: _in_reports(games, by_id(rows)), adjustments=adjustments)


def _in_reports(origin: tuple[range, Locate] | None, places: list[Place]) -> list[Place]:
    """Replace the places that give the ids of new rows with those rows' places in the reports."""
    if origin is None:
        return places
    ids, locate = origin
    new = {at: place.line - ids.start for at, place in enumerate(places) if place.line and place.line in ids}
    found = dict(zip(new, locate(list(new.values())), strict=True)) if new else {}
    return [found.get(at, place) for at, place in enumerate(places)]

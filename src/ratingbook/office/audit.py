"""Recomputes a rated crosstable, and sets our figures beside the official ones."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from typing import Unpack

import polars as pl

from ratingbook.intake.options import Reading, ReadingOptions
from ratingbook.intake.pipeline import load_reports
from ratingbook.model import dates, names
from ratingbook.model.problems import Advice, Blank, Choice, Findings, Misused, Place, Problem, Refused
from ratingbook.model.report import Entrant, Printed, Report
from ratingbook.model.wording import count
from ratingbook.office.audit_causes import AGREES, Figure, Inquiry
from ratingbook.office.rating import Inputs, as_list, record_of
from ratingbook.rulebooks import governing_rulebook, open_rulebook
from ratingbook.rulebooks.declarations import NAME_RULEBOOK
from ratingbook.views.text import frame_text

COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("player", "list"), pl.String()),
        **dict.fromkeys(("official", "computed", "difference"), pl.Float64()),
        **dict.fromkeys(("verdict", "cause", "event", "section", "rules"), pl.String()),
    }
)


@dataclass
class Audit:
    table: pl.DataFrame
    """One row a player, section and list. `difference` is ours less the official figure."""
    notes: list[str]

    def __str__(self) -> str:
        parts = []
        for (event, section, rules), rows in self.table.partition_by("event", "section", "rules", as_dict=True).items():
            title = ", ".join(filter(None, (event, section, f"under {rules}")))
            figures = pl.col("official", "computed", "difference").round(2)
            parts.append(f"{title}\n{frame_text(rows.drop('event', 'section', 'rules').with_columns(figures))}")
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def audit(files: Inputs, rules: str | None = None, **reading: Unpack[ReadingOptions]) -> Audit:
    """Rate each section afresh from its printed ratings, and compare with the post-event ratings that it prints.

    The rulebook is that of the section's body and date, unless `rules` names another. Raises Refused.
    """
    answers, findings = Reading(**reading), Findings()
    if not as_list(files):
        raise Misused("no crosstable was given")
    reports = load_reports(as_list(files), answers, findings)
    for report in reports:
        if not any(map(_body, report.printed)):
            message = (
                "the file prints no post-event ratings, so there is nothing to audit; "
                "US Chess's crosstables, e-mailed reports and JSON standings have them"
            )
            findings.problem(message, Place(report.source))
    findings.refuse_if_any()
    notes = [note for report in reports for note in report.notes]
    rows = [
        row
        for report in reports
        for section in report.printed
        if _body(section)
        for row in _section_rows(report, section, rules, answers, notes)
    ]
    table = pl.DataFrame(rows, COLUMNS, orient="row")
    return Audit(table, [*dict.fromkeys(notes), _summary(table)])


def _body(section: Printed) -> str:
    """Whose post-event ratings the section prints; blank if it has none."""
    return next((rating.body for each in section.entrants for rating in each.ratings if rating.after is not None), "")


def _section_rows(
    report: Report, section: Printed, rules: str | None, reading: Reading, notes: list[str]
) -> list[tuple[object, ...]]:
    first = section.rows.start
    alone = replace(
        report,
        cells=report.rows[first : section.rows.stop],
        locate=lambda rows: report.locate([first + row for row in rows]),
        printed=[section._replace(rows=range(len(section.rows)))],
        notes=[],
    )
    events = record_of(alone, None, reading)[0].events
    end = max(events["end"], default=dates.NO_DAY)
    day = date.today() if end == dates.NO_DAY else dates.date_of(end)
    if end == dates.NO_DAY:
        give_date = Choice("Give the event's last day", {"date": Blank("DATE")})
        notes.append(Advice(f"{report.source}: no date is shown, so today's rules were used.", give_date))
    rules = rules or governing_rulebook(_body(section), day)
    if rules is None:
        message = f"we have no rulebook of that body for {day}"
        raise Refused(Problem(message, Place(report.source), "no-rulebook", (NAME_RULEBOOK,)))
    rulebook = open_rulebook(rules)
    if rulebook.body != _body(section):
        raise Misused(f"{rules} is not a rulebook of the body that rated {report.source}")
    record = record_of(alone, rulebook, reading)[0]
    figures = {
        (player, rating.list): Figure(player, rating, entrant.played)
        for player, entrant in zip(_players_of(section.entrants, record.aliases), section.entrants, strict=True)
        for rating in entrant.ratings
        if player is not None and rating.after is not None and rating.list in rulebook.lists
    }
    inquiry = Inquiry(
        record, rulebook, sorted(figures.values(), key=lambda each: rulebook.lists.index(each.rating.list))
    )
    return [
        (
            record.name(figure.player),
            figure.rating.list,
            figure.rating.after,
            None if ours is None else round(ours, 2),
            None if ours is None else round(ours - figure.official, 2) + 0.0,
            verdict,
            cause or None,
            section.event or None,
            section.section or section.label or None,
            rules,
        )
        for figure, ours, verdict, cause in inquiry.verdicts()
    ]


def _players_of(entrants: list[Entrant], aliases: pl.DataFrame) -> list[int | None]:
    """Return each entrant's number in the record, or None for a row that is no player's, such as one named BYE."""
    player_of = {(name, each): player for player, name, each in aliases.select("player", "name", "id").iter_rows()}
    spellings = names.tidied(pl.Series([entrant.name for entrant in entrants], dtype=pl.String))
    return [player_of.get((name, names.read_id(each.id))) for each, name in zip(entrants, spellings, strict=True)]


def _summary(table: pl.DataFrame) -> str:
    verdicts = Counter(table["verdict"])
    others = ", ".join(f"{verdict} {number:,}" for verdict, number in verdicts.most_common() if verdict != AGREES)
    agreed = f"{verdicts[AGREES]:,} of {count(len(table), 'rating')} agree with the official ones."
    return agreed + (f" The rest: {others}." if others else "")

"""Changing a book's settings."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from ratingbook.intake.options import Reading
from ratingbook.intake.rows import given_control
from ratingbook.ledger.missing_rulebook import MissingRulebook
from ratingbook.ledger.settings import Settings, write_settings
from ratingbook.model.fields import Fields, field_name
from ratingbook.model.grades import SchoolYear
from ratingbook.model.names import one_line
from ratingbook.model.problems import Misused
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.time_controls import read_time_control
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.member_fields import date_old_grades
from ratingbook.office.transaction import Transaction
from ratingbook.views.changes import old_and_new
from ratingbook.views.filters import Texts, each_of

_OF_ONE_IMPORT = ("date", "event", "same", "accept_same", "update", "roster_ratings")


def changed(
    was: Settings,
    rules: str | None = None,
    name: str | None = None,
    public_ages: bool | None = None,
    start: float | None = None,
    rule_settings: Mapping[str, object] | None = None,
    reading: Mapping[str, Any] | None = None,
    unset: Iterable[str] = (),
) -> Settings:
    """Raises Misused for a setting that the book or its rulebook does not have."""
    reading = dict(reading or {})
    if unkept := [key.replace("_", " ") for key in _OF_ONE_IMPORT if reading.get(key)]:
        raise Misused(f"{' and '.join(unkept)} can be given to one import, but not kept for all")
    if rules not in (None, was.rules):  # a setting of one name may mean another thing in another rulebook
        was = was._replace(rules=str(rules), rule_settings={})
    kept = dict(was.reading)
    if "day_first" in reading or "month_first" in reading:
        kept = {key: value for key, value in kept.items() if key not in ("day_first", "month_first")}
    reading = kept | {key: value for key, value in reading.items() if value}
    chosen = {**was.rule_settings, **{_key(key): str(value).strip() for key, value in (rule_settings or {}).items()}}
    new = was._replace(
        name=was.name if name is None else one_line(name)[:200],
        public_ages=was.public_ages if public_ages is None else public_ages,
        start=was.start if start is None else float(start),
    )
    for key in map(_key, unset):
        if key in ("name", "public_ages", "start", "issue_ids", "school_year", "public_fields"):
            new = new._replace(**{key: Settings._field_defaults[key]})
        elif chosen.pop(key, None) is None and reading.pop(key, None) is None:
            raise Misused(f"{quoted(key)} is not set", code="not-set")
    Reading(**reading)
    if control := reading.get("time_control"):
        given_control(control)
    new = new._replace(rule_settings=chosen, reading=reading)
    new.rulebook()
    return new


def with_register(
    was: Settings,
    fields: Fields,
    issue_ids: int | None,
    school_year: str | None,
    public_fields: Texts,
    private_fields: Texts,
) -> Settings:
    """Return the settings with those for ids, grades and the club's own fields changed."""
    if issue_ids is not None and not (re.fullmatch("[0-9]{1,9}", str(issue_ids)) and int(issue_ids)):
        raise Misused("the first id is a whole number from 1 to 999999999", code="bad-number")
    public = {*was.public_fields, *map(fields.own_name, each_of(public_fields))}
    for name in each_of(private_fields):
        public.discard(field_name(name) if field_name(name) in public else fields.own_name(name))
    return was._replace(
        issue_ids=was.issue_ids if issue_ids is None else int(issue_ids),
        school_year=was.school_year if school_year is None else str(SchoolYear.read(school_year)),
        public_fields=sorted(public),
    )


def _key(written: str) -> str:
    return written.strip().lower().lstrip("-").replace("-", "_")


def configure(transaction: Transaction, new: Settings) -> None:
    old = transaction.before.settings
    write_settings(transaction.draft, new)
    # Each rulebook has its own settings, so between two rulebooks only those that were chosen are worth telling.
    was, now = (_values(each, with_defaults=old.rules == new.rules) for each in (old, new))
    told = old_and_new(was, now) or "the same values"
    transaction.summary = "the settings are so already" if old.flat() == new.flat() else f"settings: {told}"
    if new.school_year and not old.school_year:
        date_old_grades(transaction)
    if old.rules != new.rules or transaction.before.rulebook.lists != new.rulebook().lists:
        _check_under_new_rules(transaction)


def _values(settings: Settings, with_defaults: bool) -> dict[str, object]:
    """Return each setting's value under its label."""
    values: dict[str, object] = {
        "rules": settings.rules,
        "name": settings.name,
        "starting rating": settings.start,
        "public age lists": settings.public_ages,
        "ids issued from": settings.issue_ids,
        "school year from": settings.school_year,
        "public fields": ", ".join(settings.public_fields),
    }
    for each in settings.known_settings():
        if with_defaults or each.name in settings.rule_settings:
            value = settings.rule_settings.get(each.name, each.default)
            values[each.label] = (each.choices or {}).get(value, value)
    return values | {name.replace("_", " "): value for name, value in settings.reading.items()}


def _check_under_new_rules(transaction: Transaction) -> None:
    """Refuse time controls that now decide a game's list and cannot be read, and note what the new rules leave out."""
    before, after = transaction.before, transaction.now()
    if isinstance(before.rulebook, MissingRulebook):
        transaction.findings.notes.append(
            f"The ratings under {before.settings.rules} cannot be worked out, so the new ones are shown beside "
            "the starting ratings."
        )
    unread = [code for code, text in enumerate(after.controls) if text and read_time_control(text) is None]
    if len(after.rulebook.lists) > 1 and unread:
        games = after.standing.with_row_index("row").filter(IS_PLAYED, "rated", pl.col("control").is_in(unread))
        controls = dict(games.unique("event", keep="first").select("row", "control").iter_rows())
        transaction.findings.at_rows(
            sorted(controls),
            after.record.locate,
            lambda row: (
                f"time control {quoted(after.controls[controls[row]])} cannot be read, and it decides the list; "
                "correct it first"
            ),
            code="bad-time-control",
        )
    if after.rulebook.rates_by_event() and not before.rulebook.rates_by_event():
        _note_club_nights(transaction)
    for noun, was, now in (
        ("starting rating", before.record.starts.drop_nulls("rating"), after.record.starts.drop_nulls("rating")),
        ("adjustment", before.adjustments, after.adjustments),
    ):
        if len(was) > len(now):
            name = after.rulebook.name
            why = f"under {name}, which has no such list or kind or does not use that body's ratings"
            if name == before.rulebook.name:
                why = "without their lists"
            lost = count(len(was) - len(now), noun)
            transaction.findings.notes.append(f"{lost} will not count {why}. The book keeps them.")


def _note_club_nights(transaction: Transaction) -> None:
    """Name the events about which these rules would have asked whether each is one event or several."""
    now, day = transaction.now(), pl.col("day")
    games = now.standing.filter(IS_PLAYED).group_by("event")
    spread = games.agg(doubtful=(pl.max("round") == 0) & (day.max() - day.min() >= day.n_unique())).filter("doubtful")
    events = now.state.rows("events", spread["event"].sort()).filter(
        ~pl.col("crosstable"), pl.col("end").is_null(), pl.col("rule").is_null(), pl.col("kind").ne_missing("match")
    )
    if names := [f"{quoted(name)} (#{number})" for name, number in events.select("name", "public_id").iter_rows()]:
        transaction.findings.notes.append(
            f"These rules rate an event as a whole, and {some(names, 5)} ran over separate days with no round numbers. "
            "If those were separate club nights, split the event."
        )

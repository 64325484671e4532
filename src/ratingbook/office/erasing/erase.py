"""An erasure from beginning to end: one transaction in the book, and then the clean-up."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping

import polars as pl

from ratingbook.ledger import file as ledger
from ratingbook.ledger import rewriting
from ratingbook.ledger.file import BookFile, LogEntry
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import store_of
from ratingbook.model.erased import Remains
from ratingbook.model.mentions import About, words_of
from ratingbook.model.problems import Refused, Stale
from ratingbook.model.state import Draft, State, with_keys
from ratingbook.model.tables import TABLES
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.erasing import clean_up
from ratingbook.office.erasing.accounts_file import erase_from_accounts_file
from ratingbook.office.erasing.backups import backups_holding
from ratingbook.office.erasing.book_rows import BookRows
from ratingbook.office.erasing.person import Person
from ratingbook.office.erasing.rule_dates import RuleDates, Trials, rule_dates
from ratingbook.office.transaction import login_name
from ratingbook.views.erasure import Erasure

_MOST_SHOWN = 10
_UNFINISHED = (
    "The files still hold the name, as they are in use or the disk is full. "
    "Their clean-up goes on when the book is next opened, and is done when the file ending in -erasing has gone."
)


def erase(
    book: BookFile, player: str | int, yes: bool, reason: str, who: str | None, expect: int | str | None
) -> Erasure:
    store, head = store_of(book.path), None
    if yes:
        clean_up.finish(book)
    with book.writing() if yes else book.reading() as db:
        store.warm_up(db)
        last, before, _ = store.latest(book, db)
        if expect not in (None, *last):
            raise Stale("the book has changed since that preview, so nothing was erased; look again")
        person = Person(before, player)
        trials = Trials(before, person.id)
        dates = rule_dates(before, trials)
        # One salt for the book, so that an import works out one checksum for each name.
        salt = next((each.salt for each in before.people.erased.values()), os.urandom(8).hex())
        rows = BookRows(person, db, Remains(salt, person.checksums(salt), dates.count_age_from), dates)
        after = Snapshot(book, _rewritten(before.state, rows.tables))
        if not trials.agrees(after.record, fractions_move=dates.fractions_move):
            raise Refused(f"erasing {quoted(person.name)} would move ratings under these rules, so nothing was erased")
        in_site = erase_from_accounts_file(book.path, person.mentions, person.entries, dry_run=True)
        if yes:
            rewriting.rewrite(db, rows.tables)
            by, why = person.mentions.removed(who or login_name()), person.mentions.removed(reason, About.THEM)
            entry = LogEntry(by, rewriting.ERASE, f"erase a player, who is now {person.label}", why)
            head = ledger.append(db, Draft(before.state), entry)
            known = [*person.names, *person.accounts], person.label, person.other_names, person.details
            clean_up.CleanUp(head.version, head.token, person.entries, *known).note(book)
    notes = list(_notes(person, rows, in_site))
    if yes:
        try:
            clean_up.finish(book)
        except Refused:
            notes.append(_UNFINISHED)
    return Erasure(
        head.version if head else None,
        last.token,
        person.name,
        person.id,
        person.label,
        list(_goes(person, rows, in_site)),
        list(_stays(person, len(trials.games), dates)),
        backups_holding(book.path, person.names),
        notes,
    )


def _rewritten(state: State, altered: Mapping[str, pl.DataFrame]) -> State:
    """Return the present state as it will be read after the erasure."""
    for table in altered.keys() & TABLES.keys():
        present = altered[table].join(state[table].select("id", "change"), on=["id", "change"], how="semi")
        state = state.with_rows(table, with_keys(table, present))
    return state


def _goes(person: Person, rows: BookRows, in_site: Counter[str]) -> Iterator[str]:
    yield f"{count(len(person.names), 'name')}: {some(person.names, _MOST_SHOWN, '; ')}"
    if person.ids:
        yield f"{count(len(person.ids), 'id')}: {some(person.ids, _MOST_SHOWN)}"
    yield "any birth date, club, grade, title and fields, past and present, and their place on the live lists"
    if "changes" in rows.tables:
        yield f"what is said of them in {count(len(rows.tables['changes']), 'change')} in the log"
    if "listings" in rows.tables:
        yield f"their name and details on {count(rows.tables['listings']['publication'].n_unique(), 'published list')}"
    for old, new in rows.renamed.items():
        yield f"their name in {quoted(old)}, which becomes {quoted(new)}"
    for kind, noun, words in (
        ("reports", "report", "their name in {} in the queue, and the files that were sent"),
        ("accounts", "account", "{} of theirs on the web site"),
        ("drafts", "upload", "{} at the desk, not yet imported"),
    ):
        if in_site[kind]:
            yield words.format(count(in_site[kind], noun))


def _stays(person: Person, games: int, dates: RuleDates) -> Iterator[str]:
    yield f"{count(games, 'game')} and the ratings from them, under the name {person.label}, so that no rating moves"
    yield "short checksums of the names and ids, so that an old file cannot bring them back"
    if dates.count_age_from is not None:
        yield f"a day from which the rules count their age. It is never shown, and tells {dates.tells}"
    if dates.fractions_move:
        yield "every rating as a whole number. Fractions move by under 0.05, as they would tell the birth date"
    if dates.adult:
        yield "the mark that they are an adult, on which their first rating rests"
    if dates.joined is not None:
        yield "the day on which they joined, on which ratings rest"


def _notes(person: Person, rows: BookRows, in_site: Counter[str]) -> Iterator[str]:
    if in_site["waiting"]:
        yield f"In those reports, what no officer has decided is declined: {count(in_site['waiting'], 'game')}."
    if in_site["officers"]:
        yield "Their account is an officer's. If no other officer is left, start the site again to create one."
    if titles := some([quoted(each) for each in rows.titles_with_a_word_left()], _MOST_SHOWN):
        yield f"These events of theirs keep their names, though each has a word of the person's: {titles}."
    from rapidfuzz import fuzz

    own = [" ".join(sorted(words_of(name))) for name in person.names]
    alike = [
        name
        for name in sorted(person.other_names)
        if any(fuzz.ratio(" ".join(sorted(words_of(name))), each) >= 80 for each in own)
    ]
    if alike:
        yield f"Other players keep their names: {some(alike, _MOST_SHOWN, '; ')}. Erase any who is the same person too."

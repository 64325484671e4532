"""The book: a ledger of results that takes corrections, and the ratings that follow from it."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.intake.options import Day
from ratingbook.ledger import file as ledger
from ratingbook.ledger.file import BookFile, LogEntry
from ratingbook.ledger.settings import Settings, write_settings
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook, store_of
from ratingbook.ledger.undo import undone_by
from ratingbook.model.dates import date_of, option_day
from ratingbook.model.problems import Blank, Choice, Misused
from ratingbook.model.record import Record
from ratingbook.model.state import Draft, empty_state
from ratingbook.office import configuring
from ratingbook.office.book_changes import Changes, Event, Player
from ratingbook.office.book_erasing import Erasing
from ratingbook.office.book_leagues import Leagues
from ratingbook.office.book_sections import Sections
from ratingbook.office.book_tables import PathLike, Tables
from ratingbook.office.transaction import login_name
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views import queries, rating_lists
from ratingbook.views.book_list import RatingList, known_label
from ratingbook.views.days import Days
from ratingbook.views.event_lookup import one_event
from ratingbook.views.explanation import Explanation
from ratingbook.views.filters import Filters, Selection, Texts, check_filters, each_of
from ratingbook.views.player import PlayerProfile

if TYPE_CHECKING:
    from ratingbook.office.export import Exported
    from ratingbook.views.checkup import Checkup
    from ratingbook.views.since.movement import Movement


class Book(Changes, Sections, Tables, Leagues, Erasing):
    """One SQLite file. Opening is cheap, no connection is held between calls, and threads may share a Book.

    Every method that changes the book takes `dry_run`, `reason`, `who` and `expect`, and returns a Change.
    It raises Refused and writes nothing if the input is wrong, Stale if the version is no longer `expect`,
    and Busy if another writer keeps the book too long.
    """

    def __init__(self, path: PathLike) -> None:
        file = BookFile(path)
        self.path: Path = file.path
        self._file = file.opened()
        self._finish_erasing()

    @classmethod
    def open(cls, path: PathLike) -> Self:
        return cls(path)

    @classmethod
    def create(
        cls,
        path: PathLike,
        rules: str,
        *,
        start: float | None = None,
        settings: Mapping[str, object] | None = None,
        name: str = "",
        who: str | None = None,
    ) -> Self:
        """Start a book. An existing file is never overwritten."""
        draft = Draft(empty_state())
        write_settings(draft, configuring.changed(Settings(rules), start=start, rule_settings=settings, name=name))
        with BookFile(path).creating() as db:
            db.execute("BEGIN")
            ledger.lay_out(db)
            ledger.append(db, draft, LogEntry(who or login_name(), "init", f"start the book, under {rules}"))
            db.execute("COMMIT")
        return cls(path)

    @classmethod
    def rebuild(cls, path: PathLike, exported: PathLike) -> Self:
        """Start a book from the folder that `export_book` wrote, with its log and published lists."""
        from ratingbook.office import copies

        copies.rebuild(Path(exported), path)
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """There is nothing to release; a Book may be used in a `with` block all the same."""

    def __repr__(self) -> str:
        return f"Book.open({self._file.name!r})"

    # The book as it stands

    @property
    def version(self) -> int:
        """The id of the last change, whoever made it."""
        with self._file.reading() as db:
            return ledger.head(db).version

    def snapshot(self) -> Snapshot:
        """One unchanging state: its `record`, `rulebook`, `settings`, `replay()`, and ids for the record's numbers."""
        return self._loaded().snapshot

    def snapshot_even_without_rules(self) -> Snapshot:
        """As `snapshot`, but if the rulebook is not installed, only a replay raises NoRulebook."""
        with self._file.reading() as db:
            return store_of(self._file.path).latest_even_without_rules(self._file, db).snapshot

    def record(self) -> Record:
        return self.snapshot().record

    @property
    def rulebook(self) -> Rulebook:
        return self.snapshot().rulebook

    @property
    def settings(self) -> Settings:
        return self.snapshot_even_without_rules().settings

    def ratings(
        self,
        as_of: Day | None = None,
        *,
        published: Day | None = None,
        without_matches: bool = False,
        top: int | None = None,
        per: str | None = None,
        show: Texts = (),
        **filters: Unpack[Filters],
    ) -> RatingList:
        """The live list, that of a date as the book now has it, or the one `published` on a date (or "last").

        `top` keeps those of that rank or better. `per` ranks within each grade, club, age, class or value of a field.
        `show` adds columns for the club's own fields, by name or "all".
        """
        check_filters(filters)
        selection = Selection(filters, top, per, show)
        if published is None:
            return rating_lists.current(self._loaded(), _scope(as_of, without_matches), selection)
        if as_of is not None or without_matches:
            raise Misused("a published list is shown as it was issued, with its own date and its matches")
        return rating_lists.issued(self.snapshot(), published, selection)

    def published_dates(self) -> "list[date]":
        return [date_of(each.day) for each in self.snapshot().publications]

    def games(
        self,
        player: Player | None = None,
        *,
        event: Event | None = None,
        from_date: Day | None = None,
        to_date: Day | None = None,
        void: bool = False,
        pending: bool = False,
    ) -> pl.DataFrame:
        """The games table, with `id`, `event_id`, `white_player` and `black_player`. `void` gives the void ones."""
        return queries.games(self.snapshot(), player, event, void, pending, Days.between(from_date, to_date))

    def events(self) -> pl.DataFrame:
        return queries.events(self.snapshot())

    def adjustments(self) -> pl.DataFrame:
        return queries.adjustments(self.snapshot())

    def log(self) -> pl.DataFrame:
        """Every change, oldest first: id, at, who, kind, summary, reason, undoes, undone_by."""
        with self._file.reading() as db:
            log = ledger.changes(db).drop("token")
        return log.with_columns(
            undone_by=pl.col("id").replace_strict(undone_by(log), default=None, return_dtype=pl.Int32)
        )

    def player(self, player: Player) -> PlayerProfile:
        return queries.player(self._loaded(to_rate=True), player)

    @overload
    def explain(self, player: Player, *, event: Event | None = None, as_of: Day | None = None) -> Explanation: ...
    @overload
    def explain(self, player: Player, *, since: Day, every_change: bool = False) -> "Movement": ...

    def explain(
        self,
        player: Player,
        *,
        event: Event | None = None,
        as_of: Day | None = None,
        since: Day | None = None,
        every_change: bool = False,
    ) -> "Explanation | Movement":
        """The working of a player's rating, or of one event's part in it.

        With `since` (a date, or "last"), why the rating differs from the last list published by that date.
        Changes of one kind share a line, unless `every_change` is given.
        """
        if since is None:
            if every_change:
                raise Misused(
                    "a line for every change needs a list to start from", Choice("Name it", {"since": Blank("DATE")})
                )
            return queries.explain(self._loaded(to_rate=True).snapshot, player, event, _scope(as_of))
        if event is not None or as_of is not None:
            raise Misused("what has moved a rating since a list is for all events, and up to today")
        from ratingbook.views.since.movement import movement

        now = self._loaded(to_rate=True).snapshot
        day = rating_lists.publication_of(now, since).day if since == "last" else option_day(since, "since")
        return movement(now, self.log(), player, day, every_change)

    def check(self) -> "Checkup":
        """Verify the file, and look for players and games that may be in it twice."""
        from ratingbook.views.checkup import check

        return check(self._file)

    # Copies

    def backup(self, path: PathLike) -> Path:
        """A whole book as of one change, whoever writes meanwhile. An existing file is never overwritten."""
        from ratingbook.office import copies

        copies.backup(self._file, path)
        return Path(path)

    def export_book(self, folder: PathLike) -> list[Path]:
        """Plain CSV files in a new folder: those that `rate` reads, the published lists, and the whole ledger."""
        from ratingbook.office import copies

        return copies.export(self._file, Path(folder))

    def export_list(
        self, path: PathLike, form: str | None = None, *, overwrite: bool = False, **which: Any
    ) -> "Exported":
        """As csv, xlsx, json, html or pairing; by default the path's ending says which.

        Other keywords are of `ratings`. A web page shows only what the public site would.
        """
        from ratingbook.office import export

        now, path = self.snapshot(), self._not_the_book(path)
        if export.list_form(path, form) == "html":
            from ratingbook.views.public.list_printout import list_printout

            scope = _scope(which.get("as_of"), which.get("without_matches", False))
            top, per = which.pop("top", None), which.pop("per", None)
            which.pop("show", None)  # a private field could have the name of a public column
            return self._export(list_printout(now, self.ratings(**which), scope, top, per), path, form, overwrite)
        ratings = self.ratings(**which)
        table = export.with_ids_for_form(ratings.table, path, form, now.record, now.rulebook.body)
        done = export.export_list(table, path, form, day=ratings.as_of, overwrite=overwrite)
        if now.initials_only.any():
            done.notes.append(
                "The file has full names that the site shows by initials; for the public, use the site's CSV."
            )
        return done

    def directors_table(self, *, full_names: bool = False, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The members' ID, Name (`Last, First`), Rating, Games, Grade and Team, for a pairing program.

        Initials-only players are given by id and initials, unless `full_names` is asked for.
        """
        from ratingbook.views.directors import directors_table

        now, lists = self.snapshot(), each_of(filters.pop("list", None))
        if len(lists) > 1:
            raise Misused("the directors' file has one rating for each player; choose one list")
        on = known_label("list", lists[0], now.rulebook.lists) if lists else now.rulebook.lists[0]
        return directors_table(now, self.ratings(**filters), on, full_names)

    def export_directors(
        self,
        path: PathLike,
        form: str | None = None,
        *,
        full_names: bool = False,
        overwrite: bool = False,
        **filters: Unpack[Filters],
    ) -> "Exported":
        """Write `directors_table` as csv or xlsx; by default the path's ending says which."""
        from ratingbook.office import export

        table = self.directors_table(full_names=full_names, **filters)
        return export.export_directors(table, self._not_the_book(path), form, overwrite)

    def export_event(
        self,
        event: Event,
        path: PathLike,
        form: str | None = None,
        *,
        details: Mapping[str, str] | None = None,
        overwrite: bool = False,
    ) -> "Exported":
        """As trf, dbf, csv or xlsx; by default the path's ending says which. `details` are the city and the like."""
        from ratingbook.office import export

        now = self.snapshot()
        sections, path = one_event(now, event), self._not_the_book(path)
        return export.export_event(
            now.record, sections, path, form, rulebook=now.rulebook, details=details, overwrite=overwrite
        )

    def _not_the_book(self, path: PathLike) -> PathLike:
        if Path(path).suffix == ".ratingbook" or Path(path).resolve() == self.path:
            raise Misused("an export never takes a book's name; choose another")
        return path

    def _loaded(self, to_rate: bool = False) -> LoadedBook:
        with self._file.reading() as db:
            if to_rate:
                store_of(self._file.path).warm_up(db)
            return store_of(self._file.path).latest(self._file, db)


def _scope(as_of: Day | None, without_matches: bool = False) -> Scope:
    return Scope(None if as_of is None else option_day(as_of, "as_of"), without_matches)

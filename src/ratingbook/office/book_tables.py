"""The part of Book that gives an event's standings and a season's table, and exports them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import polars as pl

from ratingbook.intake.options import Day
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook
from ratingbook.model.dates import today
from ratingbook.model.event_options import set_event_option
from ratingbook.model.fields import CLUB, GRADE
from ratingbook.model.points import Points, points_of_event, read_points
from ratingbook.office.book_changes import Event
from ratingbook.office.transaction import How, Transaction, change
from ratingbook.views.changes import Change
from ratingbook.views.days import Days
from ratingbook.views.event_lookup import event_words, known_events, one_event
from ratingbook.views.filters import Filters, check_filters, each_of, filtered, is_filtered

if TYPE_CHECKING:
    from ratingbook.office.export import Exported
    from ratingbook.views.printout import Printout
    from ratingbook.views.rated_record import RatedRecord
    from ratingbook.views.season import SeasonTable
    from ratingbook.views.standings import Standings

PathLike = str | os.PathLike[str]


class SeasonOptions(Filters, total=False):
    """The keywords of `Book.season`."""

    from_date: Day | None
    to_date: Day | None
    event: Event | Sequence[Event] | None
    min_games: int | None
    sort: str | None
    top: int | None
    points: str | None


class Tables(ABC):
    _file: BookFile

    @abstractmethod
    def _loaded(self, to_rate: bool = False) -> LoadedBook: ...

    @abstractmethod
    def _not_the_book(self, path: PathLike) -> PathLike: ...

    def standings(
        self, event: Event, *, points: str | None = None, list: str | None = None, public: bool = False
    ) -> "Standings":
        """An event's table, or one for each of its sections. `points`, such as "3-1-0", replace the event's own.

        `public` leaves out what the public site does.
        """
        from ratingbook.views.standings import event_terms, standings

        loaded = self._loaded()
        events = event_terms(loaded.snapshot, one_event(loaded.snapshot, event), points)
        return standings(_rated(loaded, public), events, list)

    def season(
        self,
        from_date: Day | None = None,
        to_date: Day | None = None,
        *,
        event: Event | Sequence[Event] | None = None,
        min_games: int | None = None,
        sort: str | None = None,
        top: int | None = None,
        points: str | None = None,
        public: bool = False,
        **filters: Unpack[Filters],
    ) -> "SeasonTable":
        """Each player's results and ratings between these days, both included. The filters are those of `ratings`.

        `public` leaves out what the public site does.
        """
        from ratingbook.views.season import SeasonTerms, season_table

        check_filters(filters)
        loaded, days = self._loaded(), Days.between(from_date, to_date)
        snapshot, scoring = loaded.snapshot, Points() if points is None else read_points(points)
        events = _events(snapshot, event)
        terms = SeasonTerms(days, events, each_of(filters.get("list")), scoring, min_games, sort or "points", top)

        def among(table: pl.DataFrame) -> pl.DataFrame:
            numbers = table["number"].to_numpy()
            players, day = snapshot.player_ids[numbers], today() if to_date is None else days.last
            table = table.with_columns(
                *(snapshot.people.fields.on(name, players, day) for name in (CLUB, GRADE)), player_id=players
            )
            return filtered(snapshot, snapshot.rulebook, table, filters, day, day)

        return season_table(_rated(loaded, public), terms, among if is_filtered(filters) else None)

    def export_standings(
        self,
        event: Event,
        path: PathLike,
        form: str | None = None,
        *,
        teams: bool = False,
        points: str | None = None,
        list: str | None = None,
        overwrite: bool = False,
    ) -> "Exported":
        """The public form of `standings`, as html, csv, xlsx or json; by default the path's ending says which.

        With `teams`, the league table.
        """
        if teams:
            from ratingbook.views.public.privacy import public_form
            from ratingbook.views.public.public_league import LeagueOfBook

            league = public_form(LeagueOfBook(self._loaded().snapshot, event, points))
            return self._export(league.table.printout(), path, form, overwrite)
        return self._export(
            self.standings(event, points=points, list=list, public=True).printout(), path, form, overwrite
        )

    def export_season(
        self,
        path: PathLike,
        form: str | None = None,
        *,
        highlights: bool = False,
        overwrite: bool = False,
        **which: Unpack[SeasonOptions],
    ) -> "Exported":
        """The public form of `season` or of its highlights, in the forms of `export_standings`."""
        found = self.season(public=True, **which)
        return self._export((found.highlights if highlights else found).printout(), path, form, overwrite)

    def set_event_points(self, event: Event, points: str, **how: Unpack[How]) -> Change:
        """Set what a win, a draw and a loss are worth in the standings of an event, or of all its sections."""
        return change(self._file, "points", how, lambda each: _set_points(each, event, read_points(points)))

    def _export(self, printout: "Printout", path: PathLike, form: str | None, overwrite: bool) -> "Exported":
        from ratingbook.office.export import export_printout

        return export_printout(printout, self._not_the_book(path), form, overwrite)


def _rated(loaded: LoadedBook, public: bool) -> "RatedRecord":
    from ratingbook.views.rated_record import RatedRecord

    return RatedRecord.for_the_public(loaded.snapshot) if public else RatedRecord.of_book(loaded)


def _events(snapshot: Snapshot, event: Event | Sequence[Event] | None) -> list[int] | None:
    """Return the numbers of all the events that have these names or ids, or None if there are none to go by."""
    named = [event] if isinstance(event, str | int) else event or []
    return [number for each in named for number in known_events(snapshot, each)] or None


def _set_points(transaction: Transaction, event: Event, points: Points) -> None:
    before = transaction.before
    sections = one_event(before, event)
    rows = before.state.rows("events", before.events["id"].gather(sections))
    rows = rows.filter(pl.Series([points_of_event(each) != points for each in rows["options"]]))
    set_event_option(transaction.draft, rows["id"], "points", str(points))
    title = event_words(before, sections)
    transaction.summary = f"score {title} by points {points}" if len(rows) else f"{title} has those points already"

"""The public view of one version of the book, indexed so that no page needs a replay or a scan."""

from datetime import date

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Watch
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Index
from ratingbook.model.dates import NO_DAY, date_of, day_number
from ratingbook.model.grades import LAST_GRADE, read_grade
from ratingbook.model.problems import Refused
from ratingbook.model.record import NOBODY
from ratingbook.views.book_list import ranked
from ratingbook.views.explainer import Explainer
from ratingbook.views.members import Members
from ratingbook.views.public.privacy import PUBLIC_COLUMNS, public_form
from ratingbook.views.public.public_fields import FIELD, field_columns, fields_in, with_public_fields
from ratingbook.views.public.public_list import PublicList
from ratingbook.views.public.public_record import with_readable_names
from ratingbook.views.public.public_tables import PublicTables
from ratingbook.views.search import searchable
from ratingbook.views.since.page_summary import public_comparison


class Missing(LookupError):
    """There is no such player, event or list."""


class PublicBook:
    """One version of a book, rated from its public record. Its tables may be shown to anybody."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.club, self.public_ages = snapshot.settings.name or "Chess ratings", snapshot.settings.public_ages
        self._snapshot, self.rulebook = snapshot, snapshot.rulebook
        self.record = record = public_form(snapshot)
        self.replay = public_form(Replay(record, self.rulebook, watch=Watch("all")))
        self.rounded = rounded = self.replay.pool.fractions_are_private()
        """A birth date could be worked back from the fractions of ratings, so none is shown."""
        self.explainer = Explainer(self.replay, lambda working: public_form(working, rounded))
        self.as_of = date_of(self.replay.as_of)
        self.names = record.names
        self.player_ids: list[int] = snapshot.player_ids.tolist()
        self.event_ids: list[int] = snapshot.event_ids.tolist()
        self.hidden = set(snapshot.initials_only.arg_true())
        """The numbers of the players who are shown by their initials."""
        self.event_numbers = {key: number for number, key in enumerate(self.event_ids)}

        self.games = games = {name: record.games[name].to_numpy() for name in record.games.columns}
        self.sides = Index(np.c_[games["white"], games["black"]].ravel())
        """By player's number, their games. Each is given as twice its row, plus one if they had Black."""
        self.event_games = Index(games["event"])
        self.tables = PublicTables(snapshot, self.replay, self.event_games)
        self.events = self._events(record.titles)

        self._about = self._about_players()
        self.published = {date_of(each.day): PublicList(snapshot, each) for each in snapshot.publications}
        """The published lists by date, oldest first."""
        self._issued: dict[date, pl.DataFrame] = {}
        self.last_published = max(self.published, default=None)
        self.since_list = public_comparison(snapshot, self.replay)
        self.everyone = self._live()
        """Today's table with those who have left, who have no rank but keep their pages."""
        self.table = self.everyone.filter(~pl.col("has_left")).rechunk()
        self.lists = {name: rows for (name,), rows in self.table.partition_by("list", as_dict=True).items()}
        self.table_rows = Index(self.everyone["number"].to_numpy())
        """By player's number, their rows of `everyone`."""
        self._choices: dict[date | None, dict[str, list[str]]] = {}
        self.choices(None)

    def player_number(self, player_id: int) -> int:
        """Return the record's number for a player's id, or for that of a duplicate who was merged into them."""
        numbers = self._snapshot.numbers
        if not 0 < player_id < len(numbers) or numbers[player_id] == NOBODY:
            raise Missing
        return int(numbers[player_id])

    def event_number(self, event_id: int) -> int:
        """Return the record's number for an event's id, or for an id that the event had before."""
        if event_id in self.event_numbers:
            return self.event_numbers[event_id]
        try:
            return self._snapshot.event_number(event_id)
        except Refused:
            raise Missing from None

    def published_table(self, day: date) -> pl.DataFrame:
        """Return the rows of the list published on this day. They are read when they are first asked for."""
        if day not in self._issued:
            self._issued[day] = self._shown(with_readable_names(self._snapshot, self.published[day].rows()), day)
        return self._issued[day]

    def choices(self, day: date | None) -> dict[str, list[str]]:
        """Return the values by which today's list, or the one published on a day, is filtered, by column."""
        if day not in self._choices:
            table = self.published_table(day) if day else self.table
            classes = (self.published[day].rulebook if day else self.rulebook).classes
            columns = ("club", "grade", *(FIELD + name for name in fields_in(table)))
            found = {name: table[name].drop_nulls().unique().sort().to_list() for name in columns}
            found["grade"].sort(key=lambda grade: LAST_GRADE + 1 if (at := read_grade(grade)) is None else at)
            self._choices[day] = found | {"class": [name for name, _ in classes if name in table["class"]]}
        return self._choices[day]

    def _events(self, titles: list[str]) -> pl.DataFrame:
        table = self.record.events.select(
            event=pl.Series(self.event_ids, dtype=pl.Int64),
            name=pl.Series(titles, dtype=pl.String).replace("", "Games"),
            start=pl.col("start").replace(NO_DAY, None).cast(pl.Date),
            end=pl.col("end").replace(NO_DAY, None).cast(pl.Date),
            games=np.bincount(self.games["event"], minlength=len(self.event_ids)),
            number=pl.int_range(pl.len()),
        )
        self.event_rows = table.select("name", "start", "end").rows()
        table = table.sort("end", "number", descending=True, nulls_last=True)
        return searchable(table.drop("number"), table["name"])

    def _about_players(self) -> pl.DataFrame:
        """Return a row for each player. Ages are as on 1 January, so watching an age list does not tell a birthday."""
        players, played, today = self.record.players, self.record.played_and_rated(), date.today()
        last = np.full(len(players), -NO_DAY * 10, dtype=np.int32)
        for side in ("white", "black"):
            np.maximum.at(last, self.games[side][played], self.games["day"][played])
        shown = ~self._snapshot.initials_only
        return players.select(
            page=pl.Series(self.player_ids, dtype=pl.Int64),
            active=pl.Series(last > min(self.replay.as_of, day_number(today)) - 365),
            age=pl.when(shown & self.public_ages).then(today.year - pl.col("born").cast(pl.Date).dt.year() - 1),
        )

    def _shown(self, table: pl.DataFrame, day: date) -> pl.DataFrame:
        table = with_public_fields(self._snapshot, table, day_number(day))
        about = self._about.select(pl.all().gather(table["number"]))
        about = about.with_columns(pl.col("age") - (date.today().year - day.year))
        return searchable(table.hstack(about), table["player"])

    def _live(self) -> pl.DataFrame:
        """Return today's table. `listed` is the rating on the last published list, and `change` counts from it."""
        table, snapshot = self.replay.table, self._snapshot
        players = snapshot.player_ids[table["number"].to_numpy()]
        table = table.with_columns(has_left=Members.on(snapshot, day_number(date.today())).has_left[players])
        if table["has_left"].any():
            table = table.with_columns(ranked(table.with_columns(pl.when(~pl.col("has_left")).then("rating")))["rank"])
        table = self._shown(table, date.today())
        if self.last_published is None:
            return table.with_columns(listed=None)
        last = self.published[self.last_published].ratings()
        table = table.join(
            last.select("number", "list", listed="rating"), on=["number", "list"], how="left", maintain_order="left"
        )
        return table.with_columns(change=pl.col("rating") - pl.col("listed")).rechunk()


def downloadable(table: pl.DataFrame) -> pl.DataFrame:
    """Return a list's columns for a file. `page` is the number in the address of the player's page."""
    return table.select(*_own_columns(table), *field_columns(table))


def for_the_api(table: pl.DataFrame) -> pl.DataFrame:
    """As `downloadable`, but with the public fields together under `fields`."""
    fields = [pl.col(FIELD + name).alias(name) for name in fields_in(table)]
    return table.select(*_own_columns(table), *([pl.struct(fields).alias("fields")] if fields else []))


def _own_columns(table: pl.DataFrame) -> list[str]:
    return [name for name in ("group", *PUBLIC_COLUMNS, "page") if name in table.columns]

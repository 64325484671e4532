"""The public view of one version of the book, indexed so that no page needs a replay or a scan."""

from collections.abc import Sequence
from datetime import date
from functools import cache, partial

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Watch
from ratingbook.model.arrays import Index, Ints, run_starts
from ratingbook.model.dates import NO_DAY, date_of, day_number
from ratingbook.rulebooks.kernel import ADJUSTED, CODE, FIRST_CODE, SLOT, A, B
from ratingbook.views.explainer import Explainer
from ratingbook.views.ratings import departure_notes
from ratingbook.views.since.public import public_comparison
from ratingbook.web.contents import Contents
from ratingbook.web.privacy import at_start_by_age, blanked
from ratingbook.web.search import searchable

# A rulebook's other columns stay private: a K factor, for one, can tell an age.
PUBLIC_COLUMNS = (
    "player", "list", "rating", "exact", "games", "status", "class", "peak", "floor", "rank", "change",
    "title", "norm_title", "honours", "rd", "id", "club", "grade",
)  # fmt: skip


class Snapshot:
    """Not the ledger's Snapshot, which has everything: this one may be shown to anybody."""

    def __init__(self, contents: Contents) -> None:
        self.club, self.public_ages, self.rulebook = contents.club, contents.public_ages, contents.rulebook
        self.record = record = contents.record
        self.replay = Replay(record, self.rulebook, watch=Watch("all"))
        self._private = self.replay.pool.private_ratings()
        self.coarse = bool(np.isfinite(self._private).any())
        """Some start was set by age. It could be worked back from the fractions of other ratings, so none is shown."""
        if self.coarse:
            self._withhold_from_steps()
        self.explainer = Explainer(self.replay)
        self.as_of = date_of(self.replay.as_of)
        self.names = record.names
        self.player_ids, self.player_numbers = contents.player_ids, contents.player_numbers
        self.event_ids, self.find_event = contents.event_ids, contents.find_event
        self.hidden = set(contents.hidden)
        self.event_numbers = {key: number for number, key in enumerate(self.event_ids)}

        self.games = games = {name: record.games[name].to_numpy() for name in record.games.columns}
        self.sides = Index(np.c_[games["white"], games["black"]].ravel())
        """By player: twice the game's row, and one more for Black."""
        self.event_games = Index(games["event"])
        self._index_steps()
        self.events = self._events(record.titles)

        self._about = self._about_players(contents.hidden)
        self._published = contents.published
        self.published = {day: cache(partial(self._issued, day)) for day in contents.published}
        """By date, oldest first. Each list is read when it is first asked for."""
        self.notes = {None: departure_notes(self.replay)} | {
            day: each.notes for day, each in contents.published.items()
        }
        """What heads the live list, and each published one."""
        self.last_published = max(self.published, default=None)
        self.since_list = public_comparison(contents.state, self.replay)
        self.table = self._live()
        self.lists = {name: rows for (name,), rows in self.table.partition_by("list", as_dict=True).items()}
        self.standings = Index(self.table["number"].to_numpy())
        self.choices = {name: self.table[name].drop_nulls().unique().sort().to_list() for name in ("club", "grade")} | {
            "class": [name for name, _ in self.rulebook.classes if name in self.table["class"]]
        }

    def _withhold_from_steps(self) -> None:
        notes = self.replay.notes
        steps = np.flatnonzero(notes[:, CODE] < FIRST_CODE)
        private = self._private[notes[steps, SLOT].astype(np.int64)]
        for rating in (A, B):
            notes[steps[notes[steps, rating] == private], rating] = np.nan

    def _without_starts(self, table: pl.DataFrame, by_age: pl.DataFrame) -> pl.DataFrame:
        """Those rows go last, as their place would tell the rating too."""
        table, lists = blanked(table, by_age, "rating", "exact", "class", "rank", "change"), self.rulebook.lists
        on_list = pl.col("list").replace_strict(lists, range(len(lists)))
        return table.sort(on_list, "rating", descending=[False, True], nulls_last=True, maintain_order=True)

    def _index_steps(self) -> None:
        """Find the steps that each event entered. Where a whole period is rated at once, one step has several."""
        notes = self.replay.notes
        order = np.argsort(notes[:, SLOT].astype(np.int32), kind="stable")
        code = notes[:, CODE].astype(np.int16)[order]
        closing = np.flatnonzero(code < FIRST_CODE)
        step = np.repeat(closing, np.diff(closing, prepend=-1))
        from_games = np.flatnonzero(code[step] != ADJUSTED)
        step, event = step[from_games], self.replay.season.games.event[notes[order[from_games], 2].astype(np.int64)]
        firsts = run_starts(step, event)
        self.step_notes: Ints = order[step[firsts]]
        self.event_steps = Index(event[firsts])
        """By event: places in `step_notes`, which holds rows of the replay's notes."""
        again = np.diff(step[firsts]) == 0
        self.shares_steps = (
            set(event[firsts][np.r_[again, False] | np.r_[False, again]].tolist()) if len(step) else set()
        )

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

    def _about_players(self, hidden: Sequence[int]) -> pl.DataFrame:
        """By player's number. Ages are as on 1 January, so watching an age list does not tell a birthday."""
        players, played, today = self.record.players, self.record.played_and_rated(), date.today()
        last = np.full(len(players), -NO_DAY * 10, dtype=np.int32)
        for side in ("white", "black"):
            np.maximum.at(last, self.games[side][played], self.games["day"][played])
        shown = ~pl.int_range(pl.len()).is_in(hidden)
        return players.select(
            page=pl.Series(self.player_ids, dtype=pl.Int64),
            active=pl.Series(last > min(self.replay.as_of, day_number(today)) - 365),
            age=pl.when(shown & self.public_ages).then(today.year - pl.col("born").cast(pl.Date).dt.year() - 1),
            has_birthday=pl.col("born").is_not_null(),
        )

    def _issued(self, day: date) -> pl.DataFrame:
        published = self._published[day]
        table = published.rows()
        if self.coarse:
            table = self._without_starts(table, published.by_age)
            if published.since and published.since in self._published:
                table = blanked(table, self._published[published.since].by_age, "change")
        return self._shown(table)

    def _shown(self, table: pl.DataFrame) -> pl.DataFrame:
        about = self._about.select(pl.all().gather(table["number"]))
        table = table.select(*(name for name in PUBLIC_COLUMNS if name in table.columns), "number").hstack(about)
        # The fraction of a rating that began at a multiple of the age would tell the birthday.
        young = pl.col("has_birthday").fill_null(True) & (pl.col("status") != "established")
        exact = pl.when(young | self.coarse).then("rating").otherwise("exact")
        return searchable(table.with_columns(exact=exact).drop("has_birthday"), table["player"])

    def _live(self) -> pl.DataFrame:
        """`change` is since the last published list, if there is one; `listed` is the rating on it."""
        table = self.replay.table
        table = self._shown(self._without_starts(table, at_start_by_age(self.replay)) if self.coarse else table)
        if self.last_published is None:
            return table.with_columns(listed=None)
        published = self._published[self.last_published]
        last = blanked(published.ratings(), published.by_age, "rating") if self.coarse else published.ratings()
        table = table.join(
            last.select("number", "list", listed="rating"), on=["number", "list"], how="left", maintain_order="left"
        )
        return table.with_columns(change=pl.col("rating") - pl.col("listed")).rechunk()


def downloadable(table: pl.DataFrame) -> pl.DataFrame:
    """A list as the API and CSV files give it; `page` is the number in the address of the player's page."""
    return table.select(*(name for name in PUBLIC_COLUMNS if name in table.columns), "page")

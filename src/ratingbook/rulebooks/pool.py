"""The players of one replay under one rulebook: what they hold, how games move them, and the words for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, ClassVar, NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Floats, Ints, run_starts
from ratingbook.model.dates import LONG_AGO, written
from ratingbook.model.problems import Choice, Refused
from ratingbook.model.record import Adjustment
from ratingbook.model.wording import number
from ratingbook.rulebooks.declarations import Declarations
from ratingbook.rulebooks.figures import Figure, Line, Text, is_private
from ratingbook.rulebooks.notes import STEP, RatingStep, write_note
from ratingbook.rulebooks.procedures import ByEvent
from ratingbook.rulebooks.season import Season
from ratingbook.rulebooks.storage import Table

NO_LIST = 1
"""The reason for skipping a game that no list takes. A rulebook's own reasons are numbered from 2 to 100."""


class Working(NamedTuple):
    """One step of a rating, in words and figures."""

    lines: Sequence[Text]
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Text]] = ()

    @property
    def private(self) -> bool:
        """Whether anything in it is marked as private."""
        return any(map(is_private, chain(self.lines, *self.rows)))


def elo_curve(difference: Floats, scale: float = 400) -> Floats:
    """The expected scores of players who are this far ahead."""
    expected: Floats = 1 / (1 + 10 ** np.minimum(-difference / scale, 300))  # a higher power would overflow
    return expected


class Pool:
    reasons: ClassVar[Mapping[int, str]] = {NO_LIST: "no list takes the time control"}
    """Why the rules leave a game unrated, by its code in `skipped`; each follows the words "not rated:"."""
    terms: Any = ()
    """What the steps are given besides the players: a NamedTuple of numbers, columns, tables and other such tuples."""
    loop: Callable[[int, int], None]
    """Calls the steps for a range of games. The engine sets it."""
    games_if_blank: ClassVar[int] = 0
    """The count given to an established rating whose roster row has none."""

    def __init__(self, rulebook: Declarations, season: Season) -> None:
        self.rulebook, self.season, self.record = rulebook, season, season.record
        self.players = len(season.record.players)
        self.held = held = Table(rulebook.steps.player, self.players * len(rulebook.lists))
        """What each player holds on each list, by slot."""
        self.skipped = np.zeros(len(season.due), dtype=np.int8)
        self.lists_by_game = rulebook.lists_by_game(season.games, self.record)
        if not self.lists_by_game.all():
            self.skipped[self.lists_by_game == 0] = NO_LIST
        start = rulebook.default_start if rulebook.start is None else rulebook.start
        self.newcomer = np.nan if start is None else float(start)
        """The rating assumed for a player who has none."""
        self.day = LONG_AGO
        """The day at whose close the replay last paused."""
        self.given_titles: dict[int, str] = {}
        self.private_ratings: Flags = held.private
        """By slot, the rating now held would give away a birth date. `private_peaks` says the same of the peak."""
        self.private_peaks: Flags = held.private_peak
        if isinstance(rulebook.steps, ByEvent):
            self.events = self._events(rulebook.steps.event)
            """The events in rating order, for a rulebook that rates by event."""
        starts = season.record.starts
        lists = starts["list"].replace_strict(rulebook.lists, range(len(rulebook.lists)), return_dtype=pl.Int64)
        self.roster_slots: Ints = lists.to_numpy() * self.players + starts["player"].to_numpy()
        rating = starts["rating"].to_numpy()
        held.rating[self.roster_slots] = rating
        held.games[self.roster_slots] = np.where(
            np.isnan(rating), 0, starts["games"].fill_null(self.games_if_blank).to_numpy()
        )
        held.frozen[self.roster_slots] = np.where(
            np.isnan(rating), LONG_AGO, starts["as_of"].fill_null(LONG_AGO).to_numpy()
        )
        held.peak[self.roster_slots] = np.fmax(np.fmax(starts["peak"].to_numpy(), rating), -np.inf)
        if "floor" in rulebook.adjustment_kinds:
            held.floor[self.roster_slots] = starts["floor"].fill_null(-np.inf).to_numpy()

    def _events(self, row_type: type[Any]) -> Table[Any]:
        firsts, games = self.first_games(), self.season.games
        events = Table(row_type, len(firsts))
        events.first_game[:], events.stop_game[:] = firsts, np.r_[firsts, len(games.event)][1:]
        events.number[:], events.due[:] = games.event[firsts], self.season.due[firsts]
        events.is_match[:] = self.record.events["match"].to_numpy()[events.number]
        return events

    def first_games(self) -> Ints:
        """Return the first game of each row of `events`. Rules that rate an event in parts override this."""
        return run_starts(self.season.games.event)

    def from_events(self, column: str) -> np.ndarray:
        """One of the columns of the record's events, by row of `events`."""
        values: np.ndarray = self.record.events[column].to_numpy()[self.events.number]
        return values

    def on_list(self, list_number: int) -> Flags:
        """Flag the games that are rated on the list."""
        flags: Flags = self.lists_by_game & 1 << list_number != 0
        return flags

    def first_lists(self) -> Ints:
        """Return the number of each game's first list, or -1 if it has none."""
        numbers = np.full(len(self.lists_by_game), -1, dtype=np.int8)
        for list_number in reversed(range(len(self.rulebook.lists))):
            np.copyto(numbers, list_number, where=self.on_list(list_number))
        return numbers

    def skip(self, games: Flags, reason: int) -> None:
        """Leave these games off every list."""
        self.lists_by_game[games], self.skipped[games] = 0, reason

    def from_roster(self, column: str, blank: float = np.nan) -> Floats:
        """One of the roster's columns, by slot."""
        values = np.full(len(self.held.rating), blank, dtype=np.float64)
        values[self.roster_slots] = self.record.starts[column].cast(pl.Float64).fill_null(blank).to_numpy()
        return values

    def slot(self, player: int, list_name: str) -> int:
        return self.rulebook.lists.index(list_name) * self.players + player

    def rate(self, first: int, stop: int) -> None:
        """Rate these games. A range never splits the games that are due on one day."""
        self.loop(first, stop)

    def working(self, step: RatingStep) -> Working:
        """Return the working of a step that is not an adjustment."""
        frozen = self.held.frozen[step.slot]
        if step.rows or step.day or self.season.games.day[step.game_number] > frozen:
            return self.describe(step)
        return self.already_counted(step)

    def describe(self, step: RatingStep) -> Working:
        """Put the step's notes into words."""
        return Working([self.rulebook.summary])

    def already_counted(self, step: RatingStep) -> Working:
        as_of = written(self.held.frozen[step.slot])
        return Working([f"No change: the roster's rating, as of {as_of}, already includes this."])

    def refuse_events(
        self, games: Iterable[int], why: str, *choices: Choice, code: str, unnamed: str = "This event"
    ) -> None:
        """Report that the events of these games cannot be rated."""
        season = self.season
        season.findings.at_rows(
            games,
            season.locate,
            lambda game: f"{self.record.event_title(season.games.event[game]) or unnamed} cannot be rated: {why}",
            *choices,
            code=code,
        )

    def ratings_in_play(self, slots: Ints) -> Floats:
        """The ratings at which these slots would play now, for a prediction. NaN where the rules give none."""
        ratings: Floats = np.nan_to_num(self.held.rating[slots], nan=self.newcomer)
        return ratings

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        """White's expected score in games between these slots, if played now. NaN where the rules can give none."""
        return elo_curve(self.ratings_in_play(white) - self.ratings_in_play(black))

    def fractions_are_private(self) -> bool:
        """Return whether a birth date could be worked back from the fractions of people's ratings."""
        return False

    def points_added(self, notes: Floats) -> tuple[float, float]:
        """Return the points that floors added and those that bonuses added, in the steps that these notes cover."""
        return 0.0, 0.0

    def change_by_rules(self, slots: Ints, ratings: Floats, day: int) -> None:
        """Give these slots new ratings without a game, as when a body raises them all. Each gets a step with `day`."""
        held, watched = self.held, self.season.trace.watched[slots % self.players]
        for slot, rating in zip(slots[watched].tolist(), ratings[watched].tolist(), strict=True):
            values = held.rating[slot], rating, held.games[slot], day, held.private[slot], held.private[slot]
            write_note(self.season.trace, STEP, slot, 0, values)
        held.rating[slots], held.peak[slots] = ratings, np.fmax(held.peak[slots], ratings)

    def pauses(self) -> Iterable[int]:
        """The days at whose close `pause` is to be called."""
        return ()

    def pause(self, day: int) -> None:
        """Called after the day's games and adjustments."""

    def finish(self) -> None:
        """Called last. Problems and notes go to the season's findings."""

    def note_unused_roster(self) -> None:
        """Say so if the roster's ratings are all on the first list, and the games all on others."""
        lists, rated_on = self.rulebook.lists, self.record.starts.drop_nulls("rating")["list"]
        if set(rated_on.unique()) != {lists[0]} or self.on_list(0).any():
            return
        if used := [name for at, name in enumerate(lists) if self.on_list(at).any()]:
            self.season.findings.notes.append(
                f"The starting ratings are on the {lists[0]} list, which has no games. To start from them, "
                f"give the roster a column “list” that says {' or '.join(used)}."
            )

    def adjust(self, adjustment: Adjustment) -> Text:
        """Apply an officer's adjustment and say what it did, or raise Refused."""
        words = self._apply(adjustment)
        if not isinstance(self.rulebook.steps, ByEvent):  # the engine keeps the peak of the others
            slot = self.slot(adjustment.player, adjustment.list)
            self.held.peak[slot] = np.fmax(self.held.peak[slot], self.held.rating[slot])
        return words

    def _apply(self, adjustment: Adjustment) -> Text:
        held, slot, value = self.held, self.slot(adjustment.player, adjustment.list), adjustment.value
        name, rating = self.record.name(adjustment.player), float(held.rating[slot])
        if adjustment.kind == "title":
            self.given_titles[adjustment.player] = adjustment.title
            return f"Title entered: {adjustment.title}." if adjustment.title else "Title withdrawn."
        if adjustment.kind == "prize":
            return ""  # it acts when its event is rated, and PrizeFloors words it
        if value is None:
            held.ceiling[slot] = np.inf
            return "Ceiling lifted."
        if adjustment.kind in ("floor", "ceiling"):
            floor, ceiling = (value, held.ceiling[slot]) if adjustment.kind == "floor" else (held.floor[slot], value)
            if ceiling < floor:
                raise Refused(
                    f"{name}'s ceiling of {number(ceiling)} would be below the "
                    f"floor of {number(floor)}; change the other one first"
                )
            held.floor[slot], held.ceiling[slot] = floor, ceiling
            held.rating[slot] = np.clip(rating, floor, ceiling)
            self.private_ratings[slot] &= held.rating[slot] == rating
            return f"{adjustment.kind.title()} set at {number(value)}."
        new = rating + value if adjustment.kind == "delta" else value
        if np.isnan(new):
            raise Refused(f"{name} has no rating to add to on that date; use kind rating")
        if not held.floor[slot] <= new <= held.ceiling[slot]:
            limit, at = ("floor", held.floor[slot]) if new < held.floor[slot] else ("ceiling", held.ceiling[slot])
            raise Refused(
                f"{name}'s rating of {number(new)} would pass the {limit} of {number(at)}; adjust the {limit} first"
            )
        held.rating[slot] = new
        self.private_ratings[slot] &= adjustment.kind == "delta"
        return Line("Rating set to {new} by the officer.", new=Figure(new, private=self.private_ratings[slot]))

    def refuse_first_rating(self, adjustment: Adjustment) -> None:
        """Refuse to adjust an unrated player. It is for rules that need a count of games, which no adjustment gives."""
        slot = self.slot(adjustment.player, adjustment.list)
        if adjustment.kind in ("rating", "delta") and np.isnan(self.held.rating[slot]):
            name = self.record.name(adjustment.player)
            raise Refused(
                f"{name} is unrated on that list and date; enter a first rating in the roster, with its games"
            )

    def shown_slots(self) -> Ints:
        """Return the slots with a rating, games or a roster row. A player with none is shown on the first list."""
        shown = ~np.isnan(self.held.rating) | (self.held.games > 0)
        shown[self.roster_slots] = True
        shown[: self.players] |= ~shown.reshape(len(self.rulebook.lists), -1).any(axis=0)
        return np.flatnonzero(shown)

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        """This rulebook's own columns of the ratings table. They replace `floor` and `title` if they have those names.

        A column `provisional`, of true or false, decides `status`.
        """
        return {}

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        """What a reader of this ratings table should be told."""
        return []

    def titles(self, slots: Ints) -> pl.Series:
        """The titles that the roster or an adjustment gave."""
        titles = self.record.players["title"].clone()
        if self.given_titles:
            players = sorted(self.given_titles)
            titles.scatter(
                players, pl.Series([self.given_titles[player] or None for player in players], dtype=pl.String)
            )
        return titles.gather(slots % self.players)

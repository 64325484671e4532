"""The players of one replay under one rulebook: what they hold, how games move them, and the words for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar, NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Floats, Ints
from ratingbook.model.dates import LONG_AGO, written
from ratingbook.model.problems import Choice, Findings, Locate, Refused
from ratingbook.model.record import Adjustment, Record
from ratingbook.model.wording import number
from ratingbook.rulebooks.declarations import Declarations
from ratingbook.rulebooks.figures import Figure, Line, Text, is_private
from ratingbook.rulebooks.kernel import Games, Held, Note, Runner, Trace


@dataclass
class Season:
    """The games to be rated, in rating order."""

    record: Record
    games: Games
    due: Ints
    order: Ints | None  # each game's row in the record; None if they are the same
    as_of: int
    today: int  # or a later day that was asked for; adjustments and lists dated after it play no part
    trace: Trace
    run: Runner
    findings: Findings
    adjustment_words: dict[int, Text] = field(default_factory=dict)  # what each adjustment did, by its number

    def row(self, game: int) -> int:
        return int(game if self.order is None else self.order[game])

    @property
    def locate(self) -> Locate:
        return lambda games: self.record.locate([self.row(game) for game in games])

    def opponent(self, game: int, player: int) -> str:
        white, black = self.games.white[game], self.games.black[game]
        return self.record.name(black if white == player else white)

    def by_round(self, notes: Iterable[Note], code: int) -> list[Note]:
        """The notes of this code, in the order of their games' rounds."""
        return sorted((each for each in notes if each.code == code), key=lambda each: self.games.round[each.game])

    def half_points(self, game: int, player: int) -> int:
        score = int(self.games.score[game])
        return score if self.games.white[game] == player else 2 - score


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


class Pool(ABC):
    reasons: ClassVar[Sequence[str]] = ("",)
    """Why the rules leave a game unrated, by its code in `skipped`; each follows the words "not rated:"."""
    games_if_blank: ClassVar[int] = 0
    """The count given to an established rating whose roster row has none."""

    def __init__(self, rulebook: Declarations, season: Season) -> None:
        self.rulebook, self.season, self.record = rulebook, season, season.record
        self.players = len(season.record.players)
        self.held = held = Held.empty(self.players * len(rulebook.lists))
        self.skipped = np.zeros(len(season.due), dtype=np.int8)
        self.newcomer = np.nan if rulebook.start is None else rulebook.start
        """The rating assumed for a player who has none."""
        self.given_titles: dict[int, str] = {}
        self.private_ratings: Flags = np.zeros(len(held.rating), dtype=np.bool_)
        """By slot, the rating now held would give away a birth date. `private_peaks` says the same of the peak."""
        self.private_peaks: Flags = np.zeros(len(held.rating), dtype=np.bool_)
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

    def from_roster(self, column: str, blank: float = np.nan) -> Floats:
        """One of the roster's columns, by slot."""
        values = np.full(len(self.held.rating), blank, dtype=np.float64)
        values[self.roster_slots] = self.record.starts[column].cast(pl.Float64).fill_null(blank).to_numpy()
        return values

    def slot(self, player: int, list_name: str) -> int:
        return self.rulebook.lists.index(list_name) * self.players + player

    @abstractmethod
    def rate(self, first: int, stop: int) -> None:
        """Rate these games. A range never splits the games that are due on one day."""

    @abstractmethod
    def describe(self, notes: Sequence[Note]) -> Working:
        """The working of one player's step, from its notes; the last is the STEP."""

    def already_counted(self, step: Note) -> str:
        return f"No change: the roster's rating, as of {written(self.held.frozen[step.slot])}, already includes this."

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

    def pauses(self) -> Iterable[int]:
        """The days at whose close `pause` is to be called."""
        return ()

    def pause(self, day: int) -> None:  # noqa: B027
        """Called after the day's games and adjustments."""

    def finish(self) -> None:  # noqa: B027
        """Called last. Problems and notes go to the season's findings."""

    def adjust(self, adjustment: Adjustment) -> Text:
        """Apply an officer's adjustment and say what it did, or raise Refused."""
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
        shown = (~np.isnan(self.held.rating) | (self.held.games > 0))[: self.players * len(self.rulebook.lists)]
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

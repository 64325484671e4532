"""How good the ratings are: predictions, backtests, strengths and the pool's health. None of it alters a rating."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol, TypeAlias, Unpack, runtime_checkable

import numpy as np
import polars as pl

from ratingbook.analysis.evidence import Evidence
from ratingbook.analysis.fit import Fit, Progress, quietly
from ratingbook.engine.replay import Replay
from ratingbook.intake.options import Day, Reading, ReadingOptions
from ratingbook.intake.resemblance import resemblance_notes
from ratingbook.model.arrays import Flags
from ratingbook.model.dates import NO_DAY, option_day
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.record import Record
from ratingbook.model.register import Register
from ratingbook.model.time_controls import read_time_control
from ratingbook.model.wording import count, quoted
from ratingbook.office.rating import Inputs, as_list, record_of
from ratingbook.rulebooks import open_rulebook
from ratingbook.rulebooks.declarations import NAME_RULEBOOK
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.season import Games
from ratingbook.views import health as health_report
from ratingbook.views.backtest import Backtest
from ratingbook.views.prediction import Prediction, prediction
from ratingbook.views.strengths import Strengths, player_number

MOST_GAMES = 20_000_000  # the fit holds about half a gigabyte for each million
_PLAIN = "elo"  # reads files when no rulebook is named, as it asks nothing of them but dates


@runtime_checkable
class BookLike(Protocol):
    """A Book, as far as the analysis needs one."""

    @property
    def rulebook(self) -> Rulebook: ...

    def record(self) -> Record: ...


Results: TypeAlias = "Inputs | BookLike"


class Options(ReadingOptions, total=False):
    """The keywords of `rate`, for files. A book has its own, and takes only the last two."""

    roster: "Inputs | None"
    adjustments: "Inputs | None"
    start: float | None
    settings: Mapping[str, object] | None
    list_name: str | None
    progress: Progress


class Analysis:
    """The four analyses of one record. They share one fit, so keep this for as long as the record stands."""

    def __init__(
        self,
        record: Record,
        rulebook: Rulebook,
        list_name: str | None = None,
        progress: Progress = quietly,
        *,
        rated: bool = True,
        notes: Sequence[str] = (),
    ) -> None:
        """If `rated` is false, the rulebook served only to read the record, and its ratings are not wanted."""
        if list_name not in (None, *rulebook.lists):
            raise Misused(f"there is no list {quoted(list_name or '')}; choose from {', '.join(rulebook.lists)}")
        self.record, self.rulebook, self._chosen = record, rulebook, list_name
        self._progress, self._rated, self._reading_notes = progress, rated, list(notes)

    @classmethod
    def of(cls, games: Results, rules: str | None = None, **options: Unpack[Options]) -> "Analysis":
        list_name, progress = options.pop("list_name", None), options.pop("progress", quietly)
        if isinstance(games, BookLike):
            given = [
                name for name, value in {"rules": rules, **options}.items() if value is not None and value is not False
            ]
            if given:
                unwanted = ", ".join(name.replace("_", " ") for name in given)
                message = f"a book has its own rules and players, so it takes no {unwanted}; name files instead"
                raise Misused(message, code="not-for-a-book")
            return cls(games.record(), games.rulebook, list_name, progress)
        settings, start = options.pop("settings", None), options.pop("start", None)
        if settings and rules is None:
            raise Misused("a setting belongs to one rulebook, and none is named", NAME_RULEBOOK, code="no-rulebook")
        rulebook = open_rulebook(rules or _PLAIN, start, settings)
        rosters, adjustments = as_list(options.pop("roster", None)), as_list(options.pop("adjustments", None))
        record, notes, first_new = record_of(as_list(games), rulebook, Reading(**options), rosters, adjustments)  # type: ignore[misc]
        notes += resemblance_notes(Register(record.players, record.aliases), first_new)
        return cls(record, rulebook, list_name, progress, rated=rules is not None, notes=notes)

    @cached_property
    def _replay(self) -> Replay | None:
        return Replay(self.record, self.rulebook) if self._rated else None

    @cached_property
    def _by_list(self) -> dict[str, Flags]:
        """Each list's played games, so that blitz results are not held against a slow rating."""
        played = self.record.played_and_rated()
        bits = self.rulebook.lists_by_game(Games.of(self.record), self.record)
        return {name: played & (bits >> number & 1 > 0) for number, name in enumerate(self.rulebook.lists)}

    @cached_property
    def list_name(self) -> str:
        """As chosen, or else the first list that has games."""
        return self._chosen or next(
            (name for name, games in self._by_list.items() if games.any()), self.rulebook.lists[0]
        )

    @cached_property
    def _on_list(self) -> Record:
        """The record, with the games of other lists unrated."""
        counted = self._by_list[self.list_name]
        if (games := int(np.count_nonzero(counted))) > MOST_GAMES:
            raise Refused(
                f"the analysis takes at most {MOST_GAMES:,} games, and there are {games:,}; give it fewer years"
            )
        return replace(self.record, games=self.record.games.with_columns(rated=counted))

    @property
    def _notes(self) -> list[str]:
        others = int((self.record.played_and_rated() & ~self._by_list[self.list_name]).sum())
        which = f"This is the {self.list_name} list, so it leaves out {count(others, 'game')} at other time controls."
        return [*self._reading_notes, *[which] * bool(others)]

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence.of(self._on_list, self.list_name, self.rulebook.start)

    @cached_property
    def _fit(self) -> Fit:
        if not len(self._evidence.day):
            which = f" on the {self.list_name} list" * (len(self.rulebook.lists) > 1)
            raise Refused(f"there are no rated games{which} to learn from yet")
        return Fit(self._evidence).learn(self._progress).settle(0.1)

    @cached_property
    def strengths(self) -> Strengths:
        return self.strengths_level_with(None)

    def strengths_level_with(self, table: pl.DataFrame | None) -> Strengths:
        """Return the strengths on the level of this ratings table, or else of the record's own ratings."""
        _, replay = self._on_list, self._replay  # first, so that a refusal does not wait for the fit
        return Strengths(self.record, self._fit, self.list_name, replay, self._notes, self._progress, table)

    @cached_property
    def health(self) -> health_report.Health:
        if not self._rated:
            raise Misused("health describes ratings, so it needs a rulebook", NAME_RULEBOOK, code="no-rulebook")
        return health_report.health(self.strengths)

    def _usual_control(self) -> str:
        """Return a time control that puts a game on this list: none if that will do, or else its commonest."""
        controls = self.record.games["control"].to_numpy()[self._by_list[self.list_name]]
        if self.list_name in self.rulebook.lists_for("", NO_DAY) or not len(controls):
            return ""
        return self.record.controls[int(np.bincount(controls).argmax())]

    def number(self, player: str | int) -> int:
        return player_number(self.record, player)

    def backtest(self, since: Day | None = None, tune: bool = False) -> Backtest:
        from ratingbook.analysis.trial import trial

        day = None if since is None else option_day(since, "since")
        return Backtest(
            self.record, trial(self._on_list, self.rulebook, self.list_name, day, tune, self._progress), self._notes
        )

    def predict(
        self, white: str | int, black: str | int, on: Day | None = None, control: str | None = None
    ) -> Prediction:
        """A player is a name, an id, or a number in the record."""
        one, other = self.number(white), self.number(black)
        day = None if on is None else option_day(on, "on")
        if control and read_time_control(control) is None:
            raise Misused(f"{quoted(control)} is not a time control; write it as G/90;d5 or 90+30")
        evidence, rulebook = self._evidence, self._replay.rulebook if self._replay else None
        basis = self._fit if len(evidence.day) else evidence
        found = prediction(self.record, rulebook, basis, one, other, day, control or self._usual_control())
        found.notes[:0] = self._notes
        return found


def predict(
    games: Results,
    white: str,
    black: str,
    rules: str | None = None,
    *,
    on: Day | None = None,
    control: str | None = None,
    **options: Unpack[Options],
) -> Prediction:
    """The chances in a game between two players, and with a rulebook the points at stake.

    `games` is a Book, or anything that `rate` takes. `on` and `control` are the game's date and time control.
    """
    return Analysis.of(games, rules, **options).predict(white, black, on, control)


def backtest(
    games: Results,
    rules: str | None = None,
    *,
    since: Day | None = None,
    tune: bool = False,
    **options: Unpack[Options],
) -> Backtest:
    """Score every rulebook that can rate these games, and the fit, on predicting each month from those before it.

    `rules` names the rulebook that the roster and `settings` are meant for. `since` is the first day scored.
    `tune` adds a row for each unofficial rulebook, with the settings that did best before the games scored.
    """
    return Analysis.of(games, rules, **options).backtest(since, tune)


def strength(games: Results, rules: str | None = None, **options: Unpack[Options]) -> Strengths:
    """Each player's strength through time, with its error. With a rulebook, it is on the level of the ratings."""
    return Analysis.of(games, rules, **options).strengths


def health(games: Results, rules: str | None = None, **options: Unpack[Options]) -> health_report.Health:
    """Statistics of the pool: drift, points added, classes, groups, and the ratings furthest from results."""
    return Analysis.of(games, rules, **options).health

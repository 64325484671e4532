"""Sets a season up for the FIDE rules, makes the one-time changes, and reads the results off."""

import math
from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.model.arrays import run_starts
from ratingbook.model.months import month_of
from ratingbook.model.record import NOBODY
from ratingbook.rulebooks.fide import editions, variables
from ratingbook.rulebooks.fide.editions import EDITIONS, SPEED_LIFT, UPLIFT, Edition
from ratingbook.rulebooks.fide.past_ratings import Past, PastEntry, remember_slot
from ratingbook.rulebooks.fide.steps import prediction
from ratingbook.rulebooks.fide.tables import Tables
from ratingbook.rulebooks.fide.variables import Adulthood, Control, MonthlyList, Pooled, Terms
from ratingbook.rulebooks.interface import (
    GIVE_ROSTER,
    GIVE_START,
    LATER_EDITION,
    LONG_AGO,
    NO_DAY,
    NO_LIST,
    Adjustment,
    Advice,
    Blank,
    Choice,
    Floats,
    Games,
    Ints,
    Pool,
    RatingStep,
    Rulebook,
    Season,
    Table,
    Text,
    Working,
    date_of,
    quoted,
    written,
)

IDLE_MONTHS = 12


class FidePool(Pool):
    reasons: ClassVar[Mapping[int, str]] = {
        NO_LIST: "the time control is too fast for any list",
        variables.TOO_SHORT: "the time control is too short for standard play at these ratings",
        variables.FEW_MOVES: "the first time control has too few moves",
        variables.BOTH_UNRATED: "both players are unrated",
        variables.UNRATED_IN_MATCH: "a match needs two rated players",
        variables.MISMATCH: "rapid and blitz leave out a gap of 600 if a player is above 2600",
        variables.TOO_LATE: "the report came too late for the third list after the event",
    }
    games_if_blank = 50
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        self.chosen: int | None = rulebook.settings["edition"]
        self.done = 0
        self.first_day = int(self.record.events["start"].to_numpy().min(initial=NO_DAY))
        rules = EDITIONS.rows()
        if rulebook.settings["floor"] is not None:
            rules.floor[:] = math.ceil(rulebook.settings["floor"])  # ratings are whole
        self._describe_events(rules)
        self._take_roster()
        # Room that is never written to costs nothing.
        sides, changes = 2 * len(season.due) + 1, 2 * len(self.held) + len(self.record.adjustments)
        self.terms = Terms(
            start=self.newcomer,
            tables=Tables.laid_out(),
            editions=rules,
            first_due=int(season.due[0]) if len(season.due) else 0,
            monthly_lists=self._monthly_lists(),
            day_of=season.games.day,
            control_of=season.games.control,
            controls=self._controls(),
            adulthood=self._adulthood(),
            past=Past(Table(PastEntry, sides + changes), np.zeros(1, dtype=np.int32)),
            pooled=Table(Pooled, sides),
            pooled_used=np.zeros(1, dtype=np.int32),
        )
        lifts = (SPEED_LIFT, UPLIFT) if self.chosen is None else ()
        self.lifts = [day for day in lifts if day <= season.as_of]

    def first_games(self) -> Ints:
        """Only in a long event can the monthly list or the basis change from one game to the next."""
        games, events = self.season.games, self.record.events
        if editions.is_long(events).any():
            return run_starts(*editions.schedule(games, events), games.event)
        return super().first_games()

    def _describe_events(self, rules: Table[Edition]) -> None:
        events = self.events
        heads = Games(*(column[events.first_game] for column in self.season.games))
        events.basis[:], events.month[:] = editions.schedule(heads, self.record.events)[1], month_of(events.due)
        events.edition[:] = EDITIONS.numbers(events.basis, self.chosen)
        names, permits = self.record.events["name"].str.to_lowercase(), self.rulebook.settings["permit"]
        if unknown := [quoted(name) for name in permits if name not in names]:
            setting = self.rulebook.setting("permit").in_message
            self.season.findings.notes.append(f"The setting {setting} names no event here: {', '.join(unknown)}.")
        events.permit[:] = names.is_in(permits).to_numpy()[events.number] & rules.permits[events.edition]
        if (late := events.month - month_of(self.from_events("end")) > editions.LAST_CHANCE).any():
            self.skip(np.repeat(late, events.stop_game - events.first_game), variables.TOO_LATE)

    def _monthly_lists(self) -> Table[MonthlyList]:
        due = self.season.due
        days = np.arange(due[0], due[-1] + 1) if len(due) else due
        table = Table(MonthlyList, len(days))
        table.month[:], table.edition[:] = month_of(days), EDITIONS.numbers(days - 1, self.chosen)
        return table

    def _controls(self) -> Table[Control]:
        table = Table(Control, len(self.record.controls))
        table.array[:] = [(pace.minutes, pace.first_moves) for pace in map(editions.pace, self.record.controls)]
        return table

    def _adulthood(self) -> Table[Adulthood]:
        birthday = self.record.players["born"].cast(pl.Date).dt.offset_by("18y")
        days, table = (birthday, birthday.dt.truncate("1y").dt.offset_by("1y")), Table(Adulthood, self.players)
        table.birthday[:], table.next_new_year[:] = (each.to_physical().fill_null(LONG_AGO).to_numpy() for each in days)
        return table

    def _take_roster(self) -> None:
        roster, slots = self.record.starts, self.roster_slots
        self.held.own_k[slots] = np.round(roster["k"].fill_null(0).to_numpy())
        # With no better date, a player is taken as active when the roster stood.
        stood = month_of(roster["as_of"].fill_null(min(self.first_day, self.season.as_of)).to_numpy())
        played = roster["last_played"]
        last_list = month_of(editions.first_list_after(played.fill_null(0).to_numpy()))
        self.held.last_month[slots] = np.where(played.is_null().to_numpy(), stood, last_list)

    def rate(self, first: int, stop: int) -> None:
        if stop > self.done:
            super().rate(self.done, stop)
            self.done = stop
            self._lift(int(self.season.due[stop - 1]))

    def pauses(self) -> Iterable[int]:
        return [*self.lifts, *(day - 1 for day in self.lifts)]

    def pause(self, day: int) -> None:
        # A one-time change follows the games of its list and precedes the day's adjustments.
        if self._next_list() != day + 1:
            self._lift(day + 1)

    def _next_list(self) -> int:
        return int(self.season.due[self.done]) if self.done < len(self.season.due) else NO_DAY

    def _lift(self, day: int) -> None:
        if day not in self.lifts:
            return
        self.lifts.remove(day)
        held, rating, players = self.held, self.held.rating, self.players
        if day == UPLIFT:
            lifted = np.where((rating >= 1000) & (rating < 2000), rating + (4 * (2000 - rating) + 5) // 10, rating)
        else:
            lifted = np.fmax(rating, np.tile(rating[:players], len(editions.LISTS)) - 100)
        # A roster that stands as of a later day has had the change already.
        slots = np.flatnonzero(
            (lifted > rating) & (np.where(held.frozen > LONG_AGO, held.frozen, self.first_day) < day)
        )
        self._remember(slots, day)
        self.change_by_rules(slots, lifted[slots], day)

    def _remember(self, slots: Ints, until: int) -> None:
        if len(slots):
            self.season.each(remember_slot, slots, self.held, until, self.terms.past)

    def adjust(self, adjustment: Adjustment) -> Text:
        held, slot = self.held, self.slot(adjustment.player, adjustment.list)
        if adjustment.kind == "title":
            return super().adjust(adjustment)
        # One dated on the first of a month revises that list, so it holds for an event that starts on the day.
        self._remember(np.array([slot]), adjustment.day + (date_of(adjustment.day).day != 1))
        if np.isnan(held.rating[slot]):
            held.last_month[slot] = month_of(adjustment.day)
        words = super().adjust(adjustment)
        held.peak[slot] = max(held.peak[slot], held.rating[slot])
        held.pooled[slot], held.has_begun[slot] = 0, False
        return words

    def ratings_in_play(self, slots: Ints) -> Floats:
        rating = self.held.rating[slots]
        rating = np.where(np.isnan(rating), self.held.rating[slots % self.players], rating)
        return np.where(np.isnan(rating) & ~self.held.dropped[slots], self.newcomer, rating)

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        """Return White's expected scores. At the close of a month, games to come use the next morning's list."""
        if self._next_list() == self.day + 1:
            self.rate(self.done, int(np.searchsorted(self.season.due, self.day + 1, side="right")))
        edition = EDITIONS.number(min(self._next_list() - 1, self.season.as_of), self.chosen)
        ratings = self.ratings_in_play(np.array(white)), self.ratings_in_play(np.array(black))
        lists = np.array(white, dtype=np.int64) // self.players
        return self.season.each(prediction, np.arange(len(white)), ratings, lists, edition, self.terms)

    def finish(self) -> None:
        season, events, rules = self.season, self.events, self.terms.editions
        firsts, event = events.first_game, events.number

        def refuse(flagged: np.ndarray, why: str, *choices: Choice, code: str) -> None:
            games = np.sort(firsts[flagged][np.unique(event[flagged], return_index=True)[1]])
            self.refuse_events(games, why, *choices, code=code)

        if self.chosen is None:
            why = f"it began before {written(EDITIONS.first_day)}, the earliest rules here"
            refuse(events.basis < EDITIONS.first_day, why, LATER_EDITION, code="before-first-edition")
        stated = self.record.events["list_month"].is_not_null().to_numpy()[event]
        refuse(
            stated & (events.due <= self.from_events("end")),
            "its list_month is not after its last day; give the month of the list that shows the change",
            code="early-list-month",
        )
        doubtful = events.met_unrated & rules.unrated_count_in_round_robins[events.edition]
        if doubtful.any():
            refuse(
                doubtful & np.isin(event, self._round_robins(event[doubtful])),
                "before 2022 a round robin with unrated players had a method of its own, which is not here; "
                "give them ratings in the roster",
                LATER_EDITION,
                code="unrated-in-round-robin",
            )
        floor = rules.floor[self.terms.monthly_lists.edition[events.due - self.terms.first_due]].min(
            initial=editions.NEVER
        )
        if len(firsts) and self.newcomer < floor:
            season.findings.problem(
                f"the starting rating of {self.newcomer:.0f} is under the floor of {floor}, so players would drop off "
                "the list after their first games",
                None,
                GIVE_START,
                Choice("Lower the floor", {"settings": {"floor": Blank("RATING")}}),
                code="start-under-floor",
            )
        if np.isnan(self.newcomer) and np.isnan(self.held.rating).all() and variables.BOTH_UNRATED in self.skipped:
            season.findings.notes.append(
                Advice("Nobody has a rating, and FIDE rates no game between unrated players.", GIVE_ROSTER, GIVE_START)
            )

    def _round_robins(self, events: Ints) -> Ints:
        """Those of the events in which three or more players were all paired with each other."""
        pairs = (
            self.record.games.filter(pl.col("event").is_in(np.unique(events).tolist()))
            .select("event", low=pl.min_horizontal("white", "black"), high=pl.max_horizontal("white", "black"))
            .filter(pl.col("low") != NOBODY)
            .unique()
        )
        sizes = pairs.group_by("event").agg(pairs=pl.len(), players=pl.col("low").append(pl.col("high")).n_unique())
        players = pl.col("players").cast(pl.Int64)
        return sizes.filter(players >= 3, pl.col("pairs") == players * (players - 1) // 2)["event"].to_numpy()

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        held, rated = self.held, pl.Series(~np.isnan(self.held.rating[slots]))
        idle = month_of(self.season.as_of) - held.last_month[slots] >= IDLE_MONTHS
        activity = pl.Series(["active", "inactive"]).gather(idle.astype(np.int8))
        return pl.select(
            activity=pl.when(rated).then(activity),
            performance=pl.when(pl.Series(held.has_performance[slots])).then(pl.Series(held.performance[slots])),
        ).to_dict()

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        shown = table["performance"].is_not_null().any()
        return ["Performance is that of the player's last event against rated opponents."] if shown else []

    def describe(self, step: RatingStep) -> Working:
        from ratingbook.rulebooks.fide.wording import describe

        return describe(self.season, self.terms, step)

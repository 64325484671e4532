"""Sets a season up for the FIDE rules, makes the one-time changes, and reads the results off."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats, Ints, run_starts
from ratingbook.model.dates import LONG_AGO, NO_DAY, date_of, written
from ratingbook.model.months import month_of
from ratingbook.model.problems import Advice, Blank, Choice
from ratingbook.model.record import NOBODY, Adjustment
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.declarations import GIVE_ROSTER, GIVE_START, LATER_EDITION
from ratingbook.rulebooks.fide import editions, lists, state
from ratingbook.rulebooks.fide.editions import EDITIONS, SPEED_LIFT, UPLIFT
from ratingbook.rulebooks.fide.tables import Tables
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.kernel import STEP, Games, Note, note, side_by_side
from ratingbook.rulebooks.pool import Pool, Season, Working
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.seating import Seats

IDLE_MONTHS = 12


class FidePool(Pool):
    reasons = (
        "",
        "the time control is too fast for any list",
        "the time control is too short for standard play at these ratings",
        "the first time control has too few moves",
        "both players are unrated",
        "a match needs two rated players",
        "rapid and blitz leave out a gap of 600 if a player is above 2600",
        "the report came too late for the third list after the event",
    )
    games_if_blank = 50

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        held, games, slots = self.held, season.games, len(self.held.rating)
        self.chosen: int | None = rulebook.settings["edition"]
        self.done, self.today = 0, LONG_AGO
        self.first_day = int(self.record.events["start"].to_numpy().min(initial=NO_DAY))
        rules = EDITIONS.columns()
        if rulebook.settings["floor"] is not None:
            rules.floor[:] = math.ceil(rulebook.settings["floor"])  # ratings are whole
        self.batches = batches = self._batches(rules)
        _, minutes, moves = np.array([editions.pace(control) for control in self.record.controls]).T.copy()
        self.terms = state.Terms(
            self.players,
            self.newcomer,
            Tables.laid_out(),
            rules,
            self._lists(),
            minutes,
            moves,
            *self._adulthood(),
        )
        self.career = state.Career(*side_by_side(slots, [*[np.int32] * 7, *[np.bool_] * 4, *[np.int32] * 8]))
        self._take_roster()
        # Room that is never written to costs nothing.
        sides, changes = 2 * len(games.white) + 1, 2 * slots + len(self.record.adjustments)
        past = side_by_side(sides + changes, [np.int32, np.int32, np.float32, np.int32, np.float32])
        self.past = state.Past._make([*past, np.zeros(1, dtype=np.int32)])
        pooled = state.Pooled._make([*side_by_side(sides, [*[np.int32] * 4, np.int64]), np.zeros(1, dtype=np.int32)])
        seats = Seats.room_for(games.event, self.players)
        sheet = state.Sheet(*(seats.by_seat(kind) for kind in [*[np.float64] * 3, np.int32, np.int32]))
        self._rate = season.run(
            lists.rate_lists,
            *(games, held, self.terms, batches, self.career, self.past, pooled, seats, sheet),
            *(np.zeros(slots, dtype=np.int32), self.skipped, season.trace),
        )
        lifts = (SPEED_LIFT, UPLIFT) if self.chosen is None else ()
        self.lifts = [day for day in lifts if day <= season.as_of]

    def _batches(self, rules: editions.Edition) -> state.Batches:
        games, events = self.season.games, self.record.events
        # Only in a long event can the list or the basis change from one game to the next.
        in_one_part = not editions.is_long(events).any()
        firsts = run_starts(games.event) if in_one_part else run_starts(*editions.schedule(games, events), games.event)
        heads = Games(*(column[firsts] for column in games))
        event, (due, basis) = heads.event, editions.schedule(heads, events)
        edition = EDITIONS.numbers(basis, self.chosen)
        names, permits = events["name"].str.to_lowercase(), self.rulebook.settings["permit"]
        if unknown := [quoted(name) for name in permits if name not in names]:
            self.season.findings.notes.append(f"The permit setting names no event here: {', '.join(unknown)}.")
        return state.Batches(
            first=np.r_[firsts, len(games.event)],
            basis=basis,
            edition=edition,
            is_match=events["match"].to_numpy()[event],
            permit=names.is_in(permits).to_numpy()[event] & rules.permits[edition],
            due=due,
            month=month_of(due),
            list_edition=EDITIONS.numbers(due - 1, self.chosen),
            met_unrated=np.zeros(len(firsts), dtype=np.bool_),
        )

    def _lists(self) -> Ints:
        """Each game's list, as a bit. Games that have none are marked as skipped."""
        games, batches = self.season.games, self.batches
        bits = self.rulebook.lists_by_game(games, self.record)
        if not bits.all():
            self.skipped[bits == 0] = state.TOO_FAST
        ended = month_of(self.record.events["end"].to_numpy()[games.event[batches.first[:-1]]])
        if (late := batches.month - ended > editions.LAST_CHANCE).any():
            late = np.repeat(late, np.diff(batches.first))
            bits[late], self.skipped[late] = 0, state.TOO_LATE
        return bits

    def _adulthood(self) -> tuple[Ints, Ints]:
        birthday = self.record.players["born"].cast(pl.Date).dt.offset_by("18y")
        days = (birthday, birthday.dt.truncate("1y").dt.offset_by("1y"))
        exact, by_year = (each.to_physical().fill_null(LONG_AGO).to_numpy(writable=True) for each in days)
        return exact, by_year

    def _take_roster(self) -> None:
        roster, slots = self.record.starts, self.roster_slots
        self.career.own_k[slots] = np.round(roster["k"].fill_null(0).to_numpy())
        # With no better date, a player is taken as active when the roster stood.
        stood = month_of(roster["as_of"].fill_null(min(self.first_day, self.season.as_of)).to_numpy())
        played = roster["last_played"]
        last_list = month_of(editions.first_list_after(played.fill_null(0).to_numpy()))
        self.career.last_month[slots] = np.where(played.is_null().to_numpy(), stood, last_list)

    def rate(self, first: int, stop: int) -> None:
        if stop > self.done:
            self._rate(*np.searchsorted(self.batches.first, [self.done, stop]).tolist())
            self.done = stop
            self._lift(int(self.season.due[stop - 1]))

    def pauses(self) -> Iterable[int]:
        return [*(np.unique(self.batches.due) - 1).tolist(), *self.lifts, *(day - 1 for day in self.lifts)]

    def pause(self, day: int) -> None:
        self.today = day
        # A one-time change follows the games of its list and precedes the day's adjustments.
        if self._next_list() != day + 1:
            self._lift(day + 1)

    def _next_list(self) -> int:
        return int(self.season.due[self.done]) if self.done < len(self.season.due) else NO_DAY

    def _lift(self, day: int) -> None:
        if day not in self.lifts:
            return
        self.lifts.remove(day)
        held, trace, players = self.held, self.season.trace, self.players
        rating = held.rating[: len(editions.LISTS) * players]
        if day == UPLIFT:
            lifted = np.where((rating >= 1000) & (rating < 2000), rating + (4 * (2000 - rating) + 5) // 10, rating)
        else:
            lifted = np.fmax(rating, np.tile(rating[:players], len(editions.LISTS)) - 100)
        # A roster that stands as of a later day has had the change already.
        frozen = held.frozen[: len(rating)]
        slots = np.flatnonzero((lifted > rating) & (np.where(frozen > LONG_AGO, frozen, self.first_day) < day))
        if trace.on:
            game = max(self.done - 1, 0)
            for slot in slots[trace.watched[slots % players]].tolist():
                note(trace, state.LIFT, slot, game, day)
                note(trace, STEP, slot, game, rating[slot], lifted[slot], held.games[slot], day)
        self._remember(slots, day)
        held.rating[slots], held.peak[slots] = lifted[slots], np.maximum(held.peak[slots], lifted[slots])

    def _remember(self, slots: Ints, until: int) -> None:
        if len(slots):
            self.season.run(state.remember_all, slots, until, self.held, self.career, self.past)(0, len(slots))

    def adjust(self, adjustment: Adjustment) -> Text:
        held, career, slot = self.held, self.career, self.slot(adjustment.player, adjustment.list)
        if adjustment.kind == "title":
            return super().adjust(adjustment)
        # One dated on the first of a month revises that list, so it holds for an event that starts on the day.
        self._remember(np.array([slot]), adjustment.day + (date_of(adjustment.day).day != 1))
        if np.isnan(held.rating[slot]):
            career.last_month[slot] = month_of(adjustment.day)
        words = super().adjust(adjustment)
        held.peak[slot] = max(held.peak[slot], held.rating[slot])
        career.pooled[slot], career.has_begun[slot] = 0, False
        return words

    def ratings_in_play(self, slots: Ints) -> Floats:
        rating = self.held.rating[slots]
        rating = np.where(np.isnan(rating), self.held.rating[slots % self.players], rating)
        return np.where(np.isnan(rating) & ~self.career.dropped[slots], self.newcomer, rating)

    def expected_scores(self, white: Ints, black: Ints) -> Floats:
        """Return White's expected scores. At the close of a month, games to come use the next morning's list."""
        if self._next_list() == self.today + 1:
            self.rate(self.done, int(np.searchsorted(self.season.due, self.today + 1, side="right")))
        white, black, found = np.array(white, dtype=np.int64), np.array(black), np.full(len(white), np.nan)
        edition = EDITIONS.number(min(self._next_list() - 1, self.season.as_of), self.chosen)
        ratings = self.ratings_in_play(white), self.ratings_in_play(black)
        self.season.run(lists.predictions, *ratings, white, edition, self.terms, found)(0, len(found))
        return found

    def finish(self) -> None:
        season, batches, rules = self.season, self.batches, self.terms.rules
        firsts = batches.first[:-1]
        event = season.games.event[firsts]

        def refuse(flagged: np.ndarray, why: str, *choices: Choice, code: str) -> None:
            games = np.sort(firsts[flagged][np.unique(event[flagged], return_index=True)[1]])
            self.refuse_events(games, why, *choices, code=code)

        if self.chosen is None:
            why = f"it began before {written(EDITIONS.first_day)}, the earliest rules here"
            refuse(batches.basis < EDITIONS.first_day, why, LATER_EDITION, code="before-first-edition")
        stated = self.record.events["list_month"].is_not_null().to_numpy()[event]
        refuse(
            stated & (batches.due <= self.record.events["end"].to_numpy()[event]),
            "its list_month is not after its last day; give the month of the list that shows the change",
            code="early-list-month",
        )
        doubtful = batches.met_unrated & rules.unrated_count_in_round_robins[batches.edition]
        if doubtful.any():
            refuse(
                doubtful & np.isin(event, self._round_robins(event[doubtful])),
                "before 2022 a round robin with unrated players had a method of its own, which is not here; "
                "give them ratings in the roster",
                LATER_EDITION,
                code="unrated-in-round-robin",
            )
        floor = rules.floor[batches.list_edition].min(initial=editions.NEVER)
        if len(firsts) and self.newcomer < floor:
            season.findings.problem(
                f"the starting rating of {self.newcomer:.0f} is under the floor of {floor}, so players would drop off "
                "the list after their first games",
                None,
                GIVE_START,
                Choice("Lower the floor", {"settings": {"floor": Blank("RATING")}}),
                code="start-under-floor",
            )
        if np.isnan(self.newcomer) and np.isnan(self.held.rating).all() and state.BOTH_UNRATED in self.skipped:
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
        career, rated = self.career, pl.Series(~np.isnan(self.held.rating[slots]))
        idle = month_of(self.season.as_of) - career.last_month[slots] >= IDLE_MONTHS
        activity = pl.Series(["active", "inactive"]).gather(idle.astype(np.int8))
        return pl.select(
            activity=pl.when(rated).then(activity),
            performance=pl.when(pl.Series(career.has_performance[slots])).then(pl.Series(career.performance[slots])),
        ).to_dict()

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        shown = table["performance"].is_not_null().any()
        return ["Performance is that of the player's last event against rated opponents."] if shown else []

    def describe(self, notes: Sequence[Note]) -> Working:
        from ratingbook.rulebooks.fide.wording import describe

        return describe(self.season, self.terms, notes)

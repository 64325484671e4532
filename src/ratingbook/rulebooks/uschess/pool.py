"""Sets a season up for the US Chess rules, and reads the results off."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import ClassVar

import numpy as np
import polars as pl

from ratingbook.rulebooks import matches, norms
from ratingbook.rulebooks.interface import (
    LATER_EDITION,
    LONG_AGO,
    NO_LIST,
    Adjustment,
    Choice,
    Floats,
    Ints,
    Pool,
    RatingStep,
    Refused,
    RosterColumn,
    Rulebook,
    Season,
    Table,
    Text,
    Working,
    count,
    quoted,
    some,
    values_of,
)
from ratingbook.rulebooks.prizes import PrizeFloors
from ratingbook.rulebooks.uschess import formulas
from ratingbook.rulebooks.uschess.editions import EDITIONS, QUICK, REGULAR
from ratingbook.rulebooks.uschess.formulas import ESTABLISHED_ABOVE, LIFE_MASTER_GAMES, LOWEST, MASTER, PUBLISHED_FROM
from ratingbook.rulebooks.uschess.limits import floor_of_slot
from ratingbook.rulebooks.uschess.variables import (
    ALL_LOSSES,
    ALL_WINS,
    Background,
    LiftedToFloor,
    StandardFormula,
    Start,
    Terms,
)

NO_ONLINE_LIST = 2
LONGEST_MATCH = 32
CFC_CONVERTED = RosterColumn(label="US Chess equivalent of the Canadian rating")


class UsChessPool(Pool):
    reasons: ClassVar[Mapping[int, str]] = {
        NO_LIST: "the time control is too fast for any list",
        NO_ONLINE_LIST: "no online list took that time control at the time",
    }
    games_if_blank = 50
    terms: Terms

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        self.chosen: int | None = rulebook.settings["edition"]
        self.edition = EDITIONS.numbers(self.record.events["end"].to_numpy(), self.chosen)
        """By the event's number in the record."""
        if self.skipped.any():
            online = self.record.events["online"].to_numpy()[season.games.event]
            self.skip(online & (self.skipped == NO_LIST), NO_ONLINE_LIST)
        self.starts, self.about = Table(Start, len(self.held)), self._background()
        self._take_roster()
        self.eligibility = matches.Eligibility(self, self._fit_for_match, self._needed_for_match)
        self.prizes = PrizeFloors(self, partial(_prize_floor, self.edition), lists=1)
        self.norms = norms.no_norms(self.players)
        log = matches.MatchLog.room_for(self, lists_a_game=2)
        self.terms = Terms(
            self.newcomer, EDITIONS.rows(), self.about, self.starts, self.prizes.columns, log, self.norms
        )
        self._describe_events()

    def _describe_events(self) -> None:
        events, editions = self.events, self.terms.editions
        events.edition[:] = self.edition[events.number]
        events.half_k[:] = self.from_events("half_k") & editions.half_k[events.edition]
        if (quick := self.on_list(QUICK)).any():
            has_slow_game = np.logical_or.reduceat(self.on_list(REGULAR) & ~quick, events.first_game)
            events.dual_k[:] = ~has_slow_game & editions.dual_k[events.edition]
        if events.is_match.any():
            events.three_years_before[:] = matches.three_years_before(events.due)

    def _take_roster(self) -> None:
        held, slots, roster = self.held, self.roster_slots, self.record.starts
        games = held.games[slots]
        new = slots[games == 0]
        self.starts.own[new] = np.nan_to_num(held.rating[new])
        held.rating[new], held.frozen[new] = np.nan, LONG_AGO
        held.peak[slots[games <= ESTABLISHED_ABOVE]] = -np.inf
        held.floor_peak[slots] = np.maximum(held.peak[slots], 0)
        held.dated[slots] = roster["last_played"].fill_null(roster["as_of"]).fill_null(LONG_AGO).to_numpy() - LONG_AGO
        wins, draws = roster["rated_wins"].to_numpy(), roster["rated_draws"].to_numpy()
        held.wins[slots], held.draws[slots] = np.nan_to_num(wins), np.nan_to_num(draws)
        held.events[slots] = roster["rated_events"].fill_null(0).to_numpy()
        held.master_games[slots] = roster["master_games"].fill_null(0).to_numpy()
        counted = (games > 0) & roster["games"].is_not_null().to_numpy()
        held.record[slots[counted & (wins == games)]] = ALL_WINS
        held.record[slots[counted & (wins + draws == 0)]] = ALL_LOSSES
        life_masters = slots[(slots < self.players) & (held.master_games[slots] >= LIFE_MASTER_GAMES)]
        held.floor[life_masters] = np.maximum(held.floor[life_masters], MASTER)
        for slot in slots[counted & (held.wins[slots] + held.draws[slots] > games)]:
            name = quoted(self.record.name(slot % self.players))
            self.season.findings.problem(
                f"the roster gives {name} more rated wins and draws (rated_wins, rated_draws) than games"
            )

    def _background(self) -> Table[Background]:
        players, roster = self.record.players, self.record.starts

        def said(column: str, blank: float | None = None) -> Floats:
            """Return each player's value in a roster column, from whichever of their rows has one."""
            values, rows = np.full(self.players, np.nan), roster.select("player", column).drop_nulls()
            values[rows["player"].to_numpy()] = rows[column].to_numpy()
            values[values == blank] = np.nan
            return values

        about = Table(Background, self.players)
        about.born[:], about.adult[:] = (
            players["born"].cast(pl.Float64).to_numpy(),
            players["adult"].fill_null(False).to_numpy(),
        )
        about.fide[:], about.fide_date[:] = said("fide_rating", blank=0), said("fide_date")
        about.cfc[:], about.cfc_date[:] = said("cfc_rating", blank=0), said("cfc_date")
        about.cfc_converted[:] = said("cfc_converted", blank=0)
        return about

    def _needed_for_match(self, event: int) -> matches.Needed:
        strict = EDITIONS.all[self.edition[event]].strict_matches
        return matches.Needed("an established rating" if strict else "a published rating", established=strict)

    def _fit_for_match(self, slot: int, event: int) -> float:
        fewest = ESTABLISHED_ABOVE + 1 if EDITIONS.all[self.edition[event]].strict_matches else PUBLISHED_FROM
        return formulas.published(self.held.rating[slot]) if self.held.games[slot] >= fewest else math.nan

    def _floors(self, slots: Ints, day: int) -> Floats:
        edition = EDITIONS.number(day, self.chosen)
        return self.season.each(floor_of_slot, slots, self.held, self.players, self.terms.editions, edition)

    def pauses(self) -> Iterable[int]:
        return self.eligibility.waiting

    def pause(self, day: int) -> None:
        self.eligibility.pause(day)

    def ratings_in_play(self, slots: Ints) -> Floats:
        """Return the ratings or starts at which the slots would play.

        No start uses a birth date, as this may be public.
        """
        player, rating, own = slots % self.players, self.held.rating[slots], self.starts.own[slots]
        start = np.where(self.about.adult[player], formulas.ADULT_START, self.newcomer)
        start = np.where(np.isnan(self.held.rating[player]), start, self.held.rating[player])
        return np.where(np.isnan(rating), np.where(own > 0, own, start), rating)

    def adjust(self, adjustment: Adjustment) -> Text:
        held, kind, slot = self.held, adjustment.kind, self.slot(adjustment.player, adjustment.list)
        if kind in ("floor", "ceiling") and adjustment.value is not None and adjustment.value < LOWEST:
            raise Refused(f"a {kind} cannot be under {LOWEST:.0f}")
        self.refuse_first_rating(adjustment)
        if kind == "floor":
            held.floor_peak[slot] = 0  # so that an earned floor can be lowered
        elif kind not in ("title", "prize"):
            held.floor[slot] = self._floors(np.array([slot]), adjustment.day)[0]
        if kind == "delta" and self.private_ratings[slot]:
            self.starts.rating[slot] += adjustment.value  # the rating stays private while it is near this
        return super().adjust(adjustment)

    def finish(self) -> None:
        del self.eligibility  # it points back here, and the cycle would keep the whole record in memory
        self.prizes.finish()
        season, events, games = self.season, self.events, self.season.games
        firsts, sizes = events.first_game, events.stop_game - events.first_game
        if self.chosen is None:
            self.refuse_events(
                firsts[events.due < EDITIONS.first_day],
                "it ended before 2001, when these rules began",
                Choice("Rate by the rules of the 1990s", {"rules": "uscf-classic"}),
                LATER_EDITION,
                code="before-first-edition",
            )
        long = events.is_match & (sizes > LONGEST_MATCH)
        for first, stop in zip(firsts[long], (firsts + sizes)[long], strict=True):
            sides = np.r_[games.white[first:stop], games.black[first:stop]]
            if np.unique(sides, return_counts=True)[1].max() > LONGEST_MATCH:
                self.refuse_events(
                    [first], f"a match has at most {LONGEST_MATCH} games; enter it as two", code="long-match"
                )
        for name in self.record.players["name"].filter(self.about.cfc_wanted):
            season.findings.problem(
                f"{quoted(name)} would start from a CFC rating under 2000, for which the conversion used since 2025 "
                f"is not known here; enter the “{CFC_CONVERTED.label}” (cfc_converted in a roster)"
            )
        if ignored := int((self.from_events("half_k") & ~events.half_k).sum()):
            season.findings.notes.append(f"{count(ignored, 'half-K event')} rated at full K, as half-K ended in 2006.")
        self._note_two_player_sections(firsts, sizes)

    def _note_two_player_sections(self, firsts: Ints, sizes: Ints) -> None:
        games = self.season.games
        long = (sizes > 1) & ~self.events.is_match
        firsts, sizes = firsts[long], sizes[long]
        # All sections at once, a game at a time: almost every one has a third player by its second game.
        for nth in range(1, LONGEST_MATCH + 1):
            other = firsts + np.minimum(nth, sizes - 1)
            white, black = games.white[firsts], games.black[firsts]
            same = ((games.white[other] == white) | (games.white[other] == black)) & (
                games.white[other] + games.black[other] == white + black
            )
            firsts, sizes = firsts[same], sizes[same]
        if len(firsts := firsts[sizes <= LONGEST_MATCH]):
            titles = [self.record.event_title(games.event[first]) or "no name" for first in firsts[:5]]
            self.season.findings.notes.append(
                f"{count(len(firsts), 'section')} of only two players rated as tournament play ({some(titles)}); "
                "US Chess would want kind match."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        held = self.held
        established = 2 * held.games[slots] + held.half_game[slots] > 2 * ESTABLISHED_ABOVE
        earned = norms.title_columns(self.norms, slots % self.players, established, held.peak[slots])
        honour = np.where(held.master_games[slots] >= LIFE_MASTER_GAMES, 2, held.peak[slots] + 0.5 >= MASTER)
        earned["honours"] = pl.Series([None, "National Master", "Original Life Master"]).gather(honour)
        floor = np.where(np.isnan(held.rating[slots]), np.nan, self._floors(slots, self.season.as_of))
        regular = pl.DataFrame(earned).select(pl.when(pl.Series(slots < self.players)).then(pl.all()).name.keep())
        return {
            "provisional": pl.Series(~established),
            "floor": pl.Series(floor, nan_to_null=True),
            **regular.to_dict(),
        }

    def footnotes(self, table: pl.DataFrame) -> list[str]:
        few = (table["rating"].is_not_null() & (table["games"] < PUBLISHED_FROM)).any()
        return [f"US Chess publishes a rating from {PUBLISHED_FROM} games."] if few else []

    def fractions_are_private(self) -> bool:
        return bool(self.starts.by_age.any())

    def points_added(self, notes: Floats) -> tuple[float, float]:
        lifts = values_of(notes, LiftedToFloor)
        return float((lifts["floor"] - lifts["rating"]).sum()), float(values_of(notes, StandardFormula)["bonus"].sum())

    def describe(self, step: RatingStep) -> Working:
        from ratingbook.rulebooks.uschess.wording import describe

        return describe(self, self.prizes, step)


def _prize_floor(edition_by_event: Ints, prize: Adjustment) -> int | str:
    floor, least = formulas.prize_floor(prize.value or 0), EDITIONS.all[edition_by_event[prize.event or 0]].least_prize
    if floor is None:
        return "as only prizes for Under-2000 and below set one"
    return floor if prize.amount >= least else f"which would need ${least:,}"

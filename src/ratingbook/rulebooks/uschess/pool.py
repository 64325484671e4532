"""Sets a season up for the US Chess rules, and reads the results off."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats, Ints, run_starts
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.problems import Choice, Refused
from ratingbook.model.record import Adjustment
from ratingbook.model.wording import count, quoted, some
from ratingbook.rulebooks import matches, norms
from ratingbook.rulebooks.declarations import LATER_EDITION
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.kernel import CODE, A, B, D, Note, side_by_side
from ratingbook.rulebooks.pool import Pool, Season, Working
from ratingbook.rulebooks.prizes import PrizeFloors
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.seating import Seats
from ratingbook.rulebooks.uschess import formulas, sections, state
from ratingbook.rulebooks.uschess.editions import EDITIONS
from ratingbook.rulebooks.uschess.formulas import ESTABLISHED_ABOVE, LIFE_MASTER_GAMES, LOWEST, MASTER, PUBLISHED_FROM

TOO_FAST, NO_ONLINE_LIST = 1, 2
LONGEST_MATCH = 32


class UsChessPool(Pool):
    reasons = ("", "the time control is too fast for any list", "no online list took that time control at the time")
    games_if_blank = 50

    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        held, games, events = self.held, season.games, self.record.events
        self.newcomer = formulas.UNKNOWN_AGE_START if rulebook.start is None else rulebook.start
        self.chosen: int | None = rulebook.settings["edition"]
        end, is_match = events["end"].to_numpy(writable=True), events["match"].to_numpy(writable=True)
        self.edition, rules = EDITIONS.numbers(end, self.chosen), EDITIONS.columns()
        self.lists = rulebook.lists_by_game(games, self.record)
        if not self.lists.all():
            nowhere = np.flatnonzero(self.lists == 0)
            online = events["online"].to_numpy()[games.event[nowhere]]
            self.skipped[nowhere] = np.where(online, NO_ONLINE_LIST, TOO_FAST)
        slots = len(held.rating)
        self.career = state.Career(
            *side_by_side(slots, [np.float64, *[np.int32] * 5, np.int8, np.int8, *[np.bool_] * 2])
        )
        self.private_ratings, self.private_peaks = self.career.private, self.career.private_peak
        self.starts = state.Starts(*side_by_side(slots, [np.float64, np.float64, np.int32, np.bool_, np.bool_]))
        self._take_roster()
        self.about = self._background()
        self.eligibility = matches.Eligibility(self, self.lists, self._fit_for_match, self._needed_for_match)
        self.prizes = PrizeFloors(self, partial(_prize_floor, self.edition), lists=1)
        self.terms = state.Terms(
            players=self.players,
            start=self.newcomer,
            rules=rules,
            lists=self.lists,
            edition=self.edition,
            end=end,
            half_k=events["half_k"].to_numpy() & rules.half_k[self.edition],
            is_match=is_match,
            three_years_before=matches.three_years_before(end) if is_match.any() else end,
            prizes=self.prizes.columns,
        )
        seats = Seats.room_for(games.event, self.players)
        sheet = state.Sheet(*(seats.by_seat(kind) for kind in [*[np.float64] * 6, *[np.int32] * 6]))
        # Two players a game, each on up to two lists.
        log = matches.MatchLog.room_for(slots, 4 * int(is_match[games.event].sum()) if is_match.any() else 0)
        self.norms = norms.no_norms(self.players)
        self._rate = season.run(
            sections.rate_sections,
            *(games, held, self.terms, self.about, self.career, self.starts, seats, sheet, log, self.norms),
            season.trace,
        )

    def _take_roster(self) -> None:
        held, career, slots, roster = self.held, self.career, self.roster_slots, self.record.starts
        games = held.games[slots]
        new = slots[games == 0]
        self.starts.own[new] = np.nan_to_num(held.rating[new])
        held.rating[new], held.frozen[new] = np.nan, LONG_AGO
        held.peak[slots[games <= ESTABLISHED_ABOVE]] = -np.inf
        career.floor_peak[slots] = np.maximum(held.peak[slots], 0)
        career.dated[slots] = roster["last_played"].fill_null(roster["as_of"]).fill_null(LONG_AGO).to_numpy() - LONG_AGO
        wins, draws = roster["rated_wins"].to_numpy(), roster["rated_draws"].to_numpy()
        career.wins[slots], career.draws[slots] = np.nan_to_num(wins), np.nan_to_num(draws)
        career.events[slots] = roster["rated_events"].fill_null(0).to_numpy()
        career.master_games[slots] = roster["master_games"].fill_null(0).to_numpy()
        counted = (games > 0) & roster["games"].is_not_null().to_numpy()
        career.record[slots[counted & (wins == games)]] = formulas.ALL_WINS
        career.record[slots[counted & (wins + draws == 0)]] = formulas.ALL_LOSSES
        life_masters = slots[(slots < self.players) & (career.master_games[slots] >= LIFE_MASTER_GAMES)]
        held.floor[life_masters] = np.maximum(held.floor[life_masters], MASTER)
        for slot in slots[counted & (career.wins[slots] + career.draws[slots] > games)]:
            name = quoted(self.record.name(slot % self.players))
            self.season.findings.problem(f"the roster gives {name} more rated_wins and rated_draws than games")

    def _background(self) -> state.Background:
        players, roster = self.record.players, self.record.starts

        def said(column: str, blank: float | None = None) -> Floats:
            """Return each player's value in a roster column, from whichever of their rows has one."""
            values, rows = np.full(self.players, np.nan), roster.select("player", column).drop_nulls()
            values[rows["player"].to_numpy()] = rows[column].to_numpy()
            values[values == blank] = np.nan
            return values

        return state.Background(
            born=players["born"].cast(pl.Float64).to_numpy(writable=True),
            adult=players["adult"].fill_null(False).to_numpy(writable=True),
            fide=said("fide_rating", blank=0),
            fide_date=said("fide_date"),
            cfc=said("cfc_rating", blank=0),
            cfc_converted=said("cfc_converted", blank=0),
            cfc_date=said("cfc_date"),
            cfc_wanted=np.zeros(self.players, dtype=np.bool_),
        )

    def _needed_for_match(self, event: int) -> matches.Needed:
        strict = EDITIONS.all[self.edition[event]].strict_matches
        return matches.Needed("an established rating" if strict else "a published rating", established=strict)

    def _fit_for_match(self, slot: int, event: int) -> float:
        fewest = ESTABLISHED_ABOVE + 1 if EDITIONS.all[self.edition[event]].strict_matches else PUBLISHED_FROM
        return formulas.published(self.held.rating[slot]) if self.held.games[slot] >= fewest else math.nan

    def _floors(self, slots: Ints, day: int) -> Floats:
        edition, found = EDITIONS.number(day, self.chosen), np.empty(len(slots))
        self.season.run(sections.floors, slots, edition, self.held, self.terms, self.career, found)(0, len(slots))
        return found

    def rate(self, first: int, stop: int) -> None:
        self._rate(first, stop)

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
            self.career.floor_peak[slot] = 0  # so that an earned floor can be lowered
        elif kind not in ("title", "prize"):
            held.floor[slot] = self._floors(np.array([slot]), adjustment.day)[0]
        if kind == "delta" and self.private_ratings[slot]:
            self.starts.rating[slot] += adjustment.value  # the rating stays private while it is near this
        return super().adjust(adjustment)

    def finish(self) -> None:
        del self.eligibility  # it points back here, and the cycle would keep the whole record in memory
        self.prizes.finish()
        season, terms, games = self.season, self.terms, self.season.games
        firsts = run_starts(games.event)
        event, sizes = games.event[firsts], np.diff(firsts, append=len(games.event))
        if self.chosen is None:
            self.refuse_events(
                firsts[terms.end[event] < EDITIONS.first_day],
                "it ended before 2001, when these rules began",
                Choice("Rate by the rules of the 1990s", {"rules": "uscf-classic"}),
                LATER_EDITION,
                code="before-first-edition",
            )
        long = terms.is_match[event] & (sizes > LONGEST_MATCH)
        for first, stop in zip(firsts[long], (firsts + sizes)[long], strict=True):
            sides = np.r_[games.white[first:stop], games.black[first:stop]]
            if np.unique(sides, return_counts=True)[1].max() > LONGEST_MATCH:
                self.refuse_events(
                    [first], f"a match has at most {LONGEST_MATCH} games; enter it as two", code="long-match"
                )
        for name in self.record.players["name"].filter(self.about.cfc_wanted):
            season.findings.problem(
                f"{quoted(name)} would start from a CFC rating under 2000, for which the conversion used since 2025 "
                "is not known here; enter its US Chess equivalent in the roster's cfc_converted column"
            )
        if ignored := int((self.record.events["half_k"].to_numpy() & ~terms.half_k)[event].sum()):
            season.findings.notes.append(f"{count(ignored, 'half-K event')} rated at full K, as half-K ended in 2006.")
        self._note_two_player_sections(firsts, sizes)

    def _note_two_player_sections(self, firsts: Ints, sizes: Ints) -> None:
        games = self.season.games
        long = (sizes > 1) & ~self.terms.is_match[games.event[firsts]]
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
        held, career = self.held, self.career
        established = 2 * held.games[slots] + career.half_game[slots] > 2 * ESTABLISHED_ABOVE
        earned = norms.title_columns(self.norms, slots % self.players, established, held.peak[slots])
        honour = np.where(career.master_games[slots] >= LIFE_MASTER_GAMES, 2, held.peak[slots] + 0.5 >= MASTER)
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
        lifts, bonuses = (notes[notes[:, CODE] == code] for code in (state.FLOOR, state.BONUS))
        return float((lifts[:, B] - lifts[:, A]).sum()), float(bonuses[:, D].sum())

    def describe(self, notes: Sequence[Note]) -> Working:
        from ratingbook.rulebooks.uschess.wording import describe

        return describe(self, self.prizes, notes)


def _prize_floor(edition_by_event: Ints, prize: Adjustment) -> int | str:
    floor, least = formulas.prize_floor(prize.value or 0), EDITIONS.all[edition_by_event[prize.event or 0]].least_prize
    if floor is None:
        return "as only prizes for Under-2000 and below set one"
    return floor if prize.amount >= least else f"which would need ${least:,}"

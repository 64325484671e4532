"""The Correspondence Chess League of America's look-up chart. docs/rulebooks/ccla.md states the rules as applied."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import NO_DAY, years_later
from ratingbook.model.problems import MOST_LISTED, Doubt
from ratingbook.model.record import Adjustment, Record
from ratingbook.model.wording import OUTCOMES, count, number, quoted, signed, some
from ratingbook.rulebooks.declarations import GIVE_ROSTER, GIVE_START, RuleTable
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.kernel import FIRST_CODE, STEP, Column, Games, Held, Note, Trace, note, rule
from ratingbook.rulebooks.pool import Pool, Season, Working
from ratingbook.rulebooks.rulebook import Order, Rulebook, game_by_game

ROW_WIDTH, LAST_ROW, EVEN_WIN = 20, 14, 16
TITLES = (("S", "Senior Master", 2350), ("M", "Master", 2275), ("E", "Expert", 2100))
ICCF_TITLES = {"G": "G", "GM": "G", "I": "I", "IM": "I"}
TITLE_YEARS = 5
HONOURS = (("**", 50), ("*", 25), ("#", 10))
GAME = FIRST_CODE


@rule
def chart_row(difference: int) -> int:
    return min(abs(difference) // ROW_WIDTH, LAST_ROW)


@rule
def points_won(difference: int, half_points: int) -> int:
    """The change for a player who is `difference` above the opponent."""
    row = chart_row(difference)
    return EVEN_WIN * (half_points - 1) - (row if difference > 0 else -row)


@rule
def rate_games(
    first: int,
    stop: int,
    games: Games,
    held: Held,
    start: float,
    eligible: Column,
    best: Column,
    skipped: Column,
    trace: Trace,
) -> None:
    """Rate each game in turn. `best` keeps each member's highest rating from the day they are `eligible` for titles."""
    for game in range(first, stop):
        white, black, day = games.white[game], games.black[game], games.day[game]
        ours = start if math.isnan(held.rating[white]) else held.rating[white]
        theirs = start if math.isnan(held.rating[black]) else held.rating[black]
        if math.isnan(ours + theirs):
            skipped[game] = int(math.isnan(ours)) + 2 * int(math.isnan(theirs))  # who lacks a first rating
            continue
        change = points_won(int(ours - theirs), games.score[game])
        for player, before, opponent, gain in ((white, ours, theirs, change), (black, theirs, ours, -change)):
            after = before
            if day > held.frozen[player]:
                after = held.rating[player] = before + gain
                held.games[player] += 1
                held.peak[player] = max(held.peak[player], after)
                if len(eligible) and day >= eligible[player]:
                    best[player] = max(best[player], before, after)
                if trace.on:
                    note(trace, GAME, player, game, opponent)
            if trace.on:
                note(trace, STEP, player, game, before, after, held.games[player])


def row_label(row: int) -> str:
    low = row * ROW_WIDTH
    return f"{low} and up" if row == LAST_ROW else f"{low}–{low + ROW_WIDTH - 1}"


class Ccla(Rulebook):
    name = "ccla"
    title = "CCLA correspondence chart"
    summary = "Game by game, from the ratings held when each game ends. Everyone needs a first rating."
    whole_numbers = True
    needs_end_dates = True
    slow_games = True
    compile_from = 300_000
    classes = (("Master", 2200), ("Expert", 2000), ("A", 1800), ("B", 1600), ("C", 1400), ("D", 1200), ("E", 0))

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        return game_by_game(games)

    def pool(self, season: Season) -> Pool:
        return CclaPool(self, season)

    def tables(self) -> list[RuleTable]:
        gaps = [row * ROW_WIDTH for row in range(LAST_ROW + 1)]
        chart = [
            (row_label(chart_row(gap)), *(str(points_won(*game)) for game in ((gap, 2), (-gap, 2), (-gap, 1))))
            for gap in gaps
        ]
        titles = [(code, name, f"{low} and up, after {TITLE_YEARS} years of membership") for code, name, low in TITLES]
        iccf = [("G", "Grandmaster", "conferred by ICCF"), ("I", "International Master", "conferred by ICCF")]
        return [
            RuleTable("The chart", ("Difference", "Higher-rated wins", "Lower-rated wins", "Draw"), chart),
            *super().tables(),
            RuleTable("Titles", ("Code", "Title", "Condition"), iccf + titles),
            RuleTable("Honours", ("Mark", "Membership"), [(mark, f"{years} years") for mark, years in HONOURS[::-1]]),
        ]


class CclaPool(Pool):
    def __init__(self, rulebook: Rulebook, season: Season) -> None:
        super().__init__(rulebook, season)
        self.eligible = self._anniversaries(TITLE_YEARS)
        self.best = np.zeros(self.players)
        eligible = self.eligible if (self.eligible < NO_DAY).any() else self.eligible[:0]
        self._rate = season.run(
            rate_games, season.games, self.held, self.newcomer, eligible, self.best, self.skipped, season.trace
        )

    def _anniversaries(self, years: int) -> Ints:
        joined = self.record.players["joined"]
        days = joined.drop_nulls().unique().to_list()
        return joined.replace_strict(
            days, [years_later(day, years) for day in days], default=NO_DAY, return_dtype=pl.Int32
        ).to_numpy(writable=True)

    def rate(self, first: int, stop: int) -> None:
        self._rate(first, stop)

    def adjust(self, adjustment: Adjustment) -> Text:
        player, held = adjustment.player, self.held
        before, words = held.rating[player], super().adjust(adjustment)
        held.peak[player] = np.fmax(held.peak[player], held.rating[player])
        if adjustment.day >= self.eligible[player]:
            self.best[player] = np.nanmax([self.best[player], before, held.rating[player]])
        return words

    def finish(self) -> None:
        season, games = self.season, self.season.games
        refused = np.flatnonzero(self.skipped)
        sides = np.c_[games.white[refused], games.black[refused]].ravel()
        lacking = np.flatnonzero(self.skipped[refused, None] & np.array([1, 2]))
        firsts = np.sort(lacking[np.unique(sides[lacking], return_index=True)[1]])
        problems, known = season.findings.problems, len(season.findings.problems)
        season.findings.at_rows(
            firsts,
            lambda seats: season.locate([refused[seat // 2] for seat in seats]),
            lambda seat: f"{quoted(self.record.name(sides[seat]))} has no first rating",
            GIVE_ROSTER,
            GIVE_START,
            code="no-start",
        )
        # Each problem says whom it is about, so that the desk can ask for that player's rating.
        for at, player in enumerate(sides[firsts[:MOST_LISTED]], known):
            problems[at] = problems[at]._replace(doubt=Doubt(self.record.name(player), ()))
        if below := self.record.players["name"].filter(self.held.rating[: self.players] < 0).to_list():
            season.findings.notes.append(
                f"{count(len(below), 'rating')} below zero, as the chart has no floor: {some(below)}."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        as_of = self.season.as_of
        best = np.fmax(self.best[slots], np.where(self.eligible[slots] <= as_of, self.held.rating[slots], 0))
        given = self.titles(slots)
        code = given.str.to_uppercase()
        title = pl.coalesce(
            code.replace_strict(ICCF_TITLES, default=None, return_dtype=pl.String),
            *(
                pl.when(pl.Series(best >= low) | code.is_in([letter, name.upper()])).then(pl.lit(letter))
                for letter, name, low in TITLES
            ),
            given,
        )
        honours = pl.coalesce(
            pl.when(pl.Series(self._anniversaries(years)[slots] <= as_of)).then(pl.lit(mark)) for mark, years in HONOURS
        )
        return pl.select(title=title, honours=honours).to_dict()

    def describe(self, notes: Sequence[Note]) -> Working:
        step = notes[-1]
        if len(notes) == 1:
            return Working([self.already_counted(step)])
        score, difference = self.season.half_points(step.game, step.slot), int(step.a - notes[0].a)
        if chart_row(difference) == 0:
            column = "a draw moves nothing" if score == 1 else f"the winner takes {EVEN_WIN} from the loser"
        elif score == 1:
            column = f"in a draw the higher-rated player gives {abs(step.b - step.a):.0f} to the lower"
        else:
            column = (
                f"the {'higher' if (difference > 0) == (score == 2) else 'lower'}-rated "
                f"player won, and takes {abs(step.b - step.a):.0f} from the loser"
            )
        return Working(
            [
                (
                    f"{OUTCOMES[score].capitalize()} {self.season.opponent(step.game, step.slot)} "
                    f"({number(notes[0].a)}), a difference of {abs(difference)}."
                ),
                f"Chart row {row_label(chart_row(difference))}: {column}. Change {signed(step.b - step.a)}.",
            ]
        )

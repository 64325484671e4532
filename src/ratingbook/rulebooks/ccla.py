"""The Correspondence Chess League of America's look-up chart. docs/rulebooks/ccla.md states the rules as applied."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.dates import years_later
from ratingbook.rulebooks.interface import (
    NO_DAY,
    OUTCOMES,
    Adjustment,
    ByGame,
    Game,
    Games,
    Ints,
    Order,
    Player,
    Pool,
    RatingStep,
    Record,
    Rulebook,
    RuleTable,
    Season,
    Text,
    Trace,
    Working,
    count,
    game_by_game,
    note,
    noted,
    number,
    rule,
    signed,
    some,
    state,
)

ROW_WIDTH, LAST_ROW, EVEN_WIN = 20, 14, 16
TITLES = (("S", "Senior Master", 2350), ("M", "Master", 2275), ("E", "Expert", 2100))
ICCF_TITLES = {"G": "G", "GM": "G", "I": "I", "IM": "I"}
TITLE_YEARS = 5
HONOURS = (("**", 50), ("*", 25), ("#", 10))


@state
class Member(Player):
    eligible_from: int = NO_DAY  # the day from which a rating can earn a title
    best: float = 0.0  # the highest rating since then


@noted
class Opponent(NamedTuple):
    rating: float


@rule
def chart_row(difference: int) -> int:
    row = abs(difference) // ROW_WIDTH
    return row if row < LAST_ROW else LAST_ROW


@rule
def points_won(difference: int, half_points: int) -> int:
    """The change for a player who is `difference` above the opponent."""
    row = chart_row(difference)
    return EVEN_WIN * (half_points - 1) - (row if difference > 0 else -row)


@rule
def new_rating(member: Member, opponent: Member, game: Game, terms: tuple[()], trace: Trace) -> float:
    rating = member.rating + points_won(int(member.rating - opponent.rating), game.half_points)
    if game.day >= member.eligible_from:
        member.best = max(member.best, member.rating, rating)
    if game.watched:
        note(trace, game, Opponent(opponent.rating))
    return rating


def row_label(row: int) -> str:
    low = row * ROW_WIDTH
    return f"{low} and up" if row == LAST_ROW else f"{low}–{low + ROW_WIDTH - 1}"


class Ccla(Rulebook):
    name = "ccla"
    title = "CCLA correspondence chart"
    summary = "Game by game, from the ratings held when each game ends. Everyone needs a first rating."
    steps = ByGame(new_rating, player=Member)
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
        self.held.eligible_from[:] = self._anniversaries(TITLE_YEARS)

    def _anniversaries(self, years: int) -> Ints:
        joined = self.record.players["joined"]
        days = joined.drop_nulls().unique().to_list()
        return joined.replace_strict(
            days, [years_later(day, years) for day in days], default=NO_DAY, return_dtype=pl.Int32
        ).to_numpy()

    def adjust(self, adjustment: Adjustment) -> Text:
        player, held = adjustment.player, self.held
        before, words = held.rating[player], super().adjust(adjustment)
        if adjustment.day >= held.eligible_from[player]:
            held.best[player] = np.nanmax([held.best[player], before, held.rating[player]])
        return words

    def finish(self) -> None:
        if below := self.record.players["name"].filter(self.held.rating < 0).to_list():
            self.season.findings.notes.append(
                f"{count(len(below), 'rating')} below zero, as the chart has no floor: {some(below)}."
            )

    def columns(self, slots: Ints) -> Mapping[str, pl.Series]:
        as_of, held = self.season.as_of, self.held
        best = np.fmax(held.best[slots], np.where(held.eligible_from[slots] <= as_of, held.rating[slots], 0))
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

    def describe(self, step: RatingStep) -> Working:
        opponent, change = step.one(Opponent), step.after - step.before
        score, difference = self.season.half_points(step.game_number, step.slot), int(step.before - opponent.rating)
        if chart_row(difference) == 0:
            column = "a draw moves nothing" if score == 1 else f"the winner takes {EVEN_WIN} from the loser"
        elif score == 1:
            column = f"in a draw the higher-rated player gives {abs(change):.0f} to the lower"
        else:
            column = (
                f"the {'higher' if (difference > 0) == (score == 2) else 'lower'}-rated "
                f"player won, and takes {abs(change):.0f} from the loser"
            )
        return Working(
            [
                (
                    f"{OUTCOMES[score].capitalize()} {self.season.opponent(step.game_number, step.slot)} "
                    f"({number(opponent.rating)}), a difference of {abs(difference)}."
                ),
                f"Chart row {row_label(chart_row(difference))}: {column}. Change {signed(change)}.",
            ]
        )

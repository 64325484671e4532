"""Which fixture each card is, and so which known games stand on its boards. docs/team-league.md states the rules."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import polars as pl

from ratingbook.intake.cards import NO_GAME, CardRow
from ratingbook.intake.duplicates import FEW_DAYS
from ratingbook.intake.known_games import PERIODS
from ratingbook.intake.league_seasons import Meeting, next_seasons
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.team_names import settle_names
from ratingbook.model.dates import NO_DAY
from ratingbook.model.leagues import board_games, placed_fixtures, season_starts, starts_season, unnamed_boards
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.state import State
from ratingbook.model.titles import other_titles


@dataclass(eq=False)
class Fixture:
    home: str
    away: str
    round: int
    id: int = 0  # 0 until it is stored
    days: set[int] = field(default_factory=set)
    games: defaultdict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """By board: its games, each with its day. A row of this import is numbered as KnownGame says."""
    finished: set[int] = field(default_factory=set)  # the boards that have a result
    waits: bool = False  # a stored board has no result yet
    report: int | None = None  # the last of this import to give it


@dataclass
class Card:
    """What one report says of one fixture on one day."""

    rows: list[CardRow]
    fixture: Fixture
    spellings: dict[str, str]
    """The officer's new answers about the teams of its league, which are kept with the league's first card."""
    starts_season: bool = False  # the officer has just said so


def league_events(state: State, title: str) -> pl.DataFrame:
    """Return the events that have this title, or had it."""
    events = state["events"]
    renamed = events.drop_nulls("other_titles").select("id", "other_titles").rows()
    return events.filter(
        (pl.col("title") == title) | pl.col("id").is_in([each for each, had in renamed if title in other_titles(had)])
    )


def find_fixtures(proposal: Proposal, rows: Sequence[CardRow]) -> tuple[list[Card], dict[int, dict[int, int]]]:
    """Return the cards and, by row, the games that were on its board before its report, each with its day."""
    state, by_title = proposal.draft.state, defaultdict[str, list[CardRow]](list)
    for row in rows:
        by_title[row.title].append(row)
    boards = board_games(state)
    stored, cards, on_board = placed_fixtures(state, boards), list[Card](), dict[int, dict[int, int]]()
    for title, own in by_title.items():
        events = league_events(state, title)
        fixtures = stored.filter(pl.col("event").is_in(events["id"].implode()))
        spellings: dict[str, str] = {}
        for options in fixtures["options"].drop_nulls():
            spellings |= json.loads(options).get("spellings", {})
        answered = settle_names(proposal, own, [*fixtures["home"], *fixtures["away"]], spellings)
        known, starts = _known(fixtures, boards), _season_starts(events, fixtures)
        reports = [_by_card(list(of_report)) for _, of_report in groupby(own, lambda row: row.report)]
        new_starts: set[int] = set()
        if title and not proposal.rulebook.slow_games:
            meetings = (
                Meeting(day, each.home, each.away, each.round, each.waits) for each in known for day in each.days
            )
            new_starts = next_seasons(proposal, meetings, starts, [card for each in reports for card in each])
        league = _League(known, own, starts | new_starts, len(state["games"]))
        for of_report in reports:
            for card in league.take(of_report, on_board):
                cards.append(card)
                card.spellings, answered = answered, {}
                card.starts_season = card.rows[0].day in new_starts
    return cards, on_board


def _season_starts(events: pl.DataFrame, fixtures: pl.DataFrame) -> set[int]:
    """Return the first day of each event that is a whole season, or the first period of one."""
    firsts = events.filter(~pl.col("rule").is_in(PERIODS).fill_null(False) | starts_season(events))["id"]
    own = fixtures.filter(~pl.col("void"), pl.col("event").is_in(firsts.implode()))
    return set(own.group_by("event").agg(pl.min("day"))["day"])


def _known(fixtures: pl.DataFrame, boards: pl.DataFrame) -> list[Fixture]:
    found = {
        row["id"]: Fixture(
            row["home"], row["away"], row["round"] // PARTS, row["id"], {row["day"]},
            finished=set(unnamed_boards(row["options"])),
        )
        for row in fixtures.filter(~pl.col("void")).iter_rows(named=True)
    }  # fmt: skip
    standing = boards.filter(~pl.col("void"), pl.col("fixture").is_in(list(found)))
    for fixture, board, game, day, result in standing.select("fixture", "board", "game", "day", "result").iter_rows():
        _seat(found[fixture], board, game, day, result)
        found[fixture].waits |= result == Result.PENDING
    return list(found.values())


def _seat(fixture: Fixture, board: int, game: int | None, day: int, result: int) -> None:
    fixture.days.add(day)
    if game:
        fixture.games[board][game] = day
    if result != Result.PENDING:
        fixture.finished.add(board)


def _by_card(rows: list[CardRow]) -> list[list[CardRow]]:
    """Gather one report's rows by their teams, round and day, and number any boards that have no number."""
    cards = defaultdict[tuple[object, ...], list[CardRow]](list)
    for row in rows:
        # With no date, only the home team tells a fixture from the return fixture.
        teams = (row.home, row.away) if row.has_home and not row.is_dated else frozenset((row.home, row.away))
        card = cards[teams, row.round, row.day]
        row.board = row.board or (card[-1].board + 1 if card else 1)
        card.append(row)
    return sorted(cards.values(), key=lambda card: card[0].day)


class _League:
    """The fixtures of one title, to which each report's are added in turn."""

    def __init__(self, known: list[Fixture], rows: Sequence[CardRow], starts: set[int], stored_games: int) -> None:
        self._by_teams = defaultdict[frozenset[str], list[Fixture]](list)
        for fixture in known:
            self._by_teams[frozenset((fixture.home, fixture.away))].append(fixture)
        days = [*(day for each in known for day in each.days), *(row.day for row in rows)]
        self._seasons = season_starts(days, starts)
        self._stored_games = stored_games

    def take(self, of_report: list[list[CardRow]], on_board: dict[int, dict[int, int]]) -> list[Card]:
        cards, first_game = [], self._stored_games + 1
        own = {first_game + row.row for rows in of_report for row in rows if row.row != NO_GAME}
        for rows in of_report:
            top = rows[0]
            meetings = self._by_teams[frozenset((top.home, top.away))]
            fitting = (each for each in reversed(meetings) if self._fits(each, rows))
            fixture = min(fitting, key=lambda each: _days_apart(each, top.day), default=None)
            if fixture is None:
                meetings.append(fixture := Fixture(top.home, top.away, top.round))
            for row in rows:
                game = None if row.row == NO_GAME else first_game + row.row
                earlier = {each: day for each, day in fixture.games[row.board].items() if each not in own}
                if game and earlier and not row.in_crosstable:  # a crosstable may be another event of that name
                    on_board[row.row] = earlier
                _seat(fixture, row.board, game, row.day, row.result)
            fixture.report = top.report
            cards.append(Card(rows, fixture, {}))
        return cards

    def _fits(self, fixture: Fixture, rows: list[CardRow]) -> bool:
        top, apart = rows[0], _days_apart(fixture, rows[0].day)
        if top.round and fixture.round and top.round != fixture.round:
            return False
        if top.is_dated and not apart:
            return True  # each captain may have put their own team first
        if (top.has_home and top.home != fixture.home) or self._season(top.day) != self._season(min(fixture.days)):
            return False
        if all(row.board not in fixture.finished for row in rows):
            return bool(top.title)  # these boards were put off, or only arranged
        is_near = apart <= FEW_DAYS or not top.is_dated or bool(top.round and fixture.round)
        return is_near and fixture.report != top.report

    def _season(self, day: int) -> int:
        return bisect_right(self._seasons, day)


def _days_apart(fixture: Fixture, day: int) -> int:
    return min(abs(day - each) if NO_DAY not in (day, each) else NO_DAY for each in fixture.days)

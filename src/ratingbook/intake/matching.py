"""Takes the reports in turn, and finds for each row whether it is a new game or which known game it is."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake.details import contradicted, supplied
from ratingbook.intake.duplicates import Comparison, Finding, Match
from ratingbook.intake.known_games import Candidates, GameRow, KnownGame, KnownGames
from ratingbook.intake.pairings import Pairings
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.rows import Rows
from ratingbook.intake.updates import Updates
from ratingbook.intake.versions import BY_HAND, Sources, edited_rows
from ratingbook.model.arrays import Flags, Ints, distinct
from ratingbook.model.dates import Precision
from ratingbook.model.record import IS_PLAYED


class _Identical(NamedTuple):
    """Columns of what `identical_rows` gives, as arrays, which are quick to cut into each report's part."""

    row: Ints
    game: Ints
    source: Ints
    repeat: Ints
    heading: Ints
    unchanged: Flags

    def at(self, rows: slice | Flags) -> "_Identical":
        return _Identical(*(column[rows] for column in self))  # type: ignore[arg-type]


class Matcher:
    def __init__(self, proposal: Proposal, rows: Rows, sources: Sources, by_hand: bool, left_out: set[int]) -> None:
        """`rows` have ids for their aliases and headings. The games that are `left_out` match nothing."""
        self._proposal, self._rows, self._games, self._sources = proposal, rows, rows.games, sources
        self._by_hand, self._left_out = by_hand, left_out
        self.known = KnownGames(proposal, rows.games)
        self.updates = Updates(proposal, self.known, rows.locate)
        self._pairings = Pairings(proposal, self.known, rows.locate)
        self.source_of_report = np.zeros(len(rows.ends), dtype=np.int32)
        self.game_of_row: dict[int, int] = {}
        """For the rows that were compared one by one and are known games."""
        self.repeat_of_row: dict[int, int] = {}
        self.on_board: dict[int, dict[int, int]] = {}
        """By row of a match card: the games that earlier reports put on its board."""
        self._heading_sizes: dict[int, int] = {}

    def match(
        self, names: list[str], identical: pl.DataFrame, compared: Ints, stored: Ints, twice: pl.DataFrame
    ) -> None:
        """`names` are the reports' names as sources, and `identical` is what `identical_rows` gave.

        The `compared` rows are compared with each other and with the `stored` games. `twice` is from `repeated_within`.
        """
        settled = identical.filter("unchanged")["row"].implode()
        twice = twice.filter(~pl.col("row").is_in(settled))
        changed = identical.filter(~pl.col("row").is_in(settled))
        self.known.load(
            {
                *stored.tolist(),
                *changed["game"],
                *identical.filter(pl.col("row").is_in(twice["first"].implode()))["game"],
            }
        )
        at = distinct(
            np.concatenate(
                [compared, changed["row"], twice["row"], twice.filter(~pl.col("first").is_in(settled))["first"]]
            ).astype(np.int64)
        )
        rows = self.known.game_rows(at) if len(at) else []
        first_of = dict(twice.iter_rows())
        self._sources.load(identical["source"].unique())
        columns = _Identical(*(identical[name].to_numpy() for name in _Identical._fields))
        edges, identical_edges = ([0, *np.searchsorted(each, self._rows.ends).tolist()] for each in (at, columns.row))
        for report, name in enumerate(names):
            own = rows[edges[report] : edges[report + 1]]
            start, stop = identical_edges[report : report + 2]
            self.updates.revised.append({})
            if self._rows.span(report):
                self._take(report, name, own, columns.at(slice(start, stop)) if stop > start else None, first_of)
        self._pairings.ask()

    def _take(
        self, report: int, name: str, rows: list[GameRow], identical: _Identical | None, first_of: dict[int, int]
    ) -> None:
        by_row = {row.row: row for row in rows}
        found = _Found(identical, self._rows.span(report), self.known.stored)
        own = [row for row in rows if row.row not in first_of]
        taken = self._left_out | found.games_among(self.known.by_id) if rows else set()
        candidates = Candidates(self.known, own, taken)
        comparison = Comparison(own, candidates, self._by_hand, self._proposal.rulebook.slow_games)
        if rows:
            self._compare_surely(comparison, identical)
            self._pairings.find_results(
                comparison,
                candidates,
                lambda row: self.updates.overlap(row) == "different",
                partial(self._played_rows, report),
                np.zeros(0, np.int32) if identical is None else identical.row,
            )
            if not self._by_hand:
                self._pairings.find_pairings(comparison, candidates)
        version = (
            None if self._by_hand else self._sources.continued_by(name, *self._shares(comparison, by_row, identical))
        )
        comparison.find_other_results(version)
        source = self.source_of_report[report] = BY_HAND if self._by_hand else version or self._sources.add()
        if version:
            by_row |= {row.row: row for row in self._find_edited(report, comparison, found, version, first_of)}
        if comparison.unmatched:
            self._find_on_boards(comparison, taken)
            comparison.find_second_results()
            comparison.find_like_recent_games()
            self._pairings.find_second_results(comparison, candidates)
            comparison.find_under_other_dates(
                cache(partial(self._played, report)),
                lambda each: len(self._sources.games(each)),
                self._sources.called(name),
            )
            comparison.find_postponed_games(partial(self.known.round_sizes, until=self._rows.span(report).stop))
        said_before = {game: dict(game.said) for game, _ in comparison.matches.values()}
        news_before = self.updates.news
        for at, row in sorted(by_row.items()):
            if at in first_of:
                match: Match | None = Match(self.known.by_id[found.game(first_of[at])], Finding.TWICE_IN_REPORT)
            else:
                match = comparison.matches.get(at)
            if match and self.updates.settle(row, match, source, comparison.same_headings):
                self.game_of_row[at] = found.compared[at] = match.game.id
                if at in first_of:
                    found.repeats[match.game.id] += 1
                    self.repeat_of_row[at] = found.repeats[match.game.id]
            else:
                self.known.add(row, source)
        still_missing = (
            self.updates.remove(self._missing(version, found.games()), source) if version and not self._left_out else []
        )
        is_last = report == len(self._rows.ends) - 1
        if not is_last and self.updates.news == news_before and found.are_all_known():
            # A book stores nothing of a report that brings nothing new, so later reports must not meet it here either.
            for game, said in said_before.items():
                game.said = said
        elif not self._by_hand:
            self._sources.record_version(
                source, name, cache(lambda: distinct(np.r_[found.games(), still_missing]).astype(np.int32))
            )

    @cached_property
    def _void(self) -> Flags:
        return self.known.state["games"]["void"].to_numpy()

    def _compare_surely(self, comparison: Comparison, identical: _Identical | None) -> None:
        """Apply the rows of the table that raise no doubt about which game a row is."""
        answer = self.updates.overlap
        if identical is not None:
            own = self._games["heading"].gather(identical.row).to_numpy()
            crosstable, differs = self.known.state["headings"]["crosstable"], own != identical.heading
            headings = set(zip(own[differs].tolist(), identical.heading[differs].tolist(), strict=True))
            comparison.same_headings |= {(ours, theirs) for ours, theirs in headings if crosstable[ours - 1]}
            wanted = identical.at(np.isin(identical.row, list(comparison.unmatched)))
            for at, game in zip(wanted.row.tolist(), wanted.game.tolist(), strict=True):
                if at in comparison.unmatched:
                    comparison.take(comparison.unmatched[at], Match(self.known.by_id[game], Finding.KNOWN))
        comparison.find_same_headings(self._size_of_heading, lambda row: answer(row) == "same")
        # Only the officer can know that a game which is typed in twice was played twice.
        if not (self._by_hand and self._proposal.reading.overlap == "different"):
            comparison.find_known()
        comparison.find_results_of_pairings(lambda row: answer(row) == "different")

    def _find_on_boards(self, comparison: Comparison, taken: set[int]) -> None:
        """A board of a fixture is one game, whichever players a card puts on it."""
        taken = taken | {match.game.id for match in comparison.matches.values()}
        for at in sorted(comparison.unmatched.keys() & self.on_board.keys()):
            ids = (self.game_of_row.get(each - self.known.stored - 1, each) for each in self.on_board[at])
            games = (self.known.by_id.get(each) for each in ids if each not in taken)
            if game := next((each for each in games if each and not each.void), None):
                comparison.take(comparison.unmatched[at], Match(game, Finding.KNOWN))
                taken.add(game.id)

    def _shares(
        self, comparison: Comparison, rows: dict[int, GameRow], identical: _Identical | None
    ) -> tuple[Counter[int], Counter[int]]:
        """Count, by source, the games that stand and that the report has too, and those that it gives unchanged."""
        shared, held = Counter[int](), Counter[int]()
        if identical is not None:
            unchanged = identical.at(identical.unchanged & (identical.repeat == 0))
            held.update(_tally(unchanged.source))
            void = self._void[unchanged.game - 1]
            shared.update(_tally(unchanged.source[~void | void.all()]))
        for at, (game, finding) in comparison.matches.items():
            for source, last in game.said.items():
                if finding in (Finding.KNOWN, Finding.RESULT_OF_PAIRING) or last.is_pending:
                    shared[source] += 1
                    differences = contradicted(rows[at], last) | supplied(rows[at], last) | supplied(last, rows[at])
                    is_redated = differences == {"date"} and min(rows[at].precision, last.precision) >= Precision.EVENT
                    held[source] += (
                        finding == Finding.KNOWN
                        and (not differences or is_redated)
                        and rows[at].about.title == last.about.title
                    )
        return shared, held

    def _find_edited(
        self, report: int, comparison: Comparison, found: "_Found", source: int, first_of: dict[int, int]
    ) -> Iterator[GameRow]:
        """Match and yield the rows that are games of the source's last version with a change."""
        span = self._rows.span(report)
        games = found.games({at: match.game.id for at, match in comparison.matches.items()})
        missing = self._missing(source, games)
        if not missing:
            return
        is_kept = np.isin(games, self._sources.games(source))
        unknown = span.start + np.flatnonzero(games == found.own_ids())
        extra = self.known.game_rows(
            np.array(
                [at for at in unknown.tolist() if at not in comparison.unmatched and at not in first_of], dtype=np.int64
            )
        )
        rows = sorted([*comparison.unmatched.values(), *extra], key=lambda row: row.row)
        for row, game in edited_rows(rows, missing, source, span.start + np.flatnonzero(is_kept), games[is_kept]):
            comparison.unmatched[row.row] = row
            comparison.take(row, Match(game, Finding.EDITED))
            yield row

    def _missing(self, source: int, games: Ints) -> list[KnownGame]:
        """Return the games of the source's last version that are not among these."""
        last = self._sources.games(source)
        ids = [each for each in last[~np.isin(last, games)].tolist() if each not in self._left_out]
        self.known.load(ids)
        unread = (
            np.array([each for each in ids if each not in self.known.by_id], dtype=np.int64) - self.known.stored - 1
        )
        for row in self.known.game_rows(unread) if len(unread) else ():
            self.known.add(row, source)
        return [self.known.by_id[each] for each in ids if source in self.known.by_id[each].said]

    def _played(self, report: int) -> Counter[Hashable]:
        span = self._rows.span(report)
        sizes = Counter[Hashable]()
        for heading, day, size in (
            self._games.slice(span.start, len(span)).filter(IS_PLAYED).group_by("heading", "day").len().iter_rows()
        ):
            sizes.update({heading: size, (heading, day): size})
        return sizes

    def _played_rows(self, report: int, heading: int, day: int | None) -> set[int]:
        span = self._rows.span(report)
        wanted = IS_PLAYED & (pl.col("heading") == heading) & (day is None or pl.col("day") == day)
        rows = self._games.slice(span.start, len(span)).select(wanted.arg_true())
        return set(rows.to_series() + span.start)

    def _size_of_heading(self, row: GameRow) -> int:
        """Return how many played games the row's own report, or the record, has under its heading."""
        if row.row >= 0:
            return self._played(int(self._rows.report_of(np.array(row.row))))[row.heading]
        if row.heading not in self._heading_sizes:
            self._heading_sizes |= self.known.sizes("heading", [row.heading])
        return self._heading_sizes.get(row.heading, 1)


def _tally(sources: Ints) -> dict[int, int]:
    found, sizes = np.unique(sources, return_counts=True)
    return dict(zip(found.tolist(), sizes.tolist(), strict=True))


class _Found:
    """The game that each row of one report is, so far. A row that is no known game is its own."""

    def __init__(self, identical: _Identical | None, span: range, stored: int) -> None:
        self._span, self._stored = span, stored
        self._rows = self._games = np.zeros(0, np.int32)
        self.compared: dict[int, int] = {}
        self.repeats = Counter[int]()
        if identical is not None:
            unchanged = identical.at(identical.unchanged)
            self._rows, self._games = unchanged.row, unchanged.game
            repeated = unchanged.at(unchanged.repeat > 0)
            self.repeats.update(dict(zip(repeated.row.tolist(), repeated.game.tolist(), strict=True)).values())

    def own_ids(self) -> Ints:
        return np.arange(self._span.start, self._span.stop, dtype=np.int32) + self._stored + 1

    def games(self, compared: dict[int, int] | None = None) -> Ints:
        compared, games = self.compared if compared is None else compared, self.own_ids()
        games[self._rows - self._span.start] = self._games
        games[np.array(list(compared), dtype=np.int64) - self._span.start] = list(compared.values())
        return games

    def are_all_known(self) -> bool:
        return len(self._rows) + len(self.compared) >= len(self._span) and bool((self.games() != self.own_ids()).all())

    def game(self, row: int) -> int:
        at = np.searchsorted(self._rows, row)
        is_identical = at < len(self._rows) and self._rows[at] == row
        return int(self._games[at]) if is_identical else self.compared.get(row, self._stored + 1 + row)

    def games_among(self, ids: dict[int, KnownGame]) -> set[int]:
        return set(filter(ids.__contains__, self._games.tolist()))

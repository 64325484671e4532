"""The same game twice: the table that says which known game, if any, an incoming row is.

docs/record.md has the table. Its first row that fits decides.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from enum import Enum
from typing import NamedTuple

from ratingbook.intake.known_games import Candidates, GameRow, KnownGame
from ratingbook.model.dates import NO_DAY, Precision, date_of
from ratingbook.model.rounds import PARTS
from ratingbook.model.titles import is_unnamed, may_be_one_title

FEW_DAYS = 6  # by which two reports of one game may differ; next week's meeting is never in doubt
PAUSE = 120  # days without a game, after which a name means another event
Test = Callable[[GameRow, KnownGame], bool]


class Finding(Enum):
    """What a row is to a known game. The value is the code of the question, where there is one."""

    KNOWN = "contradicting-detail"
    RESULT_OF_PAIRING = "result-of-pairing"
    OTHER_RESULT = "another-result"
    SECOND_RESULT = "second-result"
    LIKE_RECENT_GAME = "like-recent-game"
    UNDER_OTHER_DATE = "under-another-date"
    POSTPONED = "round-on-another-date"
    TWICE_IN_REPORT = "twice-in-report"
    EDITED = "edited-row"


class Match(NamedTuple):
    game: KnownGame
    finding: Finding


def rounds_fit(first: GameRow, second: GameRow) -> bool:
    """A blank round fits any other, and round 1 fits 1.2, but 1.1 does not."""
    low, high = sorted((first.round, second.round))
    return low in (0, high) or (low % PARTS == 0 and high - low < PARTS)


def same_round(first: GameRow, second: GameRow) -> bool:
    return bool(first.round and second.round) and rounds_fit(first, second)


def same_colours(first: GameRow, second: GameRow) -> bool:
    return first.white_player == second.white_player or not (first.coloured and second.coloured)


def same_result(first: GameRow, second: GameRow) -> bool:
    """Formats write byes and forfeits in different ways, and none of them is rated, so those all agree."""
    unplayed = not (first.is_played or first.is_pending or second.is_played or second.is_pending)
    return first.pair == second.pair and (unplayed or (first.score == second.score and same_colours(first, second)))


def days_apart(first: GameRow, second: GameRow) -> int:
    """Return the least number of days that can lie between the two. It is 0 if they may be of one day."""
    return max(first.earliest - second.day, second.earliest - first.day, 0)


def _differ(first: int, second: int) -> bool:
    return first > 0 and second > 0 and first != second


def told_apart(first: GameRow, second: GameRow) -> bool:
    """Whether the round, the time of day, a site's id or the moves show that these are two games."""
    if not rounds_fit(first, second) or _differ(first.site_id, second.site_id):
        return True
    have_results = not (first.is_pending or second.is_pending)  # a pairing's time is only a plan
    return have_results and (_differ(first.time, second.time) or _differ(first.moves, second.moves))


def _repeats(row: GameRow, other: GameRow) -> bool:
    """Whether a played row is like another in all but its event and date."""
    is_alike = row.is_played and same_result(row, other)
    return is_alike and not told_apart(row, other) and not _differ(row.control, other.control)


def _is_one_on_a_site(row: GameRow, other: GameRow) -> bool:
    """Lichess dates a correspondence game by its start in PGN, and by its end in NDJSON."""
    return row.site_id == other.site_id > 0 and min(row.time, other.time) > 0 and same_result(row, other)


def _is_turned(first: int, second: int) -> bool:
    """Whether two dates are one with its day and month read the other way round."""
    one, other = date_of(first), date_of(second)
    return (one.year, one.month, one.day) == (other.year, other.day, other.month)


def _within_stated_dates(row: GameRow, other: GameRow) -> bool:
    start, end = other.about.start, other.about.end
    return end is not None and (row.about.end == end or (other.day if start is None else start) <= row.day <= end)


class Comparison:
    """Compares the rows of one report with the known games."""

    def __init__(self, rows: list[GameRow], candidates: Candidates, by_hand: bool, slow_games: bool) -> None:
        self.unmatched = {row.row: row for row in rows}
        self.matches: dict[int, Match] = {}
        self.same_headings: set[tuple[int, int]] = set()
        """A heading of this report with a known one, where a crosstable's games show that they are one event."""
        self._candidates, self._by_hand, self._slow_games = candidates, by_hand, slow_games

    # The rows of the table, in order.

    def find_known(self) -> None:
        def is_known(row: GameRow, game: KnownGame, exactly: bool = False) -> bool:
            return any(
                same_result(row, other)
                and self._same_key(row, game, other)
                and (
                    not exactly
                    or (row.day, row.round, row.white_player) == (other.day, other.round, other.white_player)
                )
                for other in self._statements(game)
            )

        self._match(Finding.KNOWN, lambda row, game: is_known(row, game, exactly=True))
        self._match(Finding.KNOWN, is_known)
        self._match(Finding.KNOWN, lambda row, game: self._is_pairing_for(row, game) and same_colours(row, game.now))
        self._match(Finding.KNOWN, lambda row, game: self._is_pairing_for(row, game) and same_round(row, game.now))

    def find_results_of_pairings(self, is_different: Callable[[GameRow], bool]) -> None:
        def completes(row: GameRow, game: KnownGame) -> bool:
            pairing = game.now
            is_in_time = pairing.day == NO_DAY or pairing.day - row.day < PAUSE
            is_in_time &= not game.event.scheduled or game.begins <= row.day
            fits = game.is_open and not row.is_pending and is_in_time and self._fits_pairing(row, game)
            # Where two players have the same colours again, only a round tells that game from a second report.
            if fits and not (same_round(row, pairing) or is_different(row)):
                others = self._candidates.of(row)
                fits = not any(other.event == game.event and self.is_like_recent(row, other) for other in others)
            # A name and a round may come again, so a pairing for another day yields to a game of the row's own.
            return fits and (pairing.day in (NO_DAY, row.day) or is_different(row) or not is_of_finished_game(row))

        def is_of_finished_game(row: GameRow) -> bool:
            return any(
                not (game.void or game.now.is_pending)
                and row.day == game.now.day
                and same_round(row, game.now)
                and same_colours(row, game.now)
                and self._same_key(row, game, game.now)
                for game in self._candidates.of(row)
            )

        def passes_for_return_game(row: GameRow, game: KnownGame) -> bool:
            """Where two players meet twice, a second report of their first game also fits their open pairing."""
            if not self._is_second_result(row, game) or not same_colours(row, game.now) or is_different(row):
                return False
            return any(completes(row, other) and not same_round(row, other.now) for other in self._candidates.of(row))

        self._match(Finding.RESULT_OF_PAIRING, lambda row, game: completes(row, game) and same_colours(row, game.now))
        self._match(Finding.SECOND_RESULT, passes_for_return_game)
        self._match(Finding.RESULT_OF_PAIRING, completes)

    def find_other_results(self, source: int | None) -> None:
        """The games of the `source` that the report continues come first, as a changed row is one of those."""

        def conflicts(row: GameRow, game: KnownGame) -> bool:
            has_results = not (game.void or game.now.is_pending or row.is_pending)
            return has_results and any(
                self._same_key(row, game, each) for each in self._statements(game) if not each.is_pending
            )

        def is_own(row: GameRow, game: KnownGame) -> bool:
            return source in game.said and conflicts(row, game)

        if source:
            self._match(Finding.OTHER_RESULT, lambda row, game: is_own(row, game) and same_colours(row, game.now))
            self._match(Finding.OTHER_RESULT, is_own)
        self._match(Finding.OTHER_RESULT, lambda row, game: conflicts(row, game) and same_colours(row, game.now))
        self._match(Finding.OTHER_RESULT, conflicts)

    def find_second_results(self) -> None:
        self._match(
            Finding.SECOND_RESULT, lambda row, game: self._is_second_result(row, game) and same_colours(row, game.now)
        )
        self._match(Finding.SECOND_RESULT, self._is_second_result)

    def find_like_recent_games(self) -> None:
        self._match(Finding.LIKE_RECENT_GAME, self.is_like_recent)

    def find_under_other_dates(
        self, played: Callable[[], Counter[Hashable]], source_size: Callable[[int], int], same_name: Collection[int]
    ) -> None:
        """Match the rows that repeat known games in all but the date, where they are half or more of an event's.

        One like game is chance, so two must have moved together: by one number of days or, if they have no days
        of their own, from one source. One is enough if its day and month have changed places, or if it is all
        that a source of the `same_name` had. `played` counts the report's played rows by heading, and by day too.
        """
        groups: defaultdict[tuple[Hashable, int | None, int], dict[int, KnownGame]] = defaultdict(dict)
        enough: set[Hashable] = set()
        for row in self.unmatched.values():
            for game in self._candidates.of(row):
                for source, other in game.said.items() if not game.void and row.about.title in game.titles else ():
                    if not _repeats(row, other):
                        continue
                    is_dated = row.precision == other.precision == Precision.DAY
                    for rows in (row.heading, (row.heading, row.day)):
                        key = (rows, row.day - other.day, 0) if is_dated else (rows, None, source)
                        groups[key].setdefault(row.row, game)
                        if (
                            _is_turned(row.day, other.day)
                            if is_dated
                            else source in same_name and source_size(source) == 1
                        ):
                            enough.add(key)
        for group, games in groups.items():
            if group in enough or len(set(games.values())) >= 2:
                event, _, source = group
                if 2 * len(games) >= (min(played()[event], source_size(source)) if source else played()[event]):
                    self._match(Finding.UNDER_OTHER_DATE, lambda row, game, games=games: games[row.row] is game, games)  # type: ignore[misc]

    def find_postponed_games(self, round_sizes: Callable[[list[GameRow]], list[int]]) -> None:
        """Match a row that repeats one of a round's several games on another date, where it is all of that round.

        A new event of that name would bring a whole round again. `round_sizes` counts the games of each row's round
        that were reported under its heading and date.
        """
        alike = [
            (row, game, other)
            for row in self.unmatched.values()
            if row.round and not is_unnamed(row.about.title)
            for game in self._candidates.of(row)
            if not game.void and row.about.title in game.titles
            for other in game.said.values()
            if same_round(row, other) and _repeats(row, other) and days_apart(row, other) < PAUSE
        ]
        sizes = round_sizes([each for row, _, other in alike for each in (row, other)]) if alike else []
        found = {
            (row.row, game.id)
            for (row, game, _), ours, theirs in zip(alike, sizes[::2], sizes[1::2], strict=True)
            if ours == 1 < theirs
        }
        self._match(Finding.POSTPONED, lambda row, game: (row.row, game.id) in found, sorted({at for at, _ in found}))

    # What the rows of the table rest on.

    def find_same_headings(self, sizes: Callable[[GameRow], int], is_same: Callable[[GameRow], bool]) -> None:
        """Find the known event of a crosstable that lacks its title or dates, or of games that such a one shows.

        It is that event if the two share half of the smaller one's games, or four fifths under a like title.
        Under any title it is that event once the officer has said that one of its games is the known one.
        """
        shared: defaultdict[tuple[int, int], dict[int, tuple[GameRow, GameRow]]] = defaultdict(dict)
        for row in self.unmatched.values():
            for game in self._candidates.of(row):
                for other in game.said.values():
                    if (
                        (row.about.crosstable or other.about.crosstable)
                        and _repeats(row, other)
                        and _dates_allow_one_event(row, other)
                    ):
                        shared[row.heading, other.heading][game.id] = row, other
        for headings, games in shared.items():
            row, other = next(iter(games.values()))
            smaller, larger = sorted((sizes(row), sizes(other)))
            is_same_title = row.about.title == other.about.title and (
                row.about.title or row.about.label == other.about.label
            )
            enough = 2 * len(games) >= smaller if is_same_title else 5 * len(games) >= 4 * smaller
            titles_fit = may_be_one_title(row.about.title, other.about.title)
            is_answered = any(
                is_same(ours) and (titles_fit or days_apart(ours, theirs) <= FEW_DAYS)
                for ours, theirs in games.values()
            )
            if is_answered or (titles_fit and enough and (len(games) >= 3 or is_same_title or smaller == larger)):
                self.same_headings.add(headings)

    def is_like_recent(self, row: GameRow, game: KnownGame) -> bool:
        others = [] if game.void else self._statements(game)
        return any(
            (_repeats(row, other) and days_apart(row, other) <= FEW_DAYS) or _is_one_on_a_site(row, other)
            for other in others
        )

    def _same_event(self, row: GameRow, game: KnownGame) -> bool:
        if self.same_headings and any(
            (row.heading, other.heading) in self.same_headings for other in game.statements()
        ):
            return True
        is_untitled_crosstable = not row.about.title and (row.about.crosstable or game.now.about.crosstable)
        return row.about.title in game.titles and not is_untitled_crosstable

    def _same_key(self, row: GameRow, game: KnownGame, other: GameRow) -> bool:
        """A round that comes again on another date is in another event, unless the event's dates are stated."""
        if row.pair != other.pair or told_apart(row, other) or not self._same_event(row, game):
            return False
        if not days_apart(row, other):
            return True
        is_vague = max(row.precision, other.precision) >= Precision.EVENT
        if (row.heading, other.heading) in self.same_headings and (is_vague or same_round(row, other)):
            return True
        return same_round(row, other) and (_within_stated_dates(row, other) or _within_stated_dates(other, row))

    def _fits_pairing(self, row: GameRow, game: KnownGame) -> bool:
        return row.pair == game.now.pair and not told_apart(row, game.now) and self._same_event(row, game)

    def _is_pairing_for(self, row: GameRow, game: KnownGame) -> bool:
        """Whether a pending row is a known pairing under a new date, or the pairing of a game that has its result."""
        known = game.now
        if not row.is_pending or (self._by_hand and not same_round(row, known)) or not self._fits_pairing(row, game):
            return False
        if known.is_pending:
            return same_round(row, known) and not game.void
        is_soon_after = known.day - row.day < PAUSE or game.paired or self._slow_games
        return row.day == NO_DAY or (row.day <= known.day + FEW_DAYS * same_round(row, known) and is_soon_after)

    def _is_second_result(self, row: GameRow, game: KnownGame) -> bool:
        has_result = game.has_pairing and not (game.void or game.now.is_pending or row.is_pending)
        return has_result and bool(row.about.title) and not game.in_periodic_event and self._fits_pairing(row, game)

    def _statements(self, game: KnownGame) -> list[GameRow]:
        """A game that is typed in is never the mistake that the officer has already corrected or voided."""
        if self._by_hand and (game.void or game.corrected):
            return [] if game.void else [game.now]
        return game.statements()

    def _match(self, finding: Finding, fits: Test, among: Iterable[int] | None = None) -> None:
        """Give each unmatched row the game that fits it: one that stands before a void one, and then the nearest."""
        for row in [self.unmatched[at] for at in (self.unmatched if among is None else among) if at in self.unmatched]:
            if games := [game for game in self._candidates.of(row) if fits(row, game)]:
                best = min(
                    games, key=lambda game: (game.void, game.now.round != row.round, days_apart(row, game.now), game.id)
                )
                self.take(row, Match(best, finding))

    def take(self, row: GameRow, match: Match) -> None:
        self.matches[row.row] = match
        self._candidates.take(row, match.game)
        del self.unmatched[row.row]


def _dates_allow_one_event(row: GameRow, other: GameRow) -> bool:
    """A crosstable with no first day may have begun long before its last."""
    exact, vague = sorted((row, other), key=lambda each: each.precision)
    is_open_ended = exact.precision < vague.precision >= Precision.EVENT and vague.about.start is None
    return not days_apart(row, other) or (is_open_ended and abs(row.day - other.day) < PAUSE)

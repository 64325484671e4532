"""Versions of a file: which source a report continues, and which of that source's rows it has edited."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import PurePath

import numpy as np
import polars as pl

from ratingbook.intake.known_games import GameRow, KnownGame
from ratingbook.intake.reported import reported_rows
from ratingbook.model.arrays import Index, Ints, distinct
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.names import one_line
from ratingbook.model.state import Draft

BY_HAND = 0
"""In place of a source, for games that the officer has typed."""
_NAMELESS = re.compile(r"<stdin>.*|input|\d+|the \w+ table")


def file_name(source: str) -> str:
    return one_line(PurePath(source).name)


def source_name(report: str, chosen: str | None) -> str:
    """Return the name by which a report is known again. Standard input and tables in memory have none."""
    return one_line(chosen) if chosen else "" if _NAMELESS.fullmatch(name := file_name(report)) else name


class Sources:
    """The stored sources and those that this import adds. Several may have one name."""

    def __init__(self, draft: Draft, chosen: str | None) -> None:
        """`chosen` is the name that the officer gives to every report, in place of its file's."""
        self._draft, self._state, self.chosen = draft, draft.state, chosen and one_line(chosen)
        self._names: dict[int, str] = dict(self._state["sources"].select("id", "name").iter_rows())
        self._by_name: defaultdict[str, list[int]] = defaultdict(list)
        for source, name in self._names.items():
            self._by_name[name].append(source)
        self._games: dict[int, Callable[[], Ints]] = {}

    def name_of(self, report: str) -> str:
        return source_name(report, self.chosen)

    def called(self, name: str) -> list[int]:
        return self._by_name[name] if name else []

    def games(self, source: int) -> Ints:
        """Return the games of the source's last version, in the order in which they were entered."""
        if source not in self._games:
            self.load([source])
        return self._games[source]()

    def load(self, sources: Iterable[int]) -> None:
        """Find the stored games of several sources in one pass over the record."""
        if wanted := [source for source in sources if source not in self._games]:
            rows = reported_rows(self._state, pl.col("source").is_in(wanted))
            index, games = Index(rows["source"].to_numpy()), rows["game"].to_numpy()
            for source in wanted:
                self._games[source] = partial(np.asarray, distinct(games[index[source]]))

    def continued_by(self, name: str, shared: Mapping[int, int], held: Counter[int]) -> int | None:
        """Return the source of which a report is a new version, if any.

        By source, `shared` counts the games that the report has too, and `held` those that it gives unchanged.
        """
        sharing = [source for source in shared if shared[source] and name and self._names.get(source) == name]
        if same_name := self.called(name) if self.chosen else sharing:
            return max(same_name, key=lambda source: (shared.get(source, 0), source))
        for source, games in [] if self.chosen else sorted(held.items(), key=lambda each: each[::-1], reverse=True):
            if source != BY_HAND and games and 2 * games >= len(self.games(source)):
                return source
        return None

    def add(self) -> int:
        self._names[len(self._names) + 1] = ""
        return len(self._names)

    def record_version(self, source: int, name: str, games: Callable[[], Ints]) -> None:
        """Make a report the source's last version. The source takes its name."""
        self._games[source] = games
        if name and name != self._names[source]:
            if self._names[source]:
                self._by_name[self._names[source]].remove(source)
            self._names[source] = name
            self._by_name[name].append(source)

    def write(self) -> None:
        stored = self._state["sources"]
        names = pl.Series("name", list(self._names.values()), dtype=pl.String)
        renamed = stored.with_columns(names.head(len(stored))).filter(names.head(len(stored)) != stored["name"])
        self._draft.put("sources", renamed)
        self._draft.add("sources", names.slice(len(stored)).to_frame())


def edited_rows(
    rows: list[GameRow], missing: list[KnownGame], source: int, kept_rows: Ints, kept_games: Ints
) -> Iterator[tuple[GameRow, KnownGame]]:
    """Pair a version's unknown rows with the games that it no longer has, where a row is such a game with a change.

    The change is of the event, the round, one player or the date. A changed date is believed only of a row that
    stands where the old one stood, among the `kept_rows`, which are the `kept_games`. Otherwise a sheet that drops
    old rows as it gains new ones would lose games.
    """
    in_order = np.sort(kept_games)

    def game_above(row: GameRow) -> int:
        return int(kept_games[at - 1]) if (at := np.searchsorted(kept_rows, row.row)) else 0

    def game_before(game: KnownGame) -> int:
        return int(in_order[at - 1]) if (at := np.searchsorted(in_order, game.id)) else 0

    new = {row.row: _keys(row, game_above(row)) for row in rows}
    old = {
        game: _keys(game.said[source], game_before(game)) for game in missing if not (game.void and game.now.is_pending)
    }
    for test in range(len(next(iter(new.values()), ()))):
        waiting: defaultdict[Hashable, list[KnownGame]] = defaultdict(list)
        for game in reversed(old):
            waiting[old[game][test]].append(game)
        for row in rows:
            if row.row in new and (games := waiting.get(new[row.row][test])):
                del new[row.row], old[games[-1]]
                yield row, games.pop()


def _keys(row: GameRow, below: int) -> list[Hashable]:
    """Return what must stay the same under each kind of change, the likeliest first."""
    title, day = row.about.title, NO_DAY if row.precision >= Precision.EVENT else row.day
    white, black = (row.white_player, title, row.round, day), (row.black_player, title, row.round, day)
    return [
        (row.pair, title, row.round, day),
        (row.pair, row.round, day, row.score),
        (row.pair, title, day, row.score),
        (row.pair, title, row.round, below, row.score),
        (white, row.result),
        (black, row.result),
        (row.pair, title, row.round, below),
        white,
        black,
    ]

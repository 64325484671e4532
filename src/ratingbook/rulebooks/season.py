"""The games of one replay, in the order in which they are rated."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.problems import Findings, Locate
from ratingbook.model.record import Record
from ratingbook.rulebooks.figures import Text
from ratingbook.rulebooks.notes import Trace


class Games(NamedTuple):
    """Played games that count, as columns that must not be changed."""

    white: Ints
    black: Ints
    score: Ints  # White's, in half points
    day: Ints
    event: Ints
    round: Ints
    control: Ints

    @classmethod
    def of(cls, record: Record) -> "Games":
        """Every row of the record, in order of entry."""
        return cls(*(record.games["result" if name == "score" else name].to_numpy() for name in cls._fields))


class Each(Protocol):
    def __call__(self, rule: Callable[..., float], numbers: Ints, *shared: object) -> Floats:
        """Return `rule(number, *shared)` for each of the numbers."""


class _AboutGame(Protocol):
    @property
    def game_number(self) -> int: ...


AboutGame = TypeVar("AboutGame", bound=_AboutGame)


@dataclass
class Season:
    record: Record
    games: Games
    due: Ints
    order: Ints | None  # each game's row in the record; None if they are the same
    as_of: int
    today: int  # or a later day that was asked for; adjustments and lists dated after it play no part
    trace: Trace
    each: Each
    findings: Findings
    adjustment_words: dict[int, Text] = field(default_factory=dict)  # what each adjustment did, by its number

    def row(self, game: int) -> int:
        return int(game if self.order is None else self.order[game])

    @property
    def locate(self) -> Locate:
        return lambda games: self.record.locate([self.row(game) for game in games])

    def opponent(self, game: int, slot: int) -> str:
        """Return the name of the slot's opponent in the game."""
        sides = self.games.black if self._has_white(game, slot) else self.games.white
        return self.record.name(sides[game])

    def half_points(self, game: int, slot: int) -> int:
        score = int(self.games.score[game])
        return score if self._has_white(game, slot) else 2 - score

    def by_round(self, notes: Iterable[AboutGame]) -> list[AboutGame]:
        """Sort notes that have a `game_number` by the rounds of those games."""
        return sorted(notes, key=lambda each: int(self.games.round[each.game_number]))

    def _has_white(self, game: int, slot: int) -> bool:
        return int(self.games.white[game]) == slot % len(self.trace.watched)

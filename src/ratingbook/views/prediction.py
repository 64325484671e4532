"""One game foreseen: the chances, from the fit, and the points at stake, from the rulebook."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ratingbook.analysis.evidence import Evidence
from ratingbook.analysis.fit import Fit, Outlook
from ratingbook.analysis.groups import linked_groups
from ratingbook.analysis.stakes import Stake, next_day, stakes
from ratingbook.model.dates import written
from ratingbook.model.months import month_of
from ratingbook.model.problems import Advice, Blank, Choice, Misused, Refused
from ratingbook.model.record import Record
from ratingbook.model.wording import count, number, signed
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.private_cells import PrivateCells
from ratingbook.views.text import aligned

STAKES = ("if_win", "if_draw", "if_loss")
_FIGURES = ("win", "draw", "loss", "expected", "rating", *STAKES)
_COLUMNS = {"player": str, "colour": str, **dict.fromkeys(_FIGURES, float), "list": str}
_FEW_GAMES = 10


@dataclass(frozen=True)
class Prediction:
    """What `predict` returns."""

    white: str
    black: str
    win: float
    """White's chance; `draw` and `loss` are White's too."""
    draw: float
    loss: float
    table: pl.DataFrame
    """A row for each player, and for each list if the game counts on several. The `if_` columns hold changes."""
    notes: list[str]
    private: PrivateCells = field(default_factory=PrivateCells)
    """The rows whose rating or changes a public page must leave out, as it must `private_notes`."""
    private_notes: Sequence[str] = ()

    @property
    def rows(self) -> list[list[str]]:
        """The table in words, under `headings`."""
        return [
            [
                player,
                colour.title(),
                *(f"{chance:.0%}" if 0.005 < chance < 0.995 else f"{chance:.1%}" for chance in (win, draw, loss)),
                f"{expected:.2f}",
                *([name, "unrated" if rating is None else number(rating)] if name else []),
                *("" if change is None else signed(change) for change in changes if name),
            ]
            for player, colour, win, draw, loss, expected, rating, *changes, name in self.table.iter_rows()
        ]

    @property
    def headings(self) -> list[str]:
        rated = ["List", "Rating", "If win", "If draw", "If loss"] if self.table["list"][0] else []
        return ["Player", "Colour", "Win", "Draw", "Loss", "Expected score", *rated]

    def __str__(self) -> str:
        return "\n".join(aligned(self.headings, self.rows))

    __repr__ = __str__


def prediction(
    record: Record,
    rulebook: Rulebook | None,
    basis: Fit | Evidence,
    white: int,
    black: int,
    day: int | None = None,
    control: str = "",
) -> Prediction:
    """Predict a game between two players, given by number, on `day` or else on the day after the last result.

    `basis` is the fit, or the bare evidence if there are no games to fit.
    """
    if white == black:
        raise Misused(f"both names are {record.name(white)}; give two different players")
    earliest = next_day(record)
    day = earliest if day is None else day
    if day < earliest - 1:
        raise Misused(f"{written(day)} is before the last result, of {written(earliest - 1)}; give a later day")
    evidence = basis.evidence if isinstance(basis, Fit) else basis
    outlook = basis.outlook(int(month_of(day))) if isinstance(basis, Fit) else Outlook.before_games(basis)
    chances = outlook.chances(np.array([white, black]), np.array([black, white]))
    (win, draw, loss), swapped = np.array(chances).T.tolist()
    names = record.name(white), record.name(black)
    notes = [
        (
            f"With colours reversed, {names[0]} would win {swapped[2]:.0%}, "
            f"draw {swapped[1]:.0%} and lose {swapped[0]:.0%}."
        ),
        *_doubts(record, evidence, white, black),
    ]
    at_stake = [Stake(player, "", None, (None,) * 3) for player in (white, black)]
    if rulebook is None:
        notes.append(Advice("The points at stake depend on the rulebook.", Choice("Name it", {"rules": Blank("NAME")})))
    else:
        try:
            at_stake = stakes(record, rulebook, white, black, day, control)
            notes.append(f"The points are for a one-game event on {written(day)}; rulebook: {rulebook.title}.")
        except Refused as refusal:
            notes.append(f"No points are shown, as the rules could not rate this game: {refusal.problems[0].message}.")
    rows, first_ratings = [], []
    for player, list_name, rating, after, *_ in at_stake:
        colour, way = ("white", 1) if player == white else ("black", -1)
        ours, name = (win, draw, loss)[::way], record.name(player)
        changes = [None if rating is None or each is None else round(each - rating, 2) for each in after[::way]]
        shown = None if rating is None else round(rating, 2)
        rows.append((name, colour, *ours, ours[0] + draw / 2, shown, *changes, list_name or None))
        if rating is None and any(each is not None for each in after):
            firsts = ", ".join("none" if each is None else number(each) for each in after[::way])
            first_ratings.append(
                f"{name}'s first rating on the {list_name} list after a win, a draw and a loss: {firsts}."
            )
    private = PrivateCells(
        rating=[row for row, stake in enumerate(at_stake) if stake.private_rating],
        change=[row for row, stake in enumerate(at_stake) if stake.private_change],
    )
    table = pl.DataFrame(rows, _COLUMNS, orient="row")
    # A first rating may start from a private one on another list.
    return Prediction(*names, win, draw, loss, table, [*notes, *first_ratings], private, first_ratings)


def _doubts(record: Record, evidence: Evidence, white: int, black: int) -> list[str]:
    games, group = evidence.games_each(), linked_groups(evidence.white, evidence.black, evidence.players)
    notes = [
        f"{record.name(player)} has {count(int(games[player]), 'rated game')} here, so the chances are rough."
        for player in (white, black)
        if games[player] < _FEW_GAMES
    ]
    if games[white] and games[black] and group[white] != group[black]:
        notes.append(
            "No chain of games joins these two, so their strengths are not comparable and the chances are a guess."
        )
    return notes

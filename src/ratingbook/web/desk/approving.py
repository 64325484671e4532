"""Entering chosen games of a report into the book, and tying each to the game that it has become."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office import previews, reported_games
from ratingbook.office.book import Book
from ratingbook.office.reported_games import Approval
from ratingbook.views.changes import Change
from ratingbook.web.desk.imports import without_numbers
from ratingbook.web.desk.report_files import inputs_of
from ratingbook.web.desk.typed_names import offered_name, split_name, with_players
from ratingbook.web.questions import OF_FILES
from ratingbook.web.reports import Report, Reports


class Approving:
    def __init__(self, book: Book, reports: Reports, report: Report) -> None:
        self._book, self._reports, self._report = book, reports, report
        self._inputs = inputs_of(reports.enclosures(report.id), report.sender)
        self._earlier = {each.position: each.approval for each in report.games if each.approval}
        self.approvals: dict[int, Approval] = {}
        """By position, once the games have been entered."""

    def enter(self, positions: list[int] | None, **how: Any) -> Change:
        """Import the games at these positions, or else all that wait. Other keywords are those of an import."""
        size = self._list_games(how)
        if positions and size != len(self._report.games):
            raise Refused("read in this way, the report has other games; choose them again")
        chosen = positions or [
            each.position for each in self._reports.read([self._report.id])[0].games if each.is_waiting
        ]
        if not chosen:
            raise Refused("this report has no game left to approve")
        *files, typed = self._inputs
        if not isinstance(typed, pl.DataFrame):  # typed games always come last
            return self._import(self._inputs, chosen, how)

        first = size - len(typed)
        typed = self._with_earlier_players(typed, first)

        def with_names_settled(meant: Mapping[str, str], **how: Any) -> Change:
            spelt = {text: self._with_name(player) for text, player in meant.items()}
            games, same = without_numbers(typed.with_columns(pl.col("white", "black").replace(spelt)))
            return self._import([*files, games], chosen, how | {"same": same | how["same"]})

        rows = typed[[at - first for at in chosen if at >= first]]
        # A number settles a name, whatever stands before it: a reporter knows some players only by their initials.
        names = (
            name for name in (*rows["white"], *rows["black"]) if not split_name(name)[1] and name not in how["same"]
        )
        return with_players(self._book, names, with_names_settled, how)

    def record(self, reply: str) -> None:
        self._reports.approve(self._report.id, self.approvals, reply)

    def _list_games(self, how: Mapping[str, Any]) -> int:
        """Store the games as the officer's answers read them, and return how many there are."""
        reading = {**self._book.settings.reading, **{name: how[name] for name in OF_FILES if name in how}, "same": {}}
        games = reported_games.listed(self._inputs, reading | {"by_file": previews.as_remembered(self._book, reading)})
        self._reports.list_games(self._report.id, games)
        return len(games)

    def _with_earlier_players(self, typed: pl.DataFrame, first: int) -> pl.DataFrame:
        """Name in full the players of the games that are approved already, so that nobody is asked about again."""
        rows, people = typed.to_dicts(), self._book.snapshot().people
        for position, approval in self._earlier.items():
            for side, player in (("white", approval.white), ("black", approval.black)):
                if player and position >= first and people.matches(rows[position - first][side]) != [player]:
                    rows[position - first][side] = self._with_name(f"#{player}")
        return pl.DataFrame(rows)

    def _with_name(self, player: str) -> str:
        """Return `#12` as the player's full name, with the number only if others share the name."""
        return offered_name(self._book, self._book.snapshot().people.find(player)) if split_name(player)[1] else player

    def _import(self, inputs: list[Any], positions: list[int], how: Mapping[str, Any]) -> Change:
        title = f"{self._report.sender}'s report {self._report.id}"
        earlier = {position: approval.game for position, approval in self._earlier.items()}
        change, approvals = reported_games.enter(self._book, inputs, positions, earlier, title, **how)
        self.approvals = dict(zip(positions, approvals, strict=False))
        return change

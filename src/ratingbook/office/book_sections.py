"""The part of Book that runs sections: starting one, withdrawals, and the games that are still open."""

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

import polars as pl

from ratingbook.intake.options import Day
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import option_day, today
from ratingbook.model.problems import Misused
from ratingbook.office.book_changes import Event, Player
from ratingbook.office.transaction import How, change
from ratingbook.views.changes import Change


class Sections:
    _file: BookFile

    def snapshot(self) -> Snapshot:
        raise NotImplementedError

    def new_event(
        self,
        name: str,
        players: Sequence[Player],
        *,
        date: Day,
        cycles: int = 1,
        section: str | None = None,
        time_control: str | None = None,
        due: Day | None = None,
        points: str | None = None,
        under: int | None = None,
        rating_class: str | None = None,
        same: Mapping[str, str] | None = None,
        accept_new: bool = False,
        **how: Unpack[How],
    ) -> Change:
        """Start an all-play-all on `date`, paired by the Berger tables. Two players play a match of `cycles` games.

        The event's id is in `counts["event_id"]`. `points` are those for a win, a draw and a loss, such as "3-1-0".
        An entrant who is rated `under` or more, or is above `rating_class`, is refused.
        """
        from ratingbook.office.sections import NewEvent, start_event

        if isinstance(players, str):
            raise Misused("give the players as a list")
        start, due_day = option_day(date, "date"), None if due is None else option_day(due, "due")
        event = NewEvent(name, section or "", start, cycles, time_control or "", due_day, points, under, rating_class)
        reading = {key: value for key, value in (("same", same), ("accept_new", accept_new)) if value}
        return change(self._file, "new event", how, lambda each: start_event(each, event, players), reading)

    def withdraw(
        self,
        event: Event,
        player: Player,
        settle_as: Literal["loss", "forfeit", "void"],
        *,
        date: Day | None = None,
        **how: Unpack[How],
    ) -> Change:
        """Settle all of a player's open games in an event, on `date` or today. Their finished games stand.

        A loss is rated, a forfeit scores for the opponent and is not rated, and a void game counts for nothing.
        """
        from ratingbook.office.withdrawals import withdraw

        day = today() if date is None else option_day(date, "date")
        return change(self._file, "withdraw", how, lambda each: withdraw(each, event, player, settle_as, day))

    def set_event_due(self, event: Event, due: Day | None, **how: Unpack[How]) -> Change:
        """Set the day by which an event's open games are due, or clear it with None."""
        from ratingbook.office.sections import set_due

        day = None if due is None else option_day(due, "due")
        return change(self._file, "due", how, lambda each: set_due(each, event, day))

    def open_games(
        self,
        player: Player | None = None,
        *,
        event: Event | None = None,
        overdue: bool = False,
        on: Day | None = None,
    ) -> pl.DataFrame:
        """The games with no result yet, with the day each is `due` and its `days_overdue` today, or `on` a date."""
        from ratingbook.views.open_games import open_games

        return open_games(self.snapshot(), player, event, overdue, today() if on is None else option_day(on, "on"))

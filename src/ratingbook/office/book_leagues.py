"""The methods of Book for team leagues."""

import datetime
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

import polars as pl

from ratingbook.intake.options import Day
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import option_day
from ratingbook.office.book_changes import Event
from ratingbook.office.transaction import How, change
from ratingbook.views.changes import Change

if TYPE_CHECKING:
    from ratingbook.office.leagues import TypedBoard
    from ratingbook.views.leagues import LeagueTable, MatchCard


class Leagues:
    _file: BookFile

    if TYPE_CHECKING:

        def snapshot(self) -> Snapshot: ...

    def fixtures(self, event: Event | None = None, *, team: str | None = None) -> pl.DataFrame:
        """The fixtures of one league or of all, with their scores, by date."""
        from ratingbook.views import leagues

        return leagues.fixtures(self.snapshot(), event, team)

    def card(self, fixture: int) -> "MatchCard":
        """One fixture, board by board. `fixtures` gives the ids."""
        from ratingbook.views import leagues

        return leagues.match_card(self.snapshot(), fixture)

    def league_table(self, event: Event, *, points: str | None = None) -> "LeagueTable":
        """The teams by match points and then game points. `points`, such as "3-1-0", replace the league's own."""
        from ratingbook.views import leagues

        return leagues.league_table(self.snapshot(), event, points)

    def team_players(self, event: Event, *, team: str | None = None) -> pl.DataFrame:
        """Each player's record for each team that they have played for in a league."""
        from ratingbook.views import leagues

        return leagues.team_players(self.snapshot(), event, team)

    def add_card(
        self,
        event: Event,
        home: str,
        away: str,
        boards: "Sequence[TypedBoard]",
        *,
        date: Day | None = None,
        section: str | None = None,
        round: int | str | None = None,
        time_control: str | None = None,
        home_white: str | None = None,
        events: str | None = None,
        same: Mapping[str, str] | None = None,
        accept_new: bool = False,
        exact_names: bool = False,
        day_first: bool = False,
        month_first: bool = False,
        overlap: str | None = None,
        update: bool = False,
        **how: Unpack[How],
    ) -> Change:
        """Enter one match card, dated today unless `date` is given.

        From board 1 down, each board is the home player, the away player, the home player's result and, if need be,
        the home player's colour. An absent player is "". The keywords from `home_white` on are those of an import.
        """
        from ratingbook.office import leagues

        about = {
            "event": f"#{event}" if isinstance(event, int) else event, "section": section, "round": round,
            "date": date or datetime.date.today(), "time_control": time_control, "home_team": home, "away_team": away,
        }  # fmt: skip
        reading = {
            "home_white": home_white, "events": events, "same": same, "accept_new": accept_new, "overlap": overlap,
            "exact_names": exact_names, "day_first": day_first, "month_first": month_first, "update": update,
        }  # fmt: skip
        given = {name: value for name, value in reading.items() if value}
        return change(self._file, "add", how, lambda each: leagues.add_card(each, boards, about), given)

    def correct_card(
        self,
        fixture: int,
        boards: "Mapping[int, TypedBoard] | None" = None,
        *,
        home: str | None = None,
        away: str | None = None,
        same: Mapping[str, str] | None = None,
        accept_new: bool = False,
        overlap: str | None = None,
        **how: Unpack[How],
    ) -> Change:
        """Change or add boards of a fixture, by number and as for `add_card`, or give it other teams."""
        from ratingbook.office import leagues

        given = {
            name: value for name, value in (("same", same), ("accept_new", accept_new), ("overlap", overlap)) if value
        }
        return change(
            self._file,
            "correct",
            how,
            lambda each: leagues.correct_card(each, fixture, boards or {}, home, away),
            given,
        )

    def move_fixture(self, fixture: int, date: Day, **how: Unpack[How]) -> Change:
        """Give a fixture and its games another date."""
        from ratingbook.office import leagues

        day = option_day(date, "date")
        return change(self._file, "correct", how, lambda each: leagues.move_fixture(each, fixture, day))

    def void_fixture(self, fixture: int, **how: Unpack[How]) -> Change:
        """Withdraw a fixture with all its games."""
        from ratingbook.office import leagues

        return change(self._file, "void", how, lambda each: leagues.void_fixture(each, fixture))

    def configure_league(
        self, event: Event, *, match_points: str | None = None, home_white: str | None = None, **how: Unpack[How]
    ) -> Change:
        """Set a league's `match_points`, such as "3-1-0", or the boards on which the home team has White."""
        from ratingbook.office import leagues

        return change(
            self._file, "correct", how, lambda each: leagues.configure_league(each, event, match_points, home_white)
        )

"""The standings and team leagues of one version of the book, as the public may see them."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Index
from ratingbook.views import leagues
from ratingbook.views.public.privacy import public_form
from ratingbook.views.public.public_league import League, LeagueOfBook
from ratingbook.views.rated_record import RatedRecord
from ratingbook.views.standings import EventTerms, Standings, standings, unusual_terms

_LEAGUES_KEPT = 16


class PublicTables:
    def __init__(self, snapshot: Snapshot, replay: Replay, event_games: Index) -> None:
        """`replay` has been through `public_form`, so a private rating is in no figure and decides no order."""
        self.rated = RatedRecord.of_replay(replay, event_games)
        # These take a second each in a large book, which no visitor should wait for.
        for name in {replay.rulebook.lists[0], *self.rated.lists_taking(slice(None))}:
            self.rated.history(name)
        self._terms = unusual_terms(snapshot)
        self.coloured = snapshot.state["games"]["coloured"].gather(snapshot.game_ids - 1).to_numpy().astype(np.int8)
        """By row of the record's games, 1 if its report gave the colours."""
        has_teams = not snapshot.state["fixtures"].is_empty()
        self.team_events: set[int] = set(leagues.fixtures(snapshot)["event_id"]) if has_teams else set()
        """The ids of the events that have match cards."""
        self.league: Callable[[int], League] = lru_cache(_LEAGUES_KEPT)(
            lambda event_id: public_form(LeagueOfBook(snapshot, event_id))
        )
        """Takes one of the `team_events`."""

    def terms(self, event: int) -> EventTerms:
        return self._terms.get(event, EventTerms())

    def standings(self, event: int) -> Standings:
        return standings(self.rated, {event: self.terms(event)})

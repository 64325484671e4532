"""What the public may see of a team league. Cards and teams are not in the record, so they get their initials here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.name_order import initials
from ratingbook.views import leagues
from ratingbook.views.public.initials import ProtectedNames
from ratingbook.views.public.public_record import protected_spellings


class LeagueOfBook(NamedTuple):
    snapshot: Snapshot
    event: str | int
    points: str | None = None
    """These replace the league's own match points."""


@dataclass(frozen=True)
class League:
    """All of one season of a league."""

    table: leagues.LeagueTable
    fixtures: pl.DataFrame
    boards: pl.DataFrame
    """The rows of every card, each with its `fixture`."""
    players: pl.DataFrame


def public_league(snapshot: Snapshot, event: str | int, points: str | None) -> League:
    """Return the league with initials for protected players, also where it or a team is named after one."""
    league = League(
        leagues.league_table(snapshot, event, points),
        leagues.fixtures(snapshot, event),
        leagues.cards(snapshot, event),
        leagues.team_players(snapshot, event),
    )
    if (spellings := protected_spellings(snapshot)).is_empty():
        return league
    hidden = pl.Series(snapshot.player_ids).filter(snapshot.initials_only).implode()
    playing = league.players["player_id"].filter(league.players["player_id"].is_in(hidden))
    names, entrants = ProtectedNames(spellings), snapshot.numbers[playing.to_numpy()].tolist()

    def title(column: pl.Series) -> pl.Series:
        return names.left_out(column, dict.fromkeys(range(len(column)), entrants))

    def player(name: str, key: str) -> pl.Expr:
        return pl.when(pl.col(key).is_in(hidden)).then(initials(pl.col(name))).otherwise(name).alias(name)

    teams, fixtures, players = league.table.table, league.fixtures, league.players
    # Rows that are level are sorted again, as their order would tell something of the full names.
    teams = teams.with_columns(title(teams["team"])).sort("rank", "team")
    players = players.with_columns(title(players["team"]), player("player", "player_id"))
    return League(
        replace(league.table, event=title(pl.Series([league.table.event]))[0], table=teams),
        fixtures.with_columns(title(fixtures[name]) for name in ("event", "home", "away")),
        league.boards.with_columns(player("home_player", "home_id"), player("away_player", "away_id")),
        players.sort("team", "points", "wins", "player", "player_id", descending=[False, True, True, False, False]),
    )

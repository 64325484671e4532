"""A team league as data: its fixtures, their cards, its table, and each player's record for their team."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from ratingbook.intake.known_games import PERIODS
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates, leagues
from ratingbook.model.dates import NO_DAY
from ratingbook.model.points import Points, read_points
from ratingbook.model.problems import Refused
from ratingbook.model.record import NOBODY
from ratingbook.model.results import WRITTEN, Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.wording import count, quoted, some
from ratingbook.views.event_lookup import known_events
from ratingbook.views.printout import Printout
from ratingbook.views.text import frame_text

_HOME_POINTS = {Result.WHITE_WINS: 1.0, Result.WHITE_BY_FORFEIT: 1.0, Result.DRAW: 0.5}
_AWAY_POINTS = {Result.BLACK_WINS: 1.0, Result.BLACK_BY_FORFEIT: 1.0, Result.DRAW: 0.5}


@dataclass(frozen=True)
class MatchCard:
    """One fixture, board by board."""

    id: int
    event_id: int
    event: str
    round: int | None
    date: date | None
    home: str
    away: str | None
    """None for a bye."""
    home_points: float
    away_points: float
    finished: bool
    table: pl.DataFrame
    """board, home_colour, home_player, result (the home player's), away_player, rated, game, home_id, away_id."""

    def __str__(self) -> str:
        about = [self.event, f"round {self.round}" if self.round else "", str(self.date or "")]
        score = f"{self.home} {self.home_points:g} - {self.away_points:g} {self.away or 'BYE'}"
        shown = self.table.drop("home_id", "away_id", "rated").with_columns(
            pl.col("home_player", "away_player").fill_null("(default)")
        )
        return (
            f"{score}{'' if self.finished else ', unfinished'}\n{', '.join(filter(None, about))}\n\n{frame_text(shown)}"
        )


@dataclass(frozen=True)
class LeagueTable:
    event: str
    event_ids: tuple[int, ...]
    """Several, if the league is rated day by day, week by week or month by month."""
    match_points: Points
    unfinished: int
    """The fixtures that do not count yet."""
    table: pl.DataFrame
    """rank, team, matches, wins, draws, losses, match_points, game_points."""

    def printout(self) -> Printout:
        waiting = [f"Not counted yet: {count(self.unfinished, 'unfinished fixture')}."] * bool(self.unfinished)
        return Printout(self.event, [(self.event, self.table)], waiting, self.table, "League table")

    def __str__(self) -> str:
        return self.printout().text()


def card_score(results: Sequence[Result]) -> tuple[float, float]:
    """Return the home and the away team's points, from the home players' results."""
    return sum(_HOME_POINTS.get(each, 0) for each in results), sum(_AWAY_POINTS.get(each, 0) for each in results)


def season_of(snapshot: Snapshot, event: str | int) -> pl.DataFrame:
    """Return the events that make one season of a league: one, unless it is rated in periods."""
    found, seasons = known_events(snapshot, event), list[pl.DataFrame]()
    for number in found:
        if not any(snapshot.events["id"][number] in each["id"] for each in seasons):
            seasons.append(_season_with(snapshot.events, number))
    if len(seasons) == 1:
        return seasons[0]
    firsts = pl.concat(each.head(1) for each in seasons).select("public_id", _title(), "start")
    choices = [f"#{key} ({title}, from {dates.written(day) or 'no date'})" for key, title, day in firsts.iter_rows()]
    message = (
        f"{len(seasons)} divisions or seasons are called {quoted(str(event))}; give one of {some(choices, 12, '; ')}"
    )
    raise Refused(message, code="several-events")


def _season_with(events: pl.DataFrame, number: int) -> pl.DataFrame:
    own = events.row(number, named=True)
    namesakes = events.filter(title=own["title"]).sort("start")
    starts = leagues.season_starts(namesakes["start"], set(namesakes["start"].filter(leagues.starts_season(namesakes))))
    season = namesakes.filter(
        np.searchsorted(starts, namesakes["start"], "right") == bisect_right(starts, own["start"])
    )
    # The officer is asked when the second match day comes, so the first may not have the rule.
    is_in_periods = own["title"] and season["rule"].is_in(list(PERIODS)).any()
    return season if is_in_periods else events[[number]]


def fixtures_and_boards(snapshot: Snapshot, events: pl.DataFrame | None = None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the fixtures of these events with their scores, and their boards."""
    games = leagues.board_games(snapshot.state)
    fixtures = leagues.placed_fixtures(snapshot.state, games).filter(~pl.col("void"))
    fixtures = fixtures.with_columns(number=snapshot.event_numbers[fixtures["event"].to_numpy()])
    fixtures = fixtures.filter(pl.col("number") != NOBODY)
    fixtures = fixtures.hstack(snapshot.events[fixtures["number"]].select(event_id="public_id", name=_title()))
    if events is not None:
        fixtures = fixtures.filter(pl.col("event_id").is_in(events["public_id"].implode()))
    unnamed = [
        (fixture, board, result)
        for fixture, options in fixtures.select("id", "options").drop_nulls().iter_rows()
        for board, result in leagues.unnamed_boards(options).items()
    ]
    games = games.filter(~pl.col("void"), pl.col("fixture").is_in(fixtures["id"].implode()))
    schema = games.select("fixture", "board", "result").schema
    boards = pl.concat([games, pl.DataFrame(unnamed, schema, orient="row")], how="diagonal")
    person, result = snapshot.people.of_alias, pl.col("result")
    boards = boards.with_columns(
        home_id=pl.Series(person[boards["home_player"].fill_null(0).to_numpy()]).replace(0, None),
        away_id=pl.Series(person[boards["away_player"].fill_null(0).to_numpy()]).replace(0, None),
        home_points=result.replace_strict({int(each): points for each, points in _HOME_POINTS.items()}, default=0.0),
        away_points=result.replace_strict({int(each): points for each, points in _AWAY_POINTS.items()}, default=0.0),
        is_played=pl.col("game").is_not_null() & (result <= Result.WHITE_WINS.value),
    ).sort("fixture", "board", "game")
    scores = boards.group_by(id="fixture").agg(
        pl.sum("home_points", "away_points"), finished=(result != Result.PENDING.value).all()
    )
    table = fixtures.join(scores, on="id").select(
        "id",
        "event_id",
        event="name",
        round=(pl.col("round") // PARTS).replace(0, None),
        date=pl.col("day").replace(NO_DAY, None).cast(pl.Date),
        home="home",
        home_points="home_points",
        away_points="away_points",
        away=pl.col("away").replace(leagues.NO_TEAM, None),
        finished="finished",
    )
    return table.sort("date", "round", "id", nulls_last=True), boards


def _title() -> pl.Expr:
    title = pl.concat_str(pl.col("name", "section").replace("", None), separator=", ", ignore_nulls=True)
    return pl.coalesce(title.replace("", None), "label", pl.lit(""))


def _league(snapshot: Snapshot, event: str | int) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    events = season_of(snapshot, event)
    found, boards = fixtures_and_boards(snapshot, events)
    if found.is_empty():
        raise Refused(f"{quoted(str(event))} has no match cards, and so no teams", code="no-teams")
    return events, found, boards


def _team_called(found: pl.DataFrame, team: str) -> list[str]:
    teams = pl.concat([found["home"], found["away"]]).drop_nulls().unique().sort()
    if named := teams.filter(leagues.team_keys(teams) == leagues.team_keys([team])[0]).to_list():
        return named
    raise Refused(f"there is no team {quoted(team)}; choose from {some(teams.to_list(), 12) or 'none'}", code="no-team")


def fixtures(snapshot: Snapshot, event: str | int | None = None, team: str | None = None) -> pl.DataFrame:
    """Return id, event_id, event, round, date, home, home_points, away_points, away and finished, by date."""
    found = fixtures_and_boards(snapshot)[0] if event is None else _league(snapshot, event)[1]
    return (
        found
        if team is None
        else found.filter(pl.any_horizontal(pl.col("home", "away").is_in(_team_called(found, team))))
    )


def match_card(snapshot: Snapshot, fixture: int) -> MatchCard:
    found, boards = fixtures_and_boards(snapshot)
    if fixture not in set(found["id"]):
        raise Refused(f"the book has no fixture {fixture}", code="no-fixture")
    table = _card_rows(snapshot, boards.filter(fixture=fixture))
    return MatchCard(**found.filter(id=fixture).row(0, named=True), table=table)


def cards(snapshot: Snapshot, event: str | int) -> pl.DataFrame:
    """Return the rows of all a league's cards, each with its `fixture`."""
    boards = _league(snapshot, event)[2]
    return _card_rows(snapshot, boards).with_columns(boards["fixture"])


def _card_rows(snapshot: Snapshot, boards: pl.DataFrame) -> pl.DataFrame:
    return boards.select(
        "board",
        home_colour=pl.col("home_is_white").replace_strict({True: "white", False: "black"}, default=None),
        home_player=_names(snapshot, boards["home_id"]),
        result=pl.Series(WRITTEN).gather(boards["result"]),
        away_player=_names(snapshot, boards["away_id"]),
        rated=pl.col("is_played") & pl.col("rated"),
        game="game",
        home_id="home_id",
        away_id="away_id",
    )


def _names(snapshot: Snapshot, players: pl.Series) -> pl.Series:
    return snapshot.state["players"]["name"].gather(players - 1)


def _by_side(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each row twice, with the `team`, its `points` and those `against` it: first at home, and then away."""
    sides = pl.concat(
        rows.with_columns(
            team=ours,
            points=f"{ours}_points",
            against=f"{theirs}_points",
            **({"player_id": f"{ours}_id"} if "home_id" in rows.columns else {}),
        )
        for ours, theirs in (("home", "away"), ("away", "home"))
    ).drop_nulls("team")
    # Events that were joined may spell one team in two ways.
    return sides.with_columns(pl.col("team").first().over(leagues.team_keys(sides["team"])))


def league_table(snapshot: Snapshot, event: str | int, points: str | None = None) -> LeagueTable:
    """Rank the teams by match points and then game points. A fixture counts once all its boards have results."""
    events, found, _ = _league(snapshot, event)
    own = leagues.league_option(events, "match_points") or leagues.USUAL_MATCH_POINTS
    win, draw, loss = scoring = read_points(own if points is None else points)
    scored, against, counts = pl.col("points"), pl.col("against"), pl.col("finished")
    # If both teams default every board, both have lost.
    is_won, is_drawn = scored > against, (scored == against) & (scored > 0)
    is_match = counts & pl.col("away").is_not_null()
    table = (
        _by_side(found)
        .group_by("team")
        .agg(
            matches=is_match.sum(),
            wins=(is_match & is_won).sum(),
            draws=(is_match & is_drawn).sum(),
            losses=(is_match & ~is_won & ~is_drawn).sum(),
            match_points=pl.when(is_won)
            .then(win)
            .when(is_drawn)
            .then(draw)
            .otherwise(loss)
            .filter(counts)
            .sum()
            .round(2),
            game_points=scored.filter(counts).sum(),
        )
        .sort("match_points", "game_points", "team", descending=[True, True, False])
    )
    rank = pl.struct("match_points", "game_points").rank("min", descending=True).alias("rank")
    table = table.select(rank, pl.all()).cast({pl.UInt32: pl.Int32})
    waiting = int((~found["finished"]).sum())
    return LeagueTable(found["event"][0], tuple(events["public_id"]), scoring, waiting, table)


def team_players(snapshot: Snapshot, event: str | int, team: str | None = None) -> pl.DataFrame:
    """Return each player's record for each team that they played for. Defaults score points, but are not games."""
    _, found, boards = _league(snapshot, event)
    sides = _by_side(boards.join(found.select("home", "away", fixture="id"), on="fixture")).drop_nulls("player_id")
    if team is not None:
        sides = sides.filter(pl.col("team").is_in(_team_called(found, team)))
    scored, is_played = pl.col("points"), pl.col("is_played")
    table = sides.group_by("team", "player_id").agg(
        games=is_played.sum(),
        wins=(is_played & (scored == 1)).sum(),
        draws=(is_played & (scored == 0.5)).sum(),
        losses=(is_played & (scored == 0)).sum(),
        won_by_default=(~is_played & (scored == 1)).sum(),
        points=scored.sum(),
        percent=(100 * scored.filter(is_played).mean()).round(1),
        mean_board=pl.mean("board").round(1),
    )
    table = table.with_columns(player=_names(snapshot, table["player_id"])).cast({pl.UInt32: pl.Int32})
    return table.select("team", "player", pl.exclude("team", "player", "player_id"), "player_id").sort(
        "team", "points", "wins", "player", descending=[False, True, True, False]
    )

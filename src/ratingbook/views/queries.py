"""What can be asked of a book without changing it: its games, events, players and adjustments."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ratingbook.engine.replay import Scope, Watch
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook
from ratingbook.model import names
from ratingbook.model.dates import NO_DAY, date_of, today
from ratingbook.model.fields import CLUB, GRADE, LEFT
from ratingbook.model.leaving import days_of_leaving
from ratingbook.model.people import DETAILS
from ratingbook.model.problems import Refused
from ratingbook.model.results import Result
from ratingbook.model.wording import quoted
from ratingbook.views.days import Days
from ratingbook.views.event_lookup import known_events, void_games
from ratingbook.views.explainer import Explainer
from ratingbook.views.explanation import Explanation
from ratingbook.views.games import games_table
from ratingbook.views.player import Member, PlayerProfile, opponents_of, steps_of
from ratingbook.views.rating_lists import live_ratings


def games(
    snapshot: Snapshot, player: str | int | None, event: str | int | None, void: bool, pending: bool, days: Days
) -> pl.DataFrame:
    """Return the games table with the book's ids. `void` gives the void games in place of the others."""
    if void:
        snapshot = void_games(snapshot)
    record, wanted = snapshot.record, pl.lit(True)
    if player is not None:
        number = int(snapshot.numbers[snapshot.people.find(player)])
        wanted &= ((pl.col("white") == number) | (pl.col("black") == number)) & (number >= 0)
    if event is not None:
        wanted &= pl.col("event").is_in(known_events(snapshot, event))
    if days != Days():
        wanted &= days.holds(pl.col("day"))
    if pending:
        wanted &= pl.col("result") == Result.PENDING.value
    rows = record.games.with_columns(id=snapshot.game_ids).filter(wanted)
    people = pl.Series(np.r_[snapshot.player_ids, 0], dtype=pl.Int32).replace(0, None)
    return games_table(replace(record, games=rows)).select(
        rows["id"],
        pl.all(),
        event_id=pl.Series(snapshot.event_ids).gather(rows["event"]),
        **{f"{side}_player": people.gather(rows[side]) for side in ("white", "black")},
    )


def events(snapshot: Snapshot) -> pl.DataFrame:
    """Return one row for each event, oldest first, with its counts of played games and of pairings."""
    record = snapshot.record
    event = record.games["event"].to_numpy()

    def tally(rows: Any) -> pl.Series:
        return pl.Series(np.bincount(event[rows], minlength=len(record.events)))

    return record.events.select(
        pl.Series("id", snapshot.event_ids),
        pl.col("name").alias("event"),
        "section",
        pl.col("start", "end").replace(NO_DAY, None).cast(pl.Date),
        kind=pl.when("match").then(pl.lit("match")).otherwise(pl.lit("tournament")),
        played=tally(record.games["result"].to_numpy() <= Result.WHITE_WINS.value),
        pending=tally(record.games["result"].to_numpy() == Result.PENDING.value),
    ).sort("end", "id", nulls_last=True)


def adjustments(snapshot: Snapshot) -> pl.DataFrame:
    rows = snapshot.adjustments
    players = snapshot.people.kept[rows["player"].to_numpy()]
    value = pl.col("value").cast(pl.String).str.strip_suffix(".0")
    return rows.select(
        "id",
        date=pl.col("day").cast(pl.Date),
        player=snapshot.people.names(players),
        kind="kind",
        value=pl.when(pl.col("kind") == "title").then("title").otherwise(value),
        list="list",
        reason="reason",
        event=pl.Series(
            [
                snapshot.record.event_title(each.event) if each.event is not None else ""
                for each in snapshot.record.adjustments
            ],
            dtype=pl.String,
        ),
        amount=pl.when(pl.col("kind") == "prize").then("amount"),
        player_id=pl.Series(players),
    )


def members(snapshot: Snapshot) -> pl.DataFrame:
    """Return each player's name, club and id. `shared` is true where another player has the same name."""
    return snapshot.record.players.select(
        "name",
        "club",
        id=snapshot.player_ids,
        initials_only=snapshot.initials_only,
        shared=pl.col("name").is_duplicated(),
    )


def member(snapshot: Snapshot, who: str | int) -> Member:
    """Return what the book knows of a player without rating any game."""
    person, people = int(snapshot.player_ids[snapshot.number(who)]), snapshot.people
    row = people.players.row(person - 1, named=True)
    details = {name: row[name] for name in (*DETAILS, "initials_only")}
    details |= {name: date_of(row[name]) for name in ("born", "joined") if row[name] is not None}
    who_id, day = np.array([person]), today()
    details |= {name: people.fields.on(name, who_id, day)[0] for name in (CLUB, GRADE)}
    left = days_of_leaving(people, snapshot.standing, who_id, NO_DAY - 1)[0]
    details[LEFT] = None if left is None else date_of(left)
    return Member(
        row["name"],
        person,
        [names.written_id(each) for each in people.register.ids(person - 1)],
        [name for name in people.aliases_of(person)["name"].unique(maintain_order=True) if name != row["name"]],
        details,
        {name: value for name in people.fields.own_names if (value := people.fields.on(name, who_id, day)[0])},
    )


def player(loaded: LoadedBook, who: str | int) -> PlayerProfile:
    snapshot = loaded.snapshot
    number, known = snapshot.number(who), member(snapshot, who)
    replay = snapshot.replay(watch=Watch([number], working=False, only=[number]))
    if replay.is_partial:
        ratings = live_ratings(loaded).frames["table"].filter(player_id=known.id)
    else:
        ratings = replay.watched_table.drop("number").with_columns(player_id=pl.lit(known.id, pl.Int32))
    ratings = snapshot.people.fields.with_club_and_grade(ratings, ratings["player_id"].to_numpy(), today())
    return PlayerProfile(
        **vars(known),
        ratings=ratings,
        history=steps_of(replay, snapshot.event_ids),
        opponents=opponents_of(replay, number, snapshot.player_ids),
    )


def explain(snapshot: Snapshot, who: str | int, event: str | int | None, scope: Scope) -> Explanation:
    """Return the working of a player's ratings, or only that of the steps which include `event`."""
    number = snapshot.number(who)
    replay = snapshot.replay(scope, Watch([number], only=[number]))
    whole = Explainer(replay).explain(number)
    if event is None:
        return whole
    record, season, wanted = snapshot.record, replay.season, known_events(snapshot, event)
    theirs = np.flatnonzero((season.games.white == number) | (season.games.black == number))
    theirs = theirs[np.isin(season.games.event[theirs], wanted)]
    # Where a period's events are rated together, the step is the period's.
    days = {date_of(day) for day in season.due[theirs]}
    titles = {record.event_title(each) for each in wanted}
    histories = []
    for history in whole.histories:
        steps = tuple(
            step for step in history.steps
            if step.event in wanted
            or (step.event is not None and step.date in days and step.title.endswith(" events"))
        )  # fmt: skip
        if steps:
            histories.append(
                history._replace(
                    opening=f"In {' and '.join(sorted(titles)) or 'that event'}:",
                    steps=steps,
                    closing=f"Now: {history.closing}",
                )
            )
    not_rated = tuple(game for game in whole.not_rated if game.event in titles)
    if not (histories or not_rated):
        raise Refused(f"{whole.player} has no game in {quoted(str(event))}")
    return replace(whole, histories=tuple(histories), not_rated=not_rated)

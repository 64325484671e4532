"""The record's games as the games table, in a form that reads back the same, and a count of those not rated."""

from collections.abc import Callable

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.model import dates, results, rounds
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import Result
from ratingbook.model.wording import count


def games_table(record: Record) -> pl.DataFrame:
    games, events = record.games, record.events
    ids = record.aliases.filter(pl.col("id") != "").unique("player", keep="first")
    id_of = pl.repeat(None, len(record.players), dtype=pl.String, eager=True)
    id_of = id_of.scatter(ids["player"], ids["id"].str.strip_prefix("local:"))

    def spelt(numbers: pl.Series, write: Callable[[int], str]) -> pl.Series:
        distinct = numbers.drop_nulls().unique()
        return numbers.replace_strict(distinct, [write(each) for each in distinct], default="", return_dtype=pl.String)

    def said(flag: pl.Series, word: str) -> pl.Expr:
        return pl.when(flag).then(pl.lit(word))

    def blank_as_null(table: pl.DataFrame) -> pl.DataFrame:
        return table.select(pl.all().replace("", None))

    of_event = events.select(
        "section",
        event="name",
        event_start=spelt(events["start"], dates.written),
        event_end=spelt(events["end"], dates.written),
        kind=said(events["match"], "match"),
        validated=said(~events["validated"], "no"),
        half_k=said(events["half_k"], "yes"),
        online=said(events["online"], "yes"),
        list_month=spelt(events["list_month"], lambda day: dates.written(day)[:7]),
    )
    of_event = blank_as_null(of_event)[games["event"]]
    sides = {side: games[side].replace(NOBODY, None) for side in ("white", "black")}
    table = games.select(
        date=spelt(games["day"] * 8 + games["precision"], lambda both: dates.written(*divmod(both, 8))),
        **({"time": spelt(games["time"], dates.written_time)} if record.games["time"].max() else {}),
        event=of_event["event"],
        section=of_event["section"],
        round=spelt(games["round"], rounds.written),
        **{side: record.players["name"].gather(players).fill_null("BYE") for side, players in sides.items()},
        result=pl.Series(results.WRITTEN).gather(games["result"]),
        time_control=pl.Series(record.controls, dtype=pl.String).gather(games["control"]),
        **{f"{side}_id": id_of.gather(players) for side, players in sides.items()},
        termination=pl.Series(record.terminations, dtype=pl.String).gather(games["termination"]),
        rated=said(~games["rated"], "no"),
    )
    return blank_as_null(table).hstack(of_event.drop("event", "section"))


def _unplayed(record: Record) -> tuple[int, list[tuple[int, str]]]:
    """Return how many games were played and count, and the number and words for each other kind of row."""
    games = record.games
    counting = int(record.played_and_rated().sum())
    if counting == len(games):
        return counting, []
    byes = (games["white"] == NOBODY) | (games["black"] == NOBODY)
    pending = int(((games["result"] == Result.PENDING.value) & ~byes).sum())
    marked = int(((games["result"] <= Result.WHITE_WINS.value) & ~games["rated"]).sum())
    forfeits = len(games) - counting - int(byes.sum()) - pending - marked
    kinds = [(int(byes.sum()), "bye"), (forfeits, "forfeit"), (pending, "pending game")]
    return counting, [*((n, count(n, noun)) for n, noun in kinds), (marked, f"{marked:,} marked as not rated")]


def read_summary(record: Record) -> str:
    played, others = _unplayed(record)
    rest = ", ".join(words for n, words in others if n)
    return (
        f"Read {count(played, 'played game')}, {count(len(record.players), 'player')}, "
        f"{count(len(record.events), 'event')}."
    ) + (f" Also {rest}." if rest else "")


def rated_summary(replay: Replay) -> str:
    played, others = _unplayed(replay.record)
    skipped = replay.pool.skipped
    by_reason = np.bincount(skipped[skipped > 0], minlength=1)
    others += [(n, f"{n:,} because {replay.pool.reasons[code]}") for code, n in enumerate(by_reason.tolist()) if n]
    outside = played - len(skipped)
    others.append(
        (
            outside,
            f"{outside:,} due after {dates.written(replay.as_of)}{' or in matches' * replay.scope.without_matches}",
        )
    )
    rest = ", ".join(words for n, words in others if n)
    return f"Rated {count(len(skipped) - int(by_reason.sum()), 'game')}." + (f" Not rated: {rest}." if rest else "")

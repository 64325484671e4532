"""Players and games that may be in a book twice."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake import resemblance
from ratingbook.intake.duplicates import FEW_DAYS
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import names
from ratingbook.model.arrays import stable_order
from ratingbook.model.game_words import described
from ratingbook.model.problems import MOST_LISTED, Choice
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.register import Register
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS

_MOST_NAMESAKES = 50


class Fault(NamedTuple):
    """Something that `check` has found."""

    kind: str
    ids: tuple[int, ...]  # of the players, events or games
    found: str
    mend: Choice | None = None  # its answer has the keywords for the Book method that mends it


def find(snapshot: Snapshot) -> list[Fault]:
    return [*_like_players(snapshot), *like_games(snapshot), *_stray_pairings(snapshot)]


def _like_players(snapshot: Snapshot) -> list[Fault]:
    """Two who have played each other are two people."""
    record, ids = snapshot.record, snapshot.player_ids
    register = Register(record.players, record.aliases)
    close = resemblance.close_players(register, short_forms=True)
    pairs = sorted({*close, *_namesakes_with_like_ids(register), *_alike_without_titles(register)})
    if not pairs:
        return []
    white, black = (record.games[side].cast(pl.Int64) for side in ("white", "black"))
    meetings = pl.select(pl.min_horizontal(white, black) * len(ids) + pl.max_horizontal(white, black)).to_series()
    met = set(meetings.filter(meetings.is_in([low * len(ids) + high for low, high in pairs])))
    return [
        Fault(
            "player",
            (int(ids[a]), int(ids[b])),
            f"{record.name(a)} (#{ids[a]}) and {record.name(b)} (#{ids[b]})",
            Choice("Merge them", {"duplicate": int(ids[b]), "player": int(ids[a])}),
        )
        for a, b in pairs
        if a * len(ids) + b not in met
    ][:MOST_LISTED]


def _alike_without_titles(register: Register) -> list[tuple[int, int]]:
    """Return the pairs of players who are apart only by a title or a rating in one's name, as in a format-1 book."""
    aliases, name = register.aliases, pl.col("name")
    rows = aliases.filter(pl.col("key").str.starts_with(names.EXACT))
    rows = rows.filter(names.undecorated(name, any_case=True) != name)
    rows = rows.with_columns(names.name_keys(rows["name"]))
    pairs = rows.join(pl.concat([aliases, rows]), on="key").select("player", "player_right")
    return [(min(pair), max(pair)) for pair in pairs.iter_rows() if pair[0] != pair[1]]


def _namesakes_with_like_ids(register: Register) -> list[tuple[int, int]]:
    """Return the pairs of players of one name whose ids differ as a slip of the pen would."""
    from rapidfuzz.distance import OSA

    rows = register.aliases.filter(pl.col("id") != "").select("key", "player", "id").unique()
    rows = rows.filter(pl.len().over("key").is_between(2, _MOST_NAMESAKES))
    pairs = rows.join(rows, on="key").filter(pl.col("player") < pl.col("player_right")).drop("key")
    return [(first, second) for first, one, second, other in pairs.iter_rows() if OSA.distance(one, other) <= 1]


def like_games(snapshot: Snapshot, of: int | None = None) -> list[Fault]:
    """The same players and result in one round or in none: within a day, or a few if the colours are the same too.

    `of` is the number of the one player whose games are wanted.
    """
    wanted = IS_PLAYED if of is None else IS_PLAYED & ((pl.col("white") == of) | (pl.col("black") == of))
    games = snapshot.record.games.with_columns(id=snapshot.game_ids).filter(wanted)
    white, black, result, day, rounds, event, ids = (
        games[name].to_numpy() for name in ("white", "black", "result", "day", "round", "event", "id")
    )
    keys = (np.minimum(white, black), np.maximum(white, black), np.where(white < black, result, 2 - result))
    order = stable_order(*keys, day)
    a, b = order[:-1], order[1:]
    for key in keys:
        same = key[a] == key[b]
        a, b = a[same], b[same]
    unnumbered = np.minimum(rounds[a], rounds[b]) < PARTS
    alike = np.where(white[a] == white[b], day[b] - day[a] <= FEW_DAYS, (day[b] - day[a] <= 1) & (event[a] != event[b]))
    alike &= (rounds[a] == rounds[b]) | unnumbered
    for column in ("time", "site_id", "moves"):
        first, second = (snapshot.state["games"][column].gather(ids[side] - 1).to_numpy() for side in (a, b))
        alike &= (first == second) | (first <= 0) | (second <= 0)
    pairs = {*zip(ids[a[alike]].tolist(), ids[b[alike]].tolist(), strict=True)}
    return _in_words(snapshot, "game", pairs | _second_results(snapshot, games) | _second_opponents(games))


def _second_results(snapshot: Snapshot, games: pl.DataFrame) -> set[tuple[int, int]]:
    """Return each pairing's game with a later game of those players, under that title, that has no new round."""
    paired = snapshot.state["games"]["paired"].gather(games["id"] - 1)
    if not paired.any():
        return set()
    games = games.with_columns(
        low=pl.min_horizontal("white", "black"),
        high=pl.max_horizontal("white", "black"),
        title=snapshot.events["title"].gather(games["event"]),
    )
    both = (
        games.filter(paired, pl.col("title") != "")
        .unique(["low", "high", "title"], keep="last")
        .join(games.filter(~paired), on=["low", "high", "title"])
    )
    is_again = (pl.col("id") < pl.col("id_right")) & (
        (pl.col("round_right") == 0) | (pl.col("round") == pl.col("round_right"))
    )
    return set(both.filter(is_again).select("id", "id_right").iter_rows())


def _second_opponents(games: pl.DataFrame) -> set[tuple[int, int]]:
    """Return the pairs of games that give a player the same colour twice in one round and day of an event."""
    found: set[tuple[int, int]] = set()
    games = games.filter(pl.col("round") > 0)
    for side in ("white", "black"):
        keys = [games[name].to_numpy() for name in ("event", "round", "day", "time", side)]
        order = stable_order(*keys) if len(games) else keys[0]
        again = np.flatnonzero(np.all([key[order[1:]] == key[order[:-1]] for key in keys], axis=0))[:MOST_LISTED]
        found.update(zip(games["id"].gather(order[again]), games["id"].gather(order[again + 1]), strict=True))
    return found


def _stray_pairings(snapshot: Snapshot) -> list[Fault]:
    """A pending game, and a result with the same colours that was entered later, in its event or in none."""
    record = snapshot.record
    games = record.games.with_columns(id=snapshot.game_ids)
    if not (games["result"] == Result.PENDING.value).any():
        return []
    games = games.with_columns(title=snapshot.events["title"].gather(games["event"])).sort("id")
    pending, played = games.filter(result=Result.PENDING.value), games.filter(IS_PLAYED)
    later = pending.join_asof(
        played, on="id", by=["white", "black"], strategy="forward", coalesce=False, check_sortedness=False
    )
    fits = (pl.col("title_right") == "") | (pl.col("title") == pl.col("title_right"))
    fits &= (pl.col("round") == pl.col("round_right")) | (pl.min_horizontal("round", "round_right") < PARTS)
    return _in_words(snapshot, "pairing", later.filter(fits).select("id", "id_right").iter_rows())


def _in_words(snapshot: Snapshot, kind: str, pairs: Iterable[tuple[int, int]]) -> list[Fault]:
    state = snapshot.state

    def words(game: int) -> str:
        return f"game {game} ({described(state, snapshot.people, state['games'].row(game - 1, named=True))})"

    listed = sorted(pairs)[:MOST_LISTED]
    return [
        Fault(kind, (a, b), f"{words(a)} and {words(b)}", Choice("Void one", {"games": a if kind == "pairing" else b}))
        for a, b in listed
    ]

"""`check`: is the file sound, and is anyone or any game probably in it twice?"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake import resemblance
from ratingbook.intake.duplicates import FEW_DAYS, PAUSE
from ratingbook.ledger import file as ledger
from ratingbook.ledger import published
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import stable_order
from ratingbook.model.game_words import described
from ratingbook.model.problems import MOST_LISTED, Busy, Refused
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.register import Register
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.state import State, empty_state
from ratingbook.model.wording import count, quoted

_MOST_NAMESAKES = 50
_POINTERS = {
    "games": {"white": "aliases", "black": "aliases", "heading": "headings", "control": "controls",
              "termination": "terminations", "event": "events", "source": "sources"},
    "reported": {"game": "games", "white": "aliases", "black": "aliases", "heading": "headings", "source": "sources"},
    "aliases": {"player": "players"},
    "players": {"merged_into": "players"},
    "events": {"joined_into": "events"},
    "starts": {"player": "players"},
    "entrants": {"player": "players", "event": "events"},
    "adjustments": {"player": "players", "event": "events"},
}  # fmt: skip


@dataclass(frozen=True)
class Checkup:
    table: pl.DataFrame
    """kind (damage, player, event, game or pairing), first and second (ids), and what was found."""
    changes: int

    @property
    def sound(self) -> bool:
        """Likely duplicates do not make a book unsound."""
        return "damage" not in self.table["kind"]

    def __str__(self) -> str:
        lines = [f"The file is sound: {count(self.changes, 'change')} read and rated afresh."] if self.sound else []
        for kind, heading in (
            ("damage", "The book is damaged; go back to a backup"),
            ("player", "Players who may be one person; `merge` joins two"),
            ("event", "Events that may be one; `event join` joins them"),
            ("game", "Games that may be entered twice; `void` withdraws one"),
            ("pairing", "Pending games whose result may be entered apart; `void` withdraws the pending one"),
        ):
            if len(found := self.table.filter(pl.col("kind") == kind)):
                lines += [f"{heading}:", *(f"  {text}" for text in found["found"])]
        return "\n".join(
            [*lines, *(["No likely duplicates of players, events or games."] if self.table.is_empty() else [])]
        )

    __repr__ = __str__


def check(book: BookFile) -> Checkup:
    """Everything is read from the file itself, and nothing from the cache."""
    found: list[tuple[str, int | None, int | None, str]] = []
    state = empty_state()
    try:
        with book.reading() as db:
            damage = [text for (text,) in db.execute("PRAGMA integrity_check(20)") if text != "ok"]
            damage += {f"a row of {table} has no change" for table, *_ in db.execute("PRAGMA foreign_key_check")}
            state = state if damage else ledger.caught_up(db, state)[0]
        if not (damage := damage or _loose_pointers(state)):
            snapshot = Snapshot(book, state)
            snapshot.replay()
            damage = [
                f"rows of the list of change {each.change} are missing"
                for each in snapshot.publications
                if len(published.as_issued(book, each)) != each.about["rows"]
            ]
            found = [
                *_like_players(snapshot),
                *_split_events(snapshot),
                *like_games(snapshot),
                *_stray_pairings(snapshot),
            ]
    except Busy:
        raise
    except Refused as refusal:
        damage = [each.message for each in refusal.problems]
    columns = {"kind": pl.String, "first": pl.Int32, "second": pl.Int32, "found": pl.String}
    rows = [*(("damage", None, None, text) for text in damage), *found]
    return Checkup(pl.DataFrame(rows, columns, orient="row"), state.version)


def _loose_pointers(state: State) -> list[str]:
    return [
        f"{table}.{column} points outside {target}"
        for table, pointers in _POINTERS.items()
        for column, target in pointers.items()
        if not state[table][column].is_between(0, len(state[target])).all()
    ]


def _like_players(snapshot: Snapshot) -> list[tuple[str, int, int, str]]:
    """Two who have played each other are two people."""
    record, ids = snapshot.record, snapshot.player_ids
    register = Register(record.players, record.aliases)
    pairs = sorted({*resemblance.close_players(register, short_forms=True), *_namesakes_with_like_ids(register)})
    if not pairs:
        return []
    white, black = (record.games[side].cast(pl.Int64) for side in ("white", "black"))
    meetings = pl.select(pl.min_horizontal(white, black) * len(ids) + pl.max_horizontal(white, black)).to_series()
    met = set(meetings.filter(meetings.is_in([low * len(ids) + high for low, high in pairs])))
    return [
        ("player", int(ids[a]), int(ids[b]), f"{record.name(a)} (#{ids[a]}) and {record.name(b)} (#{ids[b]})")
        for a, b in pairs
        if a * len(ids) + b not in met
    ][:MOST_LISTED]


def _namesakes_with_like_ids(register: Register) -> list[tuple[int, int]]:
    """Return the pairs of players of one name whose ids differ as a slip of the pen would."""
    from rapidfuzz.distance import OSA

    rows = register.aliases.filter(pl.col("id") != "").select("key", "player", "id").unique()
    rows = rows.filter(pl.len().over("key").is_between(2, _MOST_NAMESAKES))
    pairs = rows.join(rows, on="key").filter(pl.col("player") < pl.col("player_right")).drop("key")
    return [(first, second) for first, one, second, other in pairs.iter_rows() if OSA.distance(one, other) <= 1]


def _split_events(snapshot: Snapshot) -> list[tuple[str, int, int, str]]:
    """Return the events of one title that the rules for reports would have made one: a match, or a postal section."""
    slow, events = snapshot.rulebook.slow_games, snapshot.events
    stored = snapshot.state.rows("events", events["id"])
    was_chosen = stored["rule"].is_not_null() | stored["corrected_columns"].str.contains("start").fill_null(False)
    is_free = ~stored["crosstable"] & stored["end"].is_null() & ~was_chosen & (stored["name"] != "")
    events = events.filter(is_free & (stored["kind"].eq_missing("match") | slow)).filter(
        pl.col("title").is_duplicated()
    )
    games = snapshot.standing.filter(IS_PLAYED, pl.col("round") > 0, pl.col("event").is_in(events["id"].implode()))
    seats: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
    for side in ("white", "black"):
        for event, alias, round_ in games.select("event", side, "round").iter_rows():
            seats[event].add((snapshot.people.of_alias[alias], round_))
    groups: list[list[dict[str, Any]]] = []
    for event in events.sort("title", "online", "kind", "start").iter_rows(named=True):
        last = groups[-1][-1] if groups else None
        is_next = (
            last
            and all(last[name] == event[name] for name in ("title", "online", "kind"))
            and (slow or event["start"] - last["end"] < PAUSE)
        )
        if is_next and not any(seats[each["id"]] & seats[event["id"]] for each in groups[-1]):
            groups[-1].append(event)
        else:
            groups.append([event])
    return [
        (
            "event", parts[0]["public_id"], parts[1]["public_id"],
            f"{quoted(parts[0]['name'])} is in {len(parts)} parts: ratingbook event join "
            + " ".join(f"'#{each['public_id']}'" for each in parts),
        )
        for parts in groups
        if len(parts) > 1
    ][:MOST_LISTED]  # fmt: skip


def like_games(snapshot: Snapshot, of: int | None = None) -> list[tuple[str, int, int, str]]:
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


def _stray_pairings(snapshot: Snapshot) -> list[tuple[str, int, int, str]]:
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


def _in_words(snapshot: Snapshot, kind: str, pairs: Iterable[tuple[int, int]]) -> list[tuple[str, int, int, str]]:
    state = snapshot.state

    def words(game: int) -> str:
        return f"game {game} ({described(state, snapshot.people, state['games'].row(game - 1, named=True))})"

    listed = sorted(pairs)[:MOST_LISTED]
    return [(kind, first, second, f"{words(first)} and {words(second)}") for first, second in listed]

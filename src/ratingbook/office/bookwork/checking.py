"""`check`: is the file sound, and is anyone or any game probably in it twice?"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ratingbook.intake import resemblance
from ratingbook.intake.editions import title_keys
from ratingbook.intake.matching import FEW_DAYS
from ratingbook.intake.register import Register
from ratingbook.ledger import file as ledger
from ratingbook.ledger import published
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.state import State, empty_state
from ratingbook.model.arrays import stable_order
from ratingbook.model.problems import MOST_LISTED, Busy, Refused
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.wording import count
from ratingbook.office.bookwork.forms import described

_POINTERS = {
    "games": {"white": "aliases", "black": "aliases", "heading": "headings", "control": "controls",
              "termination": "terminations", "source": "sources"},
    "reports": {"game": "games", "white": "aliases", "black": "aliases", "heading": "headings", "source": "sources"},
    "aliases": {"player": "players"},
    "players": {"merged_into": "players"},
    "starts": {"player": "players"},
    "adjustments": {"player": "players"},
}  # fmt: skip


@dataclass(frozen=True)
class Checkup:
    table: pl.DataFrame
    """kind (damage, player, game or pairing), first and second (ids), and what was found."""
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
            ("game", "Games that may be entered twice; `void` withdraws one"),
            ("pairing", "Pending games whose result may be entered apart; `void` withdraws the pending one"),
        ):
            if len(found := self.table.filter(pl.col("kind") == kind)):
                lines += [f"{heading}:", *(f"  {text}" for text in found["found"])]
        return "\n".join([*lines, *(["No likely duplicates of players or games."] if self.table.is_empty() else [])])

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
            found = [*_like_players(snapshot), *like_games(snapshot), *_stray_pairings(snapshot)]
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
    pairs = resemblance.close_players(Register(record.players, record.aliases), short_forms=True)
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
    return _in_words(snapshot, "game", zip(ids[a[alike]].tolist(), ids[b[alike]].tolist(), strict=True))


def _stray_pairings(snapshot: Snapshot) -> list[tuple[str, int, int, str]]:
    """A pending game, and a result with the same colours that was entered later, in its event or in none."""
    record = snapshot.record
    games = record.games.with_columns(id=snapshot.game_ids)
    if not (games["result"] == Result.PENDING.value).any():
        return []
    games = games.with_columns(title=title_keys(record.events).gather(games["event"])).sort("id")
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

"""`check`: is the file sound, and is anything in it probably wrong?"""

from dataclasses import dataclass

import polars as pl

from ratingbook.ledger import file as ledger
from ratingbook.ledger import published
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.problems import Busy, NoRulebook, Refused
from ratingbook.model.state import State, empty_state
from ratingbook.model.wording import count
from ratingbook.views import format_1_faults, likely_duplicates
from ratingbook.views.likely_duplicates import Fault

_POINTERS = {
    "games": {"white": "aliases", "black": "aliases", "heading": "headings", "control": "controls",
              "termination": "terminations", "event": "events", "source": "sources"},
    "reported": {"game": "games", "white": "aliases", "black": "aliases", "heading": "headings", "source": "sources"},
    "aliases": {"player": "players"},
    "players": {"merged_into": "players"},
    "events": {"joined_into": "events"},
    "starts": {"player": "players"},
    "entrants": {"player": "players", "event": "events"},
    "fixtures": {"event": "events"},
    "boards": {"fixture": "fixtures", "game": "games"},
    "adjustments": {"player": "players", "event": "events"},
}  # fmt: skip
_KINDS = {
    "damage": ("The book is damaged; go back to a backup", None),
    "player": ("Players who may be one person; `merge` joins two", "merge"),
    "name": ("Players who may be two people; `correct` gives a game to a new player", "correct"),
    "event": ("Events that may be one; `event join` joins them", "event join"),
    "game": ("Games that may be entered twice; `void` withdraws one", "void"),
    "lost game": ("Games that may stand for two; `add` enters the other", "add"),
    "pairing": ("Pending games whose result may be entered apart; `void` withdraws the pending one", "void"),
}
"""For each kind of fault, its heading and the command that mends it."""


@dataclass(frozen=True)
class Checkup:
    faults: tuple[Fault, ...]
    changes: int
    not_rated: str = ""
    """Why the book could not be rated, if its rulebook is missing. That is no damage to the file."""

    @property
    def table(self) -> pl.DataFrame:
        """kind, first and second (ids), what was `found`, and the `command` that mends it."""
        columns = {"kind": pl.String, "first": pl.Int32, "second": pl.Int32, "found": pl.String, "command": pl.String}
        rows = [(each.kind, *(*each.ids, None, None)[:2], each.found, _KINDS[each.kind][1]) for each in self.faults]
        return pl.DataFrame(rows, columns, orient="row")

    @property
    def sound(self) -> bool:
        """Likely duplicates do not make a book unsound."""
        return all(each.kind != "damage" for each in self.faults)

    def __str__(self) -> str:
        done = f"read. None was rated, as {self.not_rated}" if self.not_rated else "read and rated afresh"
        lines = [f"The file is sound: {count(self.changes, 'change')} {done}."] if self.sound else []
        for kind, (heading, command) in _KINDS.items():
            faults = [each for each in self.faults if each.kind == kind]
            lines += [f"{heading}:"] if faults else []
            for each in faults:
                ids = " ".join(f"'#{number}'" for number in each.ids)
                lines.append(f"  {each.found}: ratingbook {command} {ids}" if kind == "event" else f"  {each.found}")
        return "\n".join([*lines, *([] if self.faults else ["No likely duplicates of players, events or games."])])

    __repr__ = __str__


def check(book: BookFile) -> Checkup:
    """Everything is read from the file itself, and nothing from the cache."""
    found: list[Fault] = []
    state, not_rated = empty_state(), ""
    try:
        with book.reading() as db:
            damage = [text for (text,) in db.execute("PRAGMA integrity_check(20)") if text != "ok"]
            damage += {f"a row of {table} has no change" for table, *_ in db.execute("PRAGMA foreign_key_check")}
            state = state if damage else ledger.caught_up(db, state)[0]
        if not (damage := damage or _loose_pointers(state)):
            snapshot = Snapshot(book, state)
            try:
                snapshot.replay()
            except NoRulebook as missing:
                not_rated = missing.problems[0].message
            damage = [
                f"rows of the list of change {each.change} are missing"
                for each in snapshot.publications
                if len(published.as_issued(book, each)) != each.about["rows"]
            ]
            found = [*likely_duplicates.find(snapshot), *format_1_faults.find(snapshot)]
    except Busy:
        raise
    except Refused as refusal:
        damage = [each.message for each in refusal.problems]
    return Checkup((*(Fault("damage", (), text) for text in damage), *found), state.version, not_rated)


def _loose_pointers(state: State) -> list[str]:
    return [
        f"{table}.{column} points outside {target}"
        for table, pointers in _POINTERS.items()
        for column, target in pointers.items()
        if not state[table][column].is_between(0, len(state[target])).all()
    ]

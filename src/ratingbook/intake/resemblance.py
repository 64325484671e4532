"""Players whose names are so close that the officer is asked, or told."""

from collections import defaultdict

import numpy as np
import polars as pl

from ratingbook.intake import lookalikes
from ratingbook.intake.cut_names import longer_names
from ratingbook.intake.name_questions import NameQuestion
from ratingbook.model import names
from ratingbook.model.arrays import Ints
from ratingbook.model.dictionaries import text_codes
from ratingbook.model.name_order import ROW_NUMBER
from ratingbook.model.people import People
from ratingbook.model.problems import Advice, Blank, Choice
from ratingbook.model.register import Register
from ratingbook.model.wording import count, quoted, some

_FEW_NAMES = 10_000  # among more, short forms of names meet by chance
_JOIN_TWO = Choice("If two are one person", {"same": {Blank("NAME"): Blank("PLAYER")}})


def close_players(register: Register, short_forms: bool = False) -> list[tuple[int, int]]:
    """Return the pairs of players whose names are close, the lower number first."""
    return _pairs_of_players(register, lookalikes.close_pairs(register.aliases["name"], short_forms))


def _pairs_of_players(register: Register, rows: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Turn pairs of aliases into pairs of players. Two ids in one scheme make two people, however close the names."""
    if not rows:
        return []
    aliases = register.aliases
    pairs = {(low, high) for low, high in np.sort(aliases["player"].to_numpy()[np.array(rows)]).tolist() if low != high}
    involved = aliases.filter(pl.col("id") != "", pl.col("player").is_in({person for pair in pairs for person in pair}))
    schemes: defaultdict[int, set[str]] = defaultdict(set)
    for person, each in involved.select("player", "id").iter_rows():
        schemes[person].add(each.partition(":")[0])
    return sorted(pair for pair in pairs if not schemes[pair[0]] & schemes[pair[1]])


def _spaced_differently(register: Register) -> list[tuple[int, int]]:
    """Return the pairs of players whose names differ only in spacing or symbols."""
    keys = register.aliases["key"]
    codes = text_codes(names.letters(keys))
    rows = np.flatnonzero(np.bincount(codes)[codes] > 1)
    first: dict[int, tuple[int, str]] = {}
    pairs = []
    for row, code, key in zip(rows.tolist(), codes[rows].tolist(), keys.gather(rows), strict=True):
        other, other_key = first.setdefault(code, (row, key))
        if key != other_key and not key.startswith(names.EXACT):
            pairs.append((other, row))
    return _pairs_of_players(register, pairs)


def _numbered_namesakes(register: Register) -> list[tuple[int, int]]:
    """Return the pairs of players whose names are the same but for a crosstable's row number."""
    aliases = register.aliases
    is_numbered = aliases["name"].str.contains(ROW_NUMBER)
    if not is_numbered.any():
        return []
    bare = names.name_keys(aliases["name"].str.replace(ROW_NUMBER, "")).select("key").with_row_index("row")
    return _pairs_of_players(register, bare.filter(is_numbered).join(bare, on="key").select("row", "row_right").rows())


def questions(people: People, reported: pl.DataFrame, player: Ints, new: Ints, unasked: Ints) -> list[NameQuestion]:
    """Return a question for each of the `unasked` rows whose name is close to another player's.

    `player` has the id for each row of `reported`, and the `new` rows are those that brought a newcomer in.
    Names that merely resemble each other within one report are different people.
    """
    if not len(unasked):
        return []
    register = people.register
    report = np.full(len(register.players), -1, dtype=np.int32)  # by number: the report that brought the player in
    report[player[new] - 1] = reported["report"].to_numpy()[new]
    row_of = np.full(len(register.players), -1)
    row_of[player[unasked] - 1] = unasked
    pairs = _spaced_differently(register)
    if report.min() < report.max():
        close = [*close_players(register, short_forms=True), *longer_names(register, report, player - 1)]
        close += _numbered_namesakes(register)
        is_exact = reported["key"].str.starts_with(names.EXACT).all()
        pairs += [(old, newcomer) for old, newcomer in close if report[old] < report[newcomer] and not is_exact]
    near: defaultdict[int, list[int]] = defaultdict(list)
    for old, newcomer in dict.fromkeys(pairs):
        if row_of[newcomer] >= 0:
            near[int(row_of[newcomer])].append(old + 1)
    return [
        NameQuestion(
            row,
            "close-name",
            f"{quoted(reported['name'][row])} is new, and close to "
            f"{some([quoted(people.name(each)) for each in players], 5, ' and ')}",
            players,
        )
        for row, players in near.items()
    ]


def resemblance_notes(register: Register, first_new: int, in_book: bool = False) -> list[str]:
    """Return a note on the close names among the players who are numbered from `first_new`, if there are any."""
    newcomers = (
        register._replace(aliases=register.aliases.filter(pl.col("player") >= first_new)) if first_new else register
    )
    pairs = close_players(newcomers, short_forms=len(newcomers.aliases) < _FEW_NAMES)
    if not pairs:
        return []
    called = register.players["name"]
    shown = [*(f"{called[a]} / {called[b]}" for a, b in pairs[:5]), *pairs[5:]]
    note = f"{count(len(pairs), 'pair')} of similar names taken as different people: {some(shown, 5, '; ')}."
    return [f"{note} If two are one person, merge them." if in_book else Advice(note, _JOIN_TWO)]

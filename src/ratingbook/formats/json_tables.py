"""JSON in which each game is an object, whose keys are read as a table's headers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ratingbook.formats import grids, headers, layouts
from ratingbook.formats.crosstables import documents, limits
from ratingbook.formats.crosstables.documents import Fields
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.dates import is_date
from ratingbook.model.report import Table
from ratingbook.model.vocabulary import word_key, words
from ratingbook.model.wording import quoted

Row = dict[str, str]
_HANDED_DOWN = ("date", "round", "event", "section", "time_control")
_PLAYERS = ("white", "black", "home_player", "away_player", "winner", "loser")


class _List(NamedTuple):
    key: str
    rows: list[Row]
    are_games: bool


def recognises(file: InputFile) -> bool:
    return re.match(r'(?:(?:```|//).*\n)?\s*(?:\[\s*)?\{\s*"', file.head) is not None


def tables(file: InputFile) -> list[Table]:
    """Return one table of all the lists that hold games. If none does, the longest is refused with a mapping to try."""
    layout, objects = layouts.GAMES.under(file.options), documents.load(file)
    lists = list(_lists("", objects, {}, layout))
    _refuse_copies(file, [each for each in lists if each.are_games])
    rows = [row for each in lists if each.are_games for row in each.rows]
    rows = rows or max((each.rows for each in lists), key=len, default=[])
    if not (header := _keys(rows)):
        return []
    limits.check(file.name, cells=len(header) * len(rows))
    _name_the_players(rows, header, layout, _names_by_id(objects))
    cells = chain([header], ([row.get(key, "") for key in header] for row in rows))
    return [grids.table_from_rows(file.name, enumerate(cells), layout, "game")]


def _refuse_copies(file: InputFile, lists: Sequence[_List]) -> None:
    """A list such as `recent` repeats some of `games`. Lists such as `round 1` and `round 2` are of one kind."""
    kinds: dict[tuple[tuple[str, str], ...], str] = {}
    for each in lists:
        kind = re.sub(r"\d", "", each.key)
        for row in each.rows:
            if (other := kinds.setdefault(tuple(row.items()), kind)) != kind:
                file.refuse(
                    f"{quoted(other)} and {quoted(kind)} both hold one game; remove the list that repeats games"
                )


def _lists(name: str, value: Any, above: Row, layout: Layout) -> Iterator[_List]:
    """Yield each list of objects. `above` is the date or round under which it stands."""
    members = list(value.items()) if isinstance(value, dict) else [("", each) for each in value]
    rows = [_dated(key, above) | _flat(each) for key, each in members if isinstance(each, dict)]
    # An object is a list too if it holds nothing but objects, each under its id.
    if rows and (isinstance(value, list) or len(rows) == len(members)):
        are_games = not headers.header_at(0, _keys(rows), layout).lacks
        yield _List(name, rows, are_games)
        if are_games:
            return
    if isinstance(value, dict):
        own = list(_flat(value).items())
        columns = layout.named([key for key, _ in own])
        above = above | {name: own[at][1] for name, at in columns.items() if name in _HANDED_DOWN}
    for key, each in members:
        if isinstance(each, dict | list):
            yield from _lists(key, each, _dated(key, above), layout)


def _dated(key: str, above: Row) -> Row:
    return above | {"date": key.replace("_", "/")} if not key.isdigit() and is_date(key.replace("_", "/")) else above


def _keys(rows: Sequence[Row]) -> list[str]:
    """A `winner` that is null in a draw, and otherwise an object, gives way to `winner name`."""
    keys = dict.fromkeys(key for row in rows for key in row)
    filled = {key for row in rows for key, text in row.items() if text}
    objects = {key.rpartition(" ")[0] for key in filled}
    return [key for key in keys if key in filled or key not in objects]


def _flat(fields: Fields, inner: bool = False) -> Row:
    """Return an object's values as text. `white.name` is `white name`, and two `players` are `player 1` and 2."""
    row: Row = {}
    for key, value in fields.items():
        key = key.encode(errors="replace").decode()
        if isinstance(value, list) and len(value) == 2 and not inner:
            row |= _flat({f"{key.removesuffix('s')} {at}": each for at, each in enumerate(value, 1)})
        elif isinstance(value, dict) and not inner:
            row |= {f"{key} {part}": text for part, text in _flat(value, inner=True).items()}
        elif not isinstance(value, dict | list):
            row[key] = "" if value is None else str(value).encode(errors="replace").decode()
    return row


def _names_by_id(objects: Sequence[Fields]) -> dict[str, str]:
    """Return the names in the file's own list of players. Two players of one name keep their ids beside it."""
    lists = (key for key in objects[0] if word_key(key).removesuffix("s") in words("player")) if objects else ()
    players = [each for key in lists for each in documents.objects(objects[0], key)]
    by_name: dict[str, list[str]] = {}
    for each in players:
        if (name := documents.text(each, "name")) and (player_id := documents.text(each, "id")):
            by_name.setdefault(name, []).append(player_id)
    return {each: name if len(ids) == 1 else f"{name} (id {each})" for name, ids in by_name.items() for each in ids}


def _name_the_players(rows: Sequence[Row], header: Sequence[str], layout: Layout, names: Mapping[str, str]) -> None:
    positions = layout.positions(header)
    keys = [header[positions[name]] for name in _PLAYERS if name in positions]
    if "winner" in positions and "loser" not in positions:
        winner = keys.pop()
        # A winner of 1 or 2 may be a side, so it is an id only if every winner is one of the game's players.
        ids = [(row[winner], [row.get(key) for key in keys]) for row in rows if row.get(winner) in names]
        keys += [winner] * all(each in players for each, players in ids)
    for row in rows if names else ():
        row.update({key: names[row[key]] for key in keys if row.get(key) in names})

"""An event of the record, laid out as a crosstable for writing."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count as counting
from typing import NamedTuple

import polars as pl

from ratingbook.formats.crosstables.section import BLACK, BYES, WHITE, Cell, Entry, Kind, Section
from ratingbook.formats.crosstables.submissions import MOST_PLAYERS, MOST_ROUNDS
from ratingbook.model import dates
from ratingbook.model.names import ID_SCHEMES
from ratingbook.model.problems import Place, Refused
from ratingbook.model.record import IS_PLAYED, NOBODY, Record
from ratingbook.model.report import Rating
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.wording import quoted

_FIDE_TITLES = ("GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM")
_FORFEIT_SCORES = {Result.WHITE_BY_FORFEIT.value: (2, 0), Result.BLACK_BY_FORFEIT.value: (0, 2)}


class _GameRow(NamedTuple):
    white: int
    black: int
    result: int
    day: int
    precision: int
    round: int
    termination: int
    rated: bool

    @property
    def players(self) -> list[int]:
        return [player for player in (self.white, self.black) if player != NOBODY]


def section_of(record: Record, event: int, scheme: str, ratings: Mapping[int, Rating], notes: list[str]) -> Section:
    """Return the event as a crosstable. Players are numbered by rating, then name, and carry their ids in `scheme`."""
    rows, about = record.games.filter(pl.col("event") == event), record.events.row(event, named=True)
    if not (rows["result"] <= Result.WHITE_WINS.value).any():
        raise Refused(f"{quoted(record.event_title(event))} has no played games to export")
    if len(rows) > MOST_PLAYERS * MOST_ROUNDS:
        raise Refused("the event has more games than a crosstable can hold; export it as CSV")
    games = [_GameRow(*row) for row in rows.select(_GameRow._fields).iter_rows()]
    controls = rows.filter(IS_PLAYED)["control"]
    section = Section(about["name"], about["section"], dates.written(about["start"]), dates.written(about["end"]))
    section.control, section.match = commonest_control(record, event), about["match"]
    if controls.n_unique() > 1:
        notes.append(
            f"The games have several time controls; the file gives the commonest, {section.control or 'none'}."
        )
    if lost := [words for flag, words in (("online", "was online"), ("half_k", "was rated at half K")) if about[flag]]:
        notes.append(f"The format cannot say that the event {' and '.join(lost)}.")

    def standing(player: int) -> tuple[float, str]:
        return -((ratings[player].before or 0) if player in ratings else 0), record.name(player)

    ids, titles, entries = ids_in_scheme(record, scheme), _titles(record, about["end"]), {}
    for number, player in enumerate(sorted({player for game in games for player in game.players}, key=standing), 1):
        entries[player] = Entry(number, record.name(player), Place(), id=ids.get(player, ""))
        entries[player].title = fide_title(titles.get(player))
        entries[player].ratings = [ratings[player]] if player in ratings else []
    section.entries = list(entries.values())
    games = [game for game in games if _cells(game, record, entries) != [Cell(Kind.BYE)]]
    days: defaultdict[int, set[int]] = defaultdict(set)
    for game, at in zip(games, _rounds(games, notes), strict=True):
        for player, cell in zip(game.players, _cells(game, record, entries), strict=True):
            entries[player].cells.append((at, cell))
        if game.result <= Result.WHITE_WINS.value and game.precision == dates.Precision.DAY:
            days[at].add(game.day)
    section.round_dates = {at: dates.written(max(found)) for at, found in days.items()}
    if any(len(found) > 1 for found in days.values()):
        notes.append("A crosstable has no date for each game, so those of one round share its last day.")
    return section


def commonest_control(record: Record, event: int) -> str:
    played = record.games.filter(pl.col("event") == event, IS_PLAYED)
    return str(record.controls[max(played["control"].mode(), default=0)])


def fide_title(titles: str | None) -> str:
    """Return the first FIDE title in what the record has as a player's title, or else a blank."""
    return next((word for word in re.findall(r"\w+", (titles or "").upper()) if word in _FIDE_TITLES), "")


def _titles(record: Record, day: int) -> dict[int, str | None]:
    """Return each player's title on the day."""
    given = sorted((each for each in record.adjustments if each.kind == "title"), key=lambda each: each.day)
    return dict(enumerate(record.players["title"])) | {each.player: each.title for each in given if each.day <= day}


def ids_in_scheme(record: Record, scheme: str) -> dict[int, str]:
    """Return each player's id in the scheme. A roster's plain id of eight digits is taken as a US Chess number."""
    found: dict[int, str] = {}
    for player, each in record.aliases.filter(pl.col("id") != "").select("player", "id").iter_rows():
        own, _, number = each.partition(":")
        if own == scheme or (
            player not in found and scheme == "uschess" and own == "local" and re.fullmatch(ID_SCHEMES[scheme], number)
        ):
            found[player] = f"{scheme}:{number}"
    return found


def _cells(game: _GameRow, record: Record, entries: Mapping[int, Entry]) -> list[Cell]:
    """Return a cell for each of the game's players."""
    if game.result <= Result.WHITE_WINS.value:
        kind, scores = Kind.PLAYED if game.rated else Kind.UNRATED, (game.result, 2 - game.result)
    else:
        kind = Kind.PENDING if game.result == Result.PENDING else Kind.FORFEIT
        scores = _FORFEIT_SCORES.get(game.result, (0, 0))
    if len(game.players) == 2:
        white, black = entries[game.white].number, entries[game.black].number
        return [Cell(kind, scores[0], black, WHITE), Cell(kind, scores[1], white, BLACK)]
    cause = record.terminations[game.termination]
    if cause in BYES:
        return [Cell(Kind.BYE, BYES.index(cause))]
    if cause == "forfeit":
        return [Cell(Kind.FORFEIT, scores[game.white == NOBODY])]
    score = scores[game.white == NOBODY]
    return [Cell(Kind.PAIRING_BYE if score and cause == Kind.PAIRING_BYE.value else Kind.BYE, score)]


def _rounds(games: Sequence[_GameRow], notes: list[str]) -> list[int]:
    """The games' own rounds if nobody has two games in one; otherwise rounds that keep each player's games in order."""
    own = [game.round // PARTS for game in games]
    seats = [(player, at) for game, at in zip(games, own, strict=True) for player in game.players]
    if min(own) > 0 and max(own) <= MOST_ROUNDS and len(set(seats)) == len(seats):
        return own
    notes.append("The rounds were numbered afresh, so that each player has one game in each.")
    busy: defaultdict[int, set[int]] = defaultdict(set)
    latest: dict[int, tuple[tuple[int, int], int, int]] = {}  # when the player last played; rounds before and by then
    for row in sorted(range(len(games)), key=lambda row: (games[row].day, games[row].round)):
        game, when = games[row], (games[row].day, games[row].round)
        for player in game.players:
            then, _, reached = latest.setdefault(player, (when, 0, 0))
            if then != when:
                latest[player] = (when, reached, reached)
        first = max(latest[player][1] for player in game.players) + 1
        own[row] = next(
            at for at in counting(first) if at > MOST_ROUNDS or not any(at in busy[each] for each in game.players)
        )
        for player in game.players:
            busy[player].add(own[row])
            latest[player] = (when, latest[player][1], max(latest[player][2], own[row]))
    return own

"""Makes one section of the tables of boards that a page has under one title."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratingbook.formats.crosstables import player_cells
from ratingbook.formats.crosstables.boards import HAS_BLACK, Boards
from ratingbook.formats.crosstables.columns import TextRow, key
from ratingbook.formats.crosstables.notation import plain
from ratingbook.formats.crosstables.player_cells import Player
from ratingbook.formats.crosstables.section import (
    BLACK,
    WHITE,
    Cell,
    Entry,
    Kind,
    Seat,
    Section,
    read_rating,
    whole_number,
)
from ratingbook.model.names import BYE_WITH_REMARK, NOBODY_KEYS
from ratingbook.model.results import Result, read_result
from ratingbook.model.wording import quoted

_NOBODY = {*NOBODY_KEYS, "", "nichtausgelost", "noemparejado", "nonapparié", "libre", "pleasewait"}
_SIDES = {
    Result.BLACK_WINS: (Kind.PLAYED, 0, 2),
    Result.DRAW: (Kind.PLAYED, 1, 1),
    Result.WHITE_WINS: (Kind.PLAYED, 2, 0),
    Result.WHITE_BY_FORFEIT: (Kind.FORFEIT, 2, 0),
    Result.BLACK_BY_FORFEIT: (Kind.FORFEIT, 0, 2),
    Result.DOUBLE_FORFEIT: (Kind.FORFEIT, 0, 0),
    Result.PENDING: (Kind.PENDING, 0, 0),
}
_WITH_DETAILS = re.compile(r"(.*?) ?\( ?(unr\.?|[0-9][0-9./]*)(?: [^()]*)?\)")  # Name (2200 W 3.0)
_SHORTEST_CUT = 16  # letters that a program leaves of a name


class RoundTable(NamedTuple):
    header: Boards
    rows: Sequence[TextRow]
    round: int  # 0 if no caption gives it
    head: TextRow


class _Board(NamedTuple):
    row: TextRow
    round: int
    table: int
    players: tuple[Player | None, Player | None]  # White first
    scores: list[str]  # the result, in one cell or two
    is_turned: bool  # the result gives Black's score first


def fill(section: Section, tables: Sequence[RoundTable], listed_names: Sequence[str]) -> None:
    """Put the boards in the section. `listed_names`, in sorted order, complete those that the pairings cut short."""
    found = [board for at, table in enumerate(tables) for board in _boards(table, at)]
    entries = _entries(section, found, listed_names)
    games: dict[tuple[int, int, int], list[tuple[_Board, Result]]] = defaultdict(list)
    byes: dict[tuple[int, int], tuple[Entry, Cell]] = {}
    for board in found:
        white, black = (player and entries[player] for player in board.players)
        if white and black:
            result = _result(board.scores)
            if result is None:
                section.complain(
                    board.row.place, f"{quoted(' '.join(board.scores))} is not a result such as 1 - 0, ½ - ½ or + - -"
                )
            else:
                _add_once(section, games[board.round, white.number, black.number], board, result)
        elif alone := white or black:
            score = "".join(board.scores)[: 1 if bool(white) != board.is_turned else None][-1:]
            byes[board.round or -board.table, alone.number] = (
                alone,
                Cell(Kind.BYE, {"1": 2, "+": 2, "½": 1}.get(score, 0)),
            )
        elif _result(board.scores) in (Result.WHITE_WINS, Result.DRAW, Result.BLACK_WINS):
            section.complain(board.row.place, "this row has a result but no players; add their names")
    for (round_number, white_number, black_number), played in games.items():
        for board, result in played:
            kind, *scores = _SIDES[result]
            white_score, black_score = scores[::-1] if board.is_turned else scores
            section.entries[white_number - 1].cells.append((round_number, Cell(kind, white_score, black_number, WHITE)))
            section.entries[black_number - 1].cells.append((round_number, Cell(kind, black_score, white_number, BLACK)))
    for (round_number, _), (entry, cell) in byes.items():
        entry.cells.append((max(round_number, 0), cell))
    _seat_teams(section, tables, found, entries)


def _seat_teams(
    section: Section, tables: Sequence[RoundTable], boards: Sequence[_Board], entries: dict[Player, Entry]
) -> None:
    """Seat the players of each table that is a team match. Its header names the teams, the home team on the left."""
    numbers = Counter[tuple[int, str, str]]()
    for board in boards:
        table = tables[board.table]
        if not (table.header.teams and board.round):
            continue
        home, away = map(table.head.at, table.header.names)
        numbers[board.round, home, away] += 1
        seat = Seat(home, away, numbers[board.round, home, away], True)
        for side, player in enumerate(board.players):
            if player:
                section.seats[board.round, entries[player].number] = seat._replace(at_home=side == board.is_turned)
        if not any(board.players) and (result := _result(board.scores)) is not None:
            section.unnamed_boards.append((board.round, seat, result))


def _add_once(section: Section, known: list[tuple[_Board, Result]], board: _Board, result: Result) -> None:
    """Add a board to those of its players and round, unless an earlier table has shown it."""
    if not board.round or not known or known[-1][0].table == board.table:
        known.append((board, result))
    elif all(earlier == Result.PENDING for _, earlier in known):
        known[:] = [(board, result)]
    elif result != Result.PENDING and all(earlier != result for _, earlier in known):
        section.complain(
            board.row.place,
            f"this game of round {board.round} has another result at {known[0][0].row.place.unit} "
            f"{known[0][0].row.place.line}; mend the one that is wrong",
        )


def _boards(table: RoundTable, position: int) -> Iterator[_Board]:
    header = table.header
    texts = [row.at(at).removesuffix(HAS_BLACK).strip() for row in table.rows for at in header.names]
    numbered = player_cells.are_numbered([text for text in texts if not _is_nobody(text)])
    for row, first, second in zip(table.rows, texts[::2], texts[1::2], strict=True):
        scores = _scores(header, row)
        players = _player(header, row, 0, first, numbered), _player(header, row, 1, second, numbered)
        # Whatever the page's word for a bye, it has one score and no opponent's number.
        if scores in (["1"], ["½"], ["0"]) and (header.numbers or numbered) and players[1] and not players[1].number:
            players = players[0], None
        is_turned = row.at(header.names[0]).endswith(HAS_BLACK)
        yield _Board(row, table.round, position, players[::-1] if is_turned else players, scores, is_turned)


def _scores(header: Boards, row: TextRow) -> list[str]:
    at = header.results[0]
    if len(header.results) == 1 and plain(row.at(at + 1)) in ("-", ":") and plain(row.at(at + 2)) in tuple("10½+-"):
        return [plain(row.at(at)), plain(row.at(at + 2))]  # three cells under one label
    return [plain(row.at(at)) for at in header.results]


def _result(scores: Sequence[str]) -> Result | None:
    """Read the result in one cell or two. SwissSys writes forfeits as 1 X and 0 F, and Papi a draw as X - X."""
    if scores in (["1"], ["½"], ["0"], ["B"]):  # B is White in French
        return None
    sides = [re.sub(r"^(?:0 ?)?F$", "0F", re.sub(r"^(?:1 ?)?X$", "1F", text.upper())) for text in scores]
    text = "-".join(sides) if any(sides) else ""
    return Result.DRAW if text.replace(" ", "") == "X-X" else read_result(text)


def _player(header: Boards, row: TextRow, side: int, text: str, numbered: bool) -> Player | None:
    number, name, rating = player_cells.read(text, numbered)
    if detailed := _WITH_DETAILS.fullmatch(name[:300]):
        name, rating = detailed.groups()
    if _is_nobody(name):
        return None
    if header.numbers:
        number = whole_number(row.at(header.numbers[side])) or 0
    return Player(number, name, rating or (row.at(header.ratings[side]) if header.ratings else ""))


def _is_nobody(name: str) -> bool:
    return key(name) in _NOBODY or bool(re.match(BYE_WITH_REMARK, name))


def _entries(section: Section, boards: Sequence[_Board], listed_names: Sequence[str]) -> dict[Player, Entry]:
    """Add an entry for each player. Numbers may change between rounds, so they only tell namesakes apart."""
    seats = [(player, board) for board in boards for player in board.players if player]
    numbers: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for player, board in seats:
        numbers[player.name, board.table].add(player.number)
    shared = {name for (name, _), found in numbers.items() if len(found) > 1}
    longest = max([_SHORTEST_CUT, *(len(player.name) for player, _ in seats)])
    at_the_edge = {player.name for player, _ in seats if len(player.name) == longest}
    people: dict[tuple[str, int], Entry] = {}
    entries = {}
    for player, board in seats:
        who = (player.name, player.number * (player.name in shared))
        if who not in people:
            name = _completed(player.name, listed_names) if len(player.name) >= longest - 1 else player.name
            people[who] = Entry(len(people) + 1, name, board.row.place, ratings=[read_rating(player.rating)])
            people[who].cut = name in at_the_edge and len(at_the_edge) > 1
            section.entries.append(people[who])
        entries[player] = people[who]
    return entries


def _completed(name: str, listed_names: Sequence[str]) -> str:
    """Return the listed name that begins so, if only one person's does. The lists may cut names too."""
    fitting = listed_names[bisect_left(listed_names, name) : bisect_left(listed_names, name + chr(0x10FFFF))]
    whole = max(fitting, key=len, default=name)
    return whole if all(map(whole.startswith, fitting)) else name

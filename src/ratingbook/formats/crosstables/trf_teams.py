"""The teams of a TRF file. It lists each team's players, and the fixtures follow from who met whom."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ratingbook.formats.crosstables.section import BLACK, Cell, Kind, Seat, Section, read_total, whole_number
from ratingbook.model.results import Result

CODES = ("013", "310", "300", "240", "320", "330", "362")
Lines = Mapping[str, Sequence[str]]
"""By code: the file's lines."""
_Side = tuple[int, int]  # a round and a team's number
_LineUp = list[tuple[int, Cell]]  # players' numbers with their cells, in the order of the boards
_BYE = 0  # in place of a team's number
_BY_FORFEIT = {"+-": Result.WHITE_BY_FORFEIT, "-+": Result.BLACK_BY_FORFEIT, "--": Result.DOUBLE_FORFEIT}


def fill(section: Section, lines: Lines) -> None:
    """Give the section its fixtures, unless the teams only add up scores from an individual tournament."""
    names, players = _teams(lines)
    team_of = {player: team for team, own in players.items() for player in own}
    line_ups = _line_ups(section, players, lines)
    met = {side: {team_of.get(cell.opponent) for _, cell in own if cell.opponent} for side, own in line_ups.items()}
    if any(len(teams) > 1 or teams & {None, team} for (_, team), teams in met.items()):
        section.notes.append("its teams do not meet in matches, so no fixtures are kept.")
        return
    opponents = {side: team for side, teams in met.items() for team in teams if team}
    size = max((len(line_ups[side]) for side in opponents), default=0)
    for (number, team), other in opponents.items():
        ours, theirs = line_ups[number, team], line_ups.get((number, other), [])
        if team < other:
            # There is no home team, so the one with White on the odd boards is named first.
            boards, (top, cell) = _boards(ours, theirs), next(seat for seat in ours if seat[1].opponent)
            is_odd = next((at % 2 == 0 for at, pair in enumerate(boards) if top in pair), True)
            is_first = is_odd == (cell.colour != BLACK)
            home, away = (team, other) if is_first else (other, team)
            for board, pair in enumerate(boards, 1):
                for player in filter(None, pair):
                    section.seats[number, player] = Seat(names[home], names[away], board, team_of[player] == home)
    for number, home, away, results in _unplayed(lines, size):
        if home in names and (away in names or away == _BYE) and (number, home) not in opponents:
            section.unnamed_boards += [
                (number, Seat(names[home], names.get(away, "BYE"), board, True), result)
                for board, result in enumerate(results, 1)
            ]
    points = dict(re.findall(r"T([WDL]) +([0-9.]+)", "".join(lines["362"])[:200]))
    section.match_points = "-".join(points.get(*each) for each in zip("WDL", "210", strict=True)) if points else ""


def _numbers(text: str) -> list[int]:
    return [whole_number(each) or 0 for each in text.split()]


def _teams(lines: Lines) -> tuple[dict[int, str], dict[int, list[int]]]:
    """Return each team's name and players, by its number."""
    listed = [(whole_number(line[4:7]) or 0, line[8:40], line[73:]) for line in lines["310"]]
    listed = listed or [(number, line[4:36], line[36:]) for number, line in enumerate(lines["013"], 1)]
    names = {number: name.strip() or f"Team {number}" for number, name, _ in listed if number}
    return names, {number: _numbers(players) for number, _, players in listed if number}


def _line_ups(section: Section, players: Mapping[int, list[int]], lines: Lines) -> dict[_Side, _LineUp]:
    """Return those who had a game or won by forfeit, for each team and round. Record 300 gives an unusual order."""
    entries = {entry.number: entry for entry in section.entries}
    line_ups: defaultdict[_Side, _LineUp] = defaultdict(list)
    for team, own in players.items():
        for entry in filter(None, map(entries.get, dict.fromkeys(own))):
            for number, cell in entry.cells:
                if cell.opponent or (cell.score == 2 and cell.kind != Kind.PAIRING_BYE):
                    line_ups[number, team].append((entry.number, cell))
    for numbers in (_numbers(line[4:]) for line in lines["300"]):
        if len(numbers) > 3 and (side := (numbers[0], numbers[1])) in line_ups:
            board_of = {player: board for board, player in enumerate(numbers[3:])}
            line_ups[side].sort(key=lambda seat: board_of.get(seat[0], len(numbers)))
    return line_ups


def _boards(ours: _LineUp, theirs: _LineUp) -> list[tuple[int, int]]:
    """Return the two players on each board. A player with no opponent keeps the place that the line-up gives."""
    longer, shorter = sorted((ours, theirs), key=len, reverse=True)
    boards = [(player, cell.opponent) for player, cell in longer]
    for at, (player, cell) in enumerate(shorter):
        if not cell.opponent:
            boards.insert(at, (player, 0))
    return boards


def _unplayed(lines: Lines, size: int) -> Iterator[tuple[int, int, int, list[Result]]]:
    """Yield the round, the two teams and the boards' results of each forfeited match and each team's bye."""
    for line in lines["330"]:
        if line[4:6] in _BY_FORFEIT and len(numbers := _numbers(line[6:])) == 3:
            yield numbers[0], numbers[1], numbers[2], [_BY_FORFEIT[line[4:6]]] * size
    for line in lines["240"]:
        number, *teams = _numbers(line[5:]) or [0]
        for team in teams if line[4:5] in ("F", "H") else ():
            yield number, team, _BYE, _worth(size if line[4] == "F" else size / 2, size)
    for line in lines["320"]:
        for number, at in enumerate(range(14, len(line), 4), 1):
            if team := whole_number(line[at : at + 3]) or 0:
                yield number, team, _BYE, _worth(read_total(line[9:13]) or 0, size)


def _worth(points: float, size: int) -> list[Result]:
    """Return results on this many boards that add up to a bye's game points."""
    halves = min(round(2 * points), 2 * size)
    return [Result(halves // size + (board < halves % size)) for board in range(size)]

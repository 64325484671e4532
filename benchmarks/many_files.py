"""A federation's season as thousands of small files, beside the `trf` package's parse of the same events.

`run.py many_files=400` uses 400 files in place of 2,000. Growth is timed at ten times as many.
"""

import random
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import timing

from ratingbook.formats.dbase import table_bytes

FILES, PLAYERS, ROUNDS = 2000, 40, 5
EVENTS_A_PLAYER, TOWN, WEEKENDS = 8, 200, 100
FIRST_SATURDAY = date(2024, 3, 2)
FIRST_NAMES = ("Ann", "Bob", "Cyril", "Dina", "Edgar", "Flora", "Gil", "Hana", "Ivo", "Joan", "Karl", "Lucy", "Max")
SYLLABLES = [first + second for first in "bdfghklmnprstvz" for second in ("a", "e", "i", "o", "u", "ar", "en", "ol")]
TITLES = ("Open", "Weekend Swiss", "Congress", "Championship")
PARSE = """
import pathlib, sys, trf
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    with path.open(encoding="utf-8") as file:
        trf.load(file)
"""


class Player(NamedTuple):
    number: int
    name: str
    rating: int
    born: date


class Cell(NamedTuple):
    opponent: int  # 0 for a bye
    colour: str
    score: int  # in half points
    played: bool


@dataclass
class Event:
    title: str
    days: list[date]
    players: list[Player]
    cells: list[list[Cell]] = field(default_factory=lambda: [[] for _ in range(PLAYERS)])

    def rows(self) -> list[tuple[int, Player, list[Cell], float]]:
        return [
            (number, player, cells, sum(cell.score for cell in cells) / 2)
            for number, (player, cells) in enumerate(zip(self.players, self.cells, strict=True), 1)
        ]


def season(files: int) -> list[Event]:
    """Each town has its own players and a few titles that come again. Half the towns may play on each weekend.

    No town plays on two weekends running, when a like game would be asked about.
    """
    chance = random.Random(files)
    towns = -(-files * PLAYERS // (EVENTS_A_PLAYER * TOWN))
    words = set()
    while len(words) < towns * (TOWN + 1):
        words.add("".join(chance.choices(SYLLABLES, k=4)).title())
    names = iter(chance.sample(sorted(words), len(words)))
    events = []
    for town in range(towns):
        place = next(names)
        players = [
            Player(
                town * TOWN + at,
                f"{next(names)}, {chance.choice(FIRST_NAMES)}",
                chance.randint(1400, 2400),
                date(1950, 1, 1) + timedelta(chance.randrange(23_000)),
            )
            for at in range(TOWN)
        ]
        for week in chance.sample(range(town % 2, WEEKENDS, 2), len(range(town, files, towns))):
            days = [FIRST_SATURDAY + timedelta(weeks=week, days=at * 2 // ROUNDS) for at in range(ROUNDS)]
            entered = sorted(chance.sample(players, PLAYERS), key=lambda player: -player.rating)
            events.append(_played(Event(f"{place} {chance.choice(TITLES)}", days, entered), chance))
    events.sort(key=lambda event: event.days[0])
    return events


def _played(event: Event, chance: random.Random) -> Event:
    """A round now and then has two byes, and one game in fifty is forfeited. No two players meet twice."""
    seats = chance.sample(range(PLAYERS), PLAYERS)
    for at in range(ROUNDS):
        for board in range(PLAYERS // 2):
            white, black = chance.sample([seats[board], seats[PLAYERS // 2 + (board + at) % (PLAYERS // 2)]], 2)
            luck, score = chance.random(), chance.choice((0, 0, 1, 2, 2))
            if luck < 0.02:
                cells = Cell(0, "-", 1, False), Cell(0, "-", 2, False)
            else:
                played, score = (False, 2) if luck < 0.04 else (True, score)
                cells = Cell(black + 1, "w", score, played), Cell(white + 1, "b", 2 - score, played)
            event.cells[white].append(cells[0])
            event.cells[black].append(cells[1])
    return event


def trf(event: Event) -> dict[str, str]:
    def block(cell: Cell) -> str:
        result = ("0=1" if cell.played else "- +" if cell.opponent else "ZHU")[cell.score]
        return f"  {cell.opponent or '0000':>4} {cell.colour} {result}"

    lines = [
        f"012 {event.title}",
        f"042 {event.days[0]:%Y/%m/%d}",
        f"052 {event.days[-1]:%Y/%m/%d}",
        f"062 {PLAYERS}",
        "122 90 min + 30 sec",
        "132".ljust(89) + "".join(f"  {day:%y/%m/%d}" for day in event.days),
    ]
    lines += [
        f"001 {number:4} m    {player.name:33} {player.rating:4} NED {10**6 + player.number:11} "
        f"{player.born:%Y/%m/%d} {total:4} {number:4}{''.join(map(block, cells))}"
        for number, player, cells, total in event.rows()
    ]
    return {".trf": "\n".join(lines) + "\n"}


def _letter(cell: Cell) -> str:
    return ("LDW" if cell.played else "F X" if cell.opponent else "UHB")[cell.score]


def us_chess(event: Event) -> dict[str, str]:
    lines = [
        f"Event {event.title} ({event.days[-1]:%Y%m%d}0001)",
        f"Event Date(s) {event.days[0]} thru {event.days[-1]}",
        "Section 1 - OPEN",
        f"Stats {ROUNDS} Rounds, {PLAYERS} Players; K Factor: F Rating Sys: R Tnmt Type: S",
        "Time Control: G/90;+30",
    ]
    for number, player, cells, total in event.rows():
        results = "".join(f"{_letter(cell)}{cell.opponent or '':4}|" for cell in cells)
        colours = "".join(f"{cell.colour.upper() * cell.played:5}|" for cell in cells)
        lines += [
            "-" * 77,
            f"{number:5} | {player.name:32}|{total:<5}|{results}",
            f"   WI | {10**7 + player.number} / R: {player.rating}   ->{player.rating}     |     |{colours}",
        ]
    return {".txt": "\n".join(lines) + "\n"}


def dbf(event: Event) -> dict[str, bytes]:
    def table(*records: dict[str, str]) -> bytes:
        return table_bytes({name: max(len(each[name]) for each in records) for name in records[0]}, records)

    start, end = (f"{day:%Y%m%d}" for day in (event.days[0], event.days[-1]))
    players = [
        {"D_SEC_NUM": "1", "D_PAIR_NUM": str(number), "D_MEM_ID": str(10**7 + player.number)}
        | {"D_NAME": player.name, "D_RATING": str(player.rating)}
        | {
            f"D_RND{at:02}": f"{_letter(cell)}{cell.opponent}{cell.colour.upper() * cell.played}"
            for at, cell in enumerate(cells, 1)
        }
        for number, player, cells, _ in event.rows()
    ]
    return {
        "/THEXPORT.DBF": table({"H_FORMAT": "2C", "H_NAME": event.title, "H_BEG_DATE": start, "H_END_DATE": end}),
        "/TSEXPORT.DBF": table({"S_SEC_NUM": "1", "S_SEC_NAME": "Open", "S_TIMECTL": "G/90;+30"}),
        "/TDEXPORT.DBF": table(*players),
    }


def html(event: Event) -> dict[str, str]:
    def shown(cell: Cell) -> str:
        if not cell.opponent:
            return f"-{'0½1'[cell.score]}"
        return f"{cell.opponent}{cell.colour}{('0½1' if cell.played else '- +')[cell.score]}"

    rows = [["No.", "Name", "FideID", "Rtg", *(f"{at}.Rd" for at in range(1, ROUNDS + 1)), "Pts."]]
    rows += [
        [number, player.name, 10**6 + player.number, player.rating, *map(shown, cells), total]
        for number, player, cells, total in event.rows()
    ]
    table = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    dates = f"<table><tr><td>Date</td><td>{event.days[0]:%Y/%m/%d} to {event.days[-1]:%Y/%m/%d}</td></tr></table>"
    return {".html": f"<html><body><h2>{event.title}</h2>{dates}<table>{table}</table></body></html>"}


def csv(event: Event) -> dict[str, str]:
    lines = ["date,event,round,white,white_fide_id,black,black_fide_id,result"]
    for at, day in enumerate(event.days):
        for _, player, cells, _ in event.rows():
            if (cell := cells[at]).colour == "w":
                other = event.players[cell.opponent - 1]
                result = ("0-1", "1/2-1/2", "1-0")[cell.score] if cell.played else "+/-"
                sides = ",".join(f'"{each.name}",{10**6 + each.number}' for each in (player, other))
                lines.append(f"{day},{event.title},{at + 1},{sides},{result}")
    return {".csv": "\n".join(lines) + "\n"}


# Each gives an event's files, by the ends of their names.
WRITERS: dict[str, Callable] = {"TRF": trf, "US Chess text": us_chess, "DBF": dbf, "HTML": html, "CSV": csv}


def saved(events: list[Event], form: str, name: str) -> Path:
    folder = timing.DATA / f"many-{name}-{WRITERS[form].__name__}"
    shutil.rmtree(folder, ignore_errors=True)
    for at, event in enumerate(events):
        for ending, content in WRITERS[form](event).items():
            path = folder / f"{name}-{at:05}{ending}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def parse(folder: Path) -> timing.Timing:
    return timing.process([sys.executable, "-c", PARSE, folder])


def rate(folder: Path, players: int) -> timing.Timing:
    command = [*timing.RATINGBOOK, "rate", folder, "--rules", "elo", "--format", "csv"]
    timed = timing.process(command)
    assert len(timed.output.read_text(encoding="utf-8").splitlines()) == 1 + players
    return timed


def imports(folder: Path, one_more: Path) -> list[timing.Timing]:
    """Return the times to import the folder into a new book, the same folder again, and then one more file."""
    book, runs = timing.DATA / "many.ratingbook", []
    for _ in range(timing.RUNS):
        for path in timing.DATA.glob(f"{book.name}*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        timing.process([*timing.RATINGBOOK, "init", book, "--rules", "elo"], 1)
        command = [*timing.RATINGBOOK, "import", "--book", book]
        runs.append([timing.process([*command, given], 1) for given in (folder, folder, one_more)])
    return [sorted(step)[len(step) // 2] for step in zip(*runs, strict=True)]


def timed_trf(files: int) -> tuple[list[Event], timing.Timing, timing.Timing]:
    *events, last = season(files + 1)
    folder, one_more = saved(events, "TRF", str(files)), saved([last], "TRF", "last")
    peer, rated, (first, again, added) = parse(folder), rate(folder, _players(events)), imports(folder, one_more)
    jobs = {"`rate`": rated, "`import`": first, "`import` again": again}
    for job, ours in jobs.items():
        timing.report(f"{job}, {files:,} TRF files", ours, "`trf` parses them", peer)
    timing.report("`import` one more file into that book", added, f"importing the {files:,}", first)
    return events, rated, first


def _players(events: list[Event]) -> int:
    return len({player.number for event in events for player in event.players})


def main(files: int = FILES) -> None:
    events, rated, imported = timed_trf(files)
    for form in list(WRITERS)[1:]:
        ours = rate(saved(events, form, str(files)), _players(events))
        timing.report(f"`rate`, {files:,} events as {form}", ours, "as TRF", rated)
    _, more_rated, more_imported = timed_trf(10 * files)
    timing.growth("`rate`, by TRF files", {files: rated, 10 * files: more_rated})
    timing.growth("`import`, by TRF files", {files: imported, 10 * files: more_imported})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Every reader and writer, `audit`, and one event in many files, each at three sizes."""

import bz2
import gzip
import io
import json
import random
import sys
from datetime import date, timedelta
from functools import partial
from importlib import import_module

import polars as pl
import timing
from seasons import season
from xlsxwriter import Workbook

import ratingbook
from ratingbook.intake.options import Reading
from ratingbook.office.export import EVENT_FORMS, LIST_FORMS, event_files, list_files
from ratingbook.office.rating import record_of
from ratingbook.rulebooks import open_rulebook

PLAYERS, GAMES, FILES = (80, 800, 8000), (2000, 20_000, 200_000), (4, 40, 400)
ROUNDS = 11
FIRST = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Hal", "Ida", "Jo")


def event(size, rounds=ROUNDS):
    """Each player's name, rating, and a (opponent, colour, half points) for each round."""
    chance = random.Random(size)
    players = [
        (
            f"{''.join(chance.choices('bcdfghklmnprstvaeiou', k=9)).title()}, {chance.choice(FIRST)}",
            chance.randint(1400, 2500),
            [],
        )
        for _ in range(size)
    ]
    for _ in range(rounds):
        order = chance.sample(range(size), size)
        for white, black in zip(order[::2], order[1::2], strict=True):
            score = chance.randint(0, 2)
            players[white][2].append((black + 1, "w", score))
            players[black][2].append((white + 1, "b", 2 - score))
    return [(number, *player, sum(cell[2] for cell in player[2]) / 2) for number, player in enumerate(players, 1)]


def trf(players, title="Open", day="2025/05/10"):
    lines = [
        f"001 {number:4}      {name:33} {rating:4}     {10**6 + number:11} {'':10} {total:4}     "
        + "".join(f"  {other:4} {colour} {'0=1'[score]}" for other, colour, score in cells)
        for number, name, rating, cells, total in players
    ]
    return "\n".join([f"012 {title}", f"042 {day}", f"052 {day}", *lines])


def us_cell(cell):
    return f"{'LDW'[cell[2]]}{cell[0]:4}|"


def msa(players):
    return "\n".join(
        f"{number:5} | {name:32}|{total:<5}|{''.join(map(us_cell, cells))}\n"
        f"   WI | {10**7 + number} / R: {rating}   ->{rating}     |     "
        f"|{''.join(cell[1].upper() + '    |' for cell in cells)}"
        for number, name, rating, cells, total in players
    )


def standings(players):
    def outcome(at, other, colour, score):
        return {"roundNumber": at, "outcome": ("Loss", "Draw", "Win")[score], "opponentOrdinal": other}

    items = [
        {
            "ordinal": number,
            "lastName": name,
            "score": total,
            "roundOutcomes": [outcome(at, *cell) for at, cell in enumerate(cells, 1)],
            "ratings": [{"ratingSystem": "R", "preRating": rating}],
        }
        for number, name, rating, cells, total in players
    ]
    return json.dumps({"items": items})


def rows(players):
    yield ["No.", "Name", "Rtg", *(f"{at}.Rd" for at in range(1, ROUNDS + 1)), "Pts."]
    for number, name, rating, cells, total in players:
        yield [number, name, rating, *(f"{other}{colour}{'0½1'[score]}" for other, colour, score in cells), total]


def page(players):
    return (
        "<table>"
        + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows(players))
        + "</table>"
    )


def sheet(players):
    return "\n".join(";".join(map(str, row)) for row in rows(players))


def workbook(players):
    out = io.BytesIO()
    with Workbook(out) as book:
        cells = book.add_worksheet()
        for at, row in enumerate(rows(players)):
            cells.write_row(at, 0, row)
    return out.getvalue()


def wintd(players):
    lines = [
        f"{number:4}.    {f'{name} ({number}) ':.<30} {rating:6} "
        + "".join(f"{'LDW'[score]}{other:<5}" for other, _, score in cells)
        + f" {total:4}"
        for number, name, rating, cells, total in players
    ]
    labels = "".join(f"Rd {at:<3}" for at in range(1, ROUNDS + 1))
    return "\n".join([f"  No.       {'Name(Team)':29} Rate {labels}Score", *lines])


def emailed(players):
    return "\n".join(
        f"{10**7 + number} {number:4} {name:17} WI {rating:4} {rating:4} "
        + " ".join(f"{'LDW'[score]}{other:->4}" for other, _, score in cells)
        + f" {total}"
        for number, name, rating, cells, total in players
    )


def swisssys(players):
    entries = [
        {"Pair number": number, "Name": name, "Results": [f"{'-=+'[s]};{o};{c.upper()}" for o, c, s in cells]}
        for number, name, _, cells, _ in players
    ]
    return json.dumps({"Sections": [{"Section name": "Open", "Players": entries}]})


SPELLINGS = {
    "TRF": trf,
    "US Chess text": msa,
    "US Chess JSON": standings,
    "US Chess e-mail": emailed,
    "SwissSys": swisssys,
    "HTML": page,
    "CSV": sheet,
    "xlsx": workbook,
    "WinTD": wintd,
}


def saved(name, content):
    path = timing.DATA / f"formats-{name}"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def growth(job, sizes, call_of):
    """`call_of` makes the data for a size, and gives the call to time."""
    calls = {size: call_of(size) for size in sizes}
    calls[sizes[0]]()  # imports what the job needs
    timing.growth(job, {size: timing.call(call) for size, call in calls.items()})


def reading(paths, games):
    def call():
        assert len(ratingbook.read(paths).table) == games

    return call


def whole_process():
    for name, write in SPELLINGS.items():
        times = []
        for size in (2000, 20):
            path = saved("event", write(event(size)))
            times.append(timing.process([*timing.RATINGBOOK, "read", path, "--format", "csv"]))
            assert len(times[-1].output.read_text(encoding="utf-8").splitlines()) == 1 + size * ROUNDS // 2
        timing.report(f"Read a crosstable of 2,000 players, {name}", times[0], "20 players", times[1])


def dbf_zip(players):
    return event_files(as_record(players), 0, "dbf").as_one()


def as_record(players):
    return record_of([saved("source", trf(players))], open_rulebook("fide"), Reading())[0]


def crosstables():
    def call_of(write, size):
        return reading(saved(size, write(event(size))), size * ROUNDS // 2)

    for name, write in {**SPELLINGS, "DBF files": dbf_zip}.items():
        growth(f"`read()` of a crosstable, {name}, by players", PLAYERS, partial(call_of, write))


def written(method):
    def write(games):
        getattr(games, method)(out := io.BytesIO())
        return out.getvalue()

    return write


def pgn(games):
    tags = "".join(f'[{name.title()} "{{}}"]\n' for name in games.columns)
    text = pl.format(tags + "\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 {}\n\n", *games.columns, "result")
    return games.select(text.str.join()).item()


def tables():
    plain = written("write_csv")
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    writers = {
        "CSV": plain,
        "Latin-1 CSV": lambda games: games.write_csv().replace("or", "ör").encode("latin-1"),
        "UTF-16 CSV": lambda games: games.write_csv().encode("utf-16"),
        "gzip": lambda games: gzip.compress(plain(games), 1),
        "bz2": lambda games: bz2.compress(plain(games)),
        "zstd": lambda games: zstd.compress(plain(games)),
        "Parquet": written("write_parquet"),
        "PGN": pgn,
        "xlsx": written("write_excel"),
    }

    def call_of(write, size):
        return reading(saved(size, write(season(size))), size)

    for name, write in writers.items():
        growth(f"`read()` of games, {name}", GAMES, partial(call_of, write))
    workbook = timing.DATA / f"formats-{GAMES[-1]}"  # the last file written
    ours, peer = timing.call(reading(workbook, GAMES[-1])), timing.call(lambda: pl.read_excel(workbook.read_bytes()))
    timing.report(f"`read()` of xlsx, {GAMES[-1]:,} games", ours, "`polars.read_excel`", peer)


def several_files():
    def weekly(files):
        days = [date(2015, 1, 3) + timedelta(weeks=week) for week in range(files)]
        texts = [trf(event(20, 4), f"Open {day}", f"{day:%Y/%m/%d}") for day in days]
        return reading([saved(f"{files}-{at}", text) for at, text in enumerate(texts)], 40 * files)

    def twice(size):
        players = event(size)
        paths = [saved(f"{size}.trf", trf(players)), saved(f"{size}.zip", dbf_zip(players))]
        return reading(paths, size * ROUNDS // 2)

    growth("`read()` of a club's weekly crosstables, by files", FILES, weekly)
    growth("`read()` of one event as TRF and as DBF, by players", PLAYERS, twice)


def audits():
    def call_of(text):
        return partial(ratingbook.audit, saved(len(text), text), date="2025-05-10")

    growth("`audit()`, every figure differing, by players", PLAYERS, lambda size: call_of(msa(event(size))))
    growth("`audit()` of 20-player sections", (1, 10, 100), lambda n: call_of("\n".join([msa(event(20))] * n)))


def exports():
    def of_event(form, size):
        return partial(event_files, as_record(event(size)), 0, form, rulebook=open_rulebook("fide"))

    def of_list(form, size):
        return partial(list_files, ratingbook.rate(season(20 * size), "elo").table, form)

    for form in EVENT_FORMS:
        growth(f"Export an event, {form}, by players", PLAYERS, partial(of_event, form))
    for form in LIST_FORMS:
        growth(f"Export a list, {form}, by players", (500, 5000, 50_000), partial(of_list, form))


JOBS = (whole_process, crosstables, tables, several_files, audits, exports)


def main():
    timing.DATA.mkdir(parents=True, exist_ok=True)
    for job in JOBS:
        job()


if __name__ == "__main__":
    main()

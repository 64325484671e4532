"""Every page at three sizes, the site under load, and the static site. It asks only servers that it starts."""

import asyncio
import itertools
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
import polars as pl
from seasons import season, season_file
from timing import BARE_ELO, DATA, RATINGBOOK, Timing, call, growth, process, report

from ratingbook.office.book import Book

CLIENTS, REQUESTS, LONGEST = 20, 3000, 60
SIZES = (10_000, 100_000, 1_000_000)
ROW, LISTED = pl.int_range(pl.len()), "2026-06-30"
PLAYER = (
    "/players/1", "/players/1?all=yes", "/api/players/1", "/csv/players/1.csv", "/desk/games?player=%231",
    "/desk/players/1", "/desk/players/1/working",
)  # fmt: skip
EVENT = (
    "/events/1",
    "/api/events/1/standings",
    "/frame/standings/1",
    "/download/standings/1.xlsx",
    "/api/events/1",
    "/csv/events/1.csv",
    "/desk/events/1",
    "/desk/games/1",
)
EVENTS = ("/events", "/events?q=77", "/api/events?limit=100", "/api/events", "/desk/games", "/desk/games?q=77")
OTHERS = (
    "/", "/?q=ka", "/?all=yes", "/?show=Established", "/published", f"/published/{LISTED}", "/rules", "/data",
    "/calculator?rating=1500&opponent=1600&result=1-0", "/names?q=ka", "/api/ratings?limit=100", "/api/ratings",
    "/api/published", "/csv/lists/regular.csv", "/desk", "/desk/log", "/desk/players", "/desk/names?q=ka",
    "/desk/games?pending=yes", f"/desk/players/1/working?since={LISTED}", "/desk/import", "/desk/enter", "/desk/queue",
    "/desk/report", "/desk/enrol", "/desk/publish", "/desk/settings", "/desk/accounts", "/desk/password", "/desk/check",
    "/season", "/season?sort=player", "/api/season?limit=100", "/api/season/highlights", "/frame/season?top=20",
    "/download/season.xlsx", "/frame/lists/regular?top=20", "/download/lists/regular.xlsx",
    "/desk/backup", "/desk/backups", "/desk/export", "/desk/export/list?format=csv",
)  # fmt: skip
# Each shape of book, with the pages that it could slow down.
SHAPES = {
    "20-player sections": ({}, (*PLAYER, *EVENT, *EVENTS, *OTHERS)),
    "one player in 2% of the games": (
        {"white": pl.when(ROW % 50 == 0).then(pl.lit("Busy")).otherwise("white")},
        PLAYER,
    ),
    "one huge event": ({"event": pl.lit("Open"), "date": pl.date(2026, 1, 1)}, EVENT),
    "an event for each game": ({"event": "Game " + ROW.cast(pl.String)}, EVENTS),
}


def book_of(games: pl.DataFrame, rules: str, folder: Path) -> Book:
    book = Book.create(Path(tempfile.mkdtemp(dir=folder)) / "club.ratingbook", rules, start=1500)
    book.import_results(games, overlap="different")  # the odd shapes repeat some rounds by chance
    return book


@contextmanager
def served(book: Book, started: Callable[[int], object] = int) -> Iterator[httpx.Client]:
    """An officer who has signed in. Any answer but 200 is an error. `started` is given the server's process id."""
    command = [*RATINGBOOK, "serve", "--book", str(book.path), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            started(server.pid)
            address, link = re.findall(r"http://\S+", "".join(server.stdout.readline() for _ in range(3)))
            with httpx.Client(base_url=address, follow_redirects=True, trust_env=False, timeout=LONGEST) as officer:
                submit(officer, link, name="Olive", password="three plain words", again="three plain words")
                yield officer
        finally:
            server.terminate()


def submit(officer: httpx.Client, path: str, **fields: str) -> None:
    token = re.search(r'name="token" value="([^"]+)"', officer.get("/signin").text)[1]
    officer.post(path, data={"token": token, **fields}).raise_for_status()


def afresh(officer: httpx.Client, path: str, asked: Iterator[int] = itertools.count()) -> None:  # noqa: B008
    """With a query of its own each time, or the page would come from the site's cache."""
    officer.get(f"{path}{'&' if '?' in path else '?'}n={next(asked)}").raise_for_status()


def until_ready(officer: httpx.Client, path: str) -> None:
    while "being worked out" in (answer := officer.get(path)).text:
        pass
    answer.raise_for_status()


def slow_work(officer: httpx.Client, book: Book, size: int) -> Iterator[tuple[str, Timing]]:
    """What replays or fits the whole book."""
    white, black = book.ratings().table["player"].head(2)
    previews = {
        "a correction": ("/desk/games/1", {"result": "*", "was:result": "1-0"}),
        "a typed game": ("/desk/enter", {"white": white, "black": black, "result": "1-0", "date": "2026-12-01"}),
        "a published list": ("/desk/publish", {"date": "2026-11-30"}),
    }
    for name, (path, fields) in previews.items():
        yield f"preview of {name}", call(partial(submit, officer, path, **fields), 1)
    predict = str(httpx.URL("/predict", params={"white": white, "black": black}))
    yield "the fit that a first /predict waits for", call(partial(until_ready, officer, predict), 1)
    yield "/predict", call(partial(afresh, officer, predict))
    yield "/desk/health, until ready", call(partial(until_ready, officer, "/desk/health"), 1)
    if size < SIZES[-1]:  # the benchmark of the analysis has the largest
        yield "/desk/backtest, until ready", call(partial(until_ready, officer, "/desk/backtest"), 1)


def every_page(shape: str, folder: Path, sizes: tuple[int, ...] = SIZES) -> None:
    columns, paths = SHAPES[shape]
    found: dict[str, dict[int, Timing]] = defaultdict(dict)
    for size in sizes:
        book = book_of(season(size).with_columns(**columns), "uschess", folder)
        book.publish(LISTED)
        book.edit(5, initials_only=True)
        began = time.perf_counter()
        with served(book) as officer:
            found["starting, and signing in"][size] = Timing(time.perf_counter() - began)
            for path in paths:
                found[path][size] = call(partial(afresh, officer, path))
            for job, timing in () if columns else slow_work(officer, book, size):
                found[job][size] = timing
    for job, timings in found.items():
        growth(f"site, {shape}: {job}", timings)


def load(port: int, path: Callable[[], str], most: int = REQUESTS, going: Callable[[], bool] = lambda: True) -> Timing:
    """The 95th percentile of the waits. Any answer but 200 is an error. Bare sockets keep the clients' own cost low."""
    waits, deadline = [], time.monotonic() + LONGEST

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while len(waits) < most and time.monotonic() < deadline and going():
            began = time.perf_counter()
            writer.write(f"GET {path()} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(f"a request failed: {head!r}")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - began)
        writer.close()

    async def everyone() -> None:
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(CLIENTS))), 2 * LONGEST)

    asyncio.run(everyone())
    return Timing(statistics.quantiles(waits, n=20)[-1])


def under_load(rules: str, folder: Path) -> None:
    chance, book = random.Random(1), book_of(season(1_000_000), rules, folder)
    with served(book) as officer:
        port, listed = officer.base_url.port, officer.get("/api/ratings").json()
        events = officer.get("/api/events").json()
        first, listing = call(partial(afresh, officer, "/season"), 1), [*RATINGBOOK, "list", "--book", book.path]
        report(f"site, {rules}, 1M games: the first season page", first, "printing the list", process(listing, 1))
        season_pages = max(1, int(officer.get("/api/season?limit=1").headers["x-total-count"]) // 100)
        jobs = {
            "list": lambda: f"/?page={chance.randint(1, len(listed) // 100)}",
            "search": lambda: f"/?q={chance.choice(listed)['player'].split()[1][:5]}",
            "player": lambda: f"/players/{chance.choice(listed)['page']}",
            "standings": lambda: f"/events/{chance.choice(events)['event']}",
            # With a query of its own each time, or the few pages of a season would all come from the cache.
            "season": lambda: f"/season?page={chance.randint(1, season_pages)}&n={chance.random()}",
        }
        load(port, lambda: "/alive", 500)
        for name, path in jobs.items():
            trivial = load(port, lambda: "/alive")
            report(
                f"site, {rules}, 1M games: {name} pages, p95 of 20 clients", load(port, path), "trivial route", trivial
            )

        late = season(100_000, seed=2).with_columns(event="Late " + season(100_000)["event"])
        late.write_csv(file := folder / "late.csv")
        command = [*RATINGBOOK, "import", str(file), "--book", str(book.path), "--accept-new"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as importing:
            during = load(port, jobs["player"], 10 * REQUESTS, lambda: importing.poll() is None)
        if importing.returncode:
            raise RuntimeError("the import failed")
        report(f"site, {rules}: player pages during an import, none failing", during, "trivial route", trivial)
        began = time.perf_counter()
        while not officer.get("/api/events?q=late&limit=1").json():
            if time.perf_counter() - began > LONGEST:
                raise RuntimeError("the import never showed")
            time.sleep(0.1)
        shown = Timing(time.perf_counter() - began)
        report(
            f"site, {rules}: until that import shows",
            shown,
            "printing the list",
            process(listing, 1),
        )


def memory(folder: Path, games: int = 300_000, changes: int = 50, most: int = 1500) -> None:
    """The server's memory, on Linux, as one game after another is added.

    After each change the site builds its public pages again. After every fifth it also fits the strengths.
    """
    book, pids, sizes = book_of(season(games), "uschess", folder), [], []
    white, black = book.ratings().table["player"].head(2)

    def megabytes(name: str) -> float:
        return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{pids[0]}/status").read_text())[1]) / 1024

    with served(book, pids.append) as officer:
        for number in range(1, changes + 1):
            submit(officer, "/desk/games/1", **{"result": "*", "was:result": "1-0"})  # a preview
            book.add(white, black, "1-0", date="2026-12-01", event=f"Change {number} of many", overlap="different")
            while not officer.get(f"/api/events?q=change {number} of many&limit=1").json():
                time.sleep(0.1)
            for path in ("/", "/players/1", "/desk", "/desk/players", "/desk/games"):
                afresh(officer, path)
            if number % 5 == 0:
                until_ready(officer, str(httpx.URL("/predict", params={"white": white, "black": black})))
                sizes.append(megabytes("VmRSS"))
        peak = megabytes("VmHWM")
    each = ", ".join(f"{size:,.0f}" for size in sizes)
    print(f"| site, {games:,} games: MB after every fifth of {changes} changes | {each} | {peak:,.0f} MB | | | |")
    if peak > most:
        raise RuntimeError(f"the site took more than {most:,} MB")


def static(folder: Path) -> None:
    """The largest has 10,000 players."""
    timings = {}
    for size in (2_000, 20_000, 200_000):
        book = book_of(season(size), "uschess", folder)
        timings[size] = process([*RATINGBOOK, "site", folder / "site", "--book", book.path], 1)
        shutil.rmtree(folder / "site")
    growth("static site, uschess", timings)
    bare = process([*BARE_ELO, season_file(10_000_000, DATA)], 1)
    report("static site, uschess, 10,000 players", timings[size], "bare Elo, 10M games", bare)


def main() -> None:
    jobs = [static, memory, *(partial(under_load, rules) for rules in ("elo", "uschess"))]
    jobs += [partial(every_page, shape) for shape in SHAPES]
    for job in [memory] if sys.argv[1:] == ["memory"] else jobs:
        with tempfile.TemporaryDirectory() as folder:
            job(Path(folder))


if __name__ == "__main__":
    main()

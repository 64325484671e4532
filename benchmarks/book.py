"""The book's commands and methods. Give the names of parts to run only those: club, federation, sizes, changes."""

import random
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import polars as pl
from seasons import season_file
from timing import BARE_ELO, DATA, IMPORTS, RATINGBOOK, RUNS, Timing, call, growth, in_turn, process, report

from ratingbook import Book

LIST_DAY = date(2026, 12, 1)  # the last day of a generated season
SIZES = (10_000, 100_000, 1_000_000)
Job = tuple[str, list[object], Callable[[Book], object]]  # a name, the command, and the same as a method


def an_event(rows: pl.DataFrame, name: str, day: date) -> pl.DataFrame:
    return rows.with_columns(date=day, event=pl.lit(name))


def a_season_of_changes(path: Path, season: Path, player: str) -> int:
    """A list, and then 50 changes. Returns their number.

    They are 40 weekly events, half of them the player's and 2 late; 8 corrections, 2 of them the player's; 2 rulings.
    """
    book, games, chance = Book(path), pl.read_csv(season, n_rows=5000), random.Random(1)
    listed = book.publish(LIST_DAY).id
    for week in range(40):
        rows = games.slice(50 * week * (week % 2), 50)
        day = LIST_DAY + timedelta(7 * week + 7 - 10 * (week % 20 == 13))
        entered = book.import_results(an_event(rows, f"Week {week}", day), overlap="different").games
        if week % 5 == 4:
            old = chance.randrange(100, 5000)
            at = 0 if week % 20 == 4 else chance.randrange(1, 50)
            game, was = (old + 1, games["result"][old]) if week % 20 == 9 else (entered[at], rows["result"][at])
            book.correct(game, result="0-1" if was == "1-0" else "1-0")
        if week % 20 == 17:
            book.adjust(player if week < 20 else rows["white"][0], "delta", 5, date=day, reason="ruling")
    return book.version - listed


def against(games: int, peer_name: str, peer: Callable[[], Timing], runs: int, rules: str) -> None:
    """The commands that have a speed to keep, as whole processes, each in turn with the peer."""
    season = season_file(games, DATA)
    first = pl.read_csv(season, n_rows=50)
    player, serial = first["black"][0], count()
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        book, results = Path(folder, "bench.ratingbook"), iter(["1/2-1/2", "1-0"] * runs)

        def timed(job: str, arguments: Callable[[], list[object]], runs: int = runs) -> None:
            """`arguments` is called for each run, as a change is not the same work twice."""
            ours, theirs = in_turn(lambda: process([*RATINGBOOK, *arguments(), "--book", book], 1), peer, runs)
            report(f"Book of {games:,} games, `{rules}`: {job}", ours, peer_name, theirs)

        def first_import() -> list[object]:
            book.unlink(missing_ok=True)
            Book.create(book, rules, start=1500)
            return ["import", season]

        def one_event() -> list[object]:
            number = next(serial)
            path = Path(folder, f"event-{number}.csv")
            an_event(first, f"Extra {number}", LIST_DAY - timedelta(number)).write_csv(path)
            return ["import", path, "--overlap", "different"]

        def without_cache() -> list[object]:
            shutil.rmtree(f"{book}-cache", ignore_errors=True)
            return ["list"]

        slow_runs = 1 if games > max(SIZES) else runs
        timed("first import", first_import, slow_runs)
        timed("list", lambda: ["list"])
        timed("player", lambda: ["player", player])
        timed("explain", lambda: ["explain", player])
        timed("add one event", one_event)
        timed("correct the oldest game", lambda: ["correct", 1, "--result", next(results)])
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # a child's peak memory starts from its parent's
            changes = apart.submit(a_season_of_changes, book, season, player).result()
        timed("list, with movement", lambda: ["list"])
        since = ["explain", player, "--since", "last"]
        timed(f"explain --since, over {changes} changes", lambda: since, slow_runs)
        timed("list, with the cache lost", without_cache, slow_runs)


def every_job(season: Path, folder: Path) -> Iterator[Job]:
    """In an order in which each has work to do."""
    games = pl.read_csv(season)
    ann, bob, day = games["white"][0], games["black"][0], str(LIST_DAY)
    sheet, extra = shutil.copy(season, folder / "sheet.csv"), folder / "extra.csv"
    an_event(games.head(50), "Extra", LIST_DAY).write_csv(extra)
    yield "first import", ["import", sheet], lambda book: book.import_results(sheet)
    yield "import again", ["import", sheet], lambda book: book.import_results(sheet)
    one_in_a_hundred = pl.int_range(pl.len()) % 100 == 7
    games.with_columns(result=pl.when(one_in_a_hundred).then(pl.lit("1/2-1/2")).otherwise("result")).write_csv(sheet)
    yield "import --update", ["import", sheet, "--update"], lambda book: book.import_results(sheet, update=True)
    yield "publish", ["publish", "--as-of", day], lambda book: book.publish(day)
    yield "import one event", ["import", extra], lambda book: book.import_results(extra)
    yield "enrol", ["enrol", "Quentin Wyx"], lambda book: book.enrol("Quentin Wyx")
    yield "edit", ["edit", ann, "--club", "North"], lambda book: book.edit(ann, club="North")
    yield "merge", ["merge", "Quentin Wyx", bob], lambda book: book.merge("Quentin Wyx", bob)
    game = ["add", ann, bob, "1-0", "--date", day, "--overlap", "different"]
    yield "add", game, lambda book: book.add(ann, bob, "1-0", date=day, overlap="different")
    eight = games["white"].unique(maintain_order=True).head(8).to_list()
    section = ["event", "new", "Postal", *eight, "--date", day, "--cycles", 2, "--under", 4000]
    yield "event new", section, lambda book: book.new_event("Postal", eight, date=day, cycles=2, under=4000)
    yield "open-games", ["open-games"], lambda book: book.open_games()
    leaving = ["event", "withdraw", "Postal", ann, "--as", "loss", "--date", day]
    yield "event withdraw", leaving, lambda book: book.withdraw("Postal", ann, "loss", date=day)
    yield "correct", ["correct", 1, "--result", "+/-"], lambda book: book.correct(1, result="+/-")
    yield "void", ["void", "--event", "Open 3"], lambda book: book.void(event="Open 3")
    yield "undo", ["undo"], lambda book: book.undo()
    ruling = ["adjust", ann, "--delta", 5, "--date", day, "--reason", "ruling"]
    yield "adjust", ruling, lambda book: book.adjust(ann, "delta", 5, date=day, reason="ruling")
    yield "settings", ["settings", "--start", 1600], lambda book: book.configure(start=1600)
    yield "list", ["list"], lambda book: book.ratings()
    yield "list --as-of", ["list", "--as-of", "2026-01-01"], lambda book: book.ratings("2026-01-01")
    yield "list --published", ["list", "--published", day], lambda book: book.ratings(published=day)
    yield "list --active-since", ["list", "--active-since", day], lambda book: book.ratings(active_since=day)
    yield "list --without-matches", ["list", "--without-matches"], lambda book: book.ratings(without_matches=True)
    yield "games", ["games"], lambda book: book.games()
    yield "games --player", ["games", "--player", ann], lambda book: book.games(ann)
    yield "events", ["events"], lambda book: book.events()
    yield "log", ["log"], lambda book: book.log()
    yield "player", ["player", ann], lambda book: book.player(ann)
    yield "explain", ["explain", ann], lambda book: book.explain(ann)
    yield "explain --since", ["explain", ann, "--since", day], lambda book: book.explain(ann, since=day)
    yield "check", ["check"], lambda book: book.check()
    yield "backup", ["backup", folder / "copy"], lambda book: book.backup(folder / "copy")
    yield "export book", ["export", "book", folder / "out"], lambda book: book.export_book(folder / "out")
    listing = folder / "list.csv"
    yield "export list", ["export", "list", listing], lambda book: book.export_list(listing)


def at_three_sizes(rules: str, as_commands: bool) -> None:
    """Each job is timed once. Methods run in one process, so only the first to need the compiler waits for it."""
    timings: defaultdict[str, dict[int, Timing]] = defaultdict(dict)
    for games in SIZES:
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            book = Book.create(Path(folder, "bench.ratingbook"), rules, start=1500)
            for job, command, method in every_job(season_file(games, DATA), Path(folder)):
                timings[job][games] = (
                    process([*RATINGBOOK, *command, "--book", book.path], 1)
                    if as_commands
                    else call(lambda: method(book), 1)  # noqa: B023
                )
    for job, found in timings.items():
        growth(f"{job}, {rules}, as a {'command' if as_commands else 'method'}", found)


def with_many_changes() -> None:
    """A club that types every game in: 10 a night, among 20 players."""
    names, chance = pl.read_csv(season_file(5000, DATA), n_rows=50)["white"].unique().sort(), random.Random(1)
    timings: defaultdict[str, dict[int, Timing]] = defaultdict(dict)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        book = Book.create(Path(folder, "bench.ratingbook"), "elo", start=1500)
        for changes in (20, 200, 2000):
            while (version := book.version) < changes:
                night = date(2025, 1, 1) + timedelta(version // 10)
                book.add(*chance.sample(list(names), 2), "1-0", date=night, overlap="different")
            for command in (
                ["add", names[0], names[1], "1-0", "--date", "2025-01-01", "--overlap", "different"],
                ["undo"],
                ["list"],
                ["log"],
                ["explain", names[0], "--since", "2025-01-01"],
                ["check"],
            ):
                timings[command[0]][changes] = process([*RATINGBOOK, *command, "--book", book.path], 1)
    for job, found in timings.items():
        growth(f"{job.replace('explain', 'explain --since')}, by the number of changes", found)


def main(*parts: str) -> None:
    parts = parts or ("club", "federation", "sizes", "changes")
    if "club" in parts:
        for rules in ("elo", "uschess"):
            against(5000, "importing Polars, NumPy and Typer", lambda: process(IMPORTS, 1), 2 * RUNS - 1, rules)
    if "federation" in parts:
        bare = process([*BARE_ELO, season_file(10_000_000, DATA)], 1)  # too slow to run before every command
        for rules in ("elo", "uschess"):
            against(10_000_000, "bare Elo script", lambda: bare, RUNS, rules)
    if "sizes" in parts:
        at_three_sizes("elo", as_commands=True)
        for rules in ("elo", "uschess", "fide"):
            at_three_sizes(rules, as_commands=False)
    if "changes" in parts:
        with_many_changes()


if __name__ == "__main__":
    main(*sys.argv[1:])

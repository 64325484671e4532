"""`standings` and a year's `season` against `list`, as whole commands. Each should take at most 1.5 times as long."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from seasons import season_file
from timing import DATA, RATINGBOOK, RUNS, Timing, in_turn, process, report

JOBS = {
    "standings": ["standings", "Open 3"],
    "a year's season": ["season", "--from", "2025-07-01", "--to", "2026-06-30"],
}


def run(book: Path, *arguments: object) -> Timing:
    return process([*RATINGBOOK, *arguments, "--book", book], 1)


def first_after_a_change(book: Path, *arguments: object) -> Timing:
    """A change leaves the list in the cache, but not the history of the ratings."""
    for kept in Path(f"{book}-cache").glob("history-*"):
        kept.unlink()
    return run(book, *arguments)


def main(games: int = 1_000_000) -> None:
    for rules in ("elo", "uschess"):
        season = season_file(games, DATA)
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            book = Path(folder, "bench.ratingbook")
            process([*RATINGBOOK, "init", book, "--rules", rules, "--start", 1500], 1)
            run(book, "import", season)
            for job, arguments in JOBS.items():
                for way, when in ((first_after_a_change, ", first after a change"), (run, "")):
                    ours, peer = in_turn(partial(way, book, *arguments), partial(run, book, "list"), RUNS)
                    report(f"Book of {games:,} games, `{rules}`: {job}{when}", ours, "`list`", peer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

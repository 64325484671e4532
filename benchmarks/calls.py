"""`rate` and `read` in each of their forms, as commands and as Python calls, at three sizes."""

import tempfile
from collections.abc import Callable
from datetime import date
from pathlib import Path

import polars as pl
from seasons import season, season_file
from timing import DATA, RATINGBOOK, Timing, call, growth, process

import ratingbook

SIZES = (10_000, 100_000, 1_000_000)


def commands() -> None:
    paths = {size: season_file(size, DATA) for size in SIZES}
    first = {size: pl.read_csv(path, n_rows=1)["white"][0] for size, path in paths.items()}
    forms: dict[str, Callable[[int], list[object]]] = {
        "`rate`, as a table": lambda size: ["rate", paths[size], "--rules", "elo"],
        "`rate --format json`": lambda size: ["rate", paths[size], "--rules", "elo", "--format", "json"],
        "`rate --explain`": lambda size: ["rate", paths[size], "--rules", "elo", "--explain", first[size]],
        "`read`, as a table": lambda size: ["read", paths[size]],
        "`read --format csv`": lambda size: ["read", paths[size], "--format", "csv"],
    }
    process([*RATINGBOOK, *forms["`rate`, as a table"](SIZES[-1])], runs=1)  # fills the compile cache
    for job, words in forms.items():
        growth(job, {size: process([*RATINGBOOK, *words(size)]) for size in SIZES})


def jobs(games: pl.DataFrame, folder: Path) -> dict[str, Callable[[], object]]:
    def rate(given: object, rules: str = "elo", **more: object) -> ratingbook.Ratings:
        ratings = ratingbook.rate(given, rules, start=1500, compiled=True, **more)
        assert ratings.notes
        return ratings

    names = pl.col("white", "black")
    with_ids = games.with_columns((names.hash() % 10**15).name.suffix("_id"))
    roster = with_ids.select(player="white", id="white_id", rating=1500, games=30).unique(maintain_order=True)
    changes = with_ids.gather_every(100).select("date", "event", player="white_id")
    deltas = changes.with_columns(kind=pl.lit("delta"), value=1)
    prizes = changes.with_columns(kind=pl.lit("prize"), value=1900, amount=5000)
    files = []
    for at, part in enumerate(games.iter_slices(1000)):
        files.append(folder / f"{at}.csv")
        part.write_csv(files[-1])
    spoilt = folder / "spoilt.csv"
    spoilt.write_text(games.write_csv() + f"{date(2026, 12, 1)},Late,1,Reed, Jo,Bob,1-0\n", encoding="utf-8")
    in_pandas, in_arrow, ratings = games.to_pandas(), games.to_arrow(), rate(games)

    def refusal() -> None:
        try:
            rate(spoilt)
        except ratingbook.Refused:
            return
        raise RuntimeError("a row with a cell too many was accepted")

    return {
        "`rate()` of a pandas frame": lambda: rate(in_pandas),
        "`rate()` of an Arrow table": lambda: rate(in_arrow),
        "`rate()` of a file for each 1,000 games": lambda: rate(files, accept_new=True),
        "`rate()` with a roster and ids": lambda: rate(with_ids, roster=roster),
        "`rate()` with an adjustment for each 100 games": lambda: rate(with_ids, adjustments=deltas),
        "`rate()` with a prize for each 100 games": lambda: rate(with_ids, "uschess", adjustments=prizes),
        "`rate()` refusing a file's last line": refusal,
        "`rate().history`": lambda: rate(games).history,
        "`.explain()`": lambda: str(ratings.explain(games["white"][0])),
        "`read()`": lambda: ratingbook.read(games),
    }


def python_calls() -> None:
    timings: dict[str, dict[int, Timing]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            for job, work in jobs(season(size), Path(folder)).items():
                timings.setdefault(job, {})[size] = call(work)
    for job, by_size in timings.items():
        growth(job, by_size)


def main() -> None:
    commands()
    python_calls()


if __name__ == "__main__":
    main()

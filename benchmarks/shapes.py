"""Seasons of awkward shapes, at three sizes. Time for each game should not grow with the size."""

import time
from collections.abc import Callable

import polars as pl
from seasons import SETTINGS, season
from timing import DATA, RATINGBOOK, Timing, process

import ratingbook
from ratingbook.rulebooks import RULEBOOKS

SIZES = (10_000, 100_000, 1_000_000)
ROW = pl.int_range(pl.len())
NAMES = pl.col("white", "black")
SHAPES: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "20-player sections": lambda games: games,
    "an event for each game": lambda games: games.with_columns(event="Game " + ROW.cast(pl.String)),
    "one huge event": lambda games: games.with_columns(
        event=pl.lit("Open"), date=pl.col("date").max(), round=ROW // 10 + 1
    ),
    "one name for all events": lambda games: games.with_columns(event=pl.lit("Club night")),
    "one player in every game": lambda games: games.with_columns(white=pl.lit("Busy Player")),
    "unsorted rows": lambda games: games.sample(fraction=1, shuffle=True, seed=1),
    "long accented names": lambda games: games.with_columns(
        NAMES.str.replace(" ", "ová-Müller de la Peña, Zoë Éloïse ")
    ),
    "an id for each player": lambda games: games.with_columns((NAMES.hash() % 10**15).name.suffix("_id")),
}


def rated(games: pl.DataFrame, rules: str) -> float:
    began = time.perf_counter()
    assert ratingbook.rate(games, rules, start=1500, settings=SETTINGS.get(rules, {}), compiled=True).notes
    return time.perf_counter() - began


def by_shape(sizes: tuple[int, ...] = SIZES) -> None:
    print(f"\n| Shape | Slowest rulebook | {' | '.join(f'{size:,} games' for size in sizes)} |")
    print("|" + "---|" * (2 + len(sizes)))
    seasons = [season(size) for size in sizes]
    for rules in RULEBOOKS:  # fills the compile cache
        rated(seasons[0], rules)
    for name, shape in SHAPES.items():
        frames = [shape(games) for games in seasons]
        times = {rules: [rated(games, rules) for games in frames] for rules in RULEBOOKS}
        slowest = max(times, key=lambda rules: times[rules][-1])
        print(f"| {name} | `{slowest}` | {' | '.join(f'{seconds:.2f} s' for seconds in times[slowest])} |", flush=True)


def monthly_parquet(months: int = 100, games: int = 1_000_000) -> Timing:
    """A hundred million games among a million players."""
    import numpy as np
    from seasons import invented_names

    folder = DATA / "months"
    folder.mkdir(parents=True, exist_ok=True)
    paths, base = [folder / f"{month:03}.parquet" for month in range(months)], season(games, days=28)
    rng = np.random.default_rng(2)
    everyone, regulars = invented_names(1_000_000, rng), pl.concat([base["white"], base["black"]]).unique().sort()
    for month, path in enumerate(paths):
        if not path.exists():
            active = everyone.sample(len(regulars), seed=month)
            base.with_columns(
                NAMES.replace_strict(regulars, active),
                date=pl.col("date").dt.offset_by(f"{month - months}mo"),
                event=pl.col("event") + f" of month {month}",
            ).write_parquet(path)
    return process([*RATINGBOOK, "rate", *paths, "--rules", "elo", "--format", "csv", "--accept-new"], runs=1)


def main() -> None:
    ours = monthly_parquet()
    print(f"| 100 million games from monthly Parquet files | {ours.seconds:.3g} s | {ours.megabytes:,.0f} MB | | | |")
    by_shape()


if __name__ == "__main__":
    main()

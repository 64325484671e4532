"""The whole-history fit against the `whr` and `whole-history-rating` packages, and the commands at three sizes.

Both peers install a module called `whr`, so the second is looked for in a folder of its own:

    pip install --no-deps --target $RATINGBOOK_BENCH_DATA/whole-history-rating whole-history-rating

The race is on the model that all three share: no draws, no White's advantage, a fixed drift, and two virtual draws at
each debut. Each runs until it is within ACCURACY of the optimum, and CPU time is counted. Ours includes laying out the
games; theirs does not.
"""

import multiprocessing
import statistics
import sys
import time
import warnings

import numpy as np
import polars as pl
import timing
from pools import pool
from seasons import season_file
from timing import DATA, RATINGBOOK, Timing

from ratingbook.analysis.careers import CareerMonths
from ratingbook.analysis.fit import POINTS
from ratingbook.analysis.solver import Design, Likelihood, Prior, most_probable

ACCURACY = 0.1  # points, root mean square, after any shift of the whole scale is taken out
DRIFT = 50**2 / 12  # points squared a month
PATIENCE = 30  # seconds; a peer that is not there by then is reported as unfinished
PLAYERS, MONTHS, GAMES = 6000, 120, 300_000
POOLS = {"paired at random": {}, "in sections, with turnover": {"reach": 150, "turnover": True}}


def cpu_seconds(function, *arguments) -> float:
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def decisive_games(terms: dict) -> tuple[np.ndarray, ...]:
    games = pool(PLAYERS, MONTHS, GAMES // MONTHS, advantage=0, draws=0, draws_per_100=0, **terms).games
    white, black = (games[side].str.strip_prefix("Player ").cast(pl.Int32).to_numpy() for side in ("white", "black"))
    month = np.repeat(np.arange(MONTHS, dtype=np.int32), GAMES // MONTHS)
    return white, black, month, (games["result"] == "1-0").to_numpy().astype(float)


def ours(white, black, month, score, points: float) -> np.ndarray:
    """By player, then month. The virtual draws are against one more player, who is held at zero."""
    debut = np.full(PLAYERS, MONTHS, dtype=np.int32)
    for side in (white, black):
        np.minimum.at(debut, side, month)
    seen = np.flatnonzero(debut < MONTHS).astype(np.int32)
    careers = CareerMonths.of(np.r_[white, seen], np.r_[black, np.full_like(seen, PLAYERS)], np.r_[month, debut[seen]])
    design, real = Design(careers, np.zeros((0, careers.knots))), careers.player < PLAYERS
    precision = np.where(careers.debut, 1e-9, POINTS**2 / DRIFT / np.maximum(careers.pauses(), 1))
    prior = Prior(np.zeros(design.size), np.r_[np.where(real, precision, 1e9), 1e12])
    weight = np.r_[np.ones(len(score)), np.full(len(seen), 2.0)]
    likelihood = Likelihood(np.r_[score, np.full(len(seen), 0.5)], weight, np.ones(len(weight)))
    x, _ = most_probable(design, prior, likelihood, np.zeros(design.size), points / POINTS)
    return x[: careers.knots][real] * POINTS


def peer(name: str, games: tuple[np.ndarray, ...], optimum: np.ndarray) -> tuple[float, float]:
    """The time spent in sweeps, and the distance left. It runs in a process of its own."""
    warnings.simplefilter("ignore")
    if name == "whr":
        import whr

        base = whr.Base(w2=DRIFT, virtual_games=2)
    else:
        sys.path.insert(0, str(DATA / name))
        import whr

        base = whr.WHR({"w2": DRIFT, "initial_prior_wins": 1.0})
    for white, black, month, score in zip(*(column.tolist() for column in games), strict=True):
        base.create_game(str(black), str(white), "W" if score else "B", month, 0)
    names, seconds, sweeps = list(map(str, np.union1d(games[0], games[1]))), 0.0, 0
    while True:
        more = sweeps // 8 + 1
        seconds += cpu_seconds(base.iterate, more)
        sweeps += more
        if name == "whr":
            found = [row[1] for player in names for row in base.ratings_for_player(player)]
        else:  # its public figures are rounded
            found = [day.elo for player in names for day in base.players[player].days]
        distance = float(np.std(found - optimum))
        if distance <= ACCURACY or seconds > PATIENCE:
            return seconds, distance


def race(label: str, terms: dict) -> None:
    games = decisive_games(terms)
    optimum = ours(*games, 1e-6)
    assert np.std(ours(*games, 20) - optimum) <= ACCURACY
    our_time = Timing(statistics.median(cpu_seconds(ours, *games, 20) for _ in range(timing.RUNS)))
    for name in ("whr", "whole-history-rating"):
        if name != "whr" and not (DATA / name).is_dir():
            print(f"{name} is not in {DATA}; see the top of {__file__}", file=sys.stderr)
            continue
        with multiprocessing.get_context("spawn").Pool(1) as worker:
            seconds, distance = worker.apply(peer, (name, games, optimum))
        unfinished = f", stopped {distance:.2g} points away" * (distance > ACCURACY)
        timing.report(f"Fit {GAMES:,} games {label}, to {ACCURACY} point", our_time, name + unfinished, Timing(seconds))


def main() -> None:
    for label, terms in POOLS.items():
        race(label, terms)
    commands()


def commands(sizes: tuple[int, ...] = (10_000, 100_000, 1_000_000)) -> None:
    """Whole processes, once each, under the slowest rulebook."""
    seasons, rules = {size: season_file(size, DATA) for size in sizes}, ("--rules", "uschess", "--format", "csv")
    timing.process([*RATINGBOOK, "backtest", season_file(300_000, DATA), *rules], 1)  # fills the compiler's cache
    for command in ("predict", "strength", "health", "backtest"):
        timings = {}
        for size, path in seasons.items():
            players = pl.read_csv(path, n_rows=1).select("white", "black").row(0) if command == "predict" else ()
            timings[size] = timing.process([*RATINGBOOK, command, *players, path, *rules], 1)
        timing.growth(f"`{command}`", timings)


if __name__ == "__main__":
    main()

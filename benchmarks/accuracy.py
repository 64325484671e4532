"""The accuracy figures of docs/analysis.md: `python benchmarks/accuracy.py [pools] [masters]`."""

import sys

import numpy as np
import polars as pl
from pools import coverage, pool
from timing import ROOT

import ratingbook

MASTERS = ROOT.parent / "shared" / "history" / "masters-1970-2016.parquet"
SPANS = ((1970, 2008, 2016), (1970, 2000, 2007), (2000, 2002, 2008), (2008, 2010, 2016), (2014, 2015, 2016))
POOLS = {
    "300 players, 3 years, 108 games each": {},
    "The same with no draws": {"draws": 0, "draws_per_100": 0},
    "The same with half of games between equals drawn": {"draws": 0.5, "draws_per_100": 0},
    "The same with a drift of 120 a year": {"drift": 120},
    "The same with a drift of 15 a year": {"drift": 15},
    "The same with no drift": {"drift": 0},
    "The same with a spread of 400": {"spread": 400},
    "The same in rating sections": {"reach": 150},
    "A club: 30 players, 2 years, 48 games each": {"players": 30, "months": 24, "games_a_month": 30},
    "Sparse: 1,000 players, 2 years, 12 games each": {"players": 1000, "months": 24, "games_a_month": 250},
    "Turnover: 1,000 players, 6 years, 58 games each": {
        "players": 1000,
        "months": 72,
        "games_a_month": 400,
        "turnover": True,
    },
}


def pools() -> None:
    print("| Pool | Present strengths | Through time | Drift, true | Drift, learnt |\n|---|---|---|---|---|")
    for name, terms in POOLS.items():
        rows = []
        for seed in range(3000 // terms.get("players", 300)):
            games, truth = pool(seed=seed, **terms)
            found = ratingbook.strength(games)
            rows.append((*coverage(found, truth), found.constants.yearly_drift))
        now, past, drift = np.mean(rows, axis=0)
        print(f"| {name} | {now:.1%} | {past:.1%} | {terms.get('drift', 50)} | {drift:.0f} |", flush=True)


def masters() -> None:
    games = pl.read_parquet(MASTERS)
    print(
        "| Games of | Scored from | Games | `strength` | Tuned Glicko-2 | Tuned Elo | Below Elo |",
        "|---" * 7 + "|",
        sep="\n",
    )
    for first, since, last in SPANS:
        span = games.filter(pl.col("date").str.head(4).cast(int).is_between(first, last))
        table = ratingbook.backtest(span, since=f"{since}-01-01", tune=True, accept_new=True, overlap="same").table
        loss = dict(table.select("model", "log_loss").rows())
        fit, glicko, elo = loss["strength"], loss["glicko2-tuned"], loss["elo-tuned"]
        figures = f"{table['games'][0]:,} | {fit:.4f} | {glicko:.4f} | {elo:.4f} | {1 - fit / elo:.1%}"
        print(f"| {first}–{last} | {since} | {figures} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("pools", "masters"):
        {"pools": pools, "masters": masters}[part]()

"""Generated seasons: 20-player, five-round sections, about 40 games for each player."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

SECTION, ROUNDS, GAMES_EACH = 20, 5, 40
SETTINGS = {"dwz": {"edition": "2026-06-08"}}
"""What a rulebook needs to rate these seasons, which begin before the DWZ's rules."""
SYLLABLES = [c + v for c in "bdfghklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "el", "or")]


def invented_names(count: int, rng: np.random.Generator) -> pl.Series:
    """Distinct names with no digits, so that the look-alike check has real work to do."""
    syllables = pl.Series(SYLLABLES)
    parts = [syllables.gather(rng.integers(len(SYLLABLES), size=2 * count)) for _ in range(5)]
    names = parts[0] + parts[1] + " " + parts[2] + parts[3] + parts[4]
    return names.unique(maintain_order=True).head(count).str.to_titlecase()


def season(games: int, seed: int = 1, first: date = date(2025, 1, 1), days: int = 700) -> pl.DataFrame:
    """Games in date and round order, with the columns that the bare Elo script expects."""
    rng = np.random.default_rng(seed)
    players = max(1, games * 2 // GAMES_EACH // SECTION) * SECTION
    per_section = SECTION // 2 * ROUNDS
    sections = -(-games // per_section)
    draws = -(-sections * SECTION // players)
    seats = np.concatenate([rng.permutation(players) for _ in range(draws)])
    seats = seats[: sections * SECTION].reshape(sections, 1, SECTION)
    pairs = rng.permuted(np.repeat(seats, ROUNDS, axis=1), axis=2).reshape(-1, 2)[:games]
    strength = rng.normal(1500, 300, players)
    expected = 1 / (1 + 10 ** ((strength[pairs[:, 1]] - strength[pairs[:, 0]]) / 400))
    luck, half_draw = rng.random(games), 0.5 * expected * (1 - expected)
    outcome = (luck < expected + half_draw).astype(int) + (luck < expected - half_draw)
    section = np.arange(games) // per_section
    names = invented_names(players, rng)
    return pl.DataFrame(
        {
            "date": np.datetime64(first) + (section * days // sections).astype("m8[D]"),
            "event": "Open " + pl.Series(section).cast(pl.String),
            "round": np.arange(games) % per_section // (SECTION // 2) + 1,
            "white": names.gather(pairs[:, 0]),
            "black": names.gather(pairs[:, 1]),
            "result": pl.Series(["0-1", "1/2-1/2", "1-0"]).gather(outcome),
        }
    )


def season_file(games: int, folder: Path) -> Path:
    path = folder / f"season-{games}.csv"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        season(games).write_csv(path)
    return path

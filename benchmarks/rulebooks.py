"""The rulebooks: against the bare Elo script and riix, and with their explanations on awkwardly shaped seasons."""

import sys
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

import numpy as np
import polars as pl
from seasons import SETTINGS, season, season_file
from timing import BARE_ELO, DATA, RATINGBOOK, call, growth, process, report

import ratingbook
from ratingbook.rulebooks import RULEBOOKS

# The seasons have no roster, and FIDE rates no game between unrated players. From 2000 few of them drop off its list.
STARTS = {**dict.fromkeys(RULEBOOKS, 1500), "fide": 2000}


def from_csv(games: int) -> None:
    path = season_file(games, DATA)
    bare = process([*BARE_ELO, path])
    for rules in ("uschess", "fide", "glicko", "glicko2"):  # rating.py has the others
        start = STARTS[rules]
        command = [*RATINGBOOK, "rate", path, "--rules", rules, "--start", start, "--format", "csv"]
        ratingbook.rate(season_file(10_000, DATA), rules, start=start, compiled=True)  # fills the compiler's cache
        report(f"`{rules}`, {games:,} games from CSV", process(command), "bare Elo script", bare)


def against_riix(games: int = 1_000_000) -> None:
    """Each side starts from the same frame and ends with ratings, in monthly periods.

    riix runs with its defaults. Its batched method holds a table of games by players, too large for memory here.
    """
    from riix.models.glicko2 import Glicko2
    from riix.utils.data_utils import MatchupDataset

    frame = pl.read_csv(season_file(games, DATA), try_parse_dates=True)
    scored = frame.with_columns(score=pl.col("result").replace_strict({"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}))

    def riix() -> None:
        dataset = MatchupDataset(scored, ["white", "black"], "score", "date", rating_period="30D", verbose=False)
        Glicko2(dataset.competitors).fit_dataset(dataset)

    ratingbook.rate(frame.head(1000), "glicko2", compiled=True)
    ours = call(lambda: ratingbook.rate(frame, "glicko2"))
    report(f"`glicko2`, {games:,} games in a frame", ours, "riix", call(riix, runs=1))


def one_section(players: int, rounds: int = 11) -> pl.DataFrame:
    rng = np.random.default_rng(1)
    pairs = np.concatenate([rng.permutation(players) for _ in range(rounds)]).reshape(-1, 2)
    return _games(pairs, np.arange(len(pairs)) // (players // 2) + 1, rng)


def one_player(games: int) -> pl.DataFrame:
    """All in one section and one period, each against a different opponent: the worst case for every rulebook."""
    number = np.arange(1, games + 1)
    return _games(np.c_[np.zeros_like(number), number], number, np.random.default_rng(1))


def _games(pairs: np.ndarray, rounds: np.ndarray, rng: np.random.Generator) -> pl.DataFrame:
    white, black = ("Player " + pl.Series(side).cast(pl.String) for side in pairs.T)
    results = pl.Series(["0-1", "1/2-1/2", "1-0"]).gather(rng.integers(3, size=len(pairs)))
    table = pl.DataFrame({"round": rounds, "white": white, "black": black, "result": results})
    return table.with_columns(date=date(2026, 3, 7), event=pl.lit("Open"))


def matches(games: int) -> dict:
    """One player in a one-game match against each of a hundred others in turn, all within three years."""
    number = np.arange(games)
    table = _games(np.c_[np.zeros_like(number), number % 100 + 1], np.ones_like(number), np.random.default_rng(1))
    return {
        "games": table.with_columns(event="Match " + pl.Series(number).cast(pl.String), kind=pl.lit("match")),
        "roster": pl.DataFrame({"player": [f"Player {each}" for each in range(101)], "rating": 2000}),
    }


def an_event_each(games: int) -> pl.DataFrame:
    return season(games).with_columns(event="Game " + pl.int_range(pl.len()).cast(pl.String))


def one_career(games: int) -> pl.DataFrame:
    """Ordinary sections, but with one player in every game."""
    return season(games).with_columns(white=pl.lit("Player 0"))


def rated(rules: str, games: pl.DataFrame, **options) -> ratingbook.Ratings:
    return ratingbook.rate(
        games, rules, start=STARTS[rules], settings=SETTINGS.get(rules, {}), compiled=True, **options
    )


def explained(rules: str, games: pl.DataFrame) -> str:
    return str(rated(rules, games).explain("Player 0"))


def slowest(job: str, run: Callable, inputs: dict[int, dict], rulebooks: Iterable[str] = STARTS) -> None:
    """The row of the rulebook that takes longest at the largest size."""
    times = {
        rules: {size: call(partial(run, rules, **given), runs=1) for size, given in inputs.items()}
        for rules in rulebooks
    }
    rules = max(times, key=lambda rules: times[rules][max(inputs)].seconds)
    growth(f"{job}; slowest is `{rules}`", times[rules])


def shapes() -> None:
    """Calls in this process, compiled at every size, so that starting the compiler does not hide the growth."""
    for rules in STARTS:
        explained(rules, one_career(100))  # fills the compiler's cache
    large, small = (10_000, 100_000, 1_000_000), (1_000, 10_000, 100_000)
    for job, run, shape, sizes in (
        ("`rate()`, one 11-round section", rated, lambda games: one_section(games // 11 * 2), large),
        ("`rate()`, one player against all in one event", rated, one_player, large),
        ("`rate()`, an event for each game", rated, an_event_each, large),
        ("`explain()` as text, one player against all in one event", explained, one_player, small),
        ("`explain()` as text, one player in every game of a season", explained, one_career, small),
    ):
        slowest(job, run, {size: {"games": shape(size)} for size in sizes})
    in_matches = {size: matches(size) for size in small}
    slowest("`rate()`, one player in as many matches", rated, in_matches, ("uscf-classic", "uschess"))


def main(games: int = 10_000_000) -> None:
    from_csv(games)
    against_riix()
    shapes()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

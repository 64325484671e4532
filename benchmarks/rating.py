"""Results in, rating list out, beside the peers."""

import random
import sys
from functools import partial
from pathlib import Path

import polars as pl
from seasons import SETTINGS, season, season_file
from timing import BARE_ELO, DATA, IMPORTS, RATINGBOOK, ROOT, RUNS, call, in_turn, process, report

import ratingbook

RULES = ("elo", "ccla", "uscf-classic", "dwz", "cfc", "lichess")


def rules_options(rules: str) -> list[object]:
    settings = (f"--set={name}={value}" for name, value in SETTINGS.get(rules, {}).items())
    return ["--rules", rules, "--start", 1500, *settings]


def rate_command(path: Path, rules: str) -> list[object]:
    return [*RATINGBOOK, "rate", path, *rules_options(rules), "--format", "csv"]


def check_equal(ours: pl.DataFrame, theirs: dict[str, float]) -> None:
    worst = max(abs(exact - theirs[player]) for player, exact in ours.select("player", "exact").iter_rows())
    if len(ours) != len(theirs) or worst > 1e-6:
        raise RuntimeError(f"the Elo ratings differ from the peer's, by up to {worst}")


def csv_to_list(games: int) -> None:
    path = season_file(games, DATA)
    highest = float(process([*BARE_ELO, path], 1).output.read_text())
    pandas = process([sys.executable, Path(__file__).with_name("peers.py"), path], runs=1)
    peer_ratings = dict(pl.read_csv(pandas.output).iter_rows())
    for rules in RULES:
        runs = RUNS if games > 1_000_000 else 3 * RUNS
        ours, bare = in_turn(
            partial(process, rate_command(path, rules), 1), partial(process, [*BARE_ELO, path], 1), runs
        )
        if rules == "elo":
            table = pl.read_csv(process(rate_command(path, rules), 1).output)
            check_equal(table, peer_ratings)
            check_equal(table.head(1), {table["player"][0]: highest})
        report(f"CSV to list, {games:,} games, `{rules}`", ours, "bare Elo script", bare)
        if rules in ("elo", "ccla"):
            report("the same", ours, "pandas + evalica", pandas)


def frame_to_list(games: int) -> None:
    from peers import WINNERS, evalica_elo
    from riix.models.elo import Elo
    from riix.utils.data_utils import MatchupDataset

    frame = season(games)
    lists = frame["white"].to_list(), frame["black"].to_list(), [WINNERS[result] for result in frame["result"]]
    scored = frame.with_columns(score=pl.col("result").replace_strict({"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}))

    def riix_elo() -> dict[str, float]:
        with pl.Config(engine_affinity="in-memory"):  # riix counts on joins keeping their order
            data = MatchupDataset(scored, ["white", "black"], "score", "date", rating_period="1D", verbose=False)
        model = Elo(data.competitors, initial_rating=1500, k=32)
        model.fit_dataset(data)
        return dict(zip(data.competitors, model.ratings, strict=True))

    table = ratingbook.rate(frame, "elo").table
    check_equal(table, evalica_elo(*lists).to_dict())
    check_equal(table, riix_elo())
    for name, peer in (("`evalica.elo`", lambda: evalica_elo(*lists)), ("riix's Elo", riix_elo)):
        ours, theirs = in_turn(lambda: call(lambda: ratingbook.rate(frame, "elo").table, 1), partial(call, peer, 1), 7)
        report(f"`rate()` on a frame, {games:,} games", ours, name, theirs)
        report("the same, called again at once", call(lambda: ratingbook.rate(frame, "elo").table, 7), name, theirs)


def pgn_file(games: int) -> Path:
    """Ten tags and eighty random legal half-moves a game."""
    import chess.pgn

    path, generator, movetexts = DATA / f"season-{games}.pgn", random.Random(1), []
    for _ in range(50):
        board = chess.Board()
        while board.ply() < 80 and not board.is_game_over():
            board.push(generator.choice(list(board.legal_moves)))
        movetexts.append(
            chess.pgn.Game.from_board(board).accept(chess.pgn.StringExporter(headers=False)).rsplit(None, 1)[0]
        )
    with path.open("w", encoding="utf-8") as out:
        for at, (day, event, number, white, black, result) in enumerate(season(games).iter_rows()):
            tags = {
                "Event": event,
                "Site": "?",
                "Date": f"{day:%Y.%m.%d}",
                "Round": number,
                "White": white,
                "Black": black,
                "Result": result,
                "WhiteElo": 1500 + at % 997,
                "BlackElo": 1500 + at % 991,
                "ECO": "A00",
            }
            out.write("".join(f'[{name} "{value}"]\n' for name, value in tags.items()))
            out.write(f"\n{generator.choice(movetexts)} {result}\n\n")
    return path


def reading_pgn(games: int) -> None:
    import chess.pgn

    path = pgn_file(games)

    def python_chess() -> int:
        with path.open(encoding="utf-8") as text:
            return sum(1 for _ in iter(lambda: chess.pgn.read_headers(text), None))

    if not len(ratingbook.read(path).table) == python_chess() == games:
        raise RuntimeError("the readers found different numbers of games")
    report(
        f"`read()` of PGN, {games:,} games",
        call(lambda: ratingbook.read(path).table, runs=5),
        "python-chess `read_headers`",
        call(python_chess),
    )


def club() -> None:
    season_path, roster = (ROOT / "examples" / name for name in ("club-season.csv", "club-roster.csv"))
    for rules in RULES:
        command = [*RATINGBOOK, "rate", season_path, *rules_options(rules), "--roster", roster]
        ours, imports = in_turn(partial(process, command, 1), partial(process, IMPORTS, 1), 21)
        report(f"A club's file, `{rules}`", ours, "importing Polars, NumPy, Typer", imports)


def main() -> None:
    for rules in RULES:  # fills the compile cache
        process(rate_command(season_file(1_000_000, DATA), rules), runs=1)
    club()
    for games in (10_000, 1_000_000, 10_000_000):
        csv_to_list(games)
    frame_to_list(1_000_000)
    reading_pgn(200_000)


if __name__ == "__main__":
    main()

"""Real files from ../shared, against their manifest and an independent Elo."""

import csv
import io

import polars as pl
import pytest
from pytest import approx

import ratingbook

FOUNDING = ["ccla", "uscf-classic", "elo"]


def counts(ratings):
    return ratings.table["player"].n_unique(), ratings.table["games"].sum() // 2


@pytest.mark.parametrize("rules", FOUNDING)
def test_samples_give_the_players_and_games_of_their_manifest(shared, rules):
    with (shared / "samples/manifest.csv").open(encoding="utf-8") as manifest:
        rows = [
            row
            for row in csv.DictReader(manifest)
            if row["format"] == "pgn" or row["file"].endswith(("knockout.csv", "pool.csv"))
        ]
    assert len(rows) == 7
    for row in rows:
        ratings = ratingbook.rate(shared / "samples" / row["file"], rules, start=1500, date_is_end=True)
        assert counts(ratings) == (int(row["players"]), int(row["played_games"])), row["file"]


@pytest.mark.parametrize("rules", FOUNDING)
def test_the_broken_row_is_named_and_the_mended_file_is_rated(shared, rules):
    path = shared / "samples/club-sheet/swiss.csv"
    with pytest.raises(ratingbook.Refused) as caught:
        ratingbook.rate(path, rules, start=1500)
    assert [problem.place.line for problem in caught.value.problems] == [8]
    lines = path.read_bytes().split(b"\n")
    lines[7] = b",".join(lines[7].rsplit(b" ", 1))
    # The manifest's 23 players, and the mended row's Black, who is spelt that way nowhere else.
    assert counts(ratingbook.rate(io.BytesIO(b"\n".join(lines)), rules, start=1500)) == (24, 36)


@pytest.mark.parametrize("rules", FOUNDING)
def test_official_sections_are_rated_as_input(shared, rules):
    sections = sorted((shared / "official/uschess").iterdir())
    assert sections
    for section in sections:
        ratings = ratingbook.rate(section / "games.csv", rules, roster=section / "roster.csv", start=1000)
        assert ratings.notes[-1] == f"Rated {len(pl.read_csv(section / 'games.csv'))} games."


@pytest.mark.parametrize("rules", FOUNDING)
def test_the_history_of_master_games(shared, rules):
    ratings = ratingbook.rate(
        shared / "history/masters-1970-2016.parquet",
        rules,
        start=2200,
        compiled=False,
        accept_new=True,
        overlap="different",
        events="named",
    )
    assert ratings.table["games"].sum() == 2 * 227_665


def test_the_historys_only_doubtful_names_are_those_that_differ_in_spacing(shared):
    path = shared / "history/masters-1970-2016.parquet"
    spellings = pl.read_parquet(path).select(pl.col("white").append(pl.col("black")).str.to_lowercase().unique())
    squeezed = spellings["white"].str.replace_all(r"[ .']", "")
    with pytest.raises(ratingbook.Refused) as refused:
        ratingbook.rate(path, "elo")
    asked = {each.subject.lower().replace(" ", "") for each in refused.value.problems if each.doubt}
    assert {"leroux,j", "defirmian,n"} <= asked <= set(squeezed.filter(squeezed.is_duplicated()))


def test_elo_on_master_games_equals_a_plain_loop(shared):
    games = pl.read_parquet(shared / "history/masters-1970-2016.parquet").filter(~pl.col("date").str.contains(r"\?"))
    games = games.filter(pl.all_horizontal(pl.col("white", "black").str.contains(r"^[A-Z][a-z]+, [A-Z]$"))).drop(
        "event", "round"
    )
    ratings = {}
    for _, white, black, result, *_ in sorted(games.iter_rows(), key=lambda game: game[0]):
        a, b = ratings.get(white, 1500), ratings.get(black, 1500)
        change = 32 * ({"1-0": 1, "0-1": 0}.get(result, 0.5) - 1 / (1 + 10 ** ((b - a) / 400)))
        ratings[white], ratings[black] = a + change, b - change
    assert dict(ratingbook.rate(games, "elo").table.select("player", "exact").iter_rows()) == approx(ratings, abs=1e-8)


def test_what_read_writes_reads_back_the_same(shared):
    for path in [*(shared / "samples/pgn").iterdir(), shared / "samples/club-sheet/knockout.csv"]:
        once = ratingbook.read(path).table
        assert ratingbook.read(once).table.equals(once), path.name

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import ratingbook
from ratingbook.cli import analysis_source


@pytest.fixture
def games(club, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RATINGBOOK_BOOK", raising=False)
    club.write_csv("games.csv")
    return "games.csv"


def test_the_promised_columns(run, games):
    assert run("strength", games, "--format", "csv").out.startswith("player,strength,error,games,")
    scores = run("backtest", games, "--from", "2021-07-01", "--format", "csv").out
    assert scores.startswith("model,games,log_loss,brier,")
    assert "\nstrength,240," in scores


def test_an_unclear_first_day_is_asked_for_by_the_backtests_own_option(run, games):
    assert "Write it in full: --from YYYY-MM-DD" in run("backtest", games, "--from", "05/06/2021").err


def test_predict_shows_both_sides(run, games):
    code, out, err = run("predict", "Player 1", "Player 2", games, "--rules", "elo")
    assert code == 0
    assert [line.split()[:3] for line in out.splitlines()[1:]] == [["Player", "1", "White"], ["Player", "2", "Black"]]
    assert "With colours reversed" in err


def test_health_as_text_and_as_data(run, games):
    assert "Drift of the mean rating" in run("health", games, "--rules", "elo").out
    rows = json.loads(run("health", games, "--rules", "elo", "--format", "json").out)
    assert {row["section"] for row in rows} == {"drift", "points", "classes", "gaps"}
    assert run("health", games, "--rules", "elo", "--section", "drift", "--format", "csv").out.startswith(
        "year,players"
    )


@pytest.mark.parametrize(
    "command", [["backtest"], ["strength", "--player", "Player 1"], ["health", "--section", "classes"]], ids=str
)
def test_charts_are_written(run, games, command):
    assert run(*command, games, "--rules", "elo", "--chart", "chart.svg").code == 0
    assert any("chart-series" in each.get("class", "") for each in ElementTree.parse("chart.svg").iter())


def test_a_book_gives_what_its_files_give_and_is_not_changed(run, games):
    with ratingbook.Book.create("club.ratingbook", "elo", settings={"k": 20}) as book:
        book.import_results(games)
    before = Path("club.ratingbook").read_bytes()
    for command in (["predict", "Player 1", "Player 2"], ["backtest"], ["strength"], ["health"]):
        kept, loose = (
            run(*command, "--format", "csv"),
            run(*command, games, "--rules", "elo", "--set", "k=20", "--format", "csv"),
        )
        assert (kept.code, kept.out) == (0, loose.out)
    assert Path("club.ratingbook").read_bytes() == before
    with ratingbook.Book.open("club.ratingbook") as book:
        assert ratingbook.strength(book).table.equals(pl.read_csv(io.StringIO(run("strength", "--format", "csv").out)))
    assert "takes no rules" in run("strength", "--rules", "glicko").err


@pytest.mark.parametrize("command", [["strength"], ["backtest"], ["health"], ["predict", "Ann", "Bob"]], ids=str)
def test_an_empty_book_is_refused_in_words(run, games, command):
    ratingbook.Book.create("club.ratingbook", "uschess").close()
    code, out, err = run(*command)
    assert (code, out) == (1, "")
    assert "no rated game" in err or "no player is called" in err


def test_a_long_run_shows_progress(run, games, monkeypatch):
    assert "Fitting each month" not in run("backtest", games).err
    monkeypatch.setattr(analysis_source, "_LOG_EVERY", 0)
    assert "Fitting each month: 10 of 11" in run("backtest", games).err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["strength"], "name the files"),
        (["strength", "games.csv", "--book", "x.ratingbook"], "not both"),
        (["strength", "games.csv", "--chart", "x.svg"], "--player"),
        (["backtest", "games.csv", "--chart", "games.csv"], "must end in .svg"),
        (["backtest", "games.csv", "--chart", "nowhere/x.svg"], "no folder"),
        (["health", "games.csv", "--rules", "elo", "--section", "x"], "choose from drift"),
    ],
)
def test_wrong_usage(run, games, arguments, words):
    code, out, err = run(*arguments)
    assert (code, out) == (2, "")
    assert words in err

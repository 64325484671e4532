"""Rulebooks from other packages: the example, installed and then gone, and packages that get in each other's way."""

import shutil
import subprocess
import sys

import pytest
from packages import EXAMPLE, lay_out, on_path
from sites import Visitor, officer, serving, text
from tiny import column, file

import ratingbook
from ratingbook import Book
from ratingbook.analysis.tuning import tunable
from ratingbook.ledger import cache
from ratingbook.rulebooks import open_rulebook, packages, rulebook_class

ROSTER = "player,rating,games,id,streak\nAnn Alder,1500,30,V001,2\nBob Birch,1500,30,valley:V002,\n"
GAMES = """date,white,black,result,white_id
2025-01-06,Ann Alder,Bob Birch,1-0,valley:V001
2025-02-03,Cleo Cedar,Dov Damson,0-1,
"""
# Ann gains 20 × ½ and the bonus of 5. The newcomers start at 1200, with a K of 40.
RATINGS = {"Ann Alder": 1515, "Bob Birch": 1490, "Cleo Cedar": 1180, "Dov Damson": 1220}
NEEDED = "rated by the rulebook 'valley', which is not installed"
LADDER = """
from ratingbook.rulebooks.interface import ByGame, Rulebook, rule
from ladder_figures import STAKE

@rule
def new_rating(player, opponent, game, terms, trace):
    return player.rating + STAKE * (game.half_points - 1)

class Ladder(Rulebook):
    name = title = summary = "ladder"
    default_start, steps = 1000, ByGame(new_rating)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder into which pip has installed the example."""
    folder = tmp_path_factory.mktemp("valley")
    shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    command = [sys.executable, "-m", "pip", "install", *offline, "--target", folder / "target", folder / "source"]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "target"


@pytest.fixture
def book(installed, tmp_path):
    with on_path(installed):
        book = Book.create(tmp_path / "valley.ratingbook", "valley")
        book.import_results(file(GAMES), roster=file(ROSTER, "roster.csv"))
    return book


def test_the_example_in_rate_and_a_book(installed, book, run, tmp_path):
    with on_path(installed):
        rated = ratingbook.rate(file(GAMES), "valley", roster=file(ROSTER, "roster.csv"))
        assert column(rated) == column(book.ratings()) == RATINGS
        assert [rated.explain(each).player for each in ("V001", "V002")] == ["Ann Alder", "Bob Birch"]
        assert "Article 3: a bonus of 5" in run("explain", "Ann Alder", "--book", book.path).out
        assert "Valley League" in run("rules").out
        assert "valley" in ratingbook.backtest(file(GAMES), "elo").predictions.columns
        book.configure(settings={"bonus": 9})
        assert book.erase("V002", yes=True).name == "Bob Birch"
        assert column(book.ratings())["Ann Alder"] == 1519
        assert "add up to their rating" in run("rules", "valley", "--check").out


def test_the_example_on_the_site(installed, book):
    with on_path(installed), serving(book.path) as site:
        desk = officer(site)
        assert "Article 3: a bonus of 5" in text(desk.get("/players/1"))
        assert "Summit" in text(desk.get("/rules"))
        assert "Valley League" in text(desk.get("/desk/settings"))
        typed = {"rating": 1500, "games": 30, "streak": 2, "opponent": 1500, "result": "1-0"}
        assert "1500 → 1515" in text(desk.get("/calculator", params=typed))
        assert "Wins in a row" in text(desk.get("/calculator"))


def test_without_its_rulebook_a_book_says_so_and_can_be_copied(installed, book, run, tmp_path):
    for command in (["list"], ["add", "Ann Alder", "Bob Birch", "1-0"], ["erase", "Ann Alder", "--yes"]):
        outcome = run(*command, "--book", book.path)
        assert (outcome.code, NEEDED in outcome.err) == (1, True)
    with pytest.raises(ratingbook.NoRulebook, match=NEEDED):
        book.explain("Ann Alder")
    assert book.check().sound
    assert NEEDED in str(book.check())
    assert run("backup", tmp_path / "full.zip", "--full", "--book", book.path).code == 0
    assert run("restore", tmp_path / "full.zip", "--yes", "--book", tmp_path / "restored.ratingbook").code == 0
    book.export_book(tmp_path / "export")
    assert run("init", tmp_path / "rebuilt.ratingbook", "--from", tmp_path / "export").code == 0
    with on_path(installed):
        for name in ("restored", "rebuilt"):
            assert column(Book.open(tmp_path / f"{name}.ratingbook").ratings()) == RATINGS
        again = ratingbook.rate(tmp_path / "export/games.csv", "valley", roster=tmp_path / "export/roster.csv")
        assert column(again) == RATINGS


def test_without_its_rulebook_a_book_can_move_to_another(installed, book):
    with on_path(installed):
        book.publish(as_of="2025-03-01")
    assert "under valley cannot be worked out" in book.configure(rules="elo", settings={"k": 10}).notes[0]
    assert column(book.ratings(published="last")) == RATINGS
    assert column(book.ratings())["Ann Alder"] == 1505
    with pytest.raises(ratingbook.NoRulebook, match=NEEDED):
        book.undo()


def test_without_its_rulebook_the_site_says_so_and_gives_a_backup(book):
    with serving(book.path) as site:
        for path in ("/", "/api/ratings"):
            answer = Visitor(site).get(path)
            assert (answer.status_code, NEEDED in text(answer)) == (503, True)
        desk = officer(site)
        assert NEEDED in text(desk.get("/desk"))
        assert desk.get("/desk/backups").status_code == 200
        assert desk.get("/desk/backup").content.startswith(b"SQLite")


def test_ours_need_no_search_for_packages(monkeypatch, tmp_path):
    monkeypatch.setattr(packages, "offered", lambda: pytest.fail("packages were looked for"))
    monkeypatch.setattr(cache, "WORTH_KEEPING", 1)
    book = Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results(file(GAMES))
    assert column(book.ratings())["Ann Alder"] == 1516


def test_a_faulty_package_matters_only_when_its_rulebook_is_used(tmp_path, run):
    lay_out(tmp_path, "usurper", "elo = broken:Elo\nbroken = broken:Rules", broken="1 / 0")
    crash = LADDER.replace("from ladder_figures import STAKE", "").replace('"ladder"', '"crash"')
    lay_out(tmp_path, "crash", "crash = crash:Ladder", crash=crash)
    for name in ("north", "south"):
        lay_out(tmp_path, name, f"ladder = {name}:Ladder")
    with on_path(tmp_path):
        assert column(ratingbook.rate(file(GAMES), "elo"))["Ann Alder"] == 1516
        assert "crash is left out, as its package failed" in str(ratingbook.backtest(file(GAMES), "elo").notes)
        assert run("rules").out.count("cannot be used") == 2
        assert "north and south each have a rulebook 'ladder'; uninstall all but one" in run("rules", "ladder").err
        assert "ZeroDivisionError: division by zero (broken.py, line 1)" in run("rules", "broken").err
        assert "ratingbook has its own 'elo'" in run("rules", "elo", "--check").err


def test_both_caches_notice_a_changed_helper_module(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "WORTH_KEEPING", 1)
    folder = lay_out(tmp_path / "packages", "ladder", "ladder = ladder:Ladder", ladder=LADDER)
    for stake in (10, 30):
        (folder / "ladder_figures.py").write_text(f"STAKE = {stake}", "utf-8")
        with on_path(folder):
            if stake == 10:
                book = Book.create(tmp_path / "club.ratingbook", "ladder")
                book.import_results(file(GAMES))
            else:
                assert cache.Cache(book.path).read("tables")
                assert cache.Cache(book.path).read("ratings") is None
            compiled = ratingbook.rate(file(GAMES), "ladder", compiled=True)
            assert column(compiled)["Ann Alder"] == column(book.ratings())["Ann Alder"] == 1000 + stake
            assert cache.Cache(book.path).read("ratings")


def test_an_upgrade_that_drops_a_setting_is_mended_by_unsetting_it(installed, book, tmp_path):
    with on_path(installed):
        book.configure(settings={"bonus": 9})
    source = LADDER.replace("from ladder_figures import STAKE", "STAKE = 10").replace('"ladder"', '"valley"')
    with on_path(lay_out(tmp_path / "upgrade", "valley-league", "valley = upgraded:Ladder", upgraded=source)):
        with pytest.raises(ratingbook.NoRulebook, match="valley has no setting 'bonus'"):
            book.ratings()
        book.configure(unset=["bonus"])
        assert column(book.ratings())["Ann Alder"] == 1510


def test_a_setting_with_narrower_limits_than_ours_is_not_tuned(installed, monkeypatch):
    with on_path(installed):
        monkeypatch.setattr(rulebook_class("valley"), "official", False)
        assert (tunable(open_rulebook("valley")), tunable(open_rulebook("elo"))) == ([], ["k"])

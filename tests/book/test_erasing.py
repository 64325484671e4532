import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from books import book_of, games, ratings
from tiny import file
from traces import traces

from ratingbook import Book, Refused, Stale
from ratingbook.ledger import cache, rewriting
from ratingbook.model.dates import day_number
from ratingbook.model.mentions import About, Mentions
from ratingbook.office.reported_games import ReportedGame
from ratingbook.web.backups import Backup, write_full
from ratingbook.web.inbox import Enclosure
from ratingbook.web.reports import Reports
from ratingbook.web.site_file import SiteFile

ZOE, LABEL = "Zoë Quillfeather", "Erased player 1"
SECRETS = ("Zoë", "Zoe ", "Quillf", "Quilf", "Marchbank", "7654321", "2014-03-09", "2014-09-03", "Hollyhock", "asthma")
ROSTER = f"""player,id,rating,games,born,club,grade,medical
{ZOE},7654321,1500,30,2014-09-03,Hollyhock,4,asthma
Bob Day,,1600,30,,Town,,
Cy Orr,,1400,30,,Town,,"""
SHEET = f"""
2025-01-10,Winter,1,{ZOE},Bob Day,1-0
2025-01-10,Winter,2,Cy Orr,"Quillfeather, Zoë",1/2-1/2
2025-01-10,Winter,3,Cy Orr,Bob Day,0-1"""
MATCH = f"""
2025-02-01,Quillfeather v Day match,1,{ZOE},Bob Day,0-1
2025-02-01,Quillfeather v Day match,2,Bob Day,{ZOE},0-1"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    book = Book.create(tmp_path_factory.mktemp("erasing") / "club.ratingbook", "elo")
    book.import_results(games(SHEET), roster=file(ROSTER, "roster.csv"))
    book.import_results(games(MATCH, "quillfeather-day.csv"), encoding="utf-8")
    book.add("Zoe Quilfether", "Cy Orr", "1-0", date="2025-03-01", accept_new=True, termination="Zoe Quilfether mated")
    book.publish("2025-03-05")
    book.merge("Zoe Quilfether", ZOE)
    book.edit(ZOE, born="2014-03-09", reason="her asthma form had it wrong")
    book.undo()
    book.edit(ZOE, name="Zoë Marchbank", born="2014-03-09")
    book.adjust(1, "delta", 5, date="2025-03-10", reason="asthma attack")
    book.adjust("Bob Day", "delta", 5, date="2025-03-10", reason=f"helped {ZOE} (7654321)")
    book.publish("2025-04-01")
    return book


@pytest.fixture
def book(original, tmp_path):
    (tmp_path / "club").mkdir()
    return Book.open(shutil.copy(original.path, tmp_path / "club"))


def others(book, **options):
    return (
        book.ratings(**options)
        .rows.filter(pl.col("player_id") != 1)
        .select("player_id", "list", "exact", "games")
        .rows()
    )


def test_no_file_holds_anything_of_the_person_afterwards(book, monkeypatch):
    monkeypatch.setattr(cache, "WORTH_KEEPING", 1)
    folder, before = book.path.parent, others(book)
    with closing(sqlite3.connect(book.path)) as other:  # a second user, who keeps the write-ahead log in being
        other.execute("SELECT * FROM changes").fetchall()
        book.edit(1, title="WCM")
        assert {name for name, _ in traces(folder, SECRETS)} >= {"club.ratingbook", "club.ratingbook-wal", "tables"}
        assert {word for _, word in traces(folder, SECRETS)} == set(SECRETS)
        version, preview = book.version, book.erase(ZOE)
        assert (preview.id, book.version) == (None, version)
        assert "'Quillfeather v Day match', which becomes 'Erased player 1 v Day match'" in str(preview)
        assert book.erase(ZOE, yes=True, reason="Zoë's father asked").id == version + 1
        assert others(book) == before
        book.export_book(folder / "export")
        assert traces(folder, [*SECRETS, "WCM"]) == set()
    players = pl.read_csv(folder / "export/ledger-2/players.csv")
    assert players["born"].count() == 0
    assert book.check().faults == ()
    assert list(ratings(book)) == ["Bob Day", "Cy Orr"]
    assert book.ratings().table["rank"].to_list() == [1, 2]
    assert set(ratings(book, published="last")) == {LABEL, "Bob Day", "Cy Orr"}
    assert len(book.games(LABEL)) == 5
    assert book.log().row(-1, named=True)["reason"] == "Erased player 1's father asked"
    assert ratings(Book.rebuild(folder / "again.ratingbook", folder / "export")) == ratings(book)
    with closing(sqlite3.connect(book.path)) as db, pytest.raises(sqlite3.IntegrityError, match="never altered"):
        db.execute("UPDATE players SET name = ''")


def test_undo_brings_nothing_back(book):
    book.erase(ZOE, yes=True)
    with pytest.raises(Refused, match="erased a player, and cannot be undone"):
        book.undo()
    undone = [book.undo(change).id for change in (12, 11, 10, 9, 6, 5, 4, 3, 2)]
    assert book.games().is_empty()
    for change in filter(None, reversed(undone)):
        book.undo(change)
    assert (len(book.games(LABEL)), list(ratings(book)), book.check().faults) == (5, ["Bob Day", "Cy Orr"], ())
    assert traces(book.path.parent, SECRETS) == set()


def test_an_erased_player_takes_no_name_or_detail(book):
    stale = book.erase(ZOE).based_on_token
    book.enrol("Di Fox")
    with pytest.raises(Stale):
        book.erase(ZOE, yes=True, expect=stale)
    book.erase(ZOE, yes=True)
    for detail in ({"name": ZOE}, {"born": "2014-03-09"}, {"id": "7"}, {"club": "Town"}, {"title": "WCM"}):
        with pytest.raises(Refused, match="erased player cannot be given"):
            book.edit(LABEL, **detail)
    for pair in ((LABEL, "Di Fox"), ("Di Fox", LABEL)):
        with pytest.raises(Refused, match="cannot be merged"):
            book.merge(*pair)
    with pytest.raises(Refused, match="erased already"):
        book.erase(LABEL)


def test_old_files_neither_double_the_games_nor_bring_the_name_back(book):
    book.erase(ZOE, yes=True)
    before = book.games()
    for options in ({}, {"update": True, "accept_new": True, "encoding": "utf-8"}):
        sheet = book.import_results(games(SHEET), roster=file(ROSTER, "roster.csv"), **options)
        match = book.import_results(games(MATCH, "quillfeather-day.csv"), **options)
        assert (sheet.counts["known"], match.counts["known"]) == (3, 2)
    assert book.games().equals(before)
    book.import_results(
        games(MATCH + "\n2025-05-01,Spring,1,Cy Orr,Bob Day,1-0", "quillfeather-day.csv"), encoding="utf-8"
    )
    assert len(book.games()) == len(before) + 1
    assert traces(book.path.parent, SECRETS) == set()


def test_a_new_game_under_an_erased_name_is_asked_about(book):
    book.erase(ZOE, yes=True)
    new = f"2025-06-01,June,1,{ZOE},Cy Orr,1-0"
    with pytest.raises(Refused) as refusal:
        book.import_results(games(new, "june.csv"), accept_new=True)
    (question,) = refusal.value.problems
    assert (question.code, [each.alone for each in question.choices]) == ("erased-name", [LABEL, None])
    book.import_results(games(new, "june.csv"), **question.choices[0].answer)
    assert (len(book.games(LABEL)), traces(book.path.parent, SECRETS)) == (6, set())
    book.import_results(games(f"2025-07-01,July,1,{ZOE},Cy Orr,1-0", "july.csv"), **question.choices[1].answer)
    book.add(ZOE, "Bob Day", "1-0", date="2025-08-01")
    assert len(book.games(ZOE)) == 2
    with pytest.raises(Refused, match="2 games here that the book has for an erased player"):
        book.import_results(games(MATCH, "copy.csv"))


def test_a_crosstable_comes_again_without_its_ids_and_birth_dates(tmp_path):
    lines = [
        ("Quillfeather, Zoe", 1500, 7654321, "2014/03/09", "   2 w 1"),
        ("Day, Bob", 1600, 1234567, "", "   1 b 0"),
    ]
    trf = "012 Winter\n042 2025/01/10\n052 2025/01/10\n" + "\n".join(
        f"001 {at:4}      {name:33} {rating} ENG {id:11} {born:10}  {2 - at}.0 {at:4}  {game}"
        for at, (name, rating, id, born, game) in enumerate(lines, 1)
    )
    book = Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results(file(trf, "winter.trf"), use_printed=True)
    assert book.player("Zoe Quillfeather").details["born"] == date(2014, 3, 9)
    book.erase("fide:7654321", yes=True)
    assert book.import_results(file(trf, "winter.trf"), use_printed=True, update=True).id is None
    # Bob's expected score is 0.64, and he loses 32 times that.
    assert (ratings(book), traces(tmp_path, SECRETS)) == ({"Day, Bob": 1580}, set())


def test_a_namesake_keeps_their_name_and_their_games(tmp_path):
    header = "date,event,white,white_id,black,result"
    sheet = "2025-01-10,Lee v Day,Ann Lee,1,Bob Day,1-0\n2025-02-10,Lee v Orr,Ann Lee,2,Cy Orr,1-0"
    book = Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results(games(sheet, header=header))
    book.edit("2", club="Town", reason="Ann Lee moved")
    assert "Other players keep their names: Ann Lee." in book.erase("1", yes=True).notes[0]
    assert book.log()["reason"][2] == "Ann Lee moved"
    assert book.import_results(games(sheet, header=header), update=True).id is None
    assert book.games().select("event", "white").rows() == [(f"{LABEL} v Day", LABEL), ("Lee v Orr", "Ann Lee")]


def test_a_surname_alone_stays_in_a_larger_event_and_the_preview_says_so(tmp_path):
    book = book_of(
        tmp_path, "elo", "2025-04-01,Spring Open,1,Ann Spring,Bob Day,1-0\n2025-04-01,Spring Open,1,Cy,Di,1-0"
    )
    assert "'Spring Open'" in book.erase("Ann Spring", yes=True).notes[0]
    assert set(book.games()["event"]) == {"Spring Open"}


def test_adjustments_and_match_cards_come_again_under_the_label(tmp_path):
    header = "date,event,home_team,away_team,board,home_player,away_player,result"
    card = f"2025-01-10,League,Town,Castle,1,{ZOE},Bob Day,1-0\n2025-01-10,League,Town,Castle,2,Cy Orr,Di Fox,0-1"
    rulings = f"date,player,kind,value,reason\n2025-02-01,{ZOE},delta,5,asthma\n2025-02-01,Cy Orr,delta,5,ruling"
    book = Book.create(tmp_path / "club.ratingbook", "elo")

    def import_all():
        files = [
            games(card, "card.csv", header),
            games(card.replace("01-10", "03-10").replace("Town", "Mill"), "later.csv", header),
        ]
        return book.import_results(
            files, adjustments=file(rulings, "rulings.csv"), home_white="odd", update=True, overlap="different"
        )

    import_all()
    book.erase(ZOE, yes=True)
    assert import_all().id is None
    assert (len(book.games()), len(book.adjustments()), traces(tmp_path, SECRETS)) == (4, 2, set())


def test_entries_from_an_undone_import_go_too_and_an_id_is_not_issued_again(tmp_path):
    book = Book.create(tmp_path / "club.ratingbook", "elo")
    book.configure(issue_ids=500)
    book.import_results(games(SHEET))
    book.undo()
    book.import_results(games(SHEET))
    book.erase(ZOE, yes=True)
    book.enrol("Di Fox")
    assert book.player("Di Fox").ids == ["506"]
    assert traces(tmp_path, SECRETS) == set()


@pytest.mark.parametrize(
    ("text", "about", "expected"),
    [
        ("LEE, ANN and ann_lee2025.csv and AnnLee", About.OTHERS, "X and X2025.csv and X"),
        ("Ánn Lee's cup, by A. Lee", About.OTHERS, "X's cup, by X"),
        ("Mary Ann Lee, Ann Lee-Smith, Ann Leek, Joann Lee, a lee shore", About.THEM, None),
        ("Lee v Day", About.THEM_TOO, None),
        ("Lee v Day, Bob Lee to referee", About.THEM, "X v Day, Bob Lee to referee"),
        ("id 12345678 and 123456789", About.OTHERS, "id (erased) and 123456789"),
        ("王小明对李华", About.OTHERS, "X对李华"),
    ],
)
def test_the_rules_for_free_text(text, about, expected):
    others = ["Mary Ann Lee", "Ann Lee-Smith", "Ann Leek", "Joann Lee", "Bob Lee"]
    assert Mentions(["Ann Lee", "王小明"], "X", others, ["12345678"]).removed(text, about) == (expected or text)


SEASON = """
Bob Day,1500,40
Cy Orr,1650,40
Di Fox,1800,40
2025-01-10,Winter,1,Ann Lee,Bob Day,1-0,{clock}
2025-01-10,Winter,2,Cy Orr,Ann Lee,1-0,{clock}
2025-01-10,Winter,3,Ann Lee,Di Fox,0-1,{clock}
2025-01-10,Winter,4,Ann Lee,Cy Orr,0-1,{clock}
2025-03-15,Spring,1,Di Fox,Ann Lee,0-1,{clock}
2025-03-15,Spring,2,Bob Day,Cy Orr,1-0,{clock}
2025-05-20,Summer,1,Bob Day,Ann Lee,1/2-1/2,{clock}
2025-05-20,Summer,2,Bob Day,Di Fox,0-1,{clock}"""


@pytest.mark.parametrize(
    ("rules", "row", "tells"),
    [
        *((rules, "1550,40,,,2014-03-09", None) for rules in ("elo", "glicko", "glicko2", "uscf-classic", "uschess")),
        ("ccla", "1550,40,,,2014-03-09,2024-06-01", None),
        ("uschess", ",,,,2014-03-09", "the birth date to within a week"),
        ("uschess", ",,,,1980-03-09", "only that they played as an adult"),
        ("fide", "1550,40,,,2014-03-09", "only that they played as a junior"),
        ("fide", "1550,40,,,1980-03-09", None),
    ],
)
def test_no_rating_moves_on_any_date_or_after_a_correction(tmp_path, rules, row, tells):
    kept = book_of(tmp_path, rules, f"Ann Lee,{row}" + SEASON.format(clock="" if rules == "ccla" else "G/120"))
    book = Book.open(kept.backup(tmp_path / "erased.ratingbook"))
    erasure = book.erase("Ann Lee", yes=True)
    assert [each.partition("and tells ")[2] for each in erasure.stays if "count their age" in each] == [tells] * bool(
        tells
    )
    for day in ("2025-02-01", "2025-04-01"):
        assert others(book, as_of=day) == others(kept, as_of=day)
    for each in (book, kept):
        each.correct(1, result="0-1")
    assert others(book, as_of="2025-07-01") == others(kept, as_of="2025-07-01")
    assert book.player(LABEL).details["born"] is None
    book.export_book(tmp_path / "export")
    assert pl.read_csv(tmp_path / "export/roster.csv")["born"].count() == 0
    assert not traces(tmp_path / "export", [f" {day_number(date(2014, 3, 9))}}}", f",{day_number(date(2014, 3, 9))},"])


def test_a_start_blended_by_age_leaves_another_day_and_the_same_whole_ratings(tmp_path):
    rows = "\nBob Day,1500,40\nCy Orr,1650,40" + "".join(
        f"\n{day},{clock},{at + 1},Ann Lee,{other},{result},{clock}"
        for day, clock, results in (
            ("2024-01-10", "G/90", ("1-0", "0-1")),
            ("2024-09-10", "G/15", ("0-1", "0-1")),
            ("2025-05-10", "G/5", ("1-0", "1/2-1/2")),
        )
        for at, (other, result) in enumerate(zip(("Bob Day", "Cy Orr"), results, strict=True))
    )
    book = book_of(tmp_path, "uschess", f"Ann Lee,,,,,2014-03-09{rows}")
    before = book.ratings().rows.filter(pl.col("player_id") != 1)
    assert "every rating as a whole number" in book.erase("Ann Lee", yes=True).stays[-1]
    after = book.ratings().rows
    assert after["rating"].equals(before["rating"])
    assert after["exact"].to_list() == pytest.approx(before["exact"].to_list(), abs=0.005)
    assert 0 < abs(book.snapshot().people.erased[1].count_age_from - day_number(date(2014, 3, 9))) <= 7


def test_a_child_born_on_the_first_of_a_month_does_not_leave_that_day(tmp_path):
    book = book_of(tmp_path, "uschess", "Ann Lee,,,,,2014-03-01" + SEASON.format(clock="G/120"))
    assert book.erase("Ann Lee", yes=True).stays[-1].endswith("to within a week")
    assert book.snapshot().people.erased[1].count_age_from != day_number(date(2014, 3, 1))


def test_a_file_that_the_erasure_renamed_is_read_as_before(book):
    log = "date,opponent,colour,verdict\n2025-06-01,Bob Day,white,win"
    name, options = "Zoë Marchbank.csv", {"columns": {"result": "verdict"}}
    options["answers"] = {f"player in {name}": "Zoë Marchbank", "result of": "player"}
    book.import_results(file(log, name), **options)
    book.erase(1, yes=True)
    assert not book.import_results(file(log, name)).changes_book
    book.import_results(file(f"{log}\n2025-07-01,Cy Orr,white,loss", name), same={"Zoë Marchbank": LABEL}, **options)
    assert traces(book.path.parent, SECRETS) == set()


def test_under_fide_a_junior_who_came_of_age_leaves_the_year_of_birth(tmp_path):
    season = SEASON.format(clock="G/120").replace("2025-01-10", "2024-11-10")
    book = book_of(tmp_path, "fide", f"Ann Lee,1550,40,,,2006-03-09{season}")
    before = others(book)
    assert book.erase("Ann Lee", yes=True).stays[-1].endswith("tells the year of birth")
    assert (others(book), book.snapshot().people.erased[1].count_age_from) == (before, day_number(date(2006, 1, 1)))


def test_it_names_the_backups_that_hold_the_person(book):
    (folder := book.path.with_name("club.ratingbook-backups")).mkdir()
    Book.create(folder / "automatic-2024-01-01-000000.ratingbook", "elo")
    holding = [
        book.backup(folder / "automatic-2025-06-01-000000.ratingbook"),
        folder / "before-restore-2025-06-02-000000.zip",
        book.backup(f"{book.path}.format-1"),
    ]
    write_full(book.path, holding[1])
    assert book.erase(ZOE, yes=True).backups == holding
    with Backup.opened(holding[0]) as backup:
        assert "from before 1 erasure" in backup.preview(book.path).about_book


def test_a_reader_holds_up_the_clean_up_only_until_the_next_opening(book, monkeypatch):
    monkeypatch.setattr(rewriting, "PATIENCE", 0)
    with closing(sqlite3.connect(book.path, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM players")
        assert "The files still hold the name" in book.erase(ZOE, yes=True).notes[-1]
        reader.execute("COMMIT")
        assert traces(book.path.parent, SECRETS)
        Book.open(book.path)
        assert traces(book.path.parent, SECRETS) == set()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the children are forked")
def test_after_a_kill_the_book_is_wholly_before_or_erased_at_the_next_opening(book, tmp_path):
    sent = [ReportedGame("2025-06-01", "", "", ZOE, "Bob Day", "1-0")]
    with SiteFile(book.path).transaction() as db:
        db.execute("INSERT INTO account (key, name, role) VALUES ('rita', 'Rita', 'reporter')")
    Reports(SiteFile(book.path)).send("Rita", [Enclosure("games", "a.csv", SHEET.encode())], sent, "", b"")
    kills = os.environ.get("ERASURE_KILLS", "10")
    command = [sys.executable, Path(__file__).with_name("killing_erasure.py"), book.path.parent, ZOE, kills]
    subprocess.run(command, check=True, timeout=600, env=os.environ | {"POLARS_MAX_THREADS": "1"})

    def rows(folder):
        found = []
        for name in ("club.ratingbook", "club.ratingbook.accounts"):
            with closing(sqlite3.connect(folder / name)) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                found += db.iterdump()
        return found

    before, seen = rows(book.path.parent), Counter()
    for folder in tmp_path.glob("killed-*"):
        was_unfinished = (folder / "club.ratingbook-erasing").exists()
        killed = Book.open(folder / "club.ratingbook")
        assert not (folder / "club.ratingbook-erasing").exists()
        if killed.version == book.version:
            assert rows(folder) == before
        else:
            assert (len(rows(folder)), traces(folder, SECRETS)) == (len(rows(tmp_path / "whole")), set())
        seen[killed.version > book.version, was_unfinished] += 1
    print(seen)
    assert seen[False, False]
    assert seen[True, True]

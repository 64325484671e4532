"""Books of format 1. The expected values are what the code that wrote them gave; tests/old_books.py makes them."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from old_books import contents, events, ratings, undone
from tiny import refusal

from ratingbook import Book
from ratingbook.ledger import cache
from ratingbook.ledger import file as ledger
from ratingbook.ledger.migration import events as event_history
from ratingbook.views.since.kinds import RECALCULATION

ARCHIVES = Path(__file__).with_name("format-1")
BOOK, COPY = "club.ratingbook", "club.ratingbook.format-1"
every_book = pytest.mark.parametrize(
    "old", sorted(path.name.removesuffix(".tar.xz") for path in ARCHIVES.iterdir()), indirect=True
)
both_commits = pytest.mark.parametrize("old", ["9c558e5-uschess", "419f016-uscf-classic"], indirect=True)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, modes and resource limits")


@pytest.fixture
def old(request, tmp_path, monkeypatch):
    """Unpacks a book with its files and its export into the working folder, and gives what is expected of it."""
    monkeypatch.chdir(tmp_path)
    with tarfile.open(ARCHIVES / f"{getattr(request, 'param', '419f016-uscf-classic')}.tar.xz") as archive:
        for entry in archive:
            Path(entry.name).parent.mkdir(parents=True, exist_ok=True)
            Path(entry.name).write_bytes(archive.extractfile(entry).read())
    return json.loads(Path("expected.json").read_text())


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def beside():
    return sorted(path.name for path in Path().glob(f"*{BOOK}*"))


def python(script):
    return subprocess.Popen([sys.executable, "-B", "-c", script], stderr=subprocess.PIPE, text=True)


@every_book
def test_a_book_keeps_its_ratings_events_ids_log_and_lists(old):
    book = Book.open(BOOK)
    assert contents(book) == old["contents"]
    assert book.check().sound


@every_book
def test_its_export_rebuilds_it(old):
    assert contents(Book.rebuild("again", "export")) == old["contents"]


@both_commits
def test_each_old_change_can_be_undone_as_before(old):
    book = Book.open(BOOK)
    assert {change: undone(book.path, int(change)) for change in old["undone"]} == old["undone"]


def test_an_import_can_be_undone_after_its_games_have_moved_to_another_event(old):
    book = Book.open(BOOK)
    book.join_events(19, 20, 21, 22)
    imported = next(row[0] for row in old["contents"]["log"] if "match.csv" in row[4])
    assert undone(book.path, imported) == old["undone"][str(imported)]


@both_commits
def test_it_can_be_undone_to_its_start(old):
    book = Book.open(BOOK)
    for expected in old["unwound"]:
        book.undo()
        assert ratings(book) == expected
    assert "nothing to undo" in refusal(book.undo)


@every_book
def test_its_old_files_change_nothing_and_ask_nothing(old):
    book = Book.open(BOOK)
    assert {"roster.csv", "club.csv", "spring.trf", "K-3.trf", "arena.pgn"} <= set(old["imports"])
    for options in old["imports"].values():
        change = book.import_results(**options)
        assert (change.changes_book, len(change.differences)) == (False, 0), options


@every_book
def test_what_moved_a_rating_since_an_old_list_needs_no_recalculation(old):
    book = Book.open(BOOK)
    now = book.ratings().table
    for day in book.published_dates():
        listed = book.ratings(published=day).table.join(now, on=["player", "list"])
        for player, then, today in listed.select("player", "rating", "rating_right").head(3).rows():
            parts = book.explain(player, since=day).table
            assert (parts["change"].sum(), RECALCULATION in parts["kind"]) == (today - then, False)
        assert len(listed)


def test_a_new_version_of_an_old_file_lists_its_differences(old):
    book, rows = Book.open(BOOK), Path("club.csv").read_text().splitlines()
    cells = rows[7].split(",")
    cells[5] = "0-1" if cells[5] == "1-0" else "1-0"
    Path("club.csv").write_text("\n".join([*rows[:7], ",".join(cells), *rows[9:]]))
    assert book.import_results("club.csv").differences.select("game", "outcome").rows() == [
        (7, "needs update"),
        (8, "needs update"),
    ]
    book.import_results("club.csv", update=True)
    assert (book.games().filter(id=7)["result"][0], 8 in book.games(void=True)["id"]) == (cells[5], True)


@both_commits
def test_an_update_takes_a_corrected_printed_rating(old):
    book, text = Book.open(BOOK), Path("winter.trf").read_text()
    at = text.index("Gus Stone") + 34
    Path("winter.trf").write_text(f"{text[:at]}2345{text[at + 4 :]}")
    book.import_results("winter.trf", use_printed=True, update=True)
    assert "2345" in str(book.explain("Gus Stone"))


def test_an_update_brings_in_the_times_of_day(old):
    book = Book.open(BOOK)
    book.import_results("arena.pgn", update=True)
    assert book.games()["time"].drop_nulls().to_list() == ["23:00:00", "10:00:00"]


def test_a_late_game_joins_its_old_event_and_a_new_event_has_a_new_id(old):
    book = Book.open(BOOK)
    late = book.add("Ann Lee", "Bob Day", "1-0", event="Guests", round=3, date="1995-05-20").games[0]
    new = book.add("Cy Moss", "Bob Day", "1-0", event="Autumn", date="1995-10-01").games[0]
    event_of = dict(book.games().select("id", "event_id").rows())
    old_ids = [game[1] for game in old["contents"]["games"]]
    assert book.games(event="Guests")["event_id"].unique().to_list() == [event_of[late]]
    assert (event_of[late] in old_ids, event_of[new] > max(old_ids)) == (True, True)


def test_names_that_were_two_people_stay_two_and_those_that_were_one_stay_one(old):
    book = Book.open(BOOK)
    people = [book.games(name)["id"].to_list() for name in ("Ann Lee", "FM Ann Lee", "Li Ang", "Liang")]
    assert (len(people[1]), set(people[0]) & set(people[1]), len(people[2])) == (1, set(), 2)
    assert people[2] == people[3]
    added = book.add("FM Ann Lee", "Ann Lee", "1-0", date="1995-10-01").games[0]
    assert book.games("FM Ann Lee")["id"].to_list() == [*people[1], added]


def test_check_names_the_old_faults_and_what_mends_them(old):
    book = Book.open(BOOK)
    checkup = book.check()
    assert "'Lee v Day' is in 4 parts: ratingbook event join '#19' '#20' '#21' '#22'" in str(checkup)
    faults = [each for each in checkup.faults if each.kind != "game"]
    assert [each.kind for each in faults] == ["player", "event", "event", "name", "lost game"]
    assert "'Li Ang' and 'Liang' are one player, #" in faults[3].found
    assert checkup.table.filter(kind="event")["command"].to_list() == ["event join"] * 2
    book.merge(**faults[0].mend.answer)
    for fault in faults[1:3]:
        book.join_events(fault.mend.answer["event"], *fault.mend.answer["others"])
    game = book.games("Liang").row(1, named=True)
    book.correct(game["id"], **{"black" if game["white"] == "Di Park" else "white": "Liang"}, new_player=True)
    book.add(**faults[4].mend.answer)
    assert {each.kind for each in book.check().faults} <= {"game", "player"}
    played = {name: book.events().filter(event=name)["played"].to_list() for name in ("Lee v Day", "Postal", "Double")}
    assert played == {"Lee v Day": [4], "Postal": [6], "Double": [2]}


@both_commits
def test_a_history_too_long_to_follow_keeps_its_present_and_can_be_undone(old, monkeypatch):
    monkeypatch.setattr(event_history, "MOST_CUTS", 1)
    book = Book.open(BOOK)
    assert contents(book) == old["contents"]
    renamed = next(row[0] for row in old["contents"]["log"] if "February Open" in row[4])
    assert undone(book.path, renamed)["ratings"] == old["undone"][str(renamed)]["ratings"]
    for _ in old["unwound"]:
        book.undo()
    assert (events(book), book.check().sound) == ([], True)


@posix
def test_a_private_copy_of_the_old_book_is_kept_once(old, run):
    Path(BOOK).chmod(0o600)
    before = dump(BOOK)
    assert [run("list").code for _ in range(2)] == [0, 0]
    assert (beside(), dump(COPY), dump(BOOK)[0]) == ([BOOK, COPY], before, 2)
    assert Path(COPY).stat().st_mode & 0o777 == 0o600


def test_another_file_of_the_copys_name_is_left_alone(old):
    Path(COPY).write_text("notes")
    before = dump(BOOK)
    Book.open(BOOK)
    assert (Path(COPY).read_text(), dump(f"{COPY}.2")) == ("notes", before)


def test_a_migrated_book_has_the_layout_of_a_new_one(old):
    layouts = [
        sorted(line for line in dump(book.path)[1] if line.startswith("CREATE"))
        for book in (Book.open(BOOK), Book.create("new", "elo"))
    ]
    assert layouts[0] == layouts[1]


@posix
@pytest.mark.parametrize("moment", ["file.sync_folder", "rows.insert_history", "upgrade.migrate", "Path.replace"])
def test_a_kill_leaves_the_old_book_and_the_next_opening_migrates_it(old, moment):
    before = dump(BOOK)
    killed = python(
        "import os; from pathlib import Path; from ratingbook import Book; from ratingbook.ledger import file, rows\n"
        f"from ratingbook.ledger.migration import upgrade; step = {moment}\n"
        f"{moment} = lambda *arguments: (step(*arguments), os.kill(os.getpid(), 9)); Book.open({BOOK!r})"
    )
    assert (killed.communicate()[1], killed.returncode) == ("", -signal.SIGKILL)
    assert dump(BOOK) == before
    assert contents(Book.open(BOOK)) == old["contents"]
    assert (beside(), dump(COPY)) == ([BOOK, COPY], before)


def test_processes_that_open_it_at_once_migrate_it_once(old):
    before = dump(BOOK)
    script = (
        "import sys, time; from ratingbook import Book; from ratingbook.ledger.migration import upgrade\n"
        "migrate = upgrade.migrate; upgrade.migrate = lambda db: (print('migrating', file=sys.stderr), time.sleep(1), "
        f"migrate(db)); Book.open({BOOK!r}).ratings()"
    )
    assert sorted(each.communicate()[1] for each in [python(script) for _ in range(3)]) == ["", "", "migrating\n"]
    assert (contents(Book.open(BOOK)), dump(COPY)) == (old["contents"], before)
    assert beside() == [BOOK, COPY]


@posix
def test_a_disk_with_no_room_for_the_copy_loses_nothing(old):
    before = dump(BOOK)
    cramped = python(
        "import resource; from ratingbook.cli import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)); main(['list'])"
    )
    assert "disk is full" in cramped.communicate()[1]
    assert (cramped.returncode, dump(BOOK), beside()) == (1, before, [BOOK])


def test_a_disk_that_fills_during_the_migration_loses_nothing(old, monkeypatch):
    connect, before = ledger.BookFile._connect, dump(BOOK)

    def cramped(self, how):
        db = connect(self, how)
        if self.path.name == BOOK:
            db.execute("PRAGMA max_page_count = 1")  # no larger than it is
        return db

    with monkeypatch.context() as patch:
        patch.setattr(ledger.BookFile, "_connect", cramped)
        assert "the disk is full, so nothing was changed" in refusal(Book.open, BOOK)
    assert dump(BOOK) == before
    assert (contents(Book.open(BOOK)), beside()) == (old["contents"], [BOOK, COPY])


def test_a_read_only_book_is_read_and_left_as_it_is(old):
    before = Path(BOOK).read_bytes()
    Path(BOOK).chmod(0o444)
    book = Book.open(BOOK)
    assert contents(book) == old["contents"]
    assert "read-only" in refusal(book.undo)
    assert (Path(BOOK).read_bytes(), beside()) == (before, [BOOK])
    Path(BOOK).chmod(0o644)
    Book.open(BOOK).undo()
    assert "open it again" in refusal(book.ratings)


def test_an_old_book_put_in_the_place_of_an_open_one_is_not_misread(old):
    book = Book.open(BOOK)
    shutil.copy(COPY, BOOK)
    assert "open it again" in refusal(book.ratings)


def test_a_cache_that_other_code_wrote_is_not_believed(old, monkeypatch):
    with closing(sqlite3.connect(BOOK)) as db:
        head = ledger.head(db)
    with monkeypatch.context() as patch:
        patch.setattr(cache, "_code", lambda: "earlier")
        for name in ("ratings", "record", "tables"):
            cache.Cache(Path(BOOK).resolve()).write(name, cache.Kept(head, {}, {}))
    assert len(list(Path(f"{BOOK}-cache").iterdir())) == 3
    assert contents(Book.open(BOOK)) == old["contents"]


@pytest.mark.parametrize("table", ["headings", "aliases", "players", "games", "changes", "listings"])
def test_an_old_export_that_is_cut_short_is_refused(old, table):
    path = Path(f"export/ledger-1/{table}.csv")
    path.write_text("\n".join(path.read_text().splitlines()[:3]))
    assert "altered or cut short" in refusal(Book.rebuild, "again", "export")
    assert not Path("again").exists()

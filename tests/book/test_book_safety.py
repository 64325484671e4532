"""Nothing is lost: kills, a full disk, rival writers, foreign files, the cache, backups and exports."""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path, PureWindowsPath

import polars as pl
import pytest
from books import book_of, games, ratings, results
from tiny import GAMES, refusal

import ratingbook
from ratingbook import Book
from ratingbook.ledger import cache, schema
from ratingbook.ledger import file as ledger
from ratingbook.ledger.store import store_of
from ratingbook.model.problems import Busy

HERE = Path(__file__).parent
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def season(first, events):
    return "".join(
        f"{date(2025, 1, 1) + timedelta(weeks=event - 1)},Open {event},{n // 10 + 1},P{n % 10},Q{(n + n // 10) % 10},"
        f"{'0-1' if n * event % 3 else '1-0'}\n"
        for event in range(first, first + events)
        for n in range(50)
    )


@pytest.fixture
def book(tmp_path):
    return book_of(tmp_path, "elo", season(1, 2))


def content(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = [db.execute(f"SELECT * FROM {table}").fetchall() for table in (*schema.TABLES, "listings")]
        return [*tables, db.execute("SELECT id, summary FROM changes").fetchall()]


@posix
def test_after_200_kills_the_book_is_always_wholly_before_or_wholly_after(book, tmp_path):
    (tmp_path / "more.csv").write_text(f"{GAMES}\n{season(3, 20)}")
    subprocess.run(
        [sys.executable, HERE / "killing.py", tmp_path, "200"],
        check=True,
        timeout=600,
        env=os.environ | {"POLARS_MAX_THREADS": "1"},
    )
    before, seen = content(book.path), Counter()
    for change in ("import", "correct", "void", "undo"):
        after = content(tmp_path / f"{change}.copy")
        assert after != before
        for path in tmp_path.glob(f"{change}-*.copy"):
            seen["interrupted"] += Path(f"{path}-wal").exists()
            version = Book.open(path).version
            assert content(path) == {2: before, 3: after}[version]
            seen[version] += 1
        assert Book.open(path).add("P1", "P2", "1-0").id == version + 1
    assert seen[2] + seen[3] == 200
    assert min(seen[2], seen[3], seen["interrupted"]) >= 5


def test_a_full_disk_gives_a_clear_error(book, monkeypatch):
    connect, before = ledger.BookFile._connect, content(book.path)

    def cramped(self, how):
        db = connect(self, how)
        db.execute("PRAGMA max_page_count = 1")  # no larger than it is
        return db

    monkeypatch.setattr(ledger.BookFile, "_connect", cramped)
    assert "the disk is full, so nothing was changed" in refusal(book.import_results, games(season(3, 20), "more.csv"))
    assert (content(book.path), len(book.games())) == (before, 100)


@posix
@pytest.mark.parametrize("command", [("import", "more.csv"), ("backup", "copy"), ("export", "book", "copy")])
def test_a_write_that_the_system_cuts_short_leaves_nothing(book, tmp_path, command):
    book.import_results(games(season(3, 25), "a.csv"))
    (tmp_path / "more.csv").write_text(f"{GAMES}\n{season(28, 25)}")
    before = content(book.path)
    script = (
        f"import os, resource; from ratingbook.cli import main; os.chdir({str(tmp_path)!r});"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)); main({list(command)})"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "disk is full" in done.stderr or "cannot be written" in done.stderr
    assert content(book.path) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["club.ratingbook", "more.csv"]


@posix
def test_a_full_disk_does_not_stop_reading_or_a_backup(book, tmp_path):
    old = Path(shutil.copy(HERE / "format-1.book", tmp_path))
    old.chmod(0o644)
    # As after a crash, this copy's last change is only in its write-ahead log.
    with book._file.reading():
        book.void(1)
        for ending in ("", "-wal"):
            shutil.copy(f"{book.path}{ending}", tmp_path / f"crashed{ending}")
    script = """
import resource, sys, tempfile, ratingbook
from ratingbook.ledger.file import BookFile
tempfile.gettempdir()
creating = BookFile.creating
def room(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
def on_another_disk(self, *arguments, **options):
    room(0 if ".format-1" in self.name else resource.RLIM_INFINITY)
    return creating(self, *arguments, **options)
BookFile.creating = on_another_disk
for path in sys.argv[1:]:
    room(0)
    book = ratingbook.Book.open(path)
    print(len(book.ratings().table), book.version)
    book.backup(path + ".copy")
"""
    paths = [book.path, tmp_path / "crashed", old]
    done = subprocess.run([sys.executable, "-B", "-c", script, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for path, line in zip(paths, done.stdout.splitlines(), strict=True):
        with_room = Book.open(path)
        assert line == f"{len(with_room.ratings().table)} {with_room.version}"
        assert Book.open(f"{path}.copy").games().equals(with_room.games())
    assert Book.open(tmp_path / "crashed.copy").version == book.version


def test_an_older_sqlite_checkpoints_only_when_it_has_the_book_alone(book, monkeypatch):
    monkeypatch.setattr(ledger, "_CHECKPOINTS_ARE_SAFE", False)
    size = book.path.stat().st_size
    with closing(sqlite3.connect(book.path)) as other:
        other.execute("SELECT * FROM changes").fetchall()
        with book._file.writing() as db:
            db.execute("CREATE TABLE filler AS SELECT zeroblob(5000000)")  # past SQLite's 1,000 pages
        assert book.path.stat().st_size == size
    assert book.path.stat().st_size > 5_000_000


def test_a_read_only_book_can_be_read_and_not_changed(book, tmp_path):
    book.path.chmod(0o444)
    assert "read-only" in refusal(book.void, 1)
    assert len(book.void(1, dry_run=True).moves)
    assert len(Book.open(book.path).games()) == 100
    assert [path.name for path in tmp_path.iterdir()] == ["club.ratingbook"]


def test_a_reader_without_locks_is_told_if_the_owner_writes_meanwhile(book, monkeypatch):
    caught_up = ledger.caught_up

    def overtaken(*arguments):
        with closing(sqlite3.connect(book.path)) as db:
            db.executescript(f"CREATE TABLE t{os.urandom(4).hex()} (id)")
        return caught_up(*arguments)

    store_of.cache_clear()
    monkeypatch.setattr(ledger.BookFile, "writable", lambda self: False)
    monkeypatch.setattr(ledger, "caught_up", overtaken)
    for read in (book.ratings, book.check):
        with pytest.raises(Busy, match="changed while it was being read"):
            read()
    assert store_of(book.path)._loaded is None


@posix
@pytest.mark.parametrize("name", ["a?mode=ro#b", "100%41 & é", "file:x", os.fsdecode(b"caf\xe9")])
def test_a_book_may_have_any_name(tmp_path, name):
    book_of(tmp_path, "elo", season(1, 1), name=name).backup(tmp_path / f"{name}2")
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, f"{name}2"]
    assert len(Book.open(tmp_path / f"{name}2").games()) == 50


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_windows_share_is_named_without_a_host():
    assert ledger.uri(PureWindowsPath(r"\\office\books\a b")) == "file:////office/books/a%20b"
    assert ledger.uri(PureWindowsPath(r"C:\a")) == "file:///C:/a"


def test_an_old_sqlite_is_named_and_the_book_not_called_damaged(book, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert "needs SQLite 3.37" in refusal(Book.open, book.path)


def test_a_long_book_is_read_back_as_it_was_written(tmp_path):
    book = book_of(tmp_path, "elo", season(1, 25))
    book.correct(7, result="-/+", date="1962.??.??", rated="no")
    for inserted in ("", "2025-01-01,Open 1,1,P1,P2,1-0\n"):  # a row put in above others has a fractional place
        book.import_results(games(inserted + season(1, 25)))
        written = book.snapshot().state["games"]
        store_of.cache_clear()
        assert book.snapshot().state["games"].equals(written)
    assert written["place"].null_count() == 1250


def test_more_causes_than_a_book_can_number_are_refused(book):
    def batch(day):
        causes = [f"cause {day} {number}" for number in range(17_000)]
        row = {"date": f"2026-01-0{day}", "event": f"Arena {day}", "white": f"P{day}", "black": "Q1", "result": "1-0"}
        return pl.DataFrame(row | {"termination": causes})

    book.import_results(batch(1))
    assert "at most 32,767 different terminations" in refusal(book.import_results, batch(2))


def test_writers_at_once_all_succeed(book):
    script = (
        "import sys, ratingbook\nfor n in range(8): ratingbook.Book(sys.argv[1]).add('P1', 'P2', '1-0', round=n + 1)"
    )
    other = subprocess.Popen([sys.executable, "-c", script, book.path])
    while book.version == 2 and other.poll() is None:
        pass
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda n: book.add("Q1", "Q2", "0-1", round=n + 1), range(8)))
    assert other.wait() == 0
    assert Counter(results(book)[100:]) == {"P1 1-0 P2": 8, "Q1 0-1 Q2": 8}


def test_during_a_write_readers_and_backups_go_on_and_a_writer_is_told_to_retry(book, tmp_path, monkeypatch):
    before, append, met = ratings(book), ledger.append, []

    def meanwhile(*arguments):
        head = append(*arguments)
        store_of.cache_clear()
        met.append(ratings(Book.open(book.path)))
        book.backup(tmp_path / "copy")
        with pytest.raises(Busy, match="try again"):
            book.void(2)
        return head

    monkeypatch.setattr(ledger, "PATIENCE", 0.05)
    monkeypatch.setattr(ledger, "append", meanwhile)
    book.void(event="Open 1")
    assert met == [before] == [ratings(Book.open(tmp_path / "copy"))]
    assert ratings(book) != before


def test_foreign_and_newer_files_are_refused_untouched(book, tmp_path):
    (tmp_path / "text").write_text("white,black,result\n" * 20)
    (tmp_path / "empty").touch()
    with closing(sqlite3.connect(tmp_path / "other")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE games (id)")
    with closing(sqlite3.connect(book.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("text", "empty", "other"):
        assert "not a ratingbook book" in refusal(Book.open, tmp_path / name)
    assert "newer than this version" in refusal(Book.open, book.path)
    assert "no book here" in refusal(Book.open, tmp_path / "missing")
    for path in before:
        assert "never overwritten" in refusal(Book.create, path, "elo")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_check_finds_damage(book):
    data = bytearray(book.path.read_bytes())
    book.path.write_bytes(data.replace(b"1-0", b"9-9"))
    assert "games.result cannot be read" in str(book.check())
    data[-8192:] = b"\xff" * 8192
    book.path.write_bytes(data)
    assert not book.check().sound


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "WORTH_KEEPING", 20)
    book = book_of(tmp_path, "elo", season(1, 2))
    book.correct(3, result="1/2-1/2")
    return book


def answers(book):
    store_of.cache_clear()
    return str(book.ratings()), str(book.explain("P2")), book.games().rows()


def test_the_cache_is_used(cached, monkeypatch):
    wanted = str(cached.ratings())
    store_of.cache_clear()
    monkeypatch.setattr("ratingbook.engine.prepared.Replay", None)
    assert str(cached.ratings()) == wanted
    assert cached._loaded().uncached < 5


@pytest.mark.parametrize("harm", ["delete", "truncate", "flip head", "flip middle", "folder", "swap"])
def test_harm_to_the_cache_changes_no_result(cached, harm):
    wanted, folder = answers(cached), Path(f"{cached.path}-cache")
    files = {path: bytearray(path.read_bytes()) for path in sorted(folder.iterdir())}
    assert len(files) == 3
    for at, (path, data) in enumerate(files.items()):
        path.unlink()
        if harm == "folder":
            path.mkdir()
        elif harm == "swap":
            path.write_bytes(list(files.values())[at - 1])
        elif harm != "delete":
            data[20 if harm == "flip head" else -len(data) // 3] ^= 1
            path.write_bytes(data[: len(data) // 2] if harm == "truncate" else data)
    assert answers(cached) == wanted


@posix
def test_rivals_that_write_the_cache_leave_it_whole_and_private(cached):
    cached.path.chmod(0o600)
    store, head = cache.Cache(cached.path), cached._loaded().head

    def write_and_read(number):
        store.write("trial", cache.Kept(head, {"table": pl.DataFrame({"n": [number] * 5000})}, {"n": number}))
        kept = store.read("trial")
        return kept is None or kept.frames["table"]["n"].unique().to_list() == [kept.facts["n"]]

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(write_and_read, range(100)))
    assert [(path.name, path.stat().st_mode & 0o777) for path in store.folder.glob("trial*")] == [("trial", 0o600)]


def test_the_cache_of_another_history_is_not_believed(cached, tmp_path):
    other = Book.open(cached.backup(tmp_path / "other"))
    other.void(event="Open 2")
    wanted = answers(other)
    cached.void(event="Open 1")
    shutil.copy(other.path, cached.path)
    assert str(cached.ratings()) == wanted[0]
    assert answers(cached) == wanted


def test_an_export_rebuilds_the_book(tmp_path):
    book = book_of(tmp_path, "uschess", "=Ann,1500,40\n'Bob,1400,10,,,2012-03-04\n2025-01-05,-Open,1,=Ann,'Bob,0-1")
    book.publish("2025-01-31")
    book.correct(1, result="1-0", reason='said "so", twice')
    book.enrol("=Ann", accept_new=True, rating=900, games=30)
    book.add("#3", "'Bob", "1-0", date="2025-02-01")
    book.add("#3", "#1", "-/+", date="2025-02-02")
    book.adjust("#3", "delta", -5, date="2025-03-01", reason="+ruling")
    folder = tmp_path / "out"
    assert not any(",=" in path.read_text() or "\n=" in path.read_text() for path in book.export_book(folder))
    again = Book.rebuild(tmp_path / "again.ratingbook", folder)
    assert content(again.path) == content(book.path)
    assert again.ratings().table.equals(book.ratings().table)
    assert again.ratings(published="last").table.equals(book.ratings(published="last").table)
    plain = ratingbook.rate(
        folder / "games.csv", "uschess", roster=folder / "roster.csv", adjustments=folder / "adjustments.csv"
    )
    assert plain.table.drop("id", "change").equals(book.ratings().table.drop("id", "change"))
    assert "never overwritten" in refusal(book.export_book, folder)
    listings = folder / "ledger-2" / "listings.csv"
    listings.write_text(listings.read_text().splitlines()[0])
    assert "altered or cut short" in refusal(Book.rebuild, tmp_path / "third", folder)
    assert not (tmp_path / "third").exists()


def test_a_book_of_format_1_opens(tmp_path):
    """The file is never made again. Its figures are those of the late report in test_book_pitfalls.py."""
    book = Book.open(shutil.copy(HERE / "format-1.book", tmp_path))
    assert ratings(book) == {"Bob": 1675, "Ann": 1505, "Cy": 1420}
    assert ratings(book, published="1996-06-30") == {"Bob": 1676, "Ann": 1524, "Cy": 1400}
    columns = ("date", "event", "round", "white", "black", "result", "time_control", "termination")
    assert book.games().select(columns).rows() == [
        ("1996-06-08", "June", "1", "Ann", "Bob", "1-0", "G/90", "time"),
        ("1996-05-25", "May", "1.2", "Cy", "Ann", "1-0", None, None),
        ("1996-07-??", "July", None, "Cy", "Bob", "-/+", None, None),
        (None, "August", None, "Bob", "Ann", "*", None, None),
    ]
    assert (book.settings.name, book.player("7").details["club"], book.player("Cyril").name) == (
        "Example",
        "North",
        "Cy",
    )
    assert book.explain("Ann", since="last").table["change"].sum() == -19
    assert book.check().sound
    assert book.add("Ann", "Cy", "1-0", date="1996-09-01").id

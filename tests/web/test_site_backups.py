import io
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from sites import PASSWORD, Visitor, invited, make_book, officer, ratings, serving, text

from ratingbook.cli import main
from ratingbook.model.problems import Refused
from ratingbook.office import restoring
from ratingbook.office.book import Book
from ratingbook.web.backup_folder import AUTOMATIC, REPLACED, BackupFolder
from ratingbook.web.backups import Backup, write_full

CLUB = "Ann,1500,40\nBob,1500,40\n2025-01-06,Cup,1,Ann,Bob,1-0"
AT_FIRST = {"Ann": 1516, "Bob": 1484}


def upload(visitor, content):
    return visitor.submit("/desk/restore", files={"backup": ("backup", content)})


def test_a_restore_is_previewed_and_can_be_taken_back(desk):
    book, olive = desk("elo", CLUB)
    plain = olive.get("/desk/backup").content
    book.void(1)
    preview = upload(olive, plain)
    assert "2 players, 1 game" in text(preview) and "loses its last 1 change" in text(preview)
    book.edit("Ann", club="Rooks")
    preview = olive.press(preview, "Restore")
    assert "nothing was applied" in text(preview) and "last 2 changes" in text(preview) and book.version == 4
    assert "Done" in olive.press(preview, "Restore").text and "Done" in olive.press(preview, "Restore").text
    assert ratings(book) == AT_FIRST and "1516" in olive.get("/").text
    assert "The last automatic backup was made on" in text(olive.get("/desk"))
    (replaced,) = desk.site.backups.kept(REPLACED)
    olive.press(olive.get(f"/desk/restore/{replaced.path.name}"), "Restore")
    assert book.version == 4 and book.games().is_empty()


def test_a_full_backup_moves_accounts_and_reports_and_keeps_the_officer_signed_in(desk, tmp_path):
    _, olive = desk("elo", CLUB)
    invited(desk.site, olive, "Rita", "reporter").submit("/desk/report", white="Bob", black="Ann", result="1")
    full = olive.get("/desk/backup/full").content
    (tmp_path / "new").mkdir()
    other = make_book(tmp_path / "new", "elo", "Zed,1500,40")
    with serving(other.path) as site:
        nina = officer(site, "Nina")
        sam = invited(site, nina, "Sam", "reporter")
        preview = upload(nina, full)
        for words in ("another book", "2 accounts, 1 waiting report", "These accounts are removed: Sam."):
            assert words in text(preview)
        nina.press(preview, "Restore", ["The book, accounts"])
        assert ratings(other) == AT_FIRST and "Bob 1-0 Ann" in text(nina.get("/desk/queue"))
        assert sam.get("/desk/report").url.path == "/signin"
        assert "Bob 1-0 Ann" in text(Visitor(site).submit("/signin", name="Rita", password=PASSWORD))
        with Backup.opened(site.backups.kept(REPLACED)[0].path) as replaced:
            assert [each.name for each in replaced.preview(other.path).accounts] == ["Nina", "Sam"]


def test_damaged_and_foreign_files_are_refused(tmp_path):
    book = make_book(tmp_path, "elo", CLUB)
    plain = book.backup(tmp_path / "plain").read_bytes()
    write_full(book.path, tmp_path / "full")
    full = (tmp_path / "full").read_bytes()
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE other (a)")
    with zipfile.ZipFile(tmp_path / "full") as archive, zipfile.ZipFile(spoilt := io.BytesIO(), "w") as rewritten:
        rewritten.writestr("club.ratingbook", archive.read("club.ratingbook"))
        rewritten.writestr("club.ratingbook.accounts", b"no database" * 100)
    with zipfile.ZipFile(photos := io.BytesIO(), "w") as archive:
        archive.writestr("photo.jpg", b"")
    for content, why in (
        (b"", "not a ratingbook"),
        (b"<!doctype html>", "not a ratingbook"),
        ((tmp_path / "other").read_bytes(), "not a ratingbook"),
        (photos.getvalue(), "not a ratingbook"),
        (plain[: len(plain) // 2], "damaged"),
        (plain[:-8192] + bytes(8192), "damaged"),
        (full[:-100], "damaged"),
        (spoilt.getvalue(), "damaged"),
    ):
        (tmp_path / "given").write_bytes(content)
        with pytest.raises(Refused, match=why), Backup.opened(tmp_path / "given"):
            pass


def test_a_restore_that_is_cut_short_leaves_the_old_book_and_lets_no_writer_in(tmp_path):
    book = make_book(tmp_path, "elo", CLUB)
    backup = book.backup(tmp_path / "backup")
    book.void(1)

    def meanwhile():
        with closing(sqlite3.connect(book.path, timeout=0)) as other, pytest.raises(sqlite3.OperationalError):
            other.execute("BEGIN IMMEDIATE")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restoring.replace(book.path, backup, None, meanwhile)
    assert book.version == 3 and book.check().sound


def test_the_command_line_restores_over_a_damaged_book(tmp_path, capsys):
    def run(*words):
        with pytest.raises(SystemExit, match="0"):
            main([*map(str, words), "--book", str(book.path)])
        return capsys.readouterr().out

    book = make_book(tmp_path, "elo", CLUB)
    run("backup", full := tmp_path / "full.zip", "--full")
    assert stat.S_IMODE(full.stat().st_mode) == 0o600
    book.path.write_bytes(b"damaged")
    assert "has no officer" in run("restore", full) and book.path.read_bytes() == b"damaged"
    run("restore", full, "--yes")
    assert ratings(Book.open(book.path)) == AT_FIRST
    assert [each.read_bytes() for each in tmp_path.glob("*-backups/unreadable-*/club.ratingbook")] == [b"damaged"]


def test_automatic_backups_are_private_and_made_only_after_a_change(tmp_path):
    book = make_book(tmp_path, "elo", CLUB)
    book.path.chmod(0o600)
    with serving(book.path) as site:
        pass
    (first,) = site.backups.kept()
    assert stat.S_IMODE(first.path.stat().st_mode) == 0o600 and ratings(Book.open(first.path)) == AT_FIRST
    site.backups.back_up_if_due(first.made + timedelta(days=1))
    book.void(1)
    site.backups.back_up_if_due(first.made + timedelta(minutes=59))
    assert site.backups.kept() == [first]
    site.backups.back_up_if_due(later := first.made + timedelta(minutes=60))
    assert site.backups.last_made == later
    book.path.write_bytes(book.path.read_bytes()[:-8192])
    site.backups.back_up_if_due(later + timedelta(days=1))
    assert "damaged" in site.backups.trouble and len(site.backups.kept()) == 2


def test_the_latest_backups_stay_with_the_last_of_each_recent_day_and_month(tmp_path):
    folder = BackupFolder(tmp_path / "club.ratingbook")
    folder.path.mkdir()
    (folder.path / "mine.ratingbook").touch()
    for hours in range(0, 400 * 24, 6):
        made = datetime(2025, 6, 20, 18) - timedelta(hours=hours)
        (folder.path / f"{AUTOMATIC}-{made:%Y-%m-%d-%H%M%S}.ratingbook").touch()
    folder.drop_old()
    kept = [f"{each.made:%m-%d %H}" for each in folder.kept()]
    assert kept[:9] == ["06-20 18", "06-20 12", "06-20 06", *(f"06-{day} 18" for day in range(19, 13, -1))]
    assert (kept[9], kept[-1], len(kept)) == ("05-31 18", "07-31 18", 20)
    assert (folder.path / "mine.ratingbook").exists()


def test_the_desk_exports_lists_events_the_book_and_the_site(desk, tmp_path):
    book, olive = desk("elo", CLUB)
    book.publish("2025-01-31")
    book.correct(1, result="0-1")
    page = olive.get("/desk/export")
    assert "Cup, 2025-01-06" in text(page)
    assert "Ann,main,1516" in olive.get("/desk/export/list?format=csv&published=2025-01-31").text
    assert "Bob,main,1516" in olive.get("/desk/export/list?format=csv").text
    assert "Ann,Bob,0-1" in olive.get("/desk/export/event?format=csv&event=1&all_sections=yes").text
    report = "/desk/export/event?format=trf&event=1&city=Leeds"
    assert "FIDE will want the FIDE ids" in text(olive.get(report))
    assert "022 Leeds" in olive.get(f"{report}&notes_read=yes").text
    assert "choose a format" in text(olive.get("/desk/export/list?format=exe")).lower()
    for name in ("book", "site"):
        (tmp_path / f"{name}.zip").write_bytes(olive.get(f"/desk/export/{name}").content)
        shutil.unpack_archive(tmp_path / f"{name}.zip", tmp_path / name)
    assert ratings(Book.rebuild(tmp_path / "again.ratingbook", tmp_path / "book")) == {"Bob": 1516, "Ann": 1484}
    assert "1516" in (tmp_path / "site/index.html").read_text("utf-8")

    # A link with this attribute would make the browser save the sign-in page.
    assert not any(" download" in olive.get(path).text for path in ("/desk", "/desk/export", "/desk/backups"))
    late = Visitor(desk.site).get("/desk/backup/full")
    assert late.url.path == "/signin" and "content-disposition" not in late.headers
    assert late.url.params["next"] == "/desk/backups"

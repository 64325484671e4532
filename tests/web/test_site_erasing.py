import io
import zipfile
from unittest.mock import Mock

import pytest
from sites import invited, text
from traces import traces

from ratingbook import Book, Refused
from ratingbook.views.public.public_book import PublicBook
from ratingbook.web import served
from ratingbook.web.inbox import Enclosure
from ratingbook.web.site_file import SiteFile
from ratingbook.web.static_site import write_site

ZOE = "Zoë Quillfeather"
CLUB = f"""
{ZOE},,,,,2014-03-09
Bob Day,1500,40
Cy Orr,1500,40
2025-01-10,Quillfeather v Day,1,{ZOE},Bob Day,0-1,G/90
2025-01-20,Winter,1,Cy Orr,Bob Day,1-0,G/90"""
HEADER = "date,event,round,white,black,result,time_control\n"
SECRETS = ("Zoë", "Quillf", "2014-03-09")


def test_the_desk_erases_a_player_from_the_book_the_queue_and_the_pages(desk, tmp_path):
    book, olive = desk("uschess", CLUB)
    book.publish("2025-01-31")
    write_site(PublicBook(book.snapshot()), tmp_path / "site")
    rita, zoe = (invited(desk.site, olive, name, "reporter") for name in ("Rita", ZOE))
    theirs = f"{HEADER}2025-02-01,,,{ZOE},Cy Orr,1-0,G/90\n2025-02-01,,,Bob Day,Cy Orr,1-0,G/90"
    rita.submit("/desk/report", files={"games": ("a.csv", theirs.encode("utf-16"))}, note="Zoë was late")
    olive.confirm(olive.press(olive.get("/desk/queue/1"), f"Approve {ZOE} against Cy Orr", reply="Well done Zoë"))
    zoe.submit("/desk/report", files={"games": ("b.csv", f"{HEADER}2025-03-01,,,Bob Day,Cy Orr,0-1,G/90".encode())})
    rita.submit("/desk/report", files={"games": ("c.csv", f"{HEADER}2025-04-01,,,Bob Day,Cy Orr,0-1,G/90".encode())})
    olive.submit("/desk/import", files={"games": ("draft.csv", theirs.encode())})
    assert (
        "Restore this backup?"
        in olive.submit("/desk/restore", files={"backup": olive.get("/desk/backup").content}).text
    )
    pages = ("/", "/players/1", "/players/2", "/events", "/events/1", "/published/2025-01-31", "/api/ratings")
    assert "Quillfeather" in olive.get("/players/2").text

    preview = olive.get("/desk/players/1/erase")
    assert "cannot be undone" in text(preview)
    assert ".upload-" not in text(preview)
    version = book.version
    assert "not the player's name" in text(olive.press(preview, "Erase for good", name="Bob Day"))
    assert book.version == version
    assert "who is now Erased player 1" in text(olive.press(preview, "Erase for good", name="zoe quillfeather"))

    desk_pages = ("/desk", "/desk/log", "/desk/queue/1", "/desk/queue/2", "/desk/players/1", "/desk/accounts")
    for address in (*pages, *desk_pages, "/desk/players/1/working", "/desk/players/2/working?since=last"):
        page = olive.get(address)
        assert (page.status_code, [word for word in SECRETS if word in page.text]) == (200, []), address
    assert "Erased player" not in olive.get("/").text
    assert zoe.get("/desk/report").url.path == "/signin"
    assert "Please send this game again" in text(rita.get("/desk/report"))
    assert "Done:" in text(olive.confirm(olive.press(olive.get("/desk/queue/3"), "Approve the ticked games")))
    assert olive.press(olive.get("/desk/queue/1"), "Approve Bob Day against Cy Orr").status_code < 500
    write_site(PublicBook(Book.open(book.path).snapshot()), tmp_path / "site")
    assert {name for name, _ in traces(tmp_path, SECRETS) if not name.startswith("automatic-")} == set()


@pytest.mark.parametrize("can_be_rated", [True, False])
def test_a_large_books_old_pages_are_not_served_after_an_erasure_elsewhere(desk, monkeypatch, can_be_rated):
    monkeypatch.setattr(served, "QUICK_GAMES", 1)
    book, visitor = desk("elo", CLUB)
    assert ZOE in visitor.get("/").text
    book.erase(ZOE, yes=True)
    if not can_be_rated:
        monkeypatch.setattr(served, "PublicBook", Mock(side_effect=Refused("no rulebook")))
    for address in ("/", "/api/ratings"):
        page = visitor.get(address)
        assert (page.status_code, "Quillfeather" in page.text) == (200 if can_be_rated else 503, False)


def test_an_account_that_is_tied_to_the_player_goes_whatever_its_name(desk, tmp_path):
    book, _ = desk("elo", CLUB)
    for name in ("Knightrider", "Bob Day"):
        desk.site.accounts.add(name, "reporter")
    with SiteFile(book.path).transaction() as database:
        database.execute("UPDATE account SET player = 1 WHERE name = 'Knightrider'")
    book.add(ZOE, "Cy Orr", "1-0", who="Knightrider")
    book.erase(ZOE, yes=True)
    assert [each.name for each in desk.site.accounts.everyone()] == ["Olive", "Bob Day"]
    assert traces(tmp_path, ["Knightrider"]) == set()


def test_a_workbook_whose_games_could_not_be_listed_goes_if_it_holds_the_name(desk):
    book, _ = desk("elo", CLUB)
    for words in ("<t>Quillfeather</t><t>12</t><t>Zoë</t>", "<t>Bob Day</t>"):
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/sharedStrings.xml", words)
        desk.site.reports.send("Olive", [Enclosure("games", "a.xlsx", content.getvalue())], [], "", words.encode())
    book.erase(ZOE, yes=True)
    assert [len(desk.site.reports.enclosures(number)) for number in (1, 2)] == [0, 1]

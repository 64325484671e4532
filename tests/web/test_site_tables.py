"""Standings, leagues and seasons on the site, with downloads and frames. Figures are those of docs/standings.md."""

import asyncio
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from litestar.exceptions import TooManyRequestsException
from playwright.sync_api import expect
from sites import Visitor, make_book, rows, serving, text

from ratingbook.views.public import seasons
from ratingbook.views.public.public_book import PublicBook
from ratingbook.web import turns
from ratingbook.web.guards import Address
from ratingbook.web.static_site import write_site

QUAD = """
    Ann Lee,1600,50
    Bob Day,1500,50
    Cy Fox,1400,50
    Di Roe,1300,50
    2025-03-01,Spring Quad,1,Ann Lee,Di Roe,1-0
    2025-03-01,Spring Quad,1,Bob Day,Cy Fox,1/2-1/2
    2025-03-02,Spring Quad,2,Di Roe,Cy Fox,1-0
    2025-03-02,Spring Quad,2,Ann Lee,Bob Day,-/+
    2025-03-03,Spring Quad,3,Cy Fox,Ann Lee,1/2-1/2
    2025-03-03,Spring Quad,3,Bob Day,Di Roe,*
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("tables"), "elo", QUAD)
    boards = [("Ann Lee", "Bob Day", "1/2-1/2"), ("Cy Fox", "", "1-0")]
    book.add_card("County", "<b>North", "=South", boards, date="2025-09-01")
    return book


@pytest.fixture(scope="module")
def site(book):
    with serving(book.path) as site:
        yield site


@pytest.fixture(scope="module")
def visitor(site):
    with Visitor(site) as visitor:
        yield visitor


def test_an_unfinished_all_play_all_is_a_grid_with_its_open_games(visitor):
    page = visitor.get("/events/1")
    assert rows(page, ".crosstable") == [
        ["1", "1 Bob Day", "1½", "", "+", "½", "*", "1", "2.00", "1400", "1500", "1496", "−4"],
        ["2", "2 Ann Lee", "1½", "-", "", "½", "1", "0", "1.50", "1542", "1600", "1596", "−4"],
        ["3", "3 Cy Fox", "1", "½", "½", "", "0", "0", "1.50", "1333", "1400", "1393", "−7"],
        ["4", "4 Di Roe", "1", "*", "0", "1", "", "1", "1.00", "1502", "1300", "1316", "+16"],
    ]
    assert rows(page, ".why") == [["3", "Bob Day", "Di Roe"]] and "1 to play" in page.text
    given = visitor.get("/api/events/1/standings").json()
    assert given["players"][0]["grid"] == ["X", "+", "½", "*"] and given["players"][3]["after"] == 1316
    assert given["open_games"] == [
        {"round": "3", "white": "Bob Day", "black": "Di Roe", "white_page": 2, "black_page": 4}
    ]


def test_a_section_shows_its_own_points_its_due_date_and_who_withdrew(tmp_path):
    book = make_book(tmp_path, "elo", "Ann,1500,50\nBob,1500,50\nCy,1500,50")
    book.new_event("Post", ["Ann", "Bob", "Cy"], date="2025-01-01", due="2025-12-31", points="3-1-0")
    with serving(book.path) as site, Visitor(site) as visitor:
        assert [row[2] for row in rows(visitor.get("/events/1"), ".crosstable")] == ["0", "0", "0"]
        book.withdraw("Post", "Cy", "forfeit", date="2025-02-01")
        page = visitor.get("/events/1")
    assert [row[1:3] for row in rows(page, ".crosstable")] == [["1 Ann", "3"], ["2 Bob", "3"], ["3 Cy withdrawn", "0"]]
    assert "due by 31 Dec 2025" in page.text and "points 3-1-0" in page.text


def test_an_event_that_two_lists_rate_shows_both_ratings(tmp_path):
    book = make_book(tmp_path, "uschess", "Ann,1500,50\nBob,1500,50\n2025-03-01,Dual,1,Bob,Ann,1-0,G/45")
    with serving(book.path) as site, Visitor(site) as visitor:
        winner = rows(visitor.get("/events/1"))[0]
    held = dict(book.ratings().table.filter(player="Bob").select("list", "rating").rows())
    assert [winner[-5], winner[-2]] == [str(held["regular"]), str(held["quick"])] and held["regular"] != held["quick"]


def test_a_league_has_its_table_cards_and_players(visitor):
    page = visitor.get("/events/2")
    assert rows(page, ".league") == [
        ["1", "<b>North", "1", "1", "0", "0", "1½", "2"],
        ["2", "=South", "1", "0", "0", "1", "½", "0"],
    ]
    assert rows(page, ".fixtures") == [["1", "Ann Lee", "½-½", "Bob Day"], ["2", "Cy Fox", "+/-", "default"]]
    assert rows(page, "#team-1") == [
        ["Cy Fox 1 by default", "2.0", "0–0–0", "1", ""],
        ["Ann Lee", "1.0", "0–1–0", "½", "50"],
    ]
    assert len(rows(visitor.get("/standings/2"))) == 3
    (fixture,) = visitor.get("/api/events/2/teams").json()["fixtures"]
    assert (fixture["home_points"], [board["away_page"] for board in fixture["boards"]]) == (1.5, [2, None])
    assert "'=South" in visitor.get("/download/teams/2.csv").text and "<b>" not in visitor.get("/frame/teams/2").text


def names(page):
    return [row[0] for row in rows(page, ".season")]


def test_the_present_season_is_that_of_the_latest_game_and_begins_in_september(visitor):
    page = visitor.get("/season")
    assert "From 2025-09-01 to 2026-08-31" in page.text and names(page) == ["Ann Lee", "Bob Day"]
    assert [row["player"] for row in visitor.get("/api/season").json()] == ["Ann Lee", "Bob Day"]
    assert [row[1] for row in rows(visitor.get("/season/2025"), ".season")] == ["3", "2", "2", "3"]


def test_a_season_of_any_dates_or_events_with_its_highlights(visitor):
    page = visitor.get("/season?from=2025-01-01&to=2025-06-30&min_games=2&sort=-change")
    assert rows(page, ".season")[0] == ["Di Roe", "2", "1", "0", "1", "1", "50.0", "1502", "1300", "1316", "+16"]
    assert names(page) == ["Di Roe", "Ann Lee", "Cy Fox"]
    page = visitor.get("/season/2024-25?min_games=2")
    assert rows(page, "#most_improved") == [["Di Roe 1300 → 1316", "+16"]]
    assert [rows(page, f"#{name}")[0][1] for name in ("best_performance", "most_active")] == ["1542", "3 games"]
    assert "beat Cy Fox" in rows(page, "#biggest_upset")[0][0]
    upset = visitor.get("/api/season/highlights?event=1").json()["biggest_upset"][0]
    assert (upset["page"], upset["opponent_page"]) == (4, 3)
    assert [row["points"] for row in visitor.get("/api/season?event=1&points=3-1-0").json()] == [4, 3, 2, 1]


@pytest.mark.parametrize("table", ["lists/main", "standings/1", "season/2025", "highlights/2025"])
def test_each_table_downloads_in_three_forms(visitor, table):
    html, csv, xlsx = (visitor.get(f"/download/{table}.{form}") for form in ("html", "csv", "xlsx"))
    assert xlsx.headers["content-disposition"] == f'attachment; filename="{table.replace("/", "-")}.xlsx"'
    assert b"Cy Fox" in ZipFile(io.BytesIO(xlsx.content)).read("xl/sharedStrings.xml") and "Cy Fox" in csv.text
    assert "Cy Fox" in text(html) and html.text == visitor.get(f"/frame/{table}").text
    assert not any(word in html.text for word in ("<script", "href=", "src=", "<form"))


def test_a_bare_table_takes_the_filters_of_its_page(visitor):
    assert [row[1] for row in rows(visitor.get("/frame/lists/main?sort=-player&top=2"))] == ["Di Roe", "Ann Lee"]
    assert "/frame/lists/main?q=ann" in text(visitor.get("/?q=ann"))


def test_bad_questions_are_refused(visitor):
    missing = ["/season/1999", "/season?event=9", "/frame/teams/1", "/api/events/1/teams", "/download/season.exe"]
    missing += ["/frame/standings/x", "/frame/desk", "/download/published//main.csv", '/download/lists/".csv']
    assert {path: visitor.get(path).status_code for path in missing} == dict.fromkeys(missing, 404)
    bad = ["from=x", "from=2025-02-01&to=2025-01-01", "event=x", "list=x", "points=1", "min_games=-1", "event=1&" * 61]
    bad = [f"{root}/season?{query}" for query in (*bad, "to=9999-12-31") for root in ("", "/api", "/frame")]
    assert {path: visitor.get(path).status_code for path in bad} == dict.fromkeys(bad, 400)
    huge = "9" * 15
    assert visitor.get(f"/frame/season?top={huge}&min_games={huge}").status_code == 200
    assert len(rows(visitor.get(f"/frame/lists/main?top={huge}"))) == 4


def test_only_a_few_seasons_are_kept(book, monkeypatch):
    monkeypatch.setattr(seasons, "_KEPT", 2)
    kept = seasons.Seasons(PublicBook(book.snapshot()))
    terms = [kept.terms(seasons.SeasonQuestion(min_games=number)) for number in range(3)]
    for each in terms:
        kept.season(each)
    assert [kept.is_ready(each, seasons.season_sorting("")) for each in terms] == [False, True, True]


def test_slow_work_takes_turns_and_only_so_much_may_wait():
    request, busy = SimpleNamespace(app=SimpleNamespace(state={})), []

    async def work():
        async with turns.turn(request, "files"):
            busy.append(None)
            await asyncio.sleep(0)
            at_once = len(busy)
            busy.pop()
            return at_once

    async def crowd():
        return await asyncio.gather(*(work() for _ in range(turns.MOST_WAITING + 1)), return_exceptions=True)

    *served, refused = asyncio.run(crowd())
    assert set(served) == {1} and isinstance(refused, TooManyRequestsException)


def test_only_bare_tables_may_be_framed_and_only_the_api_shared(visitor):
    paths = [
        "/",
        "/season",
        "/desk",
        "/names",
        "/api/ratings",
        "/api/none",
        "/download/season.html",
        "/frame/season",
        "/frame/x",
    ]
    headers = {path: visitor.get(path, headers={"origin": "http://localhost:1"}).headers for path in paths}
    assert [path for path in paths if "frame-ancestors 'none'" not in headers[path]["content-security-policy"]] == [
        "/frame/season"
    ]
    assert [path for path in paths if "access-control-allow-origin" in headers[path]] == ["/api/ratings", "/api/none"]
    assert not any("access-control-allow-credentials" in each for each in headers.values())


def test_a_site_that_is_not_published_shares_its_api_only_with_its_own_computer(visitor):
    origin = "https://club.example"
    assert "access-control-allow-origin" not in visitor.get("/api/ratings", headers={"origin": origin}).headers
    assert Address(public="https://ratings.example").shares_api_with(origin) and Address("0.0.0.0").shares_api_with(
        origin
    )
    assert not Address().shares_api_with("http://localhost.club.example")


@pytest.fixture
def club_site():
    """Another origin, whose one page is whatever the test puts in `html`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(server.html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def snippet(page):
    page.get_by_text("Download the standings").click()
    page.wait_for_function("() => document.querySelector('textarea').onfocus")
    return page.get_by_label("Paste this").input_value()


def test_another_site_frames_a_bare_table_and_fetches_the_api_in_chromium(browser, site, club_site, book, tmp_path):
    with browser.new_page() as page:
        page.goto(f"{site.address.url}/events/1")
        club_site.html = f'{snippet(page)}<iframe src="{site.address.url}/events/1"></iframe>'
        page.goto(f"http://127.0.0.1:{club_site.server_port}")
        bare, whole = page.frames[1:]
        expect(bare.locator("tbody tr").first).to_contain_text("Bob Day")
        expect(bare.locator("td.figure").first).to_have_css("text-align", "right")
        assert "Bob Day" not in whole.content()
        fetch = """([url, credentials]) =>
            fetch(url, {credentials}).then(reply => reply.headers.get("x-total-count"), () => "refused")"""
        asked = [("/api/ratings", "omit"), ("/api/ratings", "include"), ("/desk", "omit"), ("/frame/season", "omit")]
        answers = [page.evaluate(fetch, [site.address.url + path, cookies]) for path, cookies in asked]
        assert answers == ["4", "refused", "refused", "refused"]

        write_site(PublicBook(book.snapshot()), tmp_path)
        page.goto((tmp_path / "events/1.html").as_uri())
        assert f'src="{(tmp_path / "frame/standings/1.html").as_uri()}"' in snippet(page)
        page.goto((tmp_path / "season/2024-25.html").as_uri())
        page.get_by_role("button", name="Change").click()
        expect(page.locator(".season tbody th")).to_have_text(["Di Roe", "Ann Lee", "Bob Day", "Cy Fox"])

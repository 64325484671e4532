"""The officer's whole path and the public pages, in a real browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from browsing import become_officer, confirm, follow, press
from playwright.sync_api import expect
from sites import PASSWORD, make_book, ratings, serving

from ratingbook.office.book import Book
from ratingbook.web import served
from ratingbook.web.pages import lists


@contextmanager
def started(folder, command):
    """The site's address and the one-time link, as the command prints them."""
    arguments = [sys.executable, "-m", "ratingbook", command, "--port", "0"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", "".join(process.stdout.readline() for _ in range(3)))
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_an_officer_from_an_empty_folder_to_a_backup(page, tmp_path):
    with started(tmp_path, "serve") as (address, link):
        page.goto(address)
        expect(page.get_by_role("heading")).to_have_text("There is no book here yet")
        page.goto(link)
        page.get_by_label("Name of the club").fill("Test Club")
        page.get_by_label("USCF classic").check()
        become_officer(page, "Create the book")
        book = Book.open(tmp_path / "club.ratingbook")

        follow(page, "Import")
        page.get_by_text("A roster or adjustments").click()
        roster = b"player,rating,games\nAnnabel Ash,1500,40\nBob Birch,1700,40\nCy Cedar,1400,40"
        page.locator("[name=roster]").set_input_files({"name": "roster.csv", "mimeType": "text/csv", "buffer": roster})
        press(page, "Read it")
        confirm(page)

        follow(page, "Import")
        dropped = page.evaluate_handle(
            "text => { const drop = new DataTransfer(); drop.items.add(new File([text], 'june.csv')); return drop }",
            "date,event,round,white,black,result\n1996-06-08,June,1,Anabel Ash,Bob Birch,1-0",
        )
        page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
        press(page, "Read it")
        page.get_by_label("Annabel Ash, rated 1500").check()
        press(page, "Go on")
        expect(page.get_by_role("group", name="Who moves")).to_contain_text("1524")
        expect(page.get_by_text("June · 1996-06-08")).to_be_visible()
        confirm(page)

        follow(page, "Publish")
        page.get_by_label("Closing date").fill("1996-06-30")
        press(page, "Preview")
        confirm(page)

        follow(page, "Enter games")
        page.get_by_label("Date").fill("1996-05-25")
        page.get_by_label("White, game 1").focus()
        for keys in ("cedar", "annabel", "1"):
            page.keyboard.type(keys)
            page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(page.get_by_text("'cedar' is taken as Cy Cedar")).to_be_visible()
        expect(page.get_by_label("Leave it so").first).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Done")
        right = {"Annabel Ash": 1505, "Bob Birch": 1675, "Cy Cedar": 1420}  # case 1 of shared/pitfalls.md
        assert ratings(book) == right

        for name in ("Games", "June", "Game 1"):
            follow(page, name)
        page.get_by_label("Result").select_option("0-1")
        press(page, "Preview the correction")
        press(page, "Go back and edit")
        expect(page.get_by_label("Result")).to_have_value("0-1")
        press(page, "Preview the correction")
        confirm(page)
        assert book.games()["result"][0] == "0-1"
        follow(page, "Log")
        press(page, "Undo")
        confirm(page)
        assert ratings(book) == right

        for name in ("Players", "Cy Cedar"):
            follow(page, name)
        page.get_by_label("Value", exact=True).fill("1450")
        page.get_by_label("Reason").fill("Appeal")
        press(page, "Preview the adjustment")
        confirm(page)
        with page.expect_download() as download:
            follow(page, "Download a backup")
        download.value.save_as(copy := tmp_path / "copy")
        assert ratings(Book.open(copy)) == right | {"Cy Cedar": 1450}

        press(page, "Sign out")
        expect(page.get_by_role("row", name="Cy Cedar")).to_contain_text("1450")
        follow(page, "Desk")
        page.get_by_label("Name").fill("olive")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="The desk")).to_be_visible()


def test_questions_of_several_kinds_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    block = "Ann Ash,1500,30\nBob Birch,1500,30\nJoanna Reed,1700,30\nZoë <b>Müller,1400,30\n"
    book = make_book(tmp_path, "elo", block + "2025-03-01,Open,1,Ann Ash,Bob Birch,1-0")
    with serving(book.path) as site:
        page.goto(site.setup_link)
        become_officer(page, "Create the officer")
        follow(page, "Import")
        page.get_by_label("Or paste").fill(
            "date,event,round,white,black,result\n2025-03-01,Open,1,Ann Ash,Bob Birch,0-1\n"
            ",Cup,1,Jo Reed,Ann Ash,1-0\n,Cup,1,Zoe <b>Muller,Bob Birsh,1-0"
        )
        press(page, "Read it")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_label("Zoë <b>Müller, rated 1400").check()
        page.get_by_role("group", name="One answer for all").get_by_label("Somebody new").check()
        press(page, "Go on")
        page.get_by_label("and this row is right").check()
        press(page, "Go on")
        page.get_by_label("Give one date").fill("2025-04-01")
        press(page, "Go on")
        expect(page.get_by_text("Jo Reed, Bob Birsh are new")).to_be_visible()
        page.get_by_label("Reason").fill("April's sheet")
        confirm(page)
    assert book.games().select("white", "result").rows() == [
        ("Ann Ash", "0-1"),
        ("Jo Reed", "1-0"),
        ("Zoë <b>Müller", "1-0"),
    ]
    assert book.log()["reason"][-1] == "April's sheet"


def test_an_event_is_split_and_joined_and_the_rulebook_changed(page, tmp_path):
    block = "Ann,1500,30\nBob,1500,30\n2025-01-10,Post,1,Ann,Bob,1-0\n2025-02-10,Post,2,Bob,Newt,1-0"
    book = make_book(tmp_path, "elo", block)
    with serving(book.path) as site:
        page.goto(site.setup_link)
        become_officer(page, "Create the officer")
        page.goto(f"{site.address.url}/desk/events/1")
        page.get_by_text("Split it in two").click()
        page.get_by_label("First day of the second event").fill("2025-02-01")
        press(page, "Preview the split")
        confirm(page)
        assert len(book.events()) == 2
        page.goto(f"{site.address.url}/desk/events/1")
        page.get_by_text("Join another event").click()
        page.get_by_label("The other event").select_option(index=1)
        press(page, "Preview the join")
        confirm(page)
        follow(page, "Settings")
        page.get_by_label("Rate by").select_option("ccla")
        press(page, "Preview the new ratings")
        page.get_by_label("Set the starting rating").fill("1200")
        page.keyboard.press("Enter")
        confirm(page)
    assert (len(book.events()), book.settings.rules, ratings(book)["Ann"]) == (1, "ccla", 1516)


def test_the_demo_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    with started(tmp_path, "demo") as (address, link):
        page.goto(address)
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
        page.get_by_label("Find a player").fill("zoe")
        expect(page.get_by_role("status")).to_have_text("1 player")
        follow(page, "Zoë Damsonby")
        expect(page.get_by_role("img", name="Regular rating over time")).to_be_visible()
        expect(page.get_by_text("K × (score − expected)").first).to_be_visible()
        follow(page, "See the crosstable")
        expect(page.get_by_role("group", name="Crosstable")).to_contain_text("Zoë Damsonby")

        follow(page, "Calculator")
        page.get_by_label("Your rating").fill("1810")
        page.get_by_label("Opponent's rating, game 1").fill("1190")
        page.get_by_label("Your result, game 1").select_option("Won")
        page.get_by_label("Opponent's rating, game 5").fill("1")
        expect(page.get_by_label("Opponent's rating, game 6")).to_be_visible()
        page.get_by_label("Opponent's rating, game 5").clear()
        press(page, "Work it out")
        expect(page.locator(".chief")).to_contain_text("1811")  # case 10 of shared/pitfalls.md

        page.goto(link)
        become_officer(page, "Create the officer")
        public = ["", "players/1", "events", "events/1", "season", "rules", "published", "data", "calculator/paste"]
        desk = ["import", "enter", "games", "games/1", "events/1", "players/1", "log", "accounts", "settings", "health"]
        for path in [*public, "predict?white=Percy+Gambitt&black=Gus+Catkin", *(f"desk/{each}" for each in desk)]:
            page.goto(f"{address}/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path
            unlabelled = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]"
            assert page.evaluate(f"{unlabelled}.filter(box => !box.labels.length && !box.ariaLabel).length") == 0, path

        page.goto(address)
        background = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
        light = int(page.evaluate(background))
        page.emulate_media(color_scheme="dark")
        assert int(page.evaluate(background)) < 50 < 200 < light
        page.emulate_media(media="print")
        assert page.evaluate(background) == "255"
        expect(page.get_by_role("navigation", name="Site")).to_be_hidden()


def test_a_large_book_brings_earlier_workings_when_they_are_opened(page, tmp_path, monkeypatch):
    monkeypatch.setattr(served, "QUICK_GAMES", 1)
    block = "Ann,1500,30\nBob,1500,30\nCy,1610,30\n2025-01-10,First,1,Ann,Bob,1-0\n2025-02-10,Next,2,Bob,Cy,1/2-1/2"
    with serving(make_book(tmp_path, "ccla", block).path) as site:
        page.goto(f"{site.address.url}/players/2")
        expect(page.get_by_text("Drew with Cy")).to_be_visible()
        expect(page.get_by_text("Lost to Ann")).to_have_count(0)
        page.locator("summary", has_text="First").press("Enter")
        expect(page.get_by_text("Lost to Ann")).to_be_visible()


def test_the_static_site_searches_from_a_folder_on_disk(page, tmp_path, run):
    crowd = "".join(f"Player {number},{2000 - number},30\n" for number in range(120))
    book = make_book(tmp_path, "ccla", crowd + "Zoë <b>Müller,1000,30\n2025-02-01,Post,1,Zoë <b>Müller,Player 1,1-0")
    run("site", tmp_path / "any folder", "--book", book.path)
    page.goto((tmp_path / "any folder/index.html").as_uri())
    expect(page.get_by_text("Müller")).to_have_count(0)
    page.get_by_label("Class").select_option("E")
    expect(page.get_by_role("status")).to_have_text("1 player")
    page.get_by_label("Class").select_option("")
    expect(page.get_by_role("status")).to_have_text("121 players")
    page.get_by_label("Find a player").fill("zoe-muller")
    follow(page, "Zoë <b>Müller")
    expect(page.locator(".chief")).to_contain_text("1030")
    expect(page.locator("body")).to_have_css("margin", "0px")


def test_the_static_list_sorts_prints_and_downloads_as_a_whole(page, tmp_path, run):
    crowd = "".join(f"Player {number:03},{2000 - number},{30 + number},{'AB'[number % 2]},\n" for number in range(240))
    block = f"{crowd}Søren,1400,40,,quick\n1996-06-08,June,1,Player 000,Player 001,1-0"
    book = make_book(tmp_path, "uscf-classic", block, roster="player,rating,games,club,list")
    run("site", tmp_path / "out", "--book", book.path)
    page.add_init_script("print = () => (window.printed = document.querySelector('tbody').innerText)")
    page.goto((tmp_path / "out/lists/regular.html").as_uri())
    first = page.locator("tbody th").first
    page.get_by_role("button", name="Games").first.click()
    expect(first).to_have_text("Player 239")
    page.get_by_role("button", name="Games").first.click()
    expect(first).to_have_text("Player 000")
    page.get_by_role("button", name="Print by name").first.click()
    assert page.wait_for_function("window.printed").json_value().count("Player") == 240

    page.get_by_label("Club").select_option("B")
    expect(page.get_by_role("status")).to_have_text("120 players")
    with page.expect_download() as download:
        page.get_by_text("Download as CSV").click()
    assert re.findall(r"Player (\d+)", download.value.path().read_text()) == [f"{n:03}" for n in range(1, 240, 2)]
    page.get_by_label("Club").select_option("")
    page.get_by_label("Find a player").fill("soren")
    follow(page, "Søren")
    expect(page.locator(".chief")).to_contain_text("1400")


def test_the_server_and_the_browser_both_sort_players_by_surname(page, tmp_path):
    order = ["Zoe Abel", "Yan Cole Jr", "Xi Day", "Ann Day-Ash", "Nemo", "Bob van Dorn", "Al Wren"]
    games = "".join(f"2025-01-10,Cup,{number},Al Wren,{name},1-0\n" for number, name in enumerate(order[-2::-1], 1))
    with serving(make_book(tmp_path, "elo", games).path) as site:
        page.goto(f"{site.address.url}/?sort=player")
        expect(page.locator("tbody th a")).to_have_text(order)
        page.goto(f"{site.address.url}/events/1")
        page.get_by_role("button", name="Player").first.click()
        expect(page.locator("tbody th a")).to_have_text(order)


def test_chart_values_a_sorted_crosstable_and_a_short_list_on_one_sheet(page, tmp_path, monkeypatch):
    others = "".join(f"Player {number},1400\n" for number in range(16))
    block = f"{others}Ann,1500\nBob,1500\n2025-01-10,Cup,1,Ann,Bob,1-0\n2025-02-10,Cup,2,Bob,Ann,1/2-1/2"
    with serving(make_book(tmp_path, "elo", block).path) as site:
        page.goto(site.address.url)
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1
        monkeypatch.setattr(lists, "PAGE", 5)
        page.goto(f"{site.address.url}/?sort=player")
        page.evaluate("addEventListener('beforeprint', () => (window.printed = all('tbody tr').length))")
        page.pdf()
        assert (page.evaluate("printed"), page.locator("tbody tr").count()) == (18, 5)
        page.goto(site.address.url)
        follow(page, "Ann")
        chart, value = page.get_by_role("group", name="Chart"), page.locator(".chart-value")
        chart.focus()
        expect(value).to_have_text("10 Feb 2025: 1515")  # 1516, less 32 x 0.046
        chart.press("ArrowLeft")
        expect(value).to_have_text("10 Jan 2025: 1516")
        chart.hover(position={"x": chart.bounding_box()["width"] - 5, "y": 50})
        expect(value).to_have_text("10 Feb 2025: 1515")
        follow(page, "See the crosstable")
        page.get_by_role("button", name="#").first.click()
        expect(page.locator("tbody th a")).to_have_text(["Bob", "Ann"])
        page.get_by_role("button", name="Score").first.click()
        expect(page.locator("tbody th a")).to_have_text(["Ann", "Bob"])

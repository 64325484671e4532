"""What only a real browser shows: a double click, Back, a slow connection. The tests share one club."""

import pytest
from browsing import confirm, press
from playwright.sync_api import expect
from sites import PASSWORD, make_book, officer, serving

CLUB = "Tom Byers,1500,30\nSteve Adams,1500,30\nEve Castle,1500,30\nJoanna Reed,1500,30"


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("club"), "ccla", CLUB)
    with serving(book.path) as site:
        officer(site)
        yield book, site


def signed_in(page, site, path):
    session = site.accounts.open_session("Olive")
    page.context.add_cookies([{"name": f"ratingbook-{site.address.port}", "value": session, "url": site.address.url}])
    page.goto(f"{site.address.url}/desk/{path}")
    return session


def type_games(page, day, games):
    page.get_by_label("Date").fill(day)
    for number, game in enumerate(games, 1):
        for label, text in zip(("White", "Black", "Result"), game, strict=True):
            page.get_by_label(f"{label}, game {number}", exact=True).fill(text)


def games_on(book, day):
    return book.games().filter(date=day).sort("id").select("white", "black", "result").rows()


def test_a_double_click_whose_first_reply_is_lost(page, club):
    book, site = club
    signed_in(page, site, "players/1")
    page.get_by_label("Value", exact=True).fill("1510")
    page.get_by_label("Reason").fill("Appeal")
    press(page, "Preview the adjustment")
    sent, version = [], book.version

    def drop_the_first_reply(route):
        sent.append(route.request)
        if len(sent) > 1:
            return route.continue_()
        route.fetch(max_redirects=0)
        return route.fulfill(status=204)

    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    page.route("**/desk/players/1", drop_the_first_reply)
    with page.expect_response("**/desk/players/1"):
        page.get_by_role("button", name="Confirm").click(no_wait_after=True)
    assert book.version == version + 1
    confirm(page)
    assert len(sent) == 2 and book.version == version + 1


def test_two_officers_on_one_field(page, club):
    book, site = club
    signed_in(page, site, "players/2")
    book.edit("Steve Adams", club="North", grade="5", who="Sam")
    page.get_by_label("Club or school").fill("South")
    press(page, "Preview the details")
    expect(page.get_by_text("somebody changed this from (blank) to North")).to_be_visible()
    page.get_by_label("Use mine: South").check()
    press(page, "Go on")
    confirm(page)
    expect(page.get_by_role("status")).to_contain_text("club North → South")
    assert book.player("Steve Adams").details["grade"] == "5"


def test_back_keeps_every_row_even_past_a_refusal(page, club):
    signed_in(page, club[1], "enter")
    type_games(page, "2025-01-01", [("Tom Byers", "Eve Castle", "1")] * 6 + [("Steve Adams", "Joanna Reed", "2")])
    press(page, "Preview")
    expect(page.locator(".fault")).to_contain_text("'2'")
    page.get_by_label("Result, game 7").fill("=")
    press(page, "Preview")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    for result in ("=", "2"):
        page.go_back()
        expect(page.get_by_label("Result, game 7")).to_have_value(result)
        expect(page.get_by_label("White, game 7")).to_have_value("Steve Adams")
        expect(page.get_by_label("Date")).to_have_value("2025-01-01")


def test_an_expired_sign_in(page, club):
    book, site = club
    session = signed_in(page, site, "enter")
    site.accounts.close_session(session)
    with page.expect_request("**/desk/names*"):
        page.get_by_label("White, game 1", exact=True).fill("Tom")
    type_games(page, "2025-02-01", [("Tom Byers", "Steve Adams", "0")])
    press(page, "Preview")
    page.get_by_label("Name").fill("Olive")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Go on")
    confirm(page)
    assert games_on(book, "2025-02-01") == [("Tom Byers", "Steve Adams", "0-1")]


def test_a_renamed_sheet_whose_preview_follows_the_tick(page, club):
    book, site = club
    rows = [f"2025-03-01,Cup,{number},Tom Byers,Joanna Reed,1-0" for number in (1, 2, 3, 4)]
    for name, lines in (("results.csv", rows), ("results (1).csv", [*rows[:2], rows[2].replace("1-0", "0-1")])):
        signed_in(page, site, "import")
        content = "\n".join(["date,event,round,white,black,result", *lines]).encode()
        page.locator("[name=games]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
        press(page, "Read it")
        if lines is not rows:
            page.get_by_label("Apply that").click()
            expect(page.get_by_role("heading", name="1 game updated, 1 game removed")).to_be_visible()
        confirm(page)
    assert [result for *_, result in games_on(book, "2025-03-01")] == ["1-0", "1-0", "0-1"]


def test_typed_names_on_a_connection_too_slow_to_offer_any(page, club):
    book, site = club
    page.route("**/desk/names*", lambda route: None)  # never answered
    signed_in(page, site, "enter")
    type_games(page, "2025-04-01", [("Steve Adams", "BYE", "1"), ("Eve", "Joan", "="), ("Newt", "Tom Byers", "0")])
    press(page, "Preview")
    page.get_by_label("Joanna Reed, rated").check()
    page.get_by_role("group", name="'Newt' is not in the book").get_by_label("Somebody new").check()
    page.get_by_label("First rating of Newt").fill("1200")
    press(page, "Go on")
    expect(page.get_by_role("group", name="'Eve' is taken as Eve Castle").get_by_label("Leave it so")).to_be_focused()
    confirm(page)
    assert games_on(book, "2025-04-01") == [
        ("Steve Adams", "BYE", "+/-"),
        ("Eve Castle", "Joanna Reed", "1/2-1/2"),
        ("Newt", "Tom Byers", "0-1"),
    ]


def test_long_forms_have_spare_rows_without_scripts_and_few_with_them(browser, page, club):
    with browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        for path, usual in (("enter", 6), ("sections/new", 4), ("leagues/card", 4)):
            for each, rows in ((plain, 20), (page, usual)):
                signed_in(each, club[1], path)
                expect(each.locator(".entry tbody tr")).to_have_count(rows)


def test_a_match_card_from_the_keyboard_alone(page, club):
    book, site = club
    signed_in(page, site, "leagues/card")
    expect(page.get_by_label("League", exact=True)).to_be_focused()
    heading = ("County", "", "Northport", "Southport")
    for typed in (
        *heading,
        "Tom Byers",
        "Steve Adams",
        "=",
        "default",
        "Eve Castle",
        "0",
        "default",
        "default",
        "0-0",
        "Joanna Reed",
        "def",
        "1",
    ):
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    expect(page.locator("[data-score]")).to_have_text("Northport 1.5 – 1.5 Southport")
    for _ in ("preview", "confirm"):
        with page.expect_event("load"):
            page.keyboard.press("Enter")
        expect(page.locator("[autofocus]")).to_be_focused()
    expect(page.get_by_role("status")).to_contain_text("Done: enter Northport v Southport")
    assert book.card(1).table.select("home_player", "away_player", "result").rows() == [
        ("Tom Byers", "Steve Adams", "1/2-1/2"),
        (None, "Eve Castle", "-/+"),
        (None, None, "-/-"),
        ("Joanna Reed", None, "+/-"),
    ]

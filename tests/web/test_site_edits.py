"""Forms open with the present values, and neither they nor typed names change anything unseen."""

import re

import pytest
from sites import make_book, officer, ratings, rows, serving, text

CLUB = """
    Steve Adams,1500,12
    Eve Castle,1600,30
    Joanna Reed,1700,30
    Sam Hale,1400,30
    Sam Oak,1300,30
    2025-03-01,Open,1,Steve Adams,Eve Castle,1-0
"""
GRID = "No,Name,Rating,R1,Total\n1,Max Strong,2200,W2,1\n2,Lou Little,1900,L1,0\n3,Odd One,1800,B---,1"


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("club"), "elo", CLUB)
    with serving(book.path) as site:
        yield book, officer(site)


@pytest.fixture
def book(club):
    """The shared book. What a test changes in it is undone."""
    book, version = club[0], club[0].version
    yield book
    for change in range(book.version, version, -1):
        book.undo(change)


@pytest.fixture
def olive(club):
    return club[1]


@pytest.mark.parametrize(
    ("path", "button", "mine", "theirs", "values"),
    [
        ("players/1", "the details", {"club": "South"}, lambda book: book.edit(1, club="North"), "North → South"),
        ("players/1", "the new start", {"rating": "1450"}, lambda book: book.edit(1, rating=1550), "1550 → 1450"),
        ("settings", "", {"set:k": "10"}, lambda book: book.configure(settings={"k": 20}), "20 → 10"),
        ("events/1", "the correction", {"event": "B"}, lambda book: book.correct_event(1, event="A"), "A → B"),
        ("games/1", "the correction", {"round": "3"}, lambda book: book.correct(1, round="2"), "round 2, Steve"),
    ],
)
def test_a_field_changed_meanwhile_is_the_officers_to_decide(book, olive, path, button, mine, theirs, values):
    form = olive.get(f"/desk/{path}")
    theirs(book)
    asked = olive.press(form, f"Preview {button}".strip(), **mine)
    assert "There is nothing to change" in olive.press(asked, "Go on", ["Keep theirs"]).text
    olive.confirm(olive.press(asked, "Go on", ["Use mine"]))
    assert values in book.log()["summary"][-1]


def test_a_field_changed_again_after_the_preview_is_asked_about_again(book, olive):
    form = olive.get("/desk/players/1")
    book.edit(1, club="North")
    preview = olive.press(olive.press(form, "Preview the details", club="South"), "Go on", ["Use mine"])
    book.edit(1, club="West")
    assert "Keep theirs: West" in olive.confirm(preview).text and book.player(1).details["club"] == "West"


def test_a_new_starting_rating_keeps_the_count_of_games(book, olive):
    form = olive.get("/desk/players/1")
    assert re.search(r'name="rating"[^>]* value="1500".*name="games"[^>]* value="12"', form.text, re.DOTALL)
    olive.confirm(olive.press(form, "Preview the new start", rating="1600"))
    assert book.ratings().table.filter(player="Steve Adams").select("rating", "games").row(0) == (1616, 13)


def test_a_reason_written_beside_confirm_is_logged(book, olive):
    assert "Done:" in olive.press(olive.submit("/desk/games/1", do="void"), "Confirm", reason="Never played").text
    assert book.log()["reason"][-1] == "Never played"


def test_a_merge_keeps_the_player_whose_page_it_is_and_can_be_turned_round(book, olive):
    preview = olive.press(olive.get("/desk/players/4"), "Preview the merge", into="Oak")
    assert "Sam Hale (#4) is kept" in preview.text and "only 1400 is used" in preview.text
    olive.confirm(olive.press(preview, "Preview again", ["Turn it round"]))
    assert ratings(book)["Sam Oak"] == 1300 and "Sam Hale" not in ratings(book)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("eve", "'eve' is taken as Eve Castle"),
        ("Joan", "Joanna Reed, rated 1700"),
        ("Sam", "'Sam' could be Sam Hale or Sam Oak"),
        ("Ste Ad", "Steve Adams, rated 1520"),
        ("anna", "'anna' is not in the book"),
        ("Zed Zee", "'Zed Zee' is not in the book"),
        ("Sam Oak #4", "#4 is Sam Hale, and not 'Sam Oak'"),
        ("half-point bye", "BYE"),
    ],
)
def test_a_typed_name(olive, typed, shown):
    assert shown in text(olive.submit("/desk/enter", date="2025-04-01", white="Sam Hale", black=typed, result="1"))


def test_part_of_a_name_is_not_remembered_and_may_be_a_newcomers(book, olive):
    game = {"date": "2025-04-01", "white": "Eve", "black": "Joan", "result": "1"}
    preview = olive.press(olive.submit("/desk/enter", **game), "Go on", ["Joanna Reed"])
    olive.confirm(olive.press(preview, "Preview again", ["No, this is somebody new"]))
    assert book.games().sort("id").select("white", "black").row(-1) == ("Eve", "Joanna Reed")
    assert "Something to settle" in olive.submit("/desk/enter", **game).text


def test_a_roster_in_the_box_for_results(book, olive):
    asked = olive.submit("/desk/import", files={"games": ("members.csv", b"Name,Rating,Club\nKit Kestrel,1850,North")})
    olive.confirm(olive.press(asked, "Go on"))
    assert ratings(book)["Kit Kestrel"] == 1850


def test_an_undated_crosstable_of_rated_newcomers(book, olive):
    asked = olive.submit("/desk/import", files={"games": ("grid.csv", GRID.encode())})
    asked = olive.press(asked, "Go on", [("Give one date", "2025-04-01")])
    assert ["Max Strong", "unrated", "1516", ""] in rows(olive.press(asked, "Go on", ["Do not use them"]))
    preview = olive.press(asked, "Go on", ["Start them from the printed"])
    assert "1 game added, 1 bye added" in preview.text and rows(preview)[0][1] in ("from 2200", "from 1900")
    olive.confirm(preview)
    assert ratings(book)["Max Strong"] == 2205  # 32 x (1 - 0.849)


def test_rules_that_need_first_ratings_offer_the_printed_ones(book, olive):
    book.configure(rules="ccla")
    asked = olive.submit("/desk/import", files={"games": ("grid.csv", GRID.encode())})
    asked = olive.press(asked, "Go on", [("Give one date", "2025-04-01")])
    assert "First rating of Max Strong" in olive.press(asked, "Go on", ["Do not use them"]).text
    assert rows(olive.press(asked, "Go on", ["Start them from the printed"]))[0][0] in ("Max Strong", "Lou Little")


def test_a_pasted_sheet_that_has_changed_has_a_control_to_apply_that(book, olive):
    sheet = "date,event,round,white,black,result\n" + "".join(f"2025-04-01,B,{n},Sam Oak,Sam Hale,1-0\n" for n in "123")
    olive.confirm(olive.submit("/desk/import", files={"games": ("results.csv", sheet.encode())}))
    preview = olive.submit("/desk/import", text=sheet.replace("3,Sam Oak,Sam Hale,1-0", "3,Sam Oak,Sam Hale,0-1"))
    olive.confirm(olive.press(preview, "Preview again", ["Apply that"]))
    assert book.games().filter(event="B")["result"].to_list() == ["1-0", "1-0", "0-1"]


def test_identical_problems_are_one(olive):
    games = "".join(f"Sam Hale,Sam Oak,{number},1-0\n" for number in range(1, 39))
    page = text(olive.submit("/desk/import", files={"games": ("a.csv", f"white,black,round,result\n{games}".encode())}))
    assert page.count("has a result but no date") == 1 and "lines 2, 3, 4, 5, 6, 7 and 32 more" in page


def test_publishing_shows_the_list(olive):
    listed = rows(olive.submit("/desk/publish", date="2025-02-28"))
    assert [row[1:3] for row in listed[:2]] == [["Joanna Reed", "1700"], ["Eve Castle", "1600"]]


def test_no_page_of_the_settings_has_a_settings_short_name(book, olive):
    book.configure(rules="uscf-classic", start=1500)
    form = olive.get("/desk/settings")
    pages = [form, *(olive.press(form, "Preview", **{"set:quick_k": value}) for value in ("x", "40,30,20"))]
    assert pages[1].status_code == 400 and not any(re.search(r"[a-z]_[a-z]|--[a-z]", text(each)) for each in pages)

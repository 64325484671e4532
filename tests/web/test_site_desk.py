"""The desk's changes. Expected ratings are those of shared/pitfalls.md."""

import pytest
from sites import invited, make_book, officer, ratings, rows, serving, text

import ratingbook
from ratingbook.office.book import Book
from ratingbook.office.demo import create_demo

HEADER = "date,event,round,white,black,result\n"
POST = """
    Ann,1500,30
    Bob,1500,30
    Cy,1610,30
    2025-01-10,Post,1,Ann,Bob,1-0
    2025-02-10,Post,2,Bob,Cy,1/2-1/2
"""


def test_a_correction_is_previewed_with_its_knock_on_then_logged_and_undone(desk):
    book, olive = desk("ccla", POST)
    preview = olive.submit("/desk/games/1", result="0-1", reason="Misread card", **{"was:result": "1-0"})
    assert rows(preview)[-1] == ["Cy knock-on", "1604", "1606", "+2"] and book.version == 2
    olive.confirm(preview)
    assert ratings(book) == {"Ann": 1484, "Bob": 1520, "Cy": 1606}
    assert book.log().select("who", "reason").row(-1) == ("Olive", "Misread card")
    olive.change("/desk/undo/3")
    assert ratings(book) == {"Ann": 1516, "Bob": 1490, "Cy": 1604}


def test_a_preview_confirmed_after_another_change_is_shown_again(desk):
    book, olive = desk("ccla", POST)
    preview = olive.submit("/desk/games/2", do="void")
    book.correct(1, result="0-1")
    again = olive.confirm(preview)
    assert "nothing was applied" in again.text and book.version == 3
    assert ["Bob", "1520", "1516", "−4"] in rows(again)
    olive.confirm(again)
    assert ratings(book) == {"Ann": 1484, "Bob": 1516, "Cy": 1610}
    assert "Done:" in olive.confirm(again).text and book.version == 4


def test_an_import_lists_every_problem_and_asks_about_each_doubtful_name(desk):
    book, olive = desk("elo", "Joanna Reed,1720,60\nMartin Hale,1500,40")
    bad = olive.submit("/desk/import", text=HEADER + "2025-13-45,A,1,X,Y,1-0\n2025-01-01,A,1,X,Y,2-0")
    assert "line 2" in text(bad) and "line 3" in text(bad)
    sent = HEADER + "2025-01-01,A,1,Joana Reed,Martin Hall,1-0"
    review = olive.submit("/desk/import", files={"games": ("../night.csv", sent.encode())})
    assert "'Joana Reed' is new" in text(review) and "'Martin Hall' is new" in text(review)
    review = olive.press(review, "Go on", ["Joanna Reed, rated 1720"])
    olive.confirm(olive.press(review, "Go on", ["Somebody new"]))
    assert book.games().select("white", "black").rows() == [("Joanna Reed", "Martin Hall")]
    assert "no longer waiting" in olive.get(review.url.path).text


def test_a_changed_spreadsheet_is_applied_only_when_asked(desk):
    book, olive = desk("elo", "Ann,1500,30\nBob,1500,30")

    def upload(result):
        sheet = f"{HEADER}2025-01-01,A,1,Ann,Bob,1/2-1/2\n2025-01-01,A,2,Bob,Ann,{result}"
        return olive.submit("/desk/import", files={"games": ("club.csv", sheet.encode())})

    olive.confirm(upload("1-0"))
    assert "already in the book" in upload("1-0").text
    review = upload("0-1")
    assert 'name="expect"' not in review.text
    olive.confirm(olive.press(review, "Preview again", ["Apply that"]))
    assert ratings(book) == {"Ann": 1516, "Bob": 1484}


@pytest.mark.parametrize(
    "sample", ["uscf-dbf/swisssys11/*", "uscf-report/two-sections.txt", "trf/latin1-weekender.tab"]
)
def test_an_upload_gives_the_ratings_that_rate_gives(desk, shared, sample):
    book, olive = desk("elo", "Ann,1500,30")
    paths = sorted((shared / "samples").glob(sample))
    review = olive.submit("/desk/import", files=[("games", (path.name, path.read_bytes())) for path in paths])
    olive.change(review.url.path, use_printed="yes")
    expected = dict(ratingbook.rate(paths, "elo", use_printed=True).table.select("player", "rating").rows())
    assert len(expected) >= 2 and ratings(book) == expected | {"Ann": 1500}


def test_typed_games_are_taken_at_their_word_as_one_change(desk):
    book, olive = desk("ccla", "Ann,1500,30\nBob,1500,30\nJoanna Reed,1500,30\n2025-01-01,,,Ann,Bob,*", start=1500)
    night = {"date": "2025-01-01", "white": ["Ann", "Bob"], "black": ["Bob", "Ann"], "result": ["=", "1"]}
    olive.change("/desk/enter", **night)
    assert book.games()["result"].to_list() == ["1/2-1/2", "1-0"] and book.version == 3
    assert "in the book already" in olive.submit("/desk/enter", **night).text
    night |= {
        "date": "2025-02-01",
        "white": ["Ann", "Joana Reed", "Newt"],
        "black": ["Bob", "Ann", "Newt"],
        "result": ["2", "1", "0"],
    }
    assert "Row 1: result '2'" in text(olive.submit("/desk/enter", **night))
    night |= {"result": ["1", "1", "0"]}
    assert "on both sides" in olive.submit("/desk/enter", **night).text
    asked = olive.submit("/desk/enter", **night | {"black": ["Newt", "Ann", "Bob"]})
    asked = olive.press(asked, "Go on", ["Somebody new"])
    olive.confirm(olive.press(asked, "Go on", ["Somebody new"]))
    assert sorted(ratings(book)) == ["Ann", "Bob", "Joana Reed", "Joanna Reed", "Newt"]


def test_namesakes(desk):
    book, olive = desk("uscf-classic", "Sam Hale,2210,300\nKit,600,30\n1996-05-04,Infants,1,Kit,Sam Hale,1-0")
    olive.change("/desk/games/1", black="Sam Hale", new_player="black", **{"was:black": "Sam Hale"})
    assert book.ratings().table["rating"].to_list() == [2210, 603, 200]
    master, child = olive.get("/desk/names?q=sam").json()
    assert (master, child) == ("Sam Hale #1", "Sam Hale #3")
    olive.change("/desk/enter", date="1996-06-01", white=[child], black=["Kit"], result=["="])
    olive.change("/desk/enter", date="1996-06-08", white=[child], black=[master], result=["0"])
    assert book.games().select("white_player", "black_player").rows()[1:] == [(3, 2), (3, 1)]


def test_merge_adjust_publish_enrol_edit_and_settings(desk):
    book, olive = desk("uscf-classic", "Joanna Reed,1720,60\nBob,1500,40")
    book.add("Jo Reed", "Bob", "1/2-1/2", date="1996-04-06", event="Spring", accept_new=True)
    assert "Merge #3" in olive.get("/desk/check").text
    olive.change("/desk/players/3", do="merge", into="Joanna Reed")
    assert ratings(book) == {"Joanna Reed": 1711, "Bob": 1509}
    olive.change("/desk/players/2", do="adjust", kind="delta", value="10", date="1996-05-01", reason="Appeal")
    olive.change("/desk/publish", date="1996-05-31")
    assert book.ratings(published="1996-05-31").table["rating"].to_list() == [1711, 1519]
    olive.change("/desk/players/2", do="withdraw", adjustment=1)
    assert rows(olive.get("/desk/players/2/working?since=1996-05-31"))[0][2:4] == ["−10", "1509"]
    olive.change("/desk/enrol", name="Newt", rating="1234")
    olive.change("/desk/players/4", do="start", rating="1300")
    olive.change("/desk/players/4", do="edit", initials_only="yes")
    olive.change("/desk/settings", name="New Club", public_ages="yes")
    assert rows(olive.get("/"))[-1][1:3] == ["N.", "1300"] and book.settings.public_ages
    olive.change("/desk/settings", **{"was:public_ages": "yes"})
    assert (book.settings.name, book.settings.public_ages) == ("New Club", False)
    olive.change("/desk/events/1", event="Easter", **{"was:event": "Spring"})
    assert book.events()["event"].to_list() == ["Easter"]
    olive.change("/desk/events/1", do="void")
    assert ratings(book) == {"Joanna Reed": 1720, "Bob": 1500, "Newt": 1300}


def test_reports_wait_for_an_officer(desk):
    book, olive = desk("ccla", "Ann,1500,30\nBob,1500,30")
    rita = invited(desk.site, olive, "Rita", "reporter")
    assert (
        "is not a result" in rita.submit("/desk/report", white="Ann", black="Bob", result="won", date="2025-01-10").text
    )
    rita.submit("/desk/report", white="Ann", black="B. #2", result="1", date="2025-01-10", note="By post")
    rita.submit("/desk/report", files={"games": ("a.csv", f"{HEADER}2025-02-01,B,1,Bob,Ann,1-0".encode())})
    assert olive.get("/desk/queue").text.count("From Rita") == 2 and book.version == 2
    olive.confirm(olive.press(olive.get("/desk/queue/1"), "Approve the ticked games"))
    olive.press(olive.get("/desk/queue/2"), "Decline the ticked games", reply="Ann says otherwise")
    assert ratings(book) == {"Ann": 1516, "Bob": 1484}
    assert [row[1] for row in rows(rita.get("/desk/report"))[-2:]] == ["DeclinedAnn says otherwise", "Approved"]


def test_the_demo_club_and_its_analysis(tmp_path):
    create_demo(path := tmp_path / "demo.ratingbook")
    book = Book.open(path)
    assert len(book.published_dates()) == 3 and len(book.events()) == 26
    assert (
        len(book.open_games(event="Pigeon Post, Section A")) == 6 and len(book.league_table("Vale League").table) == 4
    )
    with serving(path) as site:
        olive = officer(site)
        for page, words in (("health", "Drift of the mean rating"), ("backtest", "uscf-classic")):
            shown = next(
                found for _ in range(30) if "being worked out" not in (found := olive.get(f"/desk/{page}")).text
            )
            assert words in shown.text and "<svg" in shown.text
        for page in (
            "check",
            "games",
            "games?player=%231",
            "games?pending=yes",
            "players",
            "log",
            "settings",
            "publish",
        ):
            assert olive.get(f"/desk/{page}").status_code == 200


def test_a_players_form_has_their_details_under_either_number_after_a_merge(tmp_path):
    block = "Ann Ash,1500,40,2010-05-17,77\nNan Oak,,,,"
    book = make_book(tmp_path, "elo", block, "player,rating,games,born,id")
    book.merge("Nan Oak", "Ann Ash")
    with serving(book.path) as site:
        page = officer(site).get("/desk/players/2")
    assert "#1 · rating 1500 · also reported as Nan Oak" in text(page)
    assert 'name="was:born" value="2010-05-17"' in page.text and 'name="was:id" value="77"' in page.text


def test_the_desk_says_when_it_takes_changes_together_and_can_tell_them_apart(desk):
    book, olive = desk("ccla", POST)
    book.publish("2025-02-28")
    book.correct(1, result="1/2-1/2")
    book.correct(1, result="0-1")
    page = "/desk/players/1/working?since=2025-02-28"
    assert 'href="?since=2025-02-28&amp;every=yes"' in olive.get(page).text
    assert [row[2:4] for row in rows(olive.get(f"{page}&every=yes"))[:2]] == [["−16", "1500"], ["−16", "1484"]]


def test_a_game_is_found_whatever_its_events_id(desk):
    book, olive = desk("elo", POST + "2025-03-01,Blitz,1,Cy,Ann,0-1")
    book.void(1)
    assert "Bob against Cy" in text(olive.get("/desk/games/2")) and "Cy against Ann" in text(olive.get("/desk/games/3"))
    assert [olive.get(f"/desk/games/{number}").status_code for number in (1, 4, 10**20)] == [404] * 3
    assert [row[-3] for row in rows(olive.get("/desk/events/1"))] == ["Bob"]


def test_an_event_is_split_and_joined_again(desk):
    book, olive = desk("uscf-classic", POST)
    whole, page = ratings(book), olive.get("/desk/events/1")
    refused = olive.press(page, "Preview the split", from_date="2025-03-01")
    assert "nothing to split" in refused.text and 'value="2025-03-01"' in refused.text
    preview = olive.press(refused, "Preview the split", from_date="2025-02-01")
    assert "1 game from 2025-02-01 on" in preview.text and len(book.events()) == 1
    olive.confirm(preview)
    first, second = book.events()["id"]
    assert [row[-3] for row in rows(olive.get(f"/desk/events/{second}"))] == ["Bob"] and ratings(book) != whole
    page = olive.get(f"/desk/events/{first}")
    assert f"Post, 2025-02-10 (#{second})" in page.text
    olive.confirm(olive.press(page, "Preview the join", other=second))
    assert book.events()["id"].to_list() == [first] and ratings(book) == whole
    assert len(rows(olive.get(f"/desk/events/{second}"))) == 2


def test_check_leads_to_the_join_of_a_postal_section_in_two_parts(desk):
    book, olive = desk("elo", POST.replace("2025-02-10", "2025-09-10"))
    book.configure(rules="ccla")
    page = olive.get("/desk/check")
    assert "Post, 2025-01-10 (#1) and Post, 2025-09-10 (#2)" in text(page) and 'events/1?other=2">Join' in page.text
    olive.confirm(olive.press(olive.get("/desk/events/1?other=2"), "Preview the join"))
    assert "No likely duplicates" in olive.get("/desk/check").text


def test_untitled_results_are_given_an_events_name(desk):
    book, olive = desk("elo", "Ann,1500,30\nBob,1500,30")
    review = olive.submit("/desk/import", text="date,white,black,result\n2025-01-01,Ann,Bob,1-0")
    olive.confirm(olive.press(review, "Preview again", [("Name of the event", "New Year")]))
    assert book.events()["event"].to_list() == ["New Year"]


def test_the_rulebook_is_changed_with_a_preview_and_undone(desk):
    book, olive = desk("elo", POST + "2025-03-01,Blitz,1,Newt,Ann,0-1", settings={"k": 10})
    before = ratings(book)
    asked = olive.press(olive.get("/desk/settings"), "Preview the new ratings", rules="ccla")
    preview = olive.press(asked, "Go on", [("Set the starting rating", "1200")])
    assert ["Bob", "1497", "1490", "−7"] in rows(preview) and book.settings.rules == "elo"
    olive.confirm(preview)
    assert (book.settings.rules, book.settings.start, ratings(book)["Bob"]) == ("ccla", 1200, 1490)
    olive.change("/desk/undo/3")
    assert ratings(book) == before

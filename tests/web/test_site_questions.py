"""Every question of the pipeline, answered on the desk with the controls that its choices give."""

import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser
from sites import Visitor, invited, ratings, rows, text

import ratingbook

HEADER = "date,event,round,white,black,result\n"
CLUB = """
    Ann Ash,1500,30
    Bob Birch,1500,30
    Joanna Reed,1700,30
    Martin Hale,1400,30
    2025-03-01,Open,1,Ann Ash,Bob Birch,1-0
"""
NIGHTS = HEADER + "2025-04-01,Club,,Ann Ash,Bob Birch,1-0\n2025-04-08,Club,,Ann Ash,Martin Hale,1-0"
TYPOS = HEADER + "2025-04-01,Cup,1,Joana Reed,Martin Hall,1-0\n2025-04-01,Cup,1,Ann Ash,Bob Birch,0-1"
TAGS = '[Date "2025.04.01"]\n[White "{}"]\n[Black "Martin Hale"]\n[Result "1-0"]\n\n'
NO_MOVES = TAGS.format("Ann Ash") + "1. e4 e5 1-0\n\n" + TAGS.format("Bob Birch") + "1-0\n"
GRID = "No,Name,R1,Total\n1,Martin Hale,2w1,1\n2,Bob Birch,1b0,0"


def upload(visitor, content, name="sheet.csv", kind="games"):
    return visitor.submit("/desk/import", files={kind: (name, content.encode())})


def last_games(book):
    return [" ".join(row) for row in book.games().sort("id").select("date", "white", "black", "result").rows()]


def column(name):
    return lambda book: book.games().sort("id")[name].to_list()


def players(book):
    return len(ratings(book))


@pytest.mark.parametrize(
    ("content", "choice", "look", "expected"),
    [
        (HEADER + "2025-04-01,Cup,1,Jo Reed,Ann Ash,1-0", "Joanna Reed", players, 4),
        (HEADER + "2025-04-01,Cup,1,Jo Reed,Ann Ash,1-0", "Somebody new", players, 5),
        (TYPOS, "Somebody new", players, 6),
        (NO_MOVES, "Such games are forfeits", column("result"), ["1-0", "1-0", "+/-"]),
        (HEADER + "2025-03-01,Open,1,Ann Ash,Bob Birch,0-1", "It is the same game, and", column("result"), ["0-1"]),
        (HEADER + "2025-03-02,Cup,,Ann Ash,Bob Birch,1-0", "It is another game", column("event"), ["Open", "Cup"]),
        (HEADER + "2025-03-02,Cup,,Ann Ash,Bob Birch,1-0", "It is the same game, as", column("event"), ["Open"]),
        (NIGHTS, "It is one event", lambda book: len(book.events()), 2),
        (NIGHTS, "Each day is an event", lambda book: len(book.events()), 3),
        (HEADER + "05/06/2025,Cup,1,Ann Ash,Bob Birch,1-0", "Day first", column("date"), ["2025-03-01", "2025-06-05"]),
        (
            HEADER + "05/06/2025,Cup,1,Ann Ash,Bob Birch,1-0",
            "Month first",
            column("date"),
            ["2025-03-01", "2025-05-06"],
        ),
        (
            "white,black,result\nAnn Ash,Martin Hale,1-0\nJoanna Reed,Bob Birch,1-0",
            ("Give one date", "2025-07-01"),
            column("date"),
            ["2025-03-01", "2025-07-01", "2025-07-01"],
        ),
    ],
)
def test_an_imports_question_is_settled_by_its_choice(desk, content, choice, look, expected):
    book, olive = desk("uscf-classic", CLUB, start=1200)
    asked = upload(olive, content)
    assert "Something to settle" in asked.text and not re.search(r"--[a-z]", asked.text)
    assert "Done:" in olive.confirm(olive.press(asked, "Go on", [choice])).text
    assert look(book) == expected


def test_one_question_is_answered_apart_from_its_group_and_an_answer_can_be_taken_back(desk):
    book, olive = desk("elo", CLUB)
    asked = upload(olive, TYPOS)
    assert "2 questions of one kind" in asked.text
    preview = olive.press(asked, "Go on", ["Martin Hale", "Somebody new"])
    assert "Joana Reed is new." in preview.text
    preview = olive.press(preview, "Preview again", ["Somebody new"])
    assert "Something to settle" in preview.text and "2 questions of one kind" not in preview.text
    olive.confirm(olive.press(preview, "Go on", ["Joanna Reed"]))
    assert last_games(book)[1] == "2025-04-01 Joanna Reed Martin Hale 1-0"


def test_a_thousand_questions_take_one_answer(desk):
    book, olive = desk("elo", CLUB)
    games = "".join(f"2025-04-01,Marathon,{n // 9 + 1}.{n % 9 + 1},Ann Ash,Bob Birch,1-0\n" for n in range(1200))
    olive.confirm(upload(olive, HEADER + games))
    page = olive.submit("/desk/import", text=HEADER + games.replace("1-0", "0-1"))
    assert "1,000 questions of one kind" in page.text and "200 more rows may be known games" in page.text
    page = olive.press(page, "Go on", ["It is the same game, and"])
    olive.confirm(olive.press(page, "Go on", ["It is the same game, and"]))
    assert column("result")(book).count("0-1") == 1200 and len(book.games()) == 1201


def test_namesakes_ids_and_a_first_rosters_ratings(desk):
    book, olive = desk(
        "elo", "Sam Hale,2000,40,1042\nSam Hale,900,40,77\nAnn,1500,30,5", roster="player,rating,games,id"
    )
    asked = upload(olive, HEADER + "2025-04-01,Cup,1,Sam Hale,Ann,1-0")
    olive.confirm(olive.press(asked, "Go on", ["Sam Hale (id 77)"]))
    asked = upload(olive, "date,white,white_id,black,result\n2025-05-01,Ann,6,Kit,1-0", "may.csv")
    olive.confirm(olive.press(asked, "Go on", ["Ann (id 5)"]))
    assert book.games().select("white_player", "black_player").rows() == [(2, 3), (3, 4)]


def test_a_first_roster_after_the_games(desk):
    book, olive = desk("elo", "2025-03-01,Open,1,Ann,Bob,1-0")
    asked = upload(olive, "player,rating\nAnn,2000", kind="roster")
    olive.confirm(olive.press(asked, "Go on", ["They are the ratings from before"]))
    assert ratings(book)["Ann"] == 2002


def test_a_rating_list_sent_as_results_becomes_the_roster(desk):
    book, olive = desk("elo", CLUB)
    lines = [("ID Number", "Name", "Fed", "JAN25"), ("1234567", "Kit Kestrel", "ENG", "1850")]
    asked = upload(olive, "".join("{:15}{:61}{:4}{}\n".format(*line) for line in lines), "list.txt")
    olive.confirm(olive.press(asked, "Go on", ["Give it as the roster"]))
    assert ratings(book)["Kit Kestrel"] == 1850


def test_a_garbled_name_is_settled_by_naming_the_encoding(desk):
    book, olive = desk("elo", CLUB)
    content = (HEADER + "2025-04-01,Cup,1,Łukasz Dvořák,Ann Ash,1-0").encode("cp1250")
    asked = olive.submit("/desk/import", files={"games": ("sheet.csv", content)})
    olive.confirm(olive.press(asked, "Go on", [("Name the file's encoding", "cp1250")]))
    assert last_games(book)[1:] == ["2025-04-01 Łukasz Dvořák Ann Ash 1-0"]


def test_a_choice_with_two_blanks(desk):
    book, olive = desk("elo", CLUB)
    olive.confirm(
        olive.press(upload(olive, GRID), "Go on", [("Name of the event", "Quad"), ("Give one", "2025-06-01")])
    )
    asked = upload(olive, HEADER + "2025-06-01,Quad,1,Martin Hale,Robbie,1-0", "late.csv")
    typed = [("A name is spelt in two ways: name", "Robbie"), ("A name is spelt in two ways: player", "Bob Birch")]
    olive.confirm(olive.press(asked, "Go on", typed))
    assert last_games(book)[1:] == ["2025-06-01 Martin Hale Bob Birch 1-0"]


def test_a_late_game_that_fits_two_events(desk):
    book, olive = desk("elo", CLUB + "2025-03-15,Open,2,Ann Ash,Martin Hale,1-0")
    book.split_event(1, "2025-03-15")
    asked = upload(olive, HEADER + "2025-03-08,Open,,Joanna Reed,Bob Birch,1-0")
    olive.confirm(olive.press(asked, "Go on", ["'Open', 2025-03-15"]))
    assert column("event_id")(book) == [1, 2, 2]


def test_a_game_after_its_events_end_leads_to_the_event_whose_last_day_can_be_moved(desk):
    book, olive = desk("elo", CLUB)
    book.correct_event(1, event_end="2025-03-02")
    asked = olive.submit("/desk/games/1", date="2025-03-09")
    event = olive.get(LexborHTMLParser(asked.text).css_first(".choices a").attributes["href"])
    olive.confirm(olive.press(event, "Preview the correction", event_end="2025-03-10"))
    olive.confirm(olive.press(asked, "Go on"))
    assert book.games().select("date", "event_end").rows() == [("2025-03-09", "2025-03-10")]


def test_confirm_applies_only_what_was_previewed(desk):
    book, olive = desk("elo", CLUB)
    olive.confirm(upload(olive, NIGHTS))
    preview = upload(olive, NIGHTS.replace("Hale,1-0", "Hale,0-1") + "\n2025-04-15,Club,,Bob Birch,Martin Hale,1-0")
    again = olive.press(preview, "Confirm", ["Apply that"])
    assert "This is the new preview" in again.text and "1 game updated" in again.text and book.version == 3
    olive.confirm(again)
    assert column("result")(book) == ["1-0", "1-0", "0-1", "1-0"]


def test_a_typed_game_that_is_known_can_be_entered_a_second_time(desk):
    book, olive = desk("elo", CLUB)
    game = {"date": "2025-05-01", "white": "Ann Ash", "black": "Bob Birch", "result": "1"}
    olive.change("/desk/enter", **game)
    olive.confirm(olive.press(olive.submit("/desk/enter", **game), "Preview again", ["If it was played a second"]))
    assert len(book.games()) == 3


def test_going_back_keeps_what_was_typed_and_drops_answers_about_rows(desk):
    _, olive = desk("uschess", CLUB.replace("1-0", "1-0,G/90"))
    asked = olive.submit(
        "/desk/enter", date="2025-05-01", white="Jo Reed", black="Ann Ash", result="1", time_control="?x"
    )
    asked = olive.press(asked, "Go on", [("Give every game one time control", "G/60"), "Joanna Reed"])
    form = olive.press(asked, "Go back and edit")
    assert 'value="Jo Reed"' in form.text and 'value="G/60"' in form.text
    assert "'Jo Reed' is new" in text(olive.press(form, "Preview"))


def test_a_choice_that_is_another_change_is_a_link_and_the_typed_games_wait(desk):
    book, olive = desk("ccla", CLUB)
    asked = olive.submit("/desk/enter", white="Ann Ash", black="Newman", result="1-0", date="2025-04-10")
    links = [each.attributes["href"] for each in LexborHTMLParser(asked.text).css(".choices a")]
    assert links == ["/desk/import", "/desk/settings"]
    book.configure(start=1200)
    olive.confirm(olive.press(asked, "Go on", ["Somebody new"]))
    assert last_games(book)[1] == "2025-04-10 Ann Ash Newman 1-0"


@pytest.mark.parametrize(
    ("path", "fields", "choice", "summary"),
    [
        ("enrol", {"name": "Joana Reed"}, "This is another person", "enrol Joana Reed (#5)"),
        ("enrol", {"name": "Ann Ash"}, "This is another person", "enrol Ann Ash (#5)"),
        ("enrol", {"name": "Ann Ash"}, ("Another person, with an id", "12"), "enrol Ann Ash (#5)"),
        ("players/1", {"do": "adjust", "kind": "delta", "value": "5"}, ("For the log", "Appeal"), "Ann Ash"),
        ("players/1", {"do": "edit", "born": "05/06/2010"}, "Day first", "edit Ann Ash: born (blank) → 2010-06-05"),
        ("games/1", {"white": "Jo Reed"}, "Joanna Reed", "Joanna Reed"),
        ("games/1", {"date": "02/03/2025"}, "Day first", "2025-03-02"),
    ],
)
def test_other_forms_ask_in_the_same_way(desk, path, fields, choice, summary):
    book, olive = desk("elo", CLUB)
    olive.confirm(olive.press(olive.submit(f"/desk/{path}", **fields), "Go on", [choice]))
    assert book.version == 3 and summary in book.log()["summary"][-1]


def test_an_answer_outranks_a_setting_that_the_form_cleared(desk):
    book, olive = desk("ccla", "2025-03-01,Open,1,Ann,Bob,1-0", start=1200)
    asked = olive.press(olive.get("/desk/settings"), "Preview", start="")
    olive.confirm(olive.press(asked, "Go on", [("Set the starting rating", "1400")]))
    assert ratings(book) == {"Ann": 1416, "Bob": 1384}


def test_a_reporters_question_is_left_for_the_officer(desk):
    book, olive = desk("elo", CLUB)
    rita = invited(desk.site, olive, "Rita", "reporter")
    assert "Thank you" in rita.submit("/desk/report", text=HEADER + "05/06/2025,Cup,1,Jo Reed,Ann Ash,1-0").text
    asking = olive.press(olive.get("/desk/queue/1"), "Approve the ticked games")
    olive.confirm(olive.press(asking, "Go on", ["Day first", "Joanna Reed"]))
    assert last_games(book)[1] == "2025-06-05 Joanna Reed Ann Ash 1-0"
    assert rows(rita.get("/desk/report"))[-1] == ["Jo Reed 1-0 Ann Ash2025-06-05 · Cup · round 1", "Approved"]


def test_a_backtests_notes_lead_to_the_settings(desk):
    _, olive = desk("elo", "".join(f"2025-0{month}-01,Open,{month},Ann,Bob,1-0\n" for month in range(1, 5)))
    page = next(found for _ in range(30) if "being worked out" not in (found := olive.get("/desk/backtest")).text)
    assert '<a href="/desk/settings" target="_blank">Set the starting rating' in page.text


def test_the_calculator_asks_too_and_takes_only_answers_that_it_can_read(desk):
    desk("elo", CLUB)
    visitor, games = Visitor(desk.site), HEADER + "05/06/2025,Cup,1,<b>Ann,Bob,1-0"
    asked = visitor.post("/calculator/paste", data={"text": games, "rules": "ccla"})
    asked = visitor.press(asked, "Work it out", ["Day first"])
    assert "/desk/" not in asked.text and "<b>Ann" not in asked.text
    answer = visitor.press(asked, "Work it out", [("Set the starting rating", "1200")])
    assert [row[2] for row in rows(answer)] == ["1216", "1184"]
    for bad in ("{", '["q", "a", {"same": 1}]', '["q", "a", {"start": "\\u0000"}]'):
        assert visitor.post("/calculator/paste", data={"text": games, "answer:1": bad}).status_code == 400


def test_no_template_names_an_option_of_the_command_line():
    templates = list(Path(ratingbook.__file__).parent.rglob("*.html"))
    assert templates and [each.name for each in templates if re.search(r"--[a-z]", each.read_text("utf-8"))] == []


def test_a_table_is_mapped_with_the_menus_over_its_columns_and_then_remembered(desk):
    book, olive = desk("elo", CLUB)
    sheet = "2025-04-01,Ann Ash,Martin Hale,0"
    page = upload(olive, sheet)
    assert rows(page, ".columns") == [sheet.split(",")]
    menus = LexborHTMLParser(page.text).css(".columns select")
    picked = [
        next(option.attributes["value"] for option in menu.css("option") if option.text() == words)
        for menu, words in zip(menus, ("Date", "Black", "White", "Result"), strict=True)
    ]
    olive.confirm(olive.press(page, "Go on", column=picked))
    again = upload(olive, sheet + "\n2025-04-02,Bob Birch,Ann Ash,1")
    assert "What was understood" in again.text
    olive.confirm(again)
    assert last_games(book)[1:] == ["2025-04-01 Martin Hale Ann Ash 0-1", "2025-04-02 Ann Ash Bob Birch 1-0"]


def test_the_suggested_mapping_is_one_click(desk):
    book, olive = desk("elo", CLUB)
    page = upload(olive, "when,one,other,verdict\n2025-04-01,Ann Ash,Martin Hale,Martin Hale")
    olive.confirm(olive.press(page, "Go on", ["Take 'when' as date"]))
    assert last_games(book)[1:] == ["2025-04-01 Ann Ash Martin Hale 0-1"]

import sqlite3
from contextlib import closing

import pytest
from selectolax.lexbor import LexborHTMLParser
from sites import PASSWORD, Visitor, invited, make_book, ratings, rows, serving, text

from ratingbook.office import reported_games
from ratingbook.office.uploads import Upload
from ratingbook.web.accounts import hashed
from ratingbook.web.backups import Backup
from ratingbook.web.sent_forms import SentForms

CLUB = "Ann,1500,40\nBob,1500,40\nCy,1500,40\nDee,1500,40"
HEADER = "date,event,round,white,black,result\n"
TWO_GAMES = {"white": ["Ann", "Cy"], "black": ["Bob", "Dee"], "result": ["1", "0"], "date": "2025-01-10"}


def outcomes(visitor, path="/desk/report"):
    return [row[-1] for row in rows(visitor.get(path), ".sheet table")]


def alone(officer, button, number=1, **fields):
    return officer.press(officer.get(f"/desk/queue/{number}"), button, **fields)


def approve_all(officer, number=1):
    return officer.confirm(alone(officer, "Approve the ticked games", number))


@pytest.fixture
def club(desk):
    book, olive = desk("elo", CLUB)
    return book, olive, invited(desk.site, olive, "Rita", "reporter")


@pytest.mark.parametrize("how", ["typed", "file"])
def test_each_game_is_approved_or_declined_alone(club, how):
    book, olive, rita = club
    file = HEADER + "2025-01-10,,,Ann,Bob,1-0\n2025-01-10,,,Cy,Dee,0-1"
    rita.submit("/desk/report", **(TWO_GAMES if how == "typed" else {"files": {"games": ("a.csv", file.encode())}}))
    waiting = [["Ann 1-0 Bob2025-01-10", "Waiting"], ["Cy 0-1 Dee2025-01-10", "Waiting"]]
    assert rows(rita.get("/desk/report"), ".sheet table") == rows(olive.get("/desk/queue")) == waiting
    assert "Done: 1 game approved" in text(olive.confirm(alone(olive, "Approve Cy against Dee", reply="Thanks")))
    assert ratings(book) == {"Dee": 1516, "Ann": 1500, "Bob": 1500, "Cy": 1484}
    assert "1 report waiting" in text(olive.get("/desk"))
    assert book.log()["summary"][-1] == "approve Rita's report 1: 1 game added"
    alone(olive, "Decline Ann against Bob", reply="Bob says otherwise")
    assert outcomes(rita) == ["DeclinedBob says otherwise", "ApprovedThanks"]
    assert "Nothing is waiting" in text(olive.get("/desk/queue"))
    olive.confirm(alone(olive, "Approve Ann against Bob"))
    assert outcomes(olive, "/desk/queue?decided=yes") == ["Approved (game 2)", "Approved (game 1)Thanks"]


def test_an_outcome_follows_the_book(club, tmp_path):
    book, olive, rita = club
    before = book.backup(tmp_path / "before")
    rita.submit("/desk/report", **TWO_GAMES)
    approve_all(olive)
    after = book.backup(tmp_path / "after")
    book.undo()
    assert outcomes(rita) == ["Approved, then taken back"] * 2
    book.undo(book.version)
    assert outcomes(rita) == ["Approved"] * 2
    book.void(1)
    book.correct(2, result="1-0")
    assert outcomes(rita) == ["Void: it does not count", "In the book, but with the result 1-0"]
    book.correct(2, result="0-1", white="Secret Child", new_player=True)
    assert outcomes(rita)[1] == "In the book, but with another player"
    assert "Secret" not in rita.get("/desk/report").text

    with Backup.opened(before) as backup:
        backup.restore(book.path, False)
    book.add_games([("Ann", "Cy", "1-0"), ("Bob", "Dee", "1-0")])  # these take the same numbers in the book
    assert outcomes(rita) == ["Waiting"] * 2
    approve_all(olive)
    assert outcomes(rita) == ["Approved"] * 2 and len(book.games()) == 4
    with Backup.opened(after) as backup:
        backup.restore(book.path, False)
    assert outcomes(olive, "/desk/queue?decided=yes") == ["Approved (game 1)", "Approved (game 2)"]


@pytest.mark.parametrize(("first", "correction"), [(2, {}), (1, {"result": "0-1"})])
def test_two_like_games_of_one_report_are_two_games_when_approved_apart(club, first, correction):
    book, olive, rita = club
    rita.submit("/desk/report", white=["Ann"] * 2, black=["Bob"] * 2, result=["1"] * 2, date="2025-01-10")
    olive.confirm(olive.submit("/desk/queue/1", approve_one=first))
    if correction:
        book.correct(1, **correction)
    approve_all(olive)
    assert len(book.games()) == 2 and outcomes(olive, "/desk/queue?decided=yes")[2 - first] == "Approved (game 2)"


def test_a_pairings_result_and_a_second_report_of_it_are_tied_to_that_game(club):
    book, olive, rita = club
    book.add("Ann", "Bob", "*", event="Cup", round="1")
    for number in (1, 2):
        rita.submit("/desk/report", white="Ann", black="Bob", result="1", date="2025-01-10", event="Cup", round="1")
        approve_all(olive, number)
    assert outcomes(olive, "/desk/queue?decided=yes") == ["Approved (game 1)"] * 2
    book.undo(4)
    book.undo(3)
    assert outcomes(rita) == ["Approved, then taken back"] * 2


def test_a_file_with_unclear_columns_is_listed_once_an_officer_has_said_how_to_read_it(club):
    _, olive, rita = club
    rita.submit("/desk/report", text="date,one,two,result\n2025-01-10,Ann,Bob,1-0\n2025-01-10,Cy,Dee,0-1")
    assert "once an officer has said" in text(rita.get("/desk/report"))
    asking = alone(olive, "Read the report")
    label = LexborHTMLParser(asking.text).css_first("label:has([name^='answer:'])").text().strip()
    olive.confirm(olive.press(asking, "Go on", [label]))
    assert outcomes(rita) == ["Approved"] * 2


def test_a_pgn_is_listed_while_its_question_waits_and_a_huge_report_is_refused(club):
    _, _, rita = club
    rita.submit("/desk/report", text='[White "Ann"]\n[Black "Bob"]\n[Date "2025.01.10"]\n[Result "1-0"]\n\n1-0\n')
    assert "at most 5,000 games" in text(rita.submit("/desk/report", text=HEADER + "2025-01-10,,,A,B,1-0\n" * 5001))
    assert rows(rita.get("/desk/report"), ".sheet table") == [["Ann 1-0 Bob2025-01-10", "Waiting"]]


def test_typed_names_and_first_ratings_are_settled_as_at_the_desk(desk):
    book, olive = desk("ccla", "Eve Castle,1500,40\nJoanna Reed,1500,40")
    typed = {"white": ["Eve", "Newt", "Unseen"], "black": ["Joan", "Eve", "Eve"], "result": ["1", "=", "0"]}
    olive.submit("/desk/report", date="2025-01-10", **typed)
    asking = alone(olive, "Approve Eve against Joan")
    assert "Unseen" not in text(asking)
    olive.confirm(olive.press(asking, "Go on", ["Joanna Reed"]))
    assert ratings(book) == {"Eve Castle": 1516, "Joanna Reed": 1484} and book.player("Eve Castle").other_names == []
    asking = olive.press(alone(olive, "Approve Newt against Eve"), "Go on", ["Somebody new"])
    olive.confirm(olive.press(asking, "Go on", [("First rating of Newt", "1516")]))
    assert ratings(book)["Newt"] == 1516 and outcomes(olive) == ["Approved", "Approved", "Waiting"]


def test_printed_ratings_are_asked_about(club):
    _, olive, rita = club
    rita.submit("/desk/report", text="No,Name,Rating,Rd 1,Total\n1,Xavier,2200,W2,1\n2,Yolanda,1800,L1,0")
    asking = olive.press(alone(olive, "Approve the ticked games"), "Go on", date="2025-01-10")
    assert "Start them from the printed ratings" in text(asking)


def test_part_of_a_crosstable_keeps_its_printed_ratings(tmp_path):
    source = make_book(tmp_path, "elo", "Ann,1900,40\nBob,1500,40\nCy,1700,40\nDee,1700,40")
    source.add_games([("Ann", "Bob", "1-0"), ("Cy", "Dee", "1-0")], event="Open", round="1", date="2025-01-10")
    source.export_event("Open", tmp_path / "open.trf")
    book = source.create(tmp_path / "new.ratingbook", "elo")
    files = [Upload("open.trf", (tmp_path / "open.trf").read_bytes())]
    position = [each.white for each in reported_games.listed(files)].index("Cy")
    reported_games.enter(book, files, [position], use_printed=True)
    assert ratings(book) == {"Cy": 1716, "Dee": 1684}
    reported_games.enter(book, files, [1 - position], {position: 1}, use_printed=True)
    assert ratings(book) == {"Ann": 1903, "Cy": 1716, "Dee": 1684, "Bob": 1497}  # 32 × (1 − 10/11)
    assert len(book.events()) == 1


def test_removing_an_account_is_confirmed_and_its_name_starts_afresh(club, desk):
    _, olive, rita = club
    rita.submit("/desk/report", note="Private", **TWO_GAMES)
    asking = olive.submit("/desk/accounts", do="remove", name="Rita")
    assert "1 waiting report" in text(asking) and outcomes(rita) == ["Waiting"] * 2
    olive.press(asking, "Remove the account")
    assert rita.get("/desk/report").url.path == "/signin"
    other = invited(desk.site, olive, "Rita", "reporter")
    assert outcomes(other) == [] and "Private" not in other.get("/desk/report?report=1").text
    assert "Rita (account removed)" in text(olive.get("/desk/queue"))


def test_an_accounts_file_from_before_games_were_listed_keeps_its_reports(tmp_path):
    book = make_book(tmp_path, "elo", CLUB)
    with closing(sqlite3.connect(f"{book.path}.accounts")) as old, old:
        old.executescript("""
            CREATE TABLE account (key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, password TEXT) STRICT;
            CREATE TABLE ticket (digest TEXT PRIMARY KEY, kind TEXT NOT NULL, expires REAL NOT NULL,
                account TEXT NOT NULL REFERENCES account ON DELETE CASCADE) STRICT;
            CREATE TABLE parcel (id INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, sent REAL NOT NULL,
                status TEXT NOT NULL, note TEXT NOT NULL, reply TEXT NOT NULL DEFAULT '') STRICT;
            CREATE TABLE enclosure (parcel INTEGER NOT NULL REFERENCES parcel ON DELETE CASCADE, kind TEXT NOT NULL,
                name TEXT NOT NULL, content BLOB NOT NULL) STRICT;
            INSERT INTO parcel VALUES (1, 'Olive', 1e9, 'waiting', '', ''), (2, 'Olive', 1e9, 'declined', '', 'Late');
        """)
        old.execute("INSERT INTO account VALUES ('olive', 'Olive', 'officer', ?)", [hashed(PASSWORD)])
        typed = b'[{"white":"Ann","black":"Bob","result":"1","date":"2025-01-10"}]'
        old.execute("INSERT INTO enclosure VALUES (1, 'games', 'the typed table', ?)", [typed])
    with serving(book.path) as site:
        olive = Visitor(site)
        olive.submit("/signin", name="Olive", password=PASSWORD)
        assert "Declined: Late" in text(olive.get("/desk/report")) and outcomes(olive) == ["Waiting"]
        approve_all(olive)
    assert ratings(book)["Ann"] == 1516


@pytest.mark.parametrize(("column", "words"), [("event", "another event"), ("round", "another round")])
def test_an_outcome_tells_of_another_event_or_round(club, column, words):
    book, olive, rita = club
    rita.submit("/desk/report", **TWO_GAMES, event="Open", round="1")
    approve_all(olive)
    book.correct(1, **{column: "2"})
    assert outcomes(rita) == [f"In the book, but with {words}", "Approved"]


def test_a_report_sent_again_after_a_restart_is_queued_once(club, desk):
    _, _, rita = club
    sent = {"token": rita.token(), **TWO_GAMES}
    for _ in range(2):
        assert "Thank you" in rita.post("/desk/report", data=sent).text
        desk.site.sent_forms = SentForms()
    assert desk.site.reports.waiting() == [1]
    rita.submit("/desk/report", **TWO_GAMES)
    assert desk.site.reports.waiting() == [1, 2]


def test_a_preview_does_not_outlast_a_restore_to_the_same_version(club, tmp_path):
    book, olive, _ = club
    before = book.backup(tmp_path / "before")
    book.add("Ann", "Bob", "1-0", date="2025-01-01")
    preview = olive.submit("/desk/games/1", do="void")
    with Backup.opened(before) as backup:
        backup.restore(book.path, False)
    book.add("Cy", "Dee", "1-0", date="2025-01-01")
    assert "nothing was applied" in text(olive.confirm(preview)) and len(book.games()) == 1


def test_the_desk_names_no_command(club):
    refusal = text(club[1].submit("/desk/undo/99"))
    assert "has no change 99." in refusal and "`" not in refusal

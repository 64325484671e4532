"""Match cards at the desk."""

import pytest
import tiny
from sites import make_book, rows, text

CLUB = "\n".join(
    f"{name},1500,40" for name in ("Ida Marsh", "Olaf Reed", "Pia Stone", "Uwe Thorn", "Kai Brook", "Zoe Fenn")
)
BOARDS = [("Ida Marsh", "Olaf Reed", "1-0"), ("Pia Stone", "Uwe Thorn", "1/2-1/2"), ("Kai Brook", None, "+/-")]
FIXTURE = "/desk/leagues/fixtures/1"


def boards(book):
    return book.card(1).table.select("home_player", "away_player", "result").rows()


def test_a_card_is_entered_and_shown(desk):
    book, olive = desk("elo", CLUB)
    card = {"event": "County", "date": "2025-09-10", "home": "Northport", "away": "Southport"}
    card |= {"home_player": ["Ida", "Pia", "Kai", ""], "away_player": ["Olaf", "Uwe", "def", ""]}
    lacking = olive.submit("/desk/leagues/card", **card, result=["1", "", "1", ""])
    assert rows(lacking, ".entry")[2][0].startswith("The board lacks a result")
    unread = olive.submit("/desk/leagues/card", **card, result=["1", "=", "7", ""])
    assert "is not a result" in rows(unread, ".entry")[3][0]
    preview = olive.press(lacking, "Preview", result=["1", "=", "1", ""])
    assert "Northport 2.5 – 0.5 Southport" in text(preview)
    assert "2 games added, 1 defaulted board added" in text(preview)
    assert '<option value="Southport">' in olive.confirm(preview).text and boards(book) == BOARDS
    league = olive.get("/desk/leagues/1")
    assert rows(league, "#table")[0] == ["1", "Northport", "2.0", "2.5", "1", "1", "0", "0"]
    assert rows(league, "#fixtures") == [["10 Sep 2025", "Northport", "2.5 – 0.5", "Southport"]]
    assert "Northport" in olive.get("/desk/leagues/1/export?format=csv").text


def test_a_card_is_corrected(desk):
    book, olive = desk("uschess", CLUB)
    typed = [(home, away or "", result) for home, away, result in BOARDS]
    book.add_card("County", "Northport", "Southport", typed, date="2025-09-10", time_control="G/90;d5")
    book.correct(2, date="2025-09-12")

    def correct(button="Preview the correction", **fields):
        assert "Done:" in text(olive.confirm(olive.press(olive.get(FIXTURE), button, **fields)))

    correct(**{"result:1": "0", "away_player:3": "Zoe", "result:3": "=", "result:4": "0-1"})
    after = [("Ida Marsh", "Olaf Reed", "0-1"), BOARDS[1], ("Kai Brook", "Zoe Fenn", "1/2-1/2"), (None, None, "0-1")]
    assert boards(book) == after
    correct(**{"home_colour:1": "white"}, away="Eastwick")
    assert boards(book) == after and book.games().sort("id")["white"][0] == "Ida Marsh"
    correct("Preview the date", date="2025-09-11")
    assert book.games().sort("id")["date"].to_list() == ["2025-09-11", "2025-09-12", "2025-09-11"]
    assert book.games()["time_control"].to_list() == ["G/90;d5"] * 3
    assert book.fixtures().select("home", "home_points", "away_points", "away").rows() == [
        ("Northport", 1, 3, "Eastwick")
    ]
    correct(home="Eastwick", away="Northport")
    assert boards(book) == after and book.fixtures().select("home", "home_points").rows() == [("Eastwick", 1)]
    correct("Void the fixture")
    assert book.fixtures().is_empty() and olive.get(FIXTURE).status_code == 404


@pytest.mark.parametrize(
    ("board", "now"),
    [
        (("Olaf Reed", "Ida Marsh", "0-1", "white"), ("Olaf Reed", "Ida Marsh", "0-1")),
        (("Olaf Reed", "Ida Marsh", "1-0", "black"), ("Olaf Reed", "Ida Marsh", "1-0")),
        (("Kai Brook", "Zoe Fenn", "0-1"), ("Kai Brook", "Zoe Fenn", "0-1")),
        (("Ida Marsh", "default", "1-0"), ("Ida Marsh", None, "+/-")),
        (("Ida Marsh", "Olaf Reed", "*"), ("Ida Marsh", "Olaf Reed", "*")),
        (("default", "default", "0-0"), (None, None, "-/-")),
    ],
)
def test_a_corrected_board_stays_so_when_its_file_comes_again(tmp_path, board, now):
    book = make_book(tmp_path, "elo", CLUB)
    lines = [f"2025-09-10,County,Northport,Southport,{','.join(each)}" for each in BOARDS[:2]]
    file = "\n".join(["date,event,home_team,away_team,home_player,away_player,result", *lines])
    book.import_results(tiny.file(file))
    assert "board 1 Ida Marsh (black) 1-0 Olaf Reed → " in book.correct_card(1, {1: board}).summary
    assert boards(book) == [now, BOARDS[1]]
    book.import_results(tiny.file(file))
    assert boards(book) == [now, BOARDS[1]] and len(book.fixtures()) == 1

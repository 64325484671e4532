"""What a report gives to order the games of a day and to tell them apart."""

import zlib
from datetime import datetime, time, timedelta

import polars as pl
import pytest
import xlsxwriter
from tiny import file

from ratingbook import formats

GAME = {"white": ["Ann"], "black": ["Bob"], "result": ["1-0"]}


def report(given):
    (found,) = formats.read_reports(given)
    return found


def pgn(*games):
    def game(tags, moves):
        tags = {"Event": "Open", "White": "Ann", "Black": "Bob", "Result": "1-0", **tags}
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"

    return report(file("".join(game(*each) for each in games), "games.pgn"))


@pytest.mark.parametrize("header", ["Time", "Time of day", "start_time", "End Time"])
def test_a_time_column_comes_as_text(header):
    assert report(file(f"white,black,result,{header}\nAnn,Bob,1-0,19:30")).rows["time"].to_list() == ["19:30"]


@pytest.mark.parametrize("value", [time(19, 30), datetime(2025, 3, 1, 19, 30), timedelta(hours=19, minutes=30)])
def test_a_typed_time_comes_as_text(value):
    assert report(pl.DataFrame({**GAME, "time": [value]})).rows["time"].to_list() == ["19:30:00"]


def test_a_datetime_keeps_its_time():
    rows = report(pl.DataFrame({**GAME, "date": [datetime(2025, 3, 1, 19, 30, 5)]})).rows
    assert (str(rows["date"][0]), rows["seconds"][0]) == ("2025-03-01", 19 * 3600 + 30 * 60 + 5)


def test_a_workbook_keeps_its_times(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "games.xlsx") as book:
        frame = pl.DataFrame({**GAME, "date": [datetime(2025, 3, 1, 19, 30)], "time": [time(10, 15)]})
        frame.write_excel(book)
    assert report(tmp_path / "games.xlsx").rows.select("date", "time").row(0) == ("2025-03-01 19:30:00", "10:15:00")


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"EndDate": "2025.03.02", "EndTime": "00:10:00 PST", "UTCTime": "23:50:00"}, "00:10:00"),
        ({"EndDate": "2025.03.02", "UTCTime": "23:50:00"}, ""),
        ({"UTCDate": "2025.03.01", "UTCTime": "23:50:00", "Time": "18:50:00"}, "23:50:00"),
        ({"UTCDate": "2025.03.02", "UTCTime": "01:50:00", "Time": "20:50:00"}, "20:50:00"),
        ({"StartTime": "9:00"}, "9:00"),
        ({"EndTime": "12:00:00"}, "12:00:00"),
        ({"Time": "??:??:??"}, ""),
    ],
)
def test_the_time_in_pgn_goes_with_the_date(tags, expected):
    assert pgn(({"Date": "2025.03.01", **tags}, "1-0")).rows["time"].to_list() == [expected]


def test_the_game_id_in_pgn():
    cases = [
        ({"GameId": "aB3dE6gH"}, "aB3dE6gH"),
        ({"Site": "https://lichess.org/aB3dE6gH"}, "aB3dE6gH"),
        ({"Site": "Chess.com", "Link": "https://www.chess.com/game/live/1234"}, "1234"),
        ({"Link": "https://example.org/view/7"}, "https://example.org/view/7"),
        ({"Site": "https://lichess.org/tournament/aB3dE6gH"}, ""),
        ({"Site": "https://lichess.org/broadcast/open/round-1/aB3dE6gH"}, ""),
        ({"Site": "Hastings ENG"}, ""),
    ]
    assert pgn(*((tags, "1-0") for tags, _ in cases)).rows["game_id"].to_list() == [each for _, each in cases]
    assert "game_id" not in pgn(({"Site": "Hastings ENG"}, "1-0")).rows.columns


def test_a_table_gives_the_same_game_id_as_pgn():
    rows = report(file("white,black,result,Game URL\nAnn,Bob,1-0,https://lichess.org/aB3dE6gH/black")).rows
    assert rows["game_id"].to_list() == ["aB3dE6gH"]


def test_the_checksum_is_of_the_main_line_alone():
    texts = [
        "1. e4 e5 2. Bc4 Nf6 3. Bxf7+ Kxf7 4. O-O 1-0",
        '1.e4! {best (by\n[test "x"]\n} 1...e5 $1 (1...c5 (1...e6 {)}) 2.c3) 2.Bc4 ; or {\nNf6 3.Bxf7?! Kxf7 4.0-0 1-0',
        "{no moves} 1-0",
        "1. d4 1/2-1/2",
    ]
    long, short = (zlib.crc32(moves) % 2**31 for moves in (b"e4e5Bc4Nf6Bxf7Kxf7O-O", b"d4"))
    assert pgn(*(({}, text) for text in texts)).moves().tolist() == [long, long, 0, short]


@pytest.mark.parametrize(("first", "second", "coloured"), [("W2", "L1", "no"), ("2w1", "1b0", "yes")])
def test_a_crosstable_says_whether_it_shows_colours(first, second, coloured):
    found = report(file(f"No,Name,Rd 1\n1,Ann Lee,{first}\n2,Bob Day,{second}"))
    assert found.rows["coloured"].to_list() == [coloured]


def test_untitled_sections_have_distinct_labels():
    text = "No,Name,Rd 1\n1,Ann Lee,W2\n2,Bob Day,L1\nNo,Name,Rd 1\n1,Cy Fox,W2\n2,Di Poe,L1"
    rows = report(file(text, "K-3.csv")).rows
    assert rows.select("event", "section", "label").rows() == [("", "", "K-3"), ("", "", "K-3 (2)")]


@pytest.mark.parametrize(
    ("header", "first", "second", "grades", "ratings"),
    [
        ("Gr,Rate", "1,450", "K,nnnn", ["1", "K"], [450, None]),
        ("Grade,Rating", "11,1850", "3,900", ["11", "3"], [1850, 900]),
        ("Grade,Club", "185,Hull", "0,York", ["", ""], [185, None]),
        ("Gr,Rtg", "A,1850", "B,900", ["", ""], [1850, 900]),
    ],
)
def test_a_grade_is_a_school_grade_or_a_rating(header, first, second, grades, ratings):
    (section,) = report(file(f"No,Name,{header},Rd 1\n1,Ann Lee,{first},W2\n2,Bob Day,{second},L1")).printed
    assert [each.grade for each in section.entrants] == grades
    assert [each.ratings[0].before for each in section.entrants] == ratings

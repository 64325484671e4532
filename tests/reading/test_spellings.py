"""Results, dates and time controls as people write them."""

import pytest
from tiny import file, refusal

import ratingbook


def read(column, values, **options):
    rows = {"date": "2025-01-31", "white": "Ann", "black": "Bob", "result": "1-0"}
    lines = ["\t".join({**rows, column: value}.values()) for value in values]
    table = ratingbook.read(file("\n".join(["\t".join({**rows, column: ""}), *lines])), **options).table
    return table[column].to_list()


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        ("1-0", "1-0|1:0|1 - 0|1–0|1|1.0-0.0|Jan-00|01/01/2000|01:00|White wins|1-0 (time)|'1-0|１-０"),
        ("0-1", "0-1|0:1|0|black|00:01|0-1 adj."),
        ("1/2-1/2", "½-½|0.5-0.5|0,5:0,5|.5-.5|draw|Draw|=|1/2|½|0.5|1/2 - 1/2|=-="),
        ("+/-", "+/-|+-|+:-|1-def|w/o-def|1-bye|1F-0F|1-0 (forfeit)|1-0 ff|+ - -"),
        ("-/+", "-/+|-+|def-1|def-w/o|def-wo|bye-1|- - +|0-1 def"),
        ("-/-", "-/-|0-0|def-def|def-0|0F-0F|cancelled"),
        ("*", "*|tbc|TBC|?|adjourned|-"),
    ],
)
def test_results(meant, spellings):
    assert set(read("result", spellings.split("|"))) == {meant}


@pytest.mark.parametrize("text", ["2-0", "1-1", "1/2-0", "good", "10", "1-0-1"])
def test_what_is_no_result(text):
    assert f"line 2: result '{text}' is not a result" in refusal(read, "result", [text, "1-0"])


def test_dates():
    spellings = [
        "2025-03-17",
        "2025.3.17",
        "2025/03/17",
        "20250317",
        "17/03/2025",
        "17.3.25",
        "17. 03. 2025",
        "17 March 2025",
        "Mar 17, 2025",
        "17-Mar-25",
        "Monday, 17th March 2025",
        "2025-03-17T23:59:00Z",
        "17/03/2025 7:30 PM",
        "45733",
    ]
    assert set(read("date", spellings)) == {"2025-03-17"}
    assert read("date", ["1962.??.??", "1962.03.??", "????.??.??", "tbc"]) == ["1962-??-??", "1962-03-??", None, None]


@pytest.mark.parametrize("text", ["2025-02-29", "2025-13-01", "soon", "17/03", "1399-12-31", "2200-01-01"])
def test_what_is_no_date(text):
    assert f"line 3: date '{text}' is not a date" in refusal(read, "date", ["2024-02-29", text])


def test_day_and_month_order_is_settled_by_the_file_or_the_officer():
    assert read("date", ["05/06/2025", "13/06/2025"])[0] == "2025-06-05"
    assert read("date", ["05/06/2025", "06/13/2025"])[0] == "2025-05-06"
    assert read("date", ["06/06/2025"]) == ["2025-06-06"]
    assert read("date", ["05/06/2025"], month_first=True) == ["2025-05-06"]
    assert "Day first: --day-first\n    Month first: --month-first" in refusal(read, "date", ["05/06/2025"])
    assert "both day first" in refusal(read, "date", ["13/06/2025", "06/13/2025"])


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        ("G/90+30", "90+30|G/90+30|G/90;inc30|G90 inc/30|90 min + 30 sec|90'+30''|5400+30|90m+30s|G/90 +30"),
        ("G/60;d5", "G/60;d5|G/60 d5|G/60, d/5|Game in 60 minutes, 5 second delay|G60d5"),
        ("40/120, SD/60", "40/120, SD/60|40/2 SD/1|40/120;G/60|40 moves in 2 hours, then 60 minutes"),
        ("40/90, SD/30+30", "40/90+30, SD/30+30|90 min/40 moves + 30 min + 30 sec/move|40/90,SD/30;inc30"),
        ("G/15", "15|15+0|G/15;d0|15 minutes"),
    ],
)
def test_time_controls(meant, spellings):
    assert set(read("time_control", [meant, *spellings.split("|")])) == {meant}


@pytest.mark.parametrize("text", ["fast", "600+5"])
def test_an_unreadable_control_is_refused_only_where_the_list_depends_on_it(text):
    games = f"date,white,black,result,time_control\n2025-01-01,Ann,Bob,1-0,{text}"
    assert ratingbook.rate(file(games), "elo").table["rating"][0] == 1516
    assert "--time-control" in refusal(ratingbook.rate, file(games), "uscf-classic", start=1500)
    assert ratingbook.rate(file(games), "uscf-classic", start=1500, time_control="G/15").table["list"][0] == "quick"


def test_missing_dates():
    some = "date,white,black,result\n2025-01-01,Ann,Bob,1-0\n,Ann,Bob,1-0\n,Ann,Bob,*"
    assert refusal(ratingbook.rate, file(some), "elo").startswith(
        "games.csv, line 3: the game has a result but no date"
    )
    assert str(ratingbook.rate(file(some), "elo", date="2025-02-01").as_of) == "2025-02-01"
    assert "today" in ratingbook.rate(file("white,black,result\nAnn,Bob,1-0"), "elo").notes[0]

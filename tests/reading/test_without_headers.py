"""Games that are kept with no header or with odd ones: bare rows, lines of text, JSON, and a player's own log."""

import json

import pytest
from tiny import file, refusal

import ratingbook

THREE = ["Ann 1-0 Bob", "Cy 0-1 Di", "Ed 1/2-1/2 Flo"]


def read(text, *columns, **options):
    text = text.replace(" / ", "\n") if isinstance(text, str) else json.dumps(text)
    table = ratingbook.read(file(text), **options).table
    return [
        " ".join(cell or "" for cell in row) for row in table.select(columns or ("white", "result", "black")).rows()
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Bob,1-0 / Cy,Di,0-1 / Ed,Flo,½-½",
        "7;2025-03-01;Ann;1;0;Bob / 8;2025-03-01;Cy;0;1;Di / 9;2025-03-01;Ed;0,5;0,5;Flo",
        "Ann (White) beat Bob (Black) / Di (B) beat Cy (W) / Flo (b) ½-½ Ed (w)",
        "Club night 19:30 / Ann - Bob 1-0 / Cy - Di 0-1 / Ed - Flo ½-½",
        "1. Runde / 1 4. Ann (0) - 1. Bob (½) 1-0 / 2 10. Cy (1,5) - 2. Di (2) 0-1 / 3 3. Ed (1½) - 9. Flo (1) ½-½",
        "Ann (w) - Bob: 1 - 0 / Di beat Cy (w) / Flo - Ed (w): ½ - ½",
        "Ann,win,Bob / Cy,loss,Di / Ed,draw,Flo",
        "Ann - Bob,1-0 / Cy - Di,0-1 / Ed - Flo,½-½",
        "White,Black,Game / Ann,Bob,1-0 / Cy,Di,0-1 / Ed,Flo,½-½",
        "zwart,wit,zr,wr / Bob,Ann,0,1 / Di,Cy,1,0 / Flo,Ed,½,½",
        "Match,Winner / Ann vs Bob,Ann / Cy vs Di,Di / Ed vs Flo,draw",
        "white,black,result / Ann,Bob,Termination: Ann won by checkmate / Cy,Di,Di won - game abandoned / "
        "Ed,Flo,Termination Game drawn by repetition",
        "player1_id,player2_id,winner_id / Ann,Bob,Ann / Cy,Di,Di / Ed,Flo,draw",
        "Ann - Bob 1 - 0 / Cy vs Di: 0-1 / *Ed – Flo, ½ - ½",
        "Ann - Bob => 1 - 0 / Cy - Di -> 0 - 1 / Ed - Flo = ½-½",
        "white,black,result / Ann (Seed 1),Bob (seed 12),1-0 / Cy,Di,0-1 / Ed,Flo,draw",
        "# Results / Kept by the secretary. / 1. Ann 1-0 Bob / 2. Cy 0:1 Di (on time) / 3. Ed 0.5-0.5 Flo",
        "- **Ann** beat Bob / - Di def. Cy by resignation / - Ed drew with Flo.",
        "Bob lost to Ann / Di beat Cy 1-0 / Ed vs Flo: draw",
        "<html><ul> / <li>Ann &ndash; Bob 1-0</li> / <li>Cy - Di 0-1</li> / <li>Ed - Flo ½-½</li> / </ul></html>",
        r"Ann\,1747\,Bob\,1737\,1 – 0 / Cy\,1762\,Di\,1830\,0 – 1 / Ed\,1559\,Flo\,1489\,½ – ½",
        [dict(zip(("white", "black", "result"), row, strict=True)) for row in
         (("Ann", "Bob", 1), ("Cy", "Di", 0), ("Ed", "Flo", 0.5))],
        {"players": [{"id": at, "name": name} for at, name in enumerate(["Ann", "Bob", "Cy", "Di", "Ed", "Flo"])],
         "games": [{"players": [0, 1], "winnerId": 0}, {"players": [2, 3], "winnerId": 3},
                   {"players": [4, 5], "winnerId": "draw"}]},
        {"a": {"white": {"name": "Ann"}, "black": {"name": "Bob"}, "scores": [1, 0]},
         "b": {"white": {"name": "Cy"}, "black": {"name": "Di"}, "scores": [0, 1]},
         "c": {"white": {"name": "Ed"}, "black": {"name": "Flo"}, "scores": [0.5, 0.5]}},
    ],
)  # fmt: skip
def test_games_that_need_no_mapping(text):
    assert read(text) == THREE


def test_bare_rows_with_the_first_players_points():
    assert read("Ann,Bob,1. / Bob,Cy,0. / Cy,Ann,0.5") == ["Ann 1-0 Bob", "Bob 0-1 Cy", "Cy 1/2-1/2 Ann"]


def test_a_winner_that_is_an_object_or_null():
    games = [{"white": "Ann", "black": "Bob", "winner": each} for each in ({"name": "Bob"}, None)]
    assert read(games, answers={"blank winner": "draw"}) == ["Ann 0-1 Bob", "Ann 1/2-1/2 Bob"]


def test_both_players_of_a_line_keep_their_clubs():
    assert read("Ann (Leeds) 1-0 Bob (York) (on time)") == ["Ann (Leeds) 1-0 Bob (York)"]


def test_cells_parted_by_spaces():
    assert read("ann bob 1-0 / bob cy 0-1") == ["ann 1-0 bob", "bob 0-1 cy"]
    assert "no white, black or result" in refusal(read, "Ann Lee 1-0 / Bob Day 0-1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann,Bob,1 / Bob,Di,0", "0 is a code"),
        ("45733,Ann,Bob,1-0", "--column date=1"),
        ("Ann,Leeds,1 / Bob,York,0.5 / Cy,York,0", "has no header"),
        ("Ann (B) 1-0 Bob (W)", "that player's or White's"),
        ("Ann - Bob 1-0 / Cy - Di 0-1 / Ed - Flo 1-O", "line 3"),
        ("Ann - Bob 1-0 / Cy - Di 0-1 / Ed - Flo 1-0 (not rated)", "line 3"),
        (dict.fromkeys(("games", "recent"), ({"winner": "Ann", "loser": "Bob"},)), "both hold one game"),
        ("white,black,winner / Ann,Bob,0 / Cy,Di,0.5", "0 is a code"),
        ("Ann,Bob,Leeds,1-0 / Cy,Di,York,0-1", "--column white=1 --column black=2 --column result=4"),
        ("Svart,Hvit,Utfall / Ann,Bob,1-0", "--column result=Utfall"),
        ("2025-03-01,Ann,Bob / 2025-03-01,Cy,Di", "--column winner=2 --column loser=3"),
        ("Ann,11,Bob,7 / Cy,9,Di,11", "column 2 as white_score, column 3 as black, column 4 as black_score"),
        ("p1,p2,set1,set2 / Ann,Bob,6-4,6-3", "--column result=HEADER"),
        ("Ann - Bob 1-0 / Cy - Di 0-1 / Ed beat Flo easily", "line 3: 'Ed beat Flo easily' is not clear as one game"),
        ("Ann - Bob 1-0 / Cy - Di 0-1 / Ed - Flo 1-0, 0-1", "line 3"),
        ("Cy beat Di / Ed beat Flo / Yesterday Ann beat Bob", "line 3: 'Yesterday Ann beat Bob' is not clear"),
        ("Cy beat Di / Ed beat Flo / Ann beat Bob last Tuesday", "line 3"),
        ("Cy beat Di / Ed beat Flo / In the final Ann beat Bob", "line 3"),
        ("Ann beat Bob 3-1", "not that of one game"),
        ([{"a": "Ann", "b": "Bob", "result": "1-0"}], "--column white=a --column black=b"),
    ],
)
def test_what_is_not_evident_is_asked(text, message):
    assert message in refusal(read, text)


def test_a_line_may_tell_of_a_forfeit():
    text = "Ann - Bob 1-0 (forfeit) / Cy beat Di by default / Ed +/- Flo / Gil - Hal: postponed"
    assert read(text) == ["Ann +/- Bob", "Cy +/- Di", "Ed +/- Flo", "Gil * Hal"]


def test_two_dashes_are_no_result_yet():
    assert read("white,black,result / Ann,Bob,-- / Cy,Di,- -") == ["Ann * Bob", "Cy -/- Di"]


def test_lines_and_json_take_dates_and_rounds_from_their_headings():
    lines = "## Round 1, 1 March 2025 / Ann - Bob 1-0 / 2025-03-04: Jan 1-0 May / Round 2 - 2025-03-08 / Ann - Jan 0-1"
    right = ["2025-03-01 1 Ann", "2025-03-04 1 Jan", "2025-03-08 2 Ann"]
    assert read(lines, "date", "round", "white") == right
    game = {"white": "Ann", "black": "Bob", "result": "1-0"}
    assert (
        read({"rounds": [{"round": 1, "date": "2025-03-01", "games": [game]}]}, "date", "round", "white") == right[:1]
    )
    assert read({"2025-03-08": [game]}, "date") == ["2025-03-08"]


def test_a_players_own_log():
    log = "opponent,colour,result / Bob,white,win / ,, / Cy,black,win"
    assert '--answer "player in games.csv=NAME"' in refusal(read, log)
    assert "not who played them" in refusal(read, log, answers={"player in other.csv": "Di"})
    assert read(log, answers={"player in games.csv": "Ann"}) == ["Ann 1-0 Bob", "Cy 0-1 Ann"]


def test_dates_with_no_year():
    sheet = "date,white,black,result / {},Ann,Bob,1-0 / {},Cy,Di,1-0".format
    assert "date '15/11' has no year" in refusal(read, sheet("15/11", "20/1"))
    assert read(sheet("15/11", "20/1"), "date", answers={"year": "2024"}) == ["2024-11-15", "2025-01-20"]
    assert sorted(read(sheet("Jan 20", "Nov 15"), "date", answers={"year": "2025"})) == ["2024-11-15", "2025-01-20"]
    assert "another year" in refusal(read, sheet("1/12", "2/1"), answers={"year": "2024"}, day_first=True)
    assert read(sheet("250930", "251014"), "date", answers={"short year": "first"}) == ["2025-09-30", "2025-10-14"]


def test_a_rating_beside_a_club_is_no_part_of_a_name():
    text = 'white,black,result / "Ann (Leeds, 2092)","Ann (York, 1500)",1-0 / "Ann (Leeds, 2101, FM)",Bob,1-0'
    assert read(text) == ["Ann (Leeds) 1-0 Ann (York)", "Ann (Leeds) 1-0 Bob"]

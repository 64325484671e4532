"""Each format's own spelling. Most tables here are one event: Ann beats Bob and draws with Cy, and Cy beats Di."""

import io
import json

import pytest
from sheets import games, msa, saved, trf
from tiny import refusal
from xlsxwriter import Workbook

import ratingbook
from ratingbook.formats import dbase

EVENT = ["1 Ann 1-0 Bob", "1 Cy 1-0 Di", "2 Ann 1/2-1/2 Cy"]
SPELLINGS = {
    "chess-results": """
        From the Tournament-Database of Chess-Results https://chess-results.com
        Spring
        Starting rank crosstable
        No.;;Name;Rtg;FED;1.Rd;2.Rd;Pts.
        1;IM;Ann;2400;ENG; 2w1; 3w½;1,5
        2;;Bob;0;ENG; 1b0;-1;1
        3;;Cy;1900;ENG; 4w1; 1b½;1½
        4;;Di;1800;ENG; 3b0;0;0

        Chess-Tournament-Results-Server: Chess-Results""",
    "by rank, with ties": """
        Rk.,SNo,Name,1.Rd,2.Rd,Pts.
        1,4,Ann,3w1,2w½,1.5
        ,1,Cy,4w1,1b½,1.5
        3,2,Bob,1b0,-½,0.5
        4,3,Di,2b0,-0,0""",
    "by rank, pointing at the starting number": """
        Rank,SNo,Name,1.Rd,2.Rd
        1,4,Ann,2 w 1,1 w ½
        2,1,Cy,3 w 1,4 b ½
        3,2,Bob,4 b 0,
        4,3,Di,1 b 0,""",
    "Spanish, where b is White": """
        No.,Nombre,Elo,1.Rd,2.Rd,Pts.
        1,Ann,0,2b1,3b½,1.5
        2,Bob,0,1n0,-0,0
        3,Cy,0,4b1,1n½,1.5
        4,Di,0,3n0,-0,0""",
    "SwissSys text": """
        SwissSys Standings. Spring: Open
          #  Name    ID        Rtng  Rd 1  Rd 2  Tot
          1  Ann     11111111  1800  W2    D3    1.5
          2  Bob     22222222  unr.  L1    B---  1.0
          3  Cy      33333333  1600  W4    D1    1.5
          4  Di      44444444  1500  L3    U---  0.0""",
    "WinTD, over two pages": """
        Spring -- Open                                Cross Table, Page 1

          No. Gr    Name(Team)       St   Rate   Rd 1  Rd 2  Score
           1.    Ann (1,Reds) .....  WI     1800 W2    D3      1.5
           2.    Bob (2) ..........  WI     nnnn L1    -B-     1.0
        Spring -- Open                                Cross Table, Page 2

          No. Gr    Name(Team)       St   Rate   Rd 1  Rd 2  Score
           3.    Cy (4) ...........  WI      600 W4    D1      1.5
           4.    Di (3) ...........          500 L3    -N-     0.0""",
    "WinTD, pasted from a PDF": """
        Spring -- Open Cross Table, Page 1
        No. Gr Name(Team) St Rate Rd 1 Rd 2 Score
        1. Ann (1,Reds) ..... WI 1800 W2 D3 1.5
        2. Bob (2) .......... WI nnnn L1 -B- 1.0
        3. Cy (4) ........... WI 600 W4 D1 1.5
        4. Di (3) ........... 500 L3 -N- 0.0""",
    "Vega text": """
        Spring

         Cross Table at round 2

          N NAME     Rtg   T  Fed  Pts |   1     2
        ------------------------------------------
          1 Ann      2201  FM SUI  1.5 | +W2   =W3
          2 Bob      2044     SUI  1.0 | -B1   +PAB
          3 Cy       1987     GER  1.5 | +W4   =B1
          4 Di          0     SUI  0.0 | -B3    --""",
    "SwissPerfect": "No\tName\tTotal\t1\t2\n1\tAnn\t1.5\t2:W\t3:D\n2\tBob\t1\t1:L\t0:W\n"
    "3\tCy\t1.5\t4:W\t1:D\n4\tDi\t0\t3:L\t0:",
    "no header": "1 Ann W2 D3\n2 Bob L1 U0\n3 Cy W4 D1\n4 Di L3 U0",
    "e-mailed report": """
        11111111    1 Ann               WI 1800*   1805*   W---2 D---3  1.5
        22222222    2 Bob                  1300/00 1200/01 L---1 B---0  1.0
        33333333    3 Cy                WI  600/05  900/07 W---4 D---1  1.5
        44444444    4 Di                WI 1500*   1470*   L---3 U---0  0.0""",
    "MSA": msa(*[(name, "R: 1500->1500", "", cells) for name, cells in
                 {"Ann": "W2 D3", "Bob": "L1 X", "Cy": "W4 D1", "Di": "L3 F"}.items()]),
    "pairings": """
        Round 1 on 2025/05/10
        Bo.,No.,White,Result,Black,No.
        1,1,Ann,1 - 0,Bob,2
        2,3,Cy,1 - 0,Di,4
        Round 2 on 2025/05/11
        Bo.,No.,White,Result,Black,No.
        1,1,Ann,½ - ½,Cy,3
        2,2,Bob,1,bye,""",
    "in a web page's frame": "<title>Chess-Results</title><table><tr><td>Logged on: Gast<tr><td><h2>Spring</h2>"
    "<h2>Tabla</h2><table><tr><th>No.<th>Name<th>1.Rd<th>2.Rd<tr><td>1<td>Ann<td>2w1<td>3w½<tr><td>2<td>Bob<td>1b0"
    "<td>-0<tr><td>3<td>Cy<td>4w1<td>1b½<tr><td>4<td>Di<td>3b0<td>-0</table><tr><td>Legal details</table>",
    "games on a web page": "<table><tr><th>Round<th>White<th>Black<th>Result<tr><td>1<td>Ann<td>Bob<td>1-0"
    "<tr><td>1<td>Cy<td>Di<td>1-0<tr><td>2<td>Ann<td>Cy<td>&frac12;-&frac12;</table>",
}  # fmt: skip


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_event_in_every_spelling(spelling):
    assert games(SPELLINGS[spelling]) == EVENT


def test_a_pages_menu_is_not_its_events_name():
    table = ratingbook.read(saved(SPELLINGS["in a web page's frame"])).table
    assert set(table.select("event", "section").rows()) == {("Spring", None)}


def test_the_boards_of_a_team_match():
    def side(name, colour):
        return f"<td><td><table><tr><td><div class=Farbe{colour}T></div><td>{name}</table><td>1500"

    def match(*boards):
        return "<tr><th>Bo.<th>1<th>Reds<th>Rtg<th>-<th>2<th>Blues<th>Rtg<th>1 : 0" + "".join(
            f"<tr><td>1.1{side(left, colours[0])}<td>-{side(right, colours[1])}<td>{result}"
            for left, right, colours, result in boards
        )

    matches = match(("Ann", "Bob", "ws", "1 - 0")) + match(("Di", "Cy", "sw", "0 - 1"))
    page = (
        f"<h2>Spring</h2><table><tr><td colspan=9>Round 1{matches}<tr><td>Round "
        f"2{match(('Ann', 'Cy', 'ws', '½ - ½'))}</table>"
    )
    assert games(page) == EVENT


def test_a_us_chess_round_robin_with_a_column_for_each_opponent():
    rows = {"Ann": "* W2 D3", "Bob": "L1 * F", "Cy": "D1 X *"}
    text = msa(*[(name, "R: 1500->1500", "", cells) for name, cells in rows.items()])
    assert games(text) == ["Ann 1-0 Bob", "Ann 1/2-1/2 Cy", "Bob -/+ Cy"]


def test_a_wall_charts_colours_are_not_taken_for_results():
    assert "wall chart" in refusal(
        games, "#,Name/Rating/ID,Rd 1,Rd 2\n1,Ann,W 2,B 2\n,1800,1.0,2.0\n2,Bob,B 1,W 1\n,1700,0.0,0.0"
    )


def workbook(rows):
    out = io.BytesIO()
    with Workbook(out) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at + 1, 1, row)
    return io.BytesIO(out.getvalue())


def test_a_workbook_in_which_byes_became_numbers():
    rows = [
        ["Spring"],
        ["No.", "Name", "1.Rd", "2.Rd", "Pts."],
        [1, "Ann", "2w1", "3w½", 1.5],
        [2, "Bob", "1b0", -1, 1],
    ]
    assert games(workbook([*rows, [3, "Cy", "4w1", "1b½", 1.5], [4, "Di", "3b0", 0, 0]])) == EVENT


def test_a_pairing_page_in_a_workbook_keeps_its_round():
    rows = [["Spring"], ["Round 3 on 2025/05/10"], ["Bo.", "White", "Result", "Black"], [1, "Ann", "+ - -", "Bob"]]
    assert games(workbook([*rows, [2, "Cy", "0 - 1", "Di"]])) == ["3 Ann +/- Bob", "3 Cy 0-1 Di"]


@pytest.mark.parametrize(
    "grid",
    [
        "No,Name,1,2,3,Total\n1,Ann,X,1,0.5,1.5\n2,Bob,0,X,0,0\n3,Cy,0.5,1,X,1.5",
        "Club championship\n\n,Ann,Bob,Cy\nAnn,,1,1/2\nBob,0,,0\nCy,1/2,1,",
        "Player;Cy;Ann;Bob;Pts\nAnn;=;-;W;1,5\nBob;L;L;-;0\nCy;-;D;W;1,5",
        "Name\tA\tB\tC\nAnn\t*\t1-0\t½-½\nBob\t0-1\t*\t0-1\nCy\t½-½\t1-0\t*",
        ",Ann,Bob,Cy\nAnn,,1,½\nBob,,,0\nCy,,,",
        "| Name | 1 | 2 | 3 |\n|---|---|---|---|\n| Ann | x | 1 | ½ |\n| Bob | 0 | x | 0 |\n| Cy | ½ | 1 | x |",
    ],
)
def test_grids_as_clubs_type_them(grid):
    assert games(grid) == ["Ann 1-0 Bob", "Ann 1/2-1/2 Cy", "Bob 0-1 Cy"]


def test_two_results_in_a_cell_are_two_games():
    found = games("Name,1,2,3,Pts\nAnn,**,1½,,1.5\nBob,0 ½,**,10,1.5\nCy,,0 1,**,1")
    assert found == ["Ann 1-0 Bob", "Bob 1-0 Cy", "Bob 1/2-1/2 Ann", "Cy 1-0 Bob"]


def test_a_dash_is_a_forfeit_only_opposite_a_plus():
    assert games("Name,1,2,3\nAnn,x,+,-\nBob,-,x,1\nCy,-,0,x") == ["Ann +/- Bob", "Bob 1-0 Cy"]


def test_trf_letters_are_not_us_letters():
    ann, bob = "   2 w W  0000 - F  0000 - U     2 b 1", "   1 b l  0000 - H               1 w 0"
    text = trf(("Ann", "", "4.0", ann), ("Bob", "", "0.5", bob))
    table = ratingbook.read(saved(text)).table
    assert table.select("round", "result", "rated", "termination").rows() == [
        ("1", "1-0", "no", None),
        ("2", "+/-", None, "full-point bye"),
        ("2", "-/-", None, "half-point bye"),
        ("3", "+/-", None, "pairing bye"),
        ("4", "0-1", None, None),
    ]


def test_trf_names_padded_by_their_bytes():
    text = trf(("Zoë Müller", 1800, "1.0", "   2 w 1"), ("Bob", 1700, "0.0", "   1 b 0"))
    assert games(text.replace("Müller  ", "Müller")) == ["1 Zoë Müller 1-0 Bob"]


@pytest.mark.parametrize(
    ("head", "day"),
    [
        ("042 10.09.13\n052 10.09.15", "2010-09-15"),
        ("042 25.02.11\n052 27.02.11", "2011-02-27"),
        ("042 05.06.2025\n052 05.06.2025", "2025-06-05"),
        ("042 05/06/2025\n052 05/06/2025\n" + "132".ljust(91) + "25/05/06", "2025-05-06"),
        ("042 28/06/2025\n052 02/07/2025", "2025-07-02"),
    ],
)
def test_trf_dates(head, day):
    text = trf(("Ann", "", "1.0", "   2 w 1"), ("Bob", "", "0.0", "   1 b 0"), head=f"012 Spring\n{head}")
    assert ratingbook.read(saved(text)).table["date"][0] == day


def test_an_ambiguous_trf_date_is_asked_about():
    text = trf(("Ann", "", "1.0", "   2 w 1"), ("Bob", "", "0.0", "   1 b 0"), head="012 Spring\n052 05/06/2025")
    assert "--day-first" in refusal(ratingbook.read, saved(text))
    assert ratingbook.read(saved(text), month_first=True).table["date"][0] == "2025-05-06"


def dbf_folder(folder, kind, *rows):
    tables = {
        "THEXPORT": [{"H_FORMAT": "2C", "H_NAME": "Spring", "H_END_DATE": "20250510"}],
        "TSEXPORT": [{"S_SEC_NUM": "1", "S_TRN_TYPE": kind}],
        "TDEXPORT": [
            {"D_SEC_NUM": "1", "D_PAIR_NUM": str(number), "D_NAME": row.split()[0]}
            | {f"D_RND{at:02}": cell for at, cell in enumerate(row.split()[1:], 1)}
            for number, row in enumerate(rows, 1)
        ],
    }
    for name, records in tables.items():
        (folder / f"{name}.DBF").write_bytes(dbase.table_bytes(dict.fromkeys(records[0], 10), records))
    return folder


@pytest.mark.parametrize(
    ("kind", "ann", "bob", "points"),
    [("S", "$2", "L1", [1, 1]), ("S", "#2", "D1", [0.5, 1]), ("S", "%2", "%1", [0.5, 0.5]), ("2", "W2", "W1", [0, 1]),
     ("2", "D2", "#1", [0, 0.5]), ("S", "D2", "D1", [0.5])],
)  # fmt: skip
def test_double_rounds(tmp_path, kind, ann, bob, points):
    table = ratingbook.read(dbf_folder(tmp_path, kind, f"Ann {ann}W", f"Bob {bob}B")).table
    score = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}
    rows = table.select("white", "result").rows()
    assert sorted(score[result] if white == "Ann" else 1 - score[result] for white, result in rows) == points
    assert [white for white, _ in rows] == ["Ann", "Bob"][: len(points)]


def test_a_dbf_round_robin_with_a_column_for_each_opponent(tmp_path):
    folder = dbf_folder(tmp_path, "R", "Ann U0 W2 D3", "Bob L1 U0 F0", "Cy D1 X0 U0")
    assert games(folder) == ["Ann 1-0 Bob", "Ann 1/2-1/2 Cy", "Bob -/+ Cy"]


def standings(*players, **page):
    items = [
        {"ordinal": number, "pairingNumber": 9 - number, "firstName": name,
         "roundOutcomes": [{"roundNumber": 1, "outcome": outcome, "opponentOrdinal": opponent}]}
        for number, name, outcome, opponent in players
    ]  # fmt: skip
    return json.dumps({"items": items, **page})


def test_json_pages_one_after_another():
    first, second = standings((1, "Ann", "Win", 2), hasNextPage=True), standings((2, "Bob", "Loss", 1))
    assert games(first + "\n" + second) == games(f"[{first},{second}]") == ["1 Ann 1-0 Bob"]
    assert "cut short" in refusal(games, first)


def test_a_result_that_is_not_mirrored_is_left_out_only_on_request():
    text = standings((1, "Ann", "WinAsym", 2), (2, "Bob", "DrawAsym", 1), (3, "Cy", "Win", 4), (4, "Di", "Loss", 3))
    assert "do not add up to one game" in refusal(games, text)
    assert games(text, partial=True) == ["1 Cy 1-0 Di"]


def test_pairings_of_a_round_that_the_standings_lack_are_added():
    page = """<h3>SwissSys 11 - Standings. Spring: Open</h3><table><tr><td>#<td>Name<td>Rd 1<td>Rd 2<td>Total
        <tr><td>1<td>Ann<td>W2<td><td>1<tr><td>2<td>Bob<td>L1<td><td>0
        <tr><td>3<td>Cy<td>W4<td><td>1<tr><td>4<td>Di<td>L3<td><td>0</table>"""
    pairings = """<h3>Pairings for Round 2. Spring: Open</h3><table><tr><td>Bd<td>Res<td>White<td>Res<td>Black
        <tr><td>1<td>½<td>Ann (1800 W 1.0 )<td>½<td>Cy ( 900 B 1.0 )</table>"""
    assert games(page + pairings + pairings) == EVENT

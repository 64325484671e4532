"""Tables as clubs publish them: web pages, Markdown, and text copied from a browser."""

import io

import pytest
from sheets import games, saved
from tiny import column, refusal

import ratingbook

PAIRINGS = "White|Result|Black"
STANDINGS = "Place|Name|Club|Rating|Points\n1|Ann|Reds|1800|1\n2|Bob|Blues|1700|0"


def table(text):
    rows = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in line.split("|")) + "</tr>" for line in text.split("\n"))
    return f"<table>{''.join(rows)}</table>"


def as_html(*blocks):
    return "<html>" + "".join(table(each) if "|" in each else f"<h2>{each}</h2>" for each in blocks)


def as_markdown(*blocks):
    def block(text):
        if "|" not in text:
            return f"## {text}"
        head, *rows = text.split("\n")
        bold = " | ".join(cell and f"**{cell}**" for cell in head.split("|"))
        return "\n".join([f"| {bold} |", "|:--" * len(head.split("|")) + "|", *(f"|{row}|" for row in rows)])

    return "\n\n".join(map(block, blocks))


def as_paste(*blocks):
    return "\n".join(blocks).replace("|", "\t")


def read(text, *columns, **options):
    return ratingbook.read(saved(text), **options).table.select(columns).rows()


every_form = pytest.mark.parametrize("page", [as_html, as_markdown, as_paste])
marked_up = pytest.mark.parametrize("page", [as_html, as_markdown])


@every_form
def test_rounds_with_standings_between_them(page):
    text = page(
        "Spring", "Round 1 on 2025-05-10", f"{PAIRINGS}\nAnn|1-0|Bob", "Standings after round 1", STANDINGS,
        "2nd round", "17 May 2025", f"{PAIRINGS}\nBob|½-½|Ann",
    )  # fmt: skip
    assert read(text, "event", "section", "round", "date", "white", "result", "black") == [
        ("Spring", None, "1", "2025-05-10", "Ann", "1-0", "Bob"),
        ("Spring", None, "2", "2025-05-17", "Bob", "1/2-1/2", "Ann"),
    ]


@pytest.mark.parametrize(
    ("caption", "event", "day"),
    [
        ("Paarungsliste der 3. Runde", None, None),
        ("3. Runde am 12. Oktober 2023", None, "2023-10-12"),
        ("Résultats de la ronde 3", None, None),
        ("Ronda 3 - 2 de agosto de 2024", None, "2024-08-02"),
        ("3ª Rodada", None, None),
        ("Uitslagen ronde 3 (28-03-2025)", None, "2025-03-28"),
        ("Spring Open – Round 3 results", "Spring Open", None),
        ("Spring Open: results of round 3, March 4, 2025", "Spring Open", "2025-03-04"),
    ],
)
def test_the_captions_of_a_round(caption, event, day):
    assert read(as_html(caption, f"{PAIRINGS}\nAnn|1-0|Bob"), "round", "event", "date") == [("3", event, day)]


def test_a_round_in_the_title_of_a_crosstable_is_part_of_the_title():
    assert read(as_html("Grand Prix Round 3", "No|Name|Rd 1\n1|Ann|W2\n2|Bob|L1"), "event") == [("Grand Prix Round 3",)]


def test_a_date_that_could_be_either_is_asked_about():
    text = as_html("Round 1 on 04/03/2025", f"{PAIRINGS}\nAnn|1-0|Bob")
    assert "--day-first" in refusal(read, text, "date")
    assert read(text, "date", month_first=True) == [("2025-04-03",)]


@pytest.mark.parametrize("caption", ["<p><b>Round {}</b></p>", "Round {}<br>", "<div>Round {}</div><div>"])
def test_a_round_in_the_text_before_a_table(caption):
    text = "<h1>Spring</h1>" + "".join(caption.format(at) + table(f"{PAIRINGS}\nAnn|1-0|Bob") for at in (1, 2))
    assert games(text) == ["1 Ann 1-0 Bob", "2 Ann 1-0 Bob"]


@every_form
def test_rounds_under_one_header(page):
    text = page("Round 1", f"{PAIRINGS}\nAnn|1-0|Bob\nRound 2\nAnn|0-1|Bob")
    assert games(text) == ["1 Ann 1-0 Bob", "2 Ann 0-1 Bob"]


@every_form
def test_club_nights_keep_their_dates_and_their_order(page):
    text = page(
        "2025-05-10", f"{PAIRINGS}\nCy|1-0|Di\nAnn|1-0|Bob\nAnn|0-1|Bob", "2025-05-17", f"{PAIRINGS}\nDi|1-0|Cy"
    )
    assert read(text, "date", "white", "result") == [
        ("2025-05-10", "Cy", "1-0"),
        ("2025-05-10", "Ann", "1-0"),
        ("2025-05-10", "Ann", "0-1"),
        ("2025-05-17", "Di", "1-0"),
    ]


@marked_up
def test_tables_of_games_with_different_headers(page):
    first, second = "Date|White|Black|Result\n2025-05-10|Ann|Bob|1-0", "Black|White|Result|Date\nCy|Di|0-1|2025-05-17"
    assert read(page("Results", first, STANDINGS, second), "date", "white", "result") == [
        ("2025-05-10", "Ann", "1-0"),
        ("2025-05-17", "Di", "0-1"),
    ]


@every_form
def test_a_title_gives_the_date_of_its_games(page):
    text = page("Club", "Blitz, 4 March 2025", f"{PAIRINGS}\nAnn|1-0|Bob", "Rapid", f"{PAIRINGS}\nCy|1-0|Di")
    assert read(text, "section", "date", "white", date="2025-06-01") == [
        ("Blitz, 4 March 2025", "2025-03-04", "Ann"),
        ("Rapid", "2025-06-01", "Cy"),
    ]


def test_a_schedule_or_a_remark_gives_no_round():
    schedule, boards = "Round 1|2025-05-10\nRound 2|2025-05-17", table(f"{PAIRINGS}\nAnn|1-0|Bob")
    assert read(as_html("Cup", schedule) + boards, "round", "date") == [(None, None)]
    assert games(f"<h2>Round 3</h2><p>Round 4 is next week</p>{boards}") == ["3 Ann 1-0 Bob"]


def test_groups_under_one_round():
    text = as_html("Cup", "Round 2", "Group A", f"{PAIRINGS}\nAnn|1-0|Bob", "Group B", f"{PAIRINGS}\nCy|1-0|Di")
    assert read(text, "section", "round") == [("Group A", "2"), ("Group B", "2")]


@marked_up
def test_a_table_with_unknown_headers_can_be_mapped(page):
    text = page(STANDINGS, "Us|Them|How\nAnn|Bob|1-0\nCy|Di|0-1\nEd|Flo|0-1")
    assert "--column white=Us" in refusal(games, text)
    assert games(text, columns={"white": "Us", "black": "Them", "result": "How"})[0] == "Ann 1-0 Bob"


def test_a_page_of_standings_alone():
    assert "save the view that shows the results" in refusal(games, as_html(STANDINGS))


def test_two_games_of_a_round_keep_their_own_colours():
    text = as_html("Round 1", "Bo.|White|Result|Black\n1|Ann|½-½|Bob\n2|Ann|1-0|Bob")
    assert games(text) == ["1.1 Ann 1/2-1/2 Bob", "1.2 Ann 1-0 Bob"]


def test_a_cell_that_spans_rows_holds_for_each():
    text = table("Date|White|Black|Result\n2025-05-10|Ann|Bob|1-0\nCy|Di|0-1").replace(">2025", " rowspan=2>2025")
    assert read(text, "date", "white") == [("2025-05-10", "Ann"), ("2025-05-10", "Cy")]


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ([f"{PAIRINGS}\nAnn|1-0|Bob\nCy|2-0|Di"], "not a result"),
        ([f"{PAIRINGS}\nAnn|1-0|Bob\n|1-0|"], "row"),
        ([f"{PAIRINGS}\nAnn|1-0|Bob\nCy 1-0 Di"], "no header that can be read"),
        (["White|Black|Result\nAnn|Bob|1-0\nCy Di|1-0"], "where a name should"),
        ([f"{PAIRINGS}\nAnn|1-0|Bob", "Late games", "Whte|Club|Blck|Reslt\nCy|Reds|Di|1-0"], "under no header"),
        ([f"{PAIRINGS}\nAnn|1-0|Bob", "Round 1", f"{PAIRINGS}\nAnn|0-1|Bob"], "has another result"),
        (["No|Name|Rd 1\n1|Ann|W2\n2|Bob|L1", "Date|White|Black|Result\n2025-05-10|Cy|Di|1-0"], "not in the page's"),
        (["No|Name|Rd 1\n1|Ann|W2\n2|Bob|L1", "Winner|Loser\nCy|Di"], "not in the page's"),
        (["No|Name|Rd 1\n1|Ann|W2\n2|Bob|L1", "Round 1", f"{PAIRINGS}\nAnn|0-1|Bob"], "disagree"),
    ],
)  # fmt: skip
@marked_up
def test_a_row_that_cannot_be_read_is_a_problem(page, blocks, cause):
    assert cause in refusal(games, page("Round 1", *blocks))


GRID = "Nr.|Teilnehmer|1|2|3|Punkte\n1.|Ann|**|1|½|1.5\n2.|Bob|0|**||0\n3.|Cy|½||**|0.5"
PROGRESS = "Nr.|Teilnehmer|1|2|Punkte\n1.|Ann|1s2|½w3|1.5\n2.|Bob|0w1|-|0\n3.|Cy||½s1|0.5"
ROUNDS = ("1. Runde", f"{PAIRINGS}\nBob|0-1|Ann", "2. Runde", f"{PAIRINGS}\nAnn|½-½|Cy")


@pytest.mark.parametrize(
    "blocks",
    [
        (GRID, *ROUNDS),
        (*ROUNDS, "Kreuztabelle", GRID),
        (*ROUNDS, "How it ended", PROGRESS),
        (GRID, "Fortschrittstabelle: Stand nach der 2. Runde", PROGRESS),
        (PROGRESS, STANDINGS),
        ("Nr.|Teilnehmer|1|2|Punkte\n1.|Ann|2s/1|3w/½|1.5\n2.|Bob|1w/0|-|0\n3.|Cy||1s/½|0.5",),
        (PROGRESS, "Date|White|Black|Result\n2025-05-10|Bob|Ann|0-1"),
        ("2. Runde", f"{PAIRINGS}\nAnn||Cy", *ROUNDS, *ROUNDS),
    ],
)
def test_a_game_that_a_page_shows_twice_counts_once(blocks):
    assert games(as_html("Spring", *blocks)) == ["1 Bob 0-1 Ann", "2 Ann 1/2-1/2 Cy"]


def test_pairings_add_a_game_that_the_grid_lacks():
    text = as_html("Spring", GRID, "3. Runde", f"{PAIRINGS}\nCy|1-0|Bob")
    assert games(text) == ["3 Cy 1-0 Bob", "Ann 1-0 Bob", "Ann 1/2-1/2 Cy"]


def test_markdown_is_read_as_it_is_shown():
    text = """
        ---
        title: "Spring"
        ---
        Some words about the evening.

        White | Black | Result
        --- | --- | ---
        **Ann** | [Bob](players/bob.md) | `1-0`
        **White** | **Black** | **Result**
        <!-- Cy | Di | 1-0 -->
        cy_the_third | D\\|i | &frac12;-&frac12;"""
    assert read(text, "event", "white", "result", "black") == [
        ("Spring", "Ann", "1-0", "Bob"),
        ("Spring", "cy_the_third", "1/2-1/2", "D|i"),
    ]
    assert "line 11" in refusal(games, text + " | 1-0")


def test_markdown_whose_tables_are_html():
    text = f"---\ntitle: Spring\n---\n## Round 2\n\n{table(PAIRINGS + chr(10) + 'Ann|1-0|Bob')}"
    assert read(text, "event", "round", "white") == [("Spring", "2", "Ann")]


def test_a_roster_in_markdown():
    roster = saved(as_markdown("Members", "Name|Rating\n**Ann**|1800\nBob|1800"))
    ratings = ratingbook.rate(saved("white,black,result\nAnn,Bob,1/2-1/2"), "elo", roster=roster)
    assert column(ratings) == {"Ann": 1800, "Bob": 1800}


@pytest.mark.parametrize("label", ["Rating", "Rtng", "TWZ"])
def test_school_grades_beside_ratings(label):
    text = f"#,Name,Grade,{label},Rd 1,Tot\n1,Ann,9,1200,D2,0.5\n2,Bob,8,1200,D1,0.5"
    assert column(ratingbook.rate(saved(text), "elo", use_printed=True, date="2025-05-10")) == {
        "Ann": 1200,
        "Bob": 1200,
    }


SWISS_CHESS = "Tisch|TNr|Teilnehmer|Tite|Punkte|–|TNr|Teilnehmer|Tite|Punkte|Ergebnis|At"


@every_form
def test_swiss_chess_cuts_names_and_renumbers_players(page):
    text = page(
        "Rangliste: Stand nach der 2. Runde", "Rang|Teilnehmer|TWZ|Punkte\n1|Marsh,Ida-Henrietta|1900|2",
        "Paarungsliste der 1. Runde",
        f"{SWISS_CHESS}\n1|1.|Marsh,Ida-Henrie|WFM|(0)|–|2.|Reed,Olaf||(0)|1 – 0|\n"
        "2|3.|Stone,Pia||(0)|–||spielfrei||(0)|+ – –|",
        "Paarungsliste der 2. Runde", f"{SWISS_CHESS}\n1|4.|Stone,Pia||(1)|–|1.|Marsh,Ida-Henrie|WFM|(1)|– – +|",
    )  # fmt: skip
    assert read(text, "round", "white", "result", "black") == [
        ("1", "Marsh,Ida-Henrietta", "1-0", "Reed,Olaf"),
        ("1", "Stone,Pia", "+/-", "BYE"),
        ("2", "Stone,Pia", "-/+", "Marsh,Ida-Henrietta"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Paarungsliste der 2. Runde\nTisch\tTNr\tTeilnehmer\t-\tTNr\tTeilnehmer\tErg.\tErgebnis\tErg.\n"
        "1\t1\tMarsh,Ida\t-\t2\tReed,Olaf\t1\t-\t0\n2\t3\tStone,Pia\t-\t4\tThorn,Uwe\t½\t-\t½",
        """
        Paarungsliste der 2. Runde
        Tisch TNr Teilnehmer       Titel Punkte - TNr Teilnehmer       Titel Punkte Ergebnis At.
        ---------------------------------------------------------------------------------------
           1   1. Marsh,Ida        WFM   (1)    -  2. Reed,Olaf              (1)     1 - 0
           2   3. Stone,Pia              (0)    -  4. Thorn,Uwe              (0)     ½ - ½""",
    ],
)
def test_swiss_chess_as_text(text):
    assert games(text) == ["2 Marsh,Ida 1-0 Reed,Olaf", "2 Stone,Pia 1/2-1/2 Thorn,Uwe"]


def test_papis_grid_with_its_pop_ups():
    def player(name):
        pop_up = table("1|B|1|2|REED Olaf|1700 F\n2|N|0|3|STONE Pia|1500 N")
        return f"<div class=papi_joueur_box><b>{name}</b><div class=data>{pop_up}</div></div>"

    rows = f"""Pl||Nom|Elo|Cat.|R 1|R 2|Pts|Tr.
        1|f|{player("MARSH Ida")}|2300&nbsp;F|SenF|+&nbsp;&nbsp;2N|&gt; 3B|2|3
        2||{player("REED Olaf")}|1700&nbsp;F|SenM|- 1B|EXE|1|2
        3||{player("STONE Pia")}|1500&nbsp;N|JunF|= 4B|&lt; 1N|&frac12;|2
        4||{player("THORN Uwe")}|1199&nbsp;E|VetM|= 3N|&nbsp;|&frac12;|1"""
    title = "<table><tr class=papi_titre><td colspan=9>Open du Port<br />Grille américaine après la ronde 2</td></tr>"
    text = "<h1>Fédération</h1>" + table(rows).replace("<table>", title, 1)
    assert games(text) == ["1 REED Olaf 0-1 MARSH Ida", "1 STONE Pia 1/2-1/2 THORN Uwe", "2 MARSH Ida +/- STONE Pia"]
    assert set(read(text, "event", "section")) == {("Open du Port", None)}


@pytest.mark.parametrize(
    "rows",
    [
        "Résultats de la ronde 2\nEch.|Pts|Blancs||Res.|Noirs||Pts\n1|1|f MARSH Ida|2300 F|X - X|REED Olaf|1700 F|1\n"
        "2|0|STONE Pia|1500 N|1 - F|THORN Uwe|1199 E|0\n3|0|VALE Eva|1199 E|1 - F|EXEMPT||",
        "RONDE 2\nf MARSH Ida|X - X|REED Olaf\nSTONE Pia|1 - F|THORN Uwe",
    ],
)
def test_papis_pairings(rows):
    assert games(table(rows)) == ["2 MARSH Ida 1/2-1/2 REED Olaf", "2 STONE Pia +/- THORN Uwe"]


VEGA = "<h1>Harbour Cup</h1><h5>Northport (AUS)</h5><h5> 04/03/2025 - 11/03/2025</h5>"
VEGA_PLAYERS = [
    '<span class="idwhite"> {} </span><span class="title male"> FM</span> <a href="#"> {}</a>',
    '<div class="player-name-box2"><span>{1}</span></div><div><div class="sort-num">{0}</div>'
    '<div class="notitle2">-</div><div class="rating">1900</div></div>',
]


@pytest.mark.parametrize("player", VEGA_PLAYERS)
def test_vegas_pairings(player):
    ann, bob, cy, di, eva = (player.format(*each) for each in enumerate(["ANN", "Bob", "Cy", "Di", "Eva"], 1))
    rows = f"Bo.|White Player|Pts|Result|Pts|Black Player\n1|{ann}|1|1 - 0|1|{bob}\n2|{cy}|0| ... |0|{di}"
    text = (
        VEGA
        + "<h5>Pairing of round 2, at 19:30 of 11/03/2025</h5>"
        + table(f"{rows}\n3|{eva}|0|½|0|( half point bye )")
    )
    assert games(text) == ["2 ANN 1-0 Bob", "2 Cy * Di"]
    assert set(read(text, "event", "section", "date")) == {("Harbour Cup", None, "2025-03-11")}


@pytest.mark.parametrize("player", VEGA_PLAYERS)
@pytest.mark.parametrize("opponents", [(2, 1), (1, 3)])
def test_vegas_opponents_are_ranks_or_pairing_numbers(player, opponents):
    def game(result, colour, opponent):
        return f'<div class="res">{result}</div><div class="c{colour}">{opponent} </div>'

    rows = f"""#|Player|Pts|1
        1|{player.format(3, "Ann")}|1.0|{game(1, "b", opponents[0])}
        2|{player.format(1, "Bob")}|0.0|{game(0, "w", opponents[1])}
        3|{player.format(2, "Cy")}|0.0|{game(0, "f", "BYE")}"""
    assert games(VEGA + "<h3>Cross Table at round 1</h3>" + table(rows)) == ["1 Bob 0-1 Ann"]


@pytest.mark.parametrize(
    "rows",
    [
        "No.| ||Name|1.Rd|2.Rd|Pts.\n1|\nGM|Ann|2w1|2b½|1,5\n2|\nBob|1b0|1w½|0,5",
        "ID|T|NAME|Pts|1|2\n1||Ann|1.5|\n1\n2\n½\n2\n2||Bob|0.5|\n0\n1\n½\n1",
        "#|Player|Pts|1|2|BH\n1|\nAnn\n1\nFM\n1900\n1.5|\n1\n2\n½\n2\n1.0\n2|\nBob\n2\n-\n1700\n0.5|\n0\n1\n½\n1\n3.0",
    ],
)
def test_rows_that_a_browser_broke_into_lines(rows):
    text = as_paste("Home", "Players", "Pairings", "Schedule", "Reports", "Spring", "Cross Table at round 2", rows)
    found = read(text, "event", "section", "round", "white", "black", "result", answers={"unplayed": "played"})
    assert found[0] == ("Spring", None, "1", "Ann", "Bob", "1-0")
    assert [(row[2], row[5]) for row in found[1:]] == [("2", "1/2-1/2")]


def test_a_copy_of_vegas_page_drops_the_cells_of_idle_rounds():
    rows = (
        "#|Player|Pts|1|2|3|4|BH\n1|\nAnn\n3\nFM\n1900\nflag\n2.0|\n1\n2\n1\n3\n1.5\n"
        "2|\nBob\n1\n-\n0\nflag\n1.0|\n0\n1\n½\n3\n½\nBYE\n2.5\n3|\nCy\n2\n-\n900\nflag\n0.5||\n½\n2\n0\n1\n3.0"
    )
    assert "does not show colours or forfeits" in refusal(games, as_paste(rows))
    assert games(as_paste(rows), answers={"unplayed": "played"}) == [
        "1 Ann 1-0 Bob",
        "2 Bob 1/2-1/2 Cy",
        "3 Ann 1-0 Cy",
    ]
    assert "disagree" in refusal(
        games, as_paste(rows.replace("0\n1\n3.0", "0\n2\n3.0")), answers={"unplayed": "played"}
    )


def test_the_heading_of_standings_names_no_section():
    text = as_markdown("Spring", "Round 1", f"{PAIRINGS}\nAnn|1-0|Bob", "Who leads", STANDINGS, "Round 2")
    assert read(text + "\n" + as_markdown(f"{PAIRINGS}\nBob|...|Ann"), "event", "section", "result") == [
        ("Spring", None, "1-0"),
        ("Spring", None, "*"),
    ]


def test_a_name_that_pairings_cut_is_joined_to_the_rosters():
    text = as_html(f"{SWISS_CHESS}\n1|1|Marsh,Ida-Henrie||(0)|–|2|Reed,Olaf-Maximi||(0)|½ – ½|")
    roster = saved("player;rating\nMarsh,Ida-Henrietta;1800\nReed,Olaf-Maximilian;1800")
    ratings = ratingbook.rate(saved(text), "elo", roster=roster)
    assert column(ratings, "games") == {"Marsh,Ida-Henrietta": 1, "Reed,Olaf-Maximilian": 1}


def test_pasted_pairings_with_flags():
    rows = "Bo.|No.|||White|Result|||Black|No.\n1|1|\nIM|Ann|1 - 0|\nBob|2\n2|3|\nCy|0 - 1|\nFM|Di|4"
    assert games(as_paste("Round 1", rows)) == ["1 Ann 1-0 Bob", "1 Cy 0-1 Di"]


def test_a_title_in_brackets_and_the_name_of_a_view_are_dropped():
    text = as_html("Spring", "Board Pairings", "Round 1", "Br|Weiß|Erg.|Schwarz\n1|Ann Lee (WFM)|1 - 0|Bob Day")
    table = ratingbook.read(io.BytesIO(text.encode())).table
    assert table.select("event", "white").rows() == [("Spring", "Ann Lee")]
    assert "section" not in table.columns or not table["section"][0]

"""Sheets as clubs keep them by hand: by the winner, in other languages, and with slips."""

from datetime import date

import polars as pl
import pytest
from tiny import column, file, refusal, workbook

import ratingbook
from ratingbook.formats import delimited, input_file
from ratingbook.intake import lookalikes

# Ann beat Bob, Di beat Cy, and Ed drew with Flo.
THREE = ["Ann 1-0 Bob", "Cy 0-1 Di", "Ed 1/2-1/2 Flo"]


def games(text, **options):
    given = file(text.replace(" / ", "\n")) if isinstance(text, str) else text
    return [" ".join(row) for row in ratingbook.read(given, **options).table.select("white", "result", "black").rows()]


def dates(text, **options):
    return ratingbook.read(file(text.replace(" / ", "\n")), **options).table["date"].to_list()


@pytest.mark.parametrize(
    ("header", "outcomes"),
    [
        ("White,Black,Winner", "white,BLACK,draw"),
        ("White,Black,Winner", "W,B,D"),
        ("White,Black,Winner", "ann,Di wins,Tie"),
        ("White,Black,Winner", "white (Ann),Di by checkmate,Draw (stalemate)"),
        ("White,Black,Result", "Ann,Di,Draw by repetition"),
        ("Player 1,Player 2,Winner", "1,2,0"),
        ("Player 1,Player 2,Result", "1,2,X"),
        ("Player A,Player B,Who won?", "A,B,tie (both bad)"),
        ("player_one,player_two,winner", "player_one,player_two,-"),
        ("Who played white?,Who played black?,Who won?", "White,Black,Stalemate"),
        ("White (rating),Black (rating),White score", "1,0,0.5"),
        ("p1,p2,outcome", "win,loss,draw"),
        ("white_username,black_username,result", "W,L,D"),
        ("white_id,black_id,winner", "white,black,draw"),
        ("Player 1 (White),Player 2 (Black),Result (1-0 or 0-1)", "1-0,0-1,½"),
        ("W,B,Result", "1-0,0-1,draw"),
        ("w_user,b_user,w_result", "win,resigned,agreed"),
        ("Jogador A,Jogador B,Resultado A", "1,0,0.5"),
        ("White,Black,Result", "1-0 (resignation),Di checkmates,Threefold draw"),
        ("Blancas,Negras,Resultado", "Ganan blancas (jaque mate),0-1 (jaque mate),Tablas"),
        ("Weiß,Schwarz,Sieger", "W,S,Remis"),
        ("Blancs,Noirs,Résultat", "B,N,Nulle"),
        ("Blancas,Negras,Ganador", "Blancas,Negras,Tablas"),
        ("Wit,Zwart,Uitslag", "1-0,0-1,remise"),
        ("Jogador 1,Jogador 2,Resultado", "Vitória,Derrota,Empate"),
    ],
)
def test_ways_to_say_who_won(header, outcomes):
    rows = map(",".join, zip(["Ann,Bob", "Cy,Di", "Ed,Flo"], outcomes.split(","), strict=True))
    assert games("\n".join([header, *rows]), answers={"blank winner": "draw"}) == THREE


@pytest.mark.parametrize(
    "text",
    [
        "white,black,white_result,black_result / Ann,Bob,win,resigned / Cy,Di,timeout,win / Ed,Flo,agreed,agreed",
        "wit,wres,zres,zwart / Ann,1,0,Bob / Cy,0,1,Di / Ed,0.5,0.5,Flo",
        "player1,player2,score1,score2 / Ann,Bob,1,0 / Cy,Di,0,1 / Ed,Flo,0.5,0.5",
        "white,black,winner,result / Ann,Bob,Ann,Win / Cy,Di,Di,Win / Ed,Flo,,Draw",
        "white,black,winner,status / Ann,Bob,white,mate / Cy,Di,black,resign / Ed,Flo,,stalemate",
        "player,opponent,colour,result / Ann,Bob,white,win / Di,Cy,black,win / Flo,Ed,B,draw",
        "player1,player2,white,winner / Bob,Ann,Ann,white / Cy,Di,Cy,Di / Ed,Flo,Ed,draw",
        "home,away,home_colour,result / Bob,Ann,B,0-1 / Cy,Di,W,0-1 / Ed,Flo,W,½-½",
        "winner,loser,colour,draw / Ann,Bob,white,no / Di,Cy,black, / Ed,Flo,white,yes",
        "white,black,white_won,draw / Ann,Bob,True,False / Cy,Di,False,False / Ed,Flo,False,True",
        "white,black,white_won,black_won,draw / Ann,Bob,1,0,0 / Cy,Di,0,1,0 / Ed,Flo,0,0,1",
        "pairing,result / Ann - Bob,1-0 / pairing,result / Cy vs. Di,0-1 / Ed – Flo,draw",
        "pairing,white,black,result / 2,Ann,Bob,1-0 / 2,Cy,Di,0-1 / 2,Ed,Flo,draw",
        "white;black;result / Ann;Bob;1–0, checkmate (31. Qe8#) / Cy;Di;0-1, resigned / Ed;Flo;½-½, repetition",
        "white;black;winner / Ann;Bob;white, checkmate / Cy;Di;Di, resignation / Ed;Flo;draw, agreed",
        "white,black,result,notes,plies / Ann,Bob,1-0,time forfeit,61 / Cy,Di,0-1,,2 / Ed,Flo,draw,long,",
        "Weiss,Schwarz,Ergebnis / Ann,Bob,1-0 / Weiss,Schwarz,Ergebnis / Cy,Di,0-1 / Ed,Flo,remis",
    ],
)
def test_outcomes_in_several_columns(text):
    assert games(text) == THREE


def test_a_winner_and_a_loser():
    sheet = "date,winner,loser\n2025-03-01,Ann,Bob\n,,\ndate,winner,loser\n2025-03-01,Cy,bye"
    assert games(sheet) == ["Ann 1-0 Bob", "Cy +/- BYE"]
    assert column(ratingbook.rate(file(sheet), "elo"))["Ann"] == 1516
    assert games("winner,loser,draw / Ann,Bob,TRUE / Di,Cy,FALSE") == ["Ann 1/2-1/2 Bob", "Cy 0-1 Di"]
    assert games("winner,loser,result / Ann,Bob,½-½ / Cy,Di,forfeit") == ["Ann 1/2-1/2 Bob", "Cy +/- Di"]


def test_a_player_whose_name_is_a_colour_or_a_number():
    assert games("white,black,winner / Ann,White,White / Ann,Bob,Ann") == ["Ann 0-1 White", "Ann 1-0 Bob"]
    assert games("white,black,result / Ann,Victoria,Victoria") == ["Ann 0-1 Victoria"]
    assert games("white,black,winner / 2,1,1 / 7,8,8") == ["2 0-1 1", "7 0-1 8"]


@pytest.mark.parametrize(
    ("text", "message", "answer", "right"),
    [
        ("white,black,winner / Ann,Bob,", "no winner", {"answers": {"blank winner": "pending"}}, "Ann * Bob"),
        ("white,black,winner / Ann,Bob,0", "0 is a code", {"answers": {"codes": "1,2,0"}}, "Ann 0-1 Bob"),
        ("white,black,result / Ann,Bob,2", "2 is a code", {"answers": {"codes": "1,0,2"}}, "Ann 0-1 Bob"),
        ("white,black,result / Ann,Bob,2 / Cy,Di,0", "code", {"answers": {"codes": "0,2,1"}}, "Ann 1/2-1/2 Bob"),
        ("white,black,winner / Ann,Bob,0 / Cy,Di,2", "code", {"answers": {"codes": "0,2,1"}}, "Ann 1-0 Bob"),
        ("white,black,result / Ann,Bob,9-11", "one game", {"answers": {"scores": "winner"}}, "Ann 0-1 Bob"),
        ("p1,p2,p1 sets,p2 sets / Ann,Bob,2.0,2.0", "one game", {"answers": {"scores": "winner"}}, "Ann 1/2-1/2 Bob"),
        ("p1,p2,winner,score / Ann,Bob,Bob,6-4 6-3", "one game", {"answers": {"scores": "winner"}}, "Ann 0-1 Bob"),
        ("white,black,result / Ann,Bob,0 / Cy,Di,-1", "-1", {"answers": {"minus one": "loss"}}, "Ann 1/2-1/2 Bob"),
        ("white,black,result / Ann,Bob,-1 / Cy,Di,0", "-1", {"answers": {"minus one": "pending"}}, "Ann * Bob"),
        ("white,black,white_won / Ann,Bob,false", "lost or drawn", {"answers": {"not won": "loss"}}, "Ann 0-1 Bob"),
        ("winner,loser,note / Ann,Bob,Draw", "tells of a draw", {"columns": {"draw": "note"}}, "Ann 1/2-1/2 Bob"),
        (
            "player,opponent,color,result / Ann,Bob,black,1-0",
            "that player's or White's",
            {"answers": {"result of": "white"}},
            "Bob 1-0 Ann",
        ),
        (
            "white,black,result / Bob,Ann,win / Ann,Cy,win / Di,Ann,loss / Ann,Ed,draw",
            "'Ann' is in every game",
            {"answers": {"result of": "keeper"}},
            "Bob 0-1 Ann",
        ),
    ],
)
def test_what_could_be_read_two_ways_is_asked(text, message, answer, right):
    with pytest.raises(ratingbook.Refused, match=message) as refused:
        games(text)
    assert answer in [choice.answer for choice in refused.value.problems[0].choices]
    assert games(text, **answer)[0] == right


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("white,black,winner / Ann,Bob,Cy", "line 2: winner 'Cy' is not clearly one of 'Ann' and 'Bob'"),
        ("white,black,winner / Ann Lee,Ann Day,Ann", "line 2: winner 'Ann' is not clearly"),
        ("white,black,winner,result / Ann,Bob,Bob,1-0", "line 2: result '1-0' does not agree"),
        ("player,opponent,winner / Ann,Bob,white", "line 2: winner 'white' is not clearly"),
        ("winner,loser / Ann,Bob / Draw,Ann", "line 3: a draw stands in place of a player"),
        ("winner,loser / Ann,Bob / Ann,", "line 3: a player is missing"),
        ("winner,loser,score / Ann,Bob,3-1", "line 2: result '3-1' is not that of one game"),
        ("white,black,winner / Ann,Bob,Ann?", "line 2: winner 'Ann?' is not clearly"),
        ("white,black,result / Ann,Bob,White (resigned)", "line 2: result 'White (resigned)' is not a result"),
        ("date,winner,draw / 2025-03-01,Ann,no", "--column loser=HEADER"),
        ("white;black;result / Ann;Bob;1-0, 0-1", "is not a result"),
        ("white,black,result / Ann,Bob,1-0 (friendly)", "is not a result"),
        ("white,black,result / Ann,Bob,timeout", "is not a result"),
        ("white,black,white_won,black_won / Ann,Bob,yes,yes", "line 2: both players"),
        ("pairing,result / Ann - Bob,1-0 / Cy-Di,1-0", "a player is missing"),
        ("opponent,opening,result / Bob,Dutch,win", "not who played them"),
        ("name,w,b,score / Ann,1,2,1", "no white or black column"),
        ("winner,loser,draw / Ann,Bob,perhaps", "line 2: draw 'perhaps' is neither"),
    ],
)
def test_an_unclear_winner_is_refused(text, message):
    assert message in refusal(games, text)


def test_a_game_that_is_listed_for_both_players_counts_once():
    both = "round,name,opponent,result / 1,Ann,Bob,1 / 1,Bob,Ann,0"
    assert games(both) == ["Ann 1-0 Bob"]
    assert "line 3: this row may be" in refusal(games, both + " / 1,Cy,Di,1")
    assert len(games(both + " / 1,Cy,Di,1", answers={"mirrored rows": "same"})) == 2


def test_byes_and_games_that_were_never_played():
    byes = ["Bye (requested)", "½ point bye", "none", "BYE - ill", "1/2 pt bye", "Spielfrei", "exempté", "descansa",
            "oneven", "Folga"]  # fmt: skip
    assert set(games("white,black,result\n" + "\n".join(f"Ann,{bye},1-0" for bye in byes))) == {"Ann +/- BYE"}
    assert games('white,black,result / Anders Bye,"Bye, Liv",1-0') == ["Anders Bye 1-0 Bye, Liv"]
    for causes, result in (
        ("no show|won by default|Black did not appear|kampflos|Forfait|W.O.", "+/-"),
        ("time forfeit|no-show after adjournment|forfeit on move 20|Normal", "1-0"),
    ):
        rows = (f"Ann,Bob,1-0,{cause}" for cause in causes.split("|"))
        assert set(games("\n".join(["white,black,result,termination", *rows]))) == {f"Ann {result} Bob"}
    assert games("white,black,winner / Ann,Bob,Bob (w/o) / Cy,Di,White by default") == ["Ann -/+ Bob", "Cy +/- Di"]
    assert games("white,black,result,forfeit / Ann,Bob,0-1,yes / Cy,Di,0-1,") == ["Ann -/+ Bob", "Cy 0-1 Di"]


@pytest.mark.parametrize("in_bulk", [False, True])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('white,black,result,a,notes / Ann,Bob,1-0,,"great game / Cy,Di / Ed,Flo', "line 2: a quote mark"),
        ('white,black,result,a,notes / Ann,Bob,1-0,,"great / Cy,Di,1-0 / Ed,Flo,1-0,nice"', "line 2: a quote mark"),
        ("date,white,black,result / 2025-03-01,Ann,Bob,1-0 / 2025-03-01,Cy Fox", "line 3: a player is missing"),
        ("date,white,black,result / 2025-03-01,Ann,Bob,1-0 / 2025-03-01;Ed;Flo;1:0", "line 3: a player is missing"),
        ("board,white,black,result / 1,Ann,Bob,1-0 / 2;Ed;Flo;1:0", "line 3: the row has another separator"),
        ("board,white,black,result / 1,Ann,Bob,1-0 / 2,Cy,Di,1-0,,Ed,Flo,0-1", "line 3: more cells"),
    ],
)
def test_a_row_that_cannot_be_read_is_a_problem(text, message, in_bulk, monkeypatch):
    if in_bulk:
        monkeypatch.setattr(delimited, "BULK", 0)
        monkeypatch.setattr(input_file, "BULK", 0)
    assert message in refusal(games, text)


@pytest.mark.parametrize("in_bulk", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "white,black,result,Notes / Ann,Bob,1-0,won by default / Cy,Di,0-1,a long game",
        "winner,loser,Bemerkung / Ann,Bob,kampflos / Di,Cy,",
        "white,black,winner,turns / Ann,Bob,white,1 / Cy,Di,black,10",
        "white,black,result,moves / Ann,Bob,1-0,1. e3  1-0 / Cy,Di,0-1,1. e3 e5 0-1",
    ],
)
def test_a_game_that_another_column_shows_as_unplayed_is_asked_about(text, in_bulk, monkeypatch):
    if in_bulk:
        monkeypatch.setattr(delimited, "BULK", 0)
        monkeypatch.setattr(input_file, "BULK", 0)
    assert "made no move (1 game in all)" in refusal(games, text)
    assert games(text, answers={"unplayed": "forfeit"}) == ["Ann +/- Bob", THREE[1]]
    assert games(text, answers={"unplayed": "played"}) == THREE[:2]


def test_a_forfeit_that_is_also_noted_and_moves_in_a_list_need_no_answer():
    assert games("white,black,result,notes / Ann,Bob,+/-,no show / Cy,bye,1-0,bye") == ["Ann +/- Bob", "Cy +/- BYE"]
    frame = pl.DataFrame({"white": ["Ann"], "black": ["Bob"], "result": ["1-0"], "moves": [["e4", "e5"]]})
    assert games(frame) == THREE[:1]


def test_names_that_differ_in_a_rating_beside_the_club_are_close():
    spellings = ["Ann Lee (Leeds, 2092)", "Ann Lee (Leeds, 2101, FM)", "Ann Lee (York, 1500)"]
    assert lookalikes.close_pairs(pl.Series(spellings)) == [(0, 1)]


@pytest.mark.parametrize("outcome", ["result", "winner"])
def test_a_table_of_a_sites_games_has_its_clocks_and_variants(outcome):
    def read(site, clock):
        kinds = ["Standard,Rated game", "Atomic,Rated game", "Standard,Casual Blitz game"]
        rows = [f"{site}/AbCd123{at},Ann,Bob,white,{clock},{kind}" for at, kind in enumerate(kinds)]
        table = ratingbook.read(
            file("\n".join([f"site,white,black,{outcome},time control,variant,event", *rows]))
        ).table
        return table["time_control"][0], table["rated"].to_list()

    assert read("https://lichess.org", "180+2") == ("G/3+2", [None, "no", "no"])
    assert read("https://lichess.org", "3+2") == ("G/3+2", [None, "no", "no"])
    assert read("https://club.example", "90+30") == ("G/90+30", [None, "no", None])


@pytest.mark.parametrize(
    ("variants", "rated"),
    [(["", "Chess960"], [None, "no"]), (["Chess960"] * 2, [None] * 2), (["v1", "v2"], [None] * 2)],
)
def test_a_chess_variant_among_other_games_is_not_rated(variants, rated):
    text = "\n".join(["white,black,result,variant", *(f"Ann,Bob,1-0,{each}" for each in variants)])
    assert ratingbook.read(file(text)).table["rated"].to_list() == rated


def test_a_playing_sites_clocks_in_a_table_with_no_addresses_are_asked_about():
    def clocks(*controls, **answers):
        text = "\n".join(["white,black,result,time control", *(f"Ann,Bob,1-0,{each}" for each in controls)])
        return ratingbook.read(file(text), answers=answers).table["time_control"].to_list()

    assert "could be in seconds" in refusal(clocks, "60+0", "600+5")
    assert "could be in seconds" in refusal(clocks, "120+1")
    assert clocks("60+0", "180+2", clocks="seconds") == clocks("1+0", "3+2")
    assert clocks("120+1", clocks="minutes") == clocks("G/120+1")
    assert clocks("60+0", "15+2") == clocks("G/60+0", "G/15+2")
    assert clocks("60+5", "60+0")[0] == "G/60+5"
    assert clocks("60") == ["G/60"]
    assert "could be in seconds" in refusal(clocks, "180+0", "60+5", "0+4", "1380+0")
    assert "could be in seconds" in refusal(clocks, "60", "600")


@pytest.mark.parametrize(
    "text",
    [
        "model_a,model_b,winner / Ann,Bob,model_a / Cy,Di,model_b / Ed,Flo,tie (bothbad)",
        "p1_strategy,p2_strategy,winner / Ann,Bob,1 / Cy,Di,2 / Ed,Flo,draw",
        "black_engine,white_engine,result / Bob,Ann,1-0 / Di,Cy,0-1 / Flo,Ed,1/2-1/2",
        "Turno;Bianco;Nero;Risultato / 1;Ann;Bob;1-0 / 1;Cy;Di;vince nero / 1;Ed;Flo;patta",
        "Spieler 1;Spieler 2;Farbe 1;Sieger / ---;---;---;--- / Ann;Bob;weiß;1 / Di;Cy;schwarz;1 / Ed;Flo;weiß;remis",
        "player,opponent,opponent_elo,opponent_country,result / Ann,Bob,1,X,win / Cy,Di,2,Y,loss / Ed,Flo,3,Z,draw",
        "Model_A_Name,Model_B_Name,Winner / Ann,Bob,Ann / Cy,Di,Di / Ed,Flo,tie",
        "mine,opponent,mine_colour,result / Ann,Bob,white,win / Di,Cy,black,win / Flo,Ed,black,draw",
    ],
)
def test_headers_of_arenas_and_of_other_languages(text):
    assert games(text) == THREE


def test_an_italian_roster_has_its_names_in_two_columns():
    roster = file("Nome;Cognome;Elo\nAnn;Lee;1800")
    rated = ratingbook.rate(file("white,black,result\nBob,Cy,1-0"), "elo", roster=roster)
    assert dict(rated.table.select("player", "rating").rows())["Ann Lee"] == 1800


def test_a_bye_of_any_kind_is_no_player_but_bye_is_a_surname():
    text = "white,black,result / Ann,pairing allocated bye,1-0 / Bob,Requested half-point bye,½-½ / Cy,Di Bye,1-0"
    assert [game.split(" ", 2)[2] for game in games(text)] == ["BYE", "BYE", "Di Bye"]


@pytest.mark.parametrize(
    "text",
    [
        '[{"winner": "Ann", "loser": "Bob", "deleted": false}, {"winner": "Cy", "loser": "Di", "deleted": true}]',
        "white,black,result,deleted_at\nAnn,Bob,1-0,NULL\nCy,Di,1-0,2025-03-01 19:00",
    ],
)
def test_a_deleted_game_is_not_rated(text):
    rated = ratingbook.rate(file(text), "elo").table
    assert set(rated.filter(pl.col("games") > 0)["player"]) == {"Ann", "Bob"}


def test_headings_and_remarks_are_passed_over():
    assert (
        games('white,black,result,note / Round 1 / Ann,Bob,1-0,"long, hard,\nand, at last, won" / Kept by Cy')
        == THREE[:1]
    )


def test_dates_that_need_their_column():
    sheet = "white,black,result,"
    assert dates(sheet + "date,end date / A,B,1,2025-03-01, / C,D,1,2025-03-01,2025-04-02") == [
        "2025-03-01",
        "2025-04-02",
    ]
    # 1,740,830,400 seconds after 1970 began is noon on 1 March 2025.
    assert dates(sheet + "end_time / A,B,1,1740830400 / C,D,1,1740830400000") == ["2025-03-01"] * 2
    frame = pl.DataFrame({"white": ["A"], "black": ["B"], "result": [1], "timestamp": [1740830400000]})
    assert ratingbook.read(frame).table["date"].to_list() == ["2025-03-01"]
    spelt = ["17. März 2025", "17 mars 2025", "17 de marzo de 2025", "17 maart 2025", "17 de março de 2025"]
    assert set(dates(sheet + "Date of match / " + " / ".join(f"A,B,1,{each}" for each in spelt))) == {"2025-03-17"}


def test_a_short_year_that_may_come_first_is_asked_about():
    sheet = "white,black,result,date / A,B,1,{} / C,D,1,{}".format
    assert "could begin or end with its year" in refusal(dates, sheet("24-12-30", "25-03-17"))
    assert dates(sheet("24-12-30", "25-03-17"), answers={"short year": "first"}) == ["2024-12-30", "2025-03-17"]
    assert dates(sheet("17-03-25", "24-03-25")) == ["2025-03-17", "2025-03-24"]


@pytest.mark.parametrize("header", ["Grade", "Current"])
def test_a_roster_whose_ratings_have_another_header_is_asked_about(header):
    def rated(**options):
        roster = file(f"Name,{header}\nAnn,2000\nBob,1500")
        return column(ratingbook.rate(file("white,black,result\nAnn,Bob,1-0"), "elo", roster=roster, **options))

    assert f"--column rating={header}" in refusal(rated)
    assert rated(columns={"rating": header}) == {"Ann": 2002, "Bob": 1498}  # 32 / (1 + 10 ** 1.25) is 1.7
    assert rated(columns={"rating": ""}) == {"Ann": 1516, "Bob": 1484}


def test_a_sheet_with_a_misspelt_header_is_asked_about_and_half_a_point_may_be_a_date():
    def read(**options):
        first = [["White", "Black", "Result"], ["Ed", "Flo", date(2025, 1, 2)]]
        second = [["White", "Black", "Reslt"], ["Cy", "Di", "0-1"]]
        return games(workbook(A=first, B=second, Table=[["Name", "Points"], ["Di", 1]]), **options)

    assert "sheet B, row 1: no result column" in refusal(read)
    assert read(columns={"result": "Reslt"}) == [THREE[2], THREE[1]]
    assert read(answers={"sheet B": "leave"}) == [THREE[2]]

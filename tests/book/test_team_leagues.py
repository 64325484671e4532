"""Match cards: reading them, never doubling them, and the fixtures and tables that follow."""

import io
import json
from itertools import count

import polars as pl
import pytest

import ratingbook
from ratingbook import Book, Refused
from ratingbook.office import reported_games

HEADER = "Date,Event,Home Team,Away Team,Bd,Home Player,Away Player,Result\n"
FIRST = """\
2025-09-10,League,Northport,Southport,1,Ann,Bob,1-0
2025-09-10,League,Northport,Southport,2,Cyd,Dee,1/2-1/2
2025-09-10,League,Northport,Southport,3,Eve,default,1-0
2025-09-10,League,Northport,Southport,4,,,0-0
"""
RETURN = """\
2026-03-04,League,Southport,Northport,1,Bob,Ann,1-0
2026-03-04,League,Southport,Northport,2,Dee,Cyd,0-1
"""
AFTER_FIRST = [("Northport", 2.5, 0.5, "Southport")]


@pytest.fixture
def saved(tmp_path):
    numbers = count()

    def saved(text, name=None, header=HEADER):
        path = tmp_path / (name or f"card{next(numbers)}.csv")
        path.write_text(header + text, encoding="utf-8")
        return path

    return saved


@pytest.fixture
def book(tmp_path, saved):
    book = Book.create(tmp_path / "league.ratingbook", "elo")
    book.import_results(saved(FIRST, "season.csv"))
    return book


def scores(book):
    return book.fixtures().select("home", "home_points", "away_points", "away").rows()


def games(text, **options):
    table = ratingbook.read(io.BytesIO(text.encode()), **options).table
    return [" ".join(map(str, row)) for row in table.select("white", "result", "black").rows()]


def codes(call, *arguments, **options):
    with pytest.raises(Refused) as refusal:
        call(*arguments, **options)
    return {problem.code for problem in refusal.value.problems}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (None, ["Ann 0-1 Bob", "Dee 0-1 Cyd"]),
        ("odd", ["Bob 1-0 Ann", "Cyd 1-0 Dee"]),
        ("all", ["Bob 1-0 Ann", "Dee 0-1 Cyd"]),
        ("none", ["Ann 0-1 Bob", "Cyd 1-0 Dee"]),
    ],
)
def test_colours_follow_the_rule(rule, expected):
    assert games(HEADER + RETURN, home_white=rule) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Home,Away,Board,Home player,Away player,Colour,Result\nN,S,1,Ann,Bob,W,1-0\nN,S,2,Cyd,Dee,B,1-0\n"
        ",,Total,,,,2-0\n",
        "home_team,away_team,board,home_player,away_player,home_colour,result\nN,S,1,Ann,Bob,W,1-0\n,,2,Cyd,Dee,B,1-0",
        "White team,Black team,White,Black,Result\nN,S,Ann,Bob,1-0\nS,N,Dee,Cyd,0-1\n",
        "Home,Away,White team,Black team,Board,White,Black,Result\nN,S,S,N,2,Dee,Cyd,0-1\nN,S,N,S,1,Ann,Bob,1-0\n",
        "Home club,Away club,Home colour,White,Black,Result\nN,S,white,Ann,Bob,1-0\nN,S,black,Dee,Cyd,0-1\n",
    ],
)
def test_layouts_of_a_card(text, tmp_path, saved):
    book = Book.create(tmp_path / "other.ratingbook", "elo")
    book.import_results(saved(text, header=""), date="2025-09-10", event="League")
    assert scores(book) == [("N", 2, 0, "S")]
    assert book.card(1).table.select("board", "home_player", "home_colour").rows() == [
        (1, "Ann", "white"),
        (2, "Cyd", "black"),
    ]


def test_defaults_score_and_are_not_rated(book):
    assert scores(book) == AFTER_FIRST
    assert book.card(1).table.select("result", "rated").rows() == [
        ("1-0", True), ("1/2-1/2", True), ("+/-", False), ("-/-", False),
    ]  # fmt: skip
    assert book.ratings().table["games"].sum() == 4
    eve = book.team_players("League", team="northport").filter(player="Eve")
    assert eve.select("games", "won_by_default", "points").row(0) == (0, 1, 1)


def test_a_match_that_is_conceded_without_names(book, saved):
    book.add_card("League", "Eastwick", "Northport", [("", "", "0-1")] * 4, date="2025-10-01")
    book.add_card("League", "Eastwick", "Southport", [("", "", "0-0")] * 4, date="2025-10-08")
    assert book.league_table("League").table.rows() == [
        (1, "Northport", 2, 2, 0, 0, 4, 6.5),
        (2, "Southport", 2, 0, 0, 2, 0, 0.5),
        (3, "Eastwick", 2, 0, 0, 2, 0, 0),
    ]
    book.import_results(saved(RETURN))
    later = book.split_event(1, "2025-10-05").counts["event_id"]
    assert book.fixtures(later)["id"].to_list() == [3, 4]
    book.void_fixture(3)
    book.void_fixture(4)
    assert book.fixtures()["id"].to_list() == [1, 2]


def test_a_card_that_comes_again_doubles_nothing(book, saved):
    assert book.import_results(saved(FIRST)).id is None
    other_captain = "".join(
        f"2025-09-10,League,SOUTHPORT,Northport.,{board}\n"
        for board in ("1,Bob,Ann,0-1,W", "2,Dee,Cyd,½-½,B", "3,default,Eve,0-1,W", "4,,,-/-,")
    )
    other = saved(other_captain, header=HEADER.replace("Result", "Result,Colour"))
    book.import_results(other)
    book.import_results(saved(FIRST + RETURN, "season.csv"))
    assert scores(book) == [*AFTER_FIRST, ("Southport", 1, 1, "Northport")]
    assert (len(book.games()), len(book.events())) == (5, 1)
    assert ratingbook.rate([saved(FIRST), other], "elo").table["games"].sum() == 4


@pytest.mark.parametrize(
    ("old", "new", "score", "players"),
    [
        ("Ann,Bob,1-0", "Ann,Bob,0-1", (1.5, 1.5), ["Ann", "Cyd", "Eve", None]),
        ("Ann,Bob,1-0", "Fay,Gus,0-1", (1.5, 1.5), ["Fay", "Cyd", "Eve", None]),
        ("Eve,default,1-0", "Eve,,0-0", (1.5, 0.5), ["Ann", "Cyd", "Eve", None]),
        ("09-10", "09-11", (2.5, 0.5), ["Ann", "Cyd", "Eve", None]),
    ],
)
def test_a_corrected_card_is_asked_about(book, saved, old, new, score, players):
    book.import_results(saved(FIRST + RETURN + RETURN.replace("03-04", "04-04"), "season.csv"), overlap="different")
    corrected = saved(FIRST.replace(old, new))
    assert codes(book.import_results, corrected) <= {"another-result", "contradicting-detail"}
    book.import_results(corrected, update=True)
    assert scores(book)[0] == ("Northport", *score, "Southport")
    assert (len(book.fixtures()), len(book.games())) == (3, 7)
    assert book.card(1).table["home_player"].to_list() == players


def test_rate_asks_about_other_players_on_a_board(saved):
    cards = [saved(RETURN), saved(RETURN.replace("Bob,Ann", "Fay,Gus").replace("Dee,Cyd", "Hal,Ida"))]
    assert codes(ratingbook.rate, cards, "elo") == {"contradicting-detail"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Southport", "Eastwick", ("Northport", 2.5, 0.5, "Eastwick")),
        ("Northport,Southport", "Southport,Northport", ("Southport", 2.5, 0.5, "Northport")),
        ("4,,,0-0", "4,,,0-1", ("Northport", 2.5, 1.5, "Southport")),
        ("Ann,Bob,1-0", ",,0-1", ("Northport", 1.5, 1.5, "Southport")),
    ],
)
def test_a_sheets_changed_fixture_waits_for_an_update(book, saved, old, new, expected):
    sheet = saved(FIRST.replace(old, new), "season.csv")
    assert book.import_results(sheet).notes
    assert scores(book) == AFTER_FIRST
    book.import_results(sheet, update=True)
    assert scores(book) == [expected]
    book.undo()
    assert scores(book) == AFTER_FIRST


def test_a_board_given_twice_in_one_file(saved):
    assert codes(ratingbook.rate, saved(RETURN * 2), "elo") == {"twice-in-report"}
    assert codes(ratingbook.rate, saved(RETURN + RETURN.replace("Bob", "Gus")), "elo") >= {"board-twice"}


def test_an_unfinished_fixture_counts_when_its_last_board_is_played(book, saved):
    book.import_results(saved(RETURN.replace("0-1", "*")))
    table = book.league_table("League")
    assert (table.unfinished, table.table["matches"].to_list()) == (1, [1, 1])
    book.import_results(saved("2026-03-25,League,Southport,Northport,2,Dee,Cyd,0-1\n"))
    book.configure_league("League", match_points="3-1-0")
    assert book.league_table("League").table.rows() == [
        (1, "Northport", 2, 1, 1, 0, 4, 3.5),
        (2, "Southport", 2, 0, 1, 1, 1, 1.5),
    ]


def test_a_near_miss_is_asked_about_once(book, saved):
    card = saved(RETURN.replace("Northport", "Nrothport"))
    assert codes(book.import_results, card) == {"similar-team"}
    book.import_results(card, answers={"team nrothport": "Northport"})
    book.import_results(saved("2026-04-01,League,Nrothport,Southport B,1,Ann,Gus,1-0\n"))
    assert book.league_table("League").table["team"].to_list() == ["Northport", "Southport", "Southport B"]


def test_fixtures_follow_their_games(book, saved, tmp_path):
    book.import_results(saved(RETURN))
    both = scores(book)
    book.correct(1, white="Ann", black="Bob", result="1-0")
    book.merge("Cyd", "Eve")
    assert book.card(1).table.select("home_player", "home_colour").rows()[:2] == [("Ann", "white"), ("Eve", "white")]
    later = book.split_event("League", "2026-01-01").counts["event_id"]
    assert book.fixtures(later)["id"].to_list() == [2]
    book.join_events(later, 1)
    assert book.fixtures(later)["id"].to_list() == [1, 2]
    book.export_book(tmp_path / "copy")
    assert scores(Book.rebuild(tmp_path / "copy.ratingbook", tmp_path / "copy")) == both
    book.void([1, 4, 5])
    assert scores(book) == [("Northport", 1.5, 0.5, "Southport")]
    book.undo()
    assert scores(book) == both


def test_an_exported_books_games_keep_their_teams(book, saved, tmp_path):
    book.import_results(saved(RETURN + "2025-10-01,League,Eastwick,Northport,1,,,0-1"))
    book.add("Ann", "Cyd", "1-0", date="2025-12-01")
    book.export_book(tmp_path / "copy")
    again = Book.create(tmp_path / "again.ratingbook", "elo")
    again.import_results(tmp_path / "copy/games.csv")
    assert scores(again) == [*AFTER_FIRST, ("Eastwick", 0, 1, "Northport"), ("Southport", 1, 1, "Northport")]
    assert again.ratings().table.equals(book.ratings().table)


def test_a_card_cannot_be_undone_from_under_a_later_board(book):
    book.import_results(pl.read_csv(io.StringIO(HEADER + "2025-09-24,League,Northport,Southport,5,Fay,Gus,0-1")))
    assert scores(book) == [("Northport", 2.5, 1.5, "Southport")]
    with pytest.raises(Refused, match="change 3 rests on it"):
        book.undo(2)


def test_the_next_season_is_another_event(book, saved):
    book.import_results(saved(RETURN + "2026-09-02,League,Northport,Southport,1,Ann,Bob,0-1\n"))
    assert book.fixtures()["event_id"].to_list() == [1, 1, 2]


def test_rules_that_rate_by_event_ask_and_the_table_stays_whole(tmp_path, saved):
    book = Book.create(tmp_path / "other.ratingbook", "elo", settings={"period": "event"})
    book.import_results(saved(FIRST))
    sheet = saved(RETURN)
    assert codes(book.import_results, sheet) == {"one-event-or-several"}
    book.import_results(sheet, events="day")
    assert len(book.events()) == 2
    assert book.league_table("League").table["matches"].to_list() == [2, 2]


def test_a_blank_name_beside_a_win_is_asked_about_once(book, saved):
    blank = RETURN.replace("Bob,Ann", "Bob,")
    sheet = saved(FIRST + blank, "season.csv")
    assert "line 6: 1 board with a result and only one name" in " ".join(ratingbook.read(sheet).notes)
    assert codes(book.import_results, sheet) == codes(ratingbook.rate, sheet, "elo") == {"blank-name"}
    book.import_results(sheet, answers={"blank names": "default"})
    book.import_results(saved(FIRST + blank + "2026-03-11,League,Eastwick,Northport,1,,Ann,-/+", "season.csv"))
    assert [book.card(each).table["result"][0] for each in (2, 3)] == ["+/-", "-/+"]


def test_a_board_with_no_names_leaves_with_its_row(book, saved):
    conceded = "2025-10-01,League,Eastwick,Northport,1,,,0-1\n"
    book.import_results(saved(FIRST + conceded, "season.csv"))
    book.import_results(saved(RETURN), update=True)
    sheet = saved(FIRST.rsplit("2025", 1)[0], "season.csv")
    assert "2 boards with no names" in " ".join(book.import_results(sheet).notes)
    assert (len(book.fixtures()), len(book.card(1).table)) == (3, 4)
    book.import_results(sheet, update=True)
    assert (book.fixtures()["id"].to_list(), len(book.card(1).table)) == ([1, 3], 3)


@pytest.mark.parametrize("events", ["named", "month"])
def test_a_season_that_may_start_early_is_asked_about(tmp_path, saved, events):
    def card(day, round_number, home, away, result):
        return saved(f"{day},League,{home},{away},1,{home} One,{away} One,{result},{round_number}", header=header)

    header = HEADER.replace("Result", "Result,Round")
    book = Book.create(tmp_path / "other.ratingbook", "elo", settings={"period": "event"})
    book.import_results(card("2025-10-08", 1, "North", "South", "1-0"))
    winter = card("2026-03-04", 2, "South", "North", "0-1")
    assert codes(book.import_results, winter) == {"one-event-or-several"}
    book.import_results(winter, events=events)
    early = card("2026-08-19", 1, "North", "South", "0-1")
    assert codes(book.import_results, early, update=True) == {"which-season"}
    book.import_results(early, update=True, answers={"season of league on 2026-08-19": "next"})
    book.import_results(card("2026-08-26", 2, "South", "North", "1-0"), update=True, overlap="different")
    first, last = book.fixtures()["event_id"].gather([0, -1])
    assert book.league_table(first).table.select("team", "wins").rows() == [("North", 2), ("South", 0)]
    assert book.league_table(last).table.select("team", "wins").rows() == [("South", 2), ("North", 0)]
    with pytest.raises(Refused, match=r"2 divisions or seasons.*from 2025-10-08.*from 2026-08-19"):
        book.league_table("League")


def test_a_late_play_off_stays_in_its_season(book, saved):
    play_off = saved("2026-06-10,League,Southport,Northport,1,Bob,Ann,1-0")
    assert codes(book.import_results, play_off) == {"which-season"}
    book.import_results(play_off, answers={"season of league on 2026-06-10": "same"})
    assert book.import_results(play_off).id is None
    assert book.fixtures()["event_id"].to_list() == [1, 1]


def test_a_card_is_corrected_and_moved_by_command(book, run):
    run("league", "correct", 1, 1, "Ann", "Bob", "-/+", "--away", "Eastwick", "--book", book.path)
    run("league", "move", 1, "--date", "2025-09-11", "--book", book.path)
    assert scores(book) == [("Northport", 1.5, 1.5, "Eastwick")]
    assert str(book.card(1).date) == "2025-09-11"


def test_the_table_is_exported(book, run, tmp_path):
    path = tmp_path / "table.csv"
    run("export", "standings", path, "--event", "League", "--teams", "--points", "3-1-0", "--book", book.path)
    assert pl.read_csv(path).row(0) == (1, "Northport", 1, 1, 0, 0, 3, 2.5)


def test_a_reported_card_is_approved_board_by_board(tmp_path, saved):
    book, card = Book.create(tmp_path / "other.ratingbook", "elo"), [saved(FIRST)]
    listed = [(game.white, game.result, game.black) for game in reported_games.listed(card)]
    assert listed == [("Bob", "0-1", "Ann"), ("Cyd", "1/2-1/2", "Dee"), ("BYE", "-/+", "Eve")]
    _, (approval,) = reported_games.enter(book, card, [1])
    assert book.card(1).table["board"].to_list() == [2, 4]
    reported_games.enter(book, card, [0, 2], {1: approval.game})
    assert scores(book) == AFTER_FIRST


def test_a_league_keeps_its_rule_for_colours(book):
    book.configure_league("League", home_white="all")
    book.add_card(1, "Southport", "Northport", [("Bob", "Ann", "1-0"), ("Dee", "Cyd", "1-0", "B")], date="2025-11-05")
    assert book.card(2).table["home_colour"].to_list() == ["white", "black"]


def english_card(home, away, *boards):
    data = [dict(zip(("board", "hname", "result", "aname"), board, strict=True)) for board in boards]
    return {
        "title": f"{home} v {away}Round 1",
        "header": ["Board", "Rating", home, " V ", away, "Rating"],
        "data": data,
    }


def test_the_english_league_systems_export_grows(tmp_path, saved):
    book = Book.create(tmp_path / "other.ratingbook", "elo")
    cards = [english_card("N", "S", ("1 ( B )", "Ann", "1 - 0", "Bob"), ("2 ( W )", "Cyd", "1 - 0(def)", "Dee"))]
    book.import_results(saved(json.dumps(cards), "div1.json", ""), event="Division 1", date="2025-09-10")
    cards += [english_card("S", "N", ("1 ( W )", "Bob", "½ - ½", "Ann"), ("2 ( B )", "Default", "0 - 1", "Cyd"))]
    book.import_results(saved(json.dumps(cards), "div1.json", ""), event="Division 1", date="2025-10-08")
    assert scores(book) == [("N", 2, 0, "S"), ("S", 0.5, 1.5, "N")]
    assert [str(day) for day in book.fixtures()["date"]] == ["2025-09-10", "2025-10-08"]
    assert book.games().select("white", "result").rows()[:2] == [("Bob", "0-1"), ("Cyd", "+/-")]


def test_a_page_of_team_pairings(tmp_path, saved):
    def board(number, home, colour, away, result):
        marked = f"<table><tr><td><div class=Farbe{colour}T></div><td>{home}</table>"
        return f"<tr><td>1.{number}<td><td>{marked}<td>1500<td>-<td><td>{away}<td>1500<td>{result}"

    page = (
        "<h2>Cup</h2><table><tr><td colspan=9>Round 1 on 2025/09/10"
        "<tr><th>Bo.<th>1<th>Reds<th>Rtg<th>-<th>2<th>Blues<th>Rtg<th>1½ : ½"
        f"{board(1, 'Ann', 'w', 'Bob', '½ - ½')}{board(2, 'Cyd', 's', 'Dee', '1 - 0')}</table>"
    )
    book = Book.create(tmp_path / "other.ratingbook", "elo")
    book.import_results(saved(page, "round1.html", ""))
    assert scores(book) == [("Reds", 1.5, 0.5, "Blues")]
    next_month = page.replace("09/10", "10/10").replace("Dee", "Fay").replace("½ - ½", "0 - 1")
    book.import_results(saved(next_month, "october.html", ""), update=True)
    assert book.fixtures().select("event_id", "home_points").rows() == [(1, 1.5), (2, 1)]


def test_a_trf_files_table_is_the_one_that_it_prints(shared, tmp_path):
    sample = shared / "samples/trf/trf26-team-swiss.trf"
    book = Book.create(tmp_path / "other.ratingbook", "elo")
    book.import_results(sample)
    lines = [line for line in sample.read_text("utf-8").splitlines() if line.startswith("310")]
    printed = {line[8:40].strip(): (float(line[54:60]), float(line[61:67])) for line in lines}
    table = book.league_table(1).table
    assert {team: (mp, gp) for team, mp, gp in table.select("team", "match_points", "game_points").rows()} == printed
    # Record 801 gives Poland's round 12 as 1-11, with White on the odd boards.
    (fixture,) = book.fixtures(team="Poland").filter(round=12, home="Poland")["id"]
    assert book.card(fixture).table["result"].to_list() == ["1-0", "-/+", "1-0", "1-0"]
    assert book.import_results(sample).id is None


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Northport,,1,Ann,Bob,1-0", "only one team"),
        ("Northport,NORTHPORT,1,Ann,Bob,1-0", "meets itself"),
        ("Northport,Southport,top,Ann,Bob,1-0", "board 'top'"),
        ("Northport,Southport,1,Ann,,0-1", "a player is missing"),
    ],
)
def test_a_bad_row_is_refused(row, message):
    with pytest.raises(Refused, match=f"line 2.*{message}"):
        games(f"{HEADER}2025-09-10,League,{row}\n")

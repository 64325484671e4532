"""An event's table: points, places, tie-breaks, performances and ratings."""

import polars as pl
import pytest
from books import book_of, games
from tiny import refusal

from ratingbook import Book, Misused
from ratingbook.model.points import read_points

QUAD = """
    Ann,1600,50
    Bob,1500,50
    Cy,1400,50
    Di,1300,50
    2025-03-01,Quad,1,Ann,Di,1-0,
    2025-03-01,Quad,1,Bob,Cy,1/2-1/2,
    2025-03-02,Quad,2,Di,Cy,1-0,
    2025-03-02,Quad,2,Ann,Bob,-/+,
    2025-03-03,Quad,3,Cy,Ann,1/2-1/2,
    2025-03-03,Quad,3,Bob,Di,*,
"""


def shown(standings, *columns):
    return standings.table.select("player", *columns).rows()


def all_play_all(folder, results):
    """Each word is a game: `A>B` a win, `A=B` a draw."""
    written = {">": "1-0", "=": "1/2-1/2"}
    lines = [f"2025-03-01,Cup,{n},{a},{b},{written[sign]}," for n, (a, sign, b) in enumerate(results.split(), 1)]
    return book_of(folder, "elo", "\n".join(lines))


@pytest.fixture(scope="module")
def quad(tmp_path_factory):
    return book_of(tmp_path_factory.mktemp("quad"), "elo", QUAD, settings={"period": "event"})


def test_an_unfinished_all_play_all(quad):
    # Ann: SB = Di's 1 + half of Cy's 1; performance = (1300 + 1400) / 2 + 400 / 2; 32 x (1.5 - .849 - .760) = -3.
    assert quad.standings("Quad").table.rows() == [
        (1, "Bob", 1, 0, 1, 0, 1.5, 1, 2.0, 1400, 1500, 1496),
        (2, "Ann", 2, 1, 1, 0, 1.5, 0, 1.5, 1550, 1600, 1597),
        (3, "Cy", 3, 0, 2, 1, 1.0, 0, 1.5, 1333, 1400, 1392),
        (4, "Di", 2, 1, 0, 1, 1.0, 1, 1.0, 1500, 1300, 1316),
    ]
    (section,) = quad.standings("Quad").sections
    assert list(map("".join, section.grid.rows())) == ["X+½*", "-X½1", "½½X0", "*01X"]
    assert section.remaining == 1


def test_the_command_has_the_agreed_columns(quad, run):
    out = run("standings", "quad", "--points", "3-1-0", "--format", "csv", "--book", quad.path).out.splitlines()
    assert out[0] == "rank,player,games,wins,draws,losses,points,remaining,sonneborn_berger,performance,before,after"
    assert [line.split(",")[6] for line in out[1:]] == ["4.0", "4.0", "3.0", "2.0"]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        # A and B have 2 points, and C and D have 1. B's SB is 3 to A's 2, and C's is 2 to D's 1.
        ("B>A A>C A>D C>B B>D D>C", "1B 2A 3C 4D"),
        # All but E have 2.5. A, B, C and D all have an SB of 3.75, and they drew with each other.
        ("A=B A=C A=D B=C B=D C=D A>E B>E C>E D>E", "1A 1B 1C 1D 5E"),
        ("A>B B>C C>A", "1A 1B 1C"),
    ],
)
def test_places(tmp_path, results, expected):
    table = all_play_all(tmp_path, results).standings("Cup").table
    assert " ".join(f"{rank}{name}" for rank, name in table.select("rank", "player").rows()) == expected


def test_the_game_between_two_who_are_level_on_sonneborn_berger_decides(tmp_path):
    # Z, A and C have 2.5 points. Z and A each beat one of those and D, who has 1.5, and drew with E, who has 1.
    book = all_play_all(tmp_path, "Z>A C>Z Z>D Z=E A>C A>D A=E C=D C>E D>E")
    assert shown(book.standings("Cup"), "rank", "points", "sonneborn_berger")[:3] == [
        ("Z", 1, 2.5, 4.5),
        ("A", 2, 2.5, 4.5),
        ("C", 3, 2.5, 4.25),
    ]


@pytest.mark.parametrize(
    ("results", "has_grid"),
    [
        ("A>B B>A", False),
        ("A>B B>C", False),
        ("A>B B>C C>A B>A", True),
        ("A>B B>C C>A B>A C>B A=C", True),
        ("A>B B>C C>A B>A A=B", False),
    ],
)
def test_what_is_an_all_play_all(tmp_path, results, has_grid):
    (section,) = all_play_all(tmp_path, results).standings("Cup").sections
    assert (section.grid is not None) == has_grid == section.table["sonneborn_berger"].is_not_null().all()


def test_byes_and_forfeits_score_but_are_not_games(tmp_path):
    book = book_of(
        tmp_path,
        "elo",
        """
        2025-03-01,Swiss,1,Ann,Bob,1-0,
        2025-03-01,Swiss,1,Cy,BYE,1-0,
        2025-03-01,Swiss,1,BYE,Di,1/2-1/2,
        2025-03-01,Swiss,1,Eve,BYE,0-1,
        2025-03-01,Swiss,1,Flo,Gus,-/+,
        2025-03-01,Swiss,1,Hal,Ivy,-/-,
        """,
    )
    assert shown(book.standings("Swiss"), "rank", "points", "games") == [
        *[("Ann", 1, 1, 1), ("Cy", 1, 1, 0), ("Gus", 1, 1, 0), ("Di", 4, 0.5, 0), ("Bob", 5, 0, 1)],
        *[(name, 5, 0, 0) for name in ("Eve", "Flo", "Hal", "Ivy")],
    ]
    scored = dict(shown(book.standings("Swiss", points="3-2-1"), "points"))
    assert scored == {"Ann": 3, "Cy": 3, "Gus": 3, "Di": 2, "Bob": 1, "Eve": 0, "Flo": 0, "Hal": 0, "Ivy": 0}


def test_points_are_a_setting_of_the_event(tmp_path, run):
    book = book_of(tmp_path, "elo", QUAD)
    assert run("event", "points", "Quad", "3-1-0", "--book", book.path).code == 0
    assert book.set_event_points("Quad", "3 - 1 - 0").id is None
    book.add("Bob", "Di", "0-1", date="2025-03-03", event="Quad")
    assert shown(book.standings("Quad"), "points")[0] == ("Di", 6)
    assert shown(book.standings("Quad", points="1-½-0"), "points")[0] == ("Di", 2)
    book.undo()
    book.undo()
    assert shown(book.standings("Quad"), "points")[0] == ("Bob", 1.5)


@pytest.mark.parametrize("text", ["1-0.5-0", "1-½-0", "1-1/2-0", "1–0,5–0", " 1 - .5 - 0 "])
def test_points_as_people_write_them(text):
    assert read_points(text) == (1, 0.5, 0)


@pytest.mark.parametrize("text", ["", "3-1", "3-1-0-0", "0-1-3", "1-1-1", "3-4-0", "nan-1-0", "1e9-1-0", "3-1--1"])
def test_bad_points(quad, text):
    with pytest.raises(Misused, match="such as 3-1-0"):
        quad.standings("Quad", points=text)


def test_each_section_has_its_table(tmp_path):
    book = Book.create(tmp_path / "club.ratingbook", "elo")
    rows = "2025-03-01,Open,Major,Ann,Bob,1-0\n2025-03-01,Open,Minor,Cy,Di,0-1"
    book.import_results(games(rows, header="date,event,section,white,black,result"))
    book.set_event_points("Open Minor", "3-1-0")
    assert shown(book.standings("Open"), "section", "rank", "points") == [
        ("Ann", "Major", 1, 1),
        ("Bob", "Major", 2, 0),
        ("Di", "Minor", 1, 3),
        ("Cy", "Minor", 2, 0),
    ]
    assert "no event called" in refusal(book.standings, "Closed")


def test_game_by_game_an_opponent_counts_at_the_rating_of_that_moment(tmp_path):
    block = """
        2025-03-01,Cup,1,Ann,Bob,1-0,
        2025-03-02,Other,1,Bob,Cy,1-0,
        2025-03-03,Cup,2,Bob,Ann,1-0,
        2025-03-04,Other,2,Ann,Cy,1-0,
    """
    # Bob has 1500, 1484, and then 1484 + 32 x .523 = 1500.7. He gains 32 x .522 = 16.7 from Ann's 1516.
    assert shown(book_of(tmp_path, "elo", block).standings("Cup"), "performance", "before", "after") == [
        ("Ann", 1501, 1500, 1499),
        ("Bob", 1508, 1500, 1517),
    ]


def test_fide_has_its_own_table_and_the_list_on_which_the_event_began(tmp_path):
    block = """
        Ann,2000,50
        Bob,2000,50
        Cy,2100,50
        2025-03-10,Early,1,Bob,Cy,1-0,90+30
        2025-03-30,Easter,1,Ann,Bob,1-0,90+30
        2025-04-02,Easter,2,Cy,Ann,1/2-1/2,90+30
        2025-04-02,Easter,3,Ann,Newcomer,1-0,90+30
    """
    found = book_of(tmp_path, "fide", block).standings("Easter")
    # dp is 193 for 75%. Bob has 2013 from 1 April, but plays Easter at 2000, and loses 10 on the list of May.
    rows = {name: rest for name, *rest in shown(found, "games", "performance", "before", "after")}
    assert rows["Ann"] == [3, 2050 + 193, 2000, 2013]
    assert rows["Bob"] == [1, 2000 - 800, 2000, 2003]
    assert rows["Newcomer"][2:] == [None, None]


def test_the_ratings_are_from_the_list_that_takes_the_event(tmp_path):
    book = Book.create(tmp_path / "club.ratingbook", "uschess")
    roster = "Ann,regular,1800,50\nBob,regular,1700,50\nAnn,quick,1500,50\nBob,quick,1400,50"
    played = games("2025-03-01,Fast,1,Ann,Bob,1-0,G/15\n2025-03-08,Dual,1,Ann,Bob,1-0,G/45")
    book.import_results(played, roster=games(roster, "roster.csv", "player,list,rating,games"))
    assert shown(book.standings("Fast"), "before", "performance")[0] == ("Ann", 1500, 1800)
    assert shown(book.standings("Dual"), "before", "performance")[0] == ("Ann", 1800, 2100)
    assert shown(book.standings("Fast", list="Regular"), "before", "after")[0] == ("Ann", 1800, 1800)
    quick = book.standings("Dual", list="quick").table
    assert quick["before"].equals(book.standings("Fast").table["after"])
    assert quick["after"].equals(book.ratings(list="quick").table["rating"])
    assert book.season().table["games"].to_list() == [2, 2]
    assert book.season(list="regular").table["games"].to_list() == [1, 1]
    assert "no list 'slow'" in refusal(book.standings, "Dual", list="slow")


def test_an_event_with_no_result_yet(tmp_path):
    book = book_of(tmp_path, "elo", "Ann,1600,50\nBob,1500,50")
    book.add("Ann", "Bob", "*", event="Final")
    table = book.standings("Final").table
    assert table.select("rank", "remaining", "before", "after").rows() == [(1, 1, 1600, 1600), (1, 1, 1500, 1500)]
    assert table.select(pl.col("performance").count()).item() == 0
    assert book.season().table.is_empty()
    assert "no highlights" in str(book.season().highlights)


def test_a_scheduled_section_with_a_withdrawal(tmp_path):
    book = book_of(tmp_path, "elo", "Ann,1600,50\nBob,1500,50\nCy,1400,50")
    book.new_event("Postal", ["Ann", "Bob", "Cy"], date="2025-01-01", cycles=2, points="3-1-0")
    assert shown(book.standings("Postal"), "rank", "remaining") == [("Ann", 1, 4), ("Bob", 1, 4), ("Cy", 1, 4)]
    book.add("Cy", "Ann", "1-0", date="2025-02-01", event="Postal")
    book.withdraw("Postal", "Cy", "void", date="2025-03-01")
    found = book.standings("Postal")
    assert shown(found, "points", "remaining") == [("Cy", 3, 0), ("Ann", 0, 2), ("Bob", 0, 2)]
    assert found.sections[0].grid.row(0) == ("X", "1", "")
    assert "Cy has withdrawn." in str(found)


def test_a_bye_scores_once_its_round_is_paired(tmp_path):
    book = book_of(tmp_path, "elo", "2025-03-01,Swiss,1,Ann,Bob,1-0,\n2025-03-08,Swiss,2,Ann,BYE,1/2-1/2,")
    assert shown(book.standings("Swiss"), "points")[0] == ("Ann", 1)
    book.add("Bob", "Cy", "*", date="2025-03-08", event="Swiss", round=2)
    assert shown(book.standings("Swiss"), "points")[0] == ("Ann", 1.5)

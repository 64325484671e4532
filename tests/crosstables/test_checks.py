"""No game is dropped or invented in silence."""

import pytest
from sheets import games, msa, saved, trf
from tiny import column, file, refusal

import ratingbook

HEADER = "No.,Name,1.Rd,2.Rd,Pts.\n"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            "1,Ann,2w1,,1\n2,Bob,1b1,,1",
            "line 2: the two sides disagree in round 1: no. 1 'Ann' has a win against no. 2",
        ),
        ("1,Ann,2w1,,1\n2,Bob,1b-,,0", "has a loss by forfeit"),
        ("1,Ann,2w1,,1\n2,Bob,1b,,0", "has no result"),
        ("1,Ann,2w1,,1\n2,Bob,,1b0,0", "(line 3) has no game"),
        ("1,Ann,2w1,,1\n2,Bob,1w0,,0", "the same colour"),
        ("1,Ann,2w1,151b1,2\n2,Bob,1b0,,0", "line 2: no. 1 'Ann' meets no. 151, not among the table's 2 players"),
        ("1,Ann,2w1,1b1,2\n2,Bob,1b0,,0", "their own opponent in round 2"),
        ("1,Ann,2w1,,1\n1,Bob,1b0,,0", "line 3: no. 1 'Bob' has the same number"),
        ("1,Ann,2w1,,1\n2,,1b0,,0", "line 3: no. 2 has no name"),
        ("1,Ann,2w1,2b?!,1\n2,Bob,1b0,,0", "round 2: '2b?!' is not a result"),
        ("1,Ann,2w,,0\n2,Bob,1b,,0", "no results"),
        ("1,Ann,2w1,2b1,2\n2,Bob,1b0,1w0,1", "line 3: no. 2 'Bob' has a total of 1, but the results shown make 0"),
        ("1,Ann,2w1,2b0,0\n2,Bob,1b0,1w1,1", "a total of 0, but the results shown make 1"),
    ],
)
def test_refused_with_the_row_and_the_cause(rows, cause):
    assert cause in refusal(games, HEADER + rows)


def test_an_idle_round_can_hide_one_point_and_no_more():
    table = HEADER + "1,Ann,2w1,,{}\n2,Bob,1b0,,0"
    assert "totals of 1 player exceed" in ratingbook.read(saved(table.format(2))).notes[0]
    assert "a total of 2.5" in refusal(games, table.format(2.5))


def test_three_points_for_a_win():
    assert len(games(HEADER + "1,Ann,2w1,2b½,4\n2,Bob,1b0,1w½,1")) == 2


def test_a_grid_that_lacks_games_needs_partial():
    grid = "Name,1,2,3,Pts\nAnn,x,1,,2\nBob,0,x,½,0.5\nCy,,½,x,0.5"
    assert "games are missing; mend the file\n    Take the games that are shown: --partial" in refusal(games, grid)
    assert games(grid, partial=True) == ["Ann 1-0 Bob", "Bob 1/2-1/2 Cy"]


def test_a_list_shorter_than_its_heading_says():
    text = trf(("Ann", "", "1.0", "   2 w 1"), ("Bob", "", "0.0", "   1 b 0"), head="012 Spring\n062 4")
    assert "says 4 players, but the table has 2" in refusal(games, text)


def test_a_trf_line_out_of_its_columns():
    text = trf(("Ann", 1800, "1.0", "   2 w 1"), ("Bob", 1700, "0.0", "   1 b 0"))
    assert "line 4: the player's line is out of its columns" in refusal(games, text.replace("Ann  ", "Ann"))


def test_two_rows_of_one_name_are_two_people():
    read = ratingbook.read(saved(HEADER + "1,Sam Hale,2w1,,1\n2,Bob,1b0,3w0,0\n3,Sam Hale,,2b1,1"))
    assert {"Sam Hale (no. 1)", "Sam Hale (no. 3)"} < {*read.table["white"], *read.table["black"]}
    assert "taken as different people" in read.notes[0]


def test_an_unknown_format_is_refused_with_the_known_ones():
    assert "FIDE TRF, US Chess" in refusal(games, "Dear secretary,\nthe results will follow.")
    assert "no crosstable" in refusal(games, "<html><p>The results will follow.</html>")


def test_a_loss_to_nobody_is_not_a_game():
    table = saved("1 Ann  L0 L0 W2 L3\n2 Bob  U0 U0 L1 U0\n3 Cy   U0 U0 U0 W1")
    roster = file("player,rating,games,adult\nAnn,900,3,yes\nBob,1000,40,yes\nCy,850,40,yes")
    ratings = ratingbook.rate(table, "uschess", roster=roster, date="2026-03-07")
    assert column(ratings, "exact") == pytest.approx({"Ann": 909.74, "Bob": 959.94, "Cy": 890.59}, abs=0.005)
    assert column(ratings, "games")["Ann"] == 5


def test_a_trf_file_with_a_round_too_many():
    text = trf(("Ann", "", "1.0", "   2 w 1"), ("Bob", "", "0.0", "   1 b 0  0000   -"))
    ratings = ratingbook.rate(saved(text), "fide", roster=file("player,rating,games\nAnn,1800,50\nBob,1700,50"))
    assert (column(ratings), column(ratings, "games")) == ({"Ann": 1807, "Bob": 1693}, {"Ann": 51, "Bob": 51})


WINTD = """
Spring -- Open                                       Cross Table, Page 1
  No. Gr    Name(Team)                   St   Rate   Rd 1  Score
   1.    Ashworth, Annabel Ro (2,Redsox)  WI     1800 W2      1.0
   2.    Birch, Bob (1) ...............  WI     1700 L1      0.0
"""


def test_a_cut_name_is_joined_to_the_one_name_that_begins_so():
    roster = file("player,rating\nAnnabel Rose Ashworth,1800\nBob Birch,1700")
    ratings = ratingbook.rate(saved(WINTD), "elo", roster=roster)
    assert set(column(ratings)) == {"Annabel Rose Ashworth", "Bob Birch"}
    table = file("event,section,round,white,black,result\nSpring,Open,1,Annabel Rose Ashworth,Bob Birch,1-0")
    assert games([saved(WINTD), table]) == ["1 Annabel Rose Ashworth 1-0 Birch, Bob"]


def test_a_cut_name_that_begins_two_names_is_joined_to_neither():
    roster = file("player,rating\nAnnabel Rose Ashworth,1800\nAnnabel Robin Ashworth,900\nBob Birch,1700")
    assert len(column(ratingbook.rate(saved(WINTD), "elo", roster=roster, accept_new=True))) == 4


QUAD = [("Ann", "W2 W3 W4"), ("Bob", "L1 W4 W3"), ("Cy", "W4 L1 L2"), ("Di", "L3 L2 L1")]


def quad(**heading):
    return saved(msa(*[(name, "R: 1500->1500", "", cells) for name, cells in QUAD], **heading))


def test_the_same_games_on_another_day_are_asked_about():
    assert "--overlap" in refusal(games, [quad(day="2026-03-07"), quad(day="2026-03-14")])
    assert len(games([quad(day="2026-03-07"), quad(day="2026-03-14")], overlap="different")) == 12


def test_a_copy_with_another_result_is_a_later_version_and_waits_for_update():
    def both():
        return [quad(), saved(quad(section="").read().replace(b"W2|", b"D2|").replace(b"L1|W4", b"D1|W4").decode())]

    assert "Ann 1/2-1/2 Bob" in " ".join(ratingbook.read(both()).notes)
    assert (games(both())[0], games(both(), update=True)[0]) == ("1 Ann 1-0 Bob", "1 Ann 1/2-1/2 Bob")
    assert len(games(both())) == len(games(both(), update=True)) == 6


def test_a_copy_with_no_dates_takes_them_from_the_other():
    ratings = ratingbook.rate([quad(day=""), quad()], "uschess")
    assert (str(ratings.as_of), ratings.notes[-1]) == ("2026-03-07", "Rated 6 games.")


def test_another_event_with_no_dates_needs_them():
    other = saved(HEADER + "1,Ed,2w1,,1\n2,Flo,1b0,,0")
    assert "--date DATE" in refusal(ratingbook.rate, [quad(), other], "uschess")


def test_a_new_name_that_completes_a_known_one_is_asked_about():
    roster = file('player,rating\n"Ashworth, Annabel Ro",1800\nBob,1700')
    table = file("white,black,result\nAnnabel Rosemary Ashworth,Bob,1-0")
    assert "close to 'Ashworth, Annabel Ro'" in refusal(ratingbook.rate, table, "elo", roster=roster)


WEEK = "Tuesday Blitz\n" + HEADER + "1,Ann,2w1,3w1\n2,Bob,1b0,\n3,{},,1b0"


def test_a_name_spelt_in_two_ways_does_not_double_a_game():
    def both():
        return [saved(WEEK.format(name)) for name in ("Cy", "Cyril")]

    assert games(both()) == ["1 Ann 1-0 Bob", "2 Ann 1-0 Cy"]
    assert games(both(), same={"Cy": "Cyril"}) == ["1 Ann 1-0 Bob", "2 Ann 1-0 Cyril"]


def test_a_second_opponent_in_one_round_is_asked_about():
    def both():
        return [saved(WEEK.format("Cy")), file("event,round,white,black,result\nTuesday Blitz,2,Ann,Di,1-0")]

    assert "another opponent in this round" in refusal(games, both(), date="2025-03-04")
    assert len(games(both(), date="2025-03-04", overlap="different")) == 3


def test_a_table_past_the_limit_is_refused():
    wide = "Name," + ",".join(map(str, range(1, 1000))) + "\n" + "Ann,1\n" * 2100
    assert "more than 2,000,000 cells" in refusal(games, wide)


BOARDS = "<table><tr><th>Bo.<th>No.<th>White<th>Result<th>Black<th>No.<tr><td>1<td>1<td>Ann<td>1 - 0<td>Bob<td>2"


def test_a_page_that_is_cut_short():
    assert "cut short" in refusal(games, BOARDS)


def test_a_bye_in_a_language_that_we_do_not_know_is_no_game():
    assert games(BOARDS + "<tr><td>2<td>3<td>Cy<td>1<td>wolny los<td>-1</table>") == ["Ann 1-0 Bob"]
    assert "'1' is not a result" in refusal(games, BOARDS + "<tr><td>2<td>3<td>Cy<td>1<td>Di<td>4</table>")


def test_a_table_that_has_lost_its_header_is_not_passed_over():
    assert "line 1: this row has results" in refusal(games, "1,Ed,2w1,2b1\n2,Flo,1b0,1w0\n" + WEEK.format("Cy"))


def test_many_spellings_of_one_name_do_not_hide_another_that_begins_alike():
    spellings = [f"Ashworth,{'.' * dots} Annabel Robin" for dots in range(25)]
    table = file(
        "white,black,result\n" + "".join(f'"{name}",Cy,1-0\n' for name in [*spellings, "Ashworth, Annabel Rose"])
    )
    assert "1 Ashworth, Annabel Ro 1-0 Birch, Bob" in games([saved(WINTD), table])


def test_a_pending_game_takes_its_result_from_a_file_of_a_year_later():
    header = "date,event,round,white,black,result\n"
    files = [file(header + row) for row in ("2024-01-06,Postal,1,Ann,Bob,*", "2025-02-01,Postal,1,Ann,Bob,1-0")]
    assert games(files) == ["1 Ann 1-0 Bob"]


def test_a_game_dated_within_a_crosstables_days_counts_once():
    event = trf(("Ann", "", "", "   2 w 1"), ("Bob", "", "", "   1 b 0"), head="012 A\n042 2024/01/06\n052 2024/12/07")
    table = file("date,white,black,result\n2024-01-06,Ann,Bob,1-0")
    assert len(games([saved(event), table])) == 1

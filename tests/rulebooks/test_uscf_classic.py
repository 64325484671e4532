"""The equations, lists and classes of the 1990s rules. Expected values are the rules' own or worked by hand."""

import pytest
from tiny import GAMES, column, rate, refusal

RULES = "uscf-classic"
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}


def event(games, day="1996-03-02", tag="a", extra=""):
    """Ann against a fresh established opponent for each (rating, her score)."""
    return "\n".join(
        f"Opp {tag}{n},{rating},50\n{day},Open {tag},{n},Ann,Opp {tag}{n},{RESULTS[score]}{extra}"
        for n, (rating, score) in enumerate(games, 1)
    )


def ann(block, what="rating", on=None, **options):
    return column(rate(RULES, block, accept_new=True, **options), what, on)["Ann"]


FIRST = event([(1350, 1), (1700, 0), (1400, 0), (1450, 0), (1600, 0.5)])
THIRD = "Ann,1500,40\n" + event([(1700, 0.5), (1600, 1), (1850, 0), (1900, 0.5), (1800, 0), (1550, 1)])


def test_example_1_unrated():
    assert [ann(FIRST, what) for what in ("rating", "games", "status")] == [1340, 5, "provisional"]
    assert "6700 ÷ 5 = 1340" in str(rate(RULES, FIRST).explain("Ann"))


def test_example_2_next_event():
    both = FIRST + "\n" + event([(1400, 1), (1580, 0), (1200, 0.5)], "1996-04-06", "b")
    assert (ann(both), ann(both, "games")) == (1360, 8)


def test_example_3_established():
    explanation = rate(RULES, THIRD).explain("Ann")
    assert [row[3] for row in explanation.steps[0].working.rows] == [
        "0.240",
        "0.360",
        "0.118",
        "0.091",
        "0.151",
        "0.429",
        "1.389",
    ]
    assert "32 × 1.611 = 51.552, rounded to +52" in str(explanation)
    assert ann(THIRD) == 1552


def test_win_expectancy_chart():
    gaps = [*range(0, 301, 10), *range(325, 801, 25)]
    chart = """.500 .514 .529 .543 .557 .571 .585 .599 .613 .627 .640 .653 .666 .679 .691 .703 .715 .727 .738 .749
        .760 .770 .780 .790 .799 .808 .817 .826 .834 .841 .849 .867 .882 .896 .909 .920 .930 .939 .947 .954 .960
        .965 .969 .973 .977 .980 .983 .985 .987 .989 .990"""
    chart = [float(each) for each in chart.split()]
    ratings = rate(RULES, "Ann,1500,40\n" + event([(1500 + sign * gap, 0) for sign in (-1, 1) for gap in gaps]))
    shown = [float(row[3]) for row in ratings.explain("Ann").steps[0].working.rows[:-1]]
    assert shown == pytest.approx(chart + [1 - each for each in chart])


@pytest.mark.parametrize(("rating", "k"), [(1000, 32), (2099, 32), (2100, 24), (2399, 24), (2400, 16), (2900, 16)])
def test_k_and_half_k(rating, k):
    score = 0 if rating in (2099, 2399) else 1  # away from the boundary
    sign, roster = 2 * score - 1, f"Ann,{rating},40\n"
    assert ann(roster + event([(rating, score)])) == rating + sign * k // 2
    assert ann(roster + event([(rating, score)], extra=",,yes"), games=GAMES + ",half_k") == rating + sign * k // 4


@pytest.mark.parametrize(
    ("before", "games", "crossed", "after"),
    [
        (2093, [(2005, 1)], 2105, 2104),  # 32 × .376
        (2105, [(2105, 0)], 2093, 2091),
        (2390, [(2790, 1)], 2412, 2408),  # 24 × .909
        (2405, [(1930, 0)], 2390, 2385),  # 16 × .939
        (2084, [(2084, 1)], 2100, 2100),
        (2086, [(2086, 1)], 2102, 2102),  # 1.5 rounds away from the boundary
        (2407, [(2407, 0)], 2399, 2398),  # and so does -1.5
        (2099, [(2099, 1)] * 30, 2579, 2439),  # 2100 + 359.25, then 2400 + 59 × .66
        (2400, [(2400, 0)] * 26, 2192, 2084),  # 2400 - 312, then 2100 - 12 × 1.33
    ],
)
def test_crossing_a_boundary(before, games, crossed, after):
    ratings = rate(RULES, f"Ann,{before},40\n" + event(games), adjustments="1990-01-01,Ann,floor,100")
    assert column(ratings)["Ann"] == after
    assert f"which gives {crossed}" in str(ratings.explain("Ann"))


def test_half_a_point_rounds_away_from_zero():
    # At 338 points the expectancy is .875, and .125 times a half-K of 12 is 1.5.
    assert ann("Ann,2200,40\n" + event([(1862, 1)], extra=",,yes"), games=GAMES + ",half_k") == 2202
    assert ann("Ann,2200,40\n" + event([(2538, 0)], extra=",,yes"), games=GAMES + ",half_k") == 2198
    assert ann("Ann,1000,1\n" + event([(1001, 0.5)])) == 1001


def test_a_small_gain_is_rounded():
    assert column(rate(RULES, "Ann,1810,40\nBob,1190,40\n1996-11-02,Club,1,Ann,Bob,1-0")) == {"Ann": 1811, "Bob": 1189}


def test_a_provisional_rating_can_fall_after_a_win():
    ratings = rate(RULES, "Ann,1400,5\nBob,800,40\n1996-10-05,Autumn,1,Ann,Bob,1-0")
    assert (column(ratings), column(ratings, "games")["Ann"]) == ({"Ann": 1367, "Bob": 799}, 6)
    assert "5 earlier games at 1400: (1400 × 5 + 1200) ÷ 6" in str(ratings.explain("Ann"))


@pytest.mark.parametrize(("games", "rating", "status"), [(18, 1521, "provisional"), (19, 1516, "established")])
def test_the_twentieth_game_counts_the_event(games, rating, status):
    block = f"Ann,1500,{games}\n" + event([(1500, 1)])
    assert (ann(block), ann(block, "status")) == (rating, status)


def test_an_unrated_player_always_uses_equation_one():
    block = event([(1500, 1)] * 20)
    assert (ann(block), ann(block, "status"), ann(block, "floor")) == (1900, "established", 1700)


def test_later_groups_see_the_new_ratings_of_earlier_ones():
    block = """Pro,1400,4\nEst,1500,40
        1996-01-06,Trio,1,New,Pro,1-0\n1996-01-06,Trio,2,Pro,Est,1-0\n1996-01-06,Trio,3,Est,New,1/2-1/2"""
    # New (1800 + 1500) / 2; Pro (5600 + 1250 + 1900) / 6; Est 32 × (.5 - .560 - .297).
    assert column(rate(RULES, block)) == {"New": 1650, "Est": 1489, "Pro": 1458}


def test_unrated_players_are_valued_in_waves():
    block = "Est,1500,40\n1996-01-06,Chain,1,A,Est,1-0\n1996-01-06,Chain,2,B,A,1/2-1/2\n1996-01-06,Chain,3,C,B,0-1"
    # Temporary values: A 1900, B 1900, C 1500. Then B has 1900 and 1900, and C 1500.
    assert column(rate(RULES, block)) == {"A": 1900, "B": 1900, "C": 1500, "Est": 1497}


def test_a_group_linked_to_nobody_needs_an_assumed_rating():
    block = "Est,1500,40\n1996-01-06,Open,1,A,Est,1-0\n1996-01-06,Open,1,B,C,1-0"
    assert "line 3: Open cannot be rated: no game links B, C" in refusal(rate, RULES, block)
    assert column(rate(RULES, block, start=1000)) == {"A": 1900, "Est": 1497, "B": 1400, "C": 600}
    assert column(rate(RULES, block + "\nB,800,0\nC,700,0"))["B"] == 1100


def test_events_go_by_end_date_then_start_date():
    roster = "Ann,1500,40\nBob,1700,40\nCy,1400,40\nDi,1000,40\nEd,1000,40\n"
    assert ann(roster + "1996-06-08,June,1,Ann,Bob,1-0\n1996-05-25,May,1,Cy,Ann,1-0") == 1505
    assert (
        ann(roster + "1996-05-01,Long,1,Ann,Bob,1-0\n1996-06-08,Long,2,Di,Ed,1-0\n1996-05-25,May,1,Cy,Ann,1-0") == 1505
    )
    assert (
        ann(roster + "1996-06-08,Day,1,Ann,Bob,1-0\n1996-06-01,Week,1,Di,Ed,1-0\n1996-06-08,Week,2,Cy,Ann,1-0") == 1505
    )
    assert ann(roster + "1996-06-08,First,1,Ann,Bob,1-0\n1996-06-08,Second,1,Cy,Ann,1-0") == 1503


@pytest.mark.parametrize(
    ("control", "lists"),
    [
        ("G/30", ["regular"]),
        ("G/29", ["quick"]),
        ("G/29;d5", ["quick"]),
        ("G/10", ["quick"]),
        ("G/9", []),
        ("9+30", []),
        ("20/20 SD/10", ["regular"]),
        ("", ["regular"]),
    ],
)
def test_lists_by_time_control(control, lists):
    ratings = rate(RULES, "Ann,1500,40\n" + event([(1500, 1)], extra=f",{control}"))
    assert ratings.history.filter(player="Ann")["list"].to_list() == lists
    assert ("faster than G/10" in str(ratings.explain("Ann"))) == (not lists)


@pytest.mark.parametrize(
    ("row", "rating", "games"),
    [("1700,80", 1718, 11), ("1700,15", 1718, 11), ("1700,10", 1718, 11), ("1700,9", 1720, 10), (",", 1900, 1)],
)
def test_first_quick_rating(row, rating, games):
    block = f"Ann,{row}\n" + event([(1500, 1)], extra=",G/15")
    assert (ann(block, on="quick"), ann(block, "games", "quick")) == (rating, games)


def test_the_lists_are_separate_once_both_exist():
    block = "Ann,2000,40\nAnn,1500,40,quick\nBob,1500,40,quick\n1996-01-06,Fast,1,Ann,Bob,1-0,G/15"
    roster = "player,rating,games,list"
    assert (ann(block, on="regular", roster=roster), ann(block, on="quick", roster=roster)) == (2000, 1516)
    changed = rate(RULES, block, roster=roster, settings={"quick_k": "20"})
    assert column(changed, on="quick")["Ann"] == 1510
    assert any("departs from the official rules" in note for note in changed.notes)


def test_a_first_regular_event_ignores_the_quick_rating():
    assert ann("Ann,2000,40,quick\n" + event([(1500, 0.5)]), roster="player,rating,games,list") == 1500


def test_which_games_are_rated():
    block = """Ann,1500,40\nBob,1500,40
        1996-01-06,Open,1,Ann,Bob,1-0,,time forfeit\n1996-01-06,Open,2,Ann,Bob,1-0,,no-show after adjournment
        1996-01-06,Open,3,Ann,Bob,+/-\n1996-01-06,Open,4,Ann,BYE,1-0\n1996-01-06,Open,5,Ann,Bob,*
        1996-01-06,Open,6,Ann,Bob,1-0,,unplayed\n1996-01-06,Open,7,Ann,Bob,1-0,,,no"""
    ratings = rate(RULES, block, games=GAMES + ",termination,rated")
    assert (column(ratings)["Ann"], column(ratings, "games")["Ann"]) == (1532, 42)
    assert ratings.notes[-1] == "Rated 2 games. Not rated: 1 bye, 2 forfeits, 1 pending game, 1 marked as not rated."
    assert len(ratings.explain("Ann").not_rated) == 5


def test_thirteen_classes_and_the_range():
    lows = {
        "Senior Master": 2400,
        "Master": 2200,
        "Expert": 2000,
        "A": 1800,
        "B": 1600,
        "C": 1400,
        "D": 1200,
        "E": 1000,
        "F": 800,
        "G": 600,
        "H": 400,
        "I": 200,
        "J": 100,
    }
    classes = {low: name for name, low in lows.items()} | {
        low - 1: name for low, name in zip(lows.values(), list(lows)[1:], strict=False)
    }
    ratings = rate(RULES, "\n".join(f"P{rating},{rating},30" for rating in classes))
    assert column(ratings, "class") == {f"P{rating}": name for rating, name in classes.items()}
    assert (column(ratings, "low")["P1600"], column(ratings, "high")["P1600"]) == (1544, 1656)


@pytest.mark.parametrize(
    ("peak", "floor"),
    [(1599, 100), (1600, 1400), (1830, 1600), (1899, 1600), (1900, 1700), (2399, 2100), (2400, 2200), (2700, 2200)],
)
def test_earned_floor(peak, floor):
    assert ann(f"Ann,{peak},40", "floor") == floor
    assert ann(f"Ann,{peak},19", "floor") == 100


def test_the_floor_is_applied_once_for_the_event():
    block = """Ann,1605,80,1830,1600\nBob,1600,40\nCy,1600,40\nDi,1600,40
        1996-09-07,Quad,1,Ann,Bob,0-1\n1996-09-07,Quad,2,Cy,Ann,1-0\n1996-09-07,Quad,3,Ann,Di,1-0"""
    ratings = rate(RULES, block)
    assert column(ratings) == {"Ann": 1600, "Bob": 1616, "Cy": 1616, "Di": 1584}
    assert "1588 is below the floor, so the rating is lifted to 1600" in str(ratings.explain("Ann"))


def test_a_new_peak_raises_the_floor_and_nobody_falls_below_100():
    assert [ann("Ann,1790,40\n" + event([(1790, 1)]), what) for what in ("peak", "floor")] == [1806, 1600]
    assert ann(event([(300, 0)])) == 100


@pytest.mark.parametrize(
    ("under", "amount", "floor"),
    [
        (1900, 1010, 1900),
        (1500, 1200, 1500),
        (1900, 1000, 1900),
        (1900, 999, None),
        (2200, 1000, 2200),
        (2300, 1499, None),
        (2300, 1500, 2300),
        (2400, 1999, None),
        (2400, 2000, 2400),
        (2500, 9000, None),
    ],
)
def test_prize_floor(under, amount, floor):
    block, prize = "Ann,1400,40\n" + event([(1400, 1)]), f"1996-03-20,Ann,prize,{under},Open a,{amount}"
    assert [ann(block, what, adjustments=prize) for what in ("rating", "floor")] == [floor or 1416, floor or 100]


def test_a_prize_acts_on_its_event_though_entered_later():
    block = "Ann,1853,40\n" + event([(1853, 1)]) + "\n" + event([(1900, 1)], "1996-03-09", "b")
    assert ann(block, adjustments="1996-03-20,Ann,prize,1900,Open a,1010") == 1916


def test_a_prize_floor_binds_a_provisional_player():
    assert ann("Ann,1000,3\n" + event([(1000, 1)]), adjustments="1996-03-02,Ann,prize,1500,Open a,1200") == 1500


def test_ceiling():
    block = "Ann,1500,40\n" + event([(1500, 1)])
    assert ann(block, adjustments="1996-01-01,Ann,ceiling,1510") == 1510
    assert ann(block, adjustments="1996-01-01,Ann,ceiling,1510\n1996-02-01,Ann,ceiling,") == 1516
    assert ann(block, adjustments="1996-03-02,Ann,ceiling,1400") == 1400


def test_a_ceiling_below_the_floor_waits_for_the_floor_to_be_lowered():
    assert "below the floor of 1600" in refusal(ann, "Ann,1830,40", adjustments="1996-01-01,Ann,ceiling,1599")
    assert ann("Ann,1830,40", adjustments="1996-01-01,Ann,ceiling,1600") == 1600
    assert ann("Ann,1830,40", adjustments="1996-01-01,Ann,floor,1500\n1996-01-01,Ann,ceiling,1599") == 1599


def test_floors_lie_from_100_to_2400():
    assert ann("Ann,1500,40", adjustments="1996-01-01,Ann,floor,2400") == 2400
    for floor in (99, 2401):
        assert "from 100 to 2400" in refusal(ann, "Ann,1500,40", adjustments=f"1996-01-01,Ann,floor,{floor}")


def test_adjusted_ratings_and_old_titles():
    entries = "1996-01-01,Ann,rating,1700\n1996-01-02,Ann,delta,-20\n1996-01-03,Ann,title,Certified Class C"
    assert [ann("Ann,1500,40", what, adjustments=entries) for what in ("rating", "title")] == [
        1680,
        "Certified Class C",
    ]


def norm_events(times, games, rating=1500):
    """The opponents have a ceiling and a floor at their rating, so that it is also their post-event rating."""
    block = "\n".join(event(games, f"1996-0{n}-01", "abcdefg"[n]) for n in range(1, times + 1))
    held = [
        f"1990-01-01,Opp {'abcdefg'[n]}{at},{kind},{game[0]}"
        for n in range(1, times + 1)
        for at, game in enumerate(games, 1)
        for kind in ("floor", "ceiling")
    ]
    ratings = rate(RULES, f"Ann,{rating},40\n{block}", adjustments="\n".join(held))
    return column(ratings, "norm_title")["Ann"], column(ratings, "norms")["Ann"]


def test_norms_and_titles():
    four_wins = [(1400, 1)] * 4  # par at 1400 is 2 points and at 1600 is 4
    assert norm_events(4, four_wins) == (None, 4)
    assert norm_events(5, four_wins) == ("3rd Category", 0)
    assert norm_events(1, four_wins[:3]) == (None, 0)
    assert norm_events(1, [(1200, 1)] * 3 + [(1200, 0)]) == (None, 0)  # exactly one point over par
    assert norm_events(1, [(1201, 1)] * 3 + [(1200, 0)]) == (None, 1)


def test_titles_from_2000_need_the_rating_too():
    draws = [(2400, 0.5)] * 4
    assert norm_events(5, draws, rating=1500) == ("1st Category", 5)
    assert norm_events(5, draws, rating=1900) == ("Candidate Master", 0)


def test_only_an_established_rating_below_2100_has_a_range():
    ratings = rate(RULES, "Ann,1500,1\nBob,1500,19\nCy,1500,20\nDi,2099,20\nEd,2100,20")
    assert column(ratings, "low") == {"Ann": None, "Bob": None, "Cy": 1444, "Di": 2043, "Ed": None}
    assert column(ratings, "high") == {"Ann": None, "Bob": None, "Cy": 1556, "Di": 2155, "Ed": None}

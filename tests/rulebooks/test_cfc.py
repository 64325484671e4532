"""The CFC's rules: the official figures, and both sides of each limit, worked from the Handbook's formulas."""

import polars as pl
import pytest
import tiny
from tiny import column, refusal

ROSTER = "player,rating,games,peak,list,last_played"
GAMES = "date,event,round,white,black,result,time_control,kind"
RESULTS = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
CONTROLS = {"regular": "90+30", "quick": "G/15"}


def rate(*blocks, **options):
    return tiny.rate("cfc", "\n".join(filter(None, blocks)), GAMES, ROSTER, accept_new=True, **options)


def event(results, day="2025-06-07", name="Open", rest="", on=""):
    """Ann against players who appear nowhere else: `1500:1 1620:=`."""
    lines = []
    for number, game in enumerate(results.split(), 1):
        rating, result = game.split(":")
        opponent = f"{name} rival {number}"
        lines += [f"{opponent},{rating},50,,{on}", f"{day},{name},{number},Ann,{opponent},{RESULTS[result]},{rest}"]
    return "\n".join(lines)


def ann(*blocks, on=None, **options):
    return column(rate(*blocks, **options), on=on).get("Ann")


def text(ratings, player="Ann"):
    return " ".join(str(ratings.explain(player)).split())


def test_the_official_established_results(shared):
    found = {}
    for row in pl.read_csv(shared / "official/cfc/established.csv").rows(named=True):
        opponents, halves, on = row["opponent_ratings"].split(), int(2 * row["score"]), row["list"]
        results = " ".join(f"{each}:{'0=1'[max(0, min(2, halves - 2 * at))]}" for at, each in enumerate(opponents))
        roster = f"Ann,{row['rating']},50,{row['lifetime_high'] or 2000},{on}"
        day = f"{row['month'] or '2014-01'}-15"
        found[row["case"]] = ann(roster, event(results, day, rest=CONTROLS[on], on=on)), row["new_rating"]
    assert found.pop("c6") == (2094, 2092)  # its opponents are doubtful, and do not give its performance either
    assert [ours == theirs for ours, theirs in found.values()] == [True] * 6


def test_the_official_provisional_results(shared):
    rows = pl.read_csv(shared / "official/cfc/provisional.csv").rows(named=True)
    for row in rows:
        draws = event(f"{row['performance']}:= " * row["games"], f"{row['month']}-15", rest="G/15", on="quick")
        assert ann(f"Ann,{row['rating']},{row['games_before']},,quick", draws) == row["new_rating"]
    assert len(rows) == 3


def test_the_working_of_the_handbooks_example():
    said = text(rate("Ann,1450,50,1600", event("1237:1 1511:1 1214:1 1441:1 1579:0 2133:0")))
    assert "1450 + 32 × (4 − 2.84) = 1487.12" in said and "rounded to 1496" in said


@pytest.mark.parametrize(
    ("control", "on", "rating"),
    [("G/60", "regular", 1516), ("30+30", "regular", 1516), ("G/59", "quick", 1516), ("G/15", "quick", 1516),
     ("G/14", "quick", 1508), ("3+2", "quick", 1508), ("G/4", "quick", 1500)],
)  # fmt: skip
def test_time_controls(control, on, rating):
    assert ann(f"Ann,1500,50,,{on}", event("1500:1", rest=control, on=on), on=on) == rating


def test_each_game_has_the_k_of_its_own_time_control():
    mixed = (
        "Ann,1500,50,,quick\nBob,1500,50,,quick\n2025-06-07,Cup,1,Ann,Bob,1-0,G/15\n2025-06-07,Cup,2,Ann,Bob,1-0,G/5"
    )
    assert "1500 + 32 × (1 − 0.50) + 16 × (1 − 0.50) = 1524" in text(rate(mixed))


@pytest.mark.parametrize(("games", "rating", "status"), [(23, 1517, "provisional"), (24, 1516, "established")])
def test_the_25th_game(games, rating, status):
    ratings = rate(f"Ann,1500,{games}", event("1500:1"))
    assert (column(ratings)["Ann"], column(ratings, "status")["Ann"]) == (rating, status)


@pytest.mark.parametrize(("gap", "expected"), [(3, "0.50"), (4, "0.51"), (734, "0.99"), (735, "1.00"), (-735, "0.00")])
def test_the_table(gap, expected):
    assert f"(½ − {expected})" in text(rate("Ann,1500", event(f"{1500 - gap}:=")))


@pytest.mark.parametrize(
    ("rating", "result", "new"),
    [(2183, "1", 2199), (2191, "1", 2203), (2199, "1", 2207), (2199, "0", 2183), (2200, "1", 2208), (2208, "0", 2200),
     (2204, "0", 2192), (2200, "0", 2184)],
)  # fmt: skip
def test_crossing_2200(rating, result, new):
    assert ann(f"Ann,{rating}", event(f"{rating}:{result}")) == new


@pytest.mark.parametrize(
    ("rating", "peak", "results", "new"),
    [
        (1500, 1516, "1===", 1516), (1500, 1515, "1===", 1536), (1500, 1500, "111", 1548),
        (1500, 2000, "11==", 1543),  # 32 + 1.75 * (32 - 26) is 42.5
        (1500, 2000, "11=====", 1532),  # the threshold is 34.4
        (2300, 2300, "1111", 2359),  # 32 + 10 + 0.875 * (32 - 13)
    ],
)  # fmt: skip
def test_bonuses(rating, peak, results, new):
    assert ann(f"Ann,{rating},50,{peak}", event(" ".join(f"{rating}:{each}" for each in results))) == new


def test_the_bonus_constants_are_settings_and_provisional_players_get_none():
    wins, settings = event("1500:1 " * 4), {"high_bonus": 5, "jump_factor": 1, "jump_threshold": 30}
    assert ann("Ann,1500,50", wins, settings=settings) == 1500 + 64 + 5 + 4
    assert ann("Ann,1500,16", wins) == 1580


@pytest.mark.parametrize(
    ("rating", "games", "result", "new"),
    [(816, 50, "0", 800), (810, 50, "0", 799), (800, 50, "0", 799), (790, 50, "0", 790), (700, 50, "1", 716),
     (810, 3, "0", 710), (301, 3, "0", 201), (299, 3, "0", 200)],
)  # fmt: skip
def test_floors(rating, games, result, new):
    assert ann(f"Ann,{rating},{games}", event(f"{rating}:{result}")) == new


def match(rival, ann_games=50):
    wins = (f"2025-06-07,Duel,{number},Ann,Bob,1-0,,match" for number in range(1, 5))
    return rate(f"Ann,1500,{ann_games}\nBob,{rival}", *wins)


def test_matches():
    assert column(match(1900)) == column(match(1900, ann_games=5)) == {"Bob": 1850, "Ann": 1550}
    assert column(match(1901)) == {"Bob": 1901, "Ann": 1500}
    assert "at most 400 points apart" in text(match(1901))


def test_the_order_within_an_event():
    """Est beats Pro and loses to Una, who loses to Val, who draws with Pro.

    The first guess is (1600 + 1600) / 2 - 200 = 1400. Una then performs at 1500, and Val at 1600. Pro performs at 1400
    and becomes (4 * 1400 + 2 * 1400) / 6. Una is then 1600, Val 1650, and Est expects 0.76 + 0.50.
    """
    pairs = ["Est,Pro,1-0", "Una,Est,1-0", "Val,Una,1-0", "Val,Pro,1/2-1/2"]
    ratings = rate("Est,1600,50\nPro,1400,4", *(f"2025-06-07,Open,,{pair}" for pair in pairs), start=100)
    assert column(ratings) == {"Val": 1650, "Una": 1600, "Est": 1592, "Pro": 1400}
    assert "first guess for the unrated players is 1400" in text(ratings, "Una")


def test_established_players_meet_provisional_ones_at_their_new_ratings():
    assert column(rate("Ann,1500,1", event("1500:1"))) == {"Ann": 1700, "Open rival 1": 1492}


def test_the_officer_gives_the_first_guess_if_most_are_unrated():
    block = "Ann,1500\n2025-06-07,Open,1,Ann,Bob,1/2-1/2\n2025-06-07,Open,2,Bob,Cy,1/2-1/2"
    assert "--start RATING" in refusal(rate, block)
    assert column(rate(block, start=1000)) == {"Ann": 1490, "Bob": 1250, "Cy": 1250}
    assert column(rate(block.replace("Bob,Cy", "Ann,Cy"))) == {"Ann": 1500, "Bob": 1500, "Cy": 1500}


@pytest.mark.parametrize(
    ("rating", "day", "new"), [(1399, "2020-06-07", 1415), (1399, "2020-06-08", 1799), (1400, "2020-06-08", 1416)]
)
def test_a_low_rating_is_cancelled_after_five_idle_years(rating, day, new):
    later = event(f"{rating}:1", day, "Return").replace(",50,,", ",50,,,2020-01-01")
    assert ann(f"Ann,{rating}", event(f"{rating}:=", "2015-06-07"), later) == new
    assert ann(f"Ann,{rating},50,,,2015-06-07", later) == new


def test_a_cancelled_rating_leaves_the_list():
    ratings = rate("Ann,1300", event("1300:=", "2015-06-07"), as_of="2021-01-01")
    assert column(ratings)["Ann"] is None and "cancelled after five years" in text(ratings)


def test_earlier_events_need_an_edition():
    assert "--set edition=DATE" in refusal(rate, "Ann,1500", event("1500:1", "2012-06-30"))
    assert ann("Ann,1500", event("1500:1", "2012-07-01")) == 1516
    assert ann("Ann,1500", event("1500:1", "2012-06-30"), settings={"edition": "2012-07-01"}) == 1516

import pytest
import tiny
from pytest import approx
from tiny import column, refusal

ROSTER = "player,rating,games,peak,born,k,as_of,list,last_played"
GAMES = "date,event,round,white,black,result,time_control,event_start,list_month,kind"
RESULTS = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}


def rate(*blocks, **options):
    return tiny.rate("fide", "\n".join(filter(None, blocks)), GAMES, ROSTER, **options)


def event(results, day="2025-06-07", name="Open", rest=""):
    """Ann against players who appear nowhere else: `1500:1 1620:=`."""
    lines = []
    for number, game in enumerate(results.split(), 1):
        rating, result = game.split(":")
        opponent = f"{name} rival {number}"
        lines += [f"{opponent},{rating}", f"{day},{name},{number},Ann,{opponent},{RESULTS[result]},{rest}"]
    return "\n".join(lines)


def ann(*blocks, on=None, **options):
    return column(rate(*blocks, **options), on=on).get("Ann")


def text(ratings, player="Ann"):
    return " ".join(str(ratings.explain(player)).split())


def test_published_examples():
    assert ann("Ann,2813", event("1787:1 2025:1 2310:1 2400:1 2505:=", "2025-11-10")) == 2810
    assert (
        ann("Ann,1525,10,,,,,rapid", event("1834:0 1635:1 1459:1 1698:= 1717:0 1450:1", rest="15+10"), on="rapid")
        == 1577
    )
    first = rate(event("1902:= 1877:= 1884:1 2012:0 1832:1", "2025-11-10"))
    assert column(first)["Ann"] == 1922
    assert "average 1872.43, and a score of 57% is worth +50" in text(first)


def test_one_game_can_be_capped_for_one_side_only():
    ratings = rate("Ann,2813\nBob,2400\n2025-11-10,Cup,1,Ann,Bob,1-0")
    assert "come to +0.70" in text(ratings)
    assert "come to -0.80" in text(ratings, "Bob")


@pytest.mark.parametrize(
    ("rating", "day", "control", "change"),
    [(2650, "2025-10-01", "", "-9.90"), (2649, "2025-10-01", "", "-9.20"), (2650, "2025-09-30", "", "-9.20"),
     (2650, "2025-10-01", "3+2", "-9.20")],
)  # fmt: skip
def test_the_2650_exception(rating, day, control, change):
    opponent = 2060 if control else 2000
    assert f"come to {change}" in text(rate(f"Ann,{rating}", event(f"{opponent}:0", day, rest=control)))


def test_a_player_who_drops_off_the_list_can_return():
    winter = "Ann,1405,50\nBob,1500,50\n2025-01-11,Winter,1,Ann,Bob,0-1,90+30"
    spring = event("1500:1 1500:1 1500:1 1500:0 1500:0", "2025-03-09", rest="90+30,2025-03-07")
    february, april = rate(winter, spring, as_of="2025-02-01"), rate(winter, spring)
    assert (column(february)["Ann"], column(february)["Bob"]) == (None, 1507)
    assert sorted(column(april).values()) == [1500] * 5 + [1507, 1636]
    assert [(step.before, step.after) for step in april.explain("Ann").steps] == [(1405, None), (None, 1636)]
    assert "1398 is under 1400" in text(april)
    assert ann("Ann,1407", event("1500:0")) == 1400


def test_a_win_over_an_unrated_player_is_shown_with_its_reason():
    ratings = rate("Ann,1800,50\n2025-06-07,Summer,1,Ann,Newt,1-0,90+30")
    assert column(ratings) == {"Ann": 1800, "Newt": None}
    assert column(ratings, "games")["Ann"] == 50
    assert "No change from playing Newt: a game against an unrated opponent is not rated" in text(ratings)


@pytest.mark.parametrize(
    ("roster", "day", "k"),
    [
        ("1800,29", "2025-06-07", 40),
        ("1800,30", "2025-06-07", 20),
        ("1800,30,2400", "2025-06-07", 10),
        ("2400,5", "2025-06-07", 10),
        ("1800,99,,2007-01-01", "2025-12-20", 40),
        ("1800,99,,2007-12-31", "2026-01-05", 20),
        ("1800,99,2300,2010-01-01", "2025-06-07", 20),
        ("1800,99,,2003-06-08", "2021-06-07", 40),
        ("1800,99,,2003-06-07", "2021-06-07", 20),
        ("1800,99,,,40", "2025-06-07", 40),
        ("1800,9,,,20", "2025-06-07", 20),
    ],
)
def test_k(roster, day, k):
    rating = int(roster[:4])
    assert ann(f"Ann,{roster}", event(f"{rating}:1", day)) == rating + k // 2


def test_a_published_k_gives_way_when_the_rules_lower_it():
    assert ann("Ann,1800,29,,,40", event("1800:="), event("1800:1", "2025-07-07", "Later")) == 1810
    assert ann("Ann,2395,99,,,20", event("2395:1"), event("2405:1", "2025-07-07", "Later")) == 2410


def test_only_a_juniors_working_is_private():
    ratings = rate("Ann,1800,99,,2012-03-04\nBob,1800,99,,1980-03-04\n2025-06-07,Open,1,Ann,Bob,1-0")
    assert [ratings.explain(name).steps[0].working.private for name in ("Ann", "Bob")] == [True, False]


@pytest.mark.parametrize(
    ("games", "day", "change"), [(17, "2025-06-07", 340), (18, "2025-06-07", 342), (18, "2016-06-07", 360)]
)
def test_k_times_games_is_limited_over_the_whole_list(games, day, change):
    assert ann("Ann,1800,5", event("1800:1 " * 9, day), event("1800:1 " * (games - 9), day, "Other")) == 1800 + change


@pytest.mark.parametrize(("day", "after"), [("2018-09-10", 2398), ("2018-10-10", 2397), ("2025-06-07", 2397)])
def test_half_a_point_of_change(day, after):
    assert ann("Ann,2400", event("2205:=", day)) == after  # 10 x (0.5 - 0.75)


def test_the_change_is_rounded_once_a_list():
    assert ann("Ann,2400", event("2370:="), event("2370:=", name="Other")) == 2399  # -0.4 twice


@pytest.mark.parametrize(
    ("day", "month", "listed"), [("01-29", "", "02-01"), ("01-30", "", "03-01"), ("01-31", "2025-02", "02-01")]
)
def test_the_list_that_shows_an_event(day, month, listed):
    ratings = rate("Ann,1800", event("1800:1", f"2025-{day}", rest=f",,{month}"))
    assert (str(ratings.as_of), column(ratings)["Ann"]) == (f"2025-{listed}", 1810)


def test_late_and_impossible_list_months():
    assert ann("Ann,1800", event("1800:1", "2025-01-10", rest=",,2025-04")) == 1810
    assert "too late" in text(rate("Ann,1800", event("1800:1", "2025-01-10", rest=",,2025-05")))
    assert "list_month is not after" in refusal(rate, "Ann,1800", event("1800:1", "2025-01-10", rest=",,2025-01"))


def test_an_event_uses_the_list_of_its_start_and_adds_to_the_latest():
    january = event("1800:1 1800:1", "2025-01-10", "January")
    assert ann("Ann,1800,28", january, event("1800:1", "2025-02-03", rest=",2025-01-31")) == 1840 + 20
    assert ann("Ann,1800,28", january, event("1800:1", "2025-02-03", rest=",2025-02-01")) == 1840 + 9


def test_a_long_event_is_rated_month_by_month():
    ratings = rate("Ann,1800\nBob,1800\n2025-01-10,League,1,Ann,Bob,1-0\n2025-02-10,League,2,Ann,Bob,1-0")
    assert [(str(step.date), step.after) for step in ratings.explain("Ann").steps] == [
        ("2025-02-01", 1810),
        ("2025-03-01", 1819),
    ]


def test_a_first_rating_that_came_since_counts_for_its_holder_only():
    ratings = rate(event("1800:= " * 5, "2025-01-10", "January"), event("1800:1", "2025-02-03", rest=",2025-01-31"))
    assert (column(ratings)["Ann"], column(ratings)["Open rival 1"]) == (1820, 1800)


def test_first_ratings():
    assert ann(event("1800:= " * 4)) is None
    assert ann(event("2400:1 " * 5)) == 2200
    assert ann(event("1400:0 " * 4 + "1400:=")) is None  # 1514 - 230
    assert ann(event("1800:0 " * 3, "2025-01-10", "Zero"), event("1800:= " * 5)) == 1800
    assert ann(event("1800:= " * 3, "2025-01-10", "First"), event("1800:0 " * 2)) == 1800 - 102
    earlier = event("1800:= " * 3, "2024-04-10", "First")
    assert ann(earlier, event("1800:= " * 2, "2026-05-10")) == 1800
    assert ann(earlier, event("1800:= " * 2, "2026-06-10")) is None


def test_first_ratings_before_2024():
    assert ann(event("1300:1 1300:1 1300:1 1300:= 1300:0", "2023-06-07")) == 1340
    assert ann(event("1300:1 1300:1 1300:0 1300:0 1300:0", "2023-06-07")) == 1228


@pytest.mark.parametrize(
    ("control", "rating", "day", "on"),
    [
        ("3+0", 1700, "2025", None), ("3+2", 1700, "2025", "blitz"), ("10+0", 1700, "2025", "blitz"),
        ("10+1", 1700, "2025", "rapid"), ("29+30", 1700, "2025", "rapid"), ("60+0", 1799, "2025", "standard"),
        ("60+0", 1800, "2025", None), ("60+30", 2399, "2025", "standard"), ("60+30", 2400, "2025", None),
        ("90+30", 2400, "2025", "standard"), ("60+0", 1600, "2021", None), ("60+30", 2200, "2021", None),
        ("30/90 SD/30", 1700, "2025", "standard"), ("25/90 SD/30", 1700, "2025", None),
    ],
)  # fmt: skip
def test_the_list_for_a_time_control(control, rating, day, on):
    history = rate("Ann,1500", event(f"{rating}:1", f"{day}-06-07", rest=control)).history
    assert set(history["list"]) == ({on} if on else set())


def test_a_permit():
    games, permit = event("2400:1", "2026-06-07", rest="45+30"), {"permit": "open"}
    assert ann("Ann,2400", games) == 2400
    assert ann("Ann,2400", games, settings=permit) == 2405
    assert ann("Ann,2400", games.replace("2026", "2025"), settings=permit) == 2400


def test_rapid_starts_from_the_standard_rating():
    ratings = rate("Ann,1800,200", event("1800:1", rest="15+10"))
    assert (column(ratings, on="standard")["Ann"], column(ratings, on="rapid")["Ann"]) == (1800, 1820)
    assert ann("Ann,2400", event("2400:1", rest="15+10"), on="rapid") == 2405
    assert ann("Ann,2400", event("2400:1", "2021-06-07", rest="15+10"), on="rapid") == 2410


@pytest.mark.parametrize(
    ("ours", "theirs", "day", "rated"),
    [(2601, 2001, "2024-12-01", False), (2601, 2002, "2024-12-01", True), (2600, 1900, "2024-12-01", True),
     (2601, 2001, "2024-11-30", True)],
)  # fmt: skip
def test_a_mismatch_at_speed(ours, theirs, day, rated):
    assert bool(rate(f"Ann,{ours}", event(f"{theirs}:0", day, rest="3+2")).explain("Ann").steps) == rated


def test_a_match_needs_two_rated_players():
    assert "a match needs two rated players" in text(rate(event("1800:1", rest=",,,match")))


def test_the_2022_rules_help_the_favourite_once():
    games = "1500:1 1300:1 1400:1"  # .04, .08 for the widest gap, and .02
    ratings = rate("Ann,2000", event(games, "2023-06-07"))
    assert [row[-1] for row in ratings.explain("Ann").steps[0].working.rows] == ["+0.80", "+1.60", "+0.40"]
    assert (column(ratings)["Ann"], column(ratings)["Open rival 1"]) == (2003, 1498)
    assert ann("Ann,2000", event(games, "2021-06-07")) == 2005


def test_the_uplift_follows_the_games_of_its_list():
    ratings = rate("Ann,1500\nIdle,1001\nStrong,2000\nLater,1500,,,,,2024-03-01", event("1500:1", "2024-02-10"))
    assert column(ratings) == {"Strong": 2000, "Ann": 1706, "Open rival 1": 1694, "Later": 1500, "Idle": 1401}
    assert [(step.before, step.after) for step in ratings.explain("Ann").steps] == [(1500, 1510), (1510, 1706)]
    assert "0.4 × (2000 − 1001) = 399.6, so +400" in text(ratings, "Idle")


def test_when_the_uplift_applies():
    assert ann("Ann,1500", event("1500:=", "2023-06-07"), as_of="2024-02-29") == 1500
    assert ann("Ann,1500", event("1500:=", "2023-06-07"), as_of="2024-03-01") == 1700
    assert ann("Ann,1500", event("1500:=", "2024-03-01")) == 1500
    assert ann("Ann,1500,,,,,2023-12-01", event("1700:=")) == 1700
    assert (
        ann("Ann,1500", event("1500:=", "2023-06-07"), as_of="2025-01-01", settings={"edition": "2025-01-01"}) == 1500
    )
    assert ann("Ann,1500", event("1500:=", "2023-06-07"), adjustments="2024-03-01,Ann,rating,1650") == 1650


def test_rapid_was_lifted_toward_standard_in_2022():
    assert ann("Ann,2300\nAnn,2000,,,,,,rapid", event("2300:=", "2022-09-10"), on="rapid") == 2200


def test_what_the_rules_here_do_not_cover_is_refused():
    old = event("1800:1", "2014-06-30")
    assert "before 2014-07-01" in refusal(rate, "Ann,1800", old)
    assert ann("Ann,1800", old, settings={"edition": "2026-01-01"}) == 1810
    assert "from 2014-07-01 on" in refusal(rate, "Ann,1800", old, settings={"edition": "2010-01-01"})
    swiss = "Ann,1800\nBob,1800\n2019-06-07,Club,1,Ann,Bob,1-0\n2019-06-07,Club,2,Ann,Newt,1-0"
    assert ann(swiss) == 1810
    assert "round robin" in refusal(rate, swiss, "2019-06-07,Club,3,Bob,Newt,+/-")


def test_a_club_can_begin_with_no_rated_players():
    game = "2025-06-07,Club,1,Ann,Bob,1-0"
    assert column(rate(game, start=1600)) == {"Ann": 1620, "Bob": 1580}
    assert {"start": "RATING"} in [choice.answer for choice in rate(game).notes[0].choices]
    assert "--set floor=RATING" in refusal(rate, game, start=1200)
    assert column(rate(game, start=1200, settings={"floor": 0})) == {"Ann": 1220, "Bob": 1180}


def test_inactivity_and_performance():
    def figure(name, as_of):
        return column(rate("Ann,1800", event("1901:1 1800:1 1700:0 1601:="), as_of=as_of), name)["Ann"]

    assert (figure("activity", "2026-06-30"), figure("activity", "2026-07-01")) == ("active", "inactive")
    assert figure("performance", None) == 1751 + 95  # 1750.5 and .625 both round up
    assert column(rate("Old,1800,,,,,,,2020-01-01", event("1800:1")), "activity")["Old"] == "inactive"


def test_an_adjustment_holds_for_later_events_only():
    games = event("1800:1", "2025-06-07"), event("1800:1", "2025-06-20", "Later")
    assert ann("Ann,1800", *games, adjustments="2025-06-10,Ann,rating,2000") == 2000 + 15  # 20 x (.50 + .24)


def test_games_that_the_roster_includes_do_not_move_the_player():
    ratings = rate("Ann,1800,,,,,2025-06-30", event("1800:1"))
    assert column(ratings) == {"Ann": 1800, "Open rival 1": 1790}


def test_a_prediction_is_by_the_table():
    pool = rate("Ann,1800\nBob,1700\nCy,2500\nNewt", as_of="2025-06-01")._replay.pool
    assert pool.expected_scores([0, 0, 0], [1, 2, 3]) == approx([0.64, 0.08, float("nan")], nan_ok=True)


@pytest.mark.parametrize("games", ["", event("1500:=", "2023-06-07")])
def test_the_uplift_is_a_step_of_its_own_day(games):
    ratings = rate("Ann,1500,,,,,2023-01-01", games, as_of="2024-06-01")
    assert ratings.explain("Ann").steps[-1].heading == "2024-03-01  Change by the rules: 1500 → 1700 (+200)"
    day, kind, name = ratings.history.filter(player="Ann").select("date", "kind", "event").row(-1)
    assert (str(day), kind, name) == ("2024-03-01", "rules", None)

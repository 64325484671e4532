import re

import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from tiny import column, refusal

GAMES = "date,event,round,white,black,result,time_control,kind,online,half_k"
RESULTS = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
TODAY = "2026-03-07"


def rate(*blocks, columns="", **options):
    """The roster's columns are player, rating, games and as_of, then `columns`."""
    roster = f"player,rating,games,as_of,{columns or 'peak'}"
    return tiny.rate("uschess", "\n".join(blocks), GAMES, roster, **options)


def event(results, day=TODAY, name="Open", rest="", lists=("",)):
    """Ann against `1500:1 1620:=`. Their ratings stand as of the day, so that one calculation is seen alone."""
    lines = []
    for number, game in enumerate(results.split(), 1):
        rating, result = game.split(":")
        opponent = f"{name} rival {number}"
        lines += [f"{opponent},{rating},50,{day},{each}" for each in lists]
        lines.append(f"{day},{name},{number},Ann,{opponent},{RESULTS[result]},{rest}")
    return "\n".join(lines)


def ann(*blocks, name="exact", on=None, **options):
    return column(rate(*blocks, **options), name, on)["Ann"]


def text(ratings, player="Ann"):
    return " ".join(str(ratings.explain(player)).split())


@pytest.mark.parametrize(
    ("roster", "games", "after"),
    [
        ("1500,6", "1400:1 1550:0 1650:=", 1511.11),
        ("335.27,6", "364.67:0 525.69:0 100:1", 289.11),
        ("500,0", "400:1 " * 4, 800),
        ("1000,0", "400:1 " * 4, 1000),
        ("1200,10,,10", "1500:1", 1900),
        ("2600,0", "2600:1", 2700),
        ("554.22,50", "499.22:1 494.53:1 142.69:1", 656.85),
    ],
)
def test_worked_examples(roster, games, after):
    assert ann(f"Ann,{roster}", event(games), columns="rated_wins") == approx(after, abs=0.01)


def walked(rating, effective, record, opponents, score):
    """The special formula, knot by knot as the rules set it out."""
    anchor = rating + {"wins": -400, "losses": 400, "mixed": 0}[record]
    target = score + effective * {"wins": 1, "losses": 0, "mixed": 0.5}[record]

    def f(at):
        pairs = [(effective, anchor), *((1, each) for each in opponents)]
        return sum(games * min(1, max(0, 0.5 + (at - other) / 800)) for games, other in pairs) - target

    knots, at = [each + side for each in (anchor, *opponents) for side in (-400, 400)], anchor
    while abs(f(at)) > 1e-7:
        knot = max(k for k in knots if k < at) if f(at) > 0 else min(k for k in knots if k > at)
        aim = knot if abs(f(at) - f(knot)) < 1e-7 else at - f(at) * (at - knot) / (f(at) - f(knot))
        at = sorted((at, aim, knot))[1]
    return max(100, min(at, 2700))


@settings(max_examples=80)
@given(
    rating=st.integers(100, 2600),
    earlier=st.integers(0, 7),
    record=st.sampled_from(["wins", "losses", "mixed"]),
    games=st.lists(
        st.tuples(st.integers(4, 110).map(lambda n: 25 * n), st.sampled_from("10=")), min_size=1, max_size=9
    ),
)
def test_the_special_formula_agrees_with_the_walk(rating, earlier, record, games):
    record = record if earlier else "mixed"
    wins = {"wins": earlier, "losses": 0, "mixed": ""}[record]
    results = " ".join(f"{other}:{result}" for other, result in games)
    ratings = rate(f"Ann,{rating},{earlier},,{wins},0", event(results), columns="rated_wins,rated_draws")
    score = sum({"1": 1, "=": 0.5, "0": 0}[result] for _, result in games)
    expected = walked(rating, earlier, record, [other for other, _ in games], score)
    assert column(ratings, "exact")["Ann"] == approx(max(expected, column(ratings, "floor")["Ann"]), abs=1e-4)


def test_a_record_of_all_wins_is_kept_from_event_to_event():
    first = event("1000:1 " * 9, "2026-01-01", "First")
    assert ann("Ann,1000,0", first, event("1500:1")) == 1900


def test_the_sheets_section_with_both_passes():
    roster = "A,554.22\nB,445.28,21\nC,124\nD,572.53\nE,174.54,15\nF,202.66,17"
    games = [
        f"2026-08-01,Open,,{winner},{loser},1-0" for winner, loser in ("AD", "AB", "AF", "BE", "BD", "CF", "EC", "DE")
    ]
    ratings = rate(roster, *games)
    official = {"A": 656.85, "B": 500.21, "C": 133.82, "D": 514.33, "E": 188.04, "F": 148.72}
    assert column(ratings, "exact") == approx(official, abs=0.011)
    assert all(figure in text(ratings, "A") for figure in ("first pass gives 666.06", "499.22", "66.50", "+41.3"))


@pytest.mark.parametrize(
    ("day", "after"),
    [("2025-01-01", 1468.80), ("2024-12-31", 1464.80), ("2023-02-01", 1464.80), ("2023-01-31", 1460.80),
     ("2017-04-30", 1464.80), ("2015-05-31", 1468.80), ("2014-09-17", 1469), ("2014-03-19", 1473)],
)  # fmt: skip
def test_the_bonus_and_rounding_by_date(day, after):
    games = event("1250:1 1400:1 1500:1 1550:=", day)
    assert ann("Ann,1300,45", games) == approx(after, abs=0.005)
    today = event("1250:1 1400:1 1500:1 1550:=")
    assert ann("Ann,1300,45", today, settings={"edition": day}) == approx(after, abs=0.005)


@pytest.mark.parametrize(
    ("opponents", "day", "bonus"),
    [("BCD", TODAY, True), ("BCC", TODAY, False), ("BCC", "2024-06-01", True), ("BC", TODAY, False),
     ("BBCC", TODAY, True), ("BBBC", TODAY, False)],
)  # fmt: skip
def test_who_can_have_a_bonus(opponents, day, bonus):
    games = [f"{day},Open,{number},Ann,{name},1-0" for number, name in enumerate(opponents, 1)]
    assert ("as a bonus" in text(rate("Ann,1300\nB,1500\nC,1500\nD,1500", *games))) == bonus


def test_effective_games_and_k():
    assert "Effective games: 20.01, of 30" in text(rate("Ann,1700,30", event("1700:=")))
    assert "Effective games: 26.73, of 30" in text(rate("Ann,1700,30", event("1700:=", "2013-05-17")))
    half = rate(
        "Ann,2300,20",
        event("2300:= " * 3, "2005-06-01", rest=",,,yes"),
        event("2300:= " * 3, "2005-07-01", "B", ",,,yes"),
    )
    assert "400 ÷ (20 + 1.5) = 18.6047" in text(half)
    assert column(half, "games")["Ann"] == 23
    assert "rated at full K" in " ".join(rate("Ann,2300,20", event("2300:=", "2006-03-01", rest=",,,yes")).notes)


@pytest.mark.parametrize(("rating", "share"), [(2400, 0.5), (2500, 0.25), (2600, 0.25)])
def test_a_dual_rated_section_lowers_the_regular_k_only(rating, share):
    games = event(f"{rating}:1", rest="G/45;d5", lists=("regular", "quick"))
    ratings = rate(f"Ann,{rating},50,,regular\nAnn,{rating},50,,quick", games, columns="list")
    assert column(ratings, "exact", "regular")["Ann"] == approx(rating + 400 / 51 * share)
    assert column(ratings, "exact", "quick")["Ann"] == approx(rating + 400 / 51)


@pytest.mark.parametrize(
    ("control", "day", "online", "lists"),
    [
        ("G/4", TODAY, "", ""), ("2+5", TODAY, "", ""), ("3+2", TODAY, "", "blitz"), ("G/10", TODAY, "", "blitz"),
        ("G/10;d1", TODAY, "", "quick"), ("4+10", TODAY, "", ""), ("G/25;d4", TODAY, "", "quick"),
        ("G/25;d5", TODAY, "", "quick regular"), ("G/60;d5", TODAY, "", "quick regular"),
        ("G/61;d5", TODAY, "", "regular"), ("3+2", TODAY, "yes", "online-blitz"),
        ("15+5", TODAY, "yes", "online-quick"), ("G/45", TODAY, "yes", "online-regular"),
        ("G/45", "2020-06-11", "yes", "online-quick"), ("G/90", "2020-06-11", "yes", ""),
        ("G/5", "2013-02-28", "", "quick"), ("G/5", "2003-10-31", "", ""), ("G/25;d5", "2011-12-31", "", "quick"),
        ("G/60;d10", "2011-12-31", "", "quick regular"),
    ],
)  # fmt: skip
def test_the_lists_for_a_time_control(control, day, online, lists):
    assert sorted(set(rate(f"{day},Open,1,Ann,Bob,1-0,{control},,{online}").history["list"])) == lists.split()


@pytest.mark.parametrize(
    ("details", "day", "start"),
    [
        ("", TODAY, "750, counted as 0"), (",yes", TODAY, "1300, counted as 0"),
        ("2016-01-01", TODAY, "509, counted as 0"), ("1990-01-01", TODAY, "1300, counted as 0"),
        ("2024-01-01", TODAY, "750, counted as 0"), ("1995-06-01", "2005-06-01", "800, counted as 0"),
        (",,1800", TODAY, "1747.06, counted as 5"), (",,2100", TODAY, "2162, counted as 10"),
        (",,1800", "2024-02-29", "1872, counted as 5"), (",,2100", "2019-06-01", "2162, counted as 5"),
        (",,1800", "2010-06-01", "1845, counted as 5"), (",,2200", "2010-06-01", "2202, counted as 10"),
        (",,,1600", "2019-06-01", "1520, counted as 5"), (",,,1400", "2019-06-01", "1310, counted as 0"),
        (",,,2100", TODAY, "2070, counted as 5"), (",,,1600,1398", TODAY, "1398, counted as 5"),
    ],
)  # fmt: skip
def test_starts(details, day, start):
    ratings = rate(f"Ann,,,,{details}", event("1500:=", day), columns="born,adult,fide_rating,cfc_rating,cfc_converted")
    assert f"is used: {start} games" in text(ratings)


def test_the_start_option_and_the_unknown_cfc_conversion():
    assert "is used: 900," in text(rate(event("1500:="), start=900))
    assert "cfc_converted" in refusal(rate, "Ann,,,,1600", event("1500:="), columns="cfc_rating")


def test_the_blend():
    roster = """Ann,1759,50,2018-03-25,regular,2000-07-01
                Ann,1643,50,2018-01-13,quick
                Ann,1658,50,2016-07-16,blitz"""
    ratings = rate(roster, "2020-09-01,Online,1,Ann,Bob,1-0,3+2,,yes", columns="list,born")
    for figure in ("891 days weighs 5.98", "962 days weighs 2.74", "1,508 days weighs 4.15", "1701.78, counted as 10"):
        assert figure in text(ratings)


def test_a_start_from_another_list_before_the_blend():
    game = "2019-06-01,Open,1,Ann,Bob,1-0,"
    assert "1600, counted as 7" in text(rate("Ann,1600,7,,regular", game + "G/15", columns="list"))
    assert "1600, counted as 0" in text(rate("Ann,1600,7,,quick", game + "G/90", columns="list"))
    assert "750, counted as 0" in text(rate("Ann,1600,3,,regular", game + "G/15", columns="list"))


def test_working_that_shows_an_age_is_private():
    roster = "Ann,,,,2016-01-01\nBob,900\nCy,900\nDi,900"
    games = (f"{TODAY},Open,{n},{pair},1/2-1/2" for n, pair in enumerate(("Ann,Bob", "Bob,Cy", "Cy,Di"), 1))
    ratings = rate(roster, *games, "2026-04-01,Later,1,Ann,Bob,1-0", columns="born")
    private = {
        name: [step.working.private for step in ratings.explain(name).steps] for name in ("Ann", "Bob", "Cy", "Di")
    }
    assert private == {"Ann": [True, False], "Bob": [True, False], "Cy": [False], "Di": [False]}
    assert ratings.explain("Ann").steps[0].before is None
    assert ratings.explain("Ann").histories[0].opening == "Starts unrated."


@pytest.mark.parametrize(
    ("peak", "day", "floor"),
    [(1941, TODAY, 1700), (1999.51, TODAY, 1800), (1999.49, TODAY, 1700), (1388, TODAY, 101), (1400, TODAY, 1200),
     (2500, TODAY, 2100), (1599, "2010-03-31", 101), (1599, "2010-04-01", 1300), (1388, "2008-08-06", 100)],
)  # fmt: skip
def test_earned_floors(peak, day, floor):
    assert ann(f"Ann,100,50,,{peak}", event("100:0 " * 3, day)) == floor


def test_the_absolute_floor_is_for_play_over_the_board():
    columns = "list,rated_wins,rated_draws,rated_events"
    assert ann("Ann,100,50,,,3,1,9", event("100:0 " * 3), columns=columns) == 124
    assert ann("Ann,100,50,,,30,1,9", event("100:0 " * 3), columns=columns) == 150
    online = event("100:0 " * 3, rest=",,yes", lists=["online-regular"])
    assert ann("Ann,100,50,,online-regular,3,1,9", online, columns=columns) == 100


def test_only_an_established_rating_earns_a_floor():
    assert ann("Ann,1900,24", event("1900:="), name="floor") == 102
    assert ann("Ann,1900,25", event("1900:="), name="floor") == 1700


def test_life_masters():
    assert ann("Ann,2200,400,,299", event("2200:0"), columns="master_games") == 2200
    assert ann("Ann,2200,400,,298", event("2200:0"), columns="master_games") < 2200
    assert ann("Ann,2200,400,,299", event("2200:0"), columns="master_games", name="honours") == "Original Life Master"
    assert ann("Ann,2199,400,,299", event("2200:1"), columns="master_games", name="honours") == "National Master"


@pytest.mark.parametrize(
    ("day", "under", "amount", "after"),
    [(TODAY, 1800, 4000, 1800), (TODAY, 1750, 4000, 1800), (TODAY, 1800, 3999, 1600), (TODAY, 2100, 9000, 1600),
     ("2010-06-01", 1800, 2000, 1800), ("2005-06-01", 1800, 1000, 1800)],
)  # fmt: skip
def test_money_floors(day, under, amount, after):
    assert ann("Ann,1600", event("1600:=", day), adjustments=f"{day},Ann,prize,{under},Open,{amount}") == after


def test_an_officer_can_lower_a_floor_or_set_a_ceiling():
    assert ann("Ann,1700,50,,1941", event("1700:0")) == 1700
    assert ann("Ann,1700,50,,1941", event("1700:0"), adjustments="2026-01-01,Ann,floor,1600") < 1700
    assert ann("Ann,1700", event("1700:1"), adjustments="2026-01-01,Ann,ceiling,1705") == 1705
    assert "floor of 1700" in refusal(rate, "Ann,1700,50,,1941", event("1700:0"), adjustments="2026-01-01,Ann,delta,-5")


def match(day, number, games=8):
    return "\n".join(f"{day},Match {number},{n},Ann,Rival {number},1-0,,match" for n in range(1, games + 1))


def test_match_limits():
    days = ("2022-01-10", "2022-02-10", "2022-07-08", "2022-07-09", "2023-06-10", "2024-06-10", "2025-01-10")
    rivals = [f"Rival {number},1700" for number in range(len(days))]
    ratings = rate("Ann,1600", *rivals, *(match(day, number) for number, day in enumerate(days)))
    assert [step.change for step in ratings.explain("Ann").steps] == approx([50, 50, 0, 50, 50, 0, 50])


def test_who_may_play_a_match():
    assert "established" in refusal(rate, "Ann,1600,25\nRival 1,1600", match(TODAY, 1))
    assert ann("Ann,1600,25\nRival 1,1600", match("2005-06-01", 1)) == 1650
    assert "400 points" in refusal(rate, "Ann,1600\nRival 1,2001", match(TODAY, 1))
    assert "at most 32 games" in refusal(rate, "Ann,1600\nRival 1,1600", match(TODAY, 1, 33))
    assert "kind match" in " ".join(rate("Ann,1600", match(TODAY, 1).replace("match", "")).notes)


def test_norms_and_titles():
    field = "1771:1 2006:1 2100:1 2164:1 2186:1 2656:0 2651:0 2154:1 2225:1 2217:1 2488:= 2323:1"
    assert "norm for Life Master (2200)" in text(rate("Ann,2300", event(field)))  # and none for 2400
    events = [event("1800:1 1800:1 1800:1 1800:=", f"2026-0{month}-01", f"Open {month}") for month in range(1, 6)]
    assert ann("Ann,1500", *events[:4], name="norm_title") is None
    assert ann("Ann,1500", *events, name="norm_title") == "1st Category"
    assert "norm" not in text(rate("Ann,1500", event("1800:1 1800:1 1800:1 1800:1", rest="G/15")))


def test_an_event_before_2001():
    assert "uscf-classic" in refusal(rate, "Ann,2400", event("2400:1", "2000-12-31"))
    ratings = rate("Ann,2400", event("2400:1", "2000-12-31"), settings={"edition": TODAY})
    assert column(ratings, "exact")["Ann"] == approx(2400 + 400 / 51)
    assert "departs from the official rules: edition" in " ".join(ratings.notes)


def test_a_rating_is_listed_from_four_games():
    ratings = rate("Ann,1500,2\nBob,1500,3", f"{TODAY},Open,1,Ann,Bob,1-0")
    assert ratings.table.filter(ratings._replay.rulebook.listed())["player"].to_list() == ["Bob"]


def test_a_provisional_player_between_two_established_ones():
    ratings = rate("Ann,900,3\nBob,1000,40\nCy,850,40", f"{TODAY},Open,3,Ann,Bob,1-0\n{TODAY},Open,4,Cy,Ann,1-0")
    assert column(ratings, "exact") == approx({"Ann": 909.74, "Bob": 959.94, "Cy": 890.59}, abs=0.005)


@pytest.mark.parametrize(
    ("effective", "games", "k", "half_k"),
    [
        (20, 4, 33.33, 18.18),
        (20, 6, 30.77, 17.39),
        (20, 10, 26.67, 16),
        (50, 4, 14.81, 7.69),
        (50, 6, 14.29, 7.55),  # printed as 7.54, but 400 / 53 is 7.547
        (50, 10, 13.33, 7.27),
    ],
)
def test_the_official_table_of_k(effective, games, k, half_k):
    """Its row for 6 games is left out: the special formula, which has no K, rates such a player."""
    for flag, expected in (("no", k), ("yes", half_k)):
        ratings = rate(f"Ann,2400,{effective}", event("2400:= " * games, "2005-03-05", rest=f",,,{flag}"))
        assert float(re.search(r"K × \(score − expected\) = ([\d.]+)", text(ratings))[1]) == approx(expected, abs=0.005)


@pytest.mark.parametrize(("born", "start", "said"), [("2023-03-07", 150, False), ("2023-03-08", 750, True)])
def test_the_working_says_when_a_birth_date_is_too_recent_to_use(born, start, said):
    ratings = rate(f"Ann,,,,{born}", event("900:="), columns="born")
    assert f"is used: {start}," in text(ratings)
    assert ("The birth date is not used" in text(ratings)) == said
    assert ratings.explain("Ann").steps[0].working.private

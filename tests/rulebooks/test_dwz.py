"""The DWZ's rules, on both sides of each limit. Expected values are worked from the rules' own formulas."""

import math

import pytest
import tiny
from books import games
from sites import Visitor, serving
from tiny import column, file, refusal

import ratingbook

ROSTER = "player,rating,index,born,as_of,fide_rating"
GAMES = "date,event,round,white,black,result,time_control,kind"
RESULTS = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}


def rate(*blocks, **options):
    return tiny.rate("dwz", "\n".join(filter(None, blocks)), GAMES, ROSTER, accept_new=True, **options)


def event(results, day="2026-09-05", name="Open", rest="", player="Ann"):
    """One player against others who appear nowhere else: `1500:1 1620:=`."""
    lines = []
    for number, game in enumerate(results.split(), 1):
        rating, result = game.split(":")
        opponent = f"{name} rival {number} of {player}"
        lines += [f"{opponent},{rating},20", f"{day},{name},,{player},{opponent},{RESULTS[result]},{rest}"]
    return "\n".join(lines)


def ann(*blocks, **options):
    return column(rate(*blocks, **options))["Ann"]


def text(ratings, player="Ann"):
    return " ".join(str(ratings.explain(player)).split())


def k_of(rating, index, age, result, **options):
    born = "" if age is None else f"{2026 - age}-12-31"
    said = text(rate(f"Ann,{rating},{index},{born}", event(f"{rating}:{result}"), **options))
    return float(said.split(f"= {rating} + ")[1].split()[0])


@pytest.mark.parametrize(
    ("rating", "index", "age", "result", "k"),
    [
        (2199, 11, 25, "1", 32), (2200, 11, 25, "1", 25), (2100, 11, 26, "1", 25), (1999, 11, 26, "1", 28),
        (2000, 11, 26, "1", 25), (1999, 11, None, "1", 28),
        (1800, 1, 40, "1", 60), (1800, 2, 40, "1", 60), (1800, 3, 40, "1", 44), (1800, 10, 40, "1", 30),
        (1800, 3, 22, "1", 48), (1800, 10, 22, "1", 34), (2300, 3, 22, "1", 41), (2300, 10, 40, "1", 27),
        (1700, 99, 20, "1", 42), (1700, 99, 21, "1", 32), (1700, 99, 20, "=", 42), (1700, 99, 20, "0", 32),
        (1970, 99, 20, "1", 33), (2030, 99, 20, "1", 32), (1599, 99, 21, "=", 36), (1600, 99, 21, "1", 32),
        (1599, 99, 40, "1", 32), (1590, 1, 40, "0", 59.8), (1610, 1, 40, "0", 60), (1200, 99, 10, "0", 26.7),
        (1403, 1, 10, "1", 79.9), (1397, 1, 10, "1", 80),
    ],
)  # fmt: skip
def test_k(rating, index, age, result, k):
    assert k_of(rating, index, age, result) == k


def test_the_constants_are_settings():
    assert k_of(1700, 99, 20, "1", settings={"junior_divisor": 60}) == 37
    assert k_of(1500, 99, 40, "1", settings={"adult_bonus": 9}) == 37
    assert k_of(1200, 99, 40, "0", settings={"brake": 0}) == 21
    assert k_of(1700, 1, 20, "1", settings={"highest_k": 50}) == 50
    assert ann(event("1500:= " * 5), settings={"first_lift": 0.2}) == 1600


def test_a_roster_with_german_headings():
    roster = file("Name;DWZ;Index;Geburtsjahr\nAnn;1700;44;2010\nBob;1700;3;1960", "roster.csv")
    assert column(ratingbook.rate(games("2026-09-05,Open,1,Ann,Bob,1-0"), "dwz", roster=roster)) == {
        "Ann": 1721,
        "Bob": 1678,
    }


def test_halves_go_up_and_nobody_ends_under_1100():
    assert [ann("Ann,2300,20", event(f"2300:{result}")) for result in "10"] == [2313, 2288]
    assert [ann(f"Ann,{rating},20", event(f"{rating}:0")) for rating in (1112, 1110, 900)] == [1101, 1100, 1100]


def test_a_gap_has_no_cap():
    assert ann("Ann,2600,20", event("1100:0")) == 2575


def test_the_index_counts_events_with_a_rated_game():
    ratings = rate(
        "Ann,1800,4", event("1800:1"), event("1800:1", "2026-09-06", "Cup"), event(":1", "2026-09-07", "Fun")
    )
    assert column(ratings, "index")["Ann"] == 6
    assert "no opponent had a rating" in text(ratings)


def test_a_rating_with_no_index_is_settled_and_a_foreign_one_has_index_6():
    blank = rate("Ann,1800", event("1800:1"))
    assert column(blank)["Ann"] == 1814 and any("1 rating with no index" in note for note in blank.notes)
    assert ann("Ann,,,,,1800", event("1800:1")) == 1819
    assert ann("Ann,1700,20,,,1800", event("1700:1")) == 1714
    assert ann("Ann", event("1800:1"), adjustments="2026-09-01,Ann,rating,1800") == 1819


@pytest.mark.parametrize(
    ("results", "rating"),
    [
        ("1500:= " * 4, None), ("1500:= " * 5, 1540), ("1500:0 " * 5, None),
        ("1500:0 " * 4 + "1500:=", 1207),  # D(.1) is -362, and 1138 + 0.08 * 862
        ("2001:= " * 5, 2001), ("1975:= " * 5, 1977), ("1100:= " * 5, 1172), ("1000:= " * 5, 1165),
        ("100:0 " * 4 + "100:=", 1100),
    ],
)  # fmt: skip
def test_a_first_rating(results, rating):
    ratings = rate(event(results))
    assert (column(ratings)["Ann"], column(ratings, "index")["Ann"]) == (rating, rating and 1)


def test_a_perfect_score_gets_an_imaginary_draw():
    assert ann(event("2000:1 " * 5)) == pytest.approx(2391, abs=1)  # 5½ of 6 is 1.383 standard deviations


@pytest.mark.parametrize(("day", "rating"), [("2028-09-05", 1540), ("2028-09-06", None)])
def test_held_games_last_two_years_and_change_nothing_for_the_opponent(day, rating):
    ratings = rate(event("1500:1 1500:0"), event("1500:=", "2027-01-09", "Cup"), event("1500:= 1500:=", day, "Late"))
    assert column(ratings)["Ann"] == rating
    assert column(ratings)["Open rival 1 of Ann"] == 1500
    assert ("2 held games" in text(ratings)) == (rating is None)


def test_there_is_a_second_group_and_no_third():
    first = event("1500:= " * 5)
    second, third = (event("1500:= " * 4, player=name) for name in ("Bob", "Cy"))
    ratings = rate(first, second, third, "2026-09-05,Open,,Ann,Bob,1/2-1/2\n2026-09-05,Open,,Bob,Cy,1/2-1/2")
    assert [column(ratings)[name] for name in ("Ann", "Bob", "Cy")] == [1540, 1540, None]
    assert "which makes 4," in text(ratings, "Cy")


@pytest.mark.parametrize(("rating", "draws", "used"), [(1499, 5, 1800), (1500, 5, 1500), (1499, 4, 1499)])
def test_a_special_rating_needs_five_games_and_more_than_300(rating, draws, used):
    ratings = rate(f"Ann,{rating},20", event("1800:= " * draws))
    expected = (1 + math.erf((1800 - used) / 400)) / 2
    assert column(ratings)["Open rival 1 of Ann"] == round(1800 + 28 * (0.5 - expected))


@pytest.mark.parametrize(
    ("control", "minutes", "rating"),
    [("G/90", 90, 1814), ("G/89", 90, 1800), ("60+30", 90, 1814), ("G/60", 60, 1814), ("G/59", 60, 1800)],
)
def test_time_controls(control, minutes, rating):
    assert ann("Ann,1800,20", event("1800:1", rest=control), settings={"minutes": minutes}) == rating


def test_a_match_needs_two_rated_players():
    match = "Bob,1500,20\n" + "\n".join(f"2026-09-05,Duel,{number},Ann,Bob,1/2-1/2,,match" for number in range(1, 7))
    assert ann(match) is None and "a match needs two rated players" in text(rate(match))
    assert ann("Ann,1600,20", match) == 1577


def test_a_club_can_begin_from_a_start():
    game = "2026-09-05,Open,1,Ann,Bob,1-0"
    assert column(rate(game, start=1700)) == {"Ann": 1730, "Bob": 1670}
    assert any("Nobody has a rating" in note for note in rate(game).notes)


def test_earlier_events_need_an_edition():
    assert "--set edition=DATE" in refusal(rate, "Ann,1800,20", event("1800:1", "2026-06-07"))
    assert ann("Ann,1800,20", event("1800:1", "2026-06-08")) == 1814
    assert ann("Ann,1800,20,,2020-01-01", event("1800:1", "2026-06-07"), settings={"edition": "2026-06-08"}) == 1814


@pytest.mark.parametrize(("old", "new"), [(900, 1300), (1000, 1400), (1001, 1401), (2109, 2110), (2111, 2111)])
def test_the_lift_of_2026(old, new):
    assert ann(f"Ann,{old},20,,2026-06-07", event("1800:1", player="Bob")) == new


def test_only_the_old_scale_is_lifted_and_before_the_first_event():
    assert ann("Ann,1600,20,,2026-06-08", event("1800:1", player="Bob")) == 1600
    old = "Ann,1600,20,,2026-05-01", event("1784:1", "2026-06-08")
    assert (ann(*old, as_of="2026-06-07"), ann(*old)) == (1600, 1798)
    assert "0.64 × 1600 + 760 gives 1784" in text(rate(*old))


def test_the_public_sees_no_k_of_anybody_with_a_birth_date(tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "dwz")
    roster = f"{ROSTER}\nAnn,1730,20,2012-03-04\nBob,1730,20,1970-03-04\nCy,1730,20\nDi,1730,20"
    played = games("2026-09-05,Open,1,Ann,Bob,1-0\n2026-09-05,Open,1,Cy,Di,1-0")
    book.import_results(played, roster=file(roster, "roster.csv"))
    assert "At age 14, K0 is 32" in text(book) and "1730 + 41 ×" in text(book)
    with serving(book.path) as site:
        visitor = Visitor(site)
        rows = {row["player"]: row for row in visitor.get("/api/ratings").json()}
        pages = {name: visitor.get(f"/players/{row['page']}").text for name, row in rows.items()}
    assert rows["Ann"]["index"] == 21
    assert "K0 is 28" in pages["Cy"] and "1730 + 28 ×" in pages["Cy"]
    for name in ("Ann", "Bob"):
        assert "1730 + – ×" in pages[name]
        assert not any(words in pages[name] for words in ("K0", "At age", "Up to age", "0.500", "1750.5"))


def test_erasing_a_junior_keeps_the_ratings(tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "dwz", settings={"edition": "2026-06-08"})
    roster = file(f"{ROSTER}\nAnn Aster,1730,20,2002-03-04\nBob,1730,20", "roster.csv")
    book.import_results(games("2025-09-05,Open,1,Ann Aster,Bob,1/2-1/2"), roster=roster)
    book.erase("Ann Aster", yes=True)
    book.correct(1, result="1-0")  # K only shows now: it is 32 at age 23
    assert sorted(book.standings("Open").table["after"]) == [1716, 1746]

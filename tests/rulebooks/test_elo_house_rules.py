"""Elo's house rules. Between equals a win is worth half of K, so the expected figures need no calculator."""

import random

import pytest
from tiny import GAMES, column, file, rate, refusal

import ratingbook

ROSTER = "player,rating,games,k,list"
WIN = "2025-03-01,,,Ann,Bob,1-0,"
ALL = {
    "provisional_games": 5,
    "provisional_k": 80,
    "k_by_games": "30:40, 10:60",
    "k_by_rating": "2100:24;2400:16",
}


@pytest.mark.parametrize("period", ["game", "month"])
@pytest.mark.parametrize(
    ("rating", "games", "own", "k", "words"),
    [
        (1500, 4, "", 80, "while a rating is provisional"),
        (1500, 5, "", 60, "until a player has 10 games"),
        (2400, 9, "", 60, "until a player has 10 games"),
        (1500, 10, "", 40, "until a player has 30 games"),
        (1500, 30, "", 32, "where no other rule"),
        (1500, "", "", 32, "where no other rule"),
        (2099.4, 30, "", 32, "where no other rule"),
        (2099.5, 30, "", 24, "from a rating of 2100"),
        (2400, "", "", 16, "from a rating of 2400"),
        (2400, 1, 10, 10, "for this player, from the roster"),
    ],
)
def test_k_comes_from_the_first_rule_that_fits(period, rating, games, own, k, words):
    block = f"Ann,{rating},{games},{own},\nBob,{rating},,,\n{WIN}"
    ratings = rate("elo", block, roster=ROSTER, settings={**ALL, "period": period})
    assert column(ratings, "exact")["Ann"] == pytest.approx(rating + k / 2)
    assert f"K is {k} {words}" in str(ratings.explain("Ann"))


def test_a_rating_is_provisional_until_it_rests_on_enough_games():
    block = f"Ann,1500,3,,\nBob,1500,4,,\nCy,1500,,,\n{WIN}\n2025-03-01,,,Cy,Di,1-0,"
    ratings = rate("elo", block, roster=ROSTER, settings={"provisional_games": 5})
    statuses = {"Ann": "provisional", "Bob": "established", "Cy": "established", "Di": "provisional"}
    assert column(ratings, "status") == statuses
    assert column(ratings) == {"Ann": 1516, "Bob": 1484, "Cy": 1516, "Di": 1484}
    assert "provisional, with 4 of the 5 games" in str(ratings.explain("Bob"))


@pytest.mark.parametrize("period", ["game", "event"])
def test_a_provisional_opponent_counts_for_less_only_against_an_established_player(period):
    settings = {"provisional_games": 5, "provisional_weight": 0.25, "period": period}
    ratings = rate("elo", f"Ann,1500,,,\n{WIN}\n2025-03-01,,,Cy,Di,1-0,", roster=ROSTER, settings=settings)
    assert column(ratings) == {"Ann": 1504, "Bob": 1484, "Cy": 1516, "Di": 1484}
    assert "(Bob), score − expected has a weight of 0.25" in str(ratings.explain("Ann"))


@pytest.mark.parametrize(
    ("control", "more", "speed"),
    [
        ("", {}, "standard"), ("G/60", {}, "standard"), ("30+30", {}, "standard"), ("G/55;d5", {}, "standard"),
        ("G/59", {}, "rapid"), ("10+1", {}, "rapid"), ("G/10", {}, "blitz"), ("1+0", {}, "blitz"),
        ("G/45", {"standard_from": 45}, "standard"), ("G/10", {"blitz_up_to": 9}, "rapid"),
    ],
)  # fmt: skip
def test_the_time_control_decides_the_list(control, more, speed):
    ratings = rate("elo", WIN + control, settings={"lists": "speed", **more})
    assert ratings.table.select("list", "rating").rows() == [(speed, 1516), (speed, 1484)]
    assert f"The {speed} list takes games with" in str(ratings.explain("Ann"))


@pytest.mark.parametrize(
    ("second", "lists", "noted"),
    [
        ("5+0", "one", True),
        ("G/60", "one", False),
        ("", "one", False),
        ("5+0", "speed", False),
        ("5+0", "mixed", False),
    ],
)
def test_mixed_speeds_on_one_list_are_noted(second, lists, noted):
    notes = rate("elo", f"{WIN}G/90\n2025-04-01,,,Ann,Bob,0-1,{second}", settings={"lists": lists}).notes
    assert any("1 standard game and 1 blitz game" in note and "(lists)" in note for note in notes) is noted


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"provisional_k": 64}, "needs a “Provisional period”"),
        ({"provisional_games": 2.5}, "a whole number"),
        ({"k_by_games": "10"}, "pairs like 10:60"),
        ({"k_by_games": "10:60,10:40"}, "its own limit"),
        ({"k_by_rating": "24:2100"}, "a K up to 1000"),
        ({"blitz_up_to": 60}, "must be less than"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, words):
    assert words in refusal(rate, "elo", WIN, settings=settings)


def test_compiled_house_rules_give_the_same_bits():
    chance = random.Random(1)
    block = "Ann,2090,28,,\nBob,2390,,,\n" + "\n".join(
        f"2025-03-01,,{turn},{','.join(chance.sample(['Ann', 'Bob', 'Cy', 'Di'], 2))},"
        f"{chance.choice(['1-0', '0-1'])},{chance.choice(['', '5+0'])}"
        for turn in range(1, 100)
    )
    settings = {**ALL, "provisional_weight": 0.5, "lists": "speed"}
    plain, compiled = (rate("elo", block, roster=ROSTER, settings=settings, compiled=flag) for flag in (False, True))
    assert plain.table.equals(compiled.table)


def test_switching_the_lists_on_and_off_loses_nothing(tmp_path):
    def held():
        return {(row["player"], row["list"]): row["rating"] for row in book.ratings().table.rows(named=True)}

    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    games = file(f"{GAMES}\n{WIN}G/90\n2025-03-08,,,Cy,Di,1-0,5+0")
    book.import_results(games, roster=file("player,rating\nAnn,1800\nBob,1800", "roster.csv"))
    book.adjust("Ann", "delta", 10, date="2025-03-15", reason="Appeal")
    book.publish("2025-03-31")
    one_list, issued = held(), str(book.ratings(published="2025-03-31"))

    change = book.configure(settings={"lists": "speed"})
    assert not {"Ann", "Bob"} & set(change.moves["player"])
    book.import_results(
        None, roster=file("player,rating,list\nAnn,1700,blitz\nBob,1900,standard", "new.csv"), update=True
    )
    book.import_results(None, roster=file("player,rating,list\nBob,1800,standard", "newer.csv"), update=True)
    book.adjust("Cy", "delta", 5, date="2025-04-15", list="blitz", reason="Appeal")
    book.publish("2025-04-30")
    by_speed, later = held(), str(book.ratings(published="2025-04-30"))
    assert by_speed == {
        ("Ann", "standard"): 1826, ("Bob", "standard"): 1784,
        ("Ann", "blitz"): 1700, ("Cy", "blitz"): 1521, ("Di", "blitz"): 1484,
    }  # fmt: skip

    change = book.configure(settings={"lists": "one"})
    assert held() == one_list
    assert sum("will not count" in note for note in change.notes) == 2
    assert [str(book.ratings(published=day)) for day in ("2025-03-31", "2025-04-30")] == [issued, later]
    book.configure(settings={"lists": "speed"})
    assert held() == by_speed

"""Lichess's rules: the site's own figures, and each step against a plain reading of the rules."""

import csv
import json
import math
import random
from collections import Counter
from datetime import date, datetime, timedelta

import polars as pl
import pytest
from tiny import column, file, rate

import ratingbook
from ratingbook.rulebooks.interface import glicko, read_time_control

ROSTER = "player,list,rating,rd,volatility,as_of,title"
CLOCKS = {"blitz": "3+2", "rapid": "10+0"}
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}


def official(shared, name):
    with (shared / "official" / "lichess" / name).open(encoding="utf-8") as text:
        return list(csv.DictReader(text))


def game(moment, white, black, score, speed="blitz"):
    when = {"date": f"{moment:%Y-%m-%d}", "time": f"{moment:%H:%M:%S}"}
    return {**when, "white": white, "black": black, "result": RESULTS[score], "time_control": CLOCKS[speed]}


def shown(ratings, player):
    return ratings.history.filter(player=player)["rating"].to_list()


def test_games_between_players_who_are_known_from_their_first(shared):
    rows, wrong = official(shared, "newcomers.csv"), []
    for event in dict.fromkeys(row["event"] for row in rows):
        played, start = [row for row in rows if row["event"] == event], datetime(int(event[:4]), 6, 1)
        speed, multiplier = played[0]["speed"], played[0]["gain_multiplier"]
        games = [
            game(
                start + timedelta(seconds=int(row["seconds"])),
                row["white"],
                row["black"],
                float(row["white_score"]),
                speed,
            )
            for row in played
        ]
        # Only the multipliers of 2021 differ from today's.
        settings = {f"{speed}_gain": multiplier} if start.year == 2021 else {}
        ratings, seen = ratingbook.rate(pl.DataFrame(games), "lichess", settings=settings, exact_names=True), Counter()
        for row in played:
            for side in ("white", "black"):
                ours = shown(ratings, row[side])[seen[row[side]]]
                seen[row[side]] += 1
                if ours != int(row[f"{side}_rating"]) + int(row[f"{side}_change"]) and row not in wrong:
                    wrong.append(row)
    assert len(rows) == 113
    assert [row["note"] for row in wrong] == ["does not match"]


@pytest.mark.parametrize(
    ("name", "start", "games", "exact"),
    [
        ("history-blitz-start.csv", (1500, 500, 0.09), 200, 174),
        ("history-blitz-late.csv", (1813.32, 45.27, 0.08425), 517, 504),
    ],
)
def test_one_player_followed(shared, name, start, games, exact):
    rows = official(shared, name)
    # The files have no dates, so the first game with White's advantage is put at the start of its first day.
    days = pl.Series([float(row["idle_days"]) for row in rows]).cum_sum().to_list()
    first = next((days[at] for at, row in enumerate(rows) if row["advantage"] == "1"), days[-1] + 1)
    played, (rating, rd, volatility) = [], start
    rd = math.sqrt(rd**2 + 0.21436 * days[0] * (volatility * 173.7178) ** 2)  # a roster has no time of day to age from
    roster = [("Followed", "blitz", float(rating), rd, volatility)]
    for at, row in enumerate(rows):
        moment, opponent, score = (
            datetime(2025, 11, 18) + timedelta(days[at] - first),
            f"Opponent {at}",
            float(row["score"]),
        )
        sides = ("Followed", opponent, score) if row["colour"] == "W" else (opponent, "Followed", 1 - score)
        played.append(game(moment, *sides))
        roster.append((opponent, "blitz", int(row["opponent_rating"]) + 0.5, float(row["opponent_rd_fitted"]), None))
    roster = pl.DataFrame(roster, ROSTER.split(",")[:5], orient="row")
    ours = shown(ratingbook.rate(pl.DataFrame(played), "lichess", roster=roster, exact_names=True), "Followed")
    errors = Counter(abs(each - int(row["rating"]) - int(row["change"])) for each, row in zip(ours, rows, strict=True))
    assert errors == {0: exact, 1: games - exact}


def test_two_new_accounts():
    ratings = rate("lichess", "2024-06-01,,,Ann,Bob,1-0,10+0")
    assert column(ratings, on="rapid") == {"Ann": 1745, "Bob": 1258}
    assert column(ratings, "exact") == pytest.approx({"Ann": 1500 + 241.476 * 1.015, "Bob": 1500 - 241.476}, abs=1e-3)
    assert column(ratings, "rd") == pytest.approx({"Ann": 396.69, "Bob": 396.69}, abs=0.005)
    assert set(ratings.table["status"]) == {"provisional"}


@pytest.mark.parametrize(
    ("control", "speed"),
    [
        ("29+0", "ultrabullet"), ("30+0", "bullet"), ("0+1", "bullet"), ("139+1", "bullet"), ("140+1", "blitz"),
        ("479+0", "blitz"), ("480+0", "rapid"), ("1499+0", "rapid"), ("900+15", "classical"), ("21599+0", "classical"),
        ("14400+180", "correspondence"), ("-", "correspondence"), ("1/259200", "correspondence"),
    ],
)  # fmt: skip
def test_an_export_is_rated_on_the_list_of_its_speed(control, speed):
    tags = {"Event": "Rated game", "Site": "https://lichess.org/AAAAaaaa", "White": "ann_1", "Black": "bob_2"}
    tags |= {"Result": "1-0", "UTCDate": "2024.06.01", "UTCTime": "10:00:00", "TimeControl": control}
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 e5 1-0"
    assert ratingbook.rate(file(text, "games.pgn"), "lichess").table["list"].to_list() == [speed, speed]


def test_an_ndjson_export_is_rated_in_playing_order_and_aged_by_its_times():
    players = {"white": {"user": {"name": "ann_1"}}, "black": {"user": {"name": "bob_2"}}}
    common = {"rated": True, "variant": "standard", "status": "resign", "players": players, "moves": "e4 e5"}
    common["clock"] = {"initial": 180, "increment": 2}
    lines = [
        json.dumps({**common, "id": name, "winner": winner, "createdAt": 1_717_236_000_000 + hours * 3_600_000})
        for name, winner, hours in (("BBBBbbbb", "black", 36), ("AAAAaaaa", "white", 0))
    ]
    text = str(ratingbook.rate(file("\n".join(lines), "games.ndjson"), "lichess").explain("ann_1"))
    assert text.index("Beat") < text.index("Lost to") < text.index("In 1.5 days without a game")


def plain_game(player, opponent, score, advantage, multiplier):
    """The textbook's formulas on its own scale, with the volatility found by bisection."""
    (rating, rd, sigma), q = player, 173.7178
    g = 1 / math.sqrt(1 + 3 * (opponent[1] / q) ** 2 / math.pi**2)
    expected = 1 / (1 + math.exp(-g * (rating + advantage - opponent[0]) / q))
    v, phi, a = 1 / (g * g * expected * (1 - expected)), rd / q, math.log(sigma**2)
    delta, low, high = v * g * (score - expected), a - 1, a + 1
    for _ in range(50):
        x = (low + high) / 2
        f = (
            math.exp(x) * (delta**2 - phi**2 - v - math.exp(x)) / (2 * (phi**2 + v + math.exp(x)) ** 2)
            - (x - a) / 0.75**2
        )
        low, high = (x, high) if f > 0 else (low, x)
    phi = 1 / math.sqrt(1 / phi**2 + 1 / v)
    change = q * phi**2 * g * (score - expected)
    return rating + change * (multiplier if change > 0 else 1), max(phi * q, 45), min(math.exp(low / 2), 0.1)


def test_a_season_across_the_start_of_the_advantage_equals_a_plain_loop_and_compiles_to_the_same():
    chance, moment, games, held, last = random.Random(1), datetime(2025, 10, 1), [], {}, {}
    for _ in range(600):
        moment += timedelta(seconds=chance.randrange(60, 30_000))
        speed, score = chance.choice(list(CLOCKS)), chance.choice(list(RESULTS))
        white, black = ((name, speed) for name in chance.sample(["Ann", "Bob", "Cy", "Di"], 2))
        games.append(game(moment, white[0], black[0], score, speed))
        for each in (white, black):
            rating, rd, sigma = held.get(each, (1500, 500, 0.09))
            periods, last[each] = 0.21436 * ((moment - last.get(each, moment)) / timedelta(1)), moment
            held[each] = rating, min(math.sqrt(rd**2 + periods * (sigma * 173.7178) ** 2), 500), sigma
        advantage, multiplier = (
            11.782457 * (moment.date() >= date(2025, 11, 18)),
            {"blitz": 1.005, "rapid": 1.015}[speed],
        )
        held[white], held[black] = (
            plain_game(held[white], held[black], score, advantage, multiplier),
            plain_game(held[black], held[white], 1 - score, -advantage, multiplier),
        )
    table = ratingbook.rate(pl.DataFrame(games), "lichess").table
    assert len(table) == len(held)
    for row in table.rows(named=True):
        rating, _, sigma = held[row["player"], row["list"]]
        assert (row["exact"], row["volatility"]) == pytest.approx((rating, sigma), rel=1e-7)
        assert row["rating"] == math.floor(rating)
    assert ratingbook.rate(pl.DataFrame(games), "lichess", compiled=True).table.equals(table)


def test_the_volatility_after_one_game_is_the_iterations_within_its_tolerance():
    chance = random.Random(2)
    for _ in range(2000):
        volatility, tau = chance.choice([0.0001, 0.06, 0.1]), chance.choice([0.3, 0.75, 1.2])
        variance, g = (
            (chance.uniform(45, 500) / 173.7178) ** 2,
            glicko.weight((chance.uniform(45, 500) / 173.7178) ** 2),
        )
        expected = glicko.expected_score(chance.uniform(-3000, 3000), g, 173.7178)
        gained, surplus = glicko.information(g, expected), g * (chance.choice([0, 0.5, 1]) - expected)
        iterated = glicko.new_volatility(volatility, variance, 1 / gained, surplus, tau)
        assert glicko.volatility_after_one_game(volatility, variance, gained, surplus, tau) == pytest.approx(
            iterated, rel=1e-6
        )


@pytest.mark.parametrize(
    ("day", "settings", "applies"),
    [
        ("2025-11-17", {}, False),
        ("2025-11-18", {}, True),
        ("2025-11-17", {"edition": "2025-11-18"}, True),
        ("2025-11-18", {"edition": "2025-11-17"}, False),
        ("2025-11-18", {"advantage": 0}, False),
    ],
)
def test_a_draw_costs_white_points_once_the_advantage_applies(day, settings, applies):
    ratings = rate("lichess", f"{day},,,Ann,Bob,1/2-1/2,3+2", settings=settings)
    assert (column(ratings, "exact")["Ann"] < 1500) is applies
    assert ("includes +11.78 for White's advantage" in str(ratings.explain("Ann"))) is applies


@pytest.mark.parametrize(
    ("ann", "bob", "result", "name", "value", "words"),
    [
        ("1000,500,0.09", "2800,45,", "1-0", "exact", 1700, "at most 700"),
        ("410,500,0.09", "400,45,", "0-1", "exact", 400, "No rating is lower than 400"),
        ("1500,45,0.09", "1500,45,", "1-0", "rd", 45, "held at its limit of 45"),
        ("1500,45,0.1", "2500,45,", "1-0", "volatility", 0.1, "held at its limit of 0.1"),
        ("1500,10,0.09", "1500,45,", "1-0", "rd", 45, "from 10 to its limit of 45"),
    ],
)
def test_limits(ann, bob, result, name, value, words):
    ratings = rate("lichess", f"Ann,blitz,{ann},,\nBob,blitz,{bob},,\n2024-06-01,,,Ann,Bob,{result},3+2", roster=ROSTER)
    assert column(ratings, name)["Ann"] == value
    assert words in str(ratings.explain("Ann"))


def test_a_human_moves_half_as_far_against_a_bot():
    ratings = rate("lichess", "Bob,,,,,,BOT\n2024-06-01,,,Ann,Bob,0-1,10+0", roster=ROSTER)
    expected = {"Ann": 1500 - 241.476 / 2, "Bob": 1500 + 241.476 * 1.015}
    assert column(ratings, "exact", "rapid") == pytest.approx(expected, abs=1e-3)
    assert column(ratings, "rd", "rapid") == pytest.approx({"Ann": (500 + 396.69) / 2, "Bob": 396.69}, abs=0.005)
    assert "Against a bot" in str(ratings.explain("Ann"))


def test_a_dated_roster_rating_ages_until_the_day_of_the_list():
    block = "Cy,blitz,1600,60,0.06,2024-01-01,\nDi,blitz,1600,60,0.06,,\n2024-04-10,,,Ann,Bob,1-0,3+2"
    rd = column(rate("lichess", block, roster=ROSTER), "rd")
    assert (rd["Cy"], rd["Di"]) == pytest.approx((math.sqrt(60**2 + 0.21436 * 100 * (0.06 * 173.7178) ** 2), 60))


@pytest.mark.parametrize(("on", "noted"), [("", True), ("blitz", False)])
def test_a_roster_on_a_list_without_games_is_noted(on, noted):
    ratings = rate("lichess", f"Ann,{on},1600,60,,,\n2024-04-10,,,Ann,Bob,1-0,3+2", roster=ROSTER)
    assert any("a column “list” that says blitz" in note for note in ratings.notes) is noted


@pytest.mark.parametrize("text", ["1/86400", "1/259200", "10/4320000", "40/120", "40/7200:60", "15+0", "100000+30"])
def test_a_stored_time_control_reads_back_as_it_was(text):
    control = read_time_control(text, in_seconds=True)
    assert read_time_control(str(control)) == control


def test_a_backtest_predicts_with_both_deviations_and_the_advantage():
    games = pl.DataFrame(
        [("2025-11-01", "Cy", "Di"), ("2025-12-01", "Ann", "Bob")], ["date", "white", "black"], orient="row"
    )
    roster = pl.DataFrame({"player": ["Ann", "Bob"], "rating": [1600, 1500], "rd": [60, 80]})
    found = ratingbook.backtest(games.with_columns(result=pl.lit("1-0")), "lichess", roster=roster)
    g = 1 / math.sqrt(1 + 3 * (100 / 173.7178 / math.pi) ** 2)
    assert found.predictions["lichess"].to_list() == pytest.approx([1 / (1 + math.exp(-g * 111.782457 / 173.7178))])

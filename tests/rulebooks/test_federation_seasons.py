"""Seasons that mix every list, date and kind of player, for what must hold under any rules."""

import random
from datetime import date, timedelta
from itertools import pairwise

import polars as pl
import pytest

import ratingbook

RULES = ("uschess", "fide", "glicko", "glicko2")
CONTROLS = ("", "90+30", "G/45;d5", "15+10", "3+2", "1+0")


def season(rules, seed=7):
    chance = random.Random(seed)
    names = [f"Player {number}" for number in range(40)]
    games = []
    for number in range(90):
        day = date(2012 if rules == "uschess" else 2021, 1, 1) + timedelta(
            chance.randrange(5000 if rules == "uschess" else 1800)
        )
        about = {"date": day, "event": f"Open {number}", "time_control": chance.choice(CONTROLS)}
        about |= {"event_start": day - timedelta(chance.choice([0, 2, 20])), "online": chance.random() < 0.2}
        field = chance.sample(names, 8)
        for turn in range(1, 5):
            chance.shuffle(field)
            for white, black in zip(field[::2], field[1::2], strict=True):
                result = chance.choice(["1-0", "0-1", "1/2-1/2"])
                games.append({**about, "round": turn, "white": white, "black": black, "result": result})
    roster = {
        "player": names,
        "rating": [chance.choice([None, chance.randrange(1000, 2700), chance.randrange(1400, 1900)]) for _ in names],
        "games": [chance.choice([None, 0, 3, 20]) for _ in names],
        "born": [chance.choice([None, date(2005, 5, 5)]) for _ in names],
    }
    return pl.DataFrame(games), pl.DataFrame(roster)


@pytest.mark.parametrize("rules", RULES)
def test_compiled_and_interpreted_agree_to_the_bit(rules):
    games, roster = season(rules)
    plain, compiled = (ratingbook.rate(games, rules, roster=roster, compiled=flag) for flag in (False, True))
    assert plain.table.equals(compiled.table)
    assert plain.history.equals(compiled.history)
    assert str(plain.explain("Player 3")) == str(compiled.explain("Player 3"))


@pytest.mark.parametrize("rules", RULES)
def test_every_explanation_adds_up_to_the_rating(rules):
    games, roster = season(rules)
    ratings = ratingbook.rate(games, rules, roster=roster)
    exact = {(player, on): value for player, on, value in ratings.table.select("player", "list", "exact").iter_rows()}
    for player in roster["player"][:10]:
        histories = [history for history in ratings.explain(player).histories if history.steps]
        assert histories
        for history in histories:
            assert history.steps[-1].after == exact.get((player, history.list))
            assert all(one.after in (two.before, None) for one, two in pairwise(history.steps))
            assert all(step.working.lines for step in history.steps)


@pytest.mark.parametrize("rules", RULES)
def test_a_list_does_not_depend_on_where_the_replay_pauses(rules):
    games, roster = season(rules)
    days = games["date"].unique().sort()
    titles = pl.DataFrame({"date": days[:-1], "player": "Player 1", "kind": "title", "value": "FM"})
    plain, paused = (ratingbook.rate(games, rules, roster=roster, adjustments=each) for each in (None, titles))
    assert plain.table.drop("title").equals(paused.table.drop("title"))


def test_a_large_pool_whose_rows_are_fetched_ahead_gives_the_same_ratings(monkeypatch):
    monkeypatch.setattr("ratingbook.engine.loops._CACHED_PLAYERS", 0)
    games, roster = season("glicko")
    plain, compiled = (ratingbook.rate(games, "glicko", roster=roster, compiled=flag) for flag in (False, True))
    assert plain.table.equals(compiled.table)

"""The examples in docs/writing-a-rulebook.md, and what the page promises of the interface."""

import re
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import polars as pl
import pytest
from tiny import column, rate

import ratingbook
from ratingbook.rulebooks import RULEBOOKS, interface

PAGE = (Path(__file__).parents[1] / "docs/writing-a-rulebook.md").read_text("utf-8")
LADDER, LEAGUE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
CLOCKED = """
from ratingbook.rulebooks.interface import ByGame, Player, Rulebook, rule, state

@state
class Timed(Player):
    last_played: int = 0

@rule
def new_rating(player, opponent, game, terms, trace):
    hour = 24 * game.day + game.time // 3600
    waited, player.last_played = hour - (player.last_played or hour), hour
    return player.rating + waited + 100 * game.list_number

class Clocked(Rulebook):
    name = title = summary = "clocked"
    default_start, lists, steps = 1000, ("slow", "fast"), ByGame(new_rating, player=Timed)

    def lists_taking(self, control, start, end, online):
        return {"G/90": ["slow"], "G/5": ["fast"]}.get(control, [])
"""


@pytest.fixture
def register(monkeypatch):
    def register(name, source):
        module = ModuleType(f"ratingbook.rulebooks.{name}")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, vars(module))
        monkeypatch.setitem(RULEBOOKS, name, f"{name}.{name.title()}")

    return register


def test_the_ladder(register):
    register("ladder", LADDER)
    ratings = rate("ladder", "Ann,1200\n2025-01-01,Club,1,Ann,Bob,0-1")
    assert column(ratings) == {"Ann": 1190, "Bob": 1010}
    assert "1200 → 1190" in str(ratings.explain("Ann"))


def test_the_league(register):
    register("league", LEAGUE)
    games = pl.DataFrame({"white": ["Ann"], "black": ["Bob"], "result": ["1-0"]})
    roster = pl.DataFrame({"player": ["Ann"], "rating": [1500], "events": [3]})
    ratings = ratingbook.rate(games, "league", roster=roster, settings={"first_k": 80})
    assert column(ratings) == {"Ann": 1510, "Bob": 1460}
    assert "K is 20, and the score less expectation +0.5." in str(ratings.explain("Ann"))
    assert ratingbook.check_rulebook("league", compiled=False)


def test_a_step_by_game_sees_the_time_of_day_and_the_list(register):
    register("clocked", CLOCKED)
    played = [("01", "22:00", "G/90"), ("01", "23:00", "G/5"), ("02", "01:00", "G/1"), ("02", "03:00", "G/90")]
    rows = [(f"2025-01-{day}", time, control, "Ann", "Bob", "1-0") for day, time, control in played]
    games = pl.DataFrame(rows, ["date", "time", "time_control", "white", "black", "result"], orient="row")
    ratings = ratingbook.rate(games, "clocked")
    assert ratings.table.filter(player="Ann").select("list", "rating", "games").rows() == [
        ("slow", 1005, 2),
        ("fast", 1100, 1),
    ]
    assert "no list takes the time control" in str(ratings.explain("Ann"))


def test_a_field_that_is_not_a_number_is_refused_where_it_is_declared():
    with pytest.raises(TypeError, match=r"Named\.name must be a float"):

        @interface.state
        class Named(interface.Player):
            name: str = ""

    with pytest.raises(TypeError, match="Worded must have from 1 to 6 fields"):

        @interface.noted
        class Worded(NamedTuple):
            words: str


def test_a_step_without_the_mark_is_refused(register):
    with pytest.raises(TypeError, match="new_rating must be marked @rule"):
        register("ladder", LADDER.replace("@rule", ""))

"""A large book rates only the events that one player's ratings rest on. That must not show."""

import random
from datetime import date, timedelta

import polars as pl
import pytest

from ratingbook import Book
from ratingbook.engine import needed_games
from ratingbook.rulebooks import open_rulebook

NAMES = [f"Player {number}" for number in range(60)]


def quads():
    chance = random.Random(1)
    for event in range(50):
        a, b, c, d = chance.sample(NAMES, 4)
        for number, (white, black) in enumerate([(a, b), (c, d), (a, c), (b, d), (d, a), (b, c)]):
            result = chance.choice(["1-0", "0-1", "1/2-1/2"])
            yield date(2005, 1, 1) + timedelta(event // 2), f"Quad {event}", number // 2 + 1, white, black, result


@pytest.mark.parametrize("rules", ["uschess", "uscf-classic"])
@pytest.mark.parametrize("most_events", [3, 5000])
def test_a_players_page_and_working_are_those_of_a_whole_replay(tmp_path, monkeypatch, rules, most_events):
    book = Book.create(tmp_path / "club.ratingbook", rules, start=1500)
    games = pl.DataFrame(list(quads()), ["date", "event", "round", "white", "black", "result"], orient="row")
    book.import_results(games)
    book.publish("2005-01-20")
    for game in (1, 70, 200):
        book.correct(game, result="0-1" if games["result"][game - 1] == "1-0" else "1-0")
    book.adjust(games["white"][0], "delta", 40, date="2005-01-10", reason="ruling")
    players = games["white"].unique().sort()[::8]

    def pages():
        return [
            [str(each) for each in (book.player(p), book.explain(p), book.explain(p, since="last"))] for p in players
        ]

    whole = pages()
    monkeypatch.setattr(type(open_rulebook(rules)), "compile_from", 0)
    monkeypatch.setattr(needed_games, "_MOST_EVENTS", most_events)
    assert pages() == whole

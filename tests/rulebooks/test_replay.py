from dataclasses import replace

import polars as pl
import pytest
from tiny import GAMES, file

from ratingbook.engine.replay import Replay, Watch
from ratingbook.intake.options import Reading
from ratingbook.office.rating import record_of
from ratingbook.rulebooks import open_rulebook

ROWS = """2024-01-01,,1,Ann,Bob,1-0
2024-01-01,,2,Ann,Cy,*
2024-01-01,,3,Ann,Bob,0-1
2023-12-31,,4,Cy,Di,0-1"""


@pytest.mark.parametrize(("rules", "settings"), [("elo", {}), ("ccla", {}), ("glicko", {"period": "game"})])
def test_games_go_by_date_and_then_by_time_of_day(rules, settings):
    rulebook = open_rulebook(rules, 1500, settings)
    record = record_of([file(f"{GAMES}\n{ROWS}")], rulebook, Reading())[0]
    times = pl.Series([23 * 3600, 0, 10 * 3600, 23 * 3600 + 1], dtype=pl.Int32)
    timed = replace(record, games=record.games.with_columns(time=times))
    assert Replay(record, rulebook).season.order.tolist() == [3, 0, 2]
    assert Replay(timed, rulebook).season.order.tolist() == [3, 2, 0]


@pytest.mark.parametrize(
    ("rules", "settings", "by_event"),
    [
        ("uscf-classic", {}, True),
        ("uschess", {}, True),
        ("fide", {}, True),
        ("elo", {"period": "event"}, True),
        ("elo", {"period": "week"}, False),
        ("elo", {}, False),
        ("ccla", {}, False),
        ("glicko2", {}, False),
    ],
)
def test_which_rulebooks_rate_by_event(rules, settings, by_event):
    assert open_rulebook(rules, None, settings).rates_by_event() is by_event


def test_a_watched_players_rows_carry_their_rank_among_everybody():
    rulebook = open_rulebook("uschess")
    roster = file("player,rating,list\nAnn,1500.4,\nBob,1499.6,\nCy,1600,\nDi,1400,\nDi,1400,quick\nEd,,")
    record = record_of([file(GAMES)], rulebook, Reading(), [roster])[0]
    replay = Replay(record, rulebook, watch=Watch([record.names.index(name) for name in ("Bob", "Di", "Ed")]))
    assert replay.watched_table.select("player", "list", "rank").rows() == [
        ("Bob", "regular", 2),
        ("Di", "regular", 4),
        ("Ed", "regular", None),
        ("Di", "quick", 1),
    ]

import polars as pl
import pytest
from tiny import file, for_any_date, refusal

import ratingbook
from ratingbook.rulebooks import RULEBOOKS

ROSTER = "player,rating,games\nAnn,1600,40\nBob,1400,40\nCy,1500,40\nDi,1500,40"


def predict(rules, white="Ann", black="Bob", roster=ROSTER, **options):
    games = file("date,white,black,result\n2025-01-10,Cy,Di,1/2-1/2")
    return ratingbook.predict(games, white, black, rules, roster=file(roster, "roster.csv"), **options)


def at_stake(found):
    return found.table.select("if_win", "if_draw", "if_loss").rows()


def test_elo_stakes_are_the_textbook_ones():
    """1600 expects 0.759747 against 1400."""
    assert at_stake(predict("elo")) == [(7.69, -8.31, -24.31), (24.31, 8.31, -7.69)]


def test_ccla_stakes_are_the_charts():
    assert at_stake(predict("ccla")) == [(6, -10, -26), (26, 10, -6)]


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_the_stakes_are_what_playing_the_game_gives(club, rules):
    options = {"start": 1500, "settings": for_any_date(rules)}
    found = ratingbook.predict(club, "Player 1", "Player 2", rules, **options).table
    for result, columns in {"1-0": ("if_win", "if_loss"), "1/2-1/2": ("if_draw", "if_draw")}.items():
        game = club.tail(1).with_columns(
            pl.col("date") + pl.duration(days=1),
            white=pl.lit("Player 1"),
            black=pl.lit("Player 2"),
            result=pl.lit(result),
        )
        after = dict(ratingbook.rate(pl.concat([club, game]), rules, **options).table.select("player", "exact").rows())
        for row, column in zip(found.iter_rows(named=True), columns, strict=True):
            assert row["rating"] + row[column] == pytest.approx(after[row["player"]], abs=0.011)


def test_the_time_control_decides_the_list():
    roster = "player,rating,games,list\nAnn,1600,40,quick\nBob,1400,40,quick\nCy,1500,40,\nDi,1500,40,"
    found = predict("uscf-classic", roster=roster, control="G/15")
    assert found.table["list"].to_list() == ["quick", "quick"]
    assert at_stake(found)[0] == (8, -8, -24)


def test_chances_are_near_the_truth_and_favour_white(pools):
    games, truth = pools.pool(10, 6, 1500, drift=0, spread=100, advantage=40, draws=0.3, draws_per_100=0)
    found, turned = (ratingbook.predict(games, *pair) for pair in (("Player 1", "Player 2"), ("Player 2", "Player 1")))
    expected = 1 / (1 + 10 ** ((truth[0, 2] - truth[0, 1] - 40) / 400))
    assert found.win + found.draw + found.loss == pytest.approx(1)
    assert found.table["expected"][0] == pytest.approx(expected, abs=0.04)
    assert found.draw == pytest.approx(1.2 * expected * (1 - expected), abs=0.04)
    assert found.win > turned.loss + 0.05
    assert found.table["win"].to_list() == [found.win, found.loss]


def test_a_roster_is_enough():
    found = ratingbook.predict(file("date,white,black,result"), "Ann", "Bob", "elo", roster=file(ROSTER, "roster.csv"))
    assert 0.7 < found.table["expected"][0] < 0.8
    assert at_stake(found)[0] == (7.69, -8.31, -24.31)


def test_a_game_that_the_rules_cannot_rate_still_has_chances():
    found = predict("ccla", black="Newt", roster=ROSTER + "\nNewt,,")
    assert at_stake(found) == [(None, None, None)] * 2
    assert "has no first rating" in found.notes[-1]


def test_a_newcomers_age_does_not_show():
    def shown(born):
        roster = f"player,rating,games,born\nAnn,900,40,\nCy,1500,40,\nDi,1500,40,\nNewt,,,{born}"
        found = predict("uschess", black="Newt", roster=roster)
        return str(found), found.notes

    assert shown("2018-01-01") == shown("2005-01-01")


def test_players_who_are_not_linked_get_a_warning():
    games = file("date,white,black,result\n2025-01-10,Ann,Bob,1-0\n2025-01-10,Cy,Di,1-0")
    assert any("not comparable" in note for note in ratingbook.predict(games, "Ann", "Cy").notes)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"black": "ann"}, "two different players"),
        ({"black": "Bobb"}, "did you mean Bob"),
        ({"on": "2024-01-01"}, "before the last result"),
        ({"control": "slowish"}, "not a time control"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(predict, "elo", **options)

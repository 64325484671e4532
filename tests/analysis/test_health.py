import polars as pl
import pytest
from tiny import file, for_any_date, refusal

import ratingbook
from ratingbook.rulebooks import RULEBOOKS


def health(rules, roster, games, adjustments=None, **options):
    return ratingbook.health(
        file("date,event,round,white,black,result\n" + games.strip()),
        rules,
        roster=file("player,rating,games,peak,floor\n" + roster.strip(), "roster.csv"),
        adjustments=adjustments and file("date,player,kind,value\n" + adjustments, "adjustments.csv"),
        **options,
    )


def test_a_uscf_classic_floor():
    """Ann works out at 1588 and is lifted to 1600."""
    roster = "Ann,1605,80,1830,1600\nBob,1600,40\nCy,1600,40\nDi,1600,40"
    games = "1996-09-07,Quad,1,Ann,Bob,0-1\n1996-09-07,Quad,2,Cy,Ann,1-0\n1996-09-07,Quad,3,Ann,Di,1-0"
    found = health("uscf-classic", roster, games)
    assert found["points"].rows() == [(1996, 12, 0, 0, -17 + 16 + 16 - 16)]
    assert dict(found["classes"].filter(pl.col("players") > 0).select("class", "players").rows()) == {"B": 3, "C": 1}


def test_a_us_chess_bonus():
    """The bonus is the part of the ordinary change that is over 10 x sqrt(4), and is gained on top of it."""
    roster = "Ann,554.22,50\nBob,499.22,50\nCy,494.53,50\nDi,142.69,50"
    games = "2026-08-01,Quad,1,Ann,Bob,1-0\n2026-08-01,Quad,2,Cy,Ann,0-1\n2026-08-01,Quad,3,Ann,Di,1-0"
    table = ratingbook.rate(
        file("date,event,round,white,black,result\n" + games), "uschess", roster=file("player,rating,games\n" + roster)
    ).table
    gain = table.filter(player="Ann")["exact"][0] - 554.22
    assert health("uschess", roster, games)["points"]["bonuses"][0] == pytest.approx((gain - 20) / 2, abs=0.01)


def test_drift_by_year_with_an_elo_floor_and_an_adjustment():
    roster = "Ann,1500,40,,1490\nBob,1500,40\nCy,1616,40\nIdle,2000,40"
    games = "2023-03-01,A,1,Ann,Bob,0-1\n2024-12-31,B,1,Bob,Cy,1-0"
    found = health("elo", roster, games, "2024-02-01,Bob,delta,100")
    assert found["points"].rows() == [(2023, 6, 0, 0, 0), (2024, 0, 0, 100, 0)]
    assert found["drift"].rows() == [(2023, 2, 1503, None, 0, None), (2024, 2, 1616, 113, 1, 116)]


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_the_points_add_up_to_the_change_in_the_pool(club, rules):
    roster = pl.DataFrame({"player": [f"Player {n}" for n in range(24)], "rating": 1800, "games": 50})
    options = {"roster": roster, "settings": for_any_date(rules)}
    found, ratings = ratingbook.health(club, rules, **options), ratingbook.rate(club, rules, **options).table
    assert found["points"].drop("year").sum_horizontal().sum() == pytest.approx(
        ratings["exact"].sum() - 24 * 1800, abs=0.1
    )
    assert found["classes"]["players"].sum() == 24
    assert all(section.chart.svg() for section in found.sections if section.chart)


@pytest.mark.parametrize(("links", "groups"), [(0, 2), (8, 2), (200, 0)])
def test_groups_that_rarely_meet(club, links, groups):
    away = club.with_columns(pl.col("white", "black").str.replace("Player", "Visitor"))
    between = club.head(links).with_columns(black=away["black"].head(links))
    table = ratingbook.health(pl.concat([club, away, between]), "elo")["groups"]
    assert table.select("players", "games", "outside").rows() == [(24, 480 + links, links)] * groups


def test_a_rating_far_from_results_comes_first_and_nobody_is_accused(club):
    adjustments = file("date,player,kind,value\n2021-12-31,Player 5,delta,-500", "adjustments.csv")
    found = ratingbook.health(club, "elo", adjustments=adjustments)
    assert found["gaps"]["player"][0] == "Player 5"
    assert found["gaps"]["gap"][0] == pytest.approx(500, abs=150)
    assert not any(word in str(found).lower() for word in ("cheat", "sandbag", "suspect", "suspicious", "fraud"))


def test_health_needs_a_rulebook(club):
    assert "--rules NAME" in refusal(ratingbook.health, club)
    assert "choose from main" in refusal(ratingbook.health, club, "elo", list_name="blitz")


def test_a_very_wide_spread_takes_few_bands():
    games = "\n".join(f"2025-01-01,Long,{number},Ann,Bob,1-0" for number in range(1, 201))
    found = health("elo", "Ann,1500\nBob,1500", games, settings={"k": 1000, "period": "event"})
    assert len(found["classes"]) <= 26
    assert found["classes"]["players"].sum() == 2

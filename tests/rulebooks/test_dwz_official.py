"""The regulation's example, the live service and the lift of 2026, to the tolerances that come with the figures."""

import re

import polars as pl
import pytest
from tiny import column

import ratingbook

RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
GAMES = ["date", "event", "white", "black", "result"]
IN_WORKING = {
    "start_value": (r"start value is (\d+)", 0),
    "iterated": (r"the result is (\d+)", 0),
    "performance": (r"performance is (\d+)", 1),
    "expected_score": (r"× \(\S+ − ([\d.]+)\) =", 0.002),
    "k": (r"expected\) = \d+ \+ ([\d.]+) ×", 0),
}


def figures(shared, name):
    return pl.read_csv(shared / f"official/dwz/{name}.csv").rows(named=True)


def tables(games, roster):
    return {"games": pl.DataFrame(games, GAMES, orient="row"), "roster": pl.DataFrame(roster), "accept_new": True}


def in_working(ratings, player, name):
    return float(re.findall(IN_WORKING[name][0], " ".join(str(ratings.explain(player)).split()))[-1])


@pytest.fixture(scope="module")
def example(shared):
    roster = [
        row | {"born": (age := row.pop("age")) and f"{2026 - age}-07-01"} for row in figures(shared, "example-roster")
    ]
    games = [
        ("2026-09-05", "Example", row["player"], row["opponent"], RESULTS[row["score"]])
        for row in figures(shared, "example-games")
    ]
    for number, row in enumerate(figures(shared, "example-held-games")):
        roster.append({"player": f"Earlier {number}", "rating": row["opponent_rating"], "index": 20})
        games.append(("2026-07-04", "Earlier", row["player"], f"Earlier {number}", RESULTS[row["score"]]))
    return tables(games, [{name: row.get(name) for name in ("player", "rating", "index", "born")} for row in roster])


def test_the_regulations_example(shared, example):
    ratings, checked = ratingbook.rate(rules="dwz", **example), 0
    for row in figures(shared, "example-expected"):
        assert column(ratings)[row["player"]] == row["new_rating"]
        checked += 1
        for name, (_, within) in IN_WORKING.items():
            if row[name] is not None:
                assert in_working(ratings, row["player"], name) == pytest.approx(row[name], abs=within), row
                checked += 1
    assert checked == 46
    compiled = ratingbook.rate(rules="dwz", compiled=True, **example)
    assert compiled.table.equals(ratings.table) and str(compiled.explain("P011")) == str(ratings.explain("P011"))


def test_the_standings_have_the_examples_performances(shared, example, tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "dwz")
    book.import_results(example["games"], roster=example["roster"], accept_new=True)
    found = dict(book.standings("Example").table.select("player", "performance").rows())
    for row in figures(shared, "example-expected")[:8]:
        assert found[row["player"]] == (row["performance"] and in_working(book, row["player"], "performance"))


def test_the_live_expectations(shared):
    rows = figures(shared, "live-expectations")
    for row in rows:
        roster = {"player": ["Ann", "Bob"], "rating": [row["white_rating"], row["black_rating"]]}
        games = [("2026-07-04", "Cup", "Cy", "Di", "1-0"), ("2026-09-05", "Open", "Ann", "Bob", "1-0")]
        found = ratingbook.backtest(rules="dwz", **tables(games, roster)).predictions["dwz"]
        assert found.to_list() == pytest.approx([row["white_expected"]], abs=1e-6)
    assert len(rows) == 4


def test_the_live_evaluations(shared):
    known, unknown = figures(shared, "live-evaluations")
    # The second player's opponents are not known. These five stand in, as they give the published expected score.
    for row, opponents, born in (
        (known, known["opponent_ratings"], "1980-01-01"),
        (unknown, "1645 1645 1645 1618 1665", "2010-01-01"),
    ):
        ratings, draws = [int(each) for each in opponents.split()], int(2 * row["score"])
        roster = [{"player": "Ann", "rating": row["rating"], "index": row["index"], "born": born}]
        roster += [{"player": f"Rival {at}", "rating": rating, "index": 20} for at, rating in enumerate(ratings)]
        games = [("2026-09-05", "Open", "Ann", f"Rival {at}", "1/2-1/2") for at in range(draws)]
        found = ratingbook.rate(rules="dwz", **tables(games, roster))
        assert (column(found)["Ann"], column(found, "index")["Ann"]) == (row["new_rating"], row["new_index"])
        assert in_working(found, "Ann", "k") == row["k"]
        assert in_working(found, "Ann", "expected_score") == round(row["expected_score"], 3)


def test_the_lift(shared):
    rows = figures(shared, "uplift")
    roster = [{"player": f"Old {row['before']}", "rating": row["before"], "as_of": "2026-06-01"} for row in rows]
    found = column(ratingbook.rate(rules="dwz", **tables([("2026-09-05", "Open", "Cy", "Di", "1-0")], roster)))
    assert [found[f"Old {row['before']}"] for row in rows] == [row["after"] for row in rows] and len(rows) == 3

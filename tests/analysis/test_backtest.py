import math
from datetime import date

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from tiny import file, refusal

import ratingbook
from ratingbook.analysis import fit
from ratingbook.rulebooks import RULEBOOKS

AUGUST, SEPTEMBER = date(2021, 8, 1), date(2021, 9, 1)


def games(text):
    return file("date,white,black,result\n" + text.strip())


def row(found, model):
    return found.table.row(by_predicate=pl.col("model") == model, named=True)


def written(club):
    """With events that run from the 15th into the next month, and every seventh game dated only by its year."""
    number = pl.int_range(pl.len())
    return club.with_columns(
        event=pl.when(number % 7 > 0).then((pl.col("date") - pl.duration(days=14)).dt.strftime("Open %Y %m")),
        date=pl.when(number % 7 == 0).then(pl.lit("2021.??.??")).otherwise(pl.col("date").cast(pl.String)),
        later=(number % 7 == 0) | (pl.col("date") >= AUGUST),
    )


def predictions(table, **options):
    found = ratingbook.backtest(table, since="2021-05-01", tune=True, start=1500, events="named", **options)
    assert {*RULEBOOKS, "elo-tuned", "glicko2-tuned", "strength"} - set(found.predictions.columns) == {"dwz"}
    assert any(note.startswith("dwz is left out") for note in found.notes)  # its rules are newer than these games
    return found.predictions.drop("score")


def test_no_later_result_reaches_an_earlier_prediction(club):
    """August's own results, all after them and all of an unknown month are changed. Nothing up to August may move."""
    table = written(club)
    changed = table.with_columns(result=pl.when("later").then(pl.lit("0-1")).otherwise("result"))
    before, after = predictions(table), predictions(changed)
    early = pl.col("date") < SEPTEMBER
    assert before.filter(early)["date"].max().month == 8
    assert_frame_equal(before.filter(early), after.filter(early), check_exact=True)
    for model in before.columns[3:]:
        assert (before.filter(~early)[model] != after.filter(~early)[model]).any(), model


def test_nor_do_later_pairings_or_players(club):
    later = club.filter(pl.col("date") >= SEPTEMBER)
    short = club.filter(pl.col("date") < SEPTEMBER)
    strangers = later.with_columns(white=pl.lit("Stranger"))
    whole = predictions(pl.concat([short, later, strangers]).sort("date", maintain_order=True))
    assert_frame_equal(predictions(short), whole.filter(pl.col("date") < SEPTEMBER), abs_tol=1e-9, rel_tol=0)


def test_nor_does_a_roster_rating_taken_after_the_games(club):
    def run(rating):
        return predictions(club, roster=file(f"player,rating,as_of\nPlayer 3,{rating},2021-12-31", "roster.csv"))

    assert_frame_equal(run(900), run(2300), check_exact=True)


def test_elo_is_scored_as_by_hand():
    """Ann is 1516 to 1484 at January's close, and stays so for both of February's games."""
    found = ratingbook.backtest(games("2025-01-10,Ann,Bob,1-0\n2025-02-03,Ann,Bob,1-0\n2025-02-10,Bob,Ann,1/2-1/2"))
    ann = 1 / (1 + 10 ** (-32 / 400))
    losses = [-math.log(ann), -(math.log(ann) + math.log(1 - ann)) / 2]
    elo, margin = row(found, "elo"), 1.96 * abs(losses[0] - losses[1]) / 2
    assert found.table.columns[:4] == ["model", "games", "log_loss", "brier"]
    assert elo["games"] == 2
    assert elo["log_loss"] == pytest.approx(sum(losses) / 2, abs=1e-6)
    assert elo["log_loss_high"] == pytest.approx(sum(losses) / 2 + margin, abs=1e-6)
    assert elo["brier"] == pytest.approx(((1 - ann) ** 2 + (ann - 0.5) ** 2) / 2, abs=1e-6)


def test_only_games_of_a_known_month_are_scored():
    text = (
        "2024.01.10,Ann,Bob,1-0\n2024.??.??,Ann,Bob,1-0\n2025.03.??,Ann,Bob,1-0\n2025.04.02,Ann,Bob,0-1\n,Ann,Bob,1-0"
    )
    found = ratingbook.backtest(games(text), date="2025-06-01")
    assert found.predictions["date"].to_list() == [date(2025, 3, 31), date(2025, 4, 2)]
    assert set(found.table["games"]) == {2}
    assert found.predictions["elo"][0] > 1 / (1 + 10 ** (-32 / 400))  # both of 2024's games were learnt from


def test_a_rulebook_that_cannot_rate_the_history_is_left_out_with_a_note(club):
    found = ratingbook.backtest(club)
    assert "ccla" not in found.table["model"]
    assert [note.choices[0].answer for note in found.notes if note.startswith("ccla is left")] == [{"start": "RATING"}]


def test_the_named_rulebook_keeps_its_settings_and_lends_its_roster():
    roster = file("player,rating,list\nAnn,1700,regular\nBob,1500,regular\nBob,2000,quick", "roster.csv")
    found = ratingbook.backtest(games("2025-01-10,Ann,Bob,1-0"), "uscf-classic", roster=roster, since="2025-01-01")
    assert found.predictions["elo"][0] == pytest.approx(1 / (1 + 10 ** (-200 / 400)))
    still = ratingbook.backtest(games("2025-01-10,Ann,Bob,1-0\n2025-02-10,Ann,Bob,1-0"), "elo", settings={"k": 0})
    assert (still.predictions["elo"][0], row(still, "elo")["settings"]) == (0.5, "k=0")


def test_tuning_follows_the_pool_and_scores_only_later_games(pools):
    def best_k(drift):
        found = ratingbook.backtest(pools.pool(40, 36, 200, drift=drift, spread=100).games, tune=True)
        assert found.predictions["date"].min() == date(2022, 7, 1)
        assert row(found, "elo-tuned")["log_loss"] < row(found, "elo")["log_loss"] + 0.002
        return float(row(found, "elo-tuned")["settings"].removeprefix("k="))

    assert best_k(0) < 16 < 25 < best_k(250)


def test_each_month_starts_from_the_month_before(club, monkeypatch):
    starts, solve = [], fit.most_probable
    monkeypatch.setattr(fit, "most_probable", lambda *given: starts.append(np.ptp(given[3][:24])) or solve(*given))
    ratingbook.backtest(club)
    assert len(starts) >= 11
    assert starts[0] == 0 < min(starts[1:])


def test_the_fit_is_calibrated_on_a_simulated_pool(pools):
    found = ratingbook.backtest(pools.pool(100, 18, 600).games, since="2021-04-01")
    tenths = found.calibration.filter(model="strength")
    assert tenths["games"].sum() == 15 * 600
    assert ((tenths["scored"] - tenths["expected"]).abs() < 3 * 0.5 / tenths["games"].sqrt()).all()


def test_the_fit_beats_tuned_elo_and_glicko_on_master_games(shared):
    masters = pl.read_parquet(shared / "history" / "masters-1970-2016.parquet").filter(pl.col("date") >= "2009")
    found = ratingbook.backtest(masters, since="2015-01-01", tune=True, accept_new=True, overlap="same")
    assert found.table["model"][0] == "strength"
    assert row(found, "strength")["log_loss"] < 0.98 * min(
        row(found, name)["log_loss"] for name in ("elo", "elo-tuned")
    )
    assert row(found, "glicko2-tuned")["behind_low"] > 0


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("2025-01-10,Ann,Bob,1-0", {}, "two months"),
        ("2024.??.??,Ann,Bob,1-0\n2025.??.??,Ann,Bob,1-0", {}, "known month"),
        ("2025-01-10,Ann,Bob,1-0", {"since": "2026-01-01"}, "the last is of 2025-01-10"),
        ("2025-01-10,Ann,Bob,1-0\n2025-02-10,Ann,Bob,1-0", {"tune": True}, "tuning needs"),
        ("2025-01-10,Ann,Bob,1-0", {"since": "soon"}, "not a clear date"),
        ("2025-01-10,Ann,Bob,1-0", {"settings": {"k": 9}}, "--rules NAME"),
    ],
)
def test_refusals(text, options, words):
    assert words in refusal(ratingbook.backtest, games(text), **options)


def test_a_calibration_that_lacks_games_says_so(club):
    tiny = ratingbook.backtest(games("2025-01-01,Ann,Bob,1-0\n2025-02-01,Ann,Bob,1-0"))
    assert "Calibration" not in str(tiny)
    assert "No calibration is shown, as it needs 10 games" in tiny.notes[-1]
    assert "fewer than 10 games in it" in str(ratingbook.backtest(club.head(120)))

"""A server replays the book again and again, so a replay must not wait for the cycle collector."""

import gc
import weakref

import pytest
from tiny import file, for_any_date

import ratingbook
from ratingbook.engine.replay import Replay
from ratingbook.intake.proposal import Proposal
from ratingbook.rulebooks import RULEBOOKS


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_a_preview_leaves_no_pool_behind(rules, tmp_path, monkeypatch):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", rules, start=1500, settings=for_any_date(rules))
    book.import_results(file("date,white,black,result\n2025-01-01,Ann,Bob,1-0"))
    pools, run = [], Replay._run
    monkeypatch.setattr(Replay, "_run", lambda replay: run(replay) or pools.append(weakref.ref(replay.pool)))
    gc.disable()
    try:
        book.correct(1, result="0-1", dry_run=True)
        assert pools
        assert not any(pool() for pool in pools)
    finally:
        gc.enable()


def test_an_import_leaves_no_proposal_behind(tmp_path, monkeypatch):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    proposals, begin = [], Proposal.__init__
    monkeypatch.setattr(
        Proposal, "__init__", lambda made, *given: begin(made, *given) or proposals.append(weakref.ref(made))
    )
    games = "date,white,black,result\n2025-01-01,Ann,Bob,1-0"
    gc.disable()
    try:
        book.import_results(file(games))
        ratings = ratingbook.rate(file(games), "elo")
        assert (len(ratings.table), [each() for each in proposals]) == (2, [None, None])
    finally:
        gc.enable()

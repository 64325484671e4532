import runpy
from pathlib import Path

SCHOOLS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/schools.py"))


def test_three_school_years_give_no_game_to_the_wrong_child(tmp_path):
    terms = SCHOOLS["Terms"](
        children=90, tournaments=3, entries=24, namesakes=0.08, moves=0.15, typos=0.1, initials_only=0.05
    )
    federation = SCHOOLS["Federation"](tmp_path, terms)
    federation.run()
    counts = sum(federation.counts.values(), start=type(federation.counts["typed"])())
    assert counts["entries"] > 150
    assert counts["questions"] > 0
    assert federation.faults == []

"""The compiled path, in processes of its own, on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ratingbook

SCRIPT = """
import io, ratingbook
print(ratingbook.rate(io.StringIO("white,black,result\\nAnn,Bob,1-0"), "elo", compiled=True).table["rating"][0])
"""


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(
        Path(ratingbook.__file__).parent, tmp_path / "ratingbook", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


def start(copy, script=SCRIPT, **environment):
    variables = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    variables |= {"PYTHONPATH": str(copy), **environment}
    return subprocess.Popen(
        [sys.executable, "-c", script], env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_two_processes_share_a_cold_cache_and_a_changed_helper_is_noticed(copy):
    assert [each.communicate()[0] for each in [start(copy), start(copy)]] == ["1516\n"] * 2
    assert list(copy.rglob("*.nbc"))
    helper = copy / "ratingbook/rulebooks/arithmetic.py"
    helper.write_text(helper.read_text("utf-8").replace("return 1.0 / (1.0 +", "return 0.5 / (1.0 +"), "utf-8")
    assert start(copy).communicate()[0] == "1524\n"


def test_a_changed_constant_of_the_model_is_noticed(copy):
    dates, helper = copy / "ratingbook/model/dates.py", copy / "ratingbook/rulebooks/arithmetic.py"
    dates.write_text(dates.read_text("utf-8") + "\nTOP = 1.0\n", "utf-8")
    source = helper.read_text("utf-8").replace("return 1.0 / (1.0 +", "return TOP / (1.0 +")
    helper.write_text(source.replace("import math\n", "import math\nfrom ratingbook.model.dates import TOP\n"), "utf-8")
    assert start(copy).communicate()[0] == "1516\n"
    dates.write_text(dates.read_text("utf-8").replace("TOP = 1.0", "TOP = 0.5"), "utf-8")
    assert start(copy).communicate()[0] == "1524\n"


def test_a_damaged_cache_is_compiled_again(copy):
    start(copy).communicate()
    for cached in copy.rglob("*.nb[ci]"):
        cached.write_bytes(cached.read_bytes()[:40])
    assert start(copy).communicate()[0] == "1516\n"


def test_an_install_with_nowhere_to_write(copy):
    # A file where each folder would go stops even the superuser.
    blocked = copy / "ratingbook/engine/__pycache__"
    blocked.touch()
    assert start(copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)).communicate()[0] == "1516\n"


LADDER = """
from ratingbook.rulebooks.interface import ByGame, rule

@rule
def new_rating(player, opponent, game, terms, trace):
    return player.rating + 10 * (game.half_points - 1)

STEPS = ByGame(new_rating)
"""
COMMAND = """
import ladder
from ratingbook.cli import main
from ratingbook.rulebooks.ccla import Ccla
Ccla.steps, Ccla.compile_from = ladder.STEPS, 0
Ccla.pool = Ccla.__base__.pool
main(["rate", ladder.__file__.replace(".py", ".csv"), "--rules", "ccla", "--start", "1000", "--format", "csv"])
"""


def test_only_a_first_compile_is_announced_and_changed_steps_of_another_package_are_noticed(copy):
    (copy / "ladder.csv").write_text("date,white,black,result\n2025-01-01,Ann,Bob,1-0", "utf-8")
    for stake, is_first in ((10, True), (10, False), (200, True)):
        (copy / "ladder.py").write_text(LADDER.replace("10", str(stake)), "utf-8")
        ratings, notes = start(copy, COMMAND).communicate()
        assert f",{1000 + stake}," in ratings
        assert ("Compiling the rules" in notes) == is_first

"""What Windows and Intel Macs need, as far as it can be tried on any system."""

import asyncio
import socket
import tomllib
from pathlib import Path

import pytest
import tiny
from packaging.requirements import Requirement

from ratingbook.cli import windows
from ratingbook.engine import runners
from ratingbook.web.windows_loop import next_visitor


@pytest.fixture
def on_windows(monkeypatch, tmp_path):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    monkeypatch.chdir(tmp_path)
    Path("[old] games").mkdir()
    for name in ("Ann", "Cy"):
        Path("[old] games", f"{name}.csv").write_text(f"date,white,black,result\n2025-03-01,{name},Bob,1-0\n")


def test_wildcards_stand_for_files(on_windows, run):
    read = run("read", "[old] games/*.csv")
    assert (read.code, "Ann" in read.out, "Cy" in read.out) == (0, True, True)
    assert "*.pgn: the file cannot be read" in run("read", "*.pgn").err


def test_a_pending_result_is_no_wildcard_and_a_number_may_keep_its_quotes(on_windows, run):
    run("init", "club.ratingbook", "--rules", "elo")
    assert run("add", "Ann", "Bob", "*", "--date", "2025-03-01", "--event", "Open").code == 0
    for event in (["--event", "'#1'"], ["--event='#1'"]):
        assert "Bob" in run("games", *event).out


def test_a_visitor_who_drops_does_not_end_the_listening():
    async def accept(listener):
        if failures:
            raise failures.pop()
        return "visitor"

    failures = [OSError(22, "The specified network name is no longer available"), ConnectionResetError()]
    with socket.socket() as listener:
        assert asyncio.run(next_visitor(accept, listener)) == "visitor"
    failures = [OSError(9, "closed")]
    with pytest.raises(OSError, match="closed"):
        asyncio.run(next_visitor(accept, listener))


def test_a_job_for_the_compiler_is_rated_without_numba(monkeypatch):
    monkeypatch.setattr(runners, "has_numba", lambda: False)
    monkeypatch.setattr("ratingbook.engine.compiler.compiled", None)
    rated = tiny.rate("elo", "Ann,1500\nBob,1500\n2025-03-01,Open,1,Ann,Bob,1-0", compiled=True, settings={"k": 20})
    assert tiny.column(rated) == {"Ann": 1510, "Bob": 1490}


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("linux", "armv7l", False),
        ("win32", "AMD64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
    ],
)
def test_numba_is_required_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    numba = next(each for each in map(Requirement, project["dependencies"]) if each.name == "numba")
    assert numba.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel

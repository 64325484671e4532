"""The Linux launcher, with a stand-in for pip and for the browser."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it runs a shell script")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def computer(tmp_path):
    """The environment of a home folder with a space in its name, in which only `dirname` and `sh` are installed."""
    (tools := tmp_path / "bin").mkdir()
    for name in ("dirname", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    (home := tmp_path / "my home").mkdir()
    return {"HOME": str(home), "PATH": str(tools), "PYTHONPATH": str(ROOT / "src")}


@pytest.mark.parametrize("version", ["no Python", "Python 3.9.6"])
def test_it_says_what_it_needs(computer, version):
    if version != "no Python":
        script(Path(computer["PATH"], "python3"), f'[ "$1" = --version ] && echo {version}')
    done = subprocess.run([ROOT / "start-linux.sh"], env=computer, input="", capture_output=True, text=True)
    assert done.returncode == 1 and f"needs Python 3.11 or later, and this computer has {version}." in done.stdout


def test_it_installs_opens_the_desk_and_starts_only_once(computer, tmp_path):
    home, opened, installs = Path(computer["HOME"]), tmp_path / "opened", tmp_path / "installs"
    python = f'exec "{sys.executable}" "$@"'
    script(Path(computer["PATH"], "python3"), python)
    stand_in = f'case "$2" in pip) echo "$@" >> "{installs}"; exit;; "import pip") exit;; esac; {python}'
    script(home / ".ratingbook/program/bin/python", stand_in)
    os.mkfifo(opened)
    computer["BROWSER"] = str(script(tmp_path / "browser", f'printf %s "$1" > "{opened}"'))

    def double_click():
        return subprocess.Popen([ROOT / "start-linux.sh"], env=computer, cwd="/", stdout=-1, start_new_session=True)

    with double_click() as first, httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as browser:
        try:
            assert b"Setting up" in first.stdout.readline() and b"The desk is at" in first.stdout.readline()
            form = LexborHTMLParser(browser.get(link := opened.read_text()).text)
            given = {"club": "Rooks", "rules": "elo", "name": "Olive", "password": "p" * 10, "again": "p" * 10}
            browser.post(link, data=given | {"token": form.css_first("[name=token]").attributes["value"]})
            assert (home / "Chess ratings/club.ratingbook").exists()
            with double_click() as second:
                assert browser.get(opened.read_text()).url.path == "/desk" and second.wait() == 0
        finally:
            os.killpg(first.pid, signal.SIGTERM)
    (install,) = installs.read_text().splitlines()
    assert install.endswith(str(ROOT.resolve()))

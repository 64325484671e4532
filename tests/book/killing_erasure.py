"""Run as a script: erases a player from copies of a folder in child processes, each killed at a random moment."""

import os
import random
import shutil
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

from ratingbook.ledger import rewriting
from ratingbook.office.book import Book


def child(folder, player, delay):
    """The timer starts with the first row that is rewritten. With no delay, the time from then on is noted."""
    rewrite, began = rewriting.rewrite, []

    def rewriting_rows(*arguments):
        began.append(time.perf_counter())
        signal.setitimer(signal.ITIMER_REAL, delay)
        rewrite(*arguments)

    rewriting.rewrite = rewriting_rows
    Book.open(folder / "club.ratingbook").erase(player, yes=True)
    if delay:
        signal.pause()
    folder.with_suffix(".seconds").write_text(str(time.perf_counter() - began[0]))


def run(original, name, player, delay):
    folder = shutil.copytree(original, original.with_name(name))
    if (process := os.fork()) == 0:
        try:
            child(folder, player, delay)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


if __name__ == "__main__":
    original, player, kills = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    for module in ("rapidfuzz.fuzz", "ratingbook.rulebooks.elo", "ratingbook.office.erasing.erase"):
        import_module(module)  # once, and not in every child
    run(original, "whole", player, 0)
    seconds, chance = float(original.with_name("whole.seconds").read_text()), random.Random(7)
    for number in range(kills):
        delay = 1e-6 + seconds * ((number + chance.random()) / kills) ** 2
        assert run(original, f"killed-{number}", player, delay) == -signal.SIGALRM

"""How much a file of crosstables may hold. Readers count first, so that they refuse before the slow work."""

from ratingbook.model.problems import Place, Problem, Refused

MOST = {"lines": 100_000, "rows": 100_000, "players": 100_000, "cells": 2_000_000, "rounds": 999, "sections": 1000}


def check(file_name: str, **counts: int) -> None:
    for what, found in counts.items():
        if found > MOST[what]:
            message = f"the crosstable has more than {MOST[what]:,} {what}; split it, or give a table of games"
            raise Refused(Problem(message, Place(file_name)))


def lines_of(file_name: str, text: str) -> list[str]:
    check(file_name, lines=text.count("\n") + (not text.endswith("\n")))
    return text.split("\n")

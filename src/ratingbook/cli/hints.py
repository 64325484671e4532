"""The commands that help when something is not found. The library names none, as the desk shows its messages too."""

from ratingbook.model.problems import Problem

HINTS = {
    "no-book": "`ratingbook init` starts one",
    "no-event": "`ratingbook events` lists them",
    "no-fixture": "`ratingbook league fixtures` lists them",
    "no-game": "`ratingbook games` shows the ids",
    "no-adjustment": "`ratingbook adjustments` shows the ids",
    "no-change": "`ratingbook log` shows the ids",
    "nothing-published": "`ratingbook publish` issues one",
    "not-set": "`ratingbook settings` shows what is",
}


def with_hint(problem: Problem) -> Problem:
    hint = HINTS.get(problem.code)
    return problem._replace(message=f"{problem.message}; {hint}") if hint else problem

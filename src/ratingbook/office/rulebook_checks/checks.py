"""Tries a rulebook on invented seasons, for the faults that any rulebook can have."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.engine.runners import has_numba
from ratingbook.intake.options import Reading
from ratingbook.model.dates import day_number
from ratingbook.model.problems import Problem, Refused
from ratingbook.office.book import Book
from ratingbook.office.rating import record_of
from ratingbook.office.rulebook_checks import seasons
from ratingbook.office.rulebook_checks.seasons import TrialSeason
from ratingbook.rulebooks import RULEBOOKS, open_rulebook, packages, rulebook_class
from ratingbook.rulebooks.mistakes import declaration_mistakes, error_in_words
from ratingbook.rulebooks.notes import SLOT, read_steps
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.procedures import ByEvent
from ratingbook.views.explainer import Explainer
from ratingbook.views.explanation import Step

_PASSED = {
    "fails": "It rates and explains every season.",
    "not-finite": "Every rating is a finite number, even with dates, figures and settings at their limits.",
    "steps-do-not-add-up": "Each player's steps add up to their rating.",
    "compiled-differs": "Compiled rules give the same bits as plain ones.",
    "order-matters": "The order of rows changes nothing.",
    "book-differs": "A book gives the same ratings as `rate`.",
    "age-not-private": "A working that depends on a birth date is marked as private.",
}
Check = Callable[[TrialSeason, Replay], str | None]
"""Takes a season and its plain replay, and returns what is wrong, if anything is."""


def check_rulebook(
    rules: str, *, settings: Mapping[str, Sequence[object]] | None = None, seed: int = 0, compiled: bool = True
) -> list[str]:
    """Try an installed rulebook on invented seasons, and return a sentence for each check that it has passed.

    `settings` has the values to try for each setting, such as its lowest and highest. A setting with choices is tried
    with all of them, unless it is given. Another `seed` gives other seasons. `compiled=False` leaves out the one
    slow check, as does an install without Numba.

    Raises Refused, with a problem for each check that fails. The checks cannot tell whether it follows its regulation.
    """
    rulebook = rulebook_class(rules)
    if rules in RULEBOOKS and rules in packages.offered():
        raise Refused(f"ratingbook has its own {rules!r}, so the package's is never used; rename it", code="name-taken")
    if mistakes := declaration_mistakes(rules, rulebook):
        raise Refused(Problem(each, code="broken-rulebook") for each in mistakes)
    values = {**{each.name: list(each.choices) for each in rulebook.known_settings if each.choices}, **(settings or {})}
    for name, tried in values.items():
        for value in tried:
            open_rulebook(rules, None, {name: value})  # a slip in `settings` is no fault of the rulebook
    always: dict[str, Check] = {"not-finite": _finite, "steps-do-not-add-up": _adds_up}
    always |= {"compiled-differs": _compiles} if compiled and has_numba() else {}
    once: dict[str, Check] = {"order-matters": _any_order, "book-differs": _in_a_book, "age-not-private": _hides_ages}
    found: dict[str, Problem] = {}

    def run(tries: Sequence[TrialSeason], checks: Mapping[str, Check]) -> None:
        with _reporting(found, "fails", tries[0]):
            season, replay = _first_rated(rules, tries)
            for _, step in _steps(replay):
                step.describe()
            for code, check in checks.items():
                with _reporting(found, code, season):
                    if code not in found and (fault := check(season, replay)):
                        raise Refused(fault)

    run([seasons.ordinary(rulebook, seed)], always | once)
    for number in range(max([4, *map(len, values.values())])):
        if not found:  # a fault is easiest to follow in the first season that shows it
            run(seasons.extreme(rulebook, 100 * seed + number, values), always)
    if found:
        raise Refused(found.values())
    return [_PASSED[code] for code in ("fails", *always, *once)]


@contextmanager
def _reporting(found: dict[str, Problem], code: str, season: TrialSeason) -> Iterator[None]:
    """Keep the first failure of each check as a problem, and go on with the other checks."""
    try:
        yield
    except Exception as error:
        what = error.problems[0].message if isinstance(error, Refused) else error_in_words(error)
        found.setdefault(code, Problem(f"in {season.label}: {what}{_likely_cure(error)}", code=code))


def _likely_cure(error: Exception) -> str:
    if isinstance(error, AttributeError):
        if error.obj is Pool.terms:
            return "; set `self.terms` in the pool's `__init__`, and return that pool from the rulebook's `pool`"
        return "; mend the name, or declare the field in a @state class and name that class in `steps`"
    if isinstance(error, KeyError) and isinstance(kind := next(iter(error.args), None), type):
        return f"; put @noted on the line above {kind.__name__}"
    return "; check that each step returns what it should" if isinstance(error, TypeError) else ""


def _replay(rules: str, season: TrialSeason) -> Replay:
    rulebook = open_rulebook(rules, season.start, season.settings)
    record = record_of([season.games], rulebook, Reading(), [season.roster])[0]
    return Replay(record, rulebook, Scope(compiled=False), Watch("all"))


def _first_rated(rules: str, tries: Sequence[TrialSeason]) -> tuple[TrialSeason, Replay]:
    """Return the first of the seasons that the rules do not refuse."""
    for season in tries[:-1]:
        with suppress(Refused):
            return season, _replay(rules, season)
    return tries[-1], _replay(rules, tries[-1])


def _steps(replay: Replay) -> Iterator[tuple[tuple[int, str], Step]]:
    """Yield every step, after its player and list."""
    explainer = Explainer(replay)
    for player in range(len(replay.record.players)):
        for name, steps in explainer.steps(player).items():
            yield from (((player, name), step) for step in steps)


def _finite(season: TrialSeason, replay: Replay) -> str | None:
    may_lapse = isinstance(replay.rulebook.steps, ByEvent)  # only such steps can leave a player unrated
    for (player, _), step in _steps(replay):
        if not (may_lapse if step.after is None else isfinite(step.after)):
            return f"{replay.record.name(player)}'s rating went from {step.before} to no finite number; limit it"
    return None


def _adds_up(season: TrialSeason, replay: Replay) -> str | None:
    held: dict[tuple[int, str], float | None] = {}
    advice = "change a rating only in its own step, or by `change_by_rules`"
    for slot, step in _steps(replay):
        if held.get(slot) not in (None, step.before):
            who = replay.record.name(slot[0])
            return f"a step of {who} ends at {held[slot]}, but the next starts at {step.before}; {advice}"
        held[slot] = step.after
    for player, name, exact in replay.table.select("number", "list", "exact").iter_rows():
        if held.get((player, name), exact) != exact:
            who = replay.record.name(player)
            return f"the steps of {who} end at {held[player, name]}, but the list has {exact}; {advice}"
    return None


def _compiles(season: TrialSeason, replay: Replay) -> str | None:
    def noted(run: Replay) -> str:
        by_slot = run.notes[run.notes[:, SLOT].argsort(kind="stable")]
        return repr([(replace(step, rows=[]), step.notes) for step in read_steps(by_slot)])

    # A large job runs with nobody watched, which takes other branches.
    watched, alone = (
        Replay(replay.record, replay.rulebook, Scope(compiled=True), watch) for watch in (replay.watch, Watch())
    )
    if noted(watched) == noted(replay) and alone.table.equals(replay.table):
        return None
    return (
        "compiled rules give other figures; look for `**`, an index below 0 or past the end, a float in an int field, "
        "an int past 32 bits, and a value that is set only `if watched`"
    )


def _any_order(season: TrialSeason, replay: Replay) -> str | None:
    games, roster = (frame.sample(fraction=1, shuffle=True, seed=1) for frame in (season.games, season.roster))
    shuffled = _replay(replay.rulebook.name, season._replace(games=games, roster=roster))
    if name := _first_to_differ(replay.table, shuffled.table):
        return f"{name}'s rating changes when the rows are shuffled; go by dates and rounds, not by a number or a slot"
    return None


def _in_a_book(season: TrialSeason, replay: Replay) -> str | None:
    is_early = pl.col("event") < season.games["event"][len(season.games) // 2]
    with TemporaryDirectory() as folder:
        book = Book.create(Path(folder) / "trial.ratingbook", replay.rulebook.name, start=season.start)
        book.import_results(season.games.filter(is_early), roster=season.roster, source="early")
        book.import_results(season.games.filter(~is_early), source="late", accept_new=True)
        if name := _first_to_differ(replay.table, book.ratings().table):
            return f"{name}'s rating differs in a book; keep nothing from one replay to the next, outside the pool"
    return None


def _first_to_differ(one: pl.DataFrame, other: pl.DataFrame) -> str | None:
    """Sums in another order may differ in their last bits."""
    both = one.join(other, on=["player", "list"], how="full", coalesce=True)
    agrees = pl.col("exact").fill_null(-1).is_close(pl.col("exact_right").fill_null(-1), abs_tol=1e-8, rel_tol=0)
    return next(iter(both.filter(~agrees | pl.col("games").ne_missing(pl.col("games_right")))["player"].sort()), None)


def _hides_ages(season: TrialSeason, replay: Replay) -> str | None:
    """Rate each of three players as a child and as an adult.

    The first working that differs must have something private in it.
    """
    record, first = replay.record, day_number(seasons.first_day(type(replay.rulebook)))
    for player in (0, 3, len(record.players) - 1):  # the last is not in the roster
        lives = []
        for age in (11, 41):
            born = record.players["born"].clone().scatter(player, first - 365 * age)
            aged = replace(record, players=record.players.with_columns(born))
            lives.append(Explainer(Replay(aged, replay.rulebook, replay.scope, Watch([player]))).steps(player))
        pairs = (pair for name in lives[0] for pair in zip(lives[0][name], lives[1][name], strict=False))
        for child, adult in sorted(pairs, key=lambda pair: pair[0].date):
            if (one := child.working).private or (other := adult.working).private:
                break
            if one != other:
                return (
                    f"the working of {record.name(player)} on {child.date} tells a child from an adult; "
                    "mark what differs, as in Figure(k, private=True)"
                )
    return None

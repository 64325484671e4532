"""Works out what a rating would become after some games. Nothing is kept."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl

from ratingbook.intake.roster import MOST_GAMES
from ratingbook.model.problems import Problem, Refused
from ratingbook.model.wording import number, quoted
from ratingbook.office.rating import rate
from ratingbook.rulebooks import rulebook_class, rulebook_classes
from ratingbook.rulebooks.declarations import GIVE_START, RosterColumn
from ratingbook.views.explanation import Explanation

MOST_OPPONENTS = 100
RESULTS = {"1-0": "Won", "1/2-1/2": "Drew", "0-1": "Lost"}
ESTABLISHED_RD = 50
"""Under Glicko, the deviation of each opponent, and of a rated player who gives none."""
_YOU = "You"
_NEEDS_START = Problem("these rules need a rating to start from; give yours, or one to assume under “More about you”")
_LIMITS = {**dict.fromkeys(("rating", "peak", "floor"), RosterColumn()), "games": RosterColumn(0, MOST_GAMES)}
_LABELS = {
    "rating": "Your rating",
    "games": "Rated games so far",
    "peak": "Peak rating",
}


def label_of(name: str) -> str:
    """Return what the calculator calls one of a player's figures."""
    columns = (each.roster_columns.get(name) for each in rulebook_classes())
    labels = (column.label for column in columns if column and column.label)
    return _LABELS.get(name) or next(labels, name.replace("_", " ").capitalize())


def extra_figures(rules: str) -> list[str]:
    """Return the names of the figures that this rulebook adds to a rating, such as a K factor or a deviation."""
    return [name for name, column in rulebook_class(rules).roster_columns.items() if not column.is_date]


def calculate(yours: Mapping[str, str], rows: Sequence[Sequence[str]], rules: str, **options: Any) -> Explanation:
    """Rate one player's games as one event, and return the working. All the values are text, as they were typed.

    `yours` has the player's roster columns. Each of `rows` has an opponent's rating and one of RESULTS.
    `options` are keywords of `rate`.
    """
    if not 0 < len(rows) <= MOST_OPPONENTS:
        raise Refused(f"give from 1 to {MOST_OPPONENTS} games, each with the opponent's rating and your result")
    problems = [Problem(f"game {n} needs a result") for n, (_, result) in enumerate(rows, 1) if result not in RESULTS]
    limits = _LIMITS | dict(rulebook_class(rules).roster_columns)
    typed = [(f"“{label_of(name)}”", text, limits[name]) for name, text in yours.items() if text and name in limits]
    typed += [(f"opponent {n}'s rating", row[0], limits["rating"]) for n, row in enumerate(rows, 1)]
    problems += [
        Problem(f"{what} must be a number from {number(within.low, 4)} to {number(within.high)}, not {quoted(text)}")
        for what, text, within in typed
        if not _is_within(text, within)
    ]
    if problems:
        raise Refused(problems)
    names = [f"Opponent {n}" for n in range(1, len(rows) + 1)]
    established = {"rd": str(ESTABLISHED_RD)} if "rd" in extra_figures(rules) else {}
    given = {name: value for name, value in yours.items() if value}
    # A rating that stands as of today is not moved by today's games, so each opponent counts at the figure typed.
    opponent = {"as_of": str(date.today()), **established}
    roster = [
        {"player": _YOU, **(established if yours["rating"] else {}), **given},
        *({"player": name, "rating": row[0], **opponent} for name, row in zip(names, rows, strict=True)),
    ]
    games = pl.DataFrame({"black": names, "result": [result for _, result in rows]}).with_columns(
        white=pl.lit(_YOU), date=date.today(), event=pl.lit("Your games"), round=pl.int_range(pl.len()) + 1
    )
    table = pl.DataFrame(roster, dict.fromkeys(["player", *yours, *opponent], pl.String))
    try:
        return rate(games, rules, roster=table, compiled=False, accept_new=True, **options).explain(_YOU)
    except Refused as refusal:
        # The visitor has seen neither of these tables, so a problem cannot point at their rows.
        problems = [_NEEDS_START if GIVE_START in each.choices else Problem(each.message) for each in refusal.problems]
        raise Refused(problems) from None


def _is_within(text: str, limits: RosterColumn) -> bool:
    try:
        return limits.low <= float(text) <= limits.high
    except ValueError:
        return False

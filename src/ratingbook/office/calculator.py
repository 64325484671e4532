"""Works out what a rating would become after some games. Nothing is kept."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl

from ratingbook.model.problems import Problem, Refused
from ratingbook.model.record import HIGHEST_RATING
from ratingbook.model.wording import quoted
from ratingbook.office.rating import rate
from ratingbook.rulebooks import rulebook_class
from ratingbook.views.explanation import Explanation

MOST_OPPONENTS = 100
RESULTS = {"1-0": "Won", "1/2-1/2": "Drew", "0-1": "Lost"}
ESTABLISHED_RD = 50
"""Under Glicko, the deviation of each opponent, and of a rated player who gives none."""
_YOU = "You"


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
    typed = {
        "your rating": yours["rating"] or "0",
        **{f"opponent {n}'s rating": row[0] for n, row in enumerate(rows, 1)},
    }
    problems += [
        Problem(f"{what} must be a number from 0 to {HIGHEST_RATING}, not {quoted(text)}")
        for what, text in typed.items()
        if not _is_rating(text)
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
    ratings = rate(games, rules, roster=table, compiled=False, accept_new=True, **options)
    return ratings.explain(_YOU)


def _is_rating(text: str) -> bool:
    try:
        return 0 <= float(text) <= HIGHEST_RATING
    except ValueError:
        return False

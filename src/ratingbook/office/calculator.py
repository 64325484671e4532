"""Works out what a rating would become after some games. Nothing is kept."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl

from ratingbook.intake.roster import MOST_GAMES
from ratingbook.model.dates import NO_DAY
from ratingbook.model.problems import Problem, Refused
from ratingbook.model.time_controls import read_time_control
from ratingbook.model.wording import number, quoted
from ratingbook.office.rating import rate
from ratingbook.rulebooks import open_rulebook, rulebook_class, rulebook_classes
from ratingbook.rulebooks.declarations import GIVE_START, RosterColumn
from ratingbook.views.explanation import Explanation

MOST_OPPONENTS = 100
RESULTS = {"1-0": "Won", "1/2-1/2": "Drew", "0-1": "Lost"}
COLOURS = {"": "White", "black": "Black"}  # blank, so that a row of the form that nobody touched is empty
ESTABLISHED_RD = 50
"""Under Glicko, the deviation of each opponent, and of a rated player who gives none."""
_YOU = "You"
_TURNED = dict(zip(RESULTS, reversed(RESULTS), strict=True))
_NEEDS_START = Problem("these rules need a rating to start from; give yours, or one to assume under “More about you”")
_LIMITS = {**dict.fromkeys(("rating", "peak", "floor"), RosterColumn()), "games": RosterColumn(0, MOST_GAMES)}
_LABELS = {
    "rating": "Your rating",
    "games": "Rated games so far",
    "peak": "Peak rating",
    "born": "Year of birth",
}


def label_of(name: str) -> str:
    """Return what the calculator calls one of a player's figures."""
    columns = (each.roster_columns.get(name) for each in rulebook_classes())
    labels = (column.label for column in columns if column and column.label)
    return _LABELS.get(name) or next(labels, name.replace("_", " ").capitalize())


def extra_figures(rules: str) -> list[str]:
    """Return the names of the figures that this rulebook adds to a rating, such as a K factor or a deviation."""
    rulebook = rulebook_class(rules)
    own = [name for name, column in rulebook.roster_columns.items() if not column.is_date]
    return [*own, "born"] if rulebook.junior_ages else own


def colour_matters(rules: str, settings: Mapping[str, object] | None) -> bool:
    """Return whether these rules give White an advantage."""
    is_known = any(each.name == rules for each in rulebook_classes())
    return is_known and bool(open_rulebook(rules, None, settings).settings.get("advantage"))


def calculate(
    yours: Mapping[str, str], rows: Sequence[Sequence[str]], rules: str, control: str = "", **options: Any
) -> Explanation:
    """Rate one player's games as one event, and return the working. All the values are text, as they were typed.

    `yours` has the player's roster columns. Each of `rows` has an opponent's rating, one of RESULTS, and one of
    COLOURS. The typed ratings are on the lists that take the time control, `control`.
    `options` are keywords of `rate`.
    """
    if not 0 < len(rows) <= MOST_OPPONENTS:
        raise Refused(f"give from 1 to {MOST_OPPONENTS} games, each with the opponent's rating and your result")
    problems = [Problem(f"game {n} needs a result") for n, row in enumerate(rows, 1) if row[1] not in RESULTS]
    limits = _LIMITS | dict(rulebook_class(rules).roster_columns)
    typed = [(f"“{label_of(name)}”", text, limits[name]) for name, text in yours.items() if text and name in limits]
    typed += [(f"opponent {n}'s rating", row[0], limits["rating"]) for n, row in enumerate(rows, 1)]
    problems += [
        Problem(f"{what} must be a number from {number(within.low, 4)} to {number(within.high)}, not {quoted(text)}")
        for what, text, within in typed
        if not _is_within(text, within)
    ]
    rulebook = open_rulebook(rules, None, options.get("settings"))
    lists = rulebook.lists_for(control, NO_DAY)
    if control and read_time_control(control) is None:
        problems.append(Problem(f"{quoted(control)} is not a time control; write it like 90+30 or G/45;d5, in minutes"))
    elif not lists:
        problems.append(Problem(f"these rules rate no game at the time control {quoted(control)}"))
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
    played = [
        (name, _YOU, _TURNED[result]) if colour == "black" else (_YOU, name, result)
        for name, (_, result, colour) in zip(names, rows, strict=True)
    ]
    games = pl.DataFrame(played, ["white", "black", "result"], orient="row").with_columns(
        time_control=pl.lit(control), date=date.today(), event=pl.lit("Your games"), round=pl.int_range(pl.len()) + 1
    )
    table = pl.DataFrame(roster, dict.fromkeys(["player", *yours, *opponent], pl.String))
    table = table.join(pl.DataFrame({"list": lists if control else rulebook.lists[:1]}), how="cross")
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

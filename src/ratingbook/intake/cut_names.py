"""Names that a crosstable has cut off at the edge of their column."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.games import Results
from ratingbook.intake.register import Register
from ratingbook.model import names
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Doubt, Findings, Locate, Problem
from ratingbook.model.wording import count, quoted, some

_MOST_CANDIDATES, _MOST_NEWCOMERS = 200, 10_000
_LAST_LETTER = chr(0x10FFFF)
_SHORTEST_CUT = 16  # US Chess's e-mailed report cuts at 17 letters, of which the last may be a space


def completions(
    cut: Collection[str], results: Results, known: Register, answered: Mapping[str, str], findings: Findings
) -> dict[str, str]:
    """Each cut name that begins just one name in another file, the roster or the book, with that name."""
    reported = results.reported.with_columns(
        report=np.searchsorted(results.report_ends, results.reported["row"].to_numpy(), side="right")
    )
    doubtful = reported.filter(
        pl.col("name").is_in(set(cut) - set(answered)),
        ~pl.col("key").is_in(known.aliases["key"].implode()),
        ~pl.col("id").is_in(
            pl.concat([known.aliases["id"], reported.filter(pl.col("id").is_duplicated())["id"]])
            .replace("", None)
            .implode()
        ),
    )
    if doubtful.is_empty() or (known.aliases.is_empty() and len(results.report_ends) == 1):
        return {}
    others = pl.concat(
        [reported.select("name", "id", "key", "report"), known.aliases.select("name", "id", "key", report=-1)],
        how="vertical_relaxed",
    )
    forms, found = _forms(others), {}
    for short, own_id, key, literal, report in doubtful.select("name", "id", "key", "literal", "report").iter_rows():
        first, stop = (bisect_left(forms, (start,)) for start in (literal, literal + _LAST_LETTER))
        if stop - first > _MOST_CANDIDATES:
            continue
        fits = {
            full_key: full
            for _, full, full_id, full_key, its_report in forms[first:stop]
            if full_key != key and its_report != report and not _two_ids(own_id, full_id)
        }
        if len(fits) == 1:
            found[short] = fits.popitem()[1]
    if found:
        shown = some([f"{short} = {full}" for short, full in found.items()], 5, "; ")
        findings.notes.append(f"{count(len(found), 'name')} cut off in a crosstable, and read in full: {shown}.")
    return found


def _forms(others: pl.DataFrame) -> list[tuple[Any, ...]]:
    """Each row after each way of writing its name, sorted. A cut name leads with the surname, of one word or two."""
    name = pl.col("name")
    orders = (
        name,
        names.first_name_first(name),
        *(name.str.replace(rf"^([^,]+?)((?: [^ ,]+){{{n}}})$", "$2 $1") for n in (1, 2)),
    )
    return sorted(
        row for order in orders for row in others.select(names.plain_key(order).alias("form"), pl.all()).iter_rows()
    )


def question_longer_names(register: Register, first_new: int, player: Ints, locate: Locate, findings: Findings) -> None:
    """Stop at a new name that begins with the whole of a long known one, which may have come from a crosstable."""
    aliases = register.aliases
    if not 0 < len(register.players) - first_new <= _MOST_NEWCOMERS or not first_new:
        return
    is_new, present = pl.col("player") >= first_new, pl.col("player").is_in(pl.Series(player).implode())
    long = aliases.filter(~is_new, ~present, pl.col("name").str.len_chars() >= _SHORTEST_CUT)
    if long.is_empty():
        return
    known = {literal: (old, each) for literal, old, each in long.select("literal", "player", "id").iter_rows()}
    called = register.players["name"]
    asked = {problem.doubt.name for problem in findings.problems if problem.doubt}
    for form, _, new, new_id in _forms(aliases.filter(is_new).select("name", "player", "id")):
        for size in range(_SHORTEST_CUT // 2, len(form)):
            old, old_id = known.get(form[:size], (None, ""))
            if old is None or called[new] in asked or form[size].isdigit() or _two_ids(old_id, new_id):
                continue
            asked.add(called[new])
            message = (
                f"{quoted(called[new])} is new, and {quoted(called[old])} may be that name cut off; "
                f'give --same "{called[new]}={called[old]}" if they are one person, or --accept-new'
            )
            findings.problems.append(
                Problem(message, locate([int((player == new).argmax())])[0], doubt=Doubt(called[new], (called[old],)))
            )


def _two_ids(first: str, second: str) -> bool:
    """Two ids in one scheme make two people."""
    return bool(first) and first.partition(":")[0] == second.partition(":")[0]


def with_full_names(register: Register, first_new: int, cut: Collection[str]) -> Register:
    """A newcomer who was first met under a cut name is called by a whole one, if another file has it."""
    called = register.players["name"]
    whole = register.aliases.filter(
        pl.col("player") >= first_new,
        ~pl.col("name").is_in(cut),
        pl.col("player").is_in(called.is_in(cut).arg_true().cast(pl.Int32).implode()),
    )
    whole = whole.unique("player", keep="first").sort("player")
    return register._replace(
        players=register.players.with_columns(called.clone().scatter(whole["player"], whole["name"]))
    )

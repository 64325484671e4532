"""Names that a crosstable has cut off at the edge of their column."""

from bisect import bisect_left
from collections.abc import Collection
from typing import Any

import polars as pl

from ratingbook.model import names
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Findings
from ratingbook.model.register import Register
from ratingbook.model.wording import count, some

_MOST_CANDIDATES, _MOST_NEWCOMERS = 200, 10_000
_LAST_LETTER = chr(0x10FFFF)
_SHORTEST_CUT = 16  # US Chess's e-mailed report cuts at 17 letters, of which the last may be a space


def completions(
    cut: Collection[str], reported: pl.DataFrame, known: pl.DataFrame, findings: Findings
) -> dict[str, str]:
    """Return each cut name that begins just one name in another report or in the record, with that name."""
    reported = reported.with_columns(id="id_key")
    deciding = pl.concat([known["id"], reported.filter(pl.col("id").is_duplicated())["id"]]).replace("", None)
    doubtful = reported.filter(
        pl.col("name").is_in(cut), ~pl.col("key").is_in(known["key"].implode()), ~pl.col("id").is_in(deciding.implode())
    )
    if doubtful.is_empty() or (known.is_empty() and reported["report"].n_unique() == 1):
        return {}
    others = [reported.select("name", "id", "key", "report"), known.select("name", "id", "key", report=-1)]
    forms, found = _forms(pl.concat(others, how="vertical_relaxed")), {}
    doubtful = doubtful.select("name", "id", "key", "report", letters=names.plain_key(pl.col("name")))
    for short, own_id, key, report, letters in doubtful.iter_rows():
        first, stop = (bisect_left(forms, (start,)) for start in (letters, letters + _LAST_LETTER))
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


def longer_names(register: Register, report: Ints, present: Ints) -> list[tuple[int, int]]:
    """Return pairs of a known player with a long name, which may have been cut, and a newcomer whose name begins so.

    `report` is -1 for each known player. One who is `present` in the reports is not the newcomer.
    """
    aliases = register.aliases
    is_new = pl.Series(report[aliases["player"].to_numpy()] >= 0)
    is_absent = ~pl.col("player").is_in(pl.Series(present).implode())
    long = aliases.filter(~is_new, is_absent, pl.col("name").str.len_chars() >= _SHORTEST_CUT)
    if long.is_empty() or is_new.sum() > _MOST_NEWCOMERS:
        return []
    rows = long.select(names.plain_key(pl.col("name")), "player", "id")
    known = {letters: (old, each) for letters, old, each in rows.iter_rows()}
    return [
        (known[form[:size]][0], new)
        for form, _, new, new_id in _forms(aliases.filter(is_new).select("name", "player", "id"))
        for size in range(_SHORTEST_CUT // 2, len(form))
        if form[:size] in known and not form[size].isdigit() and not _two_ids(known[form[:size]][1], new_id)
    ]


def _two_ids(first: str, second: str) -> bool:
    """Two ids in one scheme make two people."""
    return bool(first) and first.partition(":")[0] == second.partition(":")[0]

"""Rows that lack a player and a result. A sub-heading or a total is passed over, and the wreck of a game is refused."""

import numpy as np
import polars as pl

from ratingbook.intake.cells import Cells
from ratingbook.intake.reported_names import ReportedNames
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.wording import count, quoted, some

_RESULT = r"(?:^|[\s,;|])(?:1\s?[-–:]\s?0|0\s?[-–:]\s?1|(?:1/2|½|0\.5)\s?[-–:]\s?(?:1/2|½|0\.5))(?:$|[\s,;|])"
_SEPARATORS = r"(?:;[^;]+){2}|(?:\t[^\t]+){2}|(?:\|[^|]+){2}|(?:,[^, ][^,]+){2}"


def pass_over(cells: Cells, names: ReportedNames, white: Ints, black: Ints, no_game: Flags) -> None:
    rows = np.flatnonzero(no_game)
    texts = cells.table.rows[rows].select(pl.exclude(pl.Boolean).cast(pl.String).fill_null(""))
    text = texts.select(pl.concat_str(pl.all(), separator=" ")).to_series()
    slipped = (text.str.contains(_RESULT) | text.str.contains(_SEPARATORS)).to_numpy()
    lone = np.where(names.blank[white[rows]], black[rows], white[rows])
    is_named = ~names.nobody[lone] & names.text.gather(lone).str.contains(r"\p{L}").to_numpy()
    if is_named.any():
        plays = np.zeros(len(names.blank), dtype=np.bool_)
        for file, own in cells.by_file(rows[is_named]):
            others = np.arange(file.rows.start, file.rows.stop)[~no_game[file.rows.start : file.rows.stop]]
            at = np.searchsorted(rows, own)
            plays[white[others]] = plays[black[others]] = True
            is_named[at] = plays[lone[at]] | _is_placed(texts[at])
            plays[:] = False
    shown = dict(zip(rows.tolist(), text, strict=True)) if (slipped | is_named).any() else {}
    advice = (
        (slipped, "its cells are not in their columns; look for a missing or wrong separator"),
        (is_named & ~slipped, "the row has no result; add the name, or BYE for a bye"),
    )
    for bad, cause in advice:
        for file, own in cells.by_file(rows[bad]):
            file.findings.at_rows(own, file.locate, lambda row, cause=cause: _lacking(shown[row], cause))  # type: ignore[misc]
    for file, with_text in cells.by_file(rows[~slipped & ~is_named & text.str.contains(r"\w").to_numpy()]):
        places = file.locate(with_text[:6].tolist())
        lines = some([*(place.line for place in places), *with_text[6:]])
        file.findings.notes.append(
            f"{file.source}: {count(len(with_text), 'row')} with no game passed over ({places[0].unit} {lines})."
        )
    cells.ignored |= no_game


def _is_placed(texts: pl.DataFrame) -> Flags:
    """Whether each row has a date or a round number, as a game has."""
    places = [pl.col(name).str.contains(r"^\s*\d|\d{4}") for name in ("date", "round") if name in texts.columns]
    return texts.select(pl.any_horizontal(places)).to_series().to_numpy() if places else np.zeros(len(texts), np.bool_)


def _lacking(text: str, cause: str) -> str:
    return f"a player is missing in {quoted(' '.join(text.split()))}, and {cause}"

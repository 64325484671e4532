"""A table of players and their opponents, which may give each game once for each of its players."""

import numpy as np
import polars as pl

from ratingbook.formats import questions
from ratingbook.formats.file_options import FileOptions
from ratingbook.model.arrays import Ints
from ratingbook.model.names import NOBODY_KEYS, letters, name_keys
from ratingbook.model.report import Table
from ratingbook.model.results import SIDES_SWAPPED
from ratingbook.model.wording import count


def without_mirrored_rows(
    table: Table, first: pl.Series, second: pl.Series, result: Ints, options: FileOptions
) -> Table:
    """Return the table with each game once. `result` is for the `first` player, and negative where there is none."""
    player, opponent = (name_keys(side)["key"] for side in (first, second))
    is_low = (player < opponent).to_numpy()
    when = [name for name in ("date", "event", "round") if name in table.rows.columns]
    rows = table.rows.select(
        *when,
        pair=pl.when(pl.Series(is_low)).then(player + "\n" + opponent).otherwise(opponent + "\n" + player),
        score=pl.Series(np.where(is_low, result, np.array(SIDES_SWAPPED)[result])),
        is_low=pl.Series(is_low),
    )
    game = [*when, "pair", "score"]
    is_game = (result >= 0) & ~letters(opponent).is_in(["", *NOBODY_KEYS]).to_numpy()
    numbered = rows.with_columns(nth=pl.int_range(pl.len()).over(*game, "is_low"))
    mirrors = numbered.select(~pl.struct(*game, "nth").is_first_distinct()).to_series().to_numpy() & is_game
    if not (size := int(mirrors.sum())):
        return table
    if 2 * size < is_game.sum():
        message = f"this row may be an earlier row's game, as the opponent gives it ({count(size, 'row')} in all)"
        labels = {"same": "Such rows are one game", "different": "Every row is a game of its own"}
        place = table.locate([int(mirrors.argmax())])[0]
        if questions.answer(options, table.problems, questions.MIRRORED_ROWS, message, place, labels) != "same":
            return table
    elif options.answers.get(questions.MIRRORED_ROWS) == "different":
        return table
    table.notes.append(f"{table.source}: {count(size, 'game')} given for both players, and counted once.")
    return table.only(np.flatnonzero(~mirrors))

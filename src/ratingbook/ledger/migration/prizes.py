"""Format 1 kept a prize's event by name. Format 2 keeps its id."""

from collections import defaultdict

import numpy as np
import polars as pl

from ratingbook.ledger.migration.event_column import EventColumn
from ratingbook.ledger.migration.events import Cut
from ratingbook.ledger.migration.format_1 import Tables
from ratingbook.model.names import plain_key
from ratingbook.model.spans import spans, with_days


class OldPrizes:
    def __init__(self, old: Tables) -> None:
        self._column = EventColumn(old["adjustments"].with_columns(key=plain_key(pl.col("event"))).drop("event"))

    def follow(self, cut: Cut) -> None:
        """A prize is for the winner's last event of its name by its date, or else for the first after it."""
        prizes = self._column.rows.with_row_index("at").filter(cut.covers(), kind="prize")
        if prizes.is_empty():
            return
        prizes = prizes.with_columns(person=cut.kept[prizes["player"].to_numpy()])
        entered, found = _entered(cut, prizes["person"]), []
        for at, person, key, day in prizes.select("at", "person", "key", "day").iter_rows():
            if events := entered.get((person, key)):
                found.append((at, max((each for each in events if each[0] <= day), default=min(events))[-1]))
        rows, event = np.array(found, dtype=np.int32).reshape(-1, 2).T
        self._column.assign(rows, event, cut.changed_by)

    def table(self) -> pl.DataFrame:
        """Return all the adjustments."""
        return self._column.table()


def _entered(cut: Cut, winners: pl.Series) -> dict[tuple[int, str], list[tuple[int, int, int]]]:
    """Return the end, position and id of each event, by winner and by its name with and without the section."""
    events = with_days(cut.events, spans(cut.games, len(cut.changed_by))).with_row_index("position")
    sides = (cut.games.select("event", person=side) for side in ("white", "black"))
    seats = pl.concat(side.filter(pl.col("person").is_in(winners.implode())) for side in sides).unique()
    seats = seats.join(events, left_on="event", right_on="id").select(
        "person", "end", "position", "event", plain_key(pl.col("name")),
        title=plain_key(pl.concat_str("name", "section", "label")),
    )  # fmt: skip
    entered = defaultdict(list)
    for person, end, position, event, name, title in seats.iter_rows():
        for key in {name, title}:
            entered[person, key].append((end, position, event))
    return entered

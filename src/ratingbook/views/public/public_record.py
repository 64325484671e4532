"""What the public may see of the record. Names are changed before the replay, so no page or working can hold them."""

from dataclasses import replace

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import today
from ratingbook.model.name_order import initials
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import HALF_POINT_BYE
from ratingbook.views.members import readable_names
from ratingbook.views.public.initials import events_without


def with_initials(table: pl.DataFrame, hidden: pl.Series, public_ages: bool) -> pl.DataFrame:
    """Return the table with initials in the `hidden` rows, and without the id or club that would say who they are.

    A school grade tells an age, so grades are left out altogether unless ages are public.
    """
    rows = hidden.arg_true()
    names = table.select(initials(pl.col("player").gather(rows))).to_series()
    shown = {"id": ~hidden, "club": ~hidden, "grade": ~hidden & public_ages}
    return table.with_columns(
        table["player"].clone().scatter(rows, names),
        *(pl.when(flags).then(name).alias(name) for name, flags in shown.items() if name in table.columns),
    )


def with_readable_names(snapshot: Snapshot, table: pl.DataFrame) -> pl.DataFrame:
    """Return a public list with its full names in one order."""
    rows = (~snapshot.initials_only.gather(table["number"])).arg_true()
    names = readable_names(snapshot, table["player"][rows], snapshot.player_ids[table["number"][rows].to_numpy()])
    return table.with_columns(table["player"].clone().scatter(rows, names))


def public_record(snapshot: Snapshot) -> Record:
    """Return the record with initials for protected players, and without free text, which may hold anything.

    Birth dates stay, as some rules need them. Nothing that reads this record may show one.
    """
    record, hidden = snapshot.record, snapshot.initials_only
    # The record may have been made before a new school year began.
    players = snapshot.people.fields.with_club_and_grade(record.players, snapshot.player_ids, today())
    players = with_initials(players.rename({"name": "player"}), hidden, snapshot.settings.public_ages)
    players = with_readable_names(snapshot, players.with_row_index("number")).drop("number")
    spellings = protected_spellings(snapshot)
    return replace(
        record,
        players=players.rename({"player": "name"}),
        aliases=record.aliases.filter(~hidden.gather(record.aliases["player"])),
        events=events_without(record, spellings) if len(spellings) else record.events,
        terminations=[each if each == HALF_POINT_BYE else "" for each in record.terminations],
        adjustments=[each._replace(reason="") for each in record.adjustments],
    )


def protected_spellings(snapshot: Snapshot) -> pl.DataFrame:
    """Return every name of each player who is shown by initials. `player` is null for one who has no game left."""
    people, aliases = snapshot.people.players, snapshot.people.register.aliases
    hidden = people["initials_only"].fill_null(False)
    named = pl.concat(
        [
            people.select("id", "name").filter(hidden),
            aliases.select(id=pl.col("player") + 1, name="name").filter(hidden.gather(aliases["player"])),
        ]
    )
    return named.select("name", player=pl.Series(snapshot.numbers[named["id"].to_numpy()]).replace(NOBODY, None))

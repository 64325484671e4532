"""What the public may see of the record. Names are changed before the replay, so no page or working can hold them."""

import re
from dataclasses import replace

import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import HALF_POINT_BYE
from ratingbook.model.wording import number
from ratingbook.rulebooks.pool import Working
from ratingbook.views.public.initials import events_without, initials


def at_start_by_age(replay: Replay) -> pl.DataFrame:
    """Return the `number` and `list` of each rating that is still a start set by age, and so tells a birthday."""
    lists, table = replay.rulebook.lists, replay.table
    on_list = table["list"].replace_strict(lists, range(len(lists)), return_dtype=pl.Int64)
    starts = pl.Series(replay.pool.private_ratings()).gather(on_list * len(replay.record.players) + table["number"])
    return table.select("number", "list").filter(table["exact"] == starts)


def blanked(table: pl.DataFrame, rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Return the table with nulls in these columns, wherever a row matches one of `rows`."""
    flags = rows.unique().with_columns(blank=True)
    joined = table.join(flags, on=rows.columns, how="left", maintain_order="left")
    return joined.with_columns(pl.when(pl.col("blank").is_null()).then(pl.col(columns)).name.keep()).drop("blank")


def coarsened(working: Working) -> Working:
    """Return the working with its figures rounded, as their last digits could give away an opponent's start by age."""

    def rounded(figure: re.Match[str]) -> str:
        value = float(figure[0])
        return figure[0] if value < 0.01 else number(value, 0 if value >= 100 else 1 if value >= 5 else 2)

    lines, *rows = ([re.sub(r"\d+\.\d+", rounded, text) for text in each] for each in (working.lines, *working.rows))
    return working._replace(lines=[*lines, "Figures are rounded on public pages."], rows=rows)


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


def public_record(snapshot: Snapshot) -> Record:
    """Return the record with initials for protected players, and without free text, which may hold anything.

    Birth dates stay, as some rules need them. Nothing that reads this record may show one.
    """
    record, hidden = snapshot.record, snapshot.initials_only
    players = with_initials(record.players.rename({"name": "player"}), hidden, snapshot.settings.public_ages)
    spellings = _protected_spellings(snapshot)
    return replace(
        record,
        players=players.rename({"player": "name"}),
        aliases=record.aliases.filter(~hidden.gather(record.aliases["player"])),
        events=events_without(record, spellings) if len(spellings) else record.events,
        terminations=[each if each == HALF_POINT_BYE else "" for each in record.terminations],
        adjustments=[each._replace(reason="") for each in record.adjustments],
    )


def _protected_spellings(snapshot: Snapshot) -> pl.DataFrame:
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

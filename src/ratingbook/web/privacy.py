"""What the public may see of the record. Names are changed before the replay, so no page or working can hold them."""

import re
from dataclasses import replace

import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot as BookState
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.wording import number
from ratingbook.rulebooks.pool import Working
from ratingbook.web.initials import events_without, initials


def at_start_by_age(replay: Replay) -> pl.DataFrame:
    """The `number` and `list` of each rating that is still a start set by age, and so tells a birthday."""
    lists, table = replay.rulebook.lists, replay.table
    on_list = table["list"].replace_strict(lists, range(len(lists)), return_dtype=pl.Int64)
    starts = pl.Series(replay.pool.private_ratings()).gather(on_list * len(replay.record.players) + table["number"])
    return table.select("number", "list").filter(table["exact"] == starts)


def blanked(table: pl.DataFrame, rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """With nothing in these columns, in the rows that agree with one of `rows` in all its columns."""
    flags = rows.unique().with_columns(blank=True)
    joined = table.join(flags, on=rows.columns, how="left", maintain_order="left")
    return joined.with_columns(pl.when(pl.col("blank").is_null()).then(pl.col(columns)).name.keep()).drop("blank")


def coarsened(working: Working) -> Working:
    """Without the last digits, from which an opponent's start by age could be worked back."""

    def rounded(figure: re.Match[str]) -> str:
        value = float(figure[0])
        return figure[0] if value < 0.01 else number(value, 0 if value >= 100 else 1 if value >= 5 else 2)

    lines, *rows = ([re.sub(r"\d+\.\d+", rounded, text) for text in each] for each in (working.lines, *working.rows))
    return working._replace(lines=[*lines, "Figures are rounded on public pages."], rows=rows)


def public_list(table: pl.DataFrame, hidden: pl.Series, public_ages: bool) -> pl.DataFrame:
    """With initials alone for the rows flagged: an id or a school would say who they are. A grade tells an age."""
    rows = hidden.arg_true()
    names = table.select(initials(pl.col("player").gather(rows))).to_series()
    shown = {"id": ~hidden, "club": ~hidden, "grade": ~hidden & public_ages}
    return table.with_columns(
        table["player"].clone().scatter(rows, names),
        *(pl.when(flags).then(name).alias(name) for name, flags in shown.items() if name in table.columns),
    )


def public_record(state: BookState) -> Record:
    """Birth dates stay, as some rules need them; nothing that reads this record may show one.

    An officer's reasons and a game's stated cause are free text, which may hold anything, so they go.
    """
    record, hidden = state.record, state.initials_only
    players = public_list(record.players.rename({"name": "player"}), hidden, state.settings.public_ages)
    spellings = _protected_spellings(state)
    return replace(
        record,
        players=players.rename({"player": "name"}),
        aliases=record.aliases.filter(~hidden.gather(record.aliases["player"])),
        events=events_without(record, spellings) if len(spellings) else record.events,
        terminations=[""] * len(record.terminations),
        adjustments=[each._replace(reason="") for each in record.adjustments],
    )


def _protected_spellings(state: BookState) -> pl.DataFrame:
    """Every name of each player who is shown by initials. `player` is null for one who has no game left."""
    people, aliases = state.people.players, state.people.register.aliases
    hidden = people["initials_only"].fill_null(False)
    named = pl.concat(
        [
            people.select("id", "name").filter(hidden),
            aliases.select(id=pl.col("player") + 1, name="name").filter(hidden.gather(aliases["player"])),
        ]
    )
    return named.select("name", player=pl.Series(state.numbers[named["id"].to_numpy()]).replace(NOBODY, None))

"""Players' details and starting ratings, from a roster or by hand."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ratingbook import formats
from ratingbook.formats import Input, layouts
from ratingbook.intake import resemblance
from ratingbook.intake.assembly import load
from ratingbook.intake.options import Reading
from ratingbook.intake.register import Register
from ratingbook.intake.roster import read_roster
from ratingbook.ledger.people import DETAILS
from ratingbook.ledger.rows import one_line
from ratingbook.ledger.schema import TABLES
from ratingbook.model import names
from ratingbook.model.problems import Findings, Misused, Place, Refused
from ratingbook.model.record import STARTS
from ratingbook.model.report import Table
from ratingbook.model.results import Result
from ratingbook.model.wording import count, number, quoted, some
from ratingbook.office.bookwork import forms, naming
from ratingbook.office.bookwork.work import Work
from ratingbook.views.rating_lists import live_ratings

_FIGURES = ("rating", "games", "as_of", "peak", "floor")


def _layout(work: Work) -> layouts.Layout:
    return layouts.ROSTER.with_columns(work.before.rulebook.roster_columns)


def import_rosters(work: Work, rosters: Sequence[Input], reading: Reading) -> list[str]:
    """Returns the files' names."""
    tables = load(rosters, lambda given: formats.read_tables(given, _layout(work)), work.findings)
    if not tables:
        return []
    known, reading = naming.with_answers(work.people(), reading)
    register, starts = read_roster(tables, known, work.before.rulebook, reading, work.findings)
    if not reading.accept_new:
        everyone = np.arange(len(register.players))
        place = Place(tables[0].source)
        resemblance.question_newcomers(
            register, len(known.players), everyone, lambda rows: [place] * len(rows), work.findings
        )
    naming.enter_players(work, known, register)
    spellings = register.aliases.slice(len(known.aliases)).unique(maintain_order=True)
    naming.enter_aliases(work, spellings, spellings["player"].to_numpy() + 1)
    work.idle_if_only_names &= not (spellings["id"] != "").any()
    _enter_starts(work, _stored_starts(starts))
    return [forms.file_name(table.source) for table in tables]


def _stored_starts(starts: pl.DataFrame) -> pl.DataFrame:
    """A record's starts, with numbers from the register, as the book keeps them."""
    own = [name for name in starts.columns if name not in STARTS]
    extras = pl.struct(own).struct.json_encode() if own else pl.lit("{}")
    return starts.select(*STARTS, extras=extras).with_columns(pl.col("player") + 1)


def _enter_starts(work: Work, starts: pl.DataFrame) -> None:
    """A later roster may hold ratings that include the book's own games, so it starts only those who have none yet."""
    before, keys = work.before, ["player", "list"]
    held = before.starts().select("id", "list", "printed", player="person", start="rating", on_games="games")
    live = live_ratings(work.held).frames["table"].select("list", player="player_id", now="exact")
    rows = starts.join(held, on=keys, how="left", maintain_order="left").join(
        live, on=keys, how="left", maintain_order="left"
    )
    has_played = np.zeros(len(work.draft.state["players"]) + 1, dtype=np.bool_)
    played = before.standing.select("white", "black").filter(before.standing["result"] <= Result.WHITE_WINS.value)
    for side in played:
        has_played[before.people.of_alias[side.to_numpy()]] = True
    rating, now, start = pl.col("rating"), pl.col("now"), pl.col("start")
    elsewhere = pl.col("player").is_in(live.drop_nulls()["player"].implode())
    harmless = (
        pl.Series(~has_played[rows["player"].to_numpy()]) | pl.col("as_of").is_not_null() | (now.is_null() & elsewhere)
    )
    takes = start.is_null() & pl.when(rating.is_null()).then(pl.col("id").is_null() & now.is_null()).otherwise(harmless)
    # A crosstable's row is left as it is, for the roster's to outrank.
    taken = rows.filter(takes).with_columns(
        gone=False, printed=None, id=pl.when(pl.col("printed").is_null()).then("id")
    )
    work.draft.put("starts", taken.filter(pl.col("id").is_not_null()))
    work.draft.add("starts", taken.filter(pl.col("id").is_null()))
    work.counts["starts"] = len(taken) - taken["rating"].null_count()
    differing = rows.filter(
        ~takes, rating.ne_missing(start), ((rating - now).abs() > 0.5).fill_null(rating.is_not_null())
    )
    if len(differing):
        people = work.people()
        shown = [
            f"{people.name(player)} {'unrated' if ours is None else number(ours)}, roster {number(theirs)}"
            for player, ours, theirs in differing.select("player", "now", "rating").head(20).iter_rows()
        ]
        work.findings.notes.append(
            f"{count(len(differing), 'rating')} in the roster differed from the book's, and the book's stand: "
            f"{some([*shown, *range(20, len(differing))], 20, '; ')}. "
            "`adjust` changes a rating from a date, and `edit --rating` the one that a player started with."
        )


def _typed_row(work: Work, fields: Mapping[str, Any]) -> tuple[dict[str, Any], pl.DataFrame]:
    """Details and a start, read as a roster's row would be."""
    rulebook = work.before.rulebook
    allowed = (*DETAILS, *_FIGURES, "list", *rulebook.roster_columns)
    if unknown := [name for name in fields if name not in allowed]:
        raise Misused(f"a player has no detail {quoted(unknown[0])}; there are {', '.join(allowed)}")
    findings, row = (
        Findings(),
        pl.DataFrame({"player": ["Someone"], **{name: [one_line(text)] for name, text in fields.items()}}),
    )
    register, starts = read_roster([Table("", row, naming.unplaced)], Register.empty(), rulebook, Reading(), findings)
    findings.refuse_if_any()
    if starts.is_empty():
        raise Refused(f"list {quoted(fields['list'])} is not one of this rulebook's: {', '.join(rulebook.lists)}")
    return register.players.row(0, named=True), starts


def _read_id(work: Work, text: str, player: int | None) -> str:
    if not (read := names.read_id(text)):
        raise Refused(f"{quoted(text)} is not an id; write it like 1234, fide:1234567 or uschess:12345678")
    people = work.people()
    for other in people.register.aliases.filter(pl.col("id") == read)["player"] + 1:
        if other != player:
            raise Refused(f"id {text} is {quoted(people.name(other))}'s; if they are one person, use `merge`")
    return read


def enrol(
    work: Work, name: str, player_id: str | None, initials_only: bool, accept_new: bool, fields: Mapping[str, Any]
) -> None:
    people = work.people()
    if (namesakes := people.matches(name)) and not (player_id or accept_new):
        raise Refused(
            f"{quoted(people.name(namesakes[0]))} is in the book already; "
            "use `edit`, or give --id or --accept-new if this is another person"
        )
    player = naming.new_player(work, name, _read_id(work, player_id, None) if player_id else "")
    if not (accept_new or namesakes):
        everyone = np.arange(player)
        resemblance.question_newcomers(work.people().register, player - 1, everyone, naming.unplaced, work.findings)
        work.findings.problems = [
            each._replace(message=f"{each.message.partition('; give')[0]}; give --accept-new if this is another person")
            for each in work.findings.problems
        ]
    _set_fields(work, player, fields, with_start=True)
    if initials_only:
        _write_details(work, player, {"initials_only": True})
    work.summary = f"enrol {work.people().name(player)} (#{player})"
    work.counts["player_id"] = player


def edit(
    work: Work,
    who: str | int,
    name: str | None,
    player_id: str | None,
    initials_only: bool | None,
    fields: Mapping[str, Any],
) -> None:
    people = work.people()
    player = people.find(who)
    given = {"name": name, "id": player_id, "initials_only": initials_only, **fields}
    if not (changed := [each.replace("_", " ") for each, value in given.items() if value is not None]):
        raise Misused("give a detail to change, such as --name, --id or --club")
    own: dict[str, Any] = {}
    if name is not None:
        row = naming.players_name(name)
        if set(people.matches(name)) - {player}:
            work.findings.notes.append(
                f"Another player is called {row['name'][0]}; if they are one person, use `merge`."
            )
        own["name"] = row["name"][0]
        naming.enter_aliases(work, row, np.array([player]))
    if initials_only is not None:
        own["initials_only"] = initials_only
    _write_details(work, player, own)
    if player_id is not None:
        _set_id(work, player, player_id)
    _set_fields(work, player, fields, with_start=bool(set(fields) - set(DETAILS)))
    same = work.is_idle()
    work.summary = (
        f"{people.name(player)} has those details already"
        if same
        else f"edit {people.name(player)}: {', '.join(changed)}"
    )


def _write_details(work: Work, player: int, values: Mapping[str, Any]) -> None:
    """A detail that is cleared is cleared from those merged in too, or theirs would show."""
    rows = work.draft.state["players"].filter(pl.Series(work.people().kept[1:] == player))
    for row in rows.to_dicts():
        new = row | {name: value for name, value in values.items() if row["id"] == player or not value}
        if new != row:
            work.draft.put("players", pl.DataFrame([new], TABLES["players"]))


def _set_id(work: Work, player: int, text: str) -> None:
    """The id takes the place of the player's others in its scheme. A blank withdraws them all."""
    new = _read_id(work, text, player) if text.strip() else ""
    people = work.people()
    for alias in people.aliases_of(player).drop("key", "literal").to_dicts():
        ids = alias["ids"].split("|")
        kept = "|".join(each for each in ids if new and (each == new or each.split(":")[0] != new.split(":")[0]))
        if kept != alias["ids"]:
            work.draft.put("aliases", pl.DataFrame([alias | {"ids": kept}]))
    if new and new not in people.register.ids(player - 1):
        naming.enter_aliases(
            work, naming.typed_name(people.name(player)).with_columns(id=pl.lit(new)), np.array([player])
        )


def _set_fields(work: Work, player: int, fields: Mapping[str, Any], with_start: bool) -> None:
    details, start = _typed_row(work, fields)
    _write_details(work, player, {name: details[name] for name in DETAILS if name in fields})
    if not with_start:
        return
    held = work.now().starts().filter(pl.col("person") == player, pl.col("list") == start["list"][0])
    if held.is_empty():
        work.draft.add("starts", _stored_starts(start).with_columns(player=player))
        return
    own = pl.Struct({name: kind for name, kind in start.schema.items() if name not in STARTS})
    was = held.hstack(held["extras"].str.json_decode(own).struct.unnest()) if own.fields else held
    was = was.select(start.drop("player").columns)
    start = start.with_columns(each for each in was if each.name not in fields)
    if start.drop("player").equals(was):
        return
    new = _stored_starts(start).with_columns(held.select("id", "player", "gone"), printed=None)
    if held["printed"][0] is None:
        work.draft.put("starts", new)
    else:
        work.draft.add("starts", new)

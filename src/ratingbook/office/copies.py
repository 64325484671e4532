"""Copies of a book: a backup, an export as plain CSV files, and a new book from such an export."""

import io
import os
import shutil
import sqlite3
from pathlib import Path

import polars as pl

from ratingbook.formats.writing import table_bytes
from ratingbook.ledger import file as ledger
from ratingbook.ledger import published, rows, schema
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.migration import format_1
from ratingbook.ledger.migration.conversion import converted
from ratingbook.ledger.migration.format_1 import Tables
from ratingbook.ledger.schema import CHANGES, LISTINGS, SPELT
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import store_of
from ratingbook.model import dates
from ratingbook.model.leaving import days_of_leaving
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.tables import TABLES
from ratingbook.views import checkup, queries
from ratingbook.views.filters import field_column
from ratingbook.views.games import games_table
from ratingbook.views.games_with_teams import with_teams

_LEDGER = f"ledger-{schema.FORMAT}"
_OLD_LEDGER = "ledger-1"


def backup(book: BookFile, path: str | os.PathLike[str]) -> None:
    with book.reading() as db, BookFile(path).creating(like=book) as copy:
        db.backup(copy)
        db.confirm()


def export(book: BookFile, folder: Path) -> list[Path]:
    """The folder appears whole or not at all, and never in the place of anything but an empty one."""
    unfinished = folder.absolute().with_name(f".{folder.absolute().name}.{os.urandom(4).hex()}.new")
    with book.reading() as db:
        snapshot = store_of(book.path).latest_even_without_rules(book, db).snapshot
        state = snapshot.state
        tables = {name: state.every_row(name).select(TABLES[name].names()) for name in TABLES}
        tables = {
            name: table.sort("id", "change") if len(state.past[name]) else table for name, table in tables.items()
        }
        tables |= {"changes": ledger.changes(db), "listings": rows.select(db, "listings", LISTINGS)}
    try:
        if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
            raise Refused(
                Problem("this exists already, and is never overwritten; name a new folder", Place(str(folder)))
            )
        (unfinished / _LEDGER).mkdir(parents=True)
        for name, table in tables.items():
            # Text is guarded so that a spreadsheet does not run it, in a way that can be taken off exactly.
            guarded = table.with_columns(pl.col(pl.String).str.replace(r"^([=+@'-])", "'$1"))
            rows.spelt(guarded).write_csv(text := io.BytesIO())  # Polars takes only paths that are UTF-8
            (unfinished / _LEDGER / f"{name}.csv").write_bytes(text.getbuffer())
        for name, table in _for_people(snapshot).items():
            (unfinished / f"{name}.csv").write_bytes(table_bytes(table, "csv", name))
        written = sorted(folder / path.relative_to(unfinished) for path in unfinished.rglob("*.csv"))
        if folder.is_dir():
            for path in list(unfinished.iterdir()):
                path.rename(folder / path.name)
        else:
            unfinished.rename(folder)
    except OSError as error:
        raise Refused(Problem(f"the files cannot be written: {error.strerror or error}", Place(str(folder)))) from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return written


def _for_people(snapshot: Snapshot) -> dict[str, pl.DataFrame]:
    """The tables that `rate` reads, and the published lists."""
    record = snapshot.record
    ids = record.aliases.filter(pl.col("id") != "").unique("player", keep="first")
    numbers = pl.int_range(len(record.players), dtype=pl.Int32, eager=True)
    own = numbers.replace_strict(
        ids["player"], ids["id"].str.strip_prefix("local:"), default=None, return_dtype=pl.String
    )
    # Namesakes need ids of one scheme to stay apart.
    namesakes = record.aliases.unique(["key", "player"]).filter(pl.col("key").is_duplicated())["player"]
    shared = numbers.is_in(namesakes.implode())
    own = ("B" + pl.Series(snapshot.player_ids).cast(pl.String)).zip_with(shared, own)
    games = games_table(record).with_columns(
        **{f"{side}_id": own.gather(record.games[side].replace(-1, None)) for side in ("white", "black")}
    )
    days = [
        "born",
        "joined",
        "as_of",
        *(name for name, kind in snapshot.rulebook.roster_columns.items() if kind.is_date),
    ]
    players = record.players.with_columns(pl.col("initials_only").replace(False, None), id=own, player=numbers)
    # For an erased player, the record has a day that is no birth date.
    players = players.with_columns(snapshot.people.players["born"].gather(snapshot.player_ids - 1))
    fields, ids_in_book = snapshot.people.fields, snapshot.player_ids
    players = fields.with_club_and_grade(players, ids_in_book, dates.today())
    if (left := days_of_leaving(snapshot.people, snapshot.standing, ids_in_book, dates.NO_DAY - 1)).count():
        players = players.with_columns(left.cast(pl.Date))
    players = players.with_columns(
        fields.on(name, ids_in_book, dates.today()).alias(field_column(name, players)) for name in fields.own_names
    )
    detailed = pl.any_horizontal(pl.exclude("name", "player").is_not_null())
    roster = players.filter(detailed | pl.col("player").is_in(record.starts["player"].implode()))
    roster = roster.join(record.starts, on="player", how="left", maintain_order="left").drop("player")
    if roster["as_of"].count() and len(fields.rows):
        # Otherwise today's grades and clubs would be read back as those of the starting rating's day.
        roster = roster.with_columns(details_as_of=pl.lit(dates.date_of(dates.today())))
    adjustments = queries.adjustments(snapshot)
    whose = snapshot.numbers[adjustments["player_id"].to_numpy()]
    adjustments = adjustments.with_columns(
        player=own.gather(whose).zip_with(shared.gather(whose), adjustments["player"])
    )
    tables = {
        "games": with_teams(snapshot, games),
        "roster": roster.rename({"name": "player"}).with_columns(pl.col(days).cast(pl.Date)),
        "adjustments": adjustments.drop("id", "player_id"),
    }
    for each in snapshot.publications:
        tables[f"list-{dates.written(each.day)}"] = published.as_issued(snapshot.file, each).drop("player_id")
    return tables


def rebuild(folder: Path, path: str | os.PathLike[str]) -> None:
    def altered(how: object) -> Refused:
        return Refused(Problem(f"the export has been altered or cut short: {how}", Place(str(folder))))

    def sound(book: BookFile) -> None:
        found = checkup.check(book).table.filter(pl.col("kind") == "damage")["found"]
        if len(found):
            raise altered(found[0])

    is_old = not (folder / _LEDGER).is_dir()
    source = folder / (_OLD_LEDGER if is_old else _LEDGER)
    if not source.is_dir():
        raise Refused(Problem(f"this is not what `export book` writes: it has no folder {_LEDGER}", Place(str(folder))))
    log, listings = _read(source / "changes.csv", CHANGES), _read(source / "listings.csv", LISTINGS)
    # This is another history from here on, which no cache of the old book may be taken for.
    log = log.with_columns(token=pl.Series([os.urandom(12).hex() for _ in range(len(log))], dtype=pl.String))
    layouts = format_1.TABLES if is_old else TABLES
    tables: Tables = {name: _read(source / f"{name}.csv", columns) for name, columns in layouts.items()}
    try:
        tables = converted(tables, log) if is_old else tables
    except sqlite3.DatabaseError as error:
        raise altered(error) from None
    with BookFile(path).creating(check=sound) as db:
        db.execute("BEGIN")
        ledger.lay_out(db)
        try:
            rows.insert(db, "changes", log)
            rows.insert(db, "listings", listings)
            for name, table in tables.items():
                rows.insert_history(db, name, table)
        except sqlite3.IntegrityError as error:
            raise altered(error) from None
        db.execute("COMMIT")


def _read(file: Path, columns: pl.Schema) -> pl.DataFrame:
    as_written = {name: pl.String() if name in SPELT else kind for name, kind in columns.items()}
    codes = [
        pl.col(name).replace_strict(list(words.values()), list(map(int, words)), return_dtype=pl.Int8)
        for name, words in SPELT.items()
        if name in columns
    ]
    try:
        table = pl.read_csv(file.read_bytes(), schema=as_written, glob=False).with_columns(codes)
    except (OSError, pl.exceptions.PolarsError) as error:
        why = str(error).splitlines()[0]
        raise Refused(Problem(f"the file is not as `export book` wrote it: {why}", Place(str(file)))) from None
    return table.with_columns(pl.col(pl.String).str.strip_prefix("'"))

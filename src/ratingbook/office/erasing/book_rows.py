"""The rows of a book that hold something of a person, as they are to be rewritten."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from ratingbook.ledger import file as ledger
from ratingbook.ledger import rows as sql
from ratingbook.ledger.schema import LISTINGS
from ratingbook.model.erased import LABEL, NO_REASON, Remains
from ratingbook.model.mentions import About
from ratingbook.model.tables import TABLES
from ratingbook.office.erasing.person import Person
from ratingbook.office.erasing.rule_dates import RuleDates

_FREE_TEXT = {
    "settings": ("value",),
    "sources": ("name", "reading"),
    "controls": ("text",),
    "terminations": ("text",),
    "headings": ("name", "section", "label", "kind"),
    "events": ("name", "section", "label", "kind", "other_titles", "options"),
    "entrants": ("team",),
    "adjustments": ("reason",),
    "publications": ("about",),
    "fixtures": ("home", "away", "options"),
    "fields": ("value",),
}
_JSON = {("settings", "value"), ("sources", "reading"), ("events", "other_titles"), ("events", "options"),
         ("publications", "about"), ("fixtures", "options")}  # fmt: skip
_POINTED_AT_BY = {"sources": "source", "terminations": "termination", "headings": "heading", "events": "event"}
_RATING_COLUMNS = ("list", "rating", "exact", "games", "status", "class", "peak", "floor", "rank", "change", "rd", "k")
"""What stays of their row on a published list."""
_ABOUT_ONE_PLAYER = ("enrol", "edit", "merge", "adjust")


class Context(NamedTuple):
    about: About = About.OTHERS
    opponents: tuple[str, ...] = ()


class BookRows:
    def __init__(self, person: Person, db: sqlite3.Connection, remains: Remains, dates: RuleDates) -> None:
        self._person, self._state = person, person.state
        self._games = pl.concat(
            self._state.every_row(table).select("white", "black", "change", *pointers)
            for table, pointers in (
                ("games", list(_POINTED_AT_BY.values())),
                ("reported", ["source", "termination", "heading", pl.lit(0, pl.Int32).alias("event")]),
            )
        )
        self._own_games = self._games.filter(person.plays)
        self.renamed: dict[str, str] = {}
        """The new name of each event and source that was named after the person."""
        self.tables: dict[str, pl.DataFrame] = {}
        """The altered rows, with their keys."""
        own = self._own_columns(remains, dates)
        for table in dict.fromkeys([*own, *_FREE_TEXT]):
            old = self._state.every_row(table).select(TABLES[table].names())
            is_theirs = pl.col("id" if table == "players" else "player").is_in(person.entries)
            new = old.with_columns(
                pl.when(is_theirs).then(value).otherwise(name).cast(old.schema[name]).alias(name)
                for name, value in own.get(table, {}).items()
            )
            self._keep(table, old, self._without_mentions(table, new))
        self._rewrite_listings(db)
        self._rewrite_log(ledger.changes(db))

    def titles_with_a_word_left(self) -> list[str]:
        """Return the names of their events that have one word of their name, which may be there by chance."""
        titles = self._state["events"].filter(pl.col("id").is_in(self._own_games["event"].implode()))["name"].unique()
        remove = self._person.mentions.removed
        return sorted(each for each in titles if each not in self.renamed and remove(each, About.THEM) != each)

    def _keep(self, table: str, old: pl.DataFrame, new: pl.DataFrame) -> None:
        differs = pl.select(pl.any_horizontal(old[name].ne_missing(new[name]) for name in old.columns)).to_series()
        if differs.any():
            self.tables[table] = new.filter(differs)

    def _own_columns(self, remains: Remains, dates: RuleDates) -> dict[str, dict[str, pl.Expr]]:
        nothing, blank = pl.lit(None), pl.lit("")
        return {
            "players": {
                "name": LABEL + pl.col("id").cast(pl.String),
                "title": pl.lit(remains.stored()),
                "adult": pl.lit(dates.adult),
                "joined": pl.lit(dates.joined),
                "initials_only": pl.lit(False),
                **dict.fromkeys(("born", "club", "grade"), nothing),
            },
            "aliases": {
                "name": LABEL + pl.col("player").cast(pl.String),
                "exact": pl.lit(False),
                **dict.fromkeys(("reported_ids", "ids"), blank),
                **dict.fromkeys(("birth_year", "grade"), nothing),
            },
            "entrants": {"team": nothing},
            "adjustments": {"reason": pl.lit(NO_REASON)},
            "fields": {"gone": pl.lit(True), "name": blank, "value": blank, "day": pl.lit(0)},
        }

    def _contexts(self, column: str) -> dict[int, Context]:
        """Return how closely each event, source or change with a game of theirs concerns them."""
        games = self._games.filter(pl.col(column).is_in(self._own_games[column].unique().implode()))
        shared = set(games.filter(~self._person.plays)[column].unique())
        found = dict.fromkeys(shared, Context(About.THEM_TOO))
        for (key,), own in self._own_games.filter(~pl.col(column).is_in(shared)).group_by(column):
            sides = self._state.rows("aliases", sorted({*own["white"], *own["black"]} - {0}))
            found[key] = Context(About.THEM, tuple(sides.filter(~pl.col("player").is_in(self._person.entries))["name"]))
        return found

    def _without_mentions(self, table: str, rows: pl.DataFrame) -> pl.DataFrame:
        mentions = self._person.mentions
        contexts = self._contexts(_POINTED_AT_BY[table]) if table in _POINTED_AT_BY else {}
        if table == "headings":
            # An event's rows may have several headings, each of which must stay the same title as the event.
            contexts = self._as_their_events(contexts)
        for column in _FREE_TEXT.get(table, ()):
            distinct = rows[column].drop_nulls().unique()
            plain = [text for text in distinct if (table, column) in _JSON or mentions.may_concern(text)]
            suspects, texts = rows[column].is_in(plain).arg_true(), []
            for key, text in rows[suspects].select("id", column).iter_rows():
                about, beside = contexts.get(key, Context())
                is_any_case = table == "sources" or column == "other_titles"
                remove = partial(mentions.removed, about=about, beside=beside, any_case=is_any_case)
                texts.append(_in_json(text, remove) if (table, column) in _JSON else remove(text))
                if column == "other_titles":
                    texts[-1] = texts[-1].replace(LABEL, LABEL.lower())
                elif texts[-1] != text and table in _POINTED_AT_BY and (table, column) not in _JSON:
                    self.renamed[text] = texts[-1]
            rows = rows.with_columns(rows[column].clone().scatter(suspects, pl.Series(texts, dtype=pl.String)))
        return rows

    def _as_their_events(self, headings: dict[int, Context]) -> dict[int, Context]:
        events = self._contexts("event")
        pairs = self._games.filter(pl.col("event").is_in(set(events) - {0})).select("heading", "event").unique()
        by_closeness = sorted(pairs.iter_rows(), key=lambda pair: events[pair[1]])
        return headings | {heading: events[event] for heading, event in by_closeness}

    def _rewrite_listings(self, db: sqlite3.Connection) -> None:
        person, texts = self._person, []
        columns = pl.Schema({name: LISTINGS[name] for name in ("publication", "place", "player", "issued")})
        where = f"player IN ({', '.join(map(str, person.entries))})"
        # Another player's row may name them in one of the club's own fields.
        if "fields" in self.tables:
            others = self.tables["fields"].filter(~pl.col("player").is_in(person.entries))["player"].unique()
            where += f" OR player IN ({', '.join(map(str, others))})"
        old = sql.select(db, "listings", columns, where)
        for player, issued in old.select("player", "issued").iter_rows():
            row = json.loads(issued)
            if player in person.entries:
                row = {name: value if name in _RATING_COLUMNS else None for name, value in row.items()}
                row["player"] = f"{LABEL}{player}"
            else:
                row = _in_value(row, person.mentions.removed) | {"player": row["player"]}
            texts.append(json.dumps(row, ensure_ascii=False))
        self._keep("listings", old, old.with_columns(issued=pl.Series(texts, dtype=pl.String)))

    def _changes_of(self, tables: Iterable[str]) -> set[int]:
        """Return the changes that wrote a row of theirs in one of these tables."""
        found: set[int] = set()
        for table in tables:
            is_theirs = pl.col("id" if table == "players" else "player").is_in(self._person.entries)
            found.update(self._state.every_row(table).filter(is_theirs)["change"].unique())
        return found

    def _rewrite_log(self, log: pl.DataFrame) -> None:
        person, mentions = self._person, self._person.mentions
        personal = self._changes_of(("players", "aliases", "starts", "entrants", "adjustments", "fields"))
        adjusting = self._changes_of(["adjustments"])
        events = self._state.every_row("events").filter(pl.col("id").is_in(self._own_games["event"].implode()))
        contexts = dict.fromkeys([*personal, *events["change"]], Context(About.THEM_TOO)) | self._contexts("change")
        rows = log.to_dicts()
        for row in rows:
            about, beside = contexts.get(row["id"], Context())
            summary = row["summary"]
            for old in sorted(self.renamed, key=len, reverse=True) if about else ():
                summary = summary.replace(old, self.renamed[old])
            summary = mentions.removed(summary, min(about, About.THEM_TOO))
            is_theirs = row["id"] in (personal if row["kind"] in _ABOUT_ONE_PLAYER else adjusting)
            if is_theirs and summary != row["summary"] and row["kind"] in (*_ABOUT_ONE_PLAYER, "void"):
                # These give old and new values, and their reasons may say anything about the person.
                summary, row["reason"] = f"{row['kind']} {person.label}", row["reason"] and NO_REASON
                if row["kind"] == "void":
                    summary = f"void an adjustment of {person.label}"
            elif row["undoes"]:
                summary = f"undo change {row['undoes']} ({rows[row['undoes'] - 1]['summary']})"
                about = About.THEM if row["id"] in personal and summary != row["summary"] else about
            row |= {"summary": summary, "reason": mentions.removed(row["reason"], about, beside)}
            row["who"] = person.label if row["who"] in person.accounts else mentions.removed(row["who"])
        self._keep("changes", log, pl.DataFrame(rows, log.schema))


def _in_json(text: str, remove: Callable[[str], str]) -> str:
    """Apply `remove` to each text in a JSON document."""
    old = json.loads(text)
    return text if (new := _in_value(old, remove)) == old else json.dumps(new, ensure_ascii=False)


def _in_value(value: Any, remove: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {remove(key): _in_value(each, remove) for key, each in value.items()}
    if isinstance(value, list):
        return [_in_value(each, remove) for each in value]
    return remove(value) if isinstance(value, str) else value

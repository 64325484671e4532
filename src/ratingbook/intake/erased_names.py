"""Files that still name an erased player. They are read as if they gave the player's label.

The book has only checksums of the names, so the spellings to take out come from the files themselves.
"""

import weakref
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.model import erased, names
from ratingbook.model.mentions import About, Mentions
from ratingbook.model.problems import Advice, Choice, Problem
from ratingbook.model.report import Entrant, Report, Table
from ratingbook.model.wording import count, quoted

_IDS = ("id", "fide_id", "uschess_id")
_DETAILS = (*_IDS, "born", "grade", "club", "title")
_TITLES = ("event", "section", "label", "termination")


class ErasedNames:
    def __init__(self, proposal: Proposal) -> None:
        # The proposal keeps `without_names`, and a cycle would hold all its games in memory through the replay.
        self._proposal: Proposal = weakref.proxy(proposal)
        self._people = proposal.before.people
        self._answers = {**proposal.reading.same, **proposal.reading.answers}
        self._salts = {each.salt for each in self._people.erased.values()}
        self._owners: defaultdict[str, set[int]] = defaultdict(set)  # by checksum
        for player, remains in self._people.erased.items():
            for checksum in remains.checksums:
                self._owners[checksum].add(int(self._people.kept[player]))
        self._replaced: dict[str, int] = {}
        """Each name that is read as an erased player."""
        self._taken_as_others: dict[str, set[int]] = {}
        """Each name that is read as somebody else, with the erased players who had it too."""
        # The command line can give no None, so there a blank answer means somebody new.
        if blank := [name for name, answer in self._answers.items() if answer == "" and self._had(_keys(name))]:
            proposal.reading = replace(proposal.reading, answers={**proposal.reading.answers, **dict.fromkeys(blank)})

    def in_reports(self, reports: list[Report]) -> None:
        """Put labels in the place of erased players' names, and blank their details."""
        if not self._owners:
            return
        frames = [report.rows for report in reports]
        labelled = [self._labelled(self._labelled(rows, "white", "white_"), "black", "black_") for rows in frames]
        if all(new is old for new, old in zip(labelled, frames, strict=True)):
            return
        for at, (report, rows) in enumerate(zip(reports, labelled, strict=True)):
            printed = [
                each._replace(
                    event=self.without_names(each.event),
                    section=self.without_names(each.section),
                    label=self.without_names(each.label),
                    entrants=list(map(self._entrant, each.entrants)),
                )
                for each in report.printed
            ]
            source = self.without_names(PurePath(report.source).name)
            source = report.source if source == PurePath(report.source).name else source
            reports[at] = replace(report, source=source, cells=self._with_plain_titles(rows), printed=printed)
        for player in sorted(set(self._replaced.values())):
            self._proposal.findings.notes.append(
                f"A name that has been erased is read as {erased.label(player)}. Put that in its place in your file."
            )

    def in_roster(self, table: Table) -> Table:
        """Return the roster without the rows of erased players."""
        if not self._owners or "player" not in table.rows.columns:
            return table
        old, meant = table.rows["player"].cast(pl.String), self._meant(table.rows, "player", "")
        for name in old.filter(meant.is_not_null()).unique(maintain_order=True):
            note = f"{quoted(name)} has been erased, so that row of the roster is passed over."
            self._proposal.findings.notes.append(Advice(note, *[_somebody_new(name)] * (name in self._replaced)))
        return table.only(meant.is_null().arg_true().to_numpy()) if meant.count() else table

    def in_adjustments(self, table: Table) -> Table:
        if not self._owners:
            return table
        rows = self._labelled(table.rows, "player", "", {"reason": erased.NO_REASON})
        return table if rows is table.rows else replace(table, cells=self._with_plain_titles(rows))

    def without_names(self, text: str) -> str:
        """Return a title or a file's name as the erasure left it, or else without the whole names that were met."""
        state = self._people.state
        for player in set(self._replaced.values()):
            own = [name for name, meant in self._replaced.items() if meant == player]
            mentions = Mentions(own, erased.label(player))
            if mentions.may_be_in(text):
                stored = [state["sources"]["name"], state["terminations"]["text"]]
                stored += [state["headings"][name] for name in ("name", "section", "label")]
                alone = [mentions.removed(text, About.THEM, any_case=each) for each in (False, True)]
                known = [each for each in [text, *alone] if any(each in column for column in stored)]
                text = known[0] if known else mentions.removed(text, About.THEM_TOO)
        return text

    def ask(self) -> None:
        """Ask about the games that the proposal would give to the wrong person if the names were misread."""
        if not (self._replaced or self._taken_as_others):
            return
        proposal = self._proposal
        written = self._by_player(proposal.draft.written("games").filter(~pl.col("gone"), ~pl.col("void")))
        new = written.filter(pl.col("id") >= proposal.new_ids("games").start)
        for name, player in self._replaced.items():
            if name not in self._answers and (games := len(new.filter(player=player))):
                message = f"{quoted(name)} is the name of an erased player, and has {count(games, 'new game')} here"
                self._ask(name, message, self._had(_keys(name)), _somebody_new(name))
        if proposal.reading.overlap == "different":
            return
        for name, players in self._taken_as_others.items():
            theirs = self._by_player(proposal.before.standing).filter(pl.col("player").is_in(players))
            others = written.filter(pl.col("player").is_in(proposal.people().matches(name)))
            if games := len(others.join(theirs, on=["day", "round", "opponent"], how="semi")):
                message = f"{quoted(name)} has {count(games, 'game')} here that the book has for an erased player"
                self._ask(name, message, players, Choice("They are other games", {"overlap": "different"}, ""))

    def _ask(self, name: str, message: str, players: set[int], other: Choice) -> None:
        labels = map(erased.label, sorted(players))
        choices = (*(Choice(each, {"same": {name: each}}, each) for each in labels), other)
        self._proposal.findings.problems.append(Problem(message, code="erased-name", choices=choices, subject=name))

    def _by_player(self, games: pl.DataFrame) -> pl.DataFrame:
        """Return each game twice, once for each `player` with the `opponent`."""
        of_alias = self._proposal.people().of_alias
        white, black = (of_alias[games[side].to_numpy()] for side in ("white", "black"))
        rows = games.select("id", "day", "round")
        return pl.concat(rows.with_columns(player=a, opponent=b) for a, b in ((white, black), (black, white)))

    def _had(self, texts: Sequence[str]) -> set[int]:
        """Return the erased players who had one of these keys of names or numbers of ids."""
        sums = (erased.checksum(salt, text) for salt in self._salts for text in texts)
        return {player for each in sums for player in self._owners.get(each, ())}

    def _player(self, name: str, ids: Sequence[str]) -> int | None:
        """Return the erased player who is meant. A name that a present player has too is theirs, but for an id."""
        present = self._people.matches(name)
        if labelled := [each for each in present if each in self._people.erased]:
            return labelled[0]
        if not (had_name := self._had(_keys(name))):
            return None
        read = [each for text in ids for part in text.split("|") if (each := names.read_id(part))]
        is_present = any(set(self._people.matches(each)) & set(present) for text in ids for each in text.split("|"))
        by_id = had_name & self._had(sorted(erased.id_numbers(read)))
        if is_present:
            meant = set()
        elif name in self._answers:
            meant = had_name & set(self._people.matches(answer)) if (answer := self._answers[name]) else set()
        else:
            meant = by_id or (set() if present else had_name)
        if not meant:
            self._taken_as_others[name] = had_name
            return None
        self._replaced[name] = min(meant)
        return min(meant)

    def _meant(self, rows: pl.DataFrame, column: str, prefix: str) -> pl.Series:
        """Return, for each row, the label of the erased player whom it names, or null."""
        ids = [prefix + each for each in _IDS if prefix + each in rows.columns]
        written = rows[column].unique().drop_nulls().cast(pl.String)
        keys = names.name_keys(names.tidied(written))
        is_suspect = [
            key.startswith(erased.LABEL.lower()) or bool(self._had([key, other])) for other, key in keys.rows()
        ]
        if not any(is_suspect):
            return pl.Series(dtype=pl.String).clear(len(rows))
        cells = rows.select(pl.col(column, *ids).cast(pl.String).fill_null(""))
        suspects = cells.filter(pl.col(column).is_in(written.filter(np.array(is_suspect)).implode())).unique()
        players = [self._player(names.one_line(name), list(filter(None, own))) for name, *own in suspects.iter_rows()]
        labels = pl.Series("meant", [player and erased.label(player) for player in players], pl.String)
        return cells.join(suspects.with_columns(labels), on=cells.columns, how="left", maintain_order="left")["meant"]

    def _labelled(self, rows: pl.DataFrame, column: str, prefix: str, more: Mapping[str, str] = {}) -> pl.DataFrame:
        if column not in rows.columns or not (meant := self._meant(rows, column, prefix)).count():
            return rows
        values = {column: pl.lit(meant), **{prefix + name: pl.lit("") for name in _DETAILS if prefix or name in _IDS}}
        values |= {name: pl.lit(text) for name, text in more.items()}
        return rows.with_columns(
            _like(pl.when(meant.is_not_null()).then(value).otherwise(pl.col(name).cast(pl.String)), rows[name])
            for name, value in values.items()
            if name in rows.columns
        )

    def _with_plain_titles(self, rows: pl.DataFrame) -> pl.DataFrame:
        for name in set(_TITLES) & set(rows.columns):
            old = rows[name].unique().drop_nulls().cast(pl.String)
            if new := {text: plain for text in old if (plain := self.without_names(text)) != text}:
                rows = rows.with_columns(_like(pl.col(name).cast(pl.String).replace(new), rows[name]))
        return rows

    def _entrant(self, entrant: Entrant) -> Entrant:
        name = names.one_line(entrant.name)
        is_suspect = name in self._replaced or name.startswith(erased.LABEL)
        player = self._player(name, [entrant.id] * bool(entrant.id)) if is_suspect else None
        return Entrant(erased.label(player), "", "", entrant.ratings, entrant.played) if player else entrant


def _keys(name: str) -> tuple[str, ...]:
    return names.name_keys(names.tidied(pl.Series([name]))).row(0)


def _like(texts: pl.Expr, column: pl.Series) -> pl.Expr:
    """Return the texts under a column's name, and with its dictionary if it has one."""
    return (texts.cast(column.dtype) if isinstance(column.dtype, pl.Categorical) else texts).alias(column.name)


def _somebody_new(name: str) -> Choice:
    """`accept_new` is often given for a whole file, so it does not settle this."""
    return Choice("Somebody new, or that player come back", {"answers": {name: ""}}, None)

"""One file against the book: what is new, what is known, and what has changed since its source last reported."""

from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.matching import turned_note
from ratingbook.ledger.schema import FORM, TABLES
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.problems import MOST_LISTED, Locate
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.results import Result
from ratingbook.model.wording import count
from ratingbook.office.bookwork import forms, joining, pairing
from ratingbook.office.bookwork.pairing import without
from ratingbook.office.bookwork.work import Work
from ratingbook.views.changes import DIFFERENCES

APPLIED, HELD, OVERRULED = "applied", "needs --update", "officer's stands"
Row = dict[str, Any]
_PENDING, _ASSUMED = Result.PENDING.value, Precision.ASSUMED.value


class Reconciler:
    """Takes the files of one import in turn, so that a game in two of them is met as it would be in two imports."""

    def __init__(self, work: Work, locate: Locate, update: bool, overlap: str | None, set_aside: pl.Series) -> None:
        self.work, self.draft, self.locate, self.update, self.overlap = work, work.draft, locate, update, overlap
        self.people = work.people()
        self.set_aside = set_aside.to_frame("game")  # games that this import replaces
        self.counts = dict.fromkeys(("added", "results", "updated", "removed", "known", "held", "overruled"), 0)
        self.shown: list[tuple[int, int | None, str, str, str]] = []
        self.said: list[tuple[int, pl.DataFrame]] = []
        self.new_rows = [pl.Series("row", dtype=pl.Int64)]
        self.games_of_rows: list[pl.DataFrame] = []  # each `row` that has been taken, with its `game`
        self.undated: dict[int, int] = {}  # by game, its row

    def take(self, source: int, rows: pl.DataFrame, twins: pl.DataFrame, unclaimed: pl.DataFrame) -> pl.DataFrame:
        """`unclaimed` are the forms that the source last gave and no row has matched; the rest of them are returned."""
        if rows.is_empty():
            return unclaimed
        every = self._paired(source, rows, twins, unclaimed)
        new, at = without(rows, "row", every), every["row"] - rows["row"][0]
        unlike = pl.select(pl.any_horizontal(rows[name].gather(at) != every[name] for name in FORM)).to_series()
        self.counts["known"] += len(every) - int(unlike.sum())
        self.counts["overruled"] += int((every["void"] & ~unlike).sum())
        # A row that its source gives just as before needs nothing more.
        telling = (unlike | (every["source"] != source)).arg_true()
        telling = telling.gather(at.gather(telling).arg_sort())
        pairs, unlike = every[telling], unlike.gather(telling)
        said = rows[at.gather(telling)].with_columns(game=pairs["game"])
        joined = joining.join_events(self.work, source, pairs, said, new)
        self.said.append((source, said.filter(~unlike)))
        self._settle(source, pairs.filter(unlike), said.filter(unlike), joined)
        self._add(source, new, every.select("row", "game"), joined)
        return without(unclaimed, "game", every)

    def _paired(self, source: int, rows: pl.DataFrame, twins: pl.DataFrame, unclaimed: pl.DataFrame) -> pl.DataFrame:
        """The rows that are known games, surest first: word for word, edited in place, alike, then edited further."""
        state, found = self.draft.state, [twins.with_columns(agrees=True)]
        rest, kept = without(rows, "row", twins), twins.select("row", "game").filter(twins["source"] == source)

        def keep(pairs: pl.DataFrame) -> None:
            nonlocal rest, unclaimed
            found.append(pairs if "agrees" in pairs.columns else pairs.with_columns(agrees=False))
            rest, unclaimed = without(rest, "row", pairs), without(unclaimed, "game", pairs)

        if len(rest) and len(unclaimed) and self.overlap != "different":
            keep(pairing.edited(state, self.people, unclaimed, rest, kept, late=False))
        doubtful = found[0].clear()
        if len(rest) and len(state["games"]):
            others = pairing.of_same_players(state, self.people, rest)
            others = without(without(others, "game", pl.concat(found, rechunk=False)), "game", self.set_aside)
            if len(others):
                others = others.sort("void", pl.col("source") != source, "game", maintain_order=True)
                certain, doubtful = pairing.alike(state, self.people, others, rest)
                if self.overlap == "different":
                    pending = rest["result"].gather(rest["row"].search_sorted(certain["row"])) == _PENDING
                    certain = certain.filter(
                        pl.col("agrees") | pending | (pl.col("result") == _PENDING), ~pl.col("turned")
                    )
                elif self.overlap is None and len(turned := certain.filter("turned")):
                    self.work.findings.notes.append(turned_note(len(turned), self.locate([turned["row"][0]])[0]))
                keep(certain.drop("turned"))
                doubtful = doubtful.drop("turned")
        if len(rest) and len(unclaimed) and self.overlap != "different":
            keep(pairing.edited(state, self.people, unclaimed, rest, kept, late=True))
        taken = pl.concat(found, rechunk=False)
        doubtful = without(without(doubtful, "row", taken), "game", taken)
        if self.overlap is None:
            self._ask(doubtful)
        return pl.concat([taken, doubtful], rechunk=False) if self.overlap != "different" else taken

    def _ask(self, doubtful: pl.DataFrame) -> None:
        events = doubtful.group_by("heading", maintain_order=True).agg(pl.first("row", "game"), pl.len()).head(20)
        for row, game, size in events.select("row", "game", "len").iter_rows():
            like = self._words(self.draft.state["games"].row(game - 1, named=True))
            self.work.findings.problem(
                f"{count(size, 'game')} of this event may repeat what is entered under another event name or date "
                f"(game {game}: {like}); give --overlap same to count them once, or --overlap different to count both",
                self.locate([row])[0],
            )

    def _settle(self, source: int, pairs: pl.DataFrame, said: pl.DataFrame, joined: dict[int, int]) -> None:
        """The rows that differ from the form they matched."""
        current = self.draft.state.rows("games", pairs["game"])
        revised, heard, clashes = [], np.ones(len(pairs), dtype=np.bool_), {}
        wanted = joining.under(self.draft, said, joined) if joined else said
        rows = zip(*(each.iter_rows(named=True) for each in (pairs, wanted, current)), strict=True)
        for at, (last, new, game) in enumerate(rows):
            own = 0 < source == last["source"] and game["id"] <= len(self.draft.base["games"])
            if new["precision"] == _ASSUMED:
                new |= {name: last[name] for name in ("day", "precision") if last["day"] != NO_DAY}
                new["heading"] = last["heading"] if self._same_but_for_end(new, last) else new["heading"]
            target, differs = self._from_own(last, new, game, joined) if own else self._from_other(last, new, game)
            gets_result = game["result"] == last["result"] == _PENDING and self._pair(target) == self._pair(game)
            if game["void"] or target == game:
                overruled = game["void"] or differs
                self.counts["overruled" if overruled else "known"] += 1
                if differs:
                    self._show(game, new, OVERRULED)
            elif not differs or gets_result or self.update:
                revised.append(target)
                self.counts["results" if gets_result and target["result"] != _PENDING else "updated"] += 1
                if differs and not gets_result:
                    self._show(game, target | {"row": new["row"]}, APPLIED)
                if target["day"] == NO_DAY and target["result"] <= Result.WHITE_WINS and target["rated"]:
                    self.undated[game["id"]] = new["row"]
            elif own:
                heard[at] = False
                self.counts["held"] += 1
                self._show(game, target | {"row": new["row"]}, HELD)
            else:
                clashes[new["row"]] = game
        forms.revise(self.draft, pl.DataFrame(revised, TABLES["games"]))
        self.said.append((source, said.filter(heard)))
        self.work.findings.at_rows(
            clashes,
            self.locate,
            lambda row: (
                f"this game is entered with another result (game {clashes[row]['id']}: {self._words(clashes[row])}); "
                "give --update to take this one, or --overlap different if they are two games"
            ),
        )

    def _from_own(self, last: Row, new: Row, game: Row, joined: dict[int, int]) -> tuple[Row, bool]:
        """What the source has changed, laid over the game, except where the officer has corrected it."""
        person = self.people.of_alias

        def unlike(first: Row, second: Row) -> set[str]:
            found = {name for name in FORM if first[name] != second[name]}
            return found - {side for side in ("white", "black") if person[first[side]] == person[second[side]]}

        changed = unlike(last, new)
        if new["heading"] in joined.values():
            changed -= {"heading", "day"} if new["precision"] >= Precision.EVENT else {"heading"}
        officers = unlike(last, game) if game["corrected"] else set()
        if changed & {"white", "black"} and officers & {"white", "black", "result"}:
            officers |= {"white", "black", "result"}
        if officers & {"day", "precision"}:
            officers |= {"day", "precision"}
        return game | {name: new[name] for name in changed - officers}, bool(changed & unlike(game, new))

    def _from_other(self, last: Row, new: Row, game: Row) -> tuple[Row, bool]:
        """Of two files, the fuller account is kept: a result, an exact date, a time control."""
        if new["result"] == _PENDING:
            return game, False
        if game["result"] == _PENDING:
            taken = {"result"} if game["corrected"] and self._sides(last) == self._sides(new) else set(FORM)
            taken -= {name for name in ("round", "control") if not new[name]}
            return game | {name: new[name] for name in taken | {"day", "precision"}}, False
        if not last["agrees"] and last["result"] != _PENDING:
            return game if game["corrected"] else game | {
                name: new[name] for name in ("white", "black", "result")
            }, True
        better = {"day", "precision"} if new["precision"] < game["precision"] else set()
        better |= {"control"} if new["control"] and not game["control"] else set()
        return game if game["corrected"] else game | {name: new[name] for name in better}, False

    def _add(self, source: int, new: pl.DataFrame, pairs: pl.DataFrame, joined: dict[int, int]) -> None:
        games = joining.dated_events(self.draft, joining.under(self.draft, new, joined) if joined else new)
        as_reported = (games["heading"] == new["heading"]) | (games["precision"] == _ASSUMED)
        ids = self.draft.add(
            "games",
            games.with_columns(
                source=pl.lit(source, pl.Int32), as_reported=as_reported, corrected=False, void=False,
                place=self._places(new, pairs),
            ),
        )  # fmt: skip
        self.said.append((source, new.with_columns(game=ids).filter(~as_reported)))
        self.new_rows.append(new["row"])
        self.games_of_rows += [pairs, new.select("row").with_columns(game=ids)]
        self.counts["added"] += len(new)
        lacking = pl.col("day") == NO_DAY, IS_PLAYED, pl.col("rated")
        self.undated.update(
            games.select("row", "day", "result", "rated", id=ids).filter(*lacking).select("id", "row").iter_rows()
        )

    def _places(self, new: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series | None:
        """A row put in above a known game of the same day is rated before that game, as it would be from the file."""
        if pairs.is_empty() or new.is_empty():
            return None
        pairs = pairs.sort("row")
        known = self.draft.state["games"].select("id", "place", "day")[pairs["game"] - 1]
        places, days = known["place"].fill_null(known["id"]).to_numpy(), known["day"].to_numpy()
        below = np.searchsorted(pairs["row"].to_numpy(), new["row"].to_numpy())
        same_day = (below < len(pairs)) & (new["day"].to_numpy() == np.r_[days, NO_DAY][below])
        upper, above = np.r_[places, 0.0][below], np.r_[0.0, places][below]
        lower = np.where(above < upper, np.maximum(above, np.ceil(upper) - 1), np.ceil(upper) - 1)
        share = pl.DataFrame({"below": below}).select((pl.int_range(1, pl.len() + 1) / (pl.len() + 1)).over("below"))
        return pl.Series(
            np.where(same_day, lower + (upper - lower) * share.to_series().to_numpy(), np.nan), nan_to_null=True
        )

    def remove(self, source: int, missing: pl.DataFrame) -> None:
        """The rows that a source no longer has."""
        games = self.draft.state.rows("games", missing["game"].unique().sort()).filter(~pl.col("void"))
        plain = games.filter(~pl.col("corrected"))
        for game in games.head(MOST_LISTED).iter_rows(named=True):
            outcome = OVERRULED if game["corrected"] else APPLIED if self.update else HELD
            self.shown.append((game["id"], None, self._words(game), "removed", outcome))
        self.counts["removed" if self.update else "held"] += len(plain)
        if self.update:
            forms.revise(self.draft, plain.with_columns(void=True))
            forms.forget_reports(self.draft, source, games["id"])

    def finish(self) -> None:
        if not self.work.is_idle():
            for source, said in self.said:
                forms.note_reports(self.draft, source, said)
        message = "the game has a result but no date; add it, or give --date for all such games"
        days = self.draft.state.rows("games", list(self.undated))["day"]  # a later file may have dated them
        still = [row for row, day in zip(self.undated.values(), days, strict=True) if day == NO_DAY]
        self.work.findings.at_rows(still, self.locate, lambda _: message)
        rows = [row for _, row, *_ in self.shown if row is not None]
        places = dict(zip(rows, map(str, self.locate(rows)), strict=True)) if rows else {}
        shown = [(game, places.get(row), *rest) for game, row, *rest in self.shown]  # type: ignore[arg-type]
        self.work.differences.append(pl.DataFrame(shown, DIFFERENCES, orient="row"))

    def _show(self, game: Row, new: Row, outcome: str) -> None:
        if len(self.shown) < MOST_LISTED:
            was = "void" if game["void"] else self._words(game, new)
            self.shown.append((game["id"], new["row"], was, self._words(new, game), outcome))

    def _words(self, game: Row, other: Row | None = None) -> str:
        return forms.described(self.draft.state, self.people, game, other)

    def _sides(self, game: Row) -> tuple[int, int]:
        return int(self.people.of_alias[game["white"]]), int(self.people.of_alias[game["black"]])

    def _pair(self, game: Row) -> set[int]:
        return set(self._sides(game))

    def _same_but_for_end(self, new: Row, last: Row) -> bool:
        """An undated crosstable has no end of its own, and was given one on its way into the book."""
        ours, theirs = (self.draft.state["headings"].row(each["heading"] - 1, named=True) for each in (last, new))
        return theirs["end"] is None and all(
            ours[name] == theirs[name] for name in ours if name not in ("id", "change", "end")
        )

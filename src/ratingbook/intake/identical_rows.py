"""Rows that repeat, word for word, what a source has said before.

They are found before any name is looked up, so that a file which comes again raises none of its old questions,
and for all rows at once, as a returning file is mostly such rows.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.intake.reported import reported_rows
from ratingbook.intake.rows import Rows
from ratingbook.model import names
from ratingbook.model.arrays import Ints, distinct, look_up
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.record import IS_PLAYED, NOBODY
from ratingbook.model.tables import GAME_COLUMNS, NOT_KEPT

IDENTICAL = pl.Schema(
    {
        **dict.fromkeys(("row", "game", "source", "repeat", "white", "black", "heading"), pl.Int32()),
        "unchanged": pl.Boolean(),  # in every column, and not only in those that a game is known by
    }
)
_DETAILS = [name for name in GAME_COLUMNS if name not in ("white", "black", "day")]
_HAS_NO_OWN_DAY = pl.col("precision") >= Precision.EVENT.value


def identical_rows(
    proposal: Proposal,
    rows: Rows,
    heading_ids: Ints,
    sources: Sequence[list[int]],
    named: bool,
    left_out: pl.Series,
    by_hand: bool,
) -> pl.DataFrame:
    """Return each such `row` with its `game`, once for each `source` that gave it, and the aliases that it had then.

    `sources` has, for each report, those that go by its name; `named` says that the officer has chosen that name.
    The games that are `left_out` match nothing, and nor do games that are typed in `by_hand`.
    """
    state, none = proposal.draft.state, pl.DataFrame(schema=IDENTICAL)
    if state["games"].is_empty() or by_hand:
        return none
    of_code, of_alias = _spellings(proposal, rows.names)
    aliases = pl.Series(np.flatnonzero(of_alias != NOBODY), dtype=pl.Int32).extend_constant(0, 1).implode()
    old = reported_rows(state, pl.col("white").is_in(aliases) & pl.col("black").is_in(aliases))
    old = old.filter(~pl.col("game").is_in(left_out.implode())) if len(left_out) else old
    if old.is_empty():
        return none
    titles = pl.concat([pl.Series([""]), state["headings"]["title"]]).hash()
    report = np.repeat(np.arange(len(rows.ends), dtype=np.int32), np.diff(rows.ends, prepend=0))
    new = rows.games.with_columns(heading=look_up(heading_ids, rows.games["heading"].to_numpy()))
    new, old = _keyed(new, of_code, titles), _keyed(old, of_alias, titles)
    if (old["moves"] == NOT_KEPT).any():
        new, old = _as_format_1_kept_them(proposal, new, old, partial(_keyed, spelling=of_code, titles=titles))
    new = new.select(
        "key", "day", "details", "precision", "result", row=pl.int_range(pl.len(), dtype=pl.Int32), report=report
    )
    old = old.select(
        "key",
        "day",
        "details",
        "precision",
        "result",
        *IDENTICAL.names()[1:-1],
        void=state["games"]["void"].gather(old["game"] - 1),
    )
    found = [_paired_closest(old, new)]
    undated = (
        new.filter(_HAS_NO_OWN_DAY, pl.col("day") != NO_DAY, ~pl.col("row").is_in(found[0]["row"].implode()))
        if new.select(_HAS_NO_OWN_DAY.any()).item()
        else new.clear()
    )
    for report_number in undated["report"].unique().sort():
        ours = new.slice(rows.span(report_number).start, len(rows.span(report_number)))
        for source in sources[report_number][::-1]:
            if len(grown := _grown(proposal, old.filter(source=source), ours, found[0], source, named)):
                found.append(grown)
                break
    return _without_chance(pl.concat(found).sort("row", maintain_order=True), rows)


def _spellings(proposal: Proposal, reported: pl.DataFrame) -> tuple[Ints, Ints]:
    """Return numbers, by reported code and by alias, that are equal where the name and its ids are written alike."""
    aliases = proposal.draft.state["aliases"]
    ours = reported.select("code", "name", reported_ids=names.id_keys(reported["id"]))
    ours = ours.with_columns(
        spelling=pl.min("code").over("name", "reported_ids") if reported["name"].is_duplicated().any() else "code"
    )
    of_code = np.full(int(reported["code"].to_numpy().max(initial=0)) + 2, NOBODY, dtype=np.int32)
    of_code[ours["code"].to_numpy()] = ours["spelling"].to_numpy()
    used = aliases.filter(pl.col("name").is_in(ours["name"].implode()))
    used = used.with_columns(names.id_keys(used["reported_ids"])).join(ours, on=["name", "reported_ids"])
    of_alias = np.full(len(aliases) + 1, NOBODY, dtype=np.int32)
    of_alias[used["id"].to_numpy()] = used["spelling"].to_numpy()
    return of_code, of_alias


def _keyed(games: pl.DataFrame, spelling: Ints, titles: pl.Series) -> pl.DataFrame:
    """Add a hash of what a game is known by, apart from its day, and a hash of its other details."""
    sides = [pl.Series(side, look_up(spelling, games[side].to_numpy())) for side in ("white", "black")]
    known_by = games.select(*sides, titles.gather(games["heading"]), "round", "result", "time", "site_id", "moves")
    return games.with_columns(key=known_by.hash_rows(), details=games.select(_DETAILS).hash_rows())


def _as_format_1_kept_them(
    proposal: Proposal, new: pl.DataFrame, old: pl.DataFrame, keyed: Callable[[pl.DataFrame], pl.DataFrame]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Compare a row from a format-1 book only in what that format kept. An update brings in its time of day."""
    headings = proposal.draft.state["headings"]
    about = headings.select(
        "start", "list_month", "crosstable", pl.col("kind").eq_missing("match"),
        pl.col("half_k", "online").fill_null(False), pl.col("validated").fill_null(True),
    ).hash_rows()  # fmt: skip

    def details(games: pl.DataFrame) -> pl.Series:
        at, has_end = games["heading"] - 1, pl.col("precision") != Precision.ASSUMED.value
        return games.select(
            "precision", "control", "termination", "rated", pl.col("time") * proposal.reading.update,
            about=about.gather(at), end=pl.when(has_end).then(headings["end"].gather(at)),
        ).hash_rows()  # fmt: skip

    def is_among(rows: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
        ours, theirs = (
            each.select("key", day=pl.when(~_HAS_NO_OWN_DAY).then("day")).hash_rows() for each in (rows, others)
        )
        return ours.is_in(theirs.implode())

    blanks = {"time": 0, "site_id": 0, "moves": NOT_KEPT}
    cut = keyed(new.with_columns(pl.lit(value, pl.Int32).alias(name) for name, value in blanks.items()))
    is_old = old["moves"] == NOT_KEPT
    takes = is_among(cut, old.filter(is_old)) & ~is_among(new, old.filter(~is_old))
    new = new.with_columns(cut["key"].zip_with(takes, new["key"]), details=details(new).zip_with(takes, new["details"]))
    return new, old.with_columns(details=details(old).zip_with(is_old, old["details"]))


def _paired_closest(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Pair rows by key and day. Where several games have those, a row is the one whose details it has too."""
    exact = _paired(old, new, ["key", "day", "details"])
    is_left = np.ones(len(new), dtype=np.bool_)
    is_left[exact["row"].to_numpy()] = False
    rest = new.filter(is_left)
    if (old := old.filter(pl.col("key").is_in(rest["key"].implode()))).is_empty():
        return exact
    old = old.filter(~pl.col("game").is_in(exact["game"].implode()))
    return pl.concat([exact, _paired(old, rest, ["key", "day"])])


def _paired(old: pl.DataFrame, new: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Pair rows that have the same keys: in each report the first with the first game, the second with the second."""
    old, new = (side.with_columns(match=side.select(keys).hash_rows()) for side in (old, new))
    games = old.select("match", "game", "repeat", "void")
    if len(distinct(games["match"].to_numpy().view(np.int64))) < len(games):
        games = games.unique().sort("void", "game", "repeat").with_columns(nth=pl.int_range(pl.len()).over("match"))
        new = new.with_columns(nth=pl.int_range(pl.len()).over("report", "match"))
        pairs = new.join(games, on=["match", "nth"], maintain_order="left")
        found = pairs.join(old, on=["match", "game", "repeat"], suffix="_old", maintain_order="left")
    else:
        pairs = new.select("match", "row", "report", "details", "day")
        found = pairs.join(old.drop("key", "precision", "result"), on="match", suffix="_old", maintain_order="left")
    # A game that was corrected is known in two ways, and only one row of a report can be it.
    if len(distinct(found["game"].to_numpy())) < len(found):
        found = found.filter(pl.col("row") == pl.min("row").over("report", "game", "repeat"))
    unchanged = (pl.col("details") == pl.col("details_old")) & (pl.col("day") == pl.col("day_old"))
    return found.select(*IDENTICAL.names()[:-1], unchanged=unchanged)


def _grown(
    proposal: Proposal, old: pl.DataFrame, new: pl.DataFrame, found: pl.DataFrame, source: int, named: bool
) -> pl.DataFrame:
    """Pair the rows of a file whose games have no dates of their own with those of its last version.

    They are the same games if the officer has named the source, or if the file has all of them and more.
    """
    found = found.filter(pl.col("row").is_between(new["row"][0], new["row"][-1]))
    unmatched = new.filter(_HAS_NO_OWN_DAY, ~pl.col("row").is_in(found["row"].implode()))
    pairs = _paired(old.filter(_HAS_NO_OWN_DAY, ~pl.col("game").is_in(found["game"].implode())), unmatched, ["key"])
    played = reported_rows(proposal.draft.state, pl.col("source") == source).filter(IS_PLAYED)["game"]
    holds_all = played.is_in(pl.concat([pairs["game"], found["game"]]).implode()).all()
    return pairs if named or (holds_all and 2 <= len(played) < len(new.filter(IS_PLAYED))) else pairs.clear()


def _without_chance(found: pl.DataFrame, rows: Rows) -> pl.DataFrame:
    """Drop the matches of an untitled crosstable that is mostly different, as it may be another event of that day."""
    untitled = (rows.headings["crosstable"] & (rows.headings["title"] == "")).to_numpy()
    if not untitled.any():
        return found
    heading = rows.games["heading"].to_numpy()
    matched = np.bincount(heading[found["row"].unique().to_numpy()], minlength=len(untitled))
    redated = np.bincount(heading[found.filter(~pl.col("unchanged"))["row"].to_numpy()], minlength=len(untitled))
    doubtful = untitled & (matched < np.bincount(heading, minlength=len(untitled))) & (redated == 0)
    return found.filter(~doubtful[heading[found["row"].to_numpy()]])

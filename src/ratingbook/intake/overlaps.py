"""Narrowing millions of rows down to the few that may be a game twice. Nothing is decided here."""

import numpy as np
import polars as pl

from ratingbook.intake.duplicates import FEW_DAYS
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.rows import Rows
from ratingbook.model.arrays import PIECE, Flags, Ints, look_up
from ratingbook.model.dates import Precision
from ratingbook.model.dictionaries import text_codes
from ratingbook.model.results import Result
from ratingbook.model.rounds import PARTS

_WORTH_NARROWING = 2000  # rows
_COLUMNS = ("white", "black", "result", "day", "precision", "round", "heading")
_LARGE_ODD_NUMBER = 0x61C8864680B583EB


def _pairs(of_alias: Ints, games: pl.DataFrame) -> Ints:
    """Return a number for each game's two players, whichever had White."""
    white, black = (look_up(of_alias, games[side].to_numpy()) for side in ("white", "black"))
    pairs = np.minimum(white, black).astype(np.int64)
    pairs *= len(of_alias)
    pairs += np.maximum(white, black)
    return pairs


def worth_comparing(proposal: Proposal, rows: Rows, heading: Ints, is_open: Flags | None) -> tuple[Ints, Ints]:
    """Return the rows that may be a game of the record or of another report, and the stored games that they may be.

    `heading` gives each row's in `rows.headings`. Only the rows that are flagged `is_open` are looked at.
    """
    state, of_alias, games = proposal.draft.state, proposal.people().of_alias, rows.games
    if state["games"].is_empty():
        is_open = _near_another_report(proposal, rows, heading)
    at = np.arange(len(games), dtype=np.int32) if is_open is None else np.flatnonzero(is_open).astype(np.int32)
    if not len(at):
        return at, at
    new = games.select("white", "black") if is_open is None else games.select("white", "black").filter(is_open)
    pairs = _pairs(of_alias, new)
    old = _stored(proposal, new, pairs)
    shared = np.r_[old["pair"].to_numpy(), _in_several_reports(pairs, at, rows.ends)]
    wanted = pl.Series(pairs).is_in(pl.Series(shared).implode()).to_numpy()
    at = at[wanted]
    if len(at) + len(old) < _WORTH_NARROWING:
        return at, old["game"].to_numpy()
    new = games.select(_COLUMNS)[at].with_columns(
        pair=pairs[wanted], row=at, report=rows.report_of(at), is_special=False
    )
    both = _narrowed(proposal, pl.concat([old.with_columns(report=-1), new], how="diagonal_relaxed"))
    return both["row"].drop_nulls().sort().to_numpy(), both["game"].drop_nulls().to_numpy()


def _near_another_report(proposal: Proposal, rows: Rows, heading: Ints) -> Flags | None:
    """Flag the rows whose title is in another report, whose day is near another's, or whose White has a pairing.

    None stands for all rows.
    """
    games, sizes = rows.games, np.diff(rows.ends, prepend=0)
    if np.count_nonzero(sizes) < 2:
        return np.zeros(0, dtype=np.bool_)
    if games["precision"].max() != Precision.DAY:
        return None
    title, report = text_codes(rows.headings["title"]), rows.headings["report"].to_numpy()
    first_report, last_report = np.full(len(title), len(sizes)), np.zeros(len(title), dtype=np.int64)
    np.minimum.at(first_report, title, report)
    np.maximum.at(last_report, title, report)
    near = look_up((first_report < last_report)[title], heading)
    if len(pairings := games.select("white", "black").filter(games["result"] == Result.PENDING.value)):
        # A pairing's result may come on any day, and without its event's name.
        of_alias = proposal.people().of_alias
        is_paired = np.zeros(len(proposal.people().kept), dtype=np.bool_)
        is_paired[of_alias[pairings.to_numpy()]] = True
        near |= look_up(is_paired[of_alias], games["white"].to_numpy())
    if proposal.reading.overlap != "different":
        day, starts = games["day"].to_numpy(), (rows.ends - sizes)[sizes > 0]
        firsts, lasts = np.minimum.reduceat(day, starts), np.maximum.reduceat(day, starts)
        low = int(firsts.min()) - FEW_DAYS
        reports_near = np.zeros(int(lasts.max()) - low + FEW_DAYS + 2, dtype=np.int32)
        np.add.at(reports_near, firsts - low - FEW_DAYS, 1)
        np.add.at(reports_near, lasts - low + FEW_DAYS + 1, -1)
        is_crowded = reports_near.cumsum() > 1
        for start in range(0, len(day), PIECE):
            near[start : start + PIECE] |= is_crowded[day[start : start + PIECE] - low]
    return near


def _stored(proposal: Proposal, new: pl.DataFrame, pairs: Ints) -> pl.DataFrame:
    """Return every statement of a stored game between these pairs of players."""
    state, people = proposal.draft.state, proposal.people()
    present = np.zeros(len(people.kept), dtype=np.bool_)
    for side in new if len(state["games"]) else ():
        present[look_up(people.of_alias, side.to_numpy())] = True
    aliases = pl.Series(np.flatnonzero(present[people.of_alias]), dtype=pl.Int32).implode()
    theirs = pl.col("white").is_in(aliases) & pl.col("black").is_in(aliases) & ~pl.col("gone")
    renamed = state["events"].filter(pl.col("other_titles").is_not_null())["id"].implode()
    is_special = pl.col("paired") | pl.col("corrected") | pl.col("event").is_in(renamed)
    old = pl.concat(
        [
            state["games"].lazy().filter(theirs).select(*_COLUMNS, game="id", is_special=is_special).collect(),
            state["reported"].filter(theirs).select(*_COLUMNS, "game", is_special=True),
        ]
    )
    old = old.with_columns(pair=_pairs(people.of_alias, old))
    return old.filter(pl.col("pair").is_in(pl.Series(pairs).implode())) if len(old) else old


def _in_several_reports(pairs: Ints, rows: Ints, ends: Ints) -> Ints:
    if len(ends) < 2:
        return pairs[:0]
    keys = pairs * len(ends)
    keys += np.repeat(np.arange(len(ends), dtype=np.int32), np.diff(np.searchsorted(rows, ends), prepend=0))
    keys.sort()
    at = np.flatnonzero(np.diff(keys) < len(ends))
    first, second = keys[at], keys[at + 1]
    shared: Ints = (first // len(ends))[(first != second) & (first // len(ends) == second // len(ends))]
    return shared


def _without_other_events(proposal: Proposal, both: pl.DataFrame) -> pl.DataFrame:
    """Drop the pairs who have met only in events with stated dates, and never twice in what may be one round of one.

    Two such events may be one if they have one title, or if their dates are close.
    """
    headings = proposal.draft.state["headings"].select("title", "start", "end")[both["heading"] - 1]
    if not headings["start"].count():
        return both
    is_placed = (
        ~pl.col("is_special")
        & (pl.col("result") != Result.PENDING.value)
        & pl.col("precision").is_in([Precision.DAY.value, Precision.EVENT.value])
        & pl.col("day").is_between("start", "end").fill_null(False)
        & (pl.col("round") > 0)
        & (pl.col("title") != "")
    )
    rows = both.hstack(headings).select(
        "pair", "start", "end", pl.col("title").hash(), pl.col("round") // PARTS, is_placed=is_placed
    )
    again = rows.filter(pl.struct("pair", "round").is_duplicated()).sort("start")
    is_close = pl.col("start") - pl.col("end").cum_max().shift().over("pair", "round") <= FEW_DAYS
    doubtful = again.filter(is_close | pl.struct("pair", "round", "title").is_duplicated())["pair"]
    return both.filter(pl.col("pair").is_in(pl.concat([doubtful, rows.filter(~pl.col("is_placed"))["pair"]]).implode()))


def _narrowed(proposal: Proposal, both: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows of a pair that are close in time, alike under one title, or not plainly dated, across reports."""
    both = _without_other_events(proposal, both)
    headings = proposal.draft.state["headings"].select("title", "end")[both["heading"] - 1]
    is_special = (
        pl.col("is_special")
        | (pl.col("precision") != Precision.DAY.value)
        | (pl.col("result") == Result.PENDING.value)
        | headings["end"].is_not_null()
    )
    both = both.with_columns(
        is_special, title=headings["title"].hash(), white=proposal.people().of_alias[both["white"].to_numpy()]
    ).sort("pair", "day")
    both = both.with_columns(
        spell=((pl.col("pair").diff() != 0) | (pl.col("day").diff() > FEW_DAYS)).fill_null(True).cum_sum()
    )

    def in_several(*keys: str) -> pl.Expr:
        return pl.min("report").over(keys) < pl.max("report").over(keys)

    return both.filter(
        pl.col("is_special").any().over("pair") | in_several("spell") | in_several("pair", "title", "white", "result")
    )


def repeated_within(proposal: Proposal, rows: Rows, heading: Ints) -> pl.DataFrame:
    """Return each `row` that has the event, date, round, White and Black of an earlier row, `first`, of its report.

    Rows that a time of day, a site's id or their moves tell apart are left out.
    """
    columns = {name: rows.games[name].to_numpy() for name in ("white", "black", "day", "round")}
    none = pl.DataFrame(schema={"row": pl.Int32, "first": pl.Int32})
    if not columns["round"].any():
        return none
    of_alias, suspects = proposal.people().of_alias, [np.zeros(0, dtype=np.int64)]
    one_name_each = np.array_equal(of_alias, np.arange(len(of_alias)))
    for piece in _pieces(columns["day"], rows.ends):
        white, black, day, round_ = (column[piece] for column in columns.values())
        if not one_name_each:
            white, black = of_alias[white], of_alias[black]
        keys = _hashed(white, black, day, round_)
        ordered = np.sort(keys)
        if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
            suspects.append(
                piece.start + np.flatnonzero(np.isin(keys, twice) & (round_ > 0) & (white > 0) & (black > 0))
            )
    if not len(at := np.concatenate(suspects)):
        return none
    rows.add_checksums(np.unique(rows.report_of(at)).tolist())
    found = rows.games[at].with_columns(
        **{side: of_alias[columns[side][at]] for side in ("white", "black")},
        title=rows.headings["title"].gather(heading[at]),
        label=rows.headings["label"].gather(heading[at]),
        report=rows.report_of(at),
        row=at.astype(np.int32),
    )
    same = ("report", "title", "label", "day", "round", "white", "black", "time", "site_id", "moves", "control")
    return found.select("row", first=pl.min("row").over(same)).filter(pl.col("row") != pl.col("first"))


def _pieces(day: Ints, ends: Ints) -> list[slice]:
    """Cut the rows into pieces that are quick to sort, without parting the rows of one report and day."""
    pieces, start = [], 0
    for report_start, stop in zip([0, *ends.tolist()], ends.tolist(), strict=False):
        own = day[report_start:stop]
        cuts = [stop]
        if len(own) > PIECE and not (own[1:] < own[:-1]).any():
            cuts = [*(report_start + np.searchsorted(own, own[PIECE::PIECE])).tolist(), stop]
        for cut in cuts:
            if cut - start >= PIECE // 2 or (cut == len(day) > start):
                pieces.append(slice(start, cut))
                start = cut
    return pieces


def _hashed(white: Ints, black: Ints, day: Ints, round_: Ints) -> Ints:
    """Return a number for each row that is equal where all four columns are, and seldom otherwise."""
    both = np.empty((2, len(white), 2), dtype=np.int32)
    both[0, :, 0], both[0, :, 1], both[1, :, 0], both[1, :, 1] = white, black, day, round_
    players, when = both.view(np.int64)[:, :, 0]
    when *= _LARGE_ODD_NUMBER
    when += players
    return when  # type: ignore[no-any-return]

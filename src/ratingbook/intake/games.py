"""Entering the rows of reports: their players, which games they are, their events, and what their sources said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ratingbook.intake import chosen_rows, overlaps, reported
from ratingbook.intake.event_rules import Placing
from ratingbook.intake.events import follow_event_ends, place_games
from ratingbook.intake.identical_rows import identical_rows
from ratingbook.intake.identity import alias_by_number, identify
from ratingbook.intake.matching import Matcher
from ratingbook.intake.name_questions import ABOUT_PEOPLE
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.rows import GIVE_A_DATE, Rows, read_rows
from ratingbook.intake.versions import Sources
from ratingbook.model.arrays import Flags, Ints, look_up
from ratingbook.model.dates import NO_DAY, Precision, today
from ratingbook.model.problems import Locate, Place, Problem, through
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.report import NO_MOVES, Report
from ratingbook.model.results import Result
from ratingbook.model.tables import GAME_COLUMNS, HEADING_COLUMNS
from ratingbook.model.wording import count, quoted

if TYPE_CHECKING:
    from ratingbook.intake.leagues import MatchCards


@dataclass(frozen=True)
class Delivery:
    """How reports have come."""

    source: str | None = None
    """The name by which they are known again, in place of their files' names."""
    by_hand: bool = False
    left_out: set[int] = field(default_factory=set)
    """The games that they replace."""
    chosen: Sequence[int] | None = None
    """The rising positions of the only rows to enter, counted through all the reports."""


def enter_games(proposal: Proposal, reports: list[Report], delivery: Delivery) -> None:
    """Add the reports' games to the proposal. `reports` is emptied, so that its memory is free for the record."""
    draft, findings, sources = proposal.draft, proposal.findings, Sources(proposal.draft, delivery.source)
    names, printed = [sources.name_of(each.source) for each in reports], [each.printed for each in reports]
    cut_names, first = {name for each in reports for name in each.cut_names}, Place(reports[0].source)
    has_user_names = np.array([each.user_names for each in reports])
    cards = match_cards(proposal, reports)
    rows = read_rows(proposal, reports)
    if cards:
        cards.find(rows, delivery.chosen)
    reports.clear()
    if delivery.chosen is not None:
        rows, printed = chosen_rows.only(rows, printed, np.array(delivery.chosen))
    if rows.games.is_empty():
        if cards and not findings.problems and proposal.purpose == Purpose.KEEP:
            cards.seat(rows, delivery.by_hand)
            cards.write(rows, np.zeros(0, dtype=np.int32), {})
        elif not findings.problems and not proposal.counts["rosters"]:
            findings.problem("there are no games below the header", first, code="no-games")
        return
    rows.headings = with_chosen_event(
        proposal, rows.headings, rows.headings["name"][0] if delivery.by_hand else proposal.reading.event
    )
    if cards:
        cards.seat(rows, delivery.by_hand)
    if proposal.purpose == Purpose.KEEP:
        rows.add_checksums(range(len(names)))
    heading, heading_ids = (
        rows.games["heading"].to_numpy(),
        draft.numbered("headings", rows.headings.select(*HEADING_COLUMNS, "title")),
    )
    left_out = pl.Series(sorted(delivery.left_out), dtype=pl.Int32)
    identical = identical_rows(
        proposal, rows, heading_ids, list(map(sources.called, names)), bool(delivery.source), left_out, delivery.by_hand
    )
    _spare_known_games(proposal, rows, identical)
    sides = _aliases(proposal, rows, identical, cut_names, has_user_names, delivery.by_hand)
    rows.games = rows.games.with_columns(**sides, heading=look_up(heading_ids, heading))
    # A doubtful name passes for a newcomer meanwhile, so that the questions about the other games come at once too.
    if any(each.code not in ABOUT_PEOPLE for each in findings.problems):
        findings.refuse_if_any()

    is_open = None
    if len(identical):
        is_open = np.ones(len(heading), dtype=np.bool_)
        is_open[identical.filter("unchanged")["row"].to_numpy()] = False
    twice = overlaps.repeated_within(proposal, rows, heading)
    compared, stored = overlaps.worth_comparing(proposal, rows, heading, is_open)
    if cards:
        twice, (compared, stored) = cards.with_repeats(rows, twice), cards.with_boards(compared, stored, identical)
    rows.add_checksums(np.unique(rows.report_of(compared)).tolist())
    matcher = Matcher(proposal, rows, sources, delivery.by_hand, delivery.left_out)
    if cards:
        matcher.on_board, matcher.updates.on_cards = cards.on_board, cards.rows_of_cards()
    matcher.match(names, identical, compared, stored, twice)

    known, updates = _known_games(identical, matcher, len(heading)), matcher.updates
    has_news = np.ones(len(rows.headings), dtype=np.bool_)
    if is_open is not None:
        is_open[list(updates.in_place)] = False
        has_news = np.bincount(heading[is_open], minlength=len(rows.headings)) > 0
    placing = Placing(
        rows.games,
        rows.headings,
        heading,
        has_news,
        rows.locate,
        matcher.known.stored,
        known,
        updates.held,
        updates.completed,
        updates.redated,
        updates.retitled,
        updates.revised,
        cards.next_seasons() if cards else {},
    )
    event, moves = place_games(proposal, placing)
    game = _write(proposal, rows, matcher, identical, known, event, moves)
    sources.write()
    if delivery.chosen is not None:
        proposal.chosen_rows = rows.games.with_columns(game=game)
    _check_dates(proposal, rows, game, known is None)
    findings.refuse_if_any()
    if any(printed) and proposal.purpose != Purpose.READ:
        from ratingbook.intake.entrants import enter_entrants

        enter_entrants(proposal, printed, rows, game)
    if cards:
        is_whole = delivery.chosen is None and not delivery.left_out
        cards.write(rows, game, dict(enumerate(matcher.source_of_report.tolist())) if is_whole else {})


def match_cards(proposal: Proposal, reports: list[Report]) -> "MatchCards | None":
    """Return the reports' match cards, if they have any."""
    if all({"home_team", "white_team"}.isdisjoint(each.cells.columns) for each in reports):
        return None
    from ratingbook.intake.leagues import MatchCards

    cards = MatchCards(proposal, reports)
    return cards if cards.boards else None


def _spare_known_games(proposal: Proposal, rows: Rows, identical: pl.DataFrame) -> None:
    """Withdraw the question about missing moves from the games that the book already has as played."""
    problems = proposal.findings.problems
    if len(identical) and any(each.code == NO_MOVES for each in problems):
        known = set(rows.locate(identical["row"].to_list()))
        if identical["row"].n_unique() == len(rows.games):
            known |= {each.place for each in problems}  # past a limit, the questions are counted and have no line
        problems[:] = [each for each in problems if each.code != NO_MOVES or each.place not in known]


def with_chosen_event(proposal: Proposal, headings: pl.DataFrame, given: str | None) -> pl.DataFrame:
    """Where the officer has given `#12` as the event, give the headings that event's title, and its id as `into`."""
    if not given or not re.fullmatch(r"#[0-9]{1,9}", given := given.strip()):
        return headings
    event = proposal.before.events.row(proposal.before.event_number(int(given[1:])), named=True)
    columns = {"name": event["name"], "section": event["section"], "title": event["title"], "into": event["id"]}
    return headings.with_columns(into=pl.lit(None, pl.Int32)).with_columns(
        pl.when(pl.col("name") == given).then(pl.lit(value)).otherwise(name).alias(name)
        for name, value in columns.items()
    )


def _aliases(
    proposal: Proposal, rows: Rows, identical: pl.DataFrame, cut_names: set[str], has_user_names: Flags, by_hand: bool
) -> dict[str, Ints]:
    """Return White's and Black's alias in each row. A row that a source has given before keeps those it had."""
    codes = {side: rows.games[side].to_numpy() for side in ("white", "black")}
    names = rows.names
    of_code = np.zeros(int(names["code"].to_numpy().max(initial=0)) + 2, dtype=np.int32)  # the last is nobody
    if by_hand:
        of_code[names["code"].to_numpy()] = [alias_by_number(proposal, name) or 0 for name in names["name"]]
        names = names.filter(of_code[names["code"].to_numpy()] == 0)
    if len(identical):
        at, is_fresh = identical["row"].to_numpy(), np.ones(len(rows.games), dtype=np.bool_)
        is_fresh[at] = False
        # A name means one person throughout a crosstable, so its new rounds need no looking up either.
        in_crosstable = rows.headings["crosstable"].to_numpy()[rows.games["heading"].to_numpy()[at]]
        for side, column in codes.items():
            of_code[column[at[in_crosstable]]] = identical[side].to_numpy()[in_crosstable]
        fresh = np.flatnonzero(is_fresh)
        seats = pl.DataFrame(
            {"code": np.c_[codes["white"][fresh], codes["black"][fresh]].ravel(), "row": np.repeat(fresh, 2)}
        )
        seats = seats.unique("code", keep="first", maintain_order=True).filter(pl.col("code") >= 0)
        seats = seats.filter(
            (of_code[seats["code"].to_numpy()] == 0) | (len(rows.ends) > 1) | (rows.headings.height > 1)
        )
        names = seats.cast({"code": names.schema["code"]}).join(names.drop("row"), on="code", maintain_order="left")
    if len(names):
        first_rows = names["row"].to_numpy()
        reported_names = names.with_columns(
            report=(report := rows.report_of(first_rows)), user_name=has_user_names[report]
        )
        if len(rows.ends) > 1:
            reported_names = _with_last_reports(reported_names, rows)
        of_code[names["code"].to_numpy()] = identify(
            proposal, reported_names, through(first_rows, rows.locate), cut_names
        )
    sides = {side: look_up(of_code, column) for side, column in codes.items()}
    for side, aliases in sides.items() if len(identical) else ():
        aliases[identical["row"].to_numpy()] = identical[side].to_numpy()
    _refuse_playing_oneself(proposal, sides["white"], sides["black"], rows.locate)
    return sides


def _with_last_reports(names: pl.DataFrame, rows: Rows) -> pl.DataFrame:
    """Add the `last_report` of each name that comes both with an id and without. Others are given their first."""
    has_id = pl.col("id") != ""
    bare = names.filter(~has_id, pl.col("key").is_in(pl.col("key").filter(has_id).implode()))["code"]
    if bare.is_empty():
        return names
    last = np.zeros(int(names["code"].to_numpy().max()) + 1, dtype=np.int64)
    for side in rows.games.select("white", "black"):
        at = side.is_in(bare.cast(side.dtype).implode()).arg_true().to_numpy()
        np.maximum.at(last, side.to_numpy()[at], rows.report_of(at))
    return names.with_columns(last_report=np.maximum(last[names["code"].to_numpy()], names["report"].to_numpy()))


def _refuse_playing_oneself(proposal: Proposal, white: Ints, black: Ints, locate: Locate) -> None:
    people = proposal.people()
    if not np.array_equal(people.of_alias, np.arange(len(people.of_alias))):
        white, black = look_up(people.of_alias, white), look_up(people.of_alias, black)
    proposal.findings.at_rows(
        np.flatnonzero(white == black),
        locate,
        lambda row: (
            f"{quoted(people.name(white[row]))} is on both sides; mend the name, or give ids if two people share it"
        ),
        code="on-both-sides",
    )


def _known_games(identical: pl.DataFrame, matcher: Matcher, size: int) -> Ints | None:
    """Return the known game that each row is, or 0 for a new one. None if all are new."""
    if identical.is_empty() and not matcher.game_of_row:
        return None
    known, unchanged = np.zeros(size, dtype=np.int32), identical.filter("unchanged")
    known[unchanged["row"].to_numpy()] = unchanged["game"].to_numpy()
    known[list(matcher.game_of_row)] = list(matcher.game_of_row.values())
    return known


def _write(
    proposal: Proposal,
    rows: Rows,
    matcher: Matcher,
    identical: pl.DataFrame,
    known: Ints | None,
    event: Ints,
    moves: dict[int, int],
) -> Ints:
    """Write the new games, the changes to known ones and what the sources said. Return each row's game."""
    draft, updates, stored, sizes = proposal.draft, matcher.updates, matcher.known.stored, np.diff(rows.ends, prepend=0)
    sources = matcher.source_of_report
    source = pl.lit(int(sources[0]), pl.Int32) if len(sources) == 1 else np.repeat(sources, sizes)
    table = rows.games.with_columns(event=event, source=source)
    new = table if known is None else table.filter(known == 0)
    game = draft.add(
        "games",
        new.with_columns(
            as_reported=True, paired=pl.col("result") == Result.PENDING.value, corrected=False, void=False
        ),
    )
    proposal.counts["added"] = len(game)
    proposal.origins["games"] = (
        range(stored + 1, stored + 1 + len(game)),
        rows.locate if known is None else through(np.flatnonzero(known == 0), rows.locate),
    )
    if known is not None:
        own = np.zeros(len(known), dtype=np.int32)
        own[known == 0] = game
        game = np.where(known > stored, own[np.maximum(known - stored - 1, 0)], known + own)

    def final(provisional: int) -> int:
        return provisional if provisional <= stored else int(game[provisional - stored - 1])

    updates.report(final)
    if changed := [each for each in matcher.known.by_id.values() if each.changed]:
        values = pl.DataFrame(
            [each.now.columns() | {"void": each.void} for each in changed], {**GAME_COLUMNS, "void": pl.Boolean()}
        )
        reported.revise(draft, draft.state.rows("games", [final(each.id) for each in changed]).with_columns(values))
    proposal.worth_keeping |= bool(len(new) or updates.news)
    if moves:
        games, events = draft.state.rows("games", list(map(final, moves))), pl.Series(list(moves.values()))
        draft.put("games", games.with_columns(event=events).filter(games["event"] != events))
        proposal.worth_keeping |= bool((games["event"] != events).any())
    if known is not None:
        _remember(proposal, table.with_columns(game=game), matcher, identical, known > 0)
        _keep_order_of_rows(proposal, rows, game, known > 0)
    if updates.dropped:
        dropped = [(final(each), source_id) for each, source_id in updates.dropped]
        reported.forget(draft, pl.DataFrame(dropped, {"game": pl.Int32, "source": pl.Int32}, orient="row"))
    if known is not None or stored:
        follow_event_ends(proposal, draft.written("events").drop_nulls("end")["id"].to_list())
    return game


def _remember(
    proposal: Proposal, table: pl.DataFrame, matcher: Matcher, identical: pl.DataFrame, is_known: Flags
) -> None:
    """Keep what the reports say of games that were known, unless their sources have said just that before."""
    unchanged, repeat = identical.filter("unchanged"), np.zeros(len(table), dtype=np.int32)
    repeat[unchanged["row"].to_numpy()] = unchanged["repeat"].to_numpy()
    repeat[list(matcher.repeat_of_row)] = list(matcher.repeat_of_row.values())
    said_before = unchanged.filter(unchanged["source"] == table["source"].gather(unchanged["row"]))["row"].to_numpy()
    is_news = is_known.copy()
    is_news[said_before] = is_news[list(matcher.updates.held)] = False
    once = unchanged.unique("row")
    void = int(proposal.draft.base["games"]["void"].gather(once["game"] - 1).sum())
    proposal.counts.update(known=len(once) - void, overruled=void)
    reported.remember(
        proposal.draft,
        table.with_columns(repeat=repeat).filter(is_news).select("game", "source", "repeat", *GAME_COLUMNS),
    )


def _keep_order_of_rows(proposal: Proposal, rows: Rows, game: Ints, is_known: Flags) -> None:
    """Put a row that stands above a known game of its day before that game, where it would be from the file alone."""
    days = rows.games["day"].to_numpy()
    for report in np.unique(rows.report_of(np.flatnonzero(~is_known))).tolist():
        span = np.array(rows.span(report))
        new, known = span[~is_known[span]], span[is_known[span]]
        below = np.searchsorted(known, new)
        same_day = days[new] == np.r_[days[known], NO_DAY - 1][below]
        if not same_day.any():
            continue
        games = proposal.draft.state["games"]
        places = games["place"].gather(game[known] - 1).fill_null(pl.Series(game[known])).to_numpy()
        upper, above = np.r_[places, 0.0][below], np.r_[0.0, places][below]
        lower = np.where(above < upper, np.maximum(above, np.ceil(upper) - 1), np.ceil(upper) - 1)
        share = pl.DataFrame({"below": below}).select((pl.int_range(1, pl.len() + 1) / (pl.len() + 1)).over("below"))
        place = lower + (upper - lower) * share.to_series().to_numpy()
        proposal.draft.put("games", games[game[new] - 1].with_columns(place=place).filter(same_day))


def _check_dates(proposal: Proposal, rows: Rows, game: Ints, all_are_new: bool) -> None:
    """Another report, or the event, may have dated a game, so its row alone does not tell."""
    day = rows.games["day"]
    if (last := int(day.to_numpy().max())) <= today() + 1:
        return
    games = rows.games if all_are_new else proposal.draft.state.rows("games", game)
    if last == NO_DAY and proposal.purpose != Purpose.READ:
        lacking = games.select((IS_PLAYED & pl.col("rated") & (pl.col("day") == NO_DAY)).arg_true()).to_series()
        firsts = lacking.filter(
            rows.games["heading"].gather(lacking).is_first_distinct() | (not rows.headings["crosstable"].any())
        )
        proposal.findings.at_rows(
            firsts, rows.locate, lambda _: "the game has a result but no date", GIVE_A_DATE, code="no-date"
        )
    ahead = rows.games.select(
        (IS_PLAYED & (day > today() + 1) & (pl.col("precision") == Precision.DAY.value)).arg_true()
    ).to_series()
    if len(ahead):
        note = f"{count(len(ahead), 'result')} dated in the future; check the year."
        proposal.findings.notes.append(str(Problem(note, rows.locate([ahead[0]])[0])))

"""The rows of match cards: their teams and boards, their absent players, and their colours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import polars as pl

from ratingbook.formats.card_columns import HOME_IS_WHITE
from ratingbook.intake.cells import Cells
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.rows import Rows
from ratingbook.model import dates, names
from ratingbook.model.dates import NO_DAY
from ratingbook.model.dictionaries import names_type
from ratingbook.model.leagues import HOME_WHITE, MOST_BOARDS, NO_TEAM, home_has_white, league_option, team_keys
from ratingbook.model.problems import Findings, Locate, Place
from ratingbook.model.report import Report, Table
from ratingbook.model.results import SIDES_SWAPPED, Result, read_result
from ratingbook.model.rounds import PARTS, read_round
from ratingbook.model.titles import title_keys
from ratingbook.model.vocabulary import word_key, words
from ratingbook.model.wording import quoted

NO_GAME = -1
_ABSENT = {*names.NOBODY_KEYS, *words("forfeit"), "def", "noplayer", "notnamed"}
_IS_WHITE = {
    **dict.fromkeys(("w", "true", *words("white")), True),
    **dict.fromkeys(("b", "false", *words("black")), False),
}
_WINS = {
    "white": (Result.WHITE_WINS, Result.WHITE_BY_FORFEIT, Result.DOUBLE_FORFEIT),
    "black": (Result.BLACK_WINS, Result.BLACK_BY_FORFEIT, Result.DOUBLE_FORFEIT),
}
_TOTAL = r"(?i)^(?:totals?|(?:match |final )?score):?$"
_SAID_ONCE = ("home_team", "away_team", "date", "event", "section", "round")


@dataclass(slots=True)
class CardRow:
    """One board, as a report gives it."""

    report: int
    line: int  # its position in the report
    locate: Locate
    title: str
    home: str
    away: str
    has_home: bool  # false if the report only says which team had White
    board: int  # 0 if the report does not number its boards
    home_is_white: bool
    by_rule: bool  # the report gives no colours
    result: int  # the home player's
    round: int
    day: int
    is_dated: bool  # false if `day` is the event's end, or the officer's date for undated games
    in_crosstable: bool
    in_fixed_event: bool  # a crosstable or a stated last day fixes its event
    lacks_a_name: bool  # the result is a plain win, and the loser's name is blank
    match_points: str
    row: int = NO_GAME  # among the rows of all reports; a board that names no player has none

    @property
    def place(self) -> Place:
        return self.locate([self.line])[0]


def read_cards(proposal: Proposal, reports: Sequence[Report], titles_given: dict[str, str]) -> list[CardRow]:
    """Return the reports' boards, and write absent players so that `read_rows` takes their boards as defaults.

    `titles_given` has the title that an event's id, such as `#12`, stands for.
    """
    found: list[CardRow] = []
    for at, report in enumerate(reports):
        if not {"home_team", "white_team"}.isdisjoint(report.cells.columns):
            found += _read(proposal, at, report, titles_given)
    return found


def _read(proposal: Proposal, at: int, report: Report, titles_given: dict[str, str]) -> list[CardRow]:
    written = _with_teams_repeated(_without_totals(report.rows))
    report.cells = _with_absent_players(written)
    # `read_rows` reports what is wrong with the columns that all games have.
    shared = Cells(Table("", report.rows, report.locate), proposal.reading, Findings(), ("date", "event_end"))
    own = Cells(Table(report.source, report.rows, report.locate), proposal.reading, proposal.findings, ())
    home, away, has_home, home_is_white = _sides(own)
    result = shared.read("result", read_result, np.int8, "", Result.PENDING)
    is_named = [~is_absent(shared.text(side)) & (shared.text(side) != "") for side in ("white", "black")]
    is_board = (is_named[0] | is_named[1]).to_numpy() | (result != Result.PENDING)
    own.ignored = ~(is_board & ((home != "") | (away != "")).to_numpy()) | _is_header_again(home)
    home_key, away_key = team_keys(home), team_keys(away)
    own.complain(((home_key == "") | (away_key == "")).to_numpy(), "the board has only one team; name the other")
    own.complain(
        ((home_key == away_key) & (home_key != "")).to_numpy(), lambda row: f"{quoted(home[row])} meets itself"
    )
    board = own.read("board", _read_board, np.int32, f"is not a number from 1 to {MOST_BOARDS:,}")
    event = shared.text("event").replace(["?", "-"], "").replace("", names.one_line(proposal.reading.event or ""))
    title = title_keys(pl.DataFrame({"name": event, "section": shared.text("section")}))
    day, end = shared.days("date")[0], shared.days("event_end")[0]
    given = NO_DAY if proposal.reading.date is None else dates.option_day(proposal.reading.date, "date")
    in_crosstable = shared.has("whole_event")
    table = pl.DataFrame(
        {
            "title": event.replace_strict(titles_given, default=title),
            "home": home,
            "away": away.zip_with(~is_absent(away), pl.Series([NO_TEAM])),
            "has_home": np.full(own.size, has_home),
            "board": board,
            "home_is_white": home_is_white,
            "by_rule": ~shared.flag("coloured", True) & (has_home and not in_crosstable),
            "result": np.where(home_is_white, result, np.array(SIDES_SWAPPED)[result]),
            "round": shared.read("round", read_round, np.int32, "") // PARTS,
            "day": np.where(day != NO_DAY, day, np.where(end != NO_DAY, end, given)),
            "is_dated": day != NO_DAY,
            "in_crosstable": np.full(own.size, in_crosstable),
            "in_fixed_event": (end != NO_DAY) | in_crosstable,
            "lacks_a_name": _lacks_a_name(report.rows, written, result),
            "match_points": shared.text("match_points"),
        }
    )
    rows = table.with_row_index("line").filter(~own.ignored)
    return [CardRow(at, line, report.locate, *rest) for line, *rest in rows.iter_rows()]


def _sides(cells: Cells) -> tuple[pl.Series, pl.Series, bool, np.ndarray]:
    """Return the home and away teams, whether the report tells them apart, and where White is the home player."""
    if not cells.has("white_team"):
        advice = "is neither white nor black"
        is_white = cells.read(HOME_IS_WHITE, lambda text: _IS_WHITE.get(word_key(text) or "w"), np.bool_, advice)
        return cells.text("home_team"), cells.text("away_team"), True, is_white
    white, black = cells.text("white_team"), cells.text("black_team")
    if not cells.has("home_team"):
        return white, black, False, np.ones(cells.size, dtype=np.bool_)
    is_black = team_keys(black) == team_keys(cells.text("home_team"))
    return black.zip_with(is_black, white), white.zip_with(is_black, black), True, ~is_black.to_numpy()


def _is_header_again(teams: pl.Series) -> np.ndarray:
    return teams.str.contains(r"(?i)^(?:home|white)(?:[ _]?team)?$").to_numpy()


def _read_board(text: str) -> int | None:
    found = re.fullmatch(r"[^\d-]*([0-9]{1,4})(?:\.0)?(?:[^\d.].*|\.)?", normalize("NFKC", text))
    return 0 if not text else int(found[1]) if found and 0 < int(found[1]) <= MOST_BOARDS else None


def is_absent(players: pl.Series) -> pl.Series:
    """Return whether each name is a word such as `default`, which stands for nobody."""
    return names.letters(players.str.to_lowercase()).is_in(_ABSENT)


def _text(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.String).fill_null("").str.strip_chars()


def _without_totals(rows: pl.DataFrame) -> pl.DataFrame:
    """Empty the line under a card that gives the match's score."""
    says_total = [_text(name).str.contains(_TOTAL) for name in ("white", "black", "board") if name in rows.columns]
    has_no_player = [says | (_text(name) == "") for says, name in zip(says_total, ("white", "black"), strict=False)]
    is_total = rows.select(pl.any_horizontal(says_total) & pl.all_horizontal(has_no_player)).to_series()
    if not is_total.any():
        return rows
    return rows.with_columns(
        pl.when(is_total).then(pl.lit("")).otherwise(_text(name)).alias(name) for name in ("white", "black", "result")
    )


def _with_teams_repeated(rows: pl.DataFrame) -> pl.DataFrame:
    """Fill in a card that has its teams and date only beside its first board, as merged cells leave it."""
    if not {"board", "home_team", "away_team"} <= set(rows.columns):
        return rows
    board = _text("board").cast(pl.Float64, strict=False)
    continues = ((_text("home_team") == "") & (_text("away_team") == "") & (board > board.shift())).fill_null(False)
    if not rows.select(continues.any()).item():
        return rows
    top = pl.when(~continues).then(pl.int_range(pl.len())).forward_fill()
    is_on_card = continues & (_text("home_team").gather(top) != "")
    return rows.with_columns(
        pl.when(is_on_card & (_text(name) == "")).then(pl.col(name).gather(top)).otherwise(name).alias(name)
        for name in _SAID_ONCE
        if name in rows.columns
    )


def _with_absent_players(rows: pl.DataFrame) -> pl.DataFrame:
    """Write `default` for a player who is said to be absent, or who has no name and has not scored."""
    teams = "white_team" if "white_team" in rows.columns else "home_team"
    white, black, text, team = rows.select(map(_text, ("white", "black", "result", teams)))
    result = text.replace_strict({each: read_result(each[:200]) for each in text.unique()}, return_dtype=pl.Int8)
    is_blank = [names.letters(side.str.to_lowercase()) == "" for side in (white, black)]
    is_nobody = [blank | is_absent(side) for blank, side in zip(is_blank, (white, black), strict=True)]
    is_empty = is_nobody[0] & is_nobody[1] & (result != Result.PENDING.value)
    for side, blank, nobody, other in zip((white, black), is_blank, is_nobody, ("black", "white"), strict=True):
        is_default = nobody & (~blank | is_empty | result.is_in(list(map(int, _WINS[other])))) & (team != "")
        rows = rows.with_columns(side.set(is_default.fill_null(False), "default").cast(names_type()))
    return rows


def _lacks_a_name(rows: pl.DataFrame, written: pl.DataFrame, result: np.ndarray) -> pl.Series:
    """Flag the boards that only a blank name makes a default. `written` has the rows before those were filled in."""
    white, black = written.select(map(_text, ("white", "black")))
    absent = rows.select(_text("white") == "default", _text("black") == "default")
    is_win = pl.Series(np.isin(result, [Result.BLACK_WINS, Result.WHITE_WINS]))
    return ((white == "") | (black == "")) & (absent["white"] != absent["black"]) & is_win


def find_rows(cards: Sequence[CardRow], rows: Rows) -> None:
    """Give each board that is a game its row, and mark the headings of leagues."""
    for card in cards:
        kept = rows.kept[card.report]
        at = card.line if kept is None else int(np.searchsorted(kept, card.line))
        if kept is None or (at < len(kept) and kept[at] == card.line):
            card.row = rows.span(card.report).start + at
    on_cards = [card.row for card in cards if card.row != NO_GAME and not card.in_crosstable]
    is_league = np.zeros(len(rows.headings), dtype=np.bool_)
    is_league[rows.games["heading"].to_numpy()[on_cards]] = True
    rows.headings = rows.headings.with_columns(league=is_league & (rows.headings["title"] != "").to_numpy())


def give_colours(proposal: Proposal, cards: Sequence[CardRow], rows: Rows) -> None:
    """Seat the players by their league's rule, where the card gives no colours. Until now the home player is White."""
    events, by_rule = proposal.draft.state["events"], [card for card in cards if card.by_rule]
    rules = {
        title: proposal.reading.home_white or league_option(events.filter(title=title), "home_white") or HOME_WHITE[0]
        for title in {card.title for card in by_rule}
    }
    is_coloured, is_turned = rows.games["coloured"].to_numpy().copy(), np.zeros(len(rows.games), dtype=np.bool_)
    for card in by_rule:
        card.home_is_white = home_has_white(rules[card.title], card.board)
        if card.row != NO_GAME:
            is_coloured[card.row], is_turned[card.row] = True, not card.home_is_white
    white, black, result = (rows.games[name].to_numpy() for name in ("white", "black", "result"))
    rows.games = rows.games.with_columns(
        white=np.where(is_turned, black, white),
        black=np.where(is_turned, white, black),
        result=np.where(is_turned, np.array(SIDES_SWAPPED, dtype=result.dtype)[result], result),
        coloured=is_coloured,
    )

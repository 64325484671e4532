"""Gives `white`, `black` and `result` to a table that records its games in another way, such as by their winner."""

from collections.abc import Callable, Collection

import numpy as np
import polars as pl

from ratingbook.formats import questions, unplayed_signs
from ratingbook.formats.card_columns import HOME_IS_WHITE
from ratingbook.formats.coded_columns import CodedColumns
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.game_columns import ADDRESS, OTHER, VARIANT
from ratingbook.formats.headers import UNCLEAR, Header
from ratingbook.formats.mirrored_rows import without_mirrored_rows
from ratingbook.formats.numbered_results import NumberedResults
from ratingbook.formats.outcome_words import (
    BLANK,
    FIRST_WINS,
    SECOND_WINS,
    UNREAD,
    OutcomeWords,
    View,
    parted,
    says_draw,
    says_yes,
)
from ratingbook.formats.winner_names import named_side
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.dictionaries import text_type
from ratingbook.model.names import NOBODY_KEYS, one_line
from ratingbook.model.problems import Choice, Findings, Place, Problem, Refused
from ratingbook.model.report import Table
from ratingbook.model.results import AS_FORFEIT, SIDES_SWAPPED, WRITTEN, Result, means_unplayed
from ratingbook.model.vocabulary import word_key, words
from ratingbook.model.wording import count, quoted

_WON = ("white_won", "black_won")
_OWN = ("home_player", "away_player", "home_colour", "winner", "loser", "draw", "forfeit", *_WON)
_FEWEST_IN_A_LOG = 4  # games


def with_results(table: Table, header: Header, options: FileOptions) -> Table:
    if "away_player" in header.positions and "home_player" not in header.positions:
        _add_the_player(table, options)
    return _Outcomes(table, header, options).table()


def _add_the_player(log: Table, options: FileOptions) -> None:
    """A player's own log names only the opponents, so the officer says whose it is."""
    if not (player := one_line(options.answers.get(questions.player_in(log.source)) or "")):
        raise Refused(questions.whose_log(Place(log.source)))
    has_opponent = pl.col("away_player").cast(pl.String).str.strip_chars() != ""
    log.cells = log.rows.with_columns(home_player=pl.when(has_opponent).then(pl.lit(player)).otherwise(pl.lit("")))


class _Outcomes:
    """Results are held for the player who is named first, until the colours are known."""

    def __init__(self, table: Table, header: Header, options: FileOptions) -> None:
        self._header, self._options, self._findings = header, options, Findings()
        at = header.positions
        self._sides = (
            ("winner", "loser") if "loser" in at else ("white", "black") if "white" in at else (_OWN[0], _OWN[1])
        )
        self._headers = [header.cells[at[side]].strip() if side in at else "" for side in self._sides]
        self._words, self._table = OutcomeWords(*self._headers), table
        self._cells = CodedColumns(table.rows)
        again = (self._cells.text(self._sides[0]) == self._headers[0]) & (
            self._cells.text(self._sides[1]) == self._headers[1]
        )
        if all(self._headers) and again.any():
            self._table = table.only(np.flatnonzero(~again.to_numpy()))
            self._cells = CodedColumns(self._table.rows)
        NumberedResults(self._table, header, options, self._words.is_numbered).settle()
        self._cells = CodedColumns(self._table.rows)
        self._first, self._second = map(self._cells.text, self._sides)
        self._has_both = ((self._first != "") & (self._second != "")).to_numpy()
        self._turned, self._coloured = self._colours()

    def table(self) -> Table:
        if "loser" in self._sides:
            result = self._of_winner_and_loser()
            # If every winner stood as White, a fit would put all results down to the first move.
            is_later = (self._first.str.to_lowercase() > self._second.str.to_lowercase()).to_numpy()
            is_game = self._has_both & ~self._cells.each("loser", _is_nobody)
            self._turned = self._turned | (is_later & is_game & ~self._coloured)
        elif self._cells.has("white_won"):
            result = self._of_yes_and_no()
        elif self._cells.has("winner"):
            result = self._decided(*self._read("winner", self._words.winner), "winner")
        else:
            result = self._of_result()
        if self._cells.has("forfeit"):
            is_forfeit = self._cells.each("forfeit", lambda text: says_yes(text) is not False)
            result = np.where(is_forfeit & (result >= 0), np.array(AS_FORFEIT)[result], result)
        result = self._with_unplayed(result)
        for_white = np.where(self._turned & (result >= 0), np.array(SIDES_SWAPPED)[result], result)
        # A result that is still unread stays as it was written, and is refused with the table's other bad cells.
        unread, codes = self._cells.coded("result")
        written = pl.Series([*WRITTEN, ""]).append(unread).cast(text_type())
        at = np.where(
            result == UNREAD, codes + np.int32(len(WRITTEN) + 1), np.where(result == BLANK, len(WRITTEN), for_white)
        )
        table = self._table
        white, black = (self._cells.names(side) for side in self._sides)
        if self._turned.any():
            white, black = (
                black.zip_with(pl.Series(self._turned), white),
                white.zip_with(pl.Series(self._turned), black),
            )
        others = [name for name in table.rows.columns if name in _OWN or name.startswith(OTHER)]
        others = [name for name in others if name not in (ADDRESS, VARIANT)]
        table.cells = table.rows.with_columns(
            white=white,
            black=black,
            result=written.gather(at),
            **({} if self._coloured.all() else {"coloured": pl.Series(self._coloured)}),
        ).drop(others)
        if self._cells.has("home_team") and "home_player" in self._sides:
            table.cells = table.rows.with_columns(pl.Series(HOME_IS_WHITE, ~self._turned))
        table.problems += self._findings.problems
        if word_key(self._headers[1]).startswith(words("opponent")):
            return without_mirrored_rows(table, self._first, self._second, result, self._options)
        return table

    def _complain(self, rows: Flags, message: Callable[[int], str], *choices: Choice) -> None:
        self._findings.at_rows(np.flatnonzero(rows), self._table.locate, message, *choices, code="bad-cell")

    def _ask(self, rows: Flags, subject: str, message: str, **labels: str) -> str | None:
        place = self._table.locate([int(rows.argmax())])[0]
        return questions.answer(self._options, self._findings.problems, subject, message, place, labels)

    def _with_unplayed(self, result: Ints) -> Ints:
        is_played = self._has_both & np.isin(result, (FIRST_WINS, SECOND_WINS, Result.DRAW))
        if unplayed_signs.tests(self._header.positions):
            is_played &= ~(self._cells.each(self._sides[0], _is_nobody) | self._cells.each(self._sides[1], _is_nobody))
        rows = unplayed_signs.forfeits(self._table, self._cells, self._header, self._options, is_played)
        return np.where(rows, np.array(AS_FORFEIT)[result], result) if rows.any() else result

    def _read(self, name: str, reader: Callable[[str, Collection[str]], tuple[int, View]]) -> tuple[Ints, Ints]:
        """Read a column whose cells are words or players' names. Return each row's result and View."""
        text = self._cells.text(name)
        texts = set(self._cells.coded(name)[0])
        result, view = self._cells.each(name, lambda each: reader(each, texts)).T
        is_winner = reader != self._words.result
        by_name = named_side(text, self._first, self._second, self._has_both & (result == UNREAD), is_winner)
        # A name outranks a word such as Victoria or Tie. A colour, a number or a letter may be a name by chance.
        is_side = np.isin(result, (FIRST_WINS, SECOND_WINS)) & (view != View.WORD)
        is_side |= self._cells.matches(name, r"^(?:.|[\d.]+)$") & (result != UNREAD)
        if ((by_name != UNREAD) & ~is_side).any():
            by_name = named_side(
                text, self._first, self._second, self._has_both & (is_side | (result == UNREAD)), is_winner
            )
            result = np.where(self._cells.matches(name, r"^[12]$") & is_winner, UNREAD, result)
        else:
            by_name = np.full(len(text), UNREAD)
        if name == "winner" and self._cells.has("white_id") and not texts <= {"", "0", "1", "2"}:
            ids = (self._cells.text(f"{side}_id") for side in ("white", "black"))
            by_id = named_side(text, next(ids), next(ids), np.zeros(len(text), dtype=np.bool_), is_winner)
            by_name = np.where(by_id != UNREAD, by_id, by_name)
        result, view = np.where(by_name != UNREAD, by_name, result), np.where(by_name != UNREAD, View.FIRST, view)
        is_forfeit = self._cells.each(name, lambda each: _tells_of_a_forfeit(each, is_winner)) & (result >= 0)
        return np.where(is_forfeit, np.array(AS_FORFEIT)[result], result), view

    def _colours(self) -> tuple[Flags, Flags]:
        """Return the rows in which the player who is named first had Black, and those whose colours are known."""
        size = len(self._first)
        if not self._cells.has("home_colour"):
            return np.zeros(size, dtype=np.bool_), np.full(size, "white" in self._sides)
        white, _ = self._read("home_colour", self._words.winner)
        is_known, text = np.isin(white, (FIRST_WINS, SECOND_WINS)), self._cells.text("home_colour")
        is_bad = self._has_both & ~is_known & ~np.isin(white, (BLANK, Result.PENDING))
        self._complain(is_bad, lambda row: f"colour {quoted(text[row])} is neither white nor black")
        return white == SECOND_WINS, is_known

    def _for_first(self, result: Ints, view: Ints) -> Ints:
        """Return results for the player who is named first, where some were given for White."""
        swapped = np.where(result >= 0, np.array(SIDES_SWAPPED)[result], result)
        is_whites = view == View.WHITE
        unclear = self._turned & (view == View.EITHER) & (swapped != result)
        if unclear.any() and not self._is_match_card():
            message = "the player who is named first had Black, so the result could be that player's or White's"
            labels = {"first": "Results are for the player who is named first", "white": "Results are for White"}
            if self._ask(unclear, questions.RESULT_OF, message, **labels) == "white":
                is_whites |= unclear
        result = np.where(is_whites & self._turned, swapped, result)
        return np.where((view == View.WHITE) & ~self._coloured, UNREAD, result)

    def _is_match_card(self) -> bool:
        """Whether scores are the first player's by custom, or because each player has a column for them."""
        if self._cells.has("home_team"):
            return True
        return word_key(self._headers[0]).startswith(words("home")) or "result" not in self._header.positions

    def _of_result(self) -> Ints:
        result, view = self._read("result", self._words.result)
        if (
            self._words.has_colours
            and self._cells.text("result").str.contains(r"^\p{L}{3}").filter(view == View.WORD).any()
        ):
            self._ask_about_a_log(view == View.WORD, result)
        return self._for_first(result, view)

    def _of_yes_and_no(self) -> Ints:
        """Read `white_won`, with `black_won` or `draw` if the table has them."""
        for name in _WON:
            is_bad = self._cells.each(name, lambda text: says_yes(text) is None) & self._has_both
            self._complain(is_bad, lambda _: "whether a side won is neither yes nor no")
        white, black = (self._cells.each(name, lambda text: bool(says_yes(text))) for name in _WON)
        self._complain(white & black, lambda _: "both players are said to have won")
        if not self._cells.has("black_won"):
            black = ~white & ~self._marked_draws() & self._has_both & ~self._cells.matches("white_won", "^-?$")
            if black.any() and not self._cells.has("draw"):
                message = "a game that was not won could be lost or drawn; mark any draws in a column `draw`"
                self._ask(black, questions.NOT_WON, message, loss="No game was drawn")
        is_whites = word_key(self._header.cells[self._header.positions["white_won"]]).startswith("white")
        view = np.full(len(white), View.WHITE if is_whites else View.FIRST)
        return self._decided(np.select([white, black], [FIRST_WINS, SECOND_WINS], BLANK), view, "white_won")

    def _ask_about_a_log(self, in_words: Flags, result: Ints) -> None:
        """A player's own log says `win` for that player, whatever the colours. If it is one, turn its results."""
        first, second = self._first.filter(self._has_both), self._second.filter(self._has_both)
        if len(first) < _FEWEST_IN_A_LOG:
            return
        always = [name for name in (first[0], second[0]) if ((first == name) | (second == name)).all()]
        if len(always) == 1 and (rows := in_words & (self._second == always[0]).to_numpy()).any():
            message = f"{quoted(always[0])} is in every game, so a win or a loss could be that player's or White's"
            labels = {"keeper": "Results are for the player who is in every game", "white": "Results are for White"}
            if self._ask(rows, questions.RESULT_OF, message, **labels) == "keeper":
                result[rows] = FIRST_WINS - result[rows]

    def _decided(self, result: Ints, view: Ints, name: str) -> Ints:
        """Return the results that a column of winners gives, together with the other columns that tell of them."""
        result, text = self._for_first(result, view), self._cells.text(name)
        is_draw = self._marked_draws()
        self._complain(
            is_draw & np.isin(result, (FIRST_WINS, SECOND_WINS)),
            lambda _: "the game has a winner, but is marked as a draw",
        )
        result = np.where(is_draw, Result.DRAW, result)
        if name == "winner" and self._cells.has("result"):
            result = self._with_scores(result)
        is_bad = (result == UNREAD) & ((self._first != "") | (self._second != "")).to_numpy()
        self._complain(
            is_bad,
            lambda row: (
                f"winner {quoted(text[row])} is not clearly one of {quoted(self._first[row])} and "
                f"{quoted(self._second[row])}; write that player's name, or draw"
            ),
        )
        blank = (result == BLANK) & self._has_both
        if blank.any():
            blank &= ~(self._cells.each(self._sides[0], _is_nobody) | self._cells.each(self._sides[1], _is_nobody))
        if blank.any() and not (self._cells.has("draw") or self._cells.has("result") or (result == Result.DRAW).any()):
            message = f"no winner is given here ({count(int(blank.sum()), 'game')} in all)"
            labels = {"draw": "Such games were drawn", "pending": "Such games are still to be played"}
            if self._ask(blank, questions.BLANK_WINNER, message, **labels) == "draw":
                result = np.where(blank, Result.DRAW, result)
        return np.where(result == UNREAD, BLANK, result)

    def _with_scores(self, by_winner: Ints) -> Ints:
        """A column of results beside the winner may hold the score, or only say how the game ended."""
        result, view = self._cells.each("result", lambda text: self._words.result(text, ())).T
        text = self._cells.text("result")
        result = self._for_first(np.where(view == View.WORD, UNREAD, result), view)
        has_score = (result >= 0) & (result != Result.PENDING)
        forfeits = np.array(AS_FORFEIT)
        differs = (
            has_score & (by_winner >= 0) & (by_winner != Result.PENDING) & (forfeits[by_winner] != forfeits[result])
        )
        self._complain(differs, lambda row: f"result {quoted(text[row])} does not agree with the winner; mend one")
        is_bad = (result == UNREAD) & ((by_winner == BLANK) | self._cells.matches("result", r"^\d")) & self._has_both
        self._complain(
            is_bad, lambda row: f"result {quoted(text[row])} does not say who won; write 1-0, 0-1 or 1/2-1/2"
        )
        by_winner = np.where(
            self._cells.each("result", means_unplayed) & (by_winner >= 0), forfeits[by_winner], by_winner
        )
        return np.where(has_score, result, by_winner)

    def _marked_draws(self) -> Flags:
        is_draw: Flags = self._cells.each("termination", says_draw)
        if self._cells.has("draw"):
            in_words, text = self._cells.each("draw", says_draw), self._cells.text("draw")
            is_bad = (
                self._cells.each("draw", lambda each: says_yes(each) is None) & self._has_both & (not in_words.any())
            )
            self._complain(is_bad, lambda row: f"draw {quoted(text[row])} is neither yes nor no")
            is_draw = is_draw | in_words | self._cells.each("draw", lambda each: bool(says_yes(each)))
        return is_draw

    def _of_winner_and_loser(self) -> Ints:
        for side in self._sides:
            self._complain(
                self._cells.each(side, lambda text: word_key(text) in words("draw")),
                lambda _: "a draw stands in place of a player; name both players, and mark it in a column `draw`",
            )
        for name, at in self._header.positions.items():
            if not (name.startswith(OTHER) and self._cells.has(name)):
                continue
            may_tell = any(_tells_of_a_draw(text.strip()) for text in self._table.distinct(name))
            if may_tell and (rows := self._cells.each(name, _tells_of_a_draw) & self._has_both).any():
                choices = (
                    Choice("That column marks the draws", {"columns": {"draw": self._header.theirs(at)}}),
                    Choice("No game was drawn", {"columns": {"draw": ""}}),
                )
                message = f"the game has a winner, but {self._header.shown(at)} tells of a draw"
                place = self._table.locate([int(rows.argmax())])[0]
                self._findings.problems.append(Problem(message, place, UNCLEAR, choices))
        score, text = (
            self._cells.each("result", lambda each: self._words.result(each, ())[0]),
            self._cells.text("result"),
        )
        is_bad = (score == UNREAD) & self._cells.matches("result", r"^\d") & self._has_both
        self._complain(is_bad, lambda row: f"result {quoted(text[row])} is not that of one game; give each game a row")
        result = np.where(self._marked_draws() | (score == Result.DRAW), Result.DRAW, FIRST_WINS)
        is_forfeit = np.isin(score, (Result.WHITE_BY_FORFEIT, Result.BLACK_BY_FORFEIT))
        result = np.where(is_forfeit | self._cells.each("result", means_unplayed), Result.WHITE_BY_FORFEIT, result)
        result = np.where(score == Result.DOUBLE_FORFEIT, score, result)
        return np.where(self._has_both | (result == Result.DRAW), result, BLANK)


def _is_nobody(name: str) -> bool:
    return word_key(name) in NOBODY_KEYS


def _tells_of_a_forfeit(text: str, is_winner: bool) -> bool:
    remark = parted(text, is_winner)[1]
    return bool(remark) and means_unplayed(remark)


def _tells_of_a_draw(text: str) -> bool:
    return says_draw(text) or text in ("½", "=", "0.5", "1/2", "½-½", "1/2-1/2", "0.5-0.5")

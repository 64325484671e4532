"""Results that are given as codes or as the score of a match, which the officer is asked about."""

import re
from collections.abc import Mapping

import polars as pl

from ratingbook.formats import questions
from ratingbook.formats.coded_columns import CodedColumns
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.headers import Header
from ratingbook.formats.outcome_words import says_draw
from ratingbook.model.dictionaries import text_type
from ratingbook.model.report import Table
from ratingbook.model.results import Result, read_match_score, read_result
from ratingbook.model.wording import quoted

_WIN, _DRAW, _LOSS, _PENDING = "1-0", "1/2-1/2", "0-1", "*"
_CODES = ("1,0,2", "1,2,0", "2,1,0", "0,2,1", "0,1,2", "2,0,1")  # for the first player's win, draw and loss
_SETS = re.compile(r"\d+ ?[-–:] ?\d+[\d\s,;:()/–-]*")


def _whole(number: str) -> str:
    return re.sub(r"^([+-]?\d)[.,]0*$", r"\1", number)


class NumberedResults:
    """Rewrites such results as ordinary ones. Until the question is answered they stand as pending."""

    def __init__(self, table: Table, header: Header, options: FileOptions, are_players_numbered: bool) -> None:
        """`are_players_numbered` is for headers such as `Player 1` and `Player 2`."""
        self._table, self._header, self._options = table, header, options
        self._cells, self._are_players_numbered = CodedColumns(table.rows), are_players_numbered

    def settle(self) -> None:
        has_winner = self._cells.has("winner")
        if has_winner and not (self._cells.has("result") or self._cells.has("loser")):
            self._settle_winners()
        elif not has_winner and "result" in self._header.positions:
            self._settle_results()
        if self._cells.has("result"):
            self._settle_match_scores()

    def _settle_winners(self) -> None:
        numbers = {text for text in self._numbers("winner") if read_result(text) != Result.DRAW}
        has_numbers_for_names = not self._texts("white").union(self._texts("home_player")).isdisjoint("012")
        is_clear = "0" not in numbers or ("2" in numbers and self._are_players_numbered) or has_numbers_for_names
        if numbers <= set("012") and not is_clear:
            self._ask_about_codes("winner", "0")

    def _settle_results(self) -> None:
        numbers = self._numbers("result")
        if "-1" in numbers and numbers <= {"-1", "0", "1", "+1"}:
            message = "result -1 could be a loss, so that 0 is a draw, or a game that has no result"
            labels = {"loss": "1 is a win, 0 a draw and -1 a loss", "pending": "1 is a win, 0 a loss and -1 no result"}
            is_loss = self._ask("result", "-1", questions.MINUS_ONE, message, labels) == "loss"
            zero, minus = (_DRAW, _LOSS) if is_loss else (_LOSS, _PENDING)
            self._rewrite("result", {"1": _WIN, "+1": _WIN, "0": zero, "-1": minus})
        elif "2" in numbers and numbers <= set("012"):
            draws = [text for text in self._texts("result") if text.lower() == "x" or says_draw(text)]
            if "0" in numbers or not (draws or self._are_players_numbered):
                self._ask_about_codes("result", "2")
            else:
                self._rewrite("result", {"1": "player 1", "2": "player 2", **dict.fromkeys(draws, _DRAW)})

    def _ask_about_codes(self, name: str, example: str) -> None:
        message = f"{name} {example} is a code; say which of 0, 1 and 2 is the first player's win, a draw and a loss"
        labels = {codes: "{} is a win, {} a draw and {} a loss".format(*codes.split(",")) for codes in _CODES}
        codes = self._ask(name, example, questions.CODES, message, labels)
        meant = zip(codes.split(","), (_WIN, _DRAW, _LOSS), strict=True) if codes else ()
        self._rewrite(name, dict.fromkeys("012", _PENDING) | dict(meant))

    def _settle_match_scores(self) -> None:
        """A few scores such as 2-0 among ordinary results are slips, and are refused as those."""
        # One column beside a winner often has the winner's points first, so it cannot say who won.
        only_winner_tells = self._cells.has("winner") and "result" in self._header.positions
        meant: dict[str, str] = {}
        for text in self._texts("result"):
            if len(text) > 200 or read_result(text) is not None:
                continue
            if score := read_match_score(text):
                decided = _PENDING if only_winner_tells else _WIN if score[0] > score[1] else _LOSS
                meant[text] = _DRAW if score[0] == score[1] else decided
            elif only_winner_tells and _SETS.fullmatch(text):
                meant[text] = _PENDING
        rows = self._cells.each("result", meant.__contains__)
        if not meant or 2 * rows.sum() <= self._cells.matches("result", r"\d|½").sum():
            return
        example = self._cells.text("result")[int(rows.argmax())]
        message = f"result {quoted(example)} is not that of one game; if it counts games, give each game a row"
        self._ask(
            "result", example, questions.SCORES, message, {"winner": "Each row is one game, won by the higher score"}
        )
        self._rewrite("result", meant)

    def _texts(self, name: str) -> set[str]:
        return set(self._cells.coded(name)[0])

    def _numbers(self, name: str) -> set[str]:
        return {_whole(text) for text in self._texts(name) if re.search(r"\d|½", text)}

    def _ask(self, name: str, example: str, subject: str, message: str, labels: Mapping[str, str]) -> str | None:
        row = int(self._cells.each(name, lambda text: example in (text, _whole(text))).argmax())
        place = self._table.locate([row])[0]
        return questions.answer(self._options, self._table.problems, subject, message, place, labels)

    def _rewrite(self, name: str, meant: Mapping[str, str]) -> None:
        texts, codes = self._cells.coded(name)
        written = pl.Series(name, [meant.get(text) or meant.get(_whole(text), text) for text in texts])
        self._table.cells = self._table.rows.with_columns(written.cast(text_type()).gather(codes))
        self._cells = CodedColumns(self._table.rows)

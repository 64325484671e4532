"""The steps that match cards add to the import pipeline, in the order in which it takes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ratingbook.intake.boards import write_boards
from ratingbook.intake.cards import NO_GAME, CardRow, find_rows, give_colours, read_cards
from ratingbook.intake.fixtures import Card, find_fixtures
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.rows import Rows
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import NO_DAY
from ratingbook.model.problems import MOST_LISTED, Advice, Blank, Choice, Misused, Problem
from ratingbook.model.report import Report
from ratingbook.model.wording import count, quoted

_BLANK_NAMES = "blank names"


class MatchCards:
    def __init__(self, proposal: Proposal, reports: Sequence[Report]) -> None:
        """Read the cards' own columns, before the reports' other cells."""
        self._proposal, before, given = proposal, proposal.before, (proposal.reading.event or "").strip()
        is_id = re.fullmatch(r"#[0-9]{1,9}", given)
        titles = {given: before.events["title"][before.event_number(int(given[1:]))]} if is_id else {}
        self.boards = read_cards(proposal, reports, titles)
        self._cards: list[Card] = []
        self.on_board: dict[int, dict[int, int]] = {}
        """By row: the games that earlier reports put on its board, each with its day."""

    def find(self, rows: Rows, chosen: Sequence[int] | None) -> None:
        """Find the boards among the rows. Where only some are `chosen`, a board with no game goes with its card."""
        find_rows(self.boards, rows)
        if chosen is None:
            return
        position = {row: at for at, row in enumerate(chosen)}

        def card(board: CardRow) -> tuple[object, ...]:
            return board.report, board.title, board.home, board.away, board.round, board.day

        left_out = {card(each) for each in self.boards if each.row != NO_GAME}
        left_out -= {card(each) for each in self.boards if each.row in position}
        self.boards = [
            replace(each, row=position.get(each.row, NO_GAME))
            for each in self.boards
            if each.row in position or (each.row == NO_GAME and card(each) not in left_out)
        ]

    def seat(self, rows: Rows, by_hand: bool) -> None:
        """Find each card's fixture, and give its games the colours and any date that they lack."""
        self._cards, self.on_board = find_fixtures(self._proposal, self.boards)
        if not by_hand:
            self._ask_about_blank_names()
        give_colours(self._proposal, self.boards, rows)
        # An undated export comes again with each new card, and the date that is given for it is the new card's.
        day = rows.games["day"].to_numpy().copy()
        for board in self.boards:
            if not board.is_dated and board.row in self.on_board:
                known = min(self.on_board[board.row].values())
                day[board.row] = day[board.row] if known == NO_DAY else known
        rows.games = rows.games.with_columns(day=day)
        if self._proposal.purpose == Purpose.KEEP and any(
            not (each.title or each.in_crosstable) for each in self.boards
        ):
            note = "The cards name no league, so each day's are an event with a table of its own."
            self._proposal.findings.notes.append(Advice(note, Choice("Name the league", {"event": Blank("NAME")})))

    def _ask_about_blank_names(self) -> None:
        """A name that was only forgotten would cost a rated game. A board that the record has is not asked about."""
        findings, answer = self._proposal.findings, self._proposal.reading.answers.get(_BLANK_NAMES)
        if answer not in (None, "default"):
            raise Misused(f"the answer about {_BLANK_NAMES} is default, and not {answer!r}")
        blank = [each for each in self.boards if each.lacks_a_name and not each.in_crosstable]
        if answer or not (blank := [each for each in blank if each.row not in self.on_board]):
            return
        if self._proposal.purpose == Purpose.READ:
            note = f"{count(len(blank), 'board')} with a result and only one name, taken as won by default."
            findings.notes.append(str(Problem(note, blank[0].place)))
            return
        choice = Choice("It was won by default", {"answers": {_BLANK_NAMES: "default"}}, "default")
        message = "the board has a winner and only one name; if the game was played, fill in the other"
        findings.problems += [
            Problem(message, each.place, "blank-name", (choice,), _BLANK_NAMES) for each in blank[:MOST_LISTED]
        ]

    def next_seasons(self) -> dict[str, list[int]]:
        """Return, by title, the days on which the officer has just said that a season starts."""
        starts: dict[str, list[int]] = {}
        for card in self._cards:
            if card.starts_season:
                starts.setdefault(card.rows[0].title, []).append(card.rows[0].day)
        return starts

    def with_repeats(self, rows: Rows, twice: pl.DataFrame) -> pl.DataFrame:
        """Add to `twice` each row that gives a board again within one report. Its players must be the same two."""
        person, repeats = self._proposal.people().of_alias, list[tuple[int, int]]()
        white, black = (person[rows.games[side].to_numpy()].tolist() for side in ("white", "black"))
        for card in self._cards:
            seen: dict[int, list[CardRow]] = {}
            for board in card.rows:
                if board.row == NO_GAME:
                    continue
                players, earlier = (white[board.row], black[board.row]), seen.setdefault(board.board, [])
                if earlier and {white[earlier[0].row], black[earlier[0].row]} != set(players):
                    self._proposal.findings.problem(
                        f"board {board.board} of {quoted(board.home)} v {quoted(board.away)} is given twice, with "
                        "other players; mend it or, if the teams met twice, give dates or round numbers",
                        board.place,
                        code="board-twice",
                    )
                # Where the card itself turns the colours, the two played twice.
                for other in earlier:
                    if board.by_rule or other.by_rule or white[other.row] == players[0]:
                        repeats.append((board.row, other.row))
                        break
                earlier.append(board)
        ours = pl.DataFrame(repeats, twice.schema, orient="row")
        return pl.concat([twice, ours]).unique("row", keep="last").sort("row")

    def with_boards(self, compared: Ints, stored: Ints, identical: pl.DataFrame) -> tuple[Ints, Ints]:
        """Add the rows and stored games that share a board to those that are compared one by one."""
        settled, size = set(identical.filter("unchanged")["row"]), len(self._proposal.draft.base["games"])
        rows = [row for row in self.on_board if row not in settled]
        games = {game for row in rows for game in self.on_board[row]}
        rows += [game - size - 1 for game in games if game > size and game - size - 1 not in settled]
        ours = np.array([game for game in games if game <= size], dtype=np.int64)
        return np.union1d(compared, np.array(rows, dtype=np.int64)), np.union1d(stored, ours)

    def rows_of_cards(self) -> set[int]:
        return {board.row for board in self.boards if not board.in_crosstable}

    def write(self, rows: Rows, game: Ints, sources: Mapping[int, int]) -> None:
        """`sources` has, by report, the source of each report that is entered whole."""
        if self._proposal.purpose == Purpose.KEEP:
            write_boards(self._proposal, self._cards, rows.games, game, sources)
            self._proposal.findings.refuse_if_any()

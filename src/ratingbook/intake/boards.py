"""Writes the fixtures and boards of an import's cards, once their rows are games of the record."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.cards import NO_GAME, CardRow
from ratingbook.intake.fixtures import Card, Fixture, league_events
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.reported import revise
from ratingbook.model.arrays import Ints
from ratingbook.model.event_options import set_event_option
from ratingbook.model.leagues import STARTS_SEASON, league_option, unnamed_boards
from ratingbook.model.points import read_points
from ratingbook.model.problems import Advice, Choice, Misused, Problem
from ratingbook.model.results import SIDES_SWAPPED, WRITTEN
from ratingbook.model.rounds import PARTS
from ratingbook.model.tables import TABLES
from ratingbook.model.wording import count, quoted

Row = dict[str, Any]


def write_boards(
    proposal: Proposal, cards: Sequence[Card], players: pl.DataFrame, game: Ints, sources: Mapping[int, int]
) -> None:
    """`players` has the aliases of each row's `white` and `black`, and `game` each row's game.

    `sources` has, by report, the source of each report that is entered whole.
    """
    writer = _Writer(proposal, players, game, sources)
    # A card with no game takes its event from the others.
    for card in sorted(cards, key=lambda card: all(row.row == NO_GAME for row in card.rows)):
        writer.take(card)
    writer.drop_missing()
    writer.write()


def _set_options(fixture: Row, options: Row, unnamed: Mapping[int, int]) -> None:
    """Store a fixture's options, with the results of its boards that have no names and the sources that gave them."""
    options["unnamed"] = {str(board): WRITTEN[result] for board, result in sorted(unnamed.items())}
    options["sources"] = {
        board: source for board, source in options.get("sources", {}).items() if int(board) in unnamed
    }
    options = {name: value for name, value in options.items() if value}
    fixture["options"] = json.dumps(options, sort_keys=True) if options else None


class _Writer:
    def __init__(self, proposal: Proposal, players: pl.DataFrame, game: Ints, sources: Mapping[int, int]) -> None:
        self._proposal, self._draft, self._update = proposal, proposal.draft, proposal.reading.update
        state, person = proposal.draft.state, proposal.people().of_alias
        games = state.rows("games", game)
        self._game, self._event = game.tolist(), games["event"].to_list()
        white, black, now_white, now_black = (
            person[table[side].to_numpy()] for table in (players, games) for side in ("white", "black")
        )
        self._players = np.c_[white, black].tolist()
        self._is_turned = (((white == now_black) & (white > 0)) | ((black == now_white) & (black > 0))).tolist()
        self._is_as_given = ((white == now_white) & (black == now_black)).tolist()
        self._void = state["games"]["void"].to_numpy()
        boards = state.live("boards")
        self._boards: dict[int, Row] = {}  # by game
        self._of_fixture: dict[int, list[Row]] = {}
        self._stored_boards, self._fixtures = boards, dict[int, Row]()
        self._next_id = len(state["fixtures"]) + 1
        self._fixture_of = dict(boards.filter(pl.col("game").is_in(self._game)).select("game", "fixture").iter_rows())
        self._held: list[CardRow] = []
        self._replaced: list[int] = []  # games whose boards a card now gives as defaulted
        self._teams: dict[tuple[int, int], str] = {}  # by event and player
        self._options: dict[tuple[int, str], str | None] = {}  # by event and name
        self._sources = sources
        self._given: set[tuple[int, int]] = set()  # the fixture and number of each board of this import

    def take(self, card: Card) -> None:
        if (fixture := self._fixture(card)) is None:
            return
        options, top = json.loads(fixture["options"] or "{}"), card.rows[0]
        if self._update and top.has_home and (top.home, top.away) == (fixture["away"], fixture["home"]):
            self._turn(fixture)
        unnamed = unnamed_boards(fixture["options"])
        before = set(unnamed)
        for row in card.rows:
            self._given.add((fixture["id"], row.board))
            at_home = row.home == fixture["home"] or row.away == fixture["away"]
            if row.row == NO_GAME:
                self._take_unnamed(row, fixture, unnamed, row.result if at_home else SIDES_SWAPPED[row.result])
            elif not (self._void[self._game[row.row] - 1] and row.board in unnamed):  # a default has replaced it
                self._take_game(row, fixture, row.home_is_white == at_home)
                unnamed.pop(self._boards[self._game[row.row]]["board"], None)
        if source := self._sources.get(top.report):
            options["sources"] = options.get("sources", {}) | {str(board): source for board in unnamed.keys() - before}
        options["spellings"] = options.get("spellings", {}) | card.spellings
        _set_options(fixture, options, unnamed)
        event = next((self._event[row.row] for row in card.rows if row.row != NO_GAME), fixture["event"])
        self._options[event, "home_white"] = self._proposal.reading.home_white
        self._options[event, "match_points"] = self._match_points(top)
        if card.starts_season:
            self._options[event, STARTS_SEASON] = "yes"

    def drop_missing(self) -> None:
        """Remove the boards with no names that their file no longer has. Other boards go with their games."""
        sources, missing = set(self._sources.values()), 0
        stored = self._draft.state.live("fixtures").filter(pl.col("options").str.contains('"sources"', literal=True))
        for key, text in stored.select("id", "options").iter_rows():
            own = {int(board) for board, source in json.loads(text).get("sources", {}).items() if source in sources}
            gone = {board for board in own if (key, board) not in self._given}
            missing += len(gone)
            if gone and self._update:
                fixture = self._loaded(key)
                kept = {board: each for board, each in unnamed_boards(fixture["options"]).items() if board not in gone}
                _set_options(fixture, json.loads(fixture["options"] or "{}"), kept)
        if missing and not self._update:
            note = f"{count(missing, 'board')} with no names removed since this file last came, and left in the book."
            self._proposal.findings.notes.append(Advice(note, Choice("Apply that", {"update": True})))

    def _match_points(self, row: CardRow) -> str | None:
        try:
            return str(read_points(row.match_points)) if row.match_points else None
        except Misused as refusal:
            self._proposal.findings.problem(refusal.problems[0].message, row.place)
            return None

    def _fixture(self, card: Card) -> Row | None:
        """Return the row of the card's fixture. One that already has its games comes before one that only fits."""
        top, rows = card.rows[0], [row for row in card.rows if row.row != NO_GAME]
        if holder := next(filter(None, (self._fixture_of.get(self._game[row.row]) for row in rows)), None):
            fixture = self._loaded(holder)
            has_teams = {top.home, top.away} == {fixture["home"], fixture["away"]}
            if has_teams:
                card.fixture.id = card.fixture.id or holder
            elif not self._update:
                self._held.append(top)
            if has_teams or not self._update:
                return fixture
        event = self._event[rows[0].row] if rows else self._event_of_title(top)
        if card.fixture.id and not (top.in_crosstable and self._loaded(card.fixture.id)["event"] != event):
            fixture = self._loaded(card.fixture.id)
            # If the officer has called all its games other games than those on the boards, the teams met again.
            if holder or not rows or not all(self._standing(fixture, row.board) for row in rows):
                return fixture
        return self._new(card.fixture, top, event) if event else None

    def _event_of_title(self, row: CardRow) -> int | None:
        """Return the event of the league's game that is nearest in time."""
        state = self._draft.state
        events = league_events(state, row.title)["id"].implode()
        games = state.live("games").filter(~pl.col("void"), pl.col("event").is_in(events))
        if len(games):
            return int(games["event"][int(np.abs(games["day"].to_numpy().astype(np.int64) - row.day).argmin())])
        message = f"{quoted(row.home)} v {quoted(row.away)} names no player, and its league has no game yet"
        self._proposal.findings.problem(f"{message}; name one, or enter it after another card", row.place)
        return None

    def _new(self, found: Fixture, top: CardRow, event: int) -> Row:
        found.id, self._next_id = self._next_id, self._next_id + 1
        self._of_fixture[found.id] = []
        fixture = self._fixtures[found.id] = {
            "id": found.id, "gone": False, "event": event, "round": top.round * PARTS, "day": top.day,
            "home": top.home, "away": top.away, "options": None,
        }  # fmt: skip
        return fixture

    def _loaded(self, fixture: int) -> Row:
        if fixture not in self._fixtures:
            self._fixtures[fixture] = self._draft.state["fixtures"].row(fixture - 1, named=True)
            self._of_fixture[fixture] = self._stored_boards.filter(fixture=fixture).to_dicts()
            self._boards |= {board["game"]: board for board in self._of_fixture[fixture]}
        return self._fixtures[fixture]

    def _standing(self, fixture: Row, number: int) -> list[Row]:
        boards = self._of_fixture[fixture["id"]]
        return [each for each in boards if each["board"] == number and not self._void[each["game"] - 1]]

    def _turn(self, fixture: Row) -> None:
        options = json.loads(fixture["options"] or "{}")
        unnamed = unnamed_boards(fixture["options"]).items()
        options["unnamed"] = {board: WRITTEN[SIDES_SWAPPED[result]] for board, result in unnamed}
        fixture.update(home=fixture["away"], away=fixture["home"], options=json.dumps(options))
        for board in self._of_fixture[fixture["id"]]:
            board["home_is_white"] = not board["home_is_white"]

    def _take_game(self, row: CardRow, fixture: Row, home_is_white: bool) -> None:
        game = self._game[row.row]
        said = {
            "fixture": fixture["id"],
            "board": row.board,
            "home_is_white": home_is_white != self._is_turned[row.row],
        }
        if row.in_crosstable:
            teams = (row.home, row.away) if row.home_is_white else (row.away, row.home)
            self._teams |= {(self._event[row.row], each): teams[at] for at, each in enumerate(self._players[row.row])}
        if game not in self._fixture_of:
            self._boards[game] = {"id": None, "gone": False, "game": game, **said}
            self._of_fixture[fixture["id"]].append(self._boards[game])
            self._fixture_of[game] = fixture["id"]
            return
        was, board = self._loaded(self._fixture_of[game]), self._boards[game]
        if not (self._is_as_given[row.row] or self._is_turned[row.row]) or said.items() <= board.items():
            return
        if not self._update:
            self._held.append(row)
            return
        board.update(said)
        if was is not fixture:
            self._of_fixture[was["id"]].remove(board)
            self._of_fixture[fixture["id"]].append(board)
            self._fixture_of[game], was["gone"] = fixture["id"], not self._of_fixture[was["id"]]

    def _take_unnamed(self, row: CardRow, fixture: Row, unnamed: dict[int, int], result: int) -> None:
        standing = self._standing(fixture, row.board)
        if (standing or unnamed.get(row.board, result) != result) and not self._update:
            # A crosstable names those who won a forfeited match, and another may not.
            self._held += [] if row.in_crosstable else [row]
            return
        unnamed[row.board] = result
        self._replaced += [board["game"] for board in standing]
        for board in self._of_fixture[fixture["id"]]:
            board["gone"] |= board["board"] == row.board

    def write(self) -> None:
        draft, proposal = self._draft, self._proposal
        stored = len(draft.state["fixtures"])
        fixtures = pl.DataFrame(list(self._fixtures.values()), TABLES["fixtures"]).sort("id")
        boards = pl.DataFrame(list(self._boards.values()), TABLES["boards"])
        for table, rows, is_new in (
            ("fixtures", fixtures, fixtures["id"] > stored),
            ("boards", boards, boards["id"].is_null()),
        ):
            known = rows.filter(~is_new)
            was = draft.state.rows(table, known["id"])
            draft.put(table, known.join(was, on=known.columns, how="anti", nulls_equal=True, maintain_order="left"))
            draft.add(table, rows.filter(is_new))
        if self._replaced:
            revise(draft, draft.state.rows("games", self._replaced).with_columns(void=True))
            proposal.counts["removed"] += len(self._replaced)
        for (event, name), value in self._options.items():
            if value and league_option(draft.state.rows("events", [event]), name) is None:
                set_event_option(draft, [event], name, value)
        self._write_teams()
        changed = {*draft.written("fixtures")["id"], *draft.written("boards")["fixture"]}
        proposal.counts["fixtures"] = len(changed)
        if self._held:
            note = (
                f"{count(len(self._held), 'row')} with other teams, another board or another default than the book has."
            )
            advice = Advice(str(Problem(note, self._held[0].place)), Choice("Apply that", {"update": True}))
            proposal.findings.notes.append(advice)

    def _write_teams(self) -> None:
        """Give a crosstable's entrants their teams."""
        if not self._teams:
            return
        schema = {"event": pl.Int32, "person": pl.Int32, "new": pl.String}
        teams = pl.DataFrame([(*key, team) for key, team in self._teams.items()], schema, orient="row")
        entrants = self._draft.state.live("entrants")
        entrants = entrants.with_columns(person=self._proposal.people().kept[entrants["player"].to_numpy()])
        entrants = entrants.join(teams, on=["event", "person"]).filter(pl.col("team").is_null())
        self._draft.put("entrants", entrants.with_columns(team="new"))

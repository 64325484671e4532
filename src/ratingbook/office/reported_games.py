"""A reporter's games: listing them, entering some of them, and finding what the book has made of each."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.formats import Input
from ratingbook.intake import pipeline
from ratingbook.intake.games import match_cards
from ratingbook.intake.options import Reading
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.intake.rows import read_rows
from ratingbook.ledger import file as ledger
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates, rounds
from ratingbook.model.problems import Refused
from ratingbook.model.results import SIDES_SWAPPED, WRITTEN, Result
from ratingbook.model.state import empty_state
from ratingbook.office import importing
from ratingbook.office.book import Book
from ratingbook.office.book_changes import parted
from ratingbook.office.transaction import Transaction, change
from ratingbook.rulebooks import open_rulebook
from ratingbook.views.changes import Change


class ReportedGame(NamedTuple):
    """A game as its report gives it."""

    date: str
    event: str
    round: str
    white: str
    black: str
    result: str


class Approval(NamedTuple):
    """Ties a reported game to a game of the book. It counts only while the book has the change with this token."""

    token: str
    game: int
    white: int  # the player's id, or 0 for nobody
    black: int
    result: int  # as reported
    day: int
    rated: bool
    round: int | None
    title: str | None  # of the event; these two are None in an approval by an earlier version


class TooManyGames(Refused):
    """A report is too long to be decided game by game."""


class Fate(Enum):
    """What has become of an approved game."""

    STANDS = "stands"
    DIFFERS = "differs"
    UNDONE = "undone"
    VOID = "void"


def listed(inputs: Sequence[Input], reading: Mapping[str, Any] = {}, most: int | None = None) -> list[ReportedGame]:
    """Return each row of the reports. No book is read, and no name is compared with another.

    Raises Refused if a file cannot be read, and TooManyGames past `most`.
    The dates are left blank while a question about the rows is open.
    """
    proposal = Proposal(PreparedRecord(empty_state(), open_rulebook("elo")), Reading(**reading), Purpose.READ)
    reports = pipeline.load_reports(inputs, proposal.reading, proposal.findings)
    proposal.findings.refuse_if_any()
    if not reports:
        return []
    cards = match_cards(proposal, reports)
    rows = read_rows(proposal, reports)
    if cards:
        cards.find(rows, None)
        cards.seat(rows, by_hand=False)
    if any(not each.choices for each in proposal.findings.problems):
        proposal.findings.refuse_if_any()
    if most and len(rows.games) > most:
        raise TooManyGames(f"a report has at most {most:,} games; send it in parts")
    is_in_doubt = any("day_first" in choice.answer for each in proposal.findings.problems for choice in each.choices)
    names = dict(rows.names.select("code", "name").rows())
    events = [", ".join(filter(None, parts)) for parts in rows.headings.select("name", "section").rows()]
    return [
        ReportedGame(
            "" if is_in_doubt else dates.written(game["day"], game["precision"]),
            events[game["heading"]],
            rounds.written(game["round"]),
            names.get(game["white"], "BYE"),
            names.get(game["black"], "BYE"),
            WRITTEN[game["result"]],
        )
        for game in rows.games.iter_rows(named=True)
    ]


def enter(
    book: Book,
    inputs: Sequence[Input],
    positions: Sequence[int],
    earlier: Mapping[int, int] = {},
    title: str = "a report",
    replace: str | None = None,
    **options: Any,
) -> tuple[Change, list[Approval]]:
    """Import the games at these positions of `listed`. Other keywords are those of `Book.import_results`.

    `earlier` has the book's game for each position that was entered before. Those rows are read again with the new
    ones, so that all go into the same events. The log calls the report by its `title`.
    Return the change, and an approval for each position unless this is a dry run.
    """
    how, reading = parted(options)
    approvals: list[Approval] = []

    def act(transaction: Transaction) -> None:
        every = sorted({*positions, *earlier})
        importing.import_files(transaction, inputs, (), (), None, replace, every)
        found = dict(zip(every, _approvals(transaction), strict=True))
        position_of = {approval.game: position for position, approval in found.items()}
        for position, game in earlier.items():
            if game not in position_of:
                raise Refused("this would enter an approved game a second time; give the same answers as before")
            # Of rows that are exactly alike, the first is taken for the known game, whichever was approved.
            if found[position].game != game:
                other = position_of[game]
                found[position], found[other] = found[other], found[position]
                position_of[found[other].game] = other
        if transaction.is_idle():
            transaction.summary = f"these games of {title} change nothing in the book"
        else:
            transaction.summary = f"approve {title}: {importing.what_was_done(transaction) or 'known games'}"
        approvals.extend(found[position] for position in positions)

    file = book.snapshot().file
    done = change(file, "import", how, act, reading)
    if how.get("dry_run"):
        return done, []
    with file.reading() as db:
        token = ledger.head_at(db, done.id or done.based_on).token
    return done, [each._replace(token=token) for each in approvals]


def _approvals(transaction: Transaction) -> list[Approval]:
    rows, player_of = transaction.chosen_rows, transaction.people().of_alias
    games = transaction.draft.state.rows("games", rows["game"])
    found = []
    for row, game in zip(rows.iter_rows(named=True), games.iter_rows(named=True), strict=True):
        white, black, result = int(player_of[row["white"]]), int(player_of[row["black"]]), row["result"]
        # A report may show no colours, and then the book's are as good as its own.
        if not row["coloured"] and (black, white) == (player_of[game["white"]], player_of[game["black"]]):
            white, black, result = black, white, SIDES_SWAPPED[result]
        title = transaction.draft.state["events"]["title"][game["event"] - 1]
        found.append(Approval("", game["id"], white, black, result, game["day"], game["rated"], game["round"], title))
    return found


def tokens(snapshot: Snapshot) -> list[str]:
    """Return the tokens of the changes that led to this state of the book."""
    with snapshot.file.reading() as db:
        return [token for (token,) in db.execute("SELECT token FROM changes WHERE id <= ?", [snapshot.version])]


def fates(snapshot: Snapshot, approvals: Sequence[Approval]) -> list[tuple[Fate, str]]:
    """Return what has become of each game, with how the book differs. That names no player and gives no date."""
    games = snapshot.state.rows("games", [each.game for each in approvals]).iter_rows(named=True)
    return [_fate(snapshot, *pair) for pair in zip(approvals, games, strict=True)]


def _fate(snapshot: Snapshot, approval: Approval, game: dict[str, Any]) -> tuple[Fate, str]:
    if game["gone"] or game["result"] == Result.PENDING != approval.result:
        return Fate.UNDONE, ""
    if game["void"]:
        return Fate.VOID, ""
    kept, player_of = snapshot.people.kept, snapshot.people.of_alias
    # An import that changed nothing may have met a player whom the book never had.
    reported = [int(kept[each]) if each < len(kept) else -1 for each in (approval.white, approval.black)]
    sides = [int(player_of[game[side]]) for side in ("white", "black")]
    differences = {
        "the colours turned round": sides == reported[::-1],
        "another player": set(sides) != set(reported),
        f"the result {WRITTEN[game['result']]}": game["result"] != approval.result,
        "another date": game["day"] != approval.day and approval.result != Result.PENDING,
        "another event": approval.title not in (None, snapshot.state["events"]["title"][game["event"] - 1]),
        "another round": approval.round not in (None, game["round"]),
        "a mark that it is not rated": approval.rated and not game["rated"],
    }
    found = " and ".join(words for words, differs in differences.items() if differs)
    return (Fate.DIFFERS if found else Fate.STANDS), found

"""Claims: the results that players report for their own open games.

Only what was claimed is stored. Whether it waits or is in the book is read from the book each time.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from ratingbook.model.dates import date_of
from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN, Result
from ratingbook.office.book import Book
from ratingbook.office.origins import origin_tokens
from ratingbook.office.results import GameResult, check_result
from ratingbook.web.accounts import Account, name_key
from ratingbook.web.reports import LONGEST_NOTE
from ratingbook.web.site_file import SiteFile

HALF_POINTS = {"won": 2, "drew": 1, "lost": 0}
CONFIRMED, DISPUTED, UNCONFIRMED = "confirmed", "disputed", "unconfirmed"
MOST_DECIDED = 100  # that the queue shows
_IS_OPEN = "game IN (SELECT value FROM json_each(?))"


class Claim(NamedTuple):
    """A claim, with its game as the book has it now."""

    id: int
    account: str | None
    """None once the account has been removed."""
    sender: str
    game: int
    player: int
    opponent: int
    has_white: bool
    half_points: int
    day: int
    declined: bool
    reply: str
    result_in_book: Result | None
    """None if the game is void."""

    @property
    def word(self) -> str:
        return next(word for word, half_points in HALF_POINTS.items() if half_points == self.half_points)

    @property
    def date(self) -> date:
        return date_of(self.day)

    @property
    def result(self) -> Result:
        return Result(self.half_points if self.has_white else 2 - self.half_points)

    @property
    def game_result(self) -> GameResult:
        return GameResult(self.game, self.result, self.day)

    @property
    def is_waiting(self) -> bool:
        return self.result_in_book == Result.PENDING and not self.declined

    @property
    def outcome(self) -> str:
        if self.result_in_book is None:
            return "Void: it does not count"
        if self.result_in_book == Result.PENDING:
            return "Declined" if self.declined else "Waiting"
        if self.result_in_book == self.result:
            return "Approved"
        return f"In the book, but with the result {WRITTEN[self.result_in_book]}"


class ClaimedGame(NamedTuple):
    """An open game with its waiting claims."""

    id: int
    claims: list[Claim]

    @property
    def status(self) -> str:
        if len({each.result for each in self.claims}) > 1:
            return DISPUTED
        return CONFIRMED if len({each.player for each in self.claims}) > 1 else UNCONFIRMED

    @property
    def claim_ids(self) -> str:
        return ",".join(str(each.id) for each in self.claims)

    @property
    def earliest(self) -> Claim:
        """A postal game ends for one player before the other hears of it, so the earlier date counts."""
        return min(self.claims, key=lambda each: each.day)


def tied_player(book: Book, account: Account) -> int | None:
    """Return the present id of the account's player, or None if it has none or the book no longer has them."""
    if not account.player:
        return None
    snapshot = book.snapshot()
    token = origin_tokens(snapshot, "players", [account.player]).get(account.player)
    return int(snapshot.people.kept[account.player]) if token == account.player_token else None


def _open_games(book: Book) -> str:
    """Return the ids of the games that still need a result, as JSON."""
    games = book.snapshot().state["games"]
    return str(games["id"].filter((games["result"] == Result.PENDING.value) & ~games["void"]).to_list())


class Claims:
    def __init__(self, file: SiteFile) -> None:
        self._file = file

    def tie(self, book: Book, account: Account, player: int | None) -> None:
        """Tie an account to a player, or to nobody. What it claimed as another player is dropped."""
        key, was = name_key(account.name), tied_player(book, account)
        token = origin_tokens(book.snapshot(), "players", [player])[player] if player else None
        with self._file.transaction() as database:
            database.execute("UPDATE account SET player = ?, player_token = ? WHERE key = ?", [player, token, key])
            if was != player:
                database.execute("DELETE FROM claim WHERE account = ?", [key])

    def send(self, book: Book, account: Account, game: int, half_points: int, day: int) -> None:
        """Store a claim in the place of any earlier one of this account for the game."""
        snapshot = book.snapshot()
        player, games = tied_player(book, account), snapshot.state["games"]
        aliases = games.select("white", "black").row(game - 1) if 0 < game <= len(games) else ()
        sides = [int(snapshot.people.of_alias[each]) for each in aliases]
        if player not in sides or not all(sides):
            raise Refused("that is not one of your games")
        check_result(snapshot, game, day)
        opponent, token = sides[sides[0] == player], origin_tokens(snapshot, "games", [game])[game]
        with self._file.transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO claim (account, sender, game, game_token, player, opponent, half_points, day) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [name_key(account.name), account.name, game, token, player, opponent, half_points, day],
            )

    def take_back(self, book: Book, account: Account, game: int) -> None:
        waiting = [each.id for each in self.of_account(book, account) if each.game == game and each.is_waiting]
        if not waiting:
            raise Refused("that report is no longer waiting, so it cannot be taken back; ask an officer")
        with self._file.transaction() as database:
            database.execute("DELETE FROM claim WHERE id = ?", waiting)

    def decline(self, claims: Iterable[int], reply: str) -> None:
        with self._file.transaction() as database:
            rows = [(reply[:LONGEST_NOTE], each) for each in claims]
            database.executemany("UPDATE claim SET declined = 1, reply = ? WHERE id = ?", rows)

    def of_account(self, book: Book, account: Account) -> list[Claim]:
        """Return the account's claims, oldest first."""
        player = tied_player(book, account)
        return [each for each in self._read(book, "account = ?", name_key(account.name)) if each.player == player]

    def waiting(self, book: Book) -> list[ClaimedGame]:
        """Return the games that have a claim to decide, in the order of their first claims."""
        by_game = defaultdict(list)
        for claim in self._read(book, _IS_OPEN, _open_games(book)):
            if claim.is_waiting:
                by_game[claim.game].append(claim)
        return [ClaimedGame(*each) for each in by_game.items()]

    def decided(self, book: Book) -> list[Claim]:
        """Return the latest claims that no longer wait, newest first."""
        latest = f"SELECT id FROM claim WHERE declined OR NOT {_IS_OPEN} ORDER BY id DESC LIMIT {MOST_DECIDED}"
        return self._read(book, f"id IN ({latest})", _open_games(book))[::-1]

    def _read(self, book: Book, where: str, value: str) -> list[Claim]:
        """A claim counts only while the book has its game, between the same two people."""
        with self._file.transaction(writing=False) as database:
            rows = database.execute(
                "SELECT game, game_token, player, opponent, id, account, sender, half_points, day, declined, reply "
                f"FROM claim WHERE {where} ORDER BY id",
                [value],
            ).fetchall()
        snapshot = book.snapshot()
        tokens, people = origin_tokens(snapshot, "games", {row[0] for row in rows}), snapshot.people
        games = {game["id"]: game for game in snapshot.state.rows("games", list(tokens)).iter_rows(named=True)}
        found = []
        for game, token, player, opponent, key, account, sender, *claimed in rows:
            if tokens.get(game) != token or max(player, opponent) >= len(people.kept):
                continue
            row, player, opponent = games[game], int(people.kept[player]), int(people.kept[opponent])
            white, black = (int(people.of_alias[row[side]]) for side in ("white", "black"))
            if {white, black} == {player, opponent}:
                half_points, day, declined, reply = claimed
                in_book = None if row["void"] else Result(row["result"])
                about = (game, player, opponent, player == white, half_points, day)
                found.append(Claim(key, account, sender, *about, bool(declined), reply, in_book))
        return found

"""A player's withdrawal from an event, which settles all their open games."""

from typing import Any

import polars as pl

from ratingbook.intake.reported import revise
from ratingbook.model import dates
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.results import WITHDRAWAL, Result
from ratingbook.model.state import Draft
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.transaction import Transaction
from ratingbook.views.event_lookup import event_words, known_events, one_event

_WAYS = {
    "loss": (Result.BLACK_WINS, Result.WHITE_WINS, "lost, and rated"),
    "forfeit": (Result.BLACK_BY_FORFEIT, Result.WHITE_BY_FORFEIT, "forfeited, and not rated"),
    "void": (Result.DOUBLE_FORFEIT, Result.DOUBLE_FORFEIT, "void"),
}
"""For each way to settle a game: its result if the player has White, that if Black, and the words for it."""
_IS_OPEN = (pl.col("result") == Result.PENDING.value) & ~pl.col("void")
_NOTHING_PRINTED = {"played": 0, "rounded": False, "body": "", "list": "", "use_printed": False, "outranked": False}


def withdraw(transaction: Transaction, event: str | int, who: str | int, settle_as: str, day: int) -> None:
    if settle_as not in _WAYS:
        raise Misused(f"open games are settled as one of {', '.join(_WAYS)}, not {quoted(settle_as)}", code="bad-way")
    if day > dates.today() + 1:
        raise Refused(f"{dates.written(day)} is in the future; look at the year", code="bad-date")
    before, people = transaction.before, transaction.people()
    player = people.find(who)
    number, games = _games(transaction, event, player)
    about, name = before.events.row(number, named=True), people.name(player)
    title = f"{before.record.event_title(number) or event_words(before, [number])} (#{about['public_id']})"
    if settle_as == "loss" and about["scheduled"] and day < about["start"]:
        raise Refused(f"{title} starts on {dates.written(about['start'])}, so no game is lost before", code="bad-date")
    entrants = transaction.draft.state.live("entrants").filter(event=about["id"])
    entrants = entrants.with_columns(person=people.kept[entrants["player"].to_numpy()])
    games = _to_settle(transaction, games, entrants, player, day)
    if games.is_empty():
        raise Refused(f"{quoted(name)} has no open game in {title}", code="no-open-game")

    as_white, as_black, words = _WAYS[settle_as]
    is_unopposed = pl.col("both_gone") | (pl.col("opponent") == 0)
    games = games.with_columns(
        result=pl.when(is_unopposed)
        .then(Result.DOUBLE_FORFEIT.value)
        .when("has_white")
        .then(as_white.value)
        .otherwise(as_black.value),
        void=(pl.col("void") & pl.col("both_gone")) | (settle_as == "void"),
        day=day,
        precision=dates.Precision.DAY.value,
        time=0,
        termination=int(transaction.draft.numbered("terminations", pl.DataFrame({"text": [WITHDRAWAL]}))[0]),
    )
    revise(transaction.draft, games)
    _mark_entrant(transaction, entrants.filter(person=player), {"event": about["id"], "player": player}, day)
    if len(both := games.filter("both_gone")["opponent"].unique(maintain_order=True)):
        others = some([people.name(each) for each in both], 10)
        transaction.findings.notes.append(f"Neither side scores against {others}, who withdrew too.")
    transaction.counts["settled"] = len(games)
    transaction.summary = f"withdraw {name} from {title} on {dates.written(day)}: {count(len(games), 'game')} {words}"


def _games(transaction: Transaction, event: str | int, player: int) -> tuple[int, pl.DataFrame]:
    """Return the event's number and the player's games in it, void ones too, with `has_white` and the `opponent`.

    Of several events or sections with one name, it is the only one in which the player has an open game.
    """
    before, of_alias = transaction.before, transaction.people().of_alias
    ids = before.events["id"].gather(known_events(before, event))
    games = before.state["games"].filter(pl.col("event").is_in(ids.implode()), ~pl.col("gone"))
    white, black = (pl.Series(of_alias[games[side].to_numpy()]) for side in ("white", "black"))
    games = games.with_columns(has_white=white == player, opponent=black.zip_with(white == player, white))
    games = games.filter((white == player) | (black == player))
    playing = games.filter(_IS_OPEN)["event"].unique()
    number = before.event_numbers[playing[0]] if len(playing) == 1 else one_event(before, event, with_sections=False)[0]
    return int(number), games.filter(event=before.events["id"][int(number)])


def _to_settle(
    transaction: Transaction, games: pl.DataFrame, entrants: pl.DataFrame, player: int, day: int
) -> pl.DataFrame:
    """Return the games that were open on the day, with `both_gone` where the opponent had withdrawn by then too.

    They include those that an opponent's withdrawal has settled since, so the order of entry does not matter.
    """
    withdrawn = entrants.drop_nulls("withdrawn")
    causes = transaction.draft.state["terminations"].filter(text=WITHDRAWAL)["id"].implode()
    settled_since = (
        pl.col("termination").is_in(causes)
        & (pl.col("day") >= day)
        & ~pl.col("corrected")
        & (player not in withdrawn["person"])
    )
    gone = withdrawn.filter(pl.col("withdrawn") <= day)["person"].implode()
    return games.filter(_IS_OPEN | settled_since).with_columns(both_gone=pl.col("opponent").is_in(gone))


def _mark_entrant(transaction: Transaction, rows: pl.DataFrame, entrant: dict[str, Any], day: int) -> None:
    """`rows` are those that the table `entrants` has for the player in this event."""
    if len(rows):
        transaction.draft.put("entrants", rows.with_columns(withdrawn=day))
        return
    transaction.draft.add("entrants", pl.DataFrame([entrant | _NOTHING_PRINTED | {"withdrawn": day}]))


def move_withdrawals(draft: Draft, event: int, later_part: int, day: int) -> None:
    """Give the later part of a split event the withdrawals from this day on."""
    entrants = draft.state.live("entrants").filter(pl.col("withdrawn") >= day, event=event)
    if len(entrants):
        draft.put("entrants", entrants.with_columns(withdrawn=pl.lit(None, pl.Int32)))
        moved = entrants.select("player", "withdrawn", event=later_part).to_dicts()
        draft.add("entrants", pl.DataFrame([each | _NOTHING_PRINTED for each in moved]))

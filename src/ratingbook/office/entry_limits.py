"""Whether the entrants of a section are within its class or rating limit, and whether two may play a match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.model import dates
from ratingbook.model.problems import Misused, Place, Refused
from ratingbook.model.record import HIGHEST_RATING
from ratingbook.model.results import Result
from ratingbook.model.wording import quoted, some
from ratingbook.office.transaction import Transaction
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.rating_lists import under_present_names


def class_called(rulebook: Rulebook, text: str) -> str:
    """Return the rulebook's own spelling of a class."""
    known = {name.lower(): name for name, _ in rulebook.classes}
    if found := known.get(text.strip().lower().removeprefix("class ")):
        return found
    others = f"they have {', '.join(known.values())}" if known else "they have none, so give a rating limit"
    raise Misused(f"these rules have no class {quoted(text)}; {others}", code="no-class")


def check_entrants(
    transaction: Transaction, players: Sequence[int], on_list: str, under: int | None, rating_class: str | None
) -> None:
    """Report each player who is rated `under` or more, or is in a higher class. One with no rating may enter."""
    limits = {}
    if under is not None:
        if not 0 < under <= HIGHEST_RATING:
            raise Misused(f"the rating limit must lie from 1 to {HIGHEST_RATING}, not at {under}", code="bad-limit")
        limits[under] = f"the event is for players under {under}"
    classes = transaction.rulebook.classes
    for (_, lowest_above), (name, _) in pairwise(classes):
        if name == rating_class:
            limits[lowest_above] = f"class {name} ends at {lowest_above - 1}"
    if not limits:
        return
    limit, people, ratings = min(limits), transaction.people(), dict[int, tuple[int, str]]()
    for player, rating, where in _ratings(transaction, players, on_list):
        ratings.setdefault(player, (rating, where))
    for player in filter(ratings.__contains__, players):
        rating, where = ratings[player]
        if rating >= limit:
            message = f"{quoted(people.name(player))} is rated {rating} on {where}, and {limits[limit]}"
            transaction.findings.problem(
                message, Place("", players.index(player) + 1, "entrant"), code="above-the-limit"
            )
    if unrated := [people.name(player) for player in players if player not in ratings]:
        transaction.findings.notes.append(f"Admitted with no rating to hold against the limit: {some(unrated, 10)}.")


def check_match(transaction: Transaction, game: int, start: int) -> None:
    """Report a match that the rules would send back, by rating its first `game` as a draw on the first day."""
    if not transaction.rulebook.rates_by_event():
        return
    now = transaction.now()
    record, is_first = now.record, pl.Series(now.game_ids == game)
    white, black, event = record.games.select("white", "black", "event").filter(is_first).row(0)
    at = is_first.arg_true()
    drawn = {"result": Result.DRAW.value, "day": start}
    trial = replace(
        record,
        games=record.games.with_columns(record.games[name].clone().scatter(at, new) for name, new in drawn.items()),
        events=record.events.with_columns(
            record.events["end"].clone().scatter(event, start), cleared=pl.int_range(pl.len()) != event
        ),
    )
    try:
        Replay(trial, now.rulebook, Scope(start), Watch(only=[white, black]))
    except Refused as refusal:
        problems = [each._replace(place=Place()) for each in refusal.problems if each.code == "ineligible-match"]
        if start <= dates.today():
            transaction.findings.problems += problems
        else:  # the ratings by which it is judged may yet change
            transaction.findings.notes += [f"As the ratings stand: {each}." for each in problems]


def _ratings(transaction: Transaction, players: Sequence[int], on_list: str) -> Iterator[tuple[int, int, str]]:
    """Yield the players' ratings, each with its list in words. A player's first is the one that counts."""
    before, lists = transaction.before, transaction.rulebook.lists
    tables = [(transaction.ratings().select("list", "rating", player="player_id"), "the live {}list")]
    for last in before.publications[-1:]:
        listed = under_present_names(before, last, before.listed(last, *_with_merged(transaction, players)))
        tables.insert(0, (listed, f"the {{}}list of {dates.written(last.day)}"))
    for name in dict.fromkeys([on_list, lists[0]]):
        for table, words in tables:
            theirs = table.filter(pl.col("player").is_in(list(players)), list=name).drop_nulls("rating")
            for player, rating in theirs.select("player", "rating").iter_rows():
                yield player, rating, words.format(f"{name} " * (len(lists) > 1))


def _with_merged(transaction: Transaction, players: Sequence[int]) -> list[int]:
    """A list may have been published under an id that has since been merged."""
    return pl.Series(transaction.before.people.kept).is_in(list(players)).arg_true().to_list() or [0]

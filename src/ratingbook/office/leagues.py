"""What the officer does by hand to a team league: entering or voiding a card, and setting the league's rules."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from ratingbook import formats
from ratingbook.intake import pipeline
from ratingbook.intake.games import Delivery
from ratingbook.model import leagues
from ratingbook.model.names import one_line
from ratingbook.model.points import read_points
from ratingbook.model.problems import Choice, Misused, Place, Refused
from ratingbook.model.wording import quoted
from ratingbook.office import corrections, importing
from ratingbook.office.transaction import Transaction
from ratingbook.views.leagues import match_card, season_of

TypedBoard = tuple[str | int, str | int, str] | tuple[str | int, str | int, str, str]
"""The home player, the away player, the home player's result and, if the rule does not hold, that player's colour."""
_OF_A_BOARD = ("home_player", "away_player", "result", "home_colour")


def add_card(transaction: Transaction, boards: Sequence[TypedBoard], about: Mapping[str, object]) -> None:
    """`about` has the columns that all the boards share."""
    if not 0 < len(boards) <= importing.MOST_TYPED_GAMES or any(len(board) not in (3, 4) for board in boards):
        raise Refused(f"a card has from 1 to {importing.MOST_TYPED_GAMES} boards, each with two players and a result")
    shared = {name: one_line(value) for name, value in about.items() if value is not None}
    if not all(shared.get(name) for name in ("event", "home_team", "away_team")):
        raise Refused("a card needs the name of its league, and both teams")
    if not any(one_line(each) for board in boards for each in board[:3]):
        raise Refused("the card is empty; give each board's players and result")
    rows = [
        dict(
            zip(
                _OF_A_BOARD,
                [*(f"#{each}" if isinstance(each, int) else one_line(each) for each in board), ""],
                strict=False,
            )
        )
        | {"board": str(number), **shared}
        for number, board in enumerate(boards, 1)
    ]
    if "time_control" in shared:
        transaction.reading = replace(transaction.reading, time_control=None)
    transaction.reading = replace(transaction.reading, event=shared["event"])
    (report,) = formats.read_reports(pl.DataFrame(rows))
    report = replace(report, locate=lambda at: [Place("", row + 1, "board") for row in at])
    report.problems = [each._replace(place=Place("", each.place.line, "board")) for each in report.problems]
    pipeline.propose(transaction, [report], delivery=Delivery(by_hand=True))
    done = importing.finish_typed(transaction)
    teams = f"{shared['home_team']} v {shared['away_team']}"
    transaction.summary = f"{teams} is in the book already" if transaction.is_idle() else f"enter {teams}: {done}"


def void_fixture(transaction: Transaction, fixture: int) -> None:
    """Void a fixture's games, which takes it out of its league. If it has none, clear its boards."""
    draft, card = transaction.draft, match_card(transaction.before, fixture)
    if games := card.table["game"].drop_nulls().to_list():
        corrections.void(transaction, games, None, None)
    else:
        row = draft.state.rows("fixtures", [fixture])
        options = {name: value for name, value in json.loads(row["options"][0]).items() if name != "unnamed"}
        draft.put("fixtures", row.with_columns(options=pl.lit(json.dumps(options) if options else None, pl.String)))
    transaction.summary = f"void fixture {fixture}: {card.home} v {card.away or 'BYE'}"


def configure_league(
    transaction: Transaction, event: str | int, match_points: str | None, home_white: str | None
) -> None:
    if match_points is None and home_white is None:
        raise Misused("give the league's match points, or the boards on which the home team has White")
    if home_white not in (None, *leagues.HOME_WHITE):
        choices = (Choice(each, {"home_white": each}) for each in leagues.HOME_WHITE)
        raise Misused(f"{home_white!r} is not one of {', '.join(leagues.HOME_WHITE)}", *choices)
    events, told = season_of(transaction.before, event)["id"], []
    if match_points is not None:
        leagues.set_league_option(
            transaction.draft, events, "match_points", str(read_points(match_points, "match_points"))
        )
        told.append(f"match points {match_points.strip()}")
    if home_white is not None:
        leagues.set_league_option(transaction.draft, events, "home_white", home_white)
        told.append(f"the home team has White on {'no' if home_white == 'none' else home_white} boards")
        transaction.findings.notes.append("The games that are in the book keep their colours.")
    name = quoted(str(event))
    transaction.summary = f"{name} is so already" if transaction.is_idle() else f"in {name}, {' and '.join(told)}"

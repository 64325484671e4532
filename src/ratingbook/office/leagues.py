"""What the officer does by hand to a team league: entering, correcting or voiding a card, and setting its rules."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import polars as pl

from ratingbook import formats
from ratingbook.intake import pipeline
from ratingbook.intake.cards import is_absent
from ratingbook.intake.games import Delivery
from ratingbook.intake.team_names import team_meant
from ratingbook.model import dates, leagues
from ratingbook.model.event_options import set_event_option
from ratingbook.model.names import one_line
from ratingbook.model.points import read_points
from ratingbook.model.problems import Choice, Misused, Place, Refused
from ratingbook.model.results import Result, read_result
from ratingbook.model.wording import quoted
from ratingbook.office import corrections, importing
from ratingbook.office.transaction import Transaction
from ratingbook.views.leagues import MatchCard, fixtures, match_card, season_of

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
    done = _propose_boards(transaction, dict(enumerate(boards, 1)), shared, {})
    teams = f"{shared['home_team']} v {shared['away_team']}"
    transaction.summary = f"{teams} is in the book already" if transaction.is_idle() else f"enter {teams}: {done}"


def correct_card(
    transaction: Transaction, fixture: int, boards: Mapping[int, TypedBoard], home: str | None, away: str | None
) -> None:
    """Put these boards, by number, on a fixture's card, and give it other teams. A game keeps its date."""
    card = match_card(transaction.before, fixture)
    if card.table["board"].is_duplicated().any() or card.away is None:
        raise Refused("this card is a bye, or has several games on a board; correct its games one by one")
    if not all(0 < number <= leagues.MOST_BOARDS and len(board) in (3, 4) for number, board in boards.items()):
        raise Refused(f"a board has a number from 1 to {leagues.MOST_BOARDS}, two players and a result")
    home, away = _set_teams(transaction, card, card.home if home is None else home, card.away if away is None else away)
    told = [f"the teams are {home} v {away}"] * ((home, away) != (card.home, card.away))
    if boards:
        played = card.table.drop_nulls("game")
        days = map(dates.written, transaction.draft.state.rows("games", played["game"])["day"])
        about = {
            "event": f"#{card.event_id}", "date": str(card.date or date.today()), "round": str(card.round or ""),
            "home_team": home, "away_team": away,
        }  # fmt: skip
        transaction.reading = replace(transaction.reading, update=True)
        _propose_boards(transaction, boards, about, dict(zip(played["board"], days, strict=True)))
        if transaction.new_ids("fixtures"):
            raise Refused("that would be another fixture, and not a correction; correct its games one by one")
        # An import never takes a result away, so a board that is unfinished after all is corrected directly.
        for number, game in played.filter(pl.col("result") != "*").select("board", "game").iter_rows():
            if number in boards and read_result(one_line(boards[number][2])) == Result.PENDING:
                corrections.correct(transaction, game, {}, False, {"result": "*"})
        told += _changed_boards(card, match_card(transaction.now(), fixture))
    title = f"fixture {fixture}, {card.home} v {card.away}"
    transaction.summary = f"{title}, is so already" if transaction.is_idle() else f"correct {title}: {'; '.join(told)}"


def _set_teams(transaction: Transaction, card: MatchCard, home: str, away: str) -> tuple[str, str]:
    """Give the fixture these teams, spelt as its league spells them, and return them."""
    given = [one_line(home), one_line(away)]
    if given == [card.home, card.away]:
        return card.home, given[1]
    others = fixtures(transaction.before, card.event_id).filter(pl.col("id") != card.id)
    unchanged = [each for each in given if each in (card.home, card.away)]
    teams = [*pl.concat([others["home"], others["away"]]).drop_nulls().unique(maintain_order=True), *unchanged]
    home, away = (team_meant(transaction, name, teams, opponent) for name, opponent in (given, given[::-1]))
    if transaction.findings.problems:
        raise Refused(transaction.findings.problems)
    keys = leagues.team_keys([home, away]).to_list()
    if not all(keys) or keys[0] == keys[1]:
        raise Refused("a card needs two different teams")
    transaction.findings.notes += [
        f"{quoted(each)} is new to this league." for each in (home, away) if each not in teams
    ]
    row = transaction.draft.state.rows("fixtures", [card.id])
    if row.select("home", "away").row(0) != (home, away):
        transaction.draft.put("fixtures", row.with_columns(home=pl.lit(home), away=pl.lit(away)))
    return home, away


def _changed_boards(was: MatchCard, now: MatchCard) -> list[str]:
    def in_words(card: MatchCard) -> dict[int, str]:
        rows = card.table.select("board", "home_player", "home_colour", "result", "away_player").iter_rows()
        return {
            board: f"{home or 'default'}{f' ({colour})' if colour else ''} {result} {away or 'default'}"
            for board, home, colour, result, away in rows
        }

    old, new = in_words(was), in_words(now)
    return [f"board {at} {old.get(at, '(blank)')} → {words}" for at, words in new.items() if words != old.get(at)]


def move_fixture(transaction: Transaction, fixture: int, day: int) -> None:
    """Give a fixture another date. A board that was played on a day of its own keeps that day."""
    card, draft = match_card(transaction.before, fixture), transaction.draft
    games = draft.state.rows("games", card.table["game"].drop_nulls())
    for game in games.filter(day=games["day"].min())["id"] if len(games) else ():
        corrections.correct(transaction, game, {}, False, {"date": dates.written(day)})
    row = draft.state.rows("fixtures", [fixture])
    if row["day"][0] != day:
        draft.put("fixtures", row.with_columns(day=day))
    transaction.summary = (
        f"date fixture {fixture}, {card.home} v {card.away or 'BYE'}: {card.date or 'no date'} → {dates.written(day)}"
    )


def named_players(names: Sequence[str]) -> list[str]:
    """Return those of a card's names that are not blank, and not a word such as `default`."""
    written = pl.Series(names, dtype=pl.String)
    return written.filter((written != "") & ~is_absent(written)).to_list()


def _propose_boards(
    transaction: Transaction, boards: Mapping[int, TypedBoard], shared: Mapping[str, str], days: Mapping[int, str]
) -> str:
    """Take the boards through the import, and return what that does in words. `days` has the dates of single boards."""
    rows = [
        dict(
            zip(
                _OF_A_BOARD,
                [*(f"#{each}" if isinstance(each, int) else one_line(each) for each in board), ""],
                strict=False,
            )
        )
        | {"board": str(number), **shared, "date": days.get(number) or shared["date"]}
        for number, board in boards.items()
    ]
    numbers = list(boards)
    if "time_control" in shared:
        transaction.reading = replace(transaction.reading, time_control=None)
    transaction.reading = replace(transaction.reading, event=shared["event"])
    (report,) = formats.read_reports(pl.DataFrame(rows))
    report = replace(report, locate=lambda at: [Place("", numbers[row], "board") for row in at])
    report.problems = [each._replace(place=Place("", each.place.line, "board")) for each in report.problems]
    pipeline.propose(transaction, [report], delivery=Delivery(by_hand=True))
    return importing.finish_typed(transaction)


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
        set_event_option(transaction.draft, events, "match_points", str(read_points(match_points, "match_points")))
        told.append(f"match points {match_points.strip()}")
    if home_white is not None:
        set_event_option(transaction.draft, events, "home_white", home_white)
        told.append(f"the home team has White on {'no' if home_white == 'none' else home_white} boards")
        transaction.findings.notes.append("The games that are in the book keep their colours.")
    name = quoted(str(event))
    transaction.summary = f"{name} is so already" if transaction.is_idle() else f"in {name}, {' and '.join(told)}"

"""Where a league's seasons begin. docs/team-league.md states the rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ratingbook.intake.cards import CardRow
from ratingbook.intake.proposal import Proposal
from ratingbook.model import dates
from ratingbook.model.dates import NO_DAY
from ratingbook.model.leagues import LONG_BREAK, SEASON
from ratingbook.model.problems import Choice, Misused, Problem
from ratingbook.model.results import Result
from ratingbook.model.wording import quoted

_LATE_IN_SEASON = 240  # days from the first card
_ANSWERS = {"same": "It is of the same season", "next": "It starts the next season"}


class Meeting(NamedTuple):
    """A fixture on one of its days, or a card."""

    day: int
    home: str
    away: str
    round: int
    is_unfinished: bool = False


def next_seasons(
    proposal: Proposal, known: Iterable[Meeting], starts: Collection[int], cards: list[list[CardRow]]
) -> set[int]:
    """Return the days on which the officer says that these cards start a season, and ask where that is in doubt.

    `starts` are the days on which the record's seasons start.
    """
    on_day, new = defaultdict[int, list[Meeting]](list), defaultdict[int, list[CardRow]](list)
    for meeting in known:
        on_day[meeting.day].append(meeting)
    known_days = set(on_day)
    for rows in cards:
        top, waits = rows[0], any(row.result == Result.PENDING for row in rows)
        on_day[top.day].append(Meeting(top.day, top.home, top.away, top.round, waits))
        if not (top.in_fixed_event or top.day in known_days):
            new[top.day].append(top)
    answered, season = set[int](), list[Meeting]()
    for day in sorted(set(on_day) - {NO_DAY}):
        if season and day - season[0].day >= SEASON:
            season = []
        elif season and day - season[-1].day >= LONG_BREAK:
            doubtful = next((card for card in new[day] if _may_start_season(card, season)), None)
            if doubtful and _starts_season(proposal, doubtful, season):
                answered.add(day)
            if day in answered or day in starts:
                season = []
        season += on_day[day]
    return answered


def _may_start_season(card: CardRow, season: list[Meeting]) -> bool:
    """Whether a card that comes after a long break repeats a fixture, or is too late for an ordinary season."""
    if card.day - season[0].day >= _LATE_IN_SEASON:
        return True
    return any(
        card.round == each.round if card.round and each.round else card.has_home and card.home == each.home
        for each in season
        if {each.home, each.away} == {card.home, card.away} and not each.is_unfinished
    )


def _starts_season(proposal: Proposal, card: CardRow, season: list[Meeting]) -> bool:
    """Return the officer's answer, or ask. While the question is open, the card is kept apart from the old season."""
    subject = f"season of {card.title} on {dates.written(card.day)}"
    answer = proposal.reading.answers.get(subject)
    if answer not in (None, *_ANSWERS):
        raise Misused(f"the answer about {subject} is same or next, and not {answer!r}")
    if answer is None:
        message = (
            f"{quoted(card.home)} v {quoted(card.away)} on {dates.written(card.day)} comes {card.day - season[-1].day} "
            f"days after the last card of the season that began on {dates.written(season[0].day)}"
        )
        choices = tuple(Choice(label, {"answers": {subject: each}}, each) for each, label in _ANSWERS.items())
        proposal.findings.problems.append(Problem(message, card.place, "which-season", choices, subject))
    return answer != "same"

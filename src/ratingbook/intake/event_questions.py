"""The questions that finding a game's event can raise, and the officer's answers to them."""

from collections.abc import Callable, Sequence
from typing import Any

from ratingbook.intake.known_events import KnownEvent
from ratingbook.intake.options import EVENT_RULES
from ratingbook.intake.proposal import Proposal
from ratingbook.model import dates
from ratingbook.model.problems import MOST_LISTED, Blank, Choice, Locate, Misused, Problem
from ratingbook.model.wording import count, quoted

_RULES = {"named": "It is one event", **{rule: f"Each {rule} is an event" for rule in EVENT_RULES[1:]}}


def _called(event: KnownEvent) -> str:
    title = ", ".join(filter(None, (event.row["name"], event.row["section"]))) or event.row["label"]
    return quoted(title) if title else "the event with no name"


def _days(event: KnownEvent) -> str:
    if event.start == dates.NO_DAY:
        return "with no date"
    return " to ".join(dict.fromkeys(dates.written(day) for day in (event.start, event.end)))


class EventQuestions:
    def __init__(self, proposal: Proposal, locate: Locate) -> None:
        self._proposal, self._reading, self._locate = proposal, proposal.reading, locate
        self._asked: list[tuple[int, Problem]] = []
        self._club_nights: dict[str, tuple[int, KnownEvent, bool]] = {}

    def rule_for(self, title: str) -> str | None:
        """Return the officer's answer to what makes one event of this title."""
        rule = self._reading.answers.get(f"event {title}")
        if rule not in (None, *EVENT_RULES):
            raise Misused(f"the answer about event {title} is one of {', '.join(EVENT_RULES)}, and not {rule!r}")
        return rule

    def about_club_nights(self, row: int, event: KnownEvent, title: str, is_league: bool) -> None:
        self._club_nights.setdefault(title, (row, event, is_league))

    def which(self, row: int, events: Sequence[KnownEvent]) -> KnownEvent:
        """Return the one of several events that the officer has chosen for a day's rows."""
        subject, numbered = f"event of row {row + 1}", {str(at): each for at, each in enumerate(events, 1)}
        if (answer := self._reading.answers.get(subject)) in numbered:
            return numbered[str(answer)]
        choices = tuple(
            Choice(f"{_called(each)}, {_days(each)}, {count(each.size, 'game')}", {"answers": {subject: at}}, at)
            for at, each in numbered.items()
        )
        self._ask(
            row,
            f"this day's games fit {len(events)} events called {_called(events[0])}",
            "several-events",
            choices,
            subject,
        )
        return events[0]

    def is_other_event(self, row: int, event: KnownEvent) -> bool:
        """Return whether the officer has said that a player's second opponent in one round is no mistake."""
        subject = f"round of row {row + 1}"
        if self._reading.answers.get(subject, self._reading.overlap) == "different":
            return True
        choices = (
            Choice("These are other games", {"overlap": "different"}, "different"),
            Choice("A name is spelt in two ways", {"same": {Blank("NAME"): Blank("PLAYER")}}),
        )
        message = f"a player has another opponent in this round of {_called(event)}, {_days(event)}"
        if not self._proposal.findings.problems:  # an open question about a name may be the cause
            self._ask(row, message, "two-opponents", choices, subject)
        return False

    def takes_detail(self, row: int, event: KnownEvent, column: str, value: Any) -> bool:
        """Return whether the officer has said that a report is right where it contradicts a known event."""
        subject = f"{column} of row {row + 1}"
        answer = self._reading.answers.get(subject, "update" if self._reading.update else self._reading.overlap)
        if answer not in ("update", "same"):
            new, old = (_shown(column, each) for each in (value, event.row[column]))
            choices = (
                Choice(f"It is {old}", {"overlap": "same"}, "same"),
                Choice(f"It is {new}", {"update": True}, "update"),
            )
            self._ask(
                row,
                f"{column} is {new} here, and {old} for the rest of {_called(event)}",
                "contradicting-detail",
                choices,
                subject,
            )
        return answer == "update"

    def _ask(self, row: int, message: str, code: str, choices: tuple[Choice, ...], subject: str) -> None:
        self._asked.append((row, Problem(message, code=code, choices=choices, subject=subject)))

    def ask(self, has_long_event: Callable[[], bool]) -> None:
        """Report the questions. An answer for every name would cut up a long event with rounds, if there is one."""
        subjects = [f"event {title}" for title in self._club_nights]
        by_name = bool(subjects) and has_long_event()
        choices = tuple(
            Choice(label, {"answers": dict.fromkeys(subjects, rule)} if by_name else {"events": rule}, rule)
            for rule, label in _RULES.items()
        )
        for subject, (row, event, is_league) in zip(subjects, self._club_nights.values(), strict=True):
            what = "is a league" if is_league else "has no round numbers"
            message = (
                f"{_called(event)} {what} and runs over separate days, {_days(event)}; "
                "these rules rate an event as a whole, so it matters whether it is one event or several"
            )
            self._ask(row, message, "one-event-or-several", choices, subject)
        if asked := self._asked[:MOST_LISTED]:
            places = self._locate([row for row, _ in asked])
            self._proposal.findings.problems += [
                each._replace(place=place) for (_, each), place in zip(asked, places, strict=True)
            ]


def _shown(column: str, value: Any) -> str:
    return dates.written(value)[:7] if column == "list_month" else {True: "yes", False: "no"}.get(value, value)

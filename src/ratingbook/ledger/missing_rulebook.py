"""What takes the place of a book's rulebook when that is not installed, or cannot be used."""

import json

from ratingbook.ledger.settings import Settings
from ratingbook.model.problems import NoRulebook, Problem, Refused
from ratingbook.model.record import Record
from ratingbook.model.state import State
from ratingbook.rulebooks.arithmetic import rule
from ratingbook.rulebooks.declarations import RosterColumn
from ratingbook.rulebooks.procedures import ByGame
from ratingbook.rulebooks.rulebook import Order, Rulebook
from ratingbook.rulebooks.season import Games


class MissingRulebook(Rulebook):
    """Rates nothing. It has every list, roster column and kind of adjustment in the book, so an export loses none."""

    steps = ByGame(rule(lambda *_: 0.0))

    def __init__(self, settings: Settings, state: State, cause: Refused) -> None:
        super().__init__(None, {})
        starts, adjustments = state.live("starts"), state.live("adjustments")
        columns = {name for extras in starts["extras"].drop_nulls().unique() for name in json.loads(extras)}
        self.lists = ("main", *sorted({*starts["list"], *adjustments["list"]} - {None, "", "main"}))
        vars(self).update(
            name=settings.rules,
            roster_columns=dict.fromkeys(sorted(columns), RosterColumn()),
            adjustment_kinds=tuple(adjustments["kind"].unique()),
        )
        causes = [each for each in cause.problems if each.code != "unknown-rulebook"]
        why = "cannot be used as it is installed" if causes else "is not installed; install the package that has it"
        message = f"this book is rated by the rulebook {settings.rules!r}, which {why}"
        self.problems = [Problem(message, code=NoRulebook.code), *causes]

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        raise NoRulebook(self.problems)


def rulebook_for(settings: Settings, state: State) -> Rulebook:
    try:
        return settings.rulebook()
    except Refused as cause:
        return MissingRulebook(settings, state, cause)

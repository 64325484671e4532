"""The parts as a player's public page gives them: a total for each kind, with no word from the log."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from ratingbook.engine.replay import Replay, Scope
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.problems import Refused
from ratingbook.model.record import whole
from ratingbook.views.explanation import Explanation
from ratingbook.views.since import kinds
from ratingbook.views.since.comparison import ListComparison, moves
from ratingbook.views.since.outcome import Outcome

_WORDS = {
    kinds.RECALCULATION: "recalculation of the same results",
    kinds.SETTINGS: "a change to the rules or their settings",
    kinds.OWN_CORRECTION: "corrections to your own results",
    kinds.KNOCK_ON: "other people's results and changes, which moved an opponent's rating",
    kinds.NEW_GAMES: "games that were not on that list",
    kinds.ADJUSTMENT: "adjustments to your rating",
}


class Total(NamedTuple):
    words: str
    points: int


def public_comparison(now: Snapshot, replay: Replay) -> ListComparison | None:
    """Compare the last published list with a replay of everyone. Return None if there is no list that can be rated."""
    if now.publications:
        with suppress(Refused):
            publication = now.publications[-1]
            then = Snapshot(now.file, now.state.at(publication.change))
            earlier = Outcome(then, then.replay(Scope(publication.day)), public=True)
            return ListComparison(then, earlier, now, replay)
    return None


def totals(
    comparison: ListComparison, player: int, listed: Mapping[str, int], explanation: Explanation
) -> dict[str, list[Total]]:
    """Return the totals that lead from each rating in `listed` to today's. No replay is made."""
    start = comparison.start(player, listed)
    parts = comparison.parts(player, {each.list: each.steps for each in explanation.histories}) if listed else ()
    points: dict[str, dict[str, int]] = {name: {} for name in listed}
    reached, causes = dict(listed), set[str]()
    for _, part in moves(start, (part for part in parts if part.list in listed)):
        causes |= {cause.kind for cause in part.causes}
        # A part that ends in no rating, or in one that is withheld, is counted with the next.
        if (after := whole(part.after.value, comparison.outcome.rounds_down)) is not None:
            words = "; ".join(text for kind, text in _WORDS.items() if kind in causes).capitalize()
            points[part.list][words] = points[part.list].get(words, 0) + after - reached[part.list]
            reached[part.list], causes = after, set()
    return {name: [Total(*each) for each in found.items() if each[1]] for name, found in points.items()}

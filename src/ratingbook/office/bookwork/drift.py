"""`explain --since`: the book is taken forward from a list, stage by stage, and one player's rating is watched.

A replay for each stage would be slow. One replay accounts for a whole span of stages that only add later games; a span
with other stages in it is split by a further replay, the most telling first.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import sqrt
from typing import NamedTuple

import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import date_of
from ratingbook.model.problems import Refused
from ratingbook.model.wording import count, some
from ratingbook.office.bookwork.sightings import Figure, Figures, Sighting, Span, figures_in, replayed
from ratingbook.office.bookwork.stages import Stage, Viewpoint
from ratingbook.views import since
from ratingbook.views.since import KNOCK_ON, NEW_GAMES, Drift

_FOR_DETAIL = 20_000  # games to replay, in all, for what moves a rating by less than a point or only through new games
_UNRATED = Figure(None, 0.0, 0)
_RECALCULATED = "the same results give another figure now than when the list was issued"


class _Part(NamedTuple):
    stages: list[Stage]  # several if they were not told apart
    kind: str
    figures: Figures  # after them


class _Doubt(NamedTuple):
    """A span that a further replay would tell more of. The greatest is taken first."""

    is_own: bool  # it holds the player's own correction or adjustment, or a setting
    shows: bool  # in whole points
    points: float
    matters: bool  # False if it can only hide changes that cancel each other
    cut: int


def replays_allowed(games: int) -> int:
    """6 for ten million games, 60 for a hundred thousand, and 200 for a club."""
    return min(200, max(6, round(19_000 / sqrt(games + 1))))


def drift(now: Snapshot, log: pl.DataFrame, who: str | int, day: int, every_change: bool) -> Drift:
    player = int(now.player_ids[now.number(who)])
    issued = [each for each in now.publications if each.day <= day]
    version, day = (issued[-1].change, issued[-1].day) if issued else (now.version, day)
    then = now if version == now.version else Snapshot(now.file, now.state.at(version))
    replay, number = replayed(then, player, Scope(day))
    start = afresh = figures_in(replay, number)
    if issued:
        printed = now.listed(issued[-1], player).select("list", "rating").drop_nulls().rows()
        start = afresh | {on: Figure(n, n, 0) for on, n in printed if afresh.get(on, _UNRATED).rating != n}
    view = Viewpoint(now, player)
    stages = [*view.waiting(then, replay, day), *view.later(version)]
    del replay, then
    search = _Search(now, player, stages, afresh, every_change)
    table = _table(now, log, start, [_Part(stages[:1], since.RECALCULATION, search.start), *search.parts()])
    end = search.figures(len(stages) - 1)
    own = {*start, *end, *table["list"], *search.lists()}
    shown = [name for name in now.rulebook.lists if name in own] or now.rulebook.lists[:1]
    ratings = [(name, *(each.get(name, _UNRATED).rating for each in (start, end))) for name in shown]
    columns = {"list": pl.String, "then": pl.Int32, "now": pl.Int32}
    name = now.people.name(player)
    return Drift(name, date_of(day), bool(issued), pl.DataFrame(ratings, columns, orient="row"), table, search.complete)


class _Search:
    """Stage 0 is the list. A span is known by its first stage, and ends at a stage that has been replayed."""

    def __init__(self, now: Snapshot, player: int, stages: list[Stage], start: Figures, every_change: bool) -> None:
        self.now, self.player, self.stages, self.start = now, player, stages, start
        games, last = len(now.state["games"]), len(stages) - 1
        self.sightings = {last: Sighting(now, player, stages, 1, last, Scope())}
        self.spans: dict[int, tuple[int, Span]] = {}
        self.doubts: dict[int, _Doubt] = {}
        self.unratable: set[int] = set()
        if last:
            self._enter(1, last)
        else:
            self.start = self.sightings[0].figures
        for _ in range(len(stages) if every_change else replays_allowed(games)):
            if not self.doubts:
                break
            first, doubt = max(self.doubts.items(), key=lambda each: each[1])
            is_cheap = (len(self.sightings) + 2) * games <= _FOR_DETAIL  # with the list's replay, and this one
            if not (doubt.is_own or doubt.shows or every_change or is_cheap):
                break
            self._split(first, doubt.cut)
        self.complete = not any(doubt.matters for doubt in self.doubts.values())

    def figures(self, at: int) -> Figures:
        return self.sightings[at].figures if at else self.start

    def lists(self) -> set[str]:
        """Those on which the player has games, though perhaps no rating."""
        return {step.list for step in self.sightings[len(self.stages) - 1].steps}

    def _enter(self, first: int, last: int) -> None:
        began = self.figures(first - 1)
        span = self.sightings[last].span(first, began) if first < last else Span([last], self.figures(last), {})
        self.spans[first] = last, span
        self.doubts.pop(first, None)
        figures = [(began.get(on, _UNRATED), span.opening.get(on, _UNRATED)) for on in began | span.opening]
        points = sum(abs(now.exact - was.exact) for was, now in figures)
        shows = points >= 0.5 or any(now.rating != was.rating for was, now in figures)
        own = [at for at in span.doubtful if self.stages[at].kind != KNOCK_ON and at not in span.played]
        for is_own, wanted in ((True, own), (False, span.doubtful)):
            # A stage is told from the rest by a replay before it and one after it.
            if cuts := sorted({cut for at in wanted for cut in (at - 1, at) if first <= cut < last} - self.unratable):
                matters = bool(own or points or span.played)
                self.doubts[first] = _Doubt(is_own, shows, points, matters, cuts[len(cuts) // 2])
                return

    def _split(self, first: int, cut: int) -> None:
        """A stage that the rules cannot rate is counted with the next."""
        last, _ = self.spans[first]
        games = len(self.now.state["games"])
        # A few replays of a middling book repay the compiler's start, as one of a large book does. A club never waits.
        repays = games * min(len(self.sightings) + 2, 5) >= self.now.rulebook.compile_from
        self.unratable.add(cut)
        with suppress(Refused):
            snapshot = Snapshot(self.now.file, self.stages[cut].state())
            self.sightings[cut] = Sighting(
                snapshot, self.player, self.stages, first, cut, Scope(compiled=True if repays else None)
            )
            self._enter(cut + 1, last)
            last = cut
        self._enter(first, last)

    def parts(self) -> Iterator[_Part]:
        """In the order of the log. A span's doubtful stages share one part, in the place of the first of them."""
        for first, (last, span) in sorted(self.spans.items()):
            place, reached = (span.doubtful or [first])[0], span.opening
            for at in range(first, last + 1):
                if at == place and span.doubtful:
                    # What is left of a stage whose own games have their line is its effect through other people.
                    kinds = {KNOCK_ON if each in span.played else self.stages[each].kind for each in span.doubtful}
                    kind = kinds.pop() if len(kinds) == 1 else since.SEVERAL
                    yield _Part([self.stages[each] for each in span.doubtful], kind, reached)
                if at in span.played:
                    reached = span.played[at]
                    figures = _counted_from(self.figures(first - 1), span.opening, reached) if at < place else reached
                    yield _Part([self.stages[at]], self.stages[at].kind, figures)


def _counted_from(began: Figures, opening: Figures, reached: Figures) -> Figures:
    """The points won from `opening` to `reached`, added to `began`."""
    figures = dict(began)
    for on, figure in reached.items():
        if figure != opening.get(on):
            doubtful = opening[on].exact - began[on].exact if on in began and on in opening else 0
            figures[on] = Figure.of(figure.exact - doubtful, figure.games)
    return figures


def _table(now: Snapshot, log: pl.DataFrame, start: Figures, parts: list[_Part]) -> pl.DataFrame:
    rows, last = [], start
    for stages, kind, figures in parts:
        changes = list(dict.fromkeys(stage.change for stage in stages))
        for name in now.rulebook.lists:
            was, new = last.get(name, _UNRATED), figures.get(name, _UNRATED)
            # A game that moves nothing is still worth a line.
            if was[:2] != new[:2] or (was != new and kind in (NEW_GAMES, since.OWN_CORRECTION)):
                points = ((new.rating or 0) - (was.rating or 0), new.exact - was.exact)
                rows.append((name, changes[0], kind, was.rating, new.rating, *points, *_words(log, changes)))
        last = figures
    return pl.DataFrame(rows, since.PARTS, orient="row")


def _words(log: pl.DataFrame, changes: list[int | None]) -> tuple[str, str]:
    """The summary and the reason."""
    if len(changes) > 1:
        return f"{count(len(changes), 'change')} taken together: {some(list(map(str, changes)), 12)}", ""
    if changes[0] is None:
        return _RECALCULATED, ""
    return log["summary"][changes[0] - 1], log["reason"][changes[0] - 1]

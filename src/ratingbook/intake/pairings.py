"""Results that may be for a pairing whose event, round or dates they do not give. docs/record.md states the rules.

A result that names its pairing's event and fits its round has been matched before, by the table in duplicates.py.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, cached_property

from ratingbook.intake.duplicates import (
    FEW_DAYS,
    PAUSE,
    Comparison,
    Finding,
    Match,
    days_apart,
    same_colours,
    same_round,
    told_apart,
)
from ratingbook.intake.known_games import Candidates, EventOfGame, GameRow, KnownGame, KnownGames
from ratingbook.intake.proposal import Proposal
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.game_words import described
from ratingbook.model.problems import MOST_LISTED, Choice, Locate, Misused, Problem
from ratingbook.model.titles import is_part_of, may_be_cut_short, other_titles

_THAT_GAME = Choice("It is the result of that pairing", {"overlap": "same"}, "same")
_ANOTHER_GAME = Choice("It is another game", {"overlap": "different"}, "different")


def _subject(row: GameRow) -> str:
    return f"pairing of row {row.row + 1}"


class Pairings:
    def __init__(self, proposal: Proposal, known: KnownGames, locate: Locate) -> None:
        self._proposal, self._reading, self._known, self._locate = proposal, proposal.reading, known, locate
        self._slow_games = proposal.rulebook.slow_games
        self._other_events: set[int] = set()  # the headings of this report whose games are plainly of other events
        self._questions: list[tuple[GameRow, list[tuple[int, GameRow]]]] = []

    def find_results(
        self,
        comparison: Comparison,
        candidates: Candidates,
        is_different: Callable[[GameRow], bool],
        played: Callable[[int, int | None], set[int]],
        known_rows: Ints,
    ) -> None:
        """Give each row the pairing that it surely completes or that the officer has chosen, or else ask.

        `played` gives the report's played rows under a heading, on one day or on all. `known_rows` are those that
        it has given before.
        """

        @cache
        def share_of_strangers(heading: int, day: int | None = None) -> float:
            """Return the part of a heading's games that are neither known nor between players who were paired."""
            rows = played(heading, day)
            strangers = rows - set(known_rows.tolist()) - comparison.matches.keys() - paired
            return len(strangers) / max(len(rows), 1)

        def is_among_strangers(row: GameRow) -> bool:
            """Whether the row's crosstable or club night also has games that were not paired."""
            if row.about.crosstable:
                return share_of_strangers(row.heading) > 0
            return not (row.about.title or self._slow_games) and share_of_strangers(row.heading, row.day) > 0

        paired = {
            at for at, row in comparison.unmatched.items() if any(game.has_pairing for game in candidates.of(row))
        }
        # A crosstable or a new name is an event in itself, so one game of it says nothing.
        self._other_events = {
            row.heading
            for row in map(comparison.unmatched.__getitem__, paired)
            if (row.about.crosstable or self._has_new_name(row)) and share_of_strangers(row.heading) > 0.5
        }
        fitting = [
            (row, games)
            for row in comparison.unmatched.values()
            if not row.is_pending and (games := self._open_for(row, candidates))
        ]
        results, pairings = Counter(row.pair for row, _ in fitting), defaultdict[tuple[int, int], set[int]](set)
        for row, games in fitting:
            pairings[row.pair] |= {game.id for game in games}
        for row, _ in sorted(fitting, key=lambda each: _subject(each[0]) not in self._reading.answers):
            if not (games := self._open_for(row, candidates)):
                continue
            if _subject(row) not in self._reading.answers and not is_different(row):
                if first := self._first_report(row, games, candidates):
                    comparison.take(row, Match(first, Finding.SECOND_RESULT))
                    continue
                if any(comparison.is_like_recent(row, game) for game in candidates.of(row)):
                    continue
            best = _best_of_each_event(row, games)
            is_sure = len(best) == 1 and self._is_sure(row, best[0]) and results[row.pair] <= len(pairings[row.pair])
            is_sure = is_sure and not is_among_strangers(row)
            if game := self._chosen(row, games, best, is_sure):
                comparison.take(row, Match(game, Finding.RESULT_OF_PAIRING))
            elif self._reading.answers.get(_subject(row), self._reading.overlap) != "different":
                self._questions.append((row, [(game.id, game.now) for game in best]))
                del comparison.unmatched[row.row]  # one question is enough for a row

    def find_pairings(self, comparison: Comparison, candidates: Candidates) -> None:
        """Match the rows with no result that list games of one scheduled event, as its unfinished crosstable does."""
        for row in [row for row in comparison.unmatched.values() if row.is_pending]:
            best = _best_of_each_event(row, [game for game in self._open_for(row, candidates) if game.event.scheduled])
            if len(best) == 1 and (row.about.title in best[0].event.titles or self._is_sure(row, best[0])):
                comparison.take(row, Match(best[0], Finding.KNOWN))

    def find_second_results(self, comparison: Comparison, candidates: Candidates) -> None:
        """Match each row that may be a further result for a scheduled game, or one that a withdrawal settled."""
        for row in list(comparison.unmatched.values()):
            games = [] if row.is_pending else [game for game in candidates.of(row) if self._may_repeat(row, game)]
            if games:
                nearest = min(games, key=lambda game: (not same_colours(row, game.now), days_apart(row, game.now)))
                comparison.take(row, Match(nearest, Finding.SECOND_RESULT))

    def _open_for(self, row: GameRow, candidates: Candidates) -> list[KnownGame]:
        """Return the open pairings that the row may complete. An event that it names in full shuts out the others."""
        pairings = [game for game in candidates.of(row) if game.is_open]
        games = [game for game in pairings if self._may_be_for(row, game)]
        named = [game for game in games if row.about.title in game.event.titles]
        return named or games or [game for game in pairings if self._may_be_misnamed(row, game)]

    @cached_property
    def _known_titles(self) -> set[str]:
        events = self._known.state.live("events")
        return {
            *events["title"],
            *(title for each in events["other_titles"].drop_nulls() for title in other_titles(each)),
        }

    def _has_new_name(self, row: GameRow) -> bool:
        return bool(row.about.title) and row.about.title not in self._known_titles

    def _may_be_misnamed(self, row: GameRow, game: KnownGame) -> bool:
        """Whether nothing but a name that is new to the book tells the row from a scheduled game."""
        pairing = game.now
        if not game.event.scheduled or row.pair != pairing.pair or row.about.crosstable:
            return False
        fits = game.begins <= row.day and _has_its_control(row, pairing) and not told_apart(row, pairing)
        return fits and row.heading not in self._other_events and self._has_new_name(row)

    def _may_be_for(self, row: GameRow, game: KnownGame) -> bool:
        """Whether the row may be a result in the game's event, for these players and at that time."""
        event, title = game.event, row.about.title
        if row.pair != game.now.pair or not all(row.pair) or not any(event.titles):
            return False
        if told_apart(row, game.now) and not (event.scheduled and title):
            return False
        if title in event.titles:
            return (event.scheduled or game.by_withdrawal) and game.begins - row.day < PAUSE
        if not (title or event.scheduled or self._slow_games or row.about.crosstable or _shows_pairing(row, game.now)):
            return False  # a game with no event name is otherwise a friendly one
        is_other_crosstable = row.about.crosstable and row.heading in self._other_events
        is_near = game.begins - row.day <= FEW_DAYS and not is_other_crosstable
        return is_near and any(is_part_of(title, each) or may_be_cut_short(title, each) for each in event.titles)

    def _is_sure(self, row: GameRow, game: KnownGame) -> bool:
        pairing, event = game.now, game.event
        is_in_time = game.begins == LONG_AGO or (
            game.begins <= row.day and (event.scheduled or self._slow_games or row.earliest - game.begins < PAUSE)
        )
        is_named_so = any(is_part_of(row.about.title, each) for each in event.titles)
        return is_in_time and _has_its_control(row, pairing) and is_named_so and not told_apart(row, pairing)

    def _first_report(self, row: GameRow, pairings: list[KnownGame], candidates: Candidates) -> KnownGame | None:
        """Return a finished game with the row's colours, where the open pairings all have the other colours."""
        if any(same_colours(row, game.now) for game in pairings):
            return None
        events = [game.event for game in pairings]
        finished = (game for game in candidates.of(row) if game.is_finished and game.event in events)
        return next((game for game in finished if same_colours(row, game.now)), None)

    def _may_repeat(self, row: GameRow, game: KnownGame) -> bool:
        if not (game.is_finished and (game.by_withdrawal or (game.event.scheduled and game.has_pairing))):
            return False
        if row.about.title in game.event.titles:
            return game.begins <= row.day and self._may_be_for(row, game)
        is_soon = self._slow_games or game.by_withdrawal or days_apart(row, game.now) < PAUSE
        return is_soon and self._may_be_for(row, game)

    def _chosen(self, row: GameRow, games: list[KnownGame], best: list[KnownGame], is_sure: bool) -> KnownGame | None:
        """Return the pairing that the row completes. None if it is another game, or while the question is open."""
        if (answer := self._reading.answers.get(_subject(row))) is not None:
            by_id = {str(game.id): game for game in games} | ({"same": best[0]} if len(best) == 1 else {})
            if answer not in (*by_id, "different"):
                raise Misused(
                    f"the answer about {_subject(row)} is {', '.join(by_id)} or different, and not {answer!r}"
                )
            return by_id.get(answer)
        return best[0] if is_sure or (len(best) == 1 and self._reading.overlap == "same") else None

    def ask(self) -> None:
        """Put the questions into words."""
        if not self._questions:
            return
        questions, state, people = self._questions[:MOST_LISTED], self._known.state, self._known.people
        for (row, games), place in zip(questions, self._locate([row.row for row, _ in questions]), strict=True):
            words = {
                str(game): f"{f'game {game}' if game <= self._known.stored else 'a pairing'} "
                f"({described(state, people, pairing.columns())})"
                for game, pairing in games
            }
            choices = [
                Choice(f"It is the result of {each}", {"answers": {_subject(row): game}}, game)
                for game, each in words.items()
            ]
            fits = f"fits open pairings in {len(games)} events"
            if len(games) == 1:
                choices, fits = [_THAT_GAME], f"may be the result of {''.join(words.values())}"
            message = f"this game ({described(state, people, row.columns())}) {fits}"
            self._proposal.findings.problems.append(
                Problem(message, place, "which-pairing", (*choices, _ANOTHER_GAME), _subject(row))
            )


def _has_its_control(row: GameRow, pairing: GameRow) -> bool:
    return row.control == pairing.control or not (row.control and pairing.control)


def _shows_pairing(row: GameRow, pairing: GameRow) -> bool:
    """Whether the row has the round of a pairing, or its date."""
    return same_round(row, pairing) or row.day == pairing.day


def _best_of_each_event(row: GameRow, games: list[KnownGame]) -> list[KnownGame]:
    """In each event, a pairing with the row's round comes first, then one with its colours, then the earliest."""
    best: dict[EventOfGame, KnownGame] = {}
    for game in sorted(
        games, key=lambda game: (told_apart(row, game.now), not same_colours(row, game.now), game.now.round, game.id)
    ):
        best.setdefault(game.event, game)
    return sorted(best.values(), key=lambda game: game.id)

"""What becomes of a row that is a known game: it fills in blanks, changes the game, waits, or is asked about."""

from collections.abc import Callable

from ratingbook.intake.details import OF_THE_PLAY, contradicted, supplied, with_details
from ratingbook.intake.duplicates import Finding, Match
from ratingbook.intake.known_events import Revised
from ratingbook.intake.known_games import GameRow, KnownGame, KnownGames
from ratingbook.intake.proposal import APPLIED, HELD, OVERRULED, Difference, Proposal
from ratingbook.intake.versions import BY_HAND
from ratingbook.model.dates import Precision
from ratingbook.model.game_words import described
from ratingbook.model.problems import MOST_LISTED, Choice, Locate, Misused, Problem

_SAME = Choice("It is the same game, as it stands", {"overlap": "same"}, "same")
_DIFFERENT = Choice("It is another game", {"overlap": "different"}, "different")
_UPDATE = Choice("It is the same game, and this row is right", {"update": True}, "update")
_SAME_AND_UPDATE = _UPDATE._replace(answer={"overlap": "same", "update": True})
_WHY = {
    Finding.KNOWN: "differs in {details} from",
    Finding.OTHER_RESULT: "has another result or other colours than",
    Finding.SECOND_RESULT: "is a second result for the pairing of",
    Finding.LIKE_RECENT_GAME: "may repeat",
    Finding.UNDER_OTHER_DATE: "may, like others of its event, repeat under another date",
    Finding.POSTPONED: "differs only in its date from",
    Finding.TWICE_IN_REPORT: "has the date, round and players of",
}
_SURE = (Finding.KNOWN, Finding.RESULT_OF_PAIRING)
_REDATED = (Finding.UNDER_OTHER_DATE, Finding.POSTPONED)
_STILL_REPORTED = "another report has it"


def subject(row: int) -> str:
    return f"row {row + 1}"


class Updates:
    def __init__(self, proposal: Proposal, known: KnownGames, locate: Locate) -> None:
        self._proposal, self._reading, self._known, self._locate = proposal, proposal.reading, known, locate
        self.held: set[int] = set()
        """The rows whose changes wait for the officer, so that their source's last word stays as it was."""
        self.completed: set[int] = set()
        self.redated: set[int] = set()
        self.retitled: set[int] = set()
        """The rows that have given their game its result, another date, and another event."""
        self.in_place: set[int] = set()
        """The rows that their source has edited, and left under the same heading and date."""
        self.on_cards: set[int] = set()
        """The rows of match cards, where it matters who defaulted even though no game was played."""
        self.news = 0
        """How many rows have changed a game, or told something about it that is worth keeping."""
        self.revised: list[Revised] = []
        """By report. The caller begins each report's entry."""
        self.dropped: list[tuple[int, int]] = []
        """Each game that a source no longer has, with that source."""
        self._questions: list[tuple[GameRow, KnownGame, GameRow, str, Finding, tuple[Choice, ...]]] = []
        self._differences: list[tuple[KnownGame, GameRow, GameRow | None, int, str]] = []

    def overlap(self, row: GameRow) -> str | None:
        """Return the officer's answer for this row: same, different, update, or None."""
        answer = self._reading.answers.get(subject(row.row), self._reading.overlap)
        if answer not in (None, "same", "different", "update"):
            raise Misused(f"the answer about {subject(row.row)} is same, different or update, and not {answer!r}")
        return answer

    def settle(self, row: GameRow, match: Match, source: int, same_headings: set[tuple[int, int]]) -> bool:
        """Return False if the officer has said that the row is another game after all."""
        game, finding = match
        now, counts = game.now, self._proposal.counts
        last = None if source == BY_HAND or finding == Finding.TWICE_IN_REPORT else game.said.get(source)
        changes, blanks = contradicted(row, now), supplied(row, now)
        # A pairing stays in its event, whatever a result calls that.
        is_for_pairing = finding == Finding.SECOND_RESULT or (finding in _SURE and game.is_open)
        if is_for_pairing or row.about.title in game.titles or (row.heading, now.heading) in same_headings:
            changes.discard("event")
        if finding in _SURE and max(row.precision, now.precision) >= Precision.EVENT:
            changes.discard("date")
        if last and last.is_pending and not now.is_pending:
            # The source has caught up with a result that came from elsewhere.
            last, changes = None, changes & OF_THE_PLAY
            finding = Finding.OTHER_RESULT if changes else Finding.KNOWN
        if last and finding not in _REDATED:
            if finding in (Finding.EDITED, Finding.LIKE_RECENT_GAME) and self.overlap(row) == "different":
                return False
            cleared = supplied(last, row) & supplied(now, row) - {"date", "colours"}
            edits = contradicted(row, last) | supplied(row, last) | cleared
            if (row.heading, row.day, row.is_pending) == (last.heading, last.day, last.is_pending):
                self.in_place.add(row.row)
            changes, blanks = (changes | cleared) & edits, blanks & edits
            takes = self._reading.update or self.overlap(row) == "update"
        else:
            changes = self._unheard(row, game, changes)
            answer = self._answer(row, game, finding, changes)
            if answer == "different":
                return False
            last, takes = None, answer == "update"
        if takes and game.by_withdrawal and row.is_played:
            # The game was played after all, so nothing of the withdrawal stays on it.
            game.void = game.by_withdrawal = False
            changes |= {"termination"}

        officers = self._officers(game) if game.corrected else set()
        if game.void or changes & officers:
            counts["overruled"] += 1
            if changes or (game.void and blanks - {"date"}):
                self._show(game, row, OVERRULED)
            changes, blanks = (set(), set()) if game.void else (changes - officers, blanks)
        if changes and not takes and last:
            self.held.add(row.row)
            counts["held"] += 1
            self._show(game, with_details(now, row, changes | blanks - officers), HELD, row.row)
            return True
        if changes and takes:
            self._show(game, with_details(now, row, changes | blanks - officers), APPLIED, row.row)
        self._apply(row, game, (changes if takes else set()) | (blanks - officers))
        if finding != Finding.TWICE_IN_REPORT:
            self.news += row.is_pending and not game.has_pairing
            game.said[source] = row
            self._known.file(game)
        return True

    def _unheard(self, row: GameRow, game: KnownGame, changes: set[str]) -> set[str]:
        """Return the changes that matter and that no earlier report has made. The officer has seen the others."""
        changes = changes - {"termination"}
        if not (row.is_played or game.now.is_played or row.row in self.on_cards):
            changes -= OF_THE_PLAY
        for other in game.said.values() if changes else ():
            if not other.is_pending:
                unlike = contradicted(row, other) | supplied(row, other)
                changes &= unlike | (OF_THE_PLAY if unlike & OF_THE_PLAY else set())
        return changes

    def _answer(self, row: GameRow, game: KnownGame, finding: Finding, changes: set[str]) -> str:
        """Return the officer's answer. Without one the question is put, and the row passes for the known game."""
        is_void = game.void and not (game.by_withdrawal and row.is_played)
        if is_void or (finding in _SURE and (not changes or game.is_open)):
            return "update" if game.is_open else "same"
        # An update answers a contradiction. It must not also wave a likely repeat through.
        contradicts = bool(changes & OF_THE_PLAY) or (finding == Finding.KNOWN)
        answer = self.overlap(row)
        if self._reading.update and subject(row.row) not in self._reading.answers and (contradicts or answer == "same"):
            answer = "update"
        if answer is None:
            can_update = bool(changes) and not (game.corrected and changes & self._officers(game))
            update = _UPDATE if contradicts else _SAME_AND_UPDATE
            why = _WHY[finding].format(details=" and ".join(sorted(changes)).replace("rated", "being rated"))
            why = "comes after a withdrawal has settled" if game.by_withdrawal else why
            self._questions.append((row, game, game.now, why, finding, (_SAME, _DIFFERENT, *[update] * can_update)))
        self.news += 1  # so that the answer is remembered
        return answer or "same"

    def _officers(self, game: KnownGame) -> set[str]:
        """Return the details of a corrected game that no source has given as they stand."""
        unlike = [
            contradicted(game.now, each) | supplied(game.now, each) | supplied(each, game.now)
            for each in game.said.values()
        ]
        found = set.intersection(*unlike) if unlike else {"result", "date", "round"}
        return found | (OF_THE_PLAY if found & OF_THE_PLAY else set()) | {"event"}

    def _apply(self, row: GameRow, game: KnownGame, details: set[str]) -> None:
        counts = self._proposal.counts
        if not details:
            counts["known"] += not game.void
            return
        self.news += 1
        gets_result = game.now.is_pending and not row.is_pending
        counts["results" if gets_result else "updated"] += 1
        if "event" in details:
            self.retitled.add(row.row)
        if "date" in details:
            self.redated.add(row.row)
        game.now, game.changed = with_details(game.now, row, details), True
        now = game.now
        self.revised[-1][game.id] = now.white_player, now.black_player, now.result, now.day, now.round
        if gets_result:
            self.completed.add(row.row)
            game.now.site_id, game.now.moves = row.site_id or game.now.site_id, row.moves

    def remove(self, missing: list[KnownGame], source: int) -> list[int]:
        """List the games that a source no longer has, and void them if the officer says so. Return those it keeps."""
        update, counts = self._reading.update, self._proposal.counts
        for game in missing:
            if game.void:
                continue
            elsewhere = any(each not in (source, BY_HAND) and not said.is_pending for each, said in game.said.items())
            outcome = OVERRULED if game.corrected else _STILL_REPORTED if elsewhere else APPLIED if update else HELD
            self._show(game, None, outcome)
            counts["removed" if update else "held"] += outcome in (APPLIED, HELD)
            if update:
                game.void, game.changed = outcome == APPLIED, game.changed or outcome == APPLIED
                self.revised[-1] |= {game.id: None} if game.void else {}
                self.news += 1
                self.dropped.append((game.id, source))
                del game.said[source]
        return [game.id for game in missing if source in game.said]

    def _show(self, game: KnownGame, new: GameRow | None, outcome: str, row: int | None = None) -> None:
        if len(self._differences) < MOST_LISTED:
            self._differences.append((game, game.now, new, (new.row if new else -1) if row is None else row, outcome))

    def report(self, id_of: Callable[[int], int]) -> None:
        """Put the questions and differences into words. `id_of` gives each game's id in the record."""
        proposal, questions = self._proposal, self._questions[:MOST_LISTED]
        state, people, stored = self._known.state, self._known.people, self._known.stored
        rows = {row.row for row, *_ in questions} | {row for *_, row, _ in self._differences if row >= 0}
        rows |= {game.id - stored - 1 for _, game, *_ in questions if game.id > stored}
        places = dict(zip(rows, self._locate(list(rows)), strict=True)) if rows else {}

        def words(row: GameRow, other: GameRow | None) -> str:
            return described(state, people, row.columns(), other.columns() if other else None)

        for row, game, now, why, finding, choices in questions:
            known = f"game {game.id}" if game.id <= stored else f"the game at {places[game.id - stored - 1]}"
            message = f"this game ({words(row, now)}) {why} {known} ({words(now, row)})"
            proposal.findings.problems.append(
                Problem(message, places[row.row], finding.value, choices, subject(row.row))
            )
        if (more := len(self._questions) - MOST_LISTED) > 0:
            proposal.findings.problem(
                f"{more:,} more rows may be known games", None, _SAME, _DIFFERENT, code="more-repeats"
            )
        for game, was, new, at, outcome in self._differences:
            before = "void" if game.void and outcome == OVERRULED else words(was, new)
            after = words(new, was) if new else "removed"
            proposal.differences.append(
                Difference(id_of(game.id), str(places[at]) if at >= 0 else None, before, after, outcome)
            )

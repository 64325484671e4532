"""The rules by which one day's rows join a known event or start a new one."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from ratingbook.intake.duplicates import PAUSE
from ratingbook.intake.event_questions import EventQuestions
from ratingbook.intake.known_events import KnownEvent, KnownEvents, Revised, SomeGames
from ratingbook.intake.known_games import PERIODS
from ratingbook.intake.proposal import Proposal
from ratingbook.model.arrays import Flags, Ints, run_starts, stable_order
from ratingbook.model.dates import NO_DAY, period_ends
from ratingbook.model.leagues import SEASON
from ratingbook.model.problems import Locate
from ratingbook.model.results import Result
from ratingbook.model.tables import EVENT_DETAILS, HEADING_COLUMNS, TABLES
from ratingbook.model.titles import is_unnamed

Heading = dict[str, Any]


@dataclass
class Placing:
    """The rows whose events are to be found."""

    games: pl.DataFrame  # the GAME_COLUMNS, with aliases
    headings: pl.DataFrame  # the HEADING_COLUMNS, `title`, `report`, and `into` if the officer has chosen an event
    heading: Ints  # by row
    has_news: Flags  # by heading: some row of it does not just repeat what a source has said
    locate: Locate
    stored: int  # the number of stored games
    known: Ints | None = None  # by row: the known game that it is, or 0
    held: Collection[int] = ()  # the rows whose changes wait for the officer, and so say nothing yet
    completed: Collection[int] = ()  # the rows that give a pairing its result
    redated: Collection[int] = ()  # those that give a known game another date
    retitled: Collection[int] = ()  # those that give it another event
    revised: Sequence[Revised] = ()  # by report: the known games that it has changed or removed
    next_seasons: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by title: the days on which one starts


class Placer:
    def __init__(self, proposal: Proposal, placing: Placing, event: Ints, rows: Ints, first_id: int) -> None:
        """`event` is filled in for these `rows`. The events that they start get ids from `first_id` on."""
        self._reading, self._rulebook, self._placing = proposal.reading, proposal.rulebook, placing
        self._event, self._rows, self._first_id = event, rows, first_id
        self._stored_games = proposal.draft.state["games"].select("event", "corrected").to_dict()
        self._stored_events = self._stored_games["event"].to_numpy()
        games, of_alias = placing.games, proposal.people().of_alias
        self._columns = SomeGames(*(games[name].to_numpy() for name in SomeGames._fields))
        self._of_alias, self._controls = of_alias, games["control"].to_numpy()
        known = np.zeros(0, np.int32) if placing.known is None else placing.known[rows]
        theirs = np.unique(self._stored_events[known[(known > 0) & (known <= placing.stored)] - 1])
        used = placing.headings.with_row_index("at")[np.unique(placing.heading[rows])]
        self._headings = {heading["at"]: heading for heading in used.iter_rows(named=True)}
        chosen = used["into"].drop_nulls().to_numpy() if "into" in used.columns else theirs
        self._events = KnownEvents(proposal.now(), used["title"], np.r_[theirs, chosen])
        self._questions = EventQuestions(proposal, placing.locate)
        self._started: dict[KnownEvent, int] = {}  # each with its first row
        self.moves: dict[int, KnownEvent] = {}
        """By known game: the other event that it now belongs to."""
        self._left: list[tuple[KnownEvent, int]] = []  # each event with a game that has just moved out of it

    def place_all(self) -> None:
        """Take the reports in turn: in each, the events that it fixes, and then its other rows by day."""
        headings, rows = self._placing.headings, self._rows
        heading = self._placing.heading[rows]
        is_free = (~headings["crosstable"] & headings["end"].is_null()).to_numpy()[heading]
        keys = [
            headings["report"].to_numpy()[heading],
            is_free.view(np.int8),
            self._columns.day[rows] * is_free,
            heading,
        ]
        order = stable_order(*keys)
        report = 0
        for together in np.split(rows[order], run_starts(*(key[order] for key in keys))[1:]):
            own = self._headings[self._placing.heading[together[0]]]
            for revised in self._placing.revised[report : own["report"]]:
                self._catch_up(revised)
            report = own["report"]
            self._place(own, together)
        self._questions.ask(self._has_long_event)

    def _catch_up(self, revised: Revised) -> None:
        """Bring the events up to date after a report, so that the next finds them as it would in a book."""
        by_event: dict[KnownEvent, Revised] = {}
        for event, game in self._left:
            by_event.setdefault(event, {})[game] = None
        for game, now in revised.items():
            if own := self._event_of(game):
                by_event.setdefault(own, {})[game] = now
        for event, games in by_event.items():
            event.revise(games)
            self._events.file(event)
        self._left.clear()

    def _has_long_event(self) -> bool:
        """Whether the rows have a match, or an event with rounds, that runs over several days."""
        headings, games = self._placing.headings, self._placing.games
        is_free = (~headings["crosstable"] & headings["end"].is_null() & (headings["name"] != "")).gather(
            self._placing.heading
        )
        if "league" in headings.columns:
            is_free &= ~headings["league"].gather(self._placing.heading)
        is_match = (headings["kind"] == "match").fill_null(False).gather(self._placing.heading)
        rows = games.select("day", "round", heading=self._placing.heading).filter(
            is_free & (is_match | (games["round"] > 0))
        )
        return bool((rows.group_by("heading").agg(pl.n_unique("day"))["day"] > 1).any())

    def _place(self, heading: Heading, rows: Ints) -> None:
        rule = self._rule(heading["title"])
        new, linked = self._sort_out(heading, rows, rule)
        event = (
            self._events.by_id[heading["into"]] if heading.get("into") else self._shown_by(heading, linked, len(rows))
        )
        if heading["crosstable"]:
            # A crosstable gathers its games from wherever earlier reports had put them, but not from a schedule.
            strays = [
                row
                for other, own in linked.items()
                if other is not event and not other.row["scheduled"]
                for row in own
                if not self._is_corrected(row)
            ]
            new = np.sort(np.r_[new, strays]).astype(np.int64) if strays else new
        if event is None and not len(new):
            return
        games = self._games(new)
        if event is None and heading["crosstable"] and not len(games.played().day):
            # Its games are all a scheduled event's, and so are its byes.
            event = next((each for each in linked if each.row["scheduled"]), None)
        if event is None and not heading["crosstable"]:
            event = self._fitting(heading, games, rule, int(new[0]))
        if event and (event.row["crosstable"] or heading["crosstable"]) and len(new):
            clashing = new[_has_other_opponent(event, games)].tolist()
            if clashing and self._questions.is_other_event(clashing[0], event) and heading["crosstable"]:
                event = None
        if event is None:
            event = self._start(heading, int(new[0]))
        else:
            self._take_details(event, heading, rows, brings_dates=len(new) > 0)
        if len(new):
            event.add(games, self._ids(new))
            event.set(rule=rule or event.row["rule"], control=event.row["control"] or int(self._controls[new[0]]))
            self._assign(new, event)
        self._events.file(event)

    def _rule(self, title: str) -> str | None:
        return self._questions.rule_for(title) or self._reading.events or self._events.rules.get(title)

    def _sort_out(self, heading: Heading, rows: Ints, rule: str | None) -> tuple[Ints, dict[KnownEvent, list[int]]]:
        """Return the rows that need an event, and by event those that are its games and stay there."""
        placing = self._placing
        if placing.known is None or not placing.known[rows].any():
            return rows, {}
        new, linked = [], dict[KnownEvent, list[int]]()
        for row, game in zip(rows.tolist(), placing.known[rows].tolist(), strict=True):
            if not game or row in placing.retitled:
                new.append(row)
                continue
            event = self._event_of(game)
            if event is None or row in placing.held:  # with no event, it repeats an earlier row of these
                continue
            event.open_pairings -= row in placing.completed
            is_by_day = is_unnamed(event.row["title"]) and not event.is_fixed
            gets_name = is_by_day and not is_unnamed(heading["title"]) and not self._is_corrected(row)
            is_by_period = rule in PERIODS and not (event.is_fixed or event.row["scheduled"])
            if gets_name or (row in placing.redated and (is_by_day or is_by_period)):
                new.append(row)
                continue
            linked.setdefault(event, []).append(row)
            if row in placing.redated:
                self._redate(event, row)
        return np.array(new, dtype=np.int64), linked

    def _redate(self, event: KnownEvent, row: int) -> None:
        size, open_pairings = event.size, event.open_pairings
        event.add(self._games(rows := np.array([row])), self._ids(rows))
        event.size, event.open_pairings = size, open_pairings
        self._events.file(event)

    def _shown_by(self, heading: Heading, linked: dict[KnownEvent, list[int]], rows: int) -> KnownEvent | None:
        """Return the event that the rows' known games show them to belong to, if any."""
        for event, own in sorted(linked.items(), key=lambda each: len(each[1]), reverse=True):
            is_titled_so = heading["title"] in event.titles and not (heading["crosstable"] and not heading["title"])
            if (
                is_unnamed(heading["title"])
                and not heading["crosstable"]
                and not event.row["crosstable"]
                and not is_titled_so
            ):
                continue
            if event.row["scheduled"] and not is_titled_so:
                continue  # a report may have its results and call it anything, so other rows are not its games
            enough = len(own) >= event.size if heading["crosstable"] else 2 * len(own) >= min(event.size, rows)
            if event.size and (
                is_titled_so
                or (heading["crosstable"] and event.row["crosstable"])
                or (enough and not self._is_corrected(own[0]))
            ):
                return event
        return None

    def _fitting(self, heading: Heading, games: SomeGames, rule: str | None, row: int) -> KnownEvent | None:
        """Return the known event that rows which show no known game belong to. None if they start one."""
        day = int(games.day.min())
        over, beside = self._events.near(heading["title"], day if heading["end"] is None else heading["end"])
        for events in (over, beside):
            fitting = [each for each in events if _is_of_kind(each, heading) and self._fits(each, heading, games, rule)]
            if len(fitting) > 1 and events is over:
                fitting = [each for each in fitting if each.has_a_player_of(games)] or fitting
            elif len(fitting) > 1:
                # Round 5 does not come before round 1, and a pairing with no date is for the latest event.
                lowest = games.round.min()
                fitting = [
                    each for each in fitting if not (day < each.first and lowest > each.lowest_round > 0)
                ] or fitting
                fitting = fitting[-1:] if day == NO_DAY else fitting
            if fitting:
                event = fitting[0] if len(fitting) == 1 else self._questions.which(row, fitting)
                if not rule and self._may_be_club_nights(event, heading, games):
                    self._questions.about_club_nights(row, event, heading["title"], bool(heading.get("league")))
                return event
        return None

    def _fits(self, event: KnownEvent, heading: Heading, games: SomeGames, rule: str | None) -> bool:
        day = int(games.day.min())
        if event.row["scheduled"] and day < event.start:
            return False
        if heading["end"] is not None:
            start = day if heading["start"] is None else heading["start"]
            if heading["start"] is None and 0 < event.highest_round < games.round.min() and day - event.last < PAUSE:
                start = min(start, event.first)  # these rows go on from its rounds
            return bool(
                event.row["end"] == heading["end"]
                or (not event.is_fixed and heading["name"] and start <= event.first <= event.last <= heading["end"])
            )
        if event.is_fixed:
            has_no_start = event.row["start"] is None and not event.row["crosstable"]
            if has_no_start and 0 < games.round.max() < event.lowest_round and 0 < event.first - day < PAUSE:
                return True  # these rows are its earlier rounds
            return event.start <= day <= event.end or (day == NO_DAY and event.open_pairings > 0)
        if any(event.last < start <= day for start in self._placing.next_seasons.get(heading["title"], ())):
            return False
        if heading.get("league") and rule not in PERIODS:
            # A season has long pauses, and its teams meet again. One that the officer has made longer ends at a pause.
            if NO_DAY in (day, event.first) or self._rulebook.slow_games:
                return True
            if event.last - event.first >= SEASON:
                return max(day - event.last, event.first - day) < PAUSE
            return max(day, event.last) - min(day, event.first) < SEASON
        if rule in PERIODS or not heading["title"] or (is_unnamed(heading["title"]) and rule != "named"):
            first, this = period_ends(np.array([event.first, day]), rule or "day")
            return bool(first == this or event.first <= day <= event.last)
        if rule == "named":
            return True
        if NO_DAY not in (day, event.first) and not self._rulebook.slow_games:
            after_pause = day - event.last >= PAUSE and not event.open_pairings
            if after_pause or event.first - day >= PAUSE:
                return False
        return not _has_round_again(event, games)

    def _may_be_club_nights(self, event: KnownEvent, heading: Heading, games: SomeGames) -> bool:
        """Whether a league, or a name with no rounds, now spreads over days that are apart, and the rules care."""
        day = int(games.day[0])
        is_apart = day != NO_DAY and max(event.first - day, day - event.last) > 1 and event.played > 0
        is_open = not (event.is_fixed or "match" in (event.row["kind"], heading["kind"]))
        is_planned = event.open_pairings or event.highest_round or games.round.any()
        return (
            is_apart
            and is_open
            and (bool(heading.get("league")) or not is_planned)
            and heading["end"] is None
            and len(games.played().day) > 0
            and self._rulebook.rates_by_event()
        )

    def _take_details(self, event: KnownEvent, heading: Heading, rows: Ints, brings_dates: bool) -> None:
        """Fill in what the event lacks. What the officer has corrected stays."""
        corrected = json.loads(event.row["corrected_columns"] or "[]")
        if heading["title"] not in event.titles and heading["title"] and not event.row["scheduled"]:
            if is_unnamed(event.row["title"]) and "name" not in corrected:
                event.set(name=heading["name"], section=heading["section"], title=heading["title"])
            else:
                event.note("other_titles", heading["title"])
        if event.row["scheduled"]:
            corrected += ["start", "end", "kind"]  # a report of some of its games does not end it
        else:
            event.set(crosstable=event.row["crosstable"] or heading["crosstable"])
        brings_dates |= heading["end"] == event.last or not set(rows.tolist()).isdisjoint(self._placing.redated)
        for name in EVENT_DETAILS:
            ours, theirs = event.row[name], heading[name]
            if theirs is None or theirs == ours or name in corrected:
                continue
            if name in ("start", "end"):
                if brings_dates or self._reading.update:
                    widest = theirs if ours is None else min(ours, theirs) if name == "start" else max(ours, theirs)
                    event.set(**{name: theirs if self._reading.update and heading["crosstable"] else widest})
            elif ours is None or self._questions.takes_detail(int(rows[0]), event, name, theirs):
                event.set(**{name: theirs})
            else:
                event.note("corrected_columns", name)

    def _start(self, heading: Heading, row: int) -> KnownEvent:
        columns = dict.fromkeys(TABLES["events"]) | {name: heading[name] for name in (*HEADING_COLUMNS, "title")}
        event = KnownEvent(self._first_id + len(self._started), columns)
        self._started[event] = row
        return event

    def _assign(self, rows: Ints, event: KnownEvent) -> None:
        self._event[rows] = event.id
        if (known := self._placing.known) is not None:
            games = known[rows][known[rows] > 0].tolist()
            self._left += [(old, game) for game in games if (old := self._event_of(game)) and old is not event]
            self.moves |= dict.fromkeys(games, event)

    def _ids(self, rows: Ints) -> Ints:
        """Return each row's game, numbered as KnownGame says."""
        own, known = rows.astype(np.int32) + (self._placing.stored + 1), self._placing.known
        return own if known is None else np.where(known[rows] > 0, known[rows], own)

    def _games(self, rows: Ints) -> SomeGames:
        games = self._columns.at(rows)
        return games._replace(white=self._of_alias[games.white], black=self._of_alias[games.black])

    def _event_of(self, game: int) -> KnownEvent | None:
        stored = self._placing.stored
        event = self._stored_events[game - 1] if game <= stored else self._event[game - stored - 1]
        return self.moves.get(game) or self._events.by_id.get(int(event))

    def _is_corrected(self, row: int) -> bool:
        game = 0 if self._placing.known is None else int(self._placing.known[row])
        return 0 < game <= self._placing.stored and bool(self._stored_games["corrected"][game - 1])

    def started(self) -> tuple[pl.DataFrame, Ints]:
        """Return the new events as rows of the events table, and the first row of each."""
        schema = {**TABLES["events"], "title": pl.String()}
        return pl.DataFrame([each.row for each in self._started], schema), np.array(
            list(self._started.values()), dtype=np.int64
        )

    def revised(self) -> pl.DataFrame:
        rows = [each.row for each in self._events.by_id.values() if each.changed and each not in self._started]
        return pl.DataFrame(rows, TABLES["events"])


def _is_of_kind(event: KnownEvent, heading: Heading) -> bool:
    """Online games are never in one event with games over the board, nor a match with a tournament."""
    other_kind = heading["kind"] and event.row["kind"] and heading["kind"] != event.row["kind"]
    return not other_kind and heading["online"] in (None, bool(event.row["online"]))


def _has_round_again(event: KnownEvent, games: SomeGames) -> bool:
    """Whether a player has one of these rounds on another day of the event. An earlier pairing does not count."""
    if games.round.max() < max(event.lowest_round, 1) or games.round.min() > event.highest_round:
        return False
    days, is_played = event.days(), len(games.played().day) > 0
    return any(
        day > days[seat] or (is_played and day < days[seat])
        for seat, day in zip(games.seats(), games.day.tolist() * 2, strict=True)
        if seat in days
    )


def _has_other_opponent(event: KnownEvent, games: SomeGames) -> Flags:
    """Flag each played game in which a player meets somebody else than in that round of the event."""
    known, opponents = event.opponents(), np.r_[games.black, games.white].tolist()
    differs = [known.get(seat, other) != other for seat, other in zip(games.seats(), opponents, strict=True)]
    clashes: Flags = np.reshape(differs, (2, -1)).any(axis=0) & (games.result <= Result.WHITE_WINS)
    return clashes

"""A random season whose true games are known, for tests that report it in untidy ways."""

import itertools
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    id: str
    spellings: tuple[str, ...] = ()


PEOPLE = [
    Person("Sam Hale", "11", ("HALE, Sam",)),
    Person("Sam Hale", "12"),
    Person("Michael Fox", "13", ("Mike Fox", "FM Michael Fox")),
    Person("Jürgen Kolb", "14", ("Juergen Kolb", "Kolb, Jürgen")),
    Person("Greta Quill", "", ("Greta Quill (1700)", "Greta Qiull")),
    Person("Esther Vane", "", ("esther vane",)),
]
NEWCOMER = Person("Esther Kane", "")
BYE = Person("BYE", "")
ROSTER = "player,rating,games,id\n" + "".join(
    f"{each.name},{1500 + 30 * at},{30 + 9 * at},{each.id}\n" for at, each in enumerate(PEOPLE)
)
PLAYED = ["1-0", "1-0", "0-1", "1/2-1/2"]
DETAILS = ("time_control", "termination", "rated")
"""The columns that a report may leave out, for another to fill in."""
COLUMNS = (
    "date", "time", "event", "section", "round", "white", "black", "result", "white_id", "black_id", "game_id",
    "event_start", "event_end", "kind", "online", "validated", "half_k", "list_month", *DETAILS,
)  # fmt: skip


@dataclass(eq=False)
class Event:
    columns: dict
    rule: str = "named"
    """The true answer to whether its name means one event."""
    in_order: bool = False
    """Its days are reported whole and in order, as nothing else shows where it ends and the next begins."""
    games: list = field(default_factory=list)


@dataclass(eq=False)
class Game:
    event: Event
    columns: dict
    pairing: dict | None = None
    """The row that announces it."""


class Season:
    """Makes events. All games fall on every second day, which leaves the other days for wrong dates."""

    def __init__(self, random, asks_about_nights):
        self.random, self.events, self.day = random, [], date(2025, 1, 1)
        self.kinds = [self.swiss, self.swiss, self.night, self.night, self.all_play_all, self.match, self.cup_again]
        self.kinds += [self.named_night] * asks_about_nights

    def new_event(self):
        self.day += timedelta(self.random.choice([2, 2, 4, 8]))
        self.events.append(event := self.random.choice(self.kinds)())
        return event

    def _event(self, name, **options):
        return Event({"event": name, "time_control": self.random.choice(["G/90", "G/90", "G/15", ""])}, **options)

    def _play(self, event, white, black, days=0, **columns):
        result = "+/-" if black is BYE or self.random.random() < 0.08 else self.random.choice(PLAYED)
        own = {"date": self.day + timedelta(days), "white": white, "black": black, "result": result}
        own |= self.random.choice([{}] * 6 + [{"rated": "no"}, {"termination": "time"}])
        event.games.append(game := Game(event, event.columns | own | columns))
        return game

    def _players(self, size):
        return self.random.sample([*PEOPLE, NEWCOMER], size)

    def swiss(self):
        event, random = self._event(f"Open {len(self.events)}"), self.random
        rounds, gap, is_double = random.randint(1, 3), random.choice([0, 2, 8]), random.random() < 0.3
        stated = {"event_start": self.day, "event_end": self.day + timedelta(gap * rounds)}
        event.columns |= random.choice([{}, stated, {"section": "Major"}])
        event.columns |= random.choice(
            [{}, {}, {"online": "yes"}, {"half_k": "yes"}, {"validated": "no"}, {"list_month": "2026-01"}]
        )
        players, is_paired = self._players(random.choice([4, 5])), random.random() < 0.3
        for number in range(1, rounds + 1):
            random.shuffle(players)
            for white, black in zip(players[::2], [*players[1::2], BYE], strict=False):
                is_twice = is_double and black is not BYE
                for part, sides in enumerate([(white, black), (black, white)][: 1 + is_twice], 1):
                    game = self._play(event, *sides, gap * (number - 1), round=f"{number}{f'.{part}' * is_twice}")
                    game.pairing = _pairing(game, game.columns["date"]) if is_paired and black is not BYE else None
        return event

    def cup_again(self):
        """The same four play under the same name, with the rounds starting again."""
        event, players = self._event("Cup", in_order=True), PEOPLE[1:5]
        is_paired = self.random.random() < 0.5
        for number in (1, 2):
            self.day += timedelta(2)
            self.random.shuffle(players)
            for sides in (players[:2], players[2:]):
                game = self._play(event, *sides, round=str(number), result=self.random.choice(PLAYED))
                game.pairing = _pairing(game, self.day) if is_paired and number == 1 else None
        return event

    def night(self):
        """No name and no rounds. Two players may meet again if a time or a site's id tells the games apart."""
        event, mark = self._event(""), self.random.choice(["time", "game_id", None])
        pairs = list(itertools.combinations(self._players(3), 2))
        for at, pair in enumerate(self.random.choices(pairs, k=4) if mark else pairs):
            own = {"time": f"{23 - at}:10:00", "game_id": f"g{len(self.events)}x{at}"}
            self._play(event, *self.random.sample(pair, 2), **({mark: own[mark]} if mark else {}))
        return event

    def named_night(self):
        event, players = self._event("Club night", rule="day"), self._players(4)
        for sides in (players[:2], players[2:]):
            self._play(event, *sides, result=self.random.choice(PLAYED))
        return event

    def all_play_all(self):
        """Pairings with no dates or rounds come first, and two players may meet once with each colour."""
        event, cycle = self._event(f"Group {len(self.events)}"), [itertools.combinations, itertools.permutations]
        for sides in self.random.choice(cycle)(self._players(3), 2):
            game = self._play(event, *sides, 2 * self.random.randrange(30))
            game.pairing = _pairing(game, "")
        return event

    def match(self):
        event, sides = self._event(f"Duel {len(self.events)}"), self.random.sample(PEOPLE, 2)
        event.columns |= {"kind": "match", "time_control": "G/90"}
        for at in range(3):
            self._play(event, *sides[:: (-1) ** at], 2 * at)
        return event


def _pairing(game, day):
    own = {name: value for name, value in game.columns.items() if name not in DETAILS}
    return own | {"result": "*", "date": day}

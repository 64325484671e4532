"""An invented club with three seasons of history, for trying the site. Nobody in it is a real person."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import permutations, product
from pathlib import Path

import polars as pl

from ratingbook.formats.input_file import InputFile
from ratingbook.office.book import Book

CLUB = "Fablebridge Chess Club"
_ADULTS = (
    "Ada Thistledown, Barnaby Quillfeather, Cosima Larkspur, Dmitri Snowgoose, Edith Marrowfat, Farid Lanternlight, "
    "Greta Pennywhistle, Hugo Brambleberry, Inés Candlewick, Jasper Rookhaven, Keiko Willowmere, Lorcan Puddlefoot, "
    "Mabel Knightshade, Nikhil Copperkettle, Odile Fernwhistle, Percy Gambitt, Quentin Mossbank, Rosa Tumblebrook, "
    "Søren Ashgrove, Tamsin Hollyhock, Umar Stonepillow, Vera Nettlebed, Wendell Pawnsby, Ximena Foxglove, "
    "Yusuf Teaselwood, Zoë Damsonby"
)
_JUNIORS = (
    "Alfie Conkerton, Bea Pipkin-Plum, Chidi Acornley, Dot Minnowby, Emil Tadpole, Fern Buttercup, Gus Catkin, "
    "Hana Sprigget, Ivo Puffball, Juno Ladybird"
)
# Each season's events: name, weeks from the season's start, rounds, days between rounds, time control, players.
_SEASON = (
    ("Opening Swiss", 0, 5, 7, "G/90;d5", 26),
    ("Lantern Rapid", 7, 5, 0, "G/15;d3", 22),
    ("Millwheel Cup", 10, 5, 7, "G/90;d5", 24),
    ("Club Championship", 18, 7, 7, "G/90;d5", 28),
    ("Fablebridge Congress", 28, 4, 0, "G/60;d5", 30),
    ("Teapot Rapid", 31, 5, 0, "G/15;d3", 20),
    ("Bridge Swiss", 34, 5, 7, "G/90;d5", 24),
    ("Rookery Shield", 42, 5, 7, "G/60;d5", 28),
)
_LISTED_AFTER = 28  # the week of the event after which each season's list is published
_RESULTS = ("0-1", "1/2-1/2", "1-0")
_TEAMS = ("Town Rooks", "Riverside Herons", "Mill Lane Knights", "Fablebridge Juniors")
_BOARDS, _POSTAL_PLAYERS = 4, 6
_CARD_COLUMNS = ("date", "event", "home_team", "away_team", "home_player", "away_player", "result", "time_control")
_COLUMNS = ("date", "event", "round", "white", "black", "result", "time_control")


@dataclass
class _Member:
    name: str
    strength: float
    growth: float  # points a season
    first_season: int
    born: date | None = None

    @property
    def strength_now(self) -> float:
        return self.strength + 3 * self.growth


def create_demo(path: Path, today: date | None = None) -> None:
    """Write the club's book. Its last Swiss ended a few days ago, and a league and a postal section are under way."""
    chance = random.Random(1851)
    last_round = (today or date.today()) - timedelta(3)
    opening = last_round - timedelta(weeks=2 * 52 + 46)
    members = _members(chance, opening)
    with Book.create(path, "uscf-classic", name=CLUB, who="Demo") as book:
        book.import_results(roster=_roster(members, chance), who="Demo", reason="The members when the book began")
        rows: list[tuple[object, ...]] = []
        for season, (name, week, rounds, gap, control, size) in product(range(3), _SEASON):
            first = opening + timedelta(weeks=52 * season + week)
            present = [each for each in members if each.first_season <= season]
            field = chance.sample(present, min(size, len(present)))
            rows += [
                (first + timedelta(gap * number), f"{name} {first.year}", number + 1, *game, control)
                for number, game in _swiss(field, rounds, season + week / 52, chance)
            ]
            closing = first + timedelta(gap * (rounds - 1))
            if week == _LISTED_AFTER or closing == last_round:
                book.import_results(_file(f"results-{closing}.csv", rows, _COLUMNS), who="Demo")
                rows.clear()
            if week == _LISTED_AFTER:
                book.publish(closing, who="Demo")
        book.import_results(_league_cards(members, last_round, chance), events="named", who="Demo")
        _postal_section(book, members, last_round, chance)
        book.edit("Ivo Puffball", initials_only=True, who="Demo", reason="His family asked")


def _members(chance: random.Random, opening: date) -> list[_Member]:
    adults = [
        _Member(name, min(chance.gauss(1680, 270), 2260), chance.gauss(5, 35), 0 if number % 9 else number // 9)
        for number, name in enumerate(_ADULTS.split(", "))
    ]
    juniors = [
        _Member(
            name,
            chance.gauss(1080, 160),
            chance.gauss(170, 60),
            number // 4,
            opening - timedelta(chance.randint(7 * 365, 14 * 365)),
        )
        for number, name in enumerate(_JUNIORS.split(", "))
    ]
    return adults + juniors


def _roster(members: list[_Member], chance: random.Random) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "player": each.name,
            "rating": None if each.first_season else round(each.strength + chance.gauss(0, 50)),
            "games": None if each.first_season else chance.randint(22, 40 if each.born else 240),
            "born": each.born,
            "club": "Juniors" if each.born else chance.choice(["Town", "Town", "Riverside"]),
        }
        for each in members
    )


def _half_points(advantage: float, chance: random.Random) -> int:
    """Return the score of a player who is this many points stronger than their opponent."""
    expected = 1 / (1 + 10 ** (-advantage / 400))
    luck, half_draw = chance.random(), 0.5 * expected * (1 - expected)
    return (luck < expected + half_draw) + (luck < expected - half_draw)


def _result(first: _Member, second: _Member, chance: random.Random) -> str:
    return _RESULTS[_half_points(first.strength_now - second.strength_now, chance)]


def _league_cards(members: list[_Member], last_round: date, chance: random.Random) -> InputFile:
    """Return nine weekly fixtures of the twelve. One board is defaulted, and the last game is adjourned."""
    ranked = sorted(members, key=lambda each: -each.strength_now)
    adults, juniors = ([each for each in ranked if bool(each.born) == is_junior] for is_junior in (False, True))
    squads = dict(zip(_TEAMS, [adults[8::3], adults[9::3], adults[10::3], juniors], strict=True))
    rows = []
    for week, (home, away) in enumerate(chance.sample(list(permutations(_TEAMS, 2)), 9)):
        about = (last_round - timedelta(weeks=8 - week, days=2), "Vale League", home, away)
        picked = ([squads[team][at] for at in sorted(chance.sample(range(5), _BOARDS))] for team in (home, away))
        for ours, theirs in zip(*picked, strict=True):
            rows.append([*about, ours.name, theirs.name, _result(ours, theirs, chance), "G/90;d5"])
    rows[2 * _BOARDS - 1][-3:-1], rows[-1][-2] = ("default", "1-0"), "*"
    return _file("league-cards.csv", rows, _CARD_COLUMNS)


def _postal_section(book: Book, members: list[_Member], last_round: date, chance: random.Random) -> None:
    """Start an all-play-all, and enter nine of its fifteen results."""
    name, began = "Pigeon Post, Section A", last_round - timedelta(weeks=30)
    field = {each.name: each for each in chance.sample([each for each in members if not each.born], _POSTAL_PLAYERS)}
    book.new_event(name, list(field), date=began, due=began + timedelta(365), who="Demo")
    finished = chance.sample(book.open_games(event=name).select("white", "black").rows(), 9)
    rows = [
        (last_round - timedelta(chance.randrange(90)), name, white, black, _result(field[white], field[black], chance))
        for white, black in finished
    ]
    book.import_results(_file("postal-results.csv", rows, ("date", "event", "white", "black", "result")), who="Demo")


def _file(name: str, rows: Sequence[Sequence[object]], columns: Sequence[str]) -> InputFile:
    return InputFile(name, pl.DataFrame(rows, columns, orient="row").write_csv().encode())


def _swiss(
    field: list[_Member], rounds: int, seasons: float, chance: random.Random
) -> Iterator[tuple[int, tuple[str, str, str]]]:
    """Each round pairs players on like scores who have not met."""
    strength = {each.name: each.strength + each.growth * seasons for each in field}
    score, met = dict.fromkeys(strength, 0.0), set[frozenset[str]]()
    for number in range(rounds):
        waiting = sorted(strength, key=lambda name: (-score[name], chance.random()))
        while len(waiting) > 1:
            first = waiting.pop(0)
            second = next((name for name in waiting if frozenset((first, name)) not in met), waiting[0])
            waiting.remove(second)
            met.add(frozenset((first, second)))
            white, black = chance.sample([first, second], 2)
            halves = _half_points(strength[white] + 25 - strength[black], chance)
            score[white] += halves / 2
            score[black] += 1 - halves / 2
            yield number, (white, black, _RESULTS[halves])
        if waiting:
            score[waiting[0]] += 1
            yield number, (waiting[0], "BYE", "+/-")

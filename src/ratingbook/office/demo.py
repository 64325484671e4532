"""An invented club with three seasons of history, for trying the site. Nobody in it is a real person."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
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
_COLUMNS = ("date", "event", "round", "white", "black", "result", "time_control")


@dataclass
class _Member:
    name: str
    strength: float
    growth: float  # points a season
    first_season: int
    born: date | None = None


def create_demo(path: Path, today: date | None = None) -> None:
    """Write the club's book. Its last event ended a few days ago."""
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
                games = pl.DataFrame(rows, _COLUMNS, orient="row").write_csv().encode()
                book.import_results(InputFile(f"results-{closing}.csv", games), who="Demo")
                rows.clear()
            if week == _LISTED_AFTER:
                book.publish(closing, who="Demo")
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
            expected = 1 / (1 + 10 ** ((strength[black] - strength[white] - 25) / 400))
            luck, half_draw = chance.random(), 0.5 * expected * (1 - expected)
            halves = (luck < expected + half_draw) + (luck < expected - half_draw)
            score[white] += halves / 2
            score[black] += 1 - halves / 2
            yield number, (white, black, ("0-1", "1/2-1/2", "1-0")[halves])
        if waiting:
            score[waiting[0]] += 1
            yield number, (waiting[0], "BYE", "+/-")

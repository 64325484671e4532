"""The FIDE rules by date, the list on which a game is rated, and the list whose ratings it uses."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Ints, look_up
from ratingbook.model.dates import period_ends
from ratingbook.model.months import first_day, month_of
from ratingbook.rulebooks.interface import Editions, Games, day, read_time_control, state

LISTS = ("standard", "rapid", "blitz")
STANDARD, RAPID, BLITZ = range(3)
CLOSING_DAYS, LONGEST_EVENT, LAST_CHANCE = 3, 30, 3
SPEED_LIFT, UPLIFT = day("2022-10-01"), day("2024-03-01")
NEVER = 10_000  # a rating that nobody has


@state
class Edition:
    """One edition of the rules. The defaults are those of July 2014."""

    # By the day on which the event starts:
    needs_120_minutes: int = 2200
    needs_90_minutes: int = 1600
    fewest_moves: int = 40  # in a first time control
    permits: bool = False
    junior_to_year_end: bool = False
    one_upgrade: bool = False
    uncapped_from: int = NEVER
    unrated_count_in_round_robins: bool = True
    speed_like_standard: bool = False  # in K and in the cap
    speed_mismatches_unrated: bool = False
    # By the last day before the list:
    limit_on_k: bool = False
    halves_away_from_zero: bool = False
    floor: int = 1000
    imaginary_draws: bool = False


EDITIONS = Editions(
    "2014-07-01",
    Edition(),
    {
        "2017-07-01": ("K × games may not pass 700", {"limit_on_k": True}),
        "2018-10-01": ("A half point of change is rounded away from zero, not up", {"halves_away_from_zero": True}),
        "2022-01-01": (
            "The 400-point rule helps the favourite once an event; juniors keep K 40 to the "
            "end of the year; shorter games count; games against unrated players never do",
            {
                "needs_120_minutes": 2400,
                "needs_90_minutes": 1800,
                "fewest_moves": 30,
                "junior_to_year_end": True,
                "one_upgrade": True,
                "unrated_count_in_round_robins": False,
            },
        ),
        "2022-10-01": (
            "Rapid and blitz take standard's K and cap, and are lifted once to the standard rating less 100",
            {"speed_like_standard": True},
        ),
        "2024-03-01": (
            "Ratings under 2000 rise once; the floor is 1400; a first rating "
            "adds two draws against 1800; the 400-point rule holds in every game",
            {"one_upgrade": False, "floor": 1400, "imaginary_draws": True},
        ),
        "2024-12-01": (
            "No rapid or blitz game is rated across 600 points if a player is above 2600",
            {"speed_mismatches_unrated": True},
        ),
        "2025-10-01": ("No 400-point rule in standard games for a player of 2650 or more", {"uncapped_from": 2650}),
        "2026-01-01": ("An event with a permit is standard from 45+30", {"permits": True}),
    },
)


class Pace(NamedTuple):
    list_number: int  # -1 if it fits no list
    minutes: int  # for 60 moves, rounded down
    first_moves: int  # of the first period; NEVER if it has no count


def pace(control: str) -> Pace:
    read = read_time_control(control) if control else None
    if read is None:
        return Pace(STANDARD, NEVER, NEVER)
    minutes, moves = float(read.increment + read.delay), 0
    for period in read.periods:
        minutes += period.seconds / 60 * (moves < 60)
        moves += period.moves
    list_number = STANDARD if minutes >= 60 else RAPID if minutes > 10 else BLITZ if minutes > 3 else -1
    return Pace(list_number, int(minutes), read.periods[0].moves or NEVER)


def first_list_after(days: Ints) -> Ints:
    """The first list that has not closed by each day."""
    return period_ends(days + (CLOSING_DAYS - 1), "month") + 1


def is_long(events: pl.DataFrame) -> Flags:
    """Flag the events that are long enough to be reported month by month."""
    return (events["end"] - events["start"] >= LONGEST_EVENT).to_numpy()


def schedule(games: Games, events: pl.DataFrame) -> tuple[Ints, Ints]:
    """For each game, the date of the list that shows it, and the day whose ratings it uses."""
    start, end = events["start"].to_numpy(), events["end"].to_numpy()
    stated = events["list_month"].is_not_null().to_numpy()
    stated_lists = first_day(month_of(events["list_month"].fill_null(0).to_numpy()))
    lists = np.where(stated, stated_lists, first_list_after(end))
    due, basis = look_up(lists, games.event), look_up(start, games.event)
    if (long := is_long(events)).any():
        rows = np.flatnonzero(look_up(long, games.event))
        days = games.day[rows]
        due[rows] = np.where(stated[games.event[rows]], due[rows], first_list_after(days))
        basis[rows] = np.maximum(basis[rows], first_day(month_of(days)))
    return due, basis

"""The US Chess rules by date, and the lists on which a time control is rated."""

from typing import Any, NamedTuple

from ratingbook.model.time_controls import read_time_control
from ratingbook.rulebooks.editions import Editions, day

LISTS = ("regular", "quick", "blitz", "online-regular", "online-quick", "online-blitz")
REGULAR, QUICK, BLITZ, ONLINE = 0, 1, 2, 3  # an online list is ONLINE after its over-the-board form
DUAL = 1 << REGULAR | 1 << QUICK
BLITZ_FROM = day("2013-03-01")  # the one change that goes by an event's start


class Edition(NamedTuple):
    """One edition of the rules. The defaults are those of 2001; a rule sees each field as a column by edition."""

    bonus: Any = 10
    meetings_in_three: Any = 2  # the most games against one opponent, for a bonus in three games
    half_k: Any = True
    dual_k: Any = False
    new_effective_games: Any = False
    whole_numbers: Any = True
    old_age_start: Any = True
    fide_conversion: Any = 0
    cfc_known: Any = True  # the conversion below 2000
    blend: Any = False
    absolute_floor: Any = False
    lowest_earned_floor: Any = 1400
    least_prize: Any = 1000
    strict_matches: Any = False
    quick_from: Any = 10
    seconds_count: Any = False
    online_lists: Any = 0  # a bit a list, as over the board


EDITIONS = Editions(
    "2001-01-01",
    Edition(),
    {
        "2003-11-01": ("Quick reaches down to G/5", {"quick_from": 5}),
        "2006-01-01": (
            "The start by age is 50 × age; matches need established ratings and have a 180-day limit",
            {"old_age_start": False, "strict_matches": True},
        ),
        "2006-03-01": ("No more half-K events; a prize floor needs $2,000", {"half_k": False, "least_prize": 2000}),
        "2008-06-06": ("Bonus multiplier 6", {"bonus": 6}),
        "2008-08-07": ("Personal absolute floors", {"absolute_floor": True}),
        "2010-04-01": ("Earned floors of 1200 and 1300", {"lowest_earned_floor": 1200}),
        "2012-01-01": ("Seconds of delay or increment count in choosing the list", {"seconds_count": True}),
        "2012-08-04": ("Bonus multiplier 8", {"bonus": 8}),
        "2013-03-01": ("The Blitz list, for events that start from this day", {}),
        "2013-05-18": ("Fewer effective games; a lower dual-rated K", {"new_effective_games": True, "dual_k": True}),
        "2014-01-01": ("The Online Blitz list", {"online_lists": 0b100}),
        "2014-03-20": ("Bonus multiplier 10", {"bonus": 10}),
        "2014-09-18": ("Ratings are kept unrounded", {"whole_numbers": False}),
        "2015-01-01": (
            "The Online Quick list; a new FIDE conversion; a prize floor needs $4,000",
            {"online_lists": 0b110, "fide_conversion": 1, "least_prize": 4000},
        ),
        "2015-06-01": ("Bonus multiplier 12", {"bonus": 12}),
        "2017-05-01": ("Bonus multiplier 14", {"bonus": 14}),
        "2020-06-01": ("A start blends the player's other ratings", {"blend": True}),
        "2020-06-12": ("The Online Regular list", {"online_lists": 0b111}),
        "2023-02-01": ("Bonus multiplier 12", {"bonus": 12}),
        "2024-03-01": ("A new FIDE conversion", {"fide_conversion": 2}),
        "2025-01-01": (
            "Bonus multiplier 10; a bonus in three games needs three opponents; a new CFC conversion",
            {"bonus": 10, "meetings_in_three": 1, "cfc_known": False},
        ),
    },
)


def lists_taking(control: str, edition: Edition, has_blitz: bool, online: bool) -> int:
    """A bit for each list on which a game is rated."""
    read = read_time_control(control) if control else None
    if read is None:
        lists = 1 << REGULAR
    else:
        time = read.minutes + (read.increment + read.delay) * edition.seconds_count
        first_period = read.periods[0].seconds / 60
        if has_blitz and time <= 10:
            lists = (time >= 5 and first_period >= 3) << BLITZ
        elif time < edition.quick_from or first_period < 5:
            lists = 0
        else:
            lists = (time >= 30) << REGULAR | (time <= (65 if edition.seconds_count else 60)) << QUICK
    if not online:
        return lists
    lists &= edition.online_lists
    return (1 << REGULAR if lists == DUAL else lists) << ONLINE

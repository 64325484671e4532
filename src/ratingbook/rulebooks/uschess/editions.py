"""The US Chess rules by date, and the lists on which a time control is rated."""

from ratingbook.rulebooks.interface import Editions, day, read_time_control, state

LISTS = ("regular", "quick", "blitz", "online-regular", "online-quick", "online-blitz")
REGULAR, QUICK, BLITZ, ONLINE = 0, 1, 2, 3  # an online list is ONLINE after its over-the-board form
BLITZ_FROM = day("2013-03-01")  # the one change that goes by an event's start


@state
class Edition:
    """One edition of the rules. The defaults are those of 2001."""

    bonus: int = 10
    meetings_in_three: int = 2  # the most games against one opponent, for a bonus in three games
    half_k: bool = True
    dual_k: bool = False
    new_effective_games: bool = False
    whole_numbers: bool = True
    old_age_start: bool = True
    fide_conversion: int = 0
    cfc_known: bool = True  # the conversion below 2000
    blend: bool = False
    absolute_floor: bool = False
    lowest_earned_floor: int = 1400
    least_prize: int = 1000
    strict_matches: bool = False
    quick_from: int = 10
    seconds_count: bool = False
    online_blitz: bool = False
    online_quick: bool = False
    online_regular: bool = False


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
        "2014-01-01": ("The Online Blitz list", {"online_blitz": True}),
        "2014-03-20": ("Bonus multiplier 10", {"bonus": 10}),
        "2014-09-18": ("Ratings are kept unrounded", {"whole_numbers": False}),
        "2015-01-01": (
            "The Online Quick list; a new FIDE conversion; a prize floor needs $4,000",
            {"online_quick": True, "fide_conversion": 1, "least_prize": 4000},
        ),
        "2015-06-01": ("Bonus multiplier 12", {"bonus": 12}),
        "2017-05-01": ("Bonus multiplier 14", {"bonus": 14}),
        "2020-06-01": ("A start blends the player's other ratings", {"blend": True}),
        "2020-06-12": ("The Online Regular list", {"online_regular": True}),
        "2023-02-01": ("Bonus multiplier 12", {"bonus": 12}),
        "2024-03-01": ("A new FIDE conversion", {"fide_conversion": 2}),
        "2025-01-01": (
            "Bonus multiplier 10; a bonus in three games needs three opponents; a new CFC conversion",
            {"bonus": 10, "meetings_in_three": 1, "cfc_known": False},
        ),
    },
)


def lists_over_the_board(control: str, edition: Edition, has_blitz: bool) -> list[str]:
    read = read_time_control(control) if control else None
    if read is None:
        return ["regular"]
    time = read.minutes + (read.increment + read.delay) * edition.seconds_count
    first_period = read.periods[0].seconds / 60
    if has_blitz and time <= 10:
        return ["blitz"] if time >= 5 and first_period >= 3 else []
    if time < edition.quick_from or first_period < 5:
        return []
    return ["regular"] * (time >= 30) + ["quick"] * (time <= (65 if edition.seconds_count else 60))


def lists_online(control: str, edition: Edition, has_blitz: bool) -> list[str]:
    """No game is dual-rated online: it goes on the slower of its lists that existed at the time."""
    exists = {"regular": edition.online_regular, "quick": edition.online_quick, "blitz": edition.online_blitz}
    return [f"online-{name}" for name in lists_over_the_board(control, edition, has_blitz) if exists[name]][:1]

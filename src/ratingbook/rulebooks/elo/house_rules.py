"""What a club can add to plain Elo: a provisional period, K by games and by rating, and a list for each speed."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ratingbook.rulebooks.interface import Setting, count, number, read_time_control, settings

SPEEDS = ("standard", "rapid", "blitz")
MOST_BANDS = 20


def bands(example: str, highest: int) -> Callable[[str], list[tuple[int, float]]]:
    """Return a reader for pairs of a limit and a K. It sorts them by limit."""

    def read(text: str) -> list[tuple[int, float]]:
        if text.lower() in ("", "none", "off"):
            return []
        parts = re.sub(r"\s*:\s*", ":", text).replace(",", " ").replace(";", " ").split()
        pairs = [re.fullmatch(r"([0-9]{1,4}):([0-9]{1,4}(?:\.[0-9]{1,4})?)", part) for part in parts]
        found = {int(pair[1]): float(pair[2]) for pair in pairs if pair}
        if not (0 < len(found) == len(parts) <= MOST_BANDS and max(found) <= highest and max(found.values()) <= 1000):
            raise ValueError(
                f"up to {MOST_BANDS} pairs like {example}, each with its own limit up to {highest} "
                "and a K up to 1000, or none"
            )
        return sorted(found.items())

    return read


def games_or_none(text: str) -> int:
    if text.lower() in ("", "none", "off"):
        return 0
    if not re.fullmatch("[0-9]{1,3}", text):
        raise ValueError("a whole number of games up to 999, or none")
    return int(text)


HOUSE_RULES = (
    Setting("provisional_games", "Provisional period", "none",
            "A rating is provisional until it rests on this many games", games_or_none),
    Setting("provisional_k", "K while provisional", "none", "The K of a player in the provisional period",
            settings.number(0, 1000, optional=True)),
    Setting("provisional_weight", "Weight of a provisional opponent", "1",
            "How much a game against a provisional player counts for an established one, from 0 to 1",
            settings.number(0, 1)),
    Setting("k_by_games", "K by games played", "none",
            "Such as 10:60, 30:40, which gives K 60 for the first 10 games and 40 up to the 30th",
            bands("10:60, 30:40", 9999)),
    Setting("k_by_rating", "K by rating", "none",
            "Such as 2100:24, 2400:16, which gives K 24 from a rating of 2100 and 16 from 2400",
            bands("2100:24, 2400:16", 4000)),
    settings.choice("lists", "Rating lists", "one", "Whether standard, rapid and blitz games are rated apart",
                    {"one": "One list", "speed": "Standard, rapid and blitz lists",
                     "mixed": "One list, with no note when speeds are mixed"}),
    Setting("standard_from", "Shortest standard game", "60",
            "In minutes for each player, counting a minute for each second of increment or delay",
            settings.number(1, 1000)),
    Setting("blitz_up_to", "Longest blitz game", "10", "In minutes, counted in the same way", settings.number(0, 1000)),
)  # fmt: skip


class KRule(NamedTuple):
    """A K, for a player with fewer games than `under_games` and at least the rating `from_rating`."""

    k: float
    reason: str
    under_games: float = math.inf
    from_rating: float = -math.inf


def k_rules(chosen: Mapping[str, Any]) -> list[KRule]:
    """Return the rules that are in force. The first that fits a player decides, and the last fits everybody."""
    rules = []
    if chosen["provisional_games"] and chosen["provisional_k"] is not None:
        rules.append(KRule(chosen["provisional_k"], "while a rating is provisional", chosen["provisional_games"]))
    rules += [KRule(k, f"until a player has {count(games, 'game')}", games) for games, k in chosen["k_by_games"]]
    for rating, k in reversed(chosen["k_by_rating"]):
        # The rating that counts is the one on the list, which is rounded.
        rules.append(KRule(k, f"from a rating of {number(rating)}", from_rating=rating - 0.5))
    return [*rules, KRule(chosen["k"], "where no other rule for K applies")]


def speed_of(control: str, chosen: Mapping[str, Any]) -> str | None:
    """Return the speed of a time control, by its minutes for 60 moves, or None if it is blank or cannot be read."""
    clock = read_time_control(control)
    if clock is None:
        return None
    minutes = clock.minutes + clock.increment + clock.delay
    return "standard" if minutes >= chosen["standard_from"] else "rapid" if minutes > chosen["blitz_up_to"] else "blitz"

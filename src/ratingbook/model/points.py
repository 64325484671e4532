"""What a win, a draw and a loss are worth in a table of standings. No rating depends on it."""

import json
import re
from typing import NamedTuple

from ratingbook.model.problems import Blank, Choice, Misused
from ratingbook.model.wording import number, quoted


class Points(NamedTuple):
    win: float = 1
    draw: float = 0.5
    loss: float = 0

    def __str__(self) -> str:
        return "-".join(map(number, self))


def read_points(text: str, keyword: str = "points") -> Points:
    """Read points such as `3-1-0` or `1-½-0`, which were given for this keyword. Raises Misused for anything else."""
    parts = re.split(r"[-–]", re.sub(r"\s", "", text).replace(",", "."))
    parts = [re.sub(r"½$|^1/2$", ".5", part) for part in parts]
    if len(parts) == 3 and all(re.fullmatch(r"[0-9]{1,3}|[0-9]{0,3}\.[0-9]{1,2}", part) for part in parts):
        points = Points(*map(float, parts))
        if points.win > points.loss and points.win >= points.draw >= points.loss:
            return points
    raise Misused(
        f"{quoted(text)} is not the points for a win, a draw and a loss, from most to least, such as 3-1-0",
        Choice("Give all three", {keyword: Blank("WIN-DRAW-LOSS")}),
        code="bad-points",
    )


def points_of_event(options: str | None) -> Points:
    """Return the points that an event's `options` set, or else the usual ones."""
    written = json.loads(options or "{}").get("points")
    return read_points(written) if written else Points()

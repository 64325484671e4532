"""The settings under which a rulebook would have predicted best."""

import math
from collections.abc import Callable
from contextlib import suppress

from ratingbook.rulebooks.rulebook import Rulebook

RANGES = {"k": (2, 200), "c": (1, 200), "volatility": (0.005, 0.5), "rd": (30, 350)}
"""The settings that govern how fast ratings move, and where to look for each."""


def tunable(rulebook: Rulebook) -> list[str]:
    """Return whether the rulebook has settings to tune. A body's official rules are never tuned."""
    return [] if rulebook.official else [name for name in RANGES if _takes_range(rulebook, name)]


def _takes_range(rulebook: Rulebook, name: str) -> bool:
    """Another package's setting may have one of these names and other limits."""
    with suppress(ValueError):
        return name in rulebook.settings and all(rulebook.setting(name).read(str(end)) for end in RANGES[name])
    return False


def tuned(rulebook: Rulebook, loss: Callable[[Rulebook], float]) -> Rulebook:
    """Return the rulebook with its best settings, searching one at a time on a log scale."""
    from scipy.optimize import minimize_scalar  # slow to import, and only tuning needs it

    names, chosen = tunable(rulebook), dict(rulebook.changed)

    def trial(position: float, name: str) -> Rulebook:
        return type(rulebook)(rulebook.start, {**chosen, name: f"{math.exp(position):.3g}"})

    for name in names * min(len(names), 2):
        best = minimize_scalar(
            lambda position, name: loss(trial(position, name)),
            bounds=[math.log(end) for end in RANGES[name]],
            args=(name,),
            method="bounded",
            options={"xatol": 0.05},
        )
        chosen = trial(best.x, name).changed
    return min(rulebook, type(rulebook)(rulebook.start, chosen), key=loss)

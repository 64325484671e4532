"""The mark that makes a function a rule, and the arithmetic that several rulebooks share.

A rule runs as it stands on a small job, and compiled on a large one. So it may only read and set its arguments, do
arithmetic, use `math` and call other rules. It may not make a list or a string, or raise.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
RULES: list[Callable[..., Any]] = []
LN_10 = math.log(10)


def rule(function: Function) -> Function:
    RULES.append(function)
    return function


@rule
def logistic(difference: float, scale: float) -> float:
    """1 / (1 + 10^(-difference / scale)). Through exp, which gives the same bits compiled or not; pow does not."""
    power = -difference * LN_10 / scale
    return 1.0 / (1.0 + math.exp(700.0 if power > 700.0 else power))


@rule
def nearest(numerator: int, denominator: int) -> int:
    """The nearest whole number to a fraction, halves away from zero."""
    size = (2 * abs(numerator) + denominator) // (2 * denominator)
    return size if numerator >= 0 else -size

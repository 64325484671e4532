"""The equations of the 1990s USCF rules, in whole numbers. D1 to D15 are in docs/rulebooks/uscf-classic.md."""

from ratingbook.rulebooks.interface import logistic, nearest, rule

ESTABLISHED_GAMES = 20
PERFORMANCE_MARGIN = 400
LOWER_BOUNDARY, UPPER_BOUNDARY = 2100, 2400
LOWEST_FLOOR, HIGHEST_EARNED_FLOOR, HIGHEST_FLOOR = 100, 2200, 2400
QUICK_START_GAMES = 10
CERTAIN_FROM = 1400  # from this difference the win expectancy rounds to 1.000


def win_expectancy(difference: int) -> int:
    """Return the expected score for a rating difference, in thousandths (D5)."""
    return int(1000 * logistic(difference, 400) + 0.5)


@rule
def performance(opponent: float, half_points: int) -> float:
    return opponent + PERFORMANCE_MARGIN * (half_points - 1)


@rule
def k_band(rating: int) -> int:
    return 0 if rating < LOWER_BOUNDARY else 1 if rating < UPPER_BOUNDARY else 2


@rule
def crossing(band: int, rising: bool) -> tuple[int, int]:
    """Equation III: the boundary by which a rating leaves the band, and the multiplier past it in hundredths."""
    if rising:
        return (LOWER_BOUNDARY, 75) if band == 0 else (UPPER_BOUNDARY, 66)
    return (UPPER_BOUNDARY, 150) if band == 2 else (LOWER_BOUNDARY, 133)


@rule
def past_boundary(rating: int, boundary: int, hundredths: int) -> int:
    return boundary + nearest((rating - boundary) * hundredths, 100)


@rule
def earned_floor(peak: int) -> int:
    return LOWEST_FLOOR if peak < 1600 else min(HIGHEST_EARNED_FLOOR, (peak - 200) // 100 * 100)


def least_prize(under: int) -> int | None:
    """The smallest prize, in dollars, that sets a floor at `under`; None if no prize does."""
    return 1000 if LOWEST_FLOOR <= under <= 2200 else {2300: 1500, 2400: 2000}.get(under)

"""US Chess's classes, norms and lifetime titles, which both of its rulebooks use."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from ratingbook.rulebooks.interface import (
    Column,
    Entrant,
    Flags,
    Floats,
    Ints,
    RuleTable,
    Section,
    most_meetings,
    note,
    noted,
    results_of,
    rule,
    state,
)

CLASSES = (
    ("Senior Master", 2400),
    ("Master", 2200),
    ("Expert", 2000),
    *zip("ABCDEFGHIJ", range(1800, -1, -200), strict=True),
)
TITLES = (
    "4th Category",
    "3rd Category",
    "2nd Category",
    "1st Category",
    "Candidate Master",
    "Life Master",
    "Life Senior Master",
)
LEVELS, LOWEST_LEVEL, LEVEL_STEP = len(TITLES), 1200, 200
NORMS_NEEDED, FEWEST_GAMES, MOST_MEETINGS = 5, 4, 2
RATING_NEEDED_FROM = 2000


@state
class NormEntrant(Entrant):
    rounded_after: int = 0  # the rating after the event


AnyNormEntrant = TypeVar("AnyNormEntrant", bound=NormEntrant)


@noted
class NormEarned(NamedTuple):
    levels: int


def no_norms(players: int) -> Ints:
    """Return an empty tally: for each level and player, the results that reached that level and no higher."""
    return np.zeros(LEVELS * players, dtype=np.int32)


@rule
def par(difference: int) -> int:
    """Return the score, in 800ths, that a player at the norm's level should make against one `difference` below it."""
    return max(0, 400 + difference) if difference <= 0 else min(800, 400 + 2 * difference)


@rule
def award_norms(section: Section[Any, AnyNormEntrant, Any, Any], norms: Column[int]) -> None:
    """Add the event's norms to the tally."""
    for entrant in section.entrants:
        if entrant.played < FEWEST_GAMES:
            continue
        reached, results = 0, results_of(entrant, section)
        while reached < LEVELS:
            level, margin = LOWEST_LEVEL + reached * LEVEL_STEP, 400 * entrant.half_points
            for result in results:
                margin -= par(level - section.entrants[result.opponent].rounded_after)
            if margin <= 800:
                break
            reached += 1
        if reached and most_meetings(entrant, section) <= MOST_MEETINGS:
            norms[(reached - 1) * section.player_count + entrant.player_number] += 1
            if entrant.watched:
                note(section.trace, entrant, NormEarned(reached))


def norm_words(reached: int) -> str:
    return (
        f"This result is a norm for {TITLES[reached - 1]} "
        f"({LOWEST_LEVEL + (reached - 1) * LEVEL_STEP}){' and the titles below it' * (reached > 1)}."
    )


def title_columns(norms: Ints, players: Ints, established: Flags, peak: Floats) -> dict[str, pl.Series]:
    """Return the columns `norm_title`, the highest title held, and `norms`, the count toward the next."""
    counts, held = np.zeros(len(players), dtype=np.int32), np.zeros(len(players), dtype=np.int8)
    toward_next, rounded_peak = counts.copy(), np.floor(peak + 0.5)
    for number, exactly in reversed(list(enumerate(norms.reshape(LEVELS, -1)))):
        level = LOWEST_LEVEL + number * LEVEL_STEP
        counts += exactly[players]  # a norm counts for the lower levels too
        holds = (counts >= NORMS_NEEDED) & established & ((level < RATING_NEEDED_FROM) | (rounded_peak >= level))
        held += holds
        np.copyto(toward_next, counts, where=held == 0)
    return {"norm_title": pl.Series([None, *TITLES], dtype=pl.String).gather(held), "norms": pl.Series(toward_next)}


def titles_table(heading: str) -> RuleTable:
    rows = [(title, str(LOWEST_LEVEL + at * LEVEL_STEP)) for at, title in enumerate(TITLES)]
    return RuleTable(heading, ("Title", "Level"), rows)

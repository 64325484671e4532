"""Refuses the games that the loops by game and by period skipped, as a player had no rating to start from."""

import numpy as np

from ratingbook.engine.loops import BLACK_UNRATED, NO_START, WHITE_UNRATED
from ratingbook.model.problems import MOST_LISTED, Doubt
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.declarations import GIVE_ROSTER, GIVE_START
from ratingbook.rulebooks.pool import Pool


def refuse_unrated(pool: Pool) -> None:
    season, games, record = pool.season, pool.season.games, pool.record
    refused = np.flatnonzero(pool.skipped > NO_START)
    sides = np.c_[games.white[refused], games.black[refused]].ravel()
    lacking = np.flatnonzero(pool.skipped[refused, None] - NO_START & np.array([WHITE_UNRATED, BLACK_UNRATED]))
    firsts = np.sort(lacking[np.unique(sides[lacking], return_index=True)[1]])
    problems, known = season.findings.problems, len(season.findings.problems)
    season.findings.at_rows(
        firsts,
        lambda seats: season.locate([refused[seat // 2] for seat in seats]),
        lambda seat: f"{quoted(record.name(sides[seat]))} has no first rating",
        GIVE_ROSTER,
        GIVE_START,
        code="no-start",
    )
    # Each problem says whom it is about, so that the desk can ask for that player's rating.
    for at, player in enumerate(sides[firsts[:MOST_LISTED]], known):
        problems[at] = problems[at]._replace(doubt=Doubt(record.name(player), ()))

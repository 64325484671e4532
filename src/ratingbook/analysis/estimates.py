"""A finished fit in rating points, with its errors.

Games fix only differences, and only within a group. So each strength is measured from the average of its group's
latest strengths, and its error is the error of that difference.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ratingbook.analysis.fit import DRIFT, POINTS, Fit, Progress, quietly
from ratingbook.analysis.groups import linked_groups
from ratingbook.model.arrays import Floats, Ints


class Estimates(NamedTuple):
    strength: Floats  # by knot
    error: Floats  # by knot: one standard deviation
    group: Ints  # by player
    error_now: Floats  # by career: that of its last knot, with the drift up to the last month of the history


def estimates(fit: Fit, ratings: Floats, progress: Progress = quietly) -> Estimates:
    """Each group is placed so that those of its players who have `ratings` keep their average."""
    evidence, careers = fit.evidence, fit.careers
    group = linked_groups(evidence.white, evidence.black, evidence.players)
    lasts, of_knot = careers.lasts(), group[careers.player] - 1
    of_last, sizes = of_knot[lasts], np.bincount(of_knot[lasts])

    strength, held = fit.strengths * POINTS, ratings[careers.player[lasts]]
    unanchored = np.bincount(of_last, ~np.isnan(held)) == 0
    gaps = np.where(unanchored[of_last], evidence.centre, held) - strength[lasts]
    strength += (np.bincount(of_last, np.nan_to_num(gaps)) / np.bincount(of_last, ~np.isnan(gaps)))[of_knot]

    variance = _variances(fit, of_knot, sizes, progress)
    idle = careers.time.max() - careers.time[lasts]
    now = variance[lasts] + idle * fit.constants.variances[DRIFT]
    return Estimates(strength, np.sqrt(variance) * POINTS, group, np.sqrt(now) * POINTS)


def _variances(fit: Fit, group: Ints, sizes: Ints, progress: Progress) -> Floats:
    """Return the variance of each knot less its group's average.

    It is exact within a career, and sampled outside it.
    """
    careers, curvature, knots = fit.careers, fit.curvature, fit.careers.knots
    lasts = careers.lasts()
    last, share = lasts[np.cumsum(careers.debut) - 1], 1 / sizes[group]
    is_last = np.zeros(knots)
    is_last[lasts] = 1
    own = curvature.own_variances()[0]
    variance: Floats = own - 2 * share * curvature.within_careers(is_last) + share**2 * own[last]
    averages = sparse.csr_array((share[lasts], (group[lasts], lasts)), shape=(len(sizes), knots))
    count, done = min(max(2_000_000 // knots, 32), 1000), 0
    for draw, implied in curvature.samples(count, 0.02):
        progress("Finding the errors", done, count)
        average = (averages @ draw[:, :knots].T).T[:, group] + share * (implied - draw)[:, last]
        variance += ((implied[:, :knots] - average) ** 2).sum(axis=0) / count
        done += len(draw)
    return variance

"""The whole-history model, and the learning of its constants. docs/analysis.md states it in words."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ratingbook.analysis.careers import CareerMonths
from ratingbook.analysis.draws import Draws
from ratingbook.analysis.evidence import Evidence
from ratingbook.analysis.groups import CIRCLES, circles
from ratingbook.analysis.solver import Curvature, Design, Likelihood, Prior, most_probable
from ratingbook.model.arrays import Floats, Ints

POINTS = 400 / math.log(10)
"""Rating points in one unit of log odds."""

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many steps of it are over, and how many there are at most."""

NEWCOMER, ROSTERED, DRIFT, GROWTH, CIRCLE = KINDS = range(5)
USUAL_VARIANCES = (np.array([250, 100, 50 / math.sqrt(12), 10, 30]) / POINTS) ** 2
"""Before any games: of a newcomer's strength, a roster rating's error, a month's drift, and two kinds of trend."""
_WIDEST = (np.array([600, 450, 300 / math.sqrt(12), 150, 450]) / POINTS) ** 2  # perfect scores ask for no limit at all
_FIRMNESS = 2 / 1.5**2  # the log of each is taken to lie about 1.5 from the usual
_ADVANTAGE = (30 / POINTS, 30 / POINTS)  # mean and standard deviation before any games
_NEWCOMERS_GAP = 200 / POINTS  # how far newcomers may be, as a body, from the roster's mean
_CLOSE_ENOUGH = np.array([0.02, 0.02, 0.02, 0.2, 0.2])  # in log variance; the trends' matter little
_STALE = 0.4  # in log variance
_ROUNDS, _MOST_BOOST = 25, 20


def quietly(doing: str, done: int, total: int) -> None:
    pass


def _damping(doubt: Floats) -> Floats:
    """Return the factor that shrinks a lead so as to average the logistic curve over a Gaussian of this variance."""
    return 1 / np.sqrt(1 + math.pi / 8 * doubt)


class Constants(NamedTuple):
    variances: Floats = USUAL_VARIANCES
    draws: Draws = Draws()


class Outlook(NamedTuple):
    """What is believed of every player at one time, in log odds from the centre."""

    mean: Floats
    variance: Floats
    advantage: float = _ADVANTAGE[0]
    draws: Draws = Draws()

    @classmethod
    def before_games(cls, evidence: Evidence, variances: Floats = USUAL_VARIANCES) -> "Outlook":
        mean = (evidence.brought - evidence.centre) / POINTS
        return cls(np.nan_to_num(mean), variances[np.where(np.isnan(mean), NEWCOMER, ROSTERED)])

    def leads(self, white: Ints, black: Ints) -> Floats:
        """The log odds of White's expected score. Doubt about the two players draws it towards even."""
        doubt = self.variance[white] + self.variance[black]
        leads: Floats = (self.mean[white] - self.mean[black] + self.advantage) * _damping(doubt)
        return leads

    def chances(self, white: Ints, black: Ints) -> tuple[Floats, Floats, Floats]:
        """Return the chances that White wins, draws and loses."""
        return self.draws.chances(self.leads(white, black), (self.mean[white] + self.mean[black]) / 2)


def _growth(experience: Ints) -> Floats:
    """Curves that let strength rise over a player's first few, tens and hundreds of games."""
    return np.stack([2 * experience / (experience + 2), np.log1p(experience / 10), np.log1p(experience / 100)])


class Fit:
    """Strengths through time, from these games alone. An `earlier` fit lends its constants and its starting point."""

    def __init__(self, evidence: Evidence, earlier: "Fit | None" = None) -> None:
        self.evidence = evidence
        self.careers = careers = CareerMonths.of(evidence.white, evidence.black, evidence.month)
        self.constants: Constants = earlier.constants if earlier else Constants()
        new = np.isnan(evidence.brought)
        rostered = ~new[careers.player]
        # With no roster rating to go by, a player is expected to be like other newcomers, and like their own circle.
        self._origins = np.vstack([new, new * circles(evidence.white, evidence.black, evidence.players)])
        self.design = Design(careers, np.vstack([self._origins[:, careers.player], _growth(careers.experience())]))
        shared = np.r_[_ADVANTAGE[0], np.zeros(len(self.design.trends))]
        # A move's variance is its span times the variance of its kind; White's advantage and the gap have no kind.
        kinds = np.where(careers.debut, np.where(rostered, ROSTERED, NEWCOMER), DRIFT)
        self._kind = np.r_[kinds, len(KINDS), len(KINDS), [CIRCLE] * CIRCLES, [GROWTH] * (len(shared) - 2 - CIRCLES)]
        fixed = np.array([_ADVANTAGE[1], _NEWCOMERS_GAP if rostered.any() else 1e-3]) ** 2
        self._span = np.r_[np.maximum(careers.pauses(), 1), fixed, np.ones(len(shared) - 2)]
        opening = Outlook.before_games(evidence).mean[careers.player]
        self._means = np.r_[np.where(careers.debut, opening, 0), shared]
        self._doubt: Floats = np.zeros(careers.knots)  # each knot's variance
        if earlier:
            self._doubt = careers.carried_over(earlier.careers, earlier._doubt, self._doubt)
            opening, shared = careers.carried_over(earlier.careers, earlier.strengths, opening), earlier.shared.copy()
            # The circles turn a little from month to month, so their old effect is stated in the new terms.
            old, now = earlier._origins[1:], self._origins[1:] * earlier._origins[1:].any(axis=0)
            shared[2 : 2 + CIRCLES] = np.linalg.lstsq(now @ now.T, now @ (shared[2 : 2 + CIRCLES] @ old), 1e-6)[0]
        self.x: Floats = np.r_[opening, shared]
        self.curvature: Curvature

    @property
    def strengths(self) -> Floats:
        return self.x[: self.careers.knots]

    @property
    def shared(self) -> Floats:
        """White's advantage, then the trends' coefficients."""
        return self.x[self.careers.knots :]

    def _games(self) -> tuple[Floats, Floats, Floats]:
        """Each game's lead, as damped by doubt; its level; and the damping."""
        white, black = self.x[self.careers.white], self.x[self.careers.black]
        # Beyond this much doubt a posterior is one-sided, as after a perfect score, and no Gaussian describes it.
        damping = _damping(np.minimum(self._doubt[self.careers.white] + self._doubt[self.careers.black], 2.5))
        return (white - black + self.shared[0]) * damping, (white + black) / 2, damping

    def _prior(self) -> Prior:
        return Prior(self._means, 1 / (np.r_[self.constants.variances, 1][self._kind] * self._span))

    def settle(self, points: float) -> "Fit":
        """Find the strengths under the present constants, until a step is smaller than `points`."""
        lead, level, damping = self._games()
        likelihood = Likelihood(self.evidence.score, self.constants.draws.weights(lead, level), damping)
        self.x, self.curvature = most_probable(self.design, self._prior(), likelihood, self.x, points / POINTS)
        self._doubt = self.curvature.own_variances()[0]
        return self

    def learn(self, progress: Progress = quietly) -> "Fit":
        """Find the constants that make the results likeliest, with the strengths integrated out."""
        last_step, boost = np.zeros(len(KINDS)), np.ones(len(KINDS))
        found_at: Floats | None = None
        for done in range(_ROUNDS):
            progress("Learning the constants", done, _ROUNDS)
            self.settle(20)
            variances, draws = self.constants
            # Dear to find and slow to change, so found again only when a variance has moved some way.
            if found_at is None or np.abs(np.log(variances / found_at)).max() > _STALE:
                trends, found_at = self._trends_determined(), variances
            step = self._step(trends)
            # The plain update creeps when games say little, so the last two steps estimate how far there is to go.
            shrinkage = step / np.where(last_step == 0, np.inf, last_step)
            boost = np.clip(boost / np.maximum(1 - shrinkage, 0.25), 1, _MOST_BOOST) if done > 1 else boost
            last_step, stride = step, np.clip(boost * step, -1.5, np.minimum(np.log(_WIDEST / variances), 1.5))
            new_draws = draws.learnt(*self._games()[:2], self.evidence.score)
            self.constants = Constants(variances * np.exp(stride), new_draws)
            if (np.abs(stride) < _CLOSE_ENOUGH).all() and np.abs(np.subtract(draws, new_draws)).max() < 0.02:
                break
        return self

    def _trends_determined(self) -> Floats:
        """The share of each trend's prior variance that the games take away."""
        unknowns = range(self.careers.knots + 2, self.design.size)
        return np.array([1 - self.curvature.variance(each) * self.curvature.precision[each] for each in unknowns])

    def _step(self, trends: Floats) -> Floats:
        """MacKay's update of the log variances: each kind's squared moves, over the number that games determine."""
        design, knots = self.design, self.careers.knots
        variance, covariance = self.curvature.own_variances()
        doubt = np.r_[variance, np.zeros(design.size - knots)]
        doubt[1:knots] += design.follows * (variance[:-1] - 2 * covariance)
        count = min(max(40_000 // knots, 1), 32)
        for _, implied in self.curvature.samples(count, 0.05):
            doubt += (design.moves(implied) ** 2).sum(axis=0) / count
        shares = 1 - doubt * self.curvature.precision
        shares[knots + 2 :] = trends
        determined = np.maximum(np.bincount(self._kind, shares)[:-1], 0)
        squares = np.bincount(self._kind, (design.moves(self.x) - self._means) ** 2 / self._span)[:-1]
        pull = _FIRMNESS * np.log(USUAL_VARIANCES / self.constants.variances)
        wider = squares / self.constants.variances + _FIRMNESS + np.maximum(pull, 0)
        step: Floats = np.log(wider / (determined + _FIRMNESS + np.maximum(-pull, 0)))
        return step

    def outlook(self, month: int) -> Outlook:
        """Every player in a month after the games, those who have not played too."""
        careers, variances = self.careers, self.constants.variances
        lasts = careers.lasts()
        seen = careers.player[lasts]
        trends = np.vstack([self._origins, _growth(self.evidence.games_each())])
        trends[:, seen] -= self.design.trends[:, lasts]
        mean, variance, *_ = Outlook.before_games(self.evidence, variances)
        mean[seen] = self.x[lasts]
        idle = np.maximum(month - careers.time[lasts], 0)
        variance[seen] = 1 / self.curvature.pivots[lasts] + variances[DRIFT] * idle
        return Outlook(mean + self.shared[1:] @ trends, variance, float(self.shared[0]), self.constants.draws)

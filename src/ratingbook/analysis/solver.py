"""The most probable strengths, and the Gaussian that approximates the posterior around them.

Everything is in log odds. The unknowns are the knots, then White's advantage, then one coefficient for each trend:
a quantity known at each knot, such as experience, with which strength is expected to rise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.special import expit

from ratingbook.analysis.careers import CareerMonths
from ratingbook.model.arrays import PIECE, Floats

_ERAS = 48
_BATCH = 2_000_000  # numbers in one block of samples


class Prior(NamedTuple):
    """A Gaussian on each move: a debut's strength, a later knot's change, or one of the shared unknowns."""

    mean: Floats
    precision: Floats


class Likelihood(NamedTuple):
    """By game: White's score, how much it tells, and the factor by which doubt about the players flattens the curve."""

    score: Floats
    weight: Floats
    damping: Floats


class Design:
    """The linear maps from the unknowns to each game's lead and to each move."""

    def __init__(self, careers: CareerMonths, trends: Floats) -> None:
        """`trends` has a row for each trend and a column for each knot."""
        self.knots = careers.knots
        knots, games, shared = careers.knots, len(careers.white), 1 + len(trends)
        self.size = knots + shared
        columns = np.stack([careers.white, careers.black, np.full(games, knots, dtype=np.int32)], axis=1)
        self.leads = sparse.csr_array(
            (np.tile([1.0, -1.0, 1.0], games), columns.ravel(), np.arange(0, 3 * games + 1, 3, dtype=np.int32)),
            shape=(games, self.size),
        )
        self._from_leads = self.leads.T
        # The games by knot, as the parts of a sparse matrix: where each knot's begin, the opponent, and the game.
        self.first_sides = np.r_[0, np.cumsum(careers.games)].astype(np.int32)
        self.opponents = np.concatenate([careers.black, careers.white]).take(careers.sides)
        self.side_games = np.where(careers.sides < games, careers.sides, careers.sides - games)
        self.follows = (~careers.debut[1:]).astype(np.float64)
        self.trends, self.rises = trends, trends.copy()
        self.rises[:, 1:] -= self.follows * trends[:, :-1]
        self.shared_leads = np.ones((shared, games), dtype=np.float32)  # these only steer the solver
        for row, trend in zip(self.shared_leads[1:], trends, strict=True):
            np.subtract(trend.take(careers.white), trend.take(careers.black), out=row)
        # Games cannot see a shift of everyone in one era, so the solver is told about those directions.
        time = careers.time.astype(np.int64) - careers.time.min()
        era = time * _ERAS // (time.max() + 1)
        self.era = (np.cumsum(np.bincount(era) > 0) - 1)[era]
        self.eras = sparse.csr_array((np.ones(knots), self.era.astype(np.int32), np.arange(knots + 1, dtype=np.int32)))
        self.by_era, self.era_pairs = self.eras.T, self.era[:-1] * self.eras.shape[1] + self.era[1:]

    def moves(self, x: Floats) -> Floats:
        """Return the size of each move. Like every method here, it takes one vector of unknowns or a stack of them."""
        knots, moves = self.knots, np.empty_like(x)
        moves[..., 0] = moves[..., knots:] = 0
        np.multiply(self.follows, x[..., : knots - 1], out=moves[..., 1:knots])
        if len(self.rises):
            moves[..., :knots] += x[..., knots + 1 :] @ self.rises
        return np.subtract(x, moves, out=moves)

    def from_moves(self, pull: Floats) -> Floats:
        """The transpose of `moves`."""
        knots, x = self.knots, np.empty_like(pull)
        np.multiply(self.follows, pull[..., 1:knots], out=x[..., : knots - 1])
        x[..., knots - 1 : knots + 1] = 0
        x[..., knots + 1 :] = pull[..., :knots] @ self.rises.T
        return np.subtract(pull, x, out=x)

    def from_leads(self, pull: Floats) -> Floats:
        x: Floats = (self._from_leads @ pull.T).T
        return x


class Curvature:
    """The posterior's precision matrix, which is never formed.

    Within one career it is tridiagonal and is solved directly; conjugate gradients supply the ties between careers.
    """

    def __init__(self, design: Design, prior: Prior, information: Floats) -> None:
        self.design, self.precision, self.information = design, prior.precision, information
        knots = design.knots
        self.beside = -design.follows * prior.precision[1:knots]
        sides = information.take(design.side_games)
        self._meetings = sparse.csr_array((sides, design.opponents, design.first_sides), shape=(knots, design.size))
        self._played = np.add.reduceat(sides, design.first_sides[:-1])
        self._with_advantage = design.from_leads(information)[: knots + 1]
        self.diagonal = prior.precision[:knots] + self._played
        self.diagonal[:-1] -= self.beside
        self.pivots, self.multipliers, _ = lapack.dpttrf(self.diagonal, self.beside)
        self._broad = cho_factor(self._broad_matrix())

    def _broad_matrix(self) -> Floats:
        """The precision along the broad directions: each era's level, White's advantage, and each trend as a whole."""
        design, knots = self.design, self.design.knots
        eras = design.eras.shape[1]
        links = np.bincount(design.era_pairs, self.beside, eras * eras).reshape(eras, eras)
        own = design.by_era @ self.precision[:knots] - links.sum(axis=1)
        matrix = np.zeros((eras + design.size - knots,) * 2)
        matrix[:eras, :eras] = links + links.T + np.diag(own)
        matrix[eras:, eras:] = np.diag(self.precision[knots:])
        for first in range(0, len(self.information), PIECE):
            leads = design.shared_leads[:, first : first + PIECE] * np.sqrt(self.information[first : first + PIECE])
            matrix[eras:, eras:] += leads @ leads.T
        return matrix

    def times(self, x: Floats) -> Floats:
        """The matrix times each row of `x`: the prior's part, then the games' part among knots and the advantage."""
        design, knots = self.design, self.design.knots
        moves = design.moves(x)
        moves *= self.precision
        product = design.from_moves(moves)
        of_knots, spare = product[:, :knots], moves[:, :knots]
        of_knots -= (self._meetings @ x.T).T
        of_knots += np.multiply(self._played, x[:, :knots], out=spare)
        of_knots += np.multiply(self._with_advantage[:knots], x[:, knots, None], out=spare)
        product[:, knots] += x[:, : knots + 1] @ self._with_advantage
        return product

    def within_careers(self, pull: Floats) -> Floats:
        """Solve for the knots as if opponents and shared unknowns were known."""
        solved: Floats = lapack.dpttrs(self.pivots, self.multipliers, pull[..., : self.design.knots].T)[0].T
        return solved

    def _roughly(self, pull: Floats) -> Floats:
        design, knots, eras = self.design, self.design.knots, self.design.eras.shape[1]
        broad = np.hstack([(design.by_era @ pull[:, :knots].T).T, pull[:, knots:]])
        broad[:, eras + 1 :] += pull[:, :knots] @ design.trends.T
        broad = cho_solve(self._broad, broad.T, check_finite=False).T
        x = np.empty_like(pull)
        np.add(self.within_careers(pull), (design.eras @ broad[:, :eras].T).T, out=x[:, :knots])
        if len(design.trends):
            x[:, :knots] += broad[:, eras + 1 :] @ design.trends
        x[:, knots:] = broad[:, eras:]
        return x

    def solve(self, pull: Floats, tolerance: float) -> Floats:
        """Preconditioned conjugate gradients, on each row of `pull`."""
        x, left = np.zeros_like(pull), pull.copy()
        direction = self._roughly(left)
        size = np.vecdot(left, direction)[:, None]
        enough = size * tolerance**2 + 1e-24
        for _ in range(1000):
            if (size <= enough).all():
                break
            bent = self.times(direction)
            stride = size / (np.vecdot(direction, bent)[:, None] + 1e-300)
            x += stride * direction
            left -= stride * bent
            rough = self._roughly(left)
            before, size = size, np.vecdot(left, rough)[:, None]
            direction *= size / (before + 1e-300)
            direction += rough
        return x

    def own_variances(self) -> tuple[Floats, Floats]:
        """Each knot's variance, and its covariance with the next, if everything outside its career were known."""
        backward = lapack.dpttrf(self.diagonal[::-1], self.beside[::-1])[0][::-1]
        variance = 1 / (self.pivots + backward - self.diagonal)
        return variance, -self.multipliers * variance[1:]

    def variance(self, unknown: int) -> float:
        """Return the variance of one unknown, to within about 2%."""
        return float(self.solve(np.eye(1, self.design.size, unknown), 0.1)[0, unknown])

    def samples(self, count: int, tolerance: float) -> Iterator[tuple[Floats, Floats]]:
        """Blocks of draws from the posterior, less its mean, each with what the rest of the draw implies for a career.

        A variance is `own_variances` plus the mean square of the second part, so only a small share of it is left to
        chance. The seed is fixed, so the same games give the same figures.
        """
        design, rng = self.design, np.random.default_rng(0)
        games = len(self.information)
        most = max(1, _BATCH // (design.size + games))
        for done in range(0, count, most):
            rows = min(most, count - done)
            pull = design.from_moves(np.sqrt(self.precision) * rng.standard_normal((rows, design.size)))
            pull += design.from_leads(np.sqrt(self.information) * rng.standard_normal((rows, games)))
            draw = self.solve(pull, tolerance)
            implied = draw.copy()
            implied[:, : design.knots] -= self.within_careers(self.times(draw))
            yield draw, implied


def most_probable(
    design: Design, prior: Prior, likelihood: Likelihood, x: Floats, tolerance: float
) -> tuple[Floats, Curvature]:
    """Newton's method from `x`, until a step moves nothing by more than `tolerance`. The problem is convex."""
    score, weights, damping = likelihood

    def cost(lead: Floats, moves: Floats) -> float:
        softplus = np.maximum(lead, 0) + np.log1p(np.exp(-np.abs(damping * lead))) / damping
        return float(weights @ (softplus - score * lead) + 0.5 * prior.precision @ moves**2)

    lead, moves = design.leads @ x, design.moves(x) - prior.mean
    for done in range(100):
        expected = expit(damping * lead)
        curvature = Curvature(design, prior, weights * damping * expected * (1 - expected))
        pull = design.from_leads(weights * (score - expected)) - design.from_moves(prior.precision * moves)
        step = curvature.solve(pull[None], 0.05 if done else 0.3)[0]  # a first step is rough however well it is solved
        lead_step, moves_step, stride = design.leads @ step, design.moves(step), 1.0
        # Unless a lead moves far and towards even, the curvature cannot grow enough for the step to overshoot.
        if (np.abs(lead) - np.abs(lead + lead_step) * (lead * (lead + lead_step) > 0)).max() > 0.5:
            now = cost(lead, moves)
            while stride > 1e-6 and cost(lead + stride * lead_step, moves + stride * moves_step) > now:
                stride /= 2
        x, lead, moves = x + stride * step, lead + stride * lead_step, moves + stride * moves_step
        if np.abs(step[: design.knots]).max() < (tolerance if done else tolerance / 2):
            break
    return x, curvature

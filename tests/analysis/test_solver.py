"""The sparse machinery against the same sums done with dense matrices."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import ratingbook
from ratingbook.analysis.careers import CareerMonths
from ratingbook.analysis.draws import Draws
from ratingbook.analysis.fit import POINTS
from ratingbook.analysis.solver import Design, Likelihood, Prior, most_probable


def dense(careers, trends):
    knots, size = careers.knots, careers.knots + 1 + len(trends)
    leads, moves = np.zeros((len(careers.white), size)), np.eye(size)
    for game, (white, black) in enumerate(zip(careers.white, careers.black, strict=True)):
        leads[game, [white, black, knots]] = 1, -1, 1
    for knot in range(knots):
        moves[knot, knots + 1 :] = -trends[:, knot]
        if knot and careers.player[knot] == careers.player[knot - 1]:
            moves[knot, knot - 1] = -1
            moves[knot, knots + 1 :] += trends[:, knot - 1]
    return leads, moves


@pytest.mark.parametrize("seed", range(4))
def test_the_optimum_is_that_of_a_general_optimiser(seed):
    rng = np.random.default_rng(seed)
    white = rng.integers(8, size=60)
    careers = CareerMonths.of(white, (white + rng.integers(1, 8, size=60)) % 8, rng.integers(-3, 3, size=60))
    trends = rng.normal(size=(2, careers.knots))
    design, (leads, moves) = Design(careers, trends), dense(careers, trends)
    prior = Prior(rng.normal(size=design.size), rng.uniform(0.2, 20, design.size))
    score, weight, damping = rng.integers(3, size=60) / 2, rng.uniform(1, 2, 60), rng.uniform(0.7, 1, 60)

    def cost(x):
        expected = expit(damping * (leads @ x))
        misfit = -score * np.log(expected) - (1 - score) * np.log1p(-expected)
        return weight / damping @ misfit + prior.precision @ (moves @ x - prior.mean) ** 2 / 2

    far_off = rng.normal(0, 10, design.size)
    found, _ = most_probable(design, prior, Likelihood(score, weight, damping), far_off, 1e-8)
    assert found == pytest.approx(minimize(cost, np.zeros(design.size)).x, abs=1e-3)


def test_errors_are_those_of_the_inverted_precision_matrix(club):
    found = ratingbook.strength(club)
    careers, curvature = found.fit.careers, found.fit.curvature
    leads, moves = dense(careers, found.fit.design.trends)
    covariance = np.linalg.inv(leads.T * curvature.information @ leads + moves.T * curvature.precision @ moves)
    from_average = np.eye(careers.knots, len(covariance))
    from_average[:, careers.lasts()] -= 1 / 24
    exact = np.sqrt(np.diag(from_average @ covariance @ from_average.T)) * POINTS
    assert found.history["error"].to_numpy() == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("base", [-6, -0.4, 0.7, 2.5])
def test_chances_keep_the_expected_score_and_follow_davidson(base):
    lead, level = np.linspace(-6, 6, 25), np.linspace(-1, 1, 25)
    win, draw, loss = Draws(base, 0.3).chances(lead, level)
    assert win + draw / 2 == pytest.approx(expit(lead))
    assert win + draw + loss == pytest.approx(1)
    assert draw == pytest.approx(np.exp(base + 0.3 * level) * np.sqrt(win * loss))

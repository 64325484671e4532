"""How an expected score divides into wins, draws and losses.

Davidson's rule, draw = nu * sqrt(win * loss), is solved for the given expected score, so strengths keep the Elo scale.
The log of nu is a straight line in the two players' mean strength.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ratingbook.model.arrays import Floats

_WIDEST_LEAD = 12.0  # about 2,000 points; beyond it a loss's chance would round to nothing
_ENOUGH_GAMES = 100_000


class Draws(NamedTuple):
    base: float = -0.4  # one game in four between equals
    slope: float = 0.1

    def chances(self, lead: Floats, level: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the chances of a win, a draw and a loss. `lead` is the log odds of the expected score."""
        expected = expit(np.clip(lead, -_WIDEST_LEAD, _WIDEST_LEAD))
        spread = expected * (1 - expected)
        rarity = np.exp(-2 * np.clip(self.base + self.slope * level, -10, 3))
        draw = 2 * spread / (0.5 + np.sqrt(0.25 + spread * (4 * rarity - 1)))
        return expected - draw / 2, draw, 1 - expected - draw / 2

    def weights(self, lead: Floats, level: Floats) -> Floats:
        """Return how many coin tosses a game is worth as evidence. Draws make scores vary less than tosses do."""
        win, draw, loss = self.chances(lead, level)
        weights: Floats = 1 / (1 - draw / ((2 * win + draw) * (2 * loss + draw)))
        return weights

    def learnt(self, lead: Floats, level: Floats, score: Floats) -> "Draws":
        """The most probable line, by Fisher scoring from this one."""
        every = len(score) // _ENOUGH_GAMES + 1
        lead, level, score = (np.ascontiguousarray(each[::every]) for each in (lead, level, score))
        terms, line = np.stack([np.ones_like(level), level]), np.array(self)
        usual, firmness = np.array(Draws()), np.array([1.0, 0.15]) ** -2
        for _ in range(20):
            win, draw, loss = Draws(*line).chances(lead, level)
            win, loss = np.maximum(win, 1e-15), np.maximum(loss, 1e-15)
            information = 1 / (1 / draw + 0.25 / win + 0.25 / loss)
            surprise = np.where(score == 0.5, 1 / draw, -0.5 / np.where(score == 1, win, loss))
            step = np.linalg.solve(
                (terms * information) @ terms.T + np.diag(firmness),
                terms @ (surprise * information) - firmness * (line - usual),
            )
            line += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 0.01:
                break
        return Draws(*line.tolist())

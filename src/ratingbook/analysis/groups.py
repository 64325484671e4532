"""Who meets whom: groups that never met, and groups that rarely do."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from ratingbook.model.arrays import Floats, Ints

RARELY = 0.05
"""Two groups rarely meet if under this share of the smaller one's games are against the other."""
FEWEST_PLAYERS, FEWEST_GAMES, MOST_CUTS = 4, 30, 11
NO_GROUP, CIRCLES = 0, 3


def linked_groups(white: Ints, black: Ints, players: int) -> Ints:
    """Number the groups of players who are joined by games, the largest as 1. A player with no games has NO_GROUP."""
    meetings = _meetings(white, black, players)
    return _by_size(connected_components(meetings, directed=False)[1], meetings)


def close_groups(white: Ints, black: Ints, players: int) -> Ints:
    """Like `linked_groups`, with the groups cut further wherever the two sides rarely meet."""
    meetings, group = _meetings(white, black, players), linked_groups(white, black, players)
    waiting, cuts = list(range(1, min(int(group.max(initial=0)), MOST_CUTS) + 1)), 0
    while waiting and cuts < MOST_CUTS:
        number = waiting.pop(0)
        members = np.flatnonzero(group == number)
        side = _loose_side(meetings[members][:, members])
        if len(side):
            group[members[side]] = new = group.max() + 1
            waiting += [number, new]
            cuts += 1
    return _by_size(group, meetings)


def circles(white: Ints, black: Ints, players: int) -> Floats:
    """Place the players on scales, found from the pairings alone, on which those who meet lie close together.

    Each scale is a row. Sections, divisions and regions show up here. Where everyone meets everyone, all are near zero.
    """
    meetings, found = _meetings(white, black, players), np.zeros((CIRCLES, players))
    active = np.flatnonzero(meetings.sum(axis=1))
    if len(active) >= 2 * FEWEST_PLAYERS:
        values, vectors = _axes(meetings[active][:, active], CIRCLES)
        vectors -= vectors.mean(axis=1, keepdims=True)
        found[:, active] = vectors / (vectors.std(axis=1, keepdims=True) + 1e-9) * np.maximum(values, 0)[:, None] ** 2
    return found


def _meetings(white: Ints, black: Ints, players: int) -> sparse.csr_array:
    one_way = sparse.csr_array((np.ones(len(white)), (white, black)), shape=(players, players))
    return one_way + one_way.T


def _by_size(label: Ints, meetings: sparse.csr_array) -> Ints:
    active = meetings.sum(axis=1) > 0
    sizes = np.bincount(label, active)
    rank = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.where(active, rank[label], NO_GROUP)


def _axes(meetings: sparse.csr_array, count: int) -> tuple[Floats, Floats]:
    """The leading eigenvalues and eigenvectors of a walk from opponent to opponent, but for the constant one."""
    games = meetings.sum(axis=1)
    # A few imagined games against everyone keep a stray pair of players from passing for a group.
    extra = 0.1 * games.mean()
    root = np.sqrt(games + extra)
    first = root / np.linalg.norm(root)

    def walk(x: Floats) -> Floats:
        walked: Floats = (meetings @ (x / root) + extra * (x / root).mean()) / root - first * (first @ x) + 2 * x
        return walked

    operator = LinearOperator(meetings.shape, walk, dtype=np.float64)
    values, vectors = eigsh(operator, count, which="LA", tol=2e-3, rng=0)
    return values - 2, vectors.T / root


def _loose_side(meetings: sparse.csr_array) -> Ints:
    """One side of the weakest cut along the graph's second eigenvector; nobody if that cut is not weak."""
    players, games = meetings.shape[0], meetings.sum(axis=1)
    if players < 2 * FEWEST_PLAYERS or games.sum() < 4 * FEWEST_GAMES:
        return np.zeros(0, dtype=np.int64)
    order = np.argsort(_axes(meetings, 1)[1][0])
    place, pairs = np.argsort(order), meetings.tocoo()
    crossing = np.cumsum(
        np.bincount(place[pairs.row], pairs.data * np.sign(place[pairs.col] - place[pairs.row]), players)
    )
    seats = np.cumsum(games[order])
    smaller, size = np.minimum(seats, seats[-1] - seats), np.arange(1, players + 1)
    large = (np.minimum(size, players - size) >= FEWEST_PLAYERS) & (smaller >= 2 * FEWEST_GAMES)
    share = np.where(large, 2 * crossing / np.maximum(smaller + crossing, 1), 1)
    return order[: share.argmin() + 1 if share.min() < RARELY else 0]

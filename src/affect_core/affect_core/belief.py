"""Summaries of a belief over the affect lattice."""

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.types import Array

_HALF_CELL = AFFECT.spacing / 2
_EDGES = np.append(AFFECT.axis - _HALF_CELL, AFFECT.reach + _HALF_CELL).clip(-1, 1)
_V, _A = AFFECT.nodes.T
_POWERS = np.stack([_V, _A, _V * _V, _V * _A, _V * _A, _A * _A])
_WITHIN_CELL = np.eye(2) * AFFECT.spacing**2 / 12
_BAND = np.array([0.05, 0.95])


def summarise(belief: Array, span: Array) -> tuple[Array, Array, Array]:
    """The mean (2,), covariance (2, 2) and 5–95% bands (2, 2), with each cell taken as uniform.

    Args:
        belief: Probabilities of the affect nodes, (E,).
        span: The valence and arousal at the lattice's edge, (2,).
    """
    moments = _POWERS @ belief
    mean = moments[:2]
    covariance = moments[2:].reshape(2, 2) - mean * mean[:, None] + _WITHIN_CELL
    square = belief.reshape(AFFECT.side, AFFECT.side)
    below = np.zeros((2, AFFECT.side + 1))
    below[0, 1:], below[1, 1:] = square.sum(1), square.sum(0)
    band = np.array([np.interp(_BAND, each, _EDGES) for each in below.cumsum(1)])
    return mean * span, covariance * span * span[:, None], band * span[:, None]

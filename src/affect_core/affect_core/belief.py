"""Summaries of a belief over the affect lattice."""

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.types import Array

_HALF_CELL = AFFECT.spacing / 2
_EDGES = np.append(AFFECT.axis - _HALF_CELL, AFFECT.reach + _HALF_CELL).clip(-1, 1)
_V, _A = AFFECT.nodes.T
_POWERS = np.stack([_V, _A, _V * _V, _V * _A, _A * _A])
_WITHIN_CELL = AFFECT.spacing**2 / 12
_BAND = np.array([0.05, 0.95])
_BELOW = np.tri(AFFECT.side + 1, AFFECT.side, -1)  # Sums the cells below each edge.
_ONES = np.ones(AFFECT.side)


def summarise(belief: Array, span: Array) -> tuple[Array, Array, Array]:
    """The mean (2,), covariance (2, 2) and 5–95% bands (2, 2), with each cell taken as uniform.

    Args:
        belief: Probabilities of the affect nodes, (E,).
        span: The valence and arousal at the lattice's edge, (2,).
    """
    v, a, vv, va, aa = (_POWERS @ belief).tolist()
    across = va - v * a
    covariance = np.array(
        [[vv - v * v + _WITHIN_CELL, across], [across, aa - a * a + _WITHIN_CELL]]
    )
    square, by_row = belief.reshape(AFFECT.side, AFFECT.side), span[:, None]
    band = [
        np.interp(_BAND, _BELOW @ margin, _EDGES) for margin in (square @ _ONES, _ONES @ square)
    ]
    return span * (v, a), covariance * span * by_row, by_row * band

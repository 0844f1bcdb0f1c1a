"""From facial actions to the shape of each part of the face, without flicker."""

import math

import numpy as np

from affect_core.types import ACTIONS, Array
from affect_mimicry.command import BROWS, MOUTHS, RESTING_LIDS

THRESHOLD = 0.21  # What a shape must score to beat the resting one.
LOYALTY = 0.09  # What a shape must lead the one on show by.
SMOOTHING_S = 0.08


class Part[Shape]:
    """Scores each shape by a weighted sum of action units, and shows the best one.

    Args:
        weights: For each shape, by action unit. The first shape is the resting one.
        hold_s: The least time that a shape stays on show.
    """

    def __init__(self, weights: dict[Shape, dict[int, float]], hold_s: float) -> None:
        self._shapes, self._hold_s = list(weights), hold_s
        units = [int(name[2:4]) for name in ACTIONS]
        self._weights = np.array(
            [[row.get(unit, 0.0) for unit in units] for row in weights.values()]
        )
        self._scores = np.zeros(len(weights))
        self._shown, self._held_s = 0, math.inf

    def step(self, elapsed_s: float, actions: Array) -> Shape:
        self._scores += -math.expm1(-elapsed_s / SMOOTHING_S) * (
            self._weights @ actions - self._scores
        )
        self._scores[0] = THRESHOLD
        self._held_s += elapsed_s
        best = int(self._scores.argmax())
        leads = self._scores[best] > self._scores[self._shown] + LOYALTY
        if leads and self._held_s >= self._hold_s:
            self._shown, self._held_s = best, 0.0
        return self._shapes[self._shown]


def brows() -> Part[str]:
    rest, arch, inner_raised, lowered = BROWS
    weights: dict[str, dict[int, float]] = {
        rest: {},
        arch: {2: 1.0, 4: -0.5},
        inner_raised: {1: 1.2, 2: -0.6},
        lowered: {4: 1.0, 1: -0.7},
    }
    return Part(weights, hold_s=0.4)


def mouth() -> Part[str]:
    rest, smile, frown, wide = MOUTHS
    weights: dict[str, dict[int, float]] = {
        rest: {},
        smile: {12: 1.0, 15: -0.5},
        frown: {15: 1.1, 23: 0.2, 12: -0.5},
        wide: {26: 1.0, 20: 0.2, 12: -0.5},
    }
    return Part(weights, hold_s=0.4)


def eyelids() -> Part[float]:
    """Lids wear and jam, so they have three places and move seldom."""
    weights: dict[float, dict[int, float]] = {
        RESTING_LIDS: {},
        1.0: {5: 1.0},
        0.6: {7: 0.8, 45: 1.5, 5: -1.0},
    }
    return Part(weights, hold_s=1.5)

"""The linear dynamical system behind a body signal's wavelet windows (first paper, Eq. 14–15)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from affect_core.types import Array

STATES = 7
START_VARIANCE = 1e3


@dataclass(frozen=True)
class LinearSystem:
    """v(t) = A v(t−1) + B u(t) + N(0, I) and r(t) = C v(t) + N(0, diag 1/ρ), once a second.

    Attributes:
        transition: A, (k, k).
        control: B, (k, inputs).
        emission: C, (p, k).
        precision: ρ, (p,).
    """

    transition: Array
    control: Array
    emission: Array
    precision: Array

    @cached_property
    def information(self) -> tuple[Array, Array]:
        """Cᵀρ and CᵀρC: what one window adds to the state's precision form."""
        weighted = self.emission.T * self.precision
        return weighted, weighted @ self.emission


class Filter:
    """The Kalman filter of an undriven system."""

    def __init__(self, system: LinearSystem) -> None:
        self._system = system
        self._unit = np.eye(len(system.transition))
        self._mean: Array = np.zeros(len(self._unit))
        self._covariance: Array = START_VARIANCE * self._unit

    def step(self, window: Array | None) -> Array:
        """The state's mean after one more second, given its window (p,) if that was measured."""
        A = self._system.transition
        mean, covariance = A @ self._mean, A @ self._covariance @ A.T + self._unit
        if window is not None:
            weighted, gained = self._system.information
            covariance = np.linalg.solve(self._unit + covariance @ gained, covariance)
            mean = mean + covariance @ (weighted @ window - gained @ mean)
        elif covariance.trace() > 1e6 * START_VARIANCE:  # A long gap must not overflow.
            mean, covariance = 0 * mean, START_VARIANCE * self._unit
        self._mean, self._covariance = mean, (covariance + covariance.T) / 2
        return mean

"""The top-down Kalman filter of facial actions (second paper, Eq. 7–12).

Each action has its own position and velocity, so every 2×2 matrix is written out over arrays.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affect_core.types import Array

ACCELERATION = 8.0  # q, in actions² per s³: a smile can form in a quarter of a second.
MEASUREMENT_VARIANCE = 0.025**2  # The jitter of the action fit on a still face.


@dataclass(frozen=True, slots=True)
class MotorState:
    """A Gaussian over each action's position and velocity; every field is (actions,)."""

    position: Array
    velocity: Array
    position_variance: Array
    covariance: Array
    velocity_variance: Array

    @classmethod
    def unknown(cls, size: int) -> Self:
        zeros, ones = np.zeros(size), np.ones(size)
        return cls(zeros, zeros, ones, zeros, ones)

    def predict(self, elapsed_s: float, acceleration: Array | float = ACCELERATION) -> Self:
        """r̄ = A r̂ and M = A N Aᵀ + Q, under white-noise acceleration."""
        dt, q = elapsed_s, acceleration
        carried = self.covariance + dt * self.velocity_variance
        return type(self)(
            self.position + dt * self.velocity,
            self.velocity,
            self.position_variance + dt * (self.covariance + carried) + q * dt**3 / 3,
            carried + q * dt**2 / 2,
            self.velocity_variance + q * dt,
        )

    def correct(self, actions: Array, variance: Array | float = MEASUREMENT_VARIANCE) -> Self:
        """Condition on positions: the measured ones from below, or the expected from above."""
        total = self.position_variance + variance
        surprise, kept = (actions - self.position) / total, variance / total
        return type(self)(
            self.position + self.position_variance * surprise,
            self.velocity + self.covariance * surprise,
            self.position_variance * kept,
            self.covariance * kept,
            self.velocity_variance - self.covariance**2 / total,
        )

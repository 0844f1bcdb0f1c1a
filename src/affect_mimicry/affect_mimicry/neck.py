"""The neck follows a head's pose, within limits of angle and speed."""

import math

import numpy as np

from affect_core.types import Array

# Pitch, roll and yaw: the tightest limits of any known iCub, less two degrees.
LOWEST_DEG, HIGHEST_DEG = np.array([-26.0, -18.0, -40.0]), np.array([18.0, 18.0, 40.0])
FASTEST_DEG_S = 40.0
SMOOTHING_S = 0.15


class Neck:
    """Starts straight. `mirror` turns as a reflection does; otherwise to the robot's own side."""

    def __init__(self, gain: float, mirror: bool) -> None:
        side = -1.0 if mirror else 1.0
        self._gains = gain * np.array([1.0, side, side])
        self._angles_deg = np.zeros(3)

    def step(self, elapsed_s: float, pose: Array) -> tuple[float, float, float]:
        """The joints' targets for a pose as in `Face`."""
        wanted = (np.degrees(pose[[1, 2, 0]]) * self._gains).clip(LOWEST_DEG, HIGHEST_DEG)
        move = -math.expm1(-elapsed_s / SMOOTHING_S) * (wanted - self._angles_deg)
        most = FASTEST_DEG_S * elapsed_s
        self._angles_deg += move.clip(-most, most)
        pitch, roll, yaw = self._angles_deg.tolist()
        return pitch, roll, yaw

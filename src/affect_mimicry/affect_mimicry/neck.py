"""The neck follows a head's pose, within limits of angle and speed."""

import math

from affect_core.types import Array

# Pitch, roll and yaw: the tightest limits of any known iCub, less two degrees.
LOWEST_DEG, HIGHEST_DEG = (-26.0, -18.0, -40.0), (18.0, 18.0, 40.0)
FASTEST_DEG_S = 40.0
SMOOTHING_S = 0.15


class Neck:
    """Starts straight. `mirror` turns as a reflection does; otherwise to the robot's own side."""

    def __init__(self, gain: float, mirror: bool) -> None:
        side = -1.0 if mirror else 1.0
        self._gains = gain, side * gain, side * gain
        self._angles_deg = [0.0, 0.0, 0.0]

    def step(self, elapsed_s: float, pose: Array) -> tuple[float, float, float]:
        """The joints' targets for a pose as in `Face`."""
        yaw, pitch, roll = map(math.degrees, pose.tolist())
        share, most = -math.expm1(-elapsed_s / SMOOTHING_S), FASTEST_DEG_S * elapsed_s
        for joint, angle in enumerate((pitch, roll, yaw)):
            wanted = max(LOWEST_DEG[joint], min(self._gains[joint] * angle, HIGHEST_DEG[joint]))
            self._angles_deg[joint] += max(
                -most, min(share * (wanted - self._angles_deg[joint]), most)
            )
        pitch, roll, yaw = self._angles_deg
        return pitch, roll, yaw

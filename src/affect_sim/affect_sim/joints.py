"""The head's six joints, and how a motor reaches its target."""

import math
from dataclasses import dataclass

LIMITS_DEG = {
    "neck_pitch": (-30.0, 22.0),
    "neck_roll": (-20.0, 20.0),
    "neck_yaw": (-45.0, 45.0),
    "eyes_tilt": (-30.0, 30.0),
    "eyes_version": (-30.0, 30.0),
    "eyes_vergence": (0.0, 50.0),
}
FASTEST_DEG_S = 100.0
EASE_S = 0.06


def approach(position: float, target: float, speed: float, elapsed_s: float) -> float:
    """Cruise at `speed`, then ease in. Solved exactly, so the step size does not matter."""
    if speed <= 0 or elapsed_s <= 0:
        return position
    gap = abs(target - position)
    cruise_s = min(max(gap / speed - EASE_S, 0.0), elapsed_s)
    gap = (gap - speed * cruise_s) * math.exp((cruise_s - elapsed_s) / EASE_S)
    # Arriving exactly lets a head at rest reuse its picture.
    return target if gap < speed * 1e-3 else target - math.copysign(gap, target - position)


@dataclass
class Joint:
    """A motor in position mode, in degrees and seconds."""

    name: str
    position: float = 0.0
    velocity: float = 0.0
    target: float = 0.0
    speed: float = FASTEST_DEG_S
    acceleration: float = 0.0  # Kept for clients that read it back; it shapes no motion.
    powered: bool = True

    def aim(self, target: float) -> None:
        low, high = LIMITS_DEG[self.name]
        if self.powered and math.isfinite(target):
            self.target = min(max(float(target), low), high)

    def stop(self) -> None:
        self.target = self.position

    def advance(self, elapsed_s: float) -> None:
        before = self.position
        self.position = approach(before, self.target, self.speed, elapsed_s)
        self.velocity = (self.position - before) / elapsed_s

"""All that the picture of a head depends on."""

from dataclasses import dataclass

from affect_sim.frames import Leds


@dataclass(frozen=True)
class State:
    """A head at one moment. Sides are the robot's own."""

    left_brow: Leds
    right_brow: Leds
    mouth: Leds
    lids: float  # 0 is shut and 1 is open.
    joints_deg: tuple[float, ...]  # In the order of `joints.LIMITS_DEG`.

    @property
    def neck_deg(self) -> tuple[float, ...]:
        """Pitch, roll and yaw."""
        return self.joints_deg[:3]

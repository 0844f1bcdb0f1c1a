"""What the robot is asked to show."""

from dataclasses import dataclass

BROWS = ("level", "arch", "inner_raised", "lowered")
MOUTHS = ("flat", "smile", "frown", "open")
RESTING_LIDS = 0.85


@dataclass(frozen=True, slots=True)
class Command:
    """The default is the neutral face, looking ahead.

    Attributes:
        left_brow: One of `BROWS`, on the robot's own left.
        mouth: One of `MOUTHS`.
        eyelids: 0 shut, 1 open.
        neck_deg: Pitch (up), roll (to its right) and yaw (to its left).
    """

    left_brow: str = "level"
    right_brow: str = "level"
    mouth: str = "flat"
    eyelids: float = RESTING_LIDS
    neck_deg: tuple[float, float, float] = (0.0, 0.0, 0.0)

"""A simulated iCub head: raw frames and joint targets in, a picture out. No ROS or YARP."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from affect_sim import frames
from affect_sim.joints import LIMITS_DEG, Joint, approach
from affect_sim.state import State

if TYPE_CHECKING:
    from affect_sim.scene import Scene

LID_STROKES_PER_S = 6.0
LONGEST_STEP_S = 60.0


class Head:
    """The LEDs, lids and joints of one head.

    Args:
        kind: "classic" or "rfe", which read the same frames differently.
        size: Width and height of the picture, in pixels.
    """

    def __init__(self, kind: str = "classic", size: tuple[int, int] = (360, 360)) -> None:
        if kind not in frames.KINDS:
            raise ValueError(f"Expected head {' or '.join(frames.KINDS)}, got {kind!r}")
        if min(size) < 1:
            raise ValueError(f"Expected a positive width and height, got {size}")
        self.kind, self.size = kind, size
        self.joints = tuple(map(Joint, LIMITS_DEG))
        self._face = frames.Face()
        self._lids = self._face.lids
        self._time_s: float | None = None
        self._scene: Scene | None = None

    def apply(self, frame: str) -> None:
        """Take one raw face frame, such as "M0B". A malformed one is ignored."""
        self._face = frames.apply(self._face, frame, self.kind)

    def move(self, neck_deg: Iterable[float]) -> None:
        """Aim the neck: pitch (up), roll (to its right) and yaw (to its left), within limits."""
        for joint, target in zip(self.joints[:3], neck_deg, strict=True):
            joint.aim(target)

    def step(self, time_s: float) -> None:
        """Advance the joints and lids. The first time, or an earlier one, only sets the clock."""
        if not math.isfinite(time_s):
            return
        before, self._time_s = self._time_s, float(time_s)
        if before is None or time_s <= before:
            return
        elapsed_s = min(self._time_s - before, LONGEST_STEP_S)
        self._lids = approach(self._lids, self._face.lids, LID_STROKES_PER_S, elapsed_s)
        for joint in self.joints:
            joint.advance(elapsed_s)

    @property
    def state(self) -> State:
        face, angles = self._face, tuple(joint.position for joint in self.joints)
        return State(face.left_brow, face.right_brow, face.mouth, self._lids, angles)

    def render(self) -> NDArray[np.uint8]:
        """A read-only RGB picture, (height, width, 3): the same array until the state changes.

        The first call starts OpenGL, which then belongs to the calling thread.

        Raises:
            OSError: There is no OpenGL.
        """
        if self._scene is None:
            from affect_sim.scene import Scene  # Slow to import, and needless with no viewer.

            self._scene = Scene(*self.size)
        return self._scene.draw(self.state)

    def close(self) -> None:
        if self._scene is not None:
            self._scene.close()
            self._scene = None

"""The mimicry stage: an `Affect` in, a `Command` out."""

import math

import numpy as np

from affect_core.types import ACTIONS, Affect, Array
from affect_mimicry import parts
from affect_mimicry.command import Command
from affect_mimicry.neck import Neck

HOLD_S = 1.2  # A hand passing over the face must not make the robot twitch.
LONGEST_STEP_S = 0.25  # So that the neck does not leap after a gap in the stamps.

_AT_REST = np.zeros(len(ACTIONS)), np.zeros(3)


class Mimicry:
    """Shows the generated face and follows the head. With no face in view, it relaxes.

    Args:
        face_gain: Scales the actions. Below 1 the robot answers only strong expressions.
        neck_gain: The neck's angle for each degree of the head's.
        mirror: Move as a reflection does.
    """

    def __init__(self, face_gain: float = 1.0, neck_gain: float = 0.8, mirror: bool = True) -> None:
        self._face_gain = face_gain
        self._brows, self._mouth, self._eyelids = parts.brows(), parts.mouth(), parts.eyelids()
        self._neck = Neck(neck_gain, mirror)
        self._target: tuple[Array, Array] = _AT_REST
        self._time_s, self._unseen_s = math.inf, 0.0

    def step(self, time_s: float, affect: Affect | None) -> Command:
        """The command at `time_s`. A jump in time moves nothing at once."""
        elapsed_s = time_s - self._time_s if time_s > self._time_s else 0.0
        self._time_s = time_s
        return self.advance(elapsed_s, affect)

    def advance(self, elapsed_s: float, affect: Affect | None = None) -> Command:
        """The command `elapsed_s` later, for a caller that has no stamps because input stopped."""
        self._unseen_s += elapsed_s
        if (
            affect
            and affect.face
            and all(map(math.isfinite, affect.actions.tolist() + affect.pose.tolist()))
        ):
            self._target = (
                self._face_gain * np.minimum(np.maximum(affect.actions, 0), 1),
                affect.pose,
            )
            self._unseen_s = 0.0
        actions, pose = self._target if self._unseen_s <= HOLD_S else _AT_REST
        elapsed_s = min(elapsed_s, LONGEST_STEP_S)
        brow = self._brows.step(elapsed_s, actions)
        mouth, eyelids = (
            self._mouth.step(elapsed_s, actions),
            self._eyelids.step(elapsed_s, actions),
        )
        return Command(brow, brow, mouth, eyelids, self._neck.step(elapsed_s, pose))

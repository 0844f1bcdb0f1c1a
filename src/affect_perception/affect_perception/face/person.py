"""What is particular to one person: their shape, and how their face lies at rest."""

import numpy as np

from affect_core.types import ACTIONS, EXPRESSIONS, Array
from affect_perception.face.fit import Fit, Measurement

SHAPE_S = 1.0  # The shape is the mean over this first stretch.
REST_S = 2.0  # The resting face is frozen after this much time at rest.
PRIOR_S = 0.05  # What the average face counts for.
LONGEST_STEP_S = 0.2  # One frame after a gap must not outweigh the rest.

# A face is at rest only if the appearance net and the geometry agree. So an expression is never
# learnt as neutral, however early it comes or however long it is held.
_NEUTRAL, _LEAST_NEUTRAL_SHARE = EXPRESSIONS.index("neutral"), 0.7
_MOST_AT_REST = {"au12_smile": 0.25, "au26_jaw_drop": 0.12, "au45_eyes_close": 0.35}
_MOST_TURN = np.radians(25)


class Person:
    """Starts as the average face, and learns from the frames that it is shown."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._shape: Array = np.zeros(0)
        self._rest: Array = np.zeros(1)
        self._shape_s = self._rest_s = 0.0

    def step(self, elapsed_s: float, seen: Measurement, appearance: Array) -> tuple[Array, Array]:
        """The shape (14,) and the actions (14,) in a frame that came `elapsed_s` after the last."""
        weight = min(elapsed_s, LONGEST_STEP_S)
        learns_shape = self._shape_s < SHAPE_S
        may_rest = self._rest_s < REST_S and appearance[_NEUTRAL] >= _LEAST_NEUTRAL_SHARE
        if learns_shape or may_rest:
            against_average = self._fit.actions(seen.action_evidence)
            if learns_shape:
                shape = self._fit.shape(seen, against_average)
                last = self._shape if self._shape_s else shape
                self._shape_s += weight
                self._shape = last + (shape - last) * weight / (self._shape_s or 1)
            if may_rest and _looks_still(against_average, seen.pose):
                self._rest_s += weight
                share = weight / (self._rest_s + PRIOR_S)
                self._rest = self._rest + share * (seen.action_evidence - self._rest)
        return self._shape, self._fit.actions(seen.action_evidence - self._rest)[: len(ACTIONS)]


def _looks_still(actions: Array, pose: Array) -> bool:
    still = all(actions[ACTIONS.index(name)] < most for name, most in _MOST_AT_REST.items())
    return still and bool(abs(pose[:2]).max() < _MOST_TURN)

"""Split a tracked mesh into pose, identity and actions (first paper, Eq. 19–21)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from affect_core.types import Array
from affect_perception.face.basis import Basis, Placement, pose_terms
from affect_perception.face.outlines import FEATURES

# How far the mesh strays from the model, in eye spans. The tracker sees the features' outlines,
# and infers the skin between them and all depth.
OUTLINE_ERROR, SKIN_ERROR, DEPTH_FACTOR = 0.04, 0.16, 3.3
ACTION_PRECISION = 2.0


@dataclass(frozen=True, slots=True)
class Measurement:
    """One mesh, reduced to all that it says about pose (3,), actions (20,) and shape (14,)."""

    pose: Array
    action_evidence: Array
    shape_if_still: Array


class Fit:
    """Minimises ‖(w − mean − S s − M m) / error‖² + ‖s‖² + λ‖m‖² over s and m ≥ 0.

    The pose comes from rigid points alone and s is integrated out, so each frame needs one
    product and one small non-negative solve.
    """

    def __init__(self, basis: Basis) -> None:
        error = np.full(basis.mean.shape, SKIN_ERROR)
        error[np.concatenate(FEATURES)] = OUTLINE_ERROR
        error[:, 2] *= DEPTH_FACTOR
        S, M = ((each / error).reshape(len(each), -1) for each in (basis.shapes, basis.actions))
        to_shape = np.linalg.solve(S @ S.T + np.eye(len(S)), S)
        self._shape_of_actions = to_shape @ M.T
        unlike_shape = M - self._shape_of_actions.T @ S
        root = np.linalg.cholesky(unlike_shape @ M.T + ACTION_PRECISION * np.eye(len(M)))
        self._system = np.ascontiguousarray(root.T)
        self._reduce = np.vstack([np.linalg.solve(root, unlike_shape), to_shape]) / error.ravel()
        self._mean = basis.mean
        self._of_mean = self._reduce @ basis.mean.ravel()
        self._of_pose = self._reduce @ basis.distortions.reshape(len(basis.distortions), -1).T

    def measure(self, points: Array) -> Measurement:
        placement = Placement.between(self._mean, points)
        pose = placement.pose
        reduced = self._reduce @ placement.to_model(points).ravel()
        reduced -= self._of_mean + self._of_pose @ pose_terms(pose)
        return Measurement(pose, reduced[: len(self._system)], reduced[len(self._system) :])

    def actions(self, evidence: Array) -> Array:
        """m, with the six lip movements of speech last, (20,)."""
        return nnls(self._system, evidence)[0]

    def shape(self, measurement: Measurement, actions: Array) -> Array:
        """s, given m, (14,)."""
        return measurement.shape_if_still - self._shape_of_actions @ actions

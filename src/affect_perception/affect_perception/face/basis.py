"""A Candide-style face model on the mesh: w = mean + S·shape + M·actions (first paper, Eq. 7–13).

Model axes are the image's: x right, y down, z away. The unit is the width across both eyes.
"""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from affect_core.types import Array

BASIS_FILE = Path(__file__).parents[1] / "data/basis.npz"
FORMAT_VERSION = 1
SHAPE_UNITS = 14
# The eye corners, nose bridge, upper forehead and temples, which expressions barely move.
RIGID = np.array(
    [33, 133, 362, 263, 168, 6, 197, 195, 5, 10, 109, 338, 234, 454, 127, 356, 162, 389, 21, 251]
)
_AVERAGE = np.full(len(RIGID), 1 / len(RIGID))
_MOST_YAW, _MOST_PITCH = math.radians(40), math.radians(25)  # The training faces reach no further.


@dataclass(frozen=True, slots=True)
class Placement:
    """Where the model lies in an image: pixels = scale · w · rotationᵀ + offset."""

    rotation: Array
    scale: float
    offset: Array

    @classmethod
    def between(cls, model: Array, points: Array) -> Self:
        """The similarity that best takes the model's rigid points to the measured ones."""
        # It runs on every frame, where OpenCV's small SVD is several times quicker than LAPACK.
        source, target = model[RIGID], points[RIGID]
        source_centre, target_centre = _AVERAGE @ source, _AVERAGE @ target
        source = source - source_centre
        sizes, left, right = cv2.SVDecomp(target.T @ source)
        if cv2.determinant(rotation := left @ right) < 0:
            sizes[2] *= -1
            rotation = (left * (1, 1, -1)) @ right
        scale = float(sizes.sum() / np.vdot(source, source))
        return cls(rotation, scale, target_centre - scale * rotation @ source_centre)

    def to_model(self, points: Array) -> Array:
        return (points - self.offset) @ (self.rotation / self.scale)

    def to_image(self, model: Array) -> Array:
        return model @ (self.scale * self.rotation.T) + self.offset

    @property
    def pose(self) -> Array:
        """Yaw, pitch and roll, as `Face.pose`: turn, then nod, then lean."""
        (_, _, xz), (yx, yy, yz), (_, _, zz) = self.rotation.tolist()
        return np.array([math.atan2(-xz, zz), math.asin(max(-1, min(1, yz))), math.atan2(-yx, yy)])


def pose_terms(pose: Array) -> Array:
    """The functions of yaw and pitch in which the mesh's own distortion is linear, (5,)."""
    yaw, pitch, _ = pose.tolist()
    yaw, pitch = max(-_MOST_YAW, min(yaw, _MOST_YAW)), max(-_MOST_PITCH, min(pitch, _MOST_PITCH))
    return np.array([yaw, pitch, yaw * yaw, pitch * pitch, yaw * pitch])


@dataclass(frozen=True)
class Basis:
    """The model's arrays; each ends in (468, 3).

    Attributes:
        mean: The average face at rest.
        shapes: S, one standard deviation of each shape unit, (14, ...).
        actions: M, each of `ACTIONS` at its fullest, then six lip movements of speech, (20, ...).
        distortions: How the mesh bends as the head turns, for each of `pose_terms`, (5, ...).
    """

    mean: Array
    shapes: Array
    actions: Array
    distortions: Array

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            if stored["version"] != FORMAT_VERSION:
                raise ValueError(f"{path}: format {stored['version']}, not {FORMAT_VERSION}")
            return cls(*(stored[field.name].astype(np.float64) for field in fields(cls)))

    def save(self, path: Path) -> None:
        arrays = {
            field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)
        }
        with path.open("wb") as file:
            np.savez_compressed(file, version=FORMAT_VERSION, **arrays)

    def deform(self, actions: Array, shape: Array | None = None) -> Array:
        """The mesh of a face that makes these actions, (468, 3). The default face is average."""
        face = self.mean + np.tensordot(actions, self.actions[: len(actions)], 1)
        return face if shape is None else face + np.tensordot(shape, self.shapes, 1)

"""MediaPipe's attention mesh on LiteRT.

LiteRT lacks the three custom operators between the mesh's trunk and its lip and eye heads, so the
graph is cut there and `Mesh._region` does their work.
"""

import math
from dataclasses import dataclass

import numpy as np
from flatbuffers import flexbuffers
from numpy.typing import NDArray

from affect_core.types import Array, Image
from affect_perception import downloads
from affect_perception.face import litert
from affect_perception.face.box import Box, levelling_angle, warp

POINTS = 468
EYE_CORNERS = (33, 263)  # The outer ones, from the image's left.

_SIZE, _MAP_STRIDE, _PATCH = 192, 4, 16
# Places in the graph, which the download's hash fixes.
_TRUNK = ([0], [186, 710, 35])  # Image → points, face logit, feature map.
_HEADS = ([199, 200, 201], [697, 700, 704])  # Patches of that map → lips and each eye.
_REGION_OPERATORS = (192, 193, 194)


@dataclass(frozen=True, slots=True)
class Landmarks:
    """The mesh in pixels, (468, 3) with z away from the camera, and the odds that it is a face."""

    points: Array
    logit: float

    @property
    def confidence(self) -> float:
        return (1 + math.tanh(self.logit / 2)) / 2

    @property
    def box(self) -> Box:
        """Where to look for this face in the next frame."""
        low, high = _extent(self.points[:, :2])
        left, right = EYE_CORNERS
        x, y = ((low + high) / 2).tolist()
        side = 1.5 * float(max(high - low))
        return Box(x, y, side, levelling_angle(self.points[left], self.points[right]))


class Mesh:
    """Places the landmarks of the face in a box."""

    def __init__(self) -> None:
        model = litert.parse(downloads.fetch(downloads.MESH).read_bytes())
        self._trunk = litert.Graph(litert.cut(model, *_TRUNK), input_scale=1 / 255)
        self._heads = litert.Graph(litert.cut(model, *_HEADS))
        operators = model.subgraphs[0].operators
        options = [flexbuffers.Loads(bytes(operators[i].customOptions)) for i in _REGION_OPERATORS]
        self._members = [np.array(each["subset_idxs"]) for each in options]
        self._levels = [(each["left_rotation_idx"], each["right_rotation_idx"]) for each in options]

    def __call__(self, image: Image, box: Box) -> Landmarks:
        raw, logit, features = self._trunk(box.sample(image, _SIZE))
        points = raw.reshape(POINTS, 3).copy()
        regions = [
            self._region(points, members, level)
            for members, level in zip(self._members, self._levels, strict=True)
        ]
        patches = [warp(features, to, _PATCH) for to in regions]
        for members, to, refined in zip(self._members, regions, self._heads(*patches), strict=True):
            points[members, :2] = refined @ to[:, :2].T + _MAP_STRIDE * to[:, 2]
        to_image = box.to_image(_SIZE)
        points[:, :2] = points[:, :2] @ to_image[:, :2].T + to_image[:, 2]
        points[:, 2] *= box.side / _SIZE
        return Landmarks(points, logit.item())

    @staticmethod
    def _region(points: Array, members: NDArray[np.intp], level: tuple[int, int]) -> Array:
        """The affine map from a head's patch to the feature map: its points' level box × 1.5."""
        angle = levelling_angle(points[level[0]], points[level[1]])
        cos, sin = math.cos(angle), math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        low, high = _extent(points[members, :2] @ turn / _MAP_STRIDE)
        size = 1.5 * (high - low)
        return np.column_stack([turn * (size / _PATCH), turn @ ((low + high - size) / 2)])


def _extent(points: Array) -> tuple[Array, Array]:
    columns = np.ascontiguousarray(points.T)  # NumPy reduces along rows many times faster.
    return columns.min(1), columns.max(1)

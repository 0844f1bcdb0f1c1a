"""MediaPipe's attention mesh on LiteRT.

LiteRT lacks the three custom operators between the mesh's trunk and its lip and eye heads, so the
graph is cut there and `Mesh._regions` does their work.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from flatbuffers import flexbuffers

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
        columns = self.points.T.copy()  # NumPy reduces along rows many times faster.
        (x0, y0, _), (x1, y1, _) = columns.min(1).tolist(), columns.max(1).tolist()
        left, right = EYE_CORNERS
        x, y, side = (x0 + x1) / 2, (y0 + y1) / 2, 1.5 * max(x1 - x0, y1 - y0)
        return Box(x, y, side, levelling_angle(self.points[left], self.points[right]))


class Mesh:
    """Places the landmarks of the face in a box."""

    def __init__(self) -> None:
        model = litert.parse(downloads.fetch(downloads.MESH).read_bytes())
        self._trunk = litert.Graph(litert.cut(model, *_TRUNK), input_scale=1 / 255)
        self._heads = litert.Graph(litert.cut(model, *_HEADS))
        operators = model.subgraphs[0].operators
        options = [flexbuffers.Loads(bytes(operators[i].customOptions)) for i in _REGION_OPERATORS]
        subsets = [each["subset_idxs"] for each in options]
        self._members = np.concatenate(subsets)
        self._counts = np.array([len(each) for each in subsets])
        self._starts = self._counts.cumsum() - self._counts
        self._levels = np.array(
            [[e[f"{side}_rotation_idx"] for e in options] for side in ("left", "right")]
        )

    def __call__(self, image: Image, box: Box) -> Landmarks:
        raw, logit, features = self._trunk(box.sample(image, _SIZE))
        points = raw.reshape(POINTS, 3).copy()
        regions = self._regions(points)
        refined = self._heads(*(warp(features, to_map, _PATCH) for to_map in regions))
        # A head answers in quarter pixels of its patch, which the map's stride turns into pixels.
        points[self._members, :2] = np.concatenate(
            [
                each @ to[:, :2].T + _MAP_STRIDE * to[:, 2]
                for each, to in zip(refined, regions, strict=True)
            ]
        )
        (a, b, x), (c, d, y) = box.to_image(_SIZE).tolist()
        to_image = np.array([[a, b, 0, x], [c, d, 0, y], [0, 0, box.side / _SIZE, 0]])
        return Landmarks(cv2.transform(points[None], to_image)[0], logit.item())

    def _regions(self, points: Array) -> Array:
        """The affine map from each head's patch to the feature map: its level box × 1.5, (3, 2, 3).

        Points are complex numbers here, so that one product levels all three regions.
        """
        flat = np.ascontiguousarray(points[:, :2]).view(np.complex64)[:, 0] / _MAP_STRIDE
        left, right = flat[self._levels]
        turns = np.exp(1j * np.angle(right - left))
        level = (flat[self._members] / turns.repeat(self._counts)).view(np.float32).reshape(-1, 2)
        lows, highs = (
            bound.reduceat(level, self._starts).tolist() for bound in (np.minimum, np.maximum)
        )
        maps = []
        for turn, low, high in zip(turns.tolist(), lows, highs, strict=True):
            extent = complex(*high) - complex(*low)
            across, down = (1.5 / _PATCH * turn * side for side in (extent.real, 1j * extent.imag))
            corner = turn * (complex(*low) - extent / 4)
            maps.append(
                [[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]]
            )
        return np.array(maps)

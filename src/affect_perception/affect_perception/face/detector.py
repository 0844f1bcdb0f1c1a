"""Find faces with MediaPipe's BlazeFace weights."""

import cv2
import numpy as np

from affect_core.types import Image
from affect_perception import downloads
from affect_perception.face.box import Box, levelling_angle
from affect_perception.face.litert import Graph

MESH_MARGIN = 1.5  # The mesh was trained on boxes this much larger than a detection.


class Detector:
    """One BlazeFace net. Each of `grids` gives its cells a side, and its anchors a cell."""

    def __init__(
        self, weights: downloads.Download, size: int, grids: list[tuple[int, int]], logit: float
    ) -> None:
        self._graph = Graph(downloads.fetch(weights).read_bytes())
        self._size, self._least_logit = size, logit
        self._anchors = np.concatenate(
            [
                (np.indices((cells, cells))[::-1].reshape(2, -1).T.repeat(count, 0) + 0.5)
                * (size / cells)
                for cells, count in grids
            ]
        )

    def __call__(self, image: Image, view: Box) -> list[Box]:
        """Boxes for the mesh around the faces inside `view`, largest first."""
        patch = view.sample(image, self._size, cv2.BORDER_CONSTANT, smooth=True)
        offsets, logits = self._graph(patch.astype(np.float32) / 127.5 - 1)
        found = np.flatnonzero(logits[:, 0] > self._least_logit)
        found = found[np.argsort(-logits[found, 0])]
        to_image = view.to_image(self._size)
        # Each row holds a centre, a size, and key points of which the eyes come first.
        points = offsets[found].reshape(-1, 8, 2)[:, [0, 2, 3]] + self._anchors[found, None]
        points = points @ to_image[:, :2].T + to_image[:, 2]
        sides = offsets[found, 2] * view.side / self._size
        boxes = []
        while len(points):
            same = np.linalg.norm(points[:, 0] - points[0, 0], axis=1) <= abs(sides[0]) / 2
            (x, y), *eyes = points[same].mean(0)
            boxes.append(Box(x, y, MESH_MARGIN * sides[same].mean(), levelling_angle(*eyes)))
            points, sides = points[~same], sides[~same]
        return sorted(boxes, key=lambda box: -box.side)


def near_detector() -> Detector:
    """For faces within about two metres of a webcam."""
    return Detector(downloads.NEAR_DETECTOR, 128, [(16, 2), (8, 6)], logit=0.0)


def far_detector() -> Detector:
    """For smaller faces, at three times the cost."""
    return Detector(downloads.FAR_DETECTOR, 192, [(48, 1)], logit=0.4)

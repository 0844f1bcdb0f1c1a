"""Follow one face from frame to frame, and detect only when it is lost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from affect_core.types import Image
from affect_perception.face.box import Box
from affect_perception.face.detector import Detector, far_detector, near_detector
from affect_perception.face.mesh import Landmarks, Mesh
from affect_perception.face.prediction import Keyframe

SAME_PERSON_WITHIN_S = 2.0  # A face back in the same place this soon keeps its track.
SMALLEST_BOX = 24  # Pixels, so a face of 16. Below that the mesh sees no expression.
_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Sighting:
    """A face in one frame. `track` counts up whenever the face may be another person's."""

    landmarks: Landmarks
    crop: Image
    track: int
    predicted: bool = False


class Tracker:
    """Stays on the face that it has; otherwise takes the largest one.

    Args:
        predict: Spare the mesh in frames where the face has only drifted.
    """

    def __init__(self, predict: bool = True) -> None:
        self._predict = predict
        self._mesh, self._near = Mesh(), near_detector()
        self._track = 0
        self.reset()

    @cached_property
    def _far(self) -> Detector:
        return far_detector()

    def reset(self) -> None:
        """Forget the face, so that the next one starts a new track."""
        self._box: Box | None = None
        self._keyframe: Keyframe | None = None
        self._seen_s = -math.inf
        self._size = (0, 0)

    def step(self, time_s: float, image: Image) -> Sighting | None:
        if self._predict and self._keyframe and (moved := self._keyframe.follow(time_s, image)):
            return Sighting(moved, self._keyframe.crop, self._track, predicted=True)
        recent = 0 <= time_s - self._seen_s <= SAME_PERSON_WITHIN_S
        last = self._box if recent and image.shape[:2] == self._size else None
        found = self._fit(image, last) if last and self._keyframe else None
        if not (found := found or self._search(image, last)):
            self._keyframe = None
            return None
        self._keyframe, self._box = Keyframe(time_s, image, found), found.box
        self._seen_s, self._size = time_s, image.shape[:2]
        if not (last and _near_to(self._box, last)):
            self._track += 1
        return Sighting(found, self._keyframe.crop, self._track)

    def prepare(self) -> None:
        """Do now what the next step would begin with, for a caller that waits between frames."""
        if self._predict and self._keyframe:
            _ = self._keyframe.motions

    def settle(self, image: Image, box: Box) -> Landmarks | None:
        """Fit a face from a rough box, refining the box twice, as tracking would."""
        for _ in range(2):
            box = self._mesh(image, box).box
        return self._fit(image, box)

    def _fit(self, image: Image, box: Box) -> Landmarks | None:
        found = self._mesh(image, box)
        return found if found.logit > 0 and box.side >= SMALLEST_BOX else None

    def _search(self, image: Image, last: Box | None) -> Landmarks | None:
        for boxes in self._detections(image):
            if last:
                boxes.sort(key=lambda box: not _near_to(box, last))
            for box in boxes[:_CANDIDATES]:
                if found := self.settle(image, box):
                    return found
        return None

    def _detections(self, image: Image) -> Iterator[list[Box]]:
        """The cheapest look first. The last is for a face that fills the picture."""
        yield self._near(image, Box.around(image))
        yield self._far(image, Box.around(image))
        yield self._near(image, Box.around(image, 1.8))


def _near_to(box: Box, last: Box) -> bool:
    moved = math.hypot(box.x - last.x, box.y - last.y)
    return moved < 0.6 * last.side and 0.6 < box.side / last.side < 1 / 0.6

"""Predict the mesh from the last one, and check that against the pixels.

While a face only drifts, its landmarks move as one body, and the mesh would add only its jitter.
Any change of expression shows in the same frame, and sends that frame to the mesh.
"""

import cmath
from functools import cached_property

import cv2
import numpy as np

from affect_core.types import Array, Image
from affect_perception.face.appearance import CONTRAST_FLOOR, SIZE, face_box, grey_view
from affect_perception.face.box import Box
from affect_perception.face.mesh import Landmarks

LONGEST_S = 0.11  # The mesh runs at least this often.
# Of the face's contrast, in the worst cell of a 12×12 grid. At this setting a prediction strays
# from the mesh about as far as the mesh does from its own last frame.
TOLERANCE = 0.25
_CELLS = 12
_Y, _X = np.indices((SIZE, SIZE), np.float32) - np.float32((SIZE - 1) / 2)


class Keyframe:
    """A frame in which the mesh ran.

    Attributes:
        crop: The aligned grey face in the latest frame that it was followed into.
    """

    def __init__(self, time_s: float, image: Image, found: Landmarks) -> None:
        self._time_s, self._size, self._found = time_s, image.shape, found
        self._first = self._box = face_box(found.points)
        self.crop = grey_view(image, self._box)
        self._template = self.crop.astype(np.float32)

    @cached_property
    def motions(self) -> tuple[Array, Array]:
        """How the crop changes with shift, scale, turn and brightness, and their Gram matrix."""
        x, y = (cv2.Sobel(self._template, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
        motions = np.array([x, y, x * _X + y * _Y, y * _X - x * _Y, np.ones_like(x)]).reshape(5, -1)
        return motions, motions @ motions.T

    def follow(self, time_s: float, image: Image) -> Landmarks | None:
        """The landmarks in a later frame, if one Gauss–Newton step of rigid motion explains it."""
        if not 0 < time_s - self._time_s <= LONGEST_S or image.shape != self._size:
            return None
        box, (motions, gram) = self._box, self.motions
        crop = grey_view(image, box)
        change = (crop - self._template).ravel()
        solved, step = cv2.solve(gram, (motions @ change)[:, None], flags=cv2.DECOMP_CHOLESKY)
        left_over = abs(change - step[:, 0] @ motions).reshape(SIZE, SIZE)
        cells = cv2.resize(left_over, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
        contrast = cv2.meanStdDev(crop)[1].item() + CONTRAST_FLOOR
        if not solved or cells[1:, 1:-1].max() > TOLERANCE * contrast:  # The rim is hair and wall.
            return None
        dx, dy, grown, turned, _ = step[:, 0].tolist()
        centre = complex(box.x, box.y) - complex(dx, dy) * cmath.rect(box.side / SIZE, box.angle)
        self._box = Box(centre.real, centre.imag, box.side * (1 - grown), box.angle - turned)
        self.crop = crop
        return Landmarks(self._moved(centre), self._found.logit)

    def _moved(self, centre: complex) -> Array:
        first, box = self._first, self._box
        turn = cmath.rect(box.side / first.side, box.angle - first.angle)
        shift = centre - turn * complex(first.x, first.y)
        move = [
            [turn.real, -turn.imag, 0, shift.real],
            [turn.imag, turn.real, 0, shift.imag],
            [0, 0, abs(turn), 0],
        ]
        return cv2.transform(self._found.points[None], np.array(move))[0]

"""A tilted square of an image, and the patch of pixels inside it."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from affect_core.types import Array, Image


@dataclass(frozen=True, slots=True)
class Box:
    """In pixels, where the first pixel spans 0 to 1. A positive angle turns x towards y."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, image: Image, scale: float = 1.0) -> Self:
        """The upright square that holds the whole image, enlarged by `scale`."""
        height, width = image.shape[:2]
        return cls(width / 2, height / 2, scale * max(width, height))

    def to_image(self, size: int) -> Array:
        """The affine map from a patch of `size` pixels to the image, (2, 3)."""
        cos, sin = math.cos(self.angle) * self.side, math.sin(self.angle) * self.side
        return np.array(
            [
                [cos / size, -sin / size, self.x - (cos - sin) / 2],
                [sin / size, cos / size, self.y - (sin + cos) / 2],
            ]
        )

    def within(self, image: Image) -> tuple[Image, Self]:
        """A view of the part of the image that the box touches, and the box in that view."""
        reach = self.side * (abs(math.cos(self.angle)) + abs(math.sin(self.angle))) / 2 + 2
        top = min(max(int(self.y - reach), 0), image.shape[0] - 1)
        left = min(max(int(self.x - reach), 0), image.shape[1] - 1)
        part = image[
            top : max(top, int(self.y + reach)) + 1, left : max(left, int(self.x + reach)) + 1
        ]
        return part, type(self)(self.x - left, self.y - top, self.side, self.angle)

    def sample(
        self, image: Image, size: int, border: int = cv2.BORDER_REPLICATE, *, smooth: bool = False
    ) -> Image:
        """The box's pixels as a square patch. `smooth` averages up to 4×4 samples for each."""
        factor = min(4, math.ceil(self.side / size)) if smooth else 1
        if factor > 1:
            large = self.sample(image, size * factor, border)
            return cv2.resize(large, (size, size), interpolation=cv2.INTER_AREA)
        return warp(image, self.to_image(size), size, border)


def warp(source: Image, to_source: Array, size: int, border: int = cv2.BORDER_CONSTANT) -> Image:
    """A square patch, sampled bilinearly through an affine map (2, 3) from patch to source."""
    (a, b, x), (c, d, y) = to_source.tolist()
    centres = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])  # As OpenCV.
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, centres, (size, size), flags=flags, borderMode=border)


def levelling_angle(left: Array, right: Array) -> float:
    """The angle of a box in which these two points lie level."""
    return math.atan2(right[1] - left[1], right[0] - left[0])

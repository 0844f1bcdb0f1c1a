"""Smooth marks on RGB arrays, in Okabe and Ito's colours for colour-blind eyes."""

from collections.abc import Sequence

import cv2
import numpy as np

from affect_core.types import Array, Image

type Colour = tuple[int, int, int]

BACKGROUND, PANEL, GRID = (18, 21, 28), (29, 34, 44), (58, 66, 82)
TEXT, FAINT = (232, 236, 242), (150, 160, 178)
MEASURED, MODEL, SIMULATED = (86, 180, 233), (230, 159, 0), (204, 121, 167)

_SHIFT = 4  # OpenCV takes fractions of a pixel as fixed-point numbers.


def mix(colour: Colour, ground: Colour, share: float) -> Colour:
    red, green, blue = (round(g + share * (c - g)) for c, g in zip(colour, ground, strict=True))
    return red, green, blue


def text(
    image: Image,
    words: str,
    x: float,
    y: float,
    colour: Colour = FAINT,
    size: float = 0.5,
    align: float = 0.0,
) -> None:
    """Write on the baseline `y`. `align` is the share of the text that lies left of `x`."""
    width = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0] if align else 0
    place = round(x - align * width), round(y)
    cv2.putText(image, words, place, cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)


def lines(
    image: Image, paths: Sequence[Array], colour: Colour, width: int = 1, *, closed: bool = False
) -> None:
    cv2.polylines(
        image, [_fixed(path) for path in paths], closed, colour, width, cv2.LINE_AA, _SHIFT
    )


def fill(image: Image, outline: Array, colour: Colour) -> None:
    cv2.fillPoly(image, [_fixed(outline)], colour, cv2.LINE_AA, _SHIFT)


def ellipse(centre: Array, axes: Array) -> Array:
    """The outline of the unit circle under the map `axes` (2, 2), (40, 2)."""
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes.T


def _fixed(points: Array) -> Image:
    return np.rint(points[:, :2].clip(-1e5, 1e5) * (1 << _SHIFT)).astype(np.int32)

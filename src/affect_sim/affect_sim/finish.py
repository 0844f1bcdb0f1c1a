"""A backdrop and smooth edges, added to the rendered picture.

In software, OpenGL's own multisampling more than doubles the cost of a frame.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

type Picture = NDArray[np.uint8]

CENTRE_RGB, CORNER_RGB = (58, 72, 100), (17, 21, 33)
EDGE_SLOPE = 96  # Of a Sobel filter: a step of 24 levels.


def backdrop(width: int, height: int) -> Picture:
    up, across = np.ogrid[:height, :width]
    distance = np.hypot(across - width / 2, up - 0.42 * height)[..., None] / height
    glow = np.exp(-((distance / 0.48) ** 2))
    return (CORNER_RGB + glow * np.subtract(CENTRE_RGB, CORNER_RGB)).round().astype(np.uint8)


def finish(picture: Picture, behind: Picture) -> Picture:
    """Put `behind` where nothing was drawn, then blur each sharp edge along its own length."""
    cv2.copyTo(behind, cv2.inRange(picture, np.zeros(3), np.zeros(3)), picture)
    red = cv2.extractChannel(picture, 0)  # Tells both the shell and the covers from the backdrop.
    across, up = (np.abs(slope) for slope in cv2.spatialGradient(red))
    result = picture.copy()
    for steep, other, along in ((across, up, (1, 5)), (up, across, (5, 1))):
        edge = (steep > EDGE_SLOPE) & (steep >= other)
        cv2.copyTo(cv2.GaussianBlur(picture, along, 0), edge.view(np.uint8), result)
    return result

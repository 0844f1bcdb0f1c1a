"""The face's texture: LEDs glowing through the shell.

Places are millimetres from the neck's pivot, to the robot's left and up. The shell blurs
neighbouring LEDs into a line, so a lit LED is a dot, and two lit neighbours are a stroke.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from affect_sim.frames import BRIGHTEST, Leds
from affect_sim.meshes import Array

type Place = tuple[float, float]
type Line = Sequence[tuple[int, Place]]  # LED numbers and places, in order.

PIXELS = 256
SPAN_MM = 180.0
EYE_MM = (34.0, 83.5)
SHELL = 0.95
STROKE_MM, GLOW_MM = 2.3, 4.6

# From the nose outwards: arch, inner end raised, level, lowered.
BROW_ROWS = (
    ((17, 127), (24, 134.5), (35, 138), (46, 135), (53, 127)),
    ((13, 131), (21, 125), (32, 120), (43, 116.5), (55, 114.5)),
    ((16, 118.5), (25, 119.5), (35, 120), (45, 119.5), (54, 118.5)),
    ((11, 106), (21, 111), (32, 116), (43, 121), (53, 125)),
)

# Twin LEDs, with the place of the first against the mouth's centre.
MOUTH_UP_MM = 32.5
MOUTH_TWINS = {
    (9, 10): (4.5, 0.0),  # Middle bar.
    (6, 18): (14.0, 0.0),
    (2, 14): (22.0, 4.2),  # Upper diagonal and tip.
    (0, 12): (29.0, 11.5),
    (5, 17): (22.0, -4.2),  # Lower diagonal and tip.
    (4, 16): (27.5, -11.0),
    (1, 13): (10.0, 10.5),  # Top bar, side tip and bottom bar.
    (3, 15): (23.0, 0.0),
    (7, 19): (14.0, -10.5),
    (8, 11): (5.0, -13.0),
}
MOUTH_LINES = (
    (0, 2, 6, 9, 10, 18, 14, 12),  # Smile.
    (4, 5, 6, 9, 10, 18, 17, 16),  # Frown.
    (3, 2, 1, 13, 14, 15, 17, 19, 11, 8, 7, 5, 3),  # Open.
)


def _lines(part: str, mask: int) -> list[Line]:
    if part == "mouth":
        places = {
            led: (side * across, MOUTH_UP_MM + up)
            for twins, (across, up) in MOUTH_TWINS.items()
            for led, side in zip(twins, (1, -1), strict=True)
        }
        # The bar bows with the corners, or a smile would look like a bracket.
        bow = (mask >> 5 & 1) + (mask >> 17 & 1) - (mask >> 2 & 1) - (mask >> 14 & 1)
        for led in (9, 10):
            places[led] = (places[led][0], MOUTH_UP_MM + 1.2 * bow)
        return [[(led, places[led]) for led in leds] for leds in MOUTH_LINES]
    side = 1 if part == "left" else -1
    return [
        [(4 * column + row, (side * across, up)) for column, (across, up) in enumerate(places)]
        for row, places in enumerate(BROW_ROWS)
    ]


def _lit_points(line: Line, mask: int) -> Iterator[Array]:
    """Points of the Catmull-Rom curve through a line, wherever it is lit."""
    places = np.array([place for _, place in line])
    lit = [mask >> led & 1 for led, _ in line]
    slopes = np.gradient(places, axis=0)
    for led in range(1, len(line) - 1):  # A dark neighbour must not bend a stroke's end.
        if lit[led - 1] != lit[led + 1]:
            step = 1 if lit[led + 1] else -1
            slopes[led] = step * (places[led + step] - places[led])
    t = np.linspace(0, 1, 14)[:, None]
    yield places[np.flatnonzero(lit)]
    for a, b in pairwise(range(len(line))):
        if lit[a] and lit[b]:
            bend = t * (1 - t) * ((1 - t) * slopes[a] - t * slopes[b])
            yield places[a] + t * t * (3 - 2 * t) * (places[b] - places[a]) + bend


_CENTRES = (np.arange(PIXELS) + 0.5) * SPAN_MM / PIXELS
_ACROSS, _UP = _CENTRES - SPAN_MM / 2, SPAN_MM - _CENTRES


def _shell() -> Array:
    """The unlit face, with the soft shade round the eyes that plain lights cannot give."""
    from_eye = np.hypot(np.abs(_ACROSS) - EYE_MM[0], _UP[:, None] - EYE_MM[1])
    shade = 0.2 * np.exp(-np.maximum(from_eye - 19, 0) / 4)
    return np.repeat(SHELL * (1 - shade)[..., None], 3, axis=2)


_SHELL = _shell()
_UNLIT = (255 * _SHELL).astype(np.uint8)

# The rows and columns that each part may light. They do not overlap.
_BROWS, _HALF = slice(*np.searchsorted(-_UP, [-155, -92])), PIXELS // 2
_PATCHES = {
    "left": (_BROWS, slice(_HALF, -16)),
    "right": (_BROWS, slice(16, _HALF)),
    "mouth": (slice(*np.searchsorted(-_UP, [-62, -4])), slice(_HALF - 64, _HALF + 64)),
}


@lru_cache(maxsize=64)
def _patch(part: str, leds: Leds) -> NDArray[np.uint8]:
    rows, columns = _PATCHES[part]
    points = np.vstack(
        [p for line in _lines(part, leds.mask) for p in _lit_points(line, leds.mask)]
    )
    colour = np.array(ImageColor.getrgb(leds.colour)) / 255
    if not (len(points) and leds.brightness and colour.any()):
        return _UNLIT[rows, columns]
    squared = np.full(_UNLIT[rows, columns].shape[:2], np.inf)
    for across, up in points:
        to_point = (_ACROSS[columns] - across) ** 2 + (_UP[rows, None] - up) ** 2
        squared = np.minimum(squared, to_point)
    distance = np.sqrt(squared)[..., None]

    # White on a white shell would vanish, so the paler the light, the darker its halo.
    halo = colour * (1 - 0.85 * colour.min())
    core = colour + (1 - colour) * 0.3 * np.exp(-((distance / 1.1) ** 2))
    strength = np.sqrt(leds.brightness / BRIGHTEST)
    picture = _SHELL[rows, columns]
    picture = picture + (halo - picture) * 0.6 * strength * np.exp(-((distance / GLOW_MM) ** 2))
    inside = np.clip(STROKE_MM + 0.5 - distance, 0, 1) * min(1.25 * strength, 1)
    return (255 * (picture + (core - picture) * inside)).astype(np.uint8)


def paint(left_brow: Leds, right_brow: Leds, mouth: Leds) -> NDArray[np.uint8]:
    """The texture, (PIXELS, PIXELS, 3), as seen from the front."""
    texture = _UNLIT.copy()
    for part, leds in zip(_PATCHES, (left_brow, right_brow, mouth), strict=True):
        texture[_PATCHES[part]] = _patch(part, leds)
    return texture


def coordinates(vertices: Array) -> Array:
    """Where each vertex of the face lies in the texture."""
    across, up = 1000 * vertices[:, 1:].T / SPAN_MM
    return np.column_stack([0.5 + across, 1 - up])

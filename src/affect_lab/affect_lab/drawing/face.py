"""A synthesised face: the average mesh, deformed by actions and shaded."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from affect_core.types import Array, Image
from affect_lab.drawing import canvas
from affect_perception.face import outlines
from affect_perception.face.basis import BASIS_FILE, Basis

SKIN, LIPS, BROWS = (222, 214, 206), (178, 122, 122), (84, 72, 68)
MOUTH, TEETH, WHITES, IRIS = (58, 34, 40), (240, 238, 230), (250, 250, 250), (62, 84, 104)
_LIGHT = np.array([-0.3, -0.4, -0.866])
_SHADING_SIZE = 96  # Shading is smooth, so it is drawn small and enlarged.


@cache
def _model() -> tuple[Basis, NDArray[np.intp]]:
    basis = Basis.load(BASIS_FILE)
    return basis, Delaunay(basis.mean[:, :2]).simplices


def draw_face(actions: Array, size: int = 360, ground: canvas.Colour = (255, 255, 255)) -> Image:
    """A square RGB picture of a face that makes these `ACTIONS`, (14,)."""
    basis, triangles = _model()
    mesh = basis.deform(actions)
    unit = (mesh[:, :2] - (0, 0.12)) / 2.5 + 0.5
    points = unit * size

    inside = np.zeros((size, size, 3), np.uint8)
    canvas.fill(inside, points[outlines.OVAL], (255, 255, 255))
    shade = cv2.resize(_shading(mesh, unit, triangles), (size, size), interpolation=cv2.INTER_CUBIC)
    skin = shade[..., None] * np.array(SKIN, np.float32)
    picture = (ground + inside / np.float32(255) * (skin - ground)).clip(0, 255).astype(np.uint8)

    canvas.fill(picture, points[outlines.OUTER_LIPS], LIPS)
    upper_lip = points[outlines.INNER_LIPS[2:9]]
    teeth = np.vstack([upper_lip, upper_lip[::-1] + np.array([0, 0.03 * size])])
    _fill_opening(picture, points[outlines.INNER_LIPS], MOUTH, [(teeth, TEETH)])
    for eye, brow in (
        (outlines.LEFT_EYE, outlines.LEFT_BROW),
        (outlines.RIGHT_EYE, outlines.RIGHT_BROW),
    ):
        centre = ((basis.mean[eye, :2].mean(0) - (0, 0.13)) / 2.5 + 0.5) * size
        iris, pupil = (canvas.ellipse(centre, np.eye(2) * size * r) for r in (0.026, 0.011))
        _fill_opening(picture, points[eye], WHITES, [(iris, IRIS), (pupil, (20, 20, 24))])
        canvas.fill(picture, points[brow], BROWS)
    return picture


def _shading(mesh: Array, unit: Array, triangles: NDArray[np.intp]) -> Image:
    corners = mesh[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals *= -np.sign(normals[:, 2:]) / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9)
    light = 0.55 + 0.5 * (normals @ _LIGHT).clip(0)
    shade = np.full((_SHADING_SIZE, _SHADING_SIZE), 0.7, np.float32)
    for outline, value in zip(
        (unit * _SHADING_SIZE)[triangles].astype(np.int32), light, strict=True
    ):
        cv2.fillConvexPoly(shade, outline, value)
    return cv2.GaussianBlur(shade, (0, 0), 1.0)


def _fill_opening(
    picture: Image, outline: Array, colour: canvas.Colour, behind: list[tuple[Array, canvas.Colour]]
) -> None:
    """Paint an eye or the mouth, with only as much of what lies behind as the opening shows."""
    layer, mask = np.full_like(picture, colour), np.zeros_like(picture)
    for shape, paint in behind:
        canvas.fill(layer, shape, paint)
    canvas.fill(mask, outline, (255, 255, 255))
    np.copyto(picture, layer, where=mask > 127)
    canvas.lines(picture, [outline], MOUTH, max(1, len(picture) // 240), closed=True)

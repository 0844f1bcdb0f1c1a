"""Build the face basis: identity from tracked faces at rest, actions from ICT-FaceKit's shapes."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree

from affect_core.types import Array
from affect_perception.face.basis import SHAPE_UNITS, Basis, Placement, pose_terms
from affect_perception.face.mesh import EYE_CORNERS

# ICT-FaceKit's shape for each of ACTIONS, in order. Both sides move together.
ICT_SHAPES = (
    "browInnerUp",
    "browOuterUp",
    "browDown",
    "eyeWide",
    "cheekSquint",
    "eyeSquint",
    "noseSneer",
    "mouthUpperUp",
    "mouthSmile",
    "mouthFrown",
    "mouthStretch",
    "mouthPress",
    "jawOpen",
    "eyeBlink",
    # Other lip movements, mostly of speech. They are fitted so that no action takes the blame.
    "mouthLowerDown",
    "mouthShrugLower",
    "mouthPucker",
    "mouthFunnel",
    "mouthRollUpper",
    "mouthRollLower",
)
ICT_FACE_VERTICES = 11248

# The mesh's point for each place in the 68-point markup that both heads mark clearly.
# fmt: off
MARKUP = {
    0: 127, 4: 172, 8: 152, 12: 397, 16: 356,
    17: 70, 19: 105, 21: 107, 22: 336, 24: 334, 26: 300,
    27: 168, 30: 4, 31: 98, 33: 2, 35: 327,
    36: 33, 37: 160, 38: 158, 39: 133, 40: 153, 41: 144,
    42: 362, 43: 385, 44: 387, 45: 263, 46: 373, 47: 380,
    48: 61, 49: 39, 50: 37, 51: 0, 52: 267, 53: 269, 54: 291,
    55: 405, 56: 314, 57: 17, 58: 84, 59: 181, 61: 82, 62: 13, 63: 312, 65: 317, 66: 14, 67: 87,
}
LOWER_LIP = [
    95, 88, 178, 87, 14, 317, 402, 318, 324, 96, 89, 179, 86, 15, 316, 403, 319, 325,
    77, 90, 180, 85, 16, 315, 404, 320, 307,
]
UPPER_LIP = [
    191, 80, 81, 82, 13, 312, 311, 310, 415, 183, 42, 41, 38, 12, 268, 271, 272, 407,
    184, 74, 73, 72, 11, 302, 303, 304, 408,
]
# fmt: on


def build(resting: Array, ict_file: Path) -> Basis:
    """From the meshes of many people who show no expression, (n, 468, 3)."""
    with np.load(ict_file) as ict:
        flip = np.array([1.0, -1.0, -1.0])  # ICT has y up and z towards the viewer.
        head, markup = ict["neutral"][:ICT_FACE_VERTICES] * flip, ict["landmarks68"]
        names, offsets = ict["expression_names"], ict["expressions"][:, :ICT_FACE_VERTICES]
    moves = flip * [offsets[np.char.startswith(names, name)].sum(0, float) for name in ICT_SHAPES]
    mean = _average(resting, head[markup[list(MARKUP)]])
    placements = [Placement.between(mean, points) for points in resting]
    aligned = np.array(
        [at.to_model(points) for at, points in zip(placements, resting, strict=True)]
    )
    # Neutral to a viewer includes a blink and parted lips; identity must not.
    lips_apart = aligned[:, 14, 1] - aligned[:, 13, 1]
    eyes_open = (aligned[:, [145, 374], 1] - aligned[:, [159, 386], 1]).mean(1)
    calm = (lips_apart < 0.025) & (eyes_open > 0.06)

    terms = np.array([[1, *pose_terms(at.pose)] for at in placements])[calm]
    flat = aligned[calm].reshape(len(terms), -1)
    by_pose = np.linalg.lstsq(terms, flat)[0]
    _, sizes, modes = np.linalg.svd(flat - terms @ by_pose, full_matrices=False)
    shapes = (modes * (sizes / len(flat) ** 0.5)[:, None])[:SHAPE_UNITS].reshape(-1, *mean.shape)
    frontal, *distortions = by_pose.reshape(-1, *mean.shape)
    moved = frontal + _transfer(frontal, head, markup, moves)
    # A face is measured after alignment, which takes away part of some movements.
    actions = [Placement.between(frontal, each).to_model(each) - frontal for each in moved]
    return Basis(frontal, shapes, np.array(actions), np.array(distortions))


def _average(meshes: Array, level_markup: Array) -> Array:
    """The Procrustes mean, turned to face the way that the level ICT head does."""
    mean = meshes[0].astype(np.float64)
    for _ in range(3):
        mean = np.mean([Placement.between(mean, each).to_model(each) for each in meshes], 0)
    mean -= mean.mean(0)
    marked = mean[list(MARKUP.values())]
    turn, _ = orthogonal_procrustes(marked - marked.mean(0), level_markup - level_markup.mean(0))
    left, right = EYE_CORNERS
    return mean @ turn / np.linalg.norm(mean[right] - mean[left])


def _transfer(mean: Array, head: Array, markup: NDArray[np.intp], moves: Array) -> Array:
    """Each mesh point moves as the ICT vertex that it lands on when the two heads are matched."""
    marked = markup[list(MARKUP)]
    targets = RBFInterpolator(mean[list(MARKUP.values())], head[marked], smoothing=1e-3)(mean)
    vertices = KDTree(head).query(targets)[1]

    # Closed lips touch, so nearness cannot tell them apart. The jaw's pull can.
    jaw = moves[ICT_SHAPES.index("jawOpen"), :, 1]
    middle, corner = markup[66], markup[64]
    at_seam = np.interp(abs(head[:, 0]), [0, head[corner, 0]], [jaw[middle] / 2, jaw[corner]])
    follows_jaw = jaw > at_seam
    for lip, allowed in ((LOWER_LIP, follows_jaw), (UPPER_LIP, ~follows_jaw)):
        candidates = np.flatnonzero(allowed)
        vertices[lip] = candidates[KDTree(head[candidates]).query(targets[lip])[1]]
    vertices[list(MARKUP.values())] = marked
    return moves[:, vertices] / np.linalg.norm(head[markup[45]] - head[markup[36]])

"""Triangle meshes in metres, with x forward, y to the robot's left and z up."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

type Array = NDArray[np.float64]


class Mesh(NamedTuple):
    vertices: Array  # (n, 3)
    faces: NDArray[np.int64]  # (m, 3), anticlockwise from outside.

    def normals(self) -> Array:
        a, b, c = self.vertices[self.faces].swapaxes(0, 1)
        total = np.zeros_like(self.vertices)
        np.add.at(total, self.faces, np.cross(b - a, c - a)[:, None])
        return total / np.linalg.norm(total, axis=1, keepdims=True).clip(1e-30)


def weld(triangles: Array) -> Mesh:
    vertices, index = np.unique(triangles.reshape(-1, 3).round(6), axis=0, return_inverse=True)
    faces = index.reshape(-1, 3)
    return Mesh(vertices, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])


def read_collada(path: Path, material: str) -> Mesh:
    """The triangles of one material in an icub-models file, whose front is −y."""
    mesh = ElementTree.parse(path).findall(".//{*}mesh")[0]
    x, y, z = np.array(mesh.findtext(".//{*}float_array", "").split(), float).reshape(-1, 3).T
    (part,) = mesh.findall(f"{{*}}polylist[@material='{material}-material']")
    corners = np.array(part.findtext("{*}p", "").split(), int)[:: len(part.findall("{*}input"))]
    return weld(np.column_stack([-y, x, z])[corners])


def subdivide(mesh: Mesh) -> Mesh:
    """One round of Loop subdivision: four times the faces, and a rounder outline."""
    vertices, faces = mesh
    sides = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, edge_of, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
    opposite = np.zeros((len(edges), 3))
    np.add.at(opposite, edge_of, vertices[np.roll(faces, -2, axis=1).ravel()])
    ends, inner = vertices[edges].sum(axis=1), uses == 2
    middles = np.where(inner[:, None], (3 * ends + opposite) / 8, ends / 2)

    # A vertex on a rim listens only to the rim, or holes would grow.
    on_rim = np.isin(np.arange(len(vertices)), edges[~inner])
    pairs = np.vstack([edges, edges[:, ::-1]])
    pairs = pairs[np.tile(~inner, 2) | ~on_rim[pairs[:, 0]]]
    around = np.zeros_like(vertices)
    np.add.at(around, pairs[:, 0], vertices[pairs[:, 1]])
    around /= np.bincount(pairs[:, 0], minlength=len(vertices)).clip(1)[:, None]
    moved = vertices + np.where(on_rim, 1 / 4, 3 / 8)[:, None] * (around - vertices)

    (a, b, c), (ab, bc, ca) = faces.T, edge_of.reshape(-1, 3).T + len(vertices)
    quarters = np.hstack([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]).T
    return Mesh(np.vstack([moved, middles]), quarters)


def wrap(points: Array, rings: int) -> Mesh:
    """An even mesh on the convex hull of some points."""
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    planes = ConvexHull(points - centre).equations
    rays, faces = dome(1.0, 0, 180, rings, 2 * rings)
    reach = 1 / (rays @ planes[:, :3].T / -planes[:, 3]).max(axis=1, keepdims=True)
    return Mesh(centre + reach * rays, faces)


def lathe(radius: Array, height: Array, segments: int = 32) -> Mesh:
    """Turn a profile, given from top to bottom, about z."""
    angle = np.linspace(0, 2 * np.pi, segments + 1)
    x, y = np.outer(radius, np.cos(angle)), np.outer(radius, np.sin(angle))
    grid = np.stack([x, y, np.broadcast_to(height[:, None], x.shape)], axis=2)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return weld(np.stack([a, b, c, a, c, d], axis=2))


def dome(radius: float, start_deg: float, end_deg: float, rings: int, segments: int = 24) -> Mesh:
    """A band of a sphere, between two angles from its top."""
    angle = np.radians(np.linspace(start_deg, end_deg, rings + 1))
    return lathe(radius * np.sin(angle), radius * np.cos(angle), segments)


def pebble(half_size: tuple[float, float, float], squareness: float, rings: int = 12) -> Mesh:
    """A superellipsoid: an ellipsoid at `squareness` 2, and more like a box above that."""
    vertices, faces = dome(1.0, 0, 180, rings, 2 * rings)
    length = np.linalg.norm(vertices, squareness, axis=1, keepdims=True)
    return Mesh(vertices / length * half_size, faces)

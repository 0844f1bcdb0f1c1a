"""FER2013's pictures with FER+'s votes, tracked and placed on the valence–arousal plane."""

import hashlib
import math
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from affect_core.types import EXPRESSIONS, Array, Face, Image
from affect_lab.corpora import ferplus_tables
from affect_lab.output import new_file
from affect_lab.workers import map_in_order
from affect_perception import downloads
from affect_perception.face.appearance import grey_crop
from affect_perception.face.box import Box
from affect_perception.face.mesh import POINTS, Landmarks
from affect_perception.face.perception import FaceReader
from affect_perception.face.tracker import Sighting, Tracker

# Russell and Mehrabian (1977), for each of EXPRESSIONS. People rated words, so this is a proxy.
COORDINATES = np.array(
    [
        (0.0, 0.0),
        (0.81, 0.51),
        (0.40, 0.67),
        (-0.63, -0.27),
        (-0.51, 0.59),
        (-0.60, 0.35),
        (-0.64, 0.60),
        (-0.23, 0.31),
    ]
)
ENLARGED = 192
CHUNK = 500  # Pictures to a job and to a cache file, so an interrupted run resumes.
HELD_OUT_EVERY = 10


@dataclass(frozen=True)
class Split:
    """The pictures that show a face, with their meshes (n, 468, 3) and vote shares (n, 8).

    `held_out` marks the training rows that the appearance net never learns from, and
    `seen_before` those that the file says are copies.
    """

    pictures: Image
    points: Array
    shares: Array
    held_out: NDArray[np.bool_]
    seen_before: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.pictures)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(values[rows] for values in vars(self).values()))

    @property
    def labels(self) -> Array:
        """Valence and arousal, (n, 2)."""
        return self.shares @ COORDINATES

    def crops(self, margin: int = 0) -> Image:
        pairs = zip(self.pictures, self.points, strict=True)
        return np.array([grey_crop(enlarge(picture), points, margin) for picture, points in pairs])

    def faces(self) -> Iterator[Face]:
        """What perception reads in each picture, taken by itself."""
        reader = FaceReader()
        for row, (crop, points) in enumerate(zip(self.crops(), self.points, strict=True)):
            yield reader.step(0.0, Sighting(Landmarks(points, math.inf), crop, track=row))

    def without_copies_of(self, other: Self) -> Self:
        """Drop the faces that match one in `other` once aligned, mirrored or not."""
        mine, theirs = _fingerprints(self.crops()), _fingerprints(other.crops())
        theirs = np.vstack([theirs, theirs[:, :, ::-1]]).reshape(2 * len(other), -1)
        blocks = np.array_split(mine.reshape(len(self), -1), len(self) // 256 + 1)
        likeness = np.concatenate([(block @ theirs.T).max(1) for block in blocks])
        return self[(likeness < 0.9) & ~self.seen_before]


def locate(corpus: Path) -> Path | None:
    """The folder that holds `train.npz` or the makers' tables: `corpus`, or its `ferplus`."""
    names = ("train.npz", ferplus_tables.PICTURES, ferplus_tables.VOTES)
    places = (corpus, corpus / "ferplus")
    return next((at for at in places if any((at / name).is_file() for name in names)), None)


def check(corpus: Path) -> None:
    """Refuse a folder whose training pictures or votes cannot be read."""
    _stored(locate(corpus) or corpus, "train")


def read(corpus: Path, split: str) -> Split:
    """Read and track `train` or `valid`. Only landmarks are cached, never pictures."""
    path, pictures, votes, seen = _stored(locate(corpus) or corpus, split)
    chunks = [pictures[first : first + CHUNK] for first in range(0, len(pictures), CHUNK)]
    missing = [chunk for chunk in chunks if not _cache_file(chunk).exists()]
    if missing:
        downloads.fetch(downloads.MESH)  # Once, and not in every worker.
        total = sum(map(len, missing))
        with tqdm(desc=f"Tracking {path.name}", total=total, unit="face", disable=None) as bar:
            for done in map_in_order(_track, missing):
                bar.update(done)
    meshes = [np.load(_cache_file(chunk)) for chunk in chunks]
    points = np.concatenate([np.empty((0, POINTS, 3), np.float32), *meshes])
    clear, unclear = votes[:, : len(EXPRESSIONS)], votes[:, len(EXPRESSIONS) :]
    shares = clear / clear.sum(1, keepdims=True).clip(1)
    held_out = np.arange(len(votes)) % HELD_OUT_EVERY == 0
    usable = (unclear.sum(1) < 3) & clear.any(1) & np.isfinite(points[:, 0, 0])
    if not usable.any():
        raise ValueError(f"{path}: none of its {len(votes)} pictures has both a face and votes")
    return Split(pictures, points, shares, held_out, seen.astype(bool))[usable]


def _stored(folder: Path, split: str) -> tuple[Path, Image, NDArray[Any], NDArray[Any]]:
    path = folder / f"{split}.npz"
    if not (folder / "train.npz").is_file():
        pictures, votes = ferplus_tables.read(folder, split)
        return folder / ferplus_tables.PICTURES, pictures, votes, np.zeros(len(votes), bool)
    try:
        with np.load(path) as stored:
            pictures, votes = stored["images"], stored["votes"]
            seen = stored.get("seen_before", np.zeros(len(votes), bool))
    except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path}: not an archive of `images` and `votes` ({error})") from error
    if pictures.ndim != 3 or pictures.dtype != np.uint8 or votes.shape != (len(pictures), 10):
        raise ValueError(
            f"{path}: expected n grey uint8 images and n × 10 votes, "
            f"got {pictures.dtype} {pictures.shape} and {votes.shape}"
        )
    return path, pictures, votes, seen


def enlarge(picture: Image) -> Image:
    """A tight grey crop as a colour image of the size that the mesh reads."""
    large = cv2.resize(picture, (ENLARGED, ENLARGED), interpolation=cv2.INTER_CUBIC)
    return cv2.cvtColor(large, cv2.COLOR_GRAY2RGB)


def _cache_file(chunk: Image) -> Path:
    key = hashlib.sha256(downloads.MESH.sha256.encode() + chunk.tobytes()).hexdigest()[:24]
    return downloads.cache_folder() / "landmarks" / f"{key}.npy"


_tracker = cache(Tracker)


def _track(chunk: Image) -> int:
    points = np.full((len(chunk), POINTS, 3), np.nan, np.float32)
    for i, image in enumerate(map(enlarge, chunk)):
        if found := _tracker().settle(image, Box.around(image, 1.3)):
            points[i] = found.points
    with new_file(_cache_file(chunk), overwrite=True) as path:
        np.save(path, points)
    return len(chunk)


def _fingerprints(crops: Image) -> Array:
    """High-passed 24-pixel crops of unit length, whose products are correlations."""
    small = [
        cv2.resize(crop, (24, 24), interpolation=cv2.INTER_AREA).astype("f4") for crop in crops
    ]
    detail = np.array([each - cv2.GaussianBlur(each, (0, 0), 2) for each in small])
    detail -= detail.mean((1, 2), keepdims=True)
    return detail / np.linalg.norm(detail, axis=(1, 2), keepdims=True).clip(1e-6)

"""What perception makes of a recording."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from affect_core.observer import FACE_FEATURES
from affect_core.types import ACTIONS, Array, Body, Face
from affect_lab.corpora.recording import Ratings

WAVELETS = 14
SHAPE = 14
_NOTHING = np.empty(0), np.empty((0, 0))
_NO_LANDMARKS = np.empty((0, 3), np.float32)


@dataclass(frozen=True)
class Faces:
    """One row for each frame; NaN where no face was seen. Dropped frames have no row.

    Attributes:
        source: The tracker's name, as a model file holds it.
        features: `FACE_FEATURES`, (n, 22).
        tracks: Change where the face may be another person's, (n,).
        pose: As in `Face`, (n, 3).
        shape: The person's identity, (14,).
    """

    source: str
    time_s: Array
    features: Array
    tracks: NDArray[np.intp]
    pose: Array
    shape: Array

    @classmethod
    def collect(cls, source: str, frames: Iterable[tuple[float, Face | None]]) -> Self:
        times_s, rows, tracks = [], [], []
        shape: Array = np.zeros(SHAPE)
        missing = np.full(len(FACE_FEATURES) + 3, np.nan, np.float32)
        for time_s, face in frames:
            times_s.append(time_s)
            rows.append(np.hstack([face.actions, face.appearance, face.pose]) if face else missing)
            tracks.append(face.track if face else 0)
            shape = face.shape if face else shape
        table = np.array(rows, float).reshape(len(rows), len(missing))
        ranks = np.unique(tracks, return_inverse=True)[1]  # A tracker counts on across videos.
        return cls(source, np.array(times_s), table[:, :-3], ranks, table[:, -3:], shape)

    def __iter__(self) -> Iterator[tuple[float, Face | None]]:
        """The frames as the core stage takes them, without landmarks."""
        seen = np.isfinite(self.features).all(1)
        actions, appearance = np.split(self.features.astype(np.float32), [len(ACTIONS)], axis=1)
        pose = self.pose.astype(np.float32)
        for i, time_s in enumerate(self.time_s.tolist()):
            arrays = _NO_LANDMARKS, self.shape, pose[i], actions[i], appearance[i]
            yield time_s, Face(int(self.tracks[i]), self.source, 1.0, *arrays) if seen[i] else None


@dataclass(frozen=True)
class Session:
    """A measured `Recording`. `bodies` has one window a second, and is empty without signals."""

    corpus: str
    id: str
    person: str
    split: str
    faces: Faces | None
    bodies: list[tuple[float, Body]]
    ratings: Ratings | None

    def features(self, branch: str) -> tuple[Array, Array]:
        """Times and rows for "face", "rr" or "eda": no rows if the signal is absent.

        A body's row holds `WAVELETS` coefficients, then the slow features; NaN if it is unusable.
        """
        if branch == "face":
            return (self.faces.time_s, self.faces.features) if self.faces else _NOTHING
        return self._body_features[branch]

    @cached_property
    def _body_features(self) -> dict[str, tuple[Array, Array]]:
        return {branch: self._rows(branch) for branch in ("rr", "eda")}

    def _rows(self, branch: str) -> tuple[Array, Array]:
        channels = [getattr(body, branch) for _, body in self.bodies]
        if not (some := next(filter(None, channels), None)):
            return _NOTHING
        missing = np.full(WAVELETS + len(some.slow), np.nan)
        rows = np.array([np.append(c.wavelets, c.slow) if c else missing for c in channels])
        return np.array([time_s for time_s, _ in self.bodies], float), rows

    def has(self, branch: str) -> bool:
        """Whether that signal is ever usable."""
        return bool(np.isfinite(self.features(branch)[1]).any())

    def labels(self, time_s: Array, lag_s: float = 0.0) -> Array:
        """The ratings of what happened at these times, which came `lag_s` later, (n, 2)."""
        if not self.ratings:
            return np.full((len(time_s), 2), np.nan)
        return self.ratings.at(np.asarray(time_s) + lag_s)

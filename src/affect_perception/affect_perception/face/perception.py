"""The perception stage: an image in, a `Face` out."""

import hashlib

import numpy as np

from affect_core.types import Face, Image
from affect_perception import downloads
from affect_perception.face.appearance import AppearanceNet
from affect_perception.face.basis import BASIS_FILE, Basis
from affect_perception.face.fit import Fit
from affect_perception.face.person import Person
from affect_perception.face.tracker import Sighting, Tracker

APPEARANCE_FILE = BASIS_FILE.with_name("appearance.npz")


def tracker_name() -> str:
    """Names the weights behind a `Face`. An observer holds only for those that it learnt with."""
    ours = hashlib.sha256(BASIS_FILE.read_bytes() + APPEARANCE_FILE.read_bytes()).hexdigest()
    return f"attention-mesh-{downloads.MESH.sha256[:8]}-{ours[:8]}"


class FaceReader:
    """Reads identity, actions, pose and appearance from a tracked face."""

    def __init__(self) -> None:
        self._fit, self._net = Fit(Basis.load(BASIS_FILE)), AppearanceNet(APPEARANCE_FILE)
        self._name = tracker_name()
        self.forget()

    def forget(self) -> None:
        """Learn the shape and the resting face anew."""
        self._track: int | None = None

    def step(self, time_s: float, sighting: Sighting) -> Face:
        found, track = sighting.landmarks, sighting.track
        if track != self._track:
            self._track, self._person, self._time_s = track, Person(self._fit), time_s
        seen, appearance = (
            self._fit.measure(found.points),
            self._net(sighting.crop),
        )
        shape, actions = self._person.step(time_s - self._time_s, seen, appearance)
        self._time_s = time_s
        arrays = (found.points, shape, seen.pose, actions, appearance)
        confidence = float(np.float32(found.confidence))
        return Face(track, self._name, confidence, *(each.astype(np.float32) for each in arrays))


class Perception:
    """Follows one face through a stream. A backward stamp or a long absence starts a new track."""

    def __init__(self, predict: bool = True) -> None:
        self.tracker, self.reader = Tracker(predict), FaceReader()

    def step(self, time_s: float, image: Image) -> Face | None:
        """The face in an RGB image (height, width, 3) of uint8, or None if there is none."""
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise ValueError(f"expected an RGB image of uint8, got {image.dtype} {image.shape}")
        sighting = self.tracker.step(time_s, image)
        return self.reader.step(time_s, sighting) if sighting else None

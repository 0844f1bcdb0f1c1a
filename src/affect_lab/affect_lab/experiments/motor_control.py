"""The second paper's three control schemes, scored on frames that are hidden from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affect_core.motor_training import Noise, smooth
from affect_core.observer import Observer
from affect_core.stage import CoreAffect
from affect_core.types import ACTIONS, Array, Face

RAW, FILTER, SMOOTHER = SCHEMES = ("raw fit", "top-down filter", "smoother")
PLAIN = "filter without top-down"
GAPS = {"1 frame": (5, 1), "12 frames": (36, 12)}  # Of every so many frames, the last few.
NO_ACTIONS = np.full(len(ACTIONS), np.nan)


@dataclass(frozen=True)
class Clip:
    """A run of frames at rising times. A frame without a face holds None."""

    name: str
    person: str
    time_s: Array
    faces: Sequence[Face | None]

    @property
    def actions(self) -> Array:
        return np.array([face.actions if face else NO_ACTIONS for face in self.faces], float)


@dataclass(frozen=True)
class View:
    """What the schemes are given of a clip.

    Attributes:
        measured: The actions, NaN where hidden or missing, (n, 14).
        top_down: What affect implied before each frame, and its variance, (n, 2, 14).
        truth: The hidden actions, NaN elsewhere, (n, 14).
    """

    clip: Clip
    measured: Array
    top_down: Array
    truth: Array

    def estimates(self, noise: Noise) -> dict[str, Array]:
        """Each scheme's actions in every frame. The raw fit holds its last value through a gap."""
        driven = smooth(self.clip.time_s, self.measured, noise, self.top_down)
        plain = smooth(self.clip.time_s, self.measured, noise)
        filtered = {PLAIN: plain.filtered, FILTER: driven.filtered, SMOOTHER: driven.smoothed}
        return {RAW: self.measured[self._last_seen]} | {
            name: course.position.clip(0) for name, course in filtered.items()
        }

    @property
    def recent(self) -> Array:
        """The last two frames seen, side by side: what the ridge goes by, (n, 28)."""
        last = self._last_seen
        return np.hstack([self.measured[last], self.measured[last[np.maximum(last - 1, 0)]]])

    @property
    def _last_seen(self) -> NDArray[np.intp]:
        return np.maximum.accumulate(np.isfinite(self.measured[:, 0]) * np.arange(len(self.truth)))


def view(clip: Clip, observer: Observer, gap: tuple[int, int] = (1, 0)) -> View:
    """Core affect sees no hidden frame either, so the top-down term cannot give one away."""
    period, length = gap
    hidden = np.arange(len(clip.time_s)) % period >= period - length
    stage, top_down = CoreAffect(observer), []
    for time_s, face, hide in zip(clip.time_s.tolist(), clip.faces, hidden, strict=True):
        stage.step(time_s, None if hide else face)
        top_down.append(stage.top_down)
    actions, mask = clip.actions, hidden[:, None]
    return View(
        clip, np.where(mask, np.nan, actions), np.array(top_down), np.where(mask, actions, np.nan)
    )

"""A corpus's recording as a bag, in the order in which live devices would have sent it."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from affect_core.types import Array, Image
from affect_lab.bags import NONE, messages
from affect_lab.bags.messages import NANOSECONDS
from affect_lab.bags.reader import Message
from affect_lab.bags.writer import new_bag
from affect_lab.corpora.recording import Recording
from affect_lab.signals.read import Signal
from affect_perception.body.chunks import Chunk
from affect_perception.body.clock import LATE_S
from affect_perception.body.frames import ROUNDING_S

CHUNKS_A_SECOND = 10
_UNITS = {"ecg": "mV", "eda": "uS", "rr": "s", "pulse": "bpm"}


@dataclass(frozen=True, slots=True)
class Pictures:
    """How frames are stored: "jpeg", "png", "raw" or "none", and no taller than `height`."""

    form: str
    quality: int
    height: int | None = None


def write_recording(path: Path, recording: Recording, pictures: Pictures, overwrite: bool) -> None:
    """Stamps are the recording's own seconds. If any is negative, all move by whole seconds."""
    signals = recording.signals()
    ratings_s = recording.ratings.time_s if recording.ratings else None
    clocks = (recording.frame_times_s, ratings_s, *(each.times_s for each in signals))
    shift_s = math.ceil(-min([0, *(times[0] for times in clocks if times is not None)]))
    streams = [
        *(_samples(each, shift_s) for each in signals),  # First, so a second ends before its frame.
        _ratings(recording, shift_s),
        _frames(recording, pictures, shift_s),
    ]
    with new_bag(path, overwrite) as write:
        for each in heapq.merge(*streams, key=lambda each: each.logged_ns):
            write(each.topic, each.kind, each.logged_ns, each.data)


def has_content(recording: Recording, pictures: Pictures) -> bool:
    """Whether the graph would have anything to sense."""
    return bool(recording.signal_files or (recording.video and pictures.form != NONE))


def _frames(recording: Recording, pictures: Pictures, shift_s: int) -> Iterator[Message]:
    topic, kind = "/image_raw/compressed", messages.COMPRESSED_IMAGE
    if pictures.form == "raw":
        topic, kind = "/image_raw", messages.RAW_IMAGE
    for time_s, image in recording.frames() if pictures.form != NONE else ():
        small = _shrunk(image, pictures.height)
        data = messages.image_data(time_s + shift_s, small, pictures.form, pictures.quality)
        yield Message(topic, kind, _ns(time_s + shift_s), data)


def _shrunk(image: Image, height: int | None) -> Image:
    if not height or len(image) <= height:
        return image
    width = max(1, round(image.shape[1] * height / len(image)))
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def _ratings(recording: Recording, shift_s: int) -> Iterator[Message]:
    if ratings := recording.ratings:
        for time_s, rated in zip(ratings.time_s + shift_s, ratings.merged, strict=True):
            if np.isfinite(rated).all():
                data = messages.rating_data(time_s, *rated)
                yield Message("/ratings", messages.RATING, _ns(time_s), data)


def _samples(signal: Signal, shift_s: int) -> Iterator[Message]:
    """A message is stamped with its first sample, and logged when its last one was taken."""
    times_s, values, rate_hz = signal.times_s + shift_s, signal.values, 0.0
    cuts = np.arange(1, len(values))  # Beats and pulse rates come unevenly, so one at a time.
    if signal.kind in ("ecg", "eda"):
        rate_hz = signal.rate_hz
        times_s, values = _with_holes_marked(times_s, values, rate_hz)
        cuts = np.flatnonzero(np.diff(np.floor((times_s + ROUNDING_S) * CHUNKS_A_SECOND))) + 1
    topic = "/eda" if signal.kind == "eda" else "/ecg"
    for first, stop in pairwise([0, *cuts, len(values)]):
        chunk = Chunk(times_s[first], rate_hz, _UNITS[signal.kind], values[first:stop])
        yield Message(topic, messages.SAMPLES, _ns(times_s[stop - 1]), messages.samples_data(chunk))


def _with_holes_marked(times_s: Array, values: Array, rate_hz: float) -> tuple[Array, Array]:
    """NaN for each sample lost in a hole so short that a receiver would take it for jitter."""
    steps_s = np.diff(times_s)
    holes = np.flatnonzero((steps_s * rate_hz > 1.75) & (steps_s < 2 * LATE_S + 1 / rate_hz))
    lost = np.round(steps_s[holes] * rate_hz).astype(int) - 1
    before = np.repeat(holes + 1, lost)
    place = np.arange(len(before)) - np.repeat(np.cumsum(lost) - lost, lost) + 1
    lost_s = times_s[before - 1] + place / rate_hz
    return np.insert(times_s, before, lost_s), np.insert(values, before, np.nan)


def _ns(time_s: float) -> int:
    return round(time_s * NANOSECONDS)

"""A recording's video to face features."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import batched

from tqdm import tqdm

from affect_core.types import Image
from affect_lab.corpora.recording import Recording
from affect_lab.corpora.session import Faces
from affect_perception.face.perception import Perception, tracker_name

FRAMES_AHEAD = 4

_perception = cache(Perception)


def perception(predict: bool = True) -> Perception:
    """This process's own, which is loaded once."""
    return _perception(predict)


def track(recording: Recording, alone: bool = False, predict: bool = True) -> Faces:
    """The numbers of `Perception.step`, frame by frame.

    Args:
        alone: No other video is being tracked, so decoding, the mesh and the reading of the face
            get a thread each. Cutting the video up instead would change the numbers at each cut.
        predict: As in `Perception`.
    """
    tracker, reader = perception(predict).tracker, perception(predict).reader
    tracker.reset()
    frames: Iterable[tuple[float, Image]] = recording.frames()
    if alone:
        total = None if recording.frame_times_s is None else len(recording.frame_times_s)
        frames = tqdm(_ahead(frames), recording.id, total, False, unit="frame", disable=None)
    sightings = ((time_s, tracker.step(time_s, image)) for time_s, image in frames)
    faces = (
        (time_s, reader.step(time_s, sighting) if sighting else None)
        for time_s, sighting in (_ahead(sightings) if alone else sightings)
    )
    return Faces.collect(tracker_name(), faces)


def _ahead[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The same items, made a few at a time in another thread."""
    batches = batched(items, FRAMES_AHEAD)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, ())
        while batch := coming.result():
            coming = pool.submit(next, batches, ())
            yield from batch

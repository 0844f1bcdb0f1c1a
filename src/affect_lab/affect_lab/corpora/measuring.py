"""Recordings to sessions, on every core. Each result is cached, so a stopped run resumes."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

from affect_lab.corpora import cache, openface, tracking
from affect_lab.corpora.faults import Faults
from affect_lab.corpora.recording import Recording
from affect_lab.corpora.session import Session
from affect_lab.signals.sense import sense
from affect_lab.workers import cores, map_in_order, use_one_thread
from affect_perception.body.sensing import PREPROCESSING
from affect_perception.face.perception import tracker_name

type Job = tuple[Recording, Path]  # With its place in the cache.


def measure(
    recordings: Sequence[Recording], prefer_openface: bool = False, *, predict: bool = True
) -> list[Session]:
    """One session for each recording, with the numbers that the live stages would give.

    Args:
        prefer_openface: Take a recording's OpenFace file even if it also has a video.
        predict: False runs the mesh on every frame, so that none is inferred from the last.
    """
    tracker = tracker_name()
    sensed = {
        i: (each, _body_place(each)) for i, each in enumerate(recordings) if each.signal_files
    }
    _fill("Sensing bodies", _sense, list(sensed.values()))  # First, as it is quick to fail.
    tracked = {
        i: (each, cache.place([each.video], tracker, _timing(each), predict))
        for i, each in enumerate(recordings)
        if each.video and not (prefer_openface and each.openface)
    }
    if waiting := sum(not cache.is_whole(place) for _, place in tracked.values()):
        tracking.perception(predict)  # Downloads the weights once, and not in every worker.
        work = partial(_track, waiting == 1 and cores() > 1, predict)
        _fill("Tracking faces", work, list(tracked.values()))

    sessions = []
    for i, each in enumerate(recordings):
        faces = cache.load_faces(tracked[i][1]) if i in tracked else None
        if each.openface and not faces:
            faces = openface.read(each.openface, each.options, each.frame_times_s)
        bodies = cache.load_bodies(sensed[i][1]) if i in sensed else []
        names = each.corpus, each.id, each.person, each.split
        sessions.append(Session(*names, faces, bodies, each.ratings))
    return sessions


def _timing(recording: Recording) -> bytes | None:
    return None if recording.frame_times_s is None else recording.frame_times_s.tobytes()


def _body_place(recording: Recording) -> Path:
    files = recording.signal_files
    settings = [(type(f).__name__, f.leads, f.start_s, vars(f.options)) for f in files]
    return cache.place((path for f in files for path in _parts(f.path)), PREPROCESSING, settings)


def _parts(path: Path) -> Iterator[Path]:
    """An Empatica export is a folder, and a WFDB record is a header beside its data."""
    if path.is_dir():
        yield from sorted(each for each in path.iterdir() if each.is_file())
    elif path.suffix in (".hea", ".dat", ".atr"):
        yield from sorted(each for each in path.parent.iterdir() if each.stem == path.stem)
    else:
        yield path


def _fill(title: str, work: Callable[[Recording, Path], None], jobs: Sequence[Job]) -> None:
    """Do what the cache lacks. One bad file does not stop the others."""
    waiting = list({job[1]: job for job in jobs if not cache.is_whole(job[1])}.values())
    if not waiting:
        return
    use_one_thread()
    paths = [p for each, _ in jobs for p in (each.video, *(f.path for f in each.signal_files)) if p]
    faults = Faults(Path(os.path.commonpath([path.absolute().parent for path in paths])))
    done = len(jobs) - len(waiting)
    results = map_in_order(partial(_attempt, work), waiting)
    for fault in tqdm(results, title, len(jobs), unit="recording", initial=done, disable=None):
        if fault:
            faults.add(fault)
    faults.raise_any()


def _attempt(work: Callable[[Recording, Path], None], job: Job) -> str:
    try:
        work(*job)
    except (ValueError, OSError) as error:
        return str(error)
    return ""


def _sense(recording: Recording, place: Path) -> None:
    signals = recording.signals()
    cache.save_bodies(place, sense(signals)[0] if signals else [])


def _track(alone: bool, predict: bool, recording: Recording, place: Path) -> None:
    cache.save_faces(place, tracking.track(recording, alone, predict))

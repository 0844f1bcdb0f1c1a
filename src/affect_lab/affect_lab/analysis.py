"""Recordings to rows of estimates: the work of `affect analyze`."""

import csv
import io
import json
import math
import os
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import batched, chain, groupby
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import numpy as np

from affect_core import model_file
from affect_core.types import ACTIONS, Affect, Body, Face, Image
from affect_lab.bags import NONE, Wanted, is_bag
from affect_lab.pipeline import Pipeline
from affect_lab.video import Video
from affect_lab.workers import map_in_order
from affect_perception.pictures import read_picture

PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".avif"}
VIDEOS = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".flv", ".wmv", ".mpg", ".mpeg", ".mts"}
ESTIMATES = ("valence", "arousal", "valence_sd", "arousal_sd")
BANDS = ("valence_low", "valence_high", "arousal_low", "arousal_high")
COLUMNS = ("source", "frame", "time", "face", *ESTIMATES, "yaw", "pitch", "roll", *ACTIONS, *BANDS)
PICTURES_IN_A_JOB = 200
FORGOTTEN_S = 10.0  # By then a prediction is only the prior, which is no reading of this person.


@dataclass(frozen=True)
class Job:
    """One video with its body signals, or some pictures; no files means the signals alone."""

    files: Sequence[Path]
    model: Path | None
    preset: str | None
    bodies: Sequence[tuple[float, Body]] = ()
    signals_name: str = ""
    topics: Wanted = field(default_factory=Wanted)
    text_options: Namespace | None = None


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES


def is_openface(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def find_media(folder: Path) -> list[Path]:
    """The pictures, videos and bags below a folder, in order, except hidden ones."""
    if is_bag(folder):
        return [folder]
    found = (
        path
        for path in folder.rglob("*")
        if (is_bag(path) and not is_bag(path.parent))
        or (path.suffix.lower() in PICTURES | VIDEOS and not path.is_dir())
    )
    shown = (
        p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts)
    )
    return sorted(shown)


def share_out(files: Iterable[Path]) -> Iterator[Sequence[Path]]:
    """The files of each job, in order."""
    for pictures, run in groupby(files, is_picture):
        yield from batched(run, PICTURES_IN_A_JOB if pictures else 1)


_pipeline = cache(Pipeline)


def pipeline_for(job: Job) -> Pipeline:
    """This process's own. Signal files hold no face, and a bag may hold none."""
    return _pipeline(job.model, job.preset, faces=not all(map(is_bag, job.files)))


def lines(job: Job) -> Iterator[str | ValueError]:
    """A CSV line for each frame, and an error for each file that is unreadable or breaks off."""
    if job.files and is_openface(job.files[0]):
        yield from _openface_lines(job.files[0], job)
        return
    pipeline = pipeline_for(job)
    if not job.files:
        pipeline.core.reset()
        for number, (time_s, body) in enumerate(job.bodies):
            pipeline.core.add_body(time_s, body)
            yield _line(_cell(job.signals_name), number, time_s, None, pipeline.core.step(time_s))
    for path in job.files:
        pipeline.reset()
        try:
            yield from (
                _picture_line(pipeline, path)
                if is_picture(path)
                else _video_lines(pipeline, path, job)
            )
        except ValueError as error:
            yield error


def lines_of_all(jobs: Sequence[Job]) -> Iterator[str | ValueError]:
    """Several jobs run on every core, and their lines wait in files rather than in memory."""
    if len(jobs) < 2:
        yield from chain.from_iterable(map(lines, jobs))
        return
    with TemporaryDirectory(prefix="affect-rows-") as folder:
        for spool in map_in_order(partial(_spool, folder), jobs):
            with spool.open(encoding="ascii") as file:
                for is_row, text in map(json.loads, file):
                    yield text if is_row else ValueError(text)
            spool.unlink()


def _spool(folder: str, job: Job) -> Path:
    with NamedTemporaryFile("w", encoding="ascii", dir=folder, delete=False) as file:
        for line in lines(job):
            print(json.dumps([isinstance(line, str), str(line)]), file=file)
    return Path(file.name)


def _picture_line(pipeline: Pipeline, path: Path) -> Iterator[str]:
    try:
        picture = read_picture(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    yield _line(_cell(str(path)), 0, 0.0, *pipeline.estimate(0.0, picture))


def _openface_lines(path: Path, job: Job) -> Iterator[str | ValueError]:
    from affect_lab.corpora import Session, openface  # Slow to import.
    from affect_lab.corpora.faults import naming
    from affect_lab.learning.running import affects

    try:
        faces = openface.read(path, job.text_options)
        with naming(path):
            observer = model_file.load(job.model, job.preset)
            observer.check_source("face", faces.source)
    except ValueError as error:
        yield error
        return
    bodies = [(faces.time_s[0] + time_s, body) for time_s, body in job.bodies]
    steps = affects(observer, Session("", "", "", "", faces, bodies, None), preset=job.preset)
    for number, ((time_s, face), (_, affect)) in enumerate(zip(faces, steps, strict=True)):
        yield _line(_cell(str(path)), number, time_s, face, affect)


def _video_lines(pipeline: Pipeline, path: Path, job: Job) -> Iterator[str]:
    source, waiting, start_s = _cell(str(path)), deque(job.bodies), 0.0
    for number, time_s, image, windows in _steps(path, job):
        start_s = start_s if number else time_s
        while waiting and start_s + waiting[0][0] <= time_s:
            window_s, body = waiting.popleft()
            pipeline.core.add_body(start_s + window_s, body)
        for window in windows:
            pipeline.core.add_body(*window)
        if image is None:
            yield _line(source, number, time_s, None, pipeline.core.step(time_s))
        else:
            yield _line(source, number, time_s, *pipeline.estimate(time_s, image))


def _steps(
    path: Path, job: Job
) -> Iterator[tuple[int, float, Image | None, Sequence[tuple[float, Body]]]]:
    if is_bag(path):
        from affect_lab.bags.inputs import steps  # Slow to import.

        # Signal files take the place of the bag's own signals.
        yield from steps(
            path, replace(job.topics, ecg=NONE, eda=NONE) if job.bodies else job.topics
        )
    else:
        with Video(path) as video:
            yield from ((n, time_s, image, ()) for n, (time_s, image) in enumerate(video))


def _cell(path: str) -> str:
    """A path as one CSV cell. A leading ./ keeps a spreadsheet from running it as a formula."""
    text = io.StringIO()
    csv.writer(text).writerow([os.curdir + os.sep + path if path[0] in "=+-@\t\r" else path])
    return text.getvalue().removesuffix("\r\n")


def _line(source: str, number: int, time_s: float, face: Face | None, affect: Affect) -> str:
    estimates, bands = [math.nan] * len(ESTIMATES), [math.nan] * len(BANDS)
    if affect.evidence_age_s <= FORGOTTEN_S:
        estimates, bands = (
            [*affect.mean.tolist(), *affect.sd.tolist()],
            affect.band.ravel().tolist(),
        )
    measured = [math.nan] * (3 + len(ACTIONS))
    if face:
        measured = [*np.degrees(face.pose, dtype=float).tolist(), *face.actions.tolist()]
    numbers = ",".join(f"{value:z.6f}" for value in (*estimates, *measured, *bands))
    return f"{source},{number},{time_s:z.6f},{face is not None:d},{numbers.replace('nan', '')}\n"

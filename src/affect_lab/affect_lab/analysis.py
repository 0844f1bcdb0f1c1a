"""Recordings to rows of estimates: the work of `affect analyze`."""

import csv
import io
import math
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import batched, groupby
from pathlib import Path

import numpy as np

from affect_core.types import ACTIONS, Affect, Body, Face
from affect_lab.pipeline import Pipeline
from affect_lab.video import Video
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


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES


def find_media(folder: Path) -> list[Path]:
    """The pictures and videos below a folder, in order, except hidden ones."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in PICTURES | VIDEOS)
    shown = (
        p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts)
    )
    return sorted(path for path in shown if not path.is_dir())


def share_out(files: Iterable[Path]) -> Iterator[Sequence[Path]]:
    """The files of each job, in order."""
    for pictures, run in groupby(files, is_picture):
        yield from batched(run, PICTURES_IN_A_JOB if pictures else 1)


pipeline_for = cache(Pipeline)


def lines(job: Job) -> Iterator[str | ValueError]:
    """A CSV line for each frame, and an error for each file that is unreadable or breaks off."""
    pipeline = pipeline_for(job.model, job.preset)
    if not job.files:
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


def all_lines(job: Job) -> list[str | ValueError]:
    """`lines`, as a worker process can return them."""
    return list(lines(job))


def _picture_line(pipeline: Pipeline, path: Path) -> Iterator[str]:
    try:
        picture = read_picture(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    yield _line(_cell(str(path)), 0, 0.0, *pipeline.estimate(0.0, picture))


def _video_lines(pipeline: Pipeline, path: Path, job: Job) -> Iterator[str]:
    source, waiting, start_s = _cell(str(path)), deque(job.bodies), 0.0
    with Video(path) as video:
        for number, (time_s, image) in enumerate(video):
            start_s = start_s if number else time_s
            while waiting and start_s + waiting[0][0] <= time_s:
                window_s, body = waiting.popleft()
                pipeline.core.add_body(start_s + window_s, body)
            yield _line(source, number, time_s, *pipeline.estimate(time_s, image))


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

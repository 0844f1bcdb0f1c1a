"""CPU time from frame to robot command, beside stock MediaPipe's for landmarks alone."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from affect_core.stage import CoreAffect
from affect_core.types import Body, BodyChannel, Face, Image
from affect_lab.pipeline import Pipeline
from affect_mimicry.frames import SIMULATOR_LIDS, encode
from bench.rows import Row, at_most, vga_frames

BLOCK, PASSES = 59, 3
CLIP_HZ = 24


def measure(data: Path) -> list[Row]:
    """Both take turns on the same blocks of frames, on one core. The first block warms up."""
    frames, pipeline = vga_frames(), Pipeline()
    ours_s, peer_s, apart, faces = [], [], [], []
    with _one_core(), _peer(frames) as peer:
        assert peer.stdin and peer.stdout  # noqa: PT018
        for number in range(PASSES * len(frames) // BLOCK):
            first = number * BLOCK % len(frames)
            print(first, first + BLOCK, file=peer.stdin, flush=True)
            spent_s, points = json.loads(peer.stdout.readline())
            peer_s.append(spent_s)
            started_s, found = time.process_time(), []
            for i, frame in enumerate(frames[first : first + BLOCK], number * BLOCK):
                response = pipeline.step(i / CLIP_HZ, frame)
                encode(response.command, "classic", SIMULATOR_LIDS)
                found.append(response.face)
            ours_s.append(time.process_time() - started_s)
            for face, theirs in zip(found, points, strict=True):
                if face and theirs:
                    faces.append(face)
                    apart.append(
                        np.linalg.norm(face.landmarks[:, :2] - theirs[:468], axis=1).mean()
                    )
        face_ms, all_ms = (
            _core_ms(pipeline, faces, body) for body in (None, _typical_body(pipeline))
        )
    ours_ms, peer_ms = (1e3 * float(np.mean(each[1:])) / BLOCK for each in (ours_s, peer_s))
    return [
        at_most(
            "CPU ms from a VGA frame to the command (peer: MediaPipe's landmarks)",
            ours_ms,
            peer_ms,
            peer_ms,
        ),
        at_most("Pixels between our landmarks and MediaPipe's", float(np.median(apart)), 1.5),
        at_most("CPU ms of a core step, face alone", face_ms, 1),
        at_most("CPU ms of a core step with a new face, RR and EDA", all_ms, 1),
    ]


def _core_ms(pipeline: Pipeline, faces: list[Face], body: Body | None) -> float:
    """With a body, every step is the one in thirty that brings both windows."""
    core, spent_s = CoreAffect(pipeline.observer), []
    for i, face in enumerate(faces):
        started_s = time.process_time()
        if body:
            core.add_body(i, body)
            core.step(i, face)
        else:
            core.step(i / 30, face)
        spent_s.append(time.process_time() - started_s)
    return 1e3 * float(np.median(spent_s))


def _typical_body(pipeline: Pipeline) -> Body:
    sizes = (
        len(each.slow_spread) for each in (pipeline.observer.rr, pipeline.observer.eda) if each
    )
    return Body(*(BodyChannel(0.0, 1.0, np.ones(14), np.full(size, 0.3)) for size in sizes))


@contextmanager
def _one_core() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def _peer(frames: list[Image]) -> Iterator[subprocess.Popen[str]]:
    python, script = (
        Path(sys.prefix, "peer/bin/python"),
        Path(__file__).with_name("stock_mediapipe.py"),
    )
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, frames)
        with subprocess.Popen(
            [python, "-I", script, file.name],
            env={"OPENBLAS_NUM_THREADS": "1", "LD_LIBRARY_PATH": f"{sys.prefix}/lib"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as peer:
            yield peer

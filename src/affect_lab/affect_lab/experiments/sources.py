"""From the folders that the user names to what an experiment runs on, and what to say of it."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

import numpy as np

from affect_lab.analysis import VIDEOS
from affect_lab.corpora import Recording, Session, measure, open_corpus
from affect_lab.corpora.recording import is_synthetic
from affect_lab.experiments.motor_control import Clip

MOST_CLIPS, LONGEST_CLIP_S, FEWEST_FACES = 40, 20.0, 20


def rated_sessions(
    path: Path, people: int, seed: int, options: Namespace | None = None
) -> list[Session]:
    """Those of everyone, or of so many `people` chosen at random.

    Args:
        options: `encoding`, `decimal` and `openface`, as on the command line.
    """
    rated = [each for each in open_corpus(path, options).recordings if each.ratings]
    sessions = measure(_choose(rated, people, seed), getattr(options, "openface", False))
    sessions = [each for each in sessions if any(map(each.has, ("face", "rr", "eda")))]
    if not sessions:
        raise ValueError(f"{path}: holds no rated recording with a face or a body signal")
    return sessions


def clips(
    paths: Sequence[Path], people: int, seed: int, options: Namespace | None = None
) -> list[Clip]:
    """The start of each recording that shows a face. A plain clip counts as a person of its own."""
    filmed = _choose([each for path in paths for each in _filmed(path, options)], people, seed)
    some = sorted(np.random.default_rng(seed).permutation(len(filmed))[:MOST_CLIPS])
    recordings, found = [replace(filmed[i], signal_files=()) for i in some], []
    # Hidden frames are the truth here, and a predicted one nearly copies the frame before it.
    for session in measure(recordings, getattr(options, "openface", False), predict=False):
        frames = list(dropwhile(lambda frame: not frame[1], session.faces or ()))
        frames = [frame for frame in frames if frame[0] < frames[0][0] + LONGEST_CLIP_S]
        if sum(face is not None for _, face in frames) >= FEWEST_FACES:
            time_s, faces = zip(*frames, strict=True)
            found.append(Clip(session.id, session.person, np.array(time_s), faces))
    if not found:
        raise ValueError(f"{paths[0]}: no clip shows a face in {FEWEST_FACES} frames")
    return found


def describe(paths: Sequence[Path], people: int, seed: int) -> str:
    names = ", ".join(path.resolve().name for path in paths)
    text = f"Data: {names}; {people} {'person' if people == 1 else 'people'}. Seed {seed}."
    if any(map(is_synthetic, paths)):
        text += " The corpus is synthetic: its scores test the method, not real people."
    return text


def _filmed(path: Path, options: Namespace | None) -> list[Recording]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    videos = [each for each in files if each.suffix.lower() in VIDEOS and each.name[0] != "."]
    if videos and not (path / "manifest.csv").exists():
        names = [f"{each.resolve().parent.name}/{each.name}" for each in videos]
        return [Recording("clips", n, n, video=each) for n, each in zip(names, videos, strict=True)]
    recordings = open_corpus(path, options).recordings
    if not (found := [each for each in recordings if each.video or each.openface]):
        raise ValueError(f"{path}: holds no video of faces")
    return found


def _choose(recordings: list[Recording], people: int, seed: int) -> list[Recording]:
    names = sorted({each.person for each in recordings})
    chosen = set(np.random.default_rng(seed).permutation(names)[: people or None].tolist())
    return [each for each in recordings if each.person in chosen]

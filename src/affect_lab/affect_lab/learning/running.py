"""Run an observer over a measured session, from its past alone, as the live graph would."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affect_core.observer import Observer
from affect_core.stage import CoreAffect
from affect_core.types import ACTIONS, Affect, Array, Body
from affect_lab.corpora import Session
from affect_lab.learning.examples import BRANCHES
from affect_perception.body.sensing import PREPROCESSING


@dataclass(frozen=True)
class Course:
    """`Affect` over time: `means` (n, 2), `bands` (n, 2, 2), `actions` (n, 14) and `face` (n,)."""

    time_s: Array
    means: Array
    bands: Array
    actions: Array
    face: NDArray[np.bool_]


def affects(
    observer: Observer,
    session: Session,
    branches: Sequence[str] = BRANCHES,
    preset: str | None = None,
    seed: int = 0,
) -> Iterator[tuple[float, Affect]]:
    """One estimate a frame if the face is among `branches` and in the session, else one a second.

    Args:
        branches: The signals that the observer is given.
        preset: `paper` for the printed loop; by default the observer's own.
    """
    stage, channels = CoreAffect(observer, preset, seed), [n for n in branches if n != "face"]
    for name in channels:
        observer.check_source(name, PREPROCESSING)
    bodies = deque(
        (time_s, Body(**{name: getattr(body, name) for name in channels}))
        for time_s, body in (session.bodies if channels else ())
    )
    filmed = session.faces if "face" in branches else None
    for time_s, face in filmed or [(time_s, None) for time_s, _ in bodies]:
        while bodies and bodies[0][0] <= time_s:
            stage.add_body(*bodies.popleft())
        yield time_s, stage.step(time_s, face)


def observe(
    observer: Observer,
    session: Session,
    branches: Sequence[str] = BRANCHES,
    preset: str | None = None,
    seed: int = 0,
) -> Course:
    """`affects` as arrays. Score it against `session.labels(course.time_s, lag_s)`."""
    steps = list(affects(observer, session, branches, preset, seed))
    return Course(
        np.array([time_s for time_s, _ in steps], float),
        np.array([each.mean for _, each in steps]).reshape(-1, 2),
        np.array([each.band for _, each in steps]).reshape(-1, 2, 2),
        np.array([each.actions for _, each in steps]).reshape(-1, len(ACTIONS)),
        np.array([each.face for _, each in steps], bool),
    )

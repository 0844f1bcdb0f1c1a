"""The way down: a course of valence and arousal to a face and a body (first paper, Eq. 4–6)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affect_core.deep_gp.lattice import AFFECT
from affect_core.deep_gp.model import draw, from_moments
from affect_core.evidence import ACTION_MEMORY_S
from affect_core.expression import shown_actions
from affect_core.observer import Branch, Observer
from affect_core.types import Array, SimulatedBody
from affect_core.visceromotor import Visceromotor

FACE_SMOOTHING_S = 0.15


@dataclass(frozen=True)
class Generated:
    """One sample. A part is None or empty where the model has no branch for it.

    Attributes:
        features: The face branch's features at each time, without measurement noise, (n, p).
        actions: The `ACTIONS` of a face that shows them, (n, 14).
        body: Each whole second that the course touches, with its start.
    """

    features: Array | None
    actions: Array | None
    body: list[tuple[float, SimulatedBody]]


def generate(observer: Observer, time_s: Array, affect: Array, seed: int = 0) -> Generated:
    """Draw a face and a body for valence and arousal (n, 2) at rising times (n,)."""
    time_s, affect = np.asarray(time_s, float), np.asarray(affect, float)
    if affect.shape != (*time_s.shape, 2) or time_s.ndim != 1 or not time_s.size:
        raise ValueError(
            f"expected n times and n × 2 values, got {time_s.shape} and {affect.shape}"
        )
    if not (np.isfinite(time_s).all() and (np.diff(time_s) > 0).all()):
        raise ValueError("the times must be finite and rising")
    if not (abs(affect) <= 1).all():
        raise ValueError("valence and arousal must lie from -1 to 1")
    nodes = AFFECT.nearest(affect / observer.span)
    features = actions = None
    if observer.face:
        features = np.array(
            list(draw_features(observer.face, time_s, nodes, np.random.default_rng(seed)))
        )
        actions = shown_actions(observer.face, features)
    body = []
    if observer.rr or observer.eda:
        stage = Visceromotor(observer, seed)
        seconds = np.arange(math.floor(time_s[0]), math.floor(time_s[-1]) + 1.0)
        held = nodes[(time_s.searchsorted(seconds, "right") - 1).clip(0)]
        drives = zip(
            seconds.tolist(), _drives(observer.rr, held), _drives(observer.eda, held), strict=True
        )
        body = [(second, stage.simulate(rr, eda)) for second, rr, eda in drives]
    return Generated(features, actions, body)


def _drives(branch: Branch | None, nodes: NDArray[np.intp]) -> Iterator[Array]:
    """A body's action state trails affect, second by second, as it does in the as-if loop."""
    table = branch.gp.affect_moments if branch else np.zeros((AFFECT.size, 0))
    moments = table[nodes[0]]
    for node in nodes:
        moments = table[node] + math.exp(-1 / ACTION_MEMORY_S) * (moments - table[node])
        yield from_moments(moments)


def draw_features(
    branch: Branch, time_s: Array, nodes: NDArray[np.intp], rng: np.random.Generator
) -> Iterator[Array]:
    """The action state follows p(a | e), and moves no more than that demands.

    It is sampled, since the mean of anger and fear is neither. When affect changes, it stays with
    probability min(1, new p / old p) and otherwise moves to where p has grown. That keeps its law
    exact, and the face does not hop about.
    """
    gp = branch.gp
    action = gp.draw_action(nodes[0], rng)
    features = gp.readout[action]
    yield features
    for elapsed_s, before, now in zip(np.diff(time_s), nodes, nodes[1:], strict=False):
        if rng.random() > math.exp(-elapsed_s / ACTION_MEMORY_S):
            action = gp.draw_action(now, rng)
        elif rng.random() * gp.link[before, action] > gp.link[now, action]:
            action = draw(np.maximum(gp.link[now] - gp.link[before], 0), rng)
        features = features - math.expm1(-elapsed_s / FACE_SMOOTHING_S) * (
            gp.readout[action] - features
        )
        yield features

"""Whole recordings through `motor`'s filter: the RTS smoother, and EM for its two noises.

Arrays run over time first. Later axes are independent, so many pieces go through at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from affect_core.motor import ACCELERATION, MEASUREMENT_VARIANCE, MotorState
from affect_core.types import Array

ROUNDS, MOST_FRAMES, PIECE = 16, 2000, 50
_IGNORED = 1e12  # The variance of a missing value.
_FLOOR = 1e-10


@dataclass(frozen=True)
class Noise:
    """q and σ²_bu, as one value or one for each action."""

    acceleration: Array | float = ACCELERATION
    measurement_variance: Array | float = MEASUREMENT_VARIANCE


@dataclass(frozen=True)
class Course:
    """Gaussians over position and velocity: means (n, ..., 2) and covariances (n, ..., 2, 2)."""

    mean: Array
    covariance: Array

    @property
    def position(self) -> Array:
        return self.mean[..., 0]

    @classmethod
    def of(cls, states: Sequence[MotorState]) -> Self:
        rows = [
            (s.position, s.velocity, s.position_variance, *[s.covariance] * 2, s.velocity_variance)
            for s in states
        ]
        values = np.moveaxis(np.array(rows), 1, -1)
        return cls(values[..., :2], values[..., 2:].reshape(*values.shape[:-1], 2, 2))


@dataclass(frozen=True)
class Passes:
    """Each frame's state given the frames up to it, and given all of them.

    Attributes:
        disturbance: tr(Q₁⁻¹ E[ηηᵀ]) / 2 for each step between frames, (n − 1, ...).
    """

    filtered: Course
    smoothed: Course
    disturbance: Array


def smooth(time_s: Array, measured: Array, noise: Noise, top_down: Array | None = None) -> Passes:
    """Filter forwards, then smooth backwards (Rauch, Tung and Striebel).

    Args:
        time_s: Rising along the first axis, (n, ...).
        measured: m̂, NaN where it is missing, (n, ..., actions).
        noise: The filter's parameters.
        top_down: m̃ and σ²_td as they were expected before each frame, (n, 2, ..., actions).
    """
    steps_s = np.diff(time_s, axis=0)[..., None]
    if not (steps_s > 0).all():
        raise ValueError("the frames' times must rise")
    zeros = np.zeros(measured.shape[1:])
    state, before, after = MotorState(zeros, zeros, zeros + 1, zeros, zeros + 1), [], []
    for t, actions in enumerate(measured):
        if t:
            state = state.predict(steps_s[t - 1], noise.acceleration)
        before.append(state)
        if top_down is not None:
            state = _correct(state, *top_down[t])
        after.append(state := _correct(state, actions, noise.measurement_variance))
    predicted, filtered = Course.of(before), Course.of(after)

    dt, one = steps_s, np.ones_like(steps_s)
    A = _matrix(one, dt, 0 * one, one)
    gains = np.linalg.solve(predicted.covariance[1:], A @ filtered.covariance[:-1]).mT
    mean, covariance = filtered.mean.copy(), filtered.covariance.copy()
    for t in reversed(range(len(gains))):
        mean[t] += np.matvec(gains[t], mean[t + 1] - predicted.mean[t + 1])
        covariance[t] += gains[t] @ (covariance[t + 1] - predicted.covariance[t + 1]) @ gains[t].mT

    eta = mean[1:] - np.matvec(A, mean[:-1])
    across = A @ gains @ covariance[1:]
    squares = covariance[1:] + A @ covariance[:-1] @ A.mT - across - across.mT
    squares += eta[..., None] * eta[..., None, :]
    unit_precision = _matrix(12 / dt**3, -6 / dt**2, -6 / dt**2, 4 / dt)
    return Passes(filtered, Course(mean, covariance), (unit_precision * squares).sum((-1, -2)) / 2)


def fit(recordings: Sequence[tuple[Array, Array]], seed: int = 0) -> Noise:
    """Each action's q and σ²_bu by EM, from recordings of times (n,) and actions (n, actions).

    The top-down term is off, since it is no independent measurement. Plain EM takes hundreds of
    rounds here, so each of these extrapolates from two steps (SQUAREM; Varadhan and Roland, 2008).
    """
    time_s, measured = _pieces(recordings, np.random.default_rng(seed))
    seen = np.isfinite(measured)
    within = np.logical_or.accumulate(seen[::-1])[::-1][1:]  # Padding must not slow EM down.

    def step(logs: Array) -> Array:
        passes = smooth(time_s, measured, Noise(*np.exp(logs)))
        errors = (measured - passes.smoothed.position) ** 2 + passes.smoothed.covariance[..., 0, 0]
        learnt = passes.disturbance.mean((0, 1), where=within), errors.mean((0, 1), where=seen)
        return np.log(np.maximum(learnt, _FLOOR))

    logs: Array = np.log([[ACCELERATION], [MEASUREMENT_VARIANCE]]).repeat(measured.shape[-1], 1)
    for _ in range(ROUNDS):
        first = step(logs) - logs
        bend = step(logs + first) - logs - 2 * first
        stride = (np.hypot(*first) / np.hypot(*bend).clip(1e-12)).clip(1, 8)
        last, logs = logs, step(logs + (2 * stride * first + stride**2 * bend).clip(-2, 2))
        if abs(logs - last).max() < 3e-3:
            break
    return Noise(*np.exp(logs))


def _correct(state: MotorState, actions: Array, variance: Array | float) -> MotorState:
    known = np.isfinite(actions)
    return state.correct(
        np.where(known, actions, state.position), np.where(known, variance, _IGNORED)
    )


def _matrix(*entries: Array) -> Array:
    return np.stack(entries, -1).reshape(*entries[0].shape, 2, 2)


def _pieces(
    recordings: Sequence[tuple[Array, Array]], rng: np.random.Generator
) -> tuple[Array, Array]:
    """A random `MOST_FRAMES` in runs of `PIECE`, side by side and padded with missing frames."""
    runs = []
    for time_s, actions in recordings:
        seen = np.flatnonzero(np.isfinite(actions).all(1))
        for rows in np.split(seen, range(PIECE, len(seen), PIECE)):
            if len(rows) >= 10:
                runs.append((time_s[rows], actions[rows]))
    if not runs:
        raise ValueError("no recording shows a face in 10 frames, so its motion cannot be learnt")
    runs = [runs[i] for i in rng.permutation(len(runs))[: MOST_FRAMES // PIECE]]
    times_s = np.empty((PIECE, len(runs)))
    measured = np.full((PIECE, len(runs), runs[0][1].shape[1]), np.nan)
    for i, (time_s, actions) in enumerate(runs):
        times_s[:, i] = np.append(time_s, time_s[-1] + np.arange(1, PIECE - len(time_s) + 1) / 25)
        measured[: len(time_s), i] = actions
    return times_s, measured

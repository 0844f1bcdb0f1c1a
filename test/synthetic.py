"""Synthetic faces and bodies, drawn from a known process that is not the deep GP."""

import numpy as np

from affect_core.observer import Observer
from affect_core.training import Examples, train_body, train_face
from affect_core.types import ACTIONS, EXPRESSIONS, Body, BodyChannel, Face

SLOW = ("log_level", "log_phasic_rms_20s", "rise")
_MIXING = np.random.default_rng(7).normal(size=(4, 22))


def drift(rng, steps, keep, size):
    """A unit AR(1) process."""
    values = rng.normal(size=(steps, size))
    for t in range(1, steps):
        values[t] = keep * values[t - 1] + np.sqrt(1 - keep**2) * values[t]
    return values


def course(rng, seconds, rate_hz):
    time_s = np.arange(int(seconds * rate_hz)) / rate_hz
    return time_s, (0.3 * drift(rng, len(time_s), np.exp(-1 / (8 * rate_hz)), 2)).clip(-1, 1)


def face_rows(rng, labels, noise=0.25):
    """Features whose errors persist from row to row, as a tracker's do."""
    seen = labels + noise / 2 * drift(rng, len(labels), 0.8, 2)
    hidden = np.column_stack([np.tanh(2 * seen), abs(seen)])
    return hidden @ _MIXING + noise * drift(rng, len(labels), 0.8, 22)


def body_rows(rng, labels, strength):
    """One row a second: 14 wavelets of a slow wave, and slow features that follow affect."""
    wave = drift(rng, 3 * len(labels) + 14, 0.95, 1)[:, 0]
    windows = 4 * np.lib.stride_tricks.sliding_window_view(wave, 14)[::3][: len(labels)]
    signal = labels[:, [1, 1, 0]] / 0.3
    slow = strength * signal + np.sqrt(1 - strength**2) * drift(rng, len(labels), 0.85, 3)
    return np.hstack([windows + 0.1 * rng.normal(size=windows.shape), slow])


def as_face(row, track=1, tracker="synthetic"):
    row, empty = np.asarray(row, np.float32), np.zeros(3, np.float32)
    return Face(track, tracker, 1.0, empty, empty, empty, row[: len(ACTIONS)], row[len(ACTIONS) :])


def as_body(rr=None, eda=None):
    return Body(
        *(row if row is None else BodyChannel(0.0, 1.0, row[:14], row[14:]) for row in (rr, eda))
    )


def showing(observer, name, track=1):
    """A face that the appearance net reads as plainly `name`, with no actions."""
    shares = np.where(np.array(EXPRESSIONS) == name, 0.86, 0.02)
    return as_face(np.append(np.zeros(len(ACTIONS)), shares), track, observer.face.source)


def trained(preset="default", rr_strength=0.15, eda_strength=0.5):
    rng = np.random.default_rng(0)
    labels = course(rng, 3000, 1)[1]
    people = np.arange(len(labels)) // 300

    def body(strength):
        examples = Examples(body_rows(rng, labels, strength), labels, people, np.exp(-0.5))
        return train_body(examples, "synthetic", SLOW, (0.8, 0.05, np.ones(3)), preset)

    face = train_face(
        Examples(face_rows(rng, labels), labels, people, np.exp(-0.5)), "synthetic", preset
    )
    return Observer(preset, np.ones(2), face, body(rr_strength), body(eda_strength))

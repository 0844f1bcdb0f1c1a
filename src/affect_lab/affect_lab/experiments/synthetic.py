"""Synthetic sessions: what a model generates, dressed as what perception would measure."""

from dataclasses import replace

import numpy as np

from affect_core import model_file
from affect_core.deep_gp.lattice import AFFECT
from affect_core.evidence import ACTION_MEMORY_S
from affect_core.generation import draw_features
from affect_core.lds import STATES
from affect_core.observer import BodyBranch, Branch, Observer
from affect_core.types import Array, Body, BodyChannel
from affect_lab.corpora import Faces, Ratings, Session
from affect_lab.corpora.session import SHAPE
from affect_lab.experiments.sessions import Setup

FACE_RATE_HZ = 2


def add_faces(setup: Setup) -> Setup:
    """Give each session the face that the packaged observer generates for its ratings."""
    observer, sessions = model_file.load(), []
    lag_s = setup.lag_s or 0.0  # The faces must lead the ratings by as much as training assumes.
    for session in setup.sessions:
        if session.ratings and observer.face:
            rated_s = session.ratings.time_s
            time_s = np.arange(rated_s[0], rated_s[-1], 1 / FACE_RATE_HZ)
            time_s = time_s[np.isfinite(session.labels(time_s, lag_s)).all(1)]
            if len(time_s):
                affect = session.labels(time_s, lag_s) / observer.span
                faces = _faces(observer.face, time_s, affect, setup.rng(session.id))
                session = replace(session, faces=faces)
        sessions.append(session)
    return replace(setup, sessions=sessions)


def expresser(model: Observer, person: str, seconds: int, rng: np.random.Generator) -> Session:
    """A sampled course of affect, as the ratings, with its face and body once a second."""
    if not model.face:
        raise ValueError(f"{person}: an expresser needs a face branch")
    time_s, law = np.arange(float(seconds)), model.face.dynamics
    affect = (law.mean + law.sd * unit_ou(time_s, law.time_constant_s, 2, rng)).clip(-1, 1)
    faces = _faces(model.face, time_s, affect, rng)
    body = {"rr": model.rr, "eda": model.eda}
    channels = {name: _channels(each, time_s, affect, rng) for name, each in body.items() if each}
    bodies = [
        (at_s, Body(**{name: each[i] for name, each in channels.items()}))
        for i, at_s in enumerate(time_s.tolist())
    ]
    truth = affect * model.span
    ratings = Ratings(time_s, ("sampled",), truth[:, None], truth, 0.0)
    return Session("synthetic", person, person, "", faces, bodies, ratings)


def unit_ou(time_s: Array, time_constant_s: float, size: int, rng: np.random.Generator) -> Array:
    """Independent stationary OU processes of variance 1, (n, size)."""
    values = rng.standard_normal((len(time_s), size))
    for t, kept in enumerate(np.exp(-np.diff(time_s) / time_constant_s).tolist(), 1):
        values[t] = kept * values[t - 1] + (1 - kept**2) ** 0.5 * values[t]
    return values


def _measured(branch: Branch, time_s: Array, affect: Array, rng: np.random.Generator) -> Array:
    """Drawn features, plus what the action state leaves unexplained. Real errors persist."""
    features = np.array(list(draw_features(branch, time_s, AFFECT.nearest(affect), rng)))
    residual = unit_ou(time_s, ACTION_MEMORY_S, features.shape[1], rng)
    return features + np.sqrt(branch.gp.readout_variance) * residual


def _faces(branch: Branch, time_s: Array, affect: Array, rng: np.random.Generator) -> Faces:
    features, count = _measured(branch, time_s, affect, rng).clip(0), len(time_s)
    still = np.zeros(count, np.intp), np.zeros((count, 3)), np.zeros(SHAPE)
    return Faces(branch.source, time_s, features, *still)


def _channels(
    branch: BodyBranch, time_s: Array, affect: Array, rng: np.random.Generator
) -> list[BodyChannel]:
    return [
        BodyChannel(np.nan, 1.0, branch.sensed.emission @ row[:STATES], row[STATES:])
        for row in _measured(branch, time_s, affect, rng)
    ]

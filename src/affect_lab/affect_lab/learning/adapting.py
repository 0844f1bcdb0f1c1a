"""Fit a trained observer to one person's face. Body features are already scaled by person."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from affect_core import adaptation
from affect_core.observer import Observer
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.learning.examples import estimate_lag
from affect_lab.learning.running import observe
from affect_lab.signals.channel import listed

MOST_AT_REST = 0.45  # A face that reads further from neutral than this is showing something.


def adapt(observer: Observer, sessions: Sequence[Session], lag_s: float | None = None) -> Observer:
    """From one person's sessions. If none has ratings, they must show a relaxed face."""
    if not observer.face:
        raise ValueError("the model has no face branch to adapt")
    check_one_person([each.person for each in sessions])
    if not (filmed := [each for each in sessions if each.has("face")]):
        raise ValueError("no face was seen, so there is nothing to adapt to")
    filmed = [each for each in filmed if each.ratings] or filmed
    lag_s = estimate_lag(filmed, "face") if lag_s is None else lag_s
    parts = [(*each.features("face"), _labels(observer, each, lag_s)) for each in filmed]
    time_s, x, labels = (np.concatenate(column) for column in zip(*parts, strict=True))
    period_s = float(np.median(np.diff(time_s))) if len(time_s) > 1 else 0.0
    face = adaptation.adapt(observer.face, x, labels / observer.span, period_s)
    note = observer.notes.get("face", {})
    note = note | {"adapted_to": [*note.get("adapted_to", []), filmed[0].person]}
    return replace(observer, face=face, notes=observer.notes | {"face": note})


def check_one_person(people: Sequence[str]) -> None:
    if len(names := list(dict.fromkeys(people))) > 1:
        raise ValueError(f"an observer adapts to one person; pass --people, from {listed(names)}")


def _labels(observer: Observer, session: Session, lag_s: float) -> Array:
    if session.faces:
        observer.check_source("face", session.faces.source)
    if session.ratings:
        return session.labels(session.features("face")[0], lag_s)
    course = observe(observer, session, ["face"], "default")
    relaxed = course.face & (np.hypot(*course.means.T) < MOST_AT_REST)
    if relaxed.sum() < 0.7 * course.face.sum():
        raise ValueError(
            f"{session.id}: the face shows an expression in {1 - relaxed[course.face].mean():.0%} "
            "of the frames; record it relaxed, or give ratings in a manifest"
        )
    return np.where(relaxed[:, None], np.zeros(2), np.nan)

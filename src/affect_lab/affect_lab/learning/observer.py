"""Learn an observer. Given labels its branches are independent, so each may have its own corpus."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from affect_core.observer import BodyBranch, Branch, Observer, face_features
from affect_core.training import Examples, calibrate, label_span, train_body, train_face
from affect_core.types import Array
from affect_lab.corpora import Session, ferplus
from affect_lab.learning.examples import BRANCHES, estimate_lag, examples, teachers
from affect_perception.body import eda, heart
from affect_perception.body.sensing import PREPROCESSING
from affect_perception.face.perception import tracker_name

SLOW_SD = {"rr": heart.SLOW_SD, "eda": eda.SLOW_SD}
FEWEST_TO_CALIBRATE = 200

log = logging.getLogger(__name__)


def train(
    sessions: Sequence[Session],
    preset: str = "default",
    *,
    branches: Sequence[str] = BRANCHES,
    lag_s: float | None = None,
    pictures: ferplus.Split | None = None,
) -> Observer:
    """An observer with each of `branches` that these sessions, of one person or many, can teach.

    Its `notes` give each branch's `corpus`, `people` and `lag_s`.

    Args:
        lag_s: How late the ratings come. By default it is estimated for each branch.
        pictures: FER+, to teach the face branch in place of the sessions.
    """
    wanted = [name for name in branches if not (pictures and name == "face")]
    taught = {name: found for name in wanted if (found := teachers(sessions, name))}
    if not taught and not pictures:
        raise ValueError(f"no recording has both ratings and a usable {' or '.join(branches)}")
    lags_s = {name: estimate_lag(taught[name], name) if lag_s is None else lag_s for name in taught}
    rated = [
        np.vstack([each.labels(each.features(name)[0], lags_s[name]) for each in found])
        for name, found in taught.items()
    ] + ([pictures.labels] if pictures else [])
    if not (spans := [label_span(labels) for labels in rated if np.isfinite(labels).any(0).all()]):
        raise ValueError("the ratings cover none of the time that was recorded")
    span = np.max(spans, 0)

    learnt: dict[str, Any] = {}
    notes: dict[str, Any] = {}
    if pictures:
        learnt["face"] = _learn_pictures(pictures, span, preset)
        notes["face"] = {"corpus": "FER+", "pictures": len(pictures)}
    for name, found in taught.items():
        corpora = sorted({each.corpus for each in found})
        if len(corpora) > 1:
            raise ValueError(f"{' and '.join(corpora)} would both teach the {name}; give one")
        try:
            learn = _learn_face if name == "face" else _learn_body
            learnt[name] = learn(found, name, examples(found, name, lags_s[name], span), preset)
        except ValueError as error:
            if name == "face" or not learnt:
                raise ValueError(f"the {name} branch cannot be learnt: {error}") from error
            log.warning("The observer has no %s branch: %s", name, error)
            continue
        people = list(dict.fromkeys(each.person for each in found))
        notes[name] = {"corpus": corpora[0], "people": people, "lag_s": lags_s[name]}
    return Observer(preset, span, notes=notes, **learnt)


def _learn_pictures(faces: ferplus.Split, span: Array, preset: str) -> Branch:
    """The appearance net is surer of the faces that it learnt from, so others set the bands."""

    def rows(split: ferplus.Split) -> Examples:
        x = np.array([face_features(face) for face in split.faces()])
        return Examples(x, split.labels / span, np.arange(len(split)), classes=split.shares)

    branch = train_face(rows(faces), tracker_name(), preset)
    if faces.held_out.sum() < FEWEST_TO_CALIBRATE:
        return branch
    return calibrate(branch, rows(faces[faces.held_out].without_copies_of(faces[~faces.held_out])))


def _learn_face(sessions: Sequence[Session], _: str, rows: Examples, preset: str) -> Branch:
    sources = sorted({each.faces.source for each in sessions if each.faces})
    if len(sources) > 1:
        raise ValueError(f"some faces come from {' and some from '.join(sources)}; use one")
    return train_face(rows, sources[0], preset)


def _learn_body(sessions: Sequence[Session], name: str, rows: Examples, preset: str) -> BodyBranch:
    values = [
        [getattr(getattr(body, name), "value", np.nan) for _, body in each.bodies]
        for each in sessions
    ]
    level, spread = np.median([(np.nanmean(each), np.nanstd(each)) for each in values], 0).tolist()
    typical = level, spread, np.array(list(SLOW_SD[name].values()))
    return train_body(rows, PREPROCESSING, list(SLOW_SD[name]), typical, preset)

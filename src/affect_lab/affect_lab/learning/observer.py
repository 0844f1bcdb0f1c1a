"""Learn an observer from corpora: FER+ teaches the face branch, and CASE the body's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from affect_core.dynamics import LAG_S
from affect_core.observer import BodyBranch, Branch, Observer, face_features
from affect_core.training import Examples, calibrate, label_span, train_body, train_face
from affect_core.types import Array
from affect_lab.corpora import ferplus
from affect_lab.signals.case import CasePerson, read_case
from affect_perception.body import eda, heart
from affect_perception.body.sensing import PREPROCESSING
from affect_perception.face.perception import tracker_name

SLOW_SD = {"rr": heart.SLOW_SD, "eda": eda.SLOW_SD}
WAVELETS = 14
FEWEST_TO_CALIBRATE = 200


def corpus_kind(corpus: Path) -> str:
    if not corpus.is_dir():
        raise ValueError(f"{corpus}: no such folder")
    if ferplus.locate(corpus):
        return "FER+"
    if (corpus / "annotations").is_dir():
        return "CASE"
    raise ValueError(f"{corpus}: neither FER+ (train.npz) nor CASE (annotations/sub_N.csv)")


def learn(corpora: Sequence[Path], preset: str) -> Observer:
    by_kind = {corpus_kind(corpus): corpus for corpus in corpora}
    if len(by_kind) < len(corpora):
        raise ValueError("give at most one corpus of faces and one of body signals")
    faces = ferplus.read(by_kind["FER+"], "train") if "FER+" in by_kind else None
    people = list(read_case(by_kind["CASE"])) if "CASE" in by_kind else []
    spans = [label_span(faces.labels)] if faces else []
    span = np.max(spans + ([ratings_span(people)] if people else []), 0)
    branches: dict[str, Any] = {}
    notes: dict[str, Any] = {}
    if faces:
        branches["face"] = learn_face(faces, span, preset)
        notes["face"] = {"corpus": "FER+", "pictures": len(faces)}
    for name in SLOW_SD if people else ():
        branches[name] = learn_body(people, name, span, preset)
        notes[name] = {"corpus": "CASE", "people": [person.id for person in people]}
    return Observer(preset, span, notes=notes, **branches)


def learn_face(faces: ferplus.Split, span: Array, preset: str) -> Branch:
    """The appearance net is surer of the faces that it learnt from, so others set the bands."""

    def examples(split: ferplus.Split) -> Examples:
        x = np.array([face_features(face) for face in split.faces()])
        return Examples(x, split.labels / span, np.arange(len(split)), classes=split.shares)

    branch = train_face(examples(faces), tracker_name(), preset)
    if faces.held_out.sum() < FEWEST_TO_CALIBRATE:
        return branch
    return calibrate(
        branch, examples(faces[faces.held_out].without_copies_of(faces[~faces.held_out]))
    )


def learn_body(people: Sequence[CasePerson], name: str, span: Array, preset: str) -> BodyBranch:
    values = [
        [getattr(getattr(body, name), "value", np.nan) for _, body in p.bodies] for p in people
    ]
    usable = [each for each in values if np.isfinite(each).any()]
    if not usable:
        raise ValueError(f"nobody in the corpus has usable {name.upper()}")
    level, spread = np.median([(np.nanmean(each), np.nanstd(each)) for each in usable], 0).tolist()
    typical = level, spread, np.array(list(SLOW_SD[name].values()))
    return train_body(
        body_examples(people, name, span), PREPROCESSING, list(SLOW_SD[name]), typical, preset
    )


def body_examples(people: Sequence[CasePerson], name: str, span: Array) -> Examples:
    """One row for each second of each person."""
    missing = np.full(WAVELETS + len(SLOW_SD[name]), np.nan)
    channels = (getattr(body, name) for person in people for _, body in person.bodies)
    x = np.array([np.append(each.wavelets, each.slow) if each else missing for each in channels])
    labels = np.vstack([window_ratings(person) for person in people]) / span
    numbers = np.repeat(np.arange(len(people)), [len(person.bodies) for person in people])
    lag = round(LAG_S)
    pairs = np.hstack([labels[:-lag], labels[lag:]])[numbers[:-lag] == numbers[lag:]]
    pairs = pairs[np.isfinite(pairs).all(1)]
    with np.errstate(all="ignore"):
        autocorrelation = np.nanmean(np.corrcoef(pairs.T).diagonal(2))
    return Examples(x, labels, numbers, float(np.nan_to_num(autocorrelation)))


def window_ratings(person: CasePerson) -> Array:
    """The rating at the end of each body window, or NaN where it is not scored, (windows, 2)."""
    rows = person.time_s.searchsorted([time_s for time_s, _ in person.bodies])
    rows = rows.clip(max=len(person.time_s) - 1)
    return np.where(person.scored[rows, None], person.ratings[rows], np.nan)


def ratings_span(people: Sequence[CasePerson]) -> Array:
    return label_span(np.vstack([window_ratings(person) for person in people]))

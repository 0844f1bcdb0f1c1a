"""Score the face branch on FER+ `valid`, without the faces that also appear in `train`."""

from pathlib import Path

import numpy as np

from affect_core.observer import Observer
from affect_core.stage import CoreAffect
from affect_core.types import EXPRESSIONS
from affect_lab.corpora import ferplus
from affect_lab.evaluation.scores import Estimates, Row, auc

NEGATIVE = [EXPRESSIONS.index(name) for name in ("sadness", "anger", "disgust", "fear")]
METHOD = (
    "FER+ valid, without copies of training faces and pictures with no mesh. The targets are the "
    "votes placed on the plane by Russell and Mehrabian's coordinates: a proxy, not rated valence "
    "and arousal. FER+ names no people, so another picture of a training person may remain. "
    "auc_negative is that of valence, for sad, angry, disgusted and afraid against neutral faces."
)


def evaluate(
    corpus: Path, observer: Observer, preset: str | None
) -> tuple[list[Row], list[Estimates]]:
    if not observer.face:
        raise ValueError("the model has no face branch to score on FER+")
    train = ferplus.read(corpus, "train")
    valid = ferplus.read(corpus, "valid").without_copies_of(train)
    if not valid:
        raise ValueError(f"{corpus}: every face in valid.npz is a copy of a training face")
    faces, stage = list(valid.faces()), CoreAffect(observer, preset)
    affects = [stage.step(0.0, face) for face in faces]  # Each has a track of its own.
    means, bands = (
        np.array([each.mean for each in affects]),
        np.array([each.band for each in affects]),
    )
    by_net = np.array([face.appearance for face in faces]) @ ferplus.COORDINATES
    results = [
        Estimates("deep GP", valid.labels, means, bands),
        Estimates("appearance net alone", valid.labels, by_net),
        Estimates("training mean", valid.labels, np.tile(train.labels.mean(0), (len(valid), 1))),
    ]
    top = valid.shares.argmax(1)
    negative, neutral = np.isin(top, NEGATIVE), top == EXPRESSIONS.index("neutral")
    rows = [
        each.row() | {"auc_negative": auc(each.means[negative, 0], each.means[neutral, 0])}
        for each in results
    ]
    return rows, results[:1]

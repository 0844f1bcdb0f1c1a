"""Score the body branches on CASE, person by person, from each person's past alone."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from affect_core.observer import Observer
from affect_core.projection import ridge
from affect_core.stage import CoreAffect
from affect_core.types import Array, Body
from affect_lab.evaluation.scores import Estimates, Row
from affect_lab.learning.observer import (
    WAVELETS,
    body_examples,
    learn_body,
    ratings_span,
    window_ratings,
)
from affect_lab.signals.case import CasePerson, read_case
from affect_lab.workers import map_in_order

FOLDS = 4
SETTINGS = {"RR": ("rr",), "EDA": ("eda",), "RR + EDA": ("rr", "eda")}
METHOD = (
    "CASE, one estimate a second during the eight emotional videos, all people joined. Each person "
    f"is scored by a model trained on the other {FOLDS - 1} of {FOLDS} folds of people. The ridge "
    "sees the same slow features, and gives the training mean where they are missing. Rows of "
    "the 'given model' use the people whom that model did not learn from."
)


def evaluate(
    corpus: Path, observer: Observer, preset: str | None
) -> tuple[list[Row], list[Estimates]]:
    people = list(read_case(corpus))
    if len(people) < FOLDS:
        raise ValueError(f"{corpus}: holds {len(people)} people; holding some out needs {FOLDS}")
    preset = preset or observer.preset
    parts: dict[str, list[tuple[Array, ...]]] = defaultdict(list)
    folds = map_in_order(partial(_hold_out, people, preset), range(FOLDS))
    for fold in tqdm(folds, desc="Holding people out", total=FOLDS, unit="fold", disable=None):
        for method, pieces in fold.items():
            parts[method] += pieces
    for setting, names in SETTINGS.items():
        if all(name in observer.branches for name in names):
            known = {
                person
                for name in names
                for person in observer.notes.get(name, {}).get("people", ())
            }
            for person in (each for each in people if each.id not in known):
                parts[f"{setting}: given model"].append(filtered(observer, person, names, preset))
    results = [_joined(method, pieces) for method, pieces in parts.items()]
    return [each.row() for each in results], [each for each in results if each.bands is not None]


def _hold_out(people: Sequence[CasePerson], preset: str, fold: int) -> dict[str, list[Any]]:
    held, others = people[fold::FOLDS], [p for i, p in enumerate(people) if i % FOLDS != fold]
    span = ratings_span(others)
    rr, eda = (learn_body(others, name, span, preset) for name in ("rr", "eda"))
    trained, parts = Observer(preset, span, rr=rr, eda=eda), dict[str, list[Any]]()
    for setting, names in SETTINGS.items():
        parts[f"{setting}: deep GP"] = [filtered(trained, person, names, preset) for person in held]
        parts[f"{setting}: ridge"] = [_ridge(others, held, names)]
    return parts


def filtered(
    observer: Observer, person: CasePerson, names: Sequence[str], preset: str | None = None
) -> tuple[Array, Array, Array]:
    """The ratings, means and bands at each second, given these channels."""
    stage, affects = CoreAffect(observer, preset), []
    for time_s, body in person.bodies:
        stage.add_body(time_s, Body(**{name: getattr(body, name) for name in names}))
        affects.append(stage.step(time_s))
    means, bands = (
        np.array([each.mean for each in affects]),
        np.array([each.band for each in affects]),
    )
    return window_ratings(person), means, bands


def _ridge(
    others: Sequence[CasePerson], held: Sequence[CasePerson], names: Sequence[str]
) -> tuple[Array, Array]:
    def table(people: Sequence[CasePerson]) -> tuple[Array, Array, NDArray[np.intp]]:
        examples = [body_examples(people, name, np.ones(2)) for name in names]
        x = np.hstack([each.x[:, WAVELETS:] for each in examples])
        return x, examples[0].labels, examples[0].people

    x, labels, numbers = table(others)
    rated = np.isfinite(labels).all(1)
    mean, sd, centre = np.nanmean(x[rated], 0), np.nanstd(x[rated], 0), labels[rated].mean(0)
    weights, _ = ridge(
        np.nan_to_num((x[rated] - mean) / sd), labels[rated] - centre, numbers[rated]
    )
    x, labels, _ = table(held)
    return labels, centre + np.nan_to_num((x - mean) / sd) @ weights


def _joined(method: str, pieces: list[tuple[Array, ...]]) -> Estimates:
    columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
    rated = np.isfinite(columns[0]).all(1)
    return Estimates(method, *(column[rated] for column in columns))

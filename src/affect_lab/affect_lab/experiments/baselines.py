"""What every experiment is compared with, and how it holds people out."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from affect_core.projection import ridge
from affect_core.training import Examples
from affect_core.types import Array

FOLDS = 4

type Predictor = Callable[[Array], Array]


def folds(people: Iterable[str], seed: int, count: int = FOLDS) -> list[set[str]]:
    """The people to hold out in each turn. One person alone cannot be held out."""
    names = np.random.default_rng(seed).permutation(sorted(set(people))).tolist()
    return [set(names[i::count]) for i in range(min(count, len(names)))] if names[1:] else []


def fit_baselines(pairs: Sequence[tuple[Array, Array]]) -> tuple[Predictor, Predictor]:
    """A ridge and the training mean, from each recording's inputs (n, p) and targets (n, t).

    A missing input counts as its mean, so both answer for every row.
    """
    x, y = (np.vstack(each) for each in zip(*pairs, strict=True))
    people = np.repeat(np.arange(len(pairs)), [len(inputs) for inputs, _ in pairs])
    rows = np.isfinite(y).all(1) & np.isfinite(x).any(1)
    if not rows.any():
        raise ValueError("the people left to learn from have no usable rated moment")
    x, y, people = x[rows], y[rows], people[rows]
    known = np.ma.masked_invalid(x)
    mean, sd, centre = known.mean(0).filled(0), known.std(0).filled(0), y.mean(0)

    def standard(inputs: Array) -> Array:
        return np.nan_to_num((inputs - mean) / np.where(sd > 1e-6, sd, np.inf))

    weights, _ = ridge(standard(x), y - centre, Examples(x, y, people).folds)
    return (
        lambda inputs: centre + standard(inputs) @ weights,
        lambda inputs: np.tile(centre, (len(inputs), 1)),
    )

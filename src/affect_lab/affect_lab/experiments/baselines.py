"""What every experiment is compared with."""

from collections.abc import Callable, Sequence

import numpy as np

from affect_core.types import Array
from affect_lab.evaluation.baselines import Regression

type Predictor = Callable[[Array], Array]


def fit_baselines(pairs: Sequence[tuple[Array, Array]]) -> tuple[Predictor, Predictor]:
    """A ridge and the training mean, from each recording's inputs (n, p) and targets (n, t).

    A missing input counts as its mean, so both answer for every row.
    """
    x, y = (np.vstack(each) for each in zip(*pairs, strict=True))
    people = np.repeat(np.arange(len(pairs)), [len(inputs) for inputs, _ in pairs])
    rows = np.isfinite(y).all(1) & np.isfinite(x).any(1)
    if not rows.any():
        raise ValueError("the people left to learn from have no usable rated moment")
    fitted = Regression.fit(x[rows], y[rows], people[rows])
    return fitted.predict, lambda inputs: np.tile(fitted.centre, (len(inputs), 1))

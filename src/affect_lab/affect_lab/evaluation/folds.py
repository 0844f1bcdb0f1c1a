"""Who is held out in each turn."""

from collections.abc import Iterable

import numpy as np

FOLDS = 4


def folds(people: Iterable[str], seed: int | None = None, count: int = FOLDS) -> list[set[str]]:
    """Deal people out in order, or shuffled by `seed`. One person alone cannot be held out."""
    names = list(dict.fromkeys(people))
    if seed is not None:
        names = np.random.default_rng(seed).permutation(sorted(names)).tolist()
    return [set(names[i::count]) for i in range(min(count, len(names)))] if names[1:] else []

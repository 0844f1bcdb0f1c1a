"""Learn the branches of an observer. Given labels they are independent, so corpora can differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from affect_core import lds_training
from affect_core.belief import summarise
from affect_core.deep_gp import training
from affect_core.deep_gp.lattice import AFFECT
from affect_core.dynamics import Dynamics
from affect_core.lds import STATES, Filter
from affect_core.observer import FACE_FEATURES, BodyBranch, Branch
from affect_core.projection import FOLDS, Projection, fit_ppca, fit_supervised
from affect_core.types import ACTIONS, Array

FEWEST_ROWS = 50
LDS_WINDOWS, LDS_PIECE = 6000, 200
GAINS = 2.0 ** np.arange(-2, 1.6, 0.125)


@dataclass(frozen=True)
class Examples:
    """Rows to learn from, in order of time within each person.

    Attributes:
        x: Features, (n, p). A row with NaN is missing.
        labels: Valence and arousal over the observer's span, so in [−1, 1], (n, 2). May be NaN.
        people: A number for each row's person, (n,). Rows of one person share a fold.
        autocorrelation: Of the labels at `dynamics.LAG_S`, or None for still images.
        classes: Shares of expression classes, (n, c), where the corpus has them.
    """

    x: Array
    labels: Array
    people: NDArray[np.intp]
    autocorrelation: float | None = None
    classes: Array | None = None

    def complete(self) -> Self:
        """The rows with both features and labels, if they are enough to learn from."""
        rows = np.isfinite(self.x).all(1) & np.isfinite(self.labels).all(1)
        if rows.sum() < FEWEST_ROWS:
            raise ValueError(f"only {rows.sum()} rated frames are usable; {FEWEST_ROWS} are needed")
        if self.labels[rows].std(0).max() < 1e-6:
            raise ValueError("valence and arousal never change, so there is nothing to learn")
        if self.x[rows].std(0).max() < 1e-6:
            raise ValueError("the features never change, so there is nothing to learn")
        classes = None if self.classes is None else self.classes[rows]
        x, labels, people = self.x[rows], self.labels[rows], self.people[rows]
        return replace(self, x=x, labels=labels, people=people, classes=classes)

    @property
    def folds(self) -> NDArray[np.intp]:
        """By person; with too few people, by blocks of time."""
        if len(np.unique(self.people)) >= FOLDS:
            return self.people
        return np.arange(len(self.x)) * (4 * FOLDS) // len(self.x)


def label_span(labels: Array) -> Array:
    """How far the lattice must reach. Small ratings on a full-size lattice would over-cover."""
    return np.clip(abs(np.nanmean(labels, 0)) + 4 * np.nanstd(labels, 0), 0.01, 1)


def train_face(examples: Examples, source: str, preset: str = "default") -> Branch:
    """The face branch, from `FACE_FEATURES`. The paper's sees the actions alone, through PPCA."""
    examples = examples.complete()
    x = examples.x
    if preset == "paper":
        projection, y = fit_ppca(x, np.eye(x.shape[1])[:, : len(ACTIONS)])
    else:
        side = x[:, : len(ACTIONS)] if examples.classes is None else examples.classes
        projection, y = fit_supervised(x, examples.labels, side, examples.folds)
    return _branch(examples, source, FACE_FEATURES, projection, y, preset, gain=1.5)


def train_body(
    examples: Examples,
    source: str,
    slow_names: Sequence[str],
    typical: tuple[float, float, Array],
    preset: str = "default",
) -> BodyBranch:
    """A body branch, from one row a second: the wavelets, then the slow features.

    The system that filters the wavelets comes first, because the deep GP reads its states out.
    Then the system is fitted again, driven by that read-out.

    Args:
        typical: A typical person's `level`, `spread` and `slow_spread`.
    """
    examples.complete()
    windows, slow = np.split(examples.x, [-len(slow_names)], axis=1)
    sensed = lds_training.fit([windows[run] for run in _runs(examples, windows)])
    states = np.empty((len(windows), STATES))
    for i, window in enumerate(windows):
        if i == 0 or examples.people[i] != examples.people[i - 1]:
            running = Filter(sensed)
        states[i] = running.step(window if np.isfinite(window).all() else None)

    rows = replace(examples, x=np.hstack([states, slow])).complete()
    unit = np.eye(rows.x.shape[1])
    mixing = unit[:, :STATES] @ sensed.emission.T if preset == "paper" else unit[:, STATES:]
    names = (*(f"state_{i}" for i in range(STATES)), *slow_names)
    branch = _branch(rows, source, names, *fit_ppca(rows.x, mixing), preset, gain=1.25)

    drive = branch.gp.affect_moments[AFFECT.nearest(np.nan_to_num(examples.labels)), :STATES]
    runs = _runs(examples, np.hstack([windows, examples.labels]))
    driven = lds_training.fit(
        [windows[run] for run in runs], [drive[run] for run in runs], keep=sensed, sweeps=10
    )
    radius = abs(np.linalg.eigvals(driven.transition)).max()
    driven = replace(driven, transition=driven.transition * min(1, 0.995 / radius))  # Stay bounded.
    level, spread, slow_spread = typical
    return BodyBranch(
        **vars(branch),
        sensed=sensed,
        driven=driven,
        level=level,
        spread=spread,
        slow_spread=slow_spread,
    )


def calibrate(branch: Branch, examples: Examples) -> Branch:
    """Set the gain at which the 90% bands of these unseen, independent rows cover 90%."""
    examples = examples.complete()
    covered = []
    for x, label in zip(examples.x, examples.labels, strict=True):
        if (likelihood := branch.likelihood(x)) is not None:
            beliefs = branch.gp.prior * branch.gp.affect_likelihood(likelihood) ** GAINS[:, None]
            bands = np.array([summarise(each / each.sum(), np.ones(2))[2] for each in beliefs])
            covered.append((bands[..., 0] <= label) & (label <= bands[..., 1]))
    return replace(branch, gain=float(GAINS[abs(np.mean(covered, 0) - 0.9).max(1).argmin()]))


def _branch(
    rows: Examples,
    source: str,
    names: tuple[str, ...],
    projection: Projection,
    y: Array,
    preset: str,
    gain: float,
) -> Branch:
    gp = training.fit(rows.labels, y, rows.x, gaussian_link=preset == "paper")
    return Branch(
        source, names, projection, gp, Dynamics.fit(rows.labels, rows.autocorrelation), gain
    )


def _runs(examples: Examples, values: Array) -> list[slice]:
    """Unbroken stretches of one person's finite rows: a random `LDS_WINDOWS` of them."""
    key = np.where(np.isfinite(values).all(1), examples.people, -1)
    edges: list[int] = np.flatnonzero(np.diff(key, prepend=-1, append=-1)).tolist()
    runs = [(a, b) for a, b in pairwise(edges) if key[a] >= 0 and b - a >= 10]
    if not runs:
        raise ValueError("the signal is never usable and rated for 10 s on end")
    pieces = [
        slice(at, min(at + LDS_PIECE, b)) for a, b in runs for at in range(a, b - 9, LDS_PIECE)
    ]
    order = np.random.default_rng(0).permutation(len(pieces))
    totals = np.cumsum([pieces[i].stop - pieces[i].start for i in order])
    return [pieces[i] for i in order[totals <= LDS_WINDOWS]]

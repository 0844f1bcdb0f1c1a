"""What an observer has to beat: a ridge regression on the same features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from affect_core.projection import ridge
from affect_core.training import FEWEST_ROWS, Examples
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.corpora.session import WAVELETS

FRESH_S = 1.5  # A body window stands for this long.


@dataclass(frozen=True)
class Regression:
    """A ridge on z-scores. A missing input takes its training mean; `centre` is the targets'."""

    mean: Array
    sd: Array
    centre: Array
    weights: Array

    @classmethod
    def fit(cls, x: Array, y: Array, groups: NDArray[np.intp]) -> Self:
        """From inputs (n, p) and targets (n, t). The penalty is chosen across `groups`, (n,)."""
        known = np.ma.masked_invalid(x)
        mean, sd, centre = known.mean(0).filled(0), known.std(0).filled(0), y.mean(0)
        sd = np.where(sd > 1e-6, sd, np.inf)  # An input that never varied counts for nothing.
        weights, _ = ridge(np.nan_to_num((x - mean) / sd), y - centre, Examples(x, y, groups).folds)
        return cls(mean, sd, centre, weights)

    def predict(self, x: Array) -> Array:
        return self.centre + np.nan_to_num((x - self.mean) / self.sd) @ self.weights


@dataclass(frozen=True)
class Ridge:
    """A regression from the latest features of some branches to the ratings."""

    branches: Sequence[str]
    widths: Sequence[int]
    regression: Regression

    @classmethod
    def fit(cls, sessions: Sequence[Session], branches: Sequence[str], lag_s: float) -> Self | None:
        """None if there is too little to learn from."""
        if not sessions:
            return None
        widths = [max(_own(each, name)[1].shape[1] for each in sessions) for name in branches]
        x = np.vstack([_table(each, branches, widths) for each in sessions])
        times_s = [step_times(each, branches) for each in sessions]
        labels = np.vstack([s.labels(t, lag_s) for s, t in zip(sessions, times_s, strict=True)])
        numbers = {person: i for i, person in enumerate(dict.fromkeys(s.person for s in sessions))}
        people = np.repeat([numbers[each.person] for each in sessions], list(map(len, times_s)))
        rated = np.isfinite(labels).all(1)
        if rated.sum() < FEWEST_ROWS:
            return None
        return cls(branches, widths, Regression.fit(x[rated], labels[rated], people[rated]))

    def predict(self, session: Session) -> Array:
        """At `step_times`, (n, 2)."""
        return self.regression.predict(_table(session, self.branches, self.widths))


def step_times(session: Session, branches: Sequence[str]) -> Array:
    """When `observe` gives estimates."""
    if "face" in branches and session.faces:
        return session.faces.time_s
    return np.array([time_s for time_s, _ in session.bodies if set(branches) != {"face"}], float)


def _own(session: Session, branch: str) -> tuple[Array, Array]:
    time_s, x = session.features(branch)
    return time_s, x if branch == "face" else x[:, WAVELETS:]


def _table(session: Session, branches: Sequence[str], widths: Sequence[int]) -> Array:
    time_s, parts = step_times(session, branches), []
    for name, width in zip(branches, widths, strict=True):
        own_s, x = _own(session, name)
        parts.append(np.full((len(time_s), width), np.nan))
        if len(own_s) and width:
            latest = own_s.searchsorted(time_s, "right") - 1
            fresh = (latest >= 0) & (time_s - own_s[latest] < FRESH_S)
            parts[-1][fresh] = x[latest[fresh]]
    return np.hstack(parts)

"""What the first paper's experiments start from, and what they share."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from affect_core.observer import FACE_FEATURES, Observer
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.corpora.session import WAVELETS
from affect_lab.evaluation.folds import folds
from affect_lab.learning.examples import BRANCHES
from affect_lab.learning.observer import SLOW_SD, train

NAMES = {"face": "face", "eda": "EDA", "rr": "RR"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """The rated sessions, the preset of every model that is trained, and the seed.

    `lag_s` is how late the ratings come; by default each model estimates it.
    """

    sessions: Sequence[Session]
    preset: str
    seed: int
    lag_s: float | None = None

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(each.person for each in self.sessions))

    @property
    def turns(self) -> list[set[str]]:
        return folds(self.people, self.seed)

    def of(self, people: set[str]) -> Self:
        return replace(self, sessions=[each for each in self.sessions if each.person in people])

    def without(self, people: set[str]) -> Self:
        return self.of(set(self.people) - people)

    def train(self, branches: Sequence[str] = BRANCHES) -> Observer:
        return train(self.sessions, self.preset, branches=branches, lag_s=self.lag_s)

    def train_if_possible(self) -> Observer | None:
        """One person's poor recording must not end everyone's experiment."""
        try:
            return self.train()
        except ValueError as error:
            log.warning("No model of %s: %s", ", ".join(self.people), error)
            return None

    def rng(self, name: str) -> np.random.Generator:
        """A stream of its own for each name, whichever worker asks and in whatever order."""
        return np.random.default_rng([self.seed, *name.encode(errors="replace")])


def only(observer: Observer, branches: Collection[str]) -> Observer:
    dropped: dict[str, Any] = {name: None for name in BRANCHES if name not in branches}
    return replace(observer, **dropped)


def lag_s(observer: Observer, branch: str) -> float:
    return float(observer.notes[branch]["lag_s"])


def evidence_at(session: Session, branches: Sequence[str], time_s: Array) -> Array:
    """What a ridge goes by: the latest face features and slow body features, side by side."""
    columns = []
    for name in branches:
        measured_s, x = session.features(name)
        if not len(x):
            width = len(FACE_FEATURES if name == "face" else SLOW_SD[name])
            columns.append(np.full((len(time_s), width), np.nan))
            continue
        rows = measured_s.searchsorted(time_s + 1e-6) - 1
        latest = np.where(rows[:, None] < 0, np.nan, x[rows])
        columns.append(latest if name == "face" else latest[:, WAVELETS:])
    return np.hstack(columns)


def evidence_and_ratings(
    session: Session, branches: Sequence[str], late_s: float
) -> tuple[Array, Array]:
    """A ridge's training rows, at the times of the first branch."""
    time_s = session.features(branches[0])[0]
    return evidence_at(session, branches, time_s), session.labels(time_s, late_s)


def body_values(session: Session, branch: str) -> Array:
    """RR in seconds or phasic EDA in microsiemens, at the end of each window."""
    channels = (getattr(body, branch) for _, body in session.bodies)
    return np.array([c.value if c and not c.fault else np.nan for c in channels], float)

"""Sessions as rows to learn from: the features at t, with the ratings at t + lag."""

from collections.abc import Sequence

import numpy as np

from affect_core.dynamics import LAG_S
from affect_core.labels import best_lag
from affect_core.training import Examples
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.corpora.session import WAVELETS

BRANCHES = ("face", "rr", "eda")


def teachers(sessions: Sequence[Session], branch: str) -> list[Session]:
    """The sessions that have ratings and this signal."""
    return [each for each in sessions if each.ratings and each.has(branch)]


def estimate_lag(sessions: Sequence[Session], branch: str) -> float:
    """How long the ratings trail this signal, unless the corpus says. Pass training people only."""
    rated = [(each, each.ratings) for each in teachers(sessions, branch) if each.ratings]
    stated = [ratings.lag_s for _, ratings in rated if ratings.lag_s is not None]
    if stated:
        return float(stated[0])
    first = 0 if branch == "face" else WAVELETS
    series = [(*each.features(branch), r.time_s, r.merged) for each, r in rated]
    return best_lag([(time_s, x[:, first:], at_s, y) for time_s, x, at_s, y in series])


def examples(sessions: Sequence[Session], branch: str, lag_s: float, span: Array) -> Examples:
    """One row for each frame, or each second, of `teachers`. Labels are divided by `span`."""
    numbers = {person: i for i, person in enumerate(dict.fromkeys(s.person for s in sessions))}
    parts = []
    for session in sessions:
        time_s, x = session.features(branch)
        now, later = (session.labels(time_s, lag_s + ahead) / span for ahead in (0, LAG_S))
        parts.append((x, now, later, np.full(len(x), numbers[session.person])))
    x, labels, later, people = (np.concatenate(column) for column in zip(*parts, strict=True))
    shares = [s.ratings.shares for s in sessions if s.ratings and s.ratings.shares is not None]
    if len(shares) == len(sessions):  # Whole clips were judged, so they say nothing of change.
        classes = np.repeat(shares, [len(part[0]) for part in parts], axis=0)
        return Examples(x, labels, people, classes=classes)
    pairs = np.hstack([labels, later])
    pairs = pairs[np.isfinite(pairs).all(1)]
    varies = pairs.std(0).reshape(2, 2).min(0) > 1e-9 if len(pairs) else np.zeros(2, bool)
    found = [np.corrcoef(pairs[:, i], pairs[:, i + 2])[0, 1] for i in np.flatnonzero(varies)]
    return Examples(x, labels, people, float(np.mean(found)) if found else None)

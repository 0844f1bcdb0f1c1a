"""Estimates over time, and the scores that need time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array
from affect_lab.evaluation.scores import AXES, Estimates, Row, concordance

NEUTRAL, SHOWN, RELEASED = 0.15, 0.3, 0.2  # Distances from the origin of the plane.
NOTICED_S = 0.2
CONVENTIONS = (
    "ccc is one value over all recordings joined, as in AVEC 2015 and 2016; mean_ccc is the mean "
    "over recordings, as in AVEC 2018. coverage is the share of ratings inside the 90% bands. "
    f"A false expression is an estimate that goes over {SHOWN} from neutral, and stays over "
    f"{RELEASED} for {NOTICED_S} s, while the rating stays within {NEUTRAL}; false_per_min counts "
    "them for each minute rated that neutral."
)


@dataclass(frozen=True)
class Trace:
    """One method on one recording. `labels` are shifted by the lag, and NaN where unrated.

    `refused` is the share of the faces seen that the observer found too strange to use.
    """

    recording: str
    time_s: Array
    labels: Array
    means: Array
    bands: Array | None = None
    refused: float = 0.0

    @property
    def rated(self) -> NDArray[np.bool_]:
        return np.isfinite(self.labels).all(1)


def joined(method: str, traces: Sequence[Trace]) -> Estimates:
    labels = np.concatenate([each.labels[each.rated] for each in traces])
    means = np.concatenate([each.means[each.rated] for each in traces])
    bands = [each.bands[each.rated] for each in traces if each.bands is not None]
    return Estimates(method, labels, means, np.concatenate(bands) if bands else None)


def row(method: str, traces: Sequence[Trace]) -> Row:
    """A recording whose rating never changes has no CCC of its own."""
    own = [
        concordance(each.means[each.rated], each.labels[each.rated])
        for each in traces
        if each.rated.any() and np.ptp(each.labels[each.rated], axis=0).max() > 1e-9
    ]
    mean = np.mean(own, 0).tolist() if own else [math.nan] * 2
    count, neutral_s = np.sum([false_expressions(each) for each in traces], 0).tolist()
    return (
        joined(method, traces).row()
        | {f"mean_ccc_{axis}": value for axis, value in zip(AXES, mean, strict=True)}
        | {"false_per_min": 60 * count / neutral_s if neutral_s else math.nan}
    )


def false_expressions(trace: Trace) -> tuple[int, float]:
    """How many there are, and in how many seconds rated neutral."""
    steps_s = np.diff(trace.time_s, append=trace.time_s[-1:]).clip(max=1)
    neutral, size = np.hypot(*trace.labels.T) < NEUTRAL, np.hypot(*trace.means.T)
    edges = np.flatnonzero(np.diff(size > RELEASED, prepend=False, append=False))
    count = 0
    for start, stop in edges.reshape(-1, 2):
        if (size[start:stop] > SHOWN).any():
            onset = start + (size[start:stop] > SHOWN).argmax()
            first = slice(onset, trace.time_s.searchsorted(trace.time_s[onset] + NOTICED_S) + 1)
            count += bool(steps_s[onset:stop].sum() >= NOTICED_S and neutral[first].all())
    return count, float(steps_s[neutral].sum())

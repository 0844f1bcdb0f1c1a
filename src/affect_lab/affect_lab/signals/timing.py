"""From a file's stamps, which may be coarse, jittered or interrupted, to usable times."""

import numpy as np

from affect_core.types import Array

JITTER_S = 0.1
KNOT_S = 5.0
DROPOUT_S = 3.0


def rising(times_s: Array) -> Array:
    """Level out jitter, and refuse times that really go backward."""
    highest = np.maximum.accumulate(times_s)
    if (back := highest - times_s > JITTER_S).any():
        at = int(back.argmax())
        raise ValueError(
            f"time goes back from {highest[at]:.3f} to {times_s[at]:.3f} s at sample {at + 1}; "
            "sort the rows, or split the recordings"
        )
    return highest


def sample_times(stamps_s: Array) -> tuple[Array, float]:
    """Each sample's time, and the rate. Stamps of arrival are spread evenly between gaps."""
    steps = np.diff(stamps_s)
    if not steps.any():
        raise ValueError("time does not advance; pass --ecg-rate or --eda-rate")
    gaps = steps > max(0.15, 4 * float(np.median(steps[steps > 0])))
    period_s = float(steps[~gaps].mean())
    if np.mean(steps < period_s / 2) > 0.01:
        runs = np.split(stamps_s, np.flatnonzero(gaps) + 1)
        stamps_s = np.maximum.accumulate(np.concatenate([_spread(run, period_s) for run in runs]))
    return stamps_s, 1 / period_s


def _spread(stamps_s: Array, period_s: float) -> Array:
    knots = np.flatnonzero(np.diff(stamps_s // KNOT_S, prepend=-np.inf))
    index = np.arange(len(stamps_s))
    return np.interp(index, knots, stamps_s[knots]) + period_s * np.maximum(index - knots[-1], 0)


def beat_times(rr_s: Array, stamps_s: Array | None) -> Array:
    """When each interval ends. Stamps of arrival serve only to find where beats were lost."""
    ends_s = np.cumsum(rr_s)
    if stamps_s is None:
        return ends_s
    if len(rr_s) < 2 or np.median(np.abs(np.diff(stamps_s) - rr_s[1:])) < 0.002:
        return stamps_s
    lost_s = 0.0
    for i, stamp_s in enumerate(stamps_s):
        if stamp_s - ends_s[i] - lost_s > DROPOUT_S:
            lost_s = stamp_s - ends_s[i]
        ends_s[i] += lost_s
    return ends_s

"""From several raters' traces to one label, and how late it comes."""

from collections.abc import Sequence

import numpy as np

from affect_core.types import Array

LONGEST_LAG_S, LAG_STEP_S = 6.0, 0.2


def rater_weights(traces: Array) -> Array:
    """The evaluator weighted estimator's w_r ∝ max(0, corr(rater r, mean of raters)), (r,).

    A constant rater gets 0, and if all do they share alike. `traces` (n, r) may hold NaN.
    """
    mean = weighted_mean(traces, np.ones(traces.shape[1]))
    weights = np.zeros(traces.shape[1])
    for rater, trace in enumerate(traces.T):
        known = np.isfinite(trace)
        if known.any() and min(np.ptp(trace[known]), np.ptp(mean[known])) > 1e-12:
            weights[rater] = max(0.0, np.corrcoef(trace[known], mean[known])[0, 1])
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def weighted_mean(traces: Array, weights: Array) -> Array:
    """Σ w_r x_r / Σ w_r over the raters present in each row, (n,); NaN where there are none."""
    present = np.isfinite(traces) @ weights
    return np.nan_to_num(traces) @ weights / np.where(present > 0, present, np.nan)


def merge(individual: Array) -> Array:
    """One recording's raters (n, r, 2) as one trace (n, 2), each axis with its own weights."""
    axes = individual.transpose(2, 0, 1)
    return np.column_stack([weighted_mean(traces, rater_weights(traces)) for traces in axes])


def resample(time_s: Array, values: Array, at_s: Array) -> Array:
    """Columns (n, c) interpolated at `at_s`; NaN outside `time_s` and next to a NaN."""
    return np.column_stack([np.interp(at_s, time_s, v, np.nan, np.nan) for v in values.T])


def best_lag(recordings: Sequence[tuple[Array, Array, Array, Array]]) -> float:
    """The lag at which features at t best explain the labels at t + lag, by ridge regression.

    Every lag is tried on the same rows, and each recording is centred, so that neither its edges
    nor the differences between people favour one. It is 0 if nothing can be explained.

    Args:
        recordings: Of each, the features' times, the features (n, p), the labels' times and
            the labels (m, 2).
    """
    longest_s = max((np.ptp(each[2]) for each in recordings), default=0.0)
    reach = int(min(LONGEST_LAG_S, longest_s / 4) / LAG_STEP_S + 1e-9)
    lags_s = np.arange(-reach, reach + 1) * LAG_STEP_S
    features, targets = [], []
    for time_s, x, rated_s, labels in recordings:
        rows = np.unique(time_s // LAG_STEP_S, return_index=True)[1]
        shifted = np.hstack([resample(rated_s, labels, time_s[rows] + lag) for lag in lags_s])
        known = np.isfinite(x[rows]).all(1) & np.isfinite(shifted).all(1)
        if known.any():
            features.append(x[rows][known] - x[rows][known].mean(0))
            targets.append(shifted[known] - shifted[known].mean(0))
    if not features:
        return 0.0
    z, t = (each / each.std(0).clip(1e-6) for each in (np.vstack(features), np.vstack(targets)))
    cross = z.T @ t / len(z)
    weights = np.linalg.solve(z.T @ z / len(z) + 0.1 * np.eye(z.shape[1]), cross)
    explained = (weights * cross).sum(0).reshape(len(lags_s), -1).sum(1)
    return round(float(lags_s[explained.argmax()]), 1) if explained.max() > 1e-6 else 0.0

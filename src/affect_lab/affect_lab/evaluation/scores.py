"""Agreement between estimates and labels. Arrays are (n, 2): valence, then arousal."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import mannwhitneyu

from affect_core.types import Array

AXES = ("valence", "arousal")

type Row = dict[str, str | float | int]


@dataclass(frozen=True)
class Estimates:
    """One method's answers. `bands` (n, 2, 2) are its 5% and 95% points, if it has any."""

    method: str
    labels: Array
    means: Array
    bands: Array | None = None

    def row(self) -> Row:
        measures = {
            "ccc": concordance(self.means, self.labels),
            "rmse": np.sqrt(((self.means - self.labels) ** 2).mean(0)),
            "coverage": np.full(2, np.nan),
        }
        if self.bands is not None:
            inside = (self.bands[..., 0] <= self.labels) & (self.labels <= self.bands[..., 1])
            measures["coverage"] = inside.mean(0)
        row: Row = {"method": self.method, "n": len(self.labels)}
        return row | {
            f"{name}_{axis}": float(value)
            for name, values in measures.items()
            for axis, value in zip(AXES, values, strict=True)
        }


def concordance(estimates: Array, labels: Array) -> Array:
    """Lin's CCC of each column: 2 cov / (var + var + squared difference of the means)."""
    covariance = ((estimates - estimates.mean(0)) * (labels - labels.mean(0))).mean(0)
    bias = estimates.mean(0) - labels.mean(0)
    return 2 * covariance / (estimates.var(0) + labels.var(0) + bias**2).clip(1e-12)


def auc(lower: Array, higher: Array) -> float:
    """The chance that a value of `higher` exceeds one of `lower`; NaN if either is empty."""
    if not (len(lower) and len(higher)):
        return float("nan")
    return float(mannwhitneyu(higher, lower).statistic / (len(lower) * len(higher)))

"""From measured features x to the deep GP's inputs y. Both kinds are linear and whiten y."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array

FOLDS = 5
PENALTIES = (1.0, 10.0, 1e2, 1e3, 1e4)


@dataclass(frozen=True)
class Projection:
    """y = (clip(x, low, high) − mean) · matrix, for p features; the matrix is (p, D)."""

    low: Array
    high: Array
    mean: Array
    matrix: Array

    def __call__(self, x: Array) -> Array:
        """y (..., D). It is NaN where x is not finite, or over a tenth of it is out of range."""
        clipped = np.minimum(np.maximum(x, self.low), self.high)
        y = (clipped - self.mean) @ self.matrix
        wild = (clipped != x).sum(-1) > max(1, len(self.mean) // 10)
        y[wild | ~np.isfinite(x.sum(-1))] = np.nan
        return y


def fit_ppca(x: Array, mixing: Array, dimensions: int = 4) -> tuple[Projection, Array]:
    """The papers' projection of x · mixing, and y for each row of x.

    PPCA's posterior mean only rescales the principal components, and y is standardised, so the
    noise variance drops out.
    """
    scaling = _standardise(x, used=mixing.any(1))[0]
    mixed = (x.clip(scaling.low, scaling.high) - scaling.mean) @ mixing
    scale = 1 / mixed.std(0).clip(1e-9)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov((mixed * scale).T, bias=True)))
    top = np.flatnonzero(variances > 1e-8 * variances[-1])[::-1][:dimensions]
    weights = scale[:, None] * axes[:, top] / np.sqrt(variances[top])
    return replace(scaling, matrix=mixing @ weights), mixed @ weights


def fit_supervised(
    x: Array, labels: Array, side_targets: Array, groups: NDArray[np.intp]
) -> tuple[Projection, Array]:
    """A projection that keeps what predicts affect, and out-of-fold y for each row of x.

    y holds ridge estimates of the labels, then up to six components of the estimates of
    `side_targets` that the labels leave unexplained. Those tell anger from fear.

    Args:
        x: Features, (n, p).
        labels: Valence and arousal, (n, 2).
        side_targets: Shares of expression classes, or else actions, (n, c).
        groups: Rows with the same number, such as one person's, stay in one fold, (n,).
    """
    scaling, z = _standardise(x)
    targets = np.hstack([labels - labels.mean(0), _standardise(side_targets)[1]])
    weights, estimates = ridge(z, targets, groups)

    varying = np.flatnonzero(labels.std(0) > 1e-9)
    explained = np.linalg.lstsq(estimates[:, varying], estimates[:, 2:])[0]
    unit = np.eye(targets.shape[1])
    rest = unit[:, 2:] - unit[:, varying] @ explained
    _, sizes, axes = np.linalg.svd(estimates @ rest, full_matrices=False)
    mixing = np.hstack([unit[:, varying], rest @ axes[sizes > 1e-4 * sizes[0]][:6].T])
    # An axis that only the folds' own differences span would be noise once whitened.
    spread = np.abs(np.linalg.qr(z @ weights @ mixing, mode="r").diagonal())
    mixing = mixing[:, : len(spread)][:, spread > 1e-4 * spread.max()]
    root = np.linalg.cholesky(np.atleast_2d(np.cov((estimates @ mixing).T, bias=True)))
    mixing = np.linalg.solve(root, mixing.T).T
    return replace(scaling, matrix=scaling.matrix @ weights @ mixing), estimates @ mixing


def ridge(z: Array, targets: Array, groups: NDArray[np.intp]) -> tuple[Array, Array]:
    """Weights (p, t) from all rows, and out-of-fold estimates (n, t), for centred z and targets.

    The penalty is the one with the least out-of-fold error in the first two targets.
    """
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    gram, cross, unit = z.T @ z, z.T @ targets, np.eye(z.shape[1])
    estimates = np.zeros((len(PENALTIES), *targets.shape))
    for fold in range(FOLDS):
        held = folds == fold
        other_gram, other_cross = gram - z[held].T @ z[held], cross - z[held].T @ targets[held]
        for i, penalty in enumerate(PENALTIES):
            estimates[i, held] = z[held] @ np.linalg.solve(other_gram + penalty * unit, other_cross)
    best = ((estimates[..., :2] - targets[:, :2]) ** 2).sum((1, 2)).argmin()
    return np.linalg.solve(gram + PENALTIES[best] * unit, cross), estimates[best]


def _standardise(x: Array, used: NDArray[np.bool_] | bool = True) -> tuple[Projection, Array]:
    """Clip x to its usual range, widened by half, and scale it. Idle columns become 0."""
    x = x.astype(np.float64)
    low, high = np.quantile(x, [0.005, 0.995], axis=0)
    low, high = low - (high - low) / 2, high + (high - low) / 2
    clipped = x.clip(low, high)
    mean, sd = clipped.mean(0), clipped.std(0)
    varies = (sd > 1e-9) & used
    scale = varies / np.where(varies, sd, 1)
    limits = np.where(varies, low, -np.inf), np.where(varies, high, np.inf)
    return Projection(*limits, mean, np.diag(scale)), (clipped - mean) * scale

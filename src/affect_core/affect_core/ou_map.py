"""From core affect to external ratings (first paper, Eq. 24–25).

rating = c + G ê + an Ornstein–Uhlenbeck residual + white noise: GP regression with the kernel
exp(−|Δ| / τ). That kernel's inverse is tridiagonal, so the likelihood costs one banded solve.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.optimize import minimize

from affect_core.types import Array

FEWEST_ROWS = 20
_LIMITS = np.log([(0.1, 1e3), (1e-6, 1e3)])  # Of τ in seconds, and of noise over residual variance.


@dataclass(frozen=True)
class OUMap:
    """Every field has a row for valence and one for arousal.

    Attributes:
        offset: c, (2,).
        gain: G, (2, 2).
        time_constant_s: τ = 1 / B of the residual, (2,).
        residual_variance: Its stationary variance Γ, so D = 2Γ / τ, (2,).
        noise_variance: Of the white noise, (2,).
    """

    offset: Array
    gain: Array
    time_constant_s: Array
    residual_variance: Array
    noise_variance: Array

    def __call__(self, latent: Array) -> Array:
        """The expected ratings (n, 2) of someone whose own ratings were never seen."""
        return self.offset + latent @ self.gain.T

    @property
    def sd(self) -> Array:
        return np.sqrt(self.residual_variance + self.noise_variance)


def ou_precision(steps_s: Array, time_constant_s: float) -> tuple[sparse.dia_array, float]:
    """K⁻¹ for a unit OU process, and log |K|. An infinite step starts an independent sequence."""
    kept, fresh = np.exp(-steps_s / time_constant_s), -np.expm1(-2 * steps_s / time_constant_s)
    diagonal = np.append(1, 1 / fresh) + np.append(kept**2 / fresh, 0)
    beside = -kept / fresh
    precision = sparse.diags_array([beside, diagonal, beside], offsets=[-1, 0, 1])
    return precision, float(np.log(fresh).sum())


def joined_steps(times_s: Sequence[Array]) -> Array:
    """The steps between the rows of several sequences laid end to end, for `ou_precision`."""
    steps_s = np.concatenate([np.diff(each, prepend=-np.inf) for each in times_s if len(each)])[1:]
    if not (steps_s > 0).all():
        raise ValueError("the times within a recording must rise")
    return steps_s


def fit(recordings: Sequence[tuple[Array, Array, Array]]) -> OUMap:
    """Learn from recordings of times (n,), ê (n, 2) and ratings (n, 2), which may hold NaN.

    c and G come from least squares, and the residual's law from its likelihood. One likelihood for
    both would judge G by second-to-second changes, where ê is mostly noise, and shrink it to 0.
    """
    tables = [np.column_stack(each) for each in recordings]
    tables = [table[np.isfinite(table).all(1)] for table in tables]
    if (count := sum(map(len, tables))) < FEWEST_ROWS:
        raise ValueError(f"only {count} estimates have a rating; the OU map needs {FEWEST_ROWS}")
    steps_s, rows = joined_steps([table[:, 0] for table in tables]), np.vstack(tables)
    design, ratings = np.column_stack([np.ones(count), rows[:, 1:3]]), rows[:, 3:]
    weights = np.linalg.lstsq(design, ratings)[0]
    laws = [_fit_residual(steps_s, each) for each in (ratings - design @ weights).T]
    return OUMap(weights[0], weights[1:].T, *np.transpose(laws))


def _fit_residual(steps_s: Array, residual: Array) -> Array:
    """τ and the two variances. Given τ and their ratio λ, their size has a closed form."""

    def profile(logs: Array) -> tuple[float, Array]:
        time_constant_s, ratio = np.exp(logs)
        precision, log_determinant = ou_precision(steps_s, time_constant_s)
        # (K + λI)⁻¹ = (I + λK⁻¹)⁻¹ K⁻¹
        bands = [1 + ratio * precision.diagonal(), np.append(ratio * precision.diagonal(1), 0)]
        root = cholesky_banded(bands, lower=True)
        solved = cho_solve_banded((root, True), precision @ residual)
        variance = max(residual @ solved / len(residual), 1e-12)
        cost = np.log(variance) + (log_determinant + 2 * np.log(root[0]).sum()) / len(residual)
        return cost, np.array([time_constant_s, variance, ratio * variance])

    start = np.log([10.0, 0.1])
    best = minimize(lambda logs: profile(logs)[0], start, method="L-BFGS-B", bounds=_LIMITS)
    return profile(best.x)[1]

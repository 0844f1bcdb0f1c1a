"""The dynamical variational GP-LVM of facial actions (second paper, Eq. 6), on GPy.

GPy has only the static model. Its N(0, I) prior is replaced here by an OU process in time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from affect_core.deep_gp.lattice import Lattice
from affect_core.ou_map import joined_steps, ou_precision
from affect_core.types import Array

TIME_CONSTANT_S = 1.0
INDUCING, ITERATIONS = 20, 150
NODES_A_SIDE = 71


class TimePrior:
    """KL(q ‖ p) and its gradients, where q(h) is Gaussian and factorises over frames."""

    def __init__(self, times_s: Sequence[Array]) -> None:
        self._precision, self._log_determinant = ou_precision(
            joined_steps(times_s), TIME_CONSTANT_S
        )
        self._diagonal = self._precision.diagonal()[:, None]

    def KL_divergence(self, q: Any) -> float:
        mean, variance = q.mean.values, q.variance.values
        each = mean * (self._precision @ mean) + self._diagonal * variance - np.log(variance) - 1
        return float(each.sum() + mean.shape[1] * self._log_determinant) / 2

    def update_gradients_KL(self, q: Any) -> None:
        q.mean.gradient -= self._precision @ q.mean.values
        q.variance.gradient -= (self._diagonal - 1 / q.variance.values) / 2


@dataclass(frozen=True)
class ActionSpace:
    """A learnt space, as tables over a `plane` that holds all its paths.

    Attributes:
        paths: The posterior mean of h for each clip that it learnt from, (n, 2).
        actions: The mean of m at each node, (nodes, actions).
        variance: The GP's own variance there, (nodes,).
        noise_variance: σ² of Eq. 6.
        ard_weights: 1 / ℓ² of each axis, (2,).
    """

    plane: Lattice
    paths: list[Array]
    actions: Array
    variance: Array
    noise_variance: float
    ard_weights: Array

    def rebuild(self, actions: Array) -> Array:
        """Each frame (n, actions) after a trip up to the plane and down again."""
        variance = self.variance + self.noise_variance
        squares = (actions**2).sum(1)[:, None] - 2 * actions @ self.actions.T
        squares += (self.actions**2).sum(1)
        log = -(squares / variance + actions.shape[1] * np.log(variance)) / 2
        log -= (self.plane.nodes**2).sum(1) / 2
        weights = np.exp(log - log.max(1, keepdims=True))
        return weights @ self.actions / weights.sum(1, keepdims=True)


def require_gpy() -> Any:
    try:
        import GPy
    except ImportError as error:
        raise OSError("motor-space needs GPy; install it with `pip install GPy`") from error
    return GPy


def principal_axes(actions: Array) -> Array:
    """The two directions of most variance, (actions, 2)."""
    return np.linalg.svd(actions - actions.mean(0), full_matrices=False)[2][:2].T


def build(clips: Sequence[tuple[Array, Array]], seed: int) -> Any:
    """GPy's model at its start, for clips of times (n,) and centred actions (n, actions)."""
    GPy, y = require_gpy(), np.vstack([actions for _, actions in clips])
    start = y @ principal_axes(y)
    start /= start.std(0).clip(1e-6)
    inducing = np.random.default_rng(seed).permutation(start)[:INDUCING]
    model = GPy.models.BayesianGPLVM(
        y, 2, X=start, X_variance=np.full_like(start, 0.05), Z=inducing
    )
    model.variational_prior = TimePrior([time_s for time_s, _ in clips])
    model.likelihood.variance = 0.1  # Setting a parameter makes GPy take up the new prior.
    return model


def fit(clips: Sequence[tuple[Array, Array]], seed: int) -> ActionSpace:
    """Learn from clips of times (n,) and actions (n, actions). All actions share one scale."""
    joined = np.vstack([actions for _, actions in clips])
    mean, scale = joined.mean(0), np.sqrt(joined.var(0).mean())
    if scale < 1e-6:
        raise ValueError("the faces never move, so they span no action space")
    model = build([(time_s, (actions - mean) / scale) for time_s, actions in clips], seed)
    model.optimize(max_iters=ITERATIONS)
    plane = Lattice(NODES_A_SIDE, 1.1 * abs(model.X.mean.values).max())
    actions, variance = model.predict(plane.nodes, include_likelihood=False)
    ends = np.cumsum([len(time_s) for time_s, _ in clips])[:-1]
    return ActionSpace(
        plane,
        np.split(model.X.mean.values.copy(), ends),
        mean + scale * actions,
        scale**2 * variance[:, 0],
        scale**2 * model.likelihood.variance.values.item(),
        model.kern.lengthscale.values**-2,
    )

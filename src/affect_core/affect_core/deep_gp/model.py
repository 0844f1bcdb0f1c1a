"""A trained deep GP as tables, and the ways up and down through it (first paper, Eq. 17–18)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array

LINK_STEP = 1 / 16  # Nats between link codes. A byte spans 16 nats, past the link's floor.
NEGLIGIBLE = 1e-9  # Of the top likelihood: far less than the link's floor.
LOG_FLOOR = -60.0  # Keeps float32 weights clear of slow subnormal numbers.


@dataclass(frozen=True)
class DeepGP:
    """a = f(e) + noise and y = g(a) + N(0, Σ), for E affect nodes e and K action nodes a.

    Attributes:
        prior: p₀(e), (E,).
        link_codes: −log p(a | e) in units of `LINK_STEP`, up to a constant in each row, (E, K).
        features: The mean of g, (K, D).
        whitening: W with WWᵀ = Σ⁻¹, (D, D).
        doubt: ½ tr(Σ⁻¹ var g), the price of a node that saw little data, (K,).
        outlier_distance: The squared Mahalanobis distance past which y is not evidence.
        readout: M, what each action node generates, (K, R).
        readout_variance: What it leaves unexplained, (R,).
        lengthscales: Of f, then of g, (2, 2). An ARD weight is 1 / ℓ².
    """

    prior: Array
    link_codes: NDArray[np.uint8]
    features: Array
    whitening: Array
    doubt: Array
    outlier_distance: float
    readout: Array
    readout_variance: Array
    lengthscales: Array

    @cached_property
    def link(self) -> Array:
        """T = p(a | e), (E, K), float32."""
        link = np.exp(-LINK_STEP * np.arange(256, dtype=np.float32))[self.link_codes]
        return link / link.sum(1, keepdims=True)

    @cached_property
    def _link_by_action(self) -> Array:
        return np.ascontiguousarray(self.link.T)

    @cached_property
    def action_prior(self) -> Array:
        """p(a) = Tᵀp₀, (K,)."""
        return self.prior.astype(np.float32) @ self.link

    @cached_property
    def action_moments(self) -> Array:
        """The mean and mean square of the read-out at each action node, (K, 2R)."""
        return np.hstack([self.readout, self.readout**2 + self.readout_variance])

    @cached_property
    def affect_moments(self) -> Array:
        """The same at each affect node, (E, 2R)."""
        return self.link @ self.action_moments

    @cached_property
    def _whitened(self) -> tuple[Array, Array]:
        centres = self.features @ self.whitening
        return centres, (centres**2).sum(1)

    def distances(self, y: Array) -> Array:
        """Squared Mahalanobis distances from features (..., D) to each action node, (..., K)."""
        centres, norms = self._whitened
        white = y @ self.whitening
        return (white**2).sum(-1, keepdims=True) + norms - 2 * white @ centres.T

    def action_likelihood(self, y: Array) -> Array | None:
        """l = p(y | a), (K,) with a top of 1; None if y is NaN or unlike all the training data."""
        distances = self.distances(y)
        if not distances.min() <= self.outlier_distance:
            return None
        log = -0.5 * distances - self.doubt
        return np.exp(np.maximum(log - log.max(), LOG_FLOOR), dtype=np.float32)

    def affect_likelihood(self, action_likelihood: Array) -> Array:
        """L = p(y | e) = T l, (E,)."""
        likely = _likely(action_likelihood)
        return (action_likelihood[likely] @ self._link_by_action[likely]).astype(np.float64)

    def posterior_moments(self, action_likelihood: Array, belief: Array | None) -> Array:
        """`action_moments` under q ∝ l ⊙ Tᵀb, (2R,). No belief means the prior."""
        likely = _likely(action_likelihood)
        if belief is None:
            expected = self.action_prior[likely]
        else:
            expected = self._link_by_action[likely] @ belief.astype(np.float32)
        weights = np.multiply(action_likelihood[likely], expected, dtype=np.float64)
        return weights @ self.action_moments[likely] / weights.sum()

    def draw_action(self, affect_node: int, rng: np.random.Generator) -> int:
        """An action node from p(a | e). Anger and fear are two modes of it; the mean is neither."""
        return draw(self.link[affect_node], rng)


def _likely(action_likelihood: Array) -> NDArray[np.intp] | slice:
    """A face leaves a tenth of the nodes in question. For a body, picking them would not pay."""
    (nodes,) = (action_likelihood > NEGLIGIBLE).nonzero()
    return nodes if 4 * len(nodes) < len(action_likelihood) else slice(None)


def from_moments(moments: Array) -> Array:
    """Means and mean squares (2R,) as means and variances, (2, R)."""
    mean, square = moments.reshape(2, len(moments) // 2)
    return np.array([mean, np.maximum(square - mean**2, 1e-6)])


def draw(weights: Array, rng: np.random.Generator) -> int:
    """An index, with probability in proportion to its weight."""
    totals = np.cumsum(weights, dtype=np.float64)
    return int(totals.searchsorted(rng.random() * totals[-1]))

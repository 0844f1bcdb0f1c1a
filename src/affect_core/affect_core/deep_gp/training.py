"""Variational EM for the deep GP. Every step is exact on the lattices, so it needs no gradients."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from affect_core.deep_gp.lattice import ACTION, AFFECT, Lattice, Regression, regress
from affect_core.deep_gp.model import LINK_STEP, LOG_FLOOR, DeepGP
from affect_core.types import Array

ROUNDS = 25
ROWS_IN_ROUNDS = 10_000
CHUNK = 2048


@dataclass(frozen=True)
class _Layers:
    """f with its noise variances (2,), and g with its noise as Σ = axes · diag(noise) · axesᵀ."""

    f: Regression
    f_noise: Array
    g: Regression  # Along the axes of Σ.
    g_noise: Array
    g_axes: Array
    lengthscales: Array

    @property
    def doubt(self) -> Array:
        return 0.5 * self.g.variance @ (1 / self.g_noise)


@dataclass(frozen=True)
class _Counts:
    """Sums over rows of q(a): by affect node (E, K), and times each row's values (K, columns)."""

    by_affect: Array
    weighted: Array


def fit(
    labels: Array, y: Array, readout: Array, *, gaussian_link: bool = False, seed: int = 0
) -> DeepGP:
    """Learn the deep GP.

    Args:
        labels: Valence and arousal in [−1, 1], (n, 2).
        y: Standardised features, the most telling ones first, (n, D).
        readout: What the action state must generate, (n, R). It is no part of the likelihood.
        gaussian_link: Keep p(a | e) Gaussian, as published. Otherwise it may have several modes.
        seed: Picks the rows of the EM rounds.
    """
    nodes = AFFECT.nearest(labels)
    some = np.random.default_rng(seed).permutation(len(y))[:ROWS_IN_ROUNDS]
    layers = _learn_layers(nodes[some], y[some])

    mean, sd = readout.mean(0), readout.std(0) + 1e-9
    counts = _expect(nodes, (readout - mean) / sd, _log_weights(layers, nodes, y))
    per_action = counts.by_affect.sum(0)
    noise = np.full(len(sd), 0.5)
    out = regress(ACTION, layers.lengthscales[1], per_action, counts.weighted, noise).mean
    unexplained = 1 + (per_action @ out**2 - 2 * (out * counts.weighted).sum(0)) / len(y)

    whitening = layers.g_axes / np.sqrt(layers.g_noise)
    centres = layers.g.mean / np.sqrt(layers.g_noise)
    white = y[some] @ whitening
    nearest = ((centres**2).sum(1) - 2 * white @ centres.T).min(1) + (white**2).sum(1)
    seen = AFFECT.blur(counts.by_affect.sum(1))
    return DeepGP(
        prior=0.99 * seen / seen.sum() + 0.01 / AFFECT.size,
        link_codes=_link_codes(layers, None if gaussian_link else counts.by_affect),
        features=layers.g.mean @ layers.g_axes.T,
        whitening=whitening,
        doubt=layers.doubt,
        outlier_distance=2 * float(np.quantile(nearest, 0.999)),
        readout=mean + sd * out,
        readout_variance=sd**2 * unexplained.clip(1e-3),
        lengthscales=layers.lengthscales,
    )


def _learn_layers(nodes: NDArray[np.intp], y: Array) -> _Layers:
    start = np.pad(y[:, :2], ((0, 0), (0, 2 - y[:, :2].shape[1])))
    counts = _expect(nodes, y, lambda rows: _log_gaussian(start[rows], np.full(2, 0.3**2)))
    f_noise, covariance = np.full(2, 0.3), 0.3 * np.eye(y.shape[1])
    lengthscales = np.array([[0.6, 0.6], [1.0, 1.0]])
    for done in range(1, ROUNDS + 1):
        per_affect, per_action = counts.by_affect.sum(1), counts.by_affect.sum(0)
        g_noise, axes = np.linalg.eigh(covariance)
        g_noise = g_noise.clip(1e-3)
        f_data = (per_affect, counts.by_affect @ ACTION.nodes, f_noise)
        g_data = (per_action, counts.weighted @ axes, g_noise)
        if done % 5 == 0:
            lengthscales[0] = _tune(AFFECT, lengthscales[0], (0.25, 2.0), f_data)
            lengthscales[1] = _tune(ACTION, lengthscales[1], (0.6, 4.0), g_data)
        f, g = regress(AFFECT, lengthscales[0], *f_data), regress(ACTION, lengthscales[1], *g_data)

        # Expected squared residuals, the GPs' own variance included.
        squares = per_action @ ACTION.nodes**2 - 2 * (f.mean * f_data[1]).sum(0)
        squares += per_affect @ (f.mean**2 + f.variance)
        f_noise = (squares / len(y)).clip(ACTION.spacing**2 / 2)
        cross = g.mean.T @ g_data[1]
        scatter = (g.mean.T * per_action) @ g.mean - cross - cross.T
        scatter += np.diag(per_action @ g.variance)
        covariance = (y.T @ y + axes @ scatter @ axes.T) / len(y)

        layers = _Layers(f, f_noise, g, g_noise, axes, lengthscales)
        if done < ROUNDS:
            counts = _expect(nodes, y, _log_weights(layers, nodes, y))
    return layers


def _tune(
    lattice: Lattice,
    lengthscales: Array,
    limits: tuple[float, float],
    data: tuple[Array, Array, Array],
) -> Array:
    """Lengthen or shorten each axis a little where the evidence rises: this is the ARD."""
    for step in np.eye(2):
        tries = [(lengthscales * factor**step).clip(*limits) for factor in (1.0, 0.8, 1.25)]
        lengthscales = max(tries, key=lambda each: regress(lattice, each, *data).evidence)
    return lengthscales


def _log_gaussian(means: Array, variances: Array) -> Array:
    """log N(a; mean, diag variances) at each action node, up to a constant a row, (rows, K)."""
    first, second = np.moveaxis(
        -0.5 * (ACTION.axis - means[..., None]) ** 2 / variances[..., None], 1, 0
    )
    return (first[:, :, None] + second[:, None, :]).reshape(len(means), -1).astype(np.float32)


def _log_weights(layers: _Layers, nodes: NDArray[np.intp], y: Array) -> Callable[[slice], Array]:
    """log q(a) of a run of rows, up to a constant a row."""
    scale = layers.g_noise**-0.5
    white = (y @ layers.g_axes * scale).astype(np.float32)
    centres = (layers.g.mean * scale).astype(np.float32)
    by_affect = _log_gaussian(layers.f.mean, layers.f_noise)
    by_affect -= 0.5 * (centres**2).sum(1) + layers.doubt
    return lambda rows: white[rows] @ centres.T + by_affect[nodes[rows]]


def _expect(
    nodes: NDArray[np.intp], values: Array, log_weights: Callable[[slice], Array]
) -> _Counts:
    by_affect = np.zeros((AFFECT.size, ACTION.size))
    weighted = np.zeros((ACTION.size, values.shape[1]))
    for first in range(0, len(nodes), CHUNK):
        rows = slice(first, first + CHUNK)
        q = log_weights(rows)
        q -= q.max(1, keepdims=True)
        np.exp(np.maximum(q, LOG_FLOOR, out=q), out=q)
        share = 1 / q.sum(1)
        members = (share, nodes[rows], np.arange(len(q) + 1))
        by_affect += sparse.csc_array(members, shape=(AFFECT.size, len(q))) @ q
        weighted += q.T @ (values[rows] * share[:, None]).astype(np.float32)
    return _Counts(by_affect, weighted)


def _link_codes(layers: _Layers, counts: Array | None) -> NDArray[np.uint8]:
    log = _log_gaussian(layers.f.mean, layers.f_noise + layers.f.variance)
    link = np.exp(log - log.max(1, keepdims=True), dtype=np.float64)
    link /= link.sum(1, keepdims=True)
    if counts is not None:  # The Gaussian is worth five frames; nearby frames count twice.
        link = 5 * link + 2 * AFFECT.blur(counts)
        link /= link.sum(1, keepdims=True)
    link = 0.999 * link + 0.001 / ACTION.size
    return np.rint(np.log(link.max(1, keepdims=True) / link) / LINK_STEP).astype(np.uint8)

"""Variational EM for the deep GP. Every step is exact on the lattices, so it needs no gradients."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affect_core.deep_gp.lattice import ACTION, AFFECT, Lattice, Regression, regress
from affect_core.deep_gp.model import LINK_STEP, LOG_FLOOR, DeepGP
from affect_core.types import Array

ROUNDS = 25
ROWS_IN_ROUNDS = 10_000
CHUNK = 256  # Rows whose weights fit the processor's second cache.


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


type _LogWeights = Callable[[slice], Array]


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
    log_weights = _log_weights(layers, nodes, y)
    _, per_action, sums = _expect(nodes, (readout - mean) / sd, log_weights)
    out = regress(ACTION, layers.lengthscales[1], per_action, sums, np.full(len(sd), 0.5)).mean
    unexplained = 1 + (per_action @ out**2 - 2 * (out * sums).sum(0)) / len(y)

    whitening = layers.g_axes / np.sqrt(layers.g_noise)
    centres = layers.g.mean / np.sqrt(layers.g_noise)
    white = y[some] @ whitening
    nearest = ((centres**2).sum(1) - 2 * white @ centres.T).min(1) + (white**2).sum(1)
    seen = AFFECT.blur(np.bincount(nodes, minlength=AFFECT.size).astype(float))
    return DeepGP(
        prior=0.99 * seen / seen.sum() + 0.01 / AFFECT.size,
        link_codes=_link_codes(layers, None if gaussian_link else _pairs(nodes, log_weights)),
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
    log_weights: _LogWeights = _log_gaussian(start, np.full(2, 0.3**2)).__getitem__
    per_affect = np.bincount(nodes, minlength=AFFECT.size).astype(float)
    f_noise, covariance = np.full(2, 0.3), 0.3 * np.eye(y.shape[1])
    lengthscales = np.array([[0.6, 0.6], [1.0, 1.0]])
    for done in range(1, ROUNDS + 1):
        actions, per_action, sums = _expect(nodes, y, log_weights)
        g_noise, axes = np.linalg.eigh(covariance)
        g_noise = g_noise.clip(1e-3)
        f_data = (per_affect, actions, f_noise)
        g_data = (per_action, sums @ axes, g_noise)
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
        log_weights = _log_weights(layers, nodes, y)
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


def _log_weights(layers: _Layers, nodes: NDArray[np.intp], y: Array) -> _LogWeights:
    """log q(a) of a run of rows, up to a constant a row."""
    scale = layers.g_noise**-0.5
    white = (y @ layers.g_axes * scale).astype(np.float32)
    centres = (layers.g.mean * scale).astype(np.float32)
    by_affect = _log_gaussian(layers.f.mean, layers.f_noise)
    by_affect -= 0.5 * (centres**2).sum(1) + layers.doubt
    return lambda rows: white[rows] @ centres.T + by_affect[nodes[rows]]


def _weights(count: int, log_weights: _LogWeights) -> Iterator[tuple[slice, Array]]:
    """q(a) of each run of rows, up to a factor a row."""
    for first in range(0, count, CHUNK):
        q = log_weights(rows := slice(first, first + CHUNK))
        q -= q.max(1, keepdims=True)
        yield rows, np.exp(np.maximum(q, LOG_FLOOR, out=q), out=q)


def _expect(
    nodes: NDArray[np.intp], values: Array, log_weights: _LogWeights
) -> tuple[Array, Array, Array]:
    """Sums under q: of a at each affect node (E, 2), and of 1 (K,) and `values` at each action."""
    places = np.column_stack([ACTION.nodes, np.ones(ACTION.size)]).astype(np.float32)
    columns = np.column_stack([np.ones(len(values)), values]).astype(np.float32)
    means, sums = np.empty((len(values), 2)), np.zeros((columns.shape[1], ACTION.size))
    for rows, q in _weights(len(values), log_weights):
        moments = q @ places
        means[rows] = moments[:, :2] / moments[:, 2:]
        sums += (columns[rows] / moments[:, 2:]).T @ q
    actions = np.column_stack([np.bincount(nodes, axis, AFFECT.size) for axis in means.T])
    return actions, sums[0], sums[1:].T


def _pairs(nodes: NDArray[np.intp], log_weights: _LogWeights) -> Array:
    """How many rows each affect node sends to each action node, (E, K)."""
    pairs = np.zeros((AFFECT.size, ACTION.size))
    for rows, q in _weights(len(nodes), log_weights):
        for node, row in zip(nodes[rows].tolist(), q / q.sum(1, keepdims=True), strict=True):
            pairs[node] += row
    return pairs


def _link_codes(layers: _Layers, counts: Array | None) -> NDArray[np.uint8]:
    log = _log_gaussian(layers.f.mean, layers.f_noise + layers.f.variance)
    link = np.exp(log - log.max(1, keepdims=True), dtype=np.float64)
    link /= link.sum(1, keepdims=True)
    if counts is not None:  # The Gaussian is worth five frames; nearby frames count twice.
        link = 5 * link + 2 * AFFECT.blur(counts)
        link /= link.sum(1, keepdims=True)
    link = 0.999 * link + 0.001 / ACTION.size
    return np.rint(np.log(link.max(1, keepdims=True) / link) / LINK_STEP).astype(np.uint8)

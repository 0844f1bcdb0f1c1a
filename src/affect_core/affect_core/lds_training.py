"""Variational Bayes for the input-driven LDS (first paper, Eq. 22–23; Beal, 2003).

Columns of W = [A B] and of C have ARD precisions, so states and inputs that do nothing die out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import solveh_banded

from affect_core.lds import START_VARIANCE, STATES, LinearSystem
from affect_core.types import Array

VAGUE = 1e-5  # Shape and rate of every Gamma prior.
SHORT_CHAIN = 60  # Covariances ignore the data, and settle within half this many steps.


@dataclass(frozen=True)
class Expectations:
    """What the states need of the parameters: E[W], E[WᵀW], E[Cᵀρ] and E[CᵀρC]."""

    weights: Array
    weights_squared: Array
    weighted_emission: Array
    emission_squared: Array
    chains: dict[int, tuple[Array, Array]] = field(default_factory=dict)  # Shared, by length.


@dataclass(frozen=True)
class Smoothed:
    """q(v) of one sequence of T windows: means of v(0…T), and covariances summed over t = 1…T."""

    means: Array
    before: Array  # Of v(t−1).
    after: Array  # Of v(t).
    across: Array  # Of v(t) with v(t−1).


def smooth(expected: Expectations, windows: Array, inputs: Array) -> Smoothed:
    """The Gaussian q(v) given windows (T, p) and inputs (T, d), from its tridiagonal precision."""
    k, steps = len(expected.weights), len(windows)
    A, B = expected.weights[:, :k], expected.weights[:, k:]
    pull = np.zeros((steps + 1, k))
    pull[1:] = inputs @ B.T + windows @ expected.weighted_emission.T
    pull[:-1] -= inputs @ expected.weights_squared[:k, k:].T

    def diagonal_blocks(length: int) -> Array:
        blocks = np.zeros((length + 1, k, k))
        blocks[0] = np.eye(k) / START_VARIANCE
        blocks[1:] += np.eye(k) + expected.emission_squared
        blocks[:-1] += expected.weights_squared[:k, :k]
        return blocks

    columns = np.zeros((steps + 1, 3 * k, k))  # Each diagonal block, over −A, over zeros.
    columns[:, :k], columns[:-1, k : 2 * k] = diagonal_blocks(steps), -A
    offsets, within = np.arange(2 * k)[:, None], np.arange(k)
    bands = columns[:, offsets + within, within].transpose(1, 0, 2).reshape(2 * k, -1)
    means = solveh_banded(bands, pull.ravel(), lower=True).reshape(-1, k)

    short = min(steps, SHORT_CHAIN)
    if short not in expected.chains:
        expected.chains[short] = _chain_covariances(diagonal_blocks(short), A)
    own, across = expected.chains[short]
    middle, repeats = short // 2, steps - short
    inner = own[1:-1].sum(0) + repeats * own[middle]
    return Smoothed(
        means, inner + own[0], inner + own[-1], across.sum(0) + repeats * across[middle]
    )


def _chain_covariances(blocks: Array, A: Array) -> tuple[Array, Array]:
    """The diagonal and sub-diagonal blocks of the inverse of a block-tridiagonal precision."""
    own, across = np.empty_like(blocks), np.empty_like(blocks[1:])
    own[0] = np.linalg.inv(blocks[0])
    for t in range(1, len(blocks)):
        own[t] = np.linalg.inv(blocks[t] - A @ own[t - 1] @ A.T)
    for t in reversed(range(len(across))):
        gain = A @ own[t]
        across[t] = own[t + 1] @ gain
        own[t] += gain.T @ across[t]
    return own, across


def fit(
    windows: Sequence[Array],
    inputs: Sequence[Array] | None = None,
    *,
    keep: LinearSystem | None = None,
    states: int = STATES,
    sweeps: int = 50,
) -> LinearSystem:
    """Learn a system from unbroken sequences of windows, each (T, p).

    Args:
        windows: r(t).
        inputs: u(t) for each sequence, (T, d).
        keep: Start from this system and hold its C and ρ, so that its states keep their meaning.
        states: k, unless `keep` sets it.
        sweeps: Of the updates.
    """
    inputs = inputs or [np.zeros((len(each), 0)) for each in windows]
    r, u = np.vstack(windows), np.vstack(inputs)
    start = keep or _from_principal_components(r, u, states)
    C, rho, (p, k) = start.emission, start.precision, start.emission.shape
    W = np.hstack([start.transition, np.zeros((k, u.shape[1]))])
    W_covariance, C_covariance = np.zeros((W.shape[1], W.shape[1])), np.zeros((p, k, k))
    alpha: Array = np.ones(W.shape[1])
    gamma: Array = np.ones(k)
    for _ in range(sweeps):
        spread = np.tensordot(rho, C_covariance, 1)
        expected = Expectations(W, W.T @ W + k * W_covariance, C.T * rho, (C.T * rho) @ C + spread)
        q = [smooth(expected, *pair) for pair in zip(windows, inputs, strict=True)]
        v = np.vstack([each.means[1:] for each in q])
        z = np.hstack([np.vstack([each.means[:-1] for each in q]), u])
        zz, vz, vv = z.T @ z, v.T @ z, v.T @ v + sum(each.after for each in q)
        zz[:k, :k] += sum(each.before for each in q)
        vz[:, :k] += sum(each.across for each in q)

        W_covariance = np.linalg.inv(np.diag(alpha) + zz)
        W = vz @ W_covariance
        alpha = _precision(k, (W**2).sum(0) + k * W_covariance.diagonal())
        if keep is None:
            rv = r.T @ v
            C_covariance = np.linalg.inv(np.diag(gamma) + rho[:, None, None] * vv)
            C = np.matvec(C_covariance, rho[:, None] * rv)
            CC = C_covariance + C[:, :, None] * C[:, None, :]
            gamma = _precision(p, CC.sum(0).diagonal())
            errors = (r**2).sum(0) - 2 * (C * rv).sum(1) + (CC * vv).sum((1, 2))
            rho = np.minimum(_precision(len(r), errors), 1e3 / r.var(0).clip(1e-9))
    return LinearSystem(W[:, :k], W[:, k:], C, rho)


def _precision(count: int, squares: Array) -> Array:
    """The mean of a Gamma posterior, after `count` Gaussian values with this sum of squares."""
    return (VAGUE + count / 2) / (VAGUE + squares / 2)


def _from_principal_components(r: Array, u: Array, k: int) -> LinearSystem:
    """States start as principal components, scaled so that their one-step errors are N(0, I).

    Where windows have little noise, the sweeps would take thousands of turns to find that scale.
    """
    sizes, axes = np.linalg.eigh(r.T @ r)
    axes = (axes * (sizes > 1e-6 * sizes[-1]))[:, ::-1][:, :k]  # The windows may span fewer than k.
    scores = r @ axes
    past = np.hstack([scores[:-1], u[1:]])
    weights = np.linalg.lstsq(past, scores[1:])[0]
    errors = scores[1:] - past @ weights
    variances, turn = np.linalg.eigh(errors.T @ errors / len(errors))
    root = turn * np.sqrt(variances.clip(1e-6 * variances[-1]))
    transition = np.linalg.solve(root, weights[:k].T @ root)
    return LinearSystem(transition, np.zeros((k, 0)), axes @ root, 10 / r.var(0).clip(1e-9))

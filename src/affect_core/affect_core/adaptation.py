"""Adapt a branch to one person, from a short recording."""

from dataclasses import replace

import numpy as np

from affect_core.deep_gp.lattice import ACTION, AFFECT, regress
from affect_core.observer import Branch
from affect_core.types import Array

FEWEST_S = 1.0
INDEPENDENT_S = 0.25  # Frames closer than this repeat each other's errors.
MOST_COUNTED_S = 10.0  # However long the recording, what was learnt from others still counts.
REACH = 0.5  # Of the correction over action states, whose standard deviation is about 1.


def adapt(branch: Branch, x: Array, labels: Array, period_s: float) -> Branch:
    """Move g towards this person's features, near the action states that their labels imply.

    g′ = g + δ, where δ is a GP fitted to y − g(a) under a ~ p(a | e). It fades with distance, so a
    resting face corrects neutral and leaves the expressions alone.

    Args:
        x: Features, (n, p). A row with NaN is missing.
        labels: Valence and arousal over the observer's span, (n, 2). May be NaN.
        period_s: The time between rows.
    """
    gp, y = branch.gp, branch.projection(x)
    usable = np.isfinite(y).all(1) & np.isfinite(labels).all(1)
    if (seen_s := usable.sum() * period_s) < FEWEST_S:
        raise ValueError(f"a face is usable for only {seen_s:.1f} s; {FEWEST_S:g} s is needed")
    weight = min(seen_s, MOST_COUNTED_S) / INDEPENDENT_S / usable.sum()
    by_affect = np.zeros((AFFECT.size, 1 + y.shape[1]))
    rows = np.column_stack([np.ones(len(y)), y])[usable]
    np.add.at(by_affect, AFFECT.nearest(labels[usable]), weight * rows)
    counts, sums = np.split(gp.link.T @ by_affect, [1], axis=1)
    residuals = sums - counts * gp.features
    shift = regress(ACTION, np.full(2, REACH), counts[:, 0], residuals, np.ones(y.shape[1])).mean
    return replace(branch, gp=replace(gp, features=gp.features + shift))

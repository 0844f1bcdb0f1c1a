"""How affect drifts (first paper, Eq. 3): an Ornstein–Uhlenbeck process on the lattice."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.types import Array

LAG_S = 4.0  # Labels this far apart give the time constant. Still images take it as theirs.


@dataclass(frozen=True)
class Dynamics:
    """The mean and sd of valence and arousal in lattice units, (2,), and their time constant."""

    mean: Array
    sd: Array
    time_constant_s: float

    @classmethod
    def fit(cls, labels: Array, autocorrelation: float | None = None) -> Self:
        """From labels (n, 2) and, for sequences, their autocorrelation at `LAG_S`."""
        time_constant_s = LAG_S
        if autocorrelation is not None:
            decay = -math.log(np.clip(autocorrelation, 1e-3, 1 - 1e-3))
            time_constant_s = float(np.clip(LAG_S / decay, 1, 120))
        return cls(labels.mean(0), labels.std(0).clip(AFFECT.spacing), time_constant_s)

    @cached_property
    def _chains(self) -> tuple[Array, Array, Array, Array]:
        """For each axis, the law π and a generator as Q = left · diag(rates) · right.

        A birth–death chain stays exact for any time step, where a sampled Gaussian would freeze.
        """
        law = np.exp(-0.5 * ((AFFECT.axis - self.mean[:, None]) / self.sd[:, None]) ** 2)
        law = np.maximum(law, 1e-6 * law.max(1, keepdims=True))
        law /= law.sum(1, keepdims=True)
        root = np.sqrt(law)
        neighbours = np.eye(AFFECT.side, k=1) + np.eye(AFFECT.side, k=-1)
        leaving = (root @ neighbours / root)[:, :, None] * np.eye(AFFECT.side)
        pace = self.sd**2 / (self.time_constant_s * AFFECT.spacing**2)
        rates, vectors = np.linalg.eigh(pace[:, None, None] * (neighbours - leaving))
        rates[:, -1] = 0.0
        return law, vectors / root[:, :, None], rates, vectors.mT * root[:, None, :]

    def predict(self, message: Array, elapsed_s: float) -> Array:
        """Carry a likelihood over affect (E,) forward: Λ ← κ U_V Λ U_Aᵀ + (1 − κ) Σ πΛ.

        With probability 1 − κ affect has jumped, so a sudden expression is never ruled out.
        """
        law, left, rates, right = self._chains
        along_valence, along_arousal = (left * np.exp(elapsed_s * rates)[:, None, :]) @ right
        square = message.reshape(AFFECT.side, AFFECT.side)
        stays = math.exp(-elapsed_s / (2 * self.time_constant_s))
        drifted = stays * along_valence @ square @ along_arousal.T
        return np.maximum(drifted + (1 - stays) * (law[0] @ square @ law[1]), 1e-30).ravel()

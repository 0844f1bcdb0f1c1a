"""Square lattices over the two latent layers, and exact GP regression on their nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array


@dataclass(frozen=True)
class Lattice:
    """`side` × `side` nodes on [−`reach`, `reach`]². Flat arrays vary the second axis fastest."""

    side: int
    reach: float

    @property
    def size(self) -> int:
        return self.side**2

    @property
    def spacing(self) -> float:
        return 2 * self.reach / (self.side - 1)

    @cached_property
    def axis(self) -> Array:
        return np.linspace(-self.reach, self.reach, self.side)

    @cached_property
    def nodes(self) -> Array:
        """(size, 2)."""
        return np.stack(np.meshgrid(self.axis, self.axis, indexing="ij"), -1).reshape(-1, 2)

    def nearest(self, points: Array) -> NDArray[np.intp]:
        """The flat index of the node nearest to each point (..., 2)."""
        steps = np.rint((points + self.reach) / self.spacing).clip(0, self.side - 1).astype(np.intp)
        return steps[..., 0] * self.side + steps[..., 1]

    def kernel(self, lengthscale: float) -> Array:
        """The RBF kernel along one axis, (side, side)."""
        return np.exp(-0.5 * (np.subtract.outer(self.axis, self.axis) / lengthscale) ** 2)

    def blur(self, values: Array) -> Array:
        """Spread each row of `values` (size, ...) over a Gaussian of one node, with a peak of 1."""
        kernel = self.kernel(self.spacing)
        along_first = (kernel @ values.reshape(self.side, -1)).reshape(self.side, self.side, -1)
        return (kernel @ along_first).reshape(values.shape)

    def basis(self, lengthscales: Array) -> Array:
        """Φ with ΦΦᵀ = K, the ARD kernel between nodes, less its negligible eigenvalues."""
        (values_0, vectors_0), (values_1, vectors_1) = (
            np.linalg.eigh(self.kernel(each)) for each in lengthscales
        )
        values = np.outer(values_0, values_1)
        i, j = np.nonzero(values > 1e-5 * values.max())
        products = vectors_0[:, None, i] * vectors_1[None, :, j]
        return products.reshape(self.size, -1) * np.sqrt(values[i, j])


AFFECT = Lattice(33, 1.0)
ACTION = Lattice(28, 3.0)


@dataclass(frozen=True)
class Regression:
    """A GP's posterior at the nodes, (size, outputs), and its log evidence up to a constant."""

    mean: Array
    variance: Array
    evidence: float


def regress(
    lattice: Lattice, lengthscales: Array, counts: Array, sums: Array, noise: Array
) -> Regression:
    """GP regression of independent outputs whose inputs lie on the nodes.

    S = (I + Φᵀ diag(n) Φ / λ)⁻¹, mean = Φ S Φᵀ s / λ, variance = diag(Φ S Φᵀ).

    Args:
        lattice: The inputs.
        lengthscales: ℓ of the unit ARD kernel, (2,).
        counts: n, how many observations each node has, (size,).
        sums: s, their sum at each node, (size, outputs).
        noise: λ, the noise variance of each output, (outputs,).
    """
    basis = lattice.basis(lengthscales)
    strength, rotation = np.linalg.eigh((basis.T * counts) @ basis)
    basis = basis @ rotation  # S is now diagonal for every λ.
    shrink = 1 / (1 + strength.clip(0)[:, None] / noise)
    pull = basis.T @ sums / noise
    evidence = 0.5 * float(np.sum(shrink * pull**2 + np.log(shrink)))
    return Regression(basis @ (shrink * pull), basis**2 @ shrink, evidence)

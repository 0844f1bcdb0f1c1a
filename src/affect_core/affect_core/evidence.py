"""What one branch holds while Algorithm 1 runs: its message about affect, and its action state."""

import math

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.deep_gp.model import from_moments
from affect_core.observer import Branch
from affect_core.types import Array

ACTION_MEMORY_S = 3.0  # An unseen action state forgets itself this fast (Eq. 4–5).


class Evidence:
    """Errors persist from sample to sample, so likelihoods are averaged in time, not multiplied.

    Attributes:
        message: Λ, the likelihood of the branch's past at each affect node; None while flat.
        measured_s: When it last had a sample.
        generated: The mean and variance of the features that its action state gives, (2, p).
    """

    def __init__(self, branch: Branch, averaging_s: float) -> None:
        self.branch, self._averaging_s = branch, averaging_s
        self.message: Array | None = None
        self.measured_s = -math.inf
        self._hold(branch.gp.prior @ branch.gp.affect_moments)

    def _hold(self, moments: Array) -> None:
        self._moments, self.generated = moments, from_moments(moments)

    def predict(self, elapsed_s: float) -> None:
        if self.message is not None:
            self.message = self.branch.dynamics.predict(self.message, elapsed_s)

    def imagine(self, belief: Array, elapsed_s: float) -> None:
        """Let the action state drift towards what `belief` implies: q ← ρq + (1 − ρ)Tᵀb.

        The rule is linear, so only q's moments are kept.
        """
        implied = belief @ self.branch.gp.affect_moments
        self._hold(implied + math.exp(-elapsed_s / ACTION_MEMORY_S) * (self._moments - implied))

    def measure(self, time_s: float, action_likelihood: Array) -> None:
        """Λ ← Λ^(1−β) L^(γβ), where β grows with the time since the last sample."""
        share = -math.expm1((self.measured_s - time_s) / self._averaging_s)
        log = self.branch.gain * share * np.log(self.branch.gp.affect_likelihood(action_likelihood))
        if self.message is not None:
            log += (1 - share) * np.log(self.message)
        self.message, self.measured_s = np.exp(log - log.max()), time_s

    def recognise(self, action_likelihood: Array, others: Array | None) -> None:
        """q ∝ l ⊙ Tᵀb′, where b′ is the belief without this branch; None means its own prior."""
        self._hold(self.branch.gp.posterior_moments(action_likelihood, others))

    def believe_own(self, affect_node: int, rng: np.random.Generator) -> None:
        """Line 22 as printed: draw an action, and count its features as if they were measured."""
        gp = self.branch.gp
        pretended = gp.action_likelihood(gp.features[gp.draw_action(affect_node, rng)])
        if pretended is not None:
            message = np.ones(AFFECT.size) if self.message is None else self.message
            message = message * gp.affect_likelihood(pretended)
            self.message = np.maximum(message / message.max(), 1e-30)

"""A trained observer: one branch of the deep GP for each signal, over one affect plane."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.deep_gp.model import DeepGP
from affect_core.dynamics import Dynamics
from affect_core.lds import LinearSystem
from affect_core.projection import Projection
from affect_core.types import ACTIONS, EXPRESSIONS, Array, BodyChannel, Face

PRESETS = ("default", "paper")
FACE_FEATURES = ACTIONS + EXPRESSIONS


@dataclass(frozen=True)
class Branch:
    """From one signal's features to a likelihood over affect, and back.

    Attributes:
        source: The tracker or body preprocessing that it learnt with.
        features: The names of what is measured, which is also what the read-out generates.
        gain: γ, the power of the likelihood that makes the bands cover as they should.
    """

    source: str
    features: tuple[str, ...]
    projection: Projection
    gp: DeepGP
    dynamics: Dynamics
    gain: float

    def likelihood(self, features: Array) -> Array | None:
        """p(features | action node), or None if they are no evidence."""
        return self.gp.action_likelihood(self.projection(features))

    @cached_property
    def at_rest(self) -> Array:
        """The mean features at zero valence and arousal."""
        return self.gp.affect_moments[AFFECT.nearest(np.zeros(2)), : len(self.features)]


@dataclass(frozen=True)
class BodyBranch(Branch):
    """Its features are the states of `sensed`, then the slow features.

    Attributes:
        sensed: Filters measured wavelet windows into states.
        driven: Generates windows from the states that affect asks for.
        level: The signal's mean in a typical person, in seconds or microsiemens.
        spread: Its standard deviation within that person.
        slow_spread: The same for each slow feature, in its own unit.
    """

    sensed: LinearSystem
    driven: LinearSystem
    level: float
    spread: float
    slow_spread: Array


@dataclass(frozen=True)
class Observer:
    """Any branch may be absent.

    Attributes:
        preset: The one of `PRESETS` that it was trained with, and runs with unless told otherwise.
        span: The valence and arousal at the lattice's edge, (2,).
        notes: For each branch, what it learnt from, as JSON values.
    """

    preset: str
    span: Array
    face: Branch | None = None
    rr: BodyBranch | None = None
    eda: BodyBranch | None = None
    notes: dict[str, Any] = field(default_factory=dict)

    @property
    def branches(self) -> dict[str, Branch]:
        named = {"face": self.face, "rr": self.rr, "eda": self.eda}
        return {name: branch for name, branch in named.items() if branch}

    def check_source(self, name: str, source: str) -> None:
        """Refuse features that another tracker or preprocessing made than the model learnt with."""
        branch = self.branches.get(name)
        if branch and branch.source != source:
            raise ValueError(
                f"the model's {name} branch learnt from {branch.source}, but the input comes from "
                f"{source}; train it again with `affect train`"
            )


def face_features(face: Face) -> Array:
    """`FACE_FEATURES`, (22,)."""
    return np.concatenate([face.actions, face.appearance], dtype=np.float64)


def body_features(state: Array, channel: BodyChannel) -> Array:
    return np.concatenate([state, channel.slow], dtype=np.float64)

"""The latent spaces of one observer: their maps, their ARD weights and what they hold of affect."""

from functools import partial

import numpy as np

from affect_core.deep_gp.lattice import AFFECT
from affect_core.lds import Filter
from affect_core.observer import BodyBranch, Branch, Observer
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.corpora.session import WAVELETS
from affect_lab.evaluation.report import Heading
from affect_lab.evaluation.scores import AXES, Row
from affect_lab.experiments import map_figures
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.parts import Parameters, Part, in_parallel
from affect_lab.experiments.sessions import NAMES, Setup, evidence_and_ratings, evidence_at, lag_s
from affect_lab.experiments.tally import (
    CONSTANT,
    HELD_OUT,
    IN_SAMPLE,
    RIDGE,
    Score,
    Tally,
    agreement,
    scores,
)

TITLE = "The latent spaces"
MOST_ROWS = 400
DIRECTIONS = {
    "pleasant, aroused": (1, 1),
    "unpleasant, aroused": (-1, 1),
    "unpleasant, calm": (-1, -1),
}
REACH_SD, STEPS = 2.0, 6
LAYERS = {"affect to action": AXES, "action to features": ("action axis 1", "action axis 2")}


def run(setup: Setup) -> list[Part]:
    tally = Tally("read-back", ("space", "axis"), {}, setup.seed)
    results = list(in_parallel(partial(_turn, setup), [set(), *setup.turns], "Training"))
    tally.add(score for _, found in results for score in found)
    observer = results[0][0]
    law = next(iter(observer.branches.values())).dynamics
    walk = np.linspace(0, REACH_SD, STEPS)[:, None] * law.sd
    paths = {name: (law.mean + walk * way).clip(-1, 1) for name, way in DIRECTIONS.items()}
    weights = _ard_rows(observer)
    fullest = max(setup.sessions, key=lambda each: sum(map(each.has, NAMES)))
    return [
        Heading("What the observer learns from"),
        "The faces are synthesised from the actions at evenly spaced moments.",
        map_figures.inputs(f"The start of {fullest.id} (after Fig. 1)", fullest),
        Heading("From affect down to a face and a body"),
        f"One observer learns from all. Three paths lead {REACH_SD:g} standard deviations from "
        "the mean rating. Brighter is more probable, and a path in an action space is its mean.",
        map_figures.latent_spaces("Paths through the spaces (after Fig. 5)", observer, paths),
        *(
            [map_figures.faces_along("Faces along the paths", observer.face, paths)]
            if observer.face
            else []
        ),
        *(
            [map_figures.bodies_along("Mean bodies along the paths", observer, paths)]
            if observer.rr or observer.eda
            else []
        ),
        Heading("ARD weights"),
        "A weight is 1 / ℓ². The larger it is, the faster a layer's output follows that input. "
        "Training caps it at 16 in the top layer and 2.78 below. Ratings that hardly change from "
        "frame to frame tend to reach the cap, which then says nothing of relevance.",
        map_figures.ard_weights("ARD weights of both layers", weights),
        Parameters("ard-weights", weights),
        Heading("What each space holds of affect"),
        "Single moments go up through one action space to valence and arousal, with no belief "
        "carried through time. The paper prints no such numbers.",
        tally,
    ]


def _turn(setup: Setup, held: set[str]) -> tuple[Observer, list[Score]]:
    """With nobody held out, everyone is scored in-sample."""
    teachers = setup.without(held)
    observer, found = teachers.train(), []
    for name in (name for name in NAMES if name in observer.branches):
        late_s = lag_s(observer, name)
        known = [evidence_and_ratings(each, [name], late_s) for each in teachers.sessions]
        ridge, constant = fit_baselines(known)
        for session in (setup.of(held) if held else setup).sessions:
            time_s, x, truth = _some_rows(session, name, observer.branches[name], late_s)
            if not len(x):
                continue
            means = (
                np.array([_read_back(observer.branches[name], row) for row in x]) * observer.span
            )
            evidence = evidence_at(session, [name], time_s)
            answers = {HELD_OUT: means, RIDGE: ridge(evidence), CONSTANT: constant(evidence)}
            for column, each in (answers if held else {IN_SAMPLE: means}).items():
                for i, axis in enumerate(AXES):
                    measures = agreement(each[:, i], truth[:, i])
                    found += scores((NAMES[name], axis), column, session.person, measures)
    return observer, found


def _some_rows(
    session: Session, name: str, branch: Branch, late_s: float
) -> tuple[Array, Array, Array]:
    time_s, x = session.features(name)
    truth = session.labels(time_s, late_s)
    if isinstance(branch, BodyBranch) and len(x):
        running = Filter(branch.sensed)
        states = [running.step(w if np.isfinite(w).all() else None) for w in x[:, :WAVELETS]]
        x = np.hstack([states, x[:, WAVELETS:]])
    rows = np.flatnonzero(np.isfinite(x).all(1) & np.isfinite(truth).all(1))
    rows = rows[:: len(rows) // MOST_ROWS + 1]
    return time_s[rows], x[rows], truth[rows]


def _read_back(branch: Branch, features: Array) -> Array:
    belief, likelihood = branch.gp.prior, branch.likelihood(features)
    if likelihood is not None:
        belief = belief * branch.gp.affect_likelihood(likelihood) ** branch.gain
    return belief @ AFFECT.nodes / belief.sum()


def _ard_rows(observer: Observer) -> list[Row]:
    return [
        {"space": NAMES[name], "layer": layer, "input": axis, "weight": float(length**-2)}
        for name, branch in observer.branches.items()
        for (layer, inputs), lengths in zip(LAYERS.items(), branch.gp.lengthscales, strict=True)
        for axis, length in zip(inputs, lengths, strict=True)
    ]

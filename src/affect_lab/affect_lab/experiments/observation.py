"""Experiment II: each person's model observes the faces that all the other models generate."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from affect_core.observer import Observer
from affect_core.types import Array
from affect_lab.corpora import Session
from affect_lab.evaluation.report import Heading
from affect_lab.evaluation.scores import AXES
from affect_lab.experiments import figures, synthetic
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.parts import Part, in_parallel
from affect_lab.experiments.sessions import Setup, evidence_and_ratings, evidence_at, lag_s, only
from affect_lab.experiments.tally import (
    CONSTANT,
    HELD_OUT,
    IN_SAMPLE,
    RIDGE,
    Key,
    Score,
    Tally,
    agreement,
    scores,
)
from affect_lab.learning.running import observe

TITLE = "Experiment II: observer and expresser"
SECONDS = 120
SETTINGS = {"face": (), "face + EDA": ("eda",), "face + HR": ("rr",), "all": ("eda", "rr")}
PRINTED, DEFAULT, MEASURED = "printed-loop", "default-loop", "measured-body"
ARMS = {
    PRINTED: "The observer sees only the face. It simulates a body, and counts that as evidence.",
    DEFAULT: "The observer sees only the face. Its simulated body is no evidence, since it holds "
    "nothing that the face did not, so the four settings agree.",
    MEASURED: "The default loop, given the expresser's generated body signals as well.",
}
PAPER: dict[Key, float] = {
    ("face", "valence", "RMSE"): 1.276,
    ("face", "arousal", "RMSE"): 0.987,
    ("all", "valence", "RMSE"): 0.987,
    ("all", "arousal", "RMSE"): 0.73,
}

type Expresser = tuple[Session, Array]  # With the sd of the law that its affect was drawn from.


def run(setup: Setup) -> list[Part]:
    alone = [setup.of({person}) for person in setup.people]
    trained = zip(alone, in_parallel(Setup.train_if_possible, alone, "Training"), strict=True)
    models = [(own, model) for own, model in trained if model and model.face]
    fullest = max((set(model.branches) for _, model in models), key=len, default=set())
    models = [(own, model) for own, model in models if set(model.branches) == fullest]
    if len(models) < 2:
        raise ValueError("observation needs two people whose recordings each teach a whole model")
    expressers = [_expresser(*each) for each in models]
    tallies = {
        arm: Tally(arm, ("setting", "axis"), {} if arm == MEASURED else PAPER, setup.seed)
        for arm in ARMS
    }
    for found in in_parallel(partial(_observe_all, expressers), models, "Observing"):
        for arm, some in found.items():
            tallies[arm].add(some)
    parts: list[Part] = [
        f"{len(models)} people with the same signals each teach one model. Each model samples "
        f"{SECONDS} s of valence and arousal, and generates a face and a body for it, once a "
        "second. So every expresser is synthetic. In-sample, a model observes its own expresser; "
        "held out, all the others. The ridge and the constant learn from the observer's person.",
        "The paper gives its RMSE no unit. Ours is in standard deviations of the expresser's "
        "ratings, so knowing only their mean would score about 1.",
        figures.errors_by_setting(
            "Error on other people's expressers (after Fig. 7)",
            tallies,
            [name for name, body in SETTINGS.items() if fullest.issuperset(body)],
        ),
    ]
    for arm, about in ARMS.items():
        parts += [Heading(arm.replace("-", " ").capitalize()), about, tallies[arm]]
    return parts


def _expresser(own: Setup, model: Observer) -> Expresser:
    [person] = own.people
    session = synthetic.expresser(model, person, SECONDS, own.rng(f"expresser {person}"))
    return session, model.branches["face"].dynamics.sd * model.span


def _observe_all(
    expressers: Sequence[Expresser], observer: tuple[Setup, Observer]
) -> dict[str, list[Score]]:
    own, model = observer
    [person], time_s = own.people, np.arange(float(SECONDS))
    found: dict[str, list[Score]] = {arm: [] for arm in ARMS}
    for setting, body in SETTINGS.items():
        if not all(name in model.branches for name in body):
            continue
        reduced = only(model, ("face", *body))
        for arm in ARMS:
            given = ("face", *body) if arm == MEASURED else ("face",)
            loop = "paper" if arm == PRINTED else "default"
            ridge, constant = fit_baselines(
                [evidence_and_ratings(each, given, lag_s(model, "face")) for each in own.sessions]
            )
            for session, sd in expressers:
                means, x = (
                    observe(reduced, session, given, loop, own.seed).means,
                    evidence_at(session, given, time_s),
                )
                answers = {HELD_OUT: means, RIDGE: ridge(x), CONSTANT: constant(x)}
                truth = session.labels(time_s) / sd
                for column, each in (
                    {IN_SAMPLE: means} if session.person == person else answers
                ).items():
                    for i, axis in enumerate(AXES):
                        measures = agreement(each[:, i] / sd[i], truth[:, i])
                        found[arm] += scores((setting, axis), column, person, measures)
    return found

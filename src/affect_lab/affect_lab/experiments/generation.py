"""Experiment I: generate actions, RR and EDA from a session's ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from affect_core.generation import generate
from affect_core.observer import BodyBranch, Observer
from affect_core.types import ACTIONS, Array, SimulatedBody
from affect_core.visceromotor import WINDOW_S
from affect_lab.corpora import Session
from affect_lab.evaluation.report import Heading
from affect_lab.experiments import figures
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.figures import Comparison
from affect_lab.experiments.parts import Part, in_parallel
from affect_lab.experiments.sessions import NAMES, Setup, body_values, lag_s, only
from affect_lab.experiments.tally import (
    CONSTANT,
    HELD_OUT,
    IN_SAMPLE,
    RIDGE,
    Key,
    Score,
    Tally,
    agreement,
    coverage,
    mean_of,
    scores,
    z_scores,
)

TITLE = "Experiment I: generation"
SAMPLES, LONGEST_S, FACE_ROWS_A_SECOND = 10, 300, 5
UNITS = (2, 4, 5, 7, 9, 10, 15, 20, 23, 26, 45)
PRINTED = [i for i, name in enumerate(ACTIONS) if int(name[2:4]) in UNITS]
FACE, Z_MSE = "the paper's 11 actions", "MSE of z-scores"
PAPER: dict[Key, float] = {
    ("EDA", "r"): 0.8829,
    ("EDA", Z_MSE): 0.2341,
    ("RR", "r"): 0.8618,
    ("RR", Z_MSE): 0.2755,
    (FACE, "r"): 0.4419,
    (FACE, Z_MSE): 1.1011,
}
_PRINTED_R = (0.43, 0.24, 0.23, 0.07, 0.34, 0.38, 0.17, 0.24, 0.49, 0.87, 0.63)
PAPER_ACTIONS: dict[Key, float] = {
    (ACTIONS[i], "r"): r for i, r in zip(PRINTED, _PRINTED_R, strict=True)
}
_REACH = stats.t.ppf(0.975, SAMPLES - 1) * (1 + 1 / SAMPLES) ** 0.5  # Of a band for a new draw.


@dataclass(frozen=True)
class Job:
    """Learn from one group and generate for another. `shown` is the session to keep for figures."""

    teachers: Setup
    scored: Setup
    column: str
    shown: str


def run(setup: Setup) -> list[Part]:
    fullest = max(sum(map(each.has, NAMES)) for each in setup.sessions)
    full = [each.id for each in setup.sessions if sum(map(each.has, NAMES)) == fullest]
    shown = str(setup.rng("shown").choice(full))
    jobs = [Job(setup.without(held), setup.of(held), HELD_OUT, shown) for held in setup.turns]
    jobs += [Job(setup.of({name}), setup.of({name}), IN_SAMPLE, shown) for name in setup.people]
    signals = Tally("signals", ("signal",), PAPER, setup.seed)
    actions = Tally("actions", ("action",), PAPER_ACTIONS, setup.seed)
    drawn: dict[str, dict[str, Comparison]] = {IN_SAMPLE: {}, HELD_OUT: {}}
    for job, (found, kept) in zip(jobs, in_parallel(_work, jobs, "Generating"), strict=True):
        for score in found:
            (actions if score[0][0] in ACTIONS else signals).add([score])
        drawn[job.column] |= kept
    parts: list[Part] = [
        f"Up to {LONGEST_S} rated seconds of each session go down through the model {SAMPLES} "
        "times, and the samples' mean is scored. In-sample is the paper's setting: a model of "
        "that one person. The ridge maps the two ratings straight to the signal. RR and phasic EDA "
        "are compared once a second, in the person's standard deviations. Actions run 0 to 1.",
        signals,
        "The paper's eleven correlations of actions average 0.372, though it prints their mean as "
        "0.4419. Its errors fit z-scored series, where MSE = 2 (1 − r) and a constant scores 1.",
    ]
    for column, title in ((IN_SAMPLE, "their own model"), (HELD_OUT, "a model of other people")):
        if drawn[column]:
            parts.append(figures.generated(f"{shown}, by {title} (after Fig. 6)", drawn[column]))
    return parts + ([Heading("Each action"), actions] if actions.rows() else [])


def _work(job: Job) -> tuple[list[Score], dict[str, Comparison]]:
    if not (observer := job.teachers.train_if_possible()):
        return [], {}
    found: list[Score] = []
    kept = {}
    for name in (name for name in NAMES if name in observer.branches):
        late_s, baselines = lag_s(observer, name), {}
        if job.column == HELD_OUT:
            known = [_rated(each, name, late_s) for each in job.teachers.sessions if each.has(name)]
            predictors = fit_baselines([(ratings, truth) for _, ratings, truth in known])
            baselines = dict(zip((RIDGE, CONSTANT), predictors, strict=True))
        for session in (each for each in job.scored.sessions if each.has(name)):
            time_s, ratings, truth = _rated(session, name, late_s)
            time_s, ratings, truth = (x[time_s < LONGEST_S] for x in (time_s, ratings, truth))
            if not len(time_s):
                continue
            seeds = job.scored.rng(session.id + name).integers(2**32, size=SAMPLES).tolist()
            made = Comparison(time_s, truth, *_sample(observer, name, time_s, ratings, seeds))
            found += _score(name, job.column, session.person, made)
            for column, predict in baselines.items():
                plain = Comparison(time_s, truth, predict(ratings), np.nan * truth)
                found += _score(name, column, session.person, plain)
            if session.id == job.shown:
                kept[name] = made
    return found, kept


def _rated(session: Session, name: str, late_s: float) -> tuple[Array, Array, Array]:
    """Times with the unrated gaps closed, the ratings (n, 2), and the signal (n, k)."""
    time_s, x = session.features(name)
    if name == "face":
        rows = np.unique(np.floor(time_s * FACE_ROWS_A_SECOND + 1e-6), return_index=True)[1]
        time_s, truth = time_s[rows], x[rows, : len(ACTIONS)]
    else:  # A step of the generator gives the first second of its window.
        time_s, truth = time_s + WINDOW_S - 1, z_scores(body_values(session, name)[:, None])
    ratings = session.labels(time_s, late_s)
    rated = np.isfinite(ratings).all(1)
    closed_s = np.cumsum(np.diff(time_s[rated], prepend=time_s[rated][:1]).clip(max=1))
    return closed_s if name == "face" else closed_s.round(), ratings[rated], truth[rated]


def _sample(
    observer: Observer, name: str, time_s: Array, ratings: Array, seeds: Sequence[int]
) -> tuple[Array, Array]:
    """The mean of the samples, and the half-width of their 95% band."""
    branch = observer.branches[name]
    alone = only(observer, [name])
    draws = [generate(alone, time_s, ratings.clip(-1, 1), seed) for seed in seeds]
    noise: Array
    if isinstance(branch, BodyBranch):
        values = np.array([[[_last_value(second)] for _, second in each.body] for each in draws])
        samples, noise = (values - branch.level) / max(branch.spread, 1e-9), np.zeros(1)
    else:
        samples = np.array([each.features for each in draws])[..., : len(ACTIONS)]
        noise = branch.gp.readout_variance[: len(ACTIONS)]
    return samples.mean(0), _REACH * np.sqrt(samples.var(0, ddof=1) + noise)


def _last_value(second: SimulatedBody) -> float:
    if second.heart_rate_bpm:
        return 60 / second.heart_rate_bpm.sample[-1]
    return second.eda_phasic_us.sample[-1] if second.eda_phasic_us else np.nan


def _score(name: str, column: str, person: str, made: Comparison) -> Iterator[Score]:
    picked = PRINTED if name == "face" else [0]
    seen = np.isfinite(made.truth).all(1)
    mean, truth, reach = (x[seen][:, picked] for x in (made.mean, made.truth, made.reach))
    if not seen.any():
        return
    z_errors = ((z_scores(mean) - z_scores(truth)) ** 2).mean(0)[truth.std(0) > 1e-6]
    measures = agreement(mean, truth) | {
        Z_MSE: mean_of(z_errors),
        "95% band covers": coverage(mean - reach, mean + reach, truth),
    }
    yield from scores((FACE if name == "face" else NAMES[name],), column, person, measures)
    for i, action in enumerate(ACTIONS if name == "face" else ()):
        yield from scores((action,), column, person, agreement(made.mean[:, i], made.truth[:, i]))

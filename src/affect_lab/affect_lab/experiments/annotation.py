"""Experiment III: the observer's latent course against the ratings, through the OU map."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from affect_core import ou_map
from affect_core.ou_map import OUMap
from affect_core.types import Array
from affect_core.visceromotor import Z_90
from affect_lab.corpora import Session
from affect_lab.evaluation.report import Heading
from affect_lab.evaluation.scores import AXES, Row
from affect_lab.experiments import figures
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.figures import Comparison
from affect_lab.experiments.parts import Parameters, Part, in_parallel
from affect_lab.experiments.sessions import NAMES, Setup, evidence_and_ratings, evidence_at, lag_s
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
    scores,
)
from affect_lab.learning.running import observe

TITLE = "Experiment III: core affect and the ratings"
MAPPED, LATENT = "through the OU map", "latent course"
PAPER: dict[Key, float] = {(MAPPED, "valence", "r"): 0.77, (MAPPED, "arousal", "r"): 0.78}

type Turn = tuple[list[Score], OUMap, dict[str, Comparison]]


def run(setup: Setup) -> list[Part]:
    filmed = any(each.has("face") for each in setup.sessions)
    branches = ["face"] if filmed else [n for n in NAMES if any(s.has(n) for s in setup.sessions)]
    setup = setup.of({each.person for each in setup.sessions if any(map(each.has, branches))})
    if not (turns := setup.turns):
        raise ValueError("annotation needs two rated people, so that one can be held out")
    tally, maps = Tally("ratings", ("estimate", "axis"), PAPER, setup.seed), []
    courses: dict[str, Comparison] = {}
    jobs = list(zip(turns, [*turns[1:], turns[0]], strict=True))
    for found, mapping, kept in in_parallel(partial(_turn, setup, branches), jobs, "Observing"):
        tally.add(found)
        maps.append(mapping)
        courses |= kept
    if not courses:
        raise ValueError("no held-out recording has both estimates and ratings")
    ranked = sorted(
        courses,
        key=lambda name: np.nan_to_num(agreement(courses[name].mean, courses[name].truth)["r"]),
    )
    typical = ranked[len(ranked) // 2]
    return [
        f"The observer follows each session from its {' and '.join(NAMES[n] for n in branches)} "
        f"alone. In each of {len(turns)} turns one group of people is held out and the rest teach "
        "the observer. The next group also teaches the map, and gives the in-sample scores. No "
        "held-out rating reaches the map. The ridge sees the same features, moment by moment.",
        tally,
        figures.mapped(
            f"{typical}, the held-out session with the median r (after Fig. 8)",
            courses[typical],
        ),
        Heading("The maps"),
        "rating = offset + gains × latent course + an OU residual + white noise.",
        Parameters("maps", [row for i, each in enumerate(maps, 1) for row in _map_rows(i, each)]),
    ]


def _turn(setup: Setup, branches: Sequence[str], groups: tuple[set[str], set[str]]) -> Turn:
    held, seen = groups
    teachers = setup.without(held)
    observer = teachers.train(branches)
    branches = [name for name in branches if name in observer.branches]
    late_s = lag_s(observer, branches[0])
    ridge, constant = fit_baselines(
        [evidence_and_ratings(each, branches, late_s) for each in teachers.sessions]
    )
    followed = [
        (
            each,
            course := observe(observer, each, branches, seed=setup.seed),
            each.labels(course.time_s, late_s),
        )
        for each in setup.of(held | seen).sessions
        if any(map(each.has, branches))
    ]
    mapping = ou_map.fit(
        [(c.time_s, c.means, truth) for s, c, truth in followed if s.person in seen]
    )
    found, kept = [], {}
    for session, course, truth in followed:
        column = HELD_OUT if session.person in held else IN_SAMPLE
        mean, reach = mapping(course.means), np.tile(Z_90 * mapping.sd, (len(truth), 1))
        found += _score(
            MAPPED, column, session, mean, truth, np.stack([mean - reach, mean + reach], -1)
        )
        found += _score(LATENT, column, session, course.means, truth, course.bands)
        if column == HELD_OUT and np.isfinite(truth).any():
            kept[session.id] = Comparison(course.time_s, truth, mean, reach)
            x, no_bands = evidence_at(session, branches, course.time_s), np.nan * course.bands
            for estimate in (MAPPED, LATENT):
                found += _score(estimate, RIDGE, session, ridge(x), truth, no_bands)
                found += _score(estimate, CONSTANT, session, constant(x), truth, no_bands)
    return found, mapping, kept


def _score(
    estimate: str, column: str, session: Session, means: Array, truth: Array, bands: Array
) -> list[Score]:
    found = []
    for i, axis in enumerate(AXES):
        covered = coverage(bands[:, i, 0], bands[:, i, 1], truth[:, i])
        measures = agreement(means[:, i], truth[:, i]) | {"90% band covers": covered}
        found += scores((estimate, axis), column, session.person, measures)
    return found


def _map_rows(turn: int, mapping: OUMap) -> list[Row]:
    return [
        {
            "turn": turn,
            "axis": axis,
            "offset": float(mapping.offset[i]),
            "gain_of_valence": float(mapping.gain[i, 0]),
            "gain_of_arousal": float(mapping.gain[i, 1]),
            "time_constant_s": float(mapping.time_constant_s[i]),
            "residual_sd": float(mapping.residual_variance[i] ** 0.5),
            "noise_sd": float(mapping.noise_variance[i] ** 0.5),
        }
        for i, axis in enumerate(AXES)
    ]

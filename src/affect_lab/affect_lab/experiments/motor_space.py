"""The second paper: the raw fit, the top-down filter and the smoother, and their action spaces."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from affect_core import motor, motor_training
from affect_core.expression import PROTOTYPES
from affect_core.motor_training import Noise
from affect_core.observer import Observer
from affect_core.types import ACTIONS, EXPRESSIONS, Array
from affect_lab.evaluation.folds import folds
from affect_lab.evaluation.report import Heading
from affect_lab.evaluation.scores import Row
from affect_lab.experiments import action_space, figures
from affect_lab.experiments.action_space import ActionSpace
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.motor_control import GAPS, SCHEMES, Clip, View, view
from affect_lab.experiments.parts import Parameters, Part, in_parallel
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

TITLE = "The somatic motor space"
PIECE_S, PIECE_STEP, MOST_PIECES, FOLDS = 3.0, 2, 16, 3

type Turn = tuple[set[str], Noise]  # Who is held out, and what EM learns from the others.
type Piece = tuple[Clip, Array, Array]  # Where it comes from, its times, and its actions.


def run(clips: Sequence[Clip], observer: Observer, seed: int) -> list[Part]:
    action_space.require_gpy()
    noise = _learn(clips, seed)
    turns = [
        (held, _learn([clip for clip in clips if clip.person not in held], seed))
        for held in folds((clip.person for clip in clips), seed, FOLDS)
    ]
    whole = [view(clip, observer) for clip in clips]
    disgusted, happy = (_showing_most(clips, name) for name in ("disgust", "happiness"))
    filters = Tally("filters", ("hidden", "scheme"), {}, seed)
    filters.add(_score_filters(clips, observer, noise, turns))

    others = [int(i) for i in np.random.default_rng(seed).permutation(len(clips)) if i != happy]
    chosen = [whole[i] for i in (happy, *others)][:MOST_PIECES]
    found = list(
        in_parallel(partial(_learn_spaces, chosen, noise, turns, seed), SCHEMES, "Learning")
    )
    spaces = {scheme: space for scheme, (space, _) in zip(SCHEMES, found, strict=True)}
    rebuilt = Tally("action-space", ("scheme",), {}, seed)
    rebuilt.add(score for _, some in found for score in some)

    estimates = whole[disgusted].estimates(noise) | {SCHEMES[0]: clips[disgusted].actions}
    rows = _liveliest(clips[disgusted], 2 * PIECE_S)
    return [
        "The paper prints no numbers, so its column is empty.",
        Heading("What EM learns"),
        "q is the white-noise acceleration of an action, per s³. The measurement sd is the jitter "
        "of the raw fit. The live filter has one constant for each, shown beside them.",
        Parameters("noise", _noise_rows(noise)),
        Heading("Raw fit, filter and smoother"),
        figures.controlled_actions(
            f"The clip with the most disgust, {clips[disgusted].name} (after Fig. 2)",
            clips[disgusted].time_s[rows],
            {scheme: estimates[scheme][rows] for scheme in SCHEMES},
        ),
        "Frames are hidden from every scheme, and the raw fit of those frames is the truth. The "
        "raw scheme holds its last value; the ridge uses the last two frames. Only the smoother "
        "sees later frames, so it cannot run live. r and CCC are means over the actions. The "
        "top-down term comes from a fixed observer, so what is held out is EM's learning.",
        filters,
        Heading("The action space"),
        f"A dynamical variational GP-LVM learns from the liveliest {PIECE_S:g} s of "
        f"{len(chosen)} clips, as each scheme gives them. It is surer where the map is brighter.",
        figures.action_spaces(
            f"Along the happiest clip, {clips[happy].name} (after Fig. 3)", spaces
        ),
        "Each frame goes up to the plane and down again, and is compared with what went in. The "
        "ridge rebuilds it from two principal components.",
        rebuilt,
        "Roughness is the mean change of a path's step, over the spread of all the paths.",
        Parameters("spaces", [_space_row(scheme, space) for scheme, space in spaces.items()]),
    ]


def _learn(clips: Sequence[Clip], seed: int) -> Noise:
    return motor_training.fit([(clip.time_s, clip.actions) for clip in clips], seed)


def _score_filters(
    clips: Sequence[Clip], observer: Observer, noise: Noise, turns: Sequence[Turn]
) -> Iterator[Score]:
    for gap, pattern in GAPS.items():
        views = [view(clip, observer, pattern) for clip in clips]
        answers = [(IN_SAMPLE, each, each.estimates(noise)) for each in views]
        for held, learnt in turns:
            known = [(each.recent, each.truth) for each in views if each.clip.person not in held]
            baselines = fit_baselines(known) if any(np.isfinite(y).any() for _, y in known) else ()
            for each in (each for each in views if each.clip.person in held):
                answers.append((HELD_OUT, each, estimates := each.estimates(learnt)))
                for column, baseline in zip((RIDGE, CONSTANT), baselines, strict=False):
                    answers.append((column, each, dict.fromkeys(estimates, baseline(each.recent))))
        for column, each, estimates in answers:
            for scheme, estimate in estimates.items():
                measures = agreement(estimate, each.truth)
                yield from scores((gap, scheme), column, each.clip.person, measures)


def _learn_spaces(
    views: Sequence[View], noise: Noise, turns: Sequence[Turn], seed: int, scheme: str
) -> tuple[ActionSpace, list[Score]]:
    """One scheme's space from everyone, and its scores."""
    rows = [_liveliest(each.clip, PIECE_S)[::PIECE_STEP] for each in views]

    def pieces(learnt: Noise) -> list[Piece]:
        return [
            (each.clip, each.clip.time_s[some], each.estimates(learnt)[scheme][some])
            for each, some in zip(views, rows, strict=True)
        ]

    everyone = pieces(noise)
    space = action_space.fit([piece[1:] for piece in everyone], seed)
    answers = [(IN_SAMPLE, clip, space.rebuild(x), x) for clip, _, x in everyone]
    for held, without in turns:
        made = pieces(without)
        known = [(time_s, x) for clip, time_s, x in made if clip.person not in held]
        if len(known) in (0, len(made)):
            continue
        learnt = action_space.fit(known, seed)
        axes = action_space.principal_axes(np.vstack([x for _, x in known]))
        ridge, constant = fit_baselines([(x @ axes, x) for _, x in known])
        for clip, _, x in (piece for piece in made if piece[0].person in held):
            rebuilt = {HELD_OUT: learnt.rebuild(x), RIDGE: ridge(x @ axes), CONSTANT: constant(x)}
            answers += [(column, clip, each, x) for column, each in rebuilt.items()]
    return space, [
        score
        for column, clip, estimate, x in answers
        for score in scores((scheme,), column, clip.person, agreement(estimate, x))
    ]


def _liveliest(clip: Clip, length_s: float) -> NDArray[np.intp]:
    """The rows with a face in the stretch of this length where the actions vary most."""
    actions = clip.actions
    seen = np.flatnonzero(np.isfinite(actions[:, 0]))
    time_s = clip.time_s[seen]
    ends = time_s.searchsorted(time_s + length_s)
    stretches = (seen[first:end] for first, end in enumerate(ends))
    return max(stretches, key=lambda rows: len(rows) * actions[rows].var(0).sum())


def _showing_most(clips: Sequence[Clip], expression: str) -> int:
    """The clip with most of this expression, by the appearance net or else by its actions."""
    index = EXPRESSIONS.index(expression)
    shares = [np.mean([face.appearance[index] for face in clip.faces if face]) for clip in clips]
    units = [np.nanmean(clip.actions, 0) @ PROTOTYPES[index] for clip in clips]
    return int(np.argmax(shares if np.ptp(shares) else units))


def _noise_rows(noise: Noise) -> list[Row]:
    learnt = np.column_stack([noise.acceleration, np.sqrt(noise.measurement_variance)])
    rows = [*zip(ACTIONS, learnt, strict=True), ("median", np.median(learnt, 0))]
    return [
        {
            "action": name,
            "q": float(q),
            "live_q": motor.ACCELERATION,
            "measurement_sd": float(sd),
            "live_measurement_sd": motor.MEASUREMENT_VARIANCE**0.5,
        }
        for name, (q, sd) in rows
    ]


def _space_row(scheme: str, space: ActionSpace) -> Row:
    bends = np.vstack([np.diff(path, 2, axis=0) for path in space.paths])
    return {
        "scheme": scheme,
        "ARD_weight_1": float(space.ard_weights[0]),
        "ARD_weight_2": float(space.ard_weights[1]),
        "noise_sd": space.noise_variance**0.5,
        "roughness": float(np.hypot(*(bends / np.vstack(space.paths).std(0)).T).mean()),
    }

"""Score observers on people whom they did not learn from, from each person's past alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from tqdm import tqdm

from affect_core.observer import Observer
from affect_lab.corpora import Session
from affect_lab.evaluation.baselines import Ridge, step_times
from affect_lab.evaluation.folds import folds as deal
from affect_lab.evaluation.traces import Trace
from affect_lab.learning.examples import BRANCHES, estimate_lag, teachers
from affect_lab.learning.observer import train
from affect_lab.learning.running import observe
from affect_lab.signals.channel import listed
from affect_lab.workers import map_in_order, use_one_thread

NOTABLE_SHARE = 0.05
GIVEN, TRAINED, RIDGE, CONSTANT = "given model", "deep GP", "ridge", "training mean"
SETTINGS = (("face",), ("face", "rr", "eda"), ("rr",), ("eda",), ("rr", "eda"))


@dataclass(frozen=True)
class Comparison:
    """`traces` by method; `remarks` say how people were held out, and who was left out."""

    traces: dict[str, list[Trace]]
    remarks: list[str]


@dataclass(frozen=True)
class _Fold:
    others: list[Session]
    held: list[Session]


def compare(
    sessions: Sequence[Session], given: Observer, preset: str | None, lag_s: float | None = None
) -> Comparison:
    """The given observer, one trained on the other people, a ridge and a constant."""
    rated = [each for each in sessions if each.ratings and any(map(each.has, BRANCHES))]
    if not rated:
        raise ValueError("no recording has both ratings and a usable face or body signal")
    use_one_thread()
    folds, remarks = _folds(rated)
    present = [name for name in BRANCHES if teachers(rated, name)]
    settings = list(dict.fromkeys(_settings(present)))
    work = partial(_score, settings, given, preset or given.preset, lag_s)
    traces: dict[str, list[Trace]] = defaultdict(list)
    lags_s = []
    results = map_in_order(work, folds)
    for lag, found in tqdm(results, "Holding people out", len(folds), unit="fold", disable=None):
        lags_s.append(f"{lag:g}")
        for method, trace in found:
            traces[method].append(trace)
    by_fold = ", fold by fold" if len(folds) > 1 else ""
    remarks.append(f"Ratings are scored {', '.join(lags_s)} s late{by_fold}.")
    held = [each for fold in folds for each in fold.held]
    reasons = (_unfit(given, each, names) for names in settings for each in held)
    remarks += [f"The given model {why}." for why in dict.fromkeys(reasons) if why]
    people = {each.person for each in sessions}
    adapted_to = dict.fromkeys(given.notes.get("face", {}).get("adapted_to", ()))
    if strangers := [name for name in adapted_to if name not in people]:
        remarks.append(
            f"The given model was adapted to {listed(strangers)}, and nobody here has such a name. "
            "Anyone who is here under another is not held out: adapt with --people and their ID."
        )
    for how in (GIVEN, TRAINED):
        refused = [each.refused for each in traces.get(_name(["face"], how), ())]
        if refused and np.mean(refused) > NOTABLE_SHARE:
            remarks.append(
                f"The {how} left out {np.mean(refused):.0%} of the faces as unlike all that it "
                "learnt from, and predicted through them."
            )
    if not traces:
        raise ValueError(f"nothing can be scored. {' '.join(remarks)}")
    order = [_name(n, how) for n in settings for how in (GIVEN, TRAINED, RIDGE, CONSTANT)]
    return Comparison({method: traces[method] for method in order if method in traces}, remarks)


def _settings(present: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for setting in SETTINGS:
        names = tuple(name for name in setting if name in present)
        if names and ("face" in names) == ("face" in setting):
            yield names


def _name(names: Sequence[str], how: str) -> str:
    return f"{' + '.join(name if name == 'face' else name.upper() for name in names)}: {how}"


def _folds(sessions: list[Session]) -> tuple[list[_Fold], list[str]]:
    trainers = {each.person for each in sessions if each.split == "train"}
    held = [each for each in sessions if each.split and each.person not in trainers]
    if trainers and held:
        others = [each for each in sessions if each.split == "train"]
        count = len({each.person for each in held})
        remark = (
            f"Models learn from the {len(trainers)} people of train; {count} others are scored."
        )
        return [_Fold(others, held)], [remark]
    if not (turns := deal(each.person for each in sessions)):
        return [_Fold([], sessions)], ["There is one person, so nobody else to learn from."]
    folds = [
        _Fold(
            [each for each in sessions if each.person not in turn],
            [each for each in sessions if each.person in turn],
        )
        for turn in turns
    ]
    people, count = sum(map(len, turns)), len(turns)
    remark = f"{people} people in {count} folds, each scored by models trained on the others."
    return folds, [remark]


def _unfit(given: Observer, session: Session, names: Sequence[str]) -> str:
    """Why the given model must not be scored on this session, if so."""
    for name in names:
        if name not in given.branches:
            return f"has no {name} branch"
        note = given.notes.get(name, {})
        corpus = note.get("corpus", "")
        if corpus != session.corpus and "RECOLA" in corpus and "RECOLA" in session.corpus:
            return f"learnt from {corpus}, which holds these people under other names"
        learnt = [*note.get("people", ())] if corpus == session.corpus else []
        if session.person in learnt + note.get("adapted_to", []):
            return "is scored only on people whom it did not learn from"
    face, faces = given.face, session.faces
    if "face" in names and face and faces and face.source != faces.source:
        return f"reads faces from {face.source}, and not from {faces.source}"
    return ""


def _score(
    settings: Sequence[tuple[str, ...]],
    given: Observer,
    preset: str,
    lag_s: float | None,
    fold: _Fold,
) -> tuple[float, list[tuple[str, Trace]]]:
    """The lag of the first setting, and every trace. A setting's methods share its lag."""
    lags_s = {name: _lag(fold, name, given) if lag_s is None else lag_s for name in BRANCHES}
    trained = train(fold.others, preset, lag_s=lag_s) if fold.others else None
    found = []
    for names in settings:
        lag = lags_s[names[0]]
        ridge = Ridge.fit(fold.others, names, lag)
        for session in fold.held:
            if not any(map(session.has, names[:1] if "face" in names else names)):
                continue
            time_s = step_times(session, names)
            base = Trace(session.id, time_s, session.labels(time_s, lag), np.empty(0))
            observers = {} if _unfit(given, session, names) else {GIVEN: given}
            if trained and trained.branches.keys() & names:
                observers[TRAINED] = trained
            for how, observer in observers.items():
                course = observe(observer, session, names, preset)
                seen = np.isfinite(session.features("face")[1]).all(1).sum() * ("face" in names)
                refused = 1 - course.face.sum() / seen if seen else 0.0
                trace = replace(base, means=course.means, bands=course.bands, refused=refused)
                found.append((_name(names, how), trace))
            if ridge:
                constant = np.tile(ridge.regression.centre, (len(time_s), 1))
                found.append((_name(names, RIDGE), replace(base, means=ridge.predict(session))))
                found.append((_name(names, CONSTANT), replace(base, means=constant)))
    return lags_s[settings[0][0]], found


def _lag(fold: _Fold, name: str, given: Observer) -> float:
    """Never from the people who are scored."""
    if fold.others:
        return estimate_lag(fold.others, name)
    stated = fold.held[0].ratings.lag_s if fold.held[0].ratings else None
    return float(given.notes.get(name, {}).get("lag_s", 0) if stated is None else stated)

"""The core affect stage: the first paper's Algorithm 1."""

import math
from collections import deque

import numpy as np

from affect_core.belief import summarise
from affect_core.deep_gp.model import draw
from affect_core.evidence import Evidence
from affect_core.expression import measurable_actions, shown_actions
from affect_core.lds import Filter
from affect_core.motor import MotorState
from affect_core.observer import PRESETS, Observer, body_features, face_features
from affect_core.types import ACTIONS, Affect, Array, Body, Face

FACE_AVERAGING_S, BODY_AVERAGING_S = 0.15, 2.0
FACE_PRESENCE_S = 8.0  # After a face has gone, the body takes over this fast.
BODY_WEIGHT_BESIDE_FACE = 0.25
PRINTED_SUBSTEPS = 4
STALE_BODY_S = 10.0  # A window that comes this late says nothing of the present.
LONGEST_MOTION_S = 1.0  # No facial movement lasts longer, so none is extrapolated further.

_NO_ACTIONS = np.zeros(len(ACTIONS))
_UNKNOWN_MOTION = MotorState.unknown(len(ACTIONS))
_NO_DRIVE = np.zeros((2, 0), np.float32)


class CoreAffect:
    """Filters any mix of face, RR and EDA into a belief about valence and arousal.

    Args:
        observer: The model.
        preset: `default` counts only measured signals as evidence. `paper` also feeds the model's
            own simulation back in, as printed. None takes the observer's own.
        seed: For the printed loop's samples.

    Attributes:
        top_down: m̃ and σ²_td, the actions that affect implied before the last frame, each (14,).
    """

    def __init__(self, observer: Observer, preset: str | None = None, seed: int = 0) -> None:
        if preset not in (None, *PRESETS):
            raise ValueError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
        self._observer, self._seed = observer, seed
        self._printed = (preset or observer.preset) == "paper"
        self._motor = _UNKNOWN_MOTION
        self.top_down: tuple[Array, Array] = np.nan * _NO_ACTIONS, np.nan * _NO_ACTIONS
        self._waiting: deque[tuple[float, Body]] = deque(maxlen=64)
        self.reset()

    def reset(self) -> None:
        """Forget everything that was seen or handed over."""
        self._waiting.clear()
        self._forget()

    def _forget(self) -> None:
        self._time_s = -math.inf
        self._rng = np.random.default_rng(self._seed)
        body = {"rr": self._observer.rr, "eda": self._observer.eda}
        self._filters = {name: Filter(branch.sensed) for name, branch in body.items() if branch}
        self._evidence = {
            name: Evidence(branch, BODY_AVERAGING_S)
            for name, branch in self._observer.branches.items()
            if name != "face"
        }
        self._meet(None)

    def add_body(self, time_s: float, body: Body) -> None:
        """Hand over a window of body signals. It counts from the first step at or after its end."""
        if self._waiting and time_s < self._waiting[-1][0]:
            self._waiting.clear()
        self._waiting.append((time_s, body))

    def step(self, time_s: float, face: Face | None = None) -> Affect:
        """Advance to `time_s`, given the face that was seen then, if any.

        A time before the last one starts afresh, as when a bag loops.
        """
        if not math.isfinite(time_s):
            raise ValueError(f"time must be finite, not {time_s}")
        if face:
            self._observer.check_source("face", face.tracker)
        if time_s < self._time_s:
            self._forget()
        while self._waiting and self._waiting[0][0] <= time_s:
            window_s, body = self._waiting.popleft()
            if window_s > time_s - 1 and not (self._waiting and self._waiting[0][0] <= time_s):
                return self._advance(time_s, face, body)
            if window_s > (self._time_s if self._time_s > -math.inf else time_s) - STALE_BODY_S:
                self._advance(max(window_s, self._time_s), None, body)
        return self._advance(time_s, face, None)

    def _advance(self, time_s: float, face: Face | None, body: Body | None) -> Affect:
        if face and face.track != self._track:
            self._meet(face.track)
        elapsed_s = time_s - self._time_s if self._time_s > -math.inf else 0.0
        new_seconds = math.floor(time_s) - math.floor(self._time_s) if elapsed_s else 0
        self._time_s = time_s

        self._simulate(elapsed_s, new_seconds)
        predicted = self._predict_face(elapsed_s)
        likelihoods = self._likelihoods(face, body)
        for name, likelihood in likelihoods.items():
            self._evidence[name].measure(time_s, likelihood)
        with_body = any(e.message is not None for key, e in self._evidence.items() if key != "face")
        for name, likelihood in likelihoods.items():
            # A measured body sets its own action state; asking the others would double the cost.
            others = self._belief(without=name) if name == "face" and with_body else None
            self._evidence[name].recognise(likelihood, others)
        if face and "face" in likelihoods:
            self._motor = self._motor.correct(face.actions)
        if self._printed and elapsed_s:
            self._feed_back()
        return self._report(face if "face" in likelihoods else None, predicted)

    def _meet(self, track: int | None) -> None:
        """Another face shares nothing with the last. The sensors stay on whoever wears them."""
        self._track, self._motor = track, _UNKNOWN_MOTION
        if self._observer.face:
            self._evidence["face"] = Evidence(self._observer.face, FACE_AVERAGING_S)

    def _simulate(self, elapsed_s: float, new_seconds: int) -> None:
        """The as-if loop: affect, then each action state, as they should be by now.

        The prediction is exact for any interval, so one pass stands for any number of sub-steps.
        The body's action states move only on its own clock of whole seconds.
        """
        if elapsed_s:
            for each in self._evidence.values():
                each.predict(elapsed_s)
            belief = self._belief()
            for name, each in self._evidence.items():
                if step_s := elapsed_s if name == "face" else new_seconds:
                    each.imagine(belief, step_s)

    def _predict_face(self, elapsed_s: float) -> Array:
        """Extrapolate the face's motion, and pull it towards the face that affect implies."""
        if "face" in self._evidence and elapsed_s:
            face = self._evidence["face"]
            mean, variance = face.generated
            self.top_down = measurable_actions(face.branch, mean), variance[: len(ACTIONS)]
            moved = self._motor.predict(min(elapsed_s, LONGEST_MOTION_S))
            self._motor = moved.correct(*self.top_down)
        return self._motor.position

    def _likelihoods(self, face: Face | None, body: Body | None) -> dict[str, Array]:
        measured = {"face": face_features(face)} if face and self._observer.face else {}
        for name, lds in self._filters.items() if body else ():
            channel = getattr(body, name)
            usable = channel and not channel.fault and np.isfinite(channel.wavelets).all()
            state = lds.step(channel.wavelets if usable else None)
            if usable:
                measured[name] = body_features(state, channel)
        found = {name: self._evidence[name].branch.likelihood(x) for name, x in measured.items()}
        return {name: likelihood for name, likelihood in found.items() if likelihood is not None}

    def _belief(self, without: str = "") -> Array:
        """b ∝ p₀ Λ_face ∏Λ_body^w. Prior and w move to the body's own as the face fades."""
        face = self._evidence.get("face")
        body = [each for each in self._evidence.values() if each is not face]
        sensed = [each for each in body if each.measured_s > -math.inf]
        if face and not sensed:
            presence, belief = 1.0, face.branch.gp.prior
        else:
            presence = math.exp((face.measured_s - self._time_s) / FACE_PRESENCE_S) if face else 0.0
            belief = (sensed or body)[0].branch.gp.prior
            if face:
                belief = belief + presence * (face.branch.gp.prior - belief)
        body_weight = 1 - presence * (1 - BODY_WEIGHT_BESIDE_FACE)
        for name, each in self._evidence.items():
            if each.message is not None and name != without:
                belief = belief * (each.message if each is face else each.message**body_weight)
        return belief / belief.sum()

    def _feed_back(self) -> None:
        """Lines 12–22 as printed, once anything has been measured."""
        if any(each.message is not None for each in self._evidence.values()):
            for _ in range(PRINTED_SUBSTEPS):
                affect_node = draw(self._belief(), self._rng)
                for each in self._evidence.values():
                    each.believe_own(affect_node, self._rng)

    def _report(self, face: Face | None, predicted: Array) -> Affect:
        generated = {name: each.generated for name, each in self._evidence.items()}
        branch = self._observer.face
        actions = shown_actions(branch, generated["face"][0]) if branch else _NO_ACTIONS
        age_s = self._time_s - max(each.measured_s for each in self._evidence.values())
        return Affect(
            face is not None,
            age_s,
            *summarise(self._belief(), self._observer.span),
            actions=actions.astype(np.float32),
            predicted_actions=np.maximum(predicted, 0, dtype=np.float32),
            corrected_actions=np.maximum(self._motor.position, 0, dtype=np.float32),
            pose=face.pose if face else np.zeros(3, np.float32),
            rr_drive=generated.get("rr", _NO_DRIVE).astype(np.float32),
            eda_drive=generated.get("eda", _NO_DRIVE).astype(np.float32),
        )

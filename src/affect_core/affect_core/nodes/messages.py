"""`Face`, `Affect` and `SimulatedBody` to and from their messages."""

import array
from dataclasses import fields
from typing import Any

import numpy as np
from affect_msgs import msg

from affect_core.nodes.support import set_stamp
from affect_core.types import (
    ACTIONS,
    EXPRESSIONS,
    Affect,
    Array,
    Face,
    SimulatedBody,
    SimulatedSignal,
)

_ACTION_FIELDS = ("actions", "predicted_actions", "corrected_actions")


def face_to_message(header: Any, face: Face | None) -> Any:
    if face is None:
        return msg.Face(header=header)
    return msg.Face(
        header=header,
        present=True,
        track=face.track,
        tracker=face.tracker,
        confidence=face.confidence,
        landmarks=_sequence(face.landmarks),
        shape=_sequence(face.shape),
        pose=face.pose,
        actions=_sequence(face.actions),
        appearance=_sequence(face.appearance),
    )


def face_from_message(message: Any) -> Face | None:
    if not message.present:
        return None
    return Face(
        message.track,
        message.tracker,
        message.confidence,
        _array(message, "landmarks", -1, 3),
        _array(message, "shape", -1),
        message.pose,
        _array(message, "actions", len(ACTIONS)),
        _array(message, "appearance", len(EXPRESSIONS)),
    )


def affect_to_message(header: Any, affect: Affect) -> Any:
    valence, arousal = affect.mean.tolist()
    return msg.Affect(
        header=header,
        face=affect.face,
        evidence_age_s=affect.evidence_age_s,
        valence=valence,
        arousal=arousal,
        covariance=affect.covariance.ravel(),
        valence_band=affect.band[0],
        arousal_band=affect.band[1],
        pose=affect.pose,
        rr_drive=_sequence(affect.rr_drive),
        eda_drive=_sequence(affect.eda_drive),
        **{name: _sequence(getattr(affect, name)) for name in _ACTION_FIELDS},
    )


def affect_from_message(message: Any) -> Affect:
    return Affect(
        face=message.face,
        evidence_age_s=message.evidence_age_s,
        mean=np.array([message.valence, message.arousal]),
        covariance=message.covariance.reshape(2, 2),
        band=np.array([message.valence_band, message.arousal_band]),
        pose=message.pose,
        rr_drive=_array(message, "rr_drive", 2, len(message.rr_drive) // 2),
        eda_drive=_array(message, "eda_drive", 2, len(message.eda_drive) // 2),
        **{name: _array(message, name, len(ACTIONS)) for name in _ACTION_FIELDS},
    )


def simulated_to_message(time_s: float, body: SimulatedBody) -> Any:
    message = msg.SimulatedBody(beats_s=_sequence(body.beats_s))
    set_stamp(message.header.stamp, time_s)
    if body.eda_level is not None:
        message.eda_level = _sequence(body.eda_level)
    for name in ("heart_rate_bpm", "eda_phasic_us"):
        if signal := getattr(body, name):
            for part in fields(signal):
                setattr(getattr(message, name), part.name, _sequence(getattr(signal, part.name)))
    return message


def simulated_from_message(message: Any) -> SimulatedBody:
    def signal(part: Any) -> SimulatedSignal | None:
        courses = (_array(part, field.name, -1) for field in fields(SimulatedSignal))
        return SimulatedSignal(*courses) if part.sample else None

    level = _array(message, "eda_level", 3) if message.eda_level else None
    beats_s = _array(message, "beats_s", -1)
    return SimulatedBody(
        signal(message.heart_rate_bpm), beats_s, signal(message.eda_phasic_us), level
    )


def _sequence(values: Array) -> Any:
    """The one type that a message takes without checking each element in Python."""
    return array.array("f", values.astype(np.float32, copy=False).tobytes())


def _array(message: Any, name: str, *shape: int) -> Array:
    values = np.asarray(getattr(message, name), np.float32)
    try:
        return values.reshape(shape)
    except ValueError:
        kind = type(message).__name__
        raise ValueError(f"{kind}.{name} holds {values.size} values, not {shape}") from None

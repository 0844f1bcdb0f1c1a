"""The values that pass between stages. Time travels beside them, in seconds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.floating[Any]]
type Image = NDArray[Any]  # Height × width × RGB, uint8.

ACTIONS = (
    "au01_inner_brow_raise",
    "au02_outer_brow_raise",
    "au04_brow_lower",
    "au05_upper_lid_raise",
    "au06_cheek_raise",
    "au07_lid_tighten",
    "au09_nose_wrinkle",
    "au10_upper_lip_raise",
    "au12_smile",
    "au15_lip_corner_depress",
    "au20_lip_stretch",
    "au23_lip_tighten",
    "au26_jaw_drop",
    "au45_eyes_close",
)
EXPRESSIONS = (
    "neutral",
    "happiness",
    "surprise",
    "sadness",
    "anger",
    "disgust",
    "fear",
    "contempt",
)


@dataclass(frozen=True, slots=True)
class Face:
    """One face in one image. Arrays are float32, as in the message.

    Attributes:
        track: Changes when the face may be another person's.
        tracker: Names the weights and the fit that measured it.
        confidence: That this is a face, 0 to 1.
        landmarks: MediaPipe's mesh in pixels, (468, 3); z grows away from the camera.
        shape: Identity, in standard deviations, (14,).
        pose: Yaw (to their own left), pitch (up) and roll (to their own right) in radians, (3,).
        actions: `ACTIONS`, 0 at rest and about 1 at their fullest, (14,).
        appearance: Shares of `EXPRESSIONS` that the appearance net sees, (8,).
    """

    track: int
    tracker: str
    confidence: float
    landmarks: Array
    shape: Array
    pose: Array
    actions: Array
    appearance: Array


@dataclass(frozen=True, slots=True)
class Affect:
    """An estimate of displayed affect, and the face and body that the model generates for it.

    Attributes:
        face: Whether a usable face was seen in this step.
        evidence_age_s: Since anything was last measured, or infinity. Above 0, the estimate is
            a prediction.
        mean: Valence and arousal, -1 to 1, (2,).
        covariance: Of the posterior, (2, 2).
        band: Its 5% and 95% points; a row for valence and one for arousal, (2, 2).
        actions: The generated emotional face as `ACTIONS`, without blinks or speech, (14,).
        predicted_actions: What the model expected to measure, before it saw this frame, (14,).
        corrected_actions: That prediction, corrected by the measurement, (14,).
        pose: The head's pose as in `Face`, or zeros without a face, (3,).
        rr_drive: The mean and variance of what drives the simulated heart, (2, n). With no such
            branch in the model, n is 0.
        eda_drive: The same for the simulated skin.
    """

    face: bool
    evidence_age_s: float
    mean: Array
    covariance: Array
    band: Array
    actions: Array
    predicted_actions: Array
    corrected_actions: Array
    pose: Array
    rr_drive: Array
    eda_drive: Array

    @property
    def sd(self) -> Array:
        """Standard deviations of valence and arousal, (2,)."""
        return np.sqrt(self.covariance.diagonal())


@dataclass(frozen=True, slots=True)
class BodyChannel:
    """The last 4 s of one measured body signal. Arrays are float32, as in the message.

    Attributes:
        value: The latest RR interval in seconds, or phasic EDA in microsiemens.
        quality: 0 (unusable) to 1.
        wavelets: The db3 approximation of the window, z-scored for this person, (14,).
        slow: Levels and trends over 2 to 100 s, z-scored for this person.
        fault: Empty, or why the channel must be left out. The numbers are then NaN.
    """

    value: float
    quality: float
    wavelets: Array
    slow: Array
    fault: str = ""


@dataclass(frozen=True, slots=True)
class Body:
    """Measured body signals, once a second. A channel with no sensor is None."""

    rr: BodyChannel | None = None
    eda: BodyChannel | None = None


@dataclass(frozen=True, slots=True)
class SimulatedSignal:
    """One second at 40 Hz: a draw, the mean, and the 5% and 95% points, each (40,)."""

    sample: Array
    mean: Array
    low: Array
    high: Array


@dataclass(frozen=True, slots=True)
class SimulatedBody:
    """One second of a typical body with this affect. None where the model has no such branch.

    Attributes:
        heart_rate_bpm: Beats a minute.
        beats_s: When that sample's heart beats, from the start of the second.
        eda_phasic_us: Skin conductance responses, in microsiemens.
        eda_level: Skin conductance over its usual level: the median, 5% and 95% points, (3,).
    """

    heart_rate_bpm: SimulatedSignal | None
    beats_s: Array
    eda_phasic_us: SimulatedSignal | None
    eda_level: Array | None

"""Judge each second of an ECG lead, and pass its trustworthy intervals to the heart."""

from collections import deque
from statistics import median

import numpy as np

from affect_core.types import BodyChannel
from affect_perception.body.beats import BeatDetector, Peak
from affect_perception.body.features import GAP, MIN_VALID
from affect_perception.body.frames import Frame, filled
from affect_perception.body.heart import Heart

QRS_RANGE_MV = (0.004, 8.0)  # Of the envelope, which is about a fifth of the R wave.
NOISE_PEAK = 3.0  # Peaks of pure noise stand 2 to 3 times above their floor.
NOISE_CONTRAST = 4.0
CLEAN_CONTRAST = 12.0

FLAT = "flat or saturated: the ECG does not change; check the electrodes and the range"
SATURATED = "saturated: the ECG is at the limit of its range"
NOISY = "noisy: beats do not stand out from the rest of the ECG"
TOO_SMALL = "wrong units: the ECG is too small for millivolts; is it in volts?"
TOO_LARGE = "wrong units: the ECG is too large for millivolts; is it in microvolts or raw counts?"


def frame_fault(frame: Frame) -> str:
    """What is wrong with one second, as far as its samples alone can tell."""
    if np.isfinite(frame.values).mean() < MIN_VALID:
        return GAP
    low, high = frame.raw.min(), frame.raw.max()
    if low == high:
        return FLAT
    at_limit = np.count_nonzero((frame.raw == low) | (frame.raw == high)) / len(frame.raw)
    return SATURATED if at_limit > 0.3 else ""


class EcgLead:
    """One ECG lead in millivolts, a frame at a time."""

    def __init__(self, heart: Heart) -> None:
        self._heart = heart
        self._detector = BeatDetector()
        self._next_s: int | None = None
        self._previous_s: float | None = None
        self._recent: deque[Peak] = deque(maxlen=3)

    def step(self, frame: Frame) -> tuple[BodyChannel, list[float]]:
        """The heart's features at the frame's end, and the times of the beats newly found."""
        fault = frame_fault(frame)
        if fault:
            return self._heart.read(frame.end_s, fault), []
        if frame.end_s != self._next_s:
            self._detector, self._previous_s = BeatDetector(), None
            self._recent.clear()
        self._next_s = frame.end_s + 1
        beats = self._detector.step(frame.end_s - frame.delay_s, filled(frame.values))
        self._recent.extend(beats)
        fault, quality = self._verdict()
        for beat in beats:
            trusted = not fault and beat.contrast >= NOISE_CONTRAST
            if trusted and self._previous_s is not None:
                self._heart.add(beat.time_s, beat.time_s - self._previous_s)
            self._previous_s = beat.time_s if trusted else None
        found = [beat.time_s for beat in beats if not fault or beat.contrast > NOISE_PEAK]
        return self._heart.read(frame.end_s, fault, quality), found

    def last_beats(self, frame: Frame) -> list[float]:
        """The beats still undecided when a recording ends, part of the way through `frame`."""
        if frame.end_s != self._next_s or not np.isfinite(frame.values).any():
            return []
        second, end_s = filled(frame.values), frame.end_s - frame.delay_s
        beats = self._detector.step(end_s, second)
        beats += self._detector.step(end_s + 1, np.full_like(second, second[-1]))
        if self._verdict()[0] or not self._recent:
            return []
        # The cut itself looks like a QRS, and the silence after it lowers the threshold.
        cut_s = end_s - 1 + np.flatnonzero(np.isfinite(frame.values))[-1] / len(second)
        least = median(beat.height for beat in self._recent) / 4
        return [b.time_s for b in beats if b.time_s < cut_s - 0.05 and b.height > least]

    def _verdict(self) -> tuple[str, float]:
        if not self._recent:
            return "", 1.0
        contrast = median(beat.contrast for beat in self._recent)
        height_mv = median(beat.height for beat in self._recent)
        # Beats take a while to show that noise has begun; the floor shows it at once.
        if contrast < NOISE_CONTRAST or height_mv < NOISE_PEAK * self._detector.floor:
            return (FLAT if height_mv < QRS_RANGE_MV[0] else NOISY), 0.0
        if height_mv < QRS_RANGE_MV[0]:
            return TOO_SMALL, 0.0
        if height_mv > QRS_RANGE_MV[1]:
            return TOO_LARGE, 0.0
        return "", min(contrast / CLEAN_CONTRAST, 1.0)

"""Judge each second of skin conductance, and turn the good ones into the skin's features."""

import math
from collections import deque

import numpy as np

from affect_core.types import Array, BodyChannel
from affect_perception.body.features import (
    GAP,
    MIN_VALID,
    RATE_HZ,
    SETTLING,
    WINDOW,
    WINDOW_S,
    ExponentialMeans,
    Person,
    faulty,
)
from affect_perception.body.frames import Frame, filled

# Each with its median sd within a person of CASE.
SLOW_SD = {
    "log_level": 0.28,
    "level_above_3s": 0.012,
    "level_above_10s": 0.034,
    "level_above_30s": 0.072,
    "level_above_100s": 0.14,
    "log_rise_2s": 1.9,
    "log_rise_10s": 1.7,
    "log_rise_30s": 1.3,
    "log_phasic_rms_4s": 1.2,
    "log_phasic_rms_20s": 1.0,
}
EDA_SLOW = tuple(SLOW_SD)
PHASIC_SD_US = 0.25
PHASIC_HZ = 0.05
RANGE_US = (0.05, 100.0)
FLOOR_US = 0.001  # Below any sensor's resolution; keeps the logarithms finite.
NEW_CONTACT = 0.25  # A larger change of log level across a fault is put down to the electrodes.

FLAT = "flat or saturated: the EDA does not change; check the electrodes and the range"
NOISY = "noisy: the EDA moves faster than skin can"
TOO_SMALL = "no contact or wrong units: the EDA is below 0.05 microsiemens; is it in siemens?"
TOO_LARGE = "wrong units: the EDA is above 100 microsiemens; is it a resistance or raw counts?"

_QUARTER = RATE_HZ // 4  # Smoothing over this makes fast sensors look like the slowest.
_PARABOLAS = np.linalg.qr(np.vander(np.linspace(-1, 1, RATE_HZ), 3))[0]


class PhasicFilter:
    """A second-order Butterworth high-pass, fed with steps so that breaks leave no transient."""

    def __init__(self) -> None:
        k = math.tan(math.pi * PHASIC_HZ / RATE_HZ)
        self._gain = 1 / (1 + math.sqrt(2) * k + k * k)
        self._a1 = 2 * (k * k - 1) * self._gain
        self._a2 = (1 - math.sqrt(2) * k + k * k) * self._gain
        self._state = 0.0, 0.0, 0.0

    def step(self, steps_us: Array) -> list[float]:
        """The phasic part, given the differences between successive samples."""
        before, y1, y2 = self._state
        phasic = []
        for step in steps_us.tolist():
            y1, y2 = self._gain * (step - before) - self._a1 * y1 - self._a2 * y2, y1
            before = step
            phasic.append(y1)
        self._state = before, y1, y2
        return phasic


def roughness(second: Array, level_us: float, before_us: float) -> float:
    """How far one second is from anything skin does; above 1 it is an artefact."""
    residual = second - _PARABOLAS @ (second @ _PARABOLAS)
    noise_us = math.sqrt(residual @ residual / RATE_HZ)
    jump_us = max(abs(second[0] - before_us), np.abs(second[_QUARTER:] - second[:-_QUARTER]).max())
    return max(noise_us / (0.03 + 0.01 * level_us), float(jump_us) / (0.4 + 0.15 * level_us))


class Skin:
    """One EDA lead in microsiemens, a frame at a time."""

    def __init__(self) -> None:
        self.person = Person(PHASIC_SD_US, list(SLOW_SD.values()))
        self._filter = PhasicFilter()
        self._phasic = np.zeros(WINDOW)
        self._tail: Array = np.empty(0)
        self._moving: Array = np.empty(0)  # The last second that was not flat.
        self._good_at_s = self._read_at_s = -math.inf
        self._good_run = self._flat_run = 0
        self._roughness: deque[float] = deque(maxlen=WINDOW_S)
        self._level_us = self._read_level = math.nan
        self._contact = 0.0
        self._level_means = ExponentialMeans(3, 10, 30, 100)
        self._rise_means = ExponentialMeans(2, 10, 30)
        self._power_means = ExponentialMeans(4, 20)

    def step(self, frame: Frame) -> BodyChannel:
        """The skin's features at the frame's end."""
        if np.count_nonzero(np.isfinite(frame.values)) < MIN_VALID * RATE_HZ or not frame.raw.size:
            return faulty(GAP, len(EDA_SLOW))
        second = filled(frame.values)
        level_us = float(second.sum()) / RATE_HZ
        unbroken = frame.end_s == self._good_at_s + 1
        if not unbroken:
            self._tail, self._good_run = np.full(_QUARTER, second[0]), 0
        if fault := self._fault(frame, second, level_us, unbroken):
            return faulty(fault, len(EDA_SLOW))
        signal = np.concatenate([self._tail, second])
        phasic = self._filter.step((signal[_QUARTER:] - signal[:-_QUARTER]) / _QUARTER)
        self._phasic = np.concatenate([self._phasic[RATE_HZ:], phasic])
        rise_us = max(level_us - self._level_us, 0.0)
        self._tail, self._level_us, self._good_at_s = second[-_QUARTER:], level_us, frame.end_s
        self._good_run += 1
        if self._good_run < WINDOW_S:
            return faulty(SETTLING, len(EDA_SLOW))
        quality = 1 - 0.9 * max(self._roughness) ** 2
        return self.person.describe(self._phasic, self._slow(frame.end_s, rise_us), quality)

    def _fault(self, frame: Frame, second: Array, level_us: float, unbroken: bool) -> str:
        if level_us < RANGE_US[0]:
            return TOO_SMALL
        if level_us > RANGE_US[1]:
            return TOO_LARGE
        if frame.raw.min() < frame.raw.max():
            self._flat_run, self._moving = 0, frame.raw
        else:
            self._flat_run += 1
            # A coarse converter may rest for a moment, but stillness never ends a fault.
            coarse = len(np.unique(self._moving)) <= 4
            if self._flat_run >= (WINDOW_S if coarse and unbroken else 1):
                return FLAT
        self._roughness.append(roughness(second, level_us, self._tail[-1]))
        return NOISY if self._roughness[-1] > 1 else ""

    def _slow(self, end_s: int, rise_us: float) -> list[float]:
        level = math.log(self._level_us) - self._contact
        seconds = int(min(end_s - self._read_at_s, 1000))
        if seconds > 1 and abs(level - self._read_level) > NEW_CONTACT:
            self._contact += level - self._read_level
            level = self._read_level
        if math.isnan(self._read_level):
            seconds = 1
        self._read_at_s, self._read_level = end_s, level
        newest = self._phasic[-RATE_HZ:]
        return [
            level,
            *(level - self._level_means.add(level, seconds)),
            *np.log(self._rise_means.add(rise_us) + FLOOR_US),
            *np.log(np.sqrt(self._power_means.add(newest @ newest / RATE_HZ)) + FLOOR_US),
        ]

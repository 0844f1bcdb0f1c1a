"""A causal QRS detector, after the rules of Pan and Tompkins (1985) and Hamilton (2002).

Every threshold is relative to recent peaks and the envelope ignores sign, so neither the gain nor
the polarity of a lead matters. The filters are finite, so an artefact leaves no tail.
"""

from collections import deque
from dataclasses import dataclass
from statistics import median

import numpy as np

from affect_core.types import Array

RATE_HZ = 250
BAND_HZ = (7.0, 24.0)  # Above P and T waves, below mains hum and most muscle noise.
REFRACTORY_S = 0.2
T_WAVE_S = 0.36
THRESHOLD = 0.35  # Of the way from recent noise peaks to recent QRS peaks.
OVERDUE = 1.5  # Intervals without a beat before searching back at half the threshold.
LEARN_S = 2.0  # Holds a beat at any plausible rate.
RELEARN_S = 3.0

_HALF_BAND, _HALF_SMOOTH, _HALF_QRS = 30, 15, 20  # In samples.
_REACH = round(REFRACTORY_S * RATE_HZ)


def _band_pass() -> Array:
    lags_s = np.arange(-_HALF_BAND, _HALF_BAND + 1) / RATE_HZ
    low, high = (np.sinc(2 * hz * lags_s) * np.hamming(len(lags_s)) for hz in BAND_HZ)
    return high / high.sum() - low / low.sum()


_BAND_PASS = _band_pass()
_SMOOTH = np.hanning(2 * _HALF_SMOOTH + 3)[1:-1] / (_HALF_SMOOTH + 1)


@dataclass(frozen=True, slots=True)
class Peak:
    """A burst of energy in the QRS band.

    Attributes:
        time_s: Its centre of energy, which unlike its tallest lobe never hops from beat to beat.
        height: Of the envelope, in the signal's unit.
        slope: Its steepest step between samples.
        contrast: Its height over the quiet parts of the signal before it.
    """

    time_s: float
    height: float
    slope: float
    contrast: float


class PeakFinder:
    """Find the peaks of the envelope that are the tallest within the refractory period."""

    def __init__(self) -> None:
        self._tail: Array | None = None
        self.floor = 0.0

    def step(self, end_s: float, second: Array) -> tuple[list[Peak], float]:
        """Take the next second; return its peaks and the time up to which all are now known."""
        margin = _HALF_BAND + _HALF_SMOOTH + _REACH
        if self._tail is None:
            self._tail = np.full(2 * margin, second[0])
        signal = np.concatenate([self._tail, second])
        self._tail = signal[-2 * margin :]
        band = np.convolve(signal - signal[0], _BAND_PASS, "valid")
        envelope = np.convolve(np.abs(band), _SMOOTH, "valid")
        band = band[_HALF_SMOOTH:-_HALF_SMOOTH]
        known_s = end_s - margin / RATE_HZ
        self.floor = floor = float(np.partition(envelope, len(envelope) // 3)[len(envelope) // 3])
        rising = np.diff(envelope[_REACH - 1 : 1 - _REACH]) > 0
        peaks = []
        for at in (np.flatnonzero(rising[:-1] & ~rising[1:]) + _REACH).tolist():
            height = float(envelope[at])
            if height < envelope[at - _REACH : at + _REACH + 1].max():
                continue
            qrs = band[at - _HALF_QRS : at + _HALF_QRS + 1]
            energy = (qrs / height) ** 2
            centre = at + float(energy @ np.arange(-_HALF_QRS, _HALF_QRS + 1) / energy.sum())
            time_s = known_s - 1 + (centre - _REACH) / RATE_HZ
            slope = float(np.abs(np.diff(qrs)).max())
            peaks.append(Peak(time_s, height, slope, height / max(floor, height / 1000)))
        return peaks, known_s


class BeatDetector:
    """Tell beats from other peaks. Needs a new instance after a break in the signal."""

    def __init__(self) -> None:
        self._finder = PeakFinder()
        self._heights: deque[float] = deque(maxlen=8)
        self._noise: deque[float] = deque([0.0], maxlen=8)
        self._intervals_s: deque[float] = deque([1.0], maxlen=8)
        self._passed: deque[Peak] = deque(maxlen=32)  # Since the last beat.
        self._last: Peak | None = None
        self._learn_at_s: float | None = None

    def step(self, end_s: float, second: Array) -> list[Peak]:
        """Take the `RATE_HZ` samples before `end_s`; return the beats newly decided."""
        peaks, known_s = self._finder.step(end_s, second)
        if self._learn_at_s is None:
            self._learn_at_s = end_s - 1.5 + LEARN_S
        beats: list[Peak] = []
        for peak in peaks:
            self._judge(peak, beats)
        self._search_back(known_s, beats)
        if known_s >= self._learn_at_s:
            self._learn(known_s, beats)
        return beats

    @property
    def floor(self) -> float:
        """The envelope in the quiet parts of the latest second."""
        return self._finder.floor

    def _threshold(self) -> float:
        if not self._heights:
            return np.inf
        noise = median(self._noise)
        return noise + THRESHOLD * (median(self._heights) - noise)

    def _judge(self, peak: Peak, beats: list[Peak]) -> None:
        self._search_back(peak.time_s, beats)
        if peak.height > self._threshold() and not self._is_t_wave(peak):
            self._accept(peak, beats)
        else:
            self._passed.append(peak)
            if self._heights:
                self._noise.append(peak.height)

    def _is_t_wave(self, peak: Peak) -> bool:
        last = self._last
        if last is None:
            return False
        return peak.time_s - last.time_s < T_WAVE_S and peak.slope < last.slope / 2

    def _search_back(self, now_s: float, beats: list[Peak]) -> None:
        while self._last and now_s - self._last.time_s > OVERDUE * median(self._intervals_s):
            earliest_s = self._last.time_s + T_WAVE_S
            late = (peak for peak in self._passed if peak.time_s > earliest_s)
            best = max(late, key=lambda peak: peak.height, default=None)
            if best is None or best.height < self._threshold() / 2:
                return
            later = [peak for peak in self._passed if peak.time_s > best.time_s]
            self._accept(best, beats)
            self._passed.extend(later)

    def _accept(self, peak: Peak, beats: list[Peak]) -> None:
        if self._last:
            self._intervals_s.append(peak.time_s - self._last.time_s)
        self._heights.append(peak.height)
        self._passed.clear()
        self._last, self._learn_at_s = peak, peak.time_s + RELEARN_S
        beats.append(peak)

    def _learn(self, now_s: float, beats: list[Peak]) -> None:
        """Take the tallest recent peak for a beat: at the start, or when the gain has dropped."""
        recent = [peak for peak in self._passed if peak.time_s > now_s - RELEARN_S + T_WAVE_S]
        if not recent:
            return
        self._heights = deque([max(peak.height for peak in recent)], maxlen=8)
        self._noise = deque([0.0], maxlen=8)
        self._last = None
        self._passed.clear()
        for peak in recent:
            self._judge(peak, beats)

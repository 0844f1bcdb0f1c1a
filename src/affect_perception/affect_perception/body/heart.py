"""RR intervals, or a device's pulse rate, to the heart's features."""

import math
from collections import deque
from statistics import fmean, median

import numpy as np

from affect_core.types import BodyChannel
from affect_perception.body.features import (
    MIN_VALID,
    RATE_HZ,
    SETTLING,
    WINDOW,
    WINDOW_S,
    ExponentialMeans,
    Person,
    faulty,
)

# Each with its median sd within a person of CASE.
SLOW_SD = {
    "rate": 5.6,
    "rate_mean_10s": 4.0,
    "rate_mean_30s": 3.0,
    "rate_above_30s": 4.7,
    "rate_above_100s": 5.1,
    "log_rate_change_30s": 0.35,
}
RR_SLOW = tuple(SLOW_SD)
RR_SD_S = 0.06
RR_RANGE_S = (0.3, 2.0)
BLOCK_S = 5  # CASE gives one mean rate for each 5 s, so every other source is reduced to that.

NO_BEATS = "no beats: none came, or they were too irregular"
IMPLAUSIBLE = "wrong units: not a heart's intervals in seconds or its rate per minute"

_GRID_S = np.arange(1 - WINDOW, 1) / RATE_HZ


class Rhythm:
    """Reject the intervals around an ectopic, missed or false beat."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=6)
        self._accepted = math.nan
        self._premature = False

    def accepts(self, rr_s: float, *, averaged: bool) -> bool:
        """Whether the interval is near the last normal one, or near most recent ones."""
        tolerance = 0.3 if averaged else 0.18
        usual = median(self._recent) if self._recent else rr_s
        self._recent.append(rr_s)
        normal = abs(rr_s / usual - 1) < tolerance or abs(rr_s / self._accepted - 1) < tolerance
        pause = self._premature and not averaged  # It may look normal, but starts at a false time.
        self._premature = not normal and rr_s < usual
        if normal and not pause:
            self._accepted = rr_s
        return normal and not pause


class Heart:
    """Hold each normal interval until the next, and describe the result once a second."""

    def __init__(self) -> None:
        self.person = Person(RR_SD_S, list(SLOW_SD.values()))
        self._rhythm = Rhythm()
        self._held: deque[tuple[float, float, float]] = deque(maxlen=32)  # From, until, RR.
        self._verdicts: deque[bool] = deque(maxlen=8)
        self._block: deque[tuple[float, float, float]] = deque(maxlen=4096)  # End, RR, span.
        self._rate = self._change = math.nan
        self._rate_at_s = -math.inf
        self._rate_means = ExponentialMeans(10, 30, 100)
        self._change_mean = ExponentialMeans(30)
        self._last_read: tuple[int, float] | None = None  # When, and the rate then.
        self._implausible = False

    def add(self, time_s: float, rr_s: float, *, averaged: bool = False) -> None:
        """Take an interval that ended at `time_s`, or the mean of those before it."""
        if math.isnan(rr_s):
            return
        self._implausible = not 0.1 < rr_s < 100
        plausible = RR_RANGE_S[0] <= rr_s <= RR_RANGE_S[1]
        self._verdicts.append(plausible and self._rhythm.accepts(rr_s, averaged=averaged))
        if self._verdicts[-1]:
            # Long enough to bridge an ectopic beat, its pause and the detector's delay.
            hold_s = BLOCK_S if averaged else 3.2 * rr_s + 0.5
            self._held.append((time_s, time_s + hold_s, rr_s))
            self._block.append((time_s, rr_s, BLOCK_S if averaged else rr_s))

    def read(self, end_s: int, fault: str = "", quality: float = 1.0) -> BodyChannel:
        """Describe the window before `end_s`. `fault` and `quality` are those of the lead."""
        if end_s % BLOCK_S == 0:
            self._close_block(end_s)
            self._block.clear()
        if fault or not self._held:
            return faulty(fault or self._reason(end_s), len(RR_SLOW))
        since, until, rr_s = np.array(self._held).T
        grid = end_s + _GRID_S
        latest = since.searchsorted(grid, "right") - 1
        valid = np.count_nonzero((latest >= 0) & (grid <= until[latest])) / WINDOW
        if valid >= MIN_VALID and end_s - self._rate_at_s >= 2 * BLOCK_S:
            self._close_block(end_s)  # After a fault, do not wait for the next multiple of 5 s.
        if valid < MIN_VALID or end_s - self._rate_at_s >= 2 * BLOCK_S:
            return faulty(self._reason(end_s), len(RR_SLOW))
        if self._last_read and (missed_s := end_s - self._last_read[0] - 1):
            # The trends go on through a fault, at the best guess of the rate in it.
            self._rate_means.add((self._last_read[1] + self._rate) / 2, missed_s)
        self._last_read = end_s, self._rate
        mean_10, mean_30, mean_100 = self._rate_means.add(self._rate)
        change = math.log(self._change_mean.add(self._change)[0] + 0.1)
        slow = self._rate, mean_10, mean_30, self._rate - mean_30, self._rate - mean_100, change
        quality *= valid * max(fmean(self._verdicts), 0.1)
        return self.person.describe(rr_s[np.maximum(latest, 0)], slow, quality)

    def _close_block(self, end_s: int) -> None:
        # An ECG's last beat may be decided too late for its own block; a gap may leave older ones.
        block = [entry for entry in self._block if entry[0] > end_s - BLOCK_S - 1]
        if sum(span_s for _, _, span_s in block) >= 0.4 * BLOCK_S:
            rate = 60 / fmean(rr_s for _, rr_s, _ in block)
            if end_s - self._rate_at_s <= BLOCK_S:
                self._change = abs(rate - self._rate)
            elif math.isnan(self._change):
                self._change = 3.0  # CASE's usual change, until there is one to measure.
            self._rate, self._rate_at_s = rate, end_s

    def _reason(self, end_s: int) -> str:
        if self._implausible:
            return IMPLAUSIBLE
        steady = self._held and end_s <= self._held[-1][1] and all(list(self._verdicts)[-WINDOW_S:])
        return SETTLING if steady or not self._verdicts else NO_BEATS

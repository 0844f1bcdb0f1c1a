"""The body sensing stage: chunks of signals in, one `Body` a second out."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from affect_core.types import Array, Body, BodyChannel
from affect_perception.body import beats, features
from affect_perception.body.clock import EARLY_S, SampleClock
from affect_perception.body.ecg import EcgLead
from affect_perception.body.eda import EDA_SLOW, Skin
from affect_perception.body.frames import Framer
from affect_perception.body.heart import RR_SLOW, Heart

__all__ = ["EDA_SLOW", "PREPROCESSING", "RR_SLOW", "BodySensing", "check_rate"]

PREPROCESSING = "body-1"  # Model files store it. Change it whenever a feature's meaning changes.
MIN_RATE_HZ = {"ecg": 100.0, "eda": 4.0}
MAX_RATE_HZ = 20_000.0
PATIENCE_S = 2.0
LOST_S = 10  # A channel that is silent for longer has no sensor.


def check_rate(kind: str, rate_hz: float) -> None:
    """Refuse a rate at which `kind`, "ecg" or "eda", cannot be sensed."""
    if not 0.95 * MIN_RATE_HZ[kind] <= rate_hz <= MAX_RATE_HZ:  # Devices run a little slow.
        raise ValueError(
            f"{kind.upper()} needs a rate of {MIN_RATE_HZ[kind]:g} to {MAX_RATE_HZ:g} Hz, "
            f"not {rate_hz:.4g} Hz"
        )


class _Track:
    """One channel's readings, waiting for the other channel's."""

    def __init__(self, slow_size: int, grid_hz: int) -> None:
        self.framer = Framer(grid_hz)
        self.readings: deque[tuple[int, BodyChannel]] = deque()
        self.sample_s = self.read_s = self._taken_s = -math.inf
        self._slow_size = slow_size

    def put(self, end_s: int, reading: BodyChannel) -> None:
        self.readings.append((end_s, reading))
        self.read_s = end_s

    def drop_through(self, end_s: float) -> None:
        while self.readings and self.readings[0][0] <= end_s:
            self._taken_s = self.readings.popleft()[0]

    def next_after(self, end_s: float) -> float:
        """The next second about which this channel has something to say."""
        self.drop_through(end_s)
        if end_s < self._taken_s + LOST_S:
            return end_s + 1
        return self.readings[0][0] if self.readings else math.inf

    def at(self, end_s: int) -> BodyChannel | None:
        if self.readings and self.readings[0][0] == end_s:
            return self.readings[0][1]
        if end_s <= self._taken_s + LOST_S:
            return features.faulty(features.GAP, self._slow_size)
        return None


class BodySensing:
    """Add whatever has arrived, then call `step`.

    A `Body` stamped t describes the 4 s before the whole second t, from input up to t alone, and
    does not depend on how that input was chunked. The heart takes one source: ECG, beats,
    intervals or pulse. A stamp that goes backward starts a new recording of a new person; that of
    a chunk or an event may be up to `EARLY_S` early, as jitter.

    Args:
        on_beat: Called with the time of each beat found in the ECG, usually within 1.4 s.
        patience_s: How long one channel waits for the other. Must exceed the span of a chunk.
    """

    def __init__(
        self, on_beat: Callable[[float], object] = lambda _: None, patience_s: float = PATIENCE_S
    ) -> None:
        self._on_beat, self._patience_s = on_beat, patience_s
        self._clocks = {"ecg": SampleClock(), "eda": SampleClock()}
        self.reset()

    def reset(self) -> None:
        """Forget the person, and whatever `step` has not yet returned."""
        self._heart, self._skin = Heart(), Skin()
        self._lead = EcgLead(self._heart)
        self._rr = _Track(len(RR_SLOW), beats.RATE_HZ)
        self._eda = _Track(len(EDA_SLOW), features.RATE_HZ)
        self._event_s = self._given_s = -math.inf

    def add_ecg(self, time_s: ArrayLike, rate_hz: float, millivolts: ArrayLike) -> None:
        """Take ECG, given the time of the first sample or of each. NaN marks a lost sample."""
        times, values = self._samples("ecg", time_s, rate_hz, millivolts)
        for frame in self._rr.framer.add(times, rate_hz, values) if times.size else ():
            reading, beats_s = self._lead.step(frame)
            self._rr.put(frame.end_s, reading)
            for beat_s in beats_s:
                self._on_beat(beat_s)

    def add_eda(self, time_s: ArrayLike, rate_hz: float, microsiemens: ArrayLike) -> None:
        """Take skin conductance, timed as in `add_ecg`."""
        times, values = self._samples("eda", time_s, rate_hz, microsiemens)
        for frame in self._eda.framer.add(times, rate_hz, values) if times.size else ():
            self._eda.put(frame.end_s, self._skin.step(frame))

    def add_beats(self, times_s: ArrayLike) -> None:
        """Take the times of beats that a device has detected."""
        times = _vector(times_s)
        intervals = np.diff(times, prepend=self._event_s)
        self.add_intervals(times, np.where((intervals > 0) & (intervals < 100), intervals, np.nan))

    def add_intervals(self, times_s: ArrayLike, rr_s: ArrayLike) -> None:
        """Take RR intervals, each with the time of the beat that ends it."""
        self._add_events(_vector(times_s), _vector(rr_s), averaged=False)

    def add_pulse(self, times_s: ArrayLike, per_minute: ArrayLike) -> None:
        """Take mean heart rates, 5 s apart or less, each with the time at which its span ends."""
        rates = _vector(per_minute)
        self._add_events(_vector(times_s), 60 / np.where(rates > 0, rates, np.nan), averaged=True)

    def step(self, time_s: float | None = None) -> list[tuple[float, Body]]:
        """Return the seconds that are newly complete, except those with no sensor at all.

        Args:
            time_s: Says that all input up to this time has been added; a channel without any is
                then reported as a gap. By default, the time that both channels have reached, or
                `patience_s` before the one that leads.
        """
        tracks = self._rr, self._eda
        if time_s is None:
            reached = [track.read_s for track in tracks if track.sample_s > -math.inf]
            time_s = max(min(reached), max(reached) - self._patience_s) if reached else -math.inf
        if not math.isfinite(time_s):
            return []
        self._read_events(math.floor(time_s))
        bodies = []
        while (end_s := min(track.next_after(self._given_s) for track in tracks)) <= time_s:
            bodies.append((float(end_s), Body(*(track.at(int(end_s)) for track in tracks))))
            self._given_s = end_s
        return bodies

    def finish(self) -> None:
        """End a recording, after its last `step`: report the ECG's final beats, and reset."""
        for frame in self._rr.framer.rest():
            for beat_s in self._lead.last_beats(frame):
                self._on_beat(beat_s)
        self.reset()

    def _samples(
        self, kind: str, time_s: ArrayLike, rate_hz: float, samples: ArrayLike
    ) -> tuple[Array, Array]:
        check_rate(kind, rate_hz)
        times, values = _vector(time_s), _vector(samples)
        if not values.size:
            return values, values
        if np.ndim(time_s) == 0 and math.isfinite(times[0]):
            times = self._clocks[kind].times(float(times[0]), rate_hz, len(values))
        return self._begin(kind, times, values), values

    def _begin(self, kind: str, times: Array, values: Array, jitter_s: float = 0.0) -> Array:
        """Check a chunk's times. Up to `jitter_s` of overlap is clamped, and more starts again."""
        if len(times) != len(values):
            raise ValueError(f"{kind}: {len(times)} times for {len(values)} values")
        if not (abs(times[0]) + abs(times[-1]) < 1e12 and (times[1:] >= times[:-1]).all()):
            raise ValueError(f"{kind}: times must be finite seconds, in rising order")
        if times[0] < (self._eda if kind == "eda" else self._rr).sample_s - jitter_s:
            self.reset()
        track = self._eda if kind == "eda" else self._rr
        if times[0] < track.sample_s:
            times = np.maximum(times, track.sample_s)
        track.sample_s = float(times[-1])
        return times

    def _add_events(self, times: Array, rr_s: Array, *, averaged: bool) -> None:
        if not times.size and not rr_s.size:
            return
        # Events have no sample clock to absorb their stamps' jitter.
        times = self._begin("pulse" if averaged else "intervals", times, rr_s, EARLY_S)
        for time_s, interval_s in zip(times.tolist(), rr_s.tolist(), strict=True):
            self._read_events(math.ceil(time_s) - 1)
            self._heart.add(time_s, interval_s, averaged=averaged)
            self._event_s = time_s

    def _read_events(self, through_s: int) -> None:
        """Beats do not fill a second as samples do, so only a later time can close one."""
        if self._event_s > -math.inf:
            first_s = int(max(self._rr.read_s + 1, math.ceil(self._event_s)))
            for end_s in range(first_s, min(through_s, int(self._event_s) + LOST_S) + 1):
                self._rr.put(end_s, self._heart.read(end_s))


def _vector(values: ArrayLike) -> Array:
    vector = np.array(values, dtype=float, ndmin=1)  # A copy: drivers reuse their buffers.
    if vector.ndim != 1:
        raise ValueError(f"Expected the values of one channel, got shape {vector.shape}")
    return vector

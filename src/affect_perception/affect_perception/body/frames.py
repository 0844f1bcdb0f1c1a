"""Cut samples of any rate into whole seconds on a fixed grid.

Everything downstream sees only these frames, so it cannot depend on how the input was chunked.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from affect_core.types import Array

BRIDGED_S = 0.03  # A shorter hole cannot hide a QRS complex.
ROUNDING_S = 1e-6  # Of Unix times in a float.


@dataclass(frozen=True, slots=True)
class Frame:
    """The second before `end_s`.

    Attributes:
        values: On the grid, NaN where samples are missing; `delay_s` older than the grid says.
        raw: The finite samples as they came.
    """

    end_s: int
    values: Array
    delay_s: float
    raw: Array


class Framer:
    """Average down, then interpolate, using no sample from after a frame's end."""

    def __init__(self, grid_hz: int) -> None:
        self._grid = np.arange(grid_hz) / grid_hz - 1
        self._times: list[Array] = []
        self._values: list[Array] = []
        self._end_s: int | None = None
        self._rate_hz = 0.0

    def add(self, times_s: Array, rate_hz: float, values: Array) -> Iterator[Frame]:
        """Yield the frames that these samples complete; none for a second without samples."""
        self._times.append(times_s)
        self._values.append(values)
        self._rate_hz = rate_hz
        if self._end_s is None:
            self._end_s = _end_of(times_s[0])
        reached_s = times_s[-1] + 1 / rate_hz + ROUNDING_S
        if reached_s < self._end_s:
            return
        times, values = np.concatenate(self._times), np.concatenate(self._values)
        width = max(1, round(rate_hz / len(self._grid)))
        kept = 0
        while self._end_s <= reached_s:
            first, stop = times.searchsorted(
                [self._end_s - 1 - ROUNDING_S, self._end_s - ROUNDING_S]
            )
            span = slice(max(first - width - 1, 0), stop)
            if first < stop:
                yield self._frame(self._end_s, times[span], values[span], rate_hz, width)
            kept = max(int(stop) - width - 1, 0)
            self._end_s = _end_of(times[stop]) if stop < len(times) else self._end_s + 1
        self._times, self._values = [times[kept:].copy()], [values[kept:].copy()]

    def rest(self) -> list[Frame]:
        """The unfinished second, at the end of a recording."""
        if self._end_s is None:
            return []
        return list(
            self.add(np.array([self._end_s - 2 * ROUNDING_S]), self._rate_hz, np.array([np.nan]))
        )

    def _frame(self, end_s: int, times: Array, values: Array, rate_hz: float, width: int) -> Frame:
        finite = np.abs(values) < 1e30  # Also false for NaN; larger values would overflow.
        times, values = times[finite] - end_s, values[finite]
        raw = values[times >= -1 - ROUNDING_S]
        if len(values) <= width:
            return Frame(end_s, np.full(len(self._grid), np.nan), 0.0, raw)
        if width > 1:
            values = np.convolve(values, np.full(width, 1 / width), "valid")
            times = times[width - 1 :]
        grid = self._grid - 1 / rate_hz
        resampled = np.interp(grid, times, values)
        reach_s = max(BRIDGED_S, 1.6 / rate_hz)
        edges = np.concatenate([[-np.inf], times, [np.inf]])
        after = edges.searchsorted(grid)
        resampled[np.minimum(edges[after] - grid, grid - edges[after - 1]) > reach_s] = np.nan
        return Frame(end_s, resampled, (width + 1) / 2 / rate_hz, raw)


def _end_of(time_s: float) -> int:
    return math.floor(time_s + ROUNDING_S) + 1


def filled(values: Array) -> Array:
    """Draw straight lines across the NaNs of a signal that has at least one number."""
    known = np.isfinite(values)
    if known.all():
        return values
    return np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])

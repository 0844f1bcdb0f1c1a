"""Turn the stamps of a stream's chunks into one time for each sample."""

import numpy as np

from affect_core.types import Array

EXACT_S = 0.002  # Nearer than this, a stamp agrees with the count of samples.
LATE_S = 0.15  # Later than this, samples were lost.
EARLY_S = 1.0  # Earlier than this, the clock was set back.
SLEW = 0.005  # Follows a device's drift, yet bends an RR interval by only a few milliseconds.


class SampleClock:
    """Count samples rather than trust each stamp, because stamps jitter and devices drift."""

    def __init__(self) -> None:
        self._origin_s = self._rate_hz = 0.0
        self._count = self._last_size = 0

    def times(self, start_s: float, rate_hz: float, size: int) -> Array:
        """Times of `size` samples, the first of which is stamped `start_s`."""
        error_s = start_s - (self._origin_s + self._count / rate_hz)
        if rate_hz != self._rate_hz or not -EARLY_S <= error_s <= LATE_S:
            self._origin_s, self._rate_hz, self._count = start_s, rate_hz, 0
        elif abs(error_s) > EXACT_S:
            slew = SLEW if error_s > -EARLY_S / 2 else 10 * SLEW  # A device far above its rate.
            limit_s = min(slew * self._last_size, 0.5) / rate_hz
            self._origin_s += min(max(error_s, -limit_s), limit_s)
        self._count += size
        self._last_size = size
        return self._origin_s + np.arange(self._count - size, self._count) / rate_hz

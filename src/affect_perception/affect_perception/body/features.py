"""What the heart and the skin share: wavelets, running means and personal z-scores."""

from collections.abc import Sequence

import numpy as np
import pywt

from affect_core.types import Array, BodyChannel

RATE_HZ = 40
WINDOW_S = 4
WINDOW = WINDOW_S * RATE_HZ
MIN_VALID = 0.75  # Of a window.
PRIOR_WINDOWS = 30
CLIP = 4.0

GAP = "gap: samples are missing"
SETTLING = "settling: too little good signal so far"

# The transform is linear, so one product replaces four levels of filtering.
_APPROXIMATION = pywt.wavedec(np.eye(WINDOW), "db3", "symmetric", level=4)[0]


def wavelets(window: Array) -> Array:
    """The level-4 db3 approximation of 4 s at 40 Hz: (160,) to (14,)."""
    return window @ _APPROXIMATION


def faulty(fault: str, slow_size: int) -> BodyChannel:
    """A channel that must be left out."""
    sizes = _APPROXIMATION.shape[1], slow_size
    coefficients, slow = (np.full(size, np.nan, np.float32) for size in sizes)
    return BodyChannel(np.nan, 0.0, coefficients, slow, fault)


class ExponentialMeans:
    """Means of one value a second over several time constants; plain means while it is young."""

    def __init__(self, *spans_s: float) -> None:
        self._keep = np.exp(-1 / np.array(spans_s))
        self._sum = np.zeros(len(spans_s))
        self._weight = np.zeros(len(spans_s))

    def add(self, value: float, seconds: int = 1) -> Array:
        """The means after `value` has lasted for `seconds`."""
        keep = self._keep if seconds == 1 else self._keep**seconds
        self._sum = value + keep * (self._sum - value)
        self._weight = 1 + keep * (self._weight - 1)
        return self._sum / self._weight


class Person:
    """Z-scores by one person's running mean and variance, with a prior on the variance.

    Args:
        signal_sd: The usual spread of the signal within a person.
        slow_sd: The same for each slow feature.
    """

    def __init__(self, signal_sd: float, slow_sd: Sequence[float]) -> None:
        self._count = 0
        self._mean = np.zeros(1 + len(slow_sd))
        self._squares = PRIOR_WINDOWS * np.array([signal_sd, *slow_sd]) ** 2

    def describe(self, window: Array, slow: Sequence[float], quality: float) -> BodyChannel:
        """Learn from one good window, then give its features."""
        newest = window[-RATE_HZ:]
        level = newest.sum() / RATE_HZ
        values = np.array([level, *slow])
        self._count += 1
        deviation = values - self._mean
        self._mean += deviation / self._count
        self._squares += deviation * (values - self._mean)
        self._squares[0] += (newest - level) @ (newest - level) / RATE_HZ
        sd = np.sqrt(self._squares / (PRIOR_WINDOWS + self._count))
        scores = (values[1:] - self._mean[1:]) / sd[1:]
        return BodyChannel(
            value=float(np.float32(window[-1])),
            quality=float(np.float32(quality)),
            wavelets=wavelets((window - self._mean[0]) / sd[0]).astype(np.float32),
            slow=scores.clip(-CLIP, CLIP).astype(np.float32),
        )

"""The visceromotor stage: from affect to a simulated heart and skin (first paper, Eq. 14–16).

All that it gives is simulated for a typical person. None of it measures the one in view.
"""

import math

import numpy as np
import pywt

from affect_core.lds import STATES
from affect_core.observer import BodyBranch, Observer
from affect_core.types import Affect, Array, SimulatedBody, SimulatedSignal

RATE_HZ, WINDOW_S = 40, 4
RR_RANGE_S = (0.3, 2.0)
LONGEST_GAP_S = 10.0
Z_90 = 1.6449


def synthesis(coefficients: int = 14) -> Array:
    """The inverse DWT with no details, as a matrix from coefficients to a window's samples."""
    size = RATE_HZ * WINDOW_S
    _, *details = pywt.wavedec(np.zeros((coefficients, size)), "db3", "symmetric", level=4)
    return pywt.waverec([np.eye(coefficients), *details], "db3", "symmetric")


class _Generator:
    """One signal in z-scores. Each second's window is overlap-added to the three before it."""

    def __init__(self, branch: BodyBranch, rng: np.random.Generator) -> None:
        self._system, self._rng = branch.driven, rng
        hann = np.hanning(RATE_HZ * WINDOW_S + 2)[1:-1].reshape(WINDOW_S, RATE_HZ)
        windows = (synthesis().T @ self._system.emission).reshape(WINDOW_S, RATE_HZ, STATES)
        weighted = windows * (hann / hann.sum(0))[..., None]
        # The last four states, newest first, are one state of a larger linear system.
        self._to_samples = np.hstack(list(weighted))
        size = WINDOW_S * STATES
        self._transition = np.eye(size, k=-STATES)
        self._transition[:STATES, :STATES] = self._system.transition
        self._mean, self._noise = np.zeros(size), np.zeros(size)
        covariance = np.zeros((size, size))
        for _ in range(600):  # Start from the stationary law.
            covariance = self._transition @ covariance @ self._transition.T
            covariance[:STATES, :STATES] += np.eye(STATES)
            self._advance_noise()
        self.sd = np.sqrt(((self._to_samples @ covariance) * self._to_samples).sum(1))

    def _advance_noise(self) -> None:
        self._noise = self._transition @ self._noise
        self._noise[:STATES] += self._rng.standard_normal(STATES)

    def step(self, drive: Array) -> tuple[Array, Array]:
        """The next second's expected course, and one draw of the variation around it."""
        self._mean = self._transition @ self._mean
        self._mean[:STATES] += self._system.control @ drive[0, :STATES]
        self._advance_noise()
        return self._to_samples @ self._mean, self._to_samples @ self._noise


class Visceromotor:
    """Simulates each whole second of the clock when that second begins."""

    def __init__(self, observer: Observer, seed: int = 0) -> None:
        self._observer, self._seed = observer, seed
        self.reset()

    def reset(self) -> None:
        rng = np.random.default_rng(self._seed)
        self._heart = self._observer.rr and _Generator(self._observer.rr, rng)
        self._skin = self._observer.eda and _Generator(self._observer.eda, rng)
        self._second: int | None = None
        self._phase = self._size = 0.0

    def step(self, time_s: float, affect: Affect) -> list[tuple[float, SimulatedBody]]:
        """The seconds that have begun since the last step, each with its start."""
        now = math.floor(time_s)
        if self._second is not None and not 0 <= now - self._second <= LONGEST_GAP_S:
            self.reset()
        first = now if self._second is None else self._second + 1
        self._second = now
        drives = affect.rr_drive, affect.eda_drive
        return [(float(second), self.simulate(*drives)) for second in range(first, now + 1)]

    def simulate(self, rr_drive: Array, eda_drive: Array) -> SimulatedBody:
        """One more second, under drives as in `Affect`."""
        rate = phasic = level = None
        beats_s = np.zeros(0)
        if self._heart and (heart := self._observer.rr):
            expected, variation = self._heart.step(_checked(rr_drive, heart))
            rr = heart.level + heart.spread * _course(expected, variation, self._heart.sd)
            sample, mean, high, low = 60 / rr.clip(*RR_RANGE_S)
            rate = SimulatedSignal(sample, mean, low, high)
            # A beat comes whenever the integral of the rate passes a whole number.
            phase = self._phase + np.append(0, sample.cumsum()) / (60 * RATE_HZ)
            beats_s = np.interp(np.arange(1, phase[-1]), phase, np.linspace(0, 1, RATE_HZ + 1))
            self._phase = phase[-1] - len(beats_s)
        if self._skin and (skin := self._observer.eda):
            expected, variation = self._skin.step(_checked(eda_drive, skin))
            # Affect says little about when a response comes, but much about how large they are.
            # The system's noise already spans all sizes, so only half of the logarithm is applied.
            wanted = math.exp(_slow(eda_drive, skin, "log_phasic_rms_20s")[0] / 2)
            size, self._size = np.linspace(self._size or wanted, wanted, RATE_HZ), wanted
            course = _course(expected, size * variation, size * self._skin.sd)
            phasic = SimulatedSignal(*(skin.level + skin.spread * course))
            log_level, sd = _slow(eda_drive, skin, "log_level")
            level = np.exp(log_level + Z_90 * sd * np.array([0.0, -1.0, 1.0]))
        return SimulatedBody(rate, beats_s, phasic, level)


def _checked(drive: Array, branch: BodyBranch) -> Array:
    if drive.shape != (2, len(branch.features)) or not np.isfinite(drive).all():
        raise ValueError("the affect estimate comes from another model than the visceromotor's")
    return drive


def _course(expected: Array, variation: Array, sd: Array) -> Array:
    """A sample, the mean, and the 5% and 95% points."""
    return expected + np.array([variation, 0 * sd, -Z_90 * sd, Z_90 * sd])


def _slow(drive: Array, branch: BodyBranch, name: str) -> tuple[float, float]:
    """A slow feature's mean and sd, in its own unit, from the person's usual value."""
    index = branch.features.index(name)
    spread = branch.slow_spread[index - STATES]
    return spread * drive[0, index], spread * math.sqrt(drive[1, index])

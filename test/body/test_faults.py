import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

from affect_perception.body.sensing import BodySensing
from body.synthetic import beat_times, ecg, eda, sensed, slow

RATE = 250
CLEAN = {"ecg": ecg(180, RATE), "eda": eda(180, RATE)}


def noise(x, sd):
    return x + np.random.default_rng(2).normal(0, sd, len(x))


DAMAGE = [
    ("ecg", "flat", lambda x: 0 * x),
    ("ecg", "flat", lambda x: noise(0 * x, 0.001)),
    ("ecg", "saturated", lambda x: 0 * x + 5),
    ("ecg", "saturated", lambda x: (40 * x).clip(-1.5, 1.5)),
    ("ecg", "noisy", lambda x: noise(x, 1)),
    ("ecg", "gap", lambda x: np.nan * x),
    ("ecg", "gap", lambda x: np.inf + x),
    ("ecg", "microvolts", lambda x: 1000 * x),
    ("ecg", "in volts", lambda x: x / 1000),
    ("eda", "flat", lambda x: 0 * x + x[0]),
    ("eda", "saturated", lambda x: 0 * x + 25),
    ("eda", "no contact", lambda x: 0 * x),
    ("eda", "noisy", lambda x: noise(x, 1)),
    ("eda", "gap", lambda x: np.nan * x),
    ("eda", "wrong units", lambda x: 1000 / x),
    ("eda", "in siemens", lambda x: x / 1e6),
]


@pytest.mark.parametrize("start", [90, 90.6])
@pytest.mark.parametrize(("lead", "word", "damage"), DAMAGE)
def test_a_fault_is_named_left_out_and_forgotten(lead, word, damage, start):
    signal, span = CLEAN[lead].copy(), slice(round(start * RATE), round((start + 12) * RATE))
    signal[span] = damage(signal[span])
    clean, damaged = sensed(lead, CLEAN[lead], RATE)[0], sensed(lead, signal, RATE)[0]

    for time in range(96, 103):
        channel = damaged[time]
        assert word in channel.fault
        assert channel.quality == 0
        assert np.isnan([channel.value, *channel.wavelets, *channel.slow]).all()
    assert not any(damaged[time].fault for time in range(112, 181))
    usable = [time for time in range(90, 112) if not damaged[time].fault]
    assert np.abs(slow(damaged, usable) - slow(clean, usable)).max() < 2
    assert np.abs(slow(damaged, range(130, 181)) - slow(clean, range(130, 181))).mean() < 0.15


def test_an_inverted_lead_gives_the_same_features():
    upright, inverted = (sensed("ecg", sign * CLEAN["ecg"], RATE)[0] for sign in (1, -1))
    assert_equal(slow(inverted, range(5, 181)), slow(upright, range(5, 181)))


@pytest.mark.parametrize("index", [60, 73, 101])
def test_an_ectopic_beat_is_bridged(index):
    beats = beat_times(180)
    beats[index] -= 0.3
    clean = sensed("ecg", CLEAN["ecg"], RATE)[0]
    ectopic, found = sensed("ecg", ecg(180, RATE, beats, ectopic=[index]), RATE)
    times = range(5, 181)
    assert_allclose(found, beats, atol=0.01)
    assert_allclose(slow(ectopic, times), slow(clean, times), atol=0.3)
    normal = np.diff(beat_times(180))
    for time in times:
        recent = normal[(beats[1:] > time - 4) & (beats[1:] < time)]
        assert np.abs(recent - ectopic[time].value).min() < 0.003


def test_electrodes_that_come_back_at_another_level_leave_no_trend():
    signal = CLEAN["eda"].copy()
    signal[90 * RATE : 93 * RATE] = 0
    same = sensed("eda", signal, RATE)[0]
    signal[93 * RATE :] += 6
    moved = sensed("eda", signal, RATE)[0]
    assert np.abs(slow(moved, range(98, 181)) - slow(same, range(98, 181))).mean() < 0.2


@pytest.mark.parametrize("lead", ["ecg", "eda"])
def test_a_few_lost_samples_are_no_fault(lead):
    signal = CLEAN[lead].copy()
    signal[::97] = np.nan
    damaged, clean = sensed(lead, signal, RATE)[0], sensed(lead, CLEAN[lead], RATE)[0]
    assert_allclose(slow(damaged, range(30, 180)), slow(clean, range(30, 180)), atol=0.1)


@pytest.mark.parametrize(("lead", "sd"), [("ecg", 0.2), ("eda", 0.1)])
def test_quality_falls_with_noise_before_it_becomes_a_fault(lead, sd):
    clean, noisy = (sensed(lead, noise(CLEAN[lead][:7500], s), RATE)[0][24] for s in (0, sd))
    assert 0 < noisy.quality < 0.85 < clean.quality <= 1


@pytest.mark.parametrize(
    ("intervals", "word"), [([800.0] * 20, "wrong units"), ([0.4, 1.2] * 10, "irregular")]
)
def test_impossible_intervals_are_named(intervals, word):
    sensing = BodySensing()
    sensing.add_intervals(0.8 * np.arange(20), intervals)
    assert word in sensing.step()[-1][1].rr.fault

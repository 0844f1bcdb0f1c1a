import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import resample_poly

from affect_lab.signals.options import signal_options
from affect_lab.signals.read import read_signals
from affect_perception.body.sensing import BodySensing
from bench.body import beat_counts, f1, neurokit_beats
from body.synthetic import NORMAL, beat_times, ecg, sensed


@pytest.mark.parametrize("rate", [100, 129.77, 360, 2000])
@pytest.mark.parametrize("gain", [1, -0.1])
def test_every_beat_is_found_within_5_ms_at_any_rate_gain_and_polarity(rate, gain):
    assert_allclose(sensed("ecg", gain * ecg(30.7, rate), rate)[1], beat_times(30.7), atol=0.005)


@pytest.mark.parametrize("per_minute", [32, 180])
def test_the_slowest_and_fastest_hearts_are_followed(per_minute):
    beats = np.arange(0.4, 29.8, 60 / per_minute)
    channels, found = sensed("ecg", ecg(30, beats=beats), 250)
    assert_allclose(found, beats, atol=0.01)
    assert channels[30].value == pytest.approx(60 / per_minute, abs=0.005)


def test_t_waves_taller_than_the_qrs_are_not_beats():
    signal = ecg(30, waves=[*NORMAL[:4], (0.27, 0.035, 1.3)])
    assert_allclose(sensed("ecg", signal, 250)[1], beat_times(30), atol=0.005)


def test_a_beat_below_the_threshold_is_found_by_searching_back():
    signal, weak = ecg(30), beat_times(30)[20]
    qrs = slice(round((weak - 0.06) * 250), round((weak + 0.06) * 250))
    signal[qrs] = signal[qrs.start] + 0.28 * (signal[qrs] - signal[qrs.start])
    assert_allclose(sensed("ecg", signal, 250)[1], beat_times(30), atol=0.01)


def test_beats_are_found_again_after_the_gain_drops_tenfold():
    found = sensed("ecg", ecg(40) * np.repeat([1, 0.1], 5000), 250)[1]
    assert_allclose(found[found > 22], beat_times(40)[beat_times(40) > 22], atol=0.005)


def test_mains_hum_as_large_as_the_qrs_changes_nothing():
    hum = np.sin(2 * np.pi * 50 * np.arange(15000) / 500)
    assert_allclose(sensed("ecg", ecg(30, 500) + hum, 500)[1], beat_times(30), atol=0.005)


def test_a_beat_is_reported_within_one_and_a_half_seconds():
    delays, signal = [], ecg(30)
    sensing = BodySensing(lambda beat: delays.append((at + 10) / 250 - beat))
    for at in range(0, len(signal), 10):
        sensing.add_ecg(at / 250, 250, signal[at : at + 10])
    assert 0 < min(delays) <= max(delays[3:]) < 1.5


def test_beats_agree_with_the_cardiologists(shared):
    counts = []
    for header in (shared / "body/mitdb").glob("*.hea"):
        [signal] = read_signals(header, signal_options())
        counts.append(beat_counts(header, sensed("ecg", signal.values, 360)[1], 360))
    assert len(counts) == 5
    assert f1(counts) >= 0.98


@pytest.mark.parametrize(
    "name",
    [
        "body/case/raw_100hz/sub_1.csv.gz",
        "formats/opensignals/SampleECG.txt",
        "formats/opensignals/lying.txt",
        "formats/xdf/polar_h10_ecg.xdf",
    ],
)
def test_other_devices_agree_with_neurokit_even_resampled_and_inverted(shared, name):
    signal = read_signals(shared / name, signal_options())[0]
    rate = round(signal.rate_hz)
    expected = neurokit_beats(signal) * signal.rate_hz / rate
    expected = expected[expected < 100]
    for new_rate, gain in (100, -1), (500, 0.2), (2000, -4):
        values = resample_poly(signal.values[: 100 * rate], new_rate, rate, padtype="line")
        found = sensed("ecg", gain * values, new_rate)[1]
        assert np.abs(found[:, None] - expected).min(axis=0).max() < 0.05
        assert len(found) - len(expected) <= 1  # NeuroKit2 skips a beat at the very start.

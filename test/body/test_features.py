import numpy as np
import pandas as pd
import pytest
import pywt
from numpy.testing import assert_allclose
from scipy.signal import butter, lfilter
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from affect_lab.corpora import measure, open_corpus
from affect_lab.signals.options import signal_options
from affect_lab.signals.sense import sense_files
from affect_perception.body.eda import PhasicFilter
from affect_perception.body.features import ExponentialMeans, Person
from affect_perception.body.sensing import EDA_SLOW, RR_SLOW, BodySensing
from body.synthetic import beat_times, ecg, eda, sensed, slow


def test_the_phasic_filter_is_scipys_butterworth():
    signal = eda(60)
    expected = lfilter(*butter(2, 0.05, "highpass", fs=40), signal - signal[0])
    assert_allclose(PhasicFilter().step(np.diff(signal, prepend=signal[0])), expected, atol=1e-8)


def test_exponential_means_are_those_of_pandas():
    values, means = np.random.default_rng(0).normal(size=50), ExponentialMeans(3, 30)
    expected = [pd.Series(values).ewm(halflife=span * np.log(2)).mean() for span in (3, 30)]
    assert_allclose([means.add(value) for value in values], np.transpose(expected))


def test_features_are_z_scored_by_the_past_with_a_prior_of_30_windows_and_clipped():
    rng = np.random.default_rng(0)
    signal, values = rng.normal(3, 2, 163 * 40), rng.normal(5, 3, (160, 2))
    values[-1, 1] = 1000
    person = Person(1.5, [2, 1])
    for second, row in enumerate(values):
        channel = person.describe(signal[40 * second : 40 * second + 160], row, 1)

    def sd(past, prior):
        return np.sqrt((30 * prior**2 + 160 * past.var()) / 190)

    z = (signal[-160:] - signal[120:].mean()) / sd(signal[120:], 1.5)
    assert_allclose(channel.wavelets, pywt.wavedec(z, "db3", "symmetric", level=4)[0], atol=1e-5)
    expected = (values[-1, 0] - values[:, 0].mean()) / sd(values[:, 0], 2)
    assert_allclose(channel.slow, [expected, 4], atol=1e-6)


def test_the_rr_value_is_a_true_recent_interval():
    beats, channels = beat_times(40), sensed("ecg", ecg(40), 250)[0]
    for time in range(6, 41):
        recent = np.diff(beats[beats < time])[-2:]
        assert np.abs(recent - channels[time].value).min() < 0.002
        assert channels[time].slow.shape == (len(RR_SLOW),)


@pytest.mark.parametrize("rate", [4, 15.5, 2000])
def test_eda_features_hardly_depend_on_the_rate(rate):
    usual, other = (sensed("eda", eda(90, r), r)[0] for r in (40, rate))
    times = range(15, 90)
    assert slow(other, times).shape[1] == len(EDA_SLOW)
    assert np.abs(slow(other, times) - slow(usual, times)).mean() < 0.1
    assert_allclose([other[t].value for t in times], [usual[t].value for t in times], atol=0.1)


def test_ecg_beats_and_a_5_s_pulse_give_the_same_slow_features():
    beats, ends = beat_times(200), np.arange(5, 201, 5)
    intervals = np.diff(beats)
    pulse = [60 / intervals[(beats[1:] > end - 5) & (beats[1:] <= end)].mean() for end in ends]
    from_beats, from_pulse = BodySensing(), BodySensing()
    from_beats.add_beats(beats)
    from_pulse.add_pulse(ends, pulse)
    results = [{t: b.rr for t, b in s.step(200)} for s in (from_beats, from_pulse)]
    results.append(sensed("ecg", ecg(200), 250)[0])
    exact, averaged, detected = (slow(result, range(60, 200)) for result in results)
    assert np.abs(exact - averaged).max() < 0.15
    assert np.abs(exact - detected).mean() < 0.1


def test_a_real_ecg_gives_features_like_cases_pulse(shared):
    case = shared / "body/case"
    files = case / "raw_100hz/sub_2.csv.gz", case / "pulse_5s/sub_2.csv"
    runs = [{t: b.rr for t, b in sense_files(file, None, signal_options())} for file in files]
    times = [t for t in range(10, 1040) if not any(run[t].fault for run in runs)]
    ours, theirs = (slow(run, times) for run in runs)
    assert len(times) > 1000
    assert_allclose(ours.std(axis=0), theirs.std(axis=0), rtol=0.1)
    assert min(np.corrcoef(a, b)[0, 1] for a, b in zip(ours.T, theirs.T, strict=True)) > 0.7


def test_cases_eda_features_predict_the_ratings_of_unseen_people(shared):
    rows = [
        (person.id, body.eda.slow, rating)
        for person in measure(open_corpus(shared / "body/case").recordings)
        for time, body in person.bodies
        if np.isfinite(rating := person.ratings.merged[round(time * 20)]).all()
        and not body.eda.fault
    ]
    people, features, true = map(np.array, zip(*rows, strict=True))
    guess = cross_val_predict(Ridge(), features, true, groups=people, cv=GroupKFold(4))
    covariance = ((guess - guess.mean(0)) * (true - true.mean(0))).mean(0)
    ccc = 2 * covariance / (guess.var(0) + true.var(0) + (guess.mean(0) - true.mean(0)) ** 2)
    assert len(set(people)) == 22
    assert (ccc > [0.28, 0.41]).all()


def test_a_case_pulse_is_used_only_once_its_span_has_ended(tmp_path):
    milliseconds = np.arange(0, 20_000, 50)
    tables = {
        "annotations": {
            "jstime": milliseconds,
            "valence": 9.5,
            "arousal": 2.75,
            "video": [10, 8] * 200,
        },
        "eda_20hz": {"daqtime": milliseconds, "gsr": eda(20, 20)},
        "pulse_5s": {"start_ms": [0, 5000, 10_000, 15_000], "bpm": [60, 60, 75, 75]},
    }
    for name, columns in tables.items():
        (tmp_path / name).mkdir()
        pd.DataFrame(columns).to_csv(tmp_path / name / "sub_3.csv", index=False)
    [person] = measure(open_corpus(tmp_path).recordings)
    bodies = dict(person.bodies)
    assert_allclose([bodies[14].rr.value, bodies[15].rr.value], [1, 0.8])
    assert_allclose(person.ratings.merged[1], [1, -0.5])
    assert np.isnan(person.ratings.merged[0]).all()
    with pytest.raises(ValueError, match="is not RECOLA, CASE"):
        open_corpus(tmp_path / "eda_20hz")

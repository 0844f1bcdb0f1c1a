import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter1d

from affect_core.labels import best_lag, merge, rater_weights
from affect_lab.corpora import open_corpus
from affect_lab.learning.examples import estimate_lag


def wave(rng, columns):
    values = gaussian_filter1d(rng.normal(size=(3000, columns)), 20, axis=0)
    return values / values.std(0)


def test_weights_follow_each_raters_planted_noise():
    rng = np.random.default_rng(0)
    truth, noise = rng.normal(size=(100_000, 1)), np.array([0.1, 0.5, 1.0, 2.0])
    traces = truth + noise * rng.normal(size=(100_000, 4))
    expected = (1 + noise**2 / 4) / np.sqrt(1 + noise**2)  # cov(rater, mean) / sd(rater)
    assert_allclose(rater_weights(traces), expected / expected.sum(), atol=0.003)


def test_constant_contrary_and_absent_raters_count_for_nothing():
    truth = np.sin(np.arange(100) / 7)
    traces = np.column_stack([truth, truth, -truth, np.full(100, 0.4), np.full(100, np.nan)])
    traces[:10, 0] = np.nan
    assert rater_weights(traces)[2:].tolist() == [0, 0, 0]
    assert_allclose(merge(np.stack([traces, -traces], 2)), np.column_stack([truth, -truth]))


def test_raters_who_are_all_constant_share_alike():
    assert_allclose(merge(np.tile([[0.2, 0.0], [0.4, 1.0]], (5, 1, 1))), [[0.3, 0.5]] * 5)


@pytest.mark.parametrize("lag_s", [-1.4, 0.0, 2.4, 5.0])
def test_a_planted_lag_is_recovered_despite_gaps_and_offsets(lag_s):
    rng, time_s, recordings = np.random.default_rng(1), np.arange(3000) / 25, []
    for person in range(3):
        x = wave(rng, 5)
        labels = x[:, :2] + 0.5 * wave(rng, 2) - 3 * person
        x[500:700] = np.nan
        recordings.append((time_s, x + person, time_s + lag_s, labels))
    assert best_lag(recordings) == lag_s


def test_the_corpus_gives_back_its_lag_and_its_careless_rater(release, sessions):
    assert estimate_lag(sessions, "face") == 1.6
    ratings = [each.ratings for each in open_corpus(release).recordings]
    weights = np.mean([rater_weights(each.individual[..., 0]) for each in ratings], 0)
    assert ratings[0].raters[-1] == "FF3"
    assert weights[-1] < 0.4 * weights[:-1].min()

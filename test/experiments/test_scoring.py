from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from affect_lab.evaluation.folds import folds
from affect_lab.experiments import action_space
from affect_lab.experiments.baselines import fit_baselines
from affect_lab.experiments.tally import HELD_OUT, Tally, agreement


def test_agreement_skips_missing_rows_and_matches_scipy():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=200)
    estimates = 1 + truth + rng.normal(size=200)
    truth[:20] = np.nan

    found = agreement(estimates, truth)

    assert found["r"] == pytest.approx(stats.pearsonr(estimates[20:], truth[20:]).statistic)
    assert found["CCC"] < found["r"] - 0.1


def test_an_interval_counts_people_and_not_their_recordings():
    values = np.random.default_rng(0).normal(size=40)
    tally = Tally("t", (), {}, 0)
    tally.add(
        (("r",), HELD_OUT, f"p{i}", value) for i, value in enumerate(values) for _ in range(9)
    )

    mean, low, high = tally.interval(("r",), HELD_OUT)

    assert mean == pytest.approx(values.mean())
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.1)


def test_folds_hold_each_person_out_once():
    assert sorted(name for held in folds("abcabdefg", 3) for name in held) == list("abcdefg")
    assert folds("aa", 0) == []
    assert folds("ecadbe") == [{"e", "b"}, {"c"}, {"a"}, {"d"}]


def test_the_ridge_finds_a_line_and_ignores_missing_and_constant_inputs():
    x = np.column_stack([np.random.default_rng(0).normal(3, 2, 400), np.ones(400)])

    ridge, constant = fit_baselines([(x, 2 * x[:, :1] + 1)])

    mean = 2 * x[:, 0].mean() + 1
    assert ridge(np.array([[5, 1e6], [np.nan, 1]]))[:, 0] == pytest.approx([11, mean], rel=0.02)
    assert constant(x[:1]).item() == pytest.approx(mean)


def test_the_time_prior_is_the_divergence_from_a_dense_ou_process():
    rng = np.random.default_rng(0)
    time_s, mean, variance = np.sort(rng.random(6)), rng.normal(size=(6, 1)), rng.random((6, 1))
    kernel = np.exp(-abs(time_s - time_s[:, None]) / action_space.TIME_CONSTANT_S)
    cross = np.linalg.inv(kernel).diagonal() @ variance[:, 0] / 2
    cross -= stats.multivariate_normal(cov=kernel).logpdf(mean[:, 0])
    q = SimpleNamespace(
        mean=SimpleNamespace(values=mean), variance=SimpleNamespace(values=variance)
    )

    found = action_space.TimePrior([time_s]).KL_divergence(q)

    assert found == pytest.approx(cross - stats.norm(scale=variance**0.5).entropy().sum())


def test_gpy_follows_the_time_priors_gradients():
    rng = np.random.default_rng(0)
    clips = [(np.arange(12) / 10, rng.normal(size=(12, 4))) for _ in range(2)]

    assert action_space.build(clips, 0).X.checkgrad()

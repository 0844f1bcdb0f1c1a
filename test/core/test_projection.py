import numpy as np
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from affect_core.projection import PENALTIES, fit_ppca, fit_supervised, ridge


def test_ppca_matches_scikit_learn_up_to_sign():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(500, 9)) @ rng.normal(size=(9, 9))
    expected = PCA(4).fit_transform((x - x.mean(0)) / x.std(0))

    projection, y = fit_ppca(x, np.eye(9))

    assert_allclose(abs(y), abs(expected / expected.std(0)), atol=1e-8)
    assert_allclose(projection(x), y, atol=1e-10)


def test_ridge_estimates_each_person_from_the_others():
    rng = np.random.default_rng(1)
    z, people = rng.normal(size=(100, 30)), np.arange(100) // 20
    targets = z[:, :2] + 2 * rng.normal(size=(100, 2))
    tries = [
        cross_val_predict(Ridge(each, fit_intercept=False), z, targets, cv=PredefinedSplit(people))
        for each in PENALTIES
    ]

    assert_allclose(
        ridge(z, targets, people)[1], min(tries, key=lambda t: ((t - targets) ** 2).sum())
    )


def test_supervised_projection_keeps_a_faint_signal_and_flags_bad_rows():
    rng = np.random.default_rng(2)
    labels = rng.normal(size=(2000, 2))
    loud = rng.normal(size=(2000, 5)).repeat(4, 1) + 0.1 * rng.normal(size=(2000, 20))
    x = np.column_stack([labels + 0.2 * rng.normal(size=labels.shape), loud, np.ones(2000)])

    projection, y = fit_supervised(x, labels, loud[:, ::4], np.arange(2000))

    assert np.corrcoef(y[:, 0], labels[:, 0])[0, 1] > 0.95
    assert_allclose(np.cov(y.T, bias=True), np.eye(y.shape[1]), atol=1e-8)
    assert np.isfinite(projection(np.where(np.arange(23) == 3, 99, x[0]))).all()
    assert np.isnan(projection(np.where(np.arange(23) < 5, 99, x[0]))).all()
    assert np.isnan(projection(np.where(np.arange(23) == 3, np.nan, x[0]))).all()

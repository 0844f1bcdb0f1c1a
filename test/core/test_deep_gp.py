import GPy
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from affect_core.belief import summarise
from affect_core.deep_gp import training
from affect_core.deep_gp.lattice import ACTION, AFFECT, regress


def observations(lattice, rng):
    nodes = rng.integers(lattice.size, size=300)
    x = lattice.nodes[nodes] / lattice.reach
    y = np.sin(3 * x[:, :1]) * x[:, 1:] + 0.3 * rng.normal(size=(300, 1))
    counts, sums = (np.bincount(nodes, w, lattice.size) for w in (None, y[:, 0]))
    return lattice.nodes[nodes], y, counts, sums[:, None]


def gpy(x, y, lengthscales):
    kernel = GPy.kern.RBF(2, lengthscale=lengthscales, ARD=True)
    return GPy.models.GPRegression(x, y, kernel, noise_var=0.2)


@pytest.mark.parametrize(("lattice", "scales"), [(AFFECT, [0.4, 0.9]), (ACTION, [2.0, 0.8])])
def test_a_layer_matches_gpy(lattice, scales):
    x, y, counts, sums = observations(lattice, np.random.default_rng(0))
    mean, variance = gpy(x, y, scales).predict_noiseless(lattice.nodes)

    ours = regress(lattice, np.array(scales), counts, sums, np.array([0.2]))

    assert_allclose(ours.mean, mean, atol=5e-3)
    assert_allclose(ours.variance, variance, atol=2e-3)


def test_evidence_ranks_lengthscales_as_gpy_does():
    x, y, counts, sums = observations(AFFECT, np.random.default_rng(1))
    tries = np.array([[0.3, 0.3], [0.5, 1.5], [1.5, 0.5]])

    ours = [regress(AFFECT, each, counts, sums, np.array([0.2])).evidence for each in tries]

    assert_allclose(
        np.diff(ours), np.diff([gpy(x, y, each).log_likelihood() for each in tries]), atol=0.1
    )


def posterior(gp, y):
    belief = gp.prior * gp.affect_likelihood(gp.action_likelihood(y))
    return summarise(belief / belief.sum(), np.ones(2))


def linear_gaussian(rng, n=6000):
    labels, mixing = 0.25 * rng.normal(size=(n, 2)), np.array([[3.5, 0, 1], [0, 3.5, -1]])
    return labels, labels @ mixing + 0.5 * rng.normal(size=(n, 3)), mixing


@pytest.mark.parametrize("gaussian_link", [False, True])
def test_inversion_of_linear_gaussian_data_matches_the_closed_form(gaussian_link):
    labels, y, mixing = linear_gaussian(np.random.default_rng(2))
    covariance = np.linalg.inv(np.eye(2) / 0.25**2 + mixing @ mixing.T / 0.5**2)

    gp = training.fit(labels, y, y, gaussian_link=gaussian_link)

    for point in np.array([[0, 0, 0], [1, -0.5, 0.4], [-0.8, 0.9, -0.5]]):
        mean, spread, _ = posterior(gp, point)
        assert_allclose(mean, covariance @ mixing @ point / 0.5**2, atol=0.04)
        assert_allclose(np.sqrt(spread.diagonal()), np.sqrt(covariance.diagonal()), rtol=0.2)
    assert_allclose(gp.link.sum(1), 1, rtol=1e-5)
    at = AFFECT.nearest(np.array([0.25, -0.25]))
    assert_allclose(gp.affect_moments[at, :3], [0.25, -0.25] @ mixing, atol=0.15)


def test_ard_switches_off_an_axis_that_explains_nothing():
    rng = np.random.default_rng(3)
    labels = rng.uniform(-1, 1, (3000, 2))
    y = np.column_stack([np.sin(4 * labels[:, 0]), np.cos(4 * labels[:, 0])]) * 1.4

    valence, arousal = training.fit(labels, y + 0.2 * rng.normal(size=y.shape), y).lengthscales[0]

    assert arousal > 2 * valence


def test_shuffled_labels_give_the_prior_with_honest_bands():
    rng = np.random.default_rng(4)
    labels, y, _ = linear_gaussian(rng)
    labels = rng.permutation(labels)
    gp = training.fit(labels[500:], y[500:], y[500:])

    means, _, bands = map(np.array, zip(*(posterior(gp, each) for each in y[:500]), strict=True))

    assert means.std(0).max() < 0.04
    covered = ((bands[..., 0] <= labels[:500]) & (labels[:500] <= bands[..., 1])).mean(0)
    assert ((covered > 0.85) & (covered < 0.95)).all()


@pytest.mark.parametrize("y", [np.nan, 1e3, -np.inf])
def test_wild_features_are_no_evidence(toy, y):
    with np.errstate(invalid="ignore"):
        assert toy.face.gp.action_likelihood(np.full(toy.face.gp.features.shape[1], y)) is None


def test_summary_of_a_gaussian_belief():
    law = multivariate_normal([0.2, -0.1], [[0.04, 0.01], [0.01, 0.02]])
    belief = law.pdf(AFFECT.nodes)

    mean, covariance, band = summarise(belief / belief.sum(), np.array([1, 0.5]))

    assert_allclose(mean, [0.2, -0.05], atol=1e-3)
    assert_allclose(covariance, [[0.04, 0.005], [0.005, 0.005]], atol=5e-4)
    assert_allclose(band[0], 0.2 + 1.645 * 0.2 * np.array([-1, 1]), atol=0.01)

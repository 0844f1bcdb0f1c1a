import numpy as np
import pytest
from numpy.testing import assert_allclose

from affect_core import ou_map

OFFSET, GAIN = np.array([0.1, -0.2]), np.array([[0.8, 0.2], [-0.3, 0.5]])
TAU_S, RESIDUAL_SD, NOISE_SD = np.array([3.0, 8.0]), np.array([0.2, 0.1]), np.array([0.05, 0.08])


def recording(rng, rows=1500):
    steps_s = rng.uniform(0.2, 1.0, rows)
    residual = [RESIDUAL_SD * rng.normal(size=2)]
    for kept in np.exp(-steps_s[1:, None] / TAU_S):
        residual.append(
            kept * residual[-1] + RESIDUAL_SD * np.sqrt(1 - kept**2) * rng.normal(size=2)
        )
    time_s = np.cumsum(steps_s)
    latent = 0.4 * np.sin(time_s[:, None] / [5, 13] + rng.uniform(0, 6, 2))
    ratings = OFFSET + latent @ GAIN.T + residual + NOISE_SD * rng.normal(size=(rows, 2))
    ratings[100:130] = np.nan
    return time_s, latent, ratings


def test_the_map_recovers_planted_values():
    rng = np.random.default_rng(0)

    found = ou_map.fit([recording(rng) for _ in range(10)])

    assert_allclose(found.offset, OFFSET, atol=0.02)
    assert_allclose(found.gain, GAIN, atol=0.05)
    assert_allclose(found.time_constant_s, TAU_S, rtol=0.15)
    assert_allclose(found.residual_variance, RESIDUAL_SD**2, rtol=0.15)
    assert_allclose(found.noise_variance, NOISE_SD**2, rtol=0.15)
    _, latent, ratings = recording(rng, 8000)
    assert_allclose(np.nanstd(ratings - found(latent), 0), found.sd, rtol=0.1)


def test_the_precision_inverts_the_kernel_of_independent_recordings():
    times_s = [np.array([0.0, 0.3, 1.5]), np.array([0.1, 2.0])]
    time_s, which = np.concatenate(times_s), np.array([0, 0, 0, 1, 1])
    kernel = np.exp(-abs(time_s - time_s[:, None]) / 2) * (which == which[:, None])

    precision, log_determinant = ou_map.ou_precision(ou_map.joined_steps(times_s), 2.0)

    assert_allclose(precision.toarray(), np.linalg.inv(kernel), atol=1e-12)
    assert log_determinant == pytest.approx(np.linalg.slogdet(kernel)[1])


def test_too_few_ratings_are_refused():
    with pytest.raises(ValueError, match="only 5 estimates"):
        ou_map.fit([(np.arange(5.0), np.zeros((5, 2)), np.zeros((5, 2)))])


def test_jitter_in_the_latent_course_does_not_collapse_the_gain():
    rng = np.random.default_rng(1)
    time_s = np.arange(3000.0)
    ratings = 0.5 * np.sin(time_s[:, None] / [40, 57])
    latent = ratings + rng.normal(0, 0.1, ratings.shape)

    assert_allclose(ou_map.fit([(time_s, latent, ratings)]).gain, np.eye(2), atol=0.1)

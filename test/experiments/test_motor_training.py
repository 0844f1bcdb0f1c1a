import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

from affect_core.motor_training import Noise, fit, smooth


def system(steps_s, q):
    return (
        np.array([[[1, dt], [0, 1]] for dt in steps_s]),
        q * np.array([[[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]] for dt in steps_s]),
    )


def simulate(rng, frames, q, variance):
    steps_s = rng.uniform(0.02, 0.06, frames)
    state, positions = rng.normal(size=2), []
    for A, Q in zip(*system(steps_s, q), strict=True):
        positions.append(state[0])
        state = A @ state + np.linalg.cholesky(Q) @ rng.normal(size=2)
    return np.cumsum(steps_s) - steps_s, positions + rng.normal(0, variance**0.5, frames)


def oracle(time_s, observed, variances, q):
    """statsmodels on observations (n, k) of the position, with variances (n, k)."""
    k = observed.shape[1]
    A, Q = system(np.append(np.diff(time_s), 1), q)
    model = KalmanSmoother(k, 2, tolerance=0)
    model.bind(np.ascontiguousarray(observed))
    model["design"], model["selection"] = np.tile([1.0, 0.0], (k, 1)), np.eye(2)
    model["transition"], model["state_cov"] = np.moveaxis(A, 0, -1), np.moveaxis(Q, 0, -1)
    model["obs_cov"] = np.moveaxis(variances[:, None] * np.eye(k), 0, -1)
    model.initialize_known(np.zeros(2), np.eye(2))
    return model


def test_both_passes_match_statsmodels_with_gaps_and_a_top_down_term():
    rng = np.random.default_rng(0)
    time_s, measured = simulate(rng, 80, 3.0, 0.01)
    expected, doubt = measured + rng.normal(0, 0.2, 80), rng.uniform(0.02, 0.1, 80)
    measured[20:27] = expected[25:31] = np.nan
    variances = np.column_stack([np.full(80, 0.01), doubt])
    theirs = oracle(time_s, np.column_stack([measured, expected]), variances, 3.0).smooth()

    top_down = np.column_stack([expected, doubt])[..., None]
    ours = smooth(time_s, measured[:, None], Noise(3.0, 0.01), top_down)

    assert_allclose(ours.filtered.mean[:, 0], theirs.filtered_state.T, atol=1e-7)
    assert_allclose(ours.smoothed.mean[:, 0], theirs.smoothed_state.T, atol=1e-7)
    assert_allclose(ours.smoothed.covariance[:, 0], theirs.smoothed_state_cov.T, atol=1e-7)


def test_em_ends_at_the_maximum_of_the_statsmodels_likelihood():
    rng = np.random.default_rng(1)
    recordings = [simulate(rng, frames, 2.0, 0.002) for frames in (50, 50, 50, 31)]

    def cost(logs):
        q, variance = np.exp(logs)
        return -sum(
            oracle(time_s, x[:, None], np.full((len(x), 1), variance), q).loglike()
            for time_s, x in recordings
        )

    best = np.exp(minimize(cost, np.log([1, 0.01]), method="Nelder-Mead").x)
    ours = fit([(time_s, x[:, None]) for time_s, x in recordings])

    assert_allclose([*ours.acceleration, *ours.measurement_variance], best, rtol=0.02)


@pytest.mark.parametrize(("q", "variance"), [(0.3, 1e-4), (40.0, 4e-3)])
def test_em_recovers_planted_noises(q, variance):
    rng = np.random.default_rng(2)
    recordings = [simulate(rng, 50, q, variance) for _ in range(40)]

    learnt = fit([(time_s, x[:, None]) for time_s, x in recordings])

    assert_allclose(learnt.acceleration, q, rtol=0.2)
    assert_allclose(learnt.measurement_variance, variance, rtol=0.1)


def test_recordings_without_a_face_are_refused():
    with pytest.raises(ValueError, match="no recording shows a face"):
        fit([(np.arange(30.0), np.full((30, 2), np.nan))])

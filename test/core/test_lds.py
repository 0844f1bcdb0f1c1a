import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_discrete_lyapunov
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

from affect_core.lds import START_VARIANCE, Filter, LinearSystem
from affect_core.lds_training import Expectations, fit, smooth

A = np.array([[0.8, 0.3, 0], [-0.3, 0.8, 0], [0, 0, 0.5]])
B = np.array([[1.0, 0], [0, -0.7], [0.5, 0.5]])
C = np.random.default_rng(0).normal(size=(8, 3))
RHO = np.linspace(2, 6, 8)


def simulate(steps, seed=1):
    rng, state, windows = np.random.default_rng(seed), np.zeros(3), []
    inputs = rng.normal(size=(steps, 2))
    for u in inputs:
        state = A @ state + B @ u + rng.normal(size=3)
        windows.append(C @ state + rng.normal(size=8) / np.sqrt(RHO))
    return np.array(windows), inputs


def statsmodels(windows, inputs):
    """Its first state is v(0), which has no window."""
    oracle = KalmanSmoother(8, 3, design=C, obs_cov=np.diag(1 / RHO), transition=A)
    oracle.bind(np.vstack([np.full(8, np.nan), windows]))
    oracle["selection"] = oracle["state_cov"] = np.eye(3)
    oracle["state_intercept"] = np.asfortranarray(B @ np.vstack([inputs, np.zeros(2)]).T)
    oracle.initialize_known(np.zeros(3), START_VARIANCE * np.eye(3))
    return oracle.smooth()


@pytest.mark.parametrize("steps", [12, 300])
def test_smoother_matches_statsmodels_when_the_parameters_are_certain(steps):
    windows, inputs = simulate(steps)
    W, expected = np.hstack([A, B]), statsmodels(windows, inputs)

    q = smooth(Expectations(W, W.T @ W, C.T * RHO, (C.T * RHO) @ C), windows, inputs)

    assert_allclose(q.means, expected.smoothed_state.T, atol=1e-7)
    assert_allclose(q.before, expected.smoothed_state_cov[..., :-1].sum(-1), atol=1e-6)
    assert_allclose(q.after, expected.smoothed_state_cov[..., 1:].sum(-1), atol=1e-6)
    assert_allclose(q.across, expected.smoothed_state_autocov[..., :-1].sum(-1), atol=1e-6)


def test_uncertain_parameters_act_as_extra_measurements_of_zero():
    """E[WᵀW] − WᵀW = LLᵀ adds ‖Lᵀz‖² to the energy, which dense least squares can solve."""
    windows, inputs = simulate(9)
    W, L = np.hstack([A, B]), 0.4 * np.random.default_rng(2).normal(size=(5, 5))
    pick = np.eye(30).reshape(10, 3, 30)
    rows, values = [pick[0] / np.sqrt(START_VARIANCE)], [np.zeros(3)]
    for t, (r, u) in enumerate(zip(windows, inputs, strict=True)):
        rows += [
            pick[t + 1] - A @ pick[t],
            np.sqrt(RHO)[:, None] * C @ pick[t + 1],
            L[:3].T @ pick[t],
        ]
        values += [B @ u, np.sqrt(RHO) * r, -L[3:].T @ u]
    expected = np.linalg.lstsq(np.vstack(rows), np.concatenate(values))[0]

    q = smooth(Expectations(W, W.T @ W + L @ L.T, C.T * RHO, (C.T * RHO) @ C), windows, inputs)

    assert_allclose(q.means.ravel(), expected, atol=1e-8)


def test_filter_matches_statsmodels_through_a_gap():
    windows, inputs = simulate(40)
    windows[10:15] = np.nan
    running = Filter(LinearSystem(A, B, C, RHO))

    states = [running.step(None if np.isnan(each).any() else each) for each in windows]

    assert_allclose(states, statsmodels(windows, 0 * inputs).filtered_state.T[1:], atol=1e-7)


def test_planted_parameters_are_recovered_up_to_a_rotation_of_the_states():
    windows, inputs = zip(*(simulate(1500, seed) for seed in range(3)), strict=True)

    learnt = fit(windows, inputs, states=3)

    poles = np.sort_complex(np.linalg.eigvals(learnt.transition))
    assert_allclose(poles, np.sort_complex(np.linalg.eigvals(A)), atol=0.03)
    assert_allclose(learnt.precision, RHO, rtol=0.12)
    assert_allclose(learnt.emission @ learnt.control, C @ B, atol=0.15)
    assert_allclose(learnt.emission @ learnt.emission.T, C @ C.T, atol=0.08 * abs(C @ C.T).max())


def test_windows_that_span_few_dimensions_keep_their_variance():
    windows = np.random.default_rng(3).normal(size=(2000, 2)).repeat(7, 1)

    learnt = fit([windows])

    states = solve_discrete_lyapunov(learnt.transition, np.eye(7))
    assert_allclose((learnt.emission @ states @ learnt.emission.T).diagonal(), 1, atol=0.1)

import numpy as np
from numpy.testing import assert_allclose
from statsmodels.tsa.statespace.kalman_filter import KalmanFilter

from affect_core.motor import MotorState


def test_top_down_filter_matches_statsmodels_on_stacked_measurements():
    rng, dt, q, variances = np.random.default_rng(0), 0.04, 3.0, [0.002, 0.05]
    stacked = rng.normal(size=(60, 2))
    stacked[20:30, 0] = np.nan  # The face is hidden, and the prediction from above goes on.
    oracle = KalmanFilter(
        2, 2, design=[[1, 0], [1, 0]], obs_cov=np.diag(variances), selection=np.eye(2)
    )
    oracle["transition"] = [[1, dt], [0, 1]]
    oracle["state_cov"] = q * np.array([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]])
    oracle.initialize_known(np.zeros(2), np.eye(2))
    oracle.bind(stacked)
    expected = oracle.filter()

    state = MotorState.unknown(1)
    for t, (below, above) in enumerate(stacked):
        state = state.correct(above, variances[1])
        state = state if np.isnan(below) else state.correct(below, variances[0])
        assert_allclose(
            [*state.position, *state.velocity], expected.filtered_state[:, t], atol=1e-7
        )
        assert_allclose(state.covariance, expected.filtered_state_cov[0, 1, t], atol=1e-7)
        state = state.predict(dt, q)

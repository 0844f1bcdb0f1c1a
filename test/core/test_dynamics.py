import numpy as np
from numpy.testing import assert_allclose

from affect_core.deep_gp.lattice import AFFECT
from affect_core.dynamics import Dynamics

DYNAMICS = Dynamics(np.array([0.1, -0.05]), np.array([0.25, 0.2]), 5.0)


def test_two_predictions_equal_one_of_their_sum():
    message = np.random.default_rng(0).uniform(size=AFFECT.size)

    twice = DYNAMICS.predict(DYNAMICS.predict(message, 0.03), 1.2)

    assert_allclose(twice, DYNAMICS.predict(message, 1.23), rtol=1e-9)


def test_a_flat_message_stays_flat_and_a_long_gap_flattens_any():
    assert_allclose(DYNAMICS.predict(np.ones(AFFECT.size), 0.7), 1, rtol=1e-9)
    late = DYNAMICS.predict(np.random.default_rng(0).uniform(size=AFFECT.size), 1e6)
    assert_allclose(late, late[0], rtol=1e-9)


def test_the_mean_reverts_as_an_ou_process_with_jumps_does():
    near = abs(AFFECT.nodes).max(1) < 0.5
    offset = AFFECT.nodes[:, 0] - 0.1

    expected_later = DYNAMICS.predict(offset + 2, 2.0) - 2

    assert_allclose(expected_later[near], offset[near] * np.exp(-2 / 5 - 2 / 10), atol=0.005)


def test_the_time_constant_comes_from_the_labels_autocorrelation():
    assert_allclose(Dynamics.fit(np.eye(2), np.exp(-4 / 30)).time_constant_s, 30)

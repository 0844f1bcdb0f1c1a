from math import inf, nan

import numpy as np
import pytest

from affect_sim.head import Head


def track(target, times):
    head = Head()
    head.move(target)
    angles = []
    for time_s in times:
        head.step(time_s)
        angles.append(head.state.neck_deg)
    return np.array(angles)


def test_the_neck_arrives_exactly_without_overshoot_or_haste():
    yaw = track((0, 0, 40), np.arange(0, 2, 0.01))[:, 2]
    speeds = np.diff(yaw) / 0.01
    assert yaw[-1] == 40
    assert speeds.min() == 0
    assert speeds.max() == pytest.approx(100)


def test_the_path_does_not_depend_on_the_step():
    fine, coarse = (track((-20, 3, 30), np.linspace(0, 0.2, n))[-1] for n in (101, 2))
    assert fine == pytest.approx(coarse)


def test_targets_are_held_to_the_limits_and_nan_is_ignored():
    assert track((90, nan, -500), [0, 5])[-1].tolist() == [22, 0, -45]


def test_time_may_go_back_leap_or_be_nonsense():
    yaw = track((0, 0, 40), [100, 100.1, 3, nan, inf, 3, 3.1, 1e300])[:, 2]
    assert yaw == pytest.approx([0, 10, 10, 10, 10, 10, 20, 40])


def test_lids_take_a_moment_to_shut():
    head = Head()
    head.step(0)
    head.apply("S24")
    head.step(0.05)
    assert 0.5 < head.state.lids < 1

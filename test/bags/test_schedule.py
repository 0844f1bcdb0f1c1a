import math

import pytest

from affect_lab.bags.schedule import Schedule

S = 10**9


def test_a_new_rate_holds_from_the_moment_of_the_change():
    schedule = Schedule(2.0)
    schedule.set(10 * S, 100.0)
    assert schedule.wait_s(14 * S, 100.5) == pytest.approx(1.5)
    schedule.change(101.0, rate=0.5)
    assert schedule.wait_s(14 * S, 101.0) == pytest.approx(4.0)


def test_a_pause_takes_none_of_the_bag_s_time():
    schedule = Schedule(1.0)
    schedule.change(1.0, paused=True)
    assert schedule.wait_s(0, 30.0) == math.inf
    schedule.change(60.0, paused=False)
    assert schedule.wait_s(3 * S, 60.0) == pytest.approx(2.0)


def test_a_short_delay_is_made_up_and_a_long_one_is_not():
    schedule = Schedule(1.0)
    assert schedule.wait_s(1 * S, 1.1) == 0
    assert schedule.wait_s(2 * S, 1.1) == pytest.approx(0.9)
    assert schedule.wait_s(2 * S, 9.0) == 0
    assert schedule.wait_s(3 * S, 9.0) == pytest.approx(1.0)

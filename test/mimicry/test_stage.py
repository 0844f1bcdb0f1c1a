from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affect_core.stage import CoreAffect
from affect_mimicry.command import Command
from affect_mimicry.frames import SIMULATOR_LIDS, encode
from affect_mimicry.parts import THRESHOLD
from affect_mimicry.stage import Mimicry
from synthetic import showing


def seeing(observer, name, **changes):
    return replace(CoreAffect(observer).step(0.0, showing(observer, name)), **changes)


def play(affects, stage=None, start_s=0.0):
    stage = stage or Mimicry()
    return [stage.step(start_s + i / 30, affect) for i, affect in enumerate(affects)]


@pytest.mark.parametrize(
    ("name", "brow", "mouth"),
    [
        ("neutral", "level", "flat"),
        ("happiness", "level", "smile"),
        ("sadness", "inner_raised", "frown"),
        ("surprise", "arch", "open"),
        ("anger", "lowered", "frown"),
        ("fear", "inner_raised", "open"),
    ],
)
def test_each_expression_has_its_own_face_within_a_fifth_of_a_second(observer, name, brow, mouth):
    shown = play([seeing(observer, name)] * 6)[-1]

    assert (shown.left_brow, shown.right_brow, shown.mouth) == (brow, brow, mouth)


def test_parts_move_by_themselves(observer):
    smile, frown = seeing(observer, "happiness"), seeing(observer, "anger")
    mixed = replace(smile, actions=np.append(frown.actions[:6], smile.actions[6:]))

    shown = play([mixed] * 10)[-1]

    assert (shown.left_brow, shown.mouth) == ("lowered", "smile")


def test_a_reading_that_hovers_at_the_threshold_does_not_flicker(observer):
    smile = seeing(observer, "happiness")
    strengths = THRESHOLD + 0.06 * np.random.default_rng(0).normal(size=900)

    shown = play(
        [replace(smile, actions=smile.actions / smile.actions.max() * each) for each in strengths]
    )

    assert len(list(groupby(each.mouth for each in shown))) <= 3


def test_the_robot_holds_for_a_second_and_then_relaxes(observer):
    smile = seeing(observer, "happiness", pose=np.radians([20, 10, 5]))

    shown = play([smile] * 60 + [replace(smile, face=False)] * 150)

    assert {each.mouth for each in shown[10:90]} == {"smile"}
    assert shown[89].neck_deg == pytest.approx([8, -4, -16], abs=0.01)
    assert replace(shown[-1], neck_deg=(0, 0, 0)) == Command()
    assert shown[-1].neck_deg == pytest.approx([0, 0, 0], abs=0.01)


def test_without_the_mirror_the_robot_turns_to_its_own_side(observer):
    turned = seeing(observer, "neutral", pose=np.radians([20, 10, 5]))

    shown = play([turned] * 90, Mimicry(neck_gain=1, mirror=False))[-1]

    assert shown.neck_deg == pytest.approx([10, 5, 20], abs=0.01)


@given(
    st.lists(
        st.tuples(st.floats() | st.floats(0, 2), st.floats(width=32), st.floats(width=32)),
        max_size=40,
    )
)
def test_no_input_takes_the_neck_past_its_limits_or_its_speed(observer, steps):
    stage, affect, last = Mimicry(neck_gain=1.5), seeing(observer, "neutral"), np.zeros(3)
    for time_s, action, angle in steps:
        wild = replace(affect, actions=np.full(14, action), pose=np.full(3, angle))

        neck = np.array(stage.step(time_s, wild).neck_deg)

        assert (neck >= [-28, -20, -42]).all()
        assert (neck <= [20, 20, 42]).all()
        assert abs(neck - last).max() <= 10 + 1e-9
        last = neck


def test_frames_for_each_kind_of_head():
    smile = Command(mouth="smile", eyelids=1.0)

    assert encode(smile, "classic") == ["M0B", "L02", "R02"]
    assert encode(smile, "classic", SIMULATOR_LIDS)[-1] == "S48"
    assert encode(smile, "rfe", SIMULATOR_LIDS) == ["Z010300044444010300044444010300045645"]

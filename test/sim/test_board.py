from copy import deepcopy
from math import nan

import pytest

from affect_sim.board import answer
from affect_sim.head import Head


@pytest.mark.parametrize(
    "request_",
    [
        [],
        ["get"],
        ["get", "enc"],
        ["get", "enc", 6],
        ["get", "torq", 0],
        ["set", "pos", -1, 5.0],
        ["set", "pos", 0],
        ["set", "pos", 0, "up"],
        ["set", "poss", 5.0],
        ["set", "poss", [5.0, 5.0]],
        ["set", "posg", 2, [0, 1], [5.0, nan]],
        ["set", "posg", 3, [0, 1], [5.0, 5.0]],
        ["set", "posg", 2, [0, [1]], [5.0, 5.0]],
        ["set", "enc", 0, 5.0],
        ["set", "icmd", "cmog", 2, [0, 1], ["idl", "vel"]],
    ],
)
def test_a_bad_request_fails_and_changes_nothing(request_):
    joints = Head().joints
    before = deepcopy(joints)
    assert answer(joints, request_) == "[fail]"
    assert joints == before

"""What a person facing the robot sees: its left is on the picture's right, and rows run down."""

import os
import subprocess
import sys
from contextlib import closing
from itertools import count

import numpy as np
import pytest

from affect_sim.head import Head


@pytest.fixture(scope="module")
def look():
    clock = count(0, 10)

    def look(frames, neck=(0, 0, 0), eyes=(0, 0, 0)):
        for frame in f"L00 R00 M00 S48 {frames}".split():
            head.apply(frame)
        head.move(neck)
        for joint, target in zip(head.joints[3:], eyes, strict=True):
            joint.aim(target)
        head.step(next(clock))
        head.step(next(clock))
        return head.render().astype(int)

    with closing(Head()) as head:
        yield look


def lit(look, frames, **pose):
    """Columns and rows of the pixels that some frames turn red."""
    change = look(frames, **pose) - look("", **pose)
    rows, columns = np.nonzero(change[..., 0] - change[..., 1] > 120)
    assert len(rows) > 100
    return columns, rows


def slope_and_sag(columns, rows):
    """How far the picture's right end is above the left, and the middle below both, in pixels."""
    curve, slope, _ = np.polyfit((columns - columns.mean()) / np.ptp(columns), rows, 2)
    return -slope, -curve / 4


def pupils(picture):
    return np.nonzero(picture[100:220, 100:260].max(axis=2) < 12)[::-1]


def test_the_left_brow_is_on_the_robots_own_left(look):
    assert lit(look, "L02")[0].min() > 180 > lit(look, "R02")[0].max()


@pytest.mark.parametrize(("side", "outwards"), [("L", 1), ("R", -1)])
def test_the_four_brows_have_their_shapes(look, side, outwards):
    arch, inner, level, lowered = (lit(look, side + code) for code in ("08", "04", "02", "01"))
    assert slope_and_sag(*arch)[1] < -8
    assert arch[1].mean() < level[1].mean() - 12
    assert outwards * slope_and_sag(*inner)[0] < -15
    assert np.abs(slope_and_sag(*level)).max() < 4
    assert outwards * slope_and_sag(*lowered)[0] > 15


def test_the_four_mouths_have_their_shapes(look):
    smile, flat, frown, wide = (lit(look, frame) for frame in ("M0B", "M08", "M38", "M16"))
    assert slope_and_sag(*smile)[1] > 12
    assert np.ptp(flat[1]) < 10
    assert slope_and_sag(*frown)[1] < -12
    assert np.ptp(wide[1]) > 28
    assert np.hypot(wide[0] - wide[0].mean(), wide[1] - wide[1].mean()).min() > 8


def test_each_bit_of_the_mouth_shows_alone(look):
    rows = [look(f"M{1 << bit:02X}") - look("") for bit in range(6)]
    heights = [np.nonzero(change[..., 1] < -100)[0].mean() for change in rows]
    assert heights[0] < heights[1] < heights[3] < heights[4] < heights[5]


def test_positive_pitch_looks_up(look):
    assert lit(look, "M08", neck=(15, 0, 0))[1].mean() < lit(look, "M08")[1].mean() - 15


def test_positive_roll_leans_to_its_right(look):
    columns, rows = lit(look, "L02 R02", neck=(0, 15, 0))
    assert columns.mean() < 160
    assert slope_and_sag(columns, rows)[0] > 20


def test_positive_yaw_turns_to_its_left(look):
    assert lit(look, "M08", neck=(0, 0, 20))[0].mean() > 200


def test_eyes_look_up_right_and_inwards(look):
    ahead = pupils(look(""))
    assert pupils(look("", eyes=(15, 0, 0)))[1].mean() < ahead[1].mean() - 4
    assert pupils(look("", eyes=(0, 15, 0)))[0].mean() < ahead[0].mean() - 4
    assert np.ptp(pupils(look("", eyes=(0, 0, 30)))[0]) < np.ptp(ahead[0]) - 8


def test_lids_cover_the_pupils(look):
    wide, narrow, shut = (len(pupils(look(frame))[0]) for frame in ("S48", "S30", "S24"))
    assert wide > 1.1 * narrow > shut == 0


def test_an_rfe_head_shows_colour_at_the_size_asked_and_reuses_its_picture():
    with closing(Head("rfe", size=(250, 200))) as head:
        red = head.render()
        head.apply("C02")
        assert head.render() is red
        head.apply("C04")
        blue = head.render()
        head.apply("B00")
        dark = head.render()
    assert (red.shape, red.dtype) == ((200, 250, 3), np.uint8)
    blueness = [(p[..., 2].astype(int) - p[..., 0] > 120).sum() for p in (red, blue, dark)]
    assert blueness[0] == blueness[2] == 0 < blueness[1]


@pytest.mark.parametrize(
    "broken", [{"MUJOCO_GL": "disable"}, {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}]
)
def test_without_opengl_the_error_says_what_to_install(broken):
    script = "from affect_sim.head import Head; Head().render()"
    run = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | broken, capture_output=True, text=True
    )
    assert run.stderr.splitlines()[-1].startswith("OSError: Cannot draw the head")

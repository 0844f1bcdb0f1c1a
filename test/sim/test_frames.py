import pytest
from hypothesis import given
from hypothesis import strategies as st

from affect_sim.frames import Leds
from affect_sim.head import Head


def after(kind, *frames):
    head = Head(kind)
    for frame in frames:
        head.apply(frame)
    head.step(0)
    head.step(5)
    return head.state


@pytest.mark.parametrize(
    ("classic", "rfe", "part", "mask"),
    [
        ("L08", "L03", "left_brow", 0x11111),
        ("L04", "L06", "left_brow", 0x22222),
        ("R02", "R02", "right_brow", 0x44444),
        ("R01", "R04", "right_brow", 0x88888),
        ("M08", "M00", "mouth", 0x40640),
        ("M0B", "M01", "mouth", 0x45645),
        ("M38", "M02", "mouth", 0x70670),
        ("M16", "M03", "mouth", 0xAE9AE),
    ],
)
def test_both_kinds_light_the_same_leds_for_a_shape(classic, rfe, part, mask):
    assert getattr(after("classic", "L00", "R00", "M00", classic), part).mask == mask
    assert getattr(after("rfe", "Z" + "020300000000" * 3, rfe), part).mask == mask


def test_the_six_bits_of_a_classic_mouth_share_out_its_twenty_leds():
    masks = [after("classic", f"M{1 << bit:02X}").mouth.mask for bit in range(6)]
    assert sum(masks) == after("classic", "M3F").mouth.mask == 0xFFFFF


def test_one_z_frame_sets_each_part_its_own_way():
    state = after("rfe", "Z" + "010300011111" + "040500088888" + "030100045645")
    assert state.left_brow == Leds(0x11111, "white", 3)
    assert state.right_brow == Leds(0x88888, "blue", 5)
    assert state.mouth == Leds(0x45645, "lime", 1)


def test_expression_colour_and_brightness_reach_every_part():
    state = after("rfe", "E07", "C0F", "B01")
    assert state.left_brow == Leds(0x22222, "navy", 1)
    assert state.right_brow == Leds(0x88888, "navy", 1)
    assert state.mouth == Leds(0x70670, "navy", 1)


@pytest.mark.parametrize(("frame", "lids"), [("S24", 0), ("S36", 0.5), ("S00", 0), ("S70", 1)])
def test_lids_span_24_to_48_in_hex(frame, lids):
    assert after("classic", "S30", frame).lids == lids


@pytest.mark.parametrize(
    ("kind", "frame"),
    [("classic", f) for f in ("", "M", "M0", "M0b", "M0B\n", "M+1", "set mou hap", "E01", "C01")]
    + [("classic", "Z" + "010300011111" * 3), ("rfe", "Z" + "FF0300011111" * 3)]
    + [("rfe", f) for f in ("M0B", "E08", "B06", "C10", "S24", "Z01", "Z" + "010300011111" * 2)],
)
def test_a_frame_that_the_head_does_not_take_changes_nothing(kind, frame):
    assert after(kind, frame) == after(kind)


@given(st.sampled_from(["classic", "rfe"]), st.text() | st.from_regex("[A-Z][0-9A-F]{2}|Z.{36}"))
def test_no_frame_leaves_the_head_out_of_range(kind, frame):
    state = after(kind, frame)
    assert 0 <= state.lids <= 1
    assert all(leds.mask < 1 << 20 for leds in (state.left_brow, state.right_brow, state.mouth))


def test_an_unknown_kind_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="classic or rfe, got 'RFE'"):
        Head("RFE")

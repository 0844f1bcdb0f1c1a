import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from affect_core.stage import CoreAffect
from affect_core.types import ACTIONS, Body, BodyChannel
from synthetic import as_body, as_face, body_rows, course, face_rows, showing

RATE_HZ = 10


def session(seed, seconds=120, rr=0.15, eda=0.5):
    rng = np.random.default_rng(seed)
    time_s, labels = course(rng, seconds, RATE_HZ)
    signals = (body_rows(rng, labels[::RATE_HZ], strength) for strength in (rr, eda))
    return time_s, labels, face_rows(rng, labels), *signals


def play(observer, data, use="face rr eda", preset=None, every=1):
    time_s, _, faces, rr, eda = data
    stage, affects = CoreAffect(observer, preset), []
    for i in range(0, len(time_s), every):
        if i % RATE_HZ == 0:
            rows = (
                each[i // RATE_HZ] if name in use else None
                for name, each in (("rr", rr), ("eda", eda))
            )
            stage.add_body(time_s[i], as_body(*rows))
        affects.append(stage.step(time_s[i], as_face(faces[i]) if "face" in use else None))
    return affects


def means(affects):
    return np.array([each.mean for each in affects])


def rmse(observer, sessions, use, **options):
    errors = [
        means(play(observer, each, use, **options)) - each[1][:: options.get("every", 1)]
        for each in sessions
    ]
    return np.sqrt(np.mean(np.square(errors)))


@pytest.fixture(scope="module")
def sessions():
    return [session(seed) for seed in range(1, 4)]


def test_a_weak_channel_never_makes_the_face_worse(toy, sessions):
    alone = rmse(toy, sessions, "face")

    assert alone < 0.15
    for use in ("face rr", "face eda", "face rr eda"):
        assert rmse(toy, sessions, use) <= alone * 1.001


def test_the_body_alone_beats_knowing_nothing(toy, sessions):
    assert rmse(toy, sessions, "eda") < 0.95 * rmse(toy, sessions, "")


def test_a_missing_signal_equals_no_branch(toy, sessions):
    without = replace(toy, rr=None, eda=None)

    assert_allclose(
        means(play(toy, sessions[0], "face")), means(play(without, sessions[0])), atol=1e-12
    )


def test_the_frame_rate_hardly_matters(toy, sessions):
    assert abs(rmse(toy, sessions, "face", every=2) - rmse(toy, sessions, "face")) < 0.01


def test_later_input_never_changes_earlier_output(toy):
    first, other = session(1, 20), session(2, 20)
    spliced = [
        np.concatenate([a[: len(a) // 2], b[len(b) // 2 :]])
        for a, b in zip(first, other, strict=True)
    ]

    before, after = means(play(toy, first)), means(play(toy, spliced))

    assert_array_equal(before[:100], after[:100])
    assert abs(before[100:] - after[100:]).max() > 0.1


def test_the_printed_loop_is_seeded_and_overconfident(toy):
    data = session(1, 30)

    def coverage(affects):
        bands = np.array([each.band for each in affects])
        return ((bands[..., 0] <= data[1]) & (data[1] <= bands[..., 1])).mean()

    printed = play(toy, data, preset="paper")

    assert_array_equal(means(printed), means(play(toy, data, preset="paper")))
    assert coverage(printed) < 0.8 < coverage(play(toy, data))


def test_a_faulty_channel_does_not_move_the_estimate(toy):
    nan = np.full(14, np.nan)
    stage, silent = CoreAffect(toy), CoreAffect(toy)
    for each in (stage, silent):
        each.add_body(0.0, as_body(eda=session(1)[4][0]))
        each.step(0.0)

    stage.add_body(1.0, Body(eda=BodyChannel(np.nan, 0.0, nan, nan[:3], "flat")))

    assert_array_equal(stage.step(1.0).mean, silent.step(1.0).mean)


def test_a_body_window_waits_for_its_time_and_a_stale_one_is_dropped(toy):
    stage, body = CoreAffect(toy), as_body(eda=session(1)[4][0])
    stage.step(99.0)
    stage.add_body(5.0, body)
    stage.add_body(101.0, body)

    assert stage.step(100.5).evidence_age_s == np.inf
    assert stage.step(101.1).evidence_age_s == 0


def test_a_backward_stamp_or_a_new_person_starts_afresh(observer):
    fresh = CoreAffect(observer).step(0.0, showing(observer, "sadness"))
    for time_s, track in ((0.0, 1), (5.01, 2)):
        stage = CoreAffect(observer)
        stage.step(5.0, showing(observer, "happiness"))

        again = stage.step(time_s, showing(observer, "sadness", track))

        assert_allclose(again.mean, fresh.mean)
        assert_allclose(again.actions, fresh.actions)


def test_anger_and_fear_share_a_place_but_not_a_face_even_through_a_gap(observer):
    found = {}
    for name in ("anger", "fear"):
        stage = CoreAffect(observer)
        seen = stage.step(0.0, showing(observer, name))
        found[name] = seen.mean, dict(zip(ACTIONS, stage.step(1.0).actions, strict=True))
    (angry_at, angry), (afraid_at, afraid) = found.values()

    assert np.linalg.norm(angry_at - afraid_at) < 0.25
    assert angry["au04_brow_lower"] > 0.4 > 0.2 > angry["au01_inner_brow_raise"]
    assert afraid["au01_inner_brow_raise"] > 0.4 > afraid["au04_brow_lower"]


def test_another_tracker_is_refused_by_name(observer):
    with pytest.raises(ValueError, match=r"learnt from attention-mesh.*comes from openface"):
        CoreAffect(observer).step(0.0, as_face(np.zeros(22), tracker="openface"))


def test_memory_is_flat_over_a_long_stream(toy):
    _, _, faces, rr, eda = session(1, 10)
    stage, sizes = CoreAffect(toy), []
    tracemalloc.start()
    for second in range(1000):
        stage.add_body(second, as_body(rr[second % 10], eda[second % 10]))
        stage.step(second, as_face(faces[second % 100]))
        if second in (100, 999):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()

    assert sizes[1] - sizes[0] < 20_000


wild = st.none() | st.floats(width=32)


@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9) | st.floats(0, 3), wild, wild), max_size=12),
    st.sampled_from(["default", "paper"]),
)
def test_no_input_gives_an_invalid_estimate(toy, steps, preset):
    stage = CoreAffect(toy, preset)
    for time_s, face, body in steps:
        if body is not None:
            stage.add_body(time_s, as_body(np.full(17, body), np.full(17, body)))
        with np.errstate(all="ignore"):
            affect = stage.step(time_s, None if face is None else as_face(np.full(22, face)))

        assert (abs(affect.mean) <= 1).all()
        assert (np.linalg.eigvalsh(affect.covariance) > 0).all()
        assert np.isfinite(
            [affect.actions, affect.predicted_actions, affect.corrected_actions]
        ).all()
        assert np.isfinite(affect.eda_drive).all()

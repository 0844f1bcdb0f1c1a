import gc
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal

from affect_perception.body.chunks import Chunk, add_chunk
from affect_perception.body.sensing import BodySensing
from body.synthetic import beat_times, ecg, eda, numbers, sensed

ECG, EDA, BEATS = ecg(24, 360), eda(24, 15), beat_times(24)
ECG[4000:4500] = EDA[200:230] = np.nan


def stream(cuts, start=0.0, heart=ECG, skin=EDA, sensing=None):
    """Deliver both leads up to each cut, as drivers would."""
    sensing, bodies = sensing or BodySensing(), []
    for since, until in zip([0, *cuts], [*cuts, 24], strict=True):
        for add, rate, values in (sensing.add_ecg, 360, heart), (sensing.add_eda, 15, skin):
            first, stop = (int(np.ceil(edge * rate)) for edge in (since, until))
            add(start + first / rate, rate, values[first:stop])
        bodies += sensing.step(start + until)
    return bodies


cuts = st.lists(st.floats(0, 24), max_size=30).map(sorted)


@given(cuts, st.sampled_from([0.0, 0.37, 1_800_000_000.25]))
def test_any_chunking_gives_identical_results(cuts, start):
    assert_equal(numbers(stream(cuts, start)), numbers(stream([], start)))


def test_single_samples_give_identical_results():
    assert_equal(numbers(stream(np.arange(1, 24 * 360) / 360)), numbers(stream([])))


@given(cuts)
def test_any_chunking_of_beats_gives_identical_results(cuts):
    whole, pieces, bodies = BodySensing(), BodySensing(), []
    whole.add_beats(BEATS)
    for piece in np.split(BEATS, BEATS.searchsorted(cuts)):
        pieces.add_beats(piece)
        bodies += pieces.step()
    assert_equal(numbers(bodies + pieces.step(24)), numbers(whole.step(24)))


@given(st.integers(1, 23))
def test_later_input_never_changes_earlier_output(second):
    heart, skin = ECG.copy(), EDA.copy()
    heart[second * 360 :] += 3
    skin[second * 15 :] += 3
    changed = stream([], heart=heart, skin=skin)
    assert_equal(numbers(changed[:second]), numbers(stream([])[:second]))


def test_a_lead_that_arrives_late_is_waited_for():
    sensing, bodies = BodySensing(), []
    sensing.add_eda(0, 15, EDA[:1])
    for second in range(24):
        sensing.add_ecg(second, 360, ECG[360 * second :][:360])
        bodies += sensing.step()
        first = max(15 * second, 1)
        sensing.add_eda(first / 15, 15, EDA[first : 15 * second + 15])
        bodies += sensing.step()
    assert_equal(numbers(bodies), numbers(stream([])))


def test_a_lead_may_come_stall_go_and_return_without_holding_up_the_other():
    sensing, bodies, heart, skin = BodySensing(), {}, ecg(60), eda(60)
    for second in range(60):
        sensing.add_ecg(second, 250, heart[250 * second :][:250])
        if 10 <= second < 20 or second >= 45:
            sensing.add_eda(second, 40, skin[40 * second :][:40])
        bodies |= sensing.step()
        assert max(bodies) >= second - 1
    assert [bodies[t].eda and bodies[t].eda.fault[:3] for t in (5, 19, 25, 40, 55)] == [
        None,
        "",
        "gap",
        None,
        "",
    ]
    assert not any(bodies[t].rr.fault for t in range(5, 61))


def test_a_backward_stamp_starts_afresh():
    sensing = BodySensing()
    stream([], heart=2 * ECG[::-1], skin=EDA + 5, sensing=sensing)
    assert_equal(numbers(stream([3, 9], sensing=sensing)), numbers(stream([])))


def test_a_jump_of_years_yields_no_row_for_each_second_between():
    sensing = BodySensing()
    for start in 0, 1.8e9:
        sensing.add_eda(start, 40, eda(10))
    assert [time for time, _ in sensing.step()] == [*range(1, 21), *(1.8e9 + np.arange(1, 11))]


@pytest.mark.parametrize("drift", [0.997, 1.003])
def test_jittered_stamps_from_a_drifting_device_cause_no_fault(drift):
    rng, sensing, signal, bodies = np.random.default_rng(0), BodySensing(), ecg(400), []
    for at in range(0, len(signal), 50):
        sensing.add_ecg(drift * at / 250 + rng.uniform(0, 0.08), 250, signal[at : at + 50])
        bodies += sensing.step()
    assert bodies[-1][0] == pytest.approx(400 * drift, abs=1)
    assert not any(body.rr.fault for _, body in bodies[5:])


def test_memory_is_flat():
    sensing, heart, skin, used = BodySensing(), ecg(20), eda(20), []
    tracemalloc.start()
    for start in range(0, 600, 20):
        sensing.add_ecg(start, 250, heart)
        sensing.add_eda(start, 40, skin)
        sensing.step()
        if start in (200, 580):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 8000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 50, [1.0]), "needs a rate of 100"),
        ((0, np.nan, [1.0]), "needs a rate"),
        ((np.nan, 250, [1.0]), "finite"),
        (([2, 1], 250, [1.0, 1.0]), "rising"),
        (([1, 2], 250, [1.0]), "2 times for 1 values"),
        ((0, 250, np.ones((4, 2))), "one channel"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        BodySensing().add_ecg(*arguments)


@pytest.mark.parametrize(
    ("lead", "chunk"),
    [
        ("ecg", Chunk(0, 250, "microvolts", 1000 * ecg(24))),
        ("ecg", Chunk(BEATS[1], 0, "ms", 1000 * np.diff(BEATS))),
        ("ecg", Chunk(0, 1, "bpm", np.full(24, 60 / np.diff(BEATS)[21]))),
        ("eda", Chunk(0, 40, "kΩ", 1000 / eda(24))),
        ("eda", Chunk(0, 40, "µS", eda(24))),
    ],
)
def test_a_chunks_unit_is_converted(lead, chunk):
    sensing = BodySensing()
    add_chunk(sensing, lead, chunk)
    body = dict(sensing.step())[20]
    expected = sensed("ecg", ecg(24), 250) if lead == "ecg" else sensed("eda", eda(24), 40)
    assert_allclose((body.rr or body.eda).value, expected[0][20].value, rtol=0.06)


@pytest.mark.parametrize(("unit", "value"), [("ms", 800.0), ("bpm", 75.0)])
@pytest.mark.parametrize(("early_s", "kept"), [(0.01, True), (0.99, True), (1.01, False)])
def test_events_start_a_new_person_only_when_over_a_second_early(unit, value, early_s, kept):
    sensing = BodySensing()
    add_chunk(sensing, "ecg", Chunk(0.4, 1.25, unit, np.full(26, value)))  # Up to 20.4 s.
    add_chunk(sensing, "ecg", Chunk(20.4 - early_s, 1.25, unit, np.full(3, value)))

    bodies = dict(sensing.step(21))

    assert list(bodies) == list(range(1 if kept else 20, 22))
    assert bodies[21].rr.value == pytest.approx(0.8 if kept else np.nan, nan_ok=True)

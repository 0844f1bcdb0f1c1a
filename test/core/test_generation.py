import numpy as np
import pytest
import pywt
from numpy.testing import assert_allclose, assert_array_equal

from affect_core.generation import generate
from affect_core.stage import CoreAffect
from affect_core.types import ACTIONS
from affect_core.visceromotor import Visceromotor, synthesis


def held(observer, valence, arousal, seconds, seed=0):
    time_s = np.arange(0, seconds, 0.5)
    return generate(observer, time_s, np.tile([valence, arousal], (len(time_s), 1)), seed)


def joined(sample, signal, part):
    return np.concatenate([getattr(getattr(second, signal), part) for _, second in sample.body])


def test_synthesis_inverts_the_wavelets_of_a_slow_wave():
    wave = 1 + np.sin(2 * np.pi * 0.15 * np.arange(160) / 40)

    assert_allclose(
        pywt.wavedec(wave, "db3", "symmetric", level=4)[0] @ synthesis(), wave, atol=0.1
    )
    assert_allclose(np.full(14, 4.0) @ synthesis(), 1)


@pytest.mark.parametrize(
    ("place", "strongest"), [((0.8, 0.5), "au12_smile"), ((-0.6, -0.25), "au15_lip_corner_depress")]
)
def test_the_face_goes_with_the_affect(observer, place, strongest):
    assert ACTIONS[held(observer, *place, 60).actions.mean(0).argmax()] == strongest


def test_zero_affect_is_a_face_at_rest(observer):
    assert held(observer, 0, 0, 1200).actions.mean(0).max() < 0.05


def test_one_place_gives_angry_and_afraid_faces_and_never_their_blend(observer):
    actions = held(observer, -0.56, 0.58, 600).actions
    raised, lowered = (
        actions[:, ACTIONS.index(n)] for n in ("au01_inner_brow_raise", "au04_brow_lower")
    )

    assert (raised > lowered + 0.2).mean() > 0.1
    assert (lowered > raised + 0.2).mean() > 0.1
    assert (abs(raised - lowered) < 0.1).mean() < 0.2


def test_simulated_signals_keep_within_their_bands_and_beat_at_their_rate(observer):
    sample = held(observer, 0.2, 0.1, 3000)

    for signal in ("heart_rate_bpm", "eda_phasic_us"):
        values, low, high = (joined(sample, signal, part) for part in ("sample", "low", "high"))
        assert 0.86 < ((low <= values) & (values <= high)).mean() < 0.94
    rate = joined(sample, "heart_rate_bpm", "sample")
    beats_s = np.concatenate([start + second.beats_s for start, second in sample.body])
    assert_allclose(
        60 / np.diff(beats_s), rate[(20 * (beats_s[1:] + beats_s[:-1])).astype(int)], atol=2
    )
    assert_allclose((60 / rate).std(), observer.rr.spread, rtol=0.25)


def test_fear_sweats_more_than_calm(observer):
    afraid, calm = held(observer, -0.6, 0.7, 200), held(observer, 0.3, -0.4, 200)

    assert afraid.body[-1][1].eda_level[0] > 1.1 * calm.body[-1][1].eda_level[0]
    assert (
        joined(afraid, "eda_phasic_us", "sample").std()
        > 1.3 * joined(calm, "eda_phasic_us", "sample").std()
    )


def test_a_seed_repeats(observer):
    first, again, other = (held(observer, -0.3, 0.3, 20, seed) for seed in (1, 1, 2))

    assert_array_equal(first.actions, again.actions)
    assert_array_equal(*(joined(each, "heart_rate_bpm", "sample") for each in (first, again)))
    assert not np.array_equal(first.actions, other.actions)


def test_the_stage_gives_each_second_once_and_restarts_after_a_jump(observer):
    stage, affect = Visceromotor(observer), CoreAffect(observer).step(0.0)

    starts = [[start for start, _ in stage.step(t, affect)] for t in (0.2, 0.9, 3.1, 1.5, 1e9)]

    assert starts == [[0], [], [1, 2, 3], [1], [1e9]]


def test_an_estimate_from_another_model_is_refused(observer, toy):
    with pytest.raises(ValueError, match="another model"):
        Visceromotor(observer).step(0.0, CoreAffect(toy).step(0.0))

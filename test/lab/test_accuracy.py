"""What the whole pipeline reads in real faces that it never learnt from."""

from itertools import groupby

import numpy as np
import pytest

from affect_lab.evaluation import faces
from affect_lab.pipeline import Pipeline
from affect_lab.video import Video
from affect_perception.pictures import read_picture


@pytest.fixture(scope="module")
def responses(frames):
    pipeline = Pipeline()
    return [pipeline.step(*frame) for frame in frames]


def share(responses, brow, mouth):
    return np.mean(
        [(each.command.left_brow, each.command.mouth) == (brow, mouth) for each in responses]
    )


def test_the_robot_is_sad_while_she_cries_and_happy_while_she_laughs(responses):
    assert share(responses[34:137], "inner_raised", "frown") > 0.9
    assert share(responses[260:441], "level", "smile") > 0.9


def test_the_face_changes_seldom(responses):
    for part in ("mouth", "left_brow"):
        runs = [
            len(list(run)) for _, run in groupby(getattr(each.command, part) for each in responses)
        ]
        assert len(runs) <= 10
        assert min(runs[1:-1]) >= 9


def test_the_predicted_face_is_close_and_the_corrected_one_closer(responses):
    def error(name):
        return np.mean(
            [abs(getattr(each.affect, name) - each.face.actions) for each in responses[1:]]
        )

    assert error("corrected_actions") < error("predicted_actions") < error("actions") / 3


@pytest.mark.parametrize("first", [20, 280, 400])
def test_through_an_occlusion_bands_widen_and_the_robot_is_steady(frames, responses, first):
    pipeline, hidden, start = Pipeline(), range(first + 20, first + 44), first - 20
    covered = {
        i: pipeline.step(time_s, 0 * image if i in hidden else image)
        for i, (time_s, image) in enumerate(frames[start : first + 60], start)
    }
    before, last, back = covered[hidden[0] - 1], covered[hidden[-1]], hidden[-1] + 7

    assert not last.affect.face
    assert (last.affect.sd > 1.5 * before.affect.sd).all()
    assert {
        (covered[i].command.mouth, covered[i].command.left_brow) for i in range(hidden[0], back)
    } == {(before.command.mouth, before.command.left_brow)}
    assert abs(covered[back].affect.mean - responses[back].affect.mean).max() < 0.08


def test_a_smile_reads_above_the_same_persons_resting_face(shared):
    pipeline, valences = Pipeline(), []
    for path in sorted((shared / "faces/london/images").iterdir()):
        pipeline.reset()
        valences.append(pipeline.estimate(0.0, read_picture(path))[1].mean[0])
    neutral, smiling = np.reshape(valences, (-1, 2)).T

    assert (smiling > neutral).mean() >= 0.96
    assert abs(neutral.mean()) < 0.05


def test_talking_is_not_an_expression(shared):
    for path in (shared / "faces/grid").glob("*.mp4"):
        pipeline = Pipeline()
        with Video(path) as video:
            responses = [pipeline.step(*frame) for frame in video]

        assert abs(np.mean([each.affect.mean[0] for each in responses])) < 0.15
        assert share(responses, "level", "flat") > 0.85


def test_ferplus_targets_through_the_deep_gp(shared, observer):
    row = next(
        row
        for row in faces.evaluate(shared / "faces", observer, None)[0]
        if row["method"] == "deep GP"
    )

    assert row["ccc_valence"] >= 0.90
    assert row["ccc_arousal"] >= 0.88
    assert row["auc_negative"] >= 0.80
    assert 0.85 <= row["coverage_valence"] <= 0.95
    assert 0.85 <= row["coverage_arousal"] <= 0.95

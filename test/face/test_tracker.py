import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from affect_perception.face.perception import Perception


def test_follows_the_whole_clip_as_one_person(perception, frames):
    faces = [perception.step(*frame) for frame in frames]

    assert all(faces)
    assert len({face.track for face in faces}) == 1


@pytest.mark.parametrize(("angle", "scale"), [(0, 1.0), (25, 1.0), (-10, 0.25), (0, 4.0)])
def test_landmarks_and_roll_move_with_the_picture(still, frames, angle, scale):
    image, size = frames[300][1], (int(640 * max(1, scale)), int(480 * max(1, scale)))
    move = cv2.getRotationMatrix2D((430, 180), angle, scale)
    move[:, 2] += np.array(size) / 2 - (430, 180)
    blurred = cv2.GaussianBlur(image, (0, 0), 0.4 / scale) if scale < 1 else image

    before, after = still(image), still(cv2.warpAffine(blurred, move, size))

    expected = (before.landmarks[:, :2] - 0.5) @ move[:, :2].T + move[:, 2] + 0.5
    assert np.linalg.norm(after.landmarks[:, :2] - expected, axis=1).mean() / scale < 3.5
    # Anticlockwise in the picture is a lean to her own right.
    assert_allclose(np.degrees(after.pose[2] - before.pose[2]), angle, atol=3.5)


def test_pose_signs(still, frames):
    looks_up_to_her_left, mirrored = still(frames[300][1]), still(frames[300][1][:, ::-1].copy())
    nose, *sides = looks_up_to_her_left.landmarks[[4, 234, 454], 0]

    assert nose > np.mean(sides) + 5
    assert looks_up_to_her_left.pose[0] > np.radians(5)
    assert_allclose(mirrored.pose * [-1, 1, -1], looks_up_to_her_left.pose, atol=np.radians(4))
    assert looks_up_to_her_left.pose[1] > still(frames[465][1]).pose[1] + np.radians(10)


def test_a_face_that_fills_the_picture_is_found(still, frames):
    points = still(frames[420][1]).landmarks.astype(int)
    (left, top, _), (right, bottom, _) = points.min(0), points.max(0)

    assert still(cv2.resize(frames[420][1][top + 15 : bottom, left:right], (48, 48)))


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (3, 900)])
def test_no_face_is_invented(still, shape):
    noise = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)

    assert still(noise) is None
    assert still(0 * noise) is None


def test_a_track_outlasts_a_short_absence_but_not_a_long_one_or_a_jump(perception, frames):
    image = frames[300][1]

    def track(time_s, shown=image):
        return getattr(perception.step(time_s, shown), "track", None)

    first = track(0.0)
    assert [track(0.5, 0 * image), track(1.0)] == [None, first]
    assert [track(9.0), track(2.0), track(2.1, np.roll(image, -300, 1))] == [
        first + n for n in (1, 2, 3)
    ]


def test_a_wrong_array_is_named(perception):
    with pytest.raises(ValueError, match=r"RGB image of uint8, got float64 \(4, 4\)"):
        perception.step(0.0, np.zeros((4, 4)))


def test_predicted_landmarks_stay_with_the_mesh_and_miss_no_onset(perception, frames):
    every_frame, predicted, apart, shares = Perception(predict=False), [], [], []
    for frame in frames[200:400]:
        sighting = perception.tracker.step(*frame)
        ours, measured = perception.reader.step(frame[0], sighting), every_frame.step(*frame)
        predicted.append(sighting.predicted)
        apart.append(np.linalg.norm((ours.landmarks - measured.landmarks)[:, :2], axis=1).mean())
        shares.append(abs(ours.appearance - measured.appearance).max())

    assert np.mean(predicted) > 0.25
    assert np.mean(apart) < 0.6
    assert max(apart) < 2.5
    assert np.mean(shares) < 0.01
    assert max(shares) < 0.12

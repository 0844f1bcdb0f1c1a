import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import griddata
from scipy.spatial.transform import Rotation

from affect_core.types import ACTIONS
from affect_lab.video import Video
from affect_perception.face.basis import BASIS_FILE, Basis, pose_terms
from affect_perception.face.fit import Fit
from affect_perception.face.person import Person
from affect_perception.pictures import read_picture

SMILE = ACTIONS.index("au12_smile")
BASIS = Basis.load(BASIS_FILE)


def planted(actions, shape, yaw=0.0, pitch=0.0, roll=0.0):
    pose = np.radians([yaw, pitch, roll])
    model = BASIS.deform(actions, shape) + np.tensordot(pose_terms(pose), BASIS.distortions, 1)
    return 90 * Rotation.from_euler("YXZ", -pose).apply(model) + (300, 200, 0)


@pytest.mark.parametrize("name", ACTIONS)
def test_a_planted_action_and_pose_are_recovered(name):
    fit, actions = Fit(BASIS), 0.8 * (np.array(ACTIONS) == name)

    seen = fit.measure(planted(actions, np.zeros(14), 25, -12, 15))

    found = fit.actions(seen.action_evidence)[: len(ACTIONS)]
    assert ACTIONS[found.argmax()] == name
    assert 0.3 < found.max() < 0.9
    assert_allclose(np.degrees(seen.pose), [25, -12, 15], atol=2.5)


def test_a_planted_identity_stays_out_of_the_actions_after_a_second_at_rest():
    fit, neutral, smile = Fit(BASIS), np.eye(8)[0], 0.6 * np.eye(14)[SMILE]
    for shape in np.random.default_rng(0).normal(size=(10, 14)):
        person, resting = Person(fit), fit.measure(planted(np.zeros(14), shape))
        for _ in range(25):
            found, _ = person.step(0.04, resting, neutral)

        _, actions = person.step(0.04, fit.measure(planted(smile, shape, yaw=15)), np.eye(8)[1])

        assert_allclose(actions, smile, atol=0.08)
        assert np.corrcoef(found, shape)[0, 1] > 0.8


@pytest.fixture(scope="module")
def london(shared):
    folder = shared / "faces/london/images"
    names = sorted(path.name[:3] for path in folder.glob("*_neutral.jpg"))
    return [
        [read_picture(folder / f"{n}_{kind}.jpg") for kind in ("neutral", "smiling")] for n in names
    ]


def watch(perception, image, start_s, seconds, rate_hz=5):
    return [perception.step(start_s + i / rate_hz, image) for i in range(seconds * rate_hz)][-1]


def test_real_resting_faces_read_as_no_action_once_learnt(perception, london):
    strongest = []
    for neutral, _ in london:
        perception.tracker.reset()
        strongest.append(watch(perception, neutral, 0, 1).actions.max())

    assert np.median(strongest) < 0.05
    assert np.mean(np.array(strongest) < 0.15) > 0.9


def test_entering_with_a_smile_does_not_make_it_neutral(perception, still, london):
    kept = []
    for _, smiling in london[::2]:
        first = still(smiling).actions[SMILE]
        kept.append(watch(perception, smiling, 0.2, 2).actions[SMILE] >= 0.9 * first - 0.02)

    assert np.mean(kept) >= 0.9


def test_a_smile_held_for_a_minute_keeps_its_strength(perception, frames):
    first = perception.step(0.0, frames[300][1])
    last = watch(perception, frames[300][1], 0.2, 60)

    assert last.actions[SMILE] > 0.95 * first.actions[SMILE] > 0.4


def turned(image, points, yaw):
    """A synthetic turn: the photograph, draped over its own mesh and rotated."""
    centre = points.mean(0)
    moved = Rotation.from_euler("y", -yaw, degrees=True).apply(points - centre) + centre
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * len(image)
    to, source = np.vstack([moved[:, :2], corners]), np.vstack([points[:, :2], corners])
    grid = 4 * np.indices((len(image) // 4,) * 2)[::-1].transpose(1, 2, 0) + 1.5
    lookup = cv2.resize(griddata(to, source, grid).astype("f4"), image.shape[:2])
    return cv2.remap(image, lookup, None, cv2.INTER_LINEAR)


def test_turning_a_resting_face_does_not_read_as_actions(perception, london):
    turns, leaks = [], []
    for neutral, _ in london[:10]:
        perception.tracker.reset()
        ahead = watch(perception, neutral, 0, 2)
        aside = watch(perception, turned(neutral, ahead.landmarks, 20), 2, 1)
        turns.append(np.degrees(aside.pose[0] - ahead.pose[0]))
        leaks.append(aside.actions)

    assert 12 < np.mean(turns) < 26
    assert np.mean(leaks, 0).max() < 0.15


def test_speech_moves_the_jaw_and_not_the_smile(perception, shared):
    with Video(shared / "faces/grid/bbaf2n.mp4") as video:
        actions = np.array([perception.step(*frame).actions for frame in video])

    assert actions[:, ACTIONS.index("au26_jaw_drop")].max() > 0.08
    assert np.median(actions[:, SMILE]) < 0.05

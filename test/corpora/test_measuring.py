import shutil
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from affect_lab.corpora import Recording, measure, open_corpus, tracking
from affect_lab.learning.running import observe
from affect_lab.pipeline import Pipeline
from affect_lab.signals.sense import sense
from affect_perception import downloads


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """An empty cache of sessions, beside the weights that are already here."""
    tracking.perception()
    (folder := tmp_path / "cache").mkdir()
    for each in downloads.cache_folder().iterdir():
        if each.name != "sessions":
            (folder / each.name).symlink_to(each)
    monkeypatch.setenv("AFFECT_CACHE", str(folder))
    return lambda: {path: path.stat().st_mtime_ns for path in folder.glob("sessions/*")}


def test_a_session_gives_the_estimates_of_the_live_pipeline(short, stored):
    recording = replace(open_corpus(short).recordings[0], signal_files=())
    pipeline = Pipeline()
    live = [pipeline.estimate(*frame)[1].mean for frame in recording.frames()]
    [session] = measure([recording])
    assert_allclose(observe(pipeline.observer, session).means, live, atol=1e-5)
    with np.load(*stored()) as kept:
        assert set(kept) == {"source", "time_s", "features", "tracks", "pose", "shape"}


def test_cached_body_windows_are_those_of_sensing(release, sessions):
    direct = sense(open_corpus(release).recordings[0].signals())[0]
    for (time_s, ours), (expected_s, expected) in zip(sessions[0].bodies, direct, strict=True):
        assert (time_s, ours.rr.fault) == (expected_s, expected.rr.fault)
        assert_array_equal(ours.rr.wavelets, expected.rr.wavelets)
        assert_array_equal(ours.eda.slow, expected.eda.slow)


def test_a_run_that_failed_resumes_and_the_cache_follows_content(shared, stored, tmp_path):
    clips = [
        shutil.copyfile(shared / "faces/grid/bbaf2n.mp4", tmp_path / "a.mp4"),
        tmp_path / "b.mp4",
    ]
    clips[1].write_bytes(b"not a video")
    recordings = [Recording("lab", path.stem, path.stem, video=path) for path in clips]
    with pytest.raises(ValueError, match=r"b\.mp4: not a video"):
        measure(recordings)
    [(first, written)] = stored().items()

    shutil.copyfile(shared / "faces/grid/brbk7n.mp4", clips[1])
    before = measure(recordings)
    assert (len(stored()), stored()[first]) == (2, written)

    files = stored()
    measure([replace(recordings[0], video=clips[0].rename(tmp_path / "moved.mp4"))])
    assert stored() == files

    first.write_bytes(first.read_bytes()[:500])
    [again] = measure([replace(recordings[0], video=tmp_path / "moved.mp4")])
    assert_array_equal(again.faces.features, before[0].faces.features)

import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from affect_core import model_file
from affect_core.stage import CoreAffect
from affect_core.training import Examples, train_face
from affect_perception.body.sensing import PREPROCESSING
from affect_perception.face.perception import tracker_name
from synthetic import as_body, as_face, body_rows, face_rows


def test_a_saved_model_repeats_exactly(toy, tmp_path):
    rng, label = np.random.default_rng(0), np.array([[0.3, -0.2]])
    face, body = as_face(face_rows(rng, label)[0]), as_body(eda=body_rows(rng, label, 0.5)[0])
    model_file.save(toy, tmp_path / "model")
    answers = []
    for observer in (toy, model_file.load(tmp_path / "model")):
        stage = CoreAffect(observer)
        stage.add_body(0.0, body)
        answers.append(stage.step(0.0, face))

    for name in ("mean", "band", "actions", "eda_drive"):
        assert_array_equal(*(getattr(each, name) for each in answers))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_packaged_observers_fit_the_packaged_perception(preset):
    observer = model_file.load(preset=preset)

    assert observer.preset == preset
    sources = [branch.source for branch in observer.branches.values()]
    assert sources == [tracker_name(), PREPROCESSING, PREPROCESSING]


def rewritten(change):
    def write(path):
        with np.load(model_file.PACKAGED / "default.npz") as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").item())
        change(header, arrays)
        np.savez(path, header=json.dumps(header), **arrays)

    return write


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.npy", bytes(70 << 20))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no such model file"),
        (lambda path: path.write_bytes(b""), "not a model file"),
        (lambda path: np.savez(path, header=np.array({"a": 1}, object)), "not a model file"),
        (rewritten(lambda header, _: header.update(version=2)), "version 2.*upgrade"),
        (rewritten(lambda _, arrays: arrays.pop("face.gp.doubt")), "damaged"),
        (rewritten(lambda _, arrays: arrays.update({"face.gp.doubt": np.ones(3)})), "damaged"),
        (rewritten(lambda _, arrays: arrays["eda.gp.prior"].fill(np.nan)), "NaN"),
        (bomb, "limit of 64 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, write, cause):
    write(path := tmp_path / "mine.npz")

    with pytest.raises((OSError, ValueError), match=f"mine.npz: .*{cause}"):
        model_file.load(path)


@pytest.mark.parametrize(
    ("rows", "spread", "cause"), [(20, 0.3, "only 20"), (200, 0, "never change")]
)
def test_too_little_to_learn_from_is_refused(rows, spread, cause):
    rng = np.random.default_rng(0)
    examples = Examples(
        rng.normal(size=(rows, 22)), spread * rng.normal(size=(rows, 2)), np.arange(rows)
    )

    with pytest.raises(ValueError, match=cause):
        train_face(examples, "synthetic")

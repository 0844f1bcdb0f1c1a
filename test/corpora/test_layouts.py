import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from affect_core.types import ACTIONS, EXPRESSIONS
from affect_lab.corpora import ferplus, open_corpus, openface


@pytest.mark.parametrize("form", ["interpolated", "non-interpolated"])
def test_the_makers_case_tables_are_read(form, shared, tmp_path):
    sample = shared / "body/case/layout_sample/data/non-interpolated"
    shutil.copytree(sample, tmp_path / "data" / form, copy_function=shutil.copyfile)
    first, second = open_corpus(tmp_path).recordings
    ecg, eda = first.signals()
    assert (first.person, second.person) == ("sub_1", "sub_2")
    assert_allclose([ecg.times_s[1], ecg.values[1], eda.values[1]], [0.00101, 0.836, 11.737])
    assert np.isnan(first.ratings.merged).all()  # The start screen is no film.


def test_raw_case_files_agree_with_the_makers_own_conversion(shared, tmp_path):
    sample = shared / "body/case/layout_sample"
    shutil.copytree(sample / "metadata", tmp_path / "metadata", copy_function=shutil.copyfile)
    for folder in ("annotations", "physiological"):
        (tmp_path / "data/raw" / folder).mkdir(parents=True)
    joystick = sample / "data/raw/annotations/sub1_joystick_360s.txt"
    shutil.copyfile(joystick, tmp_path / "data/raw/annotations/sub1_joystick.txt")
    with pytest.raises(ValueError, match=r"sub1_DAQ\.txt: is missing"):
        open_corpus(tmp_path)
    volts = "".join(f"{i / 1000}\t2.85\t0.6\t2.5\t2\t2\t2\t2\t2\n" for i in range(5))
    (tmp_path / "data/raw/physiological/sub1_DAQ.txt").write_text(volts)

    [raw] = open_corpus(tmp_path).recordings
    theirs = pd.read_csv(shared / "body/case/annotations/sub_1.csv.gz")[:7100]
    ours = raw.ratings.at(theirs.jstime / 1000)
    scored = np.isfinite(ours[:, 0])
    assert (scored == (theirs.video <= 8)).mean() > 0.999
    assert abs(ours * 4.5 + 5 - theirs[["valence", "arousal"]])[scored].mean().max() < 0.01
    assert_allclose([each.values[0] for each in raw.signals()], [1, 10.8])


def test_digit_groups_are_told_from_fractions_by_the_other_columns(tmp_path):
    files = {
        "annotations": 'jstime,valence,arousal,video\n"1,000",7.25,5,1\n"1,050",7.25,5,1\n',
        "physiological": "daqtime,ecg,gsr\n0,0.8,5.5\n1,0.8,5.5\n",
    }
    for folder, text in files.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "sub_1.csv").write_text(text)
    assert_allclose(open_corpus(tmp_path).recordings[0].ratings.time_s, [1, 1.05])


def test_crema_d_is_placed_by_its_face_only_votes(shared):
    corpus = open_corpus(shared / "faces/crema-d")
    clips = {each.id: each for each in corpus.recordings}
    assert corpus.people == ["1001"]
    assert {each.video.suffix for each in clips.values()} == {".flv"}
    # Seven saw happiness and two a neutral face.
    assert_allclose(clips["1001_DFA_HAP_XX"].ratings.at([1.0]), [[0.81 * 7 / 9, 0.51 * 7 / 9]])


def test_the_makers_ferplus_tables_give_what_the_archive_gives(shared, tmp_path):
    with np.load(shared / "faces/ferplus/valid.npz") as stored:
        images, votes = stored["images"][:12], stored["votes"][:12]
    np.savez(tmp_path / "train.npz", images=images[:10], votes=votes[:10])
    (makers := tmp_path / "makers").mkdir()
    usage = ["Training"] * 10 + ["PublicTest"] * 2
    pixels = [" ".join(map(str, image.ravel())) for image in images]
    pictures = pd.DataFrame({"emotion": 0, "pixels": pixels, "Usage": usage})
    pictures.to_csv(makers / "fer2013.csv", index=False)
    with pytest.raises(ValueError, match=r"fer2013new\.csv: No such file"):
        open_corpus(makers)
    table = pd.DataFrame(votes, columns=[*EXPRESSIONS, "unknown", "NF"]).assign(Usage=usage)
    table.to_csv(makers / "fer2013new.csv", index=False)

    ours, expected = ferplus.read(makers, "train"), ferplus.read(tmp_path, "train")
    assert_array_equal(ours.pictures, expected.pictures)
    assert_array_equal(ours.labels, expected.labels)
    pictures[:-1].to_csv(makers / "fer2013.csv", index=False)
    with pytest.raises(ValueError, match="has 11 rows"):
        open_corpus(makers)


@pytest.mark.parametrize("name", ["openface1", "openface2_full", "openface2_no_face_id"])
def test_every_openface_version_is_read(name, shared):
    path = shared / f"formats/openface/{name}.csv"
    faces, table = openface.read(path), pd.read_csv(path, skipinitialspace=True)
    smile = faces.features[:, ACTIONS.index("au12_smile")]
    assert_allclose(5 * smile, table.AU12_r.where(table.success == 1), atol=1e-5)
    assert_allclose(faces.time_s, table.timestamp)


def test_of_several_openface_faces_the_most_seen_is_taken(tmp_path):
    rows = [(1, 0, 1, 1.0), (1, 1, 1, 2.0), (2, 1, 0, 0.0), (3, 1, 1, 3.0)]
    lines = [", ".join(["frame", "face_id", "timestamp", "success", *openface.INTENSITIES])]
    lines += [f"{n}, {face}, {n / 25}, {ok}" + f", {level}" * 14 for n, face, ok, level in rows]
    (path := tmp_path / "two.csv").write_text("\n".join(lines))
    faces = openface.read(path, true_s=np.array([0.0, 0.5, 0.7]))
    assert_allclose(faces.features[:, 0], [0.4, np.nan, 0.6])
    assert faces.time_s.tolist() == [0, 0.5, 0.7]


def test_an_unknown_folder_is_told_what_is_known(tmp_path):
    with pytest.raises(ValueError, match=r"is not RECOLA, CASE, CREMA-D or FER\+"):
        open_corpus(tmp_path)

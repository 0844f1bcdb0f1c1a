import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from affect_lab.corpora import measure, open_corpus
from recola_corpus import LAYOUTS, write_corpus

RATINGS, SIGNALS, VIDEO, TIMINGS = LAYOUTS["2013"].values()


def edit(path, change):
    path.write_text("\n".join(change(path.read_text().splitlines())) + "\n")


@pytest.mark.parametrize("layout", ["avec2015", "avec2016", "avec2018"])
def test_a_packaging_gives_splits_raters_and_its_gold_standard(layout, shared, tmp_path):
    corpus = open_corpus(write_corpus(tmp_path, shared, layout, 2, 6, "openface"))
    train, _, test = corpus.recordings
    assert [(each.id, each.split) for each in corpus.recordings] == [
        ("train_1", "train"),
        ("dev_1", "dev"),
        ("test_1", "test"),
    ]
    gold = tmp_path / LAYOUTS[layout]["gold"] / "arousal/train_1.arff"
    assert_allclose(
        train.ratings.merged[:, 1], np.loadtxt(gold, None, None, ",", skiprows=9, usecols=2)
    )
    assert train.ratings.individual.shape == (151, 6, 2)
    assert test.ratings is None
    assert [(each.kind, round(each.rate_hz)) for each in test.signals()] == [
        ("ecg", 250),
        ("eda", 250),
    ]


def test_the_release_has_true_frame_times_and_people_without_physiology(short):
    first, second = open_corpus(short).recordings
    times_s = [time_s for time_s, _ in first.frames()]
    assert_allclose(times_s, pd.read_csv(short / TIMINGS / "P16.csv", sep=";").iloc[:, 1])
    assert np.diff(times_s).max() > 0.4
    written = pd.read_csv(short / RATINGS / "valence/P16.csv", sep=";")
    assert_allclose(first.ratings.individual[..., 0], written.iloc[:, 1:])
    assert [each.kind for each in first.signals()] == ["ecg", "eda"]
    assert second.signals() == []


def test_modules_may_be_renamed_or_absent(copy):
    (copy / "RECOLA-Annotation").rename(copy / "RECOLA_Annotation")
    shutil.rmtree(copy / VIDEO)
    first, _ = open_corpus(copy).recordings
    assert first.video is None
    assert len(first.ratings.raters) == 6


def test_the_units_and_polarity_of_biosignals_do_not_matter(release, sessions, tmp_path):
    table = pd.read_csv(release / SIGNALS / "P16.csv", sep=";") * [1, 1000, -4000]
    (tmp_path / SIGNALS).mkdir()
    table.to_csv(tmp_path / SIGNALS / "P16.csv", sep=";", index=False)
    [scaled] = measure(open_corpus(tmp_path).recordings)
    for name in ("rr", "eda"):
        ours, theirs = (each.features(name)[1][20:, :14].ravel() for each in (scaled, sessions[0]))
        assert np.corrcoef(ours, theirs)[0, 1] > 0.98


def test_every_fault_is_listed_at_once(copy):
    (copy / RATINGS / "arousal/P17.csv").unlink()
    edit(copy / RATINGS / "valence/P17.csv", lambda lines: [*lines, "6.04;0;0;oops;0;0;0"])
    edit(copy / RATINGS / "valence/P16.csv", lambda lines: lines[:50])
    edit(copy / SIGNALS / "P16.csv", lambda lines: ["time;a;b", *lines[1:]])
    edit(copy / TIMINGS / "P16.csv", lambda lines: lines[:-20])
    (copy / VIDEO / "P17.mp4").write_bytes((copy / VIDEO / "P17.mp4").read_bytes()[:9000])
    with pytest.raises(ValueError, match="has 6 faults") as raised:
        open_corpus(copy)
    for expected in (
        "arousal/P17.csv: is missing",
        "valence/P17.csv: line 153: 'oops' in column 'FM3' is not a number",
        "valence/P16.csv: ends at 1.92 s",
        "P16.csv: lacks the column 'ECG', 'EDA'",
        "P16.mp4: has 13",
        "P17.mp4: not a video",
    ):
        assert expected in str(raised.value)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda at: shutil.rmtree(at / RATINGS / "arousal"), "folder of arousal ratings"),
        (lambda at: shutil.rmtree(at / TIMINGS), "folder of video timings"),
        (lambda at: (at / VIDEO / "P17.mp4").unlink(), "P17.mp4: is missing"),
        (lambda at: (at / SIGNALS / "P16.csv").write_text(""), "P16.csv: is empty"),
        (lambda at: shutil.copytree(at / SIGNALS, at / "old" / SIGNALS), "hold the same files"),
        (lambda at: (at / SIGNALS / "P16.csv").rename(at / SIGNALS / "dev_1.csv"), "same people"),
        (lambda at: edit(at / TIMINGS / "P16.csv", lambda rows: [*rows, "999;1"]), "goes back"),
        (
            lambda at: edit(at / RATINGS / "valence/P16.csv", lambda r: [*r, "7;50;0;0;0;0;0"]),
            "rating 50 is outside -1 to 1",
        ),
    ],
)
def test_a_fault_is_named(copy, damage, message):
    damage(copy)
    with pytest.raises(ValueError, match=message):
        open_corpus(copy)


def test_ratings_that_a_spreadsheet_saved_read_the_same(short, copy):
    path = copy / RATINGS / "valence/P16.csv"
    header, *rows = path.read_text().replace(".", ",").splitlines()
    lines = ["Ratings of P16", f"{header};Notes", *(f"{row};fine" for row in rows), ";;;"]
    path.write_text("\n".join(lines), "utf-8-sig", newline="\r\n")
    saved, plain = (open_corpus(at).recordings[0].ratings.merged for at in (copy, short))
    assert_allclose(saved, plain)

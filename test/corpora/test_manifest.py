import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from affect_lab.corpora import open_corpus


@pytest.fixture
def lab(shared, tmp_path):
    shutil.copyfile(shared / "faces/grid/bbaf2n.mp4", tmp_path / "a.mp4")
    (tmp_path / "skin µS.csv").write_text("level\n" + "5000\n5100\n" * 20)
    (tmp_path / "r_ann.csv").write_text("time,valence,arousal\n0,5,5\n1,7,5\n2,9,1\n")
    (tmp_path / "r_bob.csv").write_text("time_ms;Arousal;Valence\n0;5;5\n2000;1;9\n")
    (tmp_path / "wide.csv").write_text(
        "time,valence_ann,arousal_ann,Bob valence,Bob arousal\n0,0,0,0.2,0\n1,0.4,1,0.6,1\n"
    )

    def opened(*lines):
        (tmp_path / "manifest.csv").write_text("\n".join(lines))
        return open_corpus(tmp_path)

    return opened


def test_a_manifest_gives_video_signals_and_raters_on_one_clock(lab):
    first, second = lab(
        "Person;video;eda;EDA unit;eda_rate;signals_start;ratings;rating_low;rating_high;lag;age",
        "Zoë;a.mp4;skin µS.csv;nS;4;1,5;r_*.csv;1;9;0.8;31",
        "Zoë;a.mp4;;;;;wide.csv",
    ).recordings
    [eda] = first.signals()
    assert_allclose([eda.times_s[:2], eda.values[:2]], [[1.5, 1.75], [5, 5.1]])
    assert_allclose(first.ratings.individual[1], [[0.5, 0], [0.5, -0.5]])
    assert (first.ratings.raters, first.ratings.lag_s) == (("r_ann", "r_bob"), 0.8)
    assert (second.id, second.person, second.ratings.raters) == ("Zoë_2", "Zoë", ("ann", "bob"))
    assert_allclose(second.ratings.at([0.5, 1.5]), [[0.3, 0.5], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["name,video", "a,a.mp4"], "lacks the column 'person'"),
        (["person,video"], "lists no recordings"),
        (["person,video,rating", "a,a.mp4,wide.csv"], "'rating' is unknown; is it 'ratings'"),
        (["person,video", ",a.mp4"], "line 2 names no person"),
        (["person,video", "a,"], "line 2 names no video"),
        (["person,video", "a,b.mp4", "b,c.mp4"], r"(?s)b\.mp4: is missing.*c\.mp4: is missing"),
        (["person,video,split", "a,a.mp4,train", "a,a.mp4,dev"], "is in both train and dev"),
        (["person,video,split", "a,a.mp4,train", "b,a.mp4,"], "is not train, dev or test"),
        (["person,video,id", "a,a.mp4,x", "b,a.mp4,x"], "the id 'x' is taken"),
        (["person,video,ratings", "a,a.mp4,r_ann.csv"], "give the scale as rating_low"),
        (["person,video,ratings", "a,a.mp4,no_*.csv"], r"no_\*\.csv: is missing"),
        (["person,video,ratings", "a,a.mp4,skin µS.csv"], "needs valence and arousal"),
        (["person,eda", "a,skin µS.csv"], "set the manifest's eda_rate"),
        (["person;eda;eda_rate", "a;skin µS.csv;1,000"], "'1,000' in column 'eda_rate'"),
    ],
)
def test_a_fault_in_a_manifest_is_named(lab, lines, message):
    with pytest.raises(ValueError, match=message):
        lab(*lines)

from dataclasses import replace

import numpy as np
import pytest

from affect_core import model_file
from affect_lab import cli
from affect_lab.corpora import Recording, measure, open_corpus
from affect_lab.evaluation import traces
from affect_lab.evaluation.held_out import compare
from affect_lab.learning.adapting import adapt
from affect_lab.learning.observer import train
from affect_lab.learning.running import observe
from commands import rows_of


def run(*arguments):
    return cli.main(list(map(str, arguments)))


def cut(session, rows):
    parts = ("time_s", "features", "tracks", "pose")
    faces = replace(session.faces, **{name: getattr(session.faces, name)[rows] for name in parts})
    return replace(session, faces=faces, bodies=[])


@pytest.mark.parametrize(("preset", "least"), [("default", 0.8), ("paper", 0.3)])
def test_one_teacher_is_enough_to_follow_another_person(sessions, preset, least):
    observer = train(sessions[:1], preset, branches=["face"])
    assert observer.notes == {"face": {"corpus": "RECOLA 2013", "people": ["P16"], "lag_s": 1.6}}
    course = observe(observer, cut(sessions[1], slice(None, None, 4)))
    trace = traces.Trace("", course.time_s, sessions[1].labels(course.time_s, 1.6), course.means)
    assert traces.row("", [trace])["ccc_valence"] > least


def test_an_openface_observer_reads_openface_files_and_no_video(release, shared, tmp_path, capsys):
    model, table = tmp_path / "m.npz", release / "openface/P17.csv"
    assert run("train", release, "--out", model) == 0
    notes = model_file.load(model).notes
    assert [len(notes[name]["people"]) for name in ("face", "rr", "eda")] == [4, 3, 3]

    assert run("analyze", table, "--model", model, "--out", tmp_path / "a.csv") == 0
    seen = [row for row in rows_of(tmp_path / "a.csv") if row["face"] == "1"]
    smile, valence = ([float(row[name]) for row in seen] for name in ("au12_smile", "valence"))
    assert np.corrcoef(smile, valence)[0, 1] > 0.9

    video = shared / "faces/grid/bbaf2n.mp4"
    assert run("analyze", video, "--model", model, "--out", tmp_path / "b.csv") == 1
    assert "learnt from OpenFace" in capsys.readouterr().err
    assert run("analyze", table, "--out", tmp_path / "b.csv") == 1
    assert "comes from OpenFace" in capsys.readouterr().err


def test_nobody_is_scored_by_a_model_or_a_lag_that_they_taught(sessions):
    def later(session):
        ratings = replace(session.ratings, time_s=session.ratings.time_s + 3)
        return replace(session, split="dev", ratings=ratings)

    thin = [cut(each, slice(None, None, 5)) for each in sessions]
    given = train(thin[1:2], branches=["face"])
    found = compare([replace(thin[0], split="train"), *map(later, thin[1:])], given, None)
    scored = {method: [each.recording for each in own] for method, own in found.traces.items()}
    assert scored["face: deep GP"] == scored["face: ridge"] == ["P17", "P19", "P21"]
    assert scored["face: given model"] == ["P19", "P21"]
    assert "scored 1.6 s late" in found.remarks[1]

    with pytest.raises(ValueError, match="these people under other names"):
        compare([replace(thin[0], corpus="RECOLA AVEC", person="dev_1")], given, None)


def test_evaluate_sets_the_observers_beside_the_baselines(copy, tmp_path, capsys):
    for path in copy.glob("RECOLA-Biosignals-recordings/*"):
        path.unlink()
    assert run("evaluate", copy, "--lag", 2, "--out", tmp_path / "out") == 0
    rows = {row["method"]: row for row in rows_of(tmp_path / "out/scores.csv")}
    assert list(rows) == [
        f"face: {m}" for m in ("given model", "deep GP", "ridge", "training mean")
    ]
    assert len({row["n"] for row in rows.values()}) == 1
    errors = {method: float(row["rmse_valence"]) for method, row in rows.items()}
    assert errors["face: given model"] < errors["face: training mean"]
    printed = capsys.readouterr().out
    assert "as in AVEC 2018" in printed
    assert "The deep GP left out" in printed  # Six seconds of one stranger are too few.
    assert "(synthetic)" in (tmp_path / "out/report.html").read_text()


def test_false_expressions_are_lasting_ones_on_a_face_rated_neutral():
    time_s, labels, means = np.arange(900) / 10, np.zeros((900, 2)), np.zeros((900, 2))
    means[50:80, 0] = [0.35, 0.25] * 15  # One, though it wavers.
    means[100, 0] = 0.9  # Too brief.
    means[200:250, 1] = 0.25  # Too faint.
    means[300:310, 1] = -0.5
    means[600:] = labels[600:] = 0.5  # True.
    assert traces.row("", [traces.Trace("", time_s, labels, means)])["false_per_min"] == (
        pytest.approx(2)
    )


def test_adapting_to_a_relaxed_face_steadies_its_unseen_frames(shared):
    clips = sorted((shared / "faces/grid").glob("*.mp4"))
    default, sizes = model_file.load(), []
    for session in measure([Recording("GRID", p.stem, p.stem, video=p) for p in clips]):
        observers = default, adapt(default, [cut(session, slice(37))])
        rest = cut(session, slice(37, None))
        sizes.append([np.hypot(*observe(each, rest).means.T).mean() for each in observers])
    before, after = np.mean(sizes, 0)
    assert after < 0.9 * before


def test_an_adapted_observer_still_sees_a_smile_and_refuses_it_as_rest(shared, tmp_path, capsys):
    clip = str(shared / "faces/crema-d/VideoFlash/1001_DFA_{}_XX.flv")
    assert run("train", clip.format("NEU"), "--adapt", "--out", tmp_path / "m.npz") == 0
    [happy] = measure(
        [r for r in open_corpus(shared / "faces/crema-d").recordings if "HAP" in r.id]
    )
    observers = model_file.load(), model_file.load(tmp_path / "m.npz")
    before, after = (observe(each, happy).means[:, 0].mean() for each in observers)
    assert after > 0.95 * before > 0.4
    assert run("train", clip.format("HAP"), "--adapt", "--out", tmp_path / "n.npz") == 1
    assert "record it relaxed" in capsys.readouterr().err


def test_two_corpora_teach_the_face_and_the_body(release, shared, tmp_path, capsys):
    assert run("train", release, shared / "faces/crema-d", "--out", tmp_path / "m.npz") == 0
    notes = model_file.load(tmp_path / "m.npz").notes
    assert (notes["face"]["corpus"], notes["eda"]["corpus"]) == ("CREMA-D", "RECOLA 2013")
    assert run("train", release, release, "--out", tmp_path / "n.npz") == 1
    assert "one of faces and one of body signals" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--people", "P99"], "choose from 'P16', 'P17'"),
        (["--split", "dev"], "no rated recording"),
        (["--adapt"], "adapts to one person"),
        (["--model", "m.npz"], "add --adapt"),
    ],
)
def test_train_says_what_is_wrong_with_its_options(short, options, message, tmp_path, capsys):
    assert run("train", short, *options, "--out", tmp_path / "m.npz") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "m.npz").exists()


@pytest.mark.parametrize("named", [True, False])
def test_a_videos_person_is_left_out_by_name_or_remarked_on(shared, short, tmp_path, named):
    clip, out = shared / "faces/crema-d/VideoFlash/1001_DFA_NEU_XX.flv", tmp_path / "m.npz"
    assert run("train", clip, "--adapt", *["--people", "P16"] * named, "--out", out) == 0
    adapted = model_file.load(out)
    assert adapted.notes["face"]["adapted_to"] == ["P16" if named else clip.stem]

    recordings = [replace(each, signal_files=()) for each in open_corpus(short).recordings]
    found = compare(measure(recordings), adapted, None, 0.0)

    assert len(found.traces["face: given model"]) == (1 if named else 2)
    assert (f"adapted to '{clip.stem}'" in " ".join(found.remarks)) != named

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from affect_core import model_file
from affect_core.deep_gp import training
from affect_lab import workers
from affect_lab.cli import main
from affect_lab.commands import experiment as command
from affect_lab.corpora import Recording, measure
from affect_lab.experiments import action_space, annotation, observation, sources
from affect_lab.experiments.sessions import Setup
from affect_lab.experiments.tally import HELD_OUT, Tally
from affect_perception.face.perception import Perception
from recola_corpus import write_corpus


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    monkeypatch.setattr(training, "ROUNDS", 4)
    monkeypatch.setattr(action_space, "ITERATIONS", 15)
    monkeypatch.setattr(observation, "SECONDS", 25)


@pytest.fixture(scope="module")
def corpus(shared, tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus") / "<b>recola"
    return write_corpus(root, shared, "avec2015", people=2, seconds=75, faces="openface")


def experiment(name, corpus, out, *options):
    assert main(["experiment", name, str(corpus), "--out", str(out), *map(str, options)]) == 0
    return (out / "report.html").read_text()


def table(path):
    """The rows, by the cells that name them."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    names = list(rows[0])[: list(rows[0]).index("people")]
    return {tuple(row[name] for name in names): row for row in rows}


def beats_the_constant(row):
    return float(row["held_out"]) < 0.8 * float(row["constant"])


def test_generation_finds_the_planted_smile_and_repeats_with_its_seed(corpus, tmp_path):
    page = experiment("generation", corpus, tmp_path / "first")
    experiment("generation", corpus, tmp_path / "again")

    assert beats_the_constant(table(tmp_path / "first/actions.csv")["au12_smile", "RMSE"])
    assert table(tmp_path / "first/signals.csv")["EDA", "r"]["paper"] == "0.8829"
    assert "The corpus is synthetic" in page
    assert "does not reproduce" in page
    assert "&lt;b&gt;recola" in page
    assert page.count("data:image/png") == 2
    for path in (tmp_path / "first").iterdir():
        assert path.read_bytes() == (tmp_path / "again" / path.name).read_bytes()


def test_only_the_printed_loop_is_changed_by_a_simulated_body(corpus, tmp_path):
    experiment("observation", corpus, tmp_path)

    def errors(arm):
        rows = table(tmp_path / f"{arm}.csv")
        return {rows[setting, "valence", "RMSE"]["held_out"] for setting in observation.SETTINGS}

    assert len(errors("default-loop")) == 1
    assert len(errors("printed-loop")) > 1
    assert len(errors("measured-body")) > 1
    assert beats_the_constant(table(tmp_path / "default-loop.csv")["face", "valence", "RMSE"])


def test_the_ou_map_follows_unseen_ratings(corpus, tmp_path):
    experiment("annotation", corpus, tmp_path)

    assert beats_the_constant(table(tmp_path / "ratings.csv")[annotation.MAPPED, "valence", "RMSE"])


def test_held_out_scores_cannot_learn_a_persons_reversed_ratings(corpus):
    first, second = sources.rated_sessions(corpus, 0, 0)
    second = replace(second, ratings=replace(second.ratings, merged=-second.ratings.merged))

    parts = annotation.run(Setup([first, second], "default", 0))

    tally = next(part for part in parts if isinstance(part, Tally))
    assert tally.interval((annotation.MAPPED, "valence", "r"), HELD_OUT)[2] < -0.5


def test_latent_maps_of_a_corpus_without_video_call_their_faces_synthetic(corpus, tmp_path):
    blind = shutil.copytree(
        corpus, tmp_path / "blind", ignore=shutil.ignore_patterns("openface", "*frame_time")
    )

    page = experiment("latent-maps", blind, tmp_path / "out")

    assert "every face here is synthetic" in page
    assert page.count("data:image/png") == 5
    assert len((tmp_path / "out/ard-weights.csv").read_text().splitlines()) == 1 + 3 * 4
    assert float(table(tmp_path / "out/read-back.csv")["face", "valence", "r"]["held_out"]) > 0.5


def test_motor_space_runs_on_a_corpus_with_its_own_observer(corpus, tmp_path):
    setup = Setup(sources.rated_sessions(corpus, 0, 0), "default", 0)
    model_file.save(setup.train(["face"]), tmp_path / "model.npz")

    experiment("motor-space", corpus, tmp_path, "--model", tmp_path / "model.npz")

    rows = table(tmp_path / "filters.csv")
    raw, smoother = (rows["1 frame", each, "RMSE"]["held_out"] for each in ("raw fit", "smoother"))
    assert float(smoother) < float(raw)


def test_motor_space_takes_one_plain_clip_and_holds_nobody_out(shared, tmp_path):
    shutil.copy(shared / "faces/grid/bbaf2n.mp4", tmp_path / "$_$.mp4")

    experiment("motor-space", tmp_path, tmp_path / "out")

    row = table(tmp_path / "out/action-space.csv")["smoother", "r"]
    assert np.isfinite(float(row["in_sample"]))
    assert row["held_out"] == row["in_sample_low"] == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["annotation", "{corpus}", "--people", "1"], "needs two rated people"),
        (["generation", "{corpus}", "{corpus}"], "takes one corpus"),
        (["motor-space", "{corpus}", "--lag", "1"], "takes no --lag"),
        (["motor-space", "{corpus}/absent"], "absent: no such folder"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(corpus, tmp_path, capsys, arguments, cause):
    arguments = [each.format(corpus=corpus) for each in arguments]

    assert main(["experiment", *arguments, "--out", str(tmp_path)]) == 1

    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_motor_space_measures_every_frame_even_if_predicted_ones_are_cached(shared):
    recording = Recording("", "", "", video=shared / "faces/grid/bbaf2n.mp4")
    [predicted] = measure([recording])
    perception = Perception(predict=False)
    expected = [perception.step(*frame).actions for frame in recording.frames()]

    [clip] = sources.clips([recording.video], 0, 0)

    np.testing.assert_allclose([face.actions for face in clip.faces], expected, atol=1e-5)
    assert not np.allclose([face.actions for _, face in predicted.faces], expected, atol=1e-5)


@pytest.mark.parametrize("name", ["a.wmv", "a.MTS"])
def test_motor_space_takes_the_videos_that_analyze_takes(shared, tmp_path, name):
    shutil.copy(shared / "faces/grid/bbaf2n.mp4", tmp_path / name)

    assert len(sources.clips([tmp_path], 0, 0)) == 1


def test_a_manifest_beside_the_mark_is_called_synthetic(tmp_path):
    (manifest := tmp_path / "manifest.csv").touch()
    assert "synthetic" not in sources.describe([manifest], 1, 0).partition(";")[2]
    (tmp_path / "SYNTHETIC.txt").touch()
    assert "The corpus is synthetic" in sources.describe([manifest], 1, 0)


def test_the_options_for_reading_a_corpus_reach_the_experiments(corpus, tmp_path, monkeypatch):
    class Reached(Exception):
        pass

    def stop(given, *_):
        raise Reached(given)

    monkeypatch.setitem(command.RATED, "annotation", ("", stop))
    monkeypatch.setattr(command.motor_space, "run", stop)
    faces = next(corpus.glob("**/openface/**/*.csv"))
    rows = "".join(f"{t};{np.sin(t):.2f};{np.cos(t):.2f}\n" for t in range(75))
    (tmp_path / "r.csv").write_text("time;valence;arousal\n" + rows)
    video = tmp_path / "v.mp4"
    video.touch()
    monkeypatch.setattr("affect_lab.corpora.layouts._check_video", lambda *_: None)
    manifest = f"person,video,openface,ratings\nZoë,{video},{faces},r.csv\n"
    (tmp_path / "manifest.csv").write_text(manifest, "cp850")
    options = ["--encoding", "cp850", "--decimal", "point", "--openface"]

    with pytest.raises(Reached) as rated:
        experiment("annotation", tmp_path, tmp_path / "out", *options, "--lag", 1.4)
    with pytest.raises(Reached) as filmed:
        experiment("motor-space", tmp_path, tmp_path / "out", *options)

    [setup], [[clip]] = rated.value.args, filmed.value.args
    assert setup.people == [clip.person] == ["Zoë"]
    assert setup.of({"Zoë"}).train(["face"]).notes["face"]["lag_s"] == 1.4

import shutil
import wave

import av
import numpy as np
import PIL.Image
import pytest

from affect_lab.cli import main
from commands import affect, rows_of, write_video

COLUMNS = "source,frame,time,face,valence,arousal,valence_sd,arousal_sd,yaw,pitch,roll,au01"


@pytest.fixture
def analyze(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        out = tmp_path / "out.csv"
        status = main(["analyze", *map(str, arguments), "--out", str(out), "--overwrite"])
        return status, rows_of(out) if out.exists() else None, capsys.readouterr().err.splitlines()

    return run


def photo(path, frame):
    path.parent.mkdir(exist_ok=True)
    PIL.Image.fromarray(frame[1]).save(path)
    return path


def test_bad_files_get_a_line_each_and_the_rest_get_their_rows(tmp_path, frames):
    folder = tmp_path / "my é data"
    photo(folder / "a.JPG", frames[300])
    write_video(folder / "b.mp4", frames[40:50])
    (folder / "c.mp4").touch()
    (folder / "d.png").write_bytes(photo(folder / "f.png", frames[60]).read_bytes()[:5000])
    (folder / "e.mov").write_bytes(b"not a film")
    (folder / "notes.txt").write_text("ignored")
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))

    result = affect("analyze", folder, "gone.mp4", "sound.wav", "--out", "out.csv", cwd=tmp_path)

    assert result.returncode == 1
    named = [line.split(": ")[1].rpartition("/")[2] for line in result.stderr.splitlines()]
    assert named == ["c.mp4", "d.png", "e.mov", "gone.mp4", "sound.wav"]
    rows = rows_of(tmp_path / "out.csv")
    assert ",".join(rows[0]).startswith(COLUMNS)
    assert [row["source"][-5:] for row in rows] == ["a.JPG", *["b.mp4"] * 10, "f.png"]
    assert float(rows[0]["valence"]) > 0.5 > -0.3 > float(rows[5]["valence"])


def test_pictures_are_independent_and_no_face_is_no_reading(analyze, tmp_path, frames):
    happy, sad = photo(tmp_path / "happy.png", frames[300]), photo(tmp_path / "sad.png", frames[60])
    blank = photo(tmp_path / "blank.png", (0, 0 * frames[0][1]))

    status, (_, after, nobody), _ = analyze(happy, sad, blank)

    assert status == 0
    assert [after] == analyze(sad)[1]
    assert (nobody["face"], nobody["valence"], nobody["yaw"]) == ("0", "", "")


def test_times_are_the_containers_own(analyze, tmp_path, frames):
    times = [0, 0.04, 0.3, 0.31, 1.5]
    video = write_video(tmp_path / "uneven.mp4", [(t, frames[300][1]) for t in times])

    assert [float(row["time"]) for row in analyze(video)[1]] == pytest.approx(times)


def test_a_phone_video_is_turned_upright(analyze, tmp_path, frames):
    with av.open(tmp_path / "phone.mp4", "w") as file:
        stream = file.add_stream("libx264", rate=25, width=360, height=640)
        stream.set_display_rotation(-90)
        file.mux(
            stream.encode(av.VideoFrame.from_ndarray(np.rot90(frames[300][1]).copy(), "rgb24"))
        )
        file.mux(stream.encode())

    (turned,), (upright,) = (
        analyze("phone.mp4")[1],
        analyze(photo(tmp_path / "a.png", frames[300]))[1],
    )

    assert float(turned["roll"]) == pytest.approx(float(upright["roll"]), abs=2)


def test_a_truncated_video_keeps_its_rows_and_is_named(analyze, tmp_path, frames):
    whole = write_video(tmp_path / "whole.mkv", frames[:100]).read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: len(whole) // 2])

    status, rows, (line,) = analyze("cut.mkv")

    assert status == 1
    assert 10 < len(rows) < 100
    assert f"cut.mkv: cut short after {len(rows)} frames" in line


def test_nothing_is_replaced_by_mistake(analyze, tmp_path, frames, capsys):
    picture, out = photo(tmp_path / "a.png", frames[300]), tmp_path / "out.csv"
    out.write_text("mine\n1\n")

    assert main(["analyze", "a.png", "--out", "out.csv"]) == 1
    assert main(["analyze", "a.png", "--out", "a.png", "--overwrite"]) == 1
    assert capsys.readouterr().err.count("\n") == 2
    assert analyze("gone.mp4")[:2] == (1, [{"mine": "1"}])
    assert sorted(tmp_path.iterdir()) == [picture, out]


def test_a_full_disk_is_one_line(tmp_path, frames):
    result = affect(
        "analyze", photo(tmp_path / "a.png", frames[300]), "--out", "/dev/full", "--overwrite"
    )

    assert (result.returncode, result.stderr) == (1, "affect: No space left on device\n")


def test_a_name_that_looks_like_a_formula_stays_a_path(analyze, tmp_path, frames):
    photo(tmp_path / '=1+"nan",.png', frames[300])

    assert analyze('=1+"nan",.png')[1][0]["source"] == './=1+"nan",.png'


def test_body_signals_give_an_estimate_with_or_without_a_face(analyze, shared, tmp_path, frames):
    signals = shutil.copy(shared / "body/case/raw_100hz/sub_1.csv.gz", tmp_path)
    dark = write_video(tmp_path / "dark.mp4", [(t, 0 * frames[0][1]) for t in range(40)])

    alone, beside = (
        analyze("--ecg", signals, "--eda", signals)[1],
        analyze(dark, "--ecg", signals, "--eda", signals)[1],
    )

    assert len(alone) > 1000
    assert np.std([float(row["arousal"] or 0) for row in alone]) > 0.05
    at_30_s = next(row for row in alone if float(row["time"]) == 30)
    assert float(beside[30]["arousal"]) == pytest.approx(float(at_30_s["arousal"]), abs=1e-3)
    assert analyze(dark)[1][30]["arousal"] == ""


def test_the_paper_preset_runs_another_model(analyze, tmp_path, frames):
    video = write_video(tmp_path / "a.mp4", frames[300:310])

    default, paper = (analyze(video, "--preset", preset)[1][-1] for preset in ("default", "paper"))

    assert float(paper["valence"]) > 0.3
    assert paper["valence"] != default["valence"]

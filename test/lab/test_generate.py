import pytest

from affect_lab.cli import main
from affect_lab.signals.options import signal_options
from affect_lab.trajectory import read_trajectory
from affect_lab.video import Video
from commands import rows_of


def test_a_trajectory_becomes_a_video_signals_and_plots(tmp_path):
    (given := tmp_path / "course.csv").write_text(
        "time,valence,arousal\n0,0,0\n1,0.8,0.5\n3,0.8,0.5\n"
    )

    out = tmp_path / "out"

    assert main(["generate", str(given), "--out", str(out)]) == 0

    actions = rows_of(out / "actions.csv")
    assert float(actions[0]["au12_smile"]) < 0.2 < 0.6 < float(actions[-1]["au12_smile"])
    with Video(out / "face.mp4") as video:
        pictures = [image.astype(int) for _, image in video]
    assert len(pictures) == len(actions) == 76
    assert abs(pictures[-1] - pictures[0]).mean() > 1
    for name in ("simulated_body.csv", "simulated_beats.csv"):
        assert all(column.startswith("simulated_") for column in list(rows_of(out / name)[0])[1:])
    assert (out / "plots.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "text",
    [
        "time,valence,arousal\n0,0.1,-0.2\n1.5,0.3,0.4\n",
        "\ufeffMy course\r\n\r\nAROUSAL;Time (s);Valence\r\n-0,2;0;0,1\r\n;;\r\n0,4;1,5;0,3\r\n",
        "time_ms\tvalence\tarousal\tvalence_sd\n0\t.1\t-.2\t1\n700\t\t\t\n1500\t.3\t.4\t1\n",
        "time_minutes,valence,arousal\n0,0.1,-0.2\n0.025,0.3,0.4\n",
        "time (msec),valence,arousal\n0,0.1,-0.2\n1500,0.3,0.4\n",
        "time,valence,arousal\n0:00:00,0.1,-0.2\n0:00:01.5,0.3,0.4\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (path := tmp_path / "course.csv").write_text(text, newline="")

    time_s, affect = read_trajectory(path, signal_options())

    assert time_s.tolist() == [0, 1.5]
    assert affect.tolist() == [[0.1, -0.2], [0.3, 0.4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,valence\n0,0\n1,0\n", "lacks the column 'arousal'"),
        ("time (frames),valence,arousal\n0,0,0\n9,0,0\n", "is in 'frames'"),
        ("time,valence,arousal\n0,5,5\n1,7,3\n", "from -1 to 1"),
        ("time,valence,arousal\n1,0,0\n1,0,0\n", "times must rise"),
        ("time,valence,arousal\n0,0,0\n1,high,0\n2,0,0\n", "'high'"),
        ("time,valence,arousal\n0,0,0\n300000,0,0\n", "time_ms"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "course.csv").write_text(text)

    with pytest.raises(ValueError, match=f"course.csv: .*{cause}"):
        read_trajectory(path, signal_options())

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from affect_lab.drawing.dashboard import PANELS
from affect_lab.launching import description
from affect_lab.video import Video
from commands import AFFECT, affect, write_video

WAYS = [
    pytest.param({}, marks=pytest.mark.network, id="graph"),
    pytest.param({"AFFECT_NETWORK": ""}, id="process"),
]


def headless(extra):
    return {name: value for name, value in os.environ.items() if name != "DISPLAY"} | extra


def robot(picture):
    _, x, y, width, height = PANELS["robot"]
    return picture[y : y + height, x : x + width].astype(int)


@pytest.mark.parametrize("way", WAYS)
def test_without_a_display_each_frame_goes_to_a_new_video(tmp_path, frames, way):
    video = write_video(
        tmp_path / "it's: é.mp4", [(i / 25, image) for i, (_, image) in enumerate(frames[200:260])]
    )
    (tmp_path / "demo.mp4").write_text("mine")

    result = affect("demo", video.name, cwd=tmp_path, env=headless(way))

    assert result.returncode == 0, result.stderr
    assert (tmp_path / "demo.mp4").read_text() == "mine"
    with Video(tmp_path / "demo-2.mp4") as written:
        pictures = [image for _, image in written]
    assert len(pictures) == 60
    assert np.mean(abs(robot(pictures[-1]) - robot(pictures[0])) > 60) > 0.01


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.mp4"], "gone.mp4: no such file"),
        (["--camera", "0"], "pass --out"),
        (["--camera", "97", "--out", "me.mp4"], "camera 97 cannot be opened"),
        (["--model", "gone.npz"], "gone.npz: no such model file"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, arguments, cause, way):
    result = affect("demo", *arguments, cwd=tmp_path, env=headless(way))

    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.network
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_demo_leaves_no_process_and_keeps_the_recording(tmp_path, number):
    demo = subprocess.Popen(
        [*AFFECT, "demo", "--headless"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    deadline = time.monotonic() + 90
    try:
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        children = Path(f"/proc/{demo.pid}/task/{demo.pid}/children").read_text().split()
    finally:
        demo.send_signal(number)
    said = demo.communicate(timeout=30)[1]
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.1)

    assert len(children) == 7
    assert "Traceback" not in said
    assert demo.returncode == (0 if number == signal.SIGINT else -number)
    with Video(tmp_path / "demo.mp4") as written:
        assert 0 < len(list(written)) < 472


@pytest.mark.network
@pytest.mark.parametrize(
    ("node", "setting", "cause"),
    [
        ("mimicry", "neck_gain:=9", "neck_gain must lie from 0 to 1.5"),
        ("mimicry", "head:=round", "head must be one of classic, rfe"),
        ("mimicry", "neck_gian:=1.0", "no parameter neck_gian"),
        ("perception", "compressed:=3", "compressed must be a bool"),
    ],
)
def test_a_bad_parameter_is_one_line(node, setting, cause):
    program = next(
        p for p in description.read(description.locate("pipeline"), {}) if p.name == node
    )

    result = subprocess.run(
        [program.command[0], "--ros-args", "-p", setting],
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )

    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert cause in line

"""Tk keeps a display for the life of its process, so each scenario has a process of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from affect_sim.window import open_window

SCENARIO = """
import numpy as np
from PIL import ImageGrab
from affect_sim.window import open_window

window = open_window("test")
root = window._root
for shape in (40, 60, 3), (120, 200, 3), (120, 200, 3):
    picture = np.random.default_rng().integers(0, 256, shape, np.uint8)
    for _ in range(100):
        assert window.show(picture)
        if np.array_equal(np.asarray(ImageGrab.grab())[: shape[0], : shape[1]], picture):
            break
    else:
        raise AssertionError("the screen never showed the picture")
root.focus_force()
root.update()
{}
assert not window.show(picture)
assert not window.show(picture)
window.close()
"""


@pytest.fixture(scope="module")
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "320x240x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.mark.parametrize(
    "action",
    [
        "root.event_generate('q')",
        "root.event_generate('<Escape>')",
        "root.tk.call(root.protocol('WM_DELETE_WINDOW'))",
    ],
)
def test_pictures_reach_the_screen_until_the_user_closes_the_window(display, action):
    script = SCENARIO.format(action)
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"DISPLAY": display}, check=True
    )


def test_there_is_no_window_without_a_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert open_window("test") is None

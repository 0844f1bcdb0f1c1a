"""Commands that run the graph."""

from pathlib import Path
from typing import Any

from affect_lab.arguments.common import add_command, add_model_options, natural


def add_commands(commands: Any) -> None:
    sub = add_command(
        commands, "demo", "show a person beside the simulated iCub", "FILE.mp4", needs_out=False
    )
    source = sub.add_mutually_exclusive_group()
    source.add_argument("video", nargs="?", type=Path, help="default: a clip of an actress")
    source.add_argument("--camera", type=natural, metavar="N", help="a webcam's number")
    sub.add_argument("--headless", action="store_true", help="open no window")
    add_model_options(sub)

    sub = add_command(commands, "launch", "run a launch file")
    sub.add_argument("name", help="sim, demo or pipeline, or a file")
    sub.add_argument("settings", nargs="*", metavar="ARG:=VALUE")

    sub = add_command(commands, "fetch", "download the tracker's weights and the demo clip")
    sub.add_argument("--quiet", action="store_true", help="do not list the files")

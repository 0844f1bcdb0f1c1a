"""Commands that write bags and play them."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from affect_lab.arguments.common import add_command, add_model_options
from affect_lab.bags import JPEG_QUALITY, RATES
from affect_lab.signals.options import add_text_options


def add_commands(commands: Any) -> None:
    sub = add_command(commands, "bag", "write each recording of a corpus as a ROS 2 bag", "DIR")
    sub.add_argument("corpus", type=Path, help="a folder or a manifest")
    sub.add_argument("--only", nargs="+", metavar="ID", help="these recordings, such as P16")
    sub.add_argument("--resume", action="store_true", help="keep the bags that exist already")
    about = "`png` and `raw` are lossless, and many times larger (default: jpeg)"
    sub.add_argument("--images", choices=("jpeg", "png", "raw", "none"), default="jpeg", help=about)
    about = f"of JPEG, 1 to 100 (default: {JPEG_QUALITY})"
    sub.add_argument("--quality", type=_within(1, 100, int), default=JPEG_QUALITY, help=about)
    about = "shrink taller frames to this"
    sub.add_argument("--height", type=_within(32, 32_000, int), metavar="PIXELS", help=about)
    add_text_options(sub)

    sub = add_command(commands, "replay", "play a bag through the graph to the simulated iCub")
    sub.add_argument("bag", type=Path, help="a rosbag2 folder, or an .mcap, .db3 or .bag file")
    sub.add_argument("--rate", type=_within(*RATES), default=1.0, help="2 is twice as fast")
    sub.add_argument("--loop", action="store_true", help="start again at the end, until Ctrl-C")
    for name, verb in (("--start", "begin"), ("--end", "stop")):
        about = f"{verb} this many seconds into the bag"
        sub.add_argument(name, type=_within(0, 1e7), default=0.0, metavar="S", help=about)
    sub.add_argument("--record", type=Path, metavar="DIR", help="write the outputs as a new bag")
    sub.add_argument("--record-images", action="store_true", help="put the camera's in it too")
    sub.add_argument("--headless", action="store_true", help="open no window")
    add_model_options(sub)
    add_topic_options(sub)


def add_topic_options(parser: ArgumentParser) -> None:
    about = "Needed only where a bag has several such topics. `none` leaves one out."
    group = parser.add_argument_group("bags", about)
    for role, what in (("image", "camera"), ("ecg", "ECG, RR or pulse"), ("eda", "EDA")):
        group.add_argument(f"--{role}-topic", default="", metavar="TOPIC", help=f"of the {what}")


def _within(low: float, high: float, kind: type = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise ArgumentTypeError(f"{text} is not from {low:g} to {high:g}")
        return value

    return number

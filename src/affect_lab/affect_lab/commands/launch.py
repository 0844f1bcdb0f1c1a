"""`affect launch`: run a launch file, with `ros2 launch` where that is installed."""

import argparse
import os
from importlib.util import find_spec


def run(args: argparse.Namespace) -> int:
    if not find_spec("rclpy"):
        raise OSError("launch files need ROS 2: source its setup file, or use `./run launch`")
    from affect_lab.launching import description, supervisor

    path = description.locate(args.name)
    for setting in args.settings:
        if ":=" not in setting:
            raise ValueError(f"{setting}: write a launch argument as NAME:=VALUE")
    if find_spec("ros2launch"):
        os.execvp("ros2", ["ros2", "launch", str(path), *args.settings])
    arguments = dict(setting.split(":=", 1) for setting in args.settings)
    return supervisor.supervise(description.read(path, arguments))

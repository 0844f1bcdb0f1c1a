"""The parameters that choose a model, which every node that loads one shares."""

from rclpy.node import Node

from affect_core import model_file
from affect_core.nodes.support import parameter
from affect_core.observer import PRESETS, Observer


def load_observer(node: Node) -> tuple[Observer, str | None]:
    """The observer, and the preset if one was asked for."""
    path = parameter(node, "model", "", "A file from `affect train`; empty for the packaged one")
    about = "`paper` runs the loop as printed; empty for the model's own"
    preset = parameter(node, "preset", "", about, choices=("", *PRESETS)) or None
    return model_file.load(path, preset), preset

"""The `demo` node: plays a video into the graph, and shows the person beside the simulator."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
from affect_msgs.msg import SimulatedBody
from rclpy.node import Node
from sensor_msgs.msg import Image as ImageMessage

from affect_core.nodes.messages import (
    affect_from_message,
    face_from_message,
    simulated_from_message,
)
from affect_core.nodes.support import RESULTS, parameter, run, seconds, subscribe
from affect_core.types import Image
from affect_lab.demo.show import Answer, Options, show
from affect_lab.nodes.client import GraphClient
from affect_perception.image_messages import decode


class DemoNode(Node):
    def __init__(self) -> None:
        super().__init__("demo")
        video = parameter(self, "video", "", "A video file; empty for the demo clip")
        camera = parameter(self, "camera", -1, "A webcam's number, or -1", limits=(-1, 999))
        out = parameter(self, "out", "", "A video file to write")
        self._options = Options(
            Path(video) if video else None,
            camera if camera >= 0 else None,
            Path(out) if out else None,
            parameter(self, "overwrite", False, "Replace that file if it exists"),
            parameter(self, "headless", False, "Open no window"),
        )
        self._robot: Any = None
        self._simulated: list[Any] = []
        subscribe(self, ImageMessage, "sim/image", self._on_robot)
        self.create_subscription(SimulatedBody, "simulated/body", self._simulated.append, RESULTS)

    def play(self, executor: Any) -> None:
        self._graph = GraphClient(self, executor)
        show(self._options, self._connect, paced=True)

    def _connect(self) -> Callable[[float, Image], Answer]:
        self._graph.connect(ready=lambda: self._robot)
        return self._step

    def _on_robot(self, message: Any) -> None:
        self._robot = message

    def _step(self, time_s: float, image: Image) -> Answer:
        answers = self._graph.send(time_s, image)
        simulated = [
            (seconds(each.header.stamp) - self._graph.origin_s, simulated_from_message(each))
            for each in self._simulated
        ]
        self._simulated.clear()
        face, affect = face_from_message(answers["face"]), affect_from_message(answers["affect"])
        return Answer(face, affect, simulated, decode(self._robot))


def main() -> None:
    cv2.setNumThreads(1)
    run(DemoNode, DemoNode.play)

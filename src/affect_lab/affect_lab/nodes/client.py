"""Feed the graph one frame at a time, and wait for what it makes of each."""

import array
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from affect_msgs import msg
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from sensor_msgs.msg import Image as ImageMessage

from affect_core.nodes.support import RESULTS, publisher, set_stamp
from affect_core.types import Image

START_S, ANSWER_S = 60.0, 1.0
ANSWERS = {"face": msg.Face, "affect": msg.Affect, "robot_command": msg.RobotCommand}


def image_message(stamp_s: float, image: Image) -> Any:
    height, width = image.shape[:2]
    message = ImageMessage(height=height, width=width, encoding="rgb8", step=3 * width)
    message.data = array.array("B", image.tobytes())  # Any other type is checked byte by byte.
    message.header.frame_id = "camera_optical_frame"
    set_stamp(message.header.stamp, stamp_s)
    return message


def spin_until(executor: Any, done: Callable[[], object], timeout_s: float) -> bool:
    deadline = time.monotonic() + timeout_s
    while not done() and (left_s := deadline - time.monotonic()) > 0:
        executor.spin_once(min(left_s, 0.1))
    return bool(done())


class GraphClient:
    """In lock-step no frame is dropped, so the graph gives the numbers that `analyze` does.

    Attributes:
        origin_s: The stamp of a frame at time 0, once `connect` has returned.
    """

    def __init__(self, node: Node, executor: Any) -> None:
        self._node, self._executor = node, executor
        self.images = publisher(node, ImageMessage, "image")
        self._latest: dict[str, Any] = {}
        self._health: dict[str, Any] = {}
        self.origin_s = 0
        self._stamp = None
        for topic, kind in ANSWERS.items():
            node.create_subscription(kind, topic, self._keeper(topic), RESULTS)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, RESULTS)

    def connect(self, ready: Callable[[], object] = lambda: True) -> None:
        """Send blank frames until every node answers, the robot is linked, and `ready()`."""
        deadline, blank = time.monotonic() + START_S, np.zeros((32, 32, 3), np.uint8)
        while True:
            now_s = self._node.get_clock().now().nanoseconds * 1e-9
            answered = self._exchange(now_s, blank, 0.2)
            mimicry = self._health.get("mimicry")
            if answered and mimicry and mimicry.level == DiagnosticStatus.OK and ready():
                break
            if time.monotonic() > deadline:
                raise TimeoutError(f"the graph did not start: {self._trouble()}")
            self.wait(lambda: False, 0.05)
        self.origin_s = int(now_s) + 1  # Whole, as the body's windows and the simulation's are.

    def send(self, time_s: float, image: Image) -> dict[str, Any]:
        """The message on each of `ANSWERS` for this frame."""
        for _ in range(5):
            if self._exchange(self.origin_s + time_s, image, ANSWER_S):
                return dict(self._latest)
        raise TimeoutError(f"the graph stopped answering: {self._trouble()}")

    def wait(self, done: Callable[[], object], timeout_s: float) -> bool:
        return spin_until(self._executor, done, timeout_s)

    def _exchange(self, stamp_s: float, image: Image, timeout_s: float) -> bool:
        message = image_message(stamp_s, image)
        self._latest, self._stamp = {}, message.header.stamp
        self.images.publish(message)
        return self.wait(lambda: len(self._latest) == len(ANSWERS), timeout_s)

    def _keeper(self, topic: str) -> Callable[[Any], None]:
        def keep(message: Any) -> None:
            if message.header.stamp == self._stamp:
                self._latest[topic] = message

        return keep

    def _on_diagnostics(self, message: Any) -> None:
        self._health |= {status.name: status for status in message.status}

    def _trouble(self) -> str:
        unwell = [each for each in self._health.values() if each.level != DiagnosticStatus.OK]
        silent = [f"no answer on {topic}" for topic in ANSWERS if topic not in self._latest]
        return "; ".join([*silent[:1], *(f"{each.name}: {each.message}" for each in unwell)])

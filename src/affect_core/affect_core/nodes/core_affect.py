"""The `core_affect` node: `face` and `body` in, `affect` out."""

import math
from typing import Any

from affect_msgs.msg import Affect, Body, Face
from rclpy.node import Node

from affect_core.nodes.body_messages import body_from_message
from affect_core.nodes.health import Watched
from affect_core.nodes.jumps import Jumps
from affect_core.nodes.messages import affect_to_message, face_from_message
from affect_core.nodes.model import load_observer
from affect_core.nodes.support import RESULTS, publisher, run, seconds
from affect_core.stage import STALE_BODY_S, CoreAffect

NO_CAMERA_S = 1.5  # After this long without a Face message, the body's windows set the pace.


class CoreAffectNode(Node):
    def __init__(self) -> None:
        super().__init__("core_affect")
        self._observer, preset = load_observer(self)
        self._stage = CoreAffect(self._observer, preset)
        self._stepped_s = self._face_s = -math.inf
        self._body_problem = ""
        self._affect = publisher(self, Affect, "affect")
        # First, so that a window is taken before a face that waits beside it.
        self.create_subscription(Body, "body", self._on_body, RESULTS)
        self._faces = Watched(self, Face, "face", self._on_face, problem=lambda: self._body_problem)
        self._jumps = Jumps(self, self._reset)

    def _reset(self) -> None:
        self._stage.reset()
        self._stepped_s = self._face_s = -math.inf

    def _on_face(self, message: Any) -> None:
        self._jumps.see("face", seconds(message.header.stamp))
        self._face_s = seconds(message.header.stamp)
        self._step(message.header, face_from_message(message))

    def _on_body(self, message: Any) -> None:
        time_s, self._body_problem = seconds(message.header.stamp), ""
        self._jumps.see("body", time_s)
        late_s = self._stepped_s - time_s
        # By the stamps too, since a bag may be slow or paused.
        has_camera = self._faces.silent_s < NO_CAMERA_S or 0 <= time_s - self._face_s < NO_CAMERA_S
        try:
            self._stage.add_body(time_s, body_from_message(message))
            if not has_camera and not 0 <= late_s < STALE_BODY_S:
                self._step(message.header, None)
        except ValueError as error:
            self._body_problem = f"body: {error}"
        if has_camera and STALE_BODY_S < abs(late_s) < math.inf:
            self._body_problem = (
                "the body is left out: its stamps are on another clock than the camera's"
            )

    def _step(self, header: Any, face: Any) -> None:
        time_s = seconds(header.stamp)
        self._affect.publish(affect_to_message(header, self._stage.step(time_s, face)))
        self._stepped_s = time_s


def main() -> None:
    run(CoreAffectNode)

"""Nodes that only pass on messages of the real types and sizes: `bare_nodes NAME`."""

import array
import sys
from typing import Any

from affect_msgs.msg import Affect, Face
from rclpy.node import Node
from sensor_msgs.msg import Image

from affect_core.nodes.support import parameter, publisher, run, seconds, subscribe
from affect_mimicry.command import Command
from affect_mimicry.icub import network
from affect_mimicry.icub.face import FaceLink


class BareNode(Node):
    def __init__(self) -> None:
        super().__init__(name := sys.argv[1])
        if name == "mimicry":
            self._config = network.start(parameter(self, "name_server", "", "As host:port"))
            self._link = link = FaceLink("icubSim", "classic", None, resend_s=0)
            link.start()
            subscribe(
                self, Affect, "affect", lambda m: link.offer(Command(), seconds(m.header.stamp))
            )
        elif name == "perception":
            self._relay(Image, "image", Face(landmarks=array.array("f", bytes(4 * 1404))), "face")
        else:
            self._relay(Face, "face", Affect(), "affect")

    def destroy_node(self) -> None:
        if self.get_name() == "mimicry":
            self._link.close(1.0)
        super().destroy_node()

    def _relay(self, kind: type, topic: str, answer: Any, answer_topic: str) -> None:
        out = publisher(self, type(answer), answer_topic)

        def relay(message: Any) -> None:
            answer.header = message.header
            out.publish(answer)

        subscribe(self, kind, topic, relay)


if __name__ == "__main__":
    run(BareNode)

"""The `visceromotor` node: `affect` in, `simulated/body` out."""

import os
from typing import Any

from affect_msgs.msg import Affect, SimulatedBody
from rclpy.node import Node

from affect_core.nodes.health import Watched
from affect_core.nodes.jumps import Jumps
from affect_core.nodes.messages import affect_from_message, simulated_to_message
from affect_core.nodes.model import load_observer
from affect_core.nodes.support import parameter, publisher, run, seconds
from affect_core.visceromotor import Visceromotor


class VisceromotorNode(Node):
    def __init__(self) -> None:
        super().__init__("visceromotor")
        seed = parameter(self, "seed", 0, "Of the simulated signals", limits=(0, 2**31))
        self._stage = Visceromotor(load_observer(self)[0], seed)
        self._simulated = publisher(self, SimulatedBody, "simulated/body")
        Watched(self, Affect, "affect", self._on_affect)
        self._jumps = Jumps(self, self._stage.reset)

    def _on_affect(self, message: Any) -> None:
        self._jumps.see("affect", seconds(message.header.stamp))
        affect = affect_from_message(message)
        for time_s, body in self._stage.step(seconds(message.header.stamp), affect):
            self._simulated.publish(simulated_to_message(time_s, body))


def main() -> None:
    os.nice(10)  # It wakes with mimicry, which must have the core first.
    run(VisceromotorNode)

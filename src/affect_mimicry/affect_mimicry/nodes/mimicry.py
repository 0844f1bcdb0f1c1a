"""The `mimicry` node: `affect` in, YARP and `robot_command` out."""

import os
import time
from typing import Any

from affect_msgs.msg import Affect, RobotCommand
from rclpy.node import Node
from std_msgs.msg import Header

from affect_core.nodes.health import Watched
from affect_core.nodes.messages import affect_from_message
from affect_core.nodes.support import parameter, publisher, run, seconds, steady_timer
from affect_mimicry.command import Command
from affect_mimicry.frames import HEADS, SIMULATOR_LIDS
from affect_mimicry.icub import network
from affect_mimicry.icub.face import FaceLink
from affect_mimicry.icub.link import Link
from affect_mimicry.icub.neck import NeckLink
from affect_mimicry.nodes.messages import command_to_message
from affect_mimicry.stage import Mimicry

WATCHDOG_S = 0.2
UPSTREAM_SILENT_S = 0.5
SIMULATOR = "icubSim"


class MimicryNode(Node):
    def __init__(self) -> None:
        super().__init__("mimicry")
        self._stage = Mimicry(
            parameter(self, "face_gain", 1.0, "Scales the generated actions", limits=(0, 3)),
            parameter(self, "neck_gain", 0.8, "Neck degrees for each of the head", limits=(0, 1.5)),
            parameter(self, "mirror", True, "Turn and lean as a reflection does"),
        )
        self._links = self._make_links()
        self._header = Header()
        self._commands = publisher(self, RobotCommand, "robot_command")
        self._affect = Watched(self, Affect, "affect", self._on_affect, problem=self._problem)
        self._connected = False
        steady_timer(self, WATCHDOG_S, self._watch)

    def serve(self, executor: Any) -> None:
        """Connect to the robot only once every parameter has been accepted."""
        for link in self._links:
            link.start()
        executor.spin()

    def _make_links(self) -> list[Link]:
        robot = parameter(self, "robot", SIMULATOR, "First part of the YARP ports' names").strip(
            "/"
        )
        head = parameter(self, "head", "classic", "The kind of face board", choices=HEADS)
        neck = parameter(self, "neck", False, "Move the neck")
        eyelids = parameter(self, "eyelids", False, "Move the eyelids of the simulator")
        resend_s = parameter(self, "resend_s", 1.0, "Seconds between whole faces", limits=(0, 60))
        if eyelids and robot != SIMULATOR:
            raise ValueError(f"parameter eyelids: their range is known only for {SIMULATOR}")
        about = "YARP name server as host:port; empty for YARP's own configuration"
        self._yarp_config = network.start(parameter(self, "name_server", "", about))
        face = FaceLink(robot, head, SIMULATOR_LIDS if eyelids else None, resend_s)
        return [face, NeckLink(robot)] if neck else [face]

    def destroy_node(self) -> None:
        for link in self._links:
            link.offer(Command(), seconds(self._header.stamp))
        closed = [link.close(timeout_s=1.0) for link in self._links]
        self._yarp_config.cleanup()
        if not all(closed):
            os._exit(0)  # YARP's destructors would wait for the same frozen peer.
        super().destroy_node()

    def _on_affect(self, message: Any) -> None:
        self._header = message.header
        command = self._stage.step(seconds(message.header.stamp), affect_from_message(message))
        self._offer(command)
        time.sleep(0)  # Lets the links have the interpreter before we publish.
        self._commands.publish(command_to_message(message.header, command))

    def _watch(self) -> None:
        """Relax when the estimates stop, and say at once when the robot comes or goes."""
        if self._affect.silent_s > UPSTREAM_SILENT_S:
            self._offer(self._stage.advance(WATCHDOG_S))
        if self._connected != (connected := not self._problem()):
            self._connected = connected
            self._affect.report()

    def _offer(self, command: Command) -> None:
        for link in self._links:
            link.offer(command, seconds(self._header.stamp))

    def _problem(self) -> str:
        return next((link.problem for link in self._links if link.problem), "")


def main() -> None:
    run(MimicryNode, MimicryNode.serve)

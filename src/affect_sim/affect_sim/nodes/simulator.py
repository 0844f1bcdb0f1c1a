"""The simulated head as a ROS node: YARP in, a picture and joint angles out."""

import array
import math
import os
import signal
import sys
import time
from typing import Any

import numpy as np
import rclpy
from numpy.typing import NDArray
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from rclpy.clock import Clock
from rclpy.clock_type import ClockType
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import try_shutdown
from sensor_msgs.msg import Image, JointState

from affect_sim.head import Head
from affect_sim.joints import LIMITS_DEG
from affect_sim.ports import Ports
from affect_sim.state import State
from affect_sim.window import open_window

REPEAT_S = 1.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class SimulatorNode(Node):
    """Shows what arrives on the simulator's YARP ports."""

    def __init__(self) -> None:
        super().__init__("simulator")
        robot = self._setting("robot", "icubSim", "First part of the YARP ports' names")
        kind = self._setting("head", "classic", "How to read face frames: classic or rfe")
        name_server = self._setting(
            "name_server", "", "YARP name server as host:port; empty for YARP's own configuration"
        )
        rate_hz = self._setting(
            "rate_hz",
            30.0,
            "Most pictures and joint states a second",
            dynamic_typing=True,  # So that 30 is as good as 30.0.
            floating_point_range=[FloatingPointRange(from_value=1.0, to_value=100.0)],
        )
        windowed = self._setting("window", True, "Show the head, if there is a display")
        if type(rate_hz) not in (int, float) or not 1 <= rate_hz <= 100:
            raise ValueError(f"Expected rate_hz from 1 to 100, got {rate_hz!r}")

        self._log = self.get_logger()
        self._head = Head(kind)
        self._images, self._joints = (
            self.create_publisher(
                message,
                topic,
                1,
                qos_overriding_options=QoSOverridingOptions.with_default_policies(),
            )
            for message, topic in ((Image, "sim/image"), (JointState, "sim/joint_states"))
        )
        self._published: State | None = None
        self._repeat_at_s = 0.0
        self._can_draw = True
        self._window = open_window(robot) if windowed else None
        self._ports = Ports(self._head, "/" + robot.strip("/"), name_server, self._log.info)
        self.create_timer(1 / rate_hz, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def close(self) -> bool:
        """Release the window, OpenGL and the ports. False if YARP is stuck."""
        if self._window:
            self._window.close()
        self._head.close()
        return self._ports.close()

    def _setting(self, name: str, default: Any, description: str, **more: Any) -> Any:
        descriptor = ParameterDescriptor(description=description, read_only=True, **more)
        return self.declare_parameter(name, default, descriptor).value

    def _tick(self) -> None:
        state, stamp = self._head.state, self.get_clock().now().to_msg()
        joints = JointState(
            name=list(LIMITS_DEG), position=list(map(math.radians, state.joints_deg))
        )
        joints.header.stamp = stamp
        self._joints.publish(joints)

        due = state != self._published or time.monotonic() >= self._repeat_at_s
        wanted = due and self._images.get_subscription_count() > 0
        if not (wanted or self._window) or (picture := self._draw()) is None:
            return
        if wanted:
            self._images.publish(_image(picture, stamp))
            self._published, self._repeat_at_s = state, time.monotonic() + REPEAT_S
        if self._window and not self._window.show(picture):
            self._window = None

    def _draw(self) -> NDArray[np.uint8] | None:
        try:
            return self._head.render() if self._can_draw else None
        except OSError as error:
            self._log.error(f"{error} The ports and joint states still work.")
            self._can_draw = False
            return None


def _image(picture: NDArray[np.uint8], stamp: Any) -> Image:
    height, width, _ = picture.shape
    message = Image(height=height, width=width, encoding="rgb8", step=3 * width)
    message.header.stamp, message.header.frame_id = stamp, "sim_optical_frame"
    message.data = array.array("B", picture.tobytes())
    return message


def main() -> int:
    # A flag, not an exception, so that a second Ctrl-C cannot land in the clean-up.
    received: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = SimulatorNode()
    except (ParameterException, ValueError) as error:
        print(f"simulator: {error}", file=sys.stderr)
        try_shutdown()
        return 2
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        while not received:
            executor.spin_once(timeout_sec=0.1)
    finally:
        for number in STOP_SIGNALS:  # Python restores the deadly defaults as it exits.
            signal.signal(number, signal.SIG_IGN)
        closed = node.close()
        node.destroy_node()
        try_shutdown()
    if not closed:
        os._exit(0)  # YARP's destructors would wait for the same thing.
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""The `recorder` node: the graph's topics into a bag that opens without our packages."""

import signal
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from affect_msgs import msg
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image, JointState

from affect_core.nodes.support import RESULTS, parameter, publisher, run, steady_timer
from affect_lab.bags.writer import Write, new_bag

OUTPUTS = {
    "face": msg.Face,
    "body": msg.Body,
    "affect": msg.Affect,
    "robot_command": msg.RobotCommand,
    "simulated/body": msg.SimulatedBody,
}
STATE = {"sim/joint_states": JointState, "/diagnostics": DiagnosticArray}
INPUTS = {"ecg": msg.Samples, "eda": msg.Samples, "ratings": msg.Rating}
QUIET_S, LONGEST_DRAIN_S = 0.2, 2.0


class RecorderNode(Node):
    def __init__(self) -> None:
        super().__init__("recorder")
        path = parameter(self, "bag", "", "The folder to write, which must not exist")
        if not path:
            raise ValueError("parameter bag is required")
        self._path = Path(path)
        self._images = parameter(self, "images", False, "Also record the camera's images")
        self._compressed = parameter(self, "compressed", False, "Take them from <image>/compressed")
        self._counts: Counter[str] = Counter()
        self._heard: set[str] = set()
        self._diagnostics = publisher(self, DiagnosticArray, "/diagnostics")

    def record(self, executor: Any) -> None:
        # A flag, not an exception, which could land in the middle of a write.
        received: list[int] = []
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: received.append(number))
        try:
            # A recording cannot be made again, so its results outlive any failure.
            with new_bag(self._path, keep=self._results) as write:
                self._subscribe(write)
                steady_timer(self, 1.0, self._report)
                while not received:
                    executor.spin_once(0.1)
                self._drain(executor)
                if not self._results():
                    raise _NothingRecorded
        except _NothingRecorded:  # An empty bag would only stand in the way of the next try.
            self.get_logger().warning(f"{self._path}: not written, since there were no results")
        else:
            self.get_logger().info(f"{self._path}: {self._counts.total()} messages")

    def _subscribe(self, write: Write) -> None:
        topics = OUTPUTS | STATE | INPUTS
        if self._images:
            image = self.resolve_topic_name("image") + "/compressed" * self._compressed
            topics[image] = CompressedImage if self._compressed else Image
        for topic, kind in topics.items():
            # Best effort matches any driver. The queues outlast a slow disk.
            policy = ReliabilityPolicy["RELIABLE" if topic in OUTPUTS else "BEST_EFFORT"]
            qos = QoSProfile(depth=60 if kind is Image else 2000, reliability=policy)
            name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
            keep = partial(self._keep, partial(write, self.resolve_topic_name(topic), name), topic)
            self.create_subscription(kind, topic, keep, qos, raw=True)
        # Last: a node that reaches this subscription has discovered all those before it.
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, RESULTS)

    def _on_diagnostics(self, report: Any) -> None:
        self._heard |= {status.name.partition(":")[0] for status in report.status}

    def _keep(self, write: Any, topic: str, data: bytes) -> None:
        write(time.time_ns(), data)  # Simulated time would shuffle the passes of a loop together.
        self._counts[topic] += 1

    def _results(self) -> int:
        return sum(self._counts[topic] for topic in OUTPUTS)

    def _drain(self, executor: Any) -> None:
        """Take what is still queued or on its way."""
        stopped_s = heard_s = time.monotonic()
        while time.monotonic() < min(heard_s + QUIET_S, stopped_s + LONGEST_DRAIN_S):
            before = self._results()
            executor.spin_once(0.05)
            heard_s = time.monotonic() if self._results() > before else heard_s

    def _report(self) -> None:
        status = DiagnosticStatus(name=self.get_name(), message=f"{self._counts.total()} messages")
        status.values = [KeyValue(key="hears", value=name) for name in sorted(self._heard)]
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)


class _NothingRecorded(Exception):
    """Leaves no bag."""


def main() -> None:
    run(RecorderNode, RecorderNode.record)

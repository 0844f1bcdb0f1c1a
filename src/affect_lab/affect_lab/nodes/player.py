"""The `player` node: a bag's camera, signals and ratings into the graph, with /clock."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
from affect_msgs.msg import Body, Rating, RobotCommand, Samples
from affect_msgs.srv import Seek, SetRate
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from affect_core.nodes.health import SILENCE
from affect_core.nodes.support import RESULTS, parameter, publisher, run, seconds
from affect_lab.bags import RATES, Wanted
from affect_lab.bags.inputs import windows_after
from affect_lab.bags.messages import NANOSECONDS
from affect_lab.bags.playback import Playback, in_form
from affect_lab.bags.reader import Bag, Message
from affect_lab.bags.schedule import Schedule
from affect_lab.nodes.client import START_S, spin_until
from affect_perception.body.sensing import BodySensing

TICK_S = 0.05  # Between frames, /clock moves this often.
ANSWER_S, HASTY_ANSWER_S = 5.0, 0.5
SETTLE_S = 0.5  # A writer may find its reader a little after the reader has found it.
LONGEST_S = 1e7


class PlayerNode(Node):
    """Waits for the answer to each frame and each second of the body, so that none is dropped.

    On a slow machine it is the simulated time that falls behind.
    """

    def __init__(self) -> None:
        super().__init__("player")
        path = parameter(self, "bag", "", "A rosbag2 folder, or an .mcap, .db3 or .bag file")
        if not path:
            raise ValueError("parameter bag is required")
        rate = parameter(self, "rate", 1.0, "Bag seconds for each real one", limits=RATES)
        start_s = parameter(self, "start", 0.0, "Seconds into the bag", limits=(0, LONGEST_S))
        end_s = parameter(self, "end", 0.0, "The same; 0 for the bag's end", limits=(0, LONGEST_S))
        self._loop = parameter(self, "loop", False, "Start again at the end")
        self._compressed = parameter(self, "compressed", False, "Publish on <image>/compressed")
        about = "In the bag; empty for the only one, `none` to leave it out"
        names = (parameter(self, f"{role}_topic", "", about) for role in ("image", "ecg", "eda"))
        self._bag = Bag(Path(path))
        self._playback = Playback(self._bag, Wanted(*names), start_s, end_s)
        self._schedule = Schedule(rate)
        self._jump_ns: int | None = None
        self._ticked_s = 0.0
        self._connect()

    def _connect(self) -> None:
        self._has_body = parameter(self, "body", True, "The graph has a `body` node")
        recorded = parameter(self, "recorded", False, "The graph has a `recorder` node")
        filters = ["perception", *["body"] * self._has_body, "core_affect", "visceromotor"]
        self._resets = [self.create_client(Trigger, f"{name}/reset") for name in filters]
        self._graph = {*filters, "mimicry"}
        self._absent = {*self._graph, *["recorder"] * recorded}
        self._diagnostics = self.create_subscription(
            DiagnosticArray, "/diagnostics", self._on_diagnostics, RESULTS
        )
        image = self.resolve_topic_name("image") + "/compressed" * self._compressed
        self._outlets = {
            "image": publisher(self, CompressedImage if self._compressed else Image, image),
            "ecg": publisher(self, Samples, "ecg"),
            "eda": publisher(self, Samples, "eda"),
            "ratings": publisher(self, Rating, "ratings"),
        }
        self._clock_outlet = publisher(self, Clock, "/clock")
        self._answered_s: dict[str, float] = {}
        for kind, topic in ((RobotCommand, "robot_command"), (Body, "body")):
            self.create_subscription(kind, topic, partial(self._on_answer, topic), RESULTS)
        self.create_service(Seek, "~/seek", self._on_seek)
        self.create_service(SetRate, "~/set_rate", self._on_rate)
        self.create_service(Trigger, "~/pause", partial(self._on_pause, True))
        self.create_service(Trigger, "~/resume", partial(self._on_pause, False))

    def destroy_node(self) -> None:
        self._bag.close()
        super().destroy_node()

    def play(self, executor: Any) -> None:
        self._wait: Callable[[Callable[[], object], float], bool] = partial(spin_until, executor)
        if not self._wait(self._is_ready, START_S):
            late = ", ".join(sorted(self._absent)) or "a reset service"
            raise TimeoutError(f"the graph did not start: {late} is not ready")
        self.destroy_subscription(self._diagnostics)
        self._wait(lambda: False, SETTLE_S)
        self._jump_ns = self._playback.start_ns if self._jump_ns is None else self._jump_ns
        while self._jump_ns is not None:
            from_ns, self._jump_ns = self._jump_ns, None
            self._play_from(from_ns)
            if self._loop and self._jump_ns is None:
                self._jump_ns = self._playback.start_ns

    def _is_ready(self) -> bool:
        return not self._absent and all(each.service_is_ready() for each in self._resets)

    def _play_from(self, from_ns: int) -> None:
        """To the end, or until a seek. Even the shortest jump resets every filter first."""
        for client in self._resets:  # Upstream first, so that nothing old follows a reset.
            if not self._wait(client.call_async(Trigger.Request()).done, START_S):
                raise TimeoutError(f"{client.srv_name} does not answer")
        self._sensing = BodySensing()  # Tells which seconds the `body` node owes.
        self._answer_s = ANSWER_S
        self._schedule.set(from_ns, time.monotonic())
        self._tick(from_ns)
        for message in self._playback.messages(from_ns):
            while self._jump_ns is None and (
                wait_s := self._schedule.wait_s(message.logged_ns, now_s := time.monotonic())
            ):
                if now_s - self._ticked_s > TICK_S:
                    self._tick(min(self._schedule.at(now_s), message.logged_ns))
                self._wait(lambda: self._jump_ns is not None, min(wait_s, TICK_S))
            if self._jump_ns is not None:
                return
            try:
                self._send(self._playback.roles[message.topic], message)
            except ValueError as error:
                self.get_logger().warning(f"{message.topic}: {error}", once=True)

    def _send(self, role: str, message: Message) -> None:
        if role == "image" or time.monotonic() - self._ticked_s > TICK_S:
            self._tick(message.logged_ns)
        if role == "image":
            self._outlets[role].publish(in_form(message, self._compressed).data)
            self._await("robot_command", message.stamp_s)
            return
        self._outlets[role].publish(message.data)
        if role != "ratings" and self._has_body:
            for end_s, _ in windows_after(self._sensing, role, message)[-1:]:
                self._await("body", end_s)

    def _await(self, topic: str, stamp_s: float) -> None:
        def answered() -> bool:
            return abs(self._answered_s.get(topic, -1) - stamp_s) < 1e-6

        self._answered_s.pop(topic, None)
        if not self._wait(answered, self._answer_s):
            self._answer_s = HASTY_ANSWER_S  # Or a lossy link would make the bag crawl.
            self.get_logger().warning(f"no answer on {topic} for {stamp_s:.3f} s", once=True)

    def _tick(self, bag_ns: int) -> None:
        clock = Clock()
        clock.clock.sec, clock.clock.nanosec = divmod(bag_ns, NANOSECONDS)
        self._clock_outlet.publish(clock)
        self._ticked_s = time.monotonic()

    def _on_diagnostics(self, report: Any) -> None:
        for status in report.status:
            # A message is lost if it is sent before its reader has found the node upstream.
            ready = ("publishers", "0") not in ((each.key, each.value) for each in status.values)
            if status.name == "mimicry":  # It must have reached the robot. The silence is ours.
                ready &= status.level == DiagnosticStatus.OK or status.message.startswith(SILENCE)
            elif status.name == "recorder":
                ready = self._graph <= {each.value for each in status.values}
            if ready:
                self._absent.discard(status.name.partition(":")[0])

    def _on_answer(self, topic: str, message: Any) -> None:
        self._answered_s[topic] = seconds(message.header.stamp)

    def _on_seek(self, request: Any, response: Any) -> Any:
        try:
            self._jump_ns, response.success = self._playback.position_ns(request.offset_s), True
        except ValueError as error:
            response.message = str(error)
        return response

    def _on_rate(self, request: Any, response: Any) -> Any:
        response.success = RATES[0] <= request.rate <= RATES[1]
        if response.success:
            self._schedule.change(time.monotonic(), rate=request.rate)
        else:
            response.message = f"the rate must lie from {RATES[0]} to {RATES[1]}"
        return response

    def _on_pause(self, paused: bool, _: Any, response: Any) -> Any:
        self._schedule.change(time.monotonic(), paused=paused)
        response.success = True
        return response


def main() -> None:
    cv2.setNumThreads(1)
    run(PlayerNode, PlayerNode.play)

"""The `body` node: ECG and EDA from topics or LSL, to `body` once a second."""

import time
from functools import partial
from typing import Any

from affect_msgs.msg import Body, Samples
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.qos_overriding_options import QoSOverridingOptions

from affect_core.nodes.body_messages import body_to_message
from affect_core.nodes.jumps import JUMP_S, Jumps
from affect_core.nodes.support import parameter, publisher, run, seconds, steady_timer
from affect_perception.body.chunks import Chunk, add_chunk, chunk_from_message
from affect_perception.body.features import SETTLING
from affect_perception.body.lsl import LslReader
from affect_perception.body.sensing import LOST_S, PATIENCE_S, BodySensing

# Unlike an image, no chunk replaces an earlier one; some drivers send one sample at a time.
EVERY_CHUNK = QoSProfile(depth=2000, reliability=ReliabilityPolicy.BEST_EFFORT)
LEADS = ("ecg", "eda")
SILENT_S = 5.0


class BodyNode(Node):
    """Sense the body, and say on /diagnostics why a lead is not being used."""

    def __init__(self) -> None:
        super().__init__("body")
        about = "Seconds that one lead waits for the other; must exceed the span of a message"
        patience_s = parameter(self, "patience", PATIENCE_S, about, limits=(0, 60))
        self._patience_s = patience_s
        self._reset()
        self._jumps = Jumps(self, self._reset)
        self._silent_s = patience_s + SILENT_S
        self._body = publisher(self, Body, "body")
        self._diagnostics = publisher(self, DiagnosticArray, "/diagnostics")
        self._readers: dict[str, LslReader] = {}
        self._sources = {lead: self._connect(lead) for lead in LEADS}
        self._heard_s = dict.fromkeys(LEADS, time.monotonic())
        self._faults = dict.fromkeys(LEADS, SETTLING)
        self._logged = dict.fromkeys(LEADS, "")
        self._stamps_s: dict[str, float] = {}
        if self._readers:
            steady_timer(self, 0.05, self._poll)
        steady_timer(self, 1.0, self._report)

    def destroy_node(self) -> None:
        for reader in self._readers.values():
            reader.close()
        super().destroy_node()

    def _reset(self) -> None:
        self._sensing = BodySensing(patience_s=self._patience_s)  # Its sample clocks too.

    def _connect(self, lead: str) -> str:
        """Open a lead's source, and return its name."""
        stream = parameter(self, f"lsl_{lead}", "", "Name or type of an LSL stream to read instead")
        channel = parameter(self, f"lsl_{lead}_channel", 0, "Its channel, from 0", limits=(0, 9999))
        unit = parameter(self, f"lsl_{lead}_unit", "", "Its unit, in place of the one it states")
        if stream:
            self._readers[lead] = LslReader(stream, channel, unit, self._now_s)
            return f"LSL stream {stream!r}"
        return self.create_subscription(
            Samples,
            lead,
            partial(self._on_samples, lead),
            EVERY_CHUNK,
            qos_overriding_options=QoSOverridingOptions.with_default_policies(),
        ).topic_name

    def _now_s(self) -> float:
        return self.get_clock().now().nanoseconds * 1e-9

    def _on_samples(self, lead: str, message: Any) -> None:
        chunk = chunk_from_message(seconds(message.header.stamp), message)
        if len(chunk.values) <= JUMP_S / 2 * max(chunk.rate_hz, 1):  # Or each would be a leap.
            self._jumps.see(lead, chunk.start_s)
        self._sense(lead, chunk)

    def _poll(self) -> None:
        for lead, reader in self._readers.items():
            for chunk in reader.take():
                self._sense(lead, chunk)

    def _sense(self, lead: str, chunk: Chunk) -> None:
        self._heard_s[lead] = time.monotonic()
        try:
            add_chunk(self._sensing, lead, chunk)
        except ValueError as error:
            self._faults[lead] = f"{self._sources[lead]}: {error}"
            self._stamps_s.pop(lead, None)
            return
        self._stamps_s[lead] = chunk.start_s
        for time_s, body in self._sensing.step():
            self._body.publish(body_to_message(time_s, body))
            for name, channel in zip(LEADS, (body.rr, body.eda), strict=True):
                if channel and name in self._stamps_s:
                    self._faults[name] = channel.fault

    def _problem(self, lead: str) -> str:
        if lead in self._readers and self._readers[lead].problem:
            return self._readers[lead].problem
        if time.monotonic() - self._heard_s[lead] > self._silent_s:
            return f"nothing comes from {self._sources[lead]}; start its driver if you have one"
        if lead in self._stamps_s:
            lag_s = max(self._stamps_s.values()) - self._stamps_s[lead]
            if lag_s > self._silent_s + LOST_S:
                return "its stamps are far behind the other lead's; both need the same clock"
        return self._faults[lead]

    def _report(self) -> None:
        report = DiagnosticArray()
        report.header.stamp = self.get_clock().now().to_msg()
        for lead in LEADS:
            problem = self._problem(lead)
            level = DiagnosticStatus.WARN if problem else DiagnosticStatus.OK
            name = f"{self.get_name()}: {lead}"
            report.status.append(
                DiagnosticStatus(level=level, name=name, message=problem or "good")
            )
            if problem not in ("", SETTLING, self._logged[lead]):
                self.get_logger().warning(f"{lead}: {problem}")
            self._logged[lead] = problem
        self._diagnostics.publish(report)


def main() -> None:
    run(BodyNode)


if __name__ == "__main__":
    main()

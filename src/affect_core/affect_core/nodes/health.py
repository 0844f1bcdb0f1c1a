"""A node's input, watched: rate, latency, drops and faults, on /diagnostics once a second."""

import time
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from affect_core.nodes.support import publisher, seconds, steady_timer, subscribe

SILENT_S = 5.0
SILENCE = "nothing arrives on"


class Watched:
    """Subscribes to the newest messages of a topic. One that raises ValueError is only reported.

    Args:
        advice: What to do when nothing arrives. Without it, silence is another node's to explain.
        problem: Returns the node's own trouble in words, or nothing.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        handle: Callable[[Any], None],
        *,
        advice: str = "",
        problem: Callable[[], str] = str,
    ) -> None:
        self._node, self._handle, self._advice, self._problem = node, handle, advice, problem
        self._subscription = subscribe(node, kind, topic, self._on_message)
        self._topic = self._subscription.topic_name
        self._diagnostics = publisher(node, DiagnosticArray, "/diagnostics")
        self._heard_s = self._reported_s = time.monotonic()
        self._latencies_s: list[float] = []
        self._sequence = self._dropped = 0
        self._fault = self._logged = ""
        steady_timer(node, 1.0, self.report)

    @property
    def silent_s(self) -> float:
        """Since the last message, or since the start."""
        return time.monotonic() - self._heard_s

    def _on_message(self, message: Any, info: dict[str, Any]) -> None:
        self._heard_s = time.monotonic()
        sequence = info.get("publication_sequence_number") or 0
        if self._sequence:
            self._dropped += max(0, sequence - self._sequence - 1)
        self._sequence = sequence
        try:
            self._handle(message)
        except ValueError as error:
            self._fault = f"{self._topic}: {error}"
        now_s = self._node.get_clock().now().nanoseconds * 1e-9
        self._latencies_s.append(now_s - seconds(message.header.stamp))

    def report(self) -> None:
        silence = f"{SILENCE} {self._topic}" if self.silent_s > SILENT_S else ""
        to_log = (
            self._fault
            or self._problem()
            or (silence and self._advice and f"{silence}; {self._advice}")
        )
        if to_log and to_log != self._logged:
            self._node.get_logger().warning(to_log)
        level = DiagnosticStatus.WARN if to_log or silence else DiagnosticStatus.OK
        now_s = time.monotonic()
        values = {
            "rate_hz": f"{len(self._latencies_s) / max(now_s - self._reported_s, 1e-3):.1f}",
            "worst_latency_ms": f"{1e3 * max(self._latencies_s, default=0):.1f}",
            "dropped": str(self._dropped),
            "publishers": str(self._subscription.get_publisher_count()),
        }
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if self._fault else level,
            name=self._node.get_name(),
            message=to_log or silence or "good",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(report)
        self._logged, self._fault, self._latencies_s, self._reported_s = to_log, "", [], now_s

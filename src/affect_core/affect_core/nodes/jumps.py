"""When a node's filters start afresh: on request, and when a bag's player jumps."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

JUMP_S = 6.0  # A shorter gap may be dropped frames, or the wait for the next pulse rate.


class Jumps:
    """Offers `~/reset`, and under simulated time takes a leap in the stamps for a seek.

    Stamps tell it, not /clock, which may arrive after the first message from the new time.
    """

    def __init__(self, node: Node, reset: Callable[[], None]) -> None:
        self._reset = reset
        self._simulated = node.get_parameter("use_sim_time").value
        self._last_s: dict[str, float] = {}
        node.create_service(Trigger, "~/reset", self._on_request)

    def see(self, topic: str, stamp_s: float) -> None:
        """Call before a message is used. One input's gap is no jump while another goes on."""
        far = (abs(stamp_s - last_s) > JUMP_S for last_s in self._last_s.values())
        if self._simulated and topic in self._last_s and all(far):
            self._start_afresh()
        self._last_s[topic] = stamp_s

    def _on_request(self, _: Any, response: Any) -> Any:
        self._start_afresh()
        response.success = True
        return response

    def _start_afresh(self) -> None:
        self._last_s.clear()
        self._reset()

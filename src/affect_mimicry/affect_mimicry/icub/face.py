"""Raw frames to the face's port."""

import math
import os
import time
from contextlib import ExitStack

from affect_mimicry.command import Command
from affect_mimicry.frames import encode
from affect_mimicry.icub.link import Link
from affect_mimicry.icub.network import require_port, yarp

TIMEOUT_S = 1.0
SPACING_S = 0.005  # The face's serial link drops frames that come in a burst.


class FaceLink(Link):
    """Sends the parts that changed, and every `resend_s` all of them, in case one was lost.

    Each frame's envelope holds the stamp of the image that caused it.
    """

    def __init__(
        self, robot: str, head: str, lids: tuple[int, int] | None, resend_s: float
    ) -> None:
        super().__init__(f"/{robot}/face/raw/in")
        self._head, self._lids, self._resend_s = head, lids, resend_s
        self._count = 0

    def _connect(self, opened: ExitStack) -> None:
        require_port(self.port)
        self._out, name = yarp.Port(), f"/affect/{os.getpid()}/face:o"
        self._out.setTimeout(TIMEOUT_S)  # It has no effect once connected.
        opened.callback(self._out.close)
        if not (self._out.open(name) and self._out.addOutput(self.port)):
            raise ConnectionError(f"cannot connect {name} to {self.port}")
        self._shown: list[str] = []
        self._whole_s = -math.inf

    def _send(self, command: Command, stamp_s: float) -> None:
        frames = encode(command, self._head, self._lids)
        if time.monotonic() - self._whole_s >= self._resend_s:
            self._shown, self._whole_s = [], time.monotonic()
        for frame in (each for each in frames if each not in self._shown):
            bottle = yarp.Bottle()
            bottle.addString(frame)
            self._count = (self._count + 1) % 2**31
            self._out.setEnvelope(yarp.Stamp(self._count, stamp_s))
            if not (self._out.write(bottle) and self._out.getOutputCount()):
                raise ConnectionError(f"the connection to {self.port} was lost")
            time.sleep(SPACING_S)
        self._shown = frames

"""Joint targets to the head's control board."""

import os
from contextlib import ExitStack

import numpy as np

from affect_mimicry.command import Command
from affect_mimicry.icub.link import Link
from affect_mimicry.icub.network import require_port, yarp
from affect_mimicry.neck import FASTEST_DEG_S, HIGHEST_DEG, LOWEST_DEG

JOINTS = (0, 1, 2)  # The rest move the eyes, and are not ours.
PERIOD_S = 0.1
MARGIN_DEG = 2.0
DEADBAND_DEG = 0.3


class NeckLink(Link):
    """Moves the neck in position mode, inside the board's own limits as well as ours."""

    def __init__(self, robot: str) -> None:
        super().__init__(f"/{robot}/head")

    def _connect(self, opened: ExitStack) -> None:
        require_port(f"{self.port}/rpc:i")
        options = yarp.Property()
        options.put("device", "remote_controlboard")
        options.put("remote", self.port)
        options.put("local", f"/affect/{os.getpid()}/head")
        self._driver = yarp.PolyDriver()
        opened.callback(self._driver.close)
        if not self._driver.open(options):
            raise ConnectionError(f"cannot open the control board {self.port}")
        self._position = self._driver.viewIPositionControl()
        limits, low, high = self._driver.viewIControlLimits(), yarp.Vector(1), yarp.Vector(1)
        self._lowest, self._highest = np.array(LOWEST_DEG), np.array(HIGHEST_DEG)
        for joint in JOINTS:
            self._require(limits.getLimits(joint, low.data(), high.data()))
            self._lowest[joint] = max(LOWEST_DEG[joint], low[0] + MARGIN_DEG)
            self._highest[joint] = min(HIGHEST_DEG[joint], high[0] - MARGIN_DEG)
            self._require(self._position.setRefSpeed(joint, FASTEST_DEG_S))
        if not (self._lowest <= self._highest).all():
            raise ConnectionError(f"the limits of {self.port} are not those of an iCub's neck")
        self._sent_deg = np.full(len(JOINTS), np.inf)

    def _send(self, command: Command, stamp_s: float) -> None:
        targets = np.clip(command.neck_deg, self._lowest, self._highest)
        for joint in np.flatnonzero(abs(targets - self._sent_deg) > DEADBAND_DEG).tolist():
            self._require(self._position.positionMove(joint, float(targets[joint])))
            self._sent_deg[joint] = targets[joint]
        self._closing.wait(PERIOD_S)

    def _require(self, succeeded: bool) -> None:
        if not succeeded:
            raise ConnectionError(f"{self.port} refused a command, or has gone")

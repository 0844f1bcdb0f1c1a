"""A connection that always sends the newest command, and mends itself."""

import threading
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack

from affect_mimicry.command import Command

FIRST_RETRY_S, LAST_RETRY_S = 0.1, 1.0
STALLED_S = 2.0


class Link(ABC):
    """Call `start`, then `offer` from any thread; it never waits."""

    def __init__(self, port: str) -> None:
        self.port = port
        self._newest: tuple[Command, float] | None = None
        self._offered, self._closing = threading.Event(), threading.Event()
        self._fault = f"connecting to {port}"
        self._alive_s = time.monotonic()
        self._thread = threading.Thread(target=self._run, name=port, daemon=True)

    @abstractmethod
    def _connect(self, opened: ExitStack) -> None:
        """Open the connection, and leave its closing with `opened`. May raise ConnectionError."""

    @abstractmethod
    def _send(self, command: Command, stamp_s: float) -> None:
        """Send what the robot lacks of this command. May raise ConnectionError."""

    @property
    def problem(self) -> str:
        """Why commands do not reach the robot, or nothing."""
        stalled = time.monotonic() - self._alive_s > STALLED_S
        return self._fault or (f"{self.port} does not answer" if stalled else "")

    def start(self) -> None:
        self._thread.start()

    def offer(self, command: Command, stamp_s: float) -> None:
        self._newest = command, stamp_s
        self._offered.set()

    def close(self, timeout_s: float) -> bool:
        """Send the last offer and close. False if YARP is stuck."""
        self._closing.set()
        self._offered.set()
        if self._thread.is_alive():
            self._thread.join(timeout_s)
        return not self._thread.is_alive()

    def _run(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self._closing.is_set():
            try:
                with ExitStack() as opened:
                    self._connect(opened)
                    self._fault, retry_s = "", FIRST_RETRY_S
                    self._serve()
            except ConnectionError as error:
                self._fault = str(error)
                self._closing.wait(retry_s)
                retry_s = min(1.3 * retry_s, LAST_RETRY_S)

    def _serve(self) -> None:
        last = False
        while not last:
            self._alive_s = time.monotonic()
            self._offered.wait(0.25)
            self._offered.clear()
            last = self._closing.is_set()
            if self._newest:
                self._send(*self._newest)

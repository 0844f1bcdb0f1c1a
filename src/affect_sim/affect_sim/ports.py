"""Puts a head behind the iCub simulator's YARP ports."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from affect_sim import board
from affect_sim.head import Head

os.environ.setdefault("YARP_QUIET", "1")  # Read as the library loads.

import yarp

PERIOD_S = 0.02
RETRY_S = 0.25


class Ports:
    """Serves a head's ports, and steps it, on a thread: YARP may block, and drawing may be slow.

    Args:
        head: Takes what arrives. Others may read its state and render it meanwhile.
        prefix: The start of every port's name.
        name_server: "host:port", or empty for YARP's own configuration. One for each process.
        report: Told, in a sentence, each time that the ports' condition changes.
    """

    def __init__(
        self,
        head: Head,
        prefix: str = "/icubSim",
        name_server: str = "",
        report: Callable[[str], object] = lambda _: None,
    ) -> None:
        if not prefix.startswith("/") or not prefix.isprintable() or " " in prefix:
            raise ValueError(f"Expected a port prefix such as /icubSim, got {prefix!r}")
        self._head, self._prefix, self._report = head, prefix, report
        self._address = _address(name_server) if name_server else None
        self._config = tempfile.TemporaryDirectory(prefix="yarp-", ignore_cleanup_errors=True)
        if self._address:
            # Not setNameServerContact, which overwrites the user's own yarp.conf.
            Path(self._config.name, "yarp.conf").write_text("{} {} yarp\n".format(*self._address))
            os.environ.update(YARP_CONFIG_HOME=self._config.name, YARP_NAMESPACE="/root")
        self._lock = threading.Lock()  # Each connection calls in on a thread of its own.
        self._readers = _Reader(self._on_frame), _Reader(self._on_request), _Reader(lambda _: "")
        self._reported = ""
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="yarp", daemon=True)
        self._thread.start()

    def close(self, timeout_s: float = 1.0) -> bool:
        """Close the ports. False if YARP is stuck, as it is when its name server has frozen."""
        self._closing.set()
        self._thread.join(timeout_s)
        self._config.cleanup()
        return not self._thread.is_alive()

    def _run(self) -> None:
        yarp.Network.init()
        while not self._closing.is_set():
            try:
                with ExitStack() as opened:
                    self._serve(opened)
            except ConnectionError as error:
                self._say(str(error))
                self._closing.wait(RETRY_S)

    def _serve(self, opened: ExitStack) -> None:
        if not _name_server_answers():
            where = " at {}:{}".format(*self._address) if self._address else ""
            raise ConnectionError(f"Waiting for the YARP name server{where}")
        streams = {
            self._open(opened, yarp.BufferedPortBottle(), "head/state:o"): board.state,
            self._open(opened, yarp.BufferedPortBottle(), "head/stateExt:o"): board.extended_state,
        }
        # Clients insist on command:i, though position mode sends nothing there.
        face, rpc, ignore = self._readers
        for name, reader in ("head/command:i", ignore), ("head/rpc:i", rpc), ("face/raw/in", face):
            port = yarp.Port()
            port.setReader(reader)
            self._open(opened, port, name)
        self._say(f"Listening on {self._prefix}/face/raw/in and {self._prefix}/head")

        stamp = yarp.Stamp()
        while not self._closing.wait(PERIOD_S):
            with self._lock:
                self._head.step(time.monotonic())
            stamp.update()
            for port, describe in streams.items():
                if port.getOutputCount():
                    port.prepare().fromString(describe(self._head.joints))
                    port.setEnvelope(stamp)
                    port.write()

    def _open(self, opened: ExitStack, port: Any, name: str) -> Any:
        # Asking first keeps YARP from logging each retry. The base class's open and close release
        # the GIL, which BufferedPort's own do not.
        name = f"{self._prefix}/{name}"
        if yarp.Network.exists(name) or not yarp.Contactable.open(port, name):
            raise ConnectionError(f"Waiting for {name}: is another simulator on it?")
        opened.callback(yarp.Contactable.close, port)
        return port

    def _say(self, sentence: str) -> None:
        if sentence != self._reported and not self._closing.is_set():
            self._report(sentence)
        self._reported = sentence

    def _on_frame(self, items: list[Any]) -> str:
        match items:
            case [str(frame)]:
                with self._lock:
                    self._head.apply(frame)
        return ""

    def _on_request(self, items: list[Any]) -> str:
        with self._lock:
            return board.answer(self._head.joints, items)


class _Reader(yarp.PortReader):
    """Handles each Bottle as it arrives, so a burst loses none."""

    def __init__(self, handle: Callable[[list[Any]], str]) -> None:
        super().__init__()
        self._handle = handle

    def read(self, connection: Any) -> bool:
        bottle = yarp.Bottle()
        if not bottle.read(connection):
            return False
        reply = self._handle(_items(bottle))
        if reply and (writer := connection.getWriter()) is not None:
            yarp.Bottle(reply).write(writer)
        return True


def _items(bottle: Any) -> list[Any]:
    return [_item(bottle.get(index)) for index in range(bottle.size())]


def _item(value: Any) -> Any:
    if value.isList():
        return _items(value.asList())
    if value.isInt32() or value.isInt64():
        return value.asInt64()
    if value.isFloat64() or value.isFloat32():
        return value.asFloat64()
    return value.asString() if value.isString() else value.toString()


def _name_server_answers() -> bool:
    """Unlike checkNetwork, this holds whatever the server's namespace is."""
    style = yarp.ContactStyle()
    style.quiet = True
    return yarp.Network.writeToNameServer(yarp.Bottle("query /root"), yarp.Bottle(), style)


def _address(name_server: str) -> tuple[str, int]:
    host, _, port = name_server.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"Expected name_server as host:port, got {name_server!r}")
    return host, int(port)

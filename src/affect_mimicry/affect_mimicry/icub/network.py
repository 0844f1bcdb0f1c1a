"""The YARP bindings, and the name server that they use."""

import os
import tempfile
from pathlib import Path
from typing import Any

os.environ.setdefault("YARP_QUIET", "1")  # Read as the library loads.

import yarp

__all__ = ["require_port", "start", "yarp"]


def start(name_server: str) -> Any:
    """Use the name server at "host:port", or else YARP's own. Keep the folder that this returns."""
    folder = tempfile.TemporaryDirectory(prefix="yarp-", ignore_cleanup_errors=True)
    if name_server:
        host, _, port = name_server.rpartition(":")
        if not (host and port.isdecimal() and 0 < int(port) < 65536):
            raise ValueError(f"parameter name_server must be host:port, not {name_server!r}")
        # Not setNameServerContact, which overwrites the user's own yarp.conf.
        Path(folder.name, "yarp.conf").write_text(f"{host} {port} yarp\n")
        os.environ.update(YARP_CONFIG_HOME=folder.name, YARP_NAMESPACE="/root")
    yarp.Log.setMinimumPrintLevel(yarp.Log.WarningType)
    yarp.Network.init()
    return folder


def require_port(name: str) -> None:
    """Raise ConnectionError unless the port answers. Asking first keeps YARP from logging."""
    style = yarp.ContactStyle()
    style.quiet = True
    if not yarp.Network.writeToNameServer(yarp.Bottle("query /root"), yarp.Bottle(), style):
        raise ConnectionError("the YARP name server does not answer; start `yarpserver`")
    if not yarp.Network.exists(name):
        raise ConnectionError(f"there is no YARP port {name}; start the robot or the simulator")

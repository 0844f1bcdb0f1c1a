"""A real YARP name server for tests."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), timeout=1) as link:
        link.sendall(b"NAME_SERVER query /root\n")
        return link.recv(1024).startswith(b"registration")
    return False


@contextmanager
def yarp_server(port: int | None = None) -> Iterator[str]:
    """Run `yarpserver` and yield its "host:port". Give `port` to start it late, or again."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as config:
        server = subprocess.Popen(
            ["yarpserver", "--ip", HOST, "--socket", str(port), "--write", "--silent"],
            env={**os.environ, "YARP_CONFIG_HOME": config},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            deadline = time.monotonic() + 20
            while not _answers(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"yarpserver did not start on port {port}")
                time.sleep(0.02)
            yield f"{HOST}:{port}"
        finally:
            server.kill()
            server.wait()

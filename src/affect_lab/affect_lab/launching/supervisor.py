"""Start a launch file's processes, and leave none of them behind."""

import ctypes
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from affect_lab.launching.description import Process

GRACE_S = 5.0
_PR_SET_PDEATHSIG = 1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def supervise(processes: Sequence[Process]) -> int:
    """Run until Ctrl-C, which is status 0, or until a process ends the launch with its own."""
    received: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    with running(processes) as children:
        while not received and any(child.poll() is None for child in children):
            time.sleep(0.05)
            for process, child in zip(processes, children, strict=True):
                if process.ends_launch and (status := child.poll()) is not None:
                    if status < 0 or (status and process.quiet):  # It has not said why.
                        raise OSError(f"{process.name} ended with status {status}")
                    return status
    return 0


@contextmanager
def running(processes: Sequence[Process]) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Start each process. Afterwards the nodes stop first, while the servers still answer."""
    children: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryDirectory(prefix="affect-launch-") as folder:
        try:
            for number, process in enumerate(processes):
                children.append(_start(process, Path(folder, f"{number}.yaml")))
            yield children
        finally:
            for nodes in (True, False):
                pairs = zip(processes, children, strict=False)
                _stop([child for each, child in pairs if (each.parameters is not None) == nodes])


def _start(process: Process, parameter_file: Path) -> subprocess.Popen[bytes]:
    command = process.command
    if process.parameters:
        parameters = {"/**": {"ros__parameters": process.parameters}}
        parameter_file.write_text(yaml.dump(parameters, Dumper=_QuotingDumper), encoding="utf-8")
        command = [*command, "--params-file", str(parameter_file)]
    output = subprocess.DEVNULL if process.quiet else None
    libc = ctypes.CDLL(None)
    return subprocess.Popen(
        command,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"} | process.environment,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        process_group=0,  # Ctrl-C comes to us alone, and we pass it on in order.
        preexec_fn=lambda: libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),  # Even if we are killed.
    )


def _stop(children: Sequence[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_S
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))
        child.kill()
        child.wait()


class _QuotingDumper(yaml.SafeDumper):
    """ROS reads more bare words as numbers and booleans than PyYAML does."""


_QuotingDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)

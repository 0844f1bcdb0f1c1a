"""Run a command where DDS and YARP can reach nothing else: `isolate.py COMMAND...`.

Both listen on every address and send multicast, whatever they are told. So the command gets a
network with loopback alone, and its own /dev/shm, where DDS keeps images. AFFECT_NETWORK tells it
the outcome: `private`, or `host` where the system allows no namespaces.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
MS_REC, MS_SLAVE = 1 << 14, 1 << 19


def enter() -> None:
    """Move this process into new namespaces, under its own user id."""
    user, group = os.geteuid(), os.getegid()
    try:
        os.unshare(os.CLONE_NEWNET | os.CLONE_NEWNS)
    except PermissionError:
        os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET | os.CLONE_NEWNS)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    _mount(b"/", None, MS_REC | MS_SLAVE)  # Keeps the next mount from reaching the host.
    _mount(b"/dev/shm", b"tmpfs", 0)


def _mount(target: bytes, kind: bytes | None, flags: int) -> None:
    if ctypes.CDLL(None, use_errno=True).mount(b"none", target, kind, ctypes.c_ulong(flags), None):
        raise OSError(ctypes.get_errno(), "mount")


def allowed() -> bool:
    """Try it in a child, because a half-entered namespace cannot be left."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        enter()
    except OSError:
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    if allowed():
        for path in (Path(each.rpartition("=")[2]).resolve() for each in (".", *sys.argv[2:])):
            if path.is_relative_to("/dev/shm"):  # What was written there would vanish with us.
                sys.exit(f"run: {path}: this command has a /dev/shm of its own; use another folder")
        enter()
        os.environ["AFFECT_NETWORK"] = "private"
    else:
        os.environ.setdefault("AFFECT_NETWORK", "host")
    os.execvp(sys.argv[1], sys.argv[1:])

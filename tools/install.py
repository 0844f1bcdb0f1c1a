"""Build the private environment in steps. A step is stamped only once it has finished."""

from __future__ import annotations

import fcntl
import hashlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from tools.environment import ENV, PYTHON, ROOT, VERSION, WORKSPACE, variables

RATTLER = "py-rattler==0.30.2"
REQUIREMENTS = ROOT / "requirements"
STAMPS = ENV / "stamps"
LOG = ENV / "install.log"
BUILD_INPUTS = (
    "src/*/package.xml",
    "src/*/setup.*",
    "src/affect_msgs/CMakeLists.txt",
    "src/affect_msgs/*/*",
    "launch/*",
    "config/*",
)


class InstallError(Exception):
    """A step failed; the message says which, and where its log is."""


def ensure(*, with_torch: bool, with_peer: bool) -> None:
    """Run each step whose inputs changed since it last finished."""
    conda = [ROOT / ".python-version", REQUIREMENTS / "conda.txt"]
    wheels = [REQUIREMENTS / f"{name}.txt" for name in ("ros", "product", "body", "test")]
    sources = sorted(path for pattern in BUILD_INPUTS for path in ROOT.glob(pattern))
    torch = [REQUIREMENTS / "train.txt"]
    steps: list[tuple[str, str, list[Path], Callable[[], None]]] = [
        ("conda", f"Installing Python {VERSION}, YARP and a compiler", conda, _conda),
        ("pip", "Installing ROS 2 and the libraries", conda + wheels, lambda: _pip(wheels)),
        ("colcon", "Building the ROS packages", [*conda, wheels[0], *sources], _colcon),
    ]
    if with_torch:
        steps.append(("torch", "Installing PyTorch", conda + torch, lambda: _pip(torch)))
    if with_peer:
        steps.append(("peer", "Installing stock MediaPipe", [REQUIREMENTS / "peer.txt"], _peer))
    if " " in str(ENV):
        raise InstallError(f"{ENV}: has a space; set XDG_CACHE_HOME to a folder without one")
    if not STAMPS.exists():
        print(f"Installing about 6 GB into {ENV}", file=sys.stderr, flush=True)
    STAMPS.mkdir(parents=True, exist_ok=True)
    with (STAMPS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # A second ./run waits for the first one's install.
        for number, (name, title, inputs, action) in enumerate(steps, 1):
            stamp, fingerprint = STAMPS / name, _fingerprint(inputs)
            if not stamp.exists() or stamp.read_text() != fingerprint:
                print(f"[{number}/{len(steps)}] {title}", file=sys.stderr, flush=True)
                stamp.unlink(missing_ok=True)
                action()
                stamp.write_text(fingerprint)


def _fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256(bytes(ROOT))  # Built files hold absolute paths.
    for file in files:
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()


def _conda() -> None:
    lines = (REQUIREMENTS / "conda.txt").read_text().splitlines()
    specs = [f"python {VERSION}.* *_cp{VERSION.replace('.', '')}"]
    specs += [line for line in lines if line and not line.startswith("#")]
    _rattler(ENV, specs)


def _peer() -> None:
    """The last release with FaceMesh's own weights has no wheel past Python 3.12."""
    _rattler(ENV / "peer", ["python 3.12.*", "pip"])
    _pip([REQUIREMENTS / "peer.txt"], str(ENV / "peer/bin/python"))


def _rattler(prefix: Path, specs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python = f"{folder}/bin/python"
        _call([sys.executable, "-m", "venv", folder])
        _call([python, "-m", "pip", "install", RATTLER])
        _call([python, str(ROOT / "tools/conda_install.py"), str(prefix), *specs])


def _pip(files: list[Path], python: str = PYTHON) -> None:
    _call([python, "-m", "pip", "install", *(f"--requirement={file}" for file in files)])


def _colcon() -> None:
    for shell in ("sh", "bash"):  # colcon's setup scripts look for these.
        (ENV / f"local_setup.{shell}").touch()
    abi = "cp" + VERSION.replace(".", "")
    for export in ENV.glob("share/*/cmake/export_*_pyExport.cmake"):  # The wheel builder's paths.
        export.write_text(export.read_text().replace(f"/opt/python/{abi}-{abi}", str(ENV)))
    shutil.rmtree(WORKSPACE / "install", ignore_errors=True)  # Or deleted files would linger.
    WORKSPACE.mkdir(exist_ok=True)
    build = ["build", "--merge-install", "--base-paths", str(ROOT / "src")]
    _call([PYTHON, "-m", "colcon", *build], cwd=WORKSPACE)


def _call(command: list[str], cwd: Path = ROOT) -> None:
    """Run a command into the log, and show its latest line as progress."""
    terminal, started, shown = sys.stderr.isatty(), time.monotonic(), 0.0
    with LOG.open("w") as log:
        process = subprocess.Popen(
            command, cwd=cwd, env=variables(built=False), stdout=log, stderr=subprocess.STDOUT
        )
    try:
        while process.poll() is None:
            time.sleep(0.2)
            elapsed = time.monotonic() - started
            if terminal or elapsed - shown >= 10:
                shown = elapsed
                line = f"    {elapsed:3.0f} s  {_last_line()}"[: shutil.get_terminal_size()[0] - 1]
                print(line, end="\033[K\r" if terminal else "\n", file=sys.stderr, flush=True)
    finally:
        process.terminate()
        process.wait()
        print("\033[K" if terminal else "", end="", file=sys.stderr)
    if process.returncode:
        raise InstallError(f"the install failed: {_last_line()} (whole log: {LOG})")


def _last_line() -> str:
    return LOG.read_text(errors="replace").strip().rpartition("\n")[2].strip()

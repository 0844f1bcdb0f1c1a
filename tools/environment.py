"""Where the private environment lives, and the variables that activate it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENV = ROOT / ".env"
if " " in str(ROOT):  # The compiler, make and script shebangs cannot live under a space.
    _name = hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
    ENV = Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "affective-mimicry", _name
    )
WORKSPACE = ENV / "workspace"
PYTHON = str(ENV / "bin/python")
VERSION = (ROOT / ".python-version").read_text().strip()
SITE = f"lib/python{VERSION}/site-packages"

# What a sourced ROS, conda or YARP set-up would mix into ours.
FOREIGN = ("AMENT_", "CMAKE_PREFIX", "COLCON_", "CONDA_", "PYTHONHOME", "PYTHONPATH", "RMW_")


def variables(*, built: bool = True) -> dict[str, str]:
    """The process environment, with this checkout's packages on its paths once they are built."""
    result = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    prefixes = [WORKSPACE / "install", ENV] if built else [ENV]
    libraries = sorted((ENV / SITE).glob("ros_*.libs"))
    if built:
        libraries.append(WORKSPACE / "install/lib")
        # Sources come first, so an edit needs no rebuild.
        sources = [setup.parent for setup in sorted(ROOT.glob("src/*/setup.py"))]
        result["PYTHONPATH"] = _join([*sources, WORKSPACE / "install" / SITE, ROOT])
    result.update(
        PATH=_join([ENV / "bin", os.environ.get("PATH", os.defpath)]),
        AMENT_PREFIX_PATH=_join(prefixes),
        LD_LIBRARY_PATH=_join(libraries),
        PYTHONNOUSERSITE="1",
        YARP_DATA_DIRS=_join([ENV / "share/yarp", ENV / "share/iCub"]),
        # Or each Python restarts itself, and leaks our libraries into system programs.
        _ROS_WHEELS_BOOTSTRAP_COMPLETE="1",
    )
    result.setdefault("AFFECT_CACHE", str(ENV / "downloads"))
    result.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(ROOT / "config/fastdds.xml"))
    return result


def _join(paths: Iterable[object]) -> str:
    return os.pathsep.join(map(str, paths))

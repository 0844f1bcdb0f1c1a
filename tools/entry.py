"""Usage: ./run COMMAND [ARGUMENT...]

  demo             play a video or a camera through the graph to the simulated iCub
  replay BAG       play a bag through the same graph
  test [ARGS]      run the tests; ARGS go to pytest
  lint             run ruff and mypy
  bench [ARGS]     measure every target beside its peer
  shell [COMMAND]  open a shell, or run one command, inside the environment
  install [train]  only install; `train` adds PyTorch, for `train-appearance`

Any other COMMAND goes to `affect`; `./run help` lists them.
"""

from __future__ import annotations

import os
import subprocess
import sys

from tools import install
from tools.environment import PYTHON, ROOT, variables

ISOLATED = ("demo", "replay", "test", "bench")


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__, end="")
        return 0
    name, *rest = arguments
    if sys.platform != "linux":
        return _fail("the private environment needs Linux; elsewhere, use `pip install .`")
    if name == "install" and rest not in ([], ["train"]):
        return _fail(f"install takes `train` or nothing, not {' '.join(rest)}")
    try:
        with_torch = name == "train-appearance" or arguments == ["install", "train"]
        install.ensure(with_torch=with_torch, with_peer=name == "bench")
        if name == "install":
            return 0
        if name == "lint":
            return _lint()
        command = _command(name, rest)
        if name in ISOLATED:
            # The private network has no way out, so every download comes first.
            fetch = [PYTHON, "-m", "affect_lab", "fetch", "--quiet"]
            if status := subprocess.call(fetch, env=variables()):
                return status
            command = [PYTHON, str(ROOT / "tools/isolate.py"), *command]
        os.execvpe(command[0], command, variables())
    except (install.InstallError, OSError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        _fail("interrupted; the same command resumes")
        return 130


def _command(name: str, rest: list[str]) -> list[str]:
    if name == "test":
        os.chdir(ROOT)
        return [PYTHON, "-m", "pytest", *rest]
    if name == "bench":
        return [PYTHON, "-m", "bench", *rest]
    if name == "shell":
        return rest or [os.environ.get("SHELL", "/bin/sh")]
    return [PYTHON, "-m", "affect_lab", "--help" if name == "help" else name, *rest]


def _lint() -> int:
    checks = [["ruff", "check", ".", "run"], ["ruff", "format", "--check", ".", "run"], ["mypy"]]
    return max(subprocess.call([PYTHON, "-m", *c], cwd=ROOT, env=variables()) for c in checks)


def _fail(message: str) -> int:
    print(f"run: {message}", file=sys.stderr)
    return 1

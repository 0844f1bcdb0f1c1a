"""Commands that learn from a corpus, or score on one."""

from pathlib import Path
from typing import Any

from affect_lab.arguments.common import PRESETS, add_command, add_model_options, natural


def add_commands(commands: Any) -> None:
    sub = add_command(commands, "train", "learn an observer", "MODEL")
    sub.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS", help="FER+, CASE or both")
    sub.add_argument("--preset", choices=PRESETS, default="default")

    sub = add_command(commands, "evaluate", "score an observer on people that it never saw", "DIR")
    sub.add_argument("corpus", type=Path)
    add_model_options(sub)

    sub = add_command(commands, "train-basis", "rebuild perception's face basis", "FILE.npz")
    sub.add_argument("corpus", type=Path, help="FER+")
    sub.add_argument("ict", type=Path, metavar="ICT.npz", help="ICT-FaceKit's shapes")

    sub = add_command(
        commands,
        "train-appearance",
        "rebuild perception's appearance net (needs PyTorch)",
        "FILE.npz",
    )
    sub.add_argument("corpus", type=Path, help="FER+")
    sub.add_argument("--epochs", type=natural, default=70, help="default: 70")

"""The command that runs the papers' experiments."""

from pathlib import Path
from typing import Any

from affect_lab.arguments.common import PRESETS, add_command, natural
from affect_lab.arguments.learning import add_corpus_options

NAMES = ("generation", "observation", "annotation", "latent-maps", "motor-space")


def add_commands(commands: Any) -> None:
    sub = add_command(commands, "experiment", "run one of the papers' experiments", "DIR")
    sub.add_argument("name", choices=NAMES, metavar="NAME", help=", ".join(NAMES))
    about = "a rated corpus; motor-space takes several, and folders of plain clips"
    sub.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS", help=about)
    sub.add_argument("--seed", type=natural, default=0, help="of every random choice; default: 0")
    about = "use N people, chosen at random; 0 is all; default: 8 for observation, else all"
    sub.add_argument("--people", type=natural, metavar="N", help=about)
    sub.add_argument("--preset", choices=PRESETS, help="`paper` is the published model")
    about = "motor-space's top-down observer; default: the packaged one"
    sub.add_argument("--model", type=Path, help=about)
    add_corpus_options(sub)

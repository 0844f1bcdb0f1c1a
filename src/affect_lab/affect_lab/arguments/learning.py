"""Commands that learn from a corpus, or score on one."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from pathlib import Path
from typing import Any

from affect_lab.arguments.common import PRESETS, add_command, add_model_options, natural
from affect_lab.signals.options import add_text_options


def add_commands(commands: Any) -> None:
    sub = add_command(commands, "train", "learn an observer, or adapt one to a person", "MODEL")
    about = "a corpus; or one for the face and one for the body"
    sub.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS", help=about)
    about = "fit a trained observer to one person: CORPUS may then be a video of their relaxed face"
    sub.add_argument("--adapt", action="store_true", help=about)
    sub.add_argument("--model", type=Path, help="the one to adapt; default: the packaged one")
    sub.add_argument("--preset", choices=PRESETS, help="`paper` is the published model")
    about = (
        "learn from these alone; one is the paper's teaching expresser, or names a video's person"
    )
    sub.add_argument("--people", nargs="+", metavar="ID", help=about)
    sub.add_argument("--split", choices=("train", "dev", "test"), help="learn from it alone")
    add_corpus_options(sub)

    sub = add_command(commands, "evaluate", "score an observer on people that it never saw", "DIR")
    sub.add_argument("corpus", type=Path)
    add_model_options(sub)
    add_corpus_options(sub)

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


def add_corpus_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a corpus")
    about = "how late the ratings come; default: estimated on the training people"
    group.add_argument("--lag", type=_lag, metavar="SECONDS", help=about)
    about = "take OpenFace's files even where there is video"
    group.add_argument("--openface", action="store_true", help=about)
    add_text_options(group)


def _lag(text: str) -> float:
    with suppress(ValueError):
        if abs(float(text)) <= 60:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number of seconds from -60 to 60")

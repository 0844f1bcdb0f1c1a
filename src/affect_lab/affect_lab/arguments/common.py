"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

PRESETS = ("default", "paper")


def add_command(
    commands: Any, name: str, about: str, out: str = "", *, needs_out: bool = True
) -> ArgumentParser:
    """A command that `affect_lab.commands.<name>.run` carries out. `out` names what it writes."""
    parser = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
    if out:
        parser.add_argument("--out", type=Path, required=needs_out, metavar=out, help="to write")
        parser.add_argument("--overwrite", action="store_true", help="replace what exists")
    return parser


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, help="from `affect train`; default: the packaged one")
    about = "`paper` is the published model and its printed loop; default: the model's own"
    parser.add_argument("--preset", choices=PRESETS, help=about)


def natural(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0")
    return int(text)

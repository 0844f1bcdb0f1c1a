"""The `affect` command. Only the chosen command's module is imported, so help is instant."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from affect_lab.arguments import bags, experiments, learning, recordings, running


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. A fault that the user can mend is one line on stderr, and status 1."""
    args = _parser().parse_args(arguments)
    try:
        module = importlib.import_module(f"affect_lab.commands.{args.command.replace('-', '_')}")
        return module.run(args)
    except (OSError, ValueError) as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130


def complain(error: Exception | str) -> None:
    if isinstance(error, OSError) and error.strerror:
        error = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    print("affect:", " ".join(str(error).splitlines()), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="affect", description="Affective mimicry for the iCub.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for group in (running, recordings, bags, learning, experiments):
        group.add_commands(commands)
    return parser

"""Gather what is wrong with a corpus, so that one run tells all of it."""

import csv
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MOST_SHOWN = 40


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn any trouble with a file into a ValueError that starts with a file's name."""
    try:
        yield
    except OSError as error:
        cause = str(error.strerror or error).removeprefix(f"{path}: ")
        raise ValueError(f"{error.filename or path}: {cause}") from error
    except (ValueError, EOFError, csv.Error, zlib.error) as error:
        cause = " ".join(str(error).splitlines()).removeprefix(f"{path}: ")
        raise ValueError(f"{path}: {cause}") from error


class Faults:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._found: dict[str, None] = {}

    def add(self, fault: str) -> None:
        inside = f"{self._root}{os.sep}"
        self._found[fault.replace(inside, "") if self._root.name else fault] = None

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Note an error, which names its own file, and go on after the block."""
        try:
            yield
        except (ValueError, OSError) as error:
            self.add(str(error))

    def raise_any(self) -> None:
        found = list(self._found)
        if len(found) == 1:
            raise ValueError(f"{self._root}: {found[0]}")
        if found:
            lines = [f"({number}) {fault}" for number, fault in enumerate(found[:MOST_SHOWN], 1)]
            lines += [f"and {len(found) - MOST_SHOWN} more"] if found[MOST_SHOWN:] else []
            raise ValueError(f"{self._root} has {len(found)} faults:\n" + ";\n".join(lines))

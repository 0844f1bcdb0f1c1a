"""Outputs appear whole or not at all, and replace nothing unless asked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` on success."""
    if path.is_dir():
        raise IsADirectoryError(f"{path}: is a folder; name a file to write")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path}: exists already; pass --overwrite to replace it")
    if path.exists() and not path.is_file():  # A pipe or a device must not be renamed over.
        yield path
        return
    partial = path.with_name(f".{path.stem[:100]}.{os.getpid()}.partial{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
    except OSError as error:
        raise OSError(f"{path}: cannot be written: {error.strerror}") from error
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def spreadsheet_text(text: str) -> str:
    """`text` as a cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text

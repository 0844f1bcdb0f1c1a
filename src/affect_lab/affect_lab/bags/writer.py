"""Write a rosbag2 folder that appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from affect_lab.bags import is_bag
from affect_lab.bags.messages import typestore

VERSION: Literal[8] = 8  # Jazzy reads 8 and 9; 9 changed a field that older releases parse.

type Write = Callable[[str, str, int, bytes], None]


def check_free(path: Path, overwrite: bool) -> None:
    """Refuse a path that is taken. Even if asked, nothing but a bag's folder is replaced."""
    if path.exists() or path.is_symlink():
        if not overwrite:
            raise FileExistsError(f"{path}: exists already")
        if not (path.is_dir() and is_bag(path)):
            raise FileExistsError(f"{path}: is not a bag's folder, so it is not replaced")


@contextmanager
def new_bag(
    path: Path, overwrite: bool = False, keep: Callable[[], object] = lambda: False
) -> Iterator[Write]:
    """Yield `write(topic, type, logged_ns, cdr)`. The MCAP file embeds each type's definition.

    Args:
        keep: Asked after a failure. If true, what was written stays, and the error says where.
    """
    check_free(path, overwrite)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        hidden = Path(tempfile.mkdtemp(".partial", f".{path.name[:100]}.", path.parent))
    except OSError as error:
        raise OSError(f"{path}: cannot be written: {error.strerror}") from error
    partial = hidden / "new" / path.name  # The file inside takes the folder's name.
    writer = Writer(partial, version=VERSION, storage_plugin=StoragePlugin.MCAP)
    writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
    writer.set_custom_data("writer", "affect_lab")
    connections = {}

    def write(topic: str, kind: str, logged_ns: int, data: bytes) -> None:
        if topic not in connections:
            connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
        writer.write(connections[topic], logged_ns, data)

    try:
        with writer:
            try:
                yield write
            except BaseException:
                if keep():
                    with suppress(Exception):  # A full disk has no room for the index.
                        writer.close()
                raise
    except BaseException as error:
        if not keep():
            shutil.rmtree(hidden)
            raise
        where = f"what was written is in {partial}"
        if isinstance(error, OSError | ValueError):  # These are shown as one line, without notes.
            raise OSError(f"{path}: {error}; {where}") from error
        error.add_note(where)
        raise
    try:
        check_free(path, overwrite)
    except FileExistsError as error:  # A recording cannot be made again, so it is not thrown away.
        raise FileExistsError(f"{error}; the new bag is in {partial}") from error
    if path.exists():
        path.rename(hidden / "old")
    partial.rename(path)
    shutil.rmtree(hidden)

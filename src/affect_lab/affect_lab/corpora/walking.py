"""Look through the folders of a corpus."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

DEEPEST = 5


def folders(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder near the top with its files' names, except hidden ones. Links are followed."""
    seen = set()
    for place, below, names in os.walk(root, followlinks=True):
        folder = Path(place)
        new = folder.resolve() not in seen
        seen.add(folder.resolve())
        deeper = new and len(folder.relative_to(root).parts) < DEEPEST
        below[:] = sorted(name for name in below if deeper and not name.startswith((".", "__")))
        if new:
            yield folder, sorted(name for name in names if not name.startswith("."))


def in_number_order(names: Iterable[str]) -> list[str]:
    """So that sub_2 comes before sub_10."""
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(12), name))

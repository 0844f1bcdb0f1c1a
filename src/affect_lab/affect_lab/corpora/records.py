"""Tables whose cells are names as well as numbers, row by row."""

import csv
import math
import unicodedata
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from affect_lab.signals.channel import listed, words
from affect_lab.signals.layout import split_cells
from affect_lab.signals.text import Text

LONGEST_PREAMBLE = 30


@cache
def key(name: str) -> str:
    """A column's name, whatever its case and spacing."""
    return words(name).replace(" ", "")


@dataclass(frozen=True)
class Record:
    """One row. `header` maps each column's `key` to its place."""

    line: int
    header: dict[str, int]
    cells: list[str]

    def __getitem__(self, name: str) -> str:
        """The cell in ordinary characters, or "" if it or its column is absent."""
        return unicodedata.normalize("NFKC", self._typed(name))

    def path(self, name: str, folder: Path) -> Path:
        """A file's name must keep characters such as µ, unless only the ordinary form exists."""
        forms = [folder / text.replace("\\", "/") for text in (self._typed(name), self[name])]
        return forms[forms[1].exists() and not forms[0].exists()]

    def _typed(self, name: str) -> str:
        at = self.header.get(key(name), len(self.cells))
        return self.cells[at] if at < len(self.cells) else ""

    def number(self, name: str) -> float | None:
        if not self[name]:
            return None
        try:
            value = float(self[name].replace("−", "-").replace(",", "."))
        except ValueError:
            value = math.nan
        # 1,000 may be a thousand or one.
        if not math.isfinite(value) or len(self[name].lstrip("-").partition(",")[2]) == 3:
            raise self.refusal(name, "is not a plain number, such as 1000 or 2.5")
        return value

    def count(self, name: str) -> int:
        value = self.number(name)
        if value is None or value < 0 or value % 1:
            raise self.refusal(name, "is not a count")
        return int(value)

    def refusal(self, name: str, why: str) -> ValueError:
        return ValueError(f"line {self.line}: {self[name][:40]!r} in column {name!r} {why}")


def read_records(path: Path, options: Namespace, needed: Sequence[str]) -> Iterator[Record]:
    """The rows below the first line that names every needed column."""
    text = Text(path, options)
    start, separator, names = _find_header(text.head[:LONGEST_PREAMBLE], needed)
    header = {key(name): at for at, name in enumerate(names) if key(name)}
    if len(header) < sum(bool(key(name)) for name in names):
        raise ValueError(f"line {start}: two columns have the same name")
    width = text.head[start - 1].count(separator) + 1  # The last column may have no name.
    lines = (f"{line}\n" for line in islice(text.lines(), start, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells, line = [cell.strip() for cell in row], start + reader.line_num
        if any(cells) and not cells[0].startswith("# ") and cells[: len(names)] != names:
            if any(cells[width:]):
                raise ValueError(f"line {line} has more cells than the header on line {start}")
            yield Record(line, header, cells)


def _find_header(head: Sequence[str], needed: Sequence[str]) -> tuple[int, str, list[str]]:
    def fit(reading: tuple[int, str, list[str]]) -> tuple[int, bool]:
        return len(set(map(key, needed)) & set(map(key, reading[2]))), len(reading[2]) > 1

    marks = ",;\t|"
    best = max(((n, m, split_cells(t, m)) for n, t in enumerate(head, 1) for m in marks), key=fit)
    if missing := [name for name in needed if key(name) not in map(key, best[2])]:
        raise ValueError(f"lacks the column {listed(missing)}; it has {listed(best[2])}")
    return best

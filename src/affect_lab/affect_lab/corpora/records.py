"""Tables whose cells are names as well as numbers, row by row."""

import math
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from affect_lab.signals.channel import listed, words
from affect_lab.signals.layout import split_cells
from affect_lab.signals.text import Text

LONGEST_PREAMBLE = 30


@dataclass(frozen=True)
class Record:
    """One row. `header` maps the words of each column's name to its place."""

    line: int
    header: dict[str, int]
    cells: list[str]

    def __getitem__(self, name: str) -> str:
        """The cell, or "" if it or its column is absent."""
        at = self.header.get(words(name), len(self.cells))
        return self.cells[at] if at < len(self.cells) else ""

    def number(self, name: str) -> float | None:
        if not self[name]:
            return None
        try:
            value = float(self[name].replace("−", "-").replace(",", "."))
        except ValueError:
            value = math.nan
        # 1,000 may be a thousand or one.
        if not math.isfinite(value) or len(self[name].lstrip("-0").partition(",")[2]) == 3:
            raise self.refusal(name, "is not a plain number")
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
    header = {words(name): at for at, name in enumerate(names) if name}
    if len(header) < sum(map(bool, names)):
        raise ValueError(f"line {start}: two columns have the same name")
    for number, line in enumerate(text.lines(), 1):
        if number > start and not line.lstrip().startswith("#"):
            cells = split_cells(line, separator)
            if len(cells) > len(names):
                raise ValueError(f"line {number} has more cells than the header on line {start}")
            if cells and cells != names:
                yield Record(number, header, cells)


def _find_header(head: Sequence[str], needed: Sequence[str]) -> tuple[int, str, list[str]]:
    wanted = {words(name): name for name in needed}
    readings = [
        (n, mark, split_cells(line, mark)) for n, line in enumerate(head, 1) for mark in ",;\t|"
    ]
    best = max(
        readings, key=lambda each: (len(wanted.keys() & map(words, each[2])), len(each[2]) > 1)
    )
    if missing := [name for key, name in wanted.items() if key not in map(words, best[2])]:
        raise ValueError(f"lacks the column {listed(missing)}; it has {listed(best[2])}")
    return best

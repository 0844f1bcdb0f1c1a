"""A corpus's tables, by column name."""

import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from affect_core.types import Array
from affect_lab.corpora.records import key
from affect_lab.signals.channel import listed
from affect_lab.signals.layout import find_layout, is_time, split_cells
from affect_lab.signals.options import TIME_UNITS
from affect_lab.signals.table import unit_in
from affect_lab.signals.text import Text
from affect_perception.body.units import symbol

SAMPLE_LINES = 50
_SECONDS_IN = TIME_UNITS | {"sec": 1.0, "msec": 1e-3, "min": 60.0, "mins": 60.0, "minutes": 60.0}
_FRACTION = re.compile(r"-?(?:0([.,])\d+|\d+([.,])(?:\d{1,2}|\d{4,}))")


class Table:
    """Rows of numbers under a header. Use it within `faults.naming`, which names the file."""

    def __init__(self, path: Path, options: Namespace) -> None:
        self.text = Text(path, options)
        self.layout = find_layout(self.text.head, options.decimal)
        self.names = self.layout.names
        if not options.decimal and (mark := self._decimal_mark()):
            self.text = Text(path, Namespace(**vars(options) | {"decimal": mark}))

    def _decimal_mark(self) -> str | None:
        """One column can settle it for all: beside 5.25, 249,900 is no fraction."""
        lines = self.text.head[self.layout.skip :][:SAMPLE_LINES]
        cells = {cell for line in lines for cell in split_cells(line, self.layout.separator)}
        marks = {found[1] or found[2] for cell in cells if (found := _FRACTION.fullmatch(cell))}
        return {".": "point", ",": "comma"}[marks.pop()] if len(marks) == 1 else None

    def index(self, name: str) -> int | None:
        """Where a column is, whatever its case and spacing, and with or without a unit."""
        bare = [key(each.partition("(")[0].partition("[")[0]) for each in self.names]
        found = [i for i, each in enumerate(bare) if each == key(name)]
        if len(found) > 1:
            raise ValueError(f"has {len(found)} columns called {name!r}")
        return found[0] if found else None

    def find(self, *names: str) -> list[int]:
        found = {name: self.index(name) for name in names}
        if missing := [name for name, index in found.items() if index is None]:
            has = listed(self.names) if self.layout.has_header else "no header"
            raise ValueError(f"lacks the column {listed(missing)}; it has {has}")
        return [index for index in found.values() if index is not None]

    def clock(self) -> int:
        """The column of times."""
        found = [i for i, name in enumerate(self.names) if is_time(name)]
        return found[0] if found else self.find("time")[0]

    def seconds_in(self, column: int) -> float:
        """The unit of a column of times, as its name or the row below gives it; else 1."""
        name = self.names[column]
        stated = self.layout.units[column] or unit_in(name)
        unit = symbol(stated or re.split(r"[\s_/-]+", name)[-1])
        if stated and unit not in _SECONDS_IN:
            raise ValueError(f"the column {name!r} is in {stated!r}; use s, ms or min")
        return _SECONDS_IN.get(unit, 1.0)

    def numbers(self, columns: Sequence[int], *, some_may_be_empty: bool = False) -> Array:
        """Those columns, (n, len(columns)), with NaN for empty cells and without empty rows."""
        cells = self.text.columns(self.layout.separator, self.layout.skip, set(columns))
        table = np.column_stack([self.text.numbers(cells[i], self.names[i]) for i in columns])
        if np.isinf(table).any():
            raise ValueError("holds an infinite number")
        empty = np.isnan(table).all(0)
        if empty.all() or (empty.any() and not some_may_be_empty):
            raise ValueError(f"the column {self.names[columns[int(empty.argmax())]]!r} is empty")
        return table[~np.isnan(table).all(1)]


def check_times(time_s: Array) -> Array:
    """Refuse times that are missing or go back."""
    if not np.isfinite(time_s).all():
        raise ValueError(f"row {np.isfinite(time_s).argmin() + 1} of the data has no time")
    if (back := np.diff(time_s) < 0).any():
        at = int(back.argmax())
        raise ValueError(f"time goes back from {time_s[at]:g} to {time_s[at + 1]:g}; sort the rows")
    return time_s


def scaled(ratings: Array, low: float = -1.0, high: float = 1.0, advice: str = "") -> Array:
    """Ratings from `low` to `high` as −1 to 1. Centring a trace can take it a little past."""
    unit = (ratings - (low + high) / 2) / ((high - low) / 2)
    if (outside := abs(unit) > 1.5).any():
        raise ValueError(
            f"the rating {ratings[outside][0]:g} is outside {low:g} to {high:g}{advice}"
        )
    return unit.clip(-1, 1)


def read_frame_times(path: Path, options: Namespace) -> Array:
    """Seconds, from a table with one row for each frame: its last column of times."""
    table = Table(path, options)
    named = [i for i, name in enumerate(table.names) if is_time(name)]
    column = named[-1] if named else min(1, len(table.names) - 1)
    time_s = check_times(table.numbers(sorted({0, column}))[:, -1]) * table.seconds_in(column)
    if len(time_s) > 1 and not 0 < np.median(np.diff(time_s)) < 1:
        raise ValueError(
            f"frames are {np.median(np.diff(time_s)):g} apart, so those are no seconds"
        )
    return time_s

"""The formats of RECOLA's ratings and biosignals."""

import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affect_core.labels import resample
from affect_core.types import Array
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.recording import Ratings, SignalFile
from affect_lab.corpora.tables import Table, check_times, scaled
from affect_lab.signals import timing
from affect_lab.signals.read import Signal
from affect_lab.signals.scale import to_standard
from affect_lab.signals.text import Text
from affect_perception.body.eda import RANGE_US
from affect_perception.body.sensing import check_rate

USUAL_US = 5.0
_RATER = re.compile(r"F[FM]\d", re.IGNORECASE)

type Traces = tuple[Array, dict[str, Array]]  # Times, and values by rater.


@dataclass(frozen=True)
class Biosignals(SignalFile):
    """The makers state no units, so nothing here depends on them."""

    def read(self) -> list[Signal]:
        with naming(self.path):
            table = Table(self.path, self.options)
            names = [name for name in ("ECG", "EDA") if table.index(name) is not None]
            wanted = [table.clock(), *table.find(*names or ["ECG", "EDA"])]
            stamps_s, *columns = table.numbers(wanted, some_may_be_empty=True).T
            signals = []
            for name, values in zip(names, columns, strict=True):
                known = np.isfinite(values) & np.isfinite(stamps_s)
                if known.sum() > 1:
                    time_s, rate_hz = timing.sample_times(timing.rising(stamps_s[known]))
                    check_rate(kind := name.lower(), rate_hz)
                    standard = (
                        to_standard(kind, values[known], "counts", rate_hz, name)
                        if kind == "ecg"
                        else _like_microsiemens(values[known])
                    )
                    signals.append(Signal(name, kind, time_s, standard, rate_hz))
            return signals


def _like_microsiemens(values: Array) -> Array:
    """Sensing takes logarithms and z-scores them, so it needs a plausible level and no more."""
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9])
    if low == high or RANGE_US[0] < low <= high < RANGE_US[1]:
        return values
    if low > 0:
        return values * USUAL_US / middle
    return USUAL_US + (values - middle) / (high - low)  # It was centred.


def ratings(
    individual: Sequence[Path], gold: Sequence[Path], options: Namespace, faults: Faults
) -> Ratings | None:
    """From the files of valence and of arousal. The gold standard, if any, is the merged trace."""
    tables: dict[Path, Traces] = {}
    for path in (*individual, *gold):
        with faults.noting(), naming(path):
            tables[path] = (_read_gold if path in gold else _read_raters)(path, options)
    if not tables or len(tables) < len(individual) + len(gold) or 1 in (len(individual), len(gold)):
        return None  # Whatever is missing or unreadable has been noted.
    time_s = max((own_s for own_s, _ in tables.values()), key=lambda own_s: own_s[-1])
    for path, (own_s, _) in tables.items():
        if own_s[-1] < time_s[-1] - 1:
            faults.add(f"{path}: ends at {own_s[-1]:g} s, and the other ratings at {time_s[-1]:g}")

    def stacked(paths: Sequence[Path], names: Sequence[str]) -> Array:
        traces = np.full((len(time_s), len(names), 2), np.nan)
        for axis, path in enumerate(paths):
            own_s, own = tables[path]
            columns = [names.index(name) for name in own]
            traces[:, columns, axis] = resample(own_s, np.column_stack([*own.values()]), time_s)
        return traces

    raters = tuple(dict.fromkeys(name for path in individual for name in tables[path][1]))
    if gold:
        return Ratings(time_s, raters, stacked(individual, raters), stacked(gold, ["gold"])[:, 0])
    return Ratings.of(time_s, raters, stacked(individual, raters))


def _read_raters(path: Path, options: Namespace) -> Traces:
    table = Table(path, options)
    clock = table.clock()
    raters = [i for i, name in enumerate(table.names) if name and i != clock]
    raters = [i for i in raters if _RATER.fullmatch(table.names[i])] or raters
    if not raters:
        raise ValueError("has no rater's column")
    rows = table.numbers([clock, *raters], some_may_be_empty=True)
    names = [table.names[i].upper() for i in raters]
    if len(set(names)) < len(names):
        raise ValueError("names a rater twice")
    return check_times(rows[:, 0]), dict(zip(names, scaled(rows[:, 1:]).T, strict=True))


def _read_gold(path: Path, options: Namespace) -> Traces:
    """An ARFF file whose rows are a name, a time and a value."""
    text = Text(path, options)
    starts = [n for n, line in enumerate(text.head, 1) if line.strip().lower() == "@data"]
    if not starts:
        raise ValueError("has no @data line, so it is not an ARFF file")
    cells = text.columns(",", starts[0], (0, 1, 2))
    rows = cells[0].notna() & ~cells[0].astype(str).str.startswith("%")
    if not rows.any():
        raise ValueError("has no rows of numbers")
    time_s = check_times(text.numbers(cells[1][rows], "frameTime"))
    return time_s, {"gold": scaled(text.numbers(cells[2][rows], "GoldStandard"))}

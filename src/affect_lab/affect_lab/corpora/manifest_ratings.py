"""A lab's own ratings: a file for each rater, or a pair of columns for each."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from affect_core.labels import resample
from affect_core.types import Array
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.recording import AXES, Ratings
from affect_lab.corpora.tables import Table, check_times, scaled
from affect_lab.signals.channel import listed, words

ADVICE = "; give the scale as rating_low and rating_high in the manifest"


def read(
    paths: Sequence[Path],
    scale: tuple[float, float],
    lag_s: float | None,
    options: Namespace,
    faults: Faults,
) -> Ratings | None:
    """Raters may have clocks of their own; all are put on the times of any."""
    raters: dict[str, tuple[Array, Array]] = {}
    for path in paths:
        with faults.noting(), naming(path):
            for name, trace in _raters(Table(path, options), scale).items():
                rater = f"{path.stem} {name}".strip() if len(paths) > 1 or not name else name
                raters[f"{rater} {len(raters) + 1}" if rater in raters else rater] = trace
    if not raters:
        return None
    time_s = np.unique(np.concatenate([own_s for own_s, _ in raters.values()]))
    individual = np.stack([resample(*trace, time_s) for trace in raters.values()], axis=1)
    return replace(Ratings.of(time_s, tuple(raters), individual), lag_s=lag_s)


def _raters(table: Table, scale: tuple[float, float]) -> dict[str, tuple[Array, Array]]:
    columns: dict[str, dict[str, int]] = {}
    for index, name in enumerate(table.names):
        for axis in set(AXES) & set(parts := words(name).split()):
            own = columns.setdefault(" ".join(part for part in parts if part != axis), {})
            if own.setdefault(axis, index) != index:
                raise ValueError(f"has two columns called {name!r}")
    if not columns or any(len(own) < len(AXES) for own in columns.values()):
        raise ValueError(f"needs valence and arousal from each rater; it has {listed(table.names)}")
    clock = table.clock()
    rows = table.numbers([clock, *(own[axis] for own in columns.values() for axis in AXES)])
    time_s = check_times(rows[:, 0]) * table.seconds_in(clock)
    if time_s[0] > 1e8 or (len(time_s) > 20 and np.median(np.diff(time_s)) >= 10):
        raise ValueError(
            "its times are not seconds from the start of the recording; "
            "for milliseconds, call the column time_ms"
        )
    traces = np.split(scaled(rows[:, 1:], *scale, ADVICE), len(columns), axis=1)
    return {name: (time_s, trace) for name, trace in zip(columns, traces, strict=True)}

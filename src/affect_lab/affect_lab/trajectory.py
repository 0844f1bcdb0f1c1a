"""A course of valence and arousal, from a table that someone typed or `affect analyze` wrote."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from affect_core.types import Array
from affect_lab.corpora.tables import Table
from affect_lab.signals.table import clock_seconds

LONGEST_S = 4 * 3600


def read_trajectory(path: Path, options: Namespace) -> tuple[Array, Array]:
    """Times in seconds (n,), and valence and arousal (n, 2). Rows without both are left out."""
    try:
        return _read(Table(path, options))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _read(table: Table) -> tuple[Array, Array]:
    axes, clock = table.find("valence", "arousal"), table.clock()
    text, layout = table.text, table.layout
    cells = text.columns(layout.separator, layout.skip, [clock, *axes])
    affect = np.column_stack([text.numbers(cells[i], table.names[i]) for i in axes])
    if cells[clock].astype(str).str.contains(":").any():
        time_s = clock_seconds(text, cells[clock], table.names[clock])
    else:
        time_s = table.seconds_in(clock) * text.numbers(cells[clock], table.names[clock])

    rows = np.isfinite(affect).all(1) & np.isfinite(time_s)
    time_s, affect = time_s[rows], affect[rows]
    if len(time_s) < 2:
        raise ValueError("needs at least two rows with a time, a valence and an arousal")
    if (stuck := np.diff(time_s) <= 0).any():
        raise ValueError(f"the times must rise, and do not after {time_s[stuck.argmax()]:g} s")
    if (outside := (abs(affect) > 1).any(1)).any():
        raise ValueError(
            f"valence and arousal must lie from -1 to 1, unlike at {time_s[outside][0]:g} s"
        )
    if time_s[-1] - time_s[0] > LONGEST_S:
        raise ValueError(
            f"lasts over the limit of {LONGEST_S} s; for milliseconds, name the column time_ms"
        )
    return time_s, affect

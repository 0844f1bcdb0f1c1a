"""A course of valence and arousal, from a table that someone typed or `affect analyze` wrote."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from affect_core.types import Array
from affect_lab.signals.channel import words
from affect_lab.signals.layout import find_layout, is_time
from affect_lab.signals.options import TIME_UNITS
from affect_lab.signals.table import clock_seconds
from affect_lab.signals.text import Text

LONGEST_S = 4 * 3600


def read_trajectory(path: Path, options: Namespace) -> tuple[Array, Array]:
    """Times in seconds (n,), and valence and arousal (n, 2). Rows without both are left out."""
    try:
        return _read(Text(path, options), options)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _read(text: Text, options: Namespace) -> tuple[Array, Array]:
    layout = find_layout(text.head, options.decimal)
    names = [words(name) for name in layout.names]
    found = {
        "time": [i for i, name in enumerate(layout.names) if is_time(name)],
        **{
            axis: [i for i, name in enumerate(names) if name == axis]
            for axis in ("valence", "arousal")
        },
    }
    for wanted, columns in found.items():
        if len(columns) != 1:
            raise ValueError(f"needs one {wanted} column, and has {', '.join(layout.names)}")
    clock, *axes = (columns[0] for columns in found.values())
    cells = text.columns(layout.separator, layout.skip, [clock, *axes])
    affect = np.column_stack([text.numbers(cells[i], layout.names[i]) for i in axes])
    if cells[clock].astype(str).str.contains(":").any():
        time_s = clock_seconds(text, cells[clock], layout.names[clock])
    else:
        unit = (TIME_UNITS | {"min": 60.0}).get(names[clock].split()[-1], 1.0)
        time_s = unit * text.numbers(cells[clock], layout.names[clock])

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

"""Tables of any origin: CSV, Shimmer and Polar Sensor Logger exports, and lists of intervals."""

import re
from argparse import Namespace
from functools import cache, partial
from typing import Any

import numpy as np

from affect_core.types import Array
from affect_lab.signals.channel import Channel, find_name, kind_of, lead_rank, words
from affect_lab.signals.layout import find_layout, is_time
from affect_lab.signals.options import TIME_UNITS
from affect_lab.signals.text import Text
from affect_perception.body.units import UNITS, find_unit, symbol


def read_table(text: Text, options: Namespace) -> list[Channel]:
    """One channel for each column."""
    layout = find_layout(text.head, options.decimal)
    names = layout.names
    units = [below or unit_in(name) for name, below in zip(names, layout.units, strict=True)]
    kinds = [kind_of(re.sub(r"[(\[].*", "", name)) or kind_of(name) for name in names]
    clock = _time_column(names, units, options)
    likely = {i for i, kind in enumerate(kinds) if kind or i == clock}
    read = cache(lambda wanted: text.columns(layout.separator, layout.skip, wanted))

    def cells(index: int) -> Any:
        return read(frozenset(likely | {index}))[index]

    def values(index: int) -> Array:
        return text.numbers(cells(index), names[index])

    def times(index: int, kind: str | None) -> Array:
        assert clock is not None
        unit = options.time_unit or symbol(units[clock])
        seconds = _seconds(text, cells(clock), names[clock], unit, kind)
        if index == clock:
            return seconds
        if kind == "pulse" and words(names[clock]).startswith("start"):
            return seconds - np.nanmin(seconds) + np.nanmedian(np.diff(seconds))  # To spans' ends.
        return seconds - np.nanmin(seconds)

    if clock is not None and len(names) == 1:
        return [Channel(names[0], "beats", "s", partial(times, 0, "beats"))]
    shimmer = "Timestamp" in names[clock or 0] and names[clock or 0].endswith("_CAL")
    return [
        Channel(
            name,
            kinds[i],
            units[i],
            partial(values, i),
            None if clock is None else partial(times, i, kinds[i]),
            rank=lead_rank(name, i) if shimmer and kinds[i] == "ecg" else _rank(name),
        )
        for i, name in enumerate(names)
    ]


def _rank(name: str) -> int:
    """A plain name beats a qualified one, and a conductance the resistance beside it."""
    text = words(name)
    return 2 if "resistance" in text else int(text not in ("ecg", "eda", "gsr", "ii", "mlii"))


def unit_in(name: str) -> str:
    """The unit in "ECG (mV)", "RR-interval [ms]", "time/s" or "eda_uS"."""
    if bracketed := re.search(r"[(\[]([^()\[\]]+)[)\]]$", name):
        return bracketed[1]
    last = re.sub(r"^.*[a-z](?=(Ms|Uv|Mv|Us)$)", "", re.split(r"[\s_/-]+", name)[-1])
    if symbol(last) in TIME_UNITS or any(find_unit(kind, last) for kind in UNITS):
        return last
    return "ms" if name == "daqtime" else ""  # CASE's clock.


def _time_column(names: list[str], units: list[str], options: Namespace) -> int | None:
    if options.time_column:
        return find_name(names, options.time_column, "--time-column")
    found = [i for i, name in enumerate(names) if is_time(name)]
    # One with a unit is the device's own, where the other is a time of arrival.
    return min(found, key=lambda i: symbol(units[i]) not in TIME_UNITS, default=None)


def _seconds(text: Text, cells: Any, name: str, unit: str, kind: str | None) -> Array:
    if cells.isna().all():
        raise ValueError(f"column {name!r} has no times")
    if re.search(r"\d[:/]\d|\d-\d+-", str(cells.dropna().iloc[0])):
        return clock_seconds(text, cells, name)
    times = text.numbers(cells, name)
    scales = TIME_UNITS | {"min": 60.0, "minutes": 60.0}
    return times * (scales.get(unit) or _time_scale(times[np.isfinite(times)], name, kind))


def clock_seconds(text: Text, cells: Any, name: str) -> Array:
    """Seconds from ISO 8601 dates, or else from the time of day."""
    import pandas as pd

    cells = cells.str.strip().str.replace(",", ".")
    if re.match(r"\d{4}-\d\d-\d\d", cells.dropna().iloc[0]):
        dates = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
        elapsed = dates - pd.Timestamp(0, tz="UTC")
    else:  # Without the date, it does not matter whether its day or its month comes first.
        of_day = cells.str.extract(r"(?:^| )(\d+:\d\d:\d\d(?:\.\d+)?)$")[0]
        elapsed = pd.to_timedelta(of_day, errors="coerce")
    if (bad := elapsed.isna() & cells.notna()).any():
        raise ValueError(
            f"{text.where(cells[bad].iloc[0], name)} is not a time like 2026-01-31 14:05:09.250"
        )
    seconds = elapsed.dt.total_seconds().to_numpy(float, na_value=np.nan)
    past_midnight = np.diff(seconds, prepend=seconds[0]) < -86_000
    return seconds + 86_400 * np.cumsum(past_midnight)


def _time_scale(times: Array, name: str, kind: str | None) -> float:
    """Seconds in one unit of a column that names none, if only one unit makes sense."""
    for scale in TIME_UNITS.values():
        if times.size and 1e9 < times[0] * scale < 4e9:  # Unix time.
            return scale
    steps = np.abs(np.diff(times))
    step = float(np.median(steps[steps > 0])) if steps.any() else 0.0
    if kind in ("rr", "pulse", "beats"):
        return 1.0 if step < 100 else 1e-3
    if step < 0.4:
        return 1.0
    if 1.5 < step < 400:
        return 1e-3
    raise ValueError(
        f"column {name!r} advances by {step:g} in an unknown unit; "
        "pass --time-unit, or --ecg-rate or --eda-rate if it counts samples"
    )

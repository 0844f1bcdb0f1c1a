"""Text exports with a layout of their own: OpenSignals, Empatica E4 and Polar hrm."""

import json
import re
import zipfile
from argparse import Namespace
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from affect_core.types import Array
from affect_lab.signals.channel import Channel, kind_of
from affect_lab.signals.layout import find_separator, split_cells
from affect_lab.signals.table import clock_seconds
from affect_lab.signals.text import Text

EMPATICA = {"EDA": ("eda", "uS"), "IBI": ("rr", "s"), "HR": ("pulse", "bpm")}
_EMPATICA_START = r"1\d{9}(\.\d+)?|1\.\d+[Ee]\+?0?9|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
PREAMBLE = 10  # Lines that someone may have typed above a device's own first line.


def is_opensignals(text: Text) -> bool:
    """Whether the file begins with OpenSignals' signature."""
    return any("# OpenSignals" in line for line in text.head[:PREAMBLE])


def read_opensignals(text: Text) -> list[Channel]:
    """The sensors of each device, which are the last columns of its block."""
    channels, end = [], 0
    try:
        at = next(n for n, line in enumerate(text.head) if line.startswith("# {"))
        skip = 1 + next(n for n, line in enumerate(text.head) if "EndOfHeader" in line)
        for device in json.loads(text.head[at][2:]).values():
            end += len(device["column"])
            count, rate_hz = len(device["sensor"]), float(device["sampling rate"])
            for i in range(-count, 0):
                name, kind = device["label"][i], kind_of(device["sensor"][i])
                unit, offset, span = "counts", 0.0, 1.0
                if kind == "ecg":
                    unit, offset, span = "mV", 0.5, 3.0 if "bitalino" in device["device"] else 2.944
                elif kind == "eda":
                    unit, span = "uS", 25.0
                bits = int(device["resolution"][i])
                values = partial(_from_counts, text, skip, end + i, name, bits, offset, span)
                channels.append(Channel(name, kind, unit, values, rate_hz=rate_hz))
    except (LookupError, TypeError, AttributeError, StopIteration, ValueError) as error:
        raise ValueError(f"its OpenSignals header is damaged: {error}") from error
    return channels


def _from_counts(
    text: Text, skip: int, index: int, name: str, bits: int, offset: float, span: float
) -> Array:
    cells = text.columns(find_separator(text.head, None), skip, [index])[index]
    values = text.numbers(cells, name)
    if not np.any(values % 1 > 0):  # Not every version's header says whether they are counts.
        return (values / 2**bits - offset) * span
    if np.nanmin(values) >= 1 and np.allclose(values, values.round(3), 0, 1e-9, equal_nan=True):
        raise ValueError(f"{name!r} looks like counts with grouped digits; use the original export")
    return values


def is_empatica(text: Text) -> bool:
    """Whether a lone file starts as Empatica's do."""
    return _empatica_start(text) is not None


def _empatica_start(text: Text) -> int | None:
    """The line that holds a start time alone above a rate, or beside "IBI"."""
    separator = find_separator(text.head, None)
    rows = [split_cells(line, separator) for line in text.head[:PREAMBLE]]
    for n, row in enumerate(rows):
        if row and re.fullmatch(_EMPATICA_START, row[0]):
            below = "|".join(next((row for row in rows[n + 1 :] if row), []))
            rated = len(row) == 1 and re.fullmatch(r"\d{1,2}(\.0+)?|\d(\.\d+)?[Ee]\+0?[01]", below)
            return n if rated or row[1:] == ["IBI"] else None
    return None


def read_empatica(files: Iterable[Path | zipfile.Path], options: Namespace) -> list[Channel]:
    """The files of one session, on the clock of the one that starts first."""
    loaded = {}
    for file in files:
        name = next((key for key in EMPATICA if key in file.name.upper()), None)
        if name is None:
            raise ValueError("is an Empatica file, but not named as its EDA, IBI or HR")
        if name in loaded:
            raise ValueError("holds several Empatica sessions; pass one of them")
        if name == "IBI" and not file.read_bytes().strip():  # The band trusted no beat.
            continue
        try:
            loaded[name] = _empatica_file(Text(file, options), name)
        except ValueError as error:
            raise ValueError(f"{file.name}: {error}") from error
    if not loaded:
        raise ValueError("holds no EDA.csv, IBI.csv or HR.csv of an Empatica session")
    zero_s = min(start_s for start_s, _, _ in loaded.values())
    return [
        Channel(name, *EMPATICA[name], values.copy, partial(np.add, offsets_s, start_s - zero_s))
        for name, (start_s, offsets_s, values) in loaded.items()
        if values.size
    ]


def _empatica_file(text: Text, name: str) -> tuple[float, Array, Array]:
    """The start in Unix seconds, each value's offset from it, and the values."""
    if (skip := _empatica_start(text)) is None:
        raise ValueError("does not begin with a start time and a rate, as Empatica's files do")
    separator = find_separator(text.head, None) if name == "IBI" else ","
    columns = text.columns(separator, skip, [0, 1] if name == "IBI" else [0])
    start, rest = columns[0].iloc[:1], text.numbers(columns[0].iloc[1:], name)
    parse = partial(clock_seconds, text) if ":" in str(start.iloc[0]) else text.numbers
    start_s = float(parse(start, name)[0])
    if name == "IBI":
        return start_s, rest, text.numbers(columns[1].iloc[1:], name)
    if not rest[0] > 0:
        raise ValueError("states a rate of 0 Hz")
    return start_s, np.arange(len(rest) - 1) / rest[0], rest[1:]


def read_hrm(text: Text) -> list[Channel]:
    """Polar's intervals, or its heart rates."""
    section, interval, values = "", None, []
    for number, line in enumerate(map(str.strip, text.lines()), 1):
        if line.startswith("["):
            section = line.lower()
        elif section == "[params]" and (stated := re.match(r"(?i)interval\s*=\s*(\d+)", line)):
            interval = int(stated[1])
        elif section == "[hrdata]" and line and not line.startswith(("#", ";")):
            if not (cell := line.split()[0]).isdecimal():
                raise ValueError(f"line {number}: {cell[:40]!r} is not a whole number")
            values.append(float(cell))
    if not interval or not values:
        raise ValueError("a Polar hrm file needs Interval under [Params], and rows under [HRData]")
    data = np.array(values)
    if interval == 238:  # Polar's code for beat to beat.
        return [Channel("HRData", "rr", "ms", data.copy)]
    return [Channel("HRData", "pulse", "bpm", data.copy, rate_hz=1 / interval)]

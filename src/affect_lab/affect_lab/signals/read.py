"""Open any supported recording, and take from it the heart's and the skin's signals."""

import csv
import logging
import zipfile
import zlib
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affect_core.types import Array
from affect_lab.signals import binary, devices, timing
from affect_lab.signals.channel import (
    MAX_BYTES,
    MAX_SAMPLES,
    Channel,
    check_size,
    find_name,
    listed,
)
from affect_lab.signals.layout import is_time
from affect_lab.signals.scale import to_standard
from affect_lab.signals.table import read_table
from affect_lab.signals.text import Text
from affect_perception.body.sensing import check_rate
from affect_perception.body.units import heart_kind

KINDS = {"ecg": ("ecg", "rr", "beats", "pulse"), "eda": ("eda",)}  # Of each lead, best first.
UNSUPPORTED = (".xlsx", ".xls", ".ods", ".mat", ".acq", ".h5", ".npy", ".npz", ".avro", ".fit")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Signal:
    """One channel, ready for sensing.

    Attributes:
        kind: "ecg" (mV), "eda" (µS), "rr" (s, timed by their ends) or "pulse" (per minute).
        times_s: Of each value, from the recording's start.
        rate_hz: Of ECG and EDA.
    """

    name: str
    kind: str
    times_s: Array
    values: Array
    rate_hz: float = 0.0


def read_signals(
    path: Path, options: Namespace, leads: Sequence[str] = ("ecg", "eda")
) -> list[Signal]:
    """At most one signal for each of `leads`, and at least one in all."""
    try:
        channels = _channels(path, options)
        chosen = {
            lead: found for lead in leads if (found := _choose(channels, lead, options, leads))
        }
        if not chosen:
            names = listed([channel.name for channel in channels]) or "no channels"
            raise ValueError(
                f"found no {' or '.join(map(str.upper, leads))} by name; it has {names}. "
                f"Pass {' or '.join(f'--{lead}-column' for lead in leads)}"
            )
        signals = [_load(channel, lead, options) for lead, channel in chosen.items()]
        empty = [c.name for c, signal in zip(chosen.values(), signals, strict=True) if not signal]
        if not any(signals):
            raise ValueError(f"fewer than two values in {listed(empty)}")
        if empty:
            log.warning("%s: fewer than two values in %s", path, listed(empty))
        return [signal for signal in signals if signal]
    except (ValueError, LookupError, EOFError, csv.Error, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path}: {' '.join(str(error).split())}") from error
    except OSError as error:
        raise OSError(f"{error.filename or path}: {error.strerror or error}") from error


def _channels(path: Path, options: Namespace) -> list[Channel]:
    suffix = path.suffix.lower()
    members = {f"{name}.CSV" for name in devices.EMPATICA}
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if file.name.upper() in members]
        return devices.read_empatica(files, options)
    if suffix in ("", ".dat", ".atr", ".hea") and path.with_suffix(".hea").is_file():
        return binary.read_wfdb(path.with_suffix(".hea"))
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    if not path.is_file():
        raise ValueError("is not a regular file")
    if suffix in UNSUPPORTED:
        raise ValueError(f"{suffix} files are not supported; export it as CSV or EDF")
    if suffix in (".edf", ".bdf"):
        return binary.read_edf(path)
    if suffix in (".xdf", ".xdfz") or path.name.lower().endswith(".xdf.gz"):
        return binary.read_xdf(path)
    if suffix == ".zip":
        archive = zipfile.Path(path)
        inside = (archive / name for name in archive.root.namelist())
        return devices.read_empatica([f for f in inside if f.name.upper() in members], options)
    text = Text(path, options)
    if devices.is_opensignals(text):
        return devices.read_opensignals(text)
    if suffix == ".hrm" or text.head[0].strip() == "[Params]":
        return devices.read_hrm(text)
    if devices.is_empatica(text) or path.name == "IBI.csv":
        return devices.read_empatica([path], options)
    return read_table(text, options)


def _choose(
    channels: list[Channel], lead: str, options: Namespace, leads: Sequence[str]
) -> Channel | None:
    given = vars(options)
    if column := given[f"{lead}_column"]:
        return channels[find_name([c.name for c in channels], column, f"--{lead}-column")]
    for kind in KINDS[lead]:
        if found := [channel for channel in channels if channel.kind == kind]:
            best = [c for c in found if c.rank == min(other.rank for other in found)]
            if len(best) > 1:
                names = listed([channel.name for channel in best])
                raise ValueError(f"{names} could each be the {kind.upper()}; pass --{lead}-column")
            return best[0]
    # A lone channel without a telling name is whatever the user's options speak of.
    others = [channel for channel in channels if not is_time(channel.name)]
    if len(others) != 1 or others[0].kind:
        return None
    hinted = [x for x in leads if any(given[f"{x}_{o}"] for o in ("column", "unit", "rate"))]
    if (hinted or list(leads)) == [lead]:
        return others[0]
    bare = not hinted and others[0].times is None and others[0].rate_hz is None
    return others[0] if bare and lead == "ecg" else None


def _load(channel: Channel, lead: str, options: Namespace) -> Signal | None:
    name, values = channel.name, channel.values()
    check_size(len(values), MAX_SAMPLES, "samples")
    unit, rate_hz = vars(options)[f"{lead}_unit"] or channel.unit, vars(options)[f"{lead}_rate"]
    stamps_s = channel.times() if channel.times and not rate_hz else None
    rate_hz = rate_hz or channel.rate_hz
    if rate_hz:
        stamps_s = np.arange(len(values)) / rate_hz
    known = np.isfinite(values) & np.isfinite(0 if stamps_s is None else stamps_s)
    if np.count_nonzero(known) < 2:
        return None
    values, stamps_s = values[known], None if stamps_s is None else timing.rising(stamps_s[known])
    kind = "eda" if lead == "eda" else _heart_kind(channel, unit, values, stamps_s is not None)
    if kind == "beats":
        beats_s = timing.rising(values - (values[0] if values[0] > 1e9 else 0))
        return Signal(name, "rr", beats_s[1:], to_standard("rr", np.diff(beats_s), "s", 0, name))
    if kind == "rr":
        if (values < 0).any():
            raise ValueError(f"{name!r} has the negative interval {values.min():g}")
        values = to_standard(kind, values, unit, 0, name)
        if rate_hz and stamps_s is not None:  # Already resampled, so each is a recent mean.
            return Signal(name, "pulse", stamps_s, 60 / np.where(values > 0, values, np.nan))
        return Signal(name, kind, timing.beat_times(values, stamps_s), values)
    if stamps_s is None:
        raise ValueError(f"{name!r} has no times; pass --{lead}-rate or --time-column")
    if kind == "pulse":
        return Signal(name, kind, stamps_s, to_standard(kind, values, unit, 0, name))
    if not rate_hz:
        stamps_s, rate_hz = timing.sample_times(stamps_s)
    check_rate(kind, rate_hz)
    return Signal(name, kind, stamps_s, to_standard(kind, values, unit, rate_hz, name), rate_hz)


def _heart_kind(channel: Channel, unit: str, values: Array, timed: bool) -> str:
    if channel.kind == "beats":
        return "beats"
    if kind := heart_kind(unit) or (channel.kind if channel.kind != "eda" else None):
        return kind
    if timed:
        return "ecg"
    if (np.diff(values) > 0).all() and len(values) > 10:
        return "beats"
    if _like_intervals(values):
        return "rr"
    raise ValueError(
        f"{channel.name!r} has no telling name and no times; pass --ecg-rate or --eda-rate "
        "for samples, or --ecg-unit ms or s for RR intervals"
    )


def _like_intervals(values: Array) -> bool:
    """Intervals change from each to the next; samples creep, and an ECG's then leap."""
    middle, step = np.median(values), np.median(np.abs(np.diff(values)))
    if values.min() < 0 or not (0.3 <= middle <= 2 or 300 <= middle <= 2000):
        return False
    width = min(len(values), 50)
    blocks = values[: len(values) // width * width].reshape(-1, width)
    leap = np.quantile(np.abs(blocks - np.median(blocks, axis=1, keepdims=True)), 0.98)
    return bool(step > 0.003 * middle and leap < 15 * step)

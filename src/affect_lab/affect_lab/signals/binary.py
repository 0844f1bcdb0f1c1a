"""WFDB, EDF and XDF, each through its own library."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from affect_core.types import Array
from affect_lab.signals.channel import MAX_SAMPLES, Channel, check_size, kind_of, lead_rank

_NOT_ECG = ("EMG", "EEG", "EOG", "RESP", "PPG", "PLETH", "BVP")


@contextmanager
def _reading(format_name: str) -> Iterator[None]:
    """These libraries raise whatever a damaged file happens to trip."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise ValueError(f"is not a readable {format_name} file: {error}") from error


def read_wfdb(header: Path) -> list[Channel]:
    """The signals of the record that a `.hea` file describes."""
    import wfdb

    header = header.absolute()  # Never to be taken for a remote record's name.
    with _reading("WFDB"):
        frames = wfdb.read_header(header).n_frames
    check_size(frames or 0, MAX_SAMPLES, "samples")
    with _reading("WFDB"):
        start = wfdb.read_record(header, layout="expanded", stop=1 if frames else None)

    def values(index: int) -> Array:
        with _reading("WFDB"):
            return wfdb.read_record(header, layout="expanded", channels=[index]).signals.values[0]

    channels = []
    for i, signal in enumerate(start.metadata.signals):
        name, unit = signal.name or str(i + 1), signal.units or ""
        kind = kind_of(name)
        # Leads have many names (CM5, MCL1, D3), so others in millivolts are a last resort.
        rank = lead_rank(name, i) if kind else 1000
        kind = kind or ("ecg" if unit == "mV" and not name.upper().startswith(_NOT_ECG) else None)
        rate_hz = start.metadata.fs * start.signals.samples_per_frame[i]
        channels.append(Channel(name, kind, unit, partial(values, i), rate_hz=rate_hz, rank=rank))
    return channels


def read_edf(path: Path) -> list[Channel]:
    """The signals of an EDF, EDF+ or BDF file, each at its own rate."""
    import edfio

    def values(signal: Any) -> Array:
        with _reading("EDF"):
            return signal.data

    with _reading("EDF"):
        read = edfio.read_bdf if path.suffix.lower() == ".bdf" else edfio.read_edf
        recording: Any = read(path, header_encoding="latin-1")
        if not recording.is_continuous:
            raise ValueError("it has breaks (EDF+D); export it as continuous")
        return [
            Channel(
                signal.label,
                kind_of(signal.label),
                signal.physical_dimension,
                partial(values, signal),
                rate_hz=signal.sampling_frequency,
                rank=lead_rank(signal.label, i) if kind_of(signal.label) == "ecg" else 0,
            )
            for i, signal in enumerate(recording.signals)
        ]


def read_xdf(path: Path) -> list[Channel]:
    """The channels of every numeric stream, timed from the first sample of any stream."""
    import pyxdf

    with _reading("XDF"):
        streams = [stream for stream in pyxdf.load_xdf(path)[0] if len(stream["time_stamps"])]
    zero_s = min((stream["time_stamps"][0] for stream in streams), default=0.0)
    channels = []
    for stream in streams:
        info, series = stream["info"], stream["time_series"]
        if not isinstance(series, np.ndarray):
            continue
        title = _child(info, "name") or ""
        stream_kind = kind_of(_child(info, "type") or "") or kind_of(title)
        described = (_child(_child(info, "desc"), "channels") or {}).get("channel", [])
        for i, column in enumerate(series.T):
            about = described[i] if i < len(described) else None
            label = _child(about, "label") or _child(about, "name") or str(i + 1)
            own_kind = kind_of(label) or kind_of(_child(about, "type") or "")
            channels.append(
                Channel(
                    f"{title}/{label}" if series.shape[1] > 1 else title,
                    own_kind or stream_kind,
                    _child(about, "unit") or "",
                    partial(column.astype, float),
                    partial(np.subtract, stream["time_stamps"], zero_s),
                    rank=int(own_kind is None and series.shape[1] > 1),
                )
            )
    return channels


def _child(element: Any, tag: str) -> Any:
    """The first child of an XML element, as pyxdf nests them."""
    return (element.get(tag) or [None])[0] if isinstance(element, dict) else None

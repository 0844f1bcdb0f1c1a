"""Run recordings through the same stage as a live stream."""

import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from affect_core.types import Body
from affect_lab.signals.read import Signal, read_signals
from affect_perception.body.features import SETTLING
from affect_perception.body.sensing import BodySensing

BLOCK = 1_000_000  # Samples at a time, to bound the copies that sensing makes.

log = logging.getLogger(__name__)


def sense(signals: Sequence[Signal]) -> tuple[list[tuple[float, Body]], list[float]]:
    """A `Body` for each second, and the time of each beat."""
    beats_s: list[float] = []
    sensing = BodySensing(beats_s.append)
    for signal in signals:
        if signal.kind == "rr":
            sensing.add_intervals(signal.times_s, signal.values)
            beats_s += signal.times_s.tolist()
        elif signal.kind == "pulse":
            sensing.add_pulse(signal.times_s, signal.values)
        else:
            add = sensing.add_ecg if signal.kind == "ecg" else sensing.add_eda
            for at in range(0, len(signal.values), BLOCK):
                add(signal.times_s[at : at + BLOCK], signal.rate_hz, signal.values[at : at + BLOCK])
    end_s = max(s.times_s[-1] + (1.001 / s.rate_hz if s.rate_hz else 0) for s in signals)
    bodies = sensing.step(end_s)
    sensing.finish()
    return bodies, beats_s


def usability(signal: Signal, bodies: list[tuple[float, Body]]) -> tuple[float, str]:
    """The share of a signal's seconds that are usable, and a line that says so and why not."""
    channels = (body.eda if signal.kind == "eda" else body.rr for _, body in bodies)
    faults = Counter(channel.fault for channel in channels if channel)
    total, good = faults.total(), faults.pop("", 0)
    line = f"{signal.kind.upper()} from {signal.name!r}: {good} of {total} s usable"
    del faults[SETTLING]
    if faults:
        fault, count = faults.most_common(1)[0]
        line += f"; {count} s {fault}"
    elif not good:
        line += "; too short"
    return good / max(total, 1), line


def sense_files(ecg: Path | None, eda: Path | None, options: Namespace) -> list[tuple[float, Body]]:
    """Sense two recordings that start together. Logs a warning for one that is mostly unusable."""
    files = [(path, lead) for path, lead in ((ecg, "ecg"), (eda, "eda")) if path]
    signals = [read_signals(path, options, [lead])[0] for path, lead in files]
    bodies = sense(signals)[0] if signals else []
    for (path, _), signal in zip(files, signals, strict=True):
        share, line = usability(signal, bodies)
        if share < 0.5:
            log.warning("%s: %s", path, line)
    return bodies

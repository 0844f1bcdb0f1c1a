"""A piece of a live stream, in whichever unit its device uses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from affect_core.types import Array
from affect_perception.body.sensing import BodySensing
from affect_perception.body.units import convert, heart_kind


@dataclass(frozen=True, slots=True)
class Chunk:
    """Evenly spaced samples from `start_s` on, or RR intervals of which the first ends then."""

    start_s: float
    rate_hz: float
    unit: str
    values: Array


def chunk_from_message(start_s: float, message: Any) -> Chunk:
    """A `Samples` message, from rclpy or a bag, and the stamp in its header."""
    return Chunk(start_s, message.rate, message.unit, np.asarray(message.values))


def add_chunk(sensing: BodySensing, lead: str, chunk: Chunk) -> None:
    """Add a chunk of the lead "ecg" or "eda". By its unit, the former may be RR or pulse rate."""
    kind = "eda" if lead == "eda" else heart_kind(chunk.unit) or "ecg"
    values = convert(kind, chunk.values, chunk.unit or {"ecg": "mV", "eda": "uS"}[lead])
    if kind == "ecg":
        sensing.add_ecg(chunk.start_s, chunk.rate_hz, values)
    elif kind == "eda":
        sensing.add_eda(chunk.start_s, chunk.rate_hz, values)
    elif kind == "rr":
        ends_s = np.nancumsum(values)
        sensing.add_intervals(chunk.start_s + ends_s - ends_s[:1], values)
    else:
        period_s = 1 / chunk.rate_hz if chunk.rate_hz > 0 else 0.0
        sensing.add_pulse(chunk.start_s + period_s * np.arange(len(values)), values)

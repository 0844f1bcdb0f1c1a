"""Bring a channel to its standard unit, and catch a unit that cannot be right."""

import numpy as np

from affect_core.types import Array
from affect_perception.body.eda import RANGE_US
from affect_perception.body.units import UNITS, convert, find_unit, symbol

PLAUSIBLE = {"ecg": (0.03, 30.0), "eda": RANGE_US, "rr": (0.25, 2.5), "pulse": (25.0, 240.0)}
COUNTS = ("counts", "count", "raw", "adc", "adu", "a.u.", "au", "nu")


def to_standard(kind: str, values: Array, unit: str, rate_hz: float, name: str) -> Array:
    """Convert from `unit`; an empty one stands for the standard unit, or for ms or s of RR."""
    option = "--eda-unit" if kind == "eda" else "--ecg-unit"
    size = _size(kind, values, rate_hz)
    if kind == "ecg" and symbol(unit) in COUNTS:
        return values / (size or 1.0)  # Finding beats needs no calibration.
    stated = bool(unit)
    unit = unit or ("ms" if kind == "rr" and size > 10 else next(iter(UNITS[kind])))
    if not find_unit(kind, unit):
        choices = ", ".join(UNITS[kind])
        raise ValueError(f"{name!r} has the unit {unit!r}; pass {option} with one of {choices}")
    low, high = PLAUSIBLE[kind]
    sizes = {other: float(convert(kind, np.array(size), other)) for other in UNITS[kind]}
    standard = sizes[find_unit(kind, unit) or ""]
    # A lead that is flat, or faint in a stated unit, has come off: sensing reports that.
    off = kind in ("ecg", "eda") and (size == 0 or (stated and standard < low))
    if not off and not low <= standard <= high:
        fits = [other for other, value in sizes.items() if low <= value <= high]
        fits += ["counts"] if kind == "ecg" else []
        advice = f"pass {option} {' or '.join(fits)}" if fits else "is it the right column?"
        raise ValueError(
            f"wrong units: {name!r} {'spans' if kind == 'ecg' else 'is'} about {size:.3g}, "
            f"which cannot be {kind.upper()} in {unit}; {advice}"
        )
    return convert(kind, values, unit)


def _size(kind: str, values: Array, rate_hz: float) -> float:
    """The usual value; for ECG, the usual span of 2 s. Zeros are a lead that is off."""
    values = values[np.isfinite(values)]
    if kind == "ecg":
        width = min(round(2 * rate_hz), len(values))
        values = np.ptp(values[: len(values) // width * width].reshape(-1, width), axis=1)
    return float(np.median(values[values != 0])) if values.any() else 0.0

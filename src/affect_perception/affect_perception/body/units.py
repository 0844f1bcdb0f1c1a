"""The units that devices use, and their conversion to the ones that sensing takes."""

import unicodedata

import numpy as np

from affect_core.types import Array

# Kinds of signal, with the size of each unit in the first one's terms.
UNITS = {
    "ecg": {"mV": 1.0, "uV": 1e-3, "V": 1e3},
    "eda": {"uS": 1.0, "nS": 1e-3, "mS": 1e3, "S": 1e6, "Ohm": 1e-6, "kOhm": 1e-3, "MOhm": 1.0},
    "rr": {"s": 1.0, "ms": 1e-3},
    "pulse": {"bpm": 1.0},
}
HEART_KINDS = ("ecg", "rr", "pulse")

_WORDS = {
    "micro": "u",
    "μ": "u",
    "milli": "m",
    "nano": "n",
    "kilo": "k",
    "mega": "m",
    "volts": "v",
    "volt": "v",
    "siemens": "s",
    "mhos": "s",
    "mho": "s",
    "ohms": "ohm",
    "ω": "ohm",
    "seconds": "s",
    "second": "s",
    "secs": "s",
    "sec": "s",
    " ": "",
}


def symbol(unit: str) -> str:
    """A unit's short form in lower case: "microvolts", "µV" and "uV" all give "uv"."""
    text = unicodedata.normalize("NFKC", unit).lower()
    for word, short in _WORDS.items():
        text = text.replace(word, short)
    return text


def find_unit(kind: str, unit: str) -> str | None:
    """The name under which `UNITS[kind]` lists `unit`, if it does."""
    wanted = symbol(unit)
    return next((name for name in UNITS[kind] if name.lower() == wanted), None)


def heart_kind(unit: str) -> str | None:
    """Which of `HEART_KINDS` is measured in `unit`."""
    return next((kind for kind in HEART_KINDS if find_unit(kind, unit)), None)


def convert(kind: str, values: Array, unit: str) -> Array:
    """`values` in millivolts, microsiemens, seconds or beats a minute, according to `kind`."""
    name = find_unit(kind, unit)
    if name is None:
        raise ValueError(f"{unit!r} is not a unit of {kind.upper()}: use {', '.join(UNITS[kind])}")
    scaled = np.asarray(values, float) * UNITS[kind][name]
    return 1 / np.where(scaled == 0, np.nan, scaled) if name.endswith("Ohm") else scaled

"""The CASE corpus: skin conductance and pulse rate, with each person's own ratings."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array, Body
from affect_perception.body.sensing import BodySensing

EDA_RATE_HZ = 20
PULSE_SPAN_S = 5
NEUTRAL, REACH = 5.0, 4.5  # Ratings run from 0.5 to 9.5.


@dataclass(frozen=True, slots=True)
class CasePerson:
    """One session.

    Attributes:
        bodies: What `BodySensing` gives for it, one a second.
        time_s: Of each rating, (n,).
        ratings: Valence and arousal, -1 to 1, (n, 2).
        scored: Whether one of the eight emotional videos was playing, (n,).
    """

    id: str
    bodies: list[tuple[float, Body]]
    time_s: Array
    ratings: Array
    scored: NDArray[np.bool_]


def read_case(folder: Path) -> Iterator[CasePerson]:
    """Yield each person of a folder with `annotations`, `eda_20hz` and `pulse_5s`, by number."""
    files = sorted(folder.glob("annotations/sub_*.csv*"), key=lambda f: (len(f.name), f.name))
    if not files:
        raise ValueError(f"{folder}: no annotations/sub_N.csv, so it is not a CASE folder")
    for file in files:
        person = file.name.partition(".")[0]
        rated = _columns(file, "jstime", "valence", "arousal", "video")
        eda = _columns(folder / "eda_20hz" / file.name, "daqtime", "gsr")
        pulse = _columns(folder / "pulse_5s" / f"{person}.csv", "start_ms", "bpm")
        sensing = BodySensing()
        sensing.add_eda(eda[:, 0] / 1000, EDA_RATE_HZ, eda[:, 1])
        sensing.add_pulse(pulse[:, 0] / 1000 + PULSE_SPAN_S, pulse[:, 1])
        yield CasePerson(
            id=person,
            bodies=sensing.step(eda[-1, 0] / 1000),
            time_s=rated[:, 0] / 1000,
            ratings=((rated[:, 1:3] - NEUTRAL) / REACH).clip(-1, 1),
            scored=(rated[:, 3] >= 1) & (rated[:, 3] <= 8),
        )


def _columns(path: Path, *names: str) -> Array:
    import pandas as pd

    try:
        table = pd.read_csv(path, usecols=list(names), dtype=float)
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: {error}") from error
    if table.empty:
        raise ValueError(f"{path}: no rows")
    return table[list(names)].to_numpy()

"""CASE: physiology, with each person's ratings of their own feeling, in any of its layouts."""

import re
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from affect_core.types import Array
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.recording import Ratings, Recording, SignalFile
from affect_lab.corpora.records import read_records
from affect_lab.corpora.tables import Table, check_times, scaled
from affect_lab.corpora.walking import folders, in_number_order
from affect_lab.signals.read import Signal

NAME = "CASE"
EDA_RATE_HZ, FULL_RATE_HZ, PULSE_SPAN_S = 20, 1000, 5
JOYSTICK_REACH = 26225
_ANNOTATIONS = re.compile(r"sub_(\d+)\.csv(\.gz)?|sub(\d+)_joystick\.txt")
_BETWEEN_FILMS = ("startVid", "bluVid", "endVid")


@dataclass(frozen=True)
class Physiology(SignalFile):
    """The makers' table at 1 kHz, interpolated or not."""

    def read(self) -> list[Signal]:
        return _heart_and_skin(*_timed(self, "daqtime", "ecg", "gsr"))


@dataclass(frozen=True)
class Volts(SignalFile):
    """The makers' raw file: no header, seconds, then ECG, BVP and EDA in volts."""

    def read(self) -> list[Signal]:
        with naming(self.path):
            time_s, ecg, eda = _unnamed(self.path, self.options, (0, 1, 3)).T
            return _heart_and_skin(check_times(time_s), (ecg - 2.8) * 20, 24 * eda - 49.2)


@dataclass(frozen=True)
class ThinnedEda(SignalFile):
    def read(self) -> list[Signal]:
        time_s, eda = _timed(self, "daqtime", "gsr")
        return [Signal("gsr", "eda", time_s, eda, EDA_RATE_HZ)]


@dataclass(frozen=True)
class MeanPulse(SignalFile):
    def read(self) -> list[Signal]:
        start_s, bpm = _timed(self, "start_ms", "bpm")
        return [Signal("bpm", "pulse", start_s + PULSE_SPAN_S, bpm)]


def read(root: Path, options: Namespace, faults: Faults) -> list[Recording]:
    """From one form: the reduced one, else the interpolated, the non-interpolated or the raw."""
    found = {
        folder: matches
        for folder, names in folders(root)
        if folder.name == "annotations"
        and (matches := [match for name in names if (match := _ANNOTATIONS.fullmatch(name))])
    }
    if not found:
        return []
    later = {"interpolated": 1, "non-interpolated": 2, "raw": 3}
    folder = min(found, key=lambda at: (later.get(at.absolute().parent.name, 0), len(at.parts)))
    files = {match[1] or match[3]: folder / match[0] for match in found[folder]}
    recordings = []
    for number in in_number_order(files):
        ratings, person = None, f"sub_{number}"
        with faults.noting():
            ratings = _ratings(files[number], number, options)
        signals = _signal_files(files[number], number, options)
        recordings.append(Recording(NAME, person, person, signal_files=signals, ratings=ratings))
    for path in sorted(folder.parent.glob("physiological/sub*")):
        if (match := re.match(r"sub_?(\d+)", path.name)) and match[1] not in files:
            faults.add(f"{path}: has no file in {folder}")
    return recordings


def _signal_files(rated: Path, number: str, options: Namespace) -> tuple[SignalFile, ...]:
    top = rated.parent.parent

    def table(folder: str) -> Path:
        packed = top / folder / f"sub_{number}.csv.gz"
        return packed if packed.exists() else packed.with_suffix("")

    if rated.suffix == ".txt":
        return (Volts(top / f"physiological/sub{number}_DAQ.txt", options),)
    if (top / "eda_20hz").is_dir():
        return ThinnedEda(table("eda_20hz"), options), MeanPulse(table("pulse_5s"), options)
    return (Physiology(table("physiological"), options),)


def _ratings(path: Path, number: str, options: Namespace) -> Ratings:
    """Only the eight films are scored. People rate themselves, so no observer's lag is sought."""
    with naming(path):
        if path.suffix == ".txt":
            rows = _unnamed(path, options, (0, 1, 2))
            time_s = check_times(rows[:, 0])
            values = scaled(rows[:, 1:], -JOYSTICK_REACH, JOYSTICK_REACH)
        else:
            table = Table(path, options)
            rows = table.numbers(table.find("jstime", "valence", "arousal", "video"))
            time_s, values = check_times(rows[:, 0]) / 1000, scaled(rows[:, 1:3], 0.5, 9.5)
    if path.suffix == ".txt":
        scored = _in_a_film(path, number, time_s, options)
    else:
        scored = (rows[:, 3] >= 1) & (rows[:, 3] <= 8)
    return Ratings(time_s, ("self",), values[:, None], np.where(scored[:, None], values, np.nan), 0)


def _in_a_film(rated: Path, number: str, time_s: Array, options: Namespace) -> NDArray[np.bool_]:
    """The raw files do not say what was playing; the order and lengths of the videos do."""
    places = [above / "metadata" for above in rated.absolute().parents[1:4]]
    if not (folder := next((place for place in places if place.is_dir()), None)):
        raise ValueError("the folder metadata is missing; raw files need it to find the films")
    with naming(path := folder / "videos_duration.txt"):
        lengths_s = _lengths_s(path, options)
    with naming(path := folder / "seqs_order.txt"):
        column = f"seq_sub{number}"
        order = [record[column] for record in read_records(path, options, (column,))]
        if unknown := set(order) - lengths_s.keys():
            raise ValueError(f"names {min(unknown)!r}, which videos_duration.txt does not")
    playing = np.cumsum([lengths_s[name] for name in order]).searchsorted(time_s, "right")
    return np.array([name not in _BETWEEN_FILMS for name in order] + [False])[playing]


def _lengths_s(path: Path, options: Namespace) -> dict[str, float]:
    lengths_s = {}
    for record in read_records(path, options, ("video_name", "video_duration")):
        if not (length_ms := record.number("video_duration")) or length_ms < 0:
            raise record.refusal("video_duration", "is not a length in milliseconds")
        lengths_s[record["video_name"]] = length_ms / 1000
    return lengths_s


def _timed(file: SignalFile, clock_ms: str, *names: str) -> tuple[Array, ...]:
    with naming(file.path):
        table = Table(file.path, file.options)
        time_ms, *columns = table.numbers(table.find(clock_ms, *names)).T
        return check_times(time_ms) / 1000, *columns


def _unnamed(path: Path, options: Namespace, columns: tuple[int, ...]) -> Array:
    table = Table(path, options)
    if len(table.names) <= max(columns):
        raise ValueError(f"has {len(table.names)} columns, too few for a raw CASE file")
    return table.numbers(columns)


def _heart_and_skin(time_s: Array, ecg_mv: Array, eda_us: Array) -> list[Signal]:
    return [
        Signal("ecg", "ecg", time_s, ecg_mv, FULL_RATE_HZ),
        Signal("gsr", "eda", time_s, eda_us, FULL_RATE_HZ),
    ]

"""A lab's own recordings, listed in a table with one row for each."""

import difflib
import glob
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from affect_lab.corpora import manifest_ratings
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.recording import Ratings, Recording, SignalFile
from affect_lab.corpora.records import Record, key, read_records
from affect_lab.corpora.tables import read_frame_times
from affect_lab.corpora.walking import in_number_order
from affect_lab.signals.options import TIME_UNITS
from affect_lab.signals.read import Signal

NAME, FILE = "own recordings", "manifest.csv"
SPLITS = ("train", "dev", "test")
_MEASURED = ("video", "openface", "ecg", "eda")
_NAMES = ("ecg_column", "eda_column", "ecg_unit", "eda_unit", "time_column", "time_unit")
_RATES = ("ecg_rate", "eda_rate")
COLUMNS = (
    *("person", "id", "split", "frame_times", "signals_start"),
    *("ratings", "rating_low", "rating_high", "lag"),
    *_MEASURED,
    *_NAMES,
    *_RATES,
)


class _Listed(SignalFile):
    """Where a command has options, a manifest has columns."""

    def read(self) -> list[Signal]:
        try:
            return super().read()
        except ValueError as error:
            advice = re.sub(r"--(ecg|eda|time)-(?=\w)", r"the manifest's \1_", str(error))
            raise ValueError(re.sub(r"\b[Pp]ass (?=the manifest)", "set ", advice)) from error


def locate(path: Path) -> Path | None:
    return next((each for each in (path, path / FILE) if each.is_file()), None)


def read(path: Path, options: Namespace, faults: Faults) -> list[Recording]:
    with naming(path):
        records = list(read_records(path, options, ("person",)))
        if not records:
            raise ValueError("lists no recordings")
    known = {key(name): name for name in COLUMNS}
    for name in sorted(records[0].header.keys() - known):  # Others are the lab's notes.
        if meant := difflib.get_close_matches(name, known, 1, 0.85):
            faults.add(f"{path}: the column {name!r} is unknown; is it {known[meant[0]]!r}?")
    recordings: dict[str, Recording] = {}
    splits: dict[str, str] = {}
    for record in records:
        with faults.noting(), naming(path):
            person, split = record["person"], record["split"].lower()
            if not person:
                raise ValueError(f"line {record.line} names no person")
            if split not in ("", *SPLITS) or bool(split) != any(r["split"] for r in records):
                raise record.refusal("split", "is not train, dev or test")
            if splits.setdefault(person, split) != split:
                raise record.refusal("person", f"is in both {splits[person]} and {split}")
            earlier = sum(each.person == person for each in recordings.values())
            name = record["id"] or (f"{person}_{earlier + 1}" if earlier else person)
            if name in recordings:
                raise ValueError(f"line {record.line}: the id {name!r} is taken")
            recordings[name] = _recording(name, record, path, options, faults)
    return list(recordings.values())


def _recording(
    name: str, record: Record, manifest: Path, options: Namespace, faults: Faults
) -> Recording:
    if not any(record[column] for column in _MEASURED):
        raise ValueError(f"line {record.line} names no video, openface, ecg or eda")
    files = {}
    for column in (*_MEASURED, "frame_times"):
        if record[column]:
            files[column] = record.path(column, manifest.parent)
            if not files[column].exists():
                faults.add(f"{files.pop(column)}: is missing")
    true_s = None
    if path := files.get("frame_times"):
        with faults.noting(), naming(path):
            true_s = read_frame_times(path, options)
    settings = Namespace(**vars(options) | _signal_settings(record))
    start_s = record.number("signals_start") or 0.0
    signals = [_Listed(files[k], settings, (k,), start_s) for k in ("ecg", "eda") if k in files]
    return Recording(
        NAME,
        name,
        record["person"],
        record["split"].lower(),
        files.get("video"),
        files.get("openface"),
        true_s,
        tuple(signals),
        _ratings(record, manifest.parent, options, faults) if record["ratings"] else None,
    )


def _signal_settings(record: Record) -> dict[str, Any]:
    if record["time_unit"] not in ("", *TIME_UNITS):
        raise record.refusal("time_unit", f"is not one of {', '.join(TIME_UNITS)}")
    rates = {name: record.number(name) for name in _RATES}
    for name, rate_hz in rates.items():
        if rate_hz is not None and rate_hz <= 0:
            raise record.refusal(name, "is not a positive number of hertz")
    return {name: record[name] or None for name in _NAMES} | rates


def _ratings(record: Record, folder: Path, options: Namespace, faults: Faults) -> Ratings | None:
    low, high = record.number("rating_low"), record.number("rating_high")
    if low is None and high is None:
        low, high = -1.0, 1.0
    if low is None or high is None or low >= high:
        raise ValueError(f"line {record.line}: rating_low must be given, and be below rating_high")
    named = record.path("ratings", folder)
    pattern = "*".join(map(glob.escape, re.split(r"\*+", str(named))))
    paths = [Path(each) for each in in_number_order(glob.glob(pattern))]  # noqa: PTH207
    if not paths:
        faults.add(f"{named}: is missing")
    return manifest_ratings.read(paths, (low, high), record.number("lag"), options, faults)

"""FER+ as its makers hand it out: the contest's pictures in one table, and the votes in another."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affect_core.types import EXPRESSIONS, Image
from affect_lab.corpora.faults import naming
from affect_lab.corpora.records import Record, key, read_records
from affect_lab.signals.options import signal_options

PICTURES, VOTES = "fer2013.csv", "fer2013new.csv"
USAGE = {"train": "Training", "valid": "PublicTest", "test": "PrivateTest"}
SIDE = 48
_VOTE_COLUMNS = (*EXPRESSIONS, "unknown", "NF")


def read(folder: Path, split: str) -> tuple[Image, NDArray[Any]]:
    """Pictures (n, 48, 48) and votes (n, 10). The tables pair up row by row."""
    with naming(path := folder / VOTES):
        records = list(read_records(path, signal_options(), ("Usage", *_VOTE_COLUMNS)))
        usages = [key(record["Usage"]) for record in records]
        own = (record for record in records if key(record["Usage"]) == key(USAGE[split]))
        votes = [[record.count(name) for name in _VOTE_COLUMNS] for record in own]
        if not votes:
            raise ValueError(f"has no {USAGE[split]} rows")
    with naming(path := folder / PICTURES):
        pictures, count = [], 0
        for count, record in enumerate(
            read_records(path, signal_options(), ("pixels", "Usage")), 1
        ):
            if count <= len(usages) and key(record["Usage"]) != usages[count - 1]:
                raise record.refusal("Usage", f"is {usages[count - 1]!r} in that row of {VOTES}")
            if key(record["Usage"]) == key(USAGE[split]):
                pictures.append(_picture(record))
        if count != len(usages):
            raise ValueError(f"has {count} rows, and {VOTES} has {len(usages)}")
    return np.array(pictures), np.array(votes)


def _picture(record: Record) -> Image:
    try:
        return np.frombuffer(bytes(map(int, record["pixels"].split())), "u1").reshape(SIDE, SIDE)
    except ValueError:
        raise record.refusal("pixels", f"is not {SIDE * SIDE} grey levels from 0 to 255") from None

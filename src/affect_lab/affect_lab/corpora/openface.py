"""OpenFace's CSV files, in place of video."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from affect_core.types import ACTIONS, EXPRESSIONS, Array
from affect_lab.corpora.faults import naming
from affect_lab.corpora.session import SHAPE, Faces
from affect_lab.corpora.tables import Table, check_times
from affect_lab.signals.options import signal_options

SOURCE = "OpenFace's action unit intensities"
INTENSITIES = tuple(f"AU{name[2:4]}_r" for name in ACTIONS)
FULL_INTENSITY = 5.0
# OpenFace turns about the camera's axes: x to the right, y down and z away.
_POSE = {"pose_Ry": -1, "pose_Rx": -1, "pose_Rz": -1}


def read(path: Path, options: Namespace | None = None, true_s: Array | None = None) -> Faces:
    """The face that is seen most often. OpenFace has no appearance net, so those features are 0.

    Args:
        true_s: The time of each frame, in place of the file's own.
    """
    with naming(path):
        table = Table(path, options or signal_options())
        needed = ("frame", "timestamp", "success", *INTENSITIES)
        optional = [name for name in ("face_id", *_POSE) if table.index(name) is not None]
        rows = table.numbers(table.find(*needed, *optional))
        column = dict(zip((*needed, *optional), rows.T, strict=True))
        check_times(column["frame"])
        frames, first, slots = np.unique(column["frame"], return_index=True, return_inverse=True)
        time_s = check_times(column["timestamp"][first])
        if true_s is not None:
            index = frames.astype(int) - min(int(frames[0]), 1)
            if index[-1] > len(true_s):
                raise ValueError(f"reaches frame {index[-1] + 1}, but {len(true_s)} have times")
            time_s = true_s[index.clip(0, len(true_s) - 1)]

        actions = np.column_stack([column[name] for name in INTENSITIES]) / FULL_INTENSITY
        seen = (column["success"] == 1) & np.isfinite(actions).all(1)
        if (abs(actions[seen]) > 2).any():  # Before its last pass OpenFace strays a little.
            raise ValueError(f"has an intensity of {abs(actions[seen]).max() * 5:g}; 5 is the most")
    if "face_id" in column and seen.any():
        ids, counts = np.unique(column["face_id"][seen], return_counts=True)
        seen &= column["face_id"] == ids[counts.argmax()]
    turns = [sign * column.get(name, np.zeros(len(rows))) for name, sign in _POSE.items()]
    measured = np.column_stack([actions, np.zeros((len(rows), len(EXPRESSIONS))), *turns])
    values = np.full((len(frames), measured.shape[1]), np.nan)
    values[slots[seen]] = np.nan_to_num(measured[seen]).astype(np.float32)
    tracks = np.zeros(len(frames), np.intp)
    return Faces(SOURCE, time_s, values[:, :-3], tracks, values[:, -3:], np.zeros(SHAPE))

"""Measurements on disk, under a digest of all that they depend on. No picture is kept."""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from affect_core.types import Body, BodyChannel
from affect_lab.corpora.session import WAVELETS, Faces
from affect_lab.output import new_file
from affect_perception import downloads

VERSION = 1  # Raise it when readers or tracking give other numbers under the same names.
_CHANNELS = ("rr", "eda")


def place(files: Iterable[Path], *settings: object) -> Path:
    digest = hashlib.sha256(repr((VERSION, settings)).encode())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return downloads.cache_folder() / "sessions" / f"{digest.hexdigest()[:32]}.npz"


def is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, zipfile.BadZipFile):
        return False


def save_faces(path: Path, faces: Faces) -> None:
    with new_file(path, overwrite=True) as partial:
        np.savez(partial, **vars(faces))


def load_faces(path: Path) -> Faces:
    with np.load(path) as stored:
        return Faces(**dict(stored) | {"source": stored["source"].item()})


def save_bodies(path: Path, bodies: list[tuple[float, Body]]) -> None:
    arrays: dict[str, Any] = {"time_s": [time_s for time_s, _ in bodies]}
    for name in _CHANNELS:
        found = {i: each for i, (_, body) in enumerate(bodies) if (each := getattr(body, name))}
        arrays[f"{name}_rows"] = list(found)
        arrays[f"{name}_faults"] = np.array([each.fault for each in found.values()], str)
        arrays[f"{name}_levels"] = [(each.value, each.quality) for each in found.values()]
        arrays[f"{name}_features"] = [np.append(c.wavelets, c.slow) for c in found.values()]
    with new_file(path, overwrite=True) as partial:
        np.savez(partial, **arrays)


def load_bodies(path: Path) -> list[tuple[float, Body]]:
    with np.load(path) as stored:
        rr, eda = (
            {
                row: BodyChannel(value, quality, features[:WAVELETS], features[WAVELETS:], fault)
                for row, fault, (value, quality), features in zip(
                    *(stored[f"{name}_{part}"].tolist() for part in ("rows", "faults", "levels")),
                    stored[f"{name}_features"],
                    strict=True,
                )
            }
            for name in _CHANNELS
        )
        times_s = stored["time_s"].tolist()
    return [(time_s, Body(rr.get(i), eda.get(i))) for i, time_s in enumerate(times_s)]

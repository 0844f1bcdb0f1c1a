"""Observers on disk: one NumPy archive of arrays and a JSON header. Nothing is pickled."""

import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from affect_core.observer import FACE_FEATURES, PRESETS, Observer
from affect_core.stage import CoreAffect

FORMAT, VERSION = "affect-observer", 1
LARGEST_BYTES = 64 << 20  # Unpacked. An observer with every branch takes 3 MB.
PACKAGED = Path(__file__).with_name("data")


def save(observer: Observer, path: Path) -> None:
    arrays: dict[str, Any] = {}
    header = {"format": FORMAT, "version": VERSION, "observer": _take_apart(observer, "", arrays)}
    with path.open("wb") as file:
        np.savez_compressed(file, header=json.dumps(header), **arrays)


def load(path: Path | str | None = None, preset: str | None = None) -> Observer:
    """The observer in `path`, or else the packaged one of `preset`."""
    if preset not in (None, *PRESETS):
        raise ValueError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    path = Path(path or PACKAGED / f"{preset or 'default'}.npz")
    if not path.is_file():
        raise FileNotFoundError(f"{path}: no such model file")
    try:
        return _read(path)
    except _Refusal as error:
        raise ValueError(f"{path}: {error}") from error
    except (
        ArithmeticError,
        AttributeError,
        EOFError,
        LookupError,
        MemoryError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(f"{path}: not a model file, or a damaged one ({error})") from error


class _Refusal(Exception):
    """The file is understood, and cannot be used."""


def _read(path: Path) -> Observer:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
            raise _Refusal(f"it unpacks to more than the limit of {LARGEST_BYTES >> 20} MB")
    with np.load(path, allow_pickle=False) as stored:
        header = json.loads(stored["header"].item())
        if header["format"] != FORMAT:
            raise ValueError(f"its format is {header['format']!r}")
        if header["version"] > VERSION:
            raise _Refusal(
                f"its format is version {header['version']}, and this release reads up to "
                f"{VERSION}; upgrade affective-mimicry"
            )
        observer = _put_together(Observer, header["observer"], "", stored)
    if observer.face and observer.face.features != FACE_FEATURES:
        raise _Refusal(f"its face features are {', '.join(observer.face.features)}, not ours")
    for branch in observer.branches.values():  # Shapes that do not fit fail here, not mid-run.
        branch.likelihood(branch.at_rest)
    stage = CoreAffect(observer)
    stage.step(0.0)
    stage.step(1.0)
    return observer


def _take_apart(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    """A dataclass as JSON, with its arrays moved to `arrays` under their dotted names."""
    if not is_dataclass(value):
        return value
    plain = {}
    for field in fields(value):
        member = getattr(value, field.name)
        if isinstance(member, np.ndarray):
            arrays[name + field.name] = member
        else:
            plain[field.name] = _take_apart(member, f"{name}{field.name}.", arrays)
    return plain


def _put_together(kind: Any, plain: dict[str, Any], name: str, stored: Any) -> Any:
    members = {}
    for key, hint in get_type_hints(kind).items():
        part = next((each for each in (hint, *get_args(hint)) if is_dataclass(each)), None)
        if key not in plain:
            members[key] = stored[name + key]
            if np.isnan(members[key]).any():
                raise ValueError(f"{name + key} holds NaN")
        elif part and plain[key] is not None:
            members[key] = _put_together(part, plain[key], f"{name}{key}.", stored)
        else:
            members[key] = tuple(plain[key]) if get_origin(hint) is tuple else plain[key]
    return kind(**members)

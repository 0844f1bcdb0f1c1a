"""RECOLA's 2013 release and its AVEC 2015, 2016 and 2018 packagings."""

import re
from argparse import Namespace
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from affect_lab.corpora import recola_files
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.recording import AXES, Recording
from affect_lab.corpora.tables import read_frame_times
from affect_lab.corpora.walking import folders, in_number_order
from affect_lab.signals.channel import words

RELEASE, AVEC = "RECOLA 2013", "RECOLA AVEC"
_PERSON = re.compile(r"P\d+|(train|dev|test)_\d+")
_VIDEOS = (".mp4", ".avi", ".mkv", ".mov")
# Each part's folders, the preferred first, as patterns over the words of the path.
_PARTS = {
    "video": ([r"(video recordings|recordings video)"], _VIDEOS),
    "timings": ([r"(video timings|recordings video frame time)"], (".csv",)),
    "OpenFace": ([r"open ?face[^/]*(/processed)?"], (".csv",)),
    "physiology": (
        [r"(biosignals recordings|recordings physio)", r"recordings physio/filtered"],
        (".csv",),
    ),
    **{
        axis: (
            [
                rf"(emotional behaviou?r|ratings individual|labels/individual)/{axis}",
                rf"ratings individual cent(red|ered)/{axis}",
            ],
            (".csv",),
        )
        for axis in AXES
    },
    **{
        f"gold {axis}": ([rf"(ratings gold standard|labels/gs 1)/{axis}"], (".arff",))
        for axis in AXES
    },
}

type Files = dict[str, dict[str, Path]]  # By part, then by person.


def read(root: Path, options: Namespace, faults: Faults) -> list[Recording]:
    files = _find(root, faults)
    people = in_number_order({person for part in files.values() for person in part})
    if len({person[0] == "P" for person in people}) > 1:
        faults.add(
            "holds both the 2013 release and an AVEC packaging, which are the same people "
            "renamed; name the folder of one"
        )
    people.sort(key=lambda person: ("train", "dev", "test", "").index(_split(person)))
    return [_recording(person, files, options, faults) for person in people]


def _find(root: Path, faults: Faults) -> Files:
    """Modules are unpacked one by one, so their folders may be absent, doubled or renamed."""
    found: dict[tuple[str, str], list[tuple[tuple[int, int], Path]]] = defaultdict(list)
    for folder, names in folders(root):
        place = "/".join(map(words, folder.absolute().parts))
        for part, (patterns, suffixes) in _PARTS.items():
            ranks = [i for i, pattern in enumerate(patterns) if re.search(f"{pattern}$", place)]
            for path in (folder / name for name in names if ranks):
                if _PERSON.fullmatch(path.stem) and path.suffix.lower() in suffixes:
                    rank = ranks[0], suffixes.index(path.suffix.lower())
                    found[part, path.stem].append((rank, path))
    files: Files = {}
    for (part, person), copies in found.items():
        (rank, path), *others = sorted(copies)
        if others and others[0][0] == rank:
            faults.add(f"{path.parent} and {others[0][1].parent} hold the same files; keep one")
        files.setdefault(part, {})[person] = path
    return files


def _split(person: str) -> str:
    return person.rpartition("_")[0]


def _recording(person: str, files: Files, options: Namespace, faults: Faults) -> Recording:
    own = {part: paths[person] for part, paths in files.items() if person in paths}
    _note_missing(person, files, faults)
    recording = Recording(
        RELEASE if person[0] == "P" else AVEC,
        person,
        person,
        _split(person),
        own.get("video"),
        own.get("OpenFace"),
    )
    if path := own.get("physiology"):
        recording = replace(recording, signal_files=(recola_files.Biosignals(path, options),))
    if path := own.get("timings"):
        with faults.noting(), naming(path):
            recording = replace(recording, frame_times_s=read_frame_times(path, options))
    individual, gold = (
        [own[prefix + axis] for axis in AXES if prefix + axis in own] for prefix in ("", "gold ")
    )
    return replace(recording, ratings=recola_files.ratings(individual, gold, options, faults))


def _note_missing(person: str, files: Files, faults: Faults) -> None:
    """A module that is there must be whole. Some people have no physiology, and test no ratings."""
    needed: list[str] = [part for part in ("video", "OpenFace") if part in files]
    needed += ["timings"] if needed and "timings" in files else []
    for prefix in ("", "gold ") if _split(person) != "test" else ():
        pair = [prefix + axis for axis in AXES]
        needed += pair if files.keys() & pair else []
    for part in needed:
        if part not in files:
            faults.add(f"the folder of {part} ratings is missing")
        elif person not in files[part]:
            faults.add(f"{next(iter(files[part].values())).with_stem(person)}: is missing")

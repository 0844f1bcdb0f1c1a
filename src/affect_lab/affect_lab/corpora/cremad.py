"""CREMA-D: acted clips, placed on the plane by the votes of those who saw only the face."""

import logging
import re
from argparse import Namespace
from pathlib import Path

import numpy as np

from affect_core.types import EXPRESSIONS, Array
from affect_lab.corpora.faults import Faults, naming
from affect_lab.corpora.ferplus import COORDINATES
from affect_lab.corpora.recording import Ratings, Recording
from affect_lab.corpora.records import read_records
from affect_lab.corpora.walking import folders

NAME = "CREMA-D"
VOTES = {
    "N": "neutral",
    "H": "happiness",
    "S": "sadness",
    "A": "anger",
    "D": "disgust",
    "F": "fear",
}
# Rows are numbered from 100001 for the voice alone, 200001 for the face and 300001 for both.
FACE_ONLY = re.compile(r"2\d\d\D?\d{3}([.,]0+)?")
LONGEST_CLIP_S = 10.0

log = logging.getLogger(__name__)


def read(root: Path, options: Namespace, faults: Faults) -> list[Recording]:
    """The clips that are there; the table of votes lists all 7,442."""
    files = [folder / name for folder, names in folders(root) for name in names]
    table = next((path for path in files if path.name == "tabulatedVotes.csv"), None)
    clips = {path.stem: path for path in files if path.parent.name == "VideoFlash"}
    if not table:
        if clips:
            faults.add("processedResults/tabulatedVotes.csv: is missing")
        return []
    votes = {}
    with faults.noting(), naming(table):
        votes = _read_votes(table, options)
    copies = {path.stem: path for path in files if path.suffix == ".mp4"}
    clips = copies | {name: path for name, path in clips.items() if path.suffix == ".flv"}
    if votes and not clips.keys() & votes:
        faults.add("VideoFlash: holds none of the clips that were voted on")
    elif votes and (unrated := clips.keys() - votes):
        log.warning("%s: %d clips have no votes, such as %s", root, len(unrated), min(unrated))
    return [
        Recording(NAME, name, name.partition("_")[0], video=path, ratings=_ratings(votes[name]))
        for name, path in sorted(clips.items())
        if name in votes
    ]


def _read_votes(path: Path, options: Namespace) -> dict[str, Array]:
    votes: dict[str, Array] = {}
    for record in read_records(path, options, ("fileName", *VOTES)):
        if any(map(FACE_ONLY.fullmatch, record.cells)):
            counts = {name: record.count(letter) for letter, name in VOTES.items()}
            if total := sum(counts.values()):
                shares = [counts.get(name, 0) / total for name in EXPRESSIONS]
                votes[record["fileName"]] = np.array(shares)
    if not votes:
        raise ValueError("has no face-only votes: no row is numbered from 200001")
    return votes


def _ratings(shares: Array) -> Ratings:
    merged = np.tile(shares @ COORDINATES, (2, 1))
    return Ratings(np.array([0, LONGEST_CLIP_S]), ("votes",), merged[:, None], merged, 0, shares)

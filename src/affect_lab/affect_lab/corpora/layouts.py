"""Tell which layout a corpus has, and check it before any long work."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from affect_lab.corpora import case, cremad, ferplus, manifest, openface, recola
from affect_lab.corpora.faults import Faults
from affect_lab.corpora.recording import Corpus, Recording
from affect_lab.signals.options import signal_options
from affect_lab.video import Video

FERPLUS = "FER+"
READERS = (recola.read, case.read, cremad.read)
CHECKED_WHOLE_BYTES = 20_000_000  # Larger signal files are read once, before any video is.


def open_corpus(path: Path, options: Namespace | None = None) -> Corpus:
    """The corpus in a folder, or in a manifest. One ValueError lists all that is wrong with it.

    Args:
        options: `encoding` and `decimal`, for its text files.
    """
    if not path.exists():
        raise ValueError(f"{path}: no such folder")
    if ferplus.locate(path):
        ferplus.check(path)
        return Corpus(FERPLUS, path, ())
    given = {key: getattr(options, key) for key in ("encoding", "decimal") if hasattr(options, key)}
    options, faults = signal_options(**given), Faults(path.parent if path.is_file() else path)
    if listing := manifest.locate(path):
        found = [manifest.read(listing, options, faults)]
    else:
        found = [recordings for read in READERS if (recordings := read(path, options, faults))]
    if len(found) > 1:
        names = " and ".join(recordings[0].corpus for recordings in found)
        raise ValueError(f"{path}: holds {names}; name the folder of one")
    if not found:
        faults.raise_any()
        raise ValueError(f"{path}: is not RECOLA, CASE, CREMA-D or FER+, and has no manifest.csv")
    recordings = [
        _checked(each, options, faults)
        for each in tqdm(found[0], "Checking", unit="recording", delay=2, disable=None)
    ]
    faults.raise_any()
    return Corpus(recordings[0].corpus, path, tuple(recordings))


def _checked(recording: Recording, options: Namespace, faults: Faults) -> Recording:
    for file in recording.signal_files:
        with faults.noting():
            if not file.path.exists():
                raise ValueError(f"{file.path}: is missing")
            if file.path.stat().st_size <= CHECKED_WHOLE_BYTES:
                file.read()
    if recording.video:
        with faults.noting():
            _check_video(recording.video, recording)
    if recording.openface:
        with faults.noting():
            openface.read(recording.openface, options, recording.frame_times_s)
    return replace(recording, options=options)


def _check_video(path: Path, recording: Recording) -> None:
    with Video(path) as video:
        frames = video.count_frames()
    true_s = recording.frame_times_s
    if true_s is not None and abs(frames - len(true_s)) > 1:
        raise ValueError(f"{path}: has {frames} frames, and its timings have {len(true_s)} rows")
    rated_s = float(recording.ratings.time_s[-1]) if recording.ratings else 0.0
    if true_s is None and recording.corpus.startswith("RECOLA") and frames < 25 * rated_s - 5:
        raise ValueError(
            f"{path}: lacks {round(25 * rated_s) - frames} frames, and the folder of video "
            "timings, which says where, is missing"
        )

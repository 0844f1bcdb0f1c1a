"""What every layout's reader gives. A recording's parts share one clock, in seconds."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from affect_core import labels
from affect_core.types import Array, Image
from affect_lab.signals.read import Signal, read_signals
from affect_lab.video import Video

AXES = ("valence", "arousal")


@dataclass(frozen=True)
class Ratings:
    """Valence and arousal, −1 to 1, when the raters gave them.

    Attributes:
        time_s: Rising, (n,).
        individual: Each rater's trace, (n, len(raters), 2).
        merged: The corpus's gold standard, or else the raters' weighted mean, (n, 2). It is NaN
            where nothing is to be learnt or scored.
        lag_s: How late the ratings come, or None if that is to be estimated.
        shares: Of votes for `EXPRESSIONS`, where a clip was judged as a whole, (8,).
    """

    time_s: Array
    raters: tuple[str, ...]
    individual: Array
    merged: Array
    lag_s: float | None = None
    shares: Array | None = None

    @classmethod
    def of(cls, time_s: Array, raters: tuple[str, ...], individual: Array) -> Self:
        """Merge raters by the evaluator weighted estimator."""
        return cls(time_s, raters, individual, labels.merge(individual))

    def at(self, time_s: Array) -> Array:
        """The merged ratings at these times, (n, 2); NaN outside the rated time."""
        return labels.resample(self.time_s, self.merged, np.asarray(time_s, float))


@dataclass(frozen=True)
class SignalFile:
    """A file that `affect body` reads; a layout with a format of its own has a subclass.

    Attributes:
        leads: Which of "ecg" and "eda" to take from it.
        start_s: When its first sample was taken.
    """

    path: Path
    options: Namespace
    leads: tuple[str, ...] = ("ecg", "eda")
    start_s: float = 0.0

    def read(self) -> list[Signal]:
        signals = read_signals(self.path, self.options, self.leads)
        return [replace(each, times_s=each.times_s + self.start_s) for each in signals]


@dataclass(frozen=True)
class Recording:
    """One stretch of one person. Any part may be absent.

    Attributes:
        corpus: The name of the corpus; a person's id means something only within it.
        id: Unique in the corpus.
        split: "train", "dev", "test", or empty if the layout has none.
        frame_times_s: The true time of each frame of the video or the OpenFace file. Without
            them the file's own stamps hold, counted from its first frame.
        options: The encoding and decimal mark of the OpenFace file.
    """

    corpus: str
    id: str
    person: str
    split: str = ""
    video: Path | None = None
    openface: Path | None = None
    frame_times_s: Array | None = None
    signal_files: tuple[SignalFile, ...] = ()
    ratings: Ratings | None = None
    options: Namespace | None = None

    def frames(self) -> Iterator[tuple[float, Image]]:
        """The video's RGB frames at their true times; none if there is no video."""
        if not self.video:
            return
        true_s, first_s = self.frame_times_s, 0.0
        with Video(self.video) as video:
            for number, (time_s, image) in enumerate(video):
                first_s = first_s if number else time_s
                if true_s is None:
                    yield time_s - first_s, image
                elif number < len(true_s):
                    yield float(true_s[number]), image

    def signals(self) -> list[Signal]:
        """Raw ECG (or intervals, or pulse rate) and EDA, read from disk at each call."""
        return [signal for file in self.signal_files for signal in file.read()]


@dataclass(frozen=True)
class Corpus:
    """FER+ has no recordings; `ferplus.read(path, split)` gives its still pictures."""

    name: str
    path: Path
    recordings: tuple[Recording, ...]

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(each.person for each in self.recordings))

    @property
    def synthetic(self) -> bool:
        return is_synthetic(self.path)


def is_synthetic(path: Path) -> bool:
    """A file SYNTHETIC.txt in a folder, or beside a manifest or a clip, makes reports say so."""
    return ((path if path.is_dir() else path.parent) / "SYNTHETIC.txt").exists()

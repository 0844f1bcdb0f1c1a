"""Video files and webcams in, video files out. Frames are RGB, with times in seconds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import cv2
import numpy as np

from affect_core.types import Image
from affect_lab.output import new_file
from affect_perception.pictures import check_size

CONTAINERS = (".mp4", ".m4v", ".mov", ".mkv")  # Those that hold H.264 at any frame times.
_TICKS = 90_000


class Video:
    """One video file, read once. Opening checks it, and every error names it.

    Attributes:
        frames: How many the file says that it holds, or 0.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file() or not path.stat().st_size:
            raise ValueError(f"{path}: {'is empty' if path.is_file() else 'no such file'}")
        try:  # A playlist must not lead anywhere but to files.
            self._file = av.open(f"file:{path}", options={"protocol_whitelist": "file"})
        except av.FFmpegError as error:
            raise ValueError(f"{path}: not a video, or a damaged one ({error.strerror})") from error
        moving = [
            s
            for s in self._file.streams.video
            if not s.disposition & av.stream.Disposition.attached_pic
        ]
        if not moving or self._file.format.name == "tty":
            self.close()
            raise ValueError(f"{path}: holds no video")
        self._stream = moving[0]
        self.frames: int = self._stream.frames

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[tuple[float, Image]]:
        count = 0
        period_s = 1 / float(self._stream.guessed_rate or 25)
        to_rgb = av.video.reformatter.VideoReformatter()
        aspect = float(self._stream.sample_aspect_ratio or 1)
        try:
            for packet in self._file.demux(self._stream):
                for frame in packet.decode():
                    width = round(frame.width * aspect)
                    check_size(width, frame.height)
                    image = to_rgb.reformat(frame, width, format="rgb24", threads=1).to_ndarray()
                    upright = np.rot90(image, round(frame.rotation / 90))
                    time_s = count * period_s if frame.time is None else frame.time
                    yield time_s, np.ascontiguousarray(upright)
                    count += 1
        except av.FFmpegError as error:
            raise ValueError(
                f"{self._path}: damaged after {count} frames ({error.strerror})"
            ) from error
        except ValueError as error:
            raise ValueError(f"{self._path}: {error}") from error
        if not count or self._is_cut_short(time_s + period_s):
            raise ValueError(f"{self._path}: cut short after {count} frames")

    def count_frames(self) -> int:
        """Check the file's length without decoding it, in place of reading it."""
        count, end_s = 0, 0.0
        try:
            for packet in self._file.demux(self._stream):
                if packet.size and not packet.is_discard:
                    count += 1
                    end_s = max(end_s, float((packet.pts or 0) * (packet.time_base or 0)))
        except av.FFmpegError as error:
            raise ValueError(f"{self._path}: damaged after {count} frames") from error
        period_s = 1 / float(self._stream.guessed_rate or 25)
        if not count or self._is_cut_short(end_s + period_s if end_s else count * period_s):
            raise ValueError(f"{self._path}: cut short after {count} frames")
        return count

    def _is_cut_short(self, end_s: float) -> bool:
        """Whether the frames ended over a second before the header says that they do."""
        stream = self._stream
        if stream.duration and stream.time_base:
            return (
                end_s < float(((stream.start_time or 0) + stream.duration) * stream.time_base) - 1
            )
        alone = len(self._file.streams) == 1  # The file's own length may be a sound track's.
        return alone and end_s < (self._file.duration or 0) / av.time_base - 1


@contextmanager
def webcam(number: int) -> Iterator[Iterator[tuple[float, Image]]]:
    """A webcam's frames, timed from when it opened."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture, opened_s = cv2.VideoCapture(number), time.monotonic()

    def frames() -> Iterator[tuple[float, Image]]:
        while (read := capture.read())[0]:
            yield time.monotonic() - opened_s, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB)
        raise OSError(f"camera {number} stopped sending frames")

    try:
        if not capture.isOpened():
            raise OSError(
                f"camera {number} cannot be opened: is it plugged in, free and yours to read?"
            )
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # Old frames are of no use.
        yield frames()
    finally:
        capture.release()


@contextmanager
def video_writer(path: Path, overwrite: bool) -> Iterator[Callable[[float, Image], None]]:
    """Yield a function that adds a frame, of even width and height, at its own time."""
    if path.suffix.lower() not in CONTAINERS:
        raise ValueError(f"{path}: the name must end in {', '.join(CONTAINERS)}")
    with new_file(path, overwrite) as partial, av.open(f"file:{partial}", "w") as file:
        stream: Any = file.add_stream(
            "libx264", rate=30, options={"preset": "superfast", "bf": "0"}
        )
        stream.cctx.time_base = Fraction(1, _TICKS)
        last, first_s = -1, 0.0

        def write(time_s: float, image: Image) -> None:
            nonlocal last, first_s
            if last < 0:
                stream.cctx.height, stream.cctx.width = image.shape[:2]
                first_s = time_s
            planes: Image = cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts = last = max(last + 1, round((time_s - first_s) * _TICKS))
            file.mux(stream.encode(frame))

        yield write
        if last < 0:
            raise ValueError(f"{path}: not written, since it would have no frames")
        file.mux(stream.encode())

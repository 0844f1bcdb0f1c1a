"""Play a video or a webcam through some pipeline, and show or record what it answers."""

import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tqdm import tqdm

from affect_core.types import Affect, Face, Image, SimulatedBody
from affect_lab.drawing.dashboard import Dashboard
from affect_lab.video import Video, video_writer, webcam
from affect_perception import downloads
from affect_sim.window import open_window


@dataclass(frozen=True)
class Options:
    """The options of `affect demo`. No video and no camera means the demo clip."""

    video: Path | None
    camera: int | None
    out: Path | None
    overwrite: bool
    headless: bool


@dataclass(frozen=True)
class Answer:
    """What the pipeline made of one frame, and a picture of the robot."""

    face: Face | None
    affect: Affect
    simulated: list[tuple[float, SimulatedBody]]
    robot: Image


def show(
    options: Options, connect: Callable[[], Callable[[float, Image], Answer]], paced: bool
) -> None:
    """Run until the video ends, the window closes or Ctrl-C; a recording so far is kept.

    Args:
        options: In a window, and with nothing to record, a video repeats.
        connect: Readies the pipeline once the options have been checked. Returns its step.
        paced: Never play faster than real time. A window is always paced.
    """
    broke_off: OSError | ValueError | None = None
    with ExitStack() as stack:
        window = None if options.headless else open_window("Affective mimicry (q to quit)")
        if window:
            stack.enter_context(closing(window))
        out = options.out or (None if window else _default_out(options))
        frames, total = _open(options, stack, repeat=not out)
        write = stack.enter_context(video_writer(out, options.overwrite)) if out else None
        step, dashboard = connect(), Dashboard()
        started_s, shown = None, 0
        bar = stack.enter_context(tqdm(total=total, unit="frame", disable=bool(window) or None))
        try:
            for time_s, image in frames:
                started_s = started_s or time.monotonic() - time_s
                if paced or window:
                    time.sleep(max(0, started_s + time_s - time.monotonic()))
                    started_s = max(started_s, time.monotonic() - time_s - 0.1)  # Never rush.
                answer = step(time_s, image)
                dashboard.add_simulated(answer.simulated)
                picture = dashboard.draw(time_s, image, answer.face, answer.affect, answer.robot)
                if write:
                    write(time_s, picture)
                shown += 1
                bar.update()
                if window and not window.show(picture):
                    break
        except (KeyboardInterrupt, OSError, ValueError) as error:
            if not shown:
                raise
            broke_off = None if isinstance(error, KeyboardInterrupt) else error
    if out:
        print(f"Wrote {out} ({shown} frames)", file=sys.stderr)
    if broke_off:
        raise broke_off


def _default_out(options: Options) -> Path:
    if options.camera is not None:
        raise ValueError(
            "there is no window to show the camera in; to record it, pass --out FILE.mp4"
        )
    names = (Path(f"demo-{number}.mp4" if number > 1 else "demo.mp4") for number in count(1))
    return next(name for name in names if not name.exists())


def _open(
    options: Options, stack: ExitStack, *, repeat: bool
) -> tuple[Iterator[tuple[float, Image]], int | None]:
    """The frames, timed from 0 and never backward, and how many there are if that is known."""
    if options.camera is not None:
        return stack.enter_context(webcam(options.camera)), None
    path = options.video or downloads.fetch(downloads.DEMO_CLIP)
    with Video(path) as video:
        total = video.frames or None
    with suppress(OSError):
        if options.out and options.out.samefile(path):
            raise ValueError(f"{options.out}: is the input")

    def frames() -> Generator[tuple[float, Image]]:
        latest_s = offset_s = None
        for _ in count() if repeat else range(1):
            with Video(path) as video:
                for time_s, image in video:
                    if latest_s is None or offset_s is None:
                        offset_s = -time_s
                    elif time_s + offset_s <= latest_s:
                        offset_s = latest_s + 0.04 - time_s
                    latest_s = time_s + offset_s
                    yield latest_s, image

    return stack.enter_context(closing(frames())), total

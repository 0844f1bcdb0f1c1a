"""What the benchmarks share: the form of a result, and the frames that they play."""

from typing import Any

import cv2

from affect_core.types import Image
from affect_lab.video import Video
from affect_perception import downloads

type Row = dict[str, Any]


def at_most(name: str, ours: float, target: float, peer: float | None = None) -> Row:
    return _row(name, ours, peer, target, ours <= target)


def at_least(name: str, ours: float, target: float, peer: float | None = None) -> Row:
    return _row(name, ours, peer, target, ours >= target)


def covers(name: str, ours: float) -> Row:
    """A 90% band's coverage."""
    return _row(name, ours, None, 0.9, 0.85 <= ours <= 0.95)


def _row(name: str, ours: float, peer: float | None, target: float, met: bool) -> Row:
    figures = {"ours": ours, "peer": peer, "target": target}
    rounded = {
        key: None if value is None else round(float(value), 4) for key, value in figures.items()
    }
    return {"name": name, **rounded, "met": bool(met)}


def vga_frames() -> list[Image]:
    """The demo clip, padded to 640×480."""
    with Video(downloads.fetch(downloads.DEMO_CLIP)) as video:
        return [cv2.copyMakeBorder(image, 60, 60, 0, 0, cv2.BORDER_REPLICATE) for _, image in video]

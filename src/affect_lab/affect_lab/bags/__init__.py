"""ROS bags, read and written without ROS."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Self

SUFFIXES = (".mcap", ".db3", ".bag")
NONE = "none"
JPEG_QUALITY = 85
RATES = (0.01, 100.0)  # The slowest and the fastest replay.


@dataclass(frozen=True, slots=True)
class Wanted:
    """For each input: a topic's name, "none" to leave it out, or "" for the only one that fits."""

    image: str = ""
    ecg: str = ""
    eda: str = ""

    @classmethod
    def from_options(cls, args: Namespace) -> Self:
        return cls(args.image_topic, args.ecg_topic, args.eda_topic)


def is_bag(path: Path) -> bool:
    """Whether the path is a bag's file, or a folder as `ros2 bag record` leaves it."""
    if not path.is_dir():
        return path.suffix in SUFFIXES
    metadata = path / "metadata.yaml"
    if not metadata.is_file():
        return False
    with metadata.open("rb") as file:  # Other programs use this name too.
        return b"rosbag2_bagfile_information" in file.read(4096)

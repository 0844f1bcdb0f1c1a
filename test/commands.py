"""Helpers for running `affect` as a user does."""

import csv
import subprocess
import sys

from affect_lab.video import video_writer

AFFECT = [sys.executable, "-m", "affect_lab"]


def affect(*arguments, **options):
    command = [*AFFECT, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, check=False, **options
    )


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_video(path, frames):
    with video_writer(path, overwrite=False) as write:
        for frame in frames:
            write(*frame)
    return path

"""The peak memory of `affect analyze` on a bag, beside that on a bag a tenth as long.

`python -m bench.bags DATA 300` runs the full five minutes against fifty.
"""

import json
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cv2

from affect_lab.bags import messages
from affect_lab.bags.writer import new_bag
from affect_lab.signals.options import signal_options
from affect_lab.signals.read import read_signals
from affect_lab.video import Video
from affect_perception.body.chunks import Chunk

FPS, FRAMES_A_CHUNK = 25, 5
NOISE = 1.02  # The allocator's peak differs a little from run to run.
# A child's ru_maxrss starts at its parent's size, so it reads its own peak.
ANALYZE = """
import pathlib, sys
from affect_lab.cli import main
status = main(sys.argv[1:])
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
sys.exit(status)
"""


def measure(data: Path, short_s: int = 20) -> list[dict[str, Any]]:
    """Both bags hold a small face at 25 frames a second, with ECG and EDA."""
    short, long = (_peak_mb(data, seconds) for seconds in (short_s, 10 * short_s))
    return [
        {
            "name": f"Peak MB to analyze a bag of {10 * short_s} s (peer: one of {short_s} s)",
            "ours": round(long, 1),
            "peer": round(short, 1),
            "target": round(short * NOISE, 1),
            "met": long <= short * NOISE,
        }
    ]


def _peak_mb(data: Path, seconds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        bag, out = Path(folder, "bag"), Path(folder, "rows.csv")
        _write(bag, data, seconds)
        command = [sys.executable, "-c", ANALYZE, "analyze", str(bag), "--out", str(out)]
        peak_kb = int(subprocess.check_output(command))
        with out.open() as rows:
            if (count := sum(1 for _ in rows) - 1) != seconds * FPS:
                raise ValueError(f"analyze gave {count} rows for {seconds * FPS} frames")
    return peak_kb * 1024 / 1e6


def _write(path: Path, data: Path, seconds: int) -> None:
    with Video(data / "faces/grid/bbaf2n.mp4") as video:
        small = (cv2.resize(image, (180, 144), interpolation=cv2.INTER_AREA) for _, image in video)
        frames = [messages.image_data(0, image, "jpeg") for image in small]
    signals = read_signals(data / "body/case/raw_100hz/sub_1.csv.gz", signal_options())
    with new_bag(path) as write:
        for number, frame in enumerate(islice(cycle(frames), seconds * FPS)):
            time_ns = number * messages.NANOSECONDS // FPS
            stamped = messages.with_stamp(frame, time_ns)
            write("/image_raw/compressed", messages.COMPRESSED_IMAGE, time_ns, stamped)
            if (number + 1) % FRAMES_A_CHUNK == 0:
                start_s = (number + 1 - FRAMES_A_CHUNK) / FPS
                for each in signals:
                    first = round(start_s * each.rate_hz)
                    span = range(first, first + round(each.rate_hz * FRAMES_A_CHUNK / FPS))
                    chunk = Chunk(start_s, each.rate_hz, "", each.values.take(span, mode="wrap"))
                    write(f"/{each.kind}", messages.SAMPLES, time_ns, messages.samples_data(chunk))


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]), *map(int, sys.argv[2:3])), indent=1))

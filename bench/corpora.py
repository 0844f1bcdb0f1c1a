"""A five-minute recording from video to features, with nothing cached."""

import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import av

from affect_lab.corpora import Recording, tracking
from affect_lab.workers import cores, use_one_thread

LENGTH_S, FPS, TARGET = 300, 25, 8


def measure(data: Path) -> list[dict[str, Any]]:
    """It is wall time, since the work is spread over threads: run it on an idle machine."""
    use_one_thread()
    tracking.perception()
    with tempfile.TemporaryDirectory() as folder:
        video = _repeat(data / "faces/crema-d/mp4/1001_DFA_HAP_XX.mp4", Path(folder) / "long.mp4")
        start_s, start_cpu_s = time.perf_counter(), time.process_time()
        faces = tracking.track(Recording("", "five minutes", "", video=video), cores() > 1)
        wall_s, cpu_s = time.perf_counter() - start_s, time.process_time() - start_cpu_s
    speed = len(faces.time_s) / FPS / wall_s
    return [
        {
            "name": "Five minutes of 480×360 video at 25 fps to features, times real time "
            "(peer: the same by CPU time, as on one core)",
            "ours": round(speed, 1),
            "peer": round(len(faces.time_s) / FPS / cpu_s, 1),
            "target": TARGET,
            "met": speed >= TARGET,
        }
    ]


def _repeat(clip: Path, path: Path) -> Path:
    """The clip over and over, without encoding it again."""
    with av.open(clip) as source, av.open(path, "w") as out:
        stream = out.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux(video=0) if packet.size]
        length = sum(packet.duration or 0 for packet in packets)
        for number, packet in enumerate(islice(cycle(packets), LENGTH_S * FPS)):
            again, shift = av.Packet(bytes(packet)), number // len(packets) * length
            again.pts, again.dts = (packet.pts or 0) + shift, (packet.dts or 0) + shift
            again.time_base, again.is_keyframe = packet.time_base, packet.is_keyframe
            again.stream = stream
            out.mux(again)
    return path

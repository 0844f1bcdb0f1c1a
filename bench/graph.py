"""From an image's stamp to the YARP port at 30 frames a second, beside nodes that only relay."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from sensor_msgs.msg import Image as ImageMessage

from affect_core.nodes.support import publisher, set_stamp
from affect_lab.launching import description, supervisor
from affect_lab.launching.description import Process
from affect_lab.nodes.client import image_message
from bench.rows import Row, at_most, vga_frames

RATE_HZ, WARM_UP_S, ROUND_S, ROUNDS = 30, 2, 15, 2
RELAYED = ("perception", "core_affect", "mimicry")


def measure(data: Path) -> list[Row]:
    """A recorder takes the simulator's port, and mimicry sends the whole face for every frame."""
    arguments = {"image": "image", "neck": "false", "eyelids": "false", "body": "false"}
    real = [
        replace(each, parameters={**(each.parameters or {}), "resend_s": 0})
        if each.name == "mimicry"
        else each
        for each in description.read(description.locate("sim"), arguments)
        if each.name != "simulator"
    ]
    bare = [
        replace(each, command=[sys.executable, "-m", "bench.bare_nodes", each.name, "--ros-args"])
        for each in real
        if each.name in RELAYED
    ]
    bare.insert(0, real[0])  # The name server.
    messages = [image_message(0, frame) for frame in vga_frames()]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(YARP_CONFIG_HOME=folder, ROS_LOG_DIR=folder)
        rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
        camera = publisher(rclpy.create_node("camera"), ImageMessage, "image")
        log = Path(folder, "arrivals.txt")
        rounds = [
            _play(each, camera, messages, log) for _ in range(ROUNDS) for each in (real, bare)
        ]
        rclpy.shutdown()
    ours, peer = np.concatenate(rounds[::2]), np.concatenate(rounds[1::2])
    ours_ms, peer_ms = (float(np.nanquantile(each, 0.95)) for each in (ours, peer))
    return [
        at_most(
            "ms from stamp to YARP port, 95th percentile (peer: bare nodes)",
            ours_ms,
            peer_ms + 8,
            peer_ms,
        ),
        at_most(
            "Share of frames lost (peer: bare nodes)",
            np.isnan(ours).mean(),
            0.01,
            np.isnan(peer).mean(),
        ),
    ]


def _play(processes: list[Process], camera: Any, messages: list[Any], log: Path) -> list[float]:
    """Each frame's latency in ms, or NaN if it never arrived."""
    name_server = next(
        p.parameters["name_server"] for p in processes if p.name == "mimicry" and p.parameters
    )
    stamps_s: list[float] = []
    with supervisor.running(processes), log.open("w") as file:
        command = [sys.executable, "-m", "bench.yarp_tap", name_server]
        tap = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
        try:
            started_s = time.monotonic()
            for number in count():
                time.sleep(max(0, started_s + number / RATE_HZ - time.monotonic()))
                message = messages[number % len(messages)]
                set_stamp(message.header.stamp, stamp_s := time.time())
                camera.publish(message)
                # Mimicry greets the robot with no stamp, before the rest of the graph is up.
                if stamps_s or any(stamped_s for stamped_s, _ in _arrivals(log)):
                    stamps_s.append(stamp_s)
                elif number > 60 * RATE_HZ:
                    raise TimeoutError("nothing reached the YARP port within a minute")
                if len(stamps_s) == (WARM_UP_S + ROUND_S) * RATE_HZ:
                    break
            time.sleep(0.2)
        finally:
            tap.terminate()
            tap.wait()
    stamped_s, arrived_s = np.array(_arrivals(log)).T
    latencies_ms = []
    for stamp_s in stamps_s[WARM_UP_S * RATE_HZ :]:
        caused = arrived_s[abs(stamped_s - stamp_s) < 1e-4]
        latencies_ms.append(1e3 * (caused.min() - stamp_s) if caused.size else np.nan)
    return latencies_ms


def _arrivals(log: Path) -> list[tuple[float, float]]:
    lines = (line.split() for line in log.read_text().splitlines() if line[:1].isdigit())
    return [(float(words[1]), float(words[0])) for words in lines if len(words) == 3]
